//! The VM as a plain value, and what it does between stretches of instructions.
//!
//! At rest, every pending routine is a frame, with its registers on the stack. So a clone copies
//! only what is in use, and running code can be swapped for other code.

mod builtin_calls;
mod calls;
mod cpu;
mod dispatch;
mod elements;
mod inspect;
mod jumps;
mod merge;
mod named_calls;
mod passes;
mod paths;
mod prompt;
mod relocate;
mod repeated;
mod resume;
mod slots;
mod stepping;
mod subscript;
mod trace;
mod values;
mod variables;
mod watch;

use std::ops::ControlFlow;
use std::rc::Rc;

pub use self::inspect::{Activation, ValueView};
pub use self::merge::{Rules, VariableName};
pub use self::paths::VariablePath;
pub use self::relocate::{CodeCache, Move, Moves};
pub use self::repeated::ExpressionCache;
pub use self::stepping::{NotedSteps, StepFilter};
pub use self::trace::{RoutineTally, Tally};
pub use self::watch::{Coverage, Crossing, Load, Region, Sightings, StatementId};
use super::code::{Code, Options, Signature};
use super::error::{Error, Fault, Outcome};
use super::habits;
use super::heap::Heap;
use super::names::{DataCursor, RoutineId, SLOTS};
use super::op::SlotCommand;
use super::source::Source;
use super::table::Table;
use super::tree::CallbackGroup;
use super::value::Value;
use crate::footprint::Footprint;

/// What the language needs from the machine around it.
pub trait Host: Sized + 'static {
    fn table() -> &'static Table<Self>;
    /// The number and callback of the first sprite or layer, from `first` on, that has a callback.
    /// If none has, the error is how many sprites or layers there are.
    fn next_callback(&self, group: CallbackGroup, first: usize) -> Result<(usize, Rc<str>), usize>;
    /// Sets CALLIDX.
    fn set_callback_index(&mut self, index: usize);
    /// Hears the stack of a statement that is about to run, if a probe announces it.
    fn announce(&mut self, stack: &[StatementId]);
    /// A slot's text, with its includes.
    fn source(&mut self, slot: usize) -> Result<Source, Error>;
    /// Loads the file that USE or EXEC names, and gives its slot.
    fn load(&mut self, name: &[u16], running: usize, command: SlotCommand) -> Outcome<usize>;
}

/// How much a frame may do.
#[derive(Clone, Copy)]
pub struct Budget {
    pub work: i64,
    /// Divides what a builtin charges for bulk work, which a 3DS does far faster than it runs BASIC.
    pub bulk_divisor: i64,
    /// Added to each call of a builtin command, which a 3DS finds dearer than arithmetic.
    pub command_cost: i64,
}

#[derive(Clone, Debug)]
pub enum Status {
    Running,
    /// The program ran STOP, and CONT can resume it.
    Stopped,
    Ended,
    Failed(Rc<Error>),
}

/// Why a running program is not running just now.
#[derive(Clone, Default)]
enum Wait {
    #[default]
    Nothing,
    Frames(u32),
    /// A builtin that asked to be called again, and its arguments.
    Builtin(usize, Vec<Value>),
}

/// A routine that is waiting for the one above it, or for the next frame.
#[derive(Clone, Copy)]
struct Frame {
    variant: u32,
    pc: u32,
    /// How many of its registers are on the stack.
    saved: u32,
    link: Link,
}

/// Why a frame's routine was left.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Call,
    /// The subroutine is in the same routine and shares its registers.
    Gosub,
    FarGosub,
    Exec,
    Paused,
}

/// Why a stretch of instructions ended.
enum Exit {
    Fault(Fault),
    OutOfWork,
    Wait,
    Stop,
    End,
    /// A routine is to be entered that has no code yet. Its arguments are on the stack.
    Enter {
        routine: RoutineId,
        signature: Signature,
        statement: usize,
    },
    Compile {
        slot: usize,
        command: SlotCommand,
    },
    ArrayChangedType,
    /// The line at the prompt is done.
    Done(Value),
}

impl From<Fault> for Exit {
    #[cold]
    fn from(fault: Fault) -> Exit {
        Exit::Fault(fault)
    }
}

/// Everything that instructions change.
#[derive(Clone, Default)]
struct Memory {
    heap: Heap,
    globals: [Vec<Value>; SLOTS],
    frames: Vec<Frame>,
    stack: Vec<Value>,
    read_position: DataCursor,
    /// The read position of each frame that waits on an EXEC.
    exec_positions: Vec<DataCursor>,
    wait: Wait,
    /// The work left in this frame; a debt if negative.
    fuel: i64,
    /// All the fuel that has been handed out.
    granted: i64,
    trace: trace::Trace,
    watch: Option<watch::Watch>,
    /// What comparing a string with a number gives, if that is not SmileBASIC's 3.
    mixed_comparison: Option<i32>,
}

#[derive(Clone)]
pub struct Vm {
    code: Rc<Code>,
    memory: Memory,
    status: Status,
    budget: Budget,
    prompt: prompt::PromptState,
}

impl Vm {
    /// A VM with nothing compiled.
    pub fn new<H: Host>(budget: Budget, options: Options) -> Vm {
        let code = Rc::new(Code::new(&H::table().catalog, options));
        let memory = Memory::default();
        Vm { code, memory, status: Status::Ended, budget, prompt: Default::default() }
    }

    /// The program's status. While a line from the prompt runs, this is that line's status.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Adds to the cause of the error that the program has failed with.
    pub fn add_to_cause(&mut self, more: &str) {
        if let Status::Failed(error) = &mut self.status {
            Rc::make_mut(error).cause += more;
        }
    }

    pub fn heap(&self) -> &Heap {
        &self.memory.heap
    }

    /// The work done since the start.
    pub fn work(&self) -> u64 {
        (self.memory.granted - self.memory.fuel) as u64
    }

    /// Runs the program's share of one frame.
    pub fn run_frame<H: Host>(&mut self, host: &mut H) {
        self.refuel(self.memory.fuel.min(0) + self.budget.work);
        if !matches!(self.status, Status::Running) {
            return;
        }
        if let Wait::Frames(frames) = &mut self.memory.wait {
            if *frames > 1 {
                *frames -= 1;
                return;
            }
            self.memory.wait = Wait::Nothing;
        }
        self.run(host);
    }

    /// Lets a stopped program go on. Returns whether a program is now running.
    pub fn resume(&mut self) -> bool {
        if let Status::Stopped = self.status {
            self.status = Status::Running;
        }
        matches!(self.status, Status::Running)
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        let Memory { heap, globals, frames, stack, .. } = &self.memory;
        heap.measure(footprint);
        let values = globals.iter().map(Vec::len).sum::<usize>() + stack.len();
        footprint.own(values * size_of::<Value>() + size_of_val(&frames[..]));
        self.code.measure(footprint);
    }

    fn refuel(&mut self, fuel: i64) {
        self.memory.granted += fuel - self.memory.fuel;
        self.memory.fuel = fuel;
    }

    fn run<H: Host>(&mut self, host: &mut H) {
        while self.memory.fuel >= 0 && matches!(self.status, Status::Running) {
            if self.run_until_exit(host).is_break() {
                return;
            }
        }
    }

    /// Runs one stretch of instructions, and deals with what ended it.
    fn run_until_exit<H: Host>(&mut self, host: &mut H) -> ControlFlow<()> {
        let exit = cpu::run(&self.code, &mut self.memory, host, self.budget);
        let outcome = match exit {
            Exit::OutOfWork | Exit::Wait => return ControlFlow::Break(()),
            Exit::Done(value) => {
                self.finish_prompt(Ok(value));
                return ControlFlow::Break(());
            }
            Exit::Fault(fault) => Err(self.locate(fault)),
            Exit::Compile { slot, command } => self.compile_slot(host, slot, command),
            Exit::ArrayChangedType => {
                Rc::make_mut(&mut self.code).arrays_keep_types = false;
                self.recompile()
            }
            Exit::Enter { routine, signature, statement } => {
                self.enter(routine, signature, statement);
                Ok(())
            }
            Exit::Stop => {
                self.status = Status::Stopped;
                Ok(())
            }
            Exit::End => {
                self.end();
                Ok(())
            }
        };
        match outcome {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.fail(error);
                ControlFlow::Break(())
            }
        }
    }

    /// Makes a paused frame for a routine whose arguments are on the stack.
    fn enter(&mut self, routine: RoutineId, signature: Signature, statement: usize) {
        let code = Rc::make_mut(&mut self.code);
        let variant = code.variant(routine, signature);
        code.compiled(variant, 0);
        self.enter_variant(variant, statement);
    }

    /// The same, for a variant that has been compiled.
    fn enter_variant(&mut self, variant: u32, statement: usize) {
        let function = self.code.function(variant);
        let Memory { stack, heap, fuel, .. } = &mut self.memory;
        let first_start = stack.len();
        stack.resize(first_start + function.starts.count(), Value::EMPTY);
        function.starts.write(&mut stack[first_start..], heap);
        *fuel -= function.starts.cost as i64;
        let pc = function.statements[statement];
        let saved = function.locals.len() as u32;
        self.memory.frames.push(Frame { variant, pc, saved, link: Link::Paused });
    }

    /// Places a fault at the instruction that the top frame has just run.
    fn locate(&self, fault: Fault) -> Error {
        let place_of =
            |frame: &Frame| self.code.function(frame.variant).location(frame.pc.saturating_sub(1));
        let (top, callers) = self.memory.frames.split_last().expect("only running code has faults");
        let mut error = fault.at(place_of(top));
        error.callers = callers.iter().skip(self.prompt.depth()).rev().map(place_of).collect();
        habits::explain(&mut error);
        error
    }

    fn fail(&mut self, error: Error) {
        if self.prompt.is_running() {
            return self.finish_prompt(Err(error));
        }
        self.status = Status::Failed(Rc::new(error));
    }

    /// END: goes back to the slot that started this one with EXEC, if any did.
    fn end(&mut self) {
        let exec = self.memory.frames.iter().rposition(|frame| frame.link == Link::Exec);
        let exec = exec.filter(|&exec| exec >= self.prompt.depth());
        self.memory.unwind_to(exec.map_or(0, |exec| exec + 1));
        match self.memory.frames.last_mut() {
            Some(frame) => {
                frame.link = Link::Paused;
                self.memory.read_position = self.memory.exec_positions.pop().unwrap_or_default();
            }
            None => {
                self.prompt.forget(&mut self.memory.heap);
                self.status = Status::Ended;
            }
        }
    }
}

impl Memory {
    /// Drops frames from the top until `depth` are left.
    fn unwind_to(&mut self, depth: usize) {
        for frame in self.frames.drain(depth..) {
            self.heap.release_all(self.stack.drain(self.stack.len() - frame.saved as usize..));
            if frame.link == Link::Exec {
                self.exec_positions.pop();
            }
        }
        std::mem::take(&mut self.wait).release(&mut self.heap);
    }
}

impl Wait {
    fn release(self, heap: &mut Heap) {
        if let Wait::Builtin(_, arguments) = self {
            heap.release_all(arguments);
        }
    }
}
