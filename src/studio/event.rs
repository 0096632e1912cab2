//! What a person does to the window, in terms that no platform owns.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumString};

/// A key of the keyboard or a button of a gamepad, under the name that the settings file uses.
#[derive(Clone, Copy, Debug, Display, EnumString, PartialEq, Eq, PartialOrd, Ord)]
#[strum(ascii_case_insensitive)]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
    NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9,
    NumPadDot, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus,
    Apostrophe, Backquote, Backslash, Comma, Equal, LeftBracket, RightBracket, Minus, Period,
    Semicolon, Slash, Space,
    #[strum(to_string = "Enter", serialize = "NumPadEnter")]
    Enter,
    Tab, Backspace, Delete, Insert, Up, Down, Left, Right, Home, End, PageUp, PageDown,
    LeftShift, RightShift, LeftCtrl, RightCtrl, LeftSuper, RightSuper,
    #[strum(to_string = "Esc", serialize = "Escape")]
    Escape,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, Pause,
    PadUp, PadDown, PadLeft, PadRight, PadNorth, PadSouth, PadEast, PadWest,
    PadL1, PadR1, PadL2, PadR2, PadL3, PadR3, PadSelect, PadStart,
}

impl Key {
    pub fn is_printable(self) -> bool {
        self <= Self::Space
    }

    pub fn is_modifier(self) -> bool {
        (Self::LeftShift..=Self::RightSuper).contains(&self)
    }

    pub fn is_on_gamepad(self) -> bool {
        self >= Self::PadUp
    }
}

/// A key with the modifiers that were down. Cmd counts as Ctrl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    pub ctrl: bool,
    pub shift: bool,
}

impl Chord {
    /// Whether a text field has a use for it, so that it can be no shortcut there.
    pub fn edits_text(self) -> bool {
        !self.ctrl && self.key < Key::Escape
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self { key, ctrl: false, shift: false }
    }
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.rsplit('+').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let key: Key = name.parse().map_err(|_| format!("no key is called \"{name}\""))?;
        parts.try_fold(Self::from(key), |chord, modifier| {
            match modifier.to_ascii_lowercase().as_str() {
                "ctrl" => Ok(Self { ctrl: true, ..chord }),
                "shift" => Ok(Self { shift: true, ..chord }),
                _ => Err(format!("\"{modifier}\" is neither Ctrl nor Shift")),
            }
        })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ctrl = if self.ctrl { "Ctrl+" } else { "" };
        let shift = if self.shift { "Shift+" } else { "" };
        write!(f, "{ctrl}{shift}{}", self.key)
    }
}

/// In the window's pixels, from its top left.
pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    KeyDown {
        chord: Chord,
        repeat: bool,
    },
    KeyUp(Key),
    /// A printable character, as the keyboard's layout made it.
    Text(char),
    PointerMove(Point),
    PointerDown {
        shift: bool,
    },
    PointerUp,
    /// Notches, positive away from the user.
    Wheel {
        notches: i32,
        ctrl: bool,
    },
    /// A gamepad's left and right sticks: x and y from -1 to 1, y upwards.
    Sticks([(f32, f32); 2]),
    /// The window gained or lost the keyboard, so nothing is known to be held.
    FocusChanged,
}
