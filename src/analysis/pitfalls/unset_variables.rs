//! A variable that is read and never set. Without OPTION STRICT, every misspelt name is one.

use foldhash::{HashMap, HashSet};

use super::{Facts, MOST_OF_A_KIND, Pitfall};
use crate::analysis::computed::NameKind;
use crate::analysis::names::{Binding, Names};
use crate::analysis::span::{Fix, token_range};
use crate::analysis::walk;
use crate::basic::tree::{Callee, Expr, MAIN, Term};
use crate::spelling;

pub(super) fn find(facts: &Facts) -> Vec<Pitfall> {
    let names = facts.names;
    let set = set_variables(facts);
    let mut first_reads: HashMap<Binding, usize> = HashMap::default();
    walk::expressions(&names.program, |routine, expr| {
        let variable = expr.variable().map(|it| Binding::of_variable(routine, it));
        if let Some(variable) = variable.filter(|it| !set.contains(it)) {
            let first = first_reads.entry(variable).or_insert(usize::MAX);
            *first = (expr.at as usize).min(*first);
        }
    });
    let mut unset = Vec::from_iter(first_reads);
    unset.sort_by_key(|&(_, offset)| offset);
    let may_be_set_by_name = |variable: Binding| {
        facts.computed.may_compute(NameKind::Variable, &names.name(variable), true).is_some()
    };
    let sure = unset.into_iter().filter(|&(variable, _)| !may_be_set_by_name(variable));
    sure.take(MOST_OF_A_KIND).map(|(variable, at)| describe(names, &set, variable, at)).collect()
}

fn set_variables(facts: &Facts) -> HashSet<Binding> {
    let names = facts.names;
    let variable = |routine: usize, target: &Expr| match &walk::base(target).kind {
        Term::Variable(id) => Some(Binding::of_variable(routine, *id)),
        Term::Named(name) => names.find(NameKind::Variable, &walk::literal(name)?, routine),
        _ => None,
    };
    let mut set = HashSet::default();
    for (routine, def) in names.program.routines.iter().enumerate() {
        set.extend((0..def.header.parameters).map(|index| Binding::Local { routine, index }));
    }
    for (routine, statement) in walk::statements(&names.program) {
        let targets = walk::targets(&statement.kind).into_iter();
        set.extend(targets.filter_map(|target| variable(routine, target)));
    }
    // A string is shared with whatever it is passed to, which may add to it.
    for call in &facts.calls {
        let is_def = names.program.routine_by_name.contains_key(call.name())
            || matches!(call.invocation.callee, Callee::Computed);
        let changed = match call.name() {
            _ if is_def => usize::MAX,
            "PUSH" | "UNSHIFT" | "COPY" => 1,
            _ => 0,
        };
        for argument in call.invocation.arguments.iter().take(changed) {
            let Some(passed) = variable(call.routine, argument) else { continue };
            let is_declared = names.declared_at(passed) != argument.at as usize;
            if (is_declared || !is_def) && names.name(passed).ends_with('$') {
                set.insert(passed);
            }
        }
    }
    set
}

fn describe(names: &Names, set: &HashSet<Binding>, variable: Binding, offset: usize) -> Pitfall {
    let name = names.name(variable);
    let value = if name.ends_with('$') { "empty" } else { "0" };
    let mut message = format!("{name} is read but never set, so it is always {value}");
    let mut fix = None;
    let routine = names.routine_at(offset);
    if let Some(reason) = namesake(names, set, variable, &name) {
        message += &format!("; {reason}");
    } else if let Some(nearest) = nearest(names, set, &name, routine) {
        message += &spelling::suggest(nearest);
        fix = Some(Fix::replacing(names.source(), token_range(names.source(), offset), nearest));
    }
    Pitfall { offset, title: "Variable is never set", message, fix }
}

/// Why another variable of the same name, which is set, is not this one.
fn namesake(
    names: &Names,
    set: &HashSet<Binding>,
    variable: Binding,
    name: &str,
) -> Option<String> {
    let routines = MAIN..names.program.routines.len();
    let mut namesakes = routines.filter_map(|it| names.find(NameKind::Variable, name, it));
    let other = namesakes.find(|it| set.contains(it))?;
    Some(match names.scope(other) {
        Some(def) => format!("the {name} in DEF {def} is another variable"),
        None if names.declared_at(other) < names.declared_at(variable) => {
            format!("this DEF's own {name} hides the global one")
        }
        None => format!("to share the global {name}, declare it with VAR above this DEF"),
    })
}

/// The likeliest of the variables that a routine can see, and that are set.
fn nearest<'a>(
    names: &'a Names,
    set: &HashSet<Binding>,
    name: &str,
    routine: usize,
) -> Option<&'a str> {
    let program = &names.program;
    let visible =
        program.routines[routine].locals.variables.iter().chain(&program.globals.variables);
    let near = spelling::nearest(name, visible.map(|variable| &*variable.name));
    near.into_iter().find(|other| {
        names.find(NameKind::Variable, other, routine).is_some_and(|it| set.contains(&it))
    })
}
