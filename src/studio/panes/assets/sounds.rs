//! The lists of effects and tunes, to try them out.

use super::AssetViewer;
use crate::chips::sound::{Beep, PRESET_EFFECTS, PRESET_TUNES, Sound};
use crate::platform::{Area, Key};
use crate::rom::SOUNDS;
use crate::studio::context::Context;
use crate::ui::{Ui, theme};

const ENTRY_COLUMNS: i32 = 23;

#[derive(Clone, Copy, PartialEq)]
pub enum SoundList {
    Effects,
    Tunes,
}

impl SoundList {
    fn count(self) -> usize {
        if self == Self::Effects { PRESET_EFFECTS } else { PRESET_TUNES }
    }
}

impl AssetViewer {
    pub(super) fn sound_key(&mut self, list: SoundList, key: Key, context: &mut Context) {
        let moved_by = |step: isize| {
            (self.chosen_sound as isize + step).rem_euclid(list.count() as isize) as usize
        };
        let number = match key {
            Key::Enter | Key::Space => {
                std::mem::take(&mut self.typed).parse().unwrap_or(self.chosen_sound)
            }
            Key::Up => moved_by(-1),
            Key::Down => moved_by(1),
            Key::Left => moved_by(-(self.column_length as isize)),
            Key::Right => moved_by(self.column_length as isize),
            _ => return,
        };
        self.toggle_sound(list, number, context);
    }

    /// Plays a sound, or stops the tune if it is the one playing.
    fn toggle_sound(&mut self, list: SoundList, number: usize, context: &mut Context) {
        let audio = &mut context.session.audio;
        let is_playing = audio.is_auditioning() && number == self.chosen_sound;
        if number >= list.count() || is_playing && list == SoundList::Tunes {
            return audio.stop_audition();
        }
        let mut sound = Sound::new(&SOUNDS);
        match list {
            SoundList::Effects => {
                sound.beep(Beep { sound: number as u16, cents: 0, volume: 127, pan: 64 })
            }
            SoundList::Tunes => sound.play(0, number as u8, 127),
        }
        audio.audition(sound);
        self.chosen_sound = number;
    }

    pub(super) fn show_sounds(
        &mut self,
        ui: &mut Ui,
        area: Area,
        list: SoundList,
        context: &mut Context,
    ) {
        let view = area.inset(ui.column, ui.column / 2);
        let (narrowest, height) = match list {
            SoundList::Effects => (ENTRY_COLUMNS, ui.line),
            SoundList::Tunes => (2 * ENTRY_COLUMNS, ui.line * 4 / 3),
        };
        let columns = (view.width / (narrowest * ui.column)).max(1);
        let width = view.width / columns;
        self.column_length = list.count().div_ceil(columns as usize);
        let content =
            ui.scroll_area(view, self.column_length as i32 * height, &mut self.scrolled_lines);

        for number in 0..list.count() {
            let x = content.x + (number / self.column_length) as i32 * width;
            let y = content.y + (number % self.column_length) as i32 * height;
            let mut entry = Area::new(x, y, width, height);
            let response = ui.widget(&format!("sound {number}"), entry);
            if response.is_clicked() {
                self.toggle_sound(list, number, context);
            }
            if number == self.chosen_sound {
                let is_playing = context.session.audio.is_auditioning();
                ui.plate(entry, if is_playing { theme::SELECTION } else { theme::EDGE });
            } else if response.is_hovered {
                ui.plate(entry, theme::RAISED);
            }
            let (command, name) = match list {
                SoundList::Effects => ("", SOUNDS.effect_name(number)),
                SoundList::Tunes => (" BGMPLAY", SOUNDS.tune_name(number)),
            };
            ui.label(&mut entry, command, theme::BUILTIN);
            ui.label(&mut entry, &format!("{number:3} "), theme::NUMBER);
            ui.label(&mut entry, name, theme::TEXT);
        }
    }
}
