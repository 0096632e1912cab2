//! Keeps to 60 frames a second by the clock, whatever the monitor does.

use std::time::{Duration, Instant};

use crate::chips::FRAMES_A_SECOND;

/// A longer stall than this many frames is skipped, not made up for.
const MOST_BEHIND: u64 = 6;

pub struct Pace {
    start: Instant,
    frames: u64,
}

impl Pace {
    pub fn new(start: Instant) -> Self {
        Self { start, frames: 0 }
    }

    /// When the next frame is due.
    pub fn next(&self) -> Instant {
        self.start + Duration::from_secs(self.frames) / FRAMES_A_SECOND as u32
    }

    /// How many frames to run now.
    pub fn take_due(&mut self, now: Instant) -> u64 {
        let Some(late) = now.checked_duration_since(self.next()) else { return 0 };
        let mut due = (late * FRAMES_A_SECOND as u32).as_secs() + 1;
        if due > MOST_BEHIND {
            (*self, due) = (Self::new(now), 1);
        }
        self.frames += due;
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_seconds_are_six_hundred_frames_however_often_it_is_asked() {
        for period in [1, 7, 20, 50] {
            let start = Instant::now();
            let mut pace = Pace::new(start);
            let times = (0..=10_000).step_by(period).map(|ms| start + Duration::from_millis(ms));
            assert!(times.map(|now| pace.take_due(now)).sum::<u64>().abs_diff(600) <= 1);
        }
    }

    #[test]
    fn a_long_stall_is_not_raced_through() {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        let later = start + Duration::from_secs(5);
        assert_eq!([pace.take_due(later), pace.take_due(later)], [1, 0]);
    }
}
