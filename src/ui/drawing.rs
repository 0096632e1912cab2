//! The shapes and labels that a pass can record.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use foldhash::quality::FixedState;

use super::raster::{KeyedImage, Placed, Shape};
use super::{Ui, theme};
use crate::chips::picture::Picture;
use crate::platform::{Area, Point, Viewport};
use crate::text::text_columns;

impl Ui<'_> {
    fn add(&mut self, area: Area, shape: impl FnOnce() -> Shape) {
        let area = self.clip.intersect(area);
        if !area.is_empty() {
            self.state.shapes.push(Placed { area, shape: shape() });
        }
    }

    pub fn fill(&mut self, area: Area, colour: u32) {
        self.add(area, || Shape::Fill(colour));
    }

    /// Lays a colour over the area, with a weight out of 255.
    pub fn tint(&mut self, area: Area, colour: u32, weight: u8) {
        self.add(area, || Shape::Tint(colour, weight));
    }

    /// Fills all of `outer` but the hole.
    pub fn fill_around(&mut self, outer: Area, hole: Area, colour: u32) {
        for side in outer.around(hole) {
            self.fill(side, colour);
        }
    }

    pub fn outline(&mut self, area: Area, colour: u32) {
        self.fill_around(area, area.inset(1, 1), colour);
    }

    /// A box with its corners taken off.
    pub fn plate(&mut self, area: Area, colour: u32) {
        for (x, y) in [(0, 2), (1, 1), (2, 0)] {
            self.fill(area.inset(x, y), colour);
        }
    }

    /// A plate with an edge, for what floats over other things.
    pub fn card(&mut self, area: Area) {
        self.plate(area, theme::EDGE);
        self.plate(area.inset(1, 1), theme::RAISED);
    }

    pub fn stroke(&mut self, from: Point, to: Point, colour: u32) {
        self.add(Area::spanning(from, to), || Shape::Stroke { from, to, colour });
    }

    /// A wavy line along the bottom of the area.
    pub fn squiggle(&mut self, mut area: Area, colour: u32) {
        self.add(area.cut_bottom(3).cut_top(2), || Shape::Squiggle(colour));
    }

    /// A part of the game's screens.
    pub fn game(&mut self, viewport: Viewport) {
        self.add(viewport.to, || Shape::Game(viewport));
    }

    /// Draws a picture in the middle of an area, as many times enlarged as fits, and returns where.
    /// The key must tell the picture from any other: `make` is called only when the key is new.
    pub fn image(
        &mut self,
        area: Area,
        key: impl Hash,
        make: impl FnOnce() -> Picture,
    ) -> Viewport {
        let key = FixedState::default().hash_one(key);
        let [present, earlier] = &mut self.state.images;
        let picture = earlier.get(&key).cloned().unwrap_or_else(|| Rc::new(make()));
        present.insert(key, picture.clone());

        let from = Area::new(0, 0, picture.width as i32, picture.height as i32);
        let zoom = (area.width / from.width.max(1)).min(area.height / from.height.max(1)).max(1);
        let viewport = Viewport { from, to: area.centre(from.width * zoom, from.height * zoom) };
        self.add(viewport.to.intersect(area), || {
            Shape::Image(KeyedImage { key, picture }, viewport)
        });
        viewport
    }

    /// Writes a line of text from its top left corner, and returns where it ends.
    pub fn text(&mut self, (x, y): Point, text: &str, colour: u32) -> i32 {
        let area = Area::new(x, y, self.text_width(text), self.line);
        self.add(area, || Shape::Text { origin: (x, y), text: text.to_owned(), colour });
        area.right()
    }

    pub fn text_width(&self, text: &str) -> i32 {
        text_columns(text).min(1 << 20) as i32 * self.column
    }

    /// How many columns of text fit in an area.
    pub fn columns_in(&self, area: Area) -> usize {
        (area.width / self.column) as usize
    }

    /// Writes at the left of the area, midway down it, and takes the room used off the area.
    pub fn label(&mut self, area: &mut Area, text: &str, colour: u32) {
        let room = area.cut_left(self.text_width(text));
        let y = room.y + (room.height - self.line) / 2;
        self.within(room).text((room.x, y), text, colour);
    }

    pub fn label_right(&mut self, area: &mut Area, text: &str, colour: u32) {
        self.label(&mut area.cut_right(self.text_width(text)), text, colour);
    }

    pub fn label_centred(&mut self, area: Area, text: &str, colour: u32) {
        let width = self.text_width(text).min(area.width);
        self.label(&mut area.centre(width, area.height), text, colour);
    }

    /// Writes wrapped text from the top of the area, and takes the rows used off the area.
    pub fn paragraph(&mut self, area: &mut Area, text: &str, colour: u32) {
        for row in crate::text::wrap(text, self.columns_in(*area)) {
            self.label(&mut area.cut_top(self.line), row, colour);
        }
    }
}
