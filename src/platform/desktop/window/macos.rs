//! What minifb leaves undone on macOS.

use anyhow::{Context, Result};
use minifb::Window;
use objc2::rc::{Retained, autoreleasepool};
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSApplication, NSEvent, NSEventMask, NSEventModifierFlags, NSEventType, NSImage, NSImageView,
    NSScreen, NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::{NSData, NSString, ns_string};

use super::minifb_input::MinifbInput;
use super::surface::open_window;
use crate::platform::{Event, Key, Modifiers, MouseButton, Point};

/// AppKit's `deltaY` is about this much for a notch.
pub const WHEEL_NOTCH: f32 = 1.0;
/// The room that is left for the title bar, in points.
const TITLE_HEIGHT: f64 = 32.0;

fn current_event() -> Option<Retained<NSEvent>> {
    NSApplication::sharedApplication(MainThreadMarker::new()?).currentEvent()
}

pub fn modifiers() -> Modifiers {
    current_event().map(|event| modifiers_of(&event)).unwrap_or_default()
}

fn modifiers_of(event: &NSEvent) -> Modifiers {
    let flags = event.modifierFlags();
    Modifiers {
        ctrl: flags.intersects(NSEventModifierFlags::Control | NSEventModifierFlags::Command),
        shift: flags.contains(NSEventModifierFlags::Shift),
        alt: flags.contains(NSEventModifierFlags::Option),
    }
}

/// The character that the layout puts on the key which is going down.
pub fn key_cap(_position: Key) -> Option<char> {
    // Any other kind of event throws an exception when it is asked for its characters.
    let event = current_event().filter(|event| event.r#type() == NSEventType::KeyDown)?;
    event.charactersIgnoringModifiers()?.to_string().parse().ok()
}

#[derive(PartialEq)]
enum Removal {
    Take,
    Leave,
}

/// The first event of a kind in the application's queue.
fn queued_event(kind: NSEventMask, removal: Removal) -> Option<Retained<NSEvent>> {
    let app = NSApplication::sharedApplication(MainThreadMarker::new()?);
    // This is the value of NSDefaultRunLoopMode, which it would take `unsafe` to read.
    let mode = ns_string!("kCFRunLoopDefaultMode");
    let dequeues = removal == Removal::Take;
    // With no date to wait until, AppKit answers at once.
    autoreleasepool(|_| {
        app.nextEventMatchingMask_untilDate_inMode_dequeue(kind, None, mode, dequeues)
    })
}

/// Takes the next turn of the wheel out of the queue. A trackpad sends parts of a notch.
pub fn take_wheel_event() -> Option<Event> {
    let event = queued_event(NSEventMask::ScrollWheel, Removal::Take)?;
    Some(Event::Wheel(event.deltaY() as f32 / WHEEL_NOTCH, modifiers_of(&event)))
}

/// A press on the title bar does not count.
fn is_press_waiting(kind: NSEventMask) -> bool {
    let Some(event) = queued_event(kind, Removal::Leave) else { return false };
    let window = MainThreadMarker::new().and_then(|main_thread| event.window(main_thread));
    window.is_some_and(|it| event.locationInWindow().y < it.contentLayoutRect().size.height)
}

pub struct NativeWindow {
    pub window: Window,
    app: Retained<NSApplication>,
    handle: Retained<NSWindow>,
    input: MinifbInput,
}

impl NativeWindow {
    pub fn open((width, height): (usize, usize)) -> Result<Self> {
        let main_thread =
            MainThreadMarker::new().context("only the main thread can have a window")?;
        let app = NSApplication::sharedApplication(main_thread);
        let screen = NSScreen::mainScreen(main_thread).context("there is no screen")?;
        let room = screen.visibleFrame().size;
        let width = width.min(room.width as usize);
        let height = height.min((room.height - TITLE_HEIGHT) as usize);
        let mut window = open_window((width, height))?;
        let address = window.get_window_handle().addr();
        let handle = app.windows().iter().find(|it| Retained::as_ptr(it).addr() == address);
        let handle = handle.context("the window closed as it opened")?;
        handle.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        free_menu_keys(&app);
        let input = MinifbInput::new(&mut window);
        Ok(Self { window, app, handle, input })
    }

    /// minifb measures the window in points.
    pub fn pixel_ratio(&self) -> f32 {
        1.0
    }

    /// Finds in the system's queue what minifb's next update would lose.
    pub fn look_ahead(&mut self) {
        self.input.take_waiting_turns();
        if is_press_waiting(NSEventMask::LeftMouseDown) {
            self.input.note_press(MouseButton::Left);
        }
        if is_press_waiting(NSEventMask::RightMouseDown) {
            self.input.note_press(MouseButton::Right);
        }
    }

    /// minifb's `is_active` does not change when the focus goes, so AppKit is asked.
    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        let mut events = self.input.take_keys(self.handle.isKeyWindow());
        events.extend(self.input.take_mouse(&self.window, self.pointer()));
        Ok(events)
    }

    /// minifb allows for a title bar, which a window in full screen does not have.
    fn pointer(&self) -> Option<Point> {
        if !self.is_full_screen() {
            let (x, y) = self.window.get_unscaled_mouse_pos(minifb::MouseMode::Pass)?;
            return Some((x as i32, y as i32));
        }
        let from_bottom_left = self.handle.mouseLocationOutsideOfEventStream();
        let y = self.handle.frame().size.height - from_bottom_left.y;
        Some((from_bottom_left.x as i32, y as i32))
    }

    /// A window has no icon of its own, so this one goes in the Dock.
    pub fn set_icon(&mut self, png: &[u8]) -> Result<()> {
        let image = NSImage::initWithData(NSImage::alloc(), &NSData::with_bytes(png));
        let image = image.context("the icon is no picture")?;
        let tile = self.app.dockTile();
        tile.setContentView(Some(&NSImageView::imageViewWithImage(&image, self.app.mtm())));
        tile.display();
        Ok(())
    }

    pub fn is_full_screen(&self) -> bool {
        self.handle.styleMask().contains(NSWindowStyleMask::FullScreen)
    }

    pub fn toggle_full_screen(&mut self) -> Result<()> {
        self.handle.toggleFullScreen(None);
        Ok(())
    }
}

/// Lets Cmd+Q and Cmd+H reach the window. The Quit item of minifb's menu goes altogether, since it
/// ends the process before recordings and exports are written.
fn free_menu_keys(app: &NSApplication) {
    let Some(menu) = app.mainMenu().and_then(|bar| bar.itemAtIndex(0)?.submenu()) else { return };
    for item in menu.itemArray().to_vec() {
        match item.keyEquivalent().to_string().as_str() {
            "q" => menu.removeItem(&item),
            "h" => item.setKeyEquivalent(&NSString::new()),
            _ => {}
        }
    }
}
