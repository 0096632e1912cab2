//! One sprite.

use std::ops::{Deref, DerefMut};

use super::{HitBox, TEMPLATE_COUNT, Template, Templates};
use crate::chips::actor::{Actor, Animated, Rotation};
use crate::chips::animation::{AnimationStep, Channel, Pair};
use crate::chips::page::PAGE_SIDE;

#[derive(Clone, Default, PartialEq)]
pub struct Sprite {
    actor: Actor,
    /// What it shows. The home and the SHOW bit in force are the actor's, not these.
    pub image: Template,
    /// The template's number, or 0 for a direct image.
    pub definition: u16,
    pub hit_box: Option<HitBox>,
    /// What SPCOLVEC fixed.
    pub fixed_velocity: Option<[f32; 2]>,
    /// How far the latest frame's "XY" slide moved it.
    pub(super) drift: [f32; 2],
    /// Always a lower number.
    pub(super) parent: Option<u16>,
}

impl Sprite {
    pub fn new(image: Template, definition: u16) -> Self {
        let mut sprite = Self::default();
        sprite.take_template(image, definition);
        sprite.visible = image.attribute & Template::SHOW != 0;
        sprite
    }

    /// Takes all of a template but its visibility.
    pub fn take_template(&mut self, image: Template, definition: u16) {
        self.image = image;
        self.definition = definition;
        self.home = [image.home_x.into(), image.home_y.into()];
    }

    pub fn attribute(&self) -> u8 {
        self.image.attribute & !Template::SHOW | u8::from(self.visible)
    }

    /// The corners on screen, clockwise from the top left, given its place and its angle.
    #[inline]
    pub fn corners(&self, at: Pair, rotation: Rotation) -> [Pair; 4] {
        let [w, h] = self.image.box_size().map(f64::from);
        [[0.0, 0.0], [w, 0.0], [w, h], [0.0, h]].map(|corner| {
            let scaled = [0, 1].map(|i| (corner[i] - self.home[i]) * f64::from(self.scale[i]));
            let [x, y] = rotation.apply(scaled);
            [at[0] + x, at[1] + y]
        })
    }

    pub fn parent(&self) -> Option<usize> {
        self.parent.map(usize::from)
    }
}

impl Animated for Sprite {
    fn coordinate(value: f64) -> f64 {
        (value as f32).into()
    }

    #[inline]
    fn value(&self, channel: Channel) -> Pair {
        match channel {
            Channel::ImageOrigin => [self.image.u.into(), self.image.v.into()],
            Channel::Template => [self.definition.into(), 0.0],
            _ => self.shared_value(channel),
        }
    }

    #[inline]
    fn set_value(&mut self, channel: Channel, value: Pair) {
        match channel {
            Channel::Position => self.position = value.map(Self::coordinate),
            Channel::ImageOrigin => {
                let on_page = |at: f64, size: u16| (at as u16).min(PAGE_SIDE as u16 - size);
                self.image.u = on_page(value[0], self.image.w);
                self.image.v = on_page(value[1], self.image.h);
            }
            Channel::Scale => {
                let scale = value.map(|factor| (factor as f32).max(0.0));
                if let Some(hit_box) = &mut self.hit_box
                    && hit_box.follows_scale
                    && scale != self.actor.scale
                {
                    hit_box.scale = scale;
                }
                self.scale = scale;
            }
            _ => self.set_shared_value(channel, value),
        }
    }

    #[inline]
    fn apply(
        &mut self,
        AnimationStep { channel, value, sliding }: AnimationStep,
        templates: &Templates,
    ) {
        if channel == Channel::Template {
            let number = (value[0] as u16).min(TEMPLATE_COUNT as u16 - 1);
            return self.take_template(templates[usize::from(number)], number);
        }
        if channel == Channel::Position && sliding {
            self.drift = [0, 1].map(|axis| (value[axis] - self.position[axis]) as f32);
        }
        self.set_value(channel, value);
    }
}

impl Deref for Sprite {
    type Target = Actor;

    fn deref(&self) -> &Actor {
        &self.actor
    }
}

impl DerefMut for Sprite {
    fn deref_mut(&mut self) -> &mut Actor {
        &mut self.actor
    }
}
