//! Notes each stretch of set-up as a game runs.

use std::rc::{Rc, Weak};

use super::observation::top_of_pass;
use super::rebase::{CaughtUp, Rebased};
use super::regions::{
    EnclosingLoop, enclosing_loops, innermost_branch, location, reads_in_each_pass,
};
use super::run::Inputs;
use super::span::{Origin, Span};
use super::stretch::{End, SharedMachine, Stretch};
use crate::basic::{Load, Probes, Region, StatementId, Vm};
use crate::footprint::Footprint;
use crate::live::Refusal;
use crate::live::dropped::DroppedCount;
use crate::live::revision::Revisions;
use crate::live::text::landmarks::{self, Purpose};
use crate::machine::Machine;

/// Beyond this many, a stretch is forgotten. The first, which is start-up, never is.
const MOST_STRETCHES: usize = 16;
/// A loading statement that runs in this many passes in a row is part of play.
const REGULAR_PASSES: u32 = 3;
/// A program that waits this many times in no loop that the text shows is playing all the same.
const MOST_WAITS_IN_SET_UP: u32 = 600;
/// The checkpoint is renewed after this many frames, if no snapshot has renewed it.
const CHECKPOINT_FRAMES: u64 = 1000;

#[derive(Clone)]
pub struct Journal {
    /// Oldest first.
    stretches: Vec<Rc<Stretch>>,
    /// A recent copy of the machine. Only frames have come after it, and no events.
    checkpoint: Rc<SharedMachine>,
    /// The checkpoint before it, for as long as some snapshot holds that.
    earlier_checkpoint: Weak<SharedMachine>,
    /// The checkpoint that the latest stretches share. No event has come after it either.
    shared_checkpoint: Weak<SharedMachine>,
    span: Span,
    /// The work that had been done at the end of the last frame.
    work: u64,
    /// The stack of each loading statement that has run lately.
    recent_loads: Vec<RecentLoad>,
    last_wait: Option<Rc<KnownWait>>,
    /// The numbers that the game has changed, and that an edit has since made set-up agree with.
    /// They are still the game's, until some set-up runs.
    caught_up: Vec<CaughtUp>,
    /// They too are forgotten when some set-up runs, since it might have reset them.
    dropped: Vec<DroppedCount>,
}

/// The loops around a wait, innermost first. They are slow to find, and mostly the same each frame.
struct KnownWait {
    stack: Vec<StatementId>,
    loops: Vec<EnclosingLoop>,
}

#[derive(Clone)]
struct RecentLoad {
    stack: Vec<StatementId>,
    /// In how many passes in a row it has run, before the present one.
    passes: u32,
    has_run_in_this_pass: bool,
}

/// Gives a machine the probes that a journal needs.
pub fn watch_landmarks(machine: &mut Machine) {
    // Compiling again can fail only for routines that are part of the way through a statement.
    machine.vm.set_probes(Probes::AtLandmarks(landmarks::find)).ok();
}

impl Journal {
    /// Starts watching a machine that has yet to run its program's first statement.
    pub fn new(machine: &mut Machine) -> Journal {
        watch_landmarks(machine);
        Journal::resume(machine, Vec::new(), Origin::Beginning)
    }

    fn resume(machine: &mut Machine, stretches: Vec<Rc<Stretch>>, origin: Origin) -> Journal {
        machine.vm.watch(origin.region().cloned());
        let checkpoint = SharedMachine::new(machine.clone());
        Journal {
            stretches,
            span: Span::new(origin, checkpoint.clone(), machine.frame()),
            checkpoint,
            earlier_checkpoint: Weak::new(),
            shared_checkpoint: Weak::new(),
            work: machine.work(),
            recent_loads: Vec::new(),
            last_wait: None,
            caught_up: Vec::new(),
            dropped: Vec::new(),
        }
    }

    pub fn after_frame(&mut self, machine: &mut Machine) {
        let sightings = machine.vm.take_sightings();
        let work_of_frame = machine.work().abs_diff(self.work);
        self.work = machine.work();
        if machine.frame() - self.checkpoint.machine.frame() >= CHECKPOINT_FRAMES {
            self.renew_checkpoint(machine);
        }
        if machine.vm.is_executing() {
            return;
        }
        if let Some(region) = self.span.brief_play(&sightings) {
            self.close_span(machine);
            let checkpoint = self.span.checkpoint.clone();
            self.span = Span::new(Origin::Loop(region), checkpoint, machine.frame() - 1);
        }
        self.note_loads(&sightings.loads);
        self.span.add(&sightings);
        self.span.work += work_of_frame;
        if sightings.has_repeated {
            self.end_pass();
        }
        if work_of_frame > 0 && machine.vm.is_waiting() {
            let stack = machine.vm.stack();
            let waiting_loop = self.waiting_loop(&machine.vm, &stack, &sightings.loads);
            self.note_wait(machine, &stack, waiting_loop);
        }
    }

    /// The loop that a wait belongs to. A loop that only animates or loads is part of set-up.
    fn waiting_loop(
        &mut self,
        vm: &Vm,
        stack: &[StatementId],
        loads: &[Load],
    ) -> Option<Rc<Region>> {
        if self.last_wait.as_ref().is_some_and(|known| known.stack != stack) {
            self.last_wait = None;
        }
        let look_up = || {
            Rc::new(KnownWait {
                stack: stack.to_vec(),
                loops: enclosing_loops(vm, stack).collect(),
            })
        };
        let known = self.last_wait.get_or_insert_with(look_up);
        let is_loading = |region: &Rc<Region>| {
            self.span.origin.region() != Some(region)
                && loads.iter().any(|load| reads_in_each_pass(vm, &load.stack, region))
        };
        let found = known.loops.iter().find(|each| match each.purpose {
            Purpose::Animation => false,
            Purpose::PlayOrLoading => !is_loading(&each.region),
            Purpose::Play => true,
        });
        found.map(|each| each.region.clone())
    }

    fn note_wait(
        &mut self,
        machine: &mut Machine,
        stack: &[StatementId],
        region: Option<Rc<Region>>,
    ) {
        self.span.waits += 1;
        if let Some(region) = region
            && self.span.is_playing_in(&region, machine)
        {
            let is_in_branch = |load: &Load| {
                innermost_branch(&machine.vm, &load.stack, &region)
                    .is_some_and(|it| it.contains(stack))
            };
            if !self.span.loads.iter().any(is_in_branch) {
                self.close_span(machine);
                self.span =
                    Span::new(Origin::Loop(region), self.checkpoint.clone(), machine.frame());
                return;
            }
        }
        if self.span.waits >= MOST_WAITS_IN_SET_UP {
            self.before_event(machine);
            self.after_event(machine);
        }
    }

    fn note_loads(&mut self, loads: &[Load]) {
        for Load { stack, .. } in loads {
            if let Some(recent) = self.recent_loads.iter_mut().find(|it| it.stack == *stack) {
                recent.has_run_in_this_pass = true;
            } else if self.recent_loads.len() < Span::MOST_LOADS {
                let stack = stack.clone();
                self.recent_loads.push(RecentLoad { stack, passes: 0, has_run_in_this_pass: true });
            }
        }
    }

    /// Forgets the loading statements that turn out to run in every pass.
    fn end_pass(&mut self) {
        self.recent_loads.retain(|recent| recent.has_run_in_this_pass);
        for recent in &mut self.recent_loads {
            recent.has_run_in_this_pass = false;
            recent.passes = recent.passes.saturating_add(1);
            if recent.passes >= REGULAR_PASSES {
                self.span.loads.retain(|load| load.stack != recent.stack);
                self.stretches.retain(|stretch| stretch.route.cue_stack != recent.stack);
            }
        }
    }

    fn close_span(&mut self, machine: &Machine) {
        for stretch in self.span.stretches(machine) {
            self.add(stretch);
        }
    }

    fn add(&mut self, mut stretch: Stretch) {
        self.caught_up.clear();
        self.dropped.clear();
        stretch.share_checkpoint(&mut self.shared_checkpoint);
        stretch.is_repeat = self.stretches.iter().any(|older| older.route == stretch.route);
        self.stretches.retain(|older| older.route != stretch.route);
        // Back in an outer loop, what led to the inner ones was an event in play, such as a pause.
        if let End::AtLoop(outer) = &stretch.route.end {
            self.stretches.retain(|older| older.has_loads || !older.route.lies_within(outer));
        }
        if self.stretches.len() >= MOST_STRETCHES {
            // Play makes many small calls, which must not push out the loading of the level.
            let is_small = |older: &Rc<Stretch>| older.route.is_call();
            let oldest = self.stretches.iter().position(is_small).unwrap_or(1);
            self.stretches.remove(oldest);
        }
        self.stretches.push(Rc::new(stretch));
    }

    /// Must come before anything but a frame changes the machine.
    pub fn before_event(&mut self, machine: &Machine) {
        if self.span.is_at_beginning(machine) {
            return;
        }
        self.close_span(machine);
        let origin = Origin::of(machine, self.span.present_loop(machine));
        self.span = Span::new(origin, self.checkpoint.clone(), machine.frame());
    }

    /// Must come after a line from the prompt, or new files, have changed the machine.
    pub fn after_event(&mut self, machine: &mut Machine) {
        *self = if machine.vm.is_watched() {
            Journal::resume(machine, std::mem::take(&mut self.stretches), self.span.origin.clone())
        } else {
            // RUN or CLEAR has thrown away all that the earlier set-up made.
            Journal::resume(machine, Vec::new(), Origin::Beginning)
        };
    }

    /// Whether the program has yet to run its first statement.
    pub(in crate::live) fn is_at_beginning(&self, machine: &Machine) -> bool {
        machine.is_running() && self.span.is_at_beginning(machine)
    }

    pub(in crate::live) fn stretches(&self) -> &[Rc<Stretch>] {
        &self.stretches
    }

    pub(in crate::live) fn caught_up(&self) -> &[CaughtUp] {
        &self.caught_up
    }

    pub(in crate::live) fn dropped(&self) -> &[DroppedCount] {
        &self.dropped
    }

    /// The new version of the loop that the game is in, if it is in one. `patched` must be in it.
    pub(in crate::live) fn find_present_loop(
        &self,
        game: &Vm,
        patched: &Vm,
        revisions: &Revisions,
    ) -> Result<Option<Rc<Region>>, Refusal> {
        let Some(region) = self.span.origin.region() else { return Ok(None) };
        let stack = patched.stack();
        match revisions.find_loop(region).filter(|found| found.contains(&stack)) {
            Some(found) => Ok(Some(Rc::new(found))),
            None => Err(Refusal::PositionInDoubt(location(game))),
        }
    }

    /// The game, paused at the top of the pass of its loop that it is in. There is none if an event
    /// has come since, or if that was long ago.
    pub(in crate::live) async fn top_of_pass(
        &self,
        frame: u64,
        inputs: &Inputs,
    ) -> Option<Machine> {
        let region = self.span.origin.region()?;
        for checkpoint in [Some(self.checkpoint.clone()), self.earlier_checkpoint.upgrade()] {
            if let Some(top) = top_of_pass(&checkpoint?.machine, region, frame, inputs).await {
                return Some(top);
            }
        }
        None
    }

    /// The journal of a machine that an edit has just been merged into.
    pub(in crate::live) fn after_edit(
        machine: &mut Machine,
        rebased: Rebased,
        dropped: Vec<DroppedCount>,
        present_loop: Option<Rc<Region>>,
    ) -> Journal {
        let origin = Origin::of(machine, present_loop);
        Journal {
            caught_up: rebased.caught_up,
            dropped,
            ..Journal::resume(machine, rebased.stretches, origin)
        }
    }

    /// Call it just before a snapshot is taken, so that the two copies share their memory.
    pub fn renew_checkpoint(&mut self, machine: &Machine) {
        if self.checkpoint.machine.frame() < machine.frame() {
            self.earlier_checkpoint = Rc::downgrade(&self.checkpoint);
            self.checkpoint = SharedMachine::new(machine.clone());
            self.span.offer_checkpoint(&self.checkpoint);
        }
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        self.checkpoint.measure(footprint);
        self.span.checkpoint.measure(footprint);
        for stretch in &self.stretches {
            stretch.measure(footprint);
        }
    }
}
