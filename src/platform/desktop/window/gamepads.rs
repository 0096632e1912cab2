//! Every gamepad that is plugged in, now or later, acts as the one pad.

use std::collections::BTreeSet;

use gilrs::ev::filter::{Filter, Jitter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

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
/// The buttons at the low end and the high end of each axis of a D-pad.
const DPAD_AXES: [[Button; 2]; 2] =
    [[Button::DPadLeft, Button::DPadRight], [Button::DPadUp, Button::DPadDown]];

/// What one pad, known by its number, has done.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        let builder = GilrsBuilder::new().with_force_feedback(false);
        let devices = builder.with_default_filters(false).set_update_state(false).build().ok();
        Self { devices, merged: MergedPads::default() }
    }

    pub fn is_any_plugged_in(&self) -> bool {
        self.devices.as_ref().is_some_and(|devices| devices.gamepads().next().is_some())
    }

    /// What the pads have done since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(devices) = &mut self.devices else { return events };
        while let Some(gilrs::Event { id, event, .. }) = next_event(devices) {
            let gamepad = devices.gamepad(id);
            if matches!(event, EventType::Connected | EventType::Disconnected) {
                let state = if event == EventType::Connected { "plugged in" } else { "unplugged" };
                events.push(Event::DeviceNotice(format!("{} is {state}", gamepad.name())));
            }
            for change in changes_of(event, |button| gamepad.button_code(button).is_some()) {
                self.merged.apply(id.into(), change, &mut events);
            }
        }
        events
    }
}

/// gilrs's usual filters, less its dead zone: the session has one, for every platform's sticks.
fn next_event(devices: &mut Gilrs) -> Option<gilrs::Event> {
    let event = devices.next_event().filter_ev(&axis_dpad_to_button, devices);
    let event = event.filter_ev(&Jitter::new(), devices)?;
    devices.update(&event);
    Some(event)
}

/// `has_button` tells which buttons gilrs knows the pad to have.
fn changes_of(event: EventType, has_button: impl Fn(Button) -> bool) -> Vec<PadChange> {
    // Where a D-pad is two axes, gilrs takes each whole axis for just one of its two buttons.
    let axis_of = |button| {
        let ends = DPAD_AXES.into_iter().find(|ends| ends.contains(&button))?;
        (has_button(ends[0]) != has_button(ends[1])).then_some(ends)
    };
    match event {
        EventType::ButtonChanged(button, value, _) => {
            axis_of(button).map_or_else(Vec::new, |ends| dpad_changes(ends, value))
        }
        EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _)
            if axis_of(button).is_some() =>
        {
            Vec::new()
        }
        _ => Vec::from_iter(change_of(event)),
    }
}

/// The axis goes from 0 to 1, and rests in the middle.
fn dpad_changes([low, high]: [Button; 2], value: f32) -> Vec<PadChange> {
    let change =
        |button, is_down| key_of(button).map(if is_down { PadChange::Down } else { PadChange::Up });
    [change(low, value < 0.25), change(high, value > 0.75)].into_iter().flatten().collect()
}

fn key_of(button: Button) -> Option<Key> {
    BUTTONS.iter().find(|(known, _)| *known == button).map(|&(_, key)| key)
}

fn change_of(event: EventType) -> Option<PadChange> {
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
    fn a_dpad_that_is_two_axes_points_all_four_ways() {
        use PadChange::{Down, Up};
        let code = Button::DPadUp.to_nec().unwrap();
        let two_axes = |button| matches!(button, Button::DPadUp | Button::DPadRight);
        let at =
            |button, value| changes_of(EventType::ButtonChanged(button, value, code), two_axes);
        assert_eq!(at(Button::DPadUp, 0.0), [Down(Key::PadUp), Up(Key::PadDown)]);
        assert_eq!(at(Button::DPadUp, 1.0), [Up(Key::PadUp), Down(Key::PadDown)]);
        assert_eq!(at(Button::DPadRight, 0.0), [Down(Key::PadLeft), Up(Key::PadRight)]);
        assert_eq!(at(Button::DPadRight, 0.5), [Up(Key::PadLeft), Up(Key::PadRight)]);

        let press = EventType::ButtonPressed(Button::DPadUp, code);
        assert_eq!(changes_of(press, two_axes), []);
        assert_eq!(changes_of(press, |_| true), [Down(Key::PadUp)]);
        assert_eq!(changes_of(EventType::ButtonChanged(Button::DPadUp, 0.0, code), |_| true), []);
    }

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
