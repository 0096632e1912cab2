//! What a sprite and a BG layer have in common.

use std::ops::{Deref, DerefMut, RangeInclusive};
use std::rc::Rc;
use std::sync::LazyLock;

use super::animation::{Animation, AnimationStep, Animator, Channel, Pair};
use super::sprites::Templates;
use super::writes::{Property, Writes};

/// From the nearest depth to the farthest.
pub const DEPTHS: RangeInclusive<i32> = -256..=1024;
/// How many variables each sprite and layer has.
pub const VARIABLES: usize = 8;
/// The variable that a "V" animation changes.
pub const ANIMATED_VARIABLE: usize = 7;

#[derive(Clone, PartialEq)]
pub struct Actor {
    pub position: Pair,
    pub home: Pair,
    pub scale: [f32; 2],
    pub z: f32,
    pub color: i32,
    /// Degrees clockwise.
    pub angle: i16,
    pub visible: bool,
    pub animator: Animator,
    pub variables: [f64; VARIABLES],
    /// The routine that SPFUNC or BGFUNC bound. It is kept by name, so that it outlives a live edit.
    pub callback: Option<Rc<str>>,
    pub writes: Writes,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            position: [0.0; 2],
            home: [0.0; 2],
            scale: [1.0; 2],
            z: 0.0,
            color: -1,
            angle: 0,
            visible: true,
            animator: Animator::default(),
            variables: [0.0; VARIABLES],
            callback: None,
            writes: Writes::default(),
        }
    }
}

impl Actor {
    #[inline]
    pub fn set_visible(&mut self, visible: bool) {
        if self.visible != visible {
            self.writes.note(Property::Visibility);
        }
        self.visible = visible;
    }

    /// Sets a variable as a program does, which cancels its animation.
    #[inline]
    pub fn set_variable(&mut self, index: usize, value: f64) {
        if index == ANIMATED_VARIABLE {
            self.animator.cancel(Channel::Variable);
        }
        self.variables[index] = value;
        self.writes.note(Property::Variable(index));
    }

    /// The value of a channel that both kinds have.
    #[inline]
    pub fn shared_value(&self, channel: Channel) -> Pair {
        match channel {
            Channel::Position => self.position,
            Channel::Depth => [self.z.into(), 0.0],
            Channel::Angle => [self.angle.into(), 0.0],
            Channel::Scale => self.scale.map(f64::from),
            Channel::Color => [self.color.into(), 0.0],
            Channel::Variable => [self.variables[ANIMATED_VARIABLE], 0.0],
            Channel::ImageOrigin | Channel::Template => [0.0; 2],
        }
    }

    #[inline]
    pub fn set_shared_value(&mut self, channel: Channel, value: Pair) {
        match channel {
            Channel::Position => self.position = value,
            Channel::Depth => self.z = clamp_depth(value[0] as f32),
            Channel::Angle => self.angle = value[0] as i32 as i16,
            Channel::Scale => self.scale = value.map(|factor| factor as f32),
            Channel::Color => self.color = value[0] as i32,
            Channel::Variable => self.variables[ANIMATED_VARIABLE] = value[0],
            Channel::ImageOrigin | Channel::Template => {}
        }
    }
}

pub fn clamp_depth(z: f32) -> f32 {
    z.clamp(*DEPTHS.start() as f32, *DEPTHS.end() as f32)
}

/// A sprite or a BG layer.
pub trait Animated: Deref<Target = Actor> + DerefMut {
    /// Rounds a position or home to what this kind can hold.
    fn coordinate(value: f64) -> f64;

    /// Sets a channel, leaving its animation running.
    fn set_value(&mut self, channel: Channel, value: Pair);

    fn value(&self, channel: Channel) -> Pair {
        self.shared_value(channel)
    }

    fn apply(&mut self, step: AnimationStep, _: &Templates) {
        self.set_value(step.channel, step.value);
    }

    /// Sets a channel as a program does, which cancels its animation.
    #[inline]
    fn assign(&mut self, channel: Channel, value: Pair) {
        self.writes.note(Property::Channel(channel));
        self.animator.cancel(channel);
        self.set_value(channel, value);
    }

    fn animate(&mut self, animation: Animation) {
        self.writes.note(Property::Channel(animation.channel));
        let base = self.value(animation.channel);
        self.animator.start(animation, base);
    }

    #[inline]
    fn tick(&mut self, templates: &Templates) {
        if self.animator.moving() != 0 {
            let mut track = 0;
            while let Some(step) = self.animator.step(&mut track) {
                self.apply(step, templates);
            }
        }
    }
}

/// The sine and cosine of each whole degree below 90.
static FIRST_QUARTER: LazyLock<[(f64, f64); 90]> =
    LazyLock::new(|| std::array::from_fn(|degrees| libm::sincos((degrees as f64).to_radians())));

/// A turn by whole degrees, clockwise on screen. Quarter turns are exact.
#[derive(Clone, Copy)]
pub struct Rotation {
    pub sin: f64,
    pub cos: f64,
}

impl Rotation {
    pub fn new(degrees: i16) -> Self {
        let degrees = degrees.rem_euclid(360);
        let (sin, cos) = FIRST_QUARTER[degrees as usize % 90];
        let (sin, cos) =
            [(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][degrees as usize / 90];
        Self { sin, cos }
    }

    pub fn apply(self, [x, y]: Pair) -> Pair {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    pub fn undo(self, point: Pair) -> Pair {
        Self { sin: -self.sin, ..self }.apply(point)
    }
}
