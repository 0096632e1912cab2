//! A rectangle of the window, and ways to divide it.

/// A place in the window, in pixels from its top left.
pub type Point = (i32, i32);

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The width, which is never negative.
    pub width: i32,
    /// The height, which is never negative.
    pub height: i32,
}

impl Area {
    /// A negative width or height becomes 0.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0) }
    }

    /// The first column to the right of the area.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row below the area.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The point in the middle.
    pub fn middle(self) -> Point {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    /// Whether the area has no pixels.
    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether the pixel at a point belongs to the area.
    pub fn contains(self, (x, y): Point) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// The pixels that both areas have.
    pub fn intersect(self, other: Self) -> Self {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// The smallest area that holds both pixels.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs() + 1, (a.1 - b.1).abs() + 1)
    }

    pub(crate) fn inset(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)
    }

    /// An area of that size with the same middle.
    pub(crate) fn centre(self, width: i32, height: i32) -> Self {
        let x = self.x + (self.width - width) / 2;
        let y = self.y + (self.height - height) / 2;
        Self::new(x, y, width, height)
    }

    /// Takes a strip off the top, and returns it.
    pub(crate) fn cut_top(&mut self, height: i32) -> Self {
        let strip = Self { height: height.clamp(0, self.height), ..*self };
        self.y += strip.height;
        self.height -= strip.height;
        strip
    }

    pub(crate) fn cut_bottom(&mut self, height: i32) -> Self {
        let rest = self.cut_top(self.height - height);
        std::mem::replace(self, rest)
    }

    pub(crate) fn cut_left(&mut self, width: i32) -> Self {
        let strip = Self { width: width.clamp(0, self.width), ..*self };
        self.x += strip.width;
        self.width -= strip.width;
        strip
    }

    pub(crate) fn cut_right(&mut self, width: i32) -> Self {
        let rest = self.cut_left(self.width - width);
        std::mem::replace(self, rest)
    }

    /// What lies above, below, left and right of a hole in the area.
    pub(crate) fn around(mut self, hole: Self) -> [Self; 4] {
        let above = self.cut_top(hole.y - self.y);
        let below = self.cut_bottom(self.bottom() - hole.bottom());
        let left = self.cut_left(hole.x - self.x);
        let right = self.cut_right(self.right() - hole.right());
        [above, below, left, right]
    }
}
