//! The bars above the roll: the tune's, the channel's and the tools'.

use std::ops::RangeInclusive;

use super::drawing::channel_colour;
use super::gestures::Tool;
use super::{MusicEditor, playback};
use crate::editors::music::{BAR, MAX_LENGTH, NoteValue, Rhythm, Score, Setting, instrument_name};
use crate::platform::Area;
use crate::studio::context::Context;
use crate::ui::icons::{self, Icon};
use crate::ui::{Button, IconButton, Ui, theme};

const SLIDER_COLUMNS: i32 = 9;

const LOOP: Icon = [
    "......#...",
    ".#######..",
    "#.....#...",
    "#.........",
    "#........#",
    "#........#",
    ".........#",
    "...#.....#",
    "..#######.",
    "...#......",
];

/// Controls that flow from left to right, and then onto another row.
struct Flow<'a> {
    row: Area,
    below: &'a mut Area,
}

impl<'a> Flow<'a> {
    fn new(below: &'a mut Area) -> Self {
        Self { row: Area::default(), below }
    }

    /// The row, with at least this much room.
    fn room(&mut self, ui: &mut Ui, width: i32) -> &mut Area {
        ui.wrap_bar(&mut self.row, self.below, width);
        &mut self.row
    }

    fn icon(&mut self, ui: &mut Ui, button: IconButton) -> bool {
        let row = self.room(ui, ui.icon_side());
        ui.icon_button(row, button)
    }

    fn button(&mut self, ui: &mut Ui, button: Button) -> bool {
        let row = self.room(ui, ui.button_width(&button));
        ui.button(row, button).is_clicked()
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        label: &str,
        value: u32,
        range: RangeInclusive<i32>,
    ) -> Option<u32> {
        let row = self.room(ui, ui.number_field_width(label, &range));
        ui.number_field(row, label, value as i32, range).map(|value| value as u32)
    }

    fn slider(&mut self, ui: &mut Ui, label: &str, value: u16) -> Option<u16> {
        let text = format!(" {label} ");
        let width = SLIDER_COLUMNS * ui.column;
        let row = self.room(ui, ui.text_width(&text) + width);
        ui.label(row, &text, theme::DIM);
        ui.slider(label, row.cut_left(width), value.into(), 0..=127).map(|value| value as u16)
    }
}

impl MusicEditor {
    pub(super) fn show_tune_bar(
        &mut self,
        ui: &mut Ui,
        area: &mut Area,
        score: &Score,
        context: &mut Context,
    ) {
        let mut flow = Flow::new(area);
        let play = match playback::place(score, context) {
            Some(_) => IconButton::new("play", &icons::STOP, "Stop (Space)").lit_if(true),
            None => {
                IconButton::new("play", &icons::PLAY, "Play from the mark on the ruler (Space)")
            }
        };
        if flow.icon(ui, play) {
            playback::toggle(score, self.roll.play_start, context);
        }
        if let Some(tempo) = flow.number(ui, "tempo", score.tempo.into(), 1..=512) {
            self.apply(score.set_tempo(tempo as u16), context);
        }
        let bars = score.length.div_ceil(BAR);
        let most_bars = (MAX_LENGTH / BAR) as i32;
        if let Some(bars) = flow.number(ui, "bars", bars, 1..=most_bars) {
            self.apply(score.set_length(bars * BAR), context);
        }
        flow.row.cut_left(ui.column);
        let repeat = IconButton::new("loop", &LOOP, "Loop for ever, or play once");
        if flow.icon(ui, repeat.lit_if(score.loop_start.is_some())) {
            self.apply(score.set_loop_start(score.loop_start.is_none().then_some(0)), context);
        }
        if let Some(start) = score.loop_start
            && let Some(bar) = flow.number(ui, "from bar", start / BAR + 1, 1..=bars as i32)
        {
            self.apply(score.set_loop_start(Some((bar - 1) * BAR)), context);
        }
    }

    pub(super) fn show_channel_bar(
        &mut self,
        ui: &mut Ui,
        area: &mut Area,
        score: &Score,
        context: &mut Context,
    ) {
        let mut flow = Flow::new(area);
        let current = self.roll.channel;
        let is_listed = |number: &usize| *number == current || score.channels[*number].is_used();
        for number in (0..score.channels.len()).filter(is_listed) {
            let name = format!("channel {number}");
            let instrument = instrument_name(score.channels[number].instrument());
            let tooltip = format!("Channel {number}: {instrument} (Tab)");
            let title = number.to_string();
            let tab = Button {
                name: &name,
                tooltip: &tooltip,
                ..Button::toggle(&title, number == current)
            };
            let width = ui.button_width(&tab);
            let underline = Area { width, ..*flow.room(ui, width) }.inset(3, 1).cut_bottom(2);
            if flow.button(ui, tab) {
                self.turn_to_channel(number, score);
            }
            ui.fill(underline, channel_colour(number));
        }
        let add = Button {
            name: "add channel",
            tooltip: "Another channel, for chords or another instrument",
            ..Button::new("+")
        };
        if let Some(free) = (0..score.channels.len()).find(|number| !is_listed(number))
            && flow.button(ui, add)
        {
            self.turn_to_channel(free, score);
            self.toggle_instruments();
        }

        let title = format!("{} ▾", instrument_name(self.instrument(score)));
        let list = Button::toggle(&title, self.instruments.is_some());
        if flow
            .button(ui, Button { name: "instrument", tooltip: "Choose the instrument (I)", ..list })
        {
            self.toggle_instruments();
        }
        let Ok(part) = &score.channels[current].part else { return };
        for (label, setting) in [("volume", Setting::Volume), ("pan", Setting::Pan)] {
            if let Some(value) = flow.slider(ui, label, part.setting(setting)) {
                self.apply(score.set(current, setting, value), context);
            }
        }
    }

    pub(super) fn show_tool_bar(&mut self, ui: &mut Ui, area: &mut Area) {
        let mut flow = Flow::new(area);
        for (tool, name, icon, tooltip) in [
            (Tool::Pencil, "pencil", &icons::PENCIL, "Draw, move and stretch notes (B)"),
            (Tool::Select, "select", &icons::SELECT, "Select notes (M, or Shift+drag)"),
            (Tool::Eraser, "eraser", &icons::ERASER, "Erase notes (R, or the right button)"),
        ] {
            if flow.icon(ui, IconButton::new(name, icon, tooltip).lit_if(self.tool == tool)) {
                self.tool = tool;
            }
        }
        let value = &mut self.roll.value;
        for (key, division) in (1..).zip(NoteValue::DIVISIONS) {
            let title = if division == 1 { "1".to_owned() } else { format!("1/{division}") };
            let tooltip = format!("The length of new notes, in bars ({key})");
            let button = Button::toggle(&title, value.division == division);
            if flow.button(ui, Button { tooltip: &tooltip, ..button }) {
                value.division = division;
            }
        }
        for (rhythm, title, tooltip) in [
            (Rhythm::Dotted, "dot", "Half as long again (7)"),
            (Rhythm::Triplet, "trip", "Triplets: three in the time of two (8)"),
        ] {
            if flow.button(ui, Button { tooltip, ..Button::toggle(title, value.rhythm == rhythm) })
            {
                value.toggle(rhythm);
            }
        }
        let row = flow.room(ui, ui.text_width("  zoom") + 2 * ui.tab_width("+"));
        ui.label(row, "  zoom", theme::FAINT);
        if flow.button(ui, Button { name: "zoom out", tooltip: "Zoom out (-)", ..Button::new("-") })
        {
            self.view.zoom_out();
        }
        if flow.button(ui, Button { name: "zoom in", tooltip: "Zoom in (=)", ..Button::new("+") }) {
            self.view.zoom_in(self.roll.cursor);
        }
    }
}
