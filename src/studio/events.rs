//! Sends each event to whatever should have it, and carries out commands.

use super::command::Command;
use super::draw::Target;
use super::editor::Spot;
use super::event::{Chord, Event, Key, Point};
use super::settings::TEXT_SIZES;
use super::shelf::Choice;
use super::ui::Typeface;
use super::{Export, Focus, Host, Notice, Request, Studio, Tool};

const DOUBLE_CLICK_TICKS: u64 = 24;
const LINES_A_NOTCH: i32 = 3;
const VOLUME_STEP: i32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Drag {
    Editor,
    Timeline,
}

pub struct Pointer {
    pub at: Point,
    drag: Option<Drag>,
    /// Where and when the last click was, and how many it was in a row.
    last_click: (Point, u64, u32),
}

impl Default for Pointer {
    fn default() -> Self {
        Self { at: (-1, -1), drag: None, last_click: Default::default() }
    }
}

impl<H: Host> Studio<H> {
    pub fn handle(&mut self, event: Event) {
        if matches!(event, Event::KeyDown { .. } | Event::Text(_) | Event::PointerDown { .. }) {
            self.last_touched = self.ticks;
            self.view.is_stale |= self.focus != Focus::Game || self.shelf.is_some();
        }
        match event {
            Event::KeyDown { chord, repeat } => self.key_down(chord, repeat),
            Event::KeyUp(key) => {
                self.key_was_used = false;
                self.controls.release(key);
                self.view.is_stale |=
                    self.session.winding.take_if(|(held, ..)| *held == key).is_some();
            }
            Event::Text(_) if self.key_was_used => {}
            Event::Text(character) => self.type_char(character),
            Event::PointerMove(point) => {
                self.pointer.at = point;
                self.view.is_stale |= self.shelf.is_some() || self.shows_bar();
                if self.controls.is_touching() {
                    self.controls.touch(self.view.screens.stylus(point));
                }
                self.continue_drag();
            }
            Event::PointerDown { shift } => self.press(self.pointer.at, shift),
            Event::PointerUp => {
                self.pointer.drag = None;
                self.controls.lift_stylus();
            }
            Event::Wheel { notches, ctrl } => self.turn_wheel(notches, ctrl),
            Event::Sticks(sticks) => self.controls.sticks = sticks,
            Event::FocusChanged => {
                self.controls.release_all();
                (self.session.winding, self.pointer.drag) = (None, None);
            }
        }
    }

    /// Whether the keys are for the program: its own, or a line of the prompt that asks for input.
    fn program_has_keys(&self) -> bool {
        let machine = self.session.machine();
        let asks = machine.hardware.waits_for_typing() || machine.hardware.dialog.is_some();
        let prompt_asks = self.focus == Focus::Prompt && machine.vm.is_executing() && asks;
        self.shelf.is_none() && (self.focus == Focus::Game || prompt_asks)
    }

    fn key_down(&mut self, chord: Chord, repeat: bool) {
        let is_typing = match &self.shelf {
            Some(shelf) => shelf.is_naming(),
            None => !self.program_has_keys() || self.session.machine().hardware.waits_for_typing(),
        };
        let command = self.settings.command(chord).filter(|_| !(is_typing && chord.edits_text()));
        self.key_was_used =
            command.is_some() || self.shows_help || self.shelf.is_some() && !is_typing;
        if chord.key == Key::Escape && (repeat || self.escape()) {
            self.view.is_stale = true;
        } else if let Some(command) = command {
            if !repeat || command.repeats() {
                self.run_command(command, Some(chord.key));
            }
        } else if self.shows_help {
            (self.shows_help, self.view.is_stale) = (chord.key.is_modifier(), true);
        } else if let Some(shelf) = &mut self.shelf {
            let choice = shelf.key(chord, self.settings.control(chord.key), &mut self.host);
            self.choose(choice);
        } else if self.program_has_keys() || chord.key.is_on_gamepad() {
            self.game_key(chord.key, repeat);
        } else if self.focus == Focus::Prompt {
            let line = self.prompt.key(chord, &self.editor.symbols, &mut self.host);
            line.iter().for_each(|line| self.run_line(line));
        } else if self.tool == Some(Tool::Browser) {
            self.browser.key(chord);
        } else {
            self.editor.key(chord, &mut self.host);
        }
    }

    /// Backs out of whatever is on top, and says whether there was anything.
    fn escape(&mut self) -> bool {
        match (&mut self.shelf, self.focus) {
            _ if self.shows_help => self.shows_help = false,
            (Some(shelf), _) => {
                if !shelf.dismiss() {
                    self.shelf = None;
                    if self.session.game.cart.program.characters() == 0 {
                        self.break_to_prompt();
                    }
                }
            }
            _ if self.session.seek_progress().is_some() => self.cancel_seek(),
            (_, Focus::Game) => return false,
            (_, Focus::Prompt) if self.session.machine().vm.is_executing() => {
                self.break_to_prompt()
            }
            (_, Focus::Prompt) => self.leave_prompt(),
            (_, Focus::Tool) if self.tool == Some(Tool::Editor) && self.editor.dismiss() => {}
            (_, Focus::Tool) => self.focus_on(self.beside_tool()),
        }
        true
    }

    fn game_key(&mut self, key: Key, repeat: bool) {
        let code = match key {
            Key::Enter => Some('\r'),
            Key::Backspace => Some('\x08'),
            Key::Tab => Some('\t'),
            Key::Delete => Some('\x7F'),
            _ => None,
        };
        code.into_iter().for_each(|code| self.type_char(code));
        let is_text = key.is_printable() && self.session.machine().hardware.waits_for_typing();
        if let Some(control) = self.settings.control(key).filter(|_| !repeat && !is_text) {
            self.controls.press(key, control);
            if !self.session.is_paused && std::mem::take(&mut self.session.follows_log) {
                self.notify(Notice::hint("You have the controls"));
            }
        }
    }

    fn type_char(&mut self, character: char) {
        if let Some(shelf) = &mut self.shelf {
            shelf.type_char(character);
        } else if self.program_has_keys() {
            // Text that no program could read would only clutter the replay.
            let hardware = &self.session.machine().hardware;
            let reads_keys = self.following.reads_keys || hardware.controls.keyboard.is_polled;
            if reads_keys || hardware.waits_for_typing() || hardware.dialog.is_some() {
                self.controls.type_char(character);
            }
        } else if self.focus == Focus::Prompt {
            self.prompt.type_char(character);
        } else if self.tool == Some(Tool::Browser) {
            self.browser.type_char(character);
        } else {
            self.editor.type_char(character);
        }
    }

    /// `key` is the one that was pressed, for the commands that last while it is held.
    fn run_command(&mut self, command: Command, key: Option<Key>) {
        self.view.is_stale = true;
        self.shows_help = command == Command::Help && !self.shows_help;
        match command {
            Command::Help => {}
            Command::Quit => self.has_quit = true,
            Command::Mute => {
                self.is_muted ^= true;
                self.notify(Notice::hint(if self.is_muted { "Sound off" } else { "Sound on" }));
            }
            Command::Louder | Command::Quieter => {
                let step = if command == Command::Louder { VOLUME_STEP } else { -VOLUME_STEP };
                (self.settings.volume, self.is_muted) =
                    ((self.settings.volume + step).clamp(0, 100), false);
                self.notify(Notice::hint(format!("Volume {}%", self.settings.volume)));
            }
            Command::Shelf if self.shelf.is_none() => self.open_shelf(),
            Command::Shelf => self.shelf = None,
            Command::Editor | Command::Browser => {
                let tool = if command == Command::Editor { Tool::Editor } else { Tool::Browser };
                self.toggle_tool(tool, key.is_some());
            }
            _ if self.shelf.is_some() => {}
            Command::Inspector => self.shows_inspector ^= true,
            Command::Break if self.shows_prompt && key.is_none() => self.leave_prompt(),
            Command::Break => self.break_to_prompt(),
            Command::Save => self.save(),
            Command::Restart => {
                if self.save_edits() && self.reload() {
                    self.restart();
                    self.leave_prompt();
                }
            }
            Command::Replay => {
                if self.save_edits() && self.reload() {
                    self.replay_on_new_code();
                }
            }
            Command::Rewind | Command::FastForward => {
                self.session.winding = key.map(|key| (key, command, 0))
            }
            Command::Pause => self.set_paused(!self.session.is_paused),
            Command::Step | Command::StepBack => self.step(command == Command::Step),
            Command::SaveReplay => self.export(Export::Replay),
            Command::Screenshot => self.export(Export::Screenshot),
            Command::Gif => self.export(Export::Gif),
        }
    }

    /// What has the keys when a tool gives them up.
    pub(super) fn beside_tool(&self) -> Focus {
        if self.shows_prompt { Focus::Prompt } else { Focus::Game }
    }

    /// Its key opens a tool, then gives it the keyboard, then closes it.
    fn toggle_tool(&mut self, tool: Tool, by_key: bool) {
        let was_covered = self.shelf.take().is_some();
        if self.tool == Some(tool) && !was_covered && (self.focus == Focus::Tool || !by_key) {
            self.tool = None;
            self.focus_on(self.beside_tool());
        } else {
            self.show_tool(tool);
        }
    }

    fn export(&mut self, export: Export) {
        self.host.export(export, &self.session.game, &self.session.timeline);
    }

    fn choose(&mut self, choice: Option<Choice>) {
        match choice {
            Some(Choice::Open(listing)) if self.open(Request::Listed(&listing)) => {
                self.leave_prompt()
            }
            Some(Choice::Create(name)) if self.open(Request::Created(&name)) => {
                self.leave_prompt();
                self.show_tool(Tool::Editor);
            }
            _ => {}
        }
    }

    fn edit_at(&mut self, spot: Option<Spot>) {
        if let Some(spot) = spot {
            self.editor.go_to(&spot);
            self.show_tool(Tool::Editor);
        }
    }

    fn press(&mut self, point: Point, shift: bool) {
        let (place, time, count) = self.pointer.last_click;
        let is_near = (place.0 - point.0).abs().max((place.1 - point.1).abs()) < 4;
        let clicks = if is_near && self.ticks < time + DOUBLE_CLICK_TICKS { count + 1 } else { 1 };
        self.pointer.last_click = (point, self.ticks, clicks);
        self.view.is_stale = true;
        let layout = self.view.layout;
        if std::mem::take(&mut self.shows_help) {
            return;
        }
        // A plain notice may be in the way of a touch, which matters more.
        let notice = self.notices.take_at(point);
        if let Some(Notice { spot: spot @ Some(_), .. }) = notice {
            self.edit_at(spot);
        } else if let Some(shelf) = &mut self.shelf {
            let choice = shelf.press(point);
            self.choose(choice);
        } else if let Some(target) = self.view.targets.at(point) {
            match target {
                Target::Command(command) => self.run_command(command, None),
                Target::Source(spot) => self.edit_at(Some(spot)),
                Target::Timeline => self.pointer.drag = Some(Drag::Timeline),
            }
        } else if layout.tool.contains(point) {
            self.focus_on(Focus::Tool);
            if self.tool == Some(Tool::Editor) {
                self.editor.press(point, shift, clicks);
                self.pointer.drag = Some(Drag::Editor);
            } else if let Some(copied) = self.browser.press(point, &mut self.host) {
                self.notify(Notice::hint(format!("Copied {copied}")));
            }
        } else if layout.prompt.contains(point) {
            self.focus_on(Focus::Prompt);
        } else if layout.inspector.contains(point) {
            let spot = self.inspector.press(point);
            self.edit_at(spot);
        } else if layout.stage.contains(point) {
            self.press_game(point);
        }
        self.continue_drag();
    }

    fn press_game(&mut self, point: Point) {
        self.focus_on(Focus::Game);
        let screens = self.view.screens;
        if screens.touchable().contains(point) {
            self.controls.touch(screens.stylus(point));
        }
        if self.shows_inspector {
            let pane =
                screens.touch.filter(|pane| pane.to.contains(point)).unwrap_or(screens.upper);
            self.inspector.pick(&self.session.machine().hardware.video, pane.to_picture(point));
        }
    }

    pub(super) fn continue_drag(&mut self) {
        match self.pointer.drag {
            Some(Drag::Editor) => self.editor.drag(self.pointer.at),
            Some(Drag::Timeline) if self.session.seek_progress().is_none() => {
                let (track, timeline) = (self.view.track, &mut self.session.timeline);
                let along = (self.pointer.at.0 - track.x).clamp(0, track.width) as u128;
                let frame =
                    along * u128::from(timeline.log().frames()) / track.width.max(1) as u128;
                timeline.start_seek(frame as u64);
                self.session.is_paused = true;
            }
            _ => return,
        }
        self.view.is_stale = true;
    }

    fn turn_wheel(&mut self, notches: i32, ctrl: bool) {
        let (layout, point, lines) = (self.view.layout, self.pointer.at, -notches * LINES_A_NOTCH);
        self.view.is_stale = true;
        if ctrl {
            let size = (self.settings.text_size + 2 * notches)
                .clamp(*TEXT_SIZES.start(), *TEXT_SIZES.end());
            self.settings.text_size = size;
            self.view.face = Typeface::new(size);
        } else if let Some(shelf) = &mut self.shelf {
            shelf.scroll(lines);
        } else if layout.inspector.contains(point) {
            self.inspector.scroll(lines);
        } else if layout.prompt.contains(point) {
            self.prompt.scroll(lines);
        } else if self.tool == Some(Tool::Browser) {
            self.browser.scroll(lines);
        } else if self.tool == Some(Tool::Editor) {
            self.editor.scroll(lines);
        }
    }
}
