//! A rectangle of palette colours.

use super::palette::{CLEAR, Colour, Palette};

/// A point or a size.
pub type IntPair = (i32, i32);

#[derive(Clone)]
pub struct Bitmap {
    pub width: i32,
    pub height: i32,
    pub pixels: Vec<Colour>,
}

impl Bitmap {
    pub fn new(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![CLEAR; (width * height) as usize] }
    }

    pub fn from_fn((width, height): IntPair, colour: impl Fn(i32, i32) -> Colour) -> Self {
        let pixels = (0..width * height).map(|at| colour(at % width, at / width)).collect();
        Self { width, height, pixels }
    }

    /// As wide as the longest row.
    pub fn from_rows(rows: &[&str], palette: &Palette) -> Result<Self, String> {
        let rows = rows.iter().map(|row| palette.letters(row)).collect::<Result<Vec<_>, _>>()?;
        let longest = rows.iter().map(Vec::len).max();
        let width = longest.filter(|&width| width > 0).ok_or("a grid needs rows")?;
        Ok(Self::from_fn((width as i32, rows.len() as i32), |x, y| {
            *rows[y as usize].get(x as usize).unwrap_or(&CLEAR)
        }))
    }

    pub fn size(&self) -> IntPair {
        (self.width, self.height)
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y)
    }

    /// Clear outside the image.
    pub fn get(&self, x: i32, y: i32) -> Colour {
        if self.contains(x, y) { self.pixels[(y * self.width + x) as usize] } else { CLEAR }
    }

    pub fn get_wrapped(&self, x: i32, y: i32) -> Colour {
        self.get(x.rem_euclid(self.width), y.rem_euclid(self.height))
    }

    pub fn set(&mut self, x: i32, y: i32, colour: Colour) {
        if self.contains(x, y) {
            self.pixels[(y * self.width + x) as usize] = colour;
        }
    }

    pub fn opaque(&self) -> impl Iterator<Item = (i32, i32, Colour)> {
        let pixels = (0..).zip(&self.pixels).filter(|(_, colour)| **colour != CLEAR);
        pixels.map(|(at, &colour)| (at % self.width, at / self.width, colour))
    }

    pub fn map(&self, colour: impl Fn(i32, i32, Colour) -> Colour) -> Self {
        Self::from_fn(self.size(), |x, y| colour(x, y, self.get(x, y)))
    }

    /// This image with its top left corner at `left,top` of a clear one of `size`.
    pub fn placed(&self, size: IntPair, (left, top): IntPair) -> Self {
        Self::from_fn(size, |x, y| self.get(x - left, y - top))
    }

    /// Fills the clear pixels from `behind`.
    pub fn over(&self, behind: impl Fn(i32, i32) -> Colour) -> Self {
        self.map(|x, y, colour| if colour == CLEAR { behind(x, y) } else { colour })
    }
}
