//! What SPDEF defines and a sprite copies.

pub const TEMPLATE_COUNT: usize = 4096;

pub type Templates = [Template; TEMPLATE_COUNT];

/// A rectangle of the sprite page, with its home point and attribute bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Template {
    pub u: u16,
    pub v: u16,
    pub w: u16,
    pub h: u16,
    pub home_x: i16,
    pub home_y: i16,
    pub attribute: u8,
}

impl Template {
    pub const SHOW: u8 = 1;
    pub const ADDITIVE: u8 = 32;
    pub const ATTRIBUTE_BITS: u8 = 63;

    /// Quarter turns in bits 0-1, then the left-right and top-bottom mirrors.
    pub fn orientation(&self) -> u8 {
        self.attribute >> 1 & 15
    }

    /// The width and height after the quarter turns.
    pub fn box_size(&self) -> [u16; 2] {
        if self.orientation() & 1 == 0 { [self.w, self.h] } else { [self.h, self.w] }
    }
}
