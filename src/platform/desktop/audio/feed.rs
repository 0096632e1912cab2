//! Carries samples from the machine's clock to the device's. The two drift apart, and either may stall,
//! so the feed plays a little fast or slow to keep the queue steady, and fades around any gap.

use crate::chips::sound::SAMPLE_RATE;
use rtrb::Consumer;

const MILLISECOND: f32 = SAMPLE_RATE as f32 / 1000.0;
pub const CAPACITY: usize = SAMPLE_RATE as usize / 2;
/// What the queue should hold beyond one callback: enough for a 30 ms stall that comes just before a frame.
const RESERVE: f32 = 53.0 * MILLISECOND;
/// A queue that is longer than it should be by this much skips ahead.
const SLACK: f32 = 32.0 * MILLISECOND;
const FADE: f32 = 2.5 * MILLISECOND;
/// The queue's length is averaged over this long, so that the pitch doesn't follow each frame.
const SMOOTHING: f32 = 400.0 * MILLISECOND;
/// An error in the queue's length is made up over this long, but at no more than a sixth of a semitone.
const CATCH_UP: f32 = 1250.0 * MILLISECOND;
const MAX_CORRECTION: f32 = 0.01;

#[derive(PartialEq)]
enum FeedState {
    Filling,
    Playing,
    FadingOut,
}

pub struct Feed {
    queue: Consumer<[f32; 2]>,
    /// Our samples for each of the device's.
    step: f32,
    state: FeedState,
    gain: f32,
    /// The longest recent callback, and how much the queue has lately held beyond its target.
    callback: f32,
    excess: f32,
    /// The output lies `between` the middle two.
    recent: [[f32; 2]; 4],
    between: f32,
}

impl Feed {
    pub fn new(queue: Consumer<[f32; 2]>, device_rate: u32) -> Self {
        let step = SAMPLE_RATE as f32 / device_rate.max(1) as f32;
        let recent = [[0.0; 2]; 4];
        Self {
            queue,
            step,
            state: FeedState::Filling,
            gain: 0.0,
            callback: 0.0,
            excess: 0.0,
            recent,
            between: 0.0,
        }
    }

    /// The samples for one callback.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = [f32; 2]> {
        let span = count as f32 * self.step;
        let weight = (span / SMOOTHING).min(1.0);
        self.callback = span.max(self.callback * (1.0 - weight)).min(CAPACITY as f32 / 2.0);
        let excess = self.queue.slots() as f32 - (RESERVE + self.callback);
        match self.state {
            FeedState::Filling if excess >= 0.0 => {
                if excess > SLACK / 2.0
                    && let Ok(skipped) = self.queue.read_chunk(excess as usize)
                {
                    skipped.commit_all();
                }
                self.state = FeedState::Playing;
            }
            FeedState::Playing if excess > SLACK => self.state = FeedState::FadingOut,
            FeedState::Playing => self.excess += (excess - self.excess) * weight,
            _ => {}
        }
        let step =
            self.step * (1.0 + (self.excess / CATCH_UP).clamp(-MAX_CORRECTION, MAX_CORRECTION));
        (0..count).map(move |_| self.next(step))
    }

    fn next(&mut self, step: f32) -> [f32; 2] {
        if self.state == FeedState::Playing && self.queue.slots() as f32 <= FADE + step {
            self.state = FeedState::FadingOut;
        }
        self.gain = (self.gain
            + if self.state == FeedState::Playing { step } else { -step } / FADE)
            .clamp(0.0, 1.0);
        if self.gain == 0.0 {
            self.state = FeedState::Filling;
            self.recent = [[0.0; 2]; 4];
            return [0.0; 2];
        }
        self.between += step;
        while self.between >= 1.0 {
            self.between -= 1.0;
            let [_, second, third, last] = self.recent;
            self.recent = [second, third, last, self.queue.pop().unwrap_or(last)];
        }
        [0, 1].map(|side| {
            (self.gain * cubic(self.recent.map(|sample| sample[side]), self.between))
                .clamp(-1.0, 0.9999)
        })
    }
}

/// Catmull-Rom interpolation.
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chips::sound::FRAME_SAMPLES;
    use std::f64::consts::TAU;

    struct Heard {
        largest_jump: f32,
        most_queued_ms: f32,
        gaps: usize,
    }

    /// Plays 12 s of a 440 Hz sine. `due` gives the time at which the game makes each frame.
    fn simulate(rate: u32, device_speed: f64, callback: usize, due: impl Fn(f64) -> f64) -> Heard {
        let (mut producer, consumer) = rtrb::RingBuffer::new(CAPACITY);
        let mut feed = Feed::new(consumer, rate);
        let (mut frame, mut output, mut most_queued) = (0, Vec::new(), 0);
        while output.len() < 12 * rate as usize {
            while due(frame as f64 / 60.0) <= output.len() as f64 / f64::from(rate) / device_speed {
                for at in frame * FRAME_SAMPLES..(frame + 1) * FRAME_SAMPLES {
                    producer
                        .push([0.5 * (TAU * 440.0 * at as f64 / 48000.0).sin() as f32; 2])
                        .unwrap();
                }
                frame += 1;
            }
            output.extend(feed.take(callback).map(|[left, _]| left));
            most_queued = most_queued.max(feed.queue.slots() + callback);
        }
        Heard {
            largest_jump: output
                .windows(2)
                .map(|pair| (pair[1] - pair[0]).abs())
                .fold(0.0, f32::max),
            most_queued_ms: most_queued as f32 / MILLISECOND,
            gaps: output
                .windows(3)
                .filter(|three| three[0] != 0.0 && three[1..] == [0.0; 2])
                .count(),
        }
    }

    /// Holds up the frames of the last `stall` seconds in every two, and then makes them all at once.
    fn stalling(stall: f64) -> impl Fn(f64) -> f64 {
        move |time| {
            if time % 2.0 >= 2.0 - stall - 0.004 { (time / 2.0).ceil() * 2.0 - 0.003 } else { time }
        }
    }

    #[test]
    fn drift_and_short_stalls_leave_no_gap_and_little_delay() {
        for (rate, callback) in [(48000, 512), (44100, 341)] {
            for speed in [0.995, 1.0, 1.005] {
                let heard = simulate(rate, speed, callback, stalling(0.03));
                assert_eq!(heard.gaps, 0, "{rate} Hz at {speed}");
                assert!(heard.largest_jump < 0.033, "{rate} Hz at {speed}: {}", heard.largest_jump);
                assert!(
                    heard.most_queued_ms < 100.0,
                    "{rate} Hz at {speed}: {}",
                    heard.most_queued_ms
                );
            }
        }
    }

    #[test]
    fn time_that_the_game_never_makes_up_is_absorbed() {
        let heard = simulate(48000, 1.0, 512, |time| time + 0.03 * (time / 5.0).floor());
        assert_eq!(heard.gaps, 0);
    }

    #[test]
    fn a_long_stall_fades_out_and_the_backlog_is_skipped() {
        let heard = simulate(48000, 1.0, 512, stalling(0.3));
        assert!(heard.gaps >= 5);
        assert!(heard.largest_jump < 0.034, "{}", heard.largest_jump);
        assert!(heard.most_queued_ms < 100.0, "{}", heard.most_queued_ms);
    }

    #[test]
    fn a_device_with_long_callbacks_gets_a_longer_queue() {
        assert_eq!(simulate(96000, 1.0, 8192, |time| time).gaps, 0);
    }
}
