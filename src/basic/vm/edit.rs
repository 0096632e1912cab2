//! What live editing needs besides new code: where the program is, and setting its variables.

use std::rc::Rc;

use super::relocate::fits;
use super::{Host, Link, Vm};
use crate::basic::error::Error;
use crate::basic::names::RoutineId;
use crate::basic::operators::convert;
use crate::basic::tree::{Action, Expr, Header, Routine, Statement, Term, VariableId};
use crate::basic::value::Value;

/// Where a pending routine is.
#[derive(Clone, Copy)]
pub struct Position {
    pub slot: usize,
    pub routine: usize,
    pub statement: usize,
    /// Whether the statement has begun. If not, it is about to run.
    pub is_inside: bool,
}

impl Vm {
    /// The program's pending routines, outermost first.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        self.memory.frames[..self.program_depth()].iter().map(|frame| {
            let function = self.code.function(frame.variant);
            let RoutineId { slot, index } = function.id;
            let is_inside = function.site_at(frame.pc).is_some();
            Position { slot, routine: index, statement: function.statement_at(frame.pc), is_inside }
        })
    }

    /// Where on the stack the locals of a routine's outermost call are.
    fn locals_of(&self, routine: RoutineId) -> Option<std::ops::Range<usize>> {
        let mut start = 0;
        for frame in &self.memory.frames {
            let function = self.code.function(frame.variant);
            if function.id == routine && frame.link != Link::Gosub {
                return Some(start..start + function.locals.len());
            }
            start += frame.saved as usize;
        }
        None
    }

    fn stack_index(&self, routine: RoutineId, local: usize) -> Option<usize> {
        self.locals_of(routine)?.nth(local)
    }

    /// Whether `expr` is a literal, and a variable, as a routine sees it, now has that value.
    pub fn holds_constant(
        &self,
        slot: usize,
        routine: usize,
        variable: VariableId,
        expr: &Expr,
    ) -> bool {
        let value = match variable {
            VariableId::Global(index) => Some(self.memory.globals[slot][index]),
            VariableId::Local(local) => self
                .stack_index(RoutineId { slot, index: routine }, local)
                .map(|at| self.memory.stack[at]),
        };
        value.is_some_and(|value| match &expr.kind {
            Term::Constant(constant) => {
                convert(*constant, value.ty()).is_ok_and(|constant| constant == value)
            }
            Term::Text(text) => value.is_text() && self.memory.heap.text(value) == &text[..],
            _ => false,
        })
    }

    /// Carries out `variable=value` as if a routine had just run it.
    pub fn initialise<H: Host>(
        &mut self,
        host: &mut H,
        slot: usize,
        routine: usize,
        variable: VariableId,
        value: &Expr,
    ) -> Result<(), Rc<Error>> {
        let id = RoutineId { slot, index: routine };
        let home = self.code.routine(id).clone();
        let arguments: Vec<Value> =
            self.locals_of(id).map_or(Vec::new(), |locals| self.memory.stack[locals].to_vec());
        let kind = Action::Return(Some(value.clone()));
        let statement = Statement { kind, at: value.at, weight: 1, fingerprint: 0 };
        let function = Routine {
            name: None,
            source: home.source.clone(),
            at: value.at,
            header: Header { parameters: arguments.len(), is_function: true, ..Header::default() },
            locals: home.locals.clone(),
            body: vec![statement],
            labels: Default::default(),
        };
        let new = self.run_function(host, slot, function, &arguments)?;
        let declared = match variable {
            VariableId::Global(index) => self.code.program(slot).globals.variables[index].ty,
            VariableId::Local(local) => home.locals.variables[local].ty,
        };
        let place = match variable {
            VariableId::Global(index) => self.memory.globals[slot].get_mut(index),
            VariableId::Local(local) => {
                self.stack_index(id, local).map(|at| &mut self.memory.stack[at])
            }
        };
        let Some(place) = place else { return Ok(()) };
        let old = *place;
        let converted =
            convert(new, place.ty()).map_err(|fault| fault.at(home.location(slot, value.at)))?;
        *place = converted;
        self.memory.heap.release(old);
        if !fits(converted, declared) || old.is_array() && old.ty() != converted.ty() {
            Rc::make_mut(&mut self.code).arrays_keep_types = false;
            self.recompile()?;
        }
        Ok(())
    }
}
