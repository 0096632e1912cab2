//! The settings of an effect, and the sound that they make.

use std::fmt::Write;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::chips::sound::render_effect;
use crate::rom::SOUNDS;

#[derive(Debug, Clone, Copy, PartialEq, Display, VariantArray, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Waveform {
    Square,
    Pulse,
    Saw,
    Triangle,
    Sine,
    Noise,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub wave: Waveform,
    /// A key number, 60 being middle C.
    pub pitch: i32,
    /// Semitones that the pitch moves in the whole sound.
    pub slide: i32,
    /// How many notes follow each other, and the semitones between them.
    pub notes: i32,
    pub step: i32,
    /// In hundredths of a second.
    pub length: i32,
    /// The rest are in per cent.
    pub attack: i32,
    pub hold: i32,
    pub wobble: i32,
    pub brightness: i32,
    pub volume: i32,
}

/// One number of a recipe.
pub struct Slider {
    pub name: &'static str,
    pub help: &'static str,
    pub range: RangeInclusive<i32>,
    /// How far "vary" may move it.
    pub variation: i32,
    pub value: fn(&mut Recipe) -> &mut i32,
}

#[rustfmt::skip]
pub const SLIDERS: [Slider; 10] = [
    Slider { name: "pitch", help: "The first note: 60 is middle C", range: 24..=108, variation: 4, value: |it| &mut it.pitch },
    Slider { name: "slide", help: "Semitones that it falls or rises", range: -60..=60, variation: 5, value: |it| &mut it.slide },
    Slider { name: "notes", help: "Notes that follow each other", range: 1..=8, variation: 0, value: |it| &mut it.notes },
    Slider { name: "step", help: "Semitones between notes, if there are several", range: -12..=12, variation: 2, value: |it| &mut it.step },
    Slider { name: "length", help: "Hundredths of a second", range: 2..=200, variation: 4, value: |it| &mut it.length },
    Slider { name: "attack", help: "How slowly it starts", range: 0..=100, variation: 4, value: |it| &mut it.attack },
    Slider { name: "hold", help: "How long it stays loud", range: 0..=100, variation: 12, value: |it| &mut it.hold },
    Slider { name: "wobble", help: "Vibrato", range: 0..=100, variation: 8, value: |it| &mut it.wobble },
    Slider { name: "brightness", help: "Muffled or sharp", range: 0..=100, variation: 8, value: |it| &mut it.brightness },
    Slider { name: "volume", help: "The height of the loudest sample", range: 0..=100, variation: 0, value: |it| &mut it.volume },
];

const PLAIN: Recipe = Recipe {
    wave: Waveform::Square,
    pitch: 72,
    slide: 0,
    notes: 1,
    step: 4,
    length: 20,
    attack: 0,
    hold: 40,
    wobble: 0,
    brightness: 80,
    volume: 70,
};

#[rustfmt::skip]
pub const PRESETS: [(&str, Recipe); 9] = {
    use Waveform::*;
    [
        ("jump", Recipe { wave: Pulse, pitch: 57, slide: 22, length: 22, ..PLAIN }),
        ("coin", Recipe { wave: Pulse, pitch: 84, notes: 2, step: 7, length: 32, hold: 30, ..PLAIN }),
        ("laser", Recipe { wave: Saw, pitch: 96, slide: -40, hold: 20, brightness: 90, ..PLAIN }),
        ("explosion", Recipe { wave: Noise, pitch: 66, slide: -34, length: 75, hold: 15, brightness: 65, volume: 90, ..PLAIN }),
        ("hit", Recipe { wave: Noise, pitch: 76, slide: -44, length: 14, hold: 15, ..PLAIN }),
        ("power-up", Recipe { pitch: 64, notes: 6, length: 55, hold: 65, wobble: 10, ..PLAIN }),
        ("lose", Recipe { wave: Triangle, pitch: 67, slide: -4, notes: 4, step: -3, length: 95, hold: 60, wobble: 25, ..PLAIN }),
        ("blip", Recipe { pitch: 81, length: 6, hold: 70, ..PLAIN }),
        ("splash", Recipe { wave: Noise, pitch: 92, slide: 8, length: 45, attack: 25, hold: 5, brightness: 60, ..PLAIN }),
    ]
};

impl Slider {
    pub fn get(&self, mut recipe: Recipe) -> i32 {
        *(self.value)(&mut recipe)
    }

    pub fn set(&self, recipe: &mut Recipe, value: i32) {
        *(self.value)(recipe) = value.clamp(*self.range.start(), *self.range.end());
    }
}

impl Recipe {
    pub(super) fn is_in_range(self) -> bool {
        SLIDERS.iter().all(|slider| slider.range.contains(&slider.get(self)))
    }

    /// A sound of the same kind, with each setting moved a little by chance.
    pub fn varied(mut self, seed: u64) -> Self {
        for slider in &SLIDERS {
            let chance = xxhash_rust::xxh3::xxh3_64_with_seed(slider.name.as_bytes(), seed);
            let change = (chance % (2 * slider.variation as u64 + 1)) as i32 - slider.variation;
            // What is switched off stays off: a coin that slides is no longer a coin.
            let value = slider.get(self);
            if value != 0 {
                slider.set(&mut self, value + change);
            }
        }
        self
    }

    /// One channel of samples, from the console's synthesiser.
    pub fn samples(self) -> Vec<i16> {
        let layer = format!(
            "{} hz={} level={} vibrato=14,{} lp={}",
            self.source(),
            self.pitch_curve(),
            self.level_curve(),
            3.0 * fraction(self.wobble),
            200.0 * libm::exp2f(6.3 * fraction(self.brightness)),
        );
        let samples = render_effect(&SOUNDS, &layer, self.seconds()).expect("a valid layer");
        let peak = samples.iter().fold(1e-6_f32, |peak, sample| peak.max(sample.abs()));
        let gain = fraction(self.volume) * f32::from(i16::MAX) / peak;
        samples.iter().map(|sample| (sample * gain) as i16).collect()
    }

    fn seconds(self) -> f32 {
        fraction(self.length)
    }

    fn source(self) -> &'static str {
        match self.wave {
            Waveform::Square => "square",
            Waveform::Pulse => "pulse=.25",
            Waveform::Saw => "saw",
            Waveform::Triangle => "triangle",
            Waveform::Sine => "sine",
            Waveform::Noise => "crunch",
        }
    }

    /// The last note lasts three times as long as the others, so that it rings.
    fn pitch_curve(self) -> String {
        let note_seconds = self.seconds() / (self.notes + 2) as f32;
        // Noise takes a new value once a cycle, and needs many of those to sound like noise.
        let a_hertz = if self.wave == Waveform::Noise { 7040.0 } else { 440.0 };
        let mut curve = String::new();
        for note in 0..self.notes {
            let is_last = note + 1 == self.notes;
            let end = if is_last { self.seconds() } else { (note + 1) as f32 * note_seconds };
            for time in [note as f32 * note_seconds, end] {
                let slid = self.slide as f32 * time / self.seconds();
                let key = ((self.pitch + note * self.step) as f32 + slid).clamp(12.0, 127.0);
                let _ = write!(curve, ",{time}:{}", a_hertz * libm::exp2f((key - 69.0) / 12.0));
            }
        }
        curve.split_off(1)
    }

    /// It ends in silence a little before the file does, so that there is no click.
    fn level_curve(self) -> String {
        let end = self.seconds() - 0.004;
        let risen = 0.8 * end * fraction(self.attack);
        let held = risen + 0.9 * (end - risen) * fraction(self.hold);
        format!("0,{risen}:1,{held}:1,{}:.3,{end}:0", (held + end) / 2.0)
    }
}

fn fraction(hundredths: i32) -> f32 {
    hundredths as f32 / 100.0
}
