//! A sprite's path over the logged inputs, two seconds back and forward from a paused frame.
//!
//! While a trail shows, an edit takes effect from the trail's start, and the game is played up to
//! the paused frame again. So the whole path follows the edit, and is what playing on will do.

use std::rc::Rc;
use std::time::Duration;

use super::{Deadline, Session, Transport};
use crate::cart::Store;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::animation::Pair;
use crate::chips::bg::LAYER_COUNT;
use crate::chips::picking::SpriteId;
use crate::chips::sprites::Sprite;
use crate::machine::{Machine, Status};
use crate::replay::{Log, Playback};

/// How many frames a trail reaches each way.
const REACH: u64 = 2 * FRAMES_A_SECOND;
/// The game is paused while a trail shows, so a tick can spare this much more time.
const EXTRA_TIME: Duration = Duration::from_millis(4);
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
    /// The first half of the next trail, as an edited game has gone along it to catch up.
    edited_past: Option<Path>,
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
    path: Path,
}

/// What has been seen of a sprite in a game with these files, from the trail's start to `next_frame`.
struct Path {
    files: Rc<Store>,
    next_frame: u64,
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

    /// Notes a frame of a game that an edit is playing again, so that no tracing need play it too.
    pub(super) fn follow_edited_game(&mut self, machine: &Machine) {
        if machine.frame() == self.start() {
            self.edited_past = Some(Path::new(machine, self.start()));
        }
        if machine.frame() < self.centre
            && let Some(path) = self.edited_past.as_mut().filter(|path| path.leads_to(machine))
        {
            path.add(machine, self.sprite, self.centre);
        }
    }

    /// Does one frame of the tracing that is under way.
    fn trace_frame(&mut self) {
        let Some(Tracing { playback, log, path }) = &mut self.tracing else { return };
        let frame = playback.frame();
        if frame >= path.next_frame {
            let goes_on = path.add(&playback.machine, self.sprite, self.centre);
            let is_halted =
                matches!(playback.machine.status(), Status::Failed(_) | Status::Stopped);
            if frame >= self.centre + REACH || is_halted || !goes_on {
                self.points = std::mem::take(&mut path.points);
                self.tracing = None;
                return;
            }
        }
        playback.step(log);
    }
}

impl Path {
    fn new(machine: &Machine, start: u64) -> Path {
        let files = machine.hardware.files.store().clone();
        Path { files, next_frame: start, points: Vec::new(), layers: Default::default() }
    }

    fn leads_to(&self, machine: &Machine) -> bool {
        self.next_frame == machine.frame()
            && Rc::ptr_eq(&self.files, machine.hardware.files.store())
    }

    /// Adds a frame. Returns whether later frames may have the sprite that the frame `centre` has.
    fn add(&mut self, machine: &Machine, sprite: SpriteId, centre: u64) -> bool {
        self.next_frame = machine.frame() + 1;
        match self.observe(machine, sprite) {
            Some(point) => self.points.push(point),
            // The number may have served another sprite before this one, or may after it.
            None if machine.frame() <= centre => self.points.clear(),
            None => return false,
        }
        true
    }

    fn observe(&mut self, machine: &Machine, id: SpriteId) -> Option<TrailPoint> {
        let screen = machine.hardware.video.shown_screens().get(id.screen)?;
        for (motion, layer) in self.layers.iter_mut().zip(screen.layers.iter()) {
            motion.follow(layer.position);
        }
        Some(TrailPoint {
            frame: machine.frame(),
            sprite: screen.sprites.get(id.number)?.clone(),
            position: screen.sprites.place_of(id.number).position.map(f64::from),
            scrolls: self.layers.map(|motion| motion.scroll),
        })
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
            edited_past: None,
        });
    }

    pub(crate) fn trail(&self) -> Option<&Trail> {
        self.trail.as_ref()
    }

    /// The positions along the trail, if one shows and is not about to be replaced by a newer one.
    #[doc(hidden)]
    pub fn traced_positions(&self) -> Option<Vec<Pair>> {
        let trail = self.trail.as_ref().filter(|trail| trail.tracing.is_none())?;
        Some(trail.points.iter().map(|point| point.position).collect())
    }

    /// With a trail, one step of a drag has to be merged and traced within the tick.
    pub(super) fn deadline_for_trail(&self, deadline: &Deadline) -> Deadline {
        deadline.later_by(if self.trail.is_some() { EXTRA_TIME } else { Duration::ZERO })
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
            let past = trail.edited_past.take().filter(|path| path.leads_to(machine));
            let (playback, log) = match past {
                Some(_) => self.timeline.present_playback(),
                None => self.timeline.playback_before(trail.start()),
            };
            let path = past.unwrap_or_else(|| Path::new(machine, trail.start()));
            trail.traced = Some((machine.frame(), store.clone(), events));
            trail.tracing = Some(Tracing { playback, log, path });
        }
        trail.trace_frame();
        while trail.tracing.is_some() && deadline.has_time() {
            trail.trace_frame();
        }
    }
}
