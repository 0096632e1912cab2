//! Every gamepad that is plugged in, now or later, acts as the one pad.

use std::collections::BTreeSet;

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::studio::event::{Event, Key};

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
enum Change {
    Button(Key, bool),
    Axis(usize, f32),
    Unplugged,
}

#[derive(Default)]
struct Merged {
    held: BTreeSet<(Key, usize)>,
    /// Each axis, and the pad that last moved it.
    axes: [(f32, usize); 4],
}

impl Merged {
    fn apply(&mut self, pad: usize, change: Change, events: &mut Vec<Event>) {
        let keys = |held: &BTreeSet<(Key, usize)>| held.iter().map(|&(key, _)| key).collect();
        let (before, axes): (BTreeSet<Key>, _) = (keys(&self.held), self.axes);
        match change {
            Change::Button(key, true) => drop(self.held.insert((key, pad))),
            Change::Button(key, false) => drop(self.held.remove(&(key, pad))),
            Change::Axis(axis, value) => self.axes[axis] = (value, pad),
            Change::Unplugged => {
                self.held.retain(|&(_, holder)| holder != pad);
                self.axes.iter_mut().filter(|axis| axis.1 == pad).for_each(|axis| axis.0 = 0.0);
            }
        }
        let after: BTreeSet<Key> = keys(&self.held);
        events.extend(before.difference(&after).map(|&key| Event::KeyUp(key)));
        let pressed = after.difference(&before);
        events.extend(pressed.map(|&key| Event::KeyDown { chord: key.into(), repeat: false }));
        if axes != self.axes {
            let [a, b, c, d] = self.axes.map(|(value, _)| value);
            events.push(Event::Sticks([(a, b), (c, d)]));
        }
    }
}

pub struct Gamepads {
    /// `None` where the system offers no gamepads at all.
    devices: Option<Gilrs>,
    merged: Merged,
}

impl Gamepads {
    pub fn open() -> Self {
        let devices = gilrs::GilrsBuilder::new().with_force_feedback(false).build().ok();
        Self { devices, merged: Merged::default() }
    }

    /// Returns news of a pad that has come or gone.
    pub fn poll(&mut self, events: &mut Vec<Event>) -> Option<String> {
        let (devices, mut news) = (self.devices.as_mut()?, None);
        while let Some(gilrs::Event { id, event, .. }) = devices.next_event() {
            let button = |button, down| {
                let known = BUTTONS.iter().find(|(known, _)| *known == button);
                known.map(|&(_, key)| Change::Button(key, down))
            };
            let change = match event {
                EventType::ButtonPressed(pressed, _) => button(pressed, true),
                EventType::ButtonReleased(released, _) => button(released, false),
                EventType::AxisChanged(axis, value, _) => AXES
                    .iter()
                    .position(|&known| known == axis)
                    .map(|axis| Change::Axis(axis, value)),
                EventType::Connected => {
                    news = Some(format!("{} is plugged in", devices.gamepad(id).name()));
                    None
                }
                EventType::Disconnected => {
                    news = Some(format!("{} is unplugged", devices.gamepad(id).name()));
                    Some(Change::Unplugged)
                }
                _ => None,
            };
            change.into_iter().for_each(|change| self.merged.apply(id.into(), change, events));
        }
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unplugged_pad_lets_go_of_what_no_other_holds() {
        let (mut merged, mut events) = (Merged::default(), Vec::new());
        for (pad, key) in [(0, Key::PadEast), (1, Key::PadEast), (1, Key::PadUp)] {
            merged.apply(pad, Change::Button(key, true), &mut events);
        }
        assert_eq!(events.len(), 2);
        merged.apply(1, Change::Axis(0, 1.0), &mut events);
        events.clear();
        merged.apply(1, Change::Unplugged, &mut events);
        assert_eq!(events, [Event::KeyUp(Key::PadUp), Event::Sticks([(0.0, 0.0); 2])]);
    }
}
