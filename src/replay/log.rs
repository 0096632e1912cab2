//! Everything that was done to a machine: each frame's input, and what came between frames.

use std::rc::Rc;

use super::format::{Action, Cue, Replay, TYPED_LIMIT};
use crate::basic::{CR, LF};
use crate::cart::Store;
use crate::chips::input::{BUTTONS, Input, TOUCH_AREA};
use crate::live::{Edit, Inputs};

#[derive(Clone, Default)]
pub struct Log {
    /// Each input that differs from the one before, with its frame. What was typed lasts one frame.
    changes: Rc<Vec<(u64, Input)>>,
    /// Each event, with the number of frames that came before it.
    events: Vec<(u64, Event)>,
    frames: u64,
}

#[derive(Clone)]
pub enum Event {
    /// A line from the prompt. It is the only event that a replay file can hold.
    Do(String),
    /// A live edit.
    Edit(Rc<Edit>),
    /// New files, which the machine reads from now on. Its running code stays as it is.
    Reload(Rc<Store>),
    /// An edit that was dropped to save memory. The timeline no longer goes back to before it.
    ForgottenEdit,
}

impl Log {
    /// The inputs and `do` lines of a replay.
    pub fn of(replay: &Replay) -> Self {
        let mut log = Self { frames: replay.frames(), ..Self::default() };
        for (_, Cue { first: frame, action, .. }) in replay.cues() {
            match action {
                _ if *frame >= log.frames => break,
                Action::Buttons(buttons) => log.change(*frame).buttons = *buttons,
                Action::Stick(x, y) => log.change(*frame).stick = (*x, *y),
                Action::StickEx(x, y) => log.change(*frame).stick_ex = (*x, *y),
                Action::Touch(touch) => log.change(*frame).touch = *touch,
                Action::Type(typed) => log.change(*frame).typed.extend(typed),
                Action::Do(statement) => log.events.push((frame + 1, Event::Do(statement.clone()))),
                _ => {}
            }
        }
        log
    }

    /// The input of a frame, to be changed. No later frame may have been changed yet.
    fn change(&mut self, frame: u64) -> &mut Input {
        let input = self.input(frame);
        let changes = Rc::make_mut(&mut self.changes);
        if changes.last().is_none_or(|(last, _)| *last < frame) {
            changes.push((frame, input));
        }
        let last = changes.len() - 1;
        &mut changes[last].1
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// Past the end, whatever was held stays held.
    pub fn input(&self, frame: u64) -> Input {
        let count = self.changes.partition_point(|(changed, _)| *changed <= frame);
        match self.changes[..count].last() {
            Some((changed, input)) if *changed == frame => input.clone(),
            Some((_, input)) => Input { typed: Vec::new(), ..*input },
            None => Input::default(),
        }
    }

    /// The inputs as they are now, for work that outlives a borrow of the log.
    pub(super) fn inputs(&self) -> Inputs {
        let log = Log { changes: self.changes.clone(), ..Log::default() };
        Rc::new(move |frame| log.input(frame))
    }

    pub fn edits(&self) -> impl DoubleEndedIterator<Item = &Edit> {
        self.events.iter().filter_map(|(_, event)| match event {
            Event::Edit(edit) => Some(&**edit),
            Event::Do(_) | Event::Reload(_) | Event::ForgottenEdit => None,
        })
    }

    pub fn events(&self) -> &[(u64, Event)] {
        &self.events
    }

    /// Whether anything is typed in this frame or a later one.
    pub fn types_from(&self, frame: u64) -> bool {
        self.changes.iter().any(|(at, input)| *at >= frame && !input.typed.is_empty())
    }

    pub fn without_edits(&self) -> Self {
        let mut log = self.clone();
        log.events.retain(|(_, event)| matches!(event, Event::Do(_)));
        log
    }

    /// Adds a frame. Its input is brought within what a replay file can say.
    pub fn push_input(&mut self, input: &Input) {
        let tilt = |axis: f64| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) + 0.0 };
        let input = Input {
            buttons: BUTTONS.iter().map(|(_, bit)| input.buttons & bit).sum(),
            stick: (tilt(input.stick.0), tilt(input.stick.1)),
            stick_ex: (tilt(input.stick_ex.0), tilt(input.stick_ex.1)),
            touch: input
                .touch
                .map(|(x, y)| (x.clamp(0, TOUCH_AREA.right), y.clamp(0, TOUCH_AREA.bottom))),
            typed: input
                .typed
                .iter()
                .take(TYPED_LIMIT)
                .map(|&unit| if unit == LF { CR } else { unit })
                .collect(),
        };
        if input != self.input(self.frames) {
            Rc::make_mut(&mut self.changes).push((self.frames, input));
        }
        self.frames += 1;
    }

    pub fn push_event(&mut self, event: Event) {
        self.events.push((self.frames, event));
    }

    /// Makes an edit the event with this index. Of the later events, only the `do` lines stay.
    pub(super) fn insert_edit(&mut self, index: usize, after_frames: u64, edit: Rc<Edit>) {
        let later = self.events.split_off(index);
        self.events.push((after_frames, Event::Edit(edit)));
        self.events.extend(later.into_iter().filter(|(_, event)| matches!(event, Event::Do(_))));
    }

    /// How many of the first events must be forgotten for the edits to take at most so much memory.
    pub(super) fn events_beyond(&self, most_bytes: usize) -> usize {
        let mut bytes = 0;
        for (index, (_, event)) in self.events.iter().enumerate().rev() {
            if let Event::Edit(edit) = event {
                bytes += edit.bytes();
            }
            if bytes > most_bytes {
                return index + 1;
            }
        }
        0
    }

    /// Forgets the edits among so many of the first events.
    pub(super) fn forget_edits(&mut self, count: usize) {
        for (_, event) in &mut self.events[..count] {
            if let Event::Edit(_) = event {
                *event = Event::ForgottenEdit;
            }
        }
    }

    /// Makes the log last this many frames, by dropping later ones or by holding the last input.
    pub fn set_frames(&mut self, frames: u64) {
        let count = self.changes.partition_point(|(frame, _)| *frame < frames);
        if count < self.changes.len() {
            Rc::make_mut(&mut self.changes).truncate(count);
        }
        self.events.truncate(self.events.partition_point(|(after, _)| *after <= frames));
        self.frames = frames;
    }

    /// The lines of a replay that holds this log, without its edits. The inputs come first.
    pub fn cues(&self) -> Vec<Cue> {
        let mut cues = Vec::new();
        let mut before = &Input::default();
        for (frame, now) in self.changes.iter() {
            let actions = [
                (now.buttons != before.buttons, Action::Buttons(now.buttons)),
                (now.stick != before.stick, Action::Stick(now.stick.0, now.stick.1)),
                (now.stick_ex != before.stick_ex, Action::StickEx(now.stick_ex.0, now.stick_ex.1)),
                (now.touch != before.touch, Action::Touch(now.touch)),
                (!now.typed.is_empty(), Action::Type(now.typed.clone())),
            ];
            let changed = actions.into_iter().filter(|(changed, _)| *changed);
            cues.extend(changed.map(|(_, action)| Cue::at(*frame, action)));
            before = now;
        }
        for (after, event) in &self.events {
            if let Event::Do(statement) = event {
                cues.push(Cue::at(after - 1, Action::Do(statement.clone())));
            }
        }
        cues
    }
}
