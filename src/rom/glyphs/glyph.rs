//! One 8x8 cell of the font.

pub const CLEAR: u16 = 0;
pub const WHITE: u16 = 0xFFFF;
pub const BLACK: u16 = 0x0001;
pub const GREY: u16 = 0xA529;
pub const LIGHT_BLUE: u16 = 0x667F;

/// Pixels by row, then column.
#[derive(Clone, Copy, Default)]
pub struct GlyphImage(pub [[u16; 8]; 8]);

impl GlyphImage {
    pub fn from_fn(pixel: impl Fn(usize, usize) -> u16) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| pixel(x, y))))
    }

    pub fn white_where(lit: impl Fn(usize, usize) -> bool) -> Self {
        Self::from_fn(|x, y| if lit(x, y) { WHITE } else { CLEAR })
    }

    /// Outside the cell is clear.
    pub fn at(&self, x: usize, y: usize) -> u16 {
        self.0.get(y).and_then(|row| row.get(x)).copied().unwrap_or(CLEAR)
    }

    pub fn lit(&self, x: usize, y: usize) -> bool {
        self.at(x, y) != CLEAR
    }

    pub fn moved(&self, right: usize, down: usize) -> Self {
        Self::from_fn(|x, y| self.at(x.wrapping_sub(right), y.wrapping_sub(down)))
    }

    /// Gives this glyph's shape the colour `ink`, and shows `below` everywhere else.
    pub fn printed_on(&self, below: &Self, ink: u16) -> Self {
        Self::from_fn(|x, y| if self.lit(x, y) { ink } else { below.at(x, y) })
    }

    /// Adds an accent, first squeezing a tall letter into five rows if the accent goes above it.
    pub fn accented(&self, mark: &Self) -> Self {
        const SQUEEZED_ROWS: [Option<usize>; 8] =
            [None, None, Some(0), Some(2), Some(3), Some(4), Some(6), Some(7)];
        let is_tall = |glyph: &Self| (0..8).any(|x| glyph.lit(x, 0) || glyph.lit(x, 1));
        let mut letter = *self;
        if is_tall(mark) && is_tall(self) {
            letter = Self(SQUEEZED_ROWS.map(|row| row.map_or([CLEAR; 8], |row| self.0[row])));
        }
        mark.printed_on(&letter, WHITE)
    }
}
