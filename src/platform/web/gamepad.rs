//! Makes events of a browser's gamepads. The pad on a phone's screen counts as one of them.

use crate::platform::{Event, Key};

/// In the order of the Gamepad API's standard mapping.
#[rustfmt::skip]
const BUTTONS: [Key; 16] = [
    Key::PadSouth, Key::PadEast, Key::PadWest, Key::PadNorth,
    Key::PadL1, Key::PadR1, Key::PadL2, Key::PadR2,
    Key::PadSelect, Key::PadStart, Key::PadL3, Key::PadR3,
    Key::PadUp, Key::PadDown, Key::PadLeft, Key::PadRight,
];

/// What all the pads hold between them.
#[derive(Clone, Copy, Default)]
pub struct PadState {
    /// A bit for each button.
    pub buttons: u16,
    /// The two sticks' x and y, with y downwards.
    pub axes: [f32; 4],
}

impl PadState {
    /// What has happened since an earlier state.
    pub fn events_since(self, before: Self) -> Vec<Event> {
        let mut events = Vec::new();
        for (index, key) in BUTTONS.into_iter().enumerate() {
            let holds = |state: Self| state.buttons >> index & 1 != 0;
            if holds(self) && !holds(before) {
                events.push(Event::KeyDown(key.into()));
            } else if holds(before) && !holds(self) {
                events.push(Event::KeyUp(key));
            }
        }
        if self.axes != before.axes {
            let [left_x, left_y, right_x, right_y] = self.axes;
            events.push(Event::Sticks([(left_x, -left_y), (right_x, -right_y)]));
        }
        events
    }
}
