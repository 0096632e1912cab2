//! How a dialog looks.

use super::{Dialog, LEFT_BUTTON, Question, RIGHT_BUTTON, name_keys};
use crate::chips::color::is_opaque;
use crate::chips::console::SPACE;
use crate::chips::font::{Font, GLYPH_SIDE};
use crate::chips::keyboard::{BACKSPACE, is_enter};
use crate::chips::picture::Picture;
use crate::chips::rect::Rect;
use crate::chips::video::{SCREEN_HEIGHT, TOUCH_WIDTH};

const BACKDROP: u32 = 0x14_1828;
const PAPER: u32 = 0xF4_F0E6;
const INK: u32 = 0x28_2C40;
const ACCENT: u32 = 0x2C_64C8;
const KEY: u32 = 0xD8_D4CC;
const WHITE: u32 = 0xFF_FFFF;

const PANEL: Rect = Rect { left: 6, top: 4, right: 313, bottom: 235 };
const TITLE_BAR: Rect = Rect { bottom: 25, ..PANEL };
const BODY: Rect = Rect { left: 16, top: 34, right: 303, bottom: 197 };
const NAME_FIELD: Rect = Rect { left: 32, top: 40, right: 287, bottom: 71 };
const SIDE: i32 = GLYPH_SIDE as i32;
const COLUMNS: usize = ((BODY.right + 1 - BODY.left) / SIDE) as usize;

const A_GLYPH: char = '\u{E201}';
const B_GLYPH: char = '\u{E202}';
const BACKSPACE_GLYPH: u16 = 0xE21D;

impl Dialog {
    /// The whole touch screen, with the dialog on it.
    pub fn picture(&self, font: &Font) -> Picture {
        let mut brush = Brush { font, picture: Picture::new(TOUCH_WIDTH, SCREEN_HEIGHT) };
        brush.picture.pixels.fill(BACKDROP);
        brush.rounded_box(PANEL, PAPER);
        brush.rounded_box(TITLE_BAR, ACCENT);
        brush.centred(TITLE_BAR, &self.title[..self.title.len().min(COLUMNS)], 1, WHITE);
        match self.question {
            Question::Name { longest } => brush.name_entry(&self.text, longest),
            _ => brush.paragraphs(&self.text),
        }
        let (left, right) = self.labels();
        let buttons =
            [(LEFT_BUTTON, B_GLYPH, left, KEY, INK), (RIGHT_BUTTON, A_GLYPH, right, ACCENT, WHITE)];
        for (area, glyph, label, back, ink) in buttons {
            let Some(label) = label else { continue };
            brush.rounded_box(area, back);
            let caption: Vec<u16> = format!("{glyph} {label}").encode_utf16().collect();
            brush.centred(area, &caption, 1, ink);
        }
        brush.picture
    }
}

/// Draws on the dialog's picture. It does not clip, so every area must lie within the picture.
struct Brush<'a> {
    font: &'a Font,
    picture: Picture,
}

impl Brush<'_> {
    fn fill(&mut self, area: Rect, color: u32) {
        for y in area.top..=area.bottom {
            let row = &mut self.picture.pixels[y as usize * TOUCH_WIDTH..];
            row[area.left as usize..=area.right as usize].fill(color);
        }
    }

    /// A rectangle without its corner pixels.
    fn rounded_box(&mut self, area: Rect, color: u32) {
        self.fill(Rect { left: area.left + 1, right: area.right - 1, ..area }, color);
        self.fill(Rect { top: area.top + 1, bottom: area.bottom - 1, ..area }, color);
    }

    fn text(&mut self, (x, y): (i32, i32), codes: &[u16], scale: i32, color: u32) {
        for (index, &code) in (0..).zip(codes) {
            let glyph = self.font.built_in_glyph(code);
            for (at, _) in (0..).zip(glyph.as_flattened()).filter(|&(_, &pixel)| is_opaque(pixel)) {
                let (left, top) = (x + (index * SIDE + at % SIDE) * scale, y + at / SIDE * scale);
                let (right, bottom) = (left + scale - 1, top + scale - 1);
                self.fill(Rect { left, top, right, bottom }, color);
            }
        }
    }

    fn centred(&mut self, area: Rect, codes: &[u16], scale: i32, color: u32) {
        let x = (area.left + area.right + 1 - codes.len() as i32 * SIDE * scale) / 2;
        self.text((x, (area.top + area.bottom + 2 - SIDE * scale) / 2), codes, scale, color);
    }

    /// Sets the lines closer together when there are many.
    fn paragraphs(&mut self, text: &[u16]) {
        let lines = wrap(text);
        let height = BODY.height() as i32;
        let pitch = (height / lines.len() as i32).clamp(SIDE, 13);
        for (row, line) in (0..height / pitch).zip(lines) {
            self.text((BODY.left, BODY.top + row * pitch), line, 1, INK);
        }
    }

    fn name_entry(&mut self, name: &[u16], longest: usize) {
        self.rounded_box(NAME_FIELD, WHITE);
        let x = (TOUCH_WIDTH as i32 - longest as i32 * 2 * SIDE) / 2;
        self.text((x, NAME_FIELD.top + 6), name, 2, INK);
        for place in 0..longest {
            let (left, top) = (x + place as i32 * 2 * SIDE, NAME_FIELD.bottom - 7);
            let color = if place == name.len() { ACCENT } else { KEY };
            self.fill(Rect { left, top, right: left + 13, bottom: top + 1 }, color);
        }
        for (key, area) in name_keys() {
            self.rounded_box(area, KEY);
            self.centred(area, &[if key == BACKSPACE { BACKSPACE_GLYPH } else { key }], 2, INK);
        }
    }
}

/// Breaks text into at least one line: at its own breaks, and then between words where it can.
fn wrap(text: &[u16]) -> Vec<&[u16]> {
    let mut lines = Vec::new();
    for mut rest in text.split(|&code| is_enter(code)) {
        while rest.len() > COLUMNS {
            let space = rest[..=COLUMNS].iter().rposition(|&code| code == SPACE);
            let (end, next) = space.map_or((COLUMNS, COLUMNS), |at| (at, at + 1));
            lines.push(&rest[..end]);
            rest = &rest[next..];
        }
        lines.push(rest);
    }
    lines
}
