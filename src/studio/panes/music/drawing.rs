//! Lays out and draws the roll: its ruler, piano, notes, velocities and scroll bar.

use std::rc::Rc;

use super::gestures::{Tool, is_at_end};
use super::view::{Grid, View};
use super::{MusicEditor, playback};
use crate::chips::sound::TimedNote;
use crate::editors::music::{BAR, BEAT, Refusal, Score, is_drum_kit, key_name};
use crate::platform::Area;
use crate::studio::context::Context;
use crate::ui::{Ui, mix, theme};

const COLOURS: [u32; 6] =
    [theme::BUILTIN, theme::STRING, theme::NUMBER, theme::KEYWORD, theme::LABEL, theme::ERROR];
const BLACK_KEYS: [u8; 5] = [1, 3, 6, 8, 10];
/// Lines of the grid that would be closer than this many pixels are left out.
const CLOSEST_LINES: i32 = 6;

pub fn channel_colour(channel: usize) -> u32 {
    COLOURS[channel % COLOURS.len()]
}

fn is_black(key: u8) -> bool {
    BLACK_KEYS.contains(&(key % 12))
}

impl MusicEditor {
    pub(super) fn show_roll(
        &mut self,
        ui: &mut Ui,
        mut area: Area,
        mut footer: Area,
        score: &Rc<Score>,
        context: &mut Context,
    ) {
        let has_drums = is_drum_kit(self.instrument(score));
        let mut margin = area.cut_left(if has_drums { 15 } else { 5 } * ui.column);
        let ruler = area.cut_top(ui.line);
        let scroll_bar = area.cut_bottom(ui.line * 2 / 3);
        let lane = area.cut_bottom((5 * ui.line / 2).min(area.height / 4));
        margin.cut_top(ruler.height);
        let piano = margin.cut_top(area.height);
        ui.label(
            &mut margin.cut_top(lane.height),
            if has_drums { " velocity" } else { " vel" },
            theme::FAINT,
        );

        let playhead = playback::place(score, context);
        if let Some(place) = playhead.filter(|_| !ui.is_dragging()) {
            self.view.reveal_tick(place);
        }
        self.follow_wheel(ui, area);
        self.show_scroll_bar(ui, scroll_bar, score);
        let row_height = if has_drums { ui.line } else { ui.line * 2 / 3 };
        let grid = self.view.lay_out(area, row_height, score.length);
        let responses = [ui.widget("notes", area), ui.widget("velocities", lane)];
        self.follow_pointer(responses, (grid, lane), score, context);
        let score = &self.score.clone().unwrap_or_else(|_| score.clone());

        self.show_ruler(&mut ui.within(ruler), ruler, grid, score, context);
        self.show_piano(&mut ui.within(piano), piano, grid, score, context);
        self.draw_grid(&mut ui.within(area), grid, score);
        self.draw_notes(&mut ui.within(area), grid, score, playhead);
        self.draw_velocities(&mut ui.within(lane), lane, grid, score);
        if responses[0].is_hovered {
            self.draw_hover(&mut ui.within(area), grid, score);
            let name = key_name(self.instrument(score), grid.key_at(ui.pointer().1));
            ui.label_right(&mut footer, &format!(" {name} "), theme::NUMBER);
        }
        let whole = Area { y: ruler.y, height: lane.bottom() - ruler.y, ..area };
        for (tick, colour) in [(Some(self.roll.cursor), theme::ACCENT), (playhead, theme::TEXT)] {
            if let Some(tick) = tick {
                ui.within(whole).fill(Area { x: grid.x_of(tick), width: 2, ..whole }, colour);
            }
        }
        self.draw_hint(ui, footer, score);
    }

    /// The wheel scrolls the keys, or the time if it turns above or below them.
    fn follow_wheel(&mut self, ui: &Ui, notes: Area) {
        let y = ui.pointer().1;
        if (notes.y..notes.bottom()).contains(&y) {
            self.view.middle_key -= ui.scrolled_lines();
        } else if y >= notes.y - ui.line {
            self.view.scroll_by(ui.scrolled_lines() * (self.view.ticks() / 24) as i32);
        }
    }

    fn show_scroll_bar(&mut self, ui: &mut Ui, area: Area, score: &Score) {
        let view = &mut self.view;
        let total = i64::from(View::last_first_tick(score.length) + view.ticks());
        let response = ui.widget("scroll bar", area);
        if let Some((x, _)) = response.drag {
            let middle = i64::from(x - area.x) * total / i64::from(area.width.max(1));
            let first = (middle - i64::from(view.ticks() / 2)).max(0) as u32;
            view.first_tick = first.min(View::last_first_tick(score.length));
        }
        let width_of = |ticks: u32| (i64::from(ticks) * i64::from(area.width) / total) as i32;
        let thumb =
            Area { x: area.x + width_of(view.first_tick), width: width_of(view.ticks()), ..area };
        ui.fill(area, theme::BAR);
        ui.plate(thumb.inset(0, 2), if response.is_hovered { theme::DIM } else { theme::EDGE });
    }

    fn show_ruler(
        &mut self,
        ui: &mut Ui,
        area: Area,
        grid: Grid,
        score: &Score,
        context: &mut Context,
    ) {
        let response = ui.widget("ruler", area);
        ui.tooltip(response, area, "Click to put the cursor here. The wheel scrolls");
        if let Some((x, _)) = response.drag {
            let value = self.roll.value;
            self.roll.put_cursor(value.snap(grid.tick_at(x) + value.grid() / 2).min(score.length));
            if response.is_clicked() && playback::place(score, context).is_some() {
                playback::play(score, self.roll.cursor, context);
            }
        }
        ui.fill(area, theme::BAR);
        if let Some(start) = score.loop_start {
            ui.fill(grid.span(start..score.length, area), theme::SELECTION);
        }
        let mark = grid.x_of(self.roll.play_start);
        for column in 0..area.height / 3 {
            let height = 2 * (area.height / 3 - column);
            ui.fill(Area { x: mark + column, width: 1, ..area }.centre(1, height), theme::ACCENT);
        }
        let bars_a_label = if grid.width_of(BAR) < 4 * ui.column { 4 } else { 1 };
        for tick in grid.visible_ticks().filter(|tick| tick % (bars_a_label * BAR) == 0) {
            ui.text(
                (grid.x_of(tick) + ui.column, area.y),
                &(tick / BAR + 1).to_string(),
                theme::DIM,
            );
        }
    }

    fn show_piano(
        &self,
        ui: &mut Ui,
        area: Area,
        grid: Grid,
        score: &Score,
        context: &mut Context,
    ) {
        let instrument = self.instrument(score);
        let response = ui.widget("piano", area);
        let pointed = grid.key_at(ui.pointer().1);
        if response.is_clicked() {
            playback::sound_note(self.roll.new_note(score, 0, pointed), instrument, context);
        }
        let typed_keys = 12 * (self.octave + 1)..12 * (self.octave + 2);
        let row_of = |key: u8| Area { x: area.x, width: area.width, ..grid.row(key) };
        for key in grid.visible_keys() {
            let mut row = row_of(key);
            if is_drum_kit(instrument) {
                ui.fill(row, if is_black(key) { theme::BAR } else { theme::RAISED });
            } else {
                ui.fill(row, theme::TEXT);
                if is_black(key) {
                    ui.fill(Area { width: row.width * 2 / 3, ..row }, theme::BAR);
                } else if matches!(key % 12, 0 | 5) {
                    ui.fill(row.clone().cut_bottom(1), theme::FAINT);
                }
            }
            if response.is_hovered && key == pointed {
                ui.tint(row, theme::ACCENT, 110);
            }
            if typed_keys.contains(&key) {
                ui.fill(row.cut_right(3), theme::ACCENT);
            }
        }
        // The names are taller than the keys, so they come after all of those.
        for key in grid.visible_keys() {
            let y = row_of(key).middle().1 - ui.line / 2;
            let name = key_name(instrument, key);
            if is_drum_kit(instrument) {
                ui.text((area.x + 2, y), &name, theme::DIM);
            } else if key % 12 == 0 {
                ui.text((area.right() - ui.text_width(&name) - 5, y + 1), &name, theme::BAR);
            }
        }
    }

    fn draw_grid(&self, ui: &mut Ui, grid: Grid, score: &Score) {
        let area = grid.area;
        for key in grid.visible_keys() {
            let mut row = grid.row(key);
            ui.fill(
                row,
                if is_black(key) { theme::PANEL } else { mix(theme::PANEL, theme::RAISED, 170) },
            );
            if matches!(key % 12, 0 | 5) {
                ui.fill(row.cut_bottom(1), if key % 12 == 0 { theme::EDGE } else { theme::PANEL });
            }
        }
        for (period, weight) in [(self.roll.value.grid(), 16), (BEAT, 24), (BAR, 70)] {
            if grid.width_of(period) < CLOSEST_LINES {
                continue;
            }
            for tick in grid.visible_ticks().filter(|tick| tick % period == 0) {
                ui.tint(Area { x: grid.x_of(tick), width: 1, ..area }, theme::DIM, weight);
            }
        }
        let end = grid.x_of(score.length);
        ui.tint(Area::new(end, area.y, area.right() - end, area.height), theme::BACKDROP, 170);
    }

    fn draw_notes(&self, ui: &mut Ui, grid: Grid, score: &Score, playhead: Option<u32>) {
        let current = &score.channels[self.roll.channel];
        let has_drums = is_drum_kit(current.instrument());
        // The other channels show faintly, for harmony. Drums and pitches do not help each other.
        for (number, channel) in score.channels.iter().enumerate() {
            let faint = match number == self.roll.channel {
                true => channel.repeated_notes(),
                false if is_drum_kit(channel.instrument()) == has_drums => &channel.played.notes,
                false => &[],
            };
            for &note in grid.visible_notes(faint) {
                ui.tint(grid.note_area(note).inset(0, 2), channel_colour(number), 60);
            }
        }
        let colour = channel_colour(self.roll.channel);
        for &note in grid.visible_notes(current.notes()) {
            let is_heard = playhead.is_some_and(|tick| (note.start..note.end()).contains(&tick));
            let is_selected = self.roll.is_selected(&note);
            let full = if is_heard || is_selected { theme::TEXT } else { colour };
            let area = grid.note_area(note);
            ui.fill(area, mix(theme::PANEL, full, 128 + note.velocity));
            if area.width > 3 {
                ui.outline(area, theme::BACKDROP);
            }
            if is_selected {
                ui.outline(area.inset(1, 1), colour);
            }
        }
        if let Some(area) = self.gesture.as_ref().and_then(|gesture| gesture.selection_box(grid)) {
            ui.tint(area, theme::ACCENT, 30);
            ui.outline(area, theme::ACCENT);
        }
    }

    /// Shows what a press would do: put a note here, or stretch this one.
    fn draw_hover(&self, ui: &mut Ui, grid: Grid, score: &Score) {
        let is_locked = score.channels[self.roll.channel].part.is_err();
        if self.gesture.is_some() || self.tool == Tool::Eraser || is_locked {
            return;
        }
        let (tick, key) = grid.place_at(ui.pointer());
        match self.roll.note_at(score, tick, key) {
            Some(note) if is_at_end(grid, note, ui.pointer().0) => {
                ui.fill(grid.note_area(note).cut_right(4), theme::ACCENT);
            }
            None if self.tool == Tool::Pencil => {
                let note = self.roll.new_note(score, self.roll.value.snap(tick), key);
                ui.outline(grid.note_area(note), channel_colour(self.roll.channel));
            }
            _ => {}
        }
    }

    fn draw_velocities(&self, ui: &mut Ui, lane: Area, grid: Grid, score: &Score) {
        ui.fill(lane, theme::BACKDROP);
        ui.fill(Area { height: 1, ..lane }, theme::EDGE);
        for note @ &TimedNote { start, velocity, .. } in grid.visible_notes(self.roll.notes(score))
        {
            let height = 2 + (lane.height - 4) * i32::from(velocity) / 127;
            let mut bar = grid.span(start..note.end(), lane).cut_bottom(height);
            bar.width = (bar.width - 1).max(1);
            let colour = if self.roll.is_selected(note) {
                theme::ACCENT
            } else {
                channel_colour(self.roll.channel)
            };
            ui.tint(bar, colour, 70);
            ui.fill(bar.cut_top(2), colour);
        }
    }

    fn draw_hint(&self, ui: &mut Ui, mut footer: Area, score: &Score) {
        let channel = self.roll.channel;
        if let Err(why) = score.channels[channel].part {
            let text = format!(" {}.", Refusal::Locked(channel, why));
            return ui.label(&mut footer, &text, theme::WARNING);
        }
        let hint = if self.roll.selection.is_empty() {
            " A to L type notes, Z and X change octave, Space plays."
        } else {
            " Arrows move and transpose. Ctrl+D repeats, Ctrl+C copies."
        };
        ui.label(&mut footer, hint, theme::DIM);
    }
}
