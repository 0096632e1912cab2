//! What a search knows of the timeline. A search outlives a tick, so it cannot borrow the timeline:
//! it asks for each snapshot, and is given that between two pieces of its work.

use std::cell::Cell;
use std::rc::Rc;

use super::frame_copy::{FrameCopy, with_probes};
use crate::live::pause;
use crate::machine::Machine;
use crate::replay::{Log, Playback, Timeline};

pub struct Past {
    log: Rc<Log>,
    /// How many frames have run.
    pub present: u64,
    /// The frame that the search has got to.
    pub reached: Cell<u64>,
    wanted: Cell<Option<u64>>,
    given: Cell<Option<Playback>>,
}

impl Past {
    pub fn of(timeline: &Timeline) -> Past {
        Past {
            log: timeline.shared_log(),
            present: timeline.frame(),
            reached: Cell::new(timeline.frame()),
            wanted: Cell::new(None),
            given: Cell::new(None),
        }
    }

    /// Hands over the snapshot that the search has asked for, if it has.
    pub fn serve(&self, timeline: &Timeline) {
        if let Some(frame) = self.wanted.take() {
            self.given.set(Some(timeline.playback_before(frame).0));
        }
    }

    /// The last snapshot up to a frame. It is a later one if the history does not go back so far.
    pub async fn snapshot(&self, frame: u64) -> Playback {
        self.wanted.set(Some(frame));
        loop {
            pause().await;
            if let Some(playback) = self.given.take() {
                return playback;
            }
        }
    }

    /// A copy that is about to run a frame, or else the first one that the history still has.
    pub async fn copy_at(&self, frame: u64) -> FrameCopy {
        let mut playback = self.snapshot(frame).await;
        while playback.frame() < frame {
            self.play_frame(&mut playback).await;
        }
        self.copy_of(with_probes(&playback.machine))
    }

    pub async fn play_frame(&self, playback: &mut Playback) {
        playback.step(&self.log);
        pause().await;
    }

    pub fn copy_of(&self, probed: Machine) -> FrameCopy {
        let frame = probed.frame();
        self.reached.set(frame);
        FrameCopy::new(probed, self.log.input(frame))
    }

    /// The copy for the next frame, given a machine that has just finished one.
    pub async fn copy_after(&self, probed: Machine) -> FrameCopy {
        pause().await;
        if self.has_event_before(probed.frame()) {
            return self.copy_at(probed.frame()).await;
        }
        self.copy_of(probed)
    }

    /// Whether an edit or a line at the prompt came just before a frame.
    pub fn has_event_before(&self, frame: u64) -> bool {
        self.log.events().binary_search_by_key(&frame, |(after_frames, _)| *after_frames).is_ok()
    }
}
