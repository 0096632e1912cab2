//! Hears every click. minifb keeps only the buttons' last state, which misses a tap on a touchpad.

use std::rc::Rc;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ConnectionExt as _, CreateWindowAux, EventMask, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::platform::{MouseButton, Point};

const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;

pub enum Click {
    Down(MouseButton),
    Up(MouseButton),
    /// Notches, positive away from the user.
    Wheel(f32),
}

pub struct Clicks(Rc<RustConnection>);

impl Clicks {
    /// Only one connection may hear a window's presses, so it is covered with an invisible one.
    pub fn new(server: Rc<RustConnection>, window: Window) -> Result<Self> {
        let hears =
            CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let cover = server.generate_id()?;
        let size = i16::MAX as u16;
        let class = WindowClass::INPUT_ONLY;
        server.create_window(0, cover, window, 0, 0, size, size, 0, class, 0, &hears)?.check()?;
        server.map_window(cover)?.check()?;
        Ok(Self(server))
    }

    /// The clicks since the last call, each with its place.
    pub fn take(&self) -> Vec<(Point, Click)> {
        let events = std::iter::from_fn(|| self.0.poll_for_event().ok()?);
        events.filter_map(click_of).collect()
    }
}

fn click_of(event: Event) -> Option<(Point, Click)> {
    let button_of = |number| match number {
        1 => Some(MouseButton::Left),
        2 => Some(MouseButton::Middle),
        3 => Some(MouseButton::Right),
        _ => None,
    };
    let (click, report) = match event {
        Event::ButtonPress(report) if report.detail == WHEEL_UP => (Click::Wheel(1.0), report),
        Event::ButtonPress(report) if report.detail == WHEEL_DOWN => (Click::Wheel(-1.0), report),
        Event::ButtonPress(report) => (Click::Down(button_of(report.detail)?), report),
        Event::ButtonRelease(report) => (Click::Up(button_of(report.detail)?), report),
        _ => return None,
    };
    Some(((report.event_x.into(), report.event_y.into()), click))
}
