//! The font: the page GRPF as 64x64 cells of 8x8 pixels, and the cell that each code uses.

use std::rc::Rc;

use super::page::{PAGE_SIDE, Page};
use crate::footprint::Footprint;

pub const GLYPH_SIDE: usize = 8;
const CELLS_ACROSS: usize = PAGE_SIDE / GLYPH_SIDE;
/// The small cross that is shown for a code with no cell.
const MISSING_GLYPH: u16 = 0xE17D;

/// Rows of page pixels, from the top.
pub type Glyph = [[u16; GLYPH_SIDE]; GLYPH_SIDE];
/// A page's pixels from the top left of a glyph to its bottom right, so that its rows are [`PAGE_SIDE`] apart.
pub type GlyphSpan = [u16; (GLYPH_SIDE - 1) * PAGE_SIDE + GLYPH_SIDE];

#[derive(Clone)]
pub struct Font {
    /// GRPF.
    pub page: Page,
    built_in: Page,
    cells: Rc<[u16]>,
}

impl Font {
    pub const NO_CELL: u16 = u16::MAX;

    /// `cells` gives a cell number, or [`Font::NO_CELL`], for each of the 65,536 codes.
    pub fn new(page: Page, cells: Rc<[u16]>) -> Self {
        assert_eq!(cells.len(), 1 << 16, "every code needs an entry");
        Self { built_in: page.clone(), page, cells }
    }

    /// Undoes every redefinition.
    pub fn reset(&mut self) {
        self.page = self.built_in.clone();
    }

    /// The top left, on the page, of the code's own cell.
    #[inline]
    pub fn cell_of(&self, code: u16) -> Option<(usize, usize)> {
        let cell = self.cells[usize::from(code)];
        let (row, column) = (usize::from(cell) / CELLS_ACROSS, usize::from(cell) % CELLS_ACROSS);
        (cell != Self::NO_CELL).then_some((column * GLYPH_SIDE, row * GLYPH_SIDE))
    }

    /// The x and y, on the page, of the top left of the glyph that is shown for a code.
    #[inline]
    pub fn origin(&self, code: u16) -> (usize, usize) {
        self.cell_of(code).or_else(|| self.cell_of(MISSING_GLYPH)).unwrap_or_default()
    }

    #[inline]
    pub fn glyph(&self, code: u16) -> Glyph {
        read_glyph(&self.page, self.origin(code))
    }

    /// The glyph where it lies on the page, which saves copying it.
    #[inline]
    pub fn glyph_span(&self, code: u16) -> &GlyphSpan {
        let (x, y) = self.origin(code);
        self.page.pixels()[y * PAGE_SIDE + x..].first_chunk().expect("every cell is on the page")
    }

    /// The glyph as it was before any redefinition, for the system's own text.
    pub fn built_in_glyph(&self, code: u16) -> Glyph {
        read_glyph(&self.built_in, self.origin(code))
    }

    /// Redraws the code's cell, and so every code that shares it. A code with none is ignored.
    pub fn define(&mut self, code: u16, glyph: &Glyph) {
        let Some((x, y)) = self.cell_of(code) else { return };
        let rows = self.page.pixels_mut().chunks_exact_mut(PAGE_SIDE).skip(y);
        for (row, pixels) in rows.zip(glyph) {
            row[x..x + GLYPH_SIDE].copy_from_slice(pixels);
        }
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        self.page.measure(footprint);
    }
}

#[inline]
fn read_glyph(page: &Page, (x, y): (usize, usize)) -> Glyph {
    let mut glyph = Glyph::default();
    for (row, pixels) in glyph.iter_mut().enumerate() {
        pixels.copy_from_slice(&page.pixels()[(y + row) * PAGE_SIDE + x..][..GLYPH_SIDE]);
    }
    glyph
}
