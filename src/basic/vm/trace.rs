//! Counts how often each statement runs and what it costs, for coverage and profiles.

use std::rc::Rc;

use foldhash::HashMap;

use super::cpu::Cpu;
use super::{Host, Vm};
use crate::basic::tree::{Program, Routine};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub runs: u64,
    /// The statement's own work, without that of the DEFs that it calls.
    pub work: u64,
}

#[derive(Clone)]
pub struct RoutineTally {
    pub slot: usize,
    pub routine: Rc<Routine>,
    /// One for each statement of its body.
    pub statements: Vec<Tally>,
}

#[derive(Clone, Default)]
pub(super) struct Trace {
    routines: Vec<RoutineTally>,
    /// Each routine's index in `routines`, by the address of its tree.
    by_address: HashMap<usize, usize>,
    current: Option<RunningStatement>,
}

#[derive(Clone)]
struct RunningStatement {
    routine: usize,
    statement: usize,
    /// The work that had been done when the statement began.
    work_before: i64,
}

impl Trace {
    pub fn add(&mut self, slot: usize, program: &Program) {
        for routine in &program.routines {
            self.by_address.insert(Rc::as_ptr(routine).addr(), self.routines.len());
            let statements = vec![Tally::default(); routine.body.len()];
            self.routines.push(RoutineTally { slot, routine: routine.clone(), statements });
        }
    }
}

impl<H: Host> Cpu<'_, H> {
    #[inline(never)]
    pub(super) fn trace(&mut self, statement: u32) {
        let trace = &mut self.memory.trace;
        let work = self.memory.granted - self.memory.fuel;
        if let Some(RunningStatement { routine, statement, work_before }) = trace.current.take() {
            trace.routines[routine].statements[statement].work +=
                (work - work_before).max(0) as u64;
        }
        if let Some(&routine) = trace.by_address.get(&Rc::as_ptr(&self.function.routine).addr()) {
            let statement = statement as usize;
            trace.routines[routine].statements[statement].runs += 1;
            trace.current = Some(RunningStatement { routine, statement, work_before: work });
        }
    }
}

impl Vm {
    /// Every routine of every program compiled so far, if the VM was made to trace.
    pub fn tallies(&self) -> &[RoutineTally] {
        &self.memory.trace.routines
    }
}
