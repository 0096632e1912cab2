//! What minifb leaves undone on Windows.

use std::cell::RefCell;
use std::io::Write;
use std::os::windows::ffi::OsStrExt;

use anyhow::{Context, Result};
use minifb::{Icon, Window};
use winsafe::{HHOOK, HWND, HwndPlace, MONITORINFOEX, MSG, POINT, RECT, SIZE, co};

use super::keyboard::scan_codes;
use super::minifb_input::MinifbInput;
use super::surface::open_window;
use crate::platform::{Area, Event, Key, Modifiers, MouseButton, Point};

/// The system's measure of one notch of the wheel. A trackpad sends parts of that.
const WHEEL_DELTA: f32 = 120.0;
/// minifb reports a tenth of it.
pub const WHEEL_NOTCH: f32 = WHEEL_DELTA / 10.0;
/// The dots to an inch of a display whose scale is 100%.
const UNSCALED_DPI: f32 = 96.0;

/// minifb never reports Alt, so the system is asked.
pub fn modifiers() -> Modifiers {
    let is_down = |key| winsafe::GetKeyState(key).0;
    Modifiers {
        ctrl: is_down(co::VK::CONTROL),
        shift: is_down(co::VK::SHIFT),
        alt: is_down(co::VK::MENU),
    }
}

/// The character that the layout puts at a position. A layout with no Latin letters still names some.
pub fn key_cap(position: Key) -> Option<char> {
    let (scan_code, _) = scan_codes().find(|&(_, key)| key == position)?;
    let virtual_key = winsafe::MapVirtualKey(scan_code, co::MAPVK::VSC_TO_VK);
    // Many layouts need Shift for a slash, so Windows programs put Ctrl+/ on the key OEM_2 in all of them.
    if virtual_key == u32::from(co::VK::OEM_2.raw()) {
        return Some('/');
    }
    char::from_u32(winsafe::MapVirtualKey(virtual_key, co::MAPVK::VK_TO_CHAR))
}

/// Takes the next turn of the wheel out of the queue.
pub fn take_wheel_event() -> Option<Event> {
    let kind = co::WM::MOUSEWHEEL.raw();
    let mut message = MSG::default();
    if !winsafe::PeekMessage(&mut message, None, kind, kind, co::PM::REMOVE) {
        return None;
    }
    let delta = (message.wParam >> 16) as i16;
    // The keys' own messages may still be waiting, so the wheel's says which of them are held.
    let is_held = |key: co::MK| message.wParam as u16 & key.raw() != 0;
    let held =
        Modifiers { ctrl: is_held(co::MK::CONTROL), shift: is_held(co::MK::SHIFT), ..modifiers() };
    Some(Event::Wheel(f32::from(delta) / WHEEL_DELTA, held))
}

thread_local! {
    /// The buttons that have gone down since the window last gave its events.
    static PRESSES: RefCell<Vec<MouseButton>> = const { RefCell::new(Vec::new()) };
}

/// A hook, which Windows calls with each message of the mouse that the thread reads.
extern "system" fn note_press(code: i32, message: usize, details: isize) -> isize {
    /// The code for a message that is taken from the queue, and not only looked at.
    const HC_ACTION: i32 = 0;
    let presses = [
        (co::WM::LBUTTONDOWN, MouseButton::Left),
        (co::WM::MBUTTONDOWN, MouseButton::Middle),
        (co::WM::RBUTTONDOWN, MouseButton::Right),
    ];
    for (kind, button) in presses {
        if code == HC_ACTION && message == kind.raw() as usize {
            PRESSES.with_borrow_mut(|buttons| buttons.push(button));
        }
    }
    winsafe::CallNextHookEx(code, message, details)
}

pub struct NativeWindow {
    pub window: Window,
    handle: HWND,
    input: MinifbInput,
    /// The style and the area to go back to, while the window fills the screen.
    windowed: Option<(co::WS, Area)>,
}

impl NativeWindow {
    pub fn open(size: (usize, usize)) -> Result<Self> {
        // Otherwise Windows blurs the window up to the display's scale. It refuses if that is settled already.
        let _ = winsafe::SetProcessDPIAware();
        let mut window = open_window(size)?;
        // minifb notices no change of size before its first update.
        window.update();
        let handle = handle_of(&window)?;
        let input = MinifbInput::new(&mut window);
        HHOOK::SetWindowsHookEx(
            co::WH::MOUSE,
            note_press,
            None,
            Some(winsafe::GetCurrentThreadId()),
        )?;
        let native = Self { window, handle, input, windowed: None };
        native.fit_to_screen(size)?;
        Ok(native)
    }

    /// Scales the window as the display is scaled, and centres it clear of the taskbar.
    fn fit_to_screen(&self, (width, height): (usize, usize)) -> Result<()> {
        let outer = area_of(self.handle.GetWindowRect()?);
        let inner = area_of(self.handle.GetClientRect()?);
        let room = area_of(self.monitor()?.rcWork);
        let scaled = |side: usize| (side as f32 * self.pixel_ratio()).round() as i32;
        let width = room.width.min(scaled(width) + outer.width - inner.width);
        let height = room.height.min(scaled(height) + outer.height - inner.height);
        self.move_to(room.centre(width, height))
    }

    pub fn pixel_ratio(&self) -> f32 {
        self.handle.GetDpiForWindow() as f32 / UNSCALED_DPI
    }

    /// Takes from the system's queue what minifb's next update would lose.
    pub fn look_ahead(&mut self) {
        self.input.take_waiting_turns();
    }

    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        for button in PRESSES.take() {
            self.input.note_press(button);
        }
        let mut events = self.input.take_keys(self.window.is_active());
        events.extend(self.input.take_mouse(&self.window, self.pointer()));
        Ok(events)
    }

    /// minifb reads the position before the buttons, so by its own a tap could land where the last did.
    fn pointer(&self) -> Option<Point> {
        let point = self.handle.ScreenToClient(winsafe::GetCursorPos().ok()?).ok()?;
        Some((point.x, point.y))
    }

    /// minifb takes an icon only from a file.
    pub fn set_icon(&mut self, png: &[u8]) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(&icon_file(png))?;
        let path = file.into_temp_path();
        let wide_path: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
        self.window.set_icon(Icon::Path(wide_path.as_ptr()));
        Ok(())
    }

    pub fn is_full_screen(&self) -> bool {
        self.windowed.is_some()
    }

    /// The taskbar gives way to a window that has no frame and covers its monitor.
    pub fn toggle_full_screen(&mut self) -> Result<()> {
        if let Some((style, area)) = self.windowed.take() {
            self.handle.set_style(style);
            return self.move_to(area);
        }
        let style = self.handle.style();
        self.windowed = Some((style, area_of(self.handle.GetWindowRect()?)));
        self.handle.set_style(style & !(co::WS::CAPTION | co::WS::THICKFRAME));
        self.move_to(area_of(self.monitor()?.rcMonitor))
    }

    fn monitor(&self) -> Result<MONITORINFOEX> {
        Ok(self.handle.MonitorFromWindow(co::MONITOR::DEFAULTTONEAREST).GetMonitorInfo()?)
    }

    fn move_to(&self, area: Area) -> Result<()> {
        let corner = POINT { x: area.x, y: area.y };
        let size = SIZE { cx: area.width, cy: area.height };
        let flags = co::SWP::NOZORDER | co::SWP::FRAMECHANGED;
        Ok(self.handle.SetWindowPos(HwndPlace::None, corner, size, flags)?)
    }
}

/// Making a handle of minifb's pointer would take `unsafe`, so it is looked up among the thread's windows.
fn handle_of(window: &Window) -> Result<HWND> {
    let mut handles = Vec::new();
    winsafe::EnumThreadWindows(winsafe::GetCurrentThreadId(), |handle| {
        handles.push(handle);
        true
    })?;
    let handle = handles.into_iter().find(|handle| handle.ptr() == window.get_window_handle());
    handle.context("the window closed as it opened")
}

fn area_of(RECT { left, top, right, bottom }: RECT) -> Area {
    Area::new(left, top, right - left, bottom - top)
}

/// An ICO file with one picture, which is a PNG of 256x256.
fn icon_file(png: &[u8]) -> Vec<u8> {
    const ONE_ICON: [u8; 6] = [0, 0, 1, 0, 1, 0];
    // A side of 0 means 256. There is no palette, one plane, and 32 bits to a pixel.
    const FORMAT: [u8; 8] = [0, 0, 0, 0, 1, 0, 32, 0];
    const PNG_OFFSET: u32 = 22;
    let length = png.len() as u32;
    [&ONE_ICON[..], &FORMAT, &length.to_le_bytes(), &PNG_OFFSET.to_le_bytes(), png].concat()
}
