//! Finds the statement that last changed a value.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::PauseReason;
use super::frame_copy::FrameCopy;
use super::past::Past;
use super::search::{Found, Goal, Position, backwards, last_before};
use crate::basic::{Datum, Type, Value, VariablePath};
use crate::chips::picking::SpriteId;
use crate::live::pause;
use crate::machine::Machine;

/// This many frames are searched statement by statement before the snapshots are looked at.
const RECENT_FRAMES: u64 = 60;
/// How many statements run in one piece of the work.
const STEPS_A_PIECE: u64 = 512;

/// Something that can be asked when it last changed.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A variable or an element that holds a number or a string.
    Variable(VariablePath),
    /// A sprite's x and y.
    SpritePosition(SpriteId),
}

/// What a subject holds. It is empty while the subject does not exist.
type Reading = [Option<Datum>; 2];

impl Subject {
    fn read(&self, machine: &Machine) -> Reading {
        match self {
            Subject::Variable(path) => [machine.vm.datum_at(path), None],
            &Subject::SpritePosition(id) => match sprite_position(machine, id) {
                Some(position) => {
                    position.map(|it| Some(Datum::Number(Value::number_as(Type::Real, it))))
                }
                None => [None, None],
            },
        }
    }
}

/// Where a sprite is, if it is in use.
pub fn sprite_position(machine: &Machine, id: SpriteId) -> Option<[f64; 2]> {
    let sprites = &machine.hardware.video.screens[id.screen].sprites;
    Some(sprites.slot(id.number).filter(|_| sprites.is_used(id.number))?.position)
}

pub struct ChangeSearch {
    subject: Subject,
    now: Reading,
}

/// The last place at which the subject held something else, and how the program stood just after.
struct Difference {
    start: FrameCopy,
    step: u64,
    depth_after: usize,
    is_waiting_after: bool,
}

impl ChangeSearch {
    pub fn new(subject: Subject, machine: &Machine) -> ChangeSearch {
        ChangeSearch { now: subject.read(machine), subject }
    }

    /// Snapshots lead quickly to an old change, which is put in `likely`. They cannot show a later
    /// change that was undone before the next snapshot, so the frames since are then searched too.
    pub async fn run(
        &self,
        past: &Past,
        from: &Position,
        likely: &Cell<Option<Found>>,
    ) -> Option<Found> {
        let recent = from.frame.saturating_sub(RECENT_FRAMES);
        if let Some(found) = self.search(past, from, recent).await {
            return Some(found);
        }
        let before = |frame| Position { frame, step: 0, start: None };
        let Some(frames) = self.bisect(past, recent).await else {
            return self.search(past, &before(recent), 0).await;
        };
        let early = self.search(past, &before(frames.end), frames.start).await;
        likely.set(early.clone());
        self.search(past, &before(recent), frames.end).await.or(early)
    }

    /// Frames that begin with another value and end with the present one, as few as snapshots can tell.
    async fn bisect(&self, past: &Past, end: u64) -> Option<Range<u64>> {
        let first = past.snapshot(0).await;
        if end == 0 || self.subject.read(&first.machine) == self.now {
            return None;
        }
        let mut frames = 0..end;
        // No snapshot lies after the start of the frames and up to this one.
        let mut searched = 0;
        while searched + 1 < frames.end {
            let middle = searched.midpoint(frames.end);
            let snapshot = past.snapshot(middle).await;
            if !(frames.start + 1..=middle).contains(&snapshot.frame()) {
                searched = middle;
            } else if self.subject.read(&snapshot.machine) == self.now {
                frames.end = snapshot.frame();
            } else {
                frames.start = snapshot.frame();
                searched = middle;
            }
        }
        // The gap between two snapshots is far quicker to narrow by whole frames than by statements.
        let mut playback = past.snapshot(frames.start).await;
        while playback.frame() < frames.end {
            if self.subject.read(&playback.machine) != self.now {
                frames.start = playback.frame();
            }
            past.play_frame(&mut playback).await;
        }
        Some(frames.start..frames.start + 1)
    }

    async fn search(&self, past: &Past, from: &Position, first_frame: u64) -> Option<Found> {
        let find = async |start: &FrameCopy, steps: Range<u64>| self.find_in(start, steps).await;
        let Difference { start, step, depth_after, is_waiting_after } =
            last_before(past, from, first_frame, find).await?;
        // In `X=F()`, the last step before X changes is inside F. The assignment is the caller's.
        let goal = Goal { depth: depth_after, breakpoints: Rc::default() };
        let after = Position { frame: start.frame, step: step + 1, start: Some(start) };
        let found = backwards(past, &goal, &after).await?;
        let reason =
            if is_waiting_after { PauseReason::ChangeDuringWait } else { PauseReason::Change };
        Some(Found { reason, ..found })
    }

    async fn find_in(&self, start: &FrameCopy, steps: Range<u64>) -> (Option<Difference>, Machine) {
        let mut copy = start.clone();
        let mut last = None;
        for step in steps {
            let differs = self.subject.read(&copy.machine) != self.now;
            let was_waiting = copy.machine.vm.is_waiting();
            let has_more = copy.run_to(step + 1);
            if differs {
                let vm = &copy.machine.vm;
                last = Some((step, vm.depth().max(1), was_waiting || vm.is_waiting()));
            }
            if !has_more {
                break;
            }
            if (step + 1).is_multiple_of(STEPS_A_PIECE) {
                pause().await;
            }
        }
        let difference = last.map(|(step, depth_after, is_waiting_after)| Difference {
            start: start.clone(),
            step,
            depth_after,
            is_waiting_after,
        });
        (difference, copy.machine)
    }
}
