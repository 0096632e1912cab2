//! The window's loop: events to an app, and its pixels to the screen.
//!
//! minifb opens the window. Each system has a `native` module for what minifb leaves undone there.

mod gamepads;
mod keyboard;
#[cfg(any(windows, target_os = "macos"))]
mod minifb_input;
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(all(unix, not(target_os = "macos")), path = "x11/mod.rs")]
pub mod native;
#[cfg(any(windows, target_os = "macos", test))]
mod polled_button;
#[cfg(any(windows, target_os = "macos"))]
mod polling;
mod surface;

pub use surface::Surface;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Desktop;
use super::audio::Speaker;
use crate::chips::sound::Sound;
use crate::platform::{App, Event};
use gamepads::Gamepads;

/// An idle app is still updated this often, so that it notices changed files. That is four ticks,
/// which the app's pacer makes up for.
const LONGEST_IDLE: Duration = Duration::from_millis(67);

/// The speaker and the clipboard, which are connected while a window runs.
#[derive(Default)]
pub struct Devices {
    speaker: Option<Speaker>,
    /// On Linux, copied text lasts only as long as this does.
    clipboard: Option<arboard::Clipboard>,
    /// What was last copied, for where the system has no clipboard.
    copied: String,
    /// Whether the window is to go into full screen, or out of it, before the next frame.
    toggles_full_screen: bool,
    pub is_full_screen: bool,
}

impl Devices {
    pub fn play(&mut self, sound: &Sound, gain: f32) {
        if let Some(speaker) = &mut self.speaker {
            speaker.set_volume(gain);
            speaker.play(sound);
        }
    }

    pub fn copy(&mut self, text: &str) {
        self.copied = text.to_owned();
        if let Some(clipboard) = &mut self.clipboard
            && clipboard.set_text(text).is_err()
        {
            self.clipboard = None;
        }
    }

    pub fn toggle_full_screen(&mut self) {
        self.toggles_full_screen = !self.toggles_full_screen;
    }

    fn paste(&mut self) -> String {
        match &mut self.clipboard {
            Some(clipboard) => clipboard.get_text().unwrap_or_default(),
            None => self.copied.clone(),
        }
    }

    /// The text that is selected in another program, which a middle click pastes.
    #[cfg(target_os = "linux")]
    fn selection(&mut self) -> Option<String> {
        use arboard::{GetExtLinux, LinuxClipboardKind};
        self.clipboard.as_mut()?.get().clipboard(LinuxClipboardKind::Primary).text().ok()
    }

    fn take_notice(&mut self) -> Option<String> {
        self.speaker.as_mut()?.take_notice()
    }
}

/// Runs an app in a window until that is closed.
pub fn run(desktop: &Desktop, mut surface: Surface, app: &mut dyn App) -> Result<()> {
    let is_interrupted = catch_interrupts()?;
    desktop.devices.borrow_mut().speaker = Some(Speaker::open());
    desktop.devices.borrow_mut().clipboard = arboard::Clipboard::new().ok();
    let mut gamepads = None;
    loop {
        // Events come first, so that what was typed just before the window closed is not lost.
        for event in surface.take_events()? {
            deliver(desktop, event, app);
        }
        if !surface.is_open() || app.has_quit() || is_interrupted.load(Ordering::Relaxed) {
            return Ok(());
        }
        desktop.devices.borrow_mut().is_full_screen = surface.is_full_screen();
        app.update();
        if std::mem::take(&mut desktop.devices.borrow_mut().toggles_full_screen) {
            surface.toggle_full_screen()?;
        }
        surface.show(app)?;

        // Looking for gamepads takes a while, so it waits until the first frame is up.
        let gamepads = gamepads.get_or_insert_with(Gamepads::open);
        // A gamepad cannot end a wait, so one that is plugged in is read in every frame.
        if app.is_idle() && !gamepads.is_any_plugged_in() {
            surface.wait_for_event(LONGEST_IDLE)?;
            // The ticks that have come due belong to the time before the event.
            app.update();
        } else {
            app.wait(&|time| desktop.sleep_until(time));
        }

        let mut events = gamepads.take_events();
        events.extend(desktop.devices.borrow_mut().take_notice().map(Event::DeviceNotice));
        for event in events {
            app.handle(event);
        }
    }
}

/// Gives the app an event, and then any text that the event pastes.
fn deliver(desktop: &Desktop, event: Event, app: &mut dyn App) {
    app.handle(event.clone());
    let pasted = match event {
        Event::KeyDown(keystroke) | Event::KeyRepeat(keystroke) if keystroke.chord.pastes() => {
            Some(desktop.devices.borrow_mut().paste())
        }
        #[cfg(target_os = "linux")]
        Event::PointerDown(crate::platform::MouseButton::Middle, _) if app.is_editing_text() => {
            desktop.devices.borrow_mut().selection()
        }
        _ => None,
    };
    if let Some(text) = pasted {
        app.handle(Event::Paste(text));
    }
}

/// Ctrl+C in the terminal sets the flag, so that a recording is still written. A second ends egao.
fn catch_interrupts() -> Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, is_interrupted.clone())?;
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
    }
    Ok(is_interrupted)
}
