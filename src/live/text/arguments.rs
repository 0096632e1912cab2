//! What the calls of a program pass for the parameters of its DEFs.

use foldhash::HashMap;

use super::flow::{Place, invocations, name_of};
use super::variables::{Variable, statements};
use crate::basic::tree::{Expr, Program};

/// Each parameter's arguments, with the places of their calls.
pub struct Arguments<'a>(HashMap<Variable, Vec<(Place, &'a Expr)>>);

impl<'a> Arguments<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut by_parameter: HashMap<_, Vec<_>> = HashMap::default();
        for (place, action) in statements(program) {
            for call in invocations(action) {
                let def = name_of(&call.callee).and_then(|name| program.routine_by_name.get(name));
                let Some(&routine) = def else { continue };
                let parameters = 0..program.routines[routine].header.parameters;
                for (index, argument) in parameters.zip(&call.arguments) {
                    let parameter = Variable::Local { routine, index };
                    by_parameter.entry(parameter).or_default().push((place, argument));
                }
            }
        }
        Arguments(by_parameter)
    }

    /// There are none unless the variable is a parameter.
    pub fn passed_for(&self, variable: Variable) -> impl Iterator<Item = (Place, &'a Expr)> {
        self.0.get(&variable).into_iter().flatten().copied()
    }
}
