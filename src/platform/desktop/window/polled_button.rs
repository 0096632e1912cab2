//! Makes events of a mouse button whose state can only be read now and then.

use crate::platform::{Event, Modifiers, MouseButton};

pub struct PolledButton {
    pub button: MouseButton,
    is_down: bool,
    /// Whether it is known to have been pressed since the last poll. A tap on a trackpad is over by the next.
    pub was_pressed: bool,
}

impl PolledButton {
    pub fn new(button: MouseButton) -> Self {
        Self { button, is_down: false, was_pressed: false }
    }

    /// What the button must have done since the last poll, to be as it is now.
    pub fn poll(&mut self, is_down_now: bool, modifiers: Modifiers) -> Vec<Event> {
        let was_pressed = std::mem::take(&mut self.was_pressed);
        let states = if was_pressed { vec![false, true, is_down_now] } else { vec![is_down_now] };
        let mut events = Vec::new();
        for is_down in states {
            match (self.is_down, is_down) {
                (false, true) => events.push(Event::PointerDown(self.button, modifiers)),
                (true, false) => events.push(Event::PointerUp(self.button)),
                _ => {}
            }
            self.is_down = is_down;
        }
        events
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_press_counts_once_however_short() {
        let mut button = PolledButton::new(MouseButton::Left);
        for (was_pressed, is_down_now, expected) in [
            (true, false, "down up"),
            (false, false, ""),
            (true, true, "down"),
            (false, true, ""),
            (true, true, "up down"),
            (true, false, "up down up"),
            (false, true, "down"),
            (false, false, "up"),
        ] {
            button.was_pressed = was_pressed;
            let events = button.poll(is_down_now, Modifiers::default());
            let name =
                |event: &Event| if matches!(event, Event::PointerUp(_)) { "up" } else { "down" };
            assert_eq!(Vec::from_iter(events.iter().map(name)).join(" "), expected);
        }
    }
}
