//! Runs one stretch of set-up on the new text, with the inputs, random numbers and time of the old run.

use foldhash::HashSet;

use super::observation::{Observation, paused_at, start_recording, stop_recording};
use super::regions::location;
use super::run::{Inputs, Run};
use super::stretch::{End, SharedMachine};
use crate::basic::tree::{Action, Term};
use crate::basic::{Region, Status, VariableName, Vm};
use crate::live::{Clash, Part, Refusal};
use crate::machine::Machine;

/// Set-up may take this many times as long on the new text, and then the spare frames and work.
const GROWTH: u64 = 2;
const SPARE_FRAMES: u64 = 600;
const SPARE_WORK: u64 = 60_000_000;

pub struct Rerun {
    pub observation: Observation,
    /// The variables that have come out differently, but that are not to be merged.
    pub reserved: HashSet<VariableName>,
    /// All that differs from the end of the old run, if that end has only been carried over.
    pub differences: Option<Vec<Part>>,
}

/// Where a new run is to go.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub end: &'a End,
    /// The loop that it has come from, if going back there would miss the end.
    pub wrong_loop: Option<&'a Region>,
}

/// `plan` has the new start and the draws to repeat. `old_end` is the end of `base`, with any new names.
/// There is no run if the new text leads into the wrong loop.
///
/// If the stretch now takes more or fewer frames, it is run once more with its clock set so that it
/// ends when it used to. The game did begin then, and `T0=MAINCNT` must go on saying so.
pub async fn rerun(
    plan: &Observation,
    course: Course<'_>,
    base: &Observation,
    old_end: &Vm,
    inputs: &Inputs,
) -> Result<Option<Rerun>, Refusal> {
    let end_time = |run: &Observation| run.end.machine.hardware.clock.count();
    let Some(first) = run_to_end(plan, 0, course, base, inputs).await? else { return Ok(None) };
    let shift = end_time(base) - end_time(&first);
    if shift == 0 || !first.has_run(reads_clock) {
        return Ok(Some(Rerun {
            observation: first,
            reserved: HashSet::default(),
            differences: None,
        }));
    }
    let second = run_to_end(plan, shift, course, base, inputs).await.ok().flatten();
    let second = second.filter(|it| end_time(it) == end_time(base)).ok_or(Clash::Clock)?;
    // What only the shift has changed was read from the clock before the part that takes longer.
    let [changed, shifted] =
        [&first, &second].map(|it| it.end.machine.vm.differences_from(old_end));
    Ok(Some(Rerun { reserved: &shifted - &changed, observation: second, differences: None }))
}

fn reads_clock(action: &Action) -> bool {
    let entries = crate::builtins::table().catalog.entries();
    let is_clock = |term: &Term| matches!(*term, Term::System(id) if ["MAINCNT", "MILLISEC"].contains(&entries[id].name));
    action.expressions().into_iter().any(|expr| expr.contains(&is_clock))
}

async fn run_to_end(
    plan: &Observation,
    clock_shift: i64,
    course: Course<'_>,
    base: &Observation,
    inputs: &Inputs,
) -> Result<Option<Observation>, Refusal> {
    let mut machine = plan.start.machine.clone();
    machine.hardware.clock.shift += clock_shift;
    start_recording(&mut machine, (*plan.draws).clone());
    let old_end = &base.end.machine;
    let frames = old_end.frame().saturating_sub(base.start.machine.frame());
    let work = old_end.work().saturating_sub(base.start.machine.work());
    let mut run = Run {
        inputs: inputs.clone(),
        end_of_inputs: base.end_of_inputs,
        end_frame: machine.frame() + GROWTH * frames + SPARE_FRAMES,
        end_work: machine.work() + GROWTH * work + SPARE_WORK,
        wrong_loop: course.wrong_loop.cloned(),
        machine,
    };
    if !reach(&mut run, course.end, base.entries).await {
        return if run.is_in_wrong_loop() { Ok(None) } else { Err(why_stuck(&run.machine)) };
    }
    let (coverage, draws) = stop_recording(&mut run.machine);
    // Every later merge compares the two runs' pages, which is quick for those that they share.
    let pages = run.machine.hardware.video.pages.iter_mut();
    for (page, old_page) in pages.zip(&old_end.hardware.video.pages) {
        page.share_memory_if_equal(old_page);
    }
    Ok(Some(Observation { coverage, draws, end: SharedMachine::new(run.machine), ..plan.clone() }))
}

/// Returns whether the run has arrived.
async fn reach(run: &mut Run, end: &End, entries: usize) -> bool {
    run.watch(end.region());
    if let End::AfterBranch(_) = end {
        return run.until_outside().await;
    }
    if paused_at(&run.machine) == Some(end.region().first()) && run.is_inside() {
        return true;
    }
    for _ in 0..entries {
        if !run.until_entry().await {
            return false;
        }
    }
    true
}

fn why_stuck(machine: &Machine) -> Refusal {
    match machine.status() {
        Status::Failed(error) => Refusal::SetUpFails(error.clone()),
        Status::Ended => Refusal::SetUpEndsProgram,
        Status::Running if !machine.vm.is_waiting() => {
            Refusal::SetUpNeverEnds(location(&machine.vm))
        }
        Status::Running => Refusal::SetUpWaits(location(&machine.vm)),
        Status::Stopped => Refusal::SetUpStops(location(&machine.vm)),
    }
}
