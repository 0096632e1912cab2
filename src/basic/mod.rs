//! The SmileBASIC language: text, tokens, tree, typed code and the VM that runs it.

mod buffer;
mod call;
mod code;
mod compiler;
mod error;
pub(crate) mod forms;
mod function;
pub mod habits;
mod heap;
pub mod lexer;
mod names;
pub mod number;
mod op;
mod operators;
mod parser;
pub mod pasted;
mod probes;
mod source;
mod table;
pub mod tree;
mod value;
mod vm;
pub mod work;

pub use call::Call;
pub use code::Options;
pub use compiler::warnings;
pub use error::{Error, ErrorKind, Fault, Outcome};
pub use forms::CallShape;
pub use heap::{Array, Heap, MEMORY};
pub use names::{DataCursor, LabelScope, SLOTS};
pub use op::SlotCommand;
pub use operators::convert;
pub use parser::{Recovered, parse, parse_with_recovery};
pub use probes::{Cue, Landmarks, Probe, Probes};
pub use source::{CR, LF, Location, Source, SourceFile, units};
pub use table::{
    Behaviour, Builtin, Catalog, Declaration, Entry, Instruction, Role, Shortcut, Table,
};
pub use tree::{CallbackGroup, Datum};
pub use value::{Type, Value};
pub use vm::{
    Activation, Budget, CodeCache, Coverage, Crossing, ExpressionCache, Host, Load, Move, Moves,
    NotedSteps, Region, RoutineTally, Rules, Sightings, StatementId, Status, StepFilter, Tally,
    ValueView, VariableName, VariablePath, Vm,
};
