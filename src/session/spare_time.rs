//! Spends the spare time of ticks on work that the next edit would have to do.

use std::time::Duration;

use super::{Deadline, Session, Transport};
use crate::live::WarmUp;

/// During play, this much of a tick's time is left unused, so that no frame is late for the work.
const MARGIN_IN_PLAY: Duration = Duration::from_millis(8);
/// During play, set-up is also left alone for this many frames, since much of it is soon replaced.
const FRAMES_AFTER_SET_UP: u64 = 60;
/// After a merge the work waits for this many ticks, in which a drag's next step may replace that merge.
const TICKS_AFTER_MERGE: u32 = 20;

#[derive(Default)]
pub struct SpareTime {
    warm_up: WarmUp,
    ticks_to_wait: u32,
}

impl SpareTime {
    pub fn begin_merge(&mut self) {
        self.warm_up.hand_over();
    }

    pub fn end_merge(&mut self) {
        self.ticks_to_wait = TICKS_AFTER_MERGE;
    }
}

impl Session {
    pub(super) fn use_spare_time(&mut self, deadline: &Deadline) {
        let is_busy = self.timeline.is_editing() || self.seek_progress().is_some();
        let SpareTime { warm_up, ticks_to_wait } = &mut self.spare_time;
        *ticks_to_wait = ticks_to_wait.saturating_sub(1);
        if is_busy || *ticks_to_wait > 0 {
            return;
        }
        let (deadline, latest_frames) = match self.transport {
            Transport::Winding { .. } => return,
            Transport::Paused(_) => (deadline.clone(), 0),
            Transport::Playing(_) => (deadline.earlier_by(MARGIN_IN_PLAY), FRAMES_AFTER_SET_UP),
        };
        while deadline.has_time() && self.timeline.warm_up(warm_up, latest_frames) {}
    }
}
