//! The window's tools: events in, pixels out. Nothing here knows of an operating system.
//!
//! [`Studio`] holds them all. What it does is spread over `events`, `play`, `edits`, `patching`,
//! `direct`, `view` and `draw`; each other module is a part that knows nothing of the whole.

mod browser;
pub mod command;
mod controls;
mod direct;
mod direct_line;
mod draw;
pub mod editor;
mod edits;
pub mod event;
mod events;
mod help;
mod host;
mod inspector;
mod layout;
mod notices;
mod patching;
mod play;
mod prompt;
pub mod settings;
mod shelf;
mod ui;
mod view;

pub use host::{Export, Game, Host, Request};
pub use notices::{Notice, Tone};
pub use shelf::Listing;
pub use view::{Drawn, Sparing};

use crate::replay::{Log, Timeline};
use browser::Browser;
use command::{Binding, Command, Control};
use controls::Controls;
use editor::Editor;
use edits::Following;
use events::Pointer;
use inspector::Inspector;
use notices::Notices;
use play::Session;
use prompt::Prompt;
use settings::Settings;
use shelf::Shelf;
use view::View;

/// What has the keyboard.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Game,
    Tool,
    Prompt,
}

/// What lies beside the game.
#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Editor,
    Browser,
}

pub struct Studio<H> {
    pub host: H,
    pub is_muted: bool,
    settings: Settings,
    session: Session,
    following: Following,
    controls: Controls,
    pointer: Pointer,
    view: View,
    notices: Notices,

    editor: Editor,
    browser: Browser,
    prompt: Prompt,
    inspector: Inspector,
    /// It covers everything else, and no frames run meanwhile.
    shelf: Option<Shelf>,

    focus: Focus,
    tool: Option<Tool>,
    shows_prompt: bool,
    shows_inspector: bool,
    shows_help: bool,
    has_quit: bool,
    /// Whether the key that has just gone down did a job, so that its character is not typed too.
    key_was_used: bool,
    /// The window's own frames, in all and at the last key or click.
    ticks: u64,
    last_touched: u64,
}

impl<H: Host> Studio<H> {
    pub fn new(host: H, settings: Settings, game: Game) -> Self {
        let mut studio = Self {
            host,
            view: View::new(settings.text_size),
            settings,
            session: Session::new(game),
            following: Following::default(),
            controls: Controls::default(),
            pointer: Pointer::default(),
            notices: Notices::default(),
            editor: Editor::default(),
            browser: Browser::default(),
            prompt: Prompt::default(),
            inspector: Inspector::default(),
            shelf: None,
            focus: Focus::Game,
            tool: None,
            shows_prompt: false,
            shows_inspector: false,
            shows_help: false,
            is_muted: false,
            has_quit: false,
            key_was_used: false,
            ticks: 0,
            last_touched: 0,
        };
        studio.begin();
        studio
    }

    /// Plays these inputs first. The player takes over when they end, or by pressing a button.
    pub fn play_log(&mut self, log: Log) {
        self.session.timeline = Timeline::with_log(self.session.game.machine(), log);
        self.session.follows_log = true;
    }

    pub fn open_shelf(&mut self) {
        self.shelf = Some(Shelf::new(self.host.shelf()));
        self.notices.remove(notices::Topic::Hint);
        self.controls.release_all();
        self.browser.stop();
    }

    /// A sixtieth of a second passes.
    pub fn tick(&mut self) {
        self.ticks += 1;
        self.key_was_used = false;
        self.continue_drag();
        self.follow_files();
        if let Some(shelf) = &mut self.shelf {
            self.view.is_stale |= shelf.animate();
            while self.host.has_time() && shelf.prepare(|listing| self.host.preview(listing)) {
                self.view.is_stale = true;
            }
        } else {
            self.play();
        }
        let progress = self.host.work();
        self.view.stage_is_stale |= std::mem::replace(&mut self.view.export, progress) != progress;
        self.host.take_notices().into_iter().for_each(|notice| self.notify(notice));
        self.view.is_stale |= self.notices.tick();
    }

    pub fn timeline(&self) -> &Timeline {
        &self.session.timeline
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn title(&self) -> String {
        let Session { game, timeline, is_paused, .. } = &self.session;
        if self.shelf.is_some() {
            return "egao".into();
        }
        let mut title = format!("egao - {}", game.cart.name.replace(char::is_control, " "));
        if self.editor.documents.iter().any(|document| document.is_modified()) {
            title += " *";
        }
        if *is_paused {
            title += &format!(" (paused at frame {})", timeline.frame().saturating_sub(1));
        }
        title
    }

    /// Puts unsaved text somewhere safe, and hands back the host and the run.
    pub fn close(mut self) -> (H, Game, Timeline) {
        self.keep_drafts();
        (self.host, self.session.game, self.session.timeline)
    }

    /// Leaves the present cart for another, and says whether that could be opened.
    fn open(&mut self, request: Request) -> bool {
        self.keep_drafts();
        let game = self.host.open(request);
        let Some(game) = self.or_notify(game) else { return false };
        (self.session, self.shelf) = (Session::new(game), None);
        (self.editor, self.following) = Default::default();
        (self.notices, self.inspector) = Default::default();
        self.focus_on(Focus::Game);
        self.begin();
        true
    }

    fn begin(&mut self) {
        let key = |binding| self.settings.keys(binding).next();
        let jobs = [
            (Binding::Control(Control::A), "is A"),
            (Binding::Control(Control::B), "is B"),
            (Binding::Command(Command::Editor), "edits"),
            (Binding::Command(Command::Help), "lists all keys"),
        ];
        let parts =
            jobs.iter().filter_map(|(binding, job)| Some(format!("{} {job}", key(*binding)?)));
        let hint = parts.collect::<Vec<_>>().join(", ");
        self.notify(Notice::hint(hint));
        self.open_documents();
        self.machine_changed();
    }

    fn focus_on(&mut self, focus: Focus) {
        if std::mem::replace(&mut self.focus, focus) != focus {
            self.controls.release_all();
            self.browser.stop();
        }
        self.view.is_stale = true;
    }

    fn show_tool(&mut self, tool: Tool) {
        self.tool = Some(tool);
        self.browser.stop();
        self.focus_on(Focus::Tool);
    }

    fn notify(&mut self, notice: Notice) {
        if notice.topic != notices::Topic::Hint {
            self.host.tell(&notice.text);
        }
        self.notices.add(notice);
        self.view.is_stale = true;
    }

    fn or_notify<T>(&mut self, outcome: anyhow::Result<T>) -> Option<T> {
        outcome.map_err(|error| self.notify(Notice::new(Tone::Bad, format!("{error:#}")))).ok()
    }
}
