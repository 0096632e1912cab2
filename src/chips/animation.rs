//! Key-frame animation, as SPANIM and BGANIM run it.

use std::rc::Rc;

use crate::merge::{Change, Effect, merge_fields};

pub const MAX_KEYS: usize = 32;

/// A channel's value. Channels with one item use the first alone.
pub type Pair = [f64; 2];

/// What an animation changes, in the order of the target numbers, which is the order of stepping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Position,
    Depth,
    ImageOrigin,
    Template,
    Angle,
    Scale,
    Color,
    Variable,
}

impl Channel {
    pub const ALL: [Self; 8] = {
        use Channel::*;
        [Position, Depth, ImageOrigin, Template, Angle, Scale, Color, Variable]
    };

    pub fn name(self) -> &'static str {
        ["XY", "Z", "UV", "I", "R", "S", "C", "V"][self as usize]
    }

    /// The channel of a target such as `XY+`, and whether that is relative.
    pub fn from_target_name(name: &str) -> Option<(Self, bool)> {
        let bare = name.strip_suffix('+');
        let is_named = |channel: &Self| channel.name().eq_ignore_ascii_case(bare.unwrap_or(name));
        Some((Self::ALL.into_iter().find(is_named)?, bare.is_some()))
    }

    /// The same, for a target's number.
    pub fn from_target_number(number: i32) -> Option<(Self, bool)> {
        (number >= 0).then_some((Self::ALL[number as usize % 8], number & 8 != 0))
    }

    /// How many numbers a key has besides its time.
    pub fn items(self) -> usize {
        if matches!(self, Self::Position | Self::ImageOrigin | Self::Scale) { 2 } else { 1 }
    }

    /// Whether its keys and steps are truncated to whole numbers.
    pub fn is_whole(self) -> bool {
        self <= Self::Angle
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }

    #[inline]
    fn truncate(self, value: Pair) -> Pair {
        if self.is_whole() { [value[0] as i64 as f64, value[1] as i64 as f64] } else { value }
    }

    /// A relative key's value. Colours multiply where all else adds.
    fn offset(self, base: Pair, by: Pair) -> Pair {
        match self {
            Self::Color => {
                [mix_bytes(base[0] as i32, by[0] as i32, |a, b| a * b / 256).into(), 0.0]
            }
            _ => [base[0] + by[0], base[1] + by[1]],
        }
    }

    #[inline]
    fn slide(self, from: Pair, to: Pair, step: u16, steps: u16) -> Pair {
        if self == Self::Color {
            let color = slide_color(from[0] as i32, to[0] as i32, step.into(), steps.into());
            return [color.into(), 0.0];
        }
        let (done, left) = (f64::from(step), f64::from(steps - step));
        let between = |i: usize| (from[i] * left + to[i] * done) / f64::from(steps);
        self.truncate([between(0), between(1)])
    }
}

/// The colour code after `step` of `steps`. Each byte slides alone.
pub fn slide_color(from: i32, to: i32, step: u32, steps: u32) -> i32 {
    let (done, left) = (u64::from(step), u64::from(steps - step));
    mix_bytes(from, to, |from, to| (from * left + to * done) / u64::from(steps))
}

fn mix_bytes(a: i32, b: i32, mix: impl Fn(u64, u64) -> u64) -> i32 {
    let (a, b) = (a.to_le_bytes(), b.to_le_bytes());
    i32::from_le_bytes(std::array::from_fn(|i| mix(a[i].into(), b[i].into()) as u8))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    /// Frames, never 0. A positive time jumps to the value and holds it; a negative one slides.
    pub time: i16,
    pub value: Pair,
}

/// An animation as a program asks for it.
pub struct Animation {
    pub channel: Channel,
    /// Whether each key is an offset from the value at the start.
    pub relative: bool,
    /// From 1 to [`MAX_KEYS`].
    pub keys: Vec<Keyframe>,
    /// 0 repeats for ever.
    pub loops: u32,
}

/// One step of one channel.
pub struct AnimationStep {
    pub channel: Channel,
    pub value: Pair,
    pub sliding: bool,
}

#[derive(Clone, PartialEq)]
struct RunningAnimation {
    channel: Channel,
    keys: Rc<[Keyframe]>,
    /// Where every loop starts from.
    base: Pair,
    key: u8,
    /// The steps made in this key.
    step: u16,
    /// The loops left, counting the one under way. 0 repeats for ever.
    loops: u32,
}

impl RunningAnimation {
    /// Makes a step, and tells whether more follow.
    #[inline(always)]
    fn advance(&mut self) -> (AnimationStep, bool) {
        let index = usize::from(self.key);
        let Keyframe { time, mut value } = self.keys[index];
        self.step += 1;
        let mut more = true;
        if self.step == time.unsigned_abs() {
            self.key += 1;
            self.step = 0;
            if index + 1 == self.keys.len() {
                more = self.loops != 1;
                self.key = 0;
                self.loops = self.loops.saturating_sub(1);
            }
        } else if time < 0 {
            let from = if index == 0 { self.base } else { self.keys[index - 1].value };
            value = self.channel.slide(from, value, self.step, time.unsigned_abs());
        }
        (AnimationStep { channel: self.channel, value, sliding: time < 0 }, more)
    }
}

/// The running animations of one sprite or layer.
#[derive(Clone, Default, PartialEq)]
pub struct Animator {
    /// In the order of their channels.
    tracks: Vec<RunningAnimation>,
    /// A bit for each track's channel.
    running: u8,
    pub paused: bool,
}

impl Animator {
    /// Replaces whatever ran on the channel, whose value now is `base`.
    pub fn start(&mut self, animation: Animation, base: Pair) {
        let Animation { channel, relative, keys, loops } = animation;
        let base = channel.truncate(base);
        let absolute = |Keyframe { time, value }| {
            let value = channel.truncate(value);
            Keyframe { time, value: if relative { channel.offset(base, value) } else { value } }
        };
        let keys = keys.into_iter().map(absolute).collect();
        self.cancel(channel);
        self.insert(RunningAnimation { channel, keys, base, key: 0, step: 0, loops });
    }

    #[inline]
    pub fn cancel(&mut self, channel: Channel) {
        if self.running & channel.bit() != 0 {
            self.running &= !channel.bit();
            self.tracks.retain(|track| track.channel != channel);
        }
    }

    /// Bit n is set if target n is running and not paused.
    pub fn moving(&self) -> u8 {
        if self.paused { 0 } else { self.running }
    }

    /// Steps the track at this place, if there is one, and moves the place on to the next.
    #[inline(always)]
    pub fn step(&mut self, place: &mut usize) -> Option<AnimationStep> {
        let (step, more) = self.tracks.get_mut(*place)?.advance();
        if more {
            *place += 1;
        } else {
            self.cancel(step.channel);
        }
        Some(step)
    }

    /// Merges a change to set-up, channel by channel. An edited animation starts again.
    pub(super) fn merge(&mut self, change: Change<Animator>, effect: &mut Effect) {
        merge_fields!(effect, self, change, [paused]);
        for channel in Channel::ALL {
            let base = change.base.track(channel);
            if !Self::is_edited(change, channel) {
                continue;
            }
            let keys = |track: &RunningAnimation| track.keys.clone();
            if effect.take_if(self.track(channel).map(keys) == base.map(keys)) {
                self.copy_track(channel, change.theirs);
            }
        }
    }

    pub(super) fn is_edited(change: Change<Animator>, channel: Channel) -> bool {
        let script = |track: &RunningAnimation| (track.keys.clone(), track.loops);
        change.base.track(channel).map(script) != change.theirs.track(channel).map(script)
    }

    /// The value at which a channel's animation stops, if one is running that does.
    pub(super) fn last_value(&self, channel: Channel) -> Option<Pair> {
        let track = self.track(channel).filter(|track| track.loops != 0)?;
        Some(track.keys.last()?.value)
    }

    /// Animates a channel as `other` does, or not at all if that does not.
    pub(super) fn copy_track(&mut self, channel: Channel, other: &Animator) {
        self.cancel(channel);
        if let Some(track) = other.track(channel) {
            self.insert(track.clone());
        }
    }

    /// The value that a channel had when its animation began, if one is running.
    pub fn base(&self, channel: Channel) -> Option<Pair> {
        Some(self.track(channel)?.base)
    }

    fn track(&self, channel: Channel) -> Option<&RunningAnimation> {
        self.tracks.iter().find(|track| track.channel == channel)
    }

    /// Adds a track whose channel has none.
    fn insert(&mut self, track: RunningAnimation) {
        self.running |= track.channel.bit();
        let place = self.tracks.partition_point(|other| other.channel < track.channel);
        self.tracks.insert(place, track);
    }

    pub fn bytes(&self) -> usize {
        let keys: usize = self.tracks.iter().map(|track| size_of_val(&*track.keys)).sum();
        size_of_val(&self.tracks[..]) + keys
    }
}
