//! Finds the play that lies inside a stretch of set-up, such as `DEC LIVES` on the way back to the
//! start of a level. An edit to it is for the next time.
//!
//! A *tally* is a variable that a stretch changes only from the value that it had, as INC and PUSH do.

use foldhash::{HashMap, HashSet};

use super::observation::Observation;
use super::rerun::Rerun;
use super::stretch::SharedMachine;
use crate::basic::tree::{Action, Expr, Program, Term};
use crate::basic::{Coverage, SLOTS, VariableName, Vm};
use crate::live::revision::Revisions;
use crate::live::rules::Overridden;
use crate::live::text::flow::{
    Place, action_in, fingerprint, invocations, name_of, pending_in, with_callees,
};
use crate::live::text::landmarks::waits;
use crate::live::text::roles::for_counters;
use crate::live::text::structure::{Loop, LoopKind, loops};
use crate::live::text::variables::{
    Variable, accumulates, grown_array, mentioned, read_by, statements, stores,
};
use crate::machine::Machine;
use crate::merge::{Change, Clash, Part, Report};

/// What is known of a stretch before it is run on the new text.
#[derive(Clone, Copy)]
pub struct OldRun<'a> {
    /// What the edit has changed at its start.
    pub changed_before: &'a [Part],
    pub start: &'a Machine,
    pub end: &'a Machine,
    /// The VM of `end`, with any new names.
    pub renamed_end: &'a Vm,
    pub coverage: &'a Coverage,
    /// Whether it is a branch of a game's loop that loads a scene.
    pub is_loading: bool,
    /// Whether it stands for several runs, of which the earlier ones are not run again.
    pub is_repeat: bool,
    /// Whether it leads back to a scene that the game has been in.
    pub is_way_back: bool,
    /// The counts that have been [wound back](SteppedCount::wind_back) at its new start.
    pub wound_back: &'a [VariableName],
    /// The variables whose own assignments were edited, and which the edit sets outright.
    pub overridden: &'a Overridden,
}

impl OldRun<'_> {
    /// Whether play may have run it before. If not, what it pushes on to arrays is set-up.
    fn recurs(&self) -> bool {
        self.is_loading || self.is_repeat || self.is_way_back
    }

    /// Whether the new run's step of a global would be only the last of many. It is if the edit has
    /// added the step, or has set the global outright and so dropped the steps of the earlier runs.
    fn steps_only_last(&self, global: &VariableName) -> bool {
        let is_new_step = || self.start.vm.numbers_in(global) == self.end.vm.numbers_in(global);
        global.routine.is_none()
            && self.is_repeat
            && !self.wound_back.contains(global)
            && (is_new_step() || self.overridden.contains(global))
    }

    fn lacks(&self, name: &VariableName) -> bool {
        let globals = self.renamed_end.program(name.slot).map(|program| &program.globals.by_name);
        name.routine.is_none() && globals.is_none_or(|it| !it.contains_key(&name.name))
    }

    /// Whether the new run leaves hardware different that was alike when it began.
    fn makes_other_hardware(&self, new_end: &Machine) -> Result<bool, Clash> {
        let mut report = Report::default();
        let hardware = Change::new(&self.end.hardware, &new_end.hardware);
        self.end.hardware.clone().merge(hardware, &mut report)?;
        // The slots' text is among the settings.
        let is_news = |part: &Part| *part != Part::Settings && !self.changed_before.contains(part);
        Ok(report.changed.iter().any(is_news))
    }
}

/// A global number that a stretch counts up or down by a written amount, as `DEC LIVES` does.
pub struct SteppedCount {
    pub variable: VariableName,
    /// Its values at the old start, at the old end and at the new start.
    first: f64,
    last: f64,
    new: f64,
}

impl SteppedCount {
    /// Gives `None` if the part is no such number.
    pub fn of(part: &Part, stretch: &Observation, new_start: &Vm) -> Option<SteppedCount> {
        let Part::Variable(name) = part else { return None };
        let [start, end] = [&stretch.start, &stretch.end].map(|it| &it.machine.vm);
        let variable =
            VariableName { slot: start.running_slot(), routine: None, name: name.clone() };
        let numbers =
            [start, end, new_start].map(|vm| vm.numbers_in(&variable).unwrap_or_default());
        let [&[first], &[last], &[new]] = numbers.each_ref().map(Vec::as_slice) else {
            return None;
        };
        let is_counted = |it: &Use| it.only_accumulates && !it.has_derived_steps;
        let is_count = first != last
            && uses(end, &stretch.coverage, false).get(&variable).is_some_and(is_counted);
        is_count.then_some(SteppedCount { variable, first, last, new })
    }

    /// Gives the count its old value at the new start, so that the edit leaves it alone.
    pub fn restore(&self, new_start: &mut Vm) {
        new_start.replace_number(&self.variable, 0, self.first);
    }

    /// Sets the count one step back at the new start, so that the run ends on the edit's value and
    /// works `FOES=LEVEL*2` out from that.
    pub fn wind_back(&self, new_start: &mut Vm) {
        new_start.replace_number(&self.variable, 0, self.new - (self.last - self.first));
    }
}

/// Keeps the edit from changing what a stretch has added to the game's tallies, and from changing the
/// `deferred` variables. Returns false if set-up may have made something else of those, so that the
/// new run is of no use.
pub fn reserve(old: OldRun, deferred: &[VariableName], theirs: &mut Rerun) -> Result<bool, Clash> {
    let new_end = &theirs.observation.end.machine;
    // A variable may have differed when the stretch began, or only since it ran.
    let differed =
        |it: &VariableName| old.changed_before.contains(&Part::Variable(it.name.clone()));
    let (differing, changed): (Vec<_>, Vec<_>) =
        new_end.vm.differences_from(old.renamed_end).into_iter().partition(differed);
    let mut inherited =
        Vec::from_iter(differing.iter().filter(|it| old.steps_only_last(it)).cloned());
    if changed.is_empty() && inherited.is_empty() {
        return Ok(true);
    }

    let new_uses = uses(&new_end.vm, &theirs.observation.coverage, old.recurs());
    let old_uses = uses(old.renamed_end, old.coverage, old.recurs());
    // If the edit has deleted a `DEC LIVES`, only the old run shows that LIVES is a tally.
    let is_tally = |name: &VariableName| {
        new_uses.get(name).or(old_uses.get(name)).is_some_and(|it| it.only_accumulates)
    };
    inherited.retain(is_tally);
    let is_play = |name: &VariableName| {
        is_tally(name) && !old.lacks(name)
            || deferred.contains(name)
            || theirs.observation.withheld.contains(name)
    };
    let (of_play, of_set_up): (Vec<_>, Vec<_>) = changed.into_iter().partition(is_play);

    let is_used = |name: &VariableName| new_uses.get(name).is_none_or(|it| it.is_used);
    // `FOES=LEVEL*2` has differed before too, and would not fit a LEVEL whose step is taken back.
    let is_made_again = |name: &VariableName| new_uses.contains_key(name) && !is_tally(name);
    if inherited.iter().any(is_used) && differing.iter().any(is_made_again) {
        return Ok(false);
    }
    if of_play.iter().chain(&inherited).any(is_used)
        && (old.makes_other_hardware(new_end)? || !of_set_up.is_empty())
    {
        return Ok(false);
    }
    for name in of_play {
        if !theirs.observation.withheld.contains(&name) {
            theirs.observation.withheld.push(name.clone());
        }
        theirs.reserved.insert(name);
    }
    if !inherited.is_empty() {
        take_back_steps(&inherited, &mut theirs.observation);
    }
    Ok(true)
}

/// Whether an edited statement that a new run has run reads a variable that is withheld from the game.
pub fn reads_withheld(run: &Observation, revisions: &Revisions) -> bool {
    revisions.each().any(|(slot, revision)| {
        let program = &revision.matching.new;
        let has_run = |place: &&Place| run.coverage.may_contain(fingerprint(program, **place));
        revision.changes.written.iter().filter(has_run).any(|&place @ (routine, _)| {
            let mut read = read_by(routine, action_in(program, place));
            read.any(|it| run.withheld.contains(&it.name(program, slot)))
        })
    })
}

/// Gives these tallies, at the end of a run, the values that they had at its start. An edit that sets
/// SPEED before the first of ten `INC SPEED` would otherwise be followed by the last of them alone.
fn take_back_steps(tallies: &[VariableName], run: &mut Observation) {
    let mut end = run.end.machine.clone();
    for tally in tallies {
        let first = run.start.machine.vm.numbers_in(tally).unwrap_or_default();
        let length = end.vm.numbers_in(tally).map_or(0, |numbers| numbers.len());
        for (index, &number) in first.iter().enumerate().take(length) {
            end.vm.replace_number(tally, index, number);
        }
    }
    run.end = SharedMachine::new(end);
}

/// What a stretch does with a variable that it changes.
struct Use {
    only_accumulates: bool,
    /// Whether the stretch does anything else with it.
    is_used: bool,
    /// Whether its steps depend on other variables, as in `INC GOAL,PER_LEVEL`.
    has_derived_steps: bool,
}

/// For a stretch that has run these statements, and has ended as `end` is.
fn uses(end: &Vm, coverage: &Coverage, recurs: bool) -> HashMap<VariableName, Use> {
    let mut uses = HashMap::default();
    for slot in 0..SLOTS {
        let Some(program) = end.program(slot) else { continue };
        let effects = Effects::of(program, &pending_in(end, slot), coverage, recurs);
        for variable in effects.accumulated.union(&effects.set_up) {
            let only_accumulates = !effects.set_up.contains(variable);
            let is_used = effects.used.contains(variable);
            let has_derived_steps = effects.with_derived_steps.contains(variable);
            uses.insert(
                variable.name(program, slot),
                Use { only_accumulates, is_used, has_derived_steps },
            );
        }
    }
    uses
}

/// What the statements of a stretch do with the variables of one program.
#[derive(Default)]
struct Effects {
    accumulated: HashSet<Variable>,
    with_derived_steps: HashSet<Variable>,
    /// These get values that do not depend on play.
    set_up: HashSet<Variable>,
    /// Something else may depend on these.
    used: HashSet<Variable>,
}

impl Effects {
    fn of(program: &Program, pending: &[Place], coverage: &Coverage, recurs: bool) -> Effects {
        let has_run = |place: Place| coverage.may_contain(fingerprint(program, place));
        let building = building_loops(program, pending, has_run);
        let counters = for_counters(program);
        let mut effects = Effects::default();
        for (place, action) in statements(program).filter(|&(it, _)| has_run(it)) {
            let is_building = building.contains(&place);
            effects.add_stores(place.0, action, is_building, &counters);
            effects.add_calls(program, place.0, action, recurs && !is_building);
        }
        effects
    }

    fn add_stores(
        &mut self,
        routine: usize,
        action: &Action,
        is_building: bool,
        counters: &HashSet<Variable>,
    ) {
        let mut own = Vec::new();
        for (target, value) in stores(action) {
            let Some(variable) = Variable::behind(routine, target) else { continue };
            let subscripts: &[Expr] =
                if let Term::Index(parts) = &target.kind { &parts[1..] } else { &[] };
            let subscripts = Vec::from_iter(mentioned(routine, subscripts));
            // `INC COUNT[KIND]` counts what a loop builds, but `INC HP[I],10` heals a whole party.
            let is_counting = is_building && !subscripts.iter().any(|it| counters.contains(it));
            if accumulates(routine, action, variable, value) && !is_counting {
                self.accumulated.insert(variable);
                if mentioned(routine, action.expressions()).any(|it| it != variable) {
                    self.with_derived_steps.insert(variable);
                }
                own.push(variable);
                continue;
            }
            self.set_up.insert(variable);
            own.extend(target.variable().map(|_| variable));
            // In `X[N]=V:INC N`, N counts the records that set-up makes.
            self.set_up.extend(subscripts);
        }
        self.used.extend(mentioned(routine, action.expressions()).filter(|it| !own.contains(it)));
    }

    fn add_calls(
        &mut self,
        program: &Program,
        routine: usize,
        action: &Action,
        pushes_add_up: bool,
    ) {
        for invocation in invocations(action) {
            if pushes_add_up && let Some(array) = grown_array(routine, invocation) {
                self.accumulated.insert(array);
            } else if name_of(&invocation.callee) != Some("LEN") {
                // An array that is handed to a command such as COPY or FILL may get all its values there.
                let arguments = invocation.arguments.iter().filter_map(Expr::variable);
                let whole = arguments.map(|it| Variable::new(routine, it));
                self.set_up
                    .extend(whole.filter(|it| it.declaration(program).ty.element().is_some()));
            }
        }
    }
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
