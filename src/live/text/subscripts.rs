//! Where a program picks a record by its number.

use foldhash::{HashMap, HashSet};

use super::flow::{Place, invocations, name_of};
use super::variables::{Variable, grown_array, nodes, statements};
use crate::basic::tree::{Action, Expr, Invocation, MAIN, Name, Program, Term, VariableId};
use crate::merge::Table;

/// The builtins that begin with SP, but whose first argument picks no sprite.
const WITHOUT_SPRITE: [&str; 4] = ["SPDEF", "SPPAGE", "SPCLIP", "SPHITRC"];

/// An element of an array, or a command on a sprite.
pub struct Access<'a> {
    pub place: Place,
    /// The last NEXT of the FOR loops that it is in, or else the start of its routine.
    pub scope: Place,
    pub table: Table,
    /// The first picks the record. There is none for PUSH.
    pub subscripts: &'a [Expr],
}

impl Access<'_> {
    /// The variable that picks the record, if nothing else does.
    pub fn row_variable(&self) -> Option<VariableId> {
        self.subscripts.first()?.variable()
    }
}

pub fn accesses(program: &Program) -> Vec<Access<'_>> {
    let mut found = Vec::new();
    let mut last_next = (MAIN, 0);
    for (place @ (routine, _), action) in statements(program) {
        if let Action::For(.., next) = action {
            last_next = last_next.max((routine, *next));
        }
        let scope = if place < last_next { last_next } else { (routine, 0) };
        let mut add = |table, subscripts| found.push(Access { place, scope, table, subscripts });
        let table = |array: Variable| Table::Array(array.declaration(program).name.clone());
        for expr in nodes(action.expressions()) {
            if let Term::Index(parts) = &expr.kind
                && let Some(array) = parts[0].variable()
            {
                add(table(Variable::new(routine, array)), &parts[1..]);
            }
        }
        for invocation in invocations(action) {
            if let Some(array) = grown_array(routine, invocation) {
                add(table(array), &[]);
            } else if names_sprite(program, invocation) {
                add(Table::Sprites, &invocation.arguments[..1]);
            }
        }
    }
    found
}

fn names_sprite(program: &Program, invocation: &Invocation) -> bool {
    let is_sprite_builtin = |name: &str| {
        name.starts_with("SP")
            && !WITHOUT_SPRITE.contains(&name)
            && !program.routine_by_name.contains_key(name)
    };
    !invocation.arguments.is_empty() && name_of(&invocation.callee).is_some_and(is_sprite_builtin)
}

/// The names of the arrays that seem to be the columns of one table: within one scope they are all
/// subscripted with the same variable, or are all pushed on to.
pub fn tables(program: &Program) -> Vec<HashSet<Name>> {
    let mut tables: HashMap<_, HashSet<Name>> = HashMap::default();
    for access in accesses(program) {
        let row = access.row_variable();
        let Access { scope, table, subscripts, .. } = access;
        if let Table::Array(name) = table
            && (row.is_some() || subscripts.is_empty())
        {
            tables.entry((scope, row)).or_default().insert(name);
        }
    }
    tables.into_values().collect()
}
