//! The tools, and what a stroke does with each.

use super::Paint;
use crate::editors::history::History;
use crate::editors::paint::shapes::{Brush, squared, straightened};
use crate::editors::paint::{Bitmap, Selection, pixel};
use crate::platform::{Area, MouseButton, Point};
use crate::ui::Stroke;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Pencil,
    Eraser,
    Line,
    Box,
    Ellipse,
    Fill,
    Picker,
    Select,
    Hand,
}

impl Tool {
    /// Whether it paints with the chosen colour.
    pub fn uses_colour(self) -> bool {
        matches!(self, Self::Pencil | Self::Line | Self::Box | Self::Ellipse | Self::Fill)
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Pencil => "The right button picks a colour. Shift+click draws a line.",
            Self::Eraser => "[ and ] change the size.",
            Self::Line => "Hold Shift first for a level or diagonal line.",
            Self::Box | Self::Ellipse => "Hold Shift first for equal sides.",
            Self::Fill => "Shift+click stays within the cell.",
            Self::Picker => "The right button does this with any tool.",
            Self::Select => "Click a cell or drag a box. Drag it to move, or Ctrl+drag to copy.",
            Self::Hand => "The middle button does this with any tool.",
        }
    }
}

/// What a stroke does, which is settled when it begins.
#[derive(Clone, Copy)]
pub enum Gesture {
    Draw(Brush),
    Pick,
    Select { had_selection: bool },
    Move,
}

impl Paint {
    /// The brush for a stroke that begins at a point. It mirrors within the selection, or else the cell.
    pub(super) fn brush(&self, start: Point, picture: &Bitmap) -> Brush {
        let selected = self.selection.as_ref().map(|selection| selection.area);
        let cell = if self.cells.shows_grid { self.cells.area_at(start) } else { picture.bounds() };
        Brush {
            pixel: self.colours.chosen,
            size: self.brush_size,
            clip: selected.unwrap_or(picture.bounds()),
            mirror_area: selected.unwrap_or(cell),
            mirrors: self.mirrors,
        }
    }

    fn begin(&mut self, stroke: Stroke, picture: &History<Bitmap>) -> Gesture {
        if stroke.button == MouseButton::Right || stroke.modifiers.alt || self.tool == Tool::Picker
        {
            return Gesture::Pick;
        }
        self.cells.turn_to(stroke.start);
        if self.tool == Tool::Select {
            return match &mut self.selection {
                Some(selection) if selection.area.contains(stroke.start) => {
                    if stroke.modifiers.ctrl {
                        selection.duplicate(picture);
                    }
                    Gesture::Move
                }
                other => Gesture::Select { had_selection: other.take().is_some() },
            };
        }
        if let Some(selection) = &mut self.selection {
            selection.settle();
        }
        let mut brush = self.brush(stroke.start, picture.get());
        if self.tool == Tool::Eraser || brush.pixel == pixel::CLEAR {
            brush.pixel = picture.get().clear_pixel();
        }
        Gesture::Draw(brush)
    }

    pub(super) fn follow_stroke(&mut self, stroke: Stroke, picture: &mut History<Bitmap>) {
        if stroke.is_first {
            self.gesture = Some(self.begin(stroke, picture));
        }
        let Stroke { start, previous, at, .. } = stroke;
        let bounds = picture.get().bounds();
        match (self.gesture, &mut self.selection) {
            (Some(Gesture::Draw(brush)), _) => self.draw(brush, stroke, picture),
            (Some(Gesture::Pick), _) if bounds.contains(at) => {
                let picked = picture.get().get(at);
                self.colours.chosen = pixel::shown(picked).map_or(pixel::CLEAR, |_| picked);
            }
            (Some(Gesture::Select { .. }), _) if !stroke.is_first => {
                self.select(Area::spanning(start, at).intersect(bounds));
            }
            (Some(Gesture::Move), Some(selection)) if !stroke.is_first => {
                selection.move_by(picture, (at.0 - previous.0, at.1 - previous.1));
            }
            _ => {}
        }
    }

    pub(super) fn end_stroke(&mut self, stroke: Stroke, picture: &Bitmap) {
        match self.gesture.take() {
            Some(Gesture::Draw(_)) => self.last_point = Some(stroke.at),
            Some(Gesture::Pick) if self.tool == Tool::Picker => self.tool = Tool::Pencil,
            Some(Gesture::Select { had_selection: false }) if self.selection.is_none() => {
                self.select(self.cells.area_at(stroke.at).intersect(picture.bounds()));
            }
            _ => {}
        }
    }

    pub(super) fn select(&mut self, area: Area) {
        self.selection = (!area.is_empty()).then(|| Selection::new(area));
    }

    fn draw(&self, mut brush: Brush, stroke: Stroke, picture: &mut History<Bitmap>) {
        let Stroke { start, previous, at, is_first, .. } = stroke;
        let has_shift = stroke.modifiers.shift;
        let area = Area::spanning(start, if has_shift { squared(start, at) } else { at });
        match self.tool {
            Tool::Pencil | Tool::Eraser => {
                let from = self.last_point.filter(|_| is_first && has_shift).unwrap_or(previous);
                picture.change(|picture| brush.line(picture, from, at));
            }
            Tool::Line => {
                let end = if has_shift { straightened(start, at) } else { at };
                picture.rework(|picture| brush.line(picture, start, end));
            }
            Tool::Box => picture.rework(|picture| brush.rectangle(picture, area, self.is_solid)),
            Tool::Ellipse => picture.rework(|picture| brush.ellipse(picture, area, self.is_solid)),
            Tool::Fill if is_first => {
                if has_shift {
                    brush.clip = brush.clip.intersect(self.cells.area_at(at));
                }
                picture.change(|picture| brush.flood(picture, at));
            }
            Tool::Fill | Tool::Picker | Tool::Select | Tool::Hand => {}
        }
    }
}
