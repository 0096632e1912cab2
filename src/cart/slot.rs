//! The text of a program slot.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use crate::basic::LF;
use crate::footprint::Footprint;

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
        let ended = |line: &[u16]| -> Rc<[u16]> {
            if line.ends_with(&[LF]) { line.into() } else { [line, &[LF]].concat().into() }
        };
        let new: Vec<_> = text.split_inclusive(|&unit| unit == LF).map(ended).collect();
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
