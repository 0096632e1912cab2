//! Hears every click. minifb keeps only the buttons' last state, which misses a tap on a touchpad.

use std::rc::Rc;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt as _, CreateWindowAux, EventMask, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::studio::event::Point;

const LEFT: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;

pub enum Click {
    Down,
    Up,
    /// Notches, positive away from the user.
    Wheel(i32),
}

pub struct Clicks(Rc<RustConnection>);

impl Clicks {
    /// Only one connection may hear a window's presses, so it is covered with an invisible one.
    pub fn new(server: Rc<RustConnection>, window: Window) -> Result<Self> {
        let hears =
            CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let (cover, size, class) =
            (server.generate_id()?, i16::MAX as u16, WindowClass::INPUT_ONLY);
        server.create_window(0, cover, window, 0, 0, size, size, 0, class, 0, &hears)?.check()?;
        server.map_window(cover)?.check()?;
        Ok(Self(server))
    }

    /// Those since it was last asked.
    pub fn take(&self) -> Vec<(Point, Click)> {
        let events = std::iter::from_fn(|| self.0.poll_for_event().ok()?);
        let clicks = events.filter_map(|event| {
            let (click, button) = match event {
                Event::ButtonPress(it) if it.detail == LEFT => (Click::Down, it),
                Event::ButtonRelease(it) if it.detail == LEFT => (Click::Up, it),
                Event::ButtonPress(it) if it.detail == WHEEL_UP => (Click::Wheel(1), it),
                Event::ButtonPress(it) if it.detail == WHEEL_DOWN => (Click::Wheel(-1), it),
                _ => return None,
            };
            Some(((button.event_x.into(), button.event_y.into()), click))
        });
        clicks.collect()
    }
}
