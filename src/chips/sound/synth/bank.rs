//! Finds the patch for an instrument, drum, effect or user wave, and keeps it for next time.

use super::patch::{Curve, Oscillator, Patch, PatchKind, PatchLayer};
use super::table::Wavetable;
use super::{MIDDLE_C, notation, vocal};
use crate::chips::sound::speech::Syllable;
use crate::chips::sound::wave::WAVE_RATE;
use crate::chips::sound::{SoundRom, Wave, rom};
use foldhash::HashMap;
use std::rc::Rc;

/// The instruments whose entries stand in for an undefined user wave, and for a voice of unknown sound.
const UNDEFINED_WAVE: u16 = 224;
const PLAIN_TONE: u16 = 300;

#[derive(Default)]
pub struct Bank {
    patches: HashMap<(PatchKind, u16), Option<Rc<Patch>>>,
    tables: HashMap<String, Rc<Wavetable>>,
    waves: HashMap<u16, (Rc<Wave>, Rc<Patch>)>,
}

impl Bank {
    /// What `@number` plays on a key, if anything.
    pub fn instrument(&mut self, rom: &SoundRom, number: u16, key: u8) -> Option<Rc<Patch>> {
        let key = u16::from(key);
        match number {
            130 if key >= 60 => None,
            128..=130 => self.drum(rom, (number - 128) * 100 + key.min(99)),
            265 | 267 => self.drum(rom, 100 + key.min(99)),
            366 if key < 60 => self.drum(rom, key),
            224..=255 => self.entry(rom, PatchKind::Instrument, UNDEFINED_WAVE),
            271..=277 => self.effect(rom, number - 271 + 16),
            371..=379 => self.effect(rom, number - 371 + 70),
            380..=405 => self.effect(rom, number - 380 + 79),
            406..=410 => self.effect(rom, number - 406 + 129),
            411 => self.effect(rom, 9),
            256..411 => self
                .entry(rom, PatchKind::Instrument, number)
                .or_else(|| self.entry(rom, PatchKind::Instrument, PLAIN_TONE)),
            _ => self.entry(rom, PatchKind::Instrument, number),
        }
    }

    /// A kit that lacks a drum borrows the standard kit's.
    pub fn drum(&mut self, rom: &SoundRom, number: u16) -> Option<Rc<Patch>> {
        self.entry(rom, PatchKind::Drum, number)
            .or_else(|| self.entry(rom, PatchKind::Drum, number % 100))
    }

    pub fn effect(&mut self, rom: &SoundRom, number: u16) -> Option<Rc<Patch>> {
        self.entry(rom, PatchKind::Effect, number)
    }

    fn entry(&mut self, rom: &SoundRom, kind: PatchKind, number: u16) -> Option<Rc<Patch>> {
        if let Some(known) = self.patches.get(&(kind, number)) {
            return known.clone();
        }
        let text = match kind {
            PatchKind::Instrument => rom.instruments,
            PatchKind::Drum => rom.drums,
            PatchKind::Effect => rom.effects,
        };
        let patch = rom::entry(text, number).map(|(heading, body)| {
            let parsed = notation::parse(self, rom, kind, heading, body);
            Rc::new(parsed.unwrap_or_else(|word| {
                panic!("cannot read \"{word}\" in the sound {number} {heading}")
            }))
        });
        self.patches.insert((kind, number), patch.clone());
        patch
    }

    /// Layers that name the same wave share its table.
    pub fn source(&mut self, name: &str, make: impl FnOnce() -> Wavetable) -> Oscillator {
        Oscillator::Wave(self.tables.entry(name.into()).or_insert_with(|| Rc::new(make())).clone())
    }

    pub fn saw(&mut self) -> Oscillator {
        self.source("saw", || Wavetable::shape(|phase| 1.0 - 2.0 * phase))
    }

    pub fn speech(&mut self, syllables: &[Syllable]) -> Rc<Patch> {
        plain(vocal::layers(syllables, self.saw()))
    }

    pub fn wave(&mut self, number: u16, wave: &Rc<Wave>) -> Rc<Patch> {
        if let Some((known, patch)) = self.waves.get(&number)
            && Rc::ptr_eq(known, wave)
        {
            return patch.clone();
        }
        let samples = wave.samples.iter().map(|&sample| f32::from(sample) / 128.0);
        let table = Wavetable::new(samples.collect(), 1.0);
        let octaves = (f32::from(MIDDLE_C) - f32::from(wave.reference_key)) / 12.0;
        let pitch = Curve::flat(libm::log2f(WAVE_RATE / wave.samples.len() as f32) + octaves);
        let patch =
            plain(vec![PatchLayer { pitch, ..PatchLayer::new(Oscillator::Wave(Rc::new(table))) }]);
        self.waves.insert(number, (wave.clone(), patch.clone()));
        patch
    }
}

fn plain(layers: Vec<PatchLayer>) -> Rc<Patch> {
    Rc::new(Patch { kind: PatchKind::Instrument, layers, release: 0.05, follow: 0.0 })
}
