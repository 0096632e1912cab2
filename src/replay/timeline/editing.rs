//! Live edits, as events on the timeline.
//!
//! An edit belongs to the frame at which it was asked for. The game may go on while it is merged,
//! and the edited game then catches up over the inputs that were played meanwhile.

use std::rc::Rc;

use super::{Moment, SPACING, Timeline};
use crate::cart::{Cart, Store};
use crate::live::{Applied, Edit, Merged, Refusal, Task};
use crate::replay::log::{Event, Log};
use crate::replay::playback::Playback;

/// An edit is replaced only while the game can catch up with it quickly.
const MOST_FRAMES_TO_REPLACE: u64 = 120;

/// Where an edit goes on the timeline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    Add,
    /// In place of the latest edit, as if that had been this one. It is added instead if any other
    /// event or two seconds of play have come since.
    ReplaceLatest,
}

pub(super) struct PendingEdit {
    store: Rc<Store>,
    edit: Rc<Edit>,
    /// The moment at which it is made.
    origin: Moment,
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
        let replaced = self.before_latest_edit.as_ref().filter(|before| {
            placement == Placement::ReplaceLatest
                && before.playback.events_done() + 1 == self.present.playback.events_done()
                && self.frame().abs_diff(before.frame()) <= MOST_FRAMES_TO_REPLACE
        });
        let origin = replaced.unwrap_or(&self.present).clone();
        self.pending_edit = Some(self.begin(cart.store.clone(), origin));
    }

    fn begin(&self, store: Rc<Store>, origin: Moment) -> PendingEdit {
        let edit = Rc::new(Edit::new(&origin.playback.machine, store.clone()));
        let stage = Stage::Merging(origin.playback.merge(edit.clone(), self.log.inputs()));
        PendingEdit { store, edit, origin, jumps: self.jumps, stage }
    }

    pub fn is_editing(&self) -> bool {
        self.pending_edit.is_some()
    }

    pub fn cancel_edit(&mut self) {
        self.pending_edit = None;
    }

    /// Does a piece of the edit that is under way: at most one frame, or one compilation. After the
    /// last it gives the outcome. The log keeps its later inputs and statements, but no later edits.
    pub fn continue_edit(&mut self) -> Option<Result<Applied, Refusal>> {
        let mut pending = self.pending_edit.take()?;
        if pending.jumps != self.jumps {
            pending = self.begin(pending.store, self.present.clone());
        }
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
            Stage::CatchingUp { present, .. }
                if present.frame() < self.frame() && !present.has_failed() =>
            {
                present.run_frame(&self.log);
            }
            Stage::CatchingUp { .. } => return self.commit(pending).map(Ok),
        }
        self.pending_edit = Some(pending);
        None
    }

    fn commit(&mut self, pending: PendingEdit) -> Option<Applied> {
        let PendingEdit { edit, origin, stage, .. } = pending;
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
        self.history.reserve(log.edits().map(Edit::bytes).sum());
        merged.snapshot_if_due(&mut self.history);
        self.present = *present;
        self.seek = None;
        self.furthest = self.frame();
        self.jumps += 1;
        self.before_latest_edit = Some(origin);
        Some(applied)
    }

    /// Gives the machine a reloaded cart's files and merges nothing. RUN can then start the new text.
    pub fn reload_files(&mut self, cart: &Cart) {
        self.cancel_edit();
        let mut playback = self.present.playback.clone();
        let event = Event::Reload(cart.store.clone());
        playback.carry_out(&event, &self.log).ok();
        self.push_event(event, playback);
    }

    /// Sets out to make a copy of the game at a frame of the log, with the present code merged into it.
    pub fn preview(&self, frame: u64) -> Task<Result<Preview, Refusal>> {
        let frame = frame.min(self.log.frames());
        let (mut playback, log) = self.playback_before(frame);
        let store = self.machine().hardware.files.store().clone();
        Task::new(async move {
            while playback.frame() < frame {
                playback.step(&log);
                crate::live::pause().await;
            }
            let mut machine = playback.machine.clone();
            if !Rc::ptr_eq(machine.hardware.files.store(), &store) {
                let edit = Rc::new(Edit::new(&machine, store));
                machine = playback.merge(edit, log.inputs()).wait().await?.machine;
            }
            Ok(Preview { playback: playback.without_edits(machine), log })
        })
    }
}

/// A copy of the game that runs the present code over the logged inputs, apart from the timeline.
#[derive(Clone)]
pub struct Preview {
    playback: Playback,
    log: Rc<Log>,
}

impl Preview {
    pub fn machine(&self) -> &crate::machine::Machine {
        &self.playback.machine
    }

    /// Runs a frame and its `do` lines. Past the end of the log, whatever was held stays held.
    pub fn step(&mut self) {
        self.playback.step(&self.log);
    }
}
