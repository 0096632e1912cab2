//! Gives the window manager a class, a title and an icon, and asks it for full screen, as ICCCM and EWMH describe.

use std::rc::Rc;

use anyhow::Result;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::chips::picture::Rgba;

const TOGGLE_STATE: u32 = 2;
const FROM_APPLICATION: u32 = 1;
const MOST_STATES: u32 = 32;
/// The instance's name and the class's, by which docks and window rules know a program.
const CLASS: &[u8] = b"egao\0Egao\0";

pub struct WindowManager {
    server: Rc<RustConnection>,
    root: Window,
    window: Window,
    state: Atom,
    full_screen: Atom,
}

impl WindowManager {
    pub fn new(server: Rc<RustConnection>, root: Window, window: Window) -> Result<Self> {
        let state = atom(&server, "_NET_WM_STATE")?;
        let full_screen = atom(&server, "_NET_WM_STATE_FULLSCREEN")?;
        let (property, kind) = (AtomEnum::WM_CLASS, AtomEnum::STRING);
        server.change_property8(PropMode::REPLACE, window, property, kind, CLASS)?.check()?;
        Ok(Self { server, root, window, state, full_screen })
    }

    /// The new size arrives as any resize does.
    pub fn toggle_full_screen(&self) -> Result<()> {
        let request = [TOGGLE_STATE, self.full_screen, 0, FROM_APPLICATION, 0];
        let message = ClientMessageEvent::new(32, self.window, self.state, request);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.server.send_event(false, self.root, to_manager, message)?.check()?)
    }

    /// The manager may have a key of its own for full screen, so it is asked.
    pub fn is_full_screen(&self) -> Result<bool> {
        let request = self.server.get_property(
            false,
            self.window,
            self.state,
            AtomEnum::ATOM,
            0,
            MOST_STATES,
        );
        let states = request?.reply()?;
        Ok(states.value32().into_iter().flatten().any(|state| state == self.full_screen))
    }

    /// minifb's own `set_title` marks the UTF-8 in WM_NAME as Latin-1, which garbles it.
    pub fn set_title(&self, title: &str) -> Result<()> {
        let Self { server, window, .. } = self;
        let utf8 = atom(server, "UTF8_STRING")?;
        for property in [AtomEnum::WM_NAME.into(), atom(server, "_NET_WM_NAME")?] {
            server.change_property8(
                PropMode::REPLACE,
                *window,
                property,
                utf8,
                title.as_bytes(),
            )?;
        }
        Ok(server.flush()?)
    }

    pub fn set_icon(&self, icon: &Rgba) -> Result<()> {
        let mut words = vec![icon.width as u32, icon.height as u32];
        words.extend(icon.pixels.iter().map(|&[r, g, b, a]| u32::from_be_bytes([a, r, g, b])));
        let property = atom(&self.server, "_NET_WM_ICON")?;
        let request = self.server.change_property32(
            PropMode::REPLACE,
            self.window,
            property,
            AtomEnum::CARDINAL,
            &words,
        )?;
        Ok(request.check()?)
    }
}

fn atom(server: &RustConnection, name: &str) -> Result<Atom> {
    Ok(server.intern_atom(false, name.as_bytes())?.reply()?.atom)
}
