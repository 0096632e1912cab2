//! The timeline: a ruler to scrub along, and a block for each key, whose end can be dragged.

use super::editing::Handle;
use super::{AnimationEditor, Shown};
use crate::chips::animation::Channel;
use crate::platform::Area;
use crate::studio::context::Context;
use crate::ui::{Ui, theme};

/// The keys take this share of the width, which leaves room to drag the last one longer.
const SHARE_USED: f64 = 0.85;
const TICK_FRAMES: [i32; 8] = [1, 5, 10, 30, 60, 300, 3600, 216_000];

impl AnimationEditor {
    pub(super) fn show_timeline(
        &mut self,
        ui: &mut Ui,
        area: Area,
        shown: &Shown,
        context: &mut Context,
    ) {
        let ui = &mut ui.within(area);
        let length = self.steady(Handle::End, shown).length();
        let pixels_a_frame = f64::from(area.width.max(1)) * SHARE_USED / f64::from(length);
        let x_of = |frame: i32| area.x + (f64::from(frame) * pixels_a_frame).min(1e5) as i32;
        let mut track = area;
        let ruler = track.cut_top(ui.line);
        ui.fill(area, theme::BAR);

        let is_roomy = |&frames: &i32| x_of(frames) - area.x >= 5 * ui.column;
        let tick = TICK_FRAMES.into_iter().find(is_roomy).unwrap_or(length);
        for frame in (0..=length).step_by(tick as usize) {
            ui.fill(Area { x: x_of(frame), width: 1, ..ruler }, theme::EDGE);
            ui.text((x_of(frame) + 3, ruler.y), &frame.to_string(), theme::FAINT);
        }
        if let Some((x, _)) = ui.widget("ruler", ruler).drag {
            let frame = (f64::from(x - area.x) / pixels_a_frame) as i32;
            self.frame = frame.clamp(0, shown.length() - 1);
            self.is_paused = true;
        }

        let blocks = Vec::from_iter((0..shown.keys.len()).map(|key| {
            let (left, right) = (x_of(shown.start_of(key)), x_of(shown.start_of(key + 1)));
            Area::new(left, track.y + 2, right - left, track.height - 4)
        }));
        for (key, &block) in blocks.iter().enumerate() {
            if ui.widget(&format!("key {}", key + 1), block).is_clicked() {
                self.chosen_key = key;
                self.frame = shown.start_of(key + 1) - 1;
            }
            self.draw_block(&mut ui.within(block), block, key, shown);
        }
        for (key, block) in blocks.into_iter().enumerate().filter(|it| shown.is_time_known[it.0]) {
            let grip = Area { x: block.right() - ui.column / 2, width: ui.column, ..block };
            let response = ui.widget(&format!("end {}", key + 1), grip);
            let is_lit = response.is_hovered || response.drag.is_some();
            ui.plate(grip.inset(1, 4), if is_lit { theme::ACCENT } else { theme::DIM });
            if let Some(press) = response.click() {
                self.chosen_key = key;
                self.begin_drag(Handle::End, (press.at, pixels_a_frame), shown, context);
            }
        }
        let playhead = (x_of(self.frame) + x_of(self.frame + 1)) / 2;
        ui.fill(Area { x: playhead, width: 1, ..area }, theme::ERROR);
    }

    /// A slope stands for a key that slides, and a level line for one that jumps and holds.
    fn draw_block(&self, ui: &mut Ui, block: Area, key: usize, shown: &Shown) {
        let fill = if key == self.chosen_key { theme::SELECTION } else { theme::RAISED };
        ui.plate(block.inset(1, 0), fill);
        let mut inside = block.inset(ui.column / 2 + 1, 2);
        let shape = inside.cut_bottom(inside.height - ui.line);
        if shown.written.channel == Channel::Color {
            ui.fill(shape, shown.keys[key].value[0] as i32 as u32 & 0xFF_FFFF);
        }
        let start_y = if shown.keys[key].time < 0 { shape.bottom() - 1 } else { shape.y };
        let end_x = shape.right().min(shape.x + 4000);
        ui.stroke((shape.x, start_y), (end_x, shape.y), theme::BUILTIN);
        let values = shown.written.keys[key][1..].iter().map(|value| &*value.text);
        ui.label(&mut inside, &Vec::from_iter(values).join(","), theme::TEXT);
    }
}
