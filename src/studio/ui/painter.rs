//! Drawing into the window's pixels, always within a clip.

use super::typeface::{Typeface, columns, text_columns};
use super::{Area, theme};
use crate::chips::picture::Picture;
use crate::studio::event::Point;

pub struct Painter<'a> {
    target: &'a mut Picture,
    face: &'a mut Typeface,
    clip: Area,
    /// Where the mouse is, for things that light up under it.
    pub pointer: Point,
    /// The width of a column of text, and the height of a line.
    pub column: i32,
    pub line: i32,
}

/// `over` laid on `under` with a weight out of 255.
pub fn mix(under: u32, over: u32, weight: u8) -> u32 {
    let weight = u32::from(weight) + u32::from(weight >> 7);
    let part = |mask: u32| (((over & mask) * weight + (under & mask) * (256 - weight)) >> 8) & mask;
    part(0xFF00FF) | part(0x00FF00)
}

impl<'a> Painter<'a> {
    pub fn new(target: &'a mut Picture, face: &'a mut Typeface, pointer: Point) -> Self {
        let clip = Area::new(0, 0, target.width as i32, target.height as i32);
        Self { column: face.width, line: face.height, target, face, clip, pointer }
    }

    /// A painter that cannot draw outside the area.
    pub fn within(&mut self, area: Area) -> Painter<'_> {
        Painter { target: self.target, face: self.face, clip: self.clip.intersect(area), ..*self }
    }

    pub fn is_pointing_at(&self, area: Area) -> bool {
        self.clip.intersect(area).contains(self.pointer)
    }

    /// The visible rows of the area, each with its offset from the area's top left.
    fn rows(target: &mut Picture, clip: Area, area: Area) -> impl Iterator<Item = Row<'_>> {
        let shown = clip.intersect(area);
        let height = if shown.width == 0 { 0 } else { shown.height as usize };
        let rows = target.pixels.chunks_exact_mut(target.width.max(1));
        rows.skip(shown.y as usize).take(height).enumerate().map(move |(index, row)| Row {
            x: (shown.x - area.x) as usize,
            y: (shown.y - area.y) as usize + index,
            pixels: &mut row[shown.x as usize..shown.right() as usize],
        })
    }

    pub fn fill(&mut self, area: Area, colour: u32) {
        Self::rows(self.target, self.clip, area).for_each(|row| row.pixels.fill(colour));
    }

    pub fn tint(&mut self, area: Area, colour: u32, weight: u8) {
        for row in Self::rows(self.target, self.clip, area) {
            row.pixels.iter_mut().for_each(|pixel| *pixel = mix(*pixel, colour, weight));
        }
    }

    /// Fills all of `outer` but the hole.
    pub fn fill_around(&mut self, mut outer: Area, hole: Area, colour: u32) {
        self.fill(outer.cut_top(hole.y - outer.y), colour);
        self.fill(outer.cut_bottom(outer.bottom() - hole.bottom()), colour);
        self.fill(outer.cut_left(hole.x - outer.x), colour);
        self.fill(outer.cut_right(outer.right() - hole.right()), colour);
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
    pub fn card(&mut self, area: Area, edge: u32) {
        self.plate(area, edge);
        self.plate(area.inset(1, 1), theme::RAISED);
    }

    /// Draws a part of a picture, enlarged to a whole multiple that `to` gives.
    pub fn picture(&mut self, picture: &Picture, from: Area, to: Area) {
        let zoom = (to.width / from.width.max(1)).max(1) as usize;
        let mut enlarged = vec![0; from.width as usize * zoom];
        let mut enlarged_row = None;
        for row in Self::rows(self.target, self.clip, to) {
            let source_row = from.y as usize + row.y / zoom;
            if enlarged_row.replace(source_row) != Some(source_row) {
                let source = &picture.pixels[source_row * picture.width + from.x as usize..];
                enlarge(source, &mut enlarged, zoom);
            }
            row.pixels.copy_from_slice(&enlarged[row.x..][..row.pixels.len()]);
        }
    }

    /// Draws a whole picture in the middle of an area, as many times enlarged as fits.
    pub fn enlarged(&mut self, picture: &Picture, area: Area) {
        let from = Area::new(0, 0, picture.width as i32, picture.height as i32);
        let zoom = (area.width / from.width.max(1)).min(area.height / from.height.max(1)).max(1);
        self.within(area).picture(
            picture,
            from,
            area.centre(from.width * zoom, from.height * zoom),
        );
    }

    pub fn stroke(&mut self, (x, y): Point, to: Point, colour: u32) {
        let (across, down) = (to.0 - x, to.1 - y);
        let steps = across.abs().max(down.abs()).max(1);
        for step in 0..=steps {
            self.fill(Area::new(x + across * step / steps, y + down * step / steps, 1, 1), colour);
        }
    }

    /// Returns where the next character would go.
    pub fn character(&mut self, x: i32, y: i32, character: char, colour: u32) -> i32 {
        let cell = Area::new(x, y, self.column * columns(character) as i32, self.line);
        if character != ' ' {
            let coverage = self.face.coverage(character);
            for row in Self::rows(self.target, self.clip, cell) {
                let coverage = &coverage[row.y * cell.width as usize + row.x..];
                for (pixel, &weight) in row.pixels.iter_mut().zip(coverage) {
                    *pixel = mix(*pixel, colour, weight);
                }
            }
        }
        cell.right()
    }

    /// Returns where the text ends, or where the clip cut it short.
    pub fn text(&mut self, mut x: i32, y: i32, text: &str, colour: u32) -> i32 {
        for character in text.chars() {
            if x >= self.clip.right() {
                break;
            }
            x = self.character(x, y, character, colour);
        }
        x
    }

    pub fn text_width(&self, text: &str) -> i32 {
        text_columns(text).min(1 << 20) as i32 * self.column
    }

    /// Writes at the left of the area, midway down it, and takes the room used off the area.
    pub fn label(&mut self, area: &mut Area, text: &str, colour: u32) {
        let room = area.cut_left(self.text_width(text));
        let y = room.y + (room.height - self.line) / 2;
        self.within(room).text(room.x, y, text, colour);
    }

    pub fn label_right(&mut self, area: &mut Area, text: &str, colour: u32) {
        self.label(&mut area.cut_right(self.text_width(text)), text, colour);
    }

    pub fn label_centred(&mut self, area: Area, text: &str, colour: u32) {
        let width = self.text_width(text).min(area.width);
        self.label(&mut area.centre(width, area.height), text, colour);
    }

    /// The height of a bar that holds one line of text.
    pub fn bar_height(&self) -> i32 {
        self.line * 3 / 2
    }

    pub fn tab_width(&self, title: &str) -> i32 {
        self.text_width(title) + 2 * self.column
    }

    /// Takes a tab off the left of a bar, draws it, and returns its area.
    pub fn tab(&mut self, bar: &mut Area, title: &str, chosen: bool) -> Area {
        let tab = bar.cut_left(self.tab_width(title));
        if chosen {
            self.fill(tab, theme::PANEL);
            self.fill(Area { height: 2, ..tab }, theme::ACCENT);
        }
        let lit = chosen || self.is_pointing_at(tab);
        self.label_centred(tab, title, if lit { theme::TEXT } else { theme::DIM });
        tab
    }

    /// Takes a button that names its key off the left of a bar, draws it, and returns its area.
    pub fn button(&mut self, bar: &mut Area, key: &str, title: &str, on: bool) -> Area {
        let gap = if key.is_empty() { "" } else { " " };
        let button = bar.cut_left(self.text_width(&format!(" {key}{gap}{title} ")));
        if on || self.is_pointing_at(button) {
            self.plate(button.inset(1, 3), if on { theme::SELECTION } else { theme::EDGE });
        }
        let mut room = button.inset(self.column, 0);
        self.label(&mut room, &format!("{key}{gap}"), theme::ACCENT);
        self.label(&mut room, title, if on { theme::TEXT } else { theme::DIM });
        button
    }
}

struct Row<'a> {
    x: usize,
    y: usize,
    pixels: &'a mut [u32],
}

fn enlarge(source: &[u32], enlarged: &mut [u32], zoom: usize) {
    fn by<const ZOOM: usize>(source: &[u32], enlarged: &mut [u32]) {
        let blocks = enlarged.as_chunks_mut::<ZOOM>().0.iter_mut();
        blocks.zip(source).for_each(|(block, &pixel)| *block = [pixel; ZOOM]);
    }
    // The common sizes are several times faster when the compiler knows them.
    match zoom {
        1 => by::<1>(source, enlarged),
        2 => by::<2>(source, enlarged),
        3 => by::<3>(source, enlarged),
        _ => enlarged.chunks_exact_mut(zoom).zip(source).for_each(|(to, &pixel)| to.fill(pixel)),
    }
}
