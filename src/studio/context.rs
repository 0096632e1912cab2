//! What every pane can see and ask for.

use std::rc::Rc;

use super::checker::Checker;
use super::command::Command;
use super::panes::{PaneKind, prompt, shelf};
use super::settings::Settings;
use crate::analysis::FilePosition;
use crate::editors::paint::Bitmap;
use crate::platform::Platform;
use crate::session::Session;
use crate::ui::notices::{Notice, Notices, Topic};

pub struct Context {
    pub session: Session,
    pub platform: Rc<dyn Platform>,
    pub settings: Settings,
    pub checker: Checker,
    pub notices: Notices,
    /// The pane that has the keys. With none, the game has them.
    pub focus: Option<&'static PaneKind>,
    pub whole_window: Option<WholeWindow>,
    /// What was last copied in any picture.
    pub copied_pixels: Option<Bitmap>,
    /// The index of the document that the code editor shows.
    pub code_document: usize,
    /// The pending call that was chosen in the debugger, counted from the outermost.
    pub chosen_call: Option<usize>,
    pub(super) requests: Vec<Request>,
}

/// A pane that has taken the game's place. The game waits meanwhile.
#[derive(Clone, Copy)]
pub struct WholeWindow {
    pub pane: &'static PaneKind,
    pub was_playing: bool,
}

/// Something for the shell to do once a pane has returned.
pub enum Request {
    /// Carries out a command, as its button does.
    Run(Command),
    /// Opens a pane and gives it the keys.
    Open(&'static PaneKind),
    /// Opens a pane, and leaves the keys where they are.
    Show(&'static PaneKind),
    /// The same, but only if the pane fits under the game. Otherwise it is closed.
    Offer(&'static PaneKind),
    Close(&'static PaneKind),
    /// Opens a pane in place of the game, for as long as it has the keys.
    FillWindow(&'static PaneKind),
    ShareWindow,
    /// Gives the keys to the game.
    FocusGame,
    /// Types text as the keyboard would. CHR$(13) is Enter, and CHR$(8) Backspace.
    Type(String),
    /// Opens the pane for a file, at a place in it.
    Reveal(FilePosition),
    /// Opens a file of the cart in its editor.
    Edit(String),
    EditAsText(String),
}

impl Context {
    pub fn new(session: Session, settings: Settings) -> Self {
        Self {
            platform: session.project.platform().clone(),
            session,
            settings,
            checker: Checker::default(),
            notices: Notices::default(),
            focus: None,
            whole_window: None,
            copied_pixels: None,
            code_document: 0,
            chosen_call: None,
            requests: Vec::new(),
        }
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Closes what stood between the user and a cart that has just been opened.
    pub fn turn_to_game(&mut self) {
        self.request(Request::Close(&shelf::KIND));
        self.request(Request::Close(&prompt::KIND));
        self.request(Request::FocusGame);
    }

    /// The key to name when offering a command.
    pub fn key(&self, command: Command) -> String {
        self.settings.first_key(command).unwrap_or_else(|| format!("(the {command} key)"))
    }

    /// The pending call whose locals show: the chosen one, or else the innermost.
    pub fn call(&self) -> usize {
        let innermost = self.session.shown_machine().vm.depth().saturating_sub(1);
        self.chosen_call.map_or(innermost, |chosen| chosen.min(innermost))
    }

    pub fn has_keys(&self, pane: &PaneKind) -> bool {
        self.focus == Some(pane)
    }

    /// Shows a notice in the window. Any but a hint also goes to the log.
    pub fn notify(&mut self, notice: Notice) {
        if notice.topic != Topic::Hint {
            self.platform.log(&notice.text);
        }
        self.notices.add(notice);
    }
}
