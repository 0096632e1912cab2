//! Drawing code in its colours, and the help for a name.

use crate::analysis::{Symbol, TokenClass, highlight};
use crate::studio::ui::{Area, Painter, theme, wrap};

/// Draws a line in its colours, and returns where it ends.
pub fn draw_code(painter: &mut Painter, x: i32, y: i32, line: &str) -> i32 {
    let mut colours = vec![theme::TEXT; line.len()];
    for (range, class) in highlight(line) {
        colours[range].fill(colour(class));
    }
    line.char_indices()
        .fold(x, |x, (at, character)| painter.character(x, y, character, colours[at]))
}

fn colour(class: TokenClass) -> u32 {
    match class {
        TokenClass::Keyword => theme::KEYWORD,
        TokenClass::Builtin => theme::BUILTIN,
        TokenClass::DefName => theme::ACCENT,
        TokenClass::Name => theme::TEXT,
        TokenClass::Label | TokenClass::Directive => theme::LABEL,
        TokenClass::Number => theme::NUMBER,
        TokenClass::Text => theme::STRING,
        TokenClass::Comment => theme::COMMENT,
        TokenClass::Punctuation => theme::DIM,
        TokenClass::Invalid => theme::ERROR,
    }
}

/// The forms, with one argument picked out in each, and then the help.
pub fn draw_symbol(
    symbol: &Symbol,
    painter: &mut Painter,
    mut area: Area,
    argument: Option<usize>,
) {
    let mut painter = painter.within(area);
    let mut row = area.cut_top(painter.line);
    for (index, form) in symbol.forms.iter().enumerate() {
        if index > 0 {
            painter.label(&mut row, "  |  ", theme::FAINT);
            if painter.text_width(form) > row.width && area.height > painter.line {
                row = area.cut_top(painter.line);
            }
        }
        let (name, arguments) = form.split_at(form.find([' ', '(']).unwrap_or(form.len()));
        painter.label(&mut row, name, theme::BUILTIN);
        // The forms of IF, FOR and their like are no lists of arguments.
        let argument = argument.filter(|_| !arguments.contains(" ..."));
        let (arguments, results) =
            arguments.split_at(arguments.find(" OUT ").unwrap_or(arguments.len()));
        for (number, piece) in arguments.split_inclusive(',').enumerate() {
            let colour = if argument == Some(number) { theme::ACCENT } else { theme::TEXT };
            painter.label(&mut row, piece, colour);
        }
        painter.label(&mut row, results, theme::TEXT);
    }
    for line in wrap(&symbol.help, (area.width / painter.column) as usize) {
        painter.label(&mut area.cut_top(painter.line), line, theme::DIM);
    }
}
