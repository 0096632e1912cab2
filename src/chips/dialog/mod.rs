//! The system's dialog, which covers the touch screen until the player answers it.

mod draw;

use super::controls::{A, B, Controls, DOWN, L, LEFT, R, RIGHT, UP, X, Y};
use super::keyboard::{BACKSPACE, is_enter};
use super::rect::Rect;

/// More text than this does not fit.
const LONGEST_TEXT: usize = 1024;

const LEFT_BUTTON: Rect = Rect { left: 16, top: 202, right: 151, bottom: 227 };
const RIGHT_BUTTON: Rect = Rect { left: 168, top: 202, right: 303, bottom: 227 };

/// The characters of file names, and Backspace, as they are laid out for the stylus.
const NAME_KEYS: [&[u8]; 4] = [b"1234567890\x08", b"QWERTYUIOP@", b"ASDFGHJKL-", b"ZXCVBNM._"];

/// For each button: the group that allows it, and the result that it gives.
const PRESS_RESULTS: [(u16, u8, i32); 10] = [
    (A, 1, 128),
    (B, 1, 129),
    (X, 1, 130),
    (Y, 1, 131),
    (UP, 2, 132),
    (DOWN, 2, 133),
    (LEFT, 2, 134),
    (RIGHT, 2, 135),
    (L, 4, 136),
    (R, 4, 137),
];
const TOUCH_GROUP: u8 = 8;
const TOUCH_RESULT: i32 = 140;

#[derive(Clone)]
pub enum Question {
    /// The right button gives 1, and the left one -1.
    Buttons { left: Option<&'static str>, right: &'static str },
    /// Waits for a press in one of these groups: 1 ABXY, 2 the pad, 4 L and R, 8 touch.
    Press { groups: u8 },
    /// The dialog's text is a name to edit, and then to confirm or cancel.
    Name { longest: usize },
}

#[derive(Clone)]
pub struct Dialog {
    pub text: Vec<u16>,
    title: Vec<u16>,
    question: Question,
    frames_left: Option<u64>,
}

impl Dialog {
    /// With a `timeout`, it answers 0 after that many frames.
    pub fn new(title: &[u16], text: &[u16], question: Question, timeout: Option<u64>) -> Self {
        let longest =
            if let Question::Name { longest } = question { longest } else { LONGEST_TEXT };
        let text = text[..text.len().min(longest)].to_vec();
        let title = title[..title.len().min(LONGEST_TEXT)].to_vec();
        Self { text, title, question, frames_left: timeout }
    }

    /// Whether letter keys are wanted as letters rather than as buttons.
    pub fn takes_typing(&self) -> bool {
        matches!(self.question, Question::Name { .. })
    }

    /// The result of agreeing, or of the first press that is allowed.
    pub fn yes(&self) -> i32 {
        let Question::Press { groups } = self.question else { return 1 };
        let allowed = PRESS_RESULTS.iter().find(|(_, group, _)| groups & group != 0);
        allowed.map_or(TOUCH_RESULT, |&(.., result)| result)
    }

    /// Gives the dialog one frame of input. Returns the result once there is one.
    pub fn update(&mut self, controls: &mut Controls) -> Option<i32> {
        self.frames_left = self.frames_left.map(|frames| frames.saturating_sub(1));
        let result = self.answer(controls).or((self.frames_left == Some(0)).then_some(0))?;
        controls.keyboard.end_entry();
        controls.spend_presses();
        Some(result)
    }

    fn answer(&mut self, controls: &mut Controls) -> Option<i32> {
        let tap = controls.tap();
        let tapped = |area: Rect| tap.is_some_and(|(x, y)| area.contains(x, y));
        if let Some((key, _)) = name_keys().find(|&(_, area)| tapped(area)) {
            self.type_code(key);
        }
        let mut entered = false;
        while !entered && let Some(code) = controls.keyboard.take() {
            entered = is_enter(code);
            self.type_code(code);
        }
        if let Question::Press { groups } = self.question {
            let pressed = |&&(button, group, _): &&(u16, u8, i32)| {
                groups & group != 0 && controls.pressed() & button != 0
            };
            let touched = (groups & TOUCH_GROUP != 0 && tap.is_some()).then_some(TOUCH_RESULT);
            return PRESS_RESULTS.iter().find(pressed).map(|&(.., result)| result).or(touched);
        }
        if controls.pressed_without_typing(Y) {
            self.type_code(BACKSPACE);
        }
        let is_letter = self.takes_typing() && controls.keyboard.typed_this_frame();
        let pressed = |button| controls.pressed() & button != 0 && !is_letter;
        if entered || pressed(A) || tapped(RIGHT_BUTTON) {
            return Some(1);
        }
        (self.labels().0.is_some() && (pressed(B) || tapped(LEFT_BUTTON))).then_some(-1)
    }

    fn type_code(&mut self, code: u16) {
        let (Question::Name { longest }, Ok(key)) = (&self.question, u8::try_from(code)) else {
            return;
        };
        let key = key.to_ascii_uppercase();
        if code == BACKSPACE {
            self.text.pop();
        } else if self.text.len() < *longest && NAME_KEYS.iter().any(|row| row.contains(&key)) {
            self.text.push(key.into());
        }
    }

    /// The left and the right button's label.
    fn labels(&self) -> (Option<&'static str>, Option<&'static str>) {
        match self.question {
            Question::Buttons { left, right } => (left, Some(right)),
            Question::Press { .. } => (None, None),
            Question::Name { .. } => (Some("Cancel"), Some("OK")),
        }
    }
}

/// Each key of the name keyboard, and where it is.
fn name_keys() -> impl Iterator<Item = (u16, Rect)> {
    (0..).zip(NAME_KEYS).flat_map(|(row, keys)| {
        (0..).zip(keys).map(move |(column, &key)| {
            let (left, top) = (18 + column * 26 + (11 - keys.len() as i32) * 13, 86 + row * 26);
            (key.into(), Rect { left, top, right: left + 23, bottom: top + 23 })
        })
    })
}
