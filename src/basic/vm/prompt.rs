//! Lines typed at the prompt, which run on top of the suspended program.

use std::ops::Range;
use std::rc::Rc;

use super::inspect::ValueView;
use super::{Host, Link, Status, Vm, Wait};
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::{Function, starting_values};
use crate::basic::heap::Heap;
use crate::basic::names::RoutineId;
use crate::basic::parser::{Direct, parse, parse_direct};
use crate::basic::source::{Source, units};
use crate::basic::tree::{MAIN, Routine, Scope};
use crate::basic::value::Value;

#[derive(Clone, Default)]
pub(super) struct PromptState {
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
    /// Where on the stack the halted DEF's locals are. The line works on copies of them.
    locals: Range<usize>,
    /// Where on the stack those copies begin.
    copies_start: usize,
}

impl PromptState {
    pub fn is_running(&self) -> bool {
        self.interrupted.is_some()
    }

    /// How many frames are the interrupted program's.
    pub fn depth(&self) -> usize {
        self.interrupted.as_ref().map_or(0, |interrupted| interrupted.depth)
    }

    /// Forgets the interrupted program once its frames are gone. The line is then the program.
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
        self.leave_prompt();
        let slot = self.running_slot();
        let (routine, locals) = self.parse_line(slot, line, Direct::Statements)?;
        let variant = self.compile_line(slot, routine);
        let arguments = self.memory.stack[locals.clone()].to_vec();
        self.run_line(host, variant, &arguments, locals);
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

    /// The value of an expression, which must finish within one frame. The DEFs that it calls may
    /// change variables, so call this on a clone.
    pub fn evaluate<H: Host>(
        &mut self,
        host: &mut H,
        expression: &str,
    ) -> Result<ValueView, Rc<Error>> {
        self.leave_prompt();
        self.evaluate_in_slot(host, self.running_slot(), expression)
    }

    /// The same, with the names that a pending call sees. It drops the calls above that one.
    pub fn evaluate_in_call<H: Host>(
        &mut self,
        host: &mut H,
        call: usize,
        expression: &str,
    ) -> Result<ValueView, Rc<Error>> {
        self.halt_in(call);
        self.evaluate_in_slot(host, self.slot_of(call), expression)
    }

    fn evaluate_in_slot<H: Host>(
        &mut self,
        host: &mut H,
        slot: usize,
        expression: &str,
    ) -> Result<ValueView, Rc<Error>> {
        let (routine, locals) = self.parse_line(slot, expression, Direct::Expression)?;
        let variant = self.compile_line(slot, routine);
        let arguments = self.memory.stack[locals].to_vec();
        self.view_result(host, variant, &arguments)
    }

    pub(super) fn view_result<H: Host>(
        &mut self,
        host: &mut H,
        variant: u32,
        arguments: &[Value],
    ) -> Result<ValueView, Rc<Error>> {
        let value = self.run_function(host, variant, arguments)?;
        let view = self.view(value);
        self.memory.heap.release(value);
        Ok(view)
    }

    /// Has each comparison of a string with a number give this result, to see what depends on one.
    pub fn suppose_mixed_comparisons_give(&mut self, result: i32) {
        self.memory.mixed_comparison = Some(result);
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

    /// Returns the line's routine, and the stack range of the locals it sees.
    pub(super) fn parse_line(
        &mut self,
        slot: usize,
        text: &str,
        direct: Direct,
    ) -> Result<(Routine, Range<usize>), Error> {
        if self.program(slot).is_none() {
            self.install(slot, parse(&Rc::new(Source::direct(&[])), slot, self.code.catalog)?);
        }
        let source = Rc::new(Source::direct(&units(text)));
        let program = self.code.program(slot);
        let (locals, on_stack) = self.halted_locals(slot);
        let (routine, globals) = parse_direct(&source, direct, program, locals, self.code.catalog)?;
        let memory = &mut self.memory;
        let added = &globals.variables[memory.globals[slot].len()..];
        memory.globals[slot].extend(starting_values(added, &mut memory.heap));
        if let Some(program) = &mut Rc::make_mut(&mut self.code).programs[slot] {
            program.globals = globals;
        }
        Ok((routine, on_stack))
    }

    /// Compiles a routine that is to run on top of the program, and gives its variant.
    pub(super) fn compile_line(&mut self, slot: usize, routine: Routine) -> u32 {
        let code = Rc::make_mut(&mut self.code);
        let program = code.programs[slot].as_mut().expect("a line belongs to a compiled slot");
        // Each such routine takes the place of the one before it, after the program's own.
        let id = RoutineId { slot, index: program.own_routine_count() };
        program.routines.truncate(id.index);
        program.routines.push(Rc::new(routine));
        let variant = code.variant(id, Default::default());
        code.variants[variant as usize].function = None;
        code.compiled(variant, 0);
        variant
    }

    /// Runs a function on top of the program, and gives the value that it returns, which the caller holds.
    fn run_function<H: Host>(
        &mut self,
        host: &mut H,
        variant: u32,
        arguments: &[Value],
    ) -> Result<Value, Rc<Error>> {
        let Function { id, routine, .. } = self.code.function(variant);
        let location = routine.location(id.slot, routine.at);
        self.run_line(host, variant, arguments, 0..0);
        self.leave_prompt();
        self.prompt.outcome.take().unwrap_or_else(|| {
            let cause = "this did not give a value within one frame";
            Err(Rc::new(ErrorKind::IllegalFunctionCall.because(cause).at(location)))
        })
    }

    fn run_line<H: Host>(
        &mut self,
        host: &mut H,
        variant: u32,
        arguments: &[Value],
        locals: Range<usize>,
    ) {
        let memory = &mut self.memory;
        let status = std::mem::replace(&mut self.status, Status::Running);
        let interrupted = Interrupted {
            depth: memory.frames.len(),
            status,
            wait: std::mem::take(&mut memory.wait),
            fuel: memory.fuel,
            locals,
            copies_start: memory.stack.len(),
        };
        self.prompt = PromptState { interrupted: Some(interrupted), outcome: None };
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
        let Some(interrupted) = self.prompt.interrupted.take() else { return };
        // After a GOTO the line's registers are another routine's, and hold no copies.
        let line = self.memory.frames.get(interrupted.depth);
        if line.is_some_and(|line| self.code.function(line.variant).is_direct()) {
            let (program, copies) = self.memory.stack.split_at_mut(interrupted.copies_start);
            for (local, copy) in program[interrupted.locals].iter_mut().zip(copies) {
                // The DEF's code relies on its locals' types, so a copy of another type is dropped.
                if local.ty() == copy.ty() {
                    std::mem::swap(local, copy);
                }
            }
        }
        self.memory.unwind_to(interrupted.depth);
        self.status = interrupted.status;
        self.memory.wait = interrupted.wait;
        self.refuel(interrupted.fuel);
    }
}
