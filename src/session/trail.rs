//! A sprite's path over the logged inputs, two seconds back and forward from a paused frame.
//!
//! While a trail shows, an edit takes effect from the trail's start, and the game is played up to
//! the paused frame again. So the whole path follows the edit, and is what playing on will do.

use std::rc::Rc;

use super::{Deadline, Session, Transport};
use crate::cart::Store;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::animation::Pair;
use crate::chips::bg::LAYER_COUNT;
use crate::chips::picking::SpriteId;
use crate::chips::sprites::Sprite;
use crate::machine::Status;
use crate::replay::{Log, Playback};

/// How many frames a trail reaches each way.
const REACH: u64 = 2 * FRAMES_A_SECOND;
/// Anything that moves further than this in a frame has jumped, as a wrapped offset does.
pub const LONGEST_MOVE: f64 = 48.0;

pub struct Trail {
    pub sprite: SpriteId,
    /// The paused frame, in the middle of it.
    pub centre: u64,
    /// A point for each frame, while the sprite lasts.
    pub points: Vec<TrailPoint>,
    /// The frame, files and count of events that the newest tracing started from.
    traced: Option<(u64, Rc<Store>, usize)>,
    tracing: Option<Tracing>,
}

#[derive(Clone)]
pub struct TrailPoint {
    pub frame: u64,
    pub sprite: Sprite,
    /// Where its home is on its screen.
    pub position: Pair,
    /// How far each BG layer has scrolled since the trail's start.
    pub scrolls: [Pair; LAYER_COUNT],
}

/// A copy of the game on its way along the trail.
struct Tracing {
    playback: Playback,
    log: Rc<Log>,
    points: Vec<TrailPoint>,
    layers: [LayerMotion; LAYER_COUNT],
}

#[derive(Clone, Copy, Default)]
struct LayerMotion {
    offset: Option<Pair>,
    speed: Pair,
    scroll: Pair,
}

impl LayerMotion {
    /// A layer whose offset wraps round has gone on at the speed that it had.
    fn follow(&mut self, offset: Pair) {
        let before = self.offset.unwrap_or(offset);
        for axis in 0..2 {
            let moved = offset[axis] - before[axis];
            if moved.abs() <= LONGEST_MOVE {
                self.speed[axis] = moved;
            }
            self.scroll[axis] += self.speed[axis];
        }
        self.offset = Some(offset);
    }
}

impl Trail {
    pub fn start(&self) -> u64 {
        self.centre.saturating_sub(REACH).max(1).min(self.centre)
    }

    /// Does one frame of the tracing that is under way.
    fn trace_frame(&mut self) {
        let start = self.start();
        let Some(tracing) = &mut self.tracing else { return };
        let frame = tracing.playback.frame();
        if frame >= start {
            let point = tracing.observe(self.sprite);
            // The number may have served another sprite before this one, or may after it.
            let is_gone = point.is_none();
            if is_gone && frame <= self.centre {
                tracing.points.clear();
            }
            tracing.points.extend(point);
            let is_halted =
                matches!(tracing.playback.machine.status(), Status::Failed(_) | Status::Stopped);
            if frame >= self.centre + REACH || is_halted || is_gone && frame > self.centre {
                self.points = std::mem::take(&mut tracing.points);
                self.tracing = None;
                return;
            }
        }
        tracing.playback.step(&tracing.log);
    }
}

impl Tracing {
    fn observe(&mut self, id: SpriteId) -> Option<TrailPoint> {
        let video = &self.playback.machine.hardware.video;
        let screen = video.shown_screens().get(id.screen)?;
        for (motion, layer) in self.layers.iter_mut().zip(screen.layers.iter()) {
            motion.follow(layer.position);
        }
        let mut point = None;
        screen.sprites.for_each_placed(|number, sprite, place| {
            if number == id.number {
                point = Some(TrailPoint {
                    frame: self.playback.frame(),
                    sprite: sprite.clone(),
                    position: place.position.map(f64::from),
                    scrolls: self.layers.map(|motion| motion.scroll),
                });
            }
        });
        point
    }
}

impl Session {
    /// Shows a sprite's trail until the game is played on, or shows none.
    pub(crate) fn show_trail(&mut self, sprite: Option<SpriteId>) {
        let centre = self.frame();
        self.trail = sprite.map(|sprite| Trail {
            sprite,
            centre,
            points: Vec::new(),
            traced: None,
            tracing: None,
        });
    }

    pub(crate) fn trail(&self) -> Option<&Trail> {
        self.trail.as_ref()
    }

    /// Whether the trail that shows is about to be replaced by a newer one.
    #[doc(hidden)]
    pub fn is_tracing(&self) -> bool {
        self.trail.as_ref().is_some_and(|trail| trail.tracing.is_some())
    }

    /// Keeps the trail up with the present and with the code, as far as there is time.
    pub(super) fn trace_trail(&mut self, deadline: &Deadline) {
        if let Transport::Playing(_) = self.transport {
            self.trail = None;
        }
        let is_settled = self.seek_progress().is_none() && !self.timeline.is_editing();
        let Some(trail) = &mut self.trail else { return };
        let machine = self.timeline.machine();
        let store = machine.hardware.files.store();
        let events = self.timeline.log().events().len();
        let is_current = trail.traced.as_ref().is_some_and(|(frame, files, count)| {
            *frame == machine.frame() && Rc::ptr_eq(files, store) && *count == events
        });
        // A tracing is finished before the next begins, so that a slow one still shows during a drag.
        if is_settled && !is_current && trail.tracing.is_none() {
            // An edit that fails on the way leaves the paused frame to come back to.
            if !matches!(machine.status(), Status::Failed(_)) {
                trail.centre = machine.frame();
            }
            let (playback, log) = self.timeline.playback_before(trail.start());
            trail.traced = Some((machine.frame(), store.clone(), events));
            trail.tracing =
                Some(Tracing { playback, log, points: Vec::new(), layers: Default::default() });
        }
        trail.trace_frame();
        while trail.tracing.is_some() && deadline.has_time() {
            trail.trace_frame();
        }
    }
}
