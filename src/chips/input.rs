//! Everything that the player does during one frame.

use super::rect::Rect;
use super::video::{SCREEN_HEIGHT, TOUCH_WIDTH};

/// Where the stylus can be.
pub const TOUCH_AREA: Rect =
    Rect { left: 0, top: 0, right: TOUCH_WIDTH as i32 - 1, bottom: SCREEN_HEIGHT as i32 - 1 };

/// Each button's name and its bit in BUTTON's result.
pub const BUTTONS: [(&str, u16); 12] = [
    ("UP", 1),
    ("DOWN", 2),
    ("LEFT", 4),
    ("RIGHT", 8),
    ("A", 16),
    ("B", 32),
    ("X", 64),
    ("Y", 128),
    ("L", 256),
    ("R", 512),
    ("ZR", 2048),
    ("ZL", 4096),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// The bits of the [`BUTTONS`] that are down.
    pub buttons: u16,
    /// The Circle Pad as STICK reports it: y is upwards, and a full push has length 0.86.
    pub stick: (f64, f64),
    /// The second stick, which STICKEX reports.
    pub stick_ex: (f64, f64),
    /// Where the stylus is, within [`TOUCH_AREA`].
    pub touch: Option<(i32, i32)>,
    /// The characters typed in this frame. Enter is 13 and Backspace is 8.
    pub typed: Vec<u16>,
}
