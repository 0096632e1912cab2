//! What the debugger lists: watches, breakpoints, the pending calls and the variables.

use super::Debugger;
use crate::analysis::FilePosition;
use crate::basic::{VariablePath, Vm};
use crate::session::{Session, Subject, evaluate_in, path_in, sprite_position};
use crate::studio::panes::globals::globals_by_slot;

/// Of a deeper stack, the innermost calls are listed.
const MOST_CALLS: usize = 100;
const ELEMENT_INDENT: i32 = 2;

pub enum Row {
    Heading(String),
    Value(ValueRow),
    /// A variable and its indent. There may be thousands, so each is read only when its row shows.
    Variable(VariablePath, i32),
    /// Lists more elements of an open array.
    MoreElements(VariablePath, usize),
    AddWatch,
    Breakpoint(FilePosition, String),
    /// A pending call's number, its routine, and where it stands.
    Call(usize, String, FilePosition),
}

#[derive(Default)]
pub struct ValueRow {
    pub name: String,
    pub text: String,
    pub is_error: bool,
    pub indent: i32,
    /// The array that a click opens or closes.
    pub array: Option<VariablePath>,
    pub subject: Option<Subject>,
    /// Its index among the watches.
    pub watch: Option<usize>,
}

impl Debugger {
    pub(super) fn rows(&self, session: &Session, call: usize) -> Vec<Row> {
        let vm = &session.shown_machine().vm;
        let mut rows = vec![Row::Heading("WATCHES".into())];
        self.add_watches(&mut rows, session, call);
        rows.push(Row::AddWatch);

        if !session.breakpoints().is_empty() {
            rows.push(Row::Heading("BREAKPOINTS".into()));
        }
        for (file, line, condition) in session.breakpoints().all() {
            let position = FilePosition { file: file.into(), line, column: 0 };
            rows.push(Row::Breakpoint(position, condition.into()));
        }

        rows.push(Row::Heading("CALLS".into()));
        for (number, activation) in (0..vm.depth()).rev().zip(vm.call_stack()).take(MOST_CALLS) {
            let routine = vm.subroutine_of(number).or(activation.location.routine.as_ref());
            let routine = routine.map_or("main program", |name| name);
            let position = session.position_in_editor(&activation.location);
            rows.push(Row::Call(number, routine.into(), position));
            if number == call {
                for path in vm.local_paths(call) {
                    self.add_variable(&mut rows, vm, path, 1);
                }
            }
        }

        for (heading, globals) in globals_by_slot(|slot| vm.global_paths(slot), |path| &path.name) {
            rows.push(Row::Heading(heading));
            for path in globals {
                self.add_variable(&mut rows, vm, path, 0);
            }
        }
        rows
    }

    fn add_watches(&self, rows: &mut Vec<Row>, session: &Session, call: usize) {
        let machine = session.shown_machine();
        if let Some(id) = self.sprite {
            let position = sprite_position(machine, id);
            rows.push(Row::Value(ValueRow {
                name: format!("sprite {}", id.number),
                text: position.map_or("not in use".into(), |[x, y]| format!("{x:.2}, {y:.2}")),
                subject: Some(Subject::SpritePosition(id)),
                ..ValueRow::default()
            }));
        }
        for (index, expression) in self.watches.iter().enumerate() {
            let watch = Some(index);
            let name = expression.clone();
            if let Some(path) = path_in(machine, call, expression) {
                let row = ValueRow { watch, ..variable_row(&machine.vm, name, path.clone()) };
                rows.push(Row::Value(row));
                self.add_elements(rows, &machine.vm, path, ELEMENT_INDENT);
                continue;
            }
            let value = evaluate_in(machine, call, expression);
            let is_error = value.is_err();
            let text = value.map_or_else(|error| error.cause.clone(), |value| value.text);
            rows.push(Row::Value(ValueRow { name, text, is_error, watch, ..ValueRow::default() }));
        }
    }

    fn add_variable(&self, rows: &mut Vec<Row>, vm: &Vm, path: VariablePath, indent: i32) {
        rows.push(Row::Variable(path.clone(), indent));
        self.add_elements(rows, vm, path, indent + ELEMENT_INDENT);
    }

    /// Adds none unless the variable is an array that has been opened.
    fn add_elements(&self, rows: &mut Vec<Row>, vm: &Vm, array: VariablePath, indent: i32) {
        let Some(&listed) = self.open_arrays.get(&array) else { return };
        let Some(sizes) = vm.sizes_at(&array) else { return };
        let count: usize = sizes.iter().map(|&size| size as usize).product();
        for index in 0..count.min(listed) {
            let element = variable_row(vm, subscripts(index, sizes), array.with_element(index));
            rows.push(Row::Value(ValueRow { indent, ..element }));
        }
        if count > listed {
            rows.push(Row::MoreElements(array, count - listed));
        }
    }
}

pub fn variable_row(vm: &Vm, name: String, path: VariablePath) -> ValueRow {
    let text = vm.view_at(&path).map(|value| value.text).unwrap_or_default();
    let row = ValueRow { name, text, ..ValueRow::default() };
    match vm.sizes_at(&path) {
        Some(_) => ValueRow { array: Some(path), ..row },
        None => ValueRow { subject: Some(Subject::Variable(path)), ..row },
    }
}

/// An index into all of an array's elements, as `[1,2]`.
fn subscripts(mut index: usize, sizes: &[u32]) -> String {
    let mut subscripts = Vec::new();
    for &size in sizes.iter().rev() {
        subscripts.insert(0, (index % size as usize).to_string());
        index /= size as usize;
    }
    format!("[{}]", subscripts.join(","))
}
