//! Looking at a suspended program: its variables and its pending calls.

use super::{Link, Status, Vm};
use crate::basic::number;
use crate::basic::operators;
use crate::basic::source::Location;
use crate::basic::tree::{Name, Scope};
use crate::basic::value::Value;

const MOST_UNITS: usize = 200;
const MOST_ELEMENTS: usize = 16;

/// A value for people to read. Long strings and arrays are cut short.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueView {
    pub text: String,
    /// Whether IF would take the value as true.
    pub is_true: bool,
    pub is_string: bool,
}

/// A routine that is running, or waiting for a call or GOSUB to return.
pub struct Activation {
    pub location: Location,
    pub locals: Vec<(Name, ValueView)>,
}

impl Vm {
    /// `value` must be one that this VM holds now.
    pub fn view(&self, value: Value) -> ValueView {
        let heap = &self.memory.heap;
        let more = |len, most| if len > most { "..." } else { "" };
        let text = if value.is_text() {
            let units = heap.text(value);
            let start = String::from_utf16_lossy(&units[..units.len().min(MOST_UNITS)]);
            format!("\"{start}\"{}", more(units.len(), MOST_UNITS))
        } else if value.is_array() {
            let array = heap.array(value);
            let sizes: Vec<String> = array.sizes().iter().map(u32::to_string).collect();
            let first_items = array.items().iter().take(MOST_ELEMENTS);
            let items: Vec<String> = first_items.map(|&item| self.view(item).text).collect();
            let dots = more(array.items().len(), MOST_ELEMENTS);
            format!("[{}] {}{dots}", sizes.join(","), items.join(","))
        } else if value.is_empty() {
            "no value".into()
        } else {
            number::printed(value)
        };
        ValueView {
            text,
            is_true: operators::is_true(value).unwrap_or(false),
            is_string: value.is_text(),
        }
    }

    /// A slot's globals, in the order of their first mention.
    pub fn globals(&self, slot: usize) -> impl Iterator<Item = (Name, Value)> + '_ {
        let program = self.program(slot).into_iter();
        program.flat_map(move |program| with_names(&program.globals, &self.memory.globals[slot]))
    }

    /// Where the program is, then each pending call and GOSUB, innermost first.
    pub fn call_stack(&self) -> impl Iterator<Item = Activation> + '_ {
        let mut top = self.memory.stack.len();
        let mut registers = &[][..];
        let mut paused = self.paused_location();
        self.memory.frames.iter().rev().map(move |frame| {
            let function = self.code.function(frame.variant);
            if frame.link != Link::Gosub {
                registers = &self.memory.stack[top - frame.saved as usize..top];
                top -= registers.len();
            }
            // A frame's pc is past the instruction that it ran last, unless it is between statements.
            let is_about_to_run = frame.link == Link::Paused
                && function.site_at(frame.pc).is_none()
                && !matches!(self.status, Status::Failed(_));
            let pc = if is_about_to_run { frame.pc } else { frame.pc.saturating_sub(1) };
            let locals = with_names(&function.routine.locals, registers);
            let locals = locals.map(|(name, value)| (name, self.view(value))).collect();
            Activation { location: paused.take().unwrap_or_else(|| function.location(pc)), locals }
        })
    }
}

fn with_names(scope: &Scope, values: &[Value]) -> impl Iterator<Item = (Name, Value)> {
    let names = scope.variables.iter().map(|variable| variable.name.clone());
    names.zip(values.iter().copied())
}
