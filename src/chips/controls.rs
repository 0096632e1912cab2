//! The buttons, sticks, touch screen and keyboard, as they were at the start of this frame.

use super::input::{BUTTONS, Input, TOUCH_AREA};
use super::keyboard::KeyQueue;

pub const UP: u16 = BUTTONS[0].1;
pub const DOWN: u16 = BUTTONS[1].1;
pub const LEFT: u16 = BUTTONS[2].1;
pub const RIGHT: u16 = BUTTONS[3].1;
pub const A: u16 = BUTTONS[4].1;
pub const B: u16 = BUTTONS[5].1;
pub const X: u16 = BUTTONS[6].1;
pub const Y: u16 = BUTTONS[7].1;
pub const L: u16 = BUTTONS[8].1;
pub const R: u16 = BUTTONS[9].1;
const BUILT_IN: u16 = 2 * R - 1;
/// ZR and ZL.
const EXTRA: u16 = BUTTONS[10].1 | BUTTONS[11].1;
const BITS: usize = 13;
/// The stylus cannot reach this many pixels at each edge.
const BEZEL: i32 = 5;

/// A held button repeats in frame `delay`, and then after each gap of `interval` frames.
#[derive(Clone, Copy, PartialEq)]
pub struct Repeat {
    pub delay: u32,
    pub interval: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Touch {
    /// How many frames the touch has lasted; 0 while there is none.
    pub frames: i32,
    /// Where the stylus is, or last was.
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Default)]
pub struct Controls {
    pub stick: (f64, f64),
    /// At rest unless `extra_pad` is on.
    pub stick_ex: (f64, f64),
    pub touch: Touch,
    pub keyboard: KeyQueue,
    /// BREPEAT's setting for each bit.
    pub repeats: [Option<Repeat>; BITS],
    /// Whether the second stick, ZL and ZR are read.
    pub extra_pad: bool,
    held: u16,
    held_before: u16,
    /// For each held button, the frames since its press.
    ages: [u32; BITS],
}

impl Controls {
    /// Takes the snapshot for a new frame.
    pub fn sample(&mut self, input: &Input) {
        self.held_before = self.held;
        self.held = input.buttons & if self.extra_pad { BUILT_IN | EXTRA } else { BUILT_IN };
        for (bit, age) in self.ages.iter_mut().enumerate() {
            *age = if self.held_before >> bit & 1 == 1 { age.saturating_add(1) } else { 0 };
        }
        self.stick = input.stick;
        self.stick_ex = if self.extra_pad { input.stick_ex } else { (0.0, 0.0) };
        self.touch = match input.touch {
            Some((x, y)) => Touch {
                frames: self.touch.frames.saturating_add(1),
                x: x.clamp(BEZEL, TOUCH_AREA.right - BEZEL),
                y: y.clamp(BEZEL, TOUCH_AREA.bottom - BEZEL),
            },
            None => Touch { frames: 0, ..self.touch },
        };
        self.keyboard.receive(&input.typed, self.pressed());
    }

    pub fn held(&self) -> u16 {
        self.held
    }

    pub fn pressed(&self) -> u16 {
        self.held & !self.held_before
    }

    pub fn released(&self) -> u16 {
        self.held_before & !self.held
    }

    /// The buttons that were just pressed, or that repeat in this frame by `repeat_of` their bit.
    pub fn pressed_or_repeating(&self, repeat_of: impl Fn(usize) -> Option<Repeat>) -> u16 {
        let repeats = |&bit: &usize| {
            repeat_of(bit).is_some_and(|Repeat { delay, interval }| {
                self.ages[bit].checked_sub(delay).is_some_and(|since| since % (interval + 1) == 0)
            })
        };
        let held_bits = (0..BITS).filter(|bit| self.held >> bit & 1 == 1);
        held_bits.filter(repeats).fold(self.pressed(), |bits, bit| bits | 1 << bit)
    }

    /// Whether a fresh press of `button` is meant as one, and not as the letter on the same key.
    pub fn pressed_without_typing(&self, button: u16) -> bool {
        self.pressed() & button != 0 && !self.keyboard.typed_this_frame()
    }

    /// Where a touch began in this frame.
    pub fn tap(&self) -> Option<(i32, i32)> {
        (self.touch.frames == 1).then_some((self.touch.x, self.touch.y))
    }

    /// Makes what answered a dialog or ended a line count as held, not as newly pressed.
    pub fn spend_presses(&mut self) {
        self.held_before |= self.held;
        self.touch.frames += i32::from(self.touch.frames == 1);
    }
}
