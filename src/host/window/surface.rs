//! The window itself, on minifb.

use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow};
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

use super::keyboard::{Keyboard, Report};
use super::x11::{self, Click, Clicks, Enlarger};
use crate::chips::picture::Picture;
use crate::studio::event::{Event, Point};
use crate::studio::{Drawn, Host, Studio};

/// Polling would miss a tap that is shorter than a frame, so keys come through minifb's callback.
struct Listener(Sender<Report>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        let _ = self.0.send(Report::Character(code));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        // Our keys have minifb's names.
        if let Ok(key) = format!("{key:?}").parse() {
            let _ = self.0.send(if down { Report::Down(key) } else { Report::Up(key) });
        }
    }
}

pub struct Surface {
    window: Window,
    clicks: Option<Clicks>,
    enlarger: Option<Enlarger>,
    /// What has happened since it was last emptied.
    pub events: Vec<Event>,
    reports: Receiver<Report>,
    keyboard: Keyboard,
    title: String,
    is_active: bool,
    pointer: Point,
    button_down: bool,
}

impl Surface {
    pub fn open((width, height): (usize, usize)) -> Result<Self> {
        let title = String::from("egao");
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..Default::default() };
        let mut window = Window::new(&title, width, height, options).map_err(|_| {
            anyhow!(
                "there is no display to open a window on: `egao run CART --headless` needs none"
            )
        })?;
        let (sender, reports) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        window.set_target_fps(0);
        let (clicks, enlarger) = x11::helpers(&window);
        Ok(Self {
            is_active: window.is_active(),
            clicks,
            enlarger,
            window,
            events: Vec::new(),
            reports,
            keyboard: Keyboard::new(),
            title,
            pointer: (-1, -1),
            button_down: false,
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn poll(&mut self) {
        self.window.update();
        self.collect();
    }

    /// Draws and sends what has changed, or else everything. Returns whether it sent everything.
    pub fn show(&mut self, studio: &mut Studio<impl Host>, everything: bool) -> Result<bool> {
        let (width, height) = self.window.get_size();
        let (width, height) = (width.max(1), height.max(1));
        self.set_title(studio.title());
        let is_due = match self.enlarger.as_ref().filter(|_| !everything) {
            None => studio.draw(width, height) || everything,
            Some(enlarger) => match studio.draw_sparingly(width, height) {
                Drawn::Nothing => false,
                Drawn::Window => true,
                Drawn::Game(frame) => {
                    if enlarger.show(&frame).is_err() {
                        self.enlarger = None;
                    }
                    false
                }
            },
        };
        if is_due {
            // Windows repaints from the picture later, so it must stay in place until the next call.
            let Picture { width, height, pixels } = studio.picture();
            self.window.update_with_buffer(pixels, *width, *height)?;
            self.collect();
        }
        Ok(is_due)
    }

    fn collect(&mut self) {
        // No platform releases keys when the focus goes. On macOS `is_active` is inverted.
        let focus_changed = self.window.is_active() != self.is_active;
        self.is_active ^= focus_changed;
        let has_gained_focus = focus_changed && self.is_active != cfg!(target_os = "macos");
        if has_gained_focus {
            self.release_all();
        }
        let reports: Vec<Report> = self.reports.try_iter().collect();
        self.keyboard.translate(&reports, &mut self.events);
        if focus_changed && !has_gained_focus {
            self.release_all();
        }
        self.collect_mouse();
    }

    fn collect_mouse(&mut self) {
        let clicks = self.clicks.as_ref().map(Clicks::take).unwrap_or_default();
        // They are newer than the position that minifb has.
        if !clicks.is_empty() {
            return clicks.into_iter().for_each(|(point, click)| {
                self.point_at(point);
                self.click(click);
            });
        }
        // The size of a notch differs between platforms.
        if let Some((_, turned)) = self.window.get_scroll_wheel().filter(|&(_, y)| y != 0.0) {
            self.click(Click::Wheel(turned.signum() as i32));
        }
        let down = self.window.get_mouse_down(MouseButton::Left);
        let has_changed = down != std::mem::replace(&mut self.button_down, down);
        if has_changed && down {
            // minifb reads the position before the buttons, so a tap could land where the last did.
            self.window.update();
        }
        if let Some((x, y)) = self.window.get_unscaled_mouse_pos(MouseMode::Pass) {
            self.point_at((x as i32, y as i32));
        }
        if has_changed {
            self.click(if down { Click::Down } else { Click::Up });
        }
    }

    fn point_at(&mut self, point: Point) {
        if point != std::mem::replace(&mut self.pointer, point) {
            self.events.push(Event::PointerMove(point));
        }
    }

    fn click(&mut self, click: Click) {
        self.events.push(match click {
            Click::Down => Event::PointerDown { shift: self.keyboard.shift() },
            Click::Up => Event::PointerUp,
            Click::Wheel(notches) => Event::Wheel { notches, ctrl: self.keyboard.ctrl() },
        });
    }

    fn release_all(&mut self) {
        self.keyboard.release_all();
        self.events.push(Event::FocusChanged);
    }
}
