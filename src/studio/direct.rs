//! DIRECT mode. The machine runs statements itself; the commands here are about the editor and
//! the user's files.

use super::direct_line::{parts, program_file};
use super::editor::{Draft, Spot};
use super::ui::theme;
use super::{Focus, Host, Notice, Request, Studio, Tone, Tool};
use crate::basic::{Error, ErrorKind, SLOTS, Status};

impl<H: Host> Studio<H> {
    pub(super) fn break_to_prompt(&mut self) {
        self.abandon_line();
        let machine = self.session.machine();
        match (machine.status(), machine.vm.call_stack().next()) {
            _ if self.shows_prompt => {}
            (Status::Failed(error), _) => self.prompt.say(&error.to_string(), theme::ERROR),
            (_, Some(call)) => self.prompt.say(&format!("Break at {}", call.location), theme::DIM),
            _ => {}
        }
        // After END there is nothing to pause, and what the prompt animates or plays goes on.
        self.session.is_paused |= machine.is_running();
        self.shows_prompt = true;
        self.focus_on(Focus::Prompt);
    }

    pub(super) fn leave_prompt(&mut self) {
        self.shows_prompt = false;
        self.set_paused(false);
        self.focus_on(Focus::Game);
    }

    pub(super) fn run_line(&mut self, line: &str) {
        let mut parts = parts(line).into_iter().peekable();
        while parts.next().is_some_and(|part| self.run_part(&part)) {
            if let Some(next) = parts.peek().filter(|_| self.session.machine().vm.is_executing()) {
                let text = format!("{next} was left out, as what comes before it is still running");
                return self.prompt.say(&text, theme::ERROR);
            }
        }
    }

    /// Returns whether the rest of the line may follow.
    fn run_part(&mut self, line: &str) -> bool {
        let (word, argument) = line.split_at(line.find([' ', '"']).unwrap_or(line.len()));
        let argument = argument.trim();
        match (word.to_ascii_uppercase().as_str(), program_file(argument)) {
            ("LIST", _) if !argument.starts_with('=') => self.list(argument),
            ("LOAD", Some(name)) => return self.load(&name),
            ("SAVE", Some(name)) => return self.save_as(&name),
            ("SAVE", _) if argument.is_empty() => self.save(),
            ("NEW", _) if ["", "0"].contains(&argument) => {
                if self.open(Request::Blank) {
                    self.focus_on(Focus::Prompt);
                }
            }
            ("RUN", _) if ["", "0"].contains(&argument) => self.run_from_the_top(),
            ("CONT", _) if argument.is_empty() && self.session.machine().is_running() => {
                self.leave_prompt()
            }
            ("RUN" | "CONT", _) if !argument.starts_with('=') => {
                if self.execute(line) {
                    self.leave_prompt();
                }
            }
            _ => return self.execute(line),
        }
        self.focus == Focus::Prompt
    }

    /// As on a 3DS, the screen is not cleared.
    fn run_from_the_top(&mut self) {
        if !self.save_edits() || !self.reload() {
            return;
        }
        if self.session.timeline.frame() == 0 {
            self.restart();
        } else {
            let cart = self.session.game.cart.clone();
            let _ = self.session.timeline.edit(move |machine| {
                machine.hardware.follow(&cart);
                Ok::<_, ()>(())
            });
            self.execute("RUN");
        }
        self.leave_prompt();
    }

    /// Returns whether the line was carried out.
    fn execute(&mut self, line: &str) -> bool {
        let before = self.session.machine().hardware.clone();
        if let Err(error) = self.session.timeline.execute(line) {
            self.refuse(&error);
            return false;
        }
        self.session.follows_log = false;
        let after = &self.session.timeline.machine().hardware;
        let printed = after.printed();
        let printed = printed.strip_prefix(&before.printed()).unwrap_or(&printed);
        self.prompt.say(printed, theme::TEXT);
        self.host.print(printed);
        if after.sound.digest() != before.sound.digest() {
            self.session.echo = Some(after.sound.clone());
        }
        let kept = self.host.keep_in_folder(&after.files, &before.files);
        self.or_notify(kept);
        self.machine_changed();
        true
    }

    /// A line that waits, or takes long, has had another frame.
    pub(super) fn prompt_ran_on(&mut self) {
        let machine = self.session.timeline.machine();
        self.prompt.say(&machine.hardware.printed(), theme::TEXT);
        if let Some(error) = self.session.timeline.take_prompt_error() {
            self.refuse(&error);
        }
    }

    fn refuse(&mut self, error: &Error) {
        let is_in_program = error.location.routine.is_some() || !error.callers.is_empty();
        let text = match error {
            _ if is_in_program => error.to_string(),
            Error { kind, cause, .. } => format!("{}: {cause}", kind.message()),
        };
        self.prompt.say(&text, theme::ERROR);
    }

    /// `LIST`, `LIST 12`, `LIST 1:12` or `LIST ERR`.
    fn list(&mut self, argument: &str) {
        let machine = self.session.machine();
        let (slot, line) = argument.split_once(':').unwrap_or(("0", argument));
        let number =
            |text: &str| if text.is_empty() { Ok(1) } else { text.trim().parse::<usize>() };
        let spot = match (number(slot), number(line), machine.status()) {
            _ if argument.is_empty() => None,
            (.., Status::Failed(error)) if argument.eq_ignore_ascii_case("ERR") => {
                Some(Spot::from(&error.location))
            }
            _ if argument.eq_ignore_ascii_case("ERR") => {
                self.editor.problems.first().map(|it| it.position.clone())
            }
            (Ok(slot @ ..SLOTS), Ok(line), _) => {
                let file = machine.hardware.files.slots[slot].path.clone();
                Some(Spot { file, line: line.saturating_sub(1), column: 0 })
            }
            _ => {
                let text =
                    format!("{}: LIST takes a line, slot:line or ERR", ErrorKind::Syntax.message());
                return self.prompt.say(&text, theme::ERROR);
            }
        };
        self.open_documents();
        if let Some(spot) = spot {
            if self.editor.named(&spot.file).is_none() {
                return self
                    .prompt
                    .say(&format!("{} has no file to edit", spot.file), theme::ERROR);
            }
            self.editor.go_to(&spot);
        }
        self.show_tool(Tool::Editor);
    }

    fn load(&mut self, name: &str) -> bool {
        let has_opened = self.open(Request::Sibling(name));
        if has_opened {
            self.session.is_paused = true;
            self.focus_on(Focus::Prompt);
            self.prompt.say(
                &format!("Loaded {}. RUN starts it.", self.session.game.cart.entry),
                theme::DIM,
            );
        }
        has_opened
    }

    /// Writes the program under a name. Under a new one, that file is the one being edited from now on.
    fn save_as(&mut self, name: &str) -> bool {
        let cart = self.session.game.cart.clone();
        let lower = name.to_lowercase();
        let name = if lower.ends_with(".prg") { lower } else { format!("{lower}.prg") };
        let name = cart.store.locate(&name).unwrap_or(name);
        let Some(document) = self.editor.named(&cart.entry).filter(|_| name != cart.entry) else {
            self.save();
            return true;
        };
        // No file has this fingerprint, so one that is in the way is kept under another name.
        let draft = Draft { base: 0, ..document.draft() };
        let saved = self.host.save(&cart, &name, &draft);
        let is_saved = self.or_notify(saved).is_some();
        if is_saved {
            self.editor.named(&cart.entry).into_iter().for_each(|document| document.revert());
            self.load(&name);
            self.notify(Notice::new(Tone::Good, format!("Saved {name}")));
        }
        is_saved
    }
}
