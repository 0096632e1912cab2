//! Declares variables, and decides which one a name means.

use std::rc::Rc;

use super::{Direct, ERRORS_WITH_HINTS, Mistake, Parsed, Parser};
use crate::basic::error::ErrorKind;
use crate::basic::tree::{Name, Term, Variable, VariableId};
use crate::basic::value::Type;
use crate::spelling;

impl Parser<'_> {
    fn global(&self, name: &str) -> Option<VariableId> {
        self.globals.by_name.get(name).map(|&index| VariableId::Global(index))
    }

    fn in_own_scope(&self, name: &str) -> Option<VariableId> {
        let local = self.routine.locals.by_name.get(name).map(|&index| VariableId::Local(index));
        if self.in_def() || local.is_some() { local } else { self.global(name) }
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

    pub(super) fn add_variable(&mut self, name: Name, ty: Type, at: usize) -> VariableId {
        let is_local = self.in_def();
        let scope =
            if is_local { &mut self.routine.locals } else { Rc::make_mut(&mut self.globals) };
        let index = scope.variables.len();
        scope.by_name.insert(name.clone(), index);
        scope.variables.push(Variable { name, ty, at: at as u32 });
        if is_local { VariableId::Local(index) } else { VariableId::Global(index) }
    }

    pub(super) fn declare(&mut self, name: Name, ty: Type, at: usize) -> Parsed<VariableId> {
        if let Some(earlier) = self.in_own_scope(&name) {
            let cause = format!("{name} has already been declared or used");
            self.report(Mistake::new(ErrorKind::DuplicateVariable, cause, at))?;
            Ok(earlier)
        } else if !self.in_def() && self.catalog.variable(&name).is_some() {
            Err(Mistake::new(ErrorKind::Syntax, format!("{name} is a system variable"), at))
        } else {
            Ok(self.add_variable(name, ty, at))
        }
    }

    /// The variable that a name means here. Without OPTION STRICT, its first mention creates it.
    pub(super) fn mention(&mut self, name: Name, at: usize) -> Parsed<Term> {
        if let Some(id) = self.in_own_scope(&name).or_else(|| self.global(&name)) {
            Ok(Term::Variable(id))
        } else if let Some(id) = self.catalog.variable(&name) {
            Ok(Term::System(id))
        } else if self.strict {
            self.report_undeclared(name, at)?;
            Ok(self.placeholder().kind)
        } else {
            let ty = self.type_of_name(&name);
            Ok(Term::Variable(self.add_variable(name, ty, at)))
        }
    }

    /// One missing VAR is one mistake, so a name is reported once. It is reported again only in
    /// another DEF that begins by assigning to it, since that DEF most likely lacks its own VAR.
    fn report_undeclared(&mut self, name: Name, at: usize) -> Parsed {
        if self.has_broken_header || self.unsure_names.contains(&name) {
            return Ok(());
        }
        let is_new_mistake = match self.undeclared.get(&name) {
            None => true,
            // The main code's variables are global, so its VAR would serve every later use.
            Some(None) => return Ok(()),
            Some(def) => *def != self.routine.name && self.cursor.at_mark(b'='),
        };
        self.undeclared.insert(name.clone(), self.routine.name.clone());
        if !is_new_mistake {
            return Ok(());
        }
        let mut cause = if self.direct == Some(Direct::Expression) {
            format!("the program has no global variable {name}")
        } else {
            format!("{name} has not been declared with VAR or DIM, which OPTION STRICT requires")
        };
        if self.errors.len() < ERRORS_WITH_HINTS {
            let known = self.routine.locals.by_name.keys().chain(self.globals.by_name.keys());
            cause += &spelling::hint(&name, known.map(|name| &**name)).unwrap_or_default();
        }
        self.report(Mistake::new(ErrorKind::UndefinedVariable, cause, at))
    }
}
