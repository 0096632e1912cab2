//! Windows and macOS, where minifb gives no way to wait for an event, so the window asks in every frame.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::native::NativeWindow;
use crate::chips::FRAMES_A_SECOND;

/// minifb does not say when a window has been uncovered, so all of it is sent this often.
const REFRESH: Duration = Duration::from_millis(500);

impl NativeWindow {
    pub fn read_events(&mut self) -> Result<()> {
        self.look_ahead();
        self.window.update();
        Ok(())
    }

    /// An event may have come after any frame, so this waits for no longer than one.
    pub fn wait_for_event(&mut self, longest: Duration) -> Result<()> {
        std::thread::sleep(longest.min(Duration::from_secs(1) / FRAMES_A_SECOND as u32));
        Ok(())
    }

    pub fn set_title(&mut self, title: &str) -> Result<()> {
        self.window.set_title(title);
        Ok(())
    }

    /// Whether the screen may have lost some of what the window was sent at that time.
    pub fn is_exposed_since(&self, sent: Instant) -> bool {
        sent.elapsed() >= REFRESH
    }
}
