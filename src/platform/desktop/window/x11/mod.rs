//! What minifb does poorly on X11, done over a connection of our own: sharing minifb's would take `unsafe`.

mod input;
mod layout;
mod manager;
mod scaler;

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use minifb::Window;
use x11rb::connection::Connection;

use super::surface::open_window;
use crate::chips::picture::Rgba;
use crate::platform::Event;
use input::Input;
use manager::WindowManager;
use scaler::XRenderScaler;

/// Only minifb hears that the user wants the window closed. Each of its updates waits for the
/// server, so it is asked just this often.
const CLOSING_CHECK: Duration = Duration::from_millis(100);

/// minifb crashes if XMODIFIERS names an input method that Xlib cannot open, and egao uses none.
/// Changing a variable in place would take `unsafe`, so the process starts again without it.
pub fn restart_without_input_method() {
    const VARIABLE: &str = "XMODIFIERS";
    if env::var_os(VARIABLE).is_some()
        && let Ok(program) = env::current_exe()
    {
        let mut arguments = env::args_os();
        let name = arguments.next().unwrap_or_default();
        // This returns only if it fails, and most commands open no window.
        let _ = Command::new(program).arg0(name).args(arguments).env_remove(VARIABLE).exec();
    }
}

pub struct NativeWindow {
    pub window: Window,
    /// It is missing where the server cannot do that work.
    pub scaler: Option<XRenderScaler>,
    input: Input,
    manager: WindowManager,
    is_full_screen: bool,
    minifb_updated: Instant,
}

impl NativeWindow {
    pub fn open((width, height): (usize, usize)) -> Result<Self> {
        let (server, screen_number) = x11rb::connect(None).map_err(|error| {
            anyhow!("cannot reach an X display ({error}): `egao run CART --headless` needs none")
        })?;
        let server = Rc::new(server);
        let screen = &server.setup().roots[screen_number];
        let width = width.min(screen.width_in_pixels.into());
        let height = height.min(screen.height_in_pixels.into());
        let window = open_window((width, height)).map_err(name_missing_libraries)?;
        let id = window.get_window_handle().addr() as u32;
        Ok(Self {
            window,
            input: Input::new(server.clone(), id)?,
            scaler: XRenderScaler::new(server.clone(), id).ok(),
            manager: WindowManager::new(server.clone(), screen.root, id)?,
            is_full_screen: false,
            minifb_updated: Instant::now(),
        })
    }

    /// X11 has no scale of its own.
    pub fn pixel_ratio(&self) -> f32 {
        1.0
    }

    pub fn read_events(&mut self) -> Result<()> {
        self.input.read_events()?;
        let has_changed = std::mem::take(&mut self.input.has_window_changed);
        if has_changed {
            self.is_full_screen = self.manager.is_full_screen().unwrap_or(false);
        }
        if has_changed || self.minifb_updated.elapsed() >= CLOSING_CHECK {
            self.window.update();
            self.minifb_updated = Instant::now();
        }
        Ok(())
    }

    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        Ok(std::mem::take(&mut self.input.events))
    }

    pub fn wait_for_event(&mut self, longest: Duration) -> Result<()> {
        self.input.wait_for_event(longest)
    }

    /// Whether the screen has lost some of what the window was sent at that time.
    pub fn is_exposed_since(&self, sent: Instant) -> bool {
        self.input.exposed.is_some_and(|exposed| exposed >= sent)
    }

    pub fn set_title(&mut self, title: &str) -> Result<()> {
        self.manager.set_title(title)
    }

    pub fn set_icon(&mut self, png: &[u8]) -> Result<()> {
        self.manager.set_icon(&Rgba::from_png(png).map_err(anyhow::Error::msg)?)
    }

    pub fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    pub fn toggle_full_screen(&mut self) -> Result<()> {
        self.manager.toggle_full_screen()
    }
}

/// minifb loads Xlib and Xcursor only as it opens a window, and gives the loader's raw error.
fn name_missing_libraries(error: Error) -> Error {
    if !error.to_string().contains("failed to load") {
        return error;
    }
    anyhow!(
        "a window needs the libraries libX11 and libXcursor, and one of them is missing. \
        On Debian and Ubuntu, install the packages libx11-6 and libxcursor1"
    )
}
