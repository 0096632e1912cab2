//! Asks the window manager for full screen and an icon, as Extended Window Manager Hints describes.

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

pub struct WindowManager {
    server: Rc<RustConnection>,
    root: Window,
    window: Window,
}

impl WindowManager {
    pub fn new(server: Rc<RustConnection>, screen: usize, window: Window) -> Self {
        Self { root: server.setup().roots[screen].root, server, window }
    }

    /// The new size arrives as any resize does.
    pub fn toggle_full_screen(&self) -> Result<()> {
        let request =
            [TOGGLE_STATE, self.atom("_NET_WM_STATE_FULLSCREEN")?, 0, FROM_APPLICATION, 0];
        let message =
            ClientMessageEvent::new(32, self.window, self.atom("_NET_WM_STATE")?, request);
        let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(self.server.send_event(false, self.root, to_manager, message)?.check()?)
    }

    pub fn set_icon(&self, icon: &Rgba) -> Result<()> {
        let mut words = vec![icon.width as u32, icon.height as u32];
        words.extend(icon.pixels.iter().map(|&[r, g, b, a]| u32::from_be_bytes([a, r, g, b])));
        let property = self.atom("_NET_WM_ICON")?;
        let request = self.server.change_property32(
            PropMode::REPLACE,
            self.window,
            property,
            AtomEnum::CARDINAL,
            &words,
        )?;
        Ok(request.check()?)
    }

    fn atom(&self, name: &str) -> Result<Atom> {
        Ok(self.server.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }
}
