//! Typed characters, queued until the program reads them.

use std::collections::VecDeque;

use super::console::{LINE_FEED, RETURN};

pub const BACKSPACE: u16 = 8;
pub const DELETE: u16 = 127;
/// How many unread characters outlast the frame in which they were typed.
const CAPACITY: usize = 128;

pub fn is_enter(code: u16) -> bool {
    code == RETURN || code == LINE_FEED
}

#[derive(Clone, Default)]
pub struct KeyQueue {
    queue: VecDeque<u16>,
    /// How many characters, at the front, followed the end of an entry and so belong to the next.
    typed_ahead: usize,
    /// How many were typed in this frame.
    fresh: usize,
    /// Whether a button went down in this frame, so that its key may have typed the fresh ones.
    with_button: bool,
    /// Whether the program has ever asked for a single key.
    pub is_polled: bool,
}

impl KeyQueue {
    pub(super) fn receive(&mut self, typed: &[u16], pressed_buttons: u16) {
        self.queue.truncate(CAPACITY.max(self.typed_ahead));
        self.queue.extend(typed);
        self.fresh = typed.len();
        self.with_button = pressed_buttons != 0;
    }

    pub fn typed_this_frame(&self) -> bool {
        self.fresh > 0
    }

    /// Removes the oldest character.
    pub fn take(&mut self) -> Option<u16> {
        self.typed_ahead = self.typed_ahead.saturating_sub(1);
        self.queue.pop_front()
    }

    /// Drops what was typed before the question was asked, such as the keys that played the game.
    pub fn begin_entry(&mut self) {
        let kept = if self.with_button { 0 } else { self.fresh };
        let stale_end = self.queue.len().saturating_sub(kept).max(self.typed_ahead);
        self.queue.drain(self.typed_ahead..stale_end);
    }

    /// Keeps the rest for the next entry, so that several lines can be typed or pasted at once.
    pub fn end_entry(&mut self) {
        self.typed_ahead = self.queue.len();
    }
}
