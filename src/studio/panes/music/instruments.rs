//! The list from which a channel's instrument is chosen.

use super::{MusicEditor, playback};
use crate::editors::music::{Score, Setting, instruments, is_drum_kit};
use crate::platform::{Area, Key};
use crate::studio::context::Context;
use crate::studio::panes::files;
use crate::text::Buffer;
use crate::ui::{Caret, Colouring, TextInput, Ui, theme};

const ENTRY_COLUMNS: i32 = 22;
const SNARE: u8 = 38;

pub struct InstrumentList {
    search: Buffer,
    scrolled_lines: i32,
    /// How many entries a row had in the last pass.
    columns: usize,
    /// Whether the next pass must scroll to the channel's instrument.
    follows_chosen: bool,
    /// Whether a pass has shown it. Until then, a typed character is of the key that opened it.
    has_been_shown: bool,
}

impl InstrumentList {
    fn matches(&self) -> Vec<&'static (u16, String)> {
        let search = String::from(self.search.text()).to_lowercase();
        let has_it = |(number, name): &&(u16, String)| {
            format!("{number} {}", name.to_lowercase()).contains(search.trim())
        };
        instruments().iter().filter(has_it).collect()
    }
}

impl MusicEditor {
    pub(super) fn toggle_instruments(&mut self) {
        self.instruments = self.instruments.is_none().then(|| InstrumentList {
            search: Buffer::new(""),
            scrolled_lines: 0,
            columns: 1,
            follows_chosen: true,
            has_been_shown: false,
        });
    }

    fn choose_instrument(&mut self, instrument: u16, score: &Score, context: &mut Context) {
        let edit = score.set(self.roll.channel, Setting::Instrument, instrument);
        if self.apply(edit, context)
            && let Ok(score) = self.score.clone()
        {
            self.go_to_register(&score);
            let key = if is_drum_kit(instrument) { SNARE } else { 12 * (self.octave + 1) };
            playback::sound_note(self.roll.new_note(&score, 0, key), instrument, context);
        }
    }

    pub(super) fn instruments_input(
        &mut self,
        input: TextInput,
        score: &Score,
        context: &mut Context,
    ) {
        let instrument = self.instrument(score);
        let Some(list) = self.instruments.as_mut().filter(|list| list.has_been_shown) else {
            return;
        };
        list.follows_chosen = true;
        let step = match input.key() {
            Some(Key::Left) => -1,
            Some(Key::Right) => 1,
            Some(Key::Up) => -(list.columns as isize),
            Some(Key::Down) => list.columns as isize,
            Some(Key::Enter) => 0,
            _ => return input.edit_field(&mut list.search, &*context.platform),
        };
        let matches = list.matches();
        let current = matches.iter().position(|(number, _)| *number == instrument);
        let index = current.map_or(0, |index| index.saturating_add_signed(step));
        if Some(index) != current
            && let Some((number, _)) = matches.get(index)
        {
            self.choose_instrument(*number, score, context);
        }
        if step == 0 {
            self.instruments = None;
        }
    }

    pub(super) fn show_instruments(
        &mut self,
        ui: &mut Ui,
        area: Area,
        score: &Score,
        context: &mut Context,
    ) {
        let instrument = self.instrument(score);
        let Some(list) = &mut self.instruments else { return };
        list.has_been_shown = true;
        let mut room = area.inset(ui.column, ui.column / 2);
        let mut search = room.cut_top(ui.bar_height());
        room.cut_top(ui.column / 2);
        ui.label(&mut search, "Search ", theme::DIM);
        ui.card(search);
        let caret = Caret::shown_if(context.has_keys(&files::KIND));
        ui.text_field(search.inset(ui.column, 0), &list.search, caret, Colouring::Plain);

        let matches = list.matches();
        list.columns = (room.width / (ENTRY_COLUMNS * ui.column)).max(1) as usize;
        if std::mem::take(&mut list.follows_chosen) {
            let index = matches.iter().position(|(number, _)| *number == instrument).unwrap_or(0);
            list.scrolled_lines = (index / list.columns) as i32 - room.height / ui.line / 2;
        }
        let height = matches.len().div_ceil(list.columns) as i32 * ui.line;
        let mut rows = ui.scroll_area(room, height, &mut list.scrolled_lines);
        let ui = &mut ui.within(room);
        let mut clicked = None;
        for entries in matches.chunks(list.columns) {
            let mut row = rows.cut_top(ui.line);
            for (number, name) in entries {
                let mut entry = row.cut_left(room.width / list.columns as i32);
                let response = ui.widget(&format!("instrument {number}"), entry);
                if *number == instrument || response.is_hovered {
                    ui.plate(
                        entry,
                        if *number == instrument { theme::SELECTION } else { theme::RAISED },
                    );
                }
                ui.label(&mut entry, &format!("{number:3} "), theme::NUMBER);
                ui.label(&mut entry, name, theme::TEXT);
                clicked = clicked.or(response.click().map(|press| (*number, press.clicks)));
            }
        }
        match clicked {
            Some((number, 1)) => self.choose_instrument(number, score, context),
            Some(_) => self.instruments = None,
            None => {}
        }
    }
}
