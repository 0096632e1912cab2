//! The window itself, on minifb.

use std::time::{Duration, Instant};

use anyhow::Result;
use minifb::{ScaleMode, Window, WindowOptions};

use super::native::NativeWindow;
use crate::chips::picture::Picture;
use crate::platform::{App, Event, Point, Scaling};

/// The system's own way to close a window, which minifb hands to us as a key.
const CLOSING_CHORD: &str = if cfg!(target_os = "macos") { "Ctrl+Q" } else { "Alt+F4" };

pub struct Surface {
    native: NativeWindow,
    events: Vec<Event>,
    title: String,
    pointer: Point,
    is_closed_by_key: bool,
    /// When the whole window was last sent, and its size then.
    refreshed: Option<(Instant, (usize, usize))>,
}

impl Surface {
    /// The size is multiplied by the [pixel ratio](Self::pixel_ratio), and cut down to what the
    /// screen has room for. The icon is a PNG of 256x256.
    pub fn open(size: (usize, usize), icon: &[u8]) -> Result<Self> {
        let mut native = NativeWindow::open(size)?;
        // The window works as well without one.
        let _ = native.set_icon(icon);
        Ok(Self {
            native,
            events: Vec::new(),
            title: String::new(),
            pointer: (-1, -1),
            is_closed_by_key: false,
            refreshed: None,
        })
    }

    /// How many times larger than usual the user has asked the system to draw things.
    pub fn pixel_ratio(&self) -> f32 {
        self.native.pixel_ratio()
    }

    pub(super) fn toggle_full_screen(&mut self) -> Result<()> {
        self.native.toggle_full_screen()
    }

    pub(super) fn is_full_screen(&self) -> bool {
        self.native.is_full_screen()
    }

    pub(super) fn is_open(&self) -> bool {
        self.native.window.is_open() && !self.is_closed_by_key
    }

    /// What has happened since the last call.
    pub(super) fn take_events(&mut self) -> Result<Vec<Event>> {
        self.native.read_events()?;
        self.collect_events()?;
        Ok(std::mem::take(&mut self.events))
    }

    /// Sleeps until something may have happened, or the time is up.
    pub(super) fn wait_for_event(&mut self, longest: Duration) -> Result<()> {
        if self.events.is_empty() { self.native.wait_for_event(longest) } else { Ok(()) }
    }

    /// Has the app draw, and sends what has changed to the screen.
    pub(super) fn show(&mut self, app: &mut dyn App) -> Result<()> {
        self.set_title(app.title())?;
        let size = self.native.window.get_size();
        // On Windows a minimised window has no size, which the app must not remember as its own.
        if size.0 == 0 || size.1 == 0 {
            return Ok(());
        }
        let is_fresh = self
            .refreshed
            .is_some_and(|(time, sent)| !self.native.is_exposed_since(time) && sent == size);
        #[cfg(all(unix, not(target_os = "macos")))]
        if let Some(scaler) = self.native.scaler.as_ref().filter(|_| is_fresh) {
            let frame = app.draw_sparingly(size, Scaling::ByPlatform);
            if frame.is_some_and(|frame| scaler.show(&frame).is_err()) {
                self.native.scaler = None;
                self.refreshed = None;
            }
            return Ok(());
        }
        let frame = if is_fresh {
            app.draw_sparingly(size, Scaling::ByApp)
        } else {
            Some(app.draw(size, Scaling::ByApp))
        };
        if let Some(frame) = frame.filter(|frame| !is_fresh || !frame.repainted.is_empty()) {
            // Windows repaints from the picture later, so it must stay in place until the next call.
            let Picture { width, height, pixels } = frame.window;
            // Reading its queue may make Windows repaint from the last picture. After a change of
            // size that picture has been freed, so the queue is then left to minifb.
            #[cfg(any(windows, target_os = "macos"))]
            if self.refreshed.is_some_and(|(_, sent)| sent == size) {
                self.native.look_ahead();
            }
            self.native.window.update_with_buffer(pixels, *width, *height)?;
            self.refreshed = Some((Instant::now(), size));
            self.collect_events()?;
        }
        Ok(())
    }

    fn set_title(&mut self, title: String) -> Result<()> {
        if title != self.title {
            self.native.set_title(&title)?;
            self.title = title;
        }
        Ok(())
    }

    /// This follows each of minifb's updates, since the next one forgets how far the wheel has turned.
    fn collect_events(&mut self) -> Result<()> {
        for event in self.native.take_events()? {
            match event {
                Event::KeyDown(keystroke) if keystroke.chord.to_string() == CLOSING_CHORD => {
                    self.is_closed_by_key = true;
                }
                Event::PointerMove(point) if point == self.pointer => {}
                Event::PointerMove(point) => {
                    self.pointer = point;
                    self.events.push(event);
                }
                _ => self.events.push(event),
            }
        }
        Ok(())
    }
}

/// The window gets its title with its first frame, by when it is listening for keys.
pub(super) fn open_window((width, height): (usize, usize)) -> Result<Window> {
    let options =
        WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
    let mut window = Window::new("", width, height, options)?;
    window.set_target_fps(0);
    Ok(window)
}
