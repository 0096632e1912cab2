//! The window itself, on minifb.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use minifb::{InputCallback, MouseMode, Scale, ScaleMode, Window, WindowOptions};

use super::keyboard::{KeyReport, Keyboard};
use super::x11::{self, Click, Clicks, WindowManager, XRenderScaler};
use crate::chips::picture::{Picture, Rgba};
use crate::platform::{App, Event, MouseButton, Point, Scaling};

/// minifb does not say when a window has been uncovered, so all of it is sent this often.
const REFRESH: Duration = Duration::from_millis(500);

const BUTTONS: [(MouseButton, minifb::MouseButton); 3] = [
    (MouseButton::Left, minifb::MouseButton::Left),
    (MouseButton::Middle, minifb::MouseButton::Middle),
    (MouseButton::Right, minifb::MouseButton::Right),
];

/// Polling would miss a tap that is shorter than a frame, so keys come through minifb's callback.
struct KeyListener(Sender<KeyReport>);

impl InputCallback for KeyListener {
    fn add_char(&mut self, code: u32) {
        let _ = self.0.send(KeyReport::Character(code));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        // Our keys have minifb's names.
        if let Ok(key) = format!("{key:?}").parse() {
            let _ = self.0.send(if is_down { KeyReport::Down(key) } else { KeyReport::Up(key) });
        }
    }
}

pub struct Surface {
    window: Window,
    clicks: Option<Clicks>,
    scaler: Option<XRenderScaler>,
    manager: Option<WindowManager>,
    /// The size to go back to, while a borderless window stands in for full screen.
    windowed_size: Option<(usize, usize)>,
    events: Vec<Event>,
    reports: Receiver<KeyReport>,
    keyboard: Keyboard,
    title: String,
    is_active: bool,
    pointer: Point,
    buttons_down: [bool; BUTTONS.len()],
    /// When the whole window was last sent, and its size then.
    refreshed: Option<(Instant, (usize, usize))>,
}

impl Surface {
    pub fn open(size: (usize, usize)) -> Result<Self> {
        Self::with_options(size, WindowOptions { resize: true, ..Default::default() })
    }

    fn with_options((width, height): (usize, usize), options: WindowOptions) -> Result<Self> {
        let title = String::from("egao");
        let options = WindowOptions { scale_mode: ScaleMode::UpperLeft, ..options };
        let mut window = Window::new(&title, width, height, options).map_err(|_| {
            anyhow!(
                "there is no display to open a window on: `egao run CART --headless` needs none"
            )
        })?;
        let (sender, reports) = channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        window.set_target_fps(0);
        let x11::Helpers { clicks, scaler, manager } = x11::helpers(&window);
        Ok(Self {
            is_active: window.is_active(),
            clicks,
            scaler,
            manager,
            windowed_size: None,
            window,
            events: Vec::new(),
            reports,
            keyboard: Keyboard::new(),
            title,
            pointer: (-1, -1),
            buttons_down: Default::default(),
            refreshed: None,
        })
    }

    /// Gives the window the icon in a PNG, where there is a way to.
    pub fn set_icon(&self, png: &[u8]) {
        if let (Some(manager), Ok(icon)) = (&self.manager, Rgba::from_png(png)) {
            // The window works as well without one.
            let _ = manager.set_icon(&icon);
        }
    }

    pub(super) fn toggle_full_screen(&mut self, app: &mut dyn App) -> Result<()> {
        if let Some(manager) = &self.manager {
            return manager.toggle_full_screen();
        }
        // minifb cannot resize a window, so another window takes this one's place.
        *self = match self.windowed_size {
            Some(size) => Self::open(size)?,
            None => {
                Self { windowed_size: Some(self.window.get_size()), ..Self::covering_screen()? }
            }
        };
        app.handle(Event::FocusChanged);
        Ok(())
    }

    /// A window with no border, which covers the screen.
    fn covering_screen() -> Result<Self> {
        let bare =
            WindowOptions { borderless: true, title: false, none: true, ..Default::default() };
        let mut surface = Self::with_options(screen_size()?, bare)?;
        surface.window.set_position(0, 0);
        Ok(surface)
    }

    pub(super) fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// What has happened since the last call.
    pub(super) fn take_events(&mut self) -> Vec<Event> {
        self.window.update();
        self.collect_events();
        std::mem::take(&mut self.events)
    }

    /// Has the app draw, and sends what has changed to the screen.
    pub(super) fn show(&mut self, app: &mut dyn App) -> Result<()> {
        self.set_title(app.title());
        let (width, height) = self.window.get_size();
        let size = (width.max(1), height.max(1));
        let is_fresh =
            self.refreshed.is_some_and(|(time, sent)| time.elapsed() < REFRESH && sent == size);
        if let Some(scaler) = self.scaler.as_ref().filter(|_| is_fresh) {
            if scaler.show(&app.draw(size, Scaling::ByPlatform)).is_err() {
                self.scaler = None;
            }
            return Ok(());
        }
        let frame = app.draw(size, Scaling::ByApp);
        if !is_fresh || !frame.repainted.is_empty() {
            // Windows repaints from the picture later, so it must stay in place until the next call.
            let Picture { width, height, pixels } = frame.window;
            self.window.update_with_buffer(pixels, *width, *height)?;
            self.refreshed = Some((Instant::now(), size));
            self.collect_events();
        }
        Ok(())
    }

    fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    fn collect_events(&mut self) {
        // No system releases keys when the focus goes. On macOS `is_active` is inverted.
        let focus_changed = self.window.is_active() != self.is_active;
        self.is_active = self.window.is_active();
        let has_gained_focus = focus_changed && self.is_active != cfg!(target_os = "macos");
        if has_gained_focus {
            self.release_all();
        }
        let reports: Vec<KeyReport> = self.reports.try_iter().collect();
        self.keyboard.translate(&reports, &mut self.events);
        if focus_changed && !has_gained_focus {
            self.release_all();
        }

        let clicks = self.clicks.as_ref().map(Clicks::take).unwrap_or_default();
        // The clicks' positions are newer than the one that minifb has.
        if clicks.is_empty() {
            self.poll_mouse();
        }
        for (point, click) in clicks {
            self.point_at(point);
            self.click(click);
        }
    }

    fn poll_mouse(&mut self) {
        // The size of a notch differs between systems.
        if let Some((_, turned)) = self.window.get_scroll_wheel().filter(|&(_, y)| y != 0.0) {
            self.click(Click::Wheel(turned.signum()));
        }
        let buttons_down = BUTTONS.map(|(_, button)| self.window.get_mouse_down(button));
        if buttons_down != self.buttons_down {
            // minifb reads the position before the buttons, so a tap could land where the last did.
            self.window.update();
        }
        if let Some((x, y)) = self.window.get_unscaled_mouse_pos(MouseMode::Pass) {
            self.point_at((x as i32, y as i32));
        }
        for (index, (button, _)) in BUTTONS.into_iter().enumerate() {
            match (self.buttons_down[index], buttons_down[index]) {
                (false, true) => self.click(Click::Down(button)),
                (true, false) => self.click(Click::Up(button)),
                _ => {}
            }
        }
        self.buttons_down = buttons_down;
    }

    fn point_at(&mut self, point: Point) {
        if point != self.pointer {
            self.pointer = point;
            self.events.push(Event::PointerMove(point));
        }
    }

    fn click(&mut self, click: Click) {
        let modifiers = self.keyboard.modifiers();
        self.events.push(match click {
            Click::Down(button) => Event::PointerDown(button, modifiers),
            Click::Up(button) => Event::PointerUp(button),
            Click::Wheel(notches) => Event::Wheel(notches, modifiers),
        });
    }

    fn release_all(&mut self) {
        self.keyboard.release_all();
        self.events.push(Event::FocusChanged);
    }
}

/// minifb does not tell the screen's size, but it enlarges a window to fit the screen. A flat window
/// then has the screen's width, and a tall one its height.
fn screen_size() -> Result<(usize, usize)> {
    const LONG_SIDE: usize = 4;
    // On Windows, minifb stops one step short.
    let shortfall = if cfg!(windows) { LONG_SIDE } else { 0 };
    let options = WindowOptions { scale: Scale::FitScreen, ..Default::default() };
    let (width, _) = Window::new("egao", LONG_SIDE, 1, options)?.get_size();
    let (_, height) = Window::new("egao", 1, LONG_SIDE, options)?.get_size();
    Ok((width + shortfall, height + shortfall))
}
