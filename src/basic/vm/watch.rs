//! Watches where a program goes, so that a live edit can tell set-up code from play.
//!
//! The compiler puts a probe before some statements. Probes cost no work, and change nothing that a
//! program can see.

use std::ops::Range;
use std::rc::Rc;

use super::cpu::{Cpu, Flow};
use super::stepping::Stepping;
use super::{Exit, Frame, Host, Vm, Wait};
use crate::basic::code::Code;
use crate::basic::error::Error;
use crate::basic::names::SLOTS;
use crate::basic::probes::{Cue, Probe, Probes};
use crate::basic::tree::Action;

/// How many different loading statements are noted between two calls of `take_sightings`.
const MOST_LOADS: usize = 64;
/// With a probe at every statement, a whole frame may take long. It rests after this much work.
const WORK_BETWEEN_RESTS: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StatementId {
    pub slot: usize,
    pub routine: usize,
    pub statement: usize,
}

/// A run of statements in one call of a routine, together with everything that they call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The statements that led to that call, outermost first.
    pub callers: Vec<StatementId>,
    pub slot: usize,
    pub routine: usize,
    pub statements: Range<usize>,
}

impl Region {
    /// The region of these statements in the routine that is at `depth` in a stack.
    pub fn at(stack: &[StatementId], depth: usize, statements: Range<usize>) -> Region {
        let StatementId { slot, routine, .. } = stack[depth];
        Region { callers: stack[..depth].to_vec(), slot, routine, statements }
    }

    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// Whether a program with this stack is inside the region.
    pub fn contains(&self, stack: &[StatementId]) -> bool {
        stack.get(self.depth()).is_some_and(|&id| self.has(id)) && stack.starts_with(&self.callers)
    }

    pub fn encloses(&self, other: &Region) -> bool {
        let has_end = other.depth() > self.depth() || other.statements.end <= self.statements.end;
        has_end && self.contains(&other.stack_at_entry())
    }

    /// The stack of a program that is at the region's first statement.
    pub fn stack_at_entry(&self) -> Vec<StatementId> {
        [&self.callers[..], &[self.first()]].concat()
    }

    pub fn first(&self) -> StatementId {
        StatementId { slot: self.slot, routine: self.routine, statement: self.statements.start }
    }

    fn has(&self, id: StatementId) -> bool {
        id.slot == self.slot
            && id.routine == self.routine
            && self.statements.contains(&id.statement)
    }
}

/// What the probes have seen.
#[derive(Clone, Default)]
pub struct Sightings {
    /// The first probed statement that ran outside the watched region.
    pub exit: Option<StatementId>,
    /// Whether the region's first statement ran again before that.
    pub has_repeated: bool,
    /// The first run of each loading statement.
    pub loads: Vec<Load>,
}

#[derive(Clone)]
pub struct Load {
    pub cue: Cue,
    pub stack: Vec<StatementId>,
    /// The work that had been done when it began.
    pub work: u64,
}

/// A place inside a frame at which the program is paused, because it has entered or left the
/// watched region, has reached the step that the debugger asked for, or rests.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The statement that is about to run.
    pub statement: usize,
    /// Whether a jump to a label led there.
    pub is_by_goto: bool,
    pub work: u64,
    /// Whether it has paused only to let the window run.
    pub is_rest: bool,
}

/// The statements that have run, by their fingerprints. It may hold a few that have not.
#[derive(Clone, PartialEq)]
pub struct Coverage(Box<[u64; 1 << 10]>);

impl Default for Coverage {
    fn default() -> Coverage {
        Coverage(Box::new([0; _]))
    }
}

impl Coverage {
    pub fn may_contain(&self, fingerprint: u64) -> bool {
        let (word, bit) = Coverage::place(fingerprint);
        self.0[word] & bit != 0
    }

    pub fn insert(&mut self, fingerprint: u64) {
        let (word, bit) = Coverage::place(fingerprint);
        self.0[word] |= bit;
    }

    fn place(fingerprint: u64) -> (usize, u64) {
        ((fingerprint >> 54) as usize, 1 << (fingerprint >> 48 & 63))
    }
}

#[derive(Clone, Default)]
pub(super) struct Watch {
    region: Option<Rc<Region>>,
    is_inside: bool,
    /// Whether the last probed statement was a jump to a label.
    is_after_goto: bool,
    sightings: Sightings,
    crossing: Option<Crossing>,
    coverage: Option<Coverage>,
    /// The work that had been done when the program was last paused.
    work_at_pause: u64,
    /// Only the debugger's copies have one.
    pub stepping: Option<Box<Stepping>>,
}

fn statement_of(code: &Code, frame: &Frame) -> StatementId {
    let function = code.function(frame.variant);
    let statement = function.statement_at(frame.pc);
    StatementId { slot: function.id.slot, routine: function.id.index, statement }
}

impl<H: Host> Cpu<'_, H> {
    /// `unpaid` is the work of earlier statements that a later instruction will pay for.
    #[inline(never)]
    pub(super) fn probe(&mut self, probe: Probe, statement: u32, unpaid: u32) -> Flow {
        let memory = &mut self.memory;
        let Some(watch) = &mut memory.watch else { return Ok(()) };
        let id = self.function.id;
        let here = StatementId { slot: id.slot, routine: id.index, statement: statement as usize };
        let statement = &self.function.routine.body[here.statement];
        let callers = || memory.frames.iter().map(|frame| statement_of(self.code, frame));
        let work = (memory.granted - memory.fuel + i64::from(unpaid)) as u64;

        if let Some(stepping) = &mut watch.stepping {
            if probe == Probe::Step
                && stepping.reach(&self.function.routine, here, memory.frames.len() + 1)
            {
                let statement = here.statement;
                watch.crossing =
                    Some(Crossing { statement, is_by_goto: false, work, is_rest: false });
                return Err(Exit::Wait);
            }
            return Ok(());
        }
        if let Some(coverage) = &mut watch.coverage {
            coverage.insert(statement.fingerprint);
        }
        if probe == Probe::Announce {
            self.host.announce(&Vec::from_iter(callers().chain([here])));
        }
        let loads = &mut watch.sightings.loads;
        if let Probe::Load(cue) = probe
            && loads.len() < MOST_LOADS
            && !loads.iter().any(|load| load.stack.last() == Some(&here))
        {
            loads.push(Load { cue, stack: callers().chain([here]).collect(), work });
        }

        let is_goto =
            matches!(statement.kind, Action::Goto(_) | Action::On { is_gosub: false, .. });
        let is_by_goto = std::mem::replace(&mut watch.is_after_goto, is_goto);
        let depth = memory.frames.len();
        let was_inside = watch.is_inside;
        if let Some(region) = watch.region.as_ref().filter(|region| depth <= region.depth()) {
            watch.is_inside = depth == region.depth()
                && region.has(here)
                && !matches!(statement.kind, Action::Return(_) | Action::Leave)
                && (was_inside || callers().eq(region.callers.iter().copied()));
            if watch.sightings.exit.is_none() {
                watch.sightings.has_repeated |= watch.is_inside && here == region.first();
                watch.sightings.exit = Some(here).filter(|_| !watch.is_inside);
            }
        }
        let has_crossed = watch.is_inside != was_inside;
        let needs_rest = watch.region.is_some() && work > watch.work_at_pause + WORK_BETWEEN_RESTS;
        if matches!(probe, Probe::Step | Probe::Announce) && (has_crossed || needs_rest) {
            watch.work_at_pause = work;
            let statement = here.statement;
            watch.crossing = Some(Crossing { statement, is_by_goto, work, is_rest: !has_crossed });
            return Err(Exit::Wait);
        }
        Ok(())
    }
}

impl Vm {
    /// Compiles the program again with these probes.
    pub fn set_probes(&mut self, probes: Probes) -> Result<(), Error> {
        let old_code = self.code.clone();
        Rc::make_mut(&mut self.code).set_probes(probes);
        self.recompile().inspect_err(|_| self.code = old_code)
    }

    /// The landmarks that have this cue.
    pub fn statements_with(&self, cue: Cue) -> Vec<StatementId> {
        let mut found = Vec::new();
        for slot in 0..SLOTS {
            for (routine, probes) in self.code.landmarks(slot).into_iter().flatten().enumerate() {
                let statements =
                    (0..probes.len()).filter(|&at| probes[at] == Some(Probe::Load(cue)));
                found.extend(statements.map(|statement| StatementId { slot, routine, statement }));
            }
        }
        found
    }

    /// Where each pending routine of the program is, outermost first.
    pub fn stack(&self) -> Vec<StatementId> {
        let frames = &self.memory.frames[..self.program_depth()];
        let mut stack: Vec<StatementId> =
            frames.iter().map(|frame| statement_of(&self.code, frame)).collect();
        if let (Some(top), Some(crossing)) = (stack.last_mut(), self.crossing()) {
            top.statement = crossing.statement;
        }
        stack
    }

    /// Whether the program is in VSYNC, WAIT or a builtin that waits for the player.
    pub fn is_waiting(&self) -> bool {
        !matches!(self.memory.wait, Wait::Nothing)
    }

    /// Starts watching a region, or only the loading statements.
    pub fn watch(&mut self, region: Option<Rc<Region>>) {
        // A program that has yet to run its first statement is inside nothing.
        let has_begun = self.memory.frames.first().is_some_and(|frame| frame.pc > 0)
            || self.crossing().is_some();
        let is_inside =
            has_begun && region.as_ref().is_some_and(|region| region.contains(&self.stack()));
        let watch = self.memory.watch.get_or_insert_default();
        watch.region = region;
        watch.is_inside = is_inside;
        watch.sightings = Sightings::default();
    }

    /// RUN and CLEAR end the watching.
    pub fn is_watched(&self) -> bool {
        self.memory.watch.is_some()
    }

    pub fn is_inside_watched_region(&self) -> bool {
        self.memory.watch.as_ref().is_some_and(|watch| watch.is_inside)
    }

    pub fn take_sightings(&mut self) -> Sightings {
        let watch = self.memory.watch.as_mut();
        watch.map(|watch| std::mem::take(&mut watch.sightings)).unwrap_or_default()
    }

    /// Starts noting which statements run.
    pub fn start_coverage(&mut self, coverage: Coverage) {
        self.memory.watch.get_or_insert_default().coverage = Some(coverage);
    }

    pub fn take_coverage(&mut self) -> Coverage {
        self.memory.watch.as_mut().and_then(|watch| watch.coverage.take()).unwrap_or_default()
    }

    /// Where the program is paused, if it is.
    pub fn crossing(&self) -> Option<Crossing> {
        self.memory.watch.as_ref()?.crossing
    }

    /// Goes on with the frame in which the program was paused.
    pub fn continue_frame<H: Host>(&mut self, host: &mut H) {
        self.memory.watch.get_or_insert_default().crossing = None;
        // The budget is not tested here, since a program that had not paused would not test it.
        if self.run_until_exit(host).is_continue() {
            self.run(host);
        }
    }

    /// Makes a paused program go on from another statement of its routine. An edit must be followed
    /// by this, since it does not move the crossing.
    pub fn move_pause_to(&mut self, statement: usize) {
        let watch = self.memory.watch.get_or_insert_default();
        if let (Some(crossing), Some(frame)) = (&mut watch.crossing, self.memory.frames.last_mut())
        {
            crossing.statement = statement;
            frame.pc = self.code.function(frame.variant).statements[statement];
        }
    }
}
