//! One screen's text: a grid of cells and a cursor.

use std::rc::Rc;

use super::font::GLYPH_SIDE;
use crate::footprint::Footprint;

pub const TAB: u16 = 9;
pub const LINE_FEED: u16 = 10;
pub const RETURN: u16 = 13;
pub const SPACE: u16 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// One UTF-16 code unit; 0 in an empty cell.
    pub code: u16,
    /// An index into [`TEXT_COLORS`](super::color::TEXT_COLORS); 0 draws nothing.
    pub color: u8,
    /// Likewise, behind the glyph.
    pub back: u8,
    /// Bit 2 mirrors left-right and bit 3 top-bottom; then bits 0-1 count quarter turns clockwise.
    pub attribute: u8,
    pub z: i16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Console {
    /// The colours, attribute and depth of what is printed next. Its code is unused.
    pub pen: Cell,
    screen: (usize, usize),
    cell_size: usize,
    columns: usize,
    rows: usize,
    /// A ring of rows that starts at `top_row`, so that scrolling moves nothing.
    cells: Rc<[Cell]>,
    top_row: usize,
    /// Equals `columns` after a character in the last column: the next one wraps.
    x: usize,
    y: usize,
}

impl Console {
    /// An empty console, at WIDTH 8 and COLOR 15,0, for a screen of this many pixels.
    pub fn new(width: usize, height: usize) -> Self {
        Self::blank((width, height), GLYPH_SIDE, Cell { color: 15, ..Cell::default() })
    }

    fn blank(screen: (usize, usize), cell_size: usize, pen: Cell) -> Self {
        let (columns, rows) = (screen.0 / cell_size, screen.1 / cell_size);
        let cells = std::iter::repeat_n(empty_cell(pen), columns * rows).collect();
        Self { pen, screen, cell_size, columns, rows, cells, top_row: 0, x: 0, y: 0 }
    }

    /// Clears the console and fits it to a screen of another size, keeping the pen and WIDTH.
    pub fn resize(&mut self, width: usize, height: usize) {
        *self = Self::blank((width, height), self.cell_size, self.pen);
    }

    /// Clears the console and gives it cells of 8 or 16 pixels.
    pub fn set_cell_size(&mut self, pixels: usize) {
        *self = Self::blank(self.screen, pixels, self.pen);
    }

    pub fn cell_size(&self) -> usize {
        self.cell_size
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The cursor's column and row.
    pub fn cursor(&self) -> (usize, usize) {
        (self.x, self.y)
    }

    /// Moves the cursor, which may stand one past the last column.
    pub fn locate(&mut self, x: usize, y: usize) {
        self.x = x.min(self.columns);
        self.y = y.min(self.rows - 1);
    }

    fn row_start(&self, y: usize) -> usize {
        let row = self.top_row + y;
        (if row < self.rows { row } else { row - self.rows }) * self.columns
    }

    /// The cells of row `y`, which is below [`Console::rows`].
    pub fn row(&self, y: usize) -> &[Cell] {
        &self.cells[self.row_start(y)..][..self.columns]
    }

    pub(super) fn row_mut(&mut self, y: usize) -> &mut [Cell] {
        let start = self.row_start(y);
        &mut Rc::make_mut(&mut self.cells)[start..][..self.columns]
    }

    /// The code in a cell, or 0 outside the grid.
    pub fn code_at(&self, x: i32, y: i32) -> u16 {
        let inside = (x as usize) < self.columns && (y as usize) < self.rows;
        if inside { self.row(y as usize)[x as usize].code } else { 0 }
    }

    pub fn clear(&mut self) {
        Rc::make_mut(&mut self.cells).fill(empty_cell(self.pen));
        self.x = 0;
        self.y = 0;
        self.top_row = 0;
    }

    /// Prints at the cursor, obeying tabs and line breaks. Returns how many rows were begun.
    pub fn print(&mut self, text: &[u16], tab_step: usize) -> usize {
        let mut new_rows = 0;
        for piece in text.split_inclusive(|&code| matches!(code, TAB | LINE_FEED | RETURN)) {
            match piece {
                [plain @ .., TAB] => {
                    new_rows += self.put(plain);
                    self.tab(tab_step);
                }
                [plain @ .., LINE_FEED | RETURN] => {
                    new_rows += self.put(plain) + 1;
                    self.break_line();
                }
                plain => new_rows += self.put(plain),
            }
        }
        new_rows
    }

    /// Gives every code a cell of its own, tabs and line feeds too. Returns how often it wrapped.
    pub fn put(&mut self, mut codes: &[u16]) -> usize {
        let mut wraps = 0;
        while !codes.is_empty() {
            if self.x == self.columns {
                self.break_line();
                wraps += 1;
            }
            let x = self.x;
            let pen = self.pen;
            let (fitting, rest) = codes.split_at(codes.len().min(self.columns - x));
            for (cell, &code) in self.row_mut(self.y)[x..].iter_mut().zip(fitting) {
                *cell = Cell { code, ..pen };
            }
            self.x += fitting.len();
            codes = rest;
        }
        wraps
    }

    /// Writes spaces up to the next stop. A tab never wraps.
    fn tab(&mut self, step: usize) {
        let Some(stops) = self.x.checked_div(step) else { return };
        let x = self.x;
        let pen = self.pen;
        self.x = ((stops + 1) * step).min(self.columns - 1).max(x);
        let passed = x..self.x;
        self.row_mut(self.y)[passed].fill(Cell { code: SPACE, ..pen });
    }

    pub fn break_line(&mut self) {
        self.x = 0;
        if self.y + 1 < self.rows {
            self.y += 1;
        } else {
            self.scroll_up(1);
        }
    }

    fn scroll_up(&mut self, count: usize) {
        let empty = empty_cell(self.pen);
        for _ in 0..count {
            self.row_mut(0).fill(empty);
            self.top_row = if self.top_row + 1 == self.rows { 0 } else { self.top_row + 1 };
        }
    }

    /// Moves the contents `dx` cells left and `dy` cells up. The cursor stays.
    pub fn scroll(&mut self, dx: i32, dy: i32) {
        let empty = empty_cell(self.pen);
        let down = (dy.unsigned_abs() as usize).min(self.rows);
        if dy > 0 {
            self.scroll_up(down);
        } else {
            self.top_row = (self.top_row + self.rows - down) % self.rows;
            for y in 0..down {
                self.row_mut(y).fill(empty);
            }
        }
        if dx == 0 {
            return;
        }
        let across = (dx.unsigned_abs() as usize).min(self.columns);
        let kept = self.columns - across;
        for row in Rc::make_mut(&mut self.cells).chunks_exact_mut(self.columns) {
            if dx > 0 {
                row.copy_within(across.., 0);
                row[kept..].fill(empty);
            } else {
                row.copy_within(..kept, across);
                row[..across].fill(empty);
            }
        }
    }

    /// The rows as text, each trimmed on the right, without trailing empty rows.
    pub fn text(&self) -> String {
        let line = |y| {
            let codes =
                self.row(y).iter().map(|cell| if cell.code == 0 { SPACE } else { cell.code });
            String::from_utf16_lossy(&codes.collect::<Vec<_>>()).trim_end_matches(' ').to_owned()
        };
        (0..self.rows).map(line).collect::<Vec<_>>().join("\n").trim_end_matches('\n').to_owned()
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        footprint.shared(&self.cells, size_of_val(&*self.cells));
    }
}

/// A cleared cell shows the background colour that was current when it was cleared.
fn empty_cell(pen: Cell) -> Cell {
    Cell { back: pen.back, z: pen.z, ..Cell::default() }
}
