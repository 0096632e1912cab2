//! Everything that one screen shows.

use std::rc::Rc;

use super::actor::Animated;
use super::animation::slide_color;
use super::bg::Layer;
use super::console::Console;
use super::graphics::Graphics;
use super::sprites::{Sprites, Templates};
use crate::footprint::Footprint;

pub const SPRITE_PAGE: usize = 4;
pub const BG_PAGE: usize = 5;

/// VISIBLE's flags.
#[derive(Clone, Copy, PartialEq)]
pub struct Visible {
    pub text: bool,
    pub graphics: bool,
    pub bg: bool,
    pub sprites: bool,
}

/// The colour laid over a screen, which may be on its way to another.
#[derive(Clone, Default)]
pub struct Fade {
    from: i32,
    to: i32,
    frames: u32,
    frames_left: u32,
}

impl Fade {
    pub fn start(&mut self, color: i32, frames: u32) {
        *self = Self { from: self.color(), to: color, frames, frames_left: frames };
    }

    pub fn color(&self) -> i32 {
        match self.frames_left {
            0 => self.to,
            left => slide_color(self.from, self.to, self.frames - left, self.frames),
        }
    }

    /// The colour at which it ends.
    pub fn goal(&self) -> i32 {
        self.to
    }

    pub fn is_running(&self) -> bool {
        self.frames_left > 0
    }
}

#[derive(Clone)]
pub struct Screen {
    pub width: usize,
    pub height: usize,
    pub console: Console,
    pub graphics: Graphics,
    pub sprites: Sprites,
    pub layers: Vec<Layer>,
    pub bg_page: usize,
    pub visible: Visible,
    /// 0x00RRGGBB.
    pub back_color: u32,
    pub fade: Fade,
}

impl Screen {
    /// A screen with no size, sprites or layers as yet, whose graphics use `page`.
    pub(super) fn new(page: usize) -> Self {
        Self {
            width: 0,
            height: 0,
            console: Console::new(0, 0),
            graphics: Graphics::new(page),
            sprites: Sprites::new(0, SPRITE_PAGE),
            layers: Vec::new(),
            bg_page: BG_PAGE,
            visible: Visible { text: true, graphics: true, bg: true, sprites: true },
            back_color: 0,
            fade: Fade::default(),
        }
    }

    /// What XSCREEN does to a screen.
    pub(super) fn arrange(&mut self, size: (usize, usize), sprites: usize, layers: usize) {
        self.width = size.0;
        self.height = size.1;
        self.console.resize(self.width, self.height);
        self.graphics.reset_clips();
        self.sprites = Sprites::new(sprites, self.sprites.page);
        self.layers = vec![Layer::default(); layers];
    }

    /// The lowest sprite from `first` on that has a callback, and that callback.
    pub fn next_sprite_callback(&self, first: usize) -> Option<(usize, Rc<str>)> {
        let mut slots = (first..).map_while(|number| Some((number, self.sprites.slot(number)?)));
        slots.find_map(|(number, sprite)| Some((number, sprite.callback.clone()?)))
    }

    pub fn next_bg_callback(&self, first: usize) -> Option<(usize, Rc<str>)> {
        let mut layers = self.layers.iter().enumerate().skip(first);
        layers.find_map(|(number, layer)| Some((number, layer.callback.clone()?)))
    }

    pub(super) fn tick(&mut self, templates: &Templates) {
        self.sprites.tick(templates);
        for layer in &mut self.layers {
            layer.tick(templates);
        }
        self.fade.frames_left = self.fade.frames_left.saturating_sub(1);
    }

    pub(super) fn measure(&self, footprint: &mut Footprint) {
        self.console.measure(footprint);
        self.sprites.measure(footprint);
        for layer in &self.layers {
            footprint.own(size_of::<Layer>() + layer.animator.bytes());
            layer.map.measure(footprint);
        }
    }
}
