//! Finds a statement in an edited routine. It is looked for only in its own loop or, if it is in
//! none, under its own label.

use std::mem::discriminant;
use std::ops::Range;
use std::rc::Rc;

use super::diff::hunk_of;
use super::loops::Loops;
use crate::basic::lexer::tokens;
use crate::basic::tree::{Action, Routine};
use crate::live::text::flow::{is_fallen_into, name_of};
use crate::live::text::landmarks::is_wait;
use crate::live::text::structure::{
    Loop, LoopKind, branch_depths, label_at, loops_around, starts_section,
};

/// What has become of an old statement.
#[derive(Clone, Copy)]
pub enum Counterpart {
    Same(usize),
    Edited(usize),
    /// Other statements stand in its place, from `start` and up to `end`. There may be none.
    Gone {
        start: usize,
        end: usize,
    },
}

impl Counterpart {
    pub fn statement(self) -> Option<usize> {
        match self {
            Counterpart::Same(statement) | Counterpart::Edited(statement) => Some(statement),
            Counterpart::Gone { .. } => None,
        }
    }
}

/// Both versions of a routine.
pub struct RoutinePair {
    pub old: Rc<Routine>,
    pub new: Rc<Routine>,
    pub new_index: usize,
    loops: Loops,
}

/// A statement of a loop or section that is not inside one of its inner loops.
#[derive(Clone, Copy)]
struct Member {
    statement: usize,
    /// Its fingerprint, and how many IFs it is under.
    token: (u64, usize),
}

impl RoutinePair {
    pub fn new(old: Rc<Routine>, new: Rc<Routine>, new_index: usize) -> RoutinePair {
        RoutinePair { loops: Loops::new(&old, &new), old, new, new_index }
    }

    /// The new version of the loop that has this body.
    pub fn find_loop(&self, body: &Range<usize>) -> Option<Loop> {
        let old = self.loops.old.iter().rfind(|each| each.body() == *body)?;
        self.loops.find(&self.old, &self.new, *old)
    }

    /// `None` if it is in doubt.
    pub fn find(&self, statement: usize) -> Option<Counterpart> {
        let found = self.find_in_place(statement);
        if found.is_some_and(|found| found.statement().is_some()) {
            return found;
        }
        self.find_wrapped_call(statement).map(Counterpart::Same).or(found)
    }

    /// The only call of its kind, if a new loop has been put around it.
    fn find_wrapped_call(&self, statement: usize) -> Option<usize> {
        let wanted = &self.old.body[statement];
        let only_copy = |routine: &Routine| {
            let all = 0..routine.body.len();
            let copies = all.filter(|&at| routine.body[at].fingerprint == wanted.fingerprint);
            if let [only] = Vec::from_iter(copies)[..] { Some(only) } else { None }
        };
        let is_call = matches!(wanted.kind, Action::Call(..) | Action::Gosub(_));
        let twin = only_copy(&self.old).and(only_copy(&self.new))?;
        let blocks = |routine: &Routine, loops: &[Loop], at: usize| {
            let kinds = loops_around(routine, loops, at).map(|each| each.kind);
            Vec::from_iter(kinds.filter(|&kind| kind != LoopKind::Goto))
        };
        let old_blocks = blocks(&self.old, &self.loops.old, statement);
        let new_blocks = blocks(&self.new, &self.loops.new, twin);
        // Only set-up is run again, so a new FOR inside a loop would have no counter.
        let is_wrapped = new_blocks.len() > old_blocks.len()
            && (old_blocks.is_empty() || !new_blocks.contains(&LoopKind::For));
        let depth = |routine: &Routine, at: usize| branch_depths(routine, 0..at + 1).pop();
        let has_same_depth = depth(&self.old, statement) == depth(&self.new, twin);
        (is_call && !is_wait(&wanted.kind) && is_wrapped && has_same_depth).then_some(twin)
    }

    fn find_in_place(&self, statement: usize) -> Option<Counterpart> {
        if let Some(label) = label_at(&self.old, statement).and_then(|it| self.new.labels.get(it)) {
            return Some(Counterpart::Same(label.statement));
        }
        if statement + 1 == self.old.body.len() {
            return Some(Counterpart::Same(self.new.body.len() - 1));
        }
        let is_head = |each: &&Loop| each.head == statement && each.kind != LoopKind::Goto;
        let own_loop = self.loops.old.iter().find(is_head).copied();
        match own_loop.or_else(|| loops_around(&self.old, &self.loops.old, statement).next()) {
            // Jumps between scenes make loops too, and those come and go as scenes change places.
            Some(old_loop) if old_loop.kind == LoopKind::Goto => {
                let in_section = self.find_in_section(statement);
                let still_there = in_section.filter(|found| found.statement().is_some());
                still_there.or_else(|| self.find_in_loop(statement, old_loop))
            }
            Some(old_loop) => self.find_in_loop(statement, old_loop),
            None => self.find_in_section(statement),
        }
    }

    fn find_in_loop(&self, statement: usize, old: Loop) -> Option<Counterpart> {
        let new = self.loops.find(&self.old, &self.new, old)?;
        if old.kind != LoopKind::Goto && [old.head, old.foot].contains(&statement) {
            // WEND and NEXT evaluate what is written in the head.
            let is_same = self.old.body[old.head].fingerprint
                == self.new.body[new.head].fingerprint
                && self.old.body[old.foot].fingerprint == self.new.body[new.foot].fingerprint;
            let twin = if statement == old.head { new.head } else { new.foot };
            return Some(if is_same { Counterpart::Same(twin) } else { Counterpart::Edited(twin) });
        }
        let found = self.find_between(statement, old.body(), new.body())?;
        Some(match found {
            Counterpart::Gone { start, end } => {
                Counterpart::Gone { start: start.min(new.foot), end: end.min(new.foot) }
            }
            found => found,
        })
    }

    fn find_in_section(&self, statement: usize) -> Option<Counterpart> {
        let old_start = (0..=statement).rfind(|&at| is_boundary(&self.old, at, &self.new));
        let old = section(&self.old, old_start, &self.new);
        let new_start = match old_start {
            Some(at) => Some(self.find_label(at, &old)?),
            None => None,
        };
        let new = section(&self.new, new_start, &self.old);
        let found = self.find_between(statement, old, new)?;
        // The program must not run on into a subroutine.
        let is_stranded = |end: usize| starts_section(&self.new, end);
        Some(found)
            .filter(|found| !matches!(*found, Counterpart::Gone { end, .. } if is_stranded(end)))
    }

    /// A label is found by its name or, if it has been renamed, by the unchanged code under it.
    fn find_label(&self, old_label: usize, old_section: &Range<usize>) -> Option<usize> {
        if let Some(label) = self.new.labels.get(label_at(&self.old, old_label)?) {
            return Some(label.statement);
        }
        let code = |routine: &Routine, section: Range<usize>| -> Vec<u64> {
            routine.body[section].iter().skip(1).map(|statement| statement.fingerprint).collect()
        };
        let old_code = code(&self.old, old_section.clone());
        let added = self.new.labels.iter().filter(|(name, _)| !self.old.labels.contains_key(*name));
        let twins: Vec<usize> = added
            .map(|(_, label)| label.statement)
            .filter(|&at| code(&self.new, section(&self.new, Some(at), &self.old)) == old_code)
            .collect();
        if let [only] = twins[..] { Some(only) } else { None }
    }

    fn find_between(
        &self,
        statement: usize,
        old_range: Range<usize>,
        new_range: Range<usize>,
    ) -> Option<Counterpart> {
        let old = members(&self.old, &self.loops.old, old_range);
        let new = members(&self.new, &self.loops.new, new_range.clone());
        let tokens = |members: &[Member]| Vec::from_iter(members.iter().map(|it| it.token));
        let index = old.iter().position(|member| member.statement == statement)?;
        let hunk = hunk_of(&tokens(&old), &tokens(&new), index);
        if hunk.is_same {
            return Some(Counterpart::Same(new[hunk.new.start + index - hunk.old.start].statement));
        }

        let (fingerprint, depth) = old[index].token;
        let action = &self.old.body[statement].kind;
        let is_alike = |routine: &Routine, member: &Member| {
            member.token.1 == depth && are_alike(&routine.body[member.statement].kind, action)
        };
        let first_word_of_old = first_word(&self.old, statement);
        let begins_alike = |routine: &Routine, member: &Member| {
            is_alike(routine, member) && first_word(routine, member.statement) == first_word_of_old
        };
        let candidates = &new[hunk.new.clone()];
        let find_twin = |is_twin: &dyn Fn(&Routine, &Member) -> bool| {
            let rank =
                old[hunk.old.start..index].iter().filter(|it| is_twin(&self.old, it)).count();
            candidates.iter().filter(|it| is_twin(&self.new, it)).nth(rank)
        };
        if let Some(twin) = find_twin(&begins_alike).or_else(|| find_twin(&is_alike)) {
            return Some(Counterpart::Edited(twin.statement));
        }
        // It may have been put under an IF, or taken out of one. The game has not passed a new IF's
        // test, so going on in its branch must not run any new code.
        let old_rest = &old[index..hunk.old.end];
        let is_old = |member: &Member| old_rest.iter().any(|it| it.token.0 == member.token.0);
        for (at, twin) in candidates.iter().enumerate() {
            let is_in_branch = |member: &&Member| {
                member.token.1 >= twin.token.1
                    && !matches!(self.new.body[member.statement].kind, Action::Jump(_))
            };
            let mut branch = candidates[at..].iter().take_while(is_in_branch);
            if twin.token.0 == fingerprint && (twin.token.1 <= depth || branch.all(is_old)) {
                return Some(Counterpart::Same(twin.statement));
            }
        }
        let at = |index: usize| new.get(index).map_or(new_range.end, |member| member.statement);
        Some(Counterpart::Gone { start: at(hunk.new.start), end: at(hunk.new.end) })
    }
}

/// Whether a statement is a label that begins a section: one that the other version has too, or
/// that the code above does not run into.
fn is_boundary(routine: &Routine, statement: usize, other: &Routine) -> bool {
    label_at(routine, statement)
        .is_some_and(|name| other.labels.contains_key(name) || !is_fallen_into(routine, statement))
}

/// The section that begins at a label, or at the start of the routine.
fn section(routine: &Routine, label: Option<usize>, other: &Routine) -> Range<usize> {
    let last = routine.body.len() - 1;
    let after_label = label.map_or(0, |at| at + 1);
    let end = (after_label..last).find(|&at| is_boundary(routine, at, other));
    label.unwrap_or(0)..end.unwrap_or(last)
}

fn members(routine: &Routine, loops: &[Loop], range: Range<usize>) -> Vec<Member> {
    let mut is_nested = vec![false; range.len()];
    for each in loops.iter().filter(|each| each.kind != LoopKind::Goto && each.body() != range) {
        if range.contains(&each.head) {
            is_nested[each.head + 1 - range.start..(each.foot + 1).min(range.end) - range.start]
                .fill(true);
        }
    }
    let statements = range.clone().zip(branch_depths(routine, range)).zip(is_nested);
    let member = |((statement, depth), _): ((usize, usize), bool)| Member {
        statement,
        token: (routine.body[statement].fingerprint, depth),
    };
    statements.filter(|&(_, is_nested)| !is_nested).map(member).collect()
}

/// In upper case. That of an assignment is its variable.
fn first_word(routine: &Routine, statement: usize) -> Option<String> {
    let text = routine.source.text().get(routine.body[statement].at as usize..)?;
    let token = tokens(text).next()?;
    Some(String::from_utf16_lossy(&text[token.start..token.end]).to_ascii_uppercase())
}

/// Whether two statements are of one kind and, if they are commands, call the same thing.
fn are_alike(a: &Action, b: &Action) -> bool {
    match (a, b) {
        (Action::Call(a, _), Action::Call(b, _)) => name_of(&a.callee) == name_of(&b.callee),
        _ => discriminant(a) == discriminant(b),
    }
}
