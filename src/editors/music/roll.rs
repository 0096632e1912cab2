//! The piano roll's cursor and selection, and the edits that act on them.

use std::ops::{Range, RangeInclusive};

use super::{BAR, BEAT, Refusal, Score};
use crate::chips::sound::TimedNote;

/// A file's new text.
pub type Edit = Result<String, Refusal>;

/// How long a new note is.
#[derive(Clone, Copy, PartialEq)]
pub struct NoteValue {
    /// How many of it make a bar, when it is plain: 4 for a quarter note.
    pub division: u32,
    pub rhythm: Rhythm,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rhythm {
    Plain,
    Dotted,
    Triplet,
}

impl NoteValue {
    pub const DIVISIONS: [u32; 6] = [1, 2, 4, 8, 16, 32];

    pub fn ticks(self) -> u32 {
        let plain = BAR / self.division;
        match self.rhythm {
            Rhythm::Plain => plain,
            Rhythm::Dotted => plain * 3 / 2,
            Rhythm::Triplet => plain * 2 / 3,
        }
    }

    /// The ticks that notes snap to.
    pub fn grid(self) -> u32 {
        match self.rhythm {
            Rhythm::Plain => self.ticks().min(BEAT),
            Rhythm::Dotted => (self.ticks() / 3).min(BEAT),
            Rhythm::Triplet => self.ticks().min(BEAT * 2 / 3),
        }
    }

    /// The last line of the grid at or before a tick.
    pub fn snap(self, tick: u32) -> u32 {
        tick - tick % self.grid()
    }

    /// Turns a rhythm on, or off if it is on.
    pub fn toggle(&mut self, rhythm: Rhythm) {
        self.rhythm = if self.rhythm == rhythm { Rhythm::Plain } else { rhythm };
    }
}

pub struct Roll {
    pub channel: usize,
    /// Notes of that channel, in order.
    pub selection: Vec<TimedNote>,
    /// The tick at which notes are typed and pasted.
    pub cursor: u32,
    /// Where the user last put the cursor. Typing leaves it behind, so that what was typed is heard.
    pub play_start: u32,
    pub value: NoteValue,
}

impl Default for Roll {
    fn default() -> Self {
        let value = NoteValue { division: 8, rhythm: Rhythm::Plain };
        Self { channel: 0, selection: Vec::new(), cursor: 0, play_start: 0, value }
    }
}

impl Roll {
    pub fn notes<'a>(&self, score: &'a Score) -> &'a [TimedNote] {
        score.channels[self.channel].notes()
    }

    pub fn note_at(&self, score: &Score, tick: u32, key: u8) -> Option<TimedNote> {
        let notes = self.notes(score);
        let note = notes.get(notes.partition_point(|note| note.end() <= tick))?;
        (note.start <= tick && note.key == key).then_some(*note)
    }

    /// The notes that reach into a box.
    pub fn notes_within(
        &self,
        score: &Score,
        ticks: Range<u32>,
        keys: RangeInclusive<u8>,
    ) -> Vec<TimedNote> {
        let is_within = |note: &&TimedNote| {
            note.start < ticks.end && note.end() > ticks.start && keys.contains(&note.key)
        };
        self.notes(score).iter().filter(is_within).copied().collect()
    }

    pub fn is_selected(&self, note: &TimedNote) -> bool {
        self.selection.binary_search(note).is_ok()
    }

    pub fn select(&mut self, notes: impl IntoIterator<Item = TimedNote>) {
        self.selection = notes.into_iter().collect();
        self.selection.sort();
        self.selection.dedup();
    }

    /// Forgets what a new score no longer has.
    pub fn follow(&mut self, score: &Score) {
        let notes = self.notes(score);
        self.selection.retain(|note| notes.binary_search(note).is_ok());
        self.cursor = self.cursor.min(score.length);
        self.play_start = self.play_start.min(self.cursor);
    }

    pub fn put_cursor(&mut self, tick: u32) {
        self.cursor = tick;
        self.play_start = tick;
    }

    /// It is as loud as the note before it, or else as the channel's first.
    pub fn new_note(&self, score: &Score, start: u32, key: u8) -> TimedNote {
        let notes = self.notes(score);
        let before = notes.partition_point(|note| note.start <= start).saturating_sub(1);
        let velocity = notes.get(before).map(|note| note.velocity).filter(|&it| it > 0);
        TimedNote { start, length: self.value.ticks(), key, velocity: velocity.unwrap_or(127) }
    }

    /// Puts notes in the place of others, and selects them.
    pub fn replace(&mut self, score: &Score, old: &[TimedNote], new: Vec<TimedNote>) -> Edit {
        let text = score.replace_notes(self.channel, old, &new)?;
        self.selection = new;
        Ok(text)
    }

    /// Moves notes together, as far as all of them can go.
    pub fn shift(&mut self, score: &Score, notes: &[TimedNote], ticks: i32, keys: i32) -> Edit {
        let first = notes.first().map_or(0, |note| note.start);
        let lowest = notes.iter().map(|note| i32::from(note.key)).min().unwrap_or(0);
        let highest = notes.iter().map(|note| i32::from(note.key)).max().unwrap_or(0);
        let ticks = ticks.max(-(first as i32));
        let keys = keys.clamp(-lowest, 127 - highest) as i8;
        let shifted = notes.iter().map(|note| TimedNote {
            start: note.start.saturating_add_signed(ticks),
            key: note.key.saturating_add_signed(keys),
            ..*note
        });
        self.replace(score, notes, shifted.collect())
    }

    /// Makes notes longer or shorter. None runs into the next of them, or shrinks below the grid.
    pub fn stretch(&mut self, score: &Score, notes: &[TimedNote], ticks: i32) -> Edit {
        let stretched = notes.iter().enumerate().map(|(index, note)| {
            let shortest = self.value.grid().min(note.length);
            let longest = notes.get(index + 1).map_or(u32::MAX, |next| next.start - note.start);
            TimedNote {
                length: note.length.saturating_add_signed(ticks).clamp(shortest, longest),
                ..*note
            }
        });
        self.replace(score, notes, stretched.collect())
    }

    pub fn change_velocity(
        &mut self,
        score: &Score,
        notes: &[TimedNote],
        change: impl Fn(i32) -> i32,
    ) -> Edit {
        let changed = notes.iter().map(|note| TimedNote {
            velocity: change(note.velocity.into()).clamp(0, 127) as u8,
            ..*note
        });
        self.replace(score, notes, changed.collect())
    }

    pub fn delete_selection(&mut self, score: &Score) -> Edit {
        self.replace(score, &self.selection.clone(), Vec::new())
    }

    /// Puts a note at the cursor, and moves on.
    pub fn type_note(&mut self, score: &Score, key: u8) -> Edit {
        let note = self.new_note(score, self.cursor, key);
        let text = self.paste(score, &[TimedNote { start: 0, ..note }])?;
        self.selection.clear();
        Ok(text)
    }

    /// Takes the cursor back by one note's length, and deletes the notes that it passes.
    pub fn delete_backwards(&mut self, score: &Score) -> Edit {
        let start = self.cursor.saturating_sub(self.value.ticks());
        let passed = self.notes_within(score, start..self.cursor, 0..=127);
        let text = self.replace(score, &passed, Vec::new())?;
        self.cursor = passed.first().map_or(start, |note| note.start);
        Ok(text)
    }

    /// Puts a phrase at the cursor, and moves on to its end.
    pub fn paste(&mut self, score: &Score, phrase: &[TimedNote]) -> Edit {
        let placed = phrase.iter().map(|it| TimedNote { start: self.cursor + it.start, ..*it });
        let text = self.replace(score, &[], placed.collect())?;
        self.cursor = self.selection.last().map_or(self.cursor, |note| note.end());
        Ok(text)
    }

    /// Repeats the selection after itself. A phrase of over half a bar repeats by whole bars.
    pub fn duplicate_selection(&mut self, score: &Score) -> Edit {
        let start = self.selection.first().map_or(0, |note| note.start);
        let span = self.selection.last().map_or(0, |note| note.end()) - start;
        let period = if span > BAR / 2 { span.next_multiple_of(BAR) } else { span };
        let copies = self.selection.iter().map(|it| TimedNote { start: it.start + period, ..*it });
        self.replace(score, &[], copies.collect())
    }
}
