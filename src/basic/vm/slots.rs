//! Putting programs into slots: RUN, USE and EXEC.

use std::rc::Rc;

use super::{Host, Link, Memory, Status, Vm};
use crate::basic::code::Signature;
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::starting_values;
use crate::basic::names::{DataCursor, RoutineId, SLOTS};
use crate::basic::op::SlotCommand;
use crate::basic::parser::parse;
use crate::basic::source::{Location, Source};
use crate::basic::tree::{MAIN, Program};
use crate::basic::work;

/// The most characters in all compiled programs, counting one that is being compiled. Four full
/// slots of a 3DS fit, and a fifth that replaces one of them.
const COMPILED_CHARACTERS: usize = 5 << 20;

impl Vm {
    /// The program compiled in a slot.
    pub fn program(&self, slot: usize) -> Option<&Program> {
        self.code.programs[slot].as_ref()
    }

    /// Drops all variables and compiled programs.
    pub fn clear(&mut self) {
        let Memory { fuel, granted, trace, .. } = std::mem::take(&mut self.memory);
        self.memory = Memory { fuel, granted, trace, ..Memory::default() };
        let mut code = self.code.uncompiled();
        code.programs = Default::default();
        code.arrays_keep_types = true;
        self.code = Rc::new(code);
        self.status = Status::Ended;
        self.prompt = Default::default();
    }

    /// RUN: clears, and compiles `source` as a slot that starts in the next frame.
    pub fn start(&mut self, slot: usize, source: Result<Source, Error>) {
        self.clear();
        match source.and_then(|source| self.parse(slot, source)) {
            Ok(program) => self.start_program(slot, program),
            Err(error) => self.status = Status::Failed(Rc::new(error)),
        }
    }

    /// As [`start`](Self::start), with a program that has been parsed already.
    pub fn start_program(&mut self, slot: usize, program: Program) {
        self.clear();
        self.install(slot, program);
        self.start_main(slot);
        self.status = Status::Running;
    }

    /// Parses a text for a slot, and checks its COMMON DEFs against those of the other slots.
    pub fn parse(&self, slot: usize, source: Source) -> Result<Program, Error> {
        let program = parse(&Rc::new(source), slot, self.code.catalog)?;
        self.check_common_defs(slot, program)
    }

    /// Gives the program back, unless another slot has a COMMON DEF of the same name as one of its.
    pub fn check_common_defs(&self, slot: usize, program: Program) -> Result<Program, Error> {
        for def in program.routines.iter().filter(|def| def.header.is_common) {
            let name = def.name.as_deref().unwrap_or_default();
            let shares = |program: &Program| {
                let index = program.routine_by_name.get(name);
                index.is_some_and(|&index| program.routines[index].header.is_common)
            };
            let mut others = (0..SLOTS).filter(|&other| other != slot);
            if let Some(other) = others.find(|&other| self.program(other).is_some_and(shares)) {
                let cause = format!("slot {other} already has a COMMON DEF {name}");
                let location = def.location(slot, def.at);
                return Err(ErrorKind::DuplicateFunction.because(cause).at(location));
            }
        }
        Ok(program)
    }

    /// Gives a slot its program and fresh globals. Code compiled from the old one is now wrong.
    pub(super) fn install(&mut self, slot: usize, program: Program) {
        let heap = &mut self.memory.heap;
        let globals = starting_values(&program.globals.variables, heap);
        heap.release_all(std::mem::replace(&mut self.memory.globals[slot], globals));
        if self.code.options.trace {
            self.memory.trace.add(slot, &program);
        }
        Rc::make_mut(&mut self.code).set_program(slot, program);
    }

    fn start_main(&mut self, slot: usize) {
        self.memory.read_position = DataCursor { slot, index: 0 };
        self.enter(RoutineId { slot, index: MAIN }, Signature::default(), 0);
    }

    /// Compiles a slot for USE or EXEC. EXEC also starts it.
    pub(super) fn compile_slot<H: Host>(
        &mut self,
        host: &mut H,
        slot: usize,
        command: SlotCommand,
    ) -> Result<(), Error> {
        let source = host.source(slot).and_then(|source| self.check_room(slot, source));
        let program = source.and_then(|source| self.parse(slot, source)).map_err(|mut error| {
            error.callers = self.call_stack().map(|activation| activation.location).collect();
            error
        })?;
        let all_units = self.compiled_characters();
        self.memory.fuel -= work::for_compiling(program.source.text().len(), all_units) as i64
            / self.budget.bulk_divisor;
        if command == SlotCommand::Exec
            && let Some(frame) = self.memory.frames.last_mut()
        {
            frame.link = Link::Exec;
            self.memory.exec_positions.push(self.memory.read_position);
        }
        self.drop_frames_of(slot);
        self.install(slot, program);
        self.recompile()?;
        if command == SlotCommand::Exec {
            self.start_main(slot);
        }
        Ok(())
    }

    fn compiled_characters(&self) -> usize {
        self.code.programs.iter().flatten().map(|program| program.source.text().len()).sum()
    }

    /// The program that is being replaced counts too, since it stays until the new one has parsed.
    fn check_room(&self, slot: usize, source: Source) -> Result<Source, Error> {
        if self.compiled_characters() + source.text().len() <= COMPILED_CHARACTERS {
            return Ok(source);
        }
        let cause =
            format!("the slots' programs have at most {COMPILED_CHARACTERS} characters in all");
        Err(ErrorKind::OutOfMemory
            .because(cause)
            .at(Location { slot, ..Location::start_of(Rc::new(source)) }))
    }

    /// Drops a slot's frames and all frames beneath them, since its program is being replaced.
    fn drop_frames_of(&mut self, slot: usize) {
        let in_slot =
            |frame: &super::Frame| self.code.variants[frame.variant as usize].routine.slot == slot;
        let Some(last) = self.memory.frames.iter().rposition(in_slot) else { return };
        let memory = &mut self.memory;
        let frames = memory.frames.split_off(last + 1);
        let saved: usize = frames.iter().map(|frame| frame.saved as usize).sum();
        let stack = memory.stack.split_off(memory.stack.len() - saved);
        let execs = frames.iter().filter(|frame| frame.link == Link::Exec).count();
        let positions = memory.exec_positions.split_off(memory.exec_positions.len() - execs);
        memory.unwind_to(0);
        memory.frames = frames;
        memory.stack = stack;
        memory.exec_positions = positions;
        self.prompt.forget(&mut memory.heap);
    }
}
