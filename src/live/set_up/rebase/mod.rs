//! Carries an edit forward through the stretches of set-up.

mod caught_up;
mod outcome;
mod postponed;
mod records;
mod resets;
mod start;

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

pub(super) use self::caught_up::CaughtUp;
pub(super) use self::postponed::Postponed;
use self::start::{NewStart, Role, only_changes_scene};
use super::observation::Observation;
use super::places::{find_end, find_route, patch_paused};
use super::progress;
use super::regions::location;
use super::rerun::Rerun;
use super::run::Inputs;
use super::scenes::{Passage, Scenes};
use super::stretch::{End, SharedMachine, Stretch};
use crate::basic::tree::{Action, Name};
use crate::basic::{Location, VariableName, Vm};
use crate::live::patcher::{Patcher, SetUpChange};
use crate::live::revision::Revisions;
use crate::live::task::pause;
use crate::live::text::landmarks::loads;
use crate::live::{Refusal, unreached};
use crate::machine::Machine;
use crate::merge::{Change, Part, Report};

#[derive(Default)]
pub struct Rebased {
    /// The stretches as they run on the new text.
    pub(super) stretches: Vec<Rc<Stretch>>,
    /// How the last stretch ends on each text, unless that is the same.
    ends: Option<Ends>,
    /// Each stretch that the edit affects, as it ends on the old text and on the new.
    affected: Vec<[Rc<SharedMachine>; 2]>,
    /// The variables that new lines of past events have set. Later stretches see their values, but
    /// the game does not, unless such a stretch has given them others.
    held_back: HashSet<VariableName>,
    /// Set-up that the edit may affect, but that could not be run again.
    pub missed: Option<Location>,
    /// A new assignment or an edited change of scene that counts from its branch's next run.
    pub not_run: Option<Location>,
    /// What the game had changed before some stretch, and no stretch has made anew since. The change
    /// to the last stretch no longer shows that the edit would have changed it.
    pub kept: Vec<Part>,
    /// The old DATA that the stretches have read, under the label at which each ended.
    pub data_read: Vec<Range<usize>>,
    /// Whether a stretch has passed new DATA over, so as to stay on its record.
    pub has_passed_data: bool,
    /// See [`Rebased::keep_caught_up`].
    pub(super) caught_up: Vec<CaughtUp>,
}

#[derive(Clone)]
struct Ends {
    base: Rc<SharedMachine>,
    theirs: Rc<SharedMachine>,
    revisions: Revisions,
    reserved: HashSet<VariableName>,
    /// All that differs between the two, if that is known without a merge.
    differences: Option<Vec<Part>>,
}

impl Ends {
    fn change(&self) -> SetUpChange<'_> {
        let Ends { base, theirs, revisions, reserved, .. } = self;
        SetUpChange { machines: Change::new(&base.machine, &theirs.machine), revisions, reserved }
    }
}

/// `counters` are those of [`progress::edited_counters`].
pub async fn rebase(
    game: &Vm,
    stretches: &[Rc<Stretch>],
    counters: &[Name],
    patcher: &mut Patcher,
    inputs: &Inputs,
) -> Result<Rebased, Refusal> {
    let mut rebased = Rebased::default();
    // If the loop at which a stretch ended has been deleted, it goes on to the end of the next.
    let mut unfinished: Option<NewStart> = None;
    let scenes = Scenes::of(game);
    let observed = observe_all(stretches, inputs).await;
    for (index, &(stretch, base)) in observed.iter().enumerate() {
        let passage = scenes.passage(&observed, index);
        // The end of a pause cannot be run again without its start, which may have put values aside.
        if passage == Passage::Orphaned && only_changes_scene(stretch, base) {
            continue;
        }
        progress::check(base, counters)?;
        let is_branch = stretch.route.end.is_branch();
        if is_branch && unfinished.is_some() {
            continue;
        }
        let revisions = patcher.revisions(&base.end.machine)?;
        let end = find_end(&stretch.route, &base.end.machine, &revisions);
        if let Some(end) = &end
            && unfinished.is_none()
            && !stretch.route.is_start_up
            && rebased.is_only_handed_on(base, patcher)?
        {
            rebased.postpone(stretch, base, end.clone(), patcher)?;
            continue;
        }
        let role = Role { passage, is_way_back: scenes.is_way_back(&observed, index) };
        let start = match unfinished.take() {
            Some(start) => Some(start),
            None => rebased.new_start(stretch, base, role, patcher)?,
        };
        pause().await;
        match (start, end) {
            (Some(start), Some(end)) => {
                rebased.finish(start, end, base, &scenes, patcher, inputs).await?
            }
            (Some(start), None) if !is_branch => {
                unfinished = Some(NewStart { has_other_code: true, ..start })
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
    if let Some(ends) = &mut rebased.ends {
        ends.reserved.extend(rebased.held_back.drain());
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
    /// What the edit changes in each stretch, from the latest back.
    pub fn changes(&self) -> impl Iterator<Item = Change<'_, Machine>> {
        self.affected.iter().rev().map(|[base, theirs]| Change::new(&base.machine, &theirs.machine))
    }

    /// Merges the change to the last stretch into `patched`, which is `old` on the new text.
    pub fn merge_into(
        &self,
        old: &Machine,
        patched: &mut Machine,
        patcher: &mut Patcher,
    ) -> Result<Report, Refusal> {
        let Some(ends) = &self.ends else { return Ok(Report::default()) };
        patcher.merge(old, patched, ends.change())
    }

    /// Runs a stretch on the new text, as far as the end that `base` has on the old.
    async fn finish(
        &mut self,
        start: NewStart<'_>,
        end: End,
        base: &Observation,
        scenes: &Scenes<'_>,
        patcher: &mut Patcher,
        inputs: &Inputs,
    ) -> Result<(), Refusal> {
        let revisions = patcher.revisions(&base.end.machine)?;
        let mut observation = base.moved(start.machine.clone(), &revisions);
        observation.work.start = start.base.work.start;
        let is_affected = start.has_other_code || !start.changed.is_empty();
        if !is_affected && let Some(machine) = patch_paused(&base.end.machine, &revisions, patcher)
        {
            observation.end = SharedMachine::new(machine);
            self.ends = None;
        } else {
            let theirs = self.run_again(&start, &end, base, observation, patcher, inputs).await?;
            let Some(mut theirs) = theirs else { return Ok(()) };
            if end.is_branch() && theirs.observation.coverage != base.coverage {
                self.keep_scene(&start, scenes, &mut theirs)?;
            }
            let Rerun { observation: new_run, reserved, differences } = theirs;
            observation = new_run;
            let event = start.past_event(&end, &observation.end.machine.vm, patcher)?;
            self.hold_back_variables(&start, event.as_ref(), &observation, &revisions);
            let theirs = self.end_to_merge(&start, event.as_ref(), &observation, patcher)?;
            self.affected.push([base.end.clone(), theirs.clone()]);
            self.ends =
                Some(Ends { base: base.end.clone(), theirs, revisions, reserved, differences });
            self.data_read.extend(data_read(base));
        }
        let route =
            find_route(&start.stretch.route, end, &patcher.revisions(&start.base.start.machine)?);
        self.stretches.push(Rc::new(start.stretch.rebased(route, observation)));
        Ok(())
    }

    fn note_missed(&mut self, base: &Observation, patcher: &mut Patcher) -> Result<(), Refusal> {
        let ends = [&base.start.machine, &base.end.machine];
        let has_other_data = patcher.changes_data(ends) && base.has_run(loads);
        if self.missed.is_none()
            && (has_other_data || patcher.changes_code(ends, &base.coverage)?)
        {
            self.missed = Some(location(&base.start.machine.vm));
        }
        Ok(())
    }
}

/// The DATA that a stretch has read under the label at which it ended.
fn data_read(stretch: &Observation) -> Option<Range<usize>> {
    let [start, end] = [&stretch.start, &stretch.end].map(|it| it.machine.vm.read_position());
    let program = stretch.end.machine.vm.program(end.slot)?;
    let has_restored = stretch.has_run(|action| matches!(action, Action::Restore(_)));
    let first =
        if has_restored { unreached::label_before(program, end.index) } else { start.index };
    Some(first..end.index)
}
