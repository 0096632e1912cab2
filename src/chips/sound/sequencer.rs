//! Plays a tune's steps in time. It counts in whole numbers, so no tempo drifts.

use super::event::{Modulation, Note, NoteChange, NoteControls};
use super::mml::{MAX_NESTING, MmlValue, Slide, Tune, TuneStep, WrittenNote};
use super::{FRAME_SAMPLES, SAMPLE_RATE};
use std::rc::Rc;

/// A tick lasts 1.25 / tempo seconds. Time is counted in samples times the tempo, and in those
/// units every tick has this length.
const TICK: i64 = SAMPLE_RATE as i64 * 5 / 4;
const NEVER: u64 = u64::MAX;

#[derive(Debug, Clone)]
pub struct Sequencer {
    pub tune: Rc<Tune>,
    pub shared: Shared,
    channels: Vec<ChannelPlayer>,
    /// The next tick at which a channel has something to do, and the time until it.
    due: u64,
    wait: i64,
}

/// What the channels of a track have in common.
#[derive(Debug, Clone)]
pub struct Shared {
    pub variables: [i32; 8],
    tempo: i64,
}

impl Sequencer {
    pub fn new(tune: Rc<Tune>) -> Self {
        let channels = vec![ChannelPlayer::new(); tune.channels.len()];
        Self { tune, shared: Shared { variables: [-1; 8], tempo: 120 }, channels, due: 0, wait: 0 }
    }

    /// Plays one frame, giving each change with its sample and channel. False once the tune has ended.
    pub fn play_frame(&mut self, mut emit: impl FnMut(u16, u8, NoteChange)) -> bool {
        let mut left = FRAME_SAMPLES as i64;
        while self.wait <= (left - 1) * self.shared.tempo {
            let samples = (self.wait + self.shared.tempo - 1).max(0) / self.shared.tempo;
            self.wait -= samples * self.shared.tempo;
            left -= samples;
            let at = (FRAME_SAMPLES as i64 - left) as u16;
            if !self.play_due_tick(|channel, change| emit(at, channel, change)) {
                return false;
            }
        }
        self.wait -= left * self.shared.tempo;
        true
    }

    /// A tune about to play a tick, with no key down. `None` if it has ended by then.
    pub fn at_tick(tune: Rc<Tune>, tick: u32) -> Option<Self> {
        let mut sequencer = Self::new(tune);
        while sequencer.due < u64::from(tick) {
            if !sequencer.play_due_tick(|_, _| {}) {
                return None;
            }
        }
        sequencer.wait -= i64::from(tick) * TICK;
        sequencer.lift_keys();
        Some(sequencer)
    }

    /// The first tick that has not been played.
    pub fn next_tick(&self) -> u64 {
        self.due.saturating_sub((self.wait.max(0) / TICK) as u64)
    }

    /// The next tick at which a channel has something to do.
    pub fn due_tick(&self) -> u64 {
        self.due
    }

    pub fn tempo(&self) -> u16 {
        self.shared.tempo as u16
    }

    /// Advances the channels that are due next. False once the tune has ended.
    pub fn play_due_tick(&mut self, mut emit: impl FnMut(u8, NoteChange)) -> bool {
        let now = std::mem::replace(&mut self.due, NEVER);
        for (number, (channel, steps)) in
            (0..).zip(self.channels.iter_mut().zip(&self.tune.channels))
        {
            if channel.due == now {
                channel.advance(steps, &mut self.shared, &mut |change| emit(number, change));
            }
            self.due = self.due.min(channel.due);
        }
        if self.due == NEVER {
            return false;
        }
        self.wait += (self.due - now) as i64 * TICK;
        true
    }

    /// Another tune, at the beat that this one has reached. `None` if it has ended by then.
    pub fn at_same_beat(&self, tune: Rc<Tune>) -> Option<Self> {
        let mut other = Self::new(tune);
        other.shared.variables = self.shared.variables;
        other.wait = self.wait - self.due as i64 * TICK;
        while other.wait < self.wait.min(0) {
            if !other.play_due_tick(|_, _| {}) {
                return None;
            }
        }
        Some(other)
    }

    fn lift_keys(&mut self) {
        for channel in &mut self.channels {
            channel.held = None;
        }
    }

    /// The notes whose keys are down, with their channels.
    pub fn held_notes(&self) -> impl Iterator<Item = (u8, Note)> {
        (0..).zip(&self.channels).filter_map(|(number, channel)| Some((number, channel.held?)))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.channels[..])
    }
}

#[derive(Debug, Clone)]
struct ChannelPlayer {
    next_step: usize,
    due: u64,
    /// The part of the last note that follows its key-off.
    ticks_after_gate: u16,
    held: Option<Note>,
    tied: bool,
    /// The settings for the next key-on.
    settings: Note,
    last_modulation: Option<Modulation>,
    /// Passes finished by the repeat at each depth.
    passes: [u16; MAX_NESTING],
}

impl ChannelPlayer {
    fn new() -> Self {
        Self {
            next_step: 0,
            due: 0,
            ticks_after_gate: 0,
            held: None,
            tied: false,
            settings: Note {
                key: 0,
                instrument: 0,
                envelope: None,
                controls: NoteControls::default(),
            },
            last_modulation: None,
            passes: [0; MAX_NESTING],
        }
    }

    /// Runs steps until one takes time.
    fn advance(
        &mut self,
        steps: &[TuneStep],
        shared: &mut Shared,
        emit: &mut impl FnMut(NoteChange),
    ) {
        if !self.tied {
            self.key_off(emit);
        }
        if self.ticks_after_gate > 0 {
            self.due += u64::from(std::mem::take(&mut self.ticks_after_gate));
            return;
        }
        while let Some(step) = steps.get(self.next_step) {
            self.next_step += 1;
            let byte = |operand: MmlValue| operand.read(&shared.variables, 0..=127) as u8;
            let controls = &mut self.settings.controls;
            match *step {
                TuneStep::Note(ref note) => return self.play(note, shared, emit),
                TuneStep::Rest { ticks } => {
                    self.due += u64::from(ticks);
                    return;
                }
                TuneStep::Repeat { start, depth, count } => {
                    let count = count.read(&shared.variables, 0..=65535) as u16;
                    let passes = &mut self.passes[usize::from(depth)];
                    *passes = passes.saturating_add(1);
                    if count == 0 || *passes < count {
                        self.next_step = start;
                        self.key_off(emit);
                    } else {
                        *passes = 0;
                    }
                }
                TuneStep::Tempo(tempo) => {
                    shared.tempo = tempo.read(&shared.variables, 1..=512).into()
                }
                TuneStep::Instrument(number) => {
                    self.settings.instrument = number.read(&shared.variables, 0..=511) as u16
                }
                TuneStep::Volume(volume) => controls.volume = byte(volume),
                TuneStep::Pan(pan) => controls.pan = byte(pan),
                TuneStep::Detune(detune) => {
                    controls.detune = detune.read(&shared.variables, -128..=127) as i8
                }
                TuneStep::Envelope(envelope) => {
                    self.settings.envelope = envelope.map(|parts| parts.map(byte))
                }
                TuneStep::Modulation(swing, settings) => {
                    self.last_modulation = Some(Modulation { swing, settings: settings.map(byte) });
                    controls.modulation = self.last_modulation;
                }
                TuneStep::Modulate(on) => controls.modulation = self.last_modulation.filter(|_| on),
                TuneStep::Assign { variable, value } => {
                    shared.variables[usize::from(variable)] =
                        value.read(&shared.variables, 0..=255);
                }
            }
        }
        self.due = NEVER;
    }

    fn play(&mut self, written: &WrittenNote, shared: &Shared, emit: &mut impl FnMut(NoteChange)) {
        let byte = |operand: MmlValue| operand.read(&shared.variables, 0..=127) as u8;
        let mut note = Note { key: byte(written.key), ..self.settings };
        note.controls.velocity = byte(written.velocity);
        if let Some(held) = self.held {
            note.instrument = held.instrument;
            note.envelope = held.envelope;
            let key = (written.slide != Slide::Passing).then_some(note.key);
            emit(NoteChange::Tie(key, note.controls));
        } else {
            emit(NoteChange::KeyOn(note));
        }
        if let Slide::To { key, ticks } = written.slide {
            let samples = u32::try_from(i64::from(ticks) * TICK / shared.tempo).unwrap_or(u32::MAX);
            emit(NoteChange::Slide { key: byte(key), samples });
        }
        self.held = Some(note);
        self.tied = written.tied;
        let gate = if written.tied { written.ticks } else { written.gate };
        self.due += u64::from(gate);
        self.ticks_after_gate = written.ticks - gate;
    }

    fn key_off(&mut self, emit: &mut impl FnMut(NoteChange)) {
        if self.held.take().is_some() {
            emit(NoteChange::KeyOff);
        }
    }
}
