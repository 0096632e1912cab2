//! Tuning a number by hand: dragging it, or nudging it by key. The running game follows at once.

use std::ops::Range;

use super::CodeEditor;
use crate::analysis::WrittenNumber;
use crate::platform::{Area, Modifiers};
use crate::studio::context::Context;
use crate::text::{Buffer, EditKind, Way};
use crate::ui::{Ui, theme};

/// How far the pointer moves for each step of a number's last digit.
const PIXELS_A_STEP: i32 = 6;
const STEPS_WITH_SHIFT: i64 = 10;
/// Numbers are not looked for in a longer line than this.
const LONGEST_LINE: usize = 4000;

/// A number that is being dragged.
pub struct NumberDrag {
    /// The number as it was when the drag began.
    number: WrittenNumber,
    /// Its places in the text now, and the buffer's revision that those hold for.
    places: Range<usize>,
    revision: u64,
    start_x: i32,
    steps_a_move: i64,
    steps: i64,
    has_moved: bool,
}

/// The number at a place of the text, and its places.
fn number_at(buffer: &Buffer, place: usize) -> Option<(WrittenNumber, Range<usize>)> {
    let range = buffer.line_range(buffer.text().char_to_line(place));
    if range.len() > LONGEST_LINE {
        return None;
    }
    let line = buffer.text().slice(range.clone());
    let number = WrittenNumber::at(&line.to_string(), line.char_to_byte(place - range.start))?;
    let place_of = |byte| range.start + line.byte_to_char(byte);
    let places = place_of(number.range.start)..place_of(number.range.end);
    Some((number, places))
}

fn steps_with(modifiers: Modifiers) -> i64 {
    if modifiers.shift { STEPS_WITH_SHIFT } else { 1 }
}

impl CodeEditor {
    fn number_at_cursor(&self, context: &Context) -> Option<(WrittenNumber, Range<usize>)> {
        let buffer = self.buffer(context);
        let is_code = context.session.project.is_code(&self.document(context).name);
        number_at(buffer, buffer.cursor()).filter(|_| is_code)
    }

    /// Steps the number at the cursor, if there is one.
    pub(super) fn nudge(&mut self, way: Way, modifiers: Modifiers, context: &mut Context) {
        let Some((number, places)) = self.number_at_cursor(context) else { return };
        let steps = if way == Way::On { steps_with(modifiers) } else { -steps_with(modifiers) };
        self.edit(context, |buffer| {
            buffer.replace(places, &number.stepped(steps), EditKind::Tuning)
        });
        context.session.begin_tuning();
    }

    /// Begins to drag the number at the cursor, if there is one.
    pub(super) fn begin_number_drag(
        &mut self,
        start_x: i32,
        modifiers: Modifiers,
        context: &mut Context,
    ) {
        let Some((number, places)) = self.number_at_cursor(context) else { return };
        let buffer = self.buffer_mut(context);
        // Moving the cursor ends the last step of undo, so that each drag is a step of its own.
        buffer.move_to(places.end);
        self.number_drag = Some(NumberDrag {
            number,
            places,
            revision: buffer.revision(),
            start_x,
            steps_a_move: steps_with(modifiers),
            steps: 0,
            has_moved: false,
        });
    }

    pub(super) fn continue_number_drag(&mut self, ui: &mut Ui, context: &mut Context) {
        let Some(mut drag) = self.number_drag.take() else { return };
        // After a key or an outside save has changed the text, the number may be elsewhere.
        if !ui.is_dragging() || drag.revision != self.buffer(context).revision() {
            if drag.has_moved {
                context.session.finish_tuning();
            }
            return ui.end_drag();
        }
        let steps = i64::from((ui.pointer().0 - drag.start_x) / PIXELS_A_STEP) * drag.steps_a_move;
        if steps != drag.steps {
            let text = drag.number.stepped(steps);
            self.edit(context, |buffer| {
                buffer.replace(drag.places.clone(), &text, EditKind::Tuning)
            });
            if drag.has_moved {
                context.session.continue_tuning();
            } else {
                context.session.begin_tuning();
            }
            drag.places.end = drag.places.start + text.len();
            drag.revision = self.buffer(context).revision();
            drag.steps = steps;
            drag.has_moved = true;
        }
        self.number_drag = Some(drag);
    }

    /// Takes a row off the bottom of the footer, for a handle that drags the number at the cursor.
    pub(super) fn show_number_handle(
        &mut self,
        ui: &mut Ui,
        footer: &mut Area,
        context: &mut Context,
    ) {
        let Some((_, places)) = self.number_at_cursor(context) else { return };
        let title = format!(" ◀ {} ▶ ", self.buffer(context).text().slice(places));
        let mut row = footer.cut_bottom(ui.line);
        let mut handle = row.cut_left(ui.text_width(&title));
        let response = ui.widget("number", handle);
        let is_lit = response.is_hovered || self.number_drag.is_some();
        ui.plate(handle, if is_lit { theme::SELECTION } else { theme::EDGE });
        ui.label(&mut handle, &title, theme::NUMBER);
        ui.label(&mut row, " Drag this, or Ctrl+drag any number.", theme::DIM);
        if let Some(press) = response.click() {
            self.begin_number_drag(press.at.0, press.modifiers, context);
        }
    }
}
