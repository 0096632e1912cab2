//! The object that a page's scripts drive. `platform/web/page/main.js` makes it.

use std::path::Path;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::app::{self, PageApp};
use super::console::{Console, ReceivedFile};
use crate::platform::web::gamepad::PadState;
use crate::platform::web::keyboard::{self, KeyPress, Keyboard};
use crate::platform::web::storage::{USER_FOLDER, WORKING_FOLDER};
use crate::platform::web::{Browser, Host, Screen};
use crate::platform::{Chord, Event, Key, Modifiers, MouseButton, SAVES};
use crate::ui::notices::Tone;

/// With Ctrl these reload, go to the address and zoom, and the studio leaves them to the browser.
const BROWSER_SHORTCUTS: [Key; 5] = [Key::R, Key::L, Key::Equal, Key::Minus, Key::Key0];
/// About as much memory as a game needs to start.
const FIRST_HEAP_BYTES: usize = 24 << 20;

const PROJECT_REFUSED: &str = "egao cannot save in this browser, whose storage is blocked or full. \
    Download your project before you close the tab.";
const SAVED_DATA_REFUSED: &str = "egao cannot save this game's data, since the browser's storage is \
    blocked or has no more room for it. What the game has just saved lasts until you close the tab.";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(text: &str);
}

#[wasm_bindgen]
pub struct Page {
    pub(super) browser: Rc<Browser>,
    app: Box<dyn PageApp>,
    screen: Screen,
    keyboard: Keyboard,
    pads: PadState,
    title: String,
    /// The warning that has been given, for as long as it holds.
    storage_warning: Option<&'static str>,
    /// Whether another tab may have written files since they were last looked at.
    may_be_behind: bool,
    /// The files of a drop, while the rest of them are being read.
    pub(super) received: Vec<ReceivedFile>,
}

#[wasm_bindgen]
impl Page {
    /// With no package, the page is the whole console.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, package: &[u8]) -> Result<Page, JsError> {
        std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
        // The heap would otherwise grow in hundreds of small steps, each a slow call to the browser.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
        let (browser, app) =
            app::start(&host, package).map_err(|it| JsError::new(&format!("{it:#}")))?;
        Ok(Page {
            browser,
            app,
            screen: Screen::new(host),
            keyboard: Keyboard::default(),
            pads: PadState::default(),
            title: String::new(),
            storage_warning: None,
            may_be_behind: false,
            received: Vec::new(),
        })
    }

    /// Runs what is due, and draws on a canvas of so many of the display's pixels.
    pub fn refresh(&mut self, width: f64, height: f64, pixel_ratio: f64) {
        let fit = self.app.prepare(pixel_ratio);
        self.catch_up();
        self.warn_of_saving();
        let app = &mut *self.app;
        self.browser.anticipate(app.next_update());
        // A display may refresh more often than the app ticks.
        if self.browser.is_past(app.next_update()) {
            app.update();
            self.screen.show(app, (width, height), fit);
        }
    }

    /// How many frames have run.
    pub fn frame(&mut self) -> f64 {
        self.app.session().frame() as f64
    }

    /// The upper text screen.
    pub fn text(&mut self) -> String {
        self.app.session().machine().hardware.video.screens[0].console.text()
    }

    pub fn has_studio(&mut self) -> bool {
        self.app.studio().is_some()
    }

    /// The title, if it has changed since the last call.
    pub fn take_title(&mut self) -> Option<String> {
        let title = self.app.title();
        if title == self.title {
            return None;
        }
        self.title.clone_from(&title);
        Some(title)
    }

    /// The x and y at which typed text would show, if any is wanted now.
    pub fn caret(&mut self) -> Option<Vec<i32>> {
        let (x, y) = self.app.caret()?;
        Some(vec![x, y])
    }

    /// Returns whether the key was taken, so that the browser should do nothing with it.
    pub fn key_down(&mut self, code: &str, meaning: &str, modifiers: u8, is_repeat: bool) -> bool {
        let press = KeyPress { code, meaning, modifiers: modifiers_of(modifiers), is_repeat };
        let chord = press.keystroke().map(|keystroke| keystroke.chord);
        if chord.is_some_and(|chord| self.is_for_browser(chord)) {
            return false;
        }
        let events = self.keyboard.press(&press);
        let is_taken = !events.is_empty();
        self.handle_all(events);
        // Only the browser can read the clipboard, and only it knows what a dead key will become.
        is_taken && !chord.is_some_and(Chord::pastes) && meaning != "Dead"
    }

    pub fn key_up(&mut self, code: &str) {
        let events = self.keyboard.release(code);
        self.handle_all(events);
    }

    pub fn type_text(&mut self, text: &str) {
        self.handle_all(keyboard::typed(text));
    }

    pub fn paste(&mut self, text: String) {
        self.handle(Event::Paste(text));
    }

    pub fn lose_focus(&mut self) {
        self.keyboard = Keyboard::default();
        self.handle(Event::FocusChanged);
    }

    /// The browser takes Esc to leave full screen, so a player who wanted the menu gets it now.
    pub fn leave_full_screen(&mut self) {
        if let Some(player) = self.app.player() {
            player.interrupt();
        }
    }

    pub fn set_soft_keyboard(&mut self, is_shown: bool) {
        if let Some(player) = self.app.player() {
            player.set_system_keyboard(is_shown);
        }
    }

    pub fn pointer_move(&mut self, x: i32, y: i32) {
        self.handle(Event::PointerMove((x, y)));
    }

    pub fn pointer_down(&mut self, button: usize, modifiers: u8) {
        let button = mouse_button(button);
        self.handle_all(button.map(|button| Event::PointerDown(button, modifiers_of(modifiers))));
    }

    pub fn pointer_up(&mut self, button: usize) {
        self.handle_all(mouse_button(button).map(Event::PointerUp));
    }

    /// Returns whether the wheel was taken. A game leaves it to the page that it is framed in.
    pub fn wheel(&mut self, notches: f32, modifiers: u8) -> bool {
        self.handle(Event::Wheel(notches, modifiers_of(modifiers)));
        self.has_studio()
    }

    pub fn set_pads(&mut self, buttons: u16, axes: &[f32]) {
        let pads = PadState { buttons, axes: axes.try_into().unwrap_or_default() };
        self.handle_all(pads.events_since(self.pads));
        self.pads = pads;
    }

    pub fn follow_other_tabs(&mut self) {
        self.may_be_behind = true;
    }

    pub fn renew_claims(&self) {
        self.browser.files.leases.renew();
        self.browser.files.retry_refused();
    }

    /// A hidden tab may be closed without another word.
    pub fn hide(&mut self) {
        self.lose_focus();
        self.app.session().project.autosave();
        self.app.session().project.write_pending_saves();
        self.browser.files.retry_refused();
    }

    pub fn leave(&mut self) {
        self.hide();
        self.browser.files.leases.suspend();
    }

    /// A page that the browser had put away has heard nothing of other tabs.
    pub fn come_back(&mut self) {
        self.renew_claims();
        self.follow_other_tabs();
    }
}

impl Page {
    pub(super) fn console(&mut self) -> Option<Console<'_>> {
        self.catch_up();
        self.app.studio().map(Console)
    }

    /// What to tell the user if closing the tab would lose a project's file, or a game's saved data.
    pub(super) fn refused_work(&self) -> Option<&'static str> {
        let files = &self.browser.files;
        if files.has_refused_under(Path::new(WORKING_FOLDER)) {
            Some(PROJECT_REFUSED)
        } else if files.has_refused_under(&Path::new(USER_FOLDER).join(SAVES)) {
            Some(SAVED_DATA_REFUSED)
        } else {
            None
        }
    }

    fn catch_up(&mut self) {
        if !std::mem::take(&mut self.may_be_behind) {
            return;
        }
        self.browser.files.follow_other_tabs();
        if !cfg!(player_only)
            && let Some(studio) = self.app.studio()
        {
            Console(studio).follow_deletion(&self.browser.files);
        }
    }

    /// The player gives a warning of its own.
    fn warn_of_saving(&mut self) {
        let warning = self.refused_work();
        if warning == self.storage_warning {
            return;
        }
        self.storage_warning = warning;
        if let Some(text) = warning
            && let Some(mut console) = self.console()
        {
            console.notify(Tone::Warning, text.into());
        }
    }

    fn is_for_browser(&mut self, Chord { key, modifiers }: Chord) -> bool {
        if self.has_studio() {
            return modifiers.ctrl && BROWSER_SHORTCUTS.contains(&key);
        }
        let is_shortcut = (modifiers.ctrl || modifiers.alt) && key.is_printable();
        is_shortcut || key == Key::Tab || (Key::F1..=Key::F12).contains(&key)
    }

    fn handle(&mut self, event: Event) {
        self.catch_up();
        self.app.handle(event);
    }

    fn handle_all(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.handle(event);
        }
    }
}

/// `keyboard.js` packs them.
fn modifiers_of(bits: u8) -> Modifiers {
    Modifiers { ctrl: bits & 1 != 0, shift: bits & 2 != 0, alt: bits & 4 != 0 }
}

fn mouse_button(number: usize) -> Option<MouseButton> {
    [MouseButton::Left, MouseButton::Middle, MouseButton::Right].get(number).copied()
}
