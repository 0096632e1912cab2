//! Finds the play that lies inside a stretch of set-up, such as `DEC LIVES` on the way back to the
//! start of a level. An edit to it is for the next time.

use foldhash::HashSet;

use super::rerun::Rerun;
use crate::basic::tree::{Action, Expr, Program, Term};
use crate::basic::{Coverage, SLOTS, VariableName, Vm};
use crate::live::text::flow::{Place, invocations, with_callees};
use crate::live::text::landmarks::waits;
use crate::live::text::structure::{Loop, LoopKind, loops};
use crate::live::text::variables::{Variable, mentioned, nodes, statements, stores};
use crate::machine::Machine;
use crate::merge::{Change, Clash, Part, Report};

/// A variable that a stretch changes only from the value that it had, as INC does.
struct Tally {
    name: VariableName,
    /// Whether the stretch does anything else with it.
    is_used: bool,
}

/// Keeps the edit from changing what a stretch has added to the game's tallies. Returns false if
/// set-up may have made something else of the changed ones, so that the new run is of no use.
/// `changed_before` is what the edit has changed at the start, and `old_vm` is `old_end`'s with any new names.
pub fn reserve(
    changed_before: &[Part],
    old_end: &Machine,
    old_vm: &Vm,
    theirs: &mut Rerun,
) -> Result<bool, Clash> {
    let new_end = &theirs.observation.end.machine;
    let mut changed = new_end.vm.differences_from(old_vm);
    changed.retain(|it| !changed_before.contains(&Part::Variable(it.name.clone())));
    if changed.is_empty() {
        return Ok(true);
    }
    let is_new = |name: &VariableName| {
        let globals = old_vm.program(name.slot).map(|program| &program.globals.by_name);
        name.routine.is_none() && globals.is_none_or(|it| !it.contains_key(&name.name))
    };
    let mut tallies = find(&new_end.vm, &theirs.observation.coverage);
    tallies.retain(|tally| changed.contains(&tally.name) && !is_new(&tally.name));
    if tallies.iter().any(|tally| tally.is_used) {
        let mut report = Report::default();
        let hardware = Change::new(&old_end.hardware, &new_end.hardware);
        old_end.hardware.clone().merge(hardware, &mut report)?;
        // The slots' text is among the settings.
        let is_news = |part: &Part| *part != Part::Settings && !changed_before.contains(part);
        let has_other_hardware = report.changed.iter().any(is_news);
        if has_other_hardware || changed.len() > tallies.len() {
            return Ok(false);
        }
    }
    theirs.reserved.extend(tallies.into_iter().map(|tally| tally.name));
    Ok(true)
}

/// The tallies of a stretch that has run these statements, and has ended as `end` is.
fn find(end: &Vm, coverage: &Coverage) -> Vec<Tally> {
    let programs = (0..SLOTS).filter_map(|slot| Some((slot, end.program(slot)?)));
    programs.flat_map(|(slot, program)| find_in(program, slot, end, coverage)).collect()
}

fn find_in(program: &Program, slot: usize, end: &Vm, coverage: &Coverage) -> Vec<Tally> {
    let has_run = |(routine, statement): Place| {
        coverage.may_contain(program.routines[routine].body[statement].fingerprint)
    };
    let in_slot = end.stack().into_iter().filter(|id| id.slot == slot);
    let pending = Vec::from_iter(in_slot.map(|id| (id.routine, id.statement)));
    let building = building_loops(program, &pending, has_run);

    let mut accumulated = HashSet::default();
    let mut set_up = HashSet::default();
    let mut used = HashSet::default();
    for (place @ (routine, _), action) in statements(program).filter(|&(it, _)| has_run(it)) {
        let mut own = Vec::new();
        for (target, value) in stores(action) {
            let Some(variable) = Variable::behind(routine, target) else { continue };
            let adds_to_itself = matches!(action, Action::Step(..))
                || value.is_some_and(|value| computes_with(routine, value, variable));
            let is_counting = building.contains(&place) && target.variable().is_some();
            if adds_to_itself && !is_counting {
                own.push(variable);
                continue;
            }
            set_up.insert(variable);
            // In `X[N]=V:INC N`, N counts the records that set-up makes.
            if let Term::Index(parts) = &target.kind {
                set_up.extend(mentioned(routine, parts[1..].iter().collect()));
            }
        }
        // An array that is handed to a command such as COPY or FILL may get all its values there.
        let arguments = invocations(action).into_iter().flat_map(|it| &it.arguments);
        let whole = arguments.filter_map(|it| Some(Variable::new(routine, it.variable()?)));
        set_up.extend(whole.filter(|it| it.declaration(program).ty.element().is_some()));
        used.extend(mentioned(routine, action.expressions()).filter(|it| !own.contains(it)));
        accumulated.extend(own);
    }
    let tally = |it: &Variable| Tally { name: it.name(program, slot), is_used: used.contains(it) };
    accumulated.difference(&set_up).map(tally).collect()
}

/// Whether a variable is an operand somewhere in an expression. In `N=MAX(N,2)` it is not, and
/// running that twice does no more than running it once.
fn computes_with(routine: usize, value: &Expr, variable: Variable) -> bool {
    let sums = nodes(vec![value]).filter(|expr| matches!(expr.kind, Term::Chain(..)));
    sums.flat_map(Expr::children).any(|it| Variable::behind(routine, it) == Some(variable))
}

/// The statements of the loops that a stretch has gone through to build something. What they add
/// up, such as the coins of a map, is set-up. A loop that waits and reads nothing only animates,
/// and one that does nothing but add pays a bonus.
fn building_loops(
    program: &Program,
    pending: &[Place],
    has_run: impl Fn(Place) -> bool,
) -> HashSet<Place> {
    let mut building = HashSet::default();
    for (index, routine) in program.routines[..program.own_routine_count()].iter().enumerate() {
        let builds = |each: &Loop| {
            let is_pending =
                pending.iter().any(|&(it, at)| it == index && each.body().contains(&at));
            let reads =
                || routine.body[each.body()].iter().any(|it| matches!(it.kind, Action::Read(_)));
            let only_adds = routine.body[each.head + 1..each.foot.max(each.head + 1)].iter().all(|it| {
                matches!(&it.kind, Action::Step(_, _, amount) if amount.children().next().is_none())
            });
            each.kind != LoopKind::Goto
                && !only_adds
                && !is_pending
                && has_run((index, each.head))
                && has_run((index, each.foot))
                && (!waits(routine, *each) || reads())
        };
        for each in loops(routine).into_iter().filter(builds) {
            building.extend(with_callees(program, index, each.body()));
        }
    }
    building
}
