//! BG layers: maps of tiles that scroll, turn and scale as a whole.

mod map;

use std::ops::{Deref, DerefMut};

pub use map::{MAX_CELLS, Map, TILE_NUMBER_BITS};

use super::actor::{Actor, Animated, Rotation};
use super::animation::{Channel, Pair};
use super::rect::Rect;

/// Both screens together have this many.
pub const LAYER_COUNT: usize = 4;

/// A layer's home is a point of the screen, and its position is the point of the map shown there.
#[derive(Clone)]
pub struct Layer {
    actor: Actor,
    pub map: Map,
    /// 8, 16 or 32 pixels.
    pub tile_size: i32,
    pub clip: Rect,
}

impl Default for Layer {
    fn default() -> Self {
        let actor = Actor::default();
        Self { actor, map: Map::new(25, 15), tile_size: 16, clip: Rect::EVERYWHERE }
    }
}

impl Layer {
    /// Takes a new map, and returns to no offset, home, angle or scale. The depth stays.
    pub fn reset(&mut self, map: Map, tile_size: i32) {
        self.map = map;
        self.tile_size = tile_size;
        self.home = [0.0; 2];
        for channel in [Channel::Position, Channel::Angle, Channel::Scale] {
            self.assign(channel, Actor::default().shared_value(channel));
        }
    }

    pub fn map_to_screen(&self, point: Pair) -> Pair {
        let turned = Rotation::new(self.angle).apply([0, 1].map(|i| point[i] - self.position[i]));
        [0, 1].map(|i| self.home[i] + turned[i] * f64::from(self.scale[i]))
    }

    /// With a scale of 0 every point gives 0,0.
    pub fn screen_to_map(&self, point: Pair) -> Pair {
        if self.scale.contains(&0.0) {
            return [0.0; 2];
        }
        let unscaled = [0, 1].map(|i| (point[i] - self.home[i]) / f64::from(self.scale[i]));
        let turned = Rotation::new(self.angle).undo(unscaled);
        [0, 1].map(|i| self.position[i] + turned[i])
    }

    /// The column and row under a point of the screen. They may lie outside the map.
    pub fn cell_at(&self, point: Pair) -> [i32; 2] {
        self.screen_to_map(point).map(|at| (at / f64::from(self.tile_size)).floor() as i32)
    }
}

impl Animated for Layer {
    fn coordinate(value: f64) -> f64 {
        (value as i32).into()
    }

    fn set_value(&mut self, channel: Channel, value: Pair) {
        match channel {
            Channel::Position => self.position = value.map(Self::coordinate),
            Channel::Depth => self.set_shared_value(channel, value.map(Self::coordinate)),
            Channel::Angle => self.angle = (value[0] as i32).rem_euclid(360) as i16,
            _ => self.set_shared_value(channel, value),
        }
    }
}

impl Deref for Layer {
    type Target = Actor;

    fn deref(&self) -> &Actor {
        &self.actor
    }
}

impl DerefMut for Layer {
    fn deref_mut(&mut self) -> &mut Actor {
        &mut self.actor
    }
}
