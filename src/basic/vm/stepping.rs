//! Numbers the statements that a frame runs, so that the debugger can pause a copy at any of them.
//!
//! Each statement that runs is a *step*, and a frame's steps are numbered from 1. Counting needs a
//! probe at every statement.

use super::{StatementId, Vm};
use crate::basic::source::Location;
use crate::basic::tree::{Action, MAIN, Routine, Statement};

/// Which steps are worth noting.
#[derive(Clone, Default)]
pub struct StepFilter {
    /// Steps with at most this many routines pending. The main program's depth is 1.
    pub depth: usize,
    /// Steps of these statements, which are sorted.
    pub statements: Vec<StatementId>,
}

/// The numbers of the steps that a [`StepFilter`] has picked, in rising order.
#[derive(Clone, Default)]
pub struct NotedSteps {
    pub by_depth: Vec<u64>,
    pub by_statement: Vec<u64>,
}

#[derive(Clone, Default)]
pub(super) struct Stepping {
    count: u64,
    pause_at: u64,
    filter: StepFilter,
    noted: NotedSteps,
}

impl Stepping {
    /// Counts a statement that is about to run. Returns whether the program must pause before it.
    #[inline(never)]
    pub fn reach(&mut self, routine: &Routine, here: StatementId, depth: usize) -> bool {
        let is_prompt = routine.name.is_none() && here.routine != MAIN;
        if is_prompt || !routine.is_step(&routine.body[here.statement]) {
            return false;
        }
        self.count += 1;
        if depth <= self.filter.depth {
            self.noted.by_depth.push(self.count);
        }
        if self.filter.statements.binary_search(&here).is_ok() {
            self.noted.by_statement.push(self.count);
        }
        self.count == self.pause_at
    }
}

impl Routine {
    /// Whether a reader would say that the statement runs. A label does not, and nor does the ELSE
    /// that ends a THEN branch.
    pub fn is_step(&self, statement: &Statement) -> bool {
        match &statement.kind {
            Action::Mark => false,
            Action::Declare(items) => !items.is_empty(),
            // The tree has one action for BREAK, CONTINUE, ELSE and ELSEIF.
            Action::Jump(_) => {
                let initial = self.source.text().get(statement.at as usize);
                !initial.is_some_and(|&unit| unit == u16::from(b'E') || unit == u16::from(b'e'))
            }
            _ => true,
        }
    }
}

impl Vm {
    fn stepping(&mut self) -> &mut Stepping {
        self.memory.watch.get_or_insert_default().stepping.get_or_insert_default()
    }

    /// Starts counting from the next statement.
    pub fn count_steps(&mut self, filter: StepFilter) {
        *self.stepping() = Stepping { filter, ..Stepping::default() };
    }

    /// Makes the program pause before the step with this number.
    pub fn pause_at_step(&mut self, step: u64) {
        self.stepping().pause_at = step;
    }

    pub fn take_noted_steps(&mut self) -> NotedSteps {
        std::mem::take(&mut self.stepping().noted)
    }

    /// How many routines and GOSUBs are pending, counting the main program.
    pub fn depth(&self) -> usize {
        self.memory.frames.len()
    }

    /// The statement that a paused program is about to run.
    pub fn paused_location(&self) -> Option<Location> {
        let function = self.code.function(self.memory.frames.last()?.variant);
        let statement = &function.routine.body[self.crossing()?.statement];
        Some(function.routine.location(function.id.slot, statement.at))
    }
}
