//! The lists of effects and tunes, and a sound chip of the browser's own to try them on.

use super::{Browser, Target};
use crate::chips::sound::{Beep, PRESET_EFFECTS, PRESET_TUNES, Sound};
use crate::rom::SOUNDS;
use crate::studio::event::Key;
use crate::studio::ui::{Area, Painter, theme};

/// How long an effect is given to die away, in frames.
const EFFECT_FRAMES: u32 = 300;
const ENTRY_COLUMNS: i32 = 23;

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Effects,
    Tunes,
}

impl List {
    fn count(self) -> usize {
        if self == Self::Effects { PRESET_EFFECTS } else { PRESET_TUNES }
    }
}

#[derive(Default)]
pub struct Player {
    pub chosen: usize,
    /// The chip, and how many more frames it sounds once no tune is playing.
    playing: Option<(Sound, u32)>,
    /// How many entries a column had when last drawn.
    column_length: usize,
}

impl Player {
    pub fn next_frame(&mut self) -> Option<&Sound> {
        self.playing.take_if(|(sound, left)| *left == 0 && !sound.is_playing(0));
        let (sound, left) = self.playing.as_mut()?;
        *left = left.saturating_sub(1);
        sound.tick();
        Some(sound)
    }

    /// Plays a sound, or stops the tune if it is the one playing.
    pub fn toggle(&mut self, list: List, number: usize) {
        let was_playing = self.playing.take().is_some() && number == self.chosen;
        if number >= list.count() || was_playing && list == List::Tunes {
            return;
        }
        let mut sound = Sound::new(&SOUNDS);
        match list {
            List::Effects => {
                sound.beep(Beep { sound: number as u16, cents: 0, volume: 127, pan: 64 })
            }
            List::Tunes => sound.play(0, number as u8, 127),
        }
        (self.chosen, self.playing) = (number, Some((sound, EFFECT_FRAMES)));
    }

    pub fn move_choice(&mut self, list: List, arrow: Key) {
        let step =
            if matches!(arrow, Key::Up | Key::Down) { 1 } else { self.column_length as isize };
        let step = if matches!(arrow, Key::Up | Key::Left) { -step } else { step };
        self.toggle(list, (self.chosen as isize + step).rem_euclid(list.count() as isize) as usize);
    }
}

impl Browser {
    pub(super) fn draw_sounds(&mut self, painter: &mut Painter, area: Area, list: List) {
        let view = area.inset(painter.column, painter.column / 2);
        let (narrowest, height) = match list {
            List::Effects => (ENTRY_COLUMNS, painter.line),
            List::Tunes => (2 * ENTRY_COLUMNS, painter.line * 4 / 3),
        };
        let columns = (view.width / (narrowest * painter.column)).max(1);
        let length = list.count().div_ceil(columns as usize);
        self.player.column_length = length;
        let content = self.scrolled_content(view, length as i32 * height, painter.line);
        let width = view.width / columns;
        for number in 0..list.count() {
            let (column, row) = ((number / length) as i32, (number % length) as i32);
            let mut entry =
                Area::new(content.x + column * width, content.y + row * height, width, height);
            self.targets.add(entry.intersect(area), Target::Sound(list, number));
            if number == self.player.chosen {
                let is_playing = self.player.playing.is_some();
                painter.plate(entry, if is_playing { theme::SELECTION } else { theme::EDGE });
            } else if painter.is_pointing_at(entry) {
                painter.plate(entry, theme::RAISED);
            }
            let (command, name) = match list {
                List::Effects => ("", SOUNDS.effect_name(number)),
                List::Tunes => (" BGMPLAY", SOUNDS.tune_name(number)),
            };
            painter.label(&mut entry, command, theme::BUILTIN);
            painter.label(&mut entry, &format!("{number:3} "), theme::NUMBER);
            painter.label(&mut entry, name, theme::TEXT);
        }
    }
}
