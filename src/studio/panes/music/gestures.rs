//! What the pointer does in the roll.

use std::rc::Rc;

use super::view::Grid;
use super::{MusicEditor, playback};
use crate::chips::sound::TimedNote;
use crate::editors::music::Score;
use crate::platform::{Area, MouseButton, Point};
use crate::studio::context::Context;
use crate::ui::{Drag, Response};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Pencil,
    Select,
    Eraser,
}

/// A drag. Each step edits the score as it was at the press, so a note that is passed over comes back.
pub struct Gesture {
    score: Rc<Score>,
    /// The tick and key of the press.
    start: (u32, u8),
    /// Where the pointer was at the last step.
    previous: Point,
    /// The key that was last sounded.
    sounded: Option<u8>,
    action: Action,
}

enum Action {
    Draw,
    Move(Vec<TimedNote>),
    Stretch(Vec<TimedNote>),
    /// Adds a box of notes to those that were selected.
    Select(Vec<TimedNote>),
    /// Has erased these so far.
    Erase(Vec<TimedNote>),
    Pan {
        first_tick: u32,
        middle_key: i32,
    },
    /// Sets the velocity of the notes that it passes.
    Shade,
    /// Sets the velocity of all of these.
    Level(Vec<TimedNote>),
}

impl Gesture {
    /// The box that is being dragged around notes.
    pub fn selection_box(&self, grid: Grid) -> Option<Area> {
        let corner = (grid.x_of(self.start.0), grid.row(self.start.1).middle().1);
        matches!(self.action, Action::Select(_)).then(|| Area::spanning(corner, self.previous))
    }
}

/// Whether a press there would stretch the note, and not move it.
pub fn is_at_end(grid: Grid, note: TimedNote, x: i32) -> bool {
    let area = grid.note_area(note);
    area.right() - x <= (area.width / 3).min(grid.row_height / 2)
}

impl MusicEditor {
    /// `notes` is the roll's response, and `velocities` that of the lane under it.
    pub(super) fn follow_pointer(
        &mut self,
        [notes, velocities]: [Response; 2],
        (grid, lane): (Grid, Area),
        score: &Rc<Score>,
        context: &mut Context,
    ) {
        let Some(drag) = notes.held.or(velocities.held) else {
            self.gesture = None;
            return;
        };
        let is_pressed =
            notes.press.or(velocities.press).is_some_and(|it| it.button == drag.press.button);
        if is_pressed {
            let action = match notes.held {
                Some(_) => self.action_in_roll(drag, grid, score),
                None => self.action_in_lane(drag, grid, score),
            };
            let start = grid.place_at(drag.at);
            self.gesture = Some(Gesture {
                score: score.clone(),
                start,
                previous: drag.at,
                sounded: None,
                action,
            });
        }
        let Some(mut gesture) = self.gesture.take() else { return };
        let goes_on = if is_pressed || gesture.previous != drag.at {
            self.step(&mut gesture, drag, (grid, lane), score, context)
        } else {
            true
        };
        gesture.previous = drag.at;
        self.gesture = goes_on.then_some(gesture);
    }

    fn action_in_roll(&mut self, Drag { press, at }: Drag, grid: Grid, score: &Score) -> Action {
        if press.button == MouseButton::Middle {
            return Action::Pan {
                first_tick: self.view.first_tick,
                middle_key: self.view.middle_key,
            };
        }
        if press.button == MouseButton::Right || self.tool == Tool::Eraser {
            return Action::Erase(Vec::new());
        }
        if press.modifiers.shift {
            return Action::Select(self.roll.selection.clone());
        }
        let (tick, key) = grid.place_at(at);
        let is_locked = score.channels[self.roll.channel].part.is_err();
        match self.roll.note_at(score, tick, key) {
            _ if is_locked => Action::Select(Vec::new()),
            None if self.tool == Tool::Select => Action::Select(Vec::new()),
            None => Action::Draw,
            Some(note) => {
                if !self.roll.is_selected(&note) {
                    self.roll.select([note]);
                }
                let notes = self.roll.selection.clone();
                if is_at_end(grid, note, at.0) {
                    Action::Stretch(notes)
                } else {
                    Action::Move(notes)
                }
            }
        }
    }

    fn action_in_lane(&self, drag: Drag, grid: Grid, score: &Score) -> Action {
        let tick = grid.tick_at(drag.at.0);
        let pressed = self.roll.notes_within(score, tick..tick + 1, 0..=127);
        if self.roll.selection.len() > 1 && pressed.iter().any(|note| self.roll.is_selected(note)) {
            Action::Level(self.roll.selection.clone())
        } else {
            Action::Shade
        }
    }

    /// Returns whether the drag can go on.
    fn step(
        &mut self,
        gesture: &mut Gesture,
        drag: Drag,
        (grid, lane): (Grid, Area),
        current: &Score,
        context: &mut Context,
    ) -> bool {
        let Gesture { score, start: (start_tick, start_key), previous, .. } = gesture;
        let (start_tick, start_key) = (*start_tick, *start_key);
        let (tick, key) = grid.place_at(drag.at);
        let roll = &mut self.roll;
        let value = roll.value;
        let cells = ((tick as f32 - start_tick as f32) / value.grid() as f32).round() as i32;
        let ticks_moved = cells * value.grid() as i32;
        let velocity = (lane.bottom() - drag.at.1) * 127 / lane.height.max(1);
        let mut sounded = None;
        let edit = match &mut gesture.action {
            Action::Pan { first_tick, middle_key } => {
                let (x, y) = drag.press.at;
                self.view.first_tick =
                    first_tick.saturating_add_signed(grid.ticks_in(x - drag.at.0));
                self.view.middle_key = *middle_key + (drag.at.1 - y) / grid.row_height;
                return true;
            }
            Action::Select(earlier) => {
                let ticks = start_tick.min(tick)..start_tick.max(tick) + 1;
                let boxed =
                    roll.notes_within(score, ticks, start_key.min(key)..=start_key.max(key));
                roll.select(earlier.iter().copied().chain(boxed));
                return true;
            }
            Action::Draw => {
                let mut note = roll.new_note(score, value.snap(start_tick), key);
                if value.snap(tick) > note.start {
                    note.length = value.snap(tick) + value.grid() - note.start;
                    // A hand that drags sideways strays from its row.
                    note.key = roll.selection.first().map_or(key, |drawn| drawn.key);
                }
                sounded = Some(note);
                roll.replace(score, &[], vec![note])
            }
            Action::Move(notes) => {
                let keys = i32::from(key) - i32::from(start_key);
                sounded =
                    roll.note_at(score, start_tick, start_key).map(|it| TimedNote { key, ..it });
                roll.shift(score, notes, ticks_moved, keys)
            }
            Action::Stretch(notes) => roll.stretch(score, notes, ticks_moved),
            Action::Erase(erased) => {
                for point in points_between(*previous, drag.at) {
                    let (tick, key) = grid.place_at(point);
                    erased.extend(roll.note_at(score, tick, key).filter(|it| !erased.contains(it)));
                }
                roll.replace(score, erased, Vec::new())
            }
            Action::Shade => {
                let from = grid.tick_at(previous.0);
                let passed =
                    roll.notes_within(current, from.min(tick)..from.max(tick) + 1, 0..=127);
                roll.change_velocity(current, &passed, |_| velocity)
            }
            Action::Level(notes) => roll.change_velocity(score, notes, |_| velocity),
        };
        let is_made = self.apply(edit, context);
        if let Some(note) = sounded.filter(|note| is_made && gesture.sounded != Some(note.key)) {
            gesture.sounded = Some(note.key);
            playback::sound_note(note, self.instrument(current), context);
        }
        is_made || current.channels[self.roll.channel].part.is_ok()
    }
}

/// Every pixel on the way, so that a fast stroke misses nothing.
fn points_between(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let steps = across.abs().max(down.abs()).max(1);
    (0..=steps).map(move |step| (from.0 + across * step / steps, from.1 + down * step / steps))
}
