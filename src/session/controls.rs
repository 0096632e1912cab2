//! Turns presses and releases, which come at any time, into one `Input` a frame.

use std::f64::consts::FRAC_1_SQRT_2;

use strum::{Display, EnumCount, VariantArray};

use crate::chips::input::{BUTTONS, Input};
use crate::platform::Key;

/// A button of the console, or a direction of its Circle Pad.
#[derive(Clone, Copy, Debug, Display, EnumCount, PartialEq, Eq, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each is named for its control")]
#[rustfmt::skip]
pub enum Control {
    Up, Down, Left, Right, A, B, X, Y, L, R, Zr, Zl,
    StickUp, StickDown, StickLeft, StickRight,
}

/// The length of the Circle Pad's full push.
const STICK_REACH: f64 = 0.86;
const DEAD_ZONE: f64 = 0.2;
/// Stick positions are rounded to hundredths, so that a replay's lines stay few and short.
const STICK_STEPS: f64 = 100.0;
const OPPOSITES: [(Control, Control); 4] = [
    (Control::Up, Control::Down),
    (Control::Left, Control::Right),
    (Control::StickUp, Control::StickDown),
    (Control::StickLeft, Control::StickRight),
];

/// Shows every press for at least one frame, with a frame between two presses.
#[derive(Clone, Copy, Default)]
struct Latch {
    unseen_presses: u8,
    shown_down: bool,
}

impl Latch {
    fn press(&mut self) {
        self.unseen_presses = self.unseen_presses.saturating_add(1);
    }

    fn sample(&mut self, held: bool) -> bool {
        let unseen = self.unseen_presses > 0;
        self.shown_down = if unseen { !self.shown_down } else { held };
        self.unseen_presses -= u8::from(unseen && self.shown_down);
        self.shown_down
    }
}

#[derive(Default)]
pub struct InputSampler {
    /// The keys that hold a control down, in the order pressed.
    held: Vec<(Key, Control)>,
    latches: [Latch; Control::COUNT],
    stylus: Latch,
    stylus_down: bool,
    stylus_at: (i32, i32),
    pub sticks: [(f32, f32); 2],
    typed: Vec<u16>,
}

impl InputSampler {
    pub fn press(&mut self, key: Key, control: Control) {
        if self.newest_press(control).is_none() {
            self.latches[control as usize].press();
        }
        self.held.push((key, control));
    }

    pub fn release(&mut self, key: Key) {
        self.held.retain(|&(held, _)| held != key);
    }

    /// Lets go of the keyboard and the mouse. Taps that no frame has seen yet still count.
    pub fn release_all(&mut self) {
        self.held.retain(|(key, _)| key.is_on_gamepad());
        self.stylus_down = false;
    }

    /// Drops the taps and text that came while no frames were running.
    pub fn forget_taps(&mut self) {
        for latch in self.latches.iter_mut().chain([&mut self.stylus]) {
            latch.unseen_presses = 0;
        }
        self.typed.clear();
    }

    pub fn type_char(&mut self, character: char) {
        self.typed.extend(character.encode_utf16(&mut [0; 2]).iter());
    }

    pub fn touch(&mut self, at: (i32, i32)) {
        if !self.stylus_down {
            self.stylus.press();
        }
        self.stylus_down = true;
        self.stylus_at = at;
    }

    pub fn is_touching(&self) -> bool {
        self.stylus_down
    }

    pub fn lift_stylus(&mut self) {
        self.stylus_down = false;
    }

    fn newest_press(&self, control: Control) -> Option<usize> {
        self.held.iter().rposition(|&(_, held)| held == control)
    }

    /// The input for the next frame.
    pub fn sample(&mut self) -> Input {
        let mut down = [false; Control::COUNT];
        for &control in Control::VARIANTS {
            let held = self.newest_press(control).is_some();
            down[control as usize] = self.latches[control as usize].sample(held);
        }
        // A real pad cannot point both ways, so the later press wins. One let go already is a tap.
        for (one, other) in OPPOSITES {
            if down[one as usize] && down[other as usize] {
                let order = |control| self.newest_press(control).unwrap_or(usize::MAX);
                down[if order(one) < order(other) { one } else { other } as usize] = false;
            }
        }
        let axis = |plus: Control, minus: Control| {
            f64::from(i8::from(down[plus as usize]) - i8::from(down[minus as usize]))
        };
        let x = axis(Control::StickRight, Control::StickLeft);
        let y = axis(Control::StickUp, Control::StickDown);
        let [left, right] = self.sticks.map(|(x, y)| (f64::from(x), f64::from(y)));
        let diagonal = if x * y == 0.0 { 1.0 } else { FRAC_1_SQRT_2 };
        let keys = (x * diagonal, y * diagonal);
        Input {
            buttons: BUTTONS.iter().zip(down).map(|(&(_, bit), down)| bit * u16::from(down)).sum(),
            stick: circle_pad(if keys == (0.0, 0.0) { left } else { keys }),
            stick_ex: circle_pad(right),
            touch: self.stylus.sample(self.stylus_down).then_some(self.stylus_at),
            typed: std::mem::take(&mut self.typed),
        }
    }
}

fn circle_pad((x, y): (f64, f64)) -> (f64, f64) {
    let length = (x * x + y * y).sqrt();
    if length <= DEAD_ZONE || !length.is_finite() {
        return (0.0, 0.0);
    }
    let push = (length.min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE) * STICK_REACH;
    // Adding zero turns -0 into 0.
    let round = |part: f64| (part / length * push * STICK_STEPS).round() / STICK_STEPS + 0.0;
    (round(x), round(y))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_presses(frames: impl Iterator<Item = bool>) -> usize {
        let frames: Vec<_> = [false].into_iter().chain(frames).collect();
        frames.windows(2).filter(|pair| pair == &[false, true]).count()
    }

    #[test]
    fn each_control_sets_the_bit_of_its_name() {
        for (&control, (name, bit)) in Control::VARIANTS.iter().zip(BUTTONS) {
            let mut controls = InputSampler::default();
            controls.press(Key::Z, control);
            assert_eq!(control.to_string().to_uppercase(), name);
            assert_eq!(controls.sample().buttons, bit);
        }
    }

    #[test]
    fn a_hundred_taps_count_a_hundred_however_they_fall() {
        for taps_a_frame in [1, 2, 25, 100] {
            let mut controls = InputSampler::default();
            let frames = (0..300).map(|frame| {
                for _ in 0..if frame < 100 / taps_a_frame { taps_a_frame } else { 0 } {
                    controls.press(Key::Z, Control::A);
                    controls.release(Key::Z);
                }
                controls.sample().buttons != 0
            });
            assert_eq!(count_presses(frames), 100);
        }
    }

    #[test]
    fn two_keys_hold_one_button_until_both_are_up() {
        let mut controls = InputSampler::default();
        controls.press(Key::Z, Control::A);
        controls.sample();
        controls.press(Key::Space, Control::A);
        controls.release(Key::Z);
        assert!((0..5).all(|_| controls.sample().buttons == 16));
        controls.release_all();
        assert_eq!(controls.sample().buttons, 0);
    }

    #[test]
    fn the_later_of_two_opposite_directions_wins() {
        let mut controls = InputSampler::default();
        controls.press(Key::Right, Control::Right);
        controls.press(Key::Left, Control::Left);
        assert_eq!(controls.sample().buttons, 4);
        controls.release(Key::Left);
        assert_eq!(controls.sample().buttons, 8);
    }

    #[test]
    fn sticks_are_round_with_a_dead_zone() {
        let mut controls =
            InputSampler { sticks: [(0.1, -0.1), (0.0, -1.0)], ..InputSampler::default() };
        let input = controls.sample();
        assert_eq!((input.stick, input.stick_ex), ((0.0, 0.0), (0.0, -0.86)));
        controls.press(Key::W, Control::StickUp);
        controls.press(Key::A, Control::StickLeft);
        assert_eq!(controls.sample().stick, (-0.61, 0.61));
    }

    #[test]
    fn a_click_within_a_frame_touches_for_one() {
        let mut controls = InputSampler::default();
        controls.touch((7, 9));
        controls.lift_stylus();
        assert_eq!([controls.sample().touch, controls.sample().touch], [Some((7, 9)), None]);
    }
}
