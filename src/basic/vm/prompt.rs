//! Lines typed at the prompt, which run on top of the suspended program.

use std::rc::Rc;

use super::inspect::Shown;
use super::{Host, Status, Vm, Wait};
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::starting_value;
use crate::basic::heap::Heap;
use crate::basic::names::RoutineId;
use crate::basic::parser::{Direct, parse, parse_direct};
use crate::basic::source::{Location, Source, units};
use crate::basic::tree::MAIN;
use crate::basic::value::Value;

#[derive(Clone, Default)]
pub(super) struct Prompt {
    /// The program's state while a line runs.
    interrupted: Option<Interrupted>,
    outcome: Option<Result<Shown, Rc<Error>>>,
}

#[derive(Clone)]
struct Interrupted {
    depth: usize,
    status: Status,
    wait: Wait,
    fuel: i64,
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

    /// Runs statements against slot 0's globals and DEFs. If they wait or use up a frame's work, they
    /// go on in later frames, and the program goes on after them.
    pub fn execute<H: Host>(&mut self, host: &mut H, line: &str) -> Result<(), Rc<Error>> {
        self.run_direct(host, line, Direct::Statements)?;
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
    ) -> Result<Shown, Rc<Error>> {
        let source = self.run_direct(host, expression, Direct::Expression)?;
        self.prompt.outcome.take().unwrap_or_else(|| {
            let fault = ErrorKind::IllegalFunctionCall
                .because("the expression did not give a value within one frame");
            Err(Rc::new(fault.at(Location::start_of(source))))
        })
    }

    fn run_direct<H: Host>(
        &mut self,
        host: &mut H,
        text: &str,
        direct: Direct,
    ) -> Result<Rc<Source>, Rc<Error>> {
        self.leave_prompt();
        if self.program(0).is_none() {
            self.install(0, parse(&Rc::new(Source::direct(&[])), 0, self.code.catalog)?);
        }
        let source = Rc::new(Source::direct(&units(text)));
        let (routine, globals) =
            parse_direct(&source, direct, self.code.program(0), self.code.catalog)?;
        let memory = &mut self.memory;
        let added = &globals.variables[memory.globals[0].len()..];
        memory.globals[0]
            .extend(added.iter().map(|variable| starting_value(variable.ty, &mut memory.heap)));

        let code = Rc::make_mut(&mut self.code);
        let mut program = code.program(0).clone();
        program.routines.truncate(MAIN + 1 + program.routine_by_name.len());
        let id = RoutineId { slot: 0, index: program.routines.len() };
        program.routines.push(Rc::new(routine));
        program.globals = globals;
        code.programs[0] = Some(program);
        let variant = code.variant(id, Default::default());
        code.variants[variant as usize].function = None;

        let status = std::mem::replace(&mut self.status, Status::Running);
        let interrupted = Interrupted {
            depth: memory.frames.len(),
            status,
            wait: std::mem::take(&mut memory.wait),
            fuel: memory.fuel,
        };
        self.prompt = Prompt { interrupted: Some(interrupted), outcome: None };
        self.refuel(self.budget.work);
        self.enter_variant(variant, 0);
        self.run(host);
        Ok(source)
    }

    pub(super) fn finish_prompt(&mut self, outcome: Result<Value, Error>) {
        self.prompt.outcome = Some(
            outcome.as_ref().map(|&value| self.show(value)).map_err(|error| Rc::new(error.clone())),
        );
        match outcome {
            Ok(value) if !self.prompt.is_running() => {
                self.memory.heap.release(value);
                self.end();
            }
            Ok(value) => self.memory.heap.release(value),
            Err(_) => {}
        }
        self.leave_prompt();
    }

    /// Abandons the line that is running, if one is, and puts the program back as it was.
    pub(super) fn leave_prompt(&mut self) {
        if let Some(Interrupted { depth, status, wait, fuel }) = self.prompt.interrupted.take() {
            self.memory.unwind_to(depth);
            (self.status, self.memory.wait) = (status, wait);
            self.refuel(fuel);
        }
    }
}
