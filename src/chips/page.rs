//! A graphic page: 512x512 pixels of 16 bits, shared between clones until written.

use std::rc::Rc;

use crate::footprint::Footprint;

pub const PAGE_SIDE: usize = 512;
pub const PAGE_PIXELS: usize = PAGE_SIDE * PAGE_SIDE;

/// Each pixel has red in bits 15-11, green in 10-6, blue in 5-1, and bit 0 set if opaque.
#[derive(Clone, PartialEq, Eq)]
pub struct Page(Rc<[u16; PAGE_PIXELS]>);

impl Page {
    pub fn blank() -> Self {
        Self::from_pixels(std::iter::repeat_n(0, PAGE_PIXELS))
    }

    /// Takes exactly one page of pixels, row by row.
    pub fn from_pixels(pixels: impl Iterator<Item = u16>) -> Self {
        let pixels: Rc<[u16]> = pixels.collect();
        Self(pixels.try_into().expect("a page is 512x512"))
    }

    /// Whether two pages are known to be equal without a look at their pixels.
    pub fn shares_memory_with(&self, other: &Page) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Takes another page's memory in place of its own, if the two are equal.
    pub fn share_memory_if_equal(&mut self, other: &Page) {
        if self == other {
            self.clone_from(other);
        }
    }

    pub fn pixels(&self) -> &[u16; PAGE_PIXELS] {
        &self.0
    }

    pub fn pixels_mut(&mut self) -> &mut [u16; PAGE_PIXELS] {
        Rc::make_mut(&mut self.0)
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        footprint.shared(&self.0, PAGE_PIXELS * 2);
    }
}
