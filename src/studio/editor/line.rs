//! Drawing one line of a buffer, with its selection and caret.

use super::buffer::Buffer;
use super::{search, syntax};
use crate::studio::ui::{Area, Painter, text_columns, theme};

/// In a longer line than this only the part that shows is looked at, and it has no colours.
const LONGEST_COLOURED: usize = 4000;

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// How many columns lie off to the left.
    pub scrolled: usize,
    pub is_code: bool,
    pub caret: bool,
    pub selection: bool,
    /// Text to light up wherever it occurs.
    pub needle: &'a str,
}

impl Buffer {
    /// Returns where the line's text ends.
    pub fn draw_line(&self, painter: &mut Painter, area: Area, line: usize, style: Style) -> i32 {
        let mut painter = painter.within(area);
        let column = painter.column;
        let (whole, mut hidden) = (self.line_range(line), style.scrolled);
        let mut part = whole.clone();
        if whole.len() > LONGEST_COLOURED {
            part.start = self.place_at(line, std::mem::take(&mut hidden));
            part.end = whole.end.min(part.start + (area.width / column) as usize + 1);
        }
        let text = String::from(self.text().slice(part.clone()));
        let left = area.x - hidden.min(4 * LONGEST_COLOURED) as i32 * column;
        let x_of_byte = |byte: usize| left + text_columns(&text[..byte]) as i32 * column;
        let x_of = |place: usize| {
            let count = place.saturating_sub(part.start);
            x_of_byte(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at))
        };
        let span = |from: i32, to: i32| Area::new(from, area.y, to - from, area.height);

        for found in search::matches(&text, style.needle) {
            painter.tint(span(x_of_byte(found.start), x_of_byte(found.end)), theme::ACCENT, 60);
        }
        let selection = self.selection();
        if style.selection && selection.start <= whole.end && selection.end > whole.start {
            let line_end = if selection.end > whole.end { column / 2 } else { 0 };
            let selected = span(x_of(selection.start), x_of(selection.end) + line_end);
            painter.fill(selected, theme::SELECTION);
        }
        let x = if style.is_code && part == whole {
            syntax::draw_code(&mut painter, left, area.y, &text)
        } else {
            painter.text(left, area.y, &text, theme::TEXT)
        };
        if style.caret && (part.start..=part.end).contains(&self.cursor()) {
            let x = x_of(self.cursor());
            painter.fill(span(x, x + 2), theme::ACCENT);
        }
        x
    }

    /// A field of one line. `caret` is `None` unless it has the keys, and then tells the blink.
    pub fn draw_field(
        &self,
        painter: &mut Painter,
        area: Area,
        caret: Option<bool>,
        is_code: bool,
    ) {
        let room = (area.width / painter.column) as usize;
        let style = Style {
            scrolled: (self.cursor_column() + 1).saturating_sub(room),
            is_code,
            caret: caret == Some(true),
            selection: caret.is_some(),
            needle: "",
        };
        self.draw_line(painter, area.centre(area.width, painter.line), 0, style);
    }
}
