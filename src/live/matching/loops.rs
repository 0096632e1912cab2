//! Finds a loop in an edited routine. A loop is known by its contents, and then by its label and
//! its neighbours. `WHILE 1`, `VSYNC` and `WEND` say nothing, since every game loop has them.

use std::cmp::{Ordering, Reverse};

use super::diff::{Hunk, changed_part};
use crate::basic::tree::{Action, Name, Routine};
use crate::live::text::flow::is_always_true;
use crate::live::text::landmarks::is_wait;
use crate::live::text::structure::{Loop, LoopKind, loops};
use crate::live::text::variables::number_of;

// How much each likeness counts, where 100 is for having the same contents.
const SAME_CONTENTS: usize = 100;
const SAME_LABEL_AS_HEAD: usize = 55;
const UNDER_SAME_LABEL: usize = 25;
const SAME_NEIGHBOUR: usize = 15;
const SAME_KIND: usize = 10;
/// A loop that is less alike than this is another loop.
const LEAST_LIKENESS: usize = 35;
/// The match is in doubt unless it leads the next best by this much.
const LEAST_LEAD: usize = 12;
/// A loop with this much of the contents may be the same one, edited.
const MOST_OF_CONTENTS: usize = 60;

/// The loops of both versions of a routine.
pub struct Loops {
    pub old: Vec<Loop>,
    pub new: Vec<Loop>,
}

/// What a loop is known by.
struct Portrait<'a> {
    kind: LoopKind,
    /// Fingerprints, sorted.
    contents: Vec<u64>,
    /// The last label at or above its head.
    label: Option<&'a Name>,
    /// The fingerprints of the statements just before and just after it.
    neighbours: [Option<u64>; 2],
}

/// A new loop that an old one may have become.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    index: usize,
    likeness: usize,
    /// The part of the likeness that is for the contents.
    shared: usize,
    label: Option<&'a Name>,
}

impl Candidate<'_> {
    /// Of two copies of a loop, the less edited need not be the original.
    fn leads(&self, other: &Candidate) -> bool {
        let is_copy = other.shared >= MOST_OF_CONTENTS && other.label == self.label;
        self.likeness - other.likeness >= LEAST_LEAD && !(is_copy && self.index > other.index)
    }
}

impl Loops {
    pub fn new(old: &Routine, new: &Routine) -> Loops {
        Loops { old: loops(old), new: loops(new) }
    }

    /// The new version of an old loop, unless it has gone or is in doubt.
    pub fn find(&self, old: &Routine, new: &Routine, wanted: Loop) -> Option<Loop> {
        let number = self.old.iter().position(|&each| each == wanted)?;
        let changed = changed_part(&super::fingerprints(old), &super::fingerprints(new));
        if self.are_untouched_by(&changed) {
            return Some(self.new[number]);
        }
        // A copy of the loop may have been added below, but all up to its foot is as it was.
        if wanted.foot < changed.old.start && self.new.contains(&wanted) {
            return Some(wanted);
        }
        let old_portraits = portraits(old, &self.old);
        let new_portraits = portraits(new, &self.new);
        let portrait = &old_portraits[number];
        let mut candidates = Vec::new();
        for (index, other) in new_portraits.iter().enumerate() {
            let likeness = portrait.likeness(other);
            let is_free = || old_portraits.iter().all(|rival| rival.likeness(other) <= likeness);
            if likeness >= LEAST_LIKENESS && is_free() {
                let shared = portrait.shared_contents(other);
                candidates.push(Candidate { index, likeness, shared, label: other.label });
            }
        }
        let candidates = self.without_wrappers(&candidates, number);
        let (best, others) = candidates.split_first()?;
        let has_kept_its_place = best.index == number && self.old.len() == self.new.len();
        let is_clear = has_kept_its_place || others.iter().all(|other| best.leads(other));
        is_clear.then_some(self.new[best.index])
    }

    /// The candidates, best first, without those that have merely been put around another.
    fn without_wrappers<'a>(&self, all: &[Candidate<'a>], number: usize) -> Vec<Candidate<'a>> {
        let wraps = |outer: &Candidate, inner: &Candidate| {
            let [around, within] = [outer, inner].map(|candidate| self.new[candidate.index]);
            around.head < within.head && within.foot < around.foot && inner.shared >= outer.shared
        };
        let mut kept = all.to_vec();
        kept.retain(|outer| !all.iter().any(|inner| wraps(outer, inner)));
        // Of loops that are equally alike, the one with the same number comes first.
        kept.sort_by_key(|it| (Reverse(it.likeness), it.index != number));
        kept
    }

    /// Whether every loop still has its head and foot, outside the changed part of the routine.
    fn are_untouched_by(&self, changed: &Hunk) -> bool {
        let moved = |at: usize| match at {
            _ if at < changed.old.start => Some(at),
            _ if at >= changed.old.end => Some(at - changed.old.end + changed.new.end),
            _ => None,
        };
        let is_kept = |(old, new): (&Loop, &Loop)| {
            moved(old.head) == Some(new.head) && moved(old.foot) == Some(new.foot)
        };
        self.old.len() == self.new.len() && self.old.iter().zip(&self.new).all(is_kept)
    }
}

fn portraits<'a>(routine: &'a Routine, loops: &[Loop]) -> Vec<Portrait<'a>> {
    let mut labels: Vec<(usize, &Name)> =
        routine.labels.iter().map(|(name, label)| (label.statement, name)).collect();
    labels.sort();
    let fingerprint = |at: usize| routine.body[at].fingerprint;
    let portrait = |each: &Loop| {
        let is_telling = |&at: &usize| match &routine.body[at].kind {
            Action::While(condition, _) if at == each.head => !is_always_true(condition),
            Action::Until(condition, _) if at == each.foot => number_of(condition).is_none(),
            Action::Mark => at != each.head,
            Action::Wend(..) | Action::Next(..) | Action::Goto(_) => at != each.foot,
            action => !is_wait(action),
        };
        let mut contents: Vec<u64> =
            (each.head..=each.foot).filter(is_telling).map(fingerprint).collect();
        contents.sort_unstable();
        let labels_above = &labels[..labels.partition_point(|&(at, _)| at <= each.head)];
        Portrait {
            kind: each.kind,
            contents,
            label: labels_above.last().map(|&(_, name)| name),
            neighbours: [each.head.checked_sub(1), Some(each.foot + 1)]
                .map(|at| at.map(fingerprint)),
        }
    };
    loops.iter().map(portrait).collect()
}

impl Portrait<'_> {
    fn shared_contents(&self, other: &Portrait) -> usize {
        let total = self.contents.len() + other.contents.len();
        let shared = 2 * count_shared(&self.contents, &other.contents);
        (SAME_CONTENTS * shared).checked_div(total).unwrap_or(SAME_CONTENTS)
    }

    fn likeness(&self, other: &Portrait) -> usize {
        let contents = self.shared_contents(other);
        // A game loop does not turn into a counting loop that has other contents.
        if (self.kind == LoopKind::For) != (other.kind == LoopKind::For) {
            return contents / 2;
        }
        let is_same_kind = self.kind == other.kind;
        let is_same_label = self.label == other.label;
        let likenesses = [
            (is_same_kind, SAME_KIND),
            (is_same_label, UNDER_SAME_LABEL),
            (is_same_label && is_same_kind && self.kind == LoopKind::Goto, SAME_LABEL_AS_HEAD),
            (self.neighbours[0] == other.neighbours[0], SAME_NEIGHBOUR),
            (self.neighbours[1] == other.neighbours[1], SAME_NEIGHBOUR),
        ];
        let held = likenesses.into_iter().filter(|&(holds, _)| holds);
        contents + held.map(|(_, score)| score).sum::<usize>()
    }
}

/// How many items two sorted lists have in common.
fn count_shared(mut a: &[u64], mut b: &[u64]) -> usize {
    let mut count = 0;
    while let (Some(first_a), Some(first_b)) = (a.first(), b.first()) {
        let order = first_a.cmp(first_b);
        count += usize::from(order == Ordering::Equal);
        a = &a[usize::from(order.is_le())..];
        b = &b[usize::from(order.is_ge())..];
    }
    count
}
