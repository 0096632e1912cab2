//! Carries an edit forward through the stretches of set-up.

use std::cmp::Reverse;
use std::rc::Rc;

use super::observation::{Observation, paused_at, start_coverage};
use super::regions::{location, routine_of};
use super::run::{Inputs, Run};
use super::stretch::{End, Route, SharedMachine, Stretch};
use crate::basic::{Location, Region, StatementId, Status};
use crate::live::Refusal;
use crate::live::patcher::{Patcher, Revisions, SetUpChange};
use crate::live::task::pause;
use crate::live::text::structure::branch_from;
use crate::machine::Machine;
use crate::merge::Change;

/// Set-up may take this many times as long on the new text, and then the spare frames and work.
const GROWTH: u64 = 2;
const SPARE_FRAMES: u64 = 600;
const SPARE_WORK: u64 = 400_000_000;

#[derive(Default)]
pub struct Rebased {
    /// The stretches as they run on the new text.
    pub(super) stretches: Vec<Rc<Stretch>>,
    /// How the last stretch ends on each text, unless that is the same.
    ends: Option<Ends>,
    /// Set-up that the edit may affect, but that could not be run again.
    pub missed: Option<Location>,
}

struct Ends {
    base: Rc<SharedMachine>,
    theirs: Rc<SharedMachine>,
    revisions: Revisions,
}

/// The start of a stretch, on the new text.
struct NewStart<'a> {
    machine: Machine,
    /// Whether the edit has changed its state, or the code that it is about to run.
    is_affected: bool,
    stretch: &'a Stretch,
    base: &'a Observation,
}

pub async fn rebase(
    stretches: &[Rc<Stretch>],
    patcher: &mut Patcher,
    inputs: &Inputs,
) -> Result<Rebased, Refusal> {
    let mut rebased = Rebased::default();
    // If the loop at which a stretch ended has been deleted, it goes on to the end of the next.
    let mut unfinished: Option<NewStart> = None;
    for (stretch, base) in observe_all(stretches, inputs).await {
        let is_branch = matches!(stretch.route.end, End::AfterBranch(_));
        if is_branch && unfinished.is_some() {
            continue;
        }
        let start = match unfinished.take() {
            Some(start) => Some(start),
            None => rebased.new_start(stretch, base, patcher)?,
        };
        pause().await;
        let revisions = patcher.revisions(&base.end.machine)?;
        let end = start.as_ref().and_then(|it| find_end(&stretch.route, &it.machine, &revisions));
        match (start, end) {
            (Some(start), Some(end)) => rebased.finish(start, end, base, patcher, inputs).await?,
            (Some(start), None) if !is_branch => {
                unfinished = Some(NewStart { is_affected: true, ..start })
            }
            _ => rebased.note_missed(base, patcher)?,
        }
    }
    if let Some(start) = unfinished {
        if start.stretch.route.is_start_up {
            return Err(Refusal::PositionInDoubt(location(&start.base.end.machine.vm)));
        }
        rebased.note_missed(start.base, patcher)?;
    }
    Ok(rebased)
}

/// The stretches in the order in which they ran, without those that lie inside others.
async fn observe_all<'a>(
    stretches: &'a [Rc<Stretch>],
    inputs: &Inputs,
) -> Vec<(&'a Stretch, &'a Observation)> {
    let mut observed = Vec::new();
    for stretch in stretches {
        observed.extend(stretch.observation(inputs).await.map(|it| (&**stretch, it)));
    }
    observed.sort_by_key(|(stretch, it)| {
        (!stretch.route.is_start_up, it.work.start, Reverse(it.work.end))
    });
    observed.dedup_by(|(_, later), (_, earlier)| later.work.start < earlier.work.end);
    observed
}

impl Rebased {
    pub fn change(&self) -> Option<SetUpChange<'_>> {
        let Ends { base, theirs, revisions } = self.ends.as_ref()?;
        Some(SetUpChange { machines: Change::new(&base.machine, &theirs.machine), revisions })
    }

    /// Gives `None` if the new text has no such place.
    fn new_start<'a>(
        &self,
        stretch: &'a Stretch,
        base: &'a Observation,
        patcher: &mut Patcher,
    ) -> Result<Option<NewStart<'a>>, Refusal> {
        let old = &base.start.machine;
        let revisions = patcher.revisions(old)?;
        let machine = if stretch.route.is_start_up {
            Some(begin_again(old, &revisions, patcher))
        } else if stretch.route.is_call {
            patch_paused_at_call(old, &revisions, patcher)
        } else {
            patch_paused(old, &revisions, patcher)
        };
        let Some(mut machine) = machine else { return Ok(None) };
        let mut is_affected = patcher.may_affect([old, &base.end.machine], &base.coverage)?;
        if let Some(change) = self.change() {
            is_affected |= !patcher.merge(old, &mut machine, change)?.changed.is_empty();
        }
        Ok(Some(NewStart { machine, is_affected, stretch, base }))
    }

    /// Runs a stretch on the new text, as far as the end that `base` has on the old.
    async fn finish(
        &mut self,
        start: NewStart<'_>,
        end: End,
        base: &Observation,
        patcher: &mut Patcher,
        inputs: &Inputs,
    ) -> Result<(), Refusal> {
        let mut observation = Observation {
            work: start.base.work.start..base.work.end,
            start: SharedMachine::new(start.machine.clone()),
            ..base.clone()
        };
        let revisions = patcher.revisions(&base.end.machine)?;
        if !start.is_affected
            && let Some(machine) = patch_paused(&base.end.machine, &revisions, patcher)
        {
            observation.end = SharedMachine::new(machine);
            self.ends = None;
        } else {
            let mut machine = run_to_end(start.machine, &end, base, inputs).await?;
            observation.coverage = machine.vm.take_coverage();
            observation.end = SharedMachine::new(machine);
            self.ends =
                Some(Ends { base: base.end.clone(), theirs: observation.end.clone(), revisions });
        }
        let revisions = patcher.revisions(&start.base.start.machine)?;
        let Route { is_start_up, is_call, from, exit, .. } = &start.stretch.route;
        let route = Route {
            is_start_up: *is_start_up,
            is_call: *is_call,
            from: from.as_ref().and_then(|from| revisions.find_loop(from)),
            exit: exit.and_then(|exit| revisions.find_statement(exit)),
            end,
        };
        self.stretches.push(Rc::new(Stretch::observed(
            route,
            start.stretch.has_loads,
            observation,
        )));
        Ok(())
    }

    fn note_missed(&mut self, base: &Observation, patcher: &mut Patcher) -> Result<(), Refusal> {
        let ends = [&base.start.machine, &base.end.machine];
        if self.missed.is_none() && patcher.may_affect(ends, &base.coverage)? {
            self.missed = Some(location(&base.start.machine.vm));
        }
        Ok(())
    }
}

/// A machine that has yet to run its first statement, with the new text.
fn begin_again(old: &Machine, revisions: &Revisions, patcher: &Patcher) -> Machine {
    let mut machine = old.clone();
    patcher.follow_files(&mut machine);
    let slot = old.vm.running_slot();
    if let Some(matching) = revisions.matching(slot) {
        machine.vm.start_program(slot, matching.new.clone());
    }
    machine
}

/// A paused machine on the new text. It will also run what has been inserted just before its place.
fn patch_paused(old: &Machine, revisions: &Revisions, patcher: &mut Patcher) -> Option<Machine> {
    let mut machine = patcher.patch(old).ok()?;
    if let (Some(place), Some(crossing)) = (paused_at(old), old.vm.crossing()) {
        let arrival = if crossing.is_by_goto {
            revisions.find_statement(place)
        } else {
            revisions.find_arrival(place)
        };
        machine.vm.move_pause_to(arrival?.statement);
    }
    Some(machine)
}

/// A paused machine on the new text, about to make the same call.
fn patch_paused_at_call(
    old: &Machine,
    revisions: &Revisions,
    patcher: &mut Patcher,
) -> Option<Machine> {
    let mut machine = patcher.patch(old).ok()?;
    machine.vm.move_pause_to(revisions.find_statement(paused_at(old)?)?.statement);
    Some(machine)
}

/// Where a stretch ends in the new text, given the machine with which it starts there.
fn find_end(route: &Route, start: &Machine, revisions: &Revisions) -> Option<End> {
    let region = route.end.region();
    let new_region = |first: StatementId, statements| {
        let callers = revisions.find_callers(region)?;
        Some(Region { callers, slot: first.slot, routine: first.routine, statements })
    };
    let same_statement = || {
        let first = revisions.find_statement(region.first())?;
        new_region(first, first.statement..first.statement + 1)
    };
    match route.end {
        End::AtLoop(_) => revisions.find_loop(region).map(End::AtLoop),
        End::AtStatement(_) => same_statement().map(End::AtStatement),
        End::AfterBranch(_) if route.is_call => same_statement().map(End::AfterBranch),
        End::AfterBranch(_) => {
            let first = revisions.find_arrival(region.first())?;
            let routine = routine_of(&start.vm, first)?;
            new_region(first, branch_from(routine, first.statement)?).map(End::AfterBranch)
        }
    }
}

async fn run_to_end(
    mut machine: Machine,
    end: &End,
    base: &Observation,
    inputs: &Inputs,
) -> Result<Machine, Refusal> {
    start_coverage(&mut machine);
    let old_end = &base.end.machine;
    let frames = old_end.frame().saturating_sub(base.start.machine.frame());
    let work = old_end.work().saturating_sub(base.start.machine.work());
    let mut run = Run {
        inputs: inputs.clone(),
        end_of_inputs: base.end_of_inputs,
        end_frame: machine.frame() + GROWTH * frames + SPARE_FRAMES,
        end_work: machine.work() + GROWTH * work + SPARE_WORK,
        machine,
    };
    run.watch(end.region());
    let mut has_arrived = true;
    if let End::AfterBranch(_) = end {
        has_arrived = run.until_outside().await;
    } else {
        if paused_at(&run.machine) == Some(end.region().first()) && run.is_inside() {
            return Ok(run.machine);
        }
        for _ in 0..base.entries {
            has_arrived = has_arrived && run.until_entry().await;
        }
    }
    if has_arrived { Ok(run.machine) } else { Err(why_stuck(&run.machine)) }
}

fn why_stuck(machine: &Machine) -> Refusal {
    match machine.status() {
        Status::Failed(error) => Refusal::SetUpFails(error.clone()),
        Status::Ended => Refusal::SetUpEndsProgram,
        Status::Running if !machine.vm.is_waiting() => {
            Refusal::SetUpNeverEnds(location(&machine.vm))
        }
        Status::Running | Status::Stopped => Refusal::SetUpWaits(location(&machine.vm)),
    }
}
