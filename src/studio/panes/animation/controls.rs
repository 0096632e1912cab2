//! The buttons above the timeline, and the chosen key's numbers below it.

use super::editing::{Handle, change};
use super::{AnimationEditor, Shown};
use crate::chips::animation::{Channel, MAX_KEYS};
use crate::platform::Area;
use crate::studio::context::Context;
use crate::ui::{Button, Ui, theme};

/// How far the pointer moves for each step of a number.
const PIXELS_A_STEP: f64 = 4.0;
/// An expression is cut to this length.
const LONGEST_SHOWN: usize = 14;

fn value_names(channel: Channel) -> &'static [&'static str] {
    match channel {
        Channel::Position => &["x", "y"],
        Channel::Depth => &["depth"],
        Channel::ImageOrigin => &["u", "v"],
        Channel::Template => &["picture"],
        Channel::Angle => &["angle"],
        Channel::Scale => &["width", "height"],
        Channel::Color => &["A", "R", "G", "B"],
        Channel::Variable => &["value"],
    }
}

/// How a new key differs from the one before, so that it can be seen and taken hold of.
fn new_key_step(channel: Channel) -> [f64; 2] {
    match channel {
        Channel::Position => [16.0, 16.0],
        Channel::ImageOrigin => [16.0, 0.0],
        Channel::Template => [1.0, 0.0],
        Channel::Angle => [90.0, 0.0],
        Channel::Depth | Channel::Scale | Channel::Color | Channel::Variable => [0.0; 2],
    }
}

impl AnimationEditor {
    pub(super) fn show_transport(
        &mut self,
        ui: &mut Ui,
        mut bar: Area,
        shown: &Shown,
        context: &mut Context,
    ) {
        let Shown { written, keys, .. } = shown;
        let mut button = |title, is_on, tooltip| {
            ui.button(&mut bar, Button { tooltip, ..Button::toggle(title, is_on) }).is_clicked()
        };
        if button("play", !self.is_paused, "Play or pause the preview") {
            self.is_paused = !self.is_paused;
        }
        if button("loop", written.repeats_for_ever(), "Repeat for ever in the game") {
            change(shown, written.toggle_repeating(), context);
        }
        if keys.len() < MAX_KEYS && button("+ key", false, "Add a key after the chosen one") {
            change(shown, written.add_key(self.chosen_key, new_key_step(written.channel)), context);
            self.chosen_key += 1;
        } else if keys.len() > 1 && button("- key", false, "Delete the chosen key") {
            change(shown, written.remove_key(self.chosen_key), context);
        }
        ui.label_right(&mut bar, &format!("{}/{}  ", self.frame + 1, shown.length()), theme::FAINT);
    }

    pub(super) fn show_key(
        &mut self,
        ui: &mut Ui,
        room: &mut Area,
        shown: &Shown,
        context: &mut Context,
    ) {
        // A key that was added in this pass is not in the statement as it was read.
        let index = self.chosen_key.min(shown.keys.len() - 1);
        let arguments = &shown.written.keys[index];
        let mut row = room.cut_top(ui.bar_height());
        ui.label(&mut row, &format!("key {} ", index + 1), theme::TEXT);
        if shown.is_time_known[index] {
            let frames = shown.frames_of(index).to_string();
            self.show_number(ui, &mut row, ("frames", &frames, Handle::Time), shown, context);
        } else {
            let time = &arguments[0].text;
            ui.label(&mut row, &format!("takes {time:.LONGEST_SHOWN$} "), theme::DIM);
        }
        let tooltip = "Slide to the value, or jump there and wait";
        let slide = Button { tooltip, ..Button::toggle("slide", shown.keys[index].time < 0) };
        if ui.button(&mut row, slide).is_clicked() {
            change(shown, vec![(arguments[0].places.clone(), arguments[0].negated())], context);
        }

        let mut row = room.cut_top(ui.bar_height());
        let channel = shown.written.channel;
        for (item, name) in value_names(channel).iter().enumerate() {
            let (text, handle) = if channel == Channel::Color {
                let bytes = (shown.keys[index].value[0] as i32).to_be_bytes();
                (format!("{:02X}", bytes[item]), Handle::ColourByte(item))
            } else {
                (format!("{:.LONGEST_SHOWN$}", arguments[1 + item].text), Handle::Value(item))
            };
            self.show_number(ui, &mut row, (name, &text, handle), shown, context);
        }
        let hint = match channel {
            Channel::Position => "Drag a point, a key's end or a number.",
            _ => "Drag a key's end or a number.",
        };
        ui.label(&mut room.cut_top(ui.line), hint, theme::FAINT);
    }

    /// A number that is dragged sideways, as in the code editor's footer.
    fn show_number(
        &mut self,
        ui: &mut Ui,
        row: &mut Area,
        (name, text, handle): (&str, &str, Handle),
        shown: &Shown,
        context: &mut Context,
    ) {
        ui.label(row, &format!("{name} "), theme::DIM);
        let title = format!("◀ {text} ▶");
        let area = row.cut_left(ui.text_width(&title) + ui.column);
        row.cut_left(ui.column);
        let response = ui.widget(name, area);
        let is_lit = response.is_hovered || self.is_dragging(handle);
        ui.plate(area.inset(0, 3), if is_lit { theme::SELECTION } else { theme::EDGE });
        ui.label_centred(area, &title, theme::NUMBER);
        if let Some(press) = response.click() {
            let is_byte = matches!(handle, Handle::ColourByte(_));
            let pixels_a_step = if is_byte { 1.0 } else { PIXELS_A_STEP };
            self.begin_drag(handle, (press.at, pixels_a_step), shown, context);
        }
    }
}
