//! Keeps to 60 ticks a second by the clock, whatever the monitor does.

use std::rc::Rc;
use std::time::Duration;

use crate::chips::FRAMES_A_SECOND;
use crate::platform::Platform;

/// A longer stall than this many ticks is skipped, not made up for.
const MOST_BEHIND: u64 = 6;
/// The part of a frame that seeks and exports may fill.
const WORKING_TIME: Duration = Duration::from_millis(11);
/// How much too early a tick may come, when it is hurried.
const MOST_AHEAD: Duration = Duration::from_millis(7);

/// The time by which a tick should give way to drawing and to the user's input.
#[derive(Clone)]
pub struct Deadline {
    platform: Rc<dyn Platform>,
    end: Duration,
}

impl Deadline {
    pub(crate) fn has_time(&self) -> bool {
        self.platform.elapsed() < self.end
    }

    pub(crate) fn later_by(&self, time: Duration) -> Deadline {
        Deadline { end: self.end + time, ..self.clone() }
    }

    pub(crate) fn earlier_by(&self, time: Duration) -> Deadline {
        Deadline { end: self.end.saturating_sub(time), ..self.clone() }
    }
}

/// Says when ticks are due.
pub struct Pacer {
    platform: Rc<dyn Platform>,
    start: Duration,
    ticks: u64,
    /// How much too early the next tick is to come.
    lead: Duration,
}

impl Pacer {
    /// A pacer whose first tick is due now.
    pub fn new(platform: Rc<dyn Platform>) -> Self {
        Self { start: platform.elapsed(), platform, ticks: 0, lead: Duration::ZERO }
    }

    /// The value of [`Platform::elapsed`] at which the next tick is due.
    pub fn next_tick(&self) -> Duration {
        self.regular_tick().saturating_sub(self.lead)
    }

    /// Brings the next tick forward, as near to a time as it may come. Later ticks keep their times.
    pub(crate) fn hurry_to(&mut self, time: Duration) {
        self.lead = self.regular_tick().saturating_sub(time).min(MOST_AHEAD);
    }

    fn regular_tick(&self) -> Duration {
        self.start + Duration::from_secs(self.ticks) / FRAMES_A_SECOND as u32
    }

    /// A deadline for each tick that is due. When time runs out the rest are dropped, so that a
    /// computer too slow for 60 frames a second slows the game and not the keys.
    pub fn due_ticks(&mut self) -> impl Iterator<Item = Deadline> + use<> {
        let now = self.platform.elapsed();
        let deadline = Deadline { platform: self.platform.clone(), end: now + WORKING_TIME };
        (0..self.take_due(now))
            .map_while(move |tick| (tick == 0 || deadline.has_time()).then(|| deadline.clone()))
    }

    fn take_due(&mut self, now: Duration) -> u64 {
        if now < self.next_tick() {
            return 0;
        }
        self.lead = Duration::ZERO;
        let late = now.saturating_sub(self.regular_tick());
        let due = (late * FRAMES_A_SECOND as u32).as_secs() + 1;
        if due > MOST_BEHIND {
            self.start = now;
            self.ticks = 1;
            return 1;
        }
        self.ticks += due;
        due
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::memory::{MemoryPlatform, MemoryStorage};

    /// How many ticks come due after each of these waits, in milliseconds.
    fn ticks_after(waits: impl IntoIterator<Item = u64>) -> Vec<usize> {
        let platform = MemoryPlatform::new(Rc::new(MemoryStorage::default()), "/");
        let mut pacer = Pacer::new(platform.clone());
        let count = |wait| {
            platform.advance(Duration::from_millis(wait));
            pacer.due_ticks().count()
        };
        waits.into_iter().map(count).collect()
    }

    #[test]
    fn ten_seconds_are_six_hundred_ticks_however_often_it_is_asked() {
        for period in [8, 20, 50] {
            let ticks: usize = ticks_after(vec![period; 10_000 / period as usize]).iter().sum();
            assert!(ticks.abs_diff(600) <= 2, "{ticks}");
        }
    }

    #[test]
    fn hurried_ticks_come_early_and_are_no_more_in_number() {
        let platform = MemoryPlatform::new(Rc::new(MemoryStorage::default()), "/");
        let mut pacer = Pacer::new(platform.clone());
        let mut times = Vec::new();
        for millisecond in 0..50 {
            times.extend(pacer.due_ticks().map(|_| millisecond));
            pacer.hurry_to(Duration::from_millis(12));
            platform.advance(Duration::from_millis(1));
        }
        assert_eq!(times, [0, 12, 27, 43]);
    }

    #[test]
    fn a_long_stall_is_not_raced_through() {
        assert_eq!(ticks_after([5000, 0]), [1, 0]);
    }
}
