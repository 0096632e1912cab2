//! What Paint's buttons and keys do.

use super::Paint;
use super::tools::Tool;
use crate::editors::paint::{Bitmap, Selection};
use crate::platform::{Chord, Key, Point};
use crate::studio::context::Context;
use crate::ui::TextInput;
use crate::ui::icons::{self, Icon};
use crate::ui::notices::Notice;

pub const LARGEST_BRUSH: i32 = 16;
/// An arrow key pans by this many pixels of the window.
const PAN_STEP: i32 = 64;

#[derive(Clone, Copy)]
pub enum Action {
    Take(Tool),
    ToggleSolid,
    /// From left to right for 0, and from top to bottom for 1.
    ToggleMirror(usize),
    Transform(fn(&Bitmap) -> Bitmap),
    Copy,
    Paste,
    ToggleGrid,
    ToggleOnionSkin,
    Fit,
}

/// A button of the toolbar.
pub struct Command {
    pub action: Action,
    pub name: &'static str,
    pub icon: &'static Icon,
    pub help: &'static str,
    pub keys: &'static str,
}

const fn command(
    action: Action,
    name: &'static str,
    icon: &'static Icon,
    help: &'static str,
    keys: &'static str,
) -> Command {
    Command { action, name, icon, help, keys }
}

/// The toolbar's groups.
#[rustfmt::skip]
pub const COMMANDS: [&[Command]; 4] = [
    &[
        command(Action::Take(Tool::Pencil), "pencil", &icons::PENCIL, "Pencil", "B"),
        command(Action::Take(Tool::Eraser), "eraser", &icons::ERASER, "Eraser", "E"),
        command(Action::Take(Tool::Line), "line", &icons::LINE, "Line", "L"),
        command(Action::Take(Tool::Box), "box", &icons::BOX, "Box", "U"),
        command(Action::Take(Tool::Ellipse), "ellipse", &icons::ELLIPSE, "Ellipse", "O"),
        command(Action::Take(Tool::Fill), "fill", &icons::FILL, "Fill", "G"),
        command(Action::Take(Tool::Picker), "picker", &icons::PICKER, "Pick a colour", "I"),
        command(Action::Take(Tool::Select), "select", &icons::SELECT, "Select and move", "M"),
        command(Action::Take(Tool::Hand), "hand", &icons::HAND, "Pan", "H"),
    ],
    &[
        command(Action::ToggleSolid, "solid", &icons::SOLID, "Solid boxes and ellipses", "F"),
        command(Action::ToggleMirror(0), "mirror across", &icons::MIRROR_ACROSS, "Mirror drawing left and right", "Shift+X"),
        command(Action::ToggleMirror(1), "mirror down", &icons::MIRROR_DOWN, "Mirror drawing up and down", "Shift+Y"),
    ],
    &[
        command(Action::Copy, "copy", &icons::COPY, "Copy the selection or the cell", "Ctrl+C"),
        command(Action::Paste, "paste", &icons::PASTE, "Paste", "Ctrl+V"),
        command(Action::Transform(Bitmap::flipped_across), "flip across", &icons::FLIP_ACROSS, "Flip left and right", "X"),
        command(Action::Transform(Bitmap::flipped_down), "flip down", &icons::FLIP_DOWN, "Flip up and down", "Y"),
        command(Action::Transform(Bitmap::turned), "turn", &icons::TURN, "Turn clockwise", "R"),
    ],
    &[
        command(Action::ToggleGrid, "grid", &icons::GRID, "Cell grid", "C"),
        command(Action::ToggleOnionSkin, "onion skin", &icons::ONION_SKIN, "Onion skin: the frame before shows through", "N"),
        command(Action::Fit, "fit", &icons::MAGNIFIER, "Zoom to the cell, or to all; the wheel zooms too", "Z"),
    ],
];

impl Paint {
    pub(super) fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Take(tool) => self.tool == tool,
            Action::ToggleSolid => self.is_solid,
            Action::ToggleMirror(axis) => self.mirrors[axis],
            Action::ToggleGrid => self.cells.shows_grid,
            Action::ToggleOnionSkin => self.cells.shows_onion_skin,
            Action::Transform(_) | Action::Copy | Action::Paste | Action::Fit => false,
        }
    }

    pub(super) fn carry_out(&mut self, action: Action, context: &mut Context) {
        let picture = self.picture(context);
        match action {
            Action::Take(tool) => self.tool = tool,
            Action::ToggleSolid => self.is_solid = !self.is_solid,
            Action::ToggleMirror(axis) => self.mirrors[axis] = !self.mirrors[axis],
            Action::ToggleGrid => self.cells.shows_grid = !self.cells.shows_grid,
            Action::ToggleOnionSkin => self.cells.shows_onion_skin = !self.cells.shows_onion_skin,
            Action::Transform(transform) => match &mut self.selection {
                Some(selection) => selection.transform(picture, transform),
                None => Selection::new(self.cells.current_area()).transform(picture, transform),
            },
            Action::Copy => {
                let pixels = match &self.selection {
                    Some(selection) => selection.pixels(picture.get()),
                    None => picture.get().part(self.cells.current_area()),
                };
                let (width, height) = pixels.size();
                context.copied_pixels = Some(pixels);
                context.notify(Notice::hint(format!("Copied {width}x{height} pixels")));
            }
            Action::Paste => self.paste(context),
            Action::Fit => {
                self.is_zoomed_to_cell = !self.is_zoomed_to_cell;
                let cell = self.cells.current_area().inset(-1, -1);
                self.view.fit(if self.is_zoomed_to_cell { cell } else { picture.get().bounds() });
            }
        }
    }

    /// The pixels go into the cell under the pointer, or else into the selection or the current cell.
    fn paste(&mut self, context: &mut Context) {
        let Some(pixels) = context.copied_pixels.clone() else {
            return context.notify(Notice::hint("Copy some pixels first"));
        };
        let pointed = self.hovered.map(|point| self.cells.area_at(point));
        let selected = self.selection.as_ref().map(|selection| selection.area);
        let place = pointed.or(selected).unwrap_or(self.cells.current_area());
        let picture = self.picture(context);
        self.selection = Some(Selection::pasted(picture, pixels, (place.x, place.y)));
        self.cells.turn_to((place.x, place.y));
        self.tool = Tool::Select;
    }

    pub(super) fn take_input(&mut self, input: TextInput, context: &mut Context) {
        // Signs are taken as characters, since their keys differ from one layout to the next.
        match input {
            TextInput::Key(chord) => self.take_key(chord, context),
            TextInput::Character('+' | '=') => self.view.zoom_by(1),
            TextInput::Character('-') => self.view.zoom_by(-1),
            TextInput::Character('0') => {
                let bounds = self.picture(context).get().bounds();
                self.view.fit(bounds);
            }
            TextInput::Character('[') => self.brush_size = (self.brush_size - 1).max(1),
            TextInput::Character(']') => self.brush_size = (self.brush_size + 1).min(LARGEST_BRUSH),
            TextInput::Character(_) | TextInput::Paste(_) => {}
        }
    }

    fn take_key(&mut self, chord: Chord, context: &mut Context) {
        let keys = chord.to_string();
        if let Some(command) = COMMANDS.into_iter().flatten().find(|it| it.keys == keys) {
            return self.carry_out(command.action, context);
        }
        match (chord.key, chord.modifiers.ctrl) {
            (Key::A, true) => {
                let bounds = self.picture(context).get().bounds();
                self.select(bounds);
                self.tool = Tool::Select;
            }
            (Key::D, true) | (Key::Enter, _) => self.selection = None,
            (Key::X, true) if self.selection.is_some() => {
                self.carry_out(Action::Copy, context);
                self.delete_selection(context);
            }
            (Key::Delete | Key::Backspace, _) => self.delete_selection(context),
            (Key::Left, false) => self.nudge((-1, 0), chord, context),
            (Key::Right, false) => self.nudge((1, 0), chord, context),
            (Key::Up, false) => self.nudge((0, -1), chord, context),
            (Key::Down, false) => self.nudge((0, 1), chord, context),
            _ => {}
        }
    }

    fn delete_selection(&mut self, context: &mut Context) {
        let picture = self.picture(context);
        if let Some(selection) = self.selection.take() {
            selection.delete(picture);
        }
    }

    /// Moves the selection by a pixel, or with Shift by a cell. With no selection the view moves.
    fn nudge(&mut self, (x, y): Point, chord: Chord, context: &mut Context) {
        let picture = self.picture(context);
        let (across, down) = if chord.modifiers.shift { self.cells.size } else { (1, 1) };
        match &mut self.selection {
            Some(selection) => selection.move_by(picture, (x * across, y * down)),
            None => self.view.pan_by((-x * PAN_STEP, -y * PAN_STEP)),
        }
    }
}
