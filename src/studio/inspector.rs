//! The inspector: the frame's work, a chosen sprite, the pending calls and the variables.

use std::collections::VecDeque;

use super::browser::picture_of;
use super::editor::Spot;
use super::event::Point;
use super::layout::Pane;
use super::ui::{Area, Painter, Targets, mix, theme};
use crate::basic::{SLOTS, ValueView};
use crate::chips::animation::{Channel, Pair};
use crate::chips::sprites::{Outline, Sprite};
use crate::chips::video::Video;
use crate::machine::Machine;

const METER_FRAMES: usize = 120;
const MOST_CALLS: usize = 24;
const NAME_COLUMNS: i32 = 16;

#[derive(Clone)]
enum Target {
    HitBoxes,
    Source(Spot),
}

enum Row {
    Heading(String),
    Value(String, String),
    Call(String, Spot),
}

#[derive(Default)]
pub struct Inspector {
    hit_boxes: bool,
    /// The chosen sprite's screen and number.
    sprite: Option<(usize, usize)>,
    /// The share of its budget that each of the latest frames used.
    loads: VecDeque<f32>,
    scrolled: usize,
    targets: Targets<Target>,
}

impl Inspector {
    pub fn note_load(&mut self, share: f32) {
        self.loads.push_front(share);
        self.loads.truncate(METER_FRAMES);
    }

    pub fn scroll(&mut self, lines: i32) {
        self.scrolled = self.scrolled.saturating_add_signed(lines as isize);
    }

    /// Returns the place in the program that was clicked.
    pub fn press(&mut self, point: Point) -> Option<Spot> {
        match self.targets.at(point)? {
            Target::HitBoxes => self.hit_boxes ^= true,
            Target::Source(spot) => return Some(spot),
        }
        None
    }

    /// Chooses the frontmost sprite at a point of the composed picture, or none.
    pub fn pick(&mut self, video: &Video, (x, y): Point) {
        let hits = outlines(video).filter(|(screen, origin, outline)| {
            let point = [f64::from(x) + 0.5 - origin[0], f64::from(y) + 0.5 - origin[1]];
            video.screen_area(*screen).contains(x, y) && encloses(&outline.corners, point)
        });
        let front = hits.min_by(|(.., a), (.., b)| a.place.z.total_cmp(&b.place.z));
        self.sprite = front.map(|(screen, _, outline)| (screen, outline.number));
        self.scrolled = 0;
    }

    /// The hit boxes, and a frame around the chosen sprite, over one pane of the game.
    pub fn draw_marks(&self, painter: &mut Painter, pane: Pane, video: &Video) {
        let painter = &mut painter.within(pane.to);
        for (screen, [left, top], outline) in outlines(video) {
            let shown = |[x, y]: Pair| pane.to_window([left + x, top + y]);
            if let Some(corners) = outline.hit_box.filter(|_| self.hit_boxes) {
                let [(x, y), (right, bottom)] = corners.map(|corner| shown(corner.map(f64::from)));
                painter.outline(Area::new(x, y, right - x, bottom - y), theme::GOOD);
            }
            if self.sprite == Some((screen, outline.number)) {
                let corners = outline.corners.map(shown);
                (0..4).for_each(|at| {
                    painter.stroke(corners[at], corners[(at + 1) % 4], theme::ACCENT)
                });
                let (x, y) = shown(outline.place.position.map(f64::from));
                painter.fill(Area::new(x - 1, y - 1, 3, 3), theme::ERROR);
            }
        }
    }

    pub fn draw(&mut self, painter: &mut Painter, area: Area, machine: &Machine) {
        let painter = &mut painter.within(area);
        let (column, line) = (painter.column, painter.line);
        self.targets.clear();
        painter.fill(area, theme::PANEL);
        painter.outline(area, theme::BAR);
        let mut room = area.inset(column, column / 2);
        self.draw_meter(painter, &mut room);

        let video = &machine.hardware.video;
        let chosen = self.sprite.and_then(|(screen, number)| {
            let sprites = &video.screens[screen].sprites;
            Some((number, sprites.slot(number).filter(|_| sprites.is_used(number))?, sprites.page))
        });
        let mut rows = chosen.map_or(Vec::new(), |(number, sprite, _)| sprite_rows(number, sprite));
        program_rows(machine, &mut rows);
        let fitting = (room.height / line) as usize;
        self.scrolled = self.scrolled.min(rows.len().saturating_sub(fitting));
        let portrait = Area::new(room.right() - 3 * line, room.y + line, 3 * line, 3 * line);
        for row in rows.iter().skip(self.scrolled).take(fitting) {
            self.draw_row(painter, room.cut_top(line), row);
        }
        if let Some((_, Sprite { image, .. }, page)) = chosen.filter(|_| self.scrolled == 0) {
            let cell = Area::new(image.u.into(), image.v.into(), image.w.into(), image.h.into());
            painter.enlarged(&picture_of(&video.pages[page], cell), portrait);
        }
    }

    fn draw_meter(&mut self, painter: &mut Painter, room: &mut Area) {
        let mut bar = room.cut_top(painter.bar_height());
        let mut corner = bar.cut_right(11 * painter.column);
        self.targets
            .add(painter.button(&mut corner, "", "hit boxes", self.hit_boxes), Target::HitBoxes);
        let (now, peak) =
            (self.loads.front().unwrap_or(&0.0), self.loads.iter().copied().fold(0.0, f32::max));
        let colour = |load: f32| if load < 1.0 { theme::GOOD } else { theme::ERROR };
        painter.label(&mut bar, "WORK ", theme::KEYWORD);
        painter.label(&mut bar, &format!("{:6.2}%", now * 100.0), colour(*now));
        painter.label(&mut bar, &format!("  peak {:.2}%", peak * 100.0), theme::DIM);
        let mut chart = room.cut_top(painter.bar_height()).inset(0, 2);
        painter.fill(chart, theme::BAR);
        let width = (chart.width / METER_FRAMES as i32).max(1);
        for &load in &self.loads {
            let height = (load / peak * chart.height as f32).ceil() as i32;
            painter.fill(
                chart.cut_right(width).cut_bottom(height),
                mix(theme::BAR, colour(load), 150),
            );
        }
    }

    fn draw_row(&mut self, painter: &mut Painter, mut area: Area, row: &Row) {
        match row {
            Row::Heading(title) => {
                painter.label(&mut area, title, theme::KEYWORD);
                painter.fill(
                    area.inset(painter.column, 0).centre(area.width - painter.column, 1),
                    theme::EDGE,
                );
            }
            Row::Value(name, value) => {
                let width = (NAME_COLUMNS * painter.column)
                    .max(painter.text_width(name) + 2 * painter.column);
                painter.label(
                    &mut area.cut_left(width).inset(painter.column / 2, 0),
                    name,
                    theme::DIM,
                );
                let colour = if value.starts_with('"') { theme::STRING } else { theme::NUMBER };
                painter.label(&mut area, value, colour);
            }
            Row::Call(routine, spot) => {
                self.targets.add(area, Target::Source(spot.clone()));
                if painter.is_pointing_at(area) {
                    painter.plate(area, theme::RAISED);
                }
                painter.label_right(
                    &mut area,
                    &format!(" {}:{}", spot.file, spot.line + 1),
                    theme::BUILTIN,
                );
                painter.label(&mut area, routine, theme::TEXT);
            }
        }
    }
}

/// Each visible sprite's screen, where that screen starts in the picture, and the sprite's outline.
fn outlines(video: &Video) -> impl Iterator<Item = (usize, Pair, Outline)> {
    video.shown_screens().iter().enumerate().flat_map(|(index, screen)| {
        let area = video.screen_area(index);
        let is_visible = |it: &Outline| screen.sprites.slot(it.number).is_some_and(|it| it.visible);
        let visible = screen.sprites.outlines().into_iter().filter(is_visible);
        visible.map(move |outline| (index, [area.left.into(), area.top.into()], outline))
    })
}

/// Whether the point lies on the same side of all four edges.
fn encloses(corners: &[Pair; 4], [x, y]: Pair) -> bool {
    let sides = [0, 1, 2, 3].map(|at| {
        let ([x1, y1], [x2, y2]) = (corners[at], corners[(at + 1) % 4]);
        (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)
    });
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}

fn sprite_rows(number: usize, sprite: &Sprite) -> Vec<Row> {
    let numbers = |values: &[f64]| {
        let rounded = values.iter().map(|value| ((value * 100.0).round() / 100.0).to_string());
        rounded.collect::<Vec<_>>().join(", ")
    };
    let ([x, y], image, [across, down]) = (sprite.position, sprite.image, sprite.scale);
    let moving =
        Channel::ALL.into_iter().filter(|&it| sprite.animator.moving() >> it as u8 & 1 != 0);
    let animations: Vec<&str> = moving.map(Channel::name).collect();
    let hit_box =
        sprite.hit_box.map(|it| format!("{}x{}, mask &H{:X}", it.size[0], it.size[1], it.mask));
    let values = [
        ("x, y, z", Some(numbers(&[x, y, sprite.z.into()]))),
        ("template", Some(sprite.definition.to_string())),
        ("picture", Some(format!("{}x{} at {},{}", image.w, image.h, image.u, image.v))),
        ("angle, scale", Some(numbers(&[sprite.angle.into(), across.into(), down.into()]))),
        ("variables 0-3", Some(numbers(&sprite.variables[..4]))),
        ("variables 4-7", Some(numbers(&sprite.variables[4..]))),
        (
            "animations",
            Some(if animations.is_empty() { "none".into() } else { animations.join(" ") }),
        ),
        ("colour", (sprite.color != -1).then(|| format!("&H{:08X}", sprite.color))),
        ("hit box", hit_box),
        ("linked to", sprite.parent().map(|parent| parent.to_string())),
        ("callback", sprite.callback.as_ref().map(|name| name.to_string())),
    ];
    let values =
        values.into_iter().filter_map(|(name, value)| Some(Row::Value(name.into(), value?)));
    [Row::Heading(format!("SPRITE {number}"))].into_iter().chain(values).collect()
}

fn program_rows(machine: &Machine, rows: &mut Vec<Row>) {
    let value =
        |(name, shown): (std::rc::Rc<str>, ValueView)| Row::Value(name.to_string(), shown.text);
    rows.push(Row::Heading("CALLS".into()));
    for call in machine.vm.call_stack().take(MOST_CALLS) {
        let routine = call.location.routine.as_deref().unwrap_or("main program").to_owned();
        rows.push(Row::Call(routine, Spot::from(&call.location)));
        rows.extend(call.locals.into_iter().map(value));
    }
    for slot in 0..SLOTS {
        let mut globals: Vec<_> = machine.vm.globals(slot).collect();
        // Libraries keep their own names out of the way with an underscore.
        globals.sort_by_key(|(name, _)| name.starts_with('_'));
        if !globals.is_empty() {
            let title =
                if slot == 0 { "GLOBALS".into() } else { format!("GLOBALS OF SLOT {slot}") };
            rows.push(Row::Heading(title));
            rows.extend(globals.into_iter().map(value));
        }
    }
}
