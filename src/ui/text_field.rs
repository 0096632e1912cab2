//! One line of a buffer with its selection and caret, and the keyboard's input to it.

use super::{Ui, theme};
use crate::platform::{Area, Chord, Key, Platform};
use crate::text::{Buffer, find_all, text_columns};

/// In a longer line than this only the part that shows is looked at, and it has no colours.
const LONGEST_COLOURED: usize = 4000;

/// What the keyboard gives to whatever has it.
#[derive(Clone, Copy)]
pub enum TextInput<'a> {
    Key(Chord),
    Character(char),
    Paste(&'a str),
}

impl TextInput<'_> {
    pub fn key(self) -> Option<Key> {
        if let Self::Key(chord) = self { Some(chord.key) } else { None }
    }

    /// Carries the input out in a field of one line.
    pub fn edit_field(self, field: &mut Buffer, platform: &dyn Platform) {
        match self {
            Self::Character(character) => field.type_char(character),
            Self::Paste(text) => field.insert(text.split(['\r', '\n']).next().unwrap_or("")),
            Self::Key(chord) => {
                if let Some(copied) = field.field_key(chord) {
                    platform.copy(&copied);
                }
            }
        }
    }
}

/// A text has a caret while it has the keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Caret {
    Blinking,
    Hidden,
}

impl Caret {
    pub fn shown_if(has_keys: bool) -> Self {
        if has_keys { Self::Blinking } else { Self::Hidden }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Colouring {
    Basic,
    Plain,
}

#[derive(Clone, Copy)]
pub struct LineStyle<'a> {
    /// How many columns lie off to the left.
    pub scrolled: usize,
    pub colouring: Colouring,
    pub caret: Caret,
    pub shows_selection: bool,
    /// Text to light up wherever it occurs.
    pub needle: &'a str,
}

impl Ui<'_> {
    /// Draws a line of a buffer, and returns where its text ends.
    pub fn buffer_line(
        &mut self,
        area: Area,
        buffer: &Buffer,
        line: usize,
        style: LineStyle,
    ) -> i32 {
        let ui = &mut self.within(area);
        let column = ui.column;
        let whole = buffer.line_range(line);
        let mut part = whole.clone();
        let mut left = area.x;
        if whole.len() > LONGEST_COLOURED {
            part.start = buffer.place_at(line, style.scrolled);
            part.end = whole.end.min(part.start + ui.columns_in(area) + 1);
        } else {
            left -= style.scrolled.min(4 * LONGEST_COLOURED) as i32 * column;
        }
        let text = String::from(buffer.text().slice(part.clone()));
        let x_of_byte = |byte: usize| left + text_columns(&text[..byte]) as i32 * column;
        let x_of = |place: usize| {
            let count = place.saturating_sub(part.start);
            x_of_byte(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at))
        };
        let span = |from: i32, to: i32| Area::new(from, area.y, to - from, area.height);

        for found in find_all(&text, style.needle) {
            ui.tint(span(x_of_byte(found.start), x_of_byte(found.end)), theme::ACCENT, 60);
        }
        let selection = buffer.selection();
        if style.shows_selection && selection.start <= whole.end && selection.end > whole.start {
            let line_end = if selection.end > whole.end { column / 2 } else { 0 };
            ui.fill(span(x_of(selection.start), x_of(selection.end) + line_end), theme::SELECTION);
        }
        let end = if style.colouring == Colouring::Basic && part == whole {
            ui.code((left, area.y), &text)
        } else {
            ui.text((left, area.y), &text, theme::TEXT)
        };
        if style.caret == Caret::Blinking && (part.start..=part.end).contains(&buffer.cursor()) {
            let x = x_of(buffer.cursor());
            ui.state.caret = Some((x, area.y));
            if ui.state.is_caret_lit {
                ui.fill(span(x, x + 2), theme::ACCENT);
            }
        }
        end
    }

    /// A field of one line, scrolled to show its cursor.
    pub fn text_field(&mut self, area: Area, field: &Buffer, caret: Caret, colouring: Colouring) {
        let style = LineStyle {
            scrolled: (field.cursor_column() + 1).saturating_sub(self.columns_in(area)),
            colouring,
            caret,
            shows_selection: caret == Caret::Blinking,
            needle: "",
        };
        self.buffer_line(area.centre(area.width, self.line), field, 0, style);
    }
}
