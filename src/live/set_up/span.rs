//! The frames since a game was last seen playing, and the stretches of set-up that they hold.

use std::rc::Rc;

use super::regions::{
    branches_within, dispatching_call, enclosing_loops, entering_call, innermost_branch,
    is_latch_in_play, whole_routine,
};
use super::stretch::{End, Route, SharedMachine, Sighting, Start, Stretch};
use crate::basic::{Cue, Load, Region, Sightings, StatementId, Vm};
use crate::machine::Machine;

/// Where the program was when a span began.
#[derive(Clone)]
pub enum Origin {
    Beginning,
    /// Playing, in this loop.
    Loop(Rc<Region>),
    /// With this stack, and not known to be playing. An event has interrupted it.
    Elsewhere(Vec<StatementId>),
}

impl Origin {
    pub fn of(machine: &Machine, present_loop: Option<Rc<Region>>) -> Origin {
        present_loop.map_or_else(|| Origin::Elsewhere(machine.vm.stack()), Origin::Loop)
    }

    pub fn region(&self) -> Option<&Rc<Region>> {
        if let Origin::Loop(region) = self { Some(region) } else { None }
    }
}

#[derive(Clone)]
pub struct Span {
    pub origin: Origin,
    pub checkpoint: Rc<SharedMachine>,
    first_frame: u64,
    /// The work that its frames have done.
    pub work: u64,
    /// Where the program was first seen outside its origin's loop.
    exit: Option<StatementId>,
    /// The loops in which it has waited since. It is watching the last.
    visits: Vec<Visit>,
    pub loads: Vec<Load>,
    pub waits: u32,
}

/// A loop in which the program has waited. It is play only once the program goes round it: an
/// outer loop may hold a WAIT on the way to the real game loop.
#[derive(Clone)]
struct Visit {
    region: Rc<Region>,
    /// The work that had been done at the first wait.
    work: u64,
    has_repeated: bool,
    has_left: bool,
}

impl Span {
    pub const MOST_LOADS: usize = 64;

    pub fn new(origin: Origin, checkpoint: Rc<SharedMachine>, first_frame: u64) -> Span {
        let (visits, loads) = Default::default();
        Span { origin, checkpoint, first_frame, work: 0, exit: None, visits, loads, waits: 0 }
    }

    /// Takes a later checkpoint, if the span does not begin before it.
    pub fn offer_checkpoint(&mut self, checkpoint: &Rc<SharedMachine>) {
        if checkpoint.machine.frame() <= self.first_frame {
            self.checkpoint = checkpoint.clone();
        }
    }

    pub fn is_at_beginning(&self, machine: &Machine) -> bool {
        matches!(self.origin, Origin::Beginning) && self.first_frame == machine.frame()
    }

    /// Adds what was seen in a frame.
    pub fn add(&mut self, sightings: &Sightings) {
        match self.visits.last_mut() {
            Some(visit) => {
                visit.has_repeated |= sightings.has_repeated;
                visit.has_left |= sightings.exit.is_some();
            }
            None => self.exit = self.exit.or(sightings.exit),
        }
        for load in &sightings.loads {
            let is_new = self.loads.iter().all(|earlier| earlier.stack != load.stack);
            if is_new && self.loads.len() < Span::MOST_LOADS {
                self.loads.push(load.clone());
            }
        }
    }

    /// The loop that the program has gone round and, in this frame, left before its second wait there.
    /// That was play all the same.
    pub fn brief_play(&self, sightings: &Sightings) -> Option<Rc<Region>> {
        let visit = self.visits.last().filter(|it| !it.has_left && sightings.exit.is_some())?;
        (visit.has_repeated || sightings.has_repeated).then(|| visit.region.clone())
    }

    /// Notes a wait in a loop, and returns whether the program is now known to be playing there.
    pub fn is_playing_in(&mut self, region: &Rc<Region>, machine: &mut Machine) -> bool {
        match self.visits.last() {
            None if self.exit.is_none() && self.origin.region() == Some(region) => return true,
            Some(visit) if visit.region == *region && !visit.has_left => return visit.has_repeated,
            _ => {}
        }
        // A program that keeps coming back to a loop is playing, even if it never goes round it.
        let has_come_back = self.visits.iter().any(|visit| visit.region == *region);
        let work = machine.work();
        self.visits.push(Visit {
            region: region.clone(),
            work,
            has_repeated: has_come_back,
            has_left: false,
        });
        machine.vm.watch(Some(region.clone()));
        has_come_back
    }

    /// The loop in which the program last waited, if it is still there.
    pub fn present_loop(&self, machine: &Machine) -> Option<Rc<Region>> {
        let region = match self.visits.last() {
            Some(visit) => Some(&visit.region).filter(|_| !visit.has_left),
            None => self.origin.region().filter(|_| self.exit.is_none()),
        };
        region.filter(|region| region.contains(&machine.vm.stack())).cloned()
    }

    /// The stretches of set-up from the start of the span until now.
    pub fn stretches(&self, machine: &Machine) -> Vec<Stretch> {
        let mut stretches = Vec::new();
        if self.first_frame < machine.frame() {
            stretches.extend(self.way_between_loops(machine));
            stretches.extend(self.loading_branches(machine));
        }
        stretches
    }

    fn sighting(&self, start: Start, end_work: Option<u64>, machine: &Machine) -> Sighting {
        let frames = self.first_frame..machine.frame();
        let nearer = Rc::downgrade(&self.checkpoint);
        Sighting {
            checkpoint: self.checkpoint.clone(),
            nearer,
            frames,
            work: self.work,
            start,
            end_work,
        }
    }

    /// The stretch that led from the origin to where the program is, unless it is still there.
    fn way_between_loops(&self, machine: &Machine) -> Option<Stretch> {
        let from = self.origin.region().map(|region| &**region);
        let (end, end_work) = match self.visits.last() {
            None if from.is_some() && self.exit.is_none() => return None,
            Some(visit) if !visit.has_left => {
                (End::AtLoop((*visit.region).clone()), Some(visit.work))
            }
            _ => (unfinished_end(machine, from)?, None),
        };
        let target = end.region();
        let start = match (&self.origin, end_work) {
            (Origin::Elsewhere(stack), _) if target.contains(stack) => return None,
            (Origin::Beginning | Origin::Elsewhere(_), _) => Start::FirstFrame,
            (Origin::Loop(from), Some(work))
                if self.exit.is_none() && **from != *target && from.encloses(target) =>
            {
                let stack = target.stack_at_entry();
                let branch =
                    branches_within(&machine.vm, &stack, from).find(|it| it.encloses(target));
                branch.map_or(Start::FirstFrame, |branch| Start::In(branch, work))
            }
            (Origin::Loop(from), _) => Start::After((**from).clone()),
        };
        let is_start_up = matches!(self.origin, Origin::Beginning);
        let route = Route {
            is_start_up,
            cue: None,
            cue_stack: Vec::new(),
            from: from.cloned(),
            exit: self.exit,
            end,
        };
        Some(Stretch::sighted(
            route,
            !self.loads.is_empty(),
            self.sighting(start, end_work, machine),
        ))
    }

    /// A loop may set a scene up without being left, in a branch or a call that has a [`Cue`].
    fn loading_branches(&self, machine: &Machine) -> Vec<Stretch> {
        let mut branches: Vec<(Region, &Load)> = Vec::new();
        // An inner entry counts only where no other cue has made its call a part of set-up.
        let (inner, others): (Vec<_>, Vec<_>) =
            self.loads.iter().partition(|load| load.cue == Cue::InnerEntry);
        for load in others.into_iter().chain(inner) {
            if branches.iter().all(|(other, ..)| !other.contains(&load.stack))
                && let Some(branch) = self.branch_of(load, &machine.vm)
            {
                branches.retain(|(other, ..)| !branch.encloses(other));
                branches.push((branch, load));
            }
        }
        let stretch = |(branch, load): (Region, &Load)| {
            let route = Route {
                is_start_up: false,
                cue: Some(load.cue),
                cue_stack: load.stack.clone(),
                from: None,
                exit: None,
                end: End::AfterBranch(branch.clone()),
            };
            let sighting = self.sighting(Start::In(branch, load.work), None, machine);
            Stretch::sighted(route, true, sighting)
        };
        branches.into_iter().map(stretch).collect()
    }

    /// The code around a statement with a cue that is set-up, if any is.
    fn branch_of(&self, load: &Load, vm: &Vm) -> Option<Region> {
        let Load { cue, stack, .. } = load;
        let present = self.visits.last().map(|visit| &visit.region);
        let around =
            present.into_iter().chain(self.origin.region()).filter(|it| it.contains(stack));
        let innermost = around.max_by_key(|it| (it.depth(), it.statements.start));
        // A loop may reach its scenes with GOTO, and they may lie outside it.
        let beside_loop =
            || whole_routine(vm, self.origin.region()?).filter(|_| *cue == Cue::SceneChange);
        let outer = &innermost.map(|it| (**it).clone()).or_else(beside_loop)?;
        let branch =
            innermost_branch(vm, stack, outer).or_else(|| dispatching_call(vm, stack, outer))?;
        match cue {
            Cue::Latch if is_latch_in_play(vm, stack, outer) => None,
            Cue::Entry | Cue::InnerEntry => entering_call(stack, outer),
            _ => Some(branch),
        }
    }
}

/// Where set-up is taken to end while the program has not yet waited in a loop: at the outermost
/// loop that it has entered, which may be a game loop without VSYNC, or else where it is.
fn unfinished_end(machine: &Machine, from: Option<&Region>) -> Option<End> {
    let stack = machine.vm.stack();
    let statement = stack.last()?.statement;
    let loops = enclosing_loops(&machine.vm, &stack).map(|each| each.region);
    let entered = loops.filter(|region| from.is_none_or(|from| !region.encloses(from))).last();
    Some(entered.map_or_else(
        || End::AtStatement(Region::at(&stack, stack.len() - 1, statement..statement + 1)),
        |region| End::AtLoop((*region).clone()),
    ))
}
