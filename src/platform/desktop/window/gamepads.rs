//! Every gamepad that is plugged in, now or later, acts as the one pad.

use std::collections::BTreeSet;

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::platform::{Event, Key};

const BUTTONS: [(Button, Key); 16] = [
    (Button::DPadUp, Key::PadUp),
    (Button::DPadDown, Key::PadDown),
    (Button::DPadLeft, Key::PadLeft),
    (Button::DPadRight, Key::PadRight),
    (Button::North, Key::PadNorth),
    (Button::South, Key::PadSouth),
    (Button::East, Key::PadEast),
    (Button::West, Key::PadWest),
    (Button::LeftTrigger, Key::PadL1),
    (Button::RightTrigger, Key::PadR1),
    (Button::LeftTrigger2, Key::PadL2),
    (Button::RightTrigger2, Key::PadR2),
    (Button::LeftThumb, Key::PadL3),
    (Button::RightThumb, Key::PadR3),
    (Button::Select, Key::PadSelect),
    (Button::Start, Key::PadStart),
];
const AXES: [Axis; 4] = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];

/// What one pad, known by its number, has done.
#[derive(Clone, Copy)]
enum PadChange {
    Down(Key),
    Up(Key),
    Axis(usize, f32),
    Unplugged,
}

#[derive(Default)]
struct MergedPads {
    held: BTreeSet<(Key, usize)>,
    /// Each axis, and the pad that last moved it.
    axes: [(f32, usize); 4],
}

impl MergedPads {
    fn keys(&self) -> BTreeSet<Key> {
        self.held.iter().map(|&(key, _)| key).collect()
    }

    fn apply(&mut self, pad: usize, change: PadChange, events: &mut Vec<Event>) {
        let before = self.keys();
        let axes = self.axes;
        match change {
            PadChange::Down(key) => {
                self.held.insert((key, pad));
            }
            PadChange::Up(key) => {
                self.held.remove(&(key, pad));
            }
            PadChange::Axis(axis, value) => self.axes[axis] = (value, pad),
            PadChange::Unplugged => {
                self.held.retain(|&(_, holder)| holder != pad);
                for (value, _) in self.axes.iter_mut().filter(|(_, mover)| *mover == pad) {
                    *value = 0.0;
                }
            }
        }
        let after = self.keys();
        events.extend(before.difference(&after).map(|&key| Event::KeyUp(key)));
        let pressed = after.difference(&before);
        events.extend(pressed.map(|&key| Event::KeyDown(key.into())));
        if axes != self.axes {
            let [a, b, c, d] = self.axes.map(|(value, _)| value);
            events.push(Event::Sticks([(a, b), (c, d)]));
        }
    }
}

pub struct Gamepads {
    /// `None` where the system offers no gamepads at all.
    devices: Option<Gilrs>,
    merged: MergedPads,
}

impl Gamepads {
    pub fn open() -> Self {
        let devices = gilrs::GilrsBuilder::new().with_force_feedback(false).build().ok();
        Self { devices, merged: MergedPads::default() }
    }

    /// What the pads have done since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(devices) = &mut self.devices else { return events };
        while let Some(gilrs::Event { id, event, .. }) = devices.next_event() {
            if matches!(event, EventType::Connected | EventType::Disconnected) {
                let state = if event == EventType::Connected { "plugged in" } else { "unplugged" };
                let gamepad = devices.gamepad(id);
                events.push(Event::DeviceNotice(format!("{} is {state}", gamepad.name())));
            }
            if let Some(change) = change_of(event) {
                self.merged.apply(id.into(), change, &mut events);
            }
        }
        events
    }
}

fn change_of(event: EventType) -> Option<PadChange> {
    let key_of = |button| BUTTONS.iter().find(|(known, _)| *known == button).map(|&(_, key)| key);
    Some(match event {
        EventType::ButtonPressed(button, _) => PadChange::Down(key_of(button)?),
        EventType::ButtonReleased(button, _) => PadChange::Up(key_of(button)?),
        EventType::AxisChanged(axis, value, _) => {
            PadChange::Axis(AXES.iter().position(|&known| known == axis)?, value)
        }
        EventType::Disconnected => PadChange::Unplugged,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unplugged_pad_lets_go_of_what_no_other_holds() {
        let mut merged = MergedPads::default();
        let mut events = Vec::new();
        for (pad, key) in [(0, Key::PadEast), (1, Key::PadEast), (1, Key::PadUp)] {
            merged.apply(pad, PadChange::Down(key), &mut events);
        }
        assert_eq!(events.len(), 2);
        merged.apply(1, PadChange::Axis(0, 1.0), &mut events);
        events.clear();
        merged.apply(1, PadChange::Unplugged, &mut events);
        assert_eq!(events, [Event::KeyUp(Key::PadUp), Event::Sticks([(0.0, 0.0); 2])]);
    }
}
