//! The ways to choose a colour: the palette, the picture's own colours, and three sliders.

use super::view::{chequer, pixel_colour};
use crate::editors::history::History;
use crate::editors::paint::Bitmap;
use crate::editors::paint::pixel::{self, CLEAR, Pixel};
use crate::platform::Area;
use crate::ui::{Ui, theme};

pub const SWATCHES_ACROSS: usize = 8;
const OWN_ROWS: usize = 3;
const MOST_LEVEL: i32 = 31;

/// Red, green and blue from 0 to 31: greys, and then eight hues from dark to light. The swatch
/// for transparent comes before them.
#[rustfmt::skip]
const PALETTE: [[u8; 3]; 39] = [
                  [0, 0, 0],    [4, 4, 7],    [9, 9, 13],   [14, 15, 18], [20, 21, 23], [26, 27, 28], [31, 31, 31],
    [12, 2, 6],   [9, 5, 4],    [15, 10, 2],  [2, 9, 6],    [1, 9, 12],   [3, 4, 14],   [8, 3, 13],   [13, 3, 11],
    [22, 4, 6],   [17, 9, 5],   [24, 17, 3],  [4, 16, 7],   [2, 16, 18],  [5, 10, 24],  [14, 7, 22],  [23, 6, 17],
    [30, 8, 7],   [30, 15, 4],  [31, 26, 6],  [10, 24, 8],  [5, 24, 24],  [8, 18, 31],  [20, 13, 30], [30, 13, 22],
    [31, 19, 17], [31, 24, 17], [31, 31, 19], [22, 30, 14], [19, 31, 28], [19, 26, 31], [26, 22, 31], [31, 23, 27],
];

pub struct Colours {
    pub chosen: Pixel,
    /// The picture's commonest colours, and its revision when they were counted.
    own: Vec<Pixel>,
    counted: Option<u64>,
}

impl Default for Colours {
    fn default() -> Self {
        Self { chosen: pixel::from_levels([31; 3]), own: Vec::new(), counted: None }
    }
}

pub fn swatch_side(ui: &Ui) -> i32 {
    ui.line + 3
}

/// The colour as a program writes it.
pub fn describe(colour: Pixel) -> String {
    let [red, green, blue] = pixel::levels(colour).map(|level| level << 3);
    pixel::shown(colour).map_or("transparent".into(), |_| format!("RGB({red},{green},{blue})"))
}

fn draw_swatch(ui: &mut Ui, area: Area, colour: Pixel) {
    let mut right = area;
    let left = right.cut_left(area.width / 2);
    for (x, mut half) in (0..).zip([left, right]) {
        ui.fill(half.cut_top(area.height / 2), pixel_colour(colour, chequer((x, 0))));
        ui.fill(half, pixel_colour(colour, chequer((x, 1))));
    }
}

impl Colours {
    /// Returns whether a colour is chosen in this pass.
    pub fn show(&mut self, ui: &mut Ui, room: &mut Area, picture: &History<Bitmap>) -> bool {
        if self.counted != Some(picture.revision()) && !ui.is_dragging() {
            self.own = picture.get().commonest_colours(OWN_ROWS * SWATCHES_ACROSS);
            self.counted = Some(picture.revision());
        }
        let side = swatch_side(ui);
        let palette = Vec::from_iter([CLEAR].into_iter().chain(PALETTE.map(pixel::from_levels)));
        let area = room.cut_top((palette.len() / SWATCHES_ACROSS) as i32 * side);
        let from_palette = self.show_swatches(ui, area, "colour", &palette);

        let mut row = room.cut_top(ui.bar_height());
        draw_swatch(ui, row.cut_left(side).centre(side - 2, side - 2), self.chosen);
        ui.label(&mut row, &format!(" {}", describe(self.chosen)), theme::TEXT);
        let mixed = self.show_sliders(ui, room);

        ui.label(&mut room.cut_top(ui.bar_height()), "In this picture", theme::FAINT);
        let area = room.cut_top(OWN_ROWS as i32 * side);
        let from_picture = self.show_swatches(ui, area, "own colour", &self.own);

        let chosen = from_palette.or(mixed).or(from_picture);
        self.chosen = chosen.unwrap_or(self.chosen);
        chosen.is_some()
    }

    fn show_swatches(
        &self,
        ui: &mut Ui,
        mut area: Area,
        name: &str,
        colours: &[Pixel],
    ) -> Option<Pixel> {
        let side = swatch_side(ui);
        let mut clicked = None;
        let mut row = Area::default();
        for (index, &colour) in colours.iter().enumerate() {
            if index % SWATCHES_ACROSS == 0 {
                row = area.cut_top(side);
            }
            let swatch = row.cut_left(side);
            let response = ui.widget(&format!("{name} {index}"), swatch);
            draw_swatch(ui, swatch.inset(1, 1), colour);
            if colour == self.chosen {
                ui.outline(swatch, theme::TEXT);
                ui.outline(swatch.inset(1, 1), theme::TEXT);
                ui.outline(swatch.inset(2, 2), theme::BACKDROP);
            }
            if response.is_hovered {
                ui.tooltip(response, swatch, &describe(colour));
            }
            if response.is_clicked() {
                clicked = Some(colour);
            }
        }
        clicked
    }

    /// Each slider shows the colours that it would give.
    fn show_sliders(&self, ui: &mut Ui, room: &mut Area) -> Option<Pixel> {
        let levels = pixel::levels(self.chosen);
        let mut mixed = None;
        for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
            let with_level = |level: i32| {
                let mut levels = levels;
                levels[channel] = level as u8;
                pixel::from_levels(levels)
            };
            let mut row = room.cut_top(ui.line);
            ui.label(&mut row, &name[..1].to_uppercase(), theme::DIM);
            ui.label_right(&mut row, &format!("{:2}", levels[channel]), theme::DIM);
            let row = row.inset(ui.column / 2, 0);
            let (knob, moved) = ui.slide(name, row, levels[channel].into(), 0..=MOST_LEVEL);
            let mut track = row.inset(0, 4);
            for level in 0..=MOST_LEVEL {
                let step = track.cut_left(track.width / (MOST_LEVEL + 1 - level));
                ui.fill(step, pixel_colour(with_level(level), theme::PANEL));
            }
            ui.plate(knob, theme::BACKDROP);
            ui.plate(knob.inset(2, 0), theme::TEXT);
            mixed = mixed.or(moved.map(with_level));
        }
        mixed
    }
}
