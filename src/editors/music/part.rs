//! What one channel holds, in a form that can be changed and written back.

use std::ops::Range;

use crate::chips::sound::TimedNote;

#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// In order, and never overlapping, since a channel plays one note at a time.
    pub notes: Vec<TimedNote>,
    /// All else that the text has, in order, each with its tick.
    pub(super) marks: Vec<(u32, Mark)>,
    pub length: u32,
    /// The channel's `Q`.
    pub(super) gate_eighths: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Mark {
    Set(Setting, u16),
    /// A command that the roll knows nothing of, such as an envelope, as it was written.
    Command(String),
    Comment {
        text: String,
        has_own_line: bool,
    },
    LoopStart,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    Instrument,
    Volume,
    Pan,
}

impl Setting {
    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Instrument => "@",
            Self::Volume => "@V",
            Self::Pan => "P",
        }
    }

    fn initial_value(self) -> u16 {
        match self {
            Self::Instrument => 0,
            Self::Volume => 127,
            Self::Pan => 64,
        }
    }
}

impl Default for Part {
    fn default() -> Self {
        Self { notes: Vec::new(), marks: Vec::new(), length: 0, gate_eighths: 8 }
    }
}

impl Part {
    /// A part that takes no time gets the tune's length and loop, ready for its first note.
    pub(super) fn or_silent_for(mut self, length: u32, loop_start: Option<u32>) -> Self {
        if self.length == 0 {
            self.length = length;
            self.set_loop_start(loop_start);
        }
        self
    }

    /// The value that a setting has at the first note.
    pub fn setting(&self, setting: Setting) -> u16 {
        match self.opening_mark(setting).map(|index| &self.marks[index]) {
            Some(&(_, Mark::Set(_, value))) => value,
            _ => setting.initial_value(),
        }
    }

    pub(super) fn set(&mut self, setting: Setting, value: u16) {
        let mark = Mark::Set(setting, value);
        match self.opening_mark(setting) {
            Some(index) => self.marks[index].1 = mark,
            None => {
                let is_opening =
                    |it: &&(u32, Mark)| matches!(it, (0, Mark::Set(..) | Mark::Command(_)));
                let index = self.marks.iter().take_while(is_opening).count();
                self.marks.insert(index, (0, mark));
            }
        }
    }

    fn opening_mark(&self, setting: Setting) -> Option<usize> {
        let first_note = self.notes.first().map_or(0, |note| note.start);
        self.marks.iter().rposition(|(tick, mark)| {
            *tick <= first_note && matches!(mark, Mark::Set(it, _) if *it == setting)
        })
    }

    pub(super) fn loop_start(&self) -> Option<u32> {
        self.marks.iter().find(|(_, mark)| *mark == Mark::LoopStart).map(|&(tick, _)| tick)
    }

    pub(super) fn set_loop_start(&mut self, start: Option<u32>) {
        self.marks.retain(|(_, mark)| *mark != Mark::LoopStart);
        if let Some(start) = start {
            let index = self.marks.partition_point(|&(tick, _)| tick <= start);
            self.marks.insert(index, (start, Mark::LoopStart));
        }
    }

    /// Adds a note, which cuts short or replaces those that it overlaps.
    pub(super) fn add(&mut self, note: TimedNote) {
        self.clear(note.start..note.end());
        let index = self.notes.partition_point(|other| other.start < note.start);
        self.notes.insert(index, note);
    }

    fn clear(&mut self, ticks: Range<u32>) {
        let first = self.notes.partition_point(|note| note.end() <= ticks.start);
        let last = self.notes.partition_point(|note| note.start < ticks.end);
        let remains = self.notes[first..last].iter().filter_map(|&note| {
            if note.start < ticks.start {
                Some(TimedNote { length: ticks.start - note.start, ..note })
            } else {
                let length = note.end().saturating_sub(ticks.end);
                (length > 0).then_some(TimedNote { start: ticks.end, length, ..note })
            }
        });
        self.notes.splice(first..last, Vec::from_iter(remains));
    }

    /// Makes a short part as long as the tune. Its loop is written out, so that it sounds as before.
    pub(super) fn fill_to(&mut self, length: u32) {
        if self.length >= length {
            return;
        }
        if let Some(start) = self.loop_start() {
            let once = self.clone();
            let looped_notes = once.notes.iter().filter(|note| note.end() > start);
            let looped_marks = once.marks.iter().skip_while(|(_, mark)| *mark != Mark::LoopStart);
            let commands =
                looped_marks.filter(|it| matches!(it.1, Mark::Set(..) | Mark::Command(_)));
            for pass in (once.length..length).step_by((once.length - start) as usize) {
                let shift = pass - start;
                self.notes.extend(looped_notes.clone().map(|note| {
                    let from = note.start.max(start);
                    TimedNote { start: from + shift, length: note.end() - from, ..*note }
                }));
                let moved = commands.clone().map(|(tick, mark)| (tick + shift, mark.clone()));
                self.marks.extend(moved.filter(|&(tick, _)| tick <= length));
            }
            self.clear(length..u32::MAX);
        }
        self.length = length;
    }

    /// Commands and comments past the new end move to it. The caller sees to it that no note is there.
    pub(super) fn set_length(&mut self, length: u32) {
        self.length = length;
        if self.loop_start().is_some_and(|start| start >= length) {
            self.set_loop_start(Some(0));
        }
        for (tick, _) in &mut self.marks {
            *tick = length.min(*tick);
        }
    }
}
