//! Drawing the editor.

use super::line::Style;
use super::{Completion, Editor, Target, draw_symbol};
use crate::analysis::{Problem, Severity, Signature};
use crate::studio::ui::{Area, Painter, mix, theme, wrap};

const FOOTER_LINES: i32 = 3;
const TAB_ROWS: usize = 3;
const STATUS_COLUMNS: i32 = 10;
const LISTED_NAMES: usize = 8;
/// The lines kept in view above and below the cursor.
const MARGIN: usize = 2;

/// Where the text was last drawn.
#[derive(Clone, Copy, Default)]
pub struct Geometry {
    pub text: Area,
    pub rows: usize,
    pub cell: (i32, i32),
}

fn colour_of(problem: &Problem) -> u32 {
    match problem.severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
    }
}

impl Editor {
    /// `caret` is `None` unless the editor has the keys, and then tells the blink.
    pub fn draw(&mut self, painter: &mut Painter, mut area: Area, caret: Option<bool>) {
        let painter = &mut painter.within(area);
        let whole = area;
        self.targets.clear();
        painter.fill(area, theme::PANEL);
        self.draw_tabs(painter, &mut area);
        self.draw_conflict(painter, &mut area);
        let footer = area.cut_bottom(FOOTER_LINES * painter.line + painter.column);
        self.search.draw(painter, &mut area, caret == Some(true));
        self.draw_text(painter, area, caret.filter(|_| self.search.field.is_none()));
        self.draw_footer(painter, footer);
        self.draw_completion(painter, whole);
    }

    /// The tabs take up to three rows. Past that, the rows around the current tab show.
    fn draw_tabs(&mut self, painter: &mut Painter, area: &mut Area) {
        let (mut rows, mut used, mut current_row) = (vec![Vec::new()], 0, 0);
        for (index, document) in self.documents.iter().enumerate() {
            let name =
                if index == 0 { &document.name } else { document.name.trim_end_matches(".prg") };
            let title = format!("{name}{}", if document.is_modified() { " ●" } else { "" });
            let width = painter.tab_width(&title);
            if used > 0 && used + width > area.width {
                rows.push(Vec::new());
                used = 0;
            }
            used += width;
            let row = rows.len() - 1;
            rows[row].push((index, title));
            current_row = if index == self.current { row } else { current_row };
        }
        let first = current_row.saturating_sub(1).min(rows.len().saturating_sub(TAB_ROWS));
        for row in rows.iter().skip(first).take(TAB_ROWS) {
            let mut bar = area.cut_top(painter.line * 4 / 3);
            painter.fill(bar, theme::BAR);
            for (index, title) in row {
                self.targets
                    .add(painter.tab(&mut bar, title, *index == self.current), Target::Tab(*index));
            }
        }
    }

    /// How many problems there are, and the cursor's line and column.
    fn draw_status(&mut self, painter: &mut Painter, mut area: Area) {
        if let Some(first) = self.problems.first() {
            let mut badge = area.cut_top(painter.line);
            self.targets.add(badge, Target::NextProblem);
            painter.label_right(
                &mut badge,
                &format!("▲{} Ctrl+E", self.problems.len()),
                colour_of(first),
            );
        }
        let buffer = &self.documents[self.current].buffer;
        let place =
            format!("{}:{}", buffer.cursor_line() + 1, buffer.before_cursor().len_chars() + 1);
        painter.label_right(&mut area.cut_bottom(painter.line), &place, theme::FAINT);
    }

    fn draw_conflict(&mut self, painter: &mut Painter, area: &mut Area) {
        if self.documents[self.current].has_conflict() {
            let mut bar = area.cut_top(painter.bar_height());
            painter.fill(bar, mix(theme::PANEL, theme::WARNING, 50));
            let warning = " The file changed on disk too. Saving keeps a copy of that version. ";
            painter.label(&mut bar, warning, theme::WARNING);
            self.targets.add(painter.button(&mut bar, "", "Load it", true), Target::Revert);
        }
    }

    fn draw_text(&mut self, painter: &mut Painter, mut area: Area, caret: Option<bool>) {
        let painter = &mut painter.within(area);
        let (column, height) = (painter.column, painter.line);
        let lines = self.documents[self.current].buffer.line_count();
        let scroll_bar = area.cut_right(column + 2);
        self.targets.add(area, Target::Text);
        self.targets.add(scroll_bar, Target::ScrollBar);
        let gutter = area.cut_left((lines.ilog10().max(2) as i32 + 3) * column);
        area.cut_top(3);
        let rows = (area.height / height).max(1) as usize;
        self.geometry = Geometry { text: area, rows, cell: (column, height) };
        self.scroll_into_place();

        let document = &self.documents[self.current];
        let buffer = &document.buffer;
        let needle = self.search.needle();
        let style = Style {
            scrolled: document.left,
            is_code: true,
            caret: caret == Some(true),
            selection: true,
            needle: &needle,
        };
        let problems =
            self.problems.iter().filter(|problem| problem.position.file == document.name);
        let halted = self.halted_at.as_ref().filter(|spot| spot.file == document.name);
        for line in (document.top..lines).take(rows + 1) {
            let row = area.cut_top(height);
            let across = Area { x: gutter.x, width: gutter.width + row.width, ..row };
            let is_current = line == buffer.cursor_line();
            let problem = self.problem_on(line);
            if is_current && caret.is_some() {
                painter.fill(across, theme::RAISED);
            }
            if halted.is_some_and(|spot| spot.line == line) {
                painter.tint(across, theme::ACCENT, 36);
                painter.text(gutter.x, row.y, "▶", theme::ACCENT);
            }
            let number = format!("{} ", line + 1);
            let plain = if is_current { theme::TEXT } else { theme::FAINT };
            let colour = problem.map_or(plain, colour_of);
            painter.text(row.x - painter.text_width(&number), row.y, &number, colour);
            let end = buffer.draw_line(painter, row, line, style);
            if let Some(problem) = problem {
                let painter = &mut painter.within(row);
                let text = buffer.line(line);
                let before =
                    text.slice(..problem.position.column.min(text.len_chars())).to_string();
                let start = row.x + painter.text_width(&before) - document.left as i32 * column;
                for x in start.max(row.x)..end.max(start + column).min(row.right()) {
                    painter.fill(Area::new(x, row.y + height - 2 - x / 2 % 2, 1, 1), colour);
                }
                let dimmed = mix(theme::PANEL, colour, 190);
                painter.text(end + 3 * column, row.y, &problem.message, dimmed);
            }
        }

        let at = |line: usize| (line * scroll_bar.height as usize / (lines + rows)) as i32;
        let mark = |line, height| Area { y: scroll_bar.y + at(line), height, ..scroll_bar };
        if lines > rows {
            painter.plate(mark(document.top, at(rows).max(height)).inset(2, 0), theme::EDGE);
            problems.for_each(|problem| {
                painter.fill(mark(problem.position.line, 2), colour_of(problem))
            });
        }
    }

    /// A name that is still being chosen is no mistake yet.
    fn problem_on(&self, line: usize) -> Option<&Problem> {
        let document = &self.documents[self.current];
        let is_choosing = self.completion.is_some() && line == document.buffer.cursor_line();
        let is_here = |it: &&Problem| it.position.line == line && it.position.file == document.name;
        self.problems.iter().find(is_here).filter(|_| !is_choosing)
    }

    fn scroll_into_place(&mut self) {
        let Geometry { text, rows, cell } = self.geometry;
        let document = &mut self.documents[self.current];
        if std::mem::take(&mut self.follow_cursor) {
            let (line, column) = (document.buffer.cursor_line(), document.buffer.cursor_column());
            let margin = MARGIN.min((rows - 1) / 2);
            let nearest = document
                .top
                .clamp((line + margin + 1).saturating_sub(rows), line.saturating_sub(margin));
            let is_jump = nearest.abs_diff(document.top) > margin + 1;
            document.top = if is_jump { line.saturating_sub(rows / 2) } else { nearest };
            let room = (text.width / cell.0).max(2) as usize;
            if column + 2 <= room {
                document.left = 0;
            }
            document.left = document.left.clamp((column + 2).saturating_sub(room), column);
        }
        document.top = document.top.min(document.buffer.line_count() - 1);
    }

    /// The line's problem, or else what the chosen name or the call at the cursor means.
    fn draw_footer(&mut self, painter: &mut Painter, footer: Area) {
        painter.fill(footer, theme::BAR);
        let mut room = footer.inset(painter.column, painter.column / 2);
        self.draw_status(painter, room.cut_right(STATUS_COLUMNS * painter.column));
        let document = &self.documents[self.current];
        let problem = self.problem_on(document.buffer.cursor_line());
        let meaning = match &self.completion {
            Some(list) => self
                .symbols
                .symbol(&list.names[list.chosen.unwrap_or(0)])
                .map(|symbol| Signature { symbol, argument: None }),
            None => {
                let (before, after) = document.buffer.around_cursor();
                self.symbols.signature(&before, &after)
            }
        };
        if let Some(problem) = problem {
            for line in wrap(&problem.message, (room.width / painter.column) as usize) {
                painter.label(&mut room.cut_top(painter.line), line, colour_of(problem));
            }
        }
        if let Some(Signature { symbol, argument }) = meaning {
            draw_symbol(symbol, painter, room, argument);
        }
    }

    fn draw_completion(&mut self, painter: &mut Painter, panel: Area) {
        let Some(Completion { typed, names, chosen }) = &self.completion else { return };
        let Geometry { text, cell: (column, height), .. } = self.geometry;
        let document = &self.documents[self.current];
        let chosen = chosen.unwrap_or(0);
        let first = (chosen + 1).saturating_sub(LISTED_NAMES);
        let listed = &names[first..names.len().min(first + LISTED_NAMES)];
        let widest = listed.iter().map(|name| painter.text_width(name)).max().unwrap_or(0);
        let (width, tall) = (widest + 7 * column, listed.len() as i32 * height + 6);
        let start = document.buffer.cursor_column().saturating_sub(document.left + typed.len());
        let x = (text.x + (start as i32 - 1) * column).min(panel.right() - width);
        let row = document.buffer.cursor_line().saturating_sub(document.top);
        let below = text.y + (row as i32 + 1) * height;
        let y = if below + tall <= text.bottom() { below } else { below - height - tall };
        let card = Area::new(x, y, width, tall);
        painter.card(card, theme::EDGE);
        let mut rows = card.inset(1, 3);
        for (index, name) in (first..).zip(listed) {
            let mut row = rows.cut_top(height);
            self.targets.add(row, Target::Complete(index));
            if index == chosen {
                painter.fill(row, theme::SELECTION);
                painter.label_right(&mut row, "Tab ", theme::DIM);
            }
            row.cut_left(column - 1);
            painter.label(&mut row, typed, theme::ACCENT);
            painter.label(&mut row, &name[typed.len()..], theme::TEXT);
        }
    }
}
