//! Finds the next or the previous statement to pause at.

use std::ops::Range;
use std::rc::Rc;

use super::breakpoints::Breakpoints;
use super::frame_copy::FrameCopy;
use super::past::Past;
use super::{PauseReason, evaluate_in};
use crate::basic::StepFilter;
use crate::live::pause;
use crate::machine::Machine;
use crate::session::Direction;

/// How many conditions are tested in one piece of a search's work.
const CONDITIONS_A_PIECE: usize = 16;
/// A search backwards plays stretches of frames that grow up to this length.
const LONGEST_STRETCH: u64 = 4096;

/// A search ends at a breakpoint, or at a statement with at most `depth` routines pending.
pub struct Goal {
    pub depth: usize,
    pub breakpoints: Rc<Breakpoints>,
}

/// A place to search from: before a step of a frame. Step 0 is before the whole frame.
#[derive(Clone)]
pub struct Position {
    pub frame: u64,
    pub step: u64,
    /// A copy that is about to run that frame, if one is at hand.
    pub start: Option<FrameCopy>,
}

/// A step that a search has found.
#[derive(Clone)]
pub struct Found {
    /// A copy that is about to run the step's frame.
    pub start: FrameCopy,
    pub step: u64,
    pub reason: PauseReason,
}

pub enum Outcome {
    Found(Box<Found>),
    /// A search forwards has reached the present. It may have a copy of that, with probes.
    Present(Option<Box<Machine>>),
    /// A search backwards has reached the start of the history.
    Start,
}

impl From<Option<Found>> for Outcome {
    fn from(found: Option<Found>) -> Outcome {
        found.map_or(Outcome::Start, |found| Outcome::Found(found.into()))
    }
}

/// Searches the steps after `step` of a frame, and then the frames up to the present.
pub async fn forwards(past: &Past, goal: &Goal, mut start: FrameCopy, mut step: u64) -> Outcome {
    loop {
        let (found, end) = goal.find_in(&start, step + 1..u64::MAX, Direction::Forward).await;
        if found.is_some() {
            return found.into();
        }
        if end.frame() >= past.present {
            let is_reusable = end.is_running() && !past.has_event_before(end.frame());
            return Outcome::Present(is_reusable.then(|| end.into()));
        }
        start = past.copy_after(end).await;
        step = 0;
    }
}

pub async fn backwards(past: &Past, goal: &Goal, from: &Position) -> Option<Found> {
    last_before(past, from, 0, async |start, steps| {
        goal.find_in(start, steps, Direction::Backward).await
    })
    .await
}

/// The last thing that `find` finds before a position, going no further back than a frame. `find`
/// looks at some steps of one frame, and also gives the machine after that frame.
pub async fn last_before<T>(
    past: &Past,
    from: &Position,
    first_frame: u64,
    find: impl AsyncFn(&FrameCopy, Range<u64>) -> (Option<T>, Machine),
) -> Option<T> {
    if let Some(start) = &from.start
        && let (Some(found), _) = find(start, 0..from.step).await
    {
        return Some(found);
    }
    // Frames run only forwards, so each stretch is played from its start.
    let mut end = from.frame;
    let mut length = 1;
    while end > first_frame {
        let mut start = past.copy_at(end.saturating_sub(length).max(first_frame)).await;
        let stretch = start.frame..end;
        if stretch.is_empty() {
            break;
        }
        let mut last = None;
        loop {
            let (found, after) = find(&start, 0..u64::MAX).await;
            last = found.or(last);
            if after.frame() >= stretch.end {
                break;
            }
            start = past.copy_after(after).await;
        }
        if last.is_some() {
            return last;
        }
        end = stretch.start;
        length = LONGEST_STRETCH.min(4 * length);
    }
    None
}

impl Goal {
    /// The first or the last of a frame's steps that meets the goal, and the machine after the frame.
    async fn find_in(
        &self,
        start: &FrameCopy,
        steps: Range<u64>,
        direction: Direction,
    ) -> (Option<Found>, Machine) {
        let targets = self.breakpoints.targets(&start.machine.vm);
        let mut filter =
            StepFilter { depth: self.depth, statements: targets.keys().copied().collect() };
        let (mut noted, end) = start.survey(filter.clone());
        // USE or EXEC may have brought in a program with breakpoints of its own.
        let later_targets = self.breakpoints.targets(&end.vm);
        if later_targets != targets {
            filter.statements.extend(later_targets.keys());
            filter.statements.sort();
            noted = start.survey(filter).0;
        }

        let mut shallow = noted.by_depth.into_iter().filter(|step| steps.contains(step));
        let (nearest, nearer) = if direction == Direction::Forward {
            let first = shallow.next();
            (first, steps.start..first.unwrap_or(steps.end))
        } else {
            let last = shallow.next_back();
            (last, last.map_or(steps.start, |last| last + 1)..steps.end)
        };
        let mut found = nearest.map(|step| (step, PauseReason::Step));
        noted.by_statement.retain(|step| nearer.contains(step));
        let mut copy = None;
        for (count, step) in (1..).zip(noted.by_statement) {
            let copy = copy.get_or_insert_with(|| start.clone());
            copy.run_to(step);
            if let Some(reason) = self.reason_to_break(&copy.machine) {
                found = Some((step, reason));
                if direction == Direction::Forward {
                    break;
                }
            }
            if count % CONDITIONS_A_PIECE == 0 {
                pause().await;
            }
        }
        (found.map(|(step, reason)| Found { start: start.clone(), step, reason }), end)
    }

    fn reason_to_break(&self, paused: &Machine) -> Option<PauseReason> {
        let stack = paused.vm.stack();
        let targets = self.breakpoints.targets(&paused.vm);
        let condition = targets.get(stack.last()?)?;
        if condition.is_empty() {
            return Some(PauseReason::Breakpoint);
        }
        match evaluate_in(paused, stack.len() - 1, condition) {
            Ok(value) => value.is_true.then_some(PauseReason::Breakpoint),
            Err(error) => Some(PauseReason::BadCondition(error)),
        }
    }
}
