//! Declares variables, and decides which one a name means.

use std::rc::Rc;

use super::{Direct, Mistake, Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::tree::{Name, Term, Variable, VariableId};
use crate::basic::value::Type;
use crate::spelling;

impl Parser<'_> {
    fn in_def(&self) -> bool {
        self.main.is_some()
    }

    fn in_own_scope(&self, name: &str) -> Option<VariableId> {
        let local = self.routine.locals.by_name.get(name).map(|&index| VariableId::Local(index));
        if self.in_def() || local.is_some() {
            return local;
        }
        self.globals.by_name.get(name).map(|&index| VariableId::Global(index))
    }

    /// The type that a scalar of this name starts with.
    pub(super) fn type_of_name(&self, name: &str) -> Type {
        match name.as_bytes().last() {
            Some(b'%') => Type::Int,
            Some(b'#') => Type::Real,
            Some(b'$') => Type::Text,
            _ if self.defint => Type::Int,
            _ => Type::Real,
        }
    }

    pub(super) fn add_variable(&mut self, name: Name, ty: Type) -> VariableId {
        let is_local = self.in_def();
        let scope =
            if is_local { &mut self.routine.locals } else { Rc::make_mut(&mut self.globals) };
        let index = scope.variables.len();
        scope.by_name.insert(name.clone(), index);
        scope.variables.push(Variable { name, ty });
        if is_local { VariableId::Local(index) } else { VariableId::Global(index) }
    }

    pub(super) fn declare(&mut self, name: Name, ty: Type, at: usize) -> Parsed<VariableId> {
        if self.in_own_scope(&name).is_some() {
            let cause = format!("{name} has already been declared or used");
            Err(Mistake(ErrorKind::DuplicateVariable.because(cause), at))
        } else if !self.in_def() && self.catalog.variable(&name).is_some() {
            Err(Mistake(ErrorKind::Syntax.because(format!("{name} is a system variable")), at))
        } else {
            Ok(self.add_variable(name, ty))
        }
    }

    /// The variable that a name means here, which its first mention creates.
    pub(super) fn mention(&mut self, name: Name, at: usize) -> Parsed<Term> {
        let global = || self.globals.by_name.get(&name).map(|&index| VariableId::Global(index));
        if let Some(id) = self.in_own_scope(&name).or_else(global) {
            Ok(Term::Variable(id))
        } else if let Some(id) = self.catalog.variable(&name) {
            Ok(Term::System(id))
        } else if self.strict {
            let cause = match self.direct {
                Some(Direct::Expression) => format!("the program has no global variable {name}"),
                _ => format!(
                    "{name} has not been declared with VAR or DIM, which OPTION STRICT requires"
                ),
            };
            let known = self.routine.locals.by_name.keys().chain(self.globals.by_name.keys());
            let hint = spelling::hint(&name, known.map(|name| &**name)).unwrap_or_default();
            Err(Mistake(ErrorKind::UndefinedVariable.because(cause + &hint), at))
        } else {
            let ty = self.type_of_name(&name);
            Ok(Term::Variable(self.add_variable(name, ty)))
        }
    }
}
