//! Runs a sighted stretch of set-up again, to find the machine at its first and last statement.

use std::ops::Range;
use std::rc::Rc;

use super::run::{Inputs, Run};
use super::stretch::{End, Route, SharedMachine, Sighting, Start};
use crate::basic::tree::Action;
use crate::basic::{Coverage, Probes, Region, SLOTS, StatementId, VariableName};
use crate::builtins::{DrawTape, Draws};
use crate::chips::sprites::SPRITE_COUNT;
use crate::footprint::Footprint;
use crate::live::revision::Revisions;
use crate::live::task::pause;
use crate::live::text::landmarks::draws_random_numbers;
use crate::machine::Machine;
use crate::merge::{Change, Part, Report};

const EVERYWHERE: Probes = Probes::Everywhere(draws_random_numbers);

#[derive(Clone)]
pub struct Observation {
    pub start: Rc<SharedMachine>,
    /// It is paused where the stretch ends.
    pub end: Rc<SharedMachine>,
    /// How many times the stretch enters the region at which it ends, counting the last.
    pub entries: usize,
    pub coverage: Coverage,
    pub draws: Rc<Draws>,
    /// When the game itself ran the stretch, as the work that it had done.
    pub work: Range<u64>,
    /// The inputs from this frame on belong to play.
    pub end_of_inputs: u64,
    /// The variables to which edited lines of play have given values that the game has never had.
    pub withheld: Vec<VariableName>,
}

/// Gives `None` if the frames hold no such stretch, as when the game only came back from an inner loop.
pub async fn observe(sighting: &Sighting, route: &Route, inputs: &Inputs) -> Option<Observation> {
    let checkpoint = sighting.nearer.upgrade().unwrap_or_else(|| sighting.checkpoint.clone());
    let mut machine = checkpoint.machine.clone();
    while machine.frame() < sighting.frames.start {
        machine.step(&inputs(machine.frame()));
        pause().await;
    }
    machine.vm.set_probes(EVERYWHERE).ok()?;
    let end_frame = sighting.frames.end;
    let mut run = Run::up_to(end_frame, machine, inputs);

    match &sighting.start {
        Start::FirstFrame => {}
        Start::After(region) => {
            run.watch(region);
            run.until_outside().await.then_some(())?;
        }
        Start::In(region, work) => {
            run.watch(region);
            // The branch may have begun in an earlier frame.
            let already_inside = run.is_inside().then(|| run.clone());
            run = last_entry(run, *work).await.map(|(run, _)| run).or(already_inside)?;
        }
    }
    let start = run.machine.clone();
    start_recording(&mut run.machine, Draws::default());

    let mut entries = 1;
    run.watch(route.end.region());
    match (&route.end, sighting.end_work) {
        (End::AfterBranch(_), _) => run.until_outside().await.then_some(())?,
        // The game may go straight from one loop into the next, with room for set-up between them.
        (_, Some(_))
            if run.is_inside() && paused_at(&run.machine) == Some(route.end.region().first()) => {}
        (_, Some(work)) => (run, entries) = last_entry(run, work).await?,
        (_, None) => (!run.is_inside() && run.until_entry().await).then_some(())?,
    }
    if is_detour(route, &run.machine) {
        return None;
    }
    let (coverage, draws) = stop_recording(&mut run.machine);
    Some(Observation {
        entries,
        coverage,
        draws,
        work: work_of(&start)..work_of(&run.machine),
        end_of_inputs: end_frame,
        withheld: Vec::new(),
        start: SharedMachine::new(start),
        end: SharedMachine::new(run.machine),
    })
}

/// The run at its last entry to the watched region before this much work, and the count of entries.
async fn last_entry(mut run: Run, work: u64) -> Option<(Run, usize)> {
    let end_work = std::mem::replace(&mut run.end_work, work);
    let mut last = None;
    let mut count = 0;
    while run.until_entry().await {
        count += 1;
        last = Some(Run { end_work, ..run.clone() });
    }
    Some((last?, count))
}

/// Whether the game has only jumped out of its loop and back into the middle of it.
fn is_detour(route: &Route, end: &Machine) -> bool {
    let is_same_loop = |region: &Region| route.end == End::AtLoop(region.clone());
    let entry = end.vm.crossing().map(|crossing| crossing.statement);
    route
        .from
        .as_ref()
        .is_some_and(|from| is_same_loop(from) && entry != Some(from.statements.start))
}

fn work_of(machine: &Machine) -> u64 {
    machine.vm.crossing().map_or(machine.work(), |crossing| crossing.work)
}

/// The statement that a paused machine is about to run.
pub fn paused_at(machine: &Machine) -> Option<StatementId> {
    machine.vm.crossing().and(machine.vm.stack().pop())
}

/// Starts noting the statements that run and the numbers that they draw, which repeat the earlier
/// ones. A paused machine is past the probe of its first statement.
pub fn start_recording(machine: &mut Machine, earlier: Draws) {
    let mut coverage = Coverage::default();
    if let Some(id) = paused_at(machine)
        && let Some(program) = machine.vm.program(id.slot)
    {
        coverage.insert(program.routines[id.routine].body[id.statement].fingerprint);
    }
    machine.vm.start_coverage(coverage);
    let mut tape = DrawTape::new(earlier);
    tape.move_to(&machine.vm.stack());
    machine.hardware.draw_tape = Some(Box::new(tape));
}

pub fn stop_recording(machine: &mut Machine) -> (Coverage, Rc<Draws>) {
    let draws = machine.hardware.draw_tape.take().map(|tape| tape.into_draws());
    (machine.vm.take_coverage(), Rc::new(draws.unwrap_or_default()))
}

impl Observation {
    /// This observation with a start on the new text, and with its random numbers moved there.
    pub fn moved(&self, start: Machine, revisions: &Revisions) -> Observation {
        let draws = self.draws.moved(|id| revisions.find_drawing_statement(id));
        Observation { start: SharedMachine::new(start), draws: Rc::new(draws), ..self.clone() }
    }

    /// What the stretch has changed, but of sprites only those that it has made anew. `None` if that is
    /// too much to tell, as after XSCREEN.
    pub fn remade_parts(&self) -> Option<Vec<Part>> {
        let [start, end] = [&self.start, &self.end].map(|it| &it.machine);
        let mut report = Report::default();
        let hardware = Change::new(&start.hardware, &end.hardware);
        start.hardware.clone().merge(hardware, &mut report).ok()?;
        let screens = || end.hardware.video.screens.iter().zip(&start.hardware.video.screens);
        let is_remade = |number| screens().any(|(a, b)| a.sprites.has_remade(number, &b.sprites));
        report.changed.retain(|part| !matches!(part, Part::Sprite(_)));
        report.changed.extend((0..SPRITE_COUNT).filter(|&it| is_remade(it)).map(Part::Sprite));
        let variables = end.vm.differences_from(&start.vm).into_iter();
        Some(variables.map(|it| Part::Variable(it.name)).chain(report.changed).collect())
    }

    /// Whether the stretch has run a statement that passes a test.
    pub fn has_run(&self, test: impl Fn(&Action) -> bool) -> bool {
        let programs = (0..SLOTS).filter_map(|slot| self.end.machine.vm.program(slot));
        let mut all = programs.flat_map(|it| &it.routines).flat_map(|routine| &routine.body);
        all.any(|it| self.coverage.may_contain(it.fingerprint) && test(&it.kind))
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        self.start.measure(footprint);
        self.end.measure(footprint);
        footprint.shared(&self.draws, self.draws.bytes());
    }
}

/// A machine paused at the top of the pass of its loop that it is in at `frame`, if that pass began
/// after the checkpoint.
pub async fn top_of_pass(
    checkpoint: &Machine,
    present_loop: &Region,
    frame: u64,
    inputs: &Inputs,
) -> Option<Machine> {
    let mut machine = Some(checkpoint).filter(|it| it.frame() < frame)?.clone();
    machine.vm.set_probes(EVERYWHERE).ok()?;
    let mut run = Run::up_to(frame, machine, inputs);
    let first = present_loop.statements.start;
    run.watch(&Region { statements: first..first + 1, ..present_loop.clone() });
    last_entry(run, u64::MAX).await.map(|(run, _)| run.machine)
}
