//! Refuses an edit to a variable such as LEVEL, once set-up has loaded a scene by it.
//!
//! The game would go on in another level, with what it had done in this one.

use foldhash::HashSet;

use super::observation::Observation;
use crate::basic::tree::{Action, Expr, Name, Program, Term};
use crate::basic::{Coverage, SLOTS};
use crate::live::Refusal;
use crate::live::revision::Revisions;
use crate::live::text::arguments::Arguments;
use crate::live::text::flow::{Place, fingerprint, invocations, name_of};
use crate::live::text::landmarks::loads;
use crate::live::text::roles::is_stepped;
use crate::live::text::variables::{Variable, mentioned, statements, stores};

/// The globals whose assignments an edit changes, and which the game counts up or down.
pub fn edited_counters(revisions: &Revisions) -> Vec<Name> {
    let mut counters = Vec::new();
    for (_, revision) in revisions.each() {
        let program = &revision.matching.new;
        let edited = revision.changes.assignments.iter().filter(|it| it.replaces_another);
        let is_counter = |name: &Name| {
            let global = program.globals.by_name.get(name);
            global.is_some_and(|&index| is_stepped(program, Variable::Global(index)))
        };
        let globals = edited.filter(|it| it.variable.routine.is_none());
        counters.extend(globals.map(|it| it.variable.name.clone()).filter(is_counter));
    }
    counters
}

pub fn check(stretch: &Observation, counters: &[Name]) -> Result<(), Refusal> {
    if counters.is_empty() {
        return Ok(());
    }
    for program in (0..SLOTS).filter_map(|slot| stretch.end.machine.vm.program(slot)) {
        let pickers = scene_pickers(program, &stretch.coverage);
        let picks = |name: &&Name| {
            let global = program.globals.by_name.get(*name);
            global.is_some_and(|&index| pickers.contains(&Variable::Global(index)))
        };
        if let Some(name) = counters.iter().find(picks) {
            return Err(Refusal::AnotherScene(name.clone()));
        }
    }
    Ok(())
}

/// The variables from which the statements that have run made up the names of labels and files.
fn scene_pickers(program: &Program, coverage: &Coverage) -> HashSet<Variable> {
    let has_run = |place: Place| coverage.may_contain(fingerprint(program, place));
    let run = Vec::from_iter(statements(program).filter(|&(place, _)| has_run(place)));
    let mut pending = Vec::new();
    for &((routine, _), action) in &run {
        pending.extend(mentioned(routine, names_loaded(action)));
    }
    let arguments = Arguments::new(program);
    let mut pickers = HashSet::default();
    while let Some(variable) = pending.pop() {
        if !pickers.insert(variable) {
            continue;
        }
        for &((routine, _), action) in &run {
            let mut stored = stores(action);
            stored.retain(|(target, _)| Variable::behind(routine, target) == Some(variable));
            pending.extend(mentioned(routine, stored.into_iter().filter_map(|it| it.1)));
        }
        for (call, argument) in arguments.passed_for(variable) {
            if has_run(call) {
                pending.extend(mentioned(call.0, [argument]));
            }
        }
    }
    pickers
}

/// The expressions that give the label or the file that a statement loads from.
fn names_loaded(action: &Action) -> Vec<&Expr> {
    if let Action::Restore(label) = action {
        return vec![label];
    }
    let mut names = Vec::new();
    for invocation in invocations(action).filter(|_| loads(action)) {
        let has_text = |it: &&Expr| it.contains(&|term| matches!(term, Term::Text(_)));
        names.extend(invocation.arguments.iter().filter(has_text));
        if name_of(&invocation.callee) == Some("LOAD") {
            names.extend(invocation.arguments.first());
        }
    }
    names
}
