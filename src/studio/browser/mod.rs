//! The browser: point at a picture to get its number, or hear a sound by its number.

mod sheets;
mod sounds;

use super::editor::Clipboard;
use super::event::{Chord, Key, Point};
use super::ui::{Area, Painter, Targets, theme};
use crate::chips::sound::Sound;
use crate::chips::video::Video;
use sheets::Sheet;
pub use sheets::picture_of;
use sounds::{List, Player};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Sheet(Sheet),
    Sounds(List),
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Sheet(Sheet::Sprites), "Sprites"),
    (Tab::Sheet(Sheet::Tiles), "BG tiles"),
    (Tab::Sheet(Sheet::Font), "Characters"),
    (Tab::Sounds(List::Effects), "Effects"),
    (Tab::Sounds(List::Tunes), "Tunes"),
];

#[derive(Clone)]
enum Target {
    Tab(usize),
    /// What a click copies.
    Picture(String),
    Sound(List, usize),
}

#[derive(Default)]
pub struct Browser {
    tab: usize,
    /// How many lines' height lie above the view.
    scrolled: i32,
    /// Digits that were typed, to pick by number.
    typed: String,
    player: Player,
    targets: Targets<Target>,
}

impl Browser {
    /// The next frame of what is being tried out, which is heard in place of the game.
    pub fn sound(&mut self) -> Option<&Sound> {
        self.player.next_frame()
    }

    pub fn stop(&mut self) {
        self.player = Player::default();
    }

    fn turn_to(&mut self, tab: usize) {
        *self = Self { tab: tab % TABS.len(), ..Self::default() };
    }

    pub fn type_char(&mut self, character: char) {
        if character.is_ascii_digit() {
            if self.typed.len() == 4 {
                self.typed.clear();
            }
            self.typed.push(character);
        }
    }

    pub fn key(&mut self, Chord { key, shift, .. }: Chord) {
        match (key, TABS[self.tab].0) {
            (Key::Tab, _) => self.turn_to(self.tab + if shift { TABS.len() - 1 } else { 1 }),
            (Key::Backspace, _) => drop(self.typed.pop()),
            (Key::Enter | Key::Space, Tab::Sounds(list)) => {
                let typed = std::mem::take(&mut self.typed).parse().ok();
                self.player.toggle(list, typed.unwrap_or(self.player.chosen));
            }
            (Key::Up | Key::Down | Key::Left | Key::Right, Tab::Sounds(list)) => {
                self.player.move_choice(list, key);
            }
            _ => {}
        }
    }

    pub fn scroll(&mut self, lines: i32) {
        self.scrolled = (self.scrolled + lines).max(0);
    }

    /// Returns what was copied.
    pub fn press(&mut self, point: Point, clipboard: &mut dyn Clipboard) -> Option<String> {
        self.typed.clear();
        match self.targets.at(point)? {
            Target::Tab(tab) => self.turn_to(tab),
            Target::Sound(list, number) => self.player.toggle(list, number),
            Target::Picture(text) => {
                clipboard.copy(text.clone());
                return Some(text);
            }
        }
        None
    }

    pub fn draw(&mut self, painter: &mut Painter, mut area: Area, video: &Video) {
        let painter = &mut painter.within(area);
        self.targets.clear();
        painter.fill(area, theme::PANEL);
        let mut bar = area.cut_top(painter.bar_height());
        painter.fill(bar, theme::BAR);
        for (index, (_, title)) in TABS.iter().enumerate() {
            self.targets.add(painter.tab(&mut bar, title, index == self.tab), Target::Tab(index));
        }
        let mut footer = area.cut_bottom(painter.bar_height());
        painter.fill(footer, theme::BAR);
        painter.label_right(&mut footer, &format!("{} ", self.typed), theme::ACCENT);
        let hint = match TABS[self.tab].0 {
            Tab::Sheet(sheet) => {
                self.draw_sheet(&mut painter.within(area), area, sheet, video);
                " Point at a picture, or type its number. A click copies it for the editor."
            }
            Tab::Sounds(list) => {
                self.draw_sounds(&mut painter.within(area), area, list);
                " Click a sound, use the arrows, or type its number and Enter. Space stops."
            }
        };
        painter.label(&mut footer, hint, theme::DIM);
    }

    /// Where content of this height lies in a view, as far as it has been scrolled.
    fn scrolled_content(&mut self, view: Area, height: i32, line: i32) -> Area {
        self.scrolled = self.scrolled.min((height - view.height + line - 1).max(0) / line);
        Area { y: view.y - self.scrolled * line, height, ..view }
    }
}
