//! Which part of the roll shows, and where its ticks and keys lie in the window.

use std::ops::{Range, RangeInclusive};

use crate::chips::sound::TimedNote;
use crate::editors::music::{BAR, BEAT, MAX_LENGTH};
use crate::platform::{Area, Point};

const MOST_BARS: u32 = 32;
const KEYS: i32 = 128;

pub struct View {
    pub first_tick: u32,
    /// How many bars fit across.
    bars: u32,
    pub middle_key: i32,
    /// How many keys the last pass showed.
    rows: i32,
}

impl Default for View {
    fn default() -> Self {
        Self { first_tick: 0, bars: 4, middle_key: 69, rows: 1 }
    }
}

impl View {
    /// A beat of the next bar shows too, so that a note can be put past the tune's end.
    pub fn ticks(&self) -> u32 {
        self.bars * BAR + BEAT
    }

    pub fn zoom_in(&mut self, cursor: u32) {
        self.bars = (self.bars / 2).max(1);
        self.reveal_tick(cursor);
    }

    pub fn zoom_out(&mut self) {
        self.bars = (self.bars * 2).min(MOST_BARS);
    }

    pub fn scroll_by(&mut self, ticks: i32) {
        self.first_tick = self.first_tick.saturating_add_signed(ticks);
    }

    /// The view can go on until the tune's last bar is its first.
    pub fn last_first_tick(length: u32) -> u32 {
        (length - 1) / BAR * BAR
    }

    pub fn reveal_tick(&mut self, tick: u32) {
        if !(self.first_tick..self.first_tick + self.ticks()).contains(&tick) {
            self.first_tick = tick - tick % (self.bars * BAR);
        }
    }

    pub fn reveal_key(&mut self, key: u8) {
        let reach = (self.rows / 2 - 1).max(0);
        self.middle_key = self.middle_key.clamp(i32::from(key) - reach, i32::from(key) + reach);
    }

    /// Keeps the view within the tune, and lays it over an area.
    pub fn lay_out(&mut self, area: Area, row_height: i32, length: u32) -> Grid {
        self.rows = (area.height / row_height).clamp(1, KEYS);
        let top_key = (self.middle_key + self.rows / 2).clamp(self.rows - 1, KEYS - 1);
        self.middle_key = top_key - self.rows / 2;
        self.first_tick = self.first_tick.min(Self::last_first_tick(length));
        Grid { area, row_height, top_key, first_tick: self.first_tick, ticks: self.ticks() }
    }
}

/// The view in one pass.
#[derive(Clone, Copy)]
pub struct Grid {
    pub area: Area,
    pub row_height: i32,
    top_key: i32,
    first_tick: u32,
    ticks: u32,
}

impl Grid {
    pub fn visible_ticks(self) -> Range<u32> {
        self.first_tick..self.first_tick + self.ticks
    }

    pub fn visible_keys(self) -> RangeInclusive<u8> {
        self.key_at(self.area.bottom() - 1)..=self.key_at(self.area.y)
    }

    /// The notes of a channel that are in view from left to right.
    pub fn visible_notes(self, notes: &[TimedNote]) -> &[TimedNote] {
        let ticks = self.visible_ticks();
        let notes = &notes[notes.partition_point(|note| note.end() <= ticks.start)..];
        &notes[..notes.partition_point(|note| note.start < ticks.end)]
    }

    pub fn width_of(self, ticks: u32) -> i32 {
        (i64::from(ticks) * i64::from(self.area.width) / i64::from(self.ticks)) as i32
    }

    pub fn ticks_in(self, width: i32) -> i32 {
        (i64::from(width) * i64::from(self.ticks) / i64::from(self.area.width.max(1))) as i32
    }

    pub fn x_of(self, tick: u32) -> i32 {
        self.area.x + self.width_of(tick) - self.width_of(self.first_tick)
    }

    pub fn tick_at(self, x: i32) -> u32 {
        let from_start = x - self.area.x + self.width_of(self.first_tick);
        (self.ticks_in(from_start).max(0) as u32).min(MAX_LENGTH)
    }

    pub fn key_at(self, y: i32) -> u8 {
        (self.top_key - (y - self.area.y).div_euclid(self.row_height)).clamp(0, KEYS - 1) as u8
    }

    pub fn place_at(self, (x, y): Point) -> (u32, u8) {
        (self.tick_at(x), self.key_at(y))
    }

    pub fn row(self, key: u8) -> Area {
        let y = self.area.y + (self.top_key - i32::from(key)) * self.row_height;
        Area { y, height: self.row_height, ..self.area }
    }

    /// The part of an area that lies between two ticks.
    pub fn span(self, ticks: Range<u32>, area: Area) -> Area {
        let x = self.x_of(ticks.start);
        Area { x, width: (self.x_of(ticks.end) - x).max(1), ..area }
    }

    pub fn note_area(self, note: TimedNote) -> Area {
        self.span(note.start..note.end(), self.row(note.key))
    }
}
