//! Lines typed at the prompt, which run on top of the suspended program.

use std::ops::Range;
use std::rc::Rc;

use super::inspect::ValueView;
use super::{Host, Link, Status, Vm, Wait};
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::starting_value;
use crate::basic::heap::Heap;
use crate::basic::names::RoutineId;
use crate::basic::parser::{Direct, parse, parse_direct};
use crate::basic::source::{Source, units};
use crate::basic::tree::{MAIN, Routine, Scope};
use crate::basic::value::Value;

#[derive(Clone, Default)]
pub(super) struct Prompt {
    /// The program's state while a line runs.
    interrupted: Option<Interrupted>,
    outcome: Option<Result<Value, Rc<Error>>>,
}

#[derive(Clone)]
struct Interrupted {
    depth: usize,
    status: Status,
    wait: Wait,
    fuel: i64,
    /// Where on the stack the locals are that the line has copies of, and where its copies begin.
    lent: Range<usize>,
    own: usize,
}

impl Prompt {
    pub fn is_running(&self) -> bool {
        self.interrupted.is_some()
    }

    /// How many frames are the interrupted program's.
    pub fn depth(&self) -> usize {
        self.interrupted.as_ref().map_or(0, |interrupted| interrupted.depth)
    }

    /// For when the interrupted program's frames are gone, and the line has become the program.
    pub fn forget(&mut self, heap: &mut Heap) {
        if let Some(interrupted) = self.interrupted.take() {
            interrupted.wait.release(heap);
        }
    }

    pub fn interrupted_waits_on_builtin(&self) -> bool {
        matches!(self.interrupted, Some(Interrupted { wait: Wait::Builtin(..), .. }))
    }
}

impl Vm {
    /// The program's own status, even while a line runs on top of it.
    pub(super) fn status_beneath_prompt(&self) -> &Status {
        self.prompt.interrupted.as_ref().map_or(&self.status, |interrupted| &interrupted.status)
    }

    /// The slot that RUN or the innermost EXEC started, whose globals and DEFs the prompt sees.
    pub fn running_slot(&self) -> usize {
        let frames = &self.memory.frames;
        let started = frames.rsplit(|frame| frame.link == Link::Exec).next().unwrap_or_default();
        started.first().map_or(0, |frame| self.code.function(frame.variant).id.slot)
    }

    /// Runs statements. If they wait or use up a frame's work, they go on in later frames, and the
    /// program goes on after them.
    pub fn execute<H: Host>(&mut self, host: &mut H, line: &str) -> Result<(), Rc<Error>> {
        let (slot, routine, locals) = self.parse_line(line, Direct::Statements)?;
        let arguments = self.memory.stack[locals.clone()].to_vec();
        self.run_routine(host, slot, routine, &arguments, locals);
        self.take_prompt_error().map_or(Ok(()), Err)
    }

    /// The error that ended a line after [`execute`](Self::execute) had returned.
    pub fn take_prompt_error(&mut self) -> Option<Rc<Error>> {
        self.prompt.outcome.take()?.err()
    }

    /// Whether a line from the prompt is still running.
    pub fn is_executing(&self) -> bool {
        self.prompt.is_running()
    }

    /// The value of an expression, which must finish within one frame. It may call DEFs, so use a clone.
    pub fn evaluate<H: Host>(
        &mut self,
        host: &mut H,
        expression: &str,
    ) -> Result<ValueView, Rc<Error>> {
        let (slot, routine, locals) = self.parse_line(expression, Direct::Expression)?;
        let arguments = self.memory.stack[locals].to_vec();
        let value = self.run_function(host, slot, routine, &arguments)?;
        let shown = self.show(value);
        self.memory.heap.release(value);
        Ok(shown)
    }

    /// The locals of the DEF that STOP or an error has halted, and where they are on the stack.
    fn halted_locals(&self, slot: usize) -> (Scope, Range<usize>) {
        let is_halted = matches!(self.status, Status::Stopped | Status::Failed(_));
        let Some(frame) = self.memory.frames.last().filter(|_| is_halted) else {
            return Default::default();
        };
        let function = self.code.function(frame.variant);
        if function.id.slot != slot || function.id.index == MAIN {
            return Default::default();
        }
        let start = self.memory.stack.len() - frame.saved as usize;
        (function.routine.locals.clone(), start..start + function.locals.len())
    }

    /// Gives the slot that it runs in, the line, and where on the stack the locals are that it sees.
    fn parse_line(
        &mut self,
        text: &str,
        direct: Direct,
    ) -> Result<(usize, Routine, Range<usize>), Error> {
        self.leave_prompt();
        let slot = self.running_slot();
        if self.program(slot).is_none() {
            self.install(slot, parse(&Rc::new(Source::direct(&[])), slot, self.code.catalog)?);
        }
        let source = Rc::new(Source::direct(&units(text)));
        let (program, (locals, on_stack)) = (self.code.program(slot), self.halted_locals(slot));
        let (routine, globals) = parse_direct(&source, direct, program, locals, self.code.catalog)?;
        let memory = &mut self.memory;
        let added = &globals.variables[memory.globals[slot].len()..];
        memory.globals[slot]
            .extend(added.iter().map(|variable| starting_value(variable.ty, &mut memory.heap)));
        if let Some(program) = &mut Rc::make_mut(&mut self.code).programs[slot] {
            program.globals = globals;
        }
        Ok((slot, routine, on_stack))
    }

    /// Runs a function on top of the program, and gives the value that it returns, which the caller holds.
    pub(super) fn run_function<H: Host>(
        &mut self,
        host: &mut H,
        slot: usize,
        routine: Routine,
        arguments: &[Value],
    ) -> Result<Value, Rc<Error>> {
        let location = routine.location(slot, routine.at);
        self.run_routine(host, slot, routine, arguments, 0..0);
        self.leave_prompt();
        self.prompt.outcome.take().unwrap_or_else(|| {
            Err(Rc::new(
                ErrorKind::IllegalFunctionCall
                    .because("this did not give a value within one frame")
                    .at(location),
            ))
        })
    }

    fn run_routine<H: Host>(
        &mut self,
        host: &mut H,
        slot: usize,
        routine: Routine,
        arguments: &[Value],
        lent: Range<usize>,
    ) {
        let (code, memory) = (Rc::make_mut(&mut self.code), &mut self.memory);
        let Some(program) = &mut code.programs[slot] else { return };
        // Each such routine takes the place of the one before it, after the program's own.
        let id = RoutineId { slot, index: program.own_routine_count() };
        program.routines.truncate(id.index);
        program.routines.push(Rc::new(routine));
        let variant = code.variant(id, Default::default());
        code.variants[variant as usize].function = None;

        let status = std::mem::replace(&mut self.status, Status::Running);
        let interrupted = Interrupted {
            depth: memory.frames.len(),
            status,
            wait: std::mem::take(&mut memory.wait),
            fuel: memory.fuel,
            lent,
            own: memory.stack.len(),
        };
        self.prompt = Prompt { interrupted: Some(interrupted), outcome: None };
        memory.stack.extend(arguments.iter().map(|&argument| memory.heap.retain(argument)));
        self.refuel(self.budget.work);
        self.enter_variant(variant, 0);
        self.run(host);
    }

    pub(super) fn finish_prompt(&mut self, outcome: Result<Value, Error>) {
        if !self.prompt.is_running() {
            self.end();
        }
        self.prompt.outcome = Some(outcome.map_err(Rc::new));
        self.leave_prompt();
    }

    /// Abandons the line that is running, if one is, and puts the program back as it was.
    pub fn leave_prompt(&mut self) {
        if let Some(Interrupted { depth, status, wait, fuel, lent, own }) =
            self.prompt.interrupted.take()
        {
            // After a GOTO, the line's registers are another routine's.
            let line = self.memory.frames.get(depth);
            if line.is_some_and(|line| self.code.function(line.variant).is_direct()) {
                let (program, copies) = self.memory.stack.split_at_mut(own);
                // The DEF's code relies on the types.
                let pairs = program[lent].iter_mut().zip(copies);
                pairs
                    .filter(|(local, copy)| local.ty() == copy.ty())
                    .for_each(|(local, copy)| std::mem::swap(local, copy));
            }
            self.memory.unwind_to(depth);
            (self.status, self.memory.wait) = (status, wait);
            self.refuel(fuel);
        }
    }
}
