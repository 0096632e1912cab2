//! What an edit does to a program, and where that program's places are afterwards.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::changes::Changes;
use super::matching::Matching;
use super::matching::renames::with_new_names;
use super::text::flow::action_in;
use super::text::landmarks::count_draws;
use crate::basic::tree::Program;
use crate::basic::{Region, SLOTS, StatementId, Vm};

pub struct Revision {
    /// Its old program has the new names of whatever the edit has renamed.
    pub matching: Matching,
    pub has_renames: bool,
    pub changes: Changes,
}

impl Revision {
    pub fn new(old: &Program, new: Program, slot: usize) -> Revision {
        let renamed = with_new_names(old, &new, slot);
        let has_renames = renamed.is_some();
        let matching = Matching::new(renamed.unwrap_or_else(|| old.clone()), new);
        let mut changes = Changes::between(&matching.old, &matching.new, slot);
        // A coverage knows statements by their text, which a rename changes.
        changes.touches_everything |= has_renames;
        Revision { matching, has_renames, changes }
    }
}

/// What the edit does to the program in each slot of one machine.
#[derive(Clone)]
pub struct Revisions(pub [Option<Rc<Revision>>; SLOTS]);

impl Revisions {
    pub fn each(&self) -> impl Iterator<Item = (usize, &Revision)> {
        self.0.iter().enumerate().filter_map(|(slot, revision)| Some((slot, revision.as_deref()?)))
    }

    pub fn changes(&self, slot: usize) -> Option<&Changes> {
        self.0[slot].as_ref().map(|revision| &revision.changes)
    }

    /// A VM that runs the old text, with the names of the new.
    pub fn with_new_names<'a>(&self, vm: &'a Vm) -> Cow<'a, Vm> {
        let mut vm = Cow::Borrowed(vm);
        for (slot, revision) in self.each().filter(|(_, revision)| revision.has_renames) {
            // If its code could not be compiled again, patching it will fail in the same way.
            vm.to_mut().rename(slot, &revision.matching.old).ok();
        }
        vm
    }

    pub fn matching(&self, slot: usize) -> Option<&Matching> {
        self.0[slot].as_ref().map(|revision| &revision.matching)
    }

    pub fn find_statement(&self, id: StatementId) -> Option<StatementId> {
        let Some(matching) = self.matching(id.slot) else { return Some(id) };
        let (routine, statement) = matching.find_statement(id.routine, id.statement)?;
        Some(StatementId { routine, statement, ..id })
    }

    /// The new version of a statement, if that draws as many random numbers as it did.
    pub fn find_drawing_statement(&self, id: StatementId) -> Option<StatementId> {
        let Some(matching) = self.matching(id.slot) else { return Some(id) };
        let draws =
            |program, it: StatementId| count_draws(action_in(program, (it.routine, it.statement)));
        let (routine, statement) = matching.find_among_copies(id.routine, id.statement)?;
        let found = StatementId { routine, statement, ..id };
        (draws(&matching.old, id) == draws(&matching.new, found)).then_some(found)
    }

    /// See [`Matching::find_arrival`].
    pub fn find_arrival(&self, id: StatementId) -> Option<StatementId> {
        let Some(matching) = self.matching(id.slot) else { return Some(id) };
        let (routine, statement) = matching.find_arrival(id.routine, id.statement)?;
        Some(StatementId { routine, statement, ..id })
    }

    pub fn find_stack(&self, stack: &[StatementId]) -> Option<Vec<StatementId>> {
        stack.iter().map(|&id| self.find_statement(id)).collect()
    }

    /// The new version of a region that is one statement.
    pub fn find_lone_statement(&self, region: &Region) -> Option<Region> {
        let first = self.find_statement(region.first())?;
        self.moved(region, first.routine, first.statement..first.statement + 1)
    }

    /// The new version of a region that is a branch, and that is known by the statement `anchor` in it.
    pub fn find_branch(&self, region: &Region, anchor: Option<StatementId>) -> Option<Region> {
        let Some(matching) = self.matching(region.slot) else {
            return self.moved(region, region.routine, region.statements.clone());
        };
        let anchor = anchor.map(|it| it.statement);
        let (routine, statements) =
            matching.find_branch(region.routine, region.statements.start, anchor)?;
        self.moved(region, routine, statements)
    }

    /// The new version of a region that is the body of a loop.
    pub fn find_loop(&self, region: &Region) -> Option<Region> {
        let (routine, statements) = match self.matching(region.slot) {
            Some(matching) => matching.find_loop(region.routine, &region.statements)?,
            None => (region.routine, region.statements.clone()),
        };
        self.moved(region, routine, statements)
    }

    fn moved(&self, region: &Region, routine: usize, statements: Range<usize>) -> Option<Region> {
        let callers = self.find_stack(&region.callers)?;
        Some(Region { callers, slot: region.slot, routine, statements })
    }
}
