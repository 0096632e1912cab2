//! The Animation editor: the SPANIM or BGANIM at the code editor's cursor, as a preview and a
//! timeline. It has no document of its own, since all that it changes is that statement's text.

mod controls;
mod editing;
mod preview;
mod starters;
mod timeline;

use foldhash::HashMap;

use super::{Dock, Pane, PaneKind, code};
use crate::analysis::animation::{WrittenAnimation, animation_call_at};
use crate::analysis::arguments::Argument;
use crate::chips::animation::{Channel, Keyframe};
use crate::chips::sprites::Sprite;
use crate::platform::{Area, Point};
use crate::session::{Deadline, SessionEvent};
use crate::studio::context::{Context, Request};
use crate::text::Buffer;
use crate::ui::{Button, Ui, theme};
use editing::Drag;

/// The time that the preview gives a key whose own the program has yet to work out.
const GUESSED_FRAMES: f64 = 30.0;
/// The lines that the timeline and the controls take.
const CONTROL_LINES: i32 = 9;

pub static KIND: PaneKind = PaneKind {
    name: "animation",
    title: "",
    help: "animation editor",
    keys: &["Ctrl+I"],
    own_keys: &[],
    dock: Dock::Spare,
    create: || Box::<AnimationEditor>::default(),
};

#[derive(Default)]
struct AnimationEditor {
    /// The document and the line of the statement that shows.
    shown: Option<(usize, usize)>,
    /// What its expressions were worth in the game when it was first shown.
    values: HashMap<String, Option<f64>>,
    /// The sprite that the preview moves, as it was then.
    sprite: Option<Sprite>,
    chosen_key: usize,
    /// The frame that the preview is at, from 0.
    frame: i32,
    is_paused: bool,
    drag: Option<Drag>,
}

/// A statement, with numbers for all its keys.
#[derive(Clone)]
struct Shown {
    written: WrittenAnimation,
    keys: Vec<Keyframe>,
    /// For each key, whether its time is more than a guess.
    is_time_known: Vec<bool>,
}

impl Shown {
    fn frames_of(&self, key: usize) -> i32 {
        self.keys[key].time.unsigned_abs().into()
    }

    /// The frame at which a key starts. One past the last key gives the whole length.
    fn start_of(&self, key: usize) -> i32 {
        (0..key).map(|earlier| self.frames_of(earlier)).sum()
    }

    fn length(&self) -> i32 {
        self.start_of(self.keys.len())
    }
}

/// The program that the code editor shows.
fn buffer(context: &Context) -> Option<&Buffer> {
    let project = &context.session.project;
    let document = project.documents.get(context.code_document)?;
    document.content().filter(|_| project.is_code(&document.name))
}

fn evaluate(expression: &str, context: &Context) -> Option<f64> {
    context.session.evaluate(expression).ok()?.parse().ok().filter(|it: &f64| it.is_finite())
}

impl AnimationEditor {
    fn value(&mut self, argument: &Argument, context: &Context) -> Option<f64> {
        let Some(base) = &argument.base else { return Some(argument.offset) };
        let value = self.values.entry(base.clone()).or_insert_with(|| evaluate(base, context));
        Some((*value)? + argument.offset)
    }

    fn resolve(&mut self, written: WrittenAnimation, context: &Context) -> Shown {
        let mut keys = Vec::new();
        let mut is_time_known = Vec::new();
        // A value that is not known is taken to change nothing.
        let neutral = match written.channel {
            Channel::Color => -1.0,
            Channel::Scale if !written.is_relative => 1.0,
            _ => 0.0,
        };
        for key in &written.keys {
            // A DEF's own variable has no value outside it, and so is not known either.
            let time = self.value(&key[0], context).filter(|time| time.abs() >= 1.0);
            let guess = if key[0].text.starts_with('-') { -GUESSED_FRAMES } else { GUESSED_FRAMES };
            let mut value = [0.0; 2];
            for (item, argument) in value.iter_mut().zip(&key[1..]) {
                *item = self.value(argument, context).unwrap_or(neutral + argument.offset);
            }
            value = match written.channel {
                Channel::Color => [f64::from(value[0] as i64 as i32), 0.0],
                _ => value.map(|item| item.clamp(i16::MIN.into(), i16::MAX.into())),
            };
            keys.push(Keyframe { time: time.unwrap_or(guess) as i16, value });
            is_time_known.push(time.is_some());
        }
        Shown { written, keys, is_time_known }
    }

    /// The statement at the cursor, or the one being dragged, whose keys may lie elsewhere.
    fn read_statement(&mut self, context: &Context) -> Option<Result<Shown, String>> {
        let buffer = buffer(context)?;
        let place = self.drag.as_ref().map_or(buffer.cursor(), Drag::statement_start);
        let call = animation_call_at(buffer.text(), place)?;
        let shown = Some((context.code_document, buffer.text().char_to_line(place)));
        if self.shown != shown {
            *self = Self { shown, drag: self.drag.take(), ..Self::default() };
        }
        Some(WrittenAnimation::read(buffer.text(), call).map(|it| self.resolve(it, context)))
    }

    fn show_statement(&mut self, ui: &mut Ui, mut room: Area, context: &mut Context) {
        self.continue_drag(ui, context);
        let mut clear_of_corner = Area { width: (room.width - 2 * ui.column).max(0), ..room };
        let shown = match self.read_statement(context) {
            None => return starters::show(ui, clear_of_corner, context),
            Some(Err(reason)) => return ui.paragraph(&mut clear_of_corner, &reason, theme::DIM),
            Some(Ok(shown)) => shown,
        };
        self.chosen_key = self.chosen_key.min(shown.keys.len() - 1);
        self.frame %= shown.length();

        let stage = match room.width > 2 * room.height {
            true => room.cut_left((room.width * 2 / 5).min(room.height * 2)),
            false => room.cut_top((room.height - CONTROL_LINES * ui.line).min(room.width * 3 / 5)),
        };
        self.show_preview(&mut ui.within(stage), stage, &shown, context);
        let mut room = room.inset(ui.column / 2, 2);
        self.show_transport(ui, room.cut_top(ui.bar_height()), &shown, context);
        self.show_timeline(ui, room.cut_top(3 * ui.line), &shown, context);
        self.show_key(ui, &mut room, &shown, context);
    }
}

impl Pane for AnimationEditor {
    fn show(&mut self, ui: &mut Ui, area: Area, context: &mut Context) {
        ui.fill(area, theme::PANEL);
        ui.outline(area, theme::BAR);
        let room = area.inset(ui.column, ui.column / 2);
        let mut corner = Area { height: ui.line, ..area.inset(0, 2) }.cut_right(3 * ui.column);
        let close = Button { name: "close", tooltip: "Close", ..Button::new("×") };
        self.show_statement(ui, room, context);
        if ui.button(&mut corner, close).is_clicked() {
            context.request(Request::Close(&KIND));
        }
    }

    fn game_clicked(&mut self, pixel: Point, context: &mut Context) {
        let video = &context.session.machine().hardware.video;
        if let Some(id) = video.sprite_at(pixel) {
            self.sprite = video.screens[id.screen].sprites.slot(id.number).cloned();
        }
    }

    fn opened(&mut self, context: &mut Context) {
        self.shown = None;
        context.request(Request::Open(&code::KIND));
    }

    fn tick(&mut self, _: &Deadline, _: &mut Context) {
        self.frame = self.frame.saturating_add((!self.is_paused).into());
    }

    fn observe(&mut self, event: &SessionEvent, _: &mut Context) {
        if let SessionEvent::Opened = event {
            *self = Self::default();
        }
    }
}
