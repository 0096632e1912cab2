//! BASIC in its colours, and the help for a builtin or a DEF.

use super::{Ui, theme};
use crate::analysis::{Signature, TokenClass, highlight};
use crate::platform::{Area, Point};

impl Ui<'_> {
    /// Writes a line of BASIC from its top left corner, and returns where it ends.
    pub fn code(&mut self, (mut x, y): Point, line: &str) -> i32 {
        let mut written = 0;
        for (token, class) in highlight(line) {
            x += self.text_width(&line[written..token.start]);
            written = token.end;
            x = self.text((x, y), &line[token], colour_of(class));
        }
        x + self.text_width(&line[written..])
    }

    /// Writes a symbol's forms, with the present argument picked out in each, and then its help.
    pub fn signature(&mut self, mut area: Area, Signature { symbol, argument }: Signature) {
        let ui = &mut self.within(area);
        let mut row = area.cut_top(ui.line);
        for (index, form) in symbol.forms.iter().enumerate() {
            if index > 0 {
                ui.label(&mut row, "  |  ", theme::FAINT);
                if ui.text_width(form) > row.width && area.height > ui.line {
                    row = area.cut_top(ui.line);
                }
            }
            let (name, arguments) = form.split_at(form.find([' ', '(']).unwrap_or(form.len()));
            ui.label(&mut row, name, theme::BUILTIN);
            // The forms of IF, FOR and their like are no lists of arguments.
            let argument = argument.filter(|_| !arguments.contains(" ..."));
            let (arguments, results) =
                arguments.split_at(arguments.find(" OUT ").unwrap_or(arguments.len()));
            for (number, piece) in arguments.split_inclusive(',').enumerate() {
                let colour = if argument == Some(number) { theme::ACCENT } else { theme::TEXT };
                ui.label(&mut row, piece, colour);
            }
            ui.label(&mut row, results, theme::TEXT);
        }
        ui.paragraph(&mut area, &symbol.help, theme::DIM);
    }
}

fn colour_of(class: TokenClass) -> u32 {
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
