//! Makes the same events of every system's key reports.

use std::collections::BTreeSet;

use crate::platform::{Chord, Event, Key, Modifiers};

#[derive(Clone, Copy)]
pub enum KeyReport {
    Down(Key),
    Up(Key),
    /// A code point, or on Windows and macOS half of one.
    Character(u32),
}

#[derive(Default)]
pub struct Keyboard {
    held: BTreeSet<Key>,
    high_surrogate: Option<u16>,
    /// Windows reports AltGr as Ctrl: only the character that follows tells them apart.
    ctrl_may_be_alt_gr: bool,
}

impl Keyboard {
    pub fn new() -> Self {
        Self { ctrl_may_be_alt_gr: cfg!(windows), ..Self::default() }
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn modifiers(&self) -> Modifiers {
        Modifiers {
            ctrl: self.held.range(Key::LeftCtrl..=Key::RightSuper).next().is_some(),
            shift: self.held.range(Key::LeftShift..=Key::RightShift).next().is_some(),
            alt: self.held.contains(&Key::LeftAlt),
        }
    }

    pub fn translate(&mut self, reports: &[KeyReport], events: &mut Vec<Event>) {
        for (index, report) in reports.iter().enumerate() {
            match *report {
                KeyReport::Down(key) => {
                    let types = matches!(
                        reports.get(index + 1),
                        Some(KeyReport::Character(0x21..0x7F | 0xA0..))
                    );
                    let mut modifiers = self.modifiers();
                    if self.ctrl_may_be_alt_gr && types {
                        modifiers.ctrl = false;
                    }
                    let chord = Chord { key, modifiers };
                    let is_new = self.held.insert(key);
                    events.push(if is_new {
                        Event::KeyDown(chord)
                    } else {
                        Event::KeyRepeat(chord)
                    });
                }
                KeyReport::Up(key) => {
                    self.held.remove(&key);
                    events.push(Event::KeyUp(key));
                }
                // The Linefeed key, which is how tools that type for people break a line.
                KeyReport::Character(0x0A) if !self.modifiers().ctrl => {
                    self.translate(
                        &[KeyReport::Down(Key::Enter), KeyReport::Up(Key::Enter)],
                        events,
                    );
                }
                KeyReport::Character(code) => events.extend(self.text(code).map(Event::Text)),
            }
        }
    }

    fn text(&mut self, code: u32) -> Option<char> {
        let character = match (code, self.high_surrogate.take()) {
            (0xD800..0xDC00, _) => {
                self.high_surrogate = Some(code as u16);
                return None;
            }
            (0xDC00..0xE000, Some(high)) => char::decode_utf16([high, code as u16]).next()?.ok()?,
            // macOS gives the arrows and the function keys these codes.
            (0xF700..=0xF8FF, _) => return None,
            _ => char::from_u32(code)?,
        };
        let is_shortcut = self.modifiers().ctrl && (!self.ctrl_may_be_alt_gr || character == ' ');
        (!character.is_control() && !is_shortcut).then_some(character)
    }
}

#[cfg(test)]
mod tests {
    use super::KeyReport::*;
    use super::*;

    /// The text that was typed, and the Ctrl shortcuts that fired.
    fn outcome(on_windows: bool, reports: &[KeyReport]) -> String {
        let mut events = Vec::new();
        let mut keyboard = Keyboard { ctrl_may_be_alt_gr: on_windows, ..Keyboard::default() };
        keyboard.translate(reports, &mut events);
        let shown = events.iter().map(|event| match event {
            Event::Text(character) => character.to_string(),
            Event::KeyDown(chord) if chord.modifiers.ctrl => chord.to_string(),
            _ => String::new(),
        });
        shown.collect()
    }

    #[test]
    fn alt_gr_types_and_fires_no_shortcut() {
        assert_eq!(outcome(true, &[Down(Key::LeftCtrl), Down(Key::Q), Character('@'.into())]), "@");
        assert_eq!(outcome(true, &[Down(Key::LeftCtrl), Down(Key::S), Character(0x13)]), "Ctrl+S");
    }

    #[test]
    fn a_shortcut_types_nothing() {
        let reports = [Down(Key::LeftSuper), Down(Key::S), Character('s'.into())];
        assert_eq!(outcome(false, &reports), "Ctrl+S");
        assert_eq!(outcome(false, &[Down(Key::Up), Character(0xF700), Character(13)]), "");
    }

    #[test]
    fn halves_of_a_character_are_joined() {
        assert_eq!(outcome(true, &[Character(0xD83D), Character(0xDE00), Character(0xDE00)]), "😀");
    }
}
