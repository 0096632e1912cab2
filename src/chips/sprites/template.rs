//! What SPDEF defines and a sprite copies.

pub const TEMPLATE_COUNT: usize = 4096;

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
