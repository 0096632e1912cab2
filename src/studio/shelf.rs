//! The shelf: the carts to choose from, each shown running, and a way to start a new one.

use super::command::Control;
use super::editor::{Buffer, Clipboard};
use super::event::{Chord, Key, Point};
use super::layout::{HEIGHT, WIDTH};
use super::ui::{Area, Painter, Targets, mix, theme};
use crate::cart::Cart;
use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Setup};

/// How far into a cart its picture is taken.
const PREVIEW_FRAMES: u32 = 90;
/// The least size of a cart's picture, in columns of text.
const CARD_COLUMNS: i32 = 40;

/// A cart, as the host lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub name: String,
    pub is_bundled: bool,
}

pub enum Choice {
    Open(Listing),
    Create(String),
}

struct Entry {
    listing: Listing,
    machine: Option<Machine>,
    frames: u32,
    picture: Option<Picture>,
}

/// The card after the last cart's is for a new game.
pub struct Shelf {
    entries: Vec<Entry>,
    chosen: usize,
    new_name: Option<Buffer>,
    /// The first row of cards that shows, and how many cards a row has.
    top_row: usize,
    across: usize,
    targets: Targets<usize>,
}

impl Shelf {
    pub fn new(listings: Vec<Listing>) -> Self {
        let entry = |listing| Entry { listing, machine: None, frames: 0, picture: None };
        let entries = listings.into_iter().map(entry).collect();
        Self {
            entries,
            chosen: 0,
            new_name: None,
            top_row: 0,
            across: 1,
            targets: Targets::default(),
        }
    }

    pub fn is_naming(&self) -> bool {
        self.new_name.is_some()
    }

    /// Runs one frame of a cart in view that has no picture yet. Returns whether there was one.
    pub fn prepare(&mut self, open: impl FnOnce(&Listing) -> Option<Cart>) -> bool {
        let mut in_view =
            self.entries.iter_mut().skip(self.top_row * self.across).take(4 * self.across);
        let Some(entry) = in_view.find(|entry| entry.frames < PREVIEW_FRAMES) else { return false };
        if entry.frames == 0 {
            entry.machine = open(&entry.listing).map(|cart| Machine::new(&cart, &Setup::default()));
        }
        entry.step(entry.frames + 1 == PREVIEW_FRAMES);
        true
    }

    /// Runs a frame of the chosen cart, and returns whether its picture changed.
    pub fn animate(&mut self) -> bool {
        let entry =
            self.entries.get_mut(self.chosen).filter(|entry| entry.frames >= PREVIEW_FRAMES);
        entry.is_some_and(|entry| {
            let before = entry.picture.clone();
            entry.step(true);
            entry.picture != before
        })
    }

    pub fn type_char(&mut self, character: char) {
        self.new_name.iter_mut().for_each(|name| name.type_char(character));
    }

    /// Stops asking for a name, and says whether it was.
    pub fn dismiss(&mut self) -> bool {
        self.new_name.take().is_some()
    }

    /// `control` is what the key does in a game.
    pub fn key(
        &mut self,
        chord: Chord,
        control: Option<Control>,
        clipboard: &mut dyn Clipboard,
    ) -> Option<Choice> {
        match (&mut self.new_name, chord.key, control) {
            (Some(name), Key::Enter, _) => return Some(Choice::Create(name.text().into())),
            (Some(name), ..) => name.field_key(chord, clipboard),
            (_, Key::Enter, _) | (_, _, Some(Control::A)) => return self.choose(),
            (_, _, Some(Control::Left | Control::StickLeft)) => self.move_choice(-1),
            (_, _, Some(Control::Right | Control::StickRight)) => self.move_choice(1),
            (_, _, Some(Control::Up | Control::StickUp)) => self.scroll(-1),
            (_, _, Some(Control::Down | Control::StickDown)) => self.scroll(1),
            _ => {}
        }
        None
    }

    fn move_choice(&mut self, by: isize) {
        self.chosen = self.chosen.saturating_add_signed(by).min(self.entries.len());
    }

    pub fn scroll(&mut self, rows: i32) {
        self.move_choice(rows.signum() as isize * self.across as isize);
    }

    pub fn press(&mut self, point: Point) -> Option<Choice> {
        self.new_name = None;
        self.chosen = self.targets.at(point)?;
        self.choose()
    }

    fn choose(&mut self) -> Option<Choice> {
        let entry = self.entries.get(self.chosen);
        self.new_name = entry.is_none().then(Buffer::default);
        entry.map(|entry| Choice::Open(entry.listing.clone()))
    }

    pub fn draw(&mut self, painter: &mut Painter, window: Area, caret: bool, hint: &str) {
        let (column, line) = (painter.column, painter.line);
        self.targets.clear();
        painter.fill(window, theme::BACKDROP);
        let mut room = window.inset(3 * column, 0);
        let mut heading = room.cut_top(5 * line).inset(column, line);
        draw_smile(painter, heading.cut_left(heading.height));
        heading.cut_left(2 * column);
        painter.label(&mut heading.cut_top(line * 3 / 2), "egao", theme::ACCENT);
        painter.label(&mut heading, hint, theme::DIM);

        self.across = (room.width / ((CARD_COLUMNS + 2) * column)).max(1) as usize;
        let width = room.width / self.across as i32;
        let height = (width - 2 * column) * HEIGHT / WIDTH + 2 * column + 2 * line;
        let (rows, row) = ((room.height / height).max(1) as usize, self.chosen / self.across);
        self.top_row = self.top_row.clamp((row + 1).saturating_sub(rows), row);
        let in_view =
            (self.top_row * self.across..=self.entries.len()).take((rows + 1) * self.across);
        for (place, index) in in_view.enumerate() {
            let (x, y) = ((place % self.across) as i32, (place / self.across) as i32);
            let card = Area::new(room.x + x * width, room.y + y * height, width, height)
                .inset(column, column);
            self.targets.add(card, index);
            let resting = if painter.is_pointing_at(card) { theme::DIM } else { theme::EDGE };
            painter.plate(
                card.inset(-2, -2),
                if index == self.chosen { theme::ACCENT } else { resting },
            );
            self.draw_card(&mut painter.within(card), card, index, caret);
        }
    }

    fn draw_card(&self, painter: &mut Painter, mut card: Area, index: usize, caret: bool) {
        painter.fill(card, theme::RAISED);
        let mut caption = card.cut_bottom(2 * painter.line).inset(painter.column, 0);
        painter.fill(card, theme::PANEL);
        match (self.entries.get(index), &self.new_name) {
            (Some(Entry { listing, picture, .. }), _) => {
                picture.iter().for_each(|picture| draw_fitted(painter, picture, card));
                let origin = if listing.is_bundled { " bundled" } else { " this folder" };
                painter.label_right(&mut caption, origin, theme::FAINT);
                painter.label(&mut caption, &listing.name, theme::TEXT);
            }
            (None, Some(name)) => {
                painter.label_centred(card, "Type a name, then Enter", theme::DIM);
                painter.plate(caption.inset(-4, 5), theme::BAR);
                name.draw_field(painter, caption, Some(caret), false);
            }
            (None, None) => {
                let (long, short) = (3 * painter.line, painter.column);
                painter.plate(card.centre(long, short), theme::FAINT);
                painter.plate(card.centre(short, long), theme::FAINT);
                painter.label(&mut caption, "New game", theme::TEXT);
            }
        }
    }
}

impl Entry {
    fn step(&mut self, compose: bool) {
        self.frames = self.frames.saturating_add(1);
        if let Some(machine) = &mut self.machine {
            machine.step(&Input::default());
            if compose {
                machine.compose(self.picture.get_or_insert_default());
            }
        }
    }
}

/// The upper screen at the area's size, with each pixel blended from the four nearest.
fn draw_fitted(painter: &mut Painter, picture: &Picture, area: Area) {
    let taps = |count: i32, size: i32| -> Vec<(usize, u8)> {
        let place = |at: i32| (at * 256 * size / count).min((size - 1) * 256 - 1);
        (0..count).map(|at| (place(at) as usize / 256, place(at) as u8)).collect()
    };
    let columns = taps(area.width, WIDTH);
    let pixels = taps(area.height, HEIGHT).into_iter().flat_map(|(y, down)| {
        columns.iter().map(move |&(x, across)| {
            let pair = |y: usize| &picture.pixels[y * picture.width + x..][..2];
            let [upper, lower] = [y, y + 1].map(|y| mix(pair(y)[0], pair(y)[1], across));
            mix(upper, lower, down)
        })
    });
    let (width, height) = (area.width as usize, area.height as usize);
    painter.enlarged(&Picture { width, height, pixels: pixels.collect() }, area);
}

fn draw_smile(painter: &mut Painter, area: Area) {
    const ROWS: [u16; 13] = [
        0x01F0, 0x07FC, 0x0FFE, 0x0FFE, 0x1DF7, 0x1AEB, 0x1FFF, 0x1FFF, 0x1C07, 0x0E0E, 0x0F1E,
        0x07FC, 0x01F0,
    ];
    let colour = |lit: bool| if lit { theme::ACCENT } else { theme::BACKDROP };
    let pixels = ROWS.iter().flat_map(|row| (0..13).map(move |bit| colour(row >> bit & 1 != 0)));
    painter.enlarged(&Picture { width: 13, height: 13, pixels: pixels.collect() }, area);
}
