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
    /// Whether IF would take it as true.
    pub is_true: bool,
}

/// A routine that is running, or waiting for a call or GOSUB to return.
pub struct Activation {
    pub location: Location,
    pub locals: Vec<(Name, ValueView)>,
}

impl Vm {
    pub(super) fn show(&self, value: Value) -> ValueView {
        let heap = &self.memory.heap;
        let more = |len, most| if len > most { "..." } else { "" };
        let text = if value.is_text() {
            let units = heap.text(value);
            format!(
                "\"{}\"{}",
                String::from_utf16_lossy(&units[..units.len().min(MOST_UNITS)]),
                more(units.len(), MOST_UNITS)
            )
        } else if value.is_array() {
            let array = heap.array(value);
            let sizes: Vec<String> = array.sizes().iter().map(u32::to_string).collect();
            let items: Vec<String> = array
                .items()
                .iter()
                .take(MOST_ELEMENTS)
                .map(|&item| self.show(item).text)
                .collect();
            format!(
                "[{}] {}{}",
                sizes.join(","),
                items.join(","),
                more(array.items().len(), MOST_ELEMENTS)
            )
        } else if value.is_empty() {
            "no value".into()
        } else {
            number::printed(value)
        };
        ValueView { text, is_true: operators::is_true(value).unwrap_or(false) }
    }

    fn show_all<'a>(
        &'a self,
        scope: &'a Scope,
        values: &'a [Value],
    ) -> impl Iterator<Item = (Name, ValueView)> + 'a {
        scope
            .variables
            .iter()
            .zip(values)
            .map(|(variable, &value)| (variable.name.clone(), self.show(value)))
    }

    /// A slot's globals, in the order of their first mention.
    pub fn globals(&self, slot: usize) -> impl Iterator<Item = (Name, ValueView)> + '_ {
        self.program(slot)
            .into_iter()
            .flat_map(move |program| self.show_all(&program.globals, &self.memory.globals[slot]))
    }

    /// Where the program is, then each pending call and GOSUB, innermost first.
    pub fn call_stack(&self) -> impl Iterator<Item = Activation> + '_ {
        let (mut top, mut registers) = (self.memory.stack.len(), &[][..]);
        self.memory.frames.iter().rev().map(move |frame| {
            let function = self.code.function(frame.variant);
            if frame.link != Link::Gosub {
                registers = &self.memory.stack[top - frame.saved as usize..top];
                top -= registers.len();
            }
            let is_between_statements =
                frame.link == Link::Paused && function.site_at(frame.pc).is_none();
            let is_before = is_between_statements && !matches!(self.status, Status::Failed(_));
            let location =
                function.location(if is_before { frame.pc } else { frame.pc.saturating_sub(1) });
            Activation {
                location,
                locals: self.show_all(&function.routine.locals, registers).collect(),
            }
        })
    }
}
