//! Hears every key and click, in their order. minifb tells nothing of a key that has no Latin letter,
//! and keeps only the buttons' last state, which misses a tap on a touchpad. It also hears the pointer move,
//! and the window change or come uncovered, so that nothing has to be asked for in each frame.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xproto::{
    ButtonPressEvent, ChangeWindowAttributesAux, ConnectionExt as _, CreateWindowAux, EventMask,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use super::layout::{Layout, modifiers_of};
use crate::platform::desktop::window::keyboard::{KeyReport, Keyboard};
use crate::platform::{Event, MouseButton};

const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;

pub struct Input {
    server: Rc<RustConnection>,
    layout: Layout,
    keyboard: Keyboard,
    /// What has been read and is still to be taken. Each click comes after a move to its place.
    pub events: Vec<Event>,
    /// Set when the window's size, or a property such as full screen, may have changed.
    pub has_window_changed: bool,
    /// When a part of the window was last found to have lost its picture.
    pub exposed: Option<Instant>,
}

impl Input {
    pub fn new(server: Rc<RustConnection>, window: Window) -> Result<Self> {
        let layout = Layout::new(server.clone())?;
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        let changes =
            EventMask::EXPOSURE | EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
        let hears = ChangeWindowAttributesAux::new().event_mask(keys | changes);
        server.change_window_attributes(window, &hears)?.check()?;

        // Only one connection may hear a window's clicks, so it is covered with an invisible one.
        let clicks = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
        let moves = EventMask::POINTER_MOTION | EventMask::ENTER_WINDOW | EventMask::LEAVE_WINDOW;
        let hears = CreateWindowAux::new().event_mask(clicks | moves);
        let cover = server.generate_id()?;
        let size = i16::MAX as u16;
        let class = WindowClass::INPUT_ONLY;
        server.create_window(0, cover, window, 0, 0, size, size, 0, class, 0, &hears)?.check()?;
        server.map_window(cover)?.check()?;
        Ok(Self {
            server,
            layout,
            keyboard: Keyboard::new(),
            events: Vec::new(),
            has_window_changed: true,
            exposed: None,
        })
    }

    /// Returns whether the server had sent anything.
    pub fn read_events(&mut self) -> Result<bool> {
        let mut has_read = false;
        while let Some(event) = self.server.poll_for_event()? {
            self.note(event)?;
            has_read = true;
        }
        Ok(has_read)
    }

    /// Sleeps until the server sends something, a signal comes or the time is up.
    pub fn wait_for_event(&mut self, longest: Duration) -> Result<()> {
        // What came while an answer was awaited has already left the socket.
        if self.read_events()? {
            return Ok(());
        }
        let socket = PollFd::new(self.server.stream(), PollFlags::IN);
        match poll(&mut [socket], Some(&longest.try_into()?)) {
            Ok(_) | Err(Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn note(&mut self, event: XEvent) -> Result<()> {
        match event {
            XEvent::KeyPress(key) => {
                for report in self.layout.press(key.detail, key.state)? {
                    self.note_key(report);
                }
            }
            XEvent::KeyRelease(key) => self.note_key(KeyReport::Up { code: key.detail.into() }),
            XEvent::FocusOut(_) => self.note_key(KeyReport::FocusLost),
            XEvent::XkbMapNotify(_) | XEvent::XkbNewKeyboardNotify(_) => self.layout.forget(),
            XEvent::MotionNotify(motion) => self.move_pointer(motion.event_x, motion.event_y),
            XEvent::EnterNotify(crossing) | XEvent::LeaveNotify(crossing) => {
                self.move_pointer(crossing.event_x, crossing.event_y);
            }
            XEvent::ButtonPress(click) => {
                self.move_pointer(click.event_x, click.event_y);
                self.events.extend(press_of(&click));
            }
            XEvent::ButtonRelease(click) => {
                self.move_pointer(click.event_x, click.event_y);
                self.events.extend(button_of(&click).map(Event::PointerUp));
            }
            XEvent::Expose(_) => self.exposed = Some(Instant::now()),
            XEvent::ConfigureNotify(_) | XEvent::PropertyNotify(_) | XEvent::DestroyNotify(_) => {
                self.has_window_changed = true;
            }
            _ => {}
        }
        Ok(())
    }

    fn note_key(&mut self, report: KeyReport) {
        self.events.extend(self.keyboard.translate(report));
    }

    /// A mouse may report many moves in a frame, of which only the last is kept.
    fn move_pointer(&mut self, x: i16, y: i16) {
        self.events.pop_if(|last| matches!(last, Event::PointerMove(_)));
        self.events.push(Event::PointerMove((x.into(), y.into())));
    }
}

fn press_of(click: &ButtonPressEvent) -> Option<Event> {
    let modifiers = modifiers_of(click.state);
    Some(match click.detail {
        WHEEL_UP => Event::Wheel(1.0, modifiers),
        WHEEL_DOWN => Event::Wheel(-1.0, modifiers),
        _ => Event::PointerDown(button_of(click)?, modifiers),
    })
}

fn button_of(click: &ButtonPressEvent) -> Option<MouseButton> {
    match click.detail {
        1 => Some(MouseButton::Left),
        2 => Some(MouseButton::Middle),
        3 => Some(MouseButton::Right),
        _ => None,
    }
}
