//! Live edits, as events on the timeline.
//!
//! An edit belongs to the frame at which it was asked for. The game may go on while it is merged,
//! and the edited game then catches up over the inputs that were played meanwhile.

use std::ops::Range;
use std::rc::Rc;

use super::{Moment, SPACING, Timeline};
use crate::basic::tree::Program;
use crate::cart::{Cart, Store};
use crate::live::{Applied, Edit, Merged, Refusal, Task, WarmUp};
use crate::machine::Machine;
use crate::replay::history::{History, MOST_RESERVED};
use crate::replay::log::Event;

/// An edit is replaced only while the game can catch up with it quickly.
const MOST_EFFORT_TO_REPLACE: u64 = SPACING + SPACING / 2;

/// Where an edit goes on the timeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Add,
    /// In place of the latest edit, as if that had been this one. It is added instead if any other
    /// event has come since. After more play than can be repeated within a tick, it is added as a
    /// further *part* of that edit.
    ReplaceLatest,
    /// In place of all the parts of the latest edit, however much play that repeats.
    ReplaceAll,
}

/// The moments just before the latest edit, for as long as that can be replaced.
pub(super) struct Replaceable {
    before_first_part: Moment,
    before_last_part: Moment,
}

pub(super) struct PendingEdit {
    placement: Placement,
    store: Rc<Store>,
    edit: Rc<Edit>,
    /// The moment at which it is made.
    origin: Moment,
    /// The frame that the edited game is played up to, if that is not the present one.
    end: Option<u64>,
    /// The timeline's count of jumps when it was asked for. After another, it must start again.
    jumps: u64,
    stage: Stage,
}

enum Stage {
    Merging(Task<Result<Merged, Refusal>>),
    CatchingUp { merged: Box<Moment>, present: Box<Moment>, applied: Applied },
}

impl Timeline {
    /// Merges a reloaded cart into the present at once, however long that takes.
    pub fn edit(&mut self, cart: &Cart, placement: Placement) -> Result<Applied, Refusal> {
        self.start_edit(cart, placement);
        loop {
            if let Some(outcome) = self.continue_edit() {
                return outcome;
            }
        }
    }

    /// Sets out to merge a reloaded cart into the present, in place of any edit that is under way.
    /// The timeline can be used as usual meanwhile.
    pub fn start_edit(&mut self, cart: &Cart, placement: Placement) {
        let replaced = self.replaced_origin(placement).filter(|before| {
            placement == Placement::ReplaceAll
                || self.present.effort.saturating_sub(before.effort) <= MOST_EFFORT_TO_REPLACE
        });
        let origin = replaced.unwrap_or(&self.present).clone();
        self.pending_edit = Some(self.begin(cart.store.clone(), origin, placement));
    }

    /// As [`start_edit`](Self::start_edit), but the edit is made at the start of these frames, and
    /// they are played again. It goes no further back than the last line typed at the prompt.
    pub fn start_backdated_edit(&mut self, cart: &Cart, placement: Placement, frames: Range<u64>) {
        let events_so_far = &self.log.events()[..self.present.playback.events_done()];
        let last_line = events_so_far.iter().rfind(|(_, event)| matches!(event, Event::Do(_)));
        let start = frames.start.max(last_line.map_or(0, |(frame, _)| *frame));
        let replaced = self.replaced_origin(placement).filter(|before| before.frame() == start);
        let origin = replaced.cloned().unwrap_or_else(|| self.moment_at(start));
        let edit = self.begin(cart.store.clone(), origin, placement);
        self.pending_edit = Some(PendingEdit { end: Some(frames.end), ..edit });
    }

    /// The moment before what is to be replaced, if anything is.
    fn replaced_origin(&self, placement: Placement) -> Option<&Moment> {
        let replaceable = self.replaceable.as_ref()?;
        match placement {
            Placement::Add => None,
            Placement::ReplaceLatest => Some(&replaceable.before_last_part),
            Placement::ReplaceAll => Some(&replaceable.before_first_part),
        }
    }

    /// Whether the latest edit is several events, which [`Placement::ReplaceAll`] would make one.
    pub fn has_parted_edit(&self) -> bool {
        self.replaceable.as_ref().is_some_and(|edit| {
            edit.before_first_part.playback.events_done() + 1 < self.present.playback.events_done()
        })
    }

    fn moment_at(&mut self, frame: u64) -> Moment {
        let mut moment = self.history.last_where(|moment| moment.frame() <= frame).clone();
        moment.playback.run_events(&self.log);
        while moment.frame() < frame {
            moment.advance(&self.log, &mut self.history);
        }
        moment
    }

    fn begin(&self, store: Rc<Store>, origin: Moment, placement: Placement) -> PendingEdit {
        let edit = Rc::new(Edit::new(&origin.playback.machine, store.clone()));
        let stage = Stage::Merging(origin.playback.merge(edit.clone(), self.log.inputs()));
        PendingEdit { placement, store, edit, origin, end: None, jumps: self.jumps, stage }
    }

    /// See [`Edit::offer_program`]. It is for the edit that has just been started.
    pub fn offer_program(&self, program: Program) {
        if let Some(pending) = &self.pending_edit {
            pending.edit.offer_program(program);
        }
    }

    /// See [`WarmUp::advance`]. Set-up that ended within `latest_frames` of the present is left alone.
    pub fn warm_up(&self, warm_up: &mut WarmUp, latest_frames: u64) -> bool {
        let Some(journal) = self.present.playback.journal() else { return false };
        let frame = self.frame().saturating_sub(latest_frames);
        warm_up.advance(journal, frame, || self.log.inputs())
    }

    pub fn is_editing(&self) -> bool {
        self.pending_edit.is_some()
    }

    /// The edited game, while it catches up with the present.
    pub fn edited_machine(&self) -> Option<&Machine> {
        match &self.pending_edit.as_ref()?.stage {
            Stage::CatchingUp { present, .. } => Some(&present.playback.machine),
            Stage::Merging(_) => None,
        }
    }

    pub fn cancel_edit(&mut self) {
        self.pending_edit = None;
    }

    /// Does a piece of the edit that is under way: at most one frame, or one compilation. After the
    /// last it gives the outcome. The log keeps its later inputs and statements, but no later edits.
    pub fn continue_edit(&mut self) -> Option<Result<Applied, Refusal>> {
        let mut pending = self.pending_edit.take()?;
        if pending.jumps != self.jumps {
            pending = self.begin(pending.store, self.present.clone(), Placement::Add);
        }
        let end = pending.end.unwrap_or(self.frame());
        match &mut pending.stage {
            Stage::Merging(task) => match task.advance() {
                Some(Ok(Merged { machine, journal, applied })) => {
                    let playback = pending.origin.playback.after_edit(machine, journal);
                    let merged =
                        Box::new(Moment { playback, effort: pending.origin.effort + SPACING });
                    pending.stage = Stage::CatchingUp { present: merged.clone(), merged, applied };
                }
                Some(Err(refusal)) => return Some(Err(refusal)),
                None => {}
            },
            // The new code may fail before it has caught up. The present is then the frame of the error.
            Stage::CatchingUp { present, .. } if present.frame() < end && !present.has_failed() => {
                present.run_frame(&self.log);
            }
            Stage::CatchingUp { .. } => return self.commit(pending).map(Ok),
        }
        self.pending_edit = Some(pending);
        None
    }

    fn commit(&mut self, pending: PendingEdit) -> Option<Applied> {
        let PendingEdit { placement, edit, origin, stage, .. } = pending;
        let Stage::CatchingUp { mut merged, present, applied } = stage else { return None };
        let index = origin.playback.events_done();
        self.history.drop_late(|moment| {
            moment.frame() > origin.frame() || moment.playback.events_done() > index
        });
        let log = Rc::make_mut(&mut self.log);
        log.insert_edit(index, origin.frame(), edit);
        // The latest edit may yet be replaced, and so needs its old files at hand.
        if let Some(previous) = log.edits().rev().nth(1) {
            previous.pack_old_files();
        }
        merged.snapshot_if_due(&mut self.history);
        self.present = *present;
        self.seek = None;
        self.furthest = self.frame();
        self.jumps += 1;
        let first = self.replaceable.take().map(|earlier| earlier.before_first_part);
        let is_further_part = |first: &Moment| {
            placement == Placement::ReplaceLatest && first.playback.events_done() < index
        };
        let before_first_part = first.filter(is_further_part).unwrap_or_else(|| origin.clone());
        self.replaceable = Some(Replaceable { before_first_part, before_last_part: origin });
        self.limit_memory_of_edits();
        Some(applied)
    }

    /// Gives up the oldest edits, and the past before them, if the edits have outgrown their share.
    fn limit_memory_of_edits(&mut self) {
        let excess = self.log.events_beyond(MOST_RESERVED);
        if excess > 0 {
            self.history.drop_early(|moment| moment.playback.events_done() < excess);
            // A huge program may have left no room for a later snapshot.
            if self.history.start().playback.events_done() < excess {
                let footprint = self.present.playback.prepare_snapshot();
                self.history = History::new(self.present.clone(), footprint);
            }
            let forgotten = self.history.start().playback.events_done();
            Rc::make_mut(&mut self.log).forget_edits(forgotten);
            self.replaceable.take_if(|it| it.before_first_part.playback.events_done() < forgotten);
        }
        self.history.reserve(self.log.edits().map(Edit::bytes).sum());
    }

    /// Gives the machine a reloaded cart's files and merges nothing. RUN can then start the new text.
    pub fn reload_files(&mut self, cart: &Cart) {
        self.cancel_edit();
        let mut playback = self.present.playback.clone();
        let event = Event::Reload(cart.store.clone());
        playback.carry_out(&event, &self.log).ok();
        self.push_event(event, playback);
    }
}
