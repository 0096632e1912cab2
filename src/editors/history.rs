//! Undo for a value that is cheap to clone, by keeping its earlier states.

use std::collections::VecDeque;

use crate::project::{Content, Undo};

const MOST_STEPS: usize = 256;

/// A value with its past. All changes until [`end_step`](Undo::end_step) are one step of undo.
pub struct History<T> {
    present: T,
    past: VecDeque<T>,
    future: Vec<T>,
    /// Whether the last of `past` is the state before a step that may still grow.
    is_step_open: bool,
    revision: u64,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self { present, past: VecDeque::new(), future: vec![], is_step_open: false, revision: 0 }
    }

    pub fn get(&self) -> &T {
        &self.present
    }

    /// A number that changes with every change, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Changes the value. A change that leaves it as it was makes no step.
    pub fn change<R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut changed = self.present.clone();
        let outcome = change(&mut changed);
        self.take(changed);
        outcome
    }

    /// Changes the value in place of what this step has done so far, as dragging a box's corner does.
    pub fn rework<R>(&mut self, change: impl FnOnce(&mut T) -> R) -> R {
        let before_step = self.past.back().filter(|_| self.is_step_open);
        let mut changed = before_step.unwrap_or(&self.present).clone();
        let outcome = change(&mut changed);
        self.take(changed);
        outcome
    }

    fn take(&mut self, changed: T) {
        if changed == self.present {
            return;
        }
        let before = std::mem::replace(&mut self.present, changed);
        self.revision += 1;
        if self.is_step_open {
            return;
        }
        self.is_step_open = true;
        self.future.clear();
        self.past.push_back(before);
        if self.past.len() > MOST_STEPS {
            self.past.pop_front();
        }
    }
}

impl<T: Clone + PartialEq> Undo for History<T> {
    fn end_step(&mut self) {
        if self.is_step_open && self.past.back() == Some(&self.present) {
            self.past.pop_back();
        }
        self.is_step_open = false;
    }

    fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    fn undo(&mut self) {
        self.end_step();
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
            self.revision += 1;
        }
    }

    fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, later));
            self.revision += 1;
        }
    }
}

/// A value whose [`History`] is the [`Content`] of a document. The methods are that trait's.
pub trait Snapshot: Clone + PartialEq + 'static {
    fn to_plain(&self) -> Vec<u8>;
    fn from_plain(plain: &[u8]) -> Option<Self>;
    fn decode(file: &[u8]) -> Option<Vec<u8>>;
    fn encode(&self, replaced: &[u8]) -> Vec<u8>;

    fn encode_for_game(&self, saved: &[u8]) -> Vec<u8> {
        self.encode(saved)
    }
}

impl<T: Snapshot> Content for History<T> {
    fn revision(&self) -> u64 {
        History::revision(self)
    }

    fn to_plain(&self) -> Vec<u8> {
        self.present.to_plain()
    }

    fn set_plain(&mut self, plain: &[u8]) {
        if let Some(value) = T::from_plain(plain) {
            self.end_step();
            self.take(value);
            self.end_step();
        }
    }

    fn decode(&self, file: &[u8]) -> Option<Vec<u8>> {
        T::decode(file)
    }

    fn encode(&self, replaced: &[u8]) -> Vec<u8> {
        self.present.encode(replaced)
    }

    fn encode_for_game(&self, saved: &[u8]) -> Vec<u8> {
        self.present.encode_for_game(saved)
    }

    fn history(&mut self) -> Option<&mut dyn Undo> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_holds_every_change_until_it_ends() {
        let mut history = History::new(0);
        history.change(|number| *number += 1);
        history.change(|number| *number += 1);
        history.end_step();
        history.rework(|number| *number += 10);
        history.rework(|number| *number += 20);
        assert_eq!(*history.get(), 22);
        history.undo();
        assert_eq!(*history.get(), 2);
        history.undo();
        assert_eq!((*history.get(), history.can_undo()), (0, false));
        history.change(|_| ());
        history.redo();
        assert_eq!(*history.get(), 2);
    }
}
