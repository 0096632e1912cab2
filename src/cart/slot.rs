//! The text of a program slot.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::manifest::convert_as_text;
use crate::basic::{LF, SLOTS};
use crate::footprint::Footprint;

/// One of the slots that can be filled before a run starts. Slot 0 holds the cart's program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct SlotNumber(usize);

impl SlotNumber {
    pub fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for SlotNumber {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for SlotNumber {
    type Err = String;

    fn from_str(text: &str) -> Result<SlotNumber, String> {
        match text.parse() {
            Ok(number @ 1..SLOTS) => Ok(SlotNumber(number)),
            Ok(0) => Err("slot 0 holds the program that starts: use slot 1, 2 or 3".into()),
            _ => Err(format!("the slot is 1, 2 or 3, not \"{text:.20}\"")),
        }
    }
}

convert_as_text!(SlotNumber);

/// The slot that PRGEDIT picked, and the current line in it. Lines count from 0.
#[derive(Clone, Copy)]
pub struct EditCursor {
    pub slot: usize,
    pub line: usize,
    /// The line that PRGGET$ has just given, which is the one that PRGSET replaces.
    pub line_read: Option<usize>,
}

impl EditCursor {
    pub fn at(slot: usize, line: usize) -> Self {
        Self { slot, line, line_read: None }
    }
}

/// A slot holds its text as lines, so that a program can edit it a line at a time. Each has its LF.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Slot {
    /// PRGNAME$.
    pub name: String,
    /// What error messages call it: the path of the file that it came from.
    pub path: String,
    lines: Rc<VecDeque<Rc<[u16]>>>,
    characters: usize,
}

impl Slot {
    /// How far PRGSET and PRGINS may fill a slot.
    pub const CAPACITY: usize = 1 << 20;

    pub fn new(name: &str, path: &str, text: &[u16]) -> Slot {
        let mut slot = Slot { name: name.into(), path: path.into(), ..Slot::default() };
        slot.splice(0..0, text);
        slot
    }

    /// The empty slot with this number.
    pub fn unnamed(slot: usize) -> Slot {
        Slot::new("", &format!("slot {slot}"), &[])
    }

    pub fn text(&self) -> Vec<u16> {
        let mut text = Vec::with_capacity(self.characters);
        for line in self.lines.iter() {
            text.extend_from_slice(line);
        }
        text
    }

    /// Whether the slot holds this text, once that has been tidied as [`Slot::new`] does.
    pub fn has_text(&self, text: Vec<u16>) -> bool {
        let text = with_last_line_ended(text);
        self.characters == text.len() && self.text() == text
    }

    pub fn characters(&self) -> usize {
        self.characters
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// Counts from 0.
    pub fn line(&self, index: usize) -> Option<&[u16]> {
        self.lines.get(index).map(|line| &**line)
    }

    /// Replaces lines with those of `text`, and gives how many those are.
    pub fn splice(&mut self, range: Range<usize>, text: &[u16]) -> usize {
        let text = with_last_line_ended(text.to_vec());
        let new: Vec<Rc<[u16]>> = text.split_inclusive(|&unit| unit == LF).map(Rc::from).collect();
        let lines = Rc::make_mut(&mut self.lines);
        let at = range.start;
        let added = new.len();
        self.characters -= lines.range(range.clone()).map(|line| line.len()).sum::<usize>();
        self.characters += new.iter().map(|line| line.len()).sum::<usize>();
        if added == range.len() {
            for (old, new) in lines.range_mut(range).zip(new) {
                *old = new;
            }
        } else {
            lines.drain(range);
            // Rotating brings the gap to the deque's end, and moves only the shorter side.
            lines.rotate_left(at);
            lines.extend(new);
            lines.rotate_right(at + added);
        }
        added
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        footprint.shared(&self.lines, self.lines.len() * 40 + self.characters * 2);
    }
}

/// A text as a slot holds it.
pub(super) fn with_last_line_ended(mut text: Vec<u16>) -> Vec<u16> {
    if text.last().is_some_and(|&unit| unit != LF) {
        text.push(LF);
    }
    text
}
