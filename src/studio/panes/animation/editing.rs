//! Turns drags and clicks into changes of the program's text, which the running game follows at once.

use std::ops::Range;

use ropey::Rope;

use super::{AnimationEditor, Shown, buffer};
use crate::analysis::animation::{Replacement, joined};
use crate::analysis::arguments::Argument;
use crate::chips::animation::Channel;
use crate::platform::Point;
use crate::studio::context::Context;
use crate::text::{Buffer, EditKind};
use crate::ui::Ui;

/// What of a key is being dragged.
#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Time,
    /// Its place on the timeline.
    End,
    /// Both values of an "XY" key, in the preview.
    Point,
    Value(usize),
    /// Alpha, red, green or blue.
    ColourByte(usize),
}

pub struct Drag {
    pub handle: Handle,
    key: usize,
    /// The statement and the text as they were when the drag began.
    pub before: Shown,
    text: Rope,
    start: Point,
    /// How far the pointer moves for each step.
    pixels_a_step: f64,
    /// The places of that text which have been replaced so far, and what is there now.
    written: Option<Replacement>,
    revision: u64,
}

/// Where a place is after a replacement that lies wholly before or after it.
fn place_after(place: usize, (places, new): &Replacement) -> usize {
    if places.end <= place { place + new.chars().count() - places.len() } else { place }
}

impl Drag {
    pub fn statement_start(&self) -> usize {
        let start = self.before.written.call.start;
        self.written.as_ref().map_or(start, |written| place_after(start, written))
    }

    fn replacements(&self, (x, y): Point) -> Vec<Replacement> {
        let [across, down] = [x - self.start.0, y - self.start.1]
            .map(|pixels| (f64::from(pixels) / self.pixels_a_step).round());
        let arguments = &self.before.written.keys[self.key];
        let key = self.before.keys[self.key];
        let shift = |argument: &Argument, by: f64| (argument.places.clone(), argument.shifted(by));
        match self.handle {
            Handle::Time | Handle::End => {
                let time = f64::from(key.time);
                let frames = (time.abs() + across).clamp(1.0, i16::MAX.into());
                vec![shift(&arguments[0], frames.copysign(time) - time)]
            }
            Handle::Point => vec![shift(&arguments[1], across), shift(&arguments[2], down)],
            Handle::Value(item) => {
                let step = if self.before.written.channel == Channel::Scale { 0.05 } else { 1.0 };
                vec![shift(&arguments[1 + item], across * step)]
            }
            Handle::ColourByte(_) if across == 0.0 => vec![shift(&arguments[1], 0.0)],
            Handle::ColourByte(index) => {
                let mut bytes = (key.value[0] as i32).to_be_bytes();
                bytes[index] = (f64::from(bytes[index]) + across) as u8;
                vec![(arguments[1].places.clone(), format!("&H{:08X}", u32::from_be_bytes(bytes)))]
            }
        }
    }
}

fn buffer_mut(context: &mut Context) -> &mut Buffer {
    let document = &mut context.session.project.documents[context.code_document];
    document.content_mut().expect("the code editor shows a text")
}

/// Makes one step of undo, and leaves the cursor at a place of the new text.
pub fn replace(places: Range<usize>, new: &str, cursor: usize, context: &mut Context) {
    let buffer = buffer_mut(context);
    buffer.move_to(places.start);
    buffer.replace(places, new, EditKind::Tuning);
    buffer.move_to(cursor);
    context.session.begin_tuning();
}

/// Changes a statement, and keeps the cursor on it.
pub fn change(shown: &Shown, replacements: Vec<Replacement>, context: &mut Context) {
    let replacement = joined(buffer_mut(context).text(), replacements);
    let cursor = place_after(shown.written.call.start, &replacement);
    replace(replacement.0, &replacement.1, cursor, context);
}

impl AnimationEditor {
    /// Begins to drag a part of the chosen key.
    pub(super) fn begin_drag(
        &mut self,
        handle: Handle,
        (start, pixels_a_step): (Point, f64),
        shown: &Shown,
        context: &mut Context,
    ) {
        let buffer = buffer_mut(context);
        // Moving the cursor ends the last step of undo, so that each drag is a step of its own.
        buffer.move_to(shown.written.call.start);
        self.drag = Some(Drag {
            handle,
            key: self.chosen_key,
            before: shown.clone(),
            text: buffer.text().clone(),
            start,
            pixels_a_step,
            written: None,
            revision: buffer.revision(),
        });
    }

    pub(super) fn continue_drag(&mut self, ui: &mut Ui, context: &mut Context) {
        let Some(mut drag) = self.drag.take() else { return };
        // A key or an outside save has changed the text, so the statement may be elsewhere.
        let is_same_file = self.shown.is_some_and(|(file, _)| file == context.code_document);
        if !is_same_file || buffer(context).map(Buffer::revision) != Some(drag.revision) {
            return ui.end_drag();
        }
        if !ui.is_dragging() {
            return buffer_mut(context).move_to(drag.statement_start());
        }
        let (places, new) = joined(&drag.text, drag.replacements(ui.pointer()));
        let present = match &drag.written {
            Some((_, written)) => written.clone(),
            None => drag.text.slice(places.clone()).into(),
        };
        if new != present {
            let buffer = buffer_mut(context);
            let present_places = places.start..places.start + present.chars().count();
            buffer.replace(present_places, &new, EditKind::Tuning);
            drag.revision = buffer.revision();
            match drag.written.replace((places, new)) {
                Some(_) => context.session.continue_tuning(),
                None => context.session.begin_tuning(),
            }
        }
        self.drag = Some(drag);
    }

    pub(super) fn is_dragging(&self, handle: Handle) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.handle == handle)
    }

    /// The statement to fit the view to. That must not change its scale under the pointer.
    pub(super) fn steady<'a>(&'a self, handle: Handle, shown: &'a Shown) -> &'a Shown {
        self.drag.as_ref().filter(|drag| drag.handle == handle).map_or(shown, |drag| &drag.before)
    }
}
