//! The form that changes a map's size. Nothing is cut off until it is applied.

use super::MapEditor;
use crate::chips::bg::MAX_CELLS;
use crate::editors::map::points;
use crate::platform::{Area, Point};
use crate::studio::context::Context;
use crate::ui::{Button, Ui, theme};

pub struct Sizing {
    columns: i32,
    rows: i32,
    /// Where the present map stays in the new one: 0, 1 or 2 halves of the way across, and down.
    anchor: Point,
}

impl Sizing {
    pub fn new(map: Area) -> Sizing {
        Sizing { columns: map.width, rows: map.height, anchor: (0, 0) }
    }

    /// The cells that the map would have, in its present coordinates.
    pub fn area(&self, map: Area) -> Area {
        let x = (map.width - self.columns) * self.anchor.0 / 2;
        let y = (map.height - self.rows) * self.anchor.1 / 2;
        Area::new(x, y, self.columns, self.rows)
    }
}

impl MapEditor {
    pub(super) fn show_sizing(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        let Some(sizing) = &mut self.sizing else { return };
        let mut room = area.inset(ui.column, ui.column / 2);
        ui.label(&mut room.cut_top(ui.bar_height()), "The map's size, in tiles", theme::ACCENT);
        let mut row = room.cut_top(ui.bar_height());
        let most = MAX_CELLS as i32;
        sizing.columns =
            ui.number_field(&mut row, "width", sizing.columns, 1..=most).unwrap_or(sizing.columns);
        sizing.rows =
            ui.number_field(&mut row, "height", sizing.rows, 1..=most).unwrap_or(sizing.rows);

        let side = ui.line;
        let mut row = room.cut_top(3 * side + ui.column).inset(ui.column, ui.column / 2);
        let anchors = row.cut_left(3 * side + ui.column);
        for (x, y) in points(Area::new(0, 0, 3, 3)) {
            let place = Area::new(anchors.x + x * side, anchors.y + y * side, side, side);
            if ui.widget(&format!("anchor {x},{y}"), place).is_clicked() {
                sizing.anchor = (x, y);
            }
            ui.plate(
                place.inset(1, 1),
                if sizing.anchor == (x, y) { theme::ACCENT } else { theme::EDGE },
            );
        }
        ui.label(&mut row, "Where the present map stays", theme::DIM);

        let mut row = room.cut_top(ui.bar_height());
        if ui
            .button(&mut row, Button { key: "Enter", ..Button::toggle("Resize", true) })
            .is_clicked()
        {
            self.apply_sizing(context);
        }
        if let Some(cells) = self.selection.as_ref().map(|selection| selection.cells)
            && ui.button(&mut row, Button::new("Crop to the selection")).is_clicked()
        {
            self.resize(cells, context);
        }
        if ui.button(&mut row, Button { key: "Esc", ..Button::new("Cancel") }).is_clicked() {
            self.sizing = None;
        }
    }

    pub(super) fn apply_sizing(&mut self, context: &mut Context) {
        if let Some(sizing) = &self.sizing {
            self.resize(sizing.area(self.map(context).bounds()), context);
        }
    }

    fn resize(&mut self, cells: Area, context: &mut Context) {
        let numbering = self.numbering(context);
        if self.try_change(context, |map| map.resize(cells, numbering)).is_some() {
            self.sizing = None;
            self.selection = None;
            self.view.fit(self.pixel_bounds(context));
        }
    }
}
