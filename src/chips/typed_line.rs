//! A line being typed and edited on a console, while frames go on.

use super::console::{Cell, Console, SPACE};
use super::controls::{A, Controls, DOWN, LEFT, RIGHT, Repeat, UP, Y};
use super::keyboard::{BACKSPACE, DELETE, is_enter};

/// Further characters are not taken.
const LONGEST: usize = 1024;
const BLINK_FRAMES: u32 = 30;
const REPEAT: Repeat = Repeat { delay: 20, interval: 2 };

#[derive(Clone)]
pub struct TypedLine {
    text: Vec<u16>,
    cursor: usize,
    /// Frames since the last edit.
    idle: u32,
    /// The console without the line, and as it was last left with it.
    background: Console,
    shown: Console,
}

impl TypedLine {
    /// Starts a line at the console's cursor.
    pub fn new(console: &Console, controls: &mut Controls) -> Self {
        controls.keyboard.begin_entry();
        controls.spend_presses();
        let background = console.clone();
        let shown = console.clone();
        Self { text: Vec::new(), cursor: 0, idle: 0, background, shown }
    }

    /// Applies this frame's typing and echoes the line. Returns it once Enter has ended it.
    pub fn update(&mut self, console: &mut Console, controls: &mut Controls) -> Option<Vec<u16>> {
        let before = (self.text.len(), self.cursor);
        let entered = self.edit(controls);
        if before != (self.text.len(), self.cursor) {
            self.idle = 0;
        }
        // Something else has printed, as the prompt can: start again after its output.
        if *console != self.shown {
            self.background = console.clone();
        }
        *console = self.background.clone();
        if entered {
            controls.keyboard.end_entry();
            controls.spend_presses();
            console.put(&self.text);
            return Some(std::mem::take(&mut self.text));
        }
        self.echo(console);
        self.shown = console.clone();
        self.idle = self.idle.wrapping_add(1);
        None
    }

    /// Returns whether the line was entered.
    fn edit(&mut self, controls: &mut Controls) -> bool {
        match controls.pressed_or_repeating(|_| Some(REPEAT)) {
            LEFT => self.cursor = self.cursor.saturating_sub(1),
            RIGHT => self.cursor = self.text.len().min(self.cursor + 1),
            UP => self.cursor = 0,
            DOWN => self.cursor = self.text.len(),
            _ => {}
        }
        if controls.pressed_without_typing(Y) {
            self.type_code(BACKSPACE);
        }
        while let Some(code) = controls.keyboard.take() {
            if is_enter(code) {
                return true;
            }
            self.type_code(code);
        }
        controls.pressed_without_typing(A)
    }

    fn type_code(&mut self, code: u16) {
        match code {
            BACKSPACE if self.cursor > 0 => {
                self.cursor -= 1;
                self.text.remove(self.cursor);
            }
            DELETE if self.cursor < self.text.len() => {
                self.text.remove(self.cursor);
            }
            ..SPACE | DELETE => {}
            _ if self.text.len() < LONGEST => {
                self.text.insert(self.cursor, code);
                self.cursor += 1;
            }
            _ => {}
        }
    }

    /// The cursor is a cell with its colours swapped, so it adds nothing to the console's text.
    fn echo(&self, console: &mut Console) {
        let (before, rest) = self.text.split_at(self.cursor);
        let (under_cursor, after) = rest.split_first().unwrap_or((&0, &[]));
        let pen = console.pen;
        console.put(before);
        if console.cursor().0 == console.columns() {
            console.break_line();
        }
        if (self.idle / BLINK_FRAMES).is_multiple_of(2) {
            console.pen = Cell { color: pen.back.max(1), back: pen.color, ..pen };
        }
        console.put(&[*under_cursor]);
        console.pen = pen;
        console.put(after);
    }
}
