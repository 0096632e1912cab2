//! The preview: the sprite or the layer alone, moved and drawn by the game's own chips.

use super::editing::Handle;
use super::{AnimationEditor, Shown};
use crate::chips::actor::Animated;
use crate::chips::animation::{Animation, AnimationStep, Animator, Channel, Pair};
use crate::chips::picture::Picture;
use crate::chips::sprites::{Sprite, Templates};
use crate::chips::video::{Keep, SCREEN_HEIGHT, UPPER_WIDTH, Video};
use crate::platform::{Area, Point};
use crate::studio::context::Context;
use crate::ui::{Ui, theme};

/// The picture of a sprite that the game does not have just now.
const STAND_IN: u16 = super::starters::HERO;
const LARGEST_SCALE: f64 = 4.0;

/// How the animation's positions lie in the preview.
#[derive(Clone, Copy)]
struct Framing {
    /// The position that is in the middle.
    middle: Pair,
    scale: f64,
}

impl Framing {
    /// Shows all the points, with room around each for a sprite of this size.
    fn around(points: &[Pair], sprite_side: f64, stage: Area) -> Framing {
        let mut framing = Framing { middle: [0.0; 2], scale: LARGEST_SCALE };
        for (axis, room) in [stage.width, stage.height].into_iter().enumerate() {
            let places = || points.iter().map(|point| point[axis]);
            let least = places().fold(f64::INFINITY, f64::min);
            let most = places().fold(f64::NEG_INFINITY, f64::max);
            framing.middle[axis] = (least + most) / 2.0;
            let needed = (most - least) * 1.2 + 2.5 * sprite_side;
            framing.scale = framing.scale.min(f64::from(room.max(1)) / needed);
        }
        if framing.scale > 1.0 {
            framing.scale = framing.scale.floor();
        }
        framing
    }

    fn place(self, position: Pair, (x, y): Point) -> Point {
        let [across, down] =
            [0, 1].map(|axis| ((position[axis] - self.middle[axis]) * self.scale).clamp(-4e3, 4e3));
        (x + across.round() as i32, y + down.round() as i32)
    }
}

/// Puts an actor back to where its animation on this channel began, and stops all its animations.
fn rewind(actor: &mut impl Animated, channel: Channel, templates: &Templates) {
    let base = actor.animator.base(channel);
    actor.animator = Animator::default();
    if let Some(value) = base {
        actor.apply(AnimationStep { channel, value, sliding: false }, templates);
    }
}

/// Runs the animation as far as a frame.
fn play(actor: &mut impl Animated, shown: &Shown, frame: i32, templates: &Templates) {
    let current = (0..shown.keys.len()).rfind(|&key| shown.start_of(key) <= frame).unwrap_or(0);
    let mut keys = shown.keys.clone();
    // Only the values of the keys that are over matter, so each of those takes one step.
    for key in &mut keys[..current] {
        key.time = 1;
    }
    let (channel, relative) = (shown.written.channel, shown.written.is_relative);
    actor.animate(Animation { channel, relative, keys, loops: 1 });
    for _ in 0..=current as i32 + frame - shown.start_of(current) {
        actor.tick(templates);
    }
}

/// Where an "XY" animation starts, and then each of its keys.
fn path(shown: &Shown, start: Pair) -> Vec<Pair> {
    let keys = shown.keys.iter().map(|key| key.value);
    match shown.written.channel {
        Channel::Position => [start].into_iter().chain(keys).collect(),
        _ => vec![start],
    }
}

impl AnimationEditor {
    pub(super) fn show_preview(
        &mut self,
        ui: &mut Ui,
        area: Area,
        shown: &Shown,
        context: &mut Context,
    ) {
        let number = self.value(&shown.written.call.arguments[0], context).unwrap_or(0.0) as usize;
        let game = &context.session.machine().hardware.video;
        let mut video = game.clone();
        video.reset(Keep { pages: true, templates: true, font: true });
        video.screens[0].back_color = theme::RAISED;
        let stage = area.intersect(area.centre(UPPER_WIDTH as i32, SCREEN_HEIGHT as i32));
        let (start, framing) = match shown.written.is_of_sprite() {
            true => self.pose_sprite(number, game, &mut video, shown, stage),
            false => self.pose_layer(number, game, &mut video, shown, stage),
        };
        let mut picture = Picture::default();
        video.compose(None, &mut picture);
        ui.fill(area, theme::RAISED);
        let pixels = picture.pixels.clone();
        ui.image(stage, pixels, || picture);
        if shown.written.channel == Channel::Position {
            self.show_path(ui, stage, (start, framing), shown, context);
        }
    }

    /// Returns the position that it starts from, and how positions are shown.
    fn pose_sprite(
        &mut self,
        number: usize,
        game: &Video,
        video: &mut Video,
        shown: &Shown,
        stage: Area,
    ) -> (Pair, Framing) {
        let sprites = &game.screen().sprites;
        if self.sprite.is_none() {
            self.sprite = sprites.slot(number).filter(|_| sprites.is_used(number)).cloned();
        }
        let stand_in = || Sprite::new(game.templates[usize::from(STAND_IN)], STAND_IN);
        let mut model = self.sprite.clone().unwrap_or_else(stand_in);
        rewind(&mut model, shown.written.channel, &game.templates);
        let mut sprite = Sprite::new(model.image, model.definition);
        sprite.home = model.home;
        sprite.visible = true;
        if shown.written.channel == Channel::Position && !shown.written.is_relative {
            sprite.position = model.position;
        }
        let start = sprite.position;
        let side = f64::from(sprite.image.w.max(sprite.image.h).max(8));
        let mut framing =
            Framing::around(&path(self.steady(Handle::Point, shown), start), side, stage);
        // The sprite's middle, and not its home, belongs in the middle of the preview.
        for (axis, size) in sprite.image.box_size().into_iter().enumerate() {
            framing.middle[axis] += f64::from(size) / 2.0 - sprite.home[axis];
        }

        play(&mut sprite, shown, self.frame, &game.templates);
        let middle = (UPPER_WIDTH as i32 / 2, SCREEN_HEIGHT as i32 / 2);
        let (x, y) = framing.place(sprite.position, middle);
        sprite.position = [x.into(), y.into()];
        sprite.scale = sprite.scale.map(|factor| factor * framing.scale as f32);
        video.screens[0].sprites.page = sprites.page;
        video.screens[0].sprites.create(0, sprite);
        (start, framing)
    }

    fn pose_layer(
        &self,
        number: usize,
        game: &Video,
        video: &mut Video,
        shown: &Shown,
        stage: Area,
    ) -> (Pair, Framing) {
        let mut layer = game.screen().layers.get(number).cloned().unwrap_or_default();
        rewind(&mut layer, shown.written.channel, &game.templates);
        layer.visible = true;
        let start = if shown.written.is_relative { [0.0; 2] } else { layer.position };
        play(&mut layer, shown, self.frame, &game.templates);
        video.screens[0].bg_page = game.screen().bg_page;
        video.screens[0].layers[0] = layer;
        (start, Framing::around(&path(self.steady(Handle::Point, shown), start), 16.0, stage))
    }

    fn show_path(
        &mut self,
        ui: &mut Ui,
        stage: Area,
        (start, framing): (Pair, Framing),
        shown: &Shown,
        context: &mut Context,
    ) {
        let places = path(shown, start).into_iter().map(|it| framing.place(it, stage.middle()));
        let places = Vec::from_iter(places);
        for (pair, key) in places.windows(2).zip(&shown.keys) {
            ui.stroke(pair[0], pair[1], if key.time < 0 { theme::BUILTIN } else { theme::FAINT });
        }
        ui.outline(Area::new(places[0].0 - 3, places[0].1 - 3, 7, 7), theme::DIM);
        // The chosen point comes last, so that it can be taken from among others at one place.
        let mut keys = Vec::from_iter(0..shown.keys.len());
        keys.sort_by_key(|&key| key == self.chosen_key);
        for key in keys {
            let (x, y) = places[key + 1];
            let grip = Area::new(x, y, 0, 0).centre(ui.line * 3 / 4, ui.line * 3 / 4);
            let response = ui.widget(&format!("point {}", key + 1), grip);
            let is_lit = response.is_hovered || key == self.chosen_key;
            let colour = if is_lit { theme::ACCENT } else { theme::BUILTIN };
            ui.plate(grip.inset(2, 2), colour);
            ui.text((grip.right(), grip.y - ui.line / 2), &(key + 1).to_string(), colour);
            if let Some(press) = response.click() {
                self.chosen_key = key;
                self.begin_drag(Handle::Point, (press.at, framing.scale), shown, context);
            }
        }
    }
}
