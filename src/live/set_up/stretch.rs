//! One stretch of set-up, as the journal keeps it.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

use super::observation::{Observation, observe};
use super::rebase::Postponed;
use super::run::Inputs;
use crate::basic::{Cue, Region, StatementId};
use crate::footprint::Footprint;
use crate::live::task::pause;
use crate::machine::Machine;

/// How much work and how many frames may lie between a stretch and a checkpoint that it shares.
const MOST_SHARED_WORK: u64 = 30_000_000;
const MOST_SHARED_FRAMES: u64 = 4000;

/// A machine that many snapshots share, and that is measured once.
pub struct SharedMachine {
    pub machine: Machine,
    footprint: Footprint,
}

impl SharedMachine {
    pub fn new(machine: Machine) -> Rc<SharedMachine> {
        let mut footprint = Footprint::default();
        machine.measure(&mut footprint);
        Rc::new(SharedMachine { machine, footprint })
    }

    pub fn measure(self: &Rc<Self>, footprint: &mut Footprint) {
        footprint.shared(self, self.footprint.own_bytes);
        footprint.blocks.extend(&self.footprint.blocks);
    }
}

/// Where a stretch begins.
#[derive(Clone)]
pub enum Start {
    /// Wherever the program was when the stretch's first frame began.
    FirstFrame,
    /// On leaving a loop.
    After(Region),
    /// On entering a branch, for the last time before this much work had been done.
    In(Region, u64),
}

/// Where a stretch ends.
#[derive(Clone, PartialEq)]
pub enum End {
    /// On entering a loop.
    AtLoop(Region),
    /// On reaching a statement. The program was there, outside any loop, when it was edited.
    AtStatement(Region),
    /// On leaving the branch that it began in.
    AfterBranch(Region),
}

impl End {
    pub fn is_branch(&self) -> bool {
        matches!(self, End::AfterBranch(_))
    }

    pub fn region(&self) -> &Region {
        let (End::AtLoop(region) | End::AtStatement(region) | End::AfterBranch(region)) = self;
        region
    }
}

/// The way that a stretch takes. A later stretch that takes the same way replaces it.
#[derive(Clone, PartialEq)]
pub struct Route {
    /// Whether it begins with the program's first statement.
    pub is_start_up: bool,
    /// Why it is taken for set-up, if it is a branch inside a loop.
    pub cue: Option<Cue>,
    /// The stack of the statement that has that cue. It tells the subroutines of an ON GOSUB apart.
    pub cue_stack: Vec<StatementId>,
    /// The loop that the game was in before.
    pub from: Option<Region>,
    /// Where it was first seen outside that loop.
    pub exit: Option<StatementId>,
    pub end: End,
}

impl Route {
    /// Whether it is one call of a set-up routine. The code around the call is play.
    pub fn is_call(&self) -> bool {
        matches!(self.cue, Some(Cue::Entry | Cue::InnerEntry))
    }

    /// Whether it leads from inside a loop to one of that loop's inner loops.
    pub fn lies_within(&self, outer: &Region) -> bool {
        let end = self.end.region();
        end != outer
            && outer.encloses(end)
            && self.from.as_ref().is_some_and(|from| outer.encloses(from))
    }
}

/// What was noted of a stretch while the game ran. It is enough to find the stretch again.
pub struct Sighting {
    /// A machine from which the logged inputs alone lead to the first frame.
    pub checkpoint: Rc<SharedMachine>,
    /// A later such machine, for as long as some snapshot holds it.
    pub nearer: Weak<SharedMachine>,
    pub frames: std::ops::Range<u64>,
    /// How much work those frames did.
    pub work: u64,
    pub start: Start,
    /// The stretch ends with the last entry to its loop before this much work had been done.
    /// Without it, the stretch ends with the first entry.
    pub end_work: Option<u64>,
}

/// What a stretch's observation is to be made from.
pub enum Evidence {
    Sighted(Sighting),
    Postponed(Box<Postponed>),
}

pub struct Stretch {
    pub route: Route,
    /// Whether a loading statement ran in it.
    pub has_loads: bool,
    /// Whether it has replaced an earlier stretch that took the same way.
    pub is_repeat: bool,
    /// `None` if it has been run again on an edited text, and so has always had its observation.
    evidence: Option<Evidence>,
    /// Found when an edit needs it. It holds `None` if no set-up ran after all.
    observation: OnceCell<Option<Observation>>,
}

impl Stretch {
    pub fn sighted(route: Route, has_loads: bool, sighting: Sighting) -> Stretch {
        let evidence = Some(Evidence::Sighted(sighting));
        Stretch { route, has_loads, is_repeat: false, evidence, observation: OnceCell::new() }
    }

    /// This stretch as it runs on an edited text.
    pub fn rebased(&self, route: Route, observation: Observation) -> Stretch {
        Stretch { route, evidence: None, observation: Some(observation).into(), ..*self }
    }

    /// This stretch on an edited text that makes it run no differently.
    pub fn postponed(&self, route: Route, postponed: Postponed) -> Stretch {
        let evidence = Some(Evidence::Postponed(Box::new(postponed)));
        Stretch { route, evidence, observation: OnceCell::new(), ..*self }
    }

    /// Makes do with an earlier stretch's checkpoint, if that is near, or else makes its own the one to
    /// share. Otherwise the stretches of one snapshot would keep many dropped snapshots in memory.
    pub fn share_checkpoint(&mut self, shared: &mut Weak<SharedMachine>) {
        let Some(Evidence::Sighted(Sighting { checkpoint, .. })) = &mut self.evidence else {
            return;
        };
        let is_near = |earlier: &Rc<SharedMachine>| {
            checkpoint.machine.work() <= earlier.machine.work() + MOST_SHARED_WORK
                && checkpoint.machine.frame() <= earlier.machine.frame() + MOST_SHARED_FRAMES
        };
        match shared.upgrade().filter(is_near) {
            Some(earlier) => *checkpoint = earlier,
            None => *shared = Rc::downgrade(checkpoint),
        }
    }

    pub async fn observation(&self, inputs: &Inputs) -> Option<&Observation> {
        if self.observation.get().is_none() {
            self.keep_observation(self.observe(inputs).await);
        }
        self.observed()
    }

    /// Its observation, if that has been made.
    pub fn observed(&self) -> Option<&Observation> {
        self.observation.get()?.as_ref()
    }

    /// Its evidence, if it has yet to be observed.
    pub fn unobserved(&self) -> Option<&Evidence> {
        self.evidence.as_ref().filter(|_| self.observation.get().is_none())
    }

    pub async fn observe(&self, inputs: &Inputs) -> Option<Observation> {
        match self.evidence.as_ref()? {
            Evidence::Sighted(sighting) => observe(sighting, &self.route, inputs).await,
            Evidence::Postponed(postponed) => {
                pause().await;
                postponed.observe()
            }
        }
    }

    pub fn keep_observation(&self, observation: Option<Observation>) {
        self.observation.get_or_init(|| observation);
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        match &self.evidence {
            Some(Evidence::Sighted(sighting)) => sighting.checkpoint.measure(footprint),
            Some(Evidence::Postponed(postponed)) => postponed.measure(footprint),
            None => {}
        }
        if let Some(observation) = self.observed() {
            observation.measure(footprint);
        }
    }
}
