//! The last seconds of a timeline as a GIF.

use std::rc::Rc;

use anyhow::Result;

use super::gif::Gif;
use super::log::Log;
use super::picture;
use super::playback::Playback;
use super::timeline::Timeline;
use crate::chips::FRAMES_A_SECOND;

/// A clip is made a frame at a time, on a copy of the machine, so that play can go on meanwhile.
pub struct Clip {
    playback: Playback,
    log: Rc<Log>,
    /// The frame at which the playback started, the first that is shown, and the last.
    frames: [u64; 3],
    gif: Option<Gif>,
}

impl Clip {
    pub fn last_seconds(timeline: &Timeline, seconds: u64) -> Self {
        let last = timeline.frame();
        let first = (last + 1).saturating_sub(seconds * FRAMES_A_SECOND).max(1).min(last);
        let (playback, log) = timeline.playback_before(first);
        Self { frames: [playback.frame(), first, last], playback, log, gif: Some(Gif::default()) }
    }

    /// Does one frame's work. After the last, it gives the file's bytes, once.
    pub fn advance(&mut self) -> Option<Result<Vec<u8>>> {
        let [_, first, last] = self.frames;
        if self.playback.frame() >= first
            && let Err(error) = self.gif.as_mut()?.push(picture::of(&self.playback.machine))
        {
            return Some(Err(error));
        }
        if self.playback.frame() >= last {
            return self.gif.take().map(Gif::finish);
        }
        self.playback.step(&self.log);
        None
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let [start, _, last] = self.frames;
        (self.playback.frame() - start) as f32 / (last - start).max(1) as f32
    }
}
