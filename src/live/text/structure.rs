//! The loops and branches of a routine, whether they are made with blocks or with GOTO.

use std::collections::BTreeMap;
use std::ops::Range;

use super::flow::{Place, is_fallen_into, jumps, label_in, successors};
use crate::basic::tree::{Action, MAIN, Name, Program, Routine, Statement, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    For,
    While,
    Repeat,
    /// From a label to the last jump back to it.
    Goto,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub kind: LoopKind,
    pub head: usize,
    pub foot: usize,
}

impl Loop {
    /// The statements that can run in every pass. FOR and WHILE themselves run only once.
    pub fn body(self) -> Range<usize> {
        match self.kind {
            LoopKind::For | LoopKind::While => self.head + 1..self.foot + 1,
            LoopKind::Repeat | LoopKind::Goto => self.head..self.foot + 1,
        }
    }

    /// A subroutine that merely lies between a label and a jump back to it is no part of that loop.
    fn has(self, routine: &Routine, statement: usize) -> bool {
        self.body().contains(&statement)
            && (self.kind != LoopKind::Goto || self.leads_to_head(routine, statement))
    }

    fn leads_to_head(self, routine: &Routine, statement: usize) -> bool {
        let mut is_seen = vec![false; self.body().len()];
        let mut queue = vec![statement];
        while let Some(at) = queue.pop() {
            // A label that is worked out, as in `GOTO S$`, is taken to be one of the loop's own.
            if at == self.head
                || self.body().contains(&at) && is_computed_goto(&routine.body[at].kind)
            {
                return true;
            }
            if self.body().contains(&at) && !is_seen[at - self.head] {
                is_seen[at - self.head] = true;
                queue.extend(successors(routine, at));
            }
        }
        false
    }
}

fn is_computed_goto(action: &Action) -> bool {
    matches!(action, Action::Goto(label) if !matches!(label.kind, Term::Text(_)))
}

/// A routine's loops, in the order of their heads.
pub fn loops(routine: &Routine) -> Vec<Loop> {
    let mut by_head = BTreeMap::new();
    for (foot, statement) in routine.body.iter().enumerate() {
        let (kind, heads) = match statement.kind {
            Action::Next(_, head) => (LoopKind::For, vec![head]),
            Action::Wend(_, head) => (LoopKind::While, vec![head]),
            Action::Until(_, head) => (LoopKind::Repeat, vec![head]),
            Action::Goto(_) | Action::On { .. } => (LoopKind::Goto, jumps(routine, foot)),
            _ => continue,
        };
        for head in heads.into_iter().filter(|&head| head <= foot) {
            by_head.insert(head, Loop { kind, head, foot });
        }
    }
    let mut loops = Vec::from_iter(by_head.into_values());
    take_in_scenes(routine, &mut loops);
    loops
}

/// A loop that picks a scene with GOTO goes on to the last of them that jumps back into it.
fn take_in_scenes(routine: &Routine, loops: &mut [Loop]) {
    for index in 1..loops.len() {
        let (outer, inner) = (loops[index - 1], loops[index]);
        let picks_scene = |statement: &Statement| {
            matches!(statement.kind, Action::On { is_gosub: false, .. })
                || is_computed_goto(&statement.kind)
        };
        if [outer.kind, inner.kind] == [LoopKind::Goto; 2]
            && (inner.head..inner.foot).contains(&outer.foot)
            && routine.body[outer.head..inner.head].iter().any(picks_scene)
        {
            loops[index - 1].foot = inner.foot;
        }
    }
}

/// Those of a routine's loops that a statement is in, innermost first.
pub fn loops_around<'a>(
    routine: &'a Routine,
    loops: &'a [Loop],
    statement: usize,
) -> impl Iterator<Item = Loop> + 'a {
    loops.iter().rev().copied().filter(move |each| each.has(routine, statement))
}

/// The name of the label that a statement is, if it is one.
pub fn label_at(routine: &Routine, statement: usize) -> Option<&Name> {
    if !matches!(routine.body[statement].kind, Action::Mark) {
        return None;
    }
    routine.labels.iter().find(|(_, label)| label.statement == statement).map(|(name, _)| name)
}

/// Whether a statement is a label that only a jump or a GOSUB leads to.
pub fn starts_section(routine: &Routine, statement: usize) -> bool {
    matches!(routine.body[statement].kind, Action::Mark) && !is_fallen_into(routine, statement)
}

/// The DEF or the subroutine that a statement is in.
pub fn called_part(program: &Program, (index, statement): Place) -> Range<usize> {
    let routine = &program.routines[index];
    let length = routine.body.len();
    if index != MAIN {
        return 0..length;
    }
    let start = (0..=statement).rfind(|&at| starts_section(routine, at));
    let end = (statement + 1..length).find(|&at| starts_section(routine, at));
    start.unwrap_or(0)..end.unwrap_or(length)
}

/// The branch that begins at a statement: code that runs only if some condition holds. It is what
/// follows THEN or ELSE, what an IF may skip by jumping or returning, an ON GOSUB, or a section.
pub fn branch_from(routine: &Routine, start: usize) -> Option<Range<usize>> {
    let last = routine.body.len() - 1;
    if starts_section(routine, start) {
        let end = (start + 1..last).find(|&at| starts_section(routine, at));
        return Some(start..end.unwrap_or(last));
    }
    let end = match start.checked_sub(1).map(|previous| &routine.body[previous].kind) {
        Some(Action::If(_, to) | Action::Jump(to)) => Some(*to),
        Some(Action::Goto(label)) => label_in(routine, label),
        Some(Action::Return(_)) => Some(last),
        _ => None,
    };
    let is_on_gosub = matches!(routine.body[start].kind, Action::On { is_gosub: true, .. });
    end.filter(|&end| end > start).or(is_on_gosub.then_some(start + 1)).map(|end| start..end)
}

/// The innermost branch around a statement, among those that begin at `first` or later.
pub fn branch_around(routine: &Routine, statement: usize, first: usize) -> Option<Range<usize>> {
    let mut branches = (first..=statement).rev().filter_map(|start| branch_from(routine, start));
    branches.find(|branch| branch.contains(&statement))
}

/// How many IFs each statement of a range is under, counting from the start of the range.
pub fn branch_depths(routine: &Routine, range: Range<usize>) -> Vec<usize> {
    let mut ends: Vec<usize> = Vec::new();
    let mut depths = Vec::new();
    for statement in &routine.body[range.clone()] {
        let index = range.start + depths.len();
        ends.retain(|&end| end > index);
        depths.push(ends.len());
        match statement.kind {
            Action::If(_, to) => ends.push(to),
            Action::Jump(to) if is_else(routine, index) => ends.push(to),
            _ => {}
        }
    }
    depths
}

/// The statement after the branch that an ELSE begins, if this statement is an ELSE.
pub fn end_of_else(routine: &Routine, statement: usize) -> Option<usize> {
    let Action::Jump(end) = routine.body[statement].kind else { return None };
    is_else(routine, statement).then_some(end)
}

/// ELSE is a jump, like BREAK and CONTINUE. Only its spelling tells it from them.
fn is_else(routine: &Routine, jump: usize) -> bool {
    let first_letter = routine.source.text().get(routine.body[jump].at as usize).copied();
    first_letter.is_some_and(|unit| [b'E', b'e'].map(u16::from).contains(&unit))
}
