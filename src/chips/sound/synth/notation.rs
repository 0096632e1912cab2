//! Reads the text in which the ROM's instruments, drums and effects are written: see `docs/sound-rom.md`.

use super::bank::Bank;
use super::filter::Pass;
use super::patch::{
    Curve, MIDDLE_C_HERTZ, Modulator, Oscillator, Patch, PatchKind, PatchLayer, Shaping, Wobble,
};
use super::table::Wavetable;
use super::{FRAME_SAMPLES, MIDDLE_C, RATE, vocal};
use crate::chips::sound::event::{Note, NoteChange};
use crate::chips::sound::mml::CHANNELS;
use crate::chips::sound::sequencer::Sequencer;
use crate::chips::sound::{SoundRom, Tune, speech};
use libm::log2f;
use std::rc::Rc;

/// A phrase that loops is cut off here.
const MAX_PHRASE_FRAMES: usize = 600;

/// The error is the word that could not be read.
pub fn parse<'a>(
    bank: &mut Bank,
    rom: &SoundRom,
    kind: PatchKind,
    heading: &'a str,
    body: &'a str,
) -> Result<Patch, &'a str> {
    let (release, follow) = match kind {
        PatchKind::Instrument => (0.2, 0.6),
        PatchKind::Drum => (f32::INFINITY, 1.0),
        PatchKind::Effect => (0.4, 1.0),
    };
    let mut patch = Patch { kind, layers: Vec::new(), release, follow };
    for line in body.lines().map(str::trim) {
        if let Some(mml) = line.strip_prefix("mml ") {
            patch.layers.extend(phrase(bank, rom, mml));
            continue;
        }
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        let mut layers = source(bank, rom, first).ok_or(first)?;
        for word in words {
            layers = apply(word, layers).ok_or(word)?;
        }
        patch.layers.extend(layers);
    }
    for word in heading.split_once(':').unwrap_or_default().1.split_whitespace() {
        match split(word) {
            ("release", value) => patch.release = value.parse().or(Err(word))?,
            ("follow", value) => patch.follow = value.parse().or(Err(word))?,
            _ => patch.layers = apply(word, patch.layers).ok_or(word)?,
        }
    }
    Ok(patch)
}

fn split(word: &str) -> (&str, &str) {
    word.split_once('=').unwrap_or((word, ""))
}

fn source(bank: &mut Bank, rom: &SoundRom, word: &str) -> Option<Vec<PatchLayer>> {
    let (name, value) = split(word);
    let source = match name {
        "sine" => bank.source(word, || Wavetable::partials(&[1.0])),
        "triangle" => bank.source(word, || {
            Wavetable::shape(|phase| 4.0 * ((phase + 0.75) % 1.0 - 0.5).abs() - 1.0)
        }),
        "saw" => bank.saw(),
        "square" | "pulse" => {
            let duty = if name == "square" { 0.5 } else { value.parse().ok()? };
            bank.source(word, || Wavetable::shape(|phase| if phase < duty { 1.0 } else { -1.0 }))
        }
        "partials" => {
            numbers(value).map(|levels| bank.source(word, || Wavetable::partials(&levels)))?
        }
        "metal" => bank.source(word, Wavetable::metal),
        "noise" => Oscillator::Noise,
        "crunch" => Oscillator::Crunch,
        "say" => return Some(vocal::layers(&speech::syllables(value), bank.saw())),
        "instrument" => {
            return bank
                .instrument(rom, value.parse().ok()?, MIDDLE_C)
                .map(|patch| borrowed_layers(&patch));
        }
        "drum" => return bank.drum(rom, value.parse().ok()?).map(|patch| borrowed_layers(&patch)),
        "effect" => {
            return bank.effect(rom, value.parse().ok()?).map(|patch| borrowed_layers(&patch));
        }
        _ => return None,
    };
    Some(vec![PatchLayer::new(source)])
}

/// Another patch's layers, which keep its release in case they are given a gate.
fn borrowed_layers(patch: &Patch) -> Vec<PatchLayer> {
    let release =
        |layer: &PatchLayer| if layer.gate.is_finite() { layer.release } else { patch.release };
    let copy = |layer: &PatchLayer| PatchLayer { release: release(layer), ..layer.clone() };
    patch.layers.iter().map(copy).collect()
}

/// The layers of every note of some MML. Only keys, instruments, lengths and V count.
fn phrase(bank: &mut Bank, rom: &SoundRom, mml: &str) -> Vec<PatchLayer> {
    let mut sequencer = Sequencer::new(Rc::new(Tune::built_in(mml)));
    let mut held: [Option<(Note, f32)>; CHANNELS] = [None; CHANNELS];
    let mut notes = Vec::new();
    for frame in 0..MAX_PHRASE_FRAMES {
        let goes_on = sequencer.play_frame(|at, channel, change| {
            let now = (frame * FRAME_SAMPLES + usize::from(at)) as f32 / RATE;
            match change {
                NoteChange::KeyOn(note) => held[usize::from(channel)] = Some((note, now)),
                NoteChange::KeyOff => {
                    notes.extend(held[usize::from(channel)].map(|(note, start)| (note, start, now)))
                }
                _ => {}
            }
        });
        if !goes_on {
            break;
        }
    }
    let mut layers = Vec::new();
    for (note, start, end) in notes {
        let Some(patch) = bank.instrument(rom, note.instrument, note.key) else { continue };
        let semitones = if patch.kind == PatchKind::Drum {
            0.0
        } else {
            f32::from(note.key) - f32::from(MIDDLE_C)
        };
        let level = f32::from(note.controls.velocity) / 127.0;
        layers.extend(borrowed_layers(&patch).iter().map(|layer| PatchLayer {
            gain: layer.gain * level * level,
            gate: layer.gate.min(end - start),
            ..layer.moved(start, semitones)
        }));
    }
    layers
}

fn apply(word: &str, mut layers: Vec<PatchLayer>) -> Option<Vec<PatchLayer>> {
    let (name, value) = split(word);
    // Each copy is a number of seconds later, some semitones higher, and has a gain.
    let copies: Vec<(f32, f32, f32)> = match (name, numbers(value).as_deref()) {
        ("notes", Some([period, semitones @ ..])) => (0..)
            .zip(semitones)
            .map(|(n, &semitones)| (n as f32 * period, semitones, 1.0))
            .collect(),
        ("echo", Some(&[period, count, gain])) => (0..count as i32)
            .map(|n| (n as f32 * period, 0.0, libm::powf(gain, n as f32)))
            .collect(),
        _ => {
            for layer in &mut layers {
                set(layer, name, value)?;
            }
            return Some(layers);
        }
    };
    let copy = |&(seconds, semitones, gain): &(f32, f32, f32)| {
        layers.iter().map(move |layer| PatchLayer {
            gain: layer.gain * gain,
            ..layer.moved(seconds, semitones)
        })
    };
    Some(copies.iter().flat_map(copy).collect())
}

fn set(layer: &mut PatchLayer, name: &str, value: &str) -> Option<()> {
    let number = || value.parse::<f32>().ok();
    let plain = || curve(value, |number| number.parse().ok());
    let octaves = || Some(plain()?.map(log2f));
    let wobble =
        || <[f32; 2]>::try_from(numbers(value)?).ok().map(|[hertz, depth]| Wobble { hertz, depth });
    let formant = |n: usize| curve(value, |vowel| Some(vocal::formants(vowel.bytes().next()?)?[n]));
    match name {
        "hz" => layer.pitch = octaves()?,
        "x" => layer.pitch = plain()?.map(|ratio| log2f(ratio * MIDDLE_C_HERTZ)),
        "up" => layer.shift += number()? / 12.0,
        "fm" => layer.modulator = Some(Modulator { ratio: number()?, index: Curve::flat(1.0) }),
        "index" => layer.modulator.as_mut()?.index = plain()?,
        "lp" => layer.shaping = Shaping::Filter(Pass::Low, octaves()?),
        "bp" => layer.shaping = Shaping::Filter(Pass::Band, octaves()?),
        "hp" => layer.shaping = Shaping::Filter(Pass::High, octaves()?),
        "vowel" => layer.shaping = Shaping::Vowel([formant(0)?, formant(1)?, formant(2)?]),
        "q" => layer.resonance = number()?,
        "gain" => layer.gain *= number()?,
        "level" => layer.level = plain()?,
        "at" => layer.start += number()?,
        "attack" => layer.attack = number()?,
        "decay" => layer.decay = number()?,
        "gate" => layer.gate = number()?,
        "release" => layer.release = number()?,
        "vibrato" => layer.vibrato = wobble()?,
        "tremolo" => layer.tremolo = wobble()?,
        "wah" => layer.wah = wobble()?,
        "chop" => layer.chop = wobble()?,
        "grain" => layer.grain = wobble()?,
        "jitter" => layer.jitter = wobble()?,
        _ => return None,
    }
    Some(())
}

fn numbers(text: &str) -> Option<Vec<f32>> {
    text.split(',').map(|number| number.parse().ok()).collect()
}

/// `value,seconds:value,...`, with the times rising.
fn curve(text: &str, value: impl Fn(&str) -> Option<f32>) -> Option<Curve> {
    let point = |text: &str| {
        let (time, rest) = text.split_once(':').unwrap_or(("0", text));
        Some((time.parse().ok()?, value(rest)?))
    };
    let points: Vec<(f32, f32)> = text.split(',').map(point).collect::<Option<_>>()?;
    points.is_sorted_by_key(|point| point.0).then_some(Curve(points))
}
