//! Where a program picks a record by its number, and where that number comes from.

use foldhash::{HashMap, HashSet};

use super::flow::{Place, arguments_for, invocations, name_of};
use super::landmarks::is_wait;
use super::structure::{LoopKind, branch_around, loops, loops_around, starts_section};
use super::variables::{Variable, grown_array, mentioned, nodes, statements, stores};
use crate::basic::tree::{
    Action, Expr, Invocation, MAIN, Name, Operator, Program, Term, VariableId,
};
use crate::merge::Table;

/// The builtins that begin with SP, but whose first argument is no sprite.
const WITHOUT_SPRITE: [&str; 3] = ["SPDEF", "SPPAGE", "SPCLIP"];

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

/// A variable that holds a number until a subscript uses it.
#[derive(Clone, Copy)]
pub struct Source {
    pub variable: Variable,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It, or one of its elements, is the subscript.
    Subscript,
    /// The subscript is computed from it, as in `RECORDS[CHOSEN*3+1]`.
    Operand,
    /// It says how far a FOR loop takes the subscript.
    Limit,
}

/// Follows a subscript back through parameters, and through the variables that are worked out anew
/// just before it.
pub fn sources(program: &Program, place: Place, subscript: &Expr) -> Vec<Source> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    let mut pending = vec![(place, subscript, Role::Subscript)];
    while let Some((place @ (routine, _), expr, role)) = pending.pop() {
        if let Term::Chain(_, rest) = &expr.kind {
            let is_linear = |operator| {
                matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply)
            };
            if rest.iter().all(|(operator, _)| is_linear(*operator)) {
                let role = if role == Role::Limit { role } else { Role::Operand };
                pending.extend(expr.children().map(|operand| (place, operand, role)));
            }
            continue;
        }
        let Some(variable) = Variable::behind(routine, expr) else { continue };
        if !seen.insert((place, variable)) {
            continue;
        }
        let Some(earlier) = working_out(program, place, variable) else {
            let arguments = arguments_for(program, variable);
            pending.extend(arguments.into_iter().map(|(call, argument)| (call, argument, role)));
            found.push(Source { variable, role });
            continue;
        };
        let action = &program.routines[routine].body[earlier].kind;
        if let Action::For(head, start, _) = action {
            pending.extend([start, &head.limit].map(|it| ((routine, earlier), it, Role::Limit)));
        } else if let Some(Some(value)) = value_stored(routine, action, variable) {
            pending.push(((routine, earlier), value, role));
        }
    }
    found
}

/// The statement that always gives a variable a new value on the way to a place, in the same pass.
fn working_out(program: &Program, (index, at): Place, variable: Variable) -> Option<usize> {
    let routine = &program.routines[index];
    let all_loops = loops(routine);
    let pass = loops_around(routine, &all_loops, at).find(|each| each.kind != LoopKind::For);
    let first = pass.map_or(0, |each| each.body().start);
    let leads_on = |&it: &usize| !is_wait(&routine.body[it].kind) && !starts_section(routine, it);
    let mut before = (first..at).rev().take_while(leads_on);
    let (earlier, value) =
        before.find_map(|it| Some((it, value_stored(index, &routine.body[it].kind, variable)?)))?;
    let needs_old_value = matches!(routine.body[earlier].kind, Action::Step(..))
        || mentioned(index, Vec::from_iter(value)).any(|it| it == variable);
    let always_runs = branch_around(routine, earlier, first).is_none_or(|it| it.contains(&at));
    (always_runs && !needs_old_value).then_some(earlier)
}

/// `None` if a statement does not assign a whole variable, and `Some(None)` if it has no expression for it.
fn value_stored(routine: usize, action: &Action, variable: Variable) -> Option<Option<&Expr>> {
    let is_it =
        |target: &Expr| target.variable().map(|id| Variable::new(routine, id)) == Some(variable);
    stores(action).into_iter().find(|(target, _)| is_it(target)).map(|(_, value)| value)
}
