//! The keyboard and the mouse as minifb gives them, on Windows and macOS.

use std::sync::mpsc::{Receiver, Sender, channel};

use minifb::{InputCallback, Window};

use super::keyboard::{KeyReport, Keyboard};
use super::native;
use super::polled_button::PolledButton;
use crate::platform::{Event, Key, MouseButton, Point};

const BUTTONS: [(MouseButton, minifb::MouseButton); 3] = [
    (MouseButton::Left, minifb::MouseButton::Left),
    (MouseButton::Middle, minifb::MouseButton::Middle),
    (MouseButton::Right, minifb::MouseButton::Right),
];

/// Polling would miss a tap that is shorter than a frame, so keys come through minifb's callback.
/// That runs while the system is delivering the key, so the system can be asked for the rest.
struct KeyListener(Sender<KeyReport>);

impl InputCallback for KeyListener {
    fn add_char(&mut self, code: u32) {
        let _ = self.0.send(KeyReport::Character(code, native::modifiers()));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let code = key as u32;
        // Our keys have minifb's names, which on these systems are those of a US keyboard.
        let position: Option<Key> = format!("{key:?}").parse().ok();
        let report = if is_down {
            let character = position.filter(|key| key.is_printable()).and_then(native::key_cap);
            let meaning = character.and_then(Key::of_character);
            KeyReport::Down { code, position, meaning, modifiers: native::modifiers() }
        } else {
            KeyReport::Up { code }
        };
        let _ = self.0.send(report);
    }
}

pub struct MinifbInput {
    reports: Receiver<KeyReport>,
    keyboard: Keyboard,
    had_focus: bool,
    buttons: [PolledButton; BUTTONS.len()],
    /// The turns of the wheel that were taken from the system's queue.
    wheel_events: Vec<Event>,
}

impl MinifbInput {
    pub fn new(window: &mut Window) -> Self {
        let (sender, reports) = channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        Self {
            reports,
            keyboard: Keyboard::new(),
            had_focus: false,
            buttons: BUTTONS.map(|(button, _)| PolledButton::new(button)),
            wheel_events: Vec::new(),
        }
    }

    /// minifb keeps only the last turn of the wheel in each update, so this takes the turns first.
    pub fn take_waiting_turns(&mut self) {
        self.wheel_events.extend(std::iter::from_fn(native::take_wheel_event));
    }

    /// minifb keeps only the last state of each button, so it is told of the presses as well.
    pub fn note_press(&mut self, button: MouseButton) {
        for polled in &mut self.buttons {
            polled.was_pressed |= polled.button == button;
        }
    }

    pub fn take_keys(&mut self, has_focus: bool) -> Vec<Event> {
        let mut reports: Vec<KeyReport> = self.reports.try_iter().collect();
        if self.had_focus && !has_focus {
            reports.push(KeyReport::FocusLost);
        }
        self.had_focus = has_focus;
        reports.into_iter().flat_map(|report| self.keyboard.translate(report)).collect()
    }

    /// Where the pointer is, and then what its wheel and buttons have done.
    pub fn take_mouse(&mut self, window: &Window, pointer: Option<Point>) -> Vec<Event> {
        let mut events = Vec::from_iter(pointer.map(Event::PointerMove));
        events.append(&mut self.wheel_events);
        // A turn that arrived after `take_waiting_turns` has gone to minifb.
        if let Some((_, turned)) = window.get_scroll_wheel() {
            events.push(Event::Wheel(turned / native::WHEEL_NOTCH, native::modifiers()));
        }
        for (polled, (_, minifb_button)) in self.buttons.iter_mut().zip(BUTTONS) {
            events.extend(polled.poll(window.get_mouse_down(minifb_button), native::modifiers()));
        }
        events
    }
}
