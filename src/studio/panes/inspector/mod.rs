//! The inspector: the frame's work, a chosen sprite, the pending calls and the variables.

mod rows;

use std::collections::VecDeque;

use super::assets::page_image;
use super::{Dock, Pane, PaneKind};
use crate::chips::animation::Pair;
use crate::chips::picking::SpriteId;
use crate::chips::sprites::Sprite;
use crate::chips::video::Video;
use crate::platform::{Area, Point, Viewport};
use crate::session::SessionEvent;
use crate::studio::context::{Context, Request};
use crate::ui::screens::Screens;
use crate::ui::{Button, Ui, mix, theme};
use rows::{Row, program_rows, sprite_rows};

const METER_FRAMES: usize = 120;
const NAME_COLUMNS: i32 = 16;

pub static KIND: PaneKind = PaneKind {
    name: "inspector",
    title: "inspect",
    help: "inspector",
    keys: &["F3"],
    own_keys: &[],
    dock: Dock::Spare,
    create: || Box::<Inspector>::default(),
};

#[derive(Default)]
struct Inspector {
    shows_hit_boxes: bool,
    sprite: Option<SpriteId>,
    /// The share of its budget that each of the latest frames used, newest first.
    loads: VecDeque<f32>,
    scrolled_lines: i32,
}

impl Pane for Inspector {
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        ui.outline(area, theme::BAR);
        let mut room = area.inset(ui.column, ui.column / 2);
        self.show_meter(ui, &mut room);

        let ui = &mut ui.within(room);
        let machine = context.session.shown_machine();
        let video = &machine.hardware.video;
        let chosen = self.sprite.and_then(|SpriteId { screen, number }| {
            let sprites = &video.screens[screen].sprites;
            Some((number, sprites.slot(number).filter(|_| sprites.is_used(number))?, sprites.page))
        });
        let mut rows = chosen.map_or(Vec::new(), |(number, sprite, _)| sprite_rows(number, sprite));
        program_rows(&context.session, &mut rows);
        let mut content =
            ui.scroll_area(room, rows.len() as i32 * ui.line, &mut self.scrolled_lines);
        if let Some((_, Sprite { image, .. }, page)) = chosen {
            let side = 3 * ui.line;
            let portrait = Area::new(content.right() - side, content.y + ui.line, side, side);
            let cell = Area::new(image.u.into(), image.v.into(), image.w.into(), image.h.into());
            page_image(ui, portrait, &video.pages[page], cell);
        }
        for (index, row) in rows.iter().enumerate() {
            let area = content.cut_top(ui.line);
            if !area.intersect(room).is_empty() {
                show_row(ui, area, index, row, context);
            }
        }
    }

    fn show_over_game(&mut self, ui: &mut Ui, screens: Screens, context: &mut Context) {
        let video = &context.session.shown_machine().hardware.video;
        for viewport in screens.viewports() {
            self.draw_marks(&mut ui.within(viewport.to), viewport, video);
        }
    }

    fn game_clicked(&mut self, pixel: Point, context: &mut Context) {
        self.sprite = context.session.shown_machine().hardware.video.sprite_at(pixel);
        self.scrolled_lines = 0;
    }

    fn observe(&mut self, event: &SessionEvent, context: &mut Context) {
        match event {
            SessionEvent::Opened => *self = Self::default(),
            SessionEvent::FrameRan(load) => {
                self.loads.push_front(*load);
                self.loads.truncate(METER_FRAMES);
            }
            SessionEvent::ProgramStopped(_) => context.request(Request::Show(&KIND)),
            _ => {}
        }
    }
}

impl Inspector {
    /// The hit boxes, and a frame around the chosen sprite.
    fn draw_marks(&self, ui: &mut Ui, viewport: Viewport, video: &Video) {
        for (id, [left, top], outline) in video.sprite_outlines() {
            let shown = |[x, y]: Pair| viewport.to_window([left + x, top + y]);
            if let Some(corners) = outline.hit_box.filter(|_| self.shows_hit_boxes) {
                let [(x, y), (right, bottom)] = corners.map(|corner| shown(corner.map(f64::from)));
                ui.outline(Area::new(x, y, right - x, bottom - y), theme::GOOD);
            }
            if self.sprite == Some(id) {
                let corners = outline.corners.map(shown);
                for corner in 0..4 {
                    ui.stroke(corners[corner], corners[(corner + 1) % 4], theme::ACCENT);
                }
                let (x, y) = shown(outline.place.position.map(f64::from));
                ui.fill(Area::new(x - 1, y - 1, 3, 3), theme::ERROR);
            }
        }
    }

    fn show_meter(&mut self, ui: &mut Ui, room: &mut Area) {
        let mut bar = room.cut_top(ui.bar_height());
        if ui.button_right(&mut bar, Button::toggle("hit boxes", self.shows_hit_boxes)).is_clicked()
        {
            self.shows_hit_boxes = !self.shows_hit_boxes;
        }
        let now = self.loads.front().copied().unwrap_or(0.0);
        let peak = self.loads.iter().copied().fold(0.0, f32::max);
        let colour = |load: f32| if load < 1.0 { theme::GOOD } else { theme::ERROR };
        ui.label(&mut bar, "WORK ", theme::KEYWORD);
        ui.label(&mut bar, &format!("{:6.2}%", now * 100.0), colour(now));
        ui.label(&mut bar, &format!("  peak {:.2}%", peak * 100.0), theme::DIM);

        let mut chart = room.cut_top(ui.bar_height()).inset(0, 2);
        ui.fill(chart, theme::BAR);
        let width = (chart.width / METER_FRAMES as i32).max(1);
        for &load in &self.loads {
            let height = (load / peak * chart.height as f32).ceil() as i32;
            ui.fill(chart.cut_right(width).cut_bottom(height), mix(theme::BAR, colour(load), 150));
        }
    }
}

fn show_row(ui: &mut Ui, mut area: Area, index: usize, row: &Row, context: &mut Context) {
    match row {
        Row::Heading(title) => {
            ui.label(&mut area, title, theme::KEYWORD);
            ui.fill(area.inset(ui.column, 0).centre(area.width - ui.column, 1), theme::EDGE);
        }
        Row::Value(name, value) => show_value(ui, area, name, value),
        Row::Global(name, value) => {
            let shown = context.session.shown_machine().vm.view(*value);
            show_value(ui, area, name, &shown.text);
        }
        Row::Call(routine, position) => {
            let response = ui.widget(&format!("row {index}"), area);
            if response.is_hovered {
                ui.plate(area, theme::RAISED);
            }
            if response.is_clicked() {
                context.request(Request::Reveal(position.clone()));
            }
            let place = format!(" {}:{}", position.file, position.line + 1);
            ui.label_right(&mut area, &place, theme::BUILTIN);
            ui.label(&mut area, routine, theme::TEXT);
        }
    }
}

fn show_value(ui: &mut Ui, mut area: Area, name: &str, value: &str) {
    let width = (NAME_COLUMNS * ui.column).max(ui.text_width(name) + 2 * ui.column);
    ui.label(&mut area.cut_left(width).inset(ui.column / 2, 0), name, theme::DIM);
    let colour = if value.starts_with('"') { theme::STRING } else { theme::NUMBER };
    ui.label(&mut area, value, colour);
}
