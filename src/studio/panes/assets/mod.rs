//! The asset viewer: point at a picture to get its number, or hear a sound by its number.

mod sheets;
mod sounds;

pub use sheets::page_image;

use super::{Dock, Pane, PaneKind};
use crate::platform::{Area, Chord, Key};
use crate::studio::context::Context;
use crate::ui::{Button, TextInput, Ui, theme};
use sheets::Sheet;
use sounds::SoundList;

const LONGEST_NUMBER: usize = 4;

pub static KIND: PaneKind = PaneKind {
    name: "browser",
    title: "sheets",
    help: "pictures and sounds",
    keys: &["F4"],
    own_keys: &[],
    dock: Dock::Side,
    create: || Box::<AssetViewer>::default(),
};

#[derive(Clone, Copy)]
enum AssetTab {
    Sheet(Sheet),
    Sounds(SoundList),
}

const TABS: [(AssetTab, &str); 5] = [
    (AssetTab::Sheet(Sheet::Sprites), "Sprites"),
    (AssetTab::Sheet(Sheet::Tiles), "BG tiles"),
    (AssetTab::Sheet(Sheet::Font), "Characters"),
    (AssetTab::Sounds(SoundList::Effects), "Effects"),
    (AssetTab::Sounds(SoundList::Tunes), "Tunes"),
];

#[derive(Default)]
struct AssetViewer {
    tab: usize,
    scrolled_lines: i32,
    /// Digits that were typed, to pick by number.
    typed: String,
    chosen_sound: usize,
    /// How many sounds a column had in the last pass.
    column_length: usize,
}

impl AssetViewer {
    fn turn_to(&mut self, tab: usize, context: &mut Context) {
        *self = Self { tab: tab % TABS.len(), ..Self::default() };
        context.session.audio.stop_audition();
    }

    fn key(&mut self, Chord { key, modifiers }: Chord, context: &mut Context) {
        match (key, TABS[self.tab].0) {
            (Key::Tab, _) if modifiers.shift => self.turn_to(self.tab + TABS.len() - 1, context),
            (Key::Tab, _) => self.turn_to(self.tab + 1, context),
            (Key::Backspace, _) => {
                self.typed.pop();
            }
            (_, AssetTab::Sounds(list)) => self.sound_key(list, key, context),
            _ => {}
        }
    }
}

impl Pane for AssetViewer {
    fn show(&mut self, ui: &mut Ui, mut area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        let mut bar = area.cut_top(ui.bar_height());
        ui.fill(bar, theme::BAR);
        for (index, (_, title)) in TABS.iter().enumerate() {
            if ui.tab(&mut bar, Button::toggle(title, index == self.tab)).is_clicked() {
                self.turn_to(index, context);
            }
        }
        let mut footer = area.cut_bottom(ui.bar_height());
        ui.fill(footer, theme::BAR);
        ui.label_right(&mut footer, &format!("{} ", self.typed), theme::ACCENT);
        let hint = match TABS[self.tab].0 {
            AssetTab::Sheet(sheet) => {
                self.show_sheet(&mut ui.within(area), area, sheet, context);
                " Point at a picture, or type its number. A click copies it for the editor."
            }
            AssetTab::Sounds(list) => {
                self.show_sounds(&mut ui.within(area), area, list, context);
                " Click a sound, use the arrows, or type its number and Enter. Space stops."
            }
        };
        ui.label(&mut footer, hint, theme::DIM);
        if ui.is_pressed_within() {
            self.typed.clear();
        }
    }

    fn input(&mut self, input: TextInput, context: &mut Context) {
        match input {
            TextInput::Key(chord) => self.key(chord, context),
            TextInput::Character(digit @ '0'..='9') => {
                if self.typed.len() == LONGEST_NUMBER {
                    self.typed.clear();
                }
                self.typed.push(digit);
            }
            _ => {}
        }
    }
}
