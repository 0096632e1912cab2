//! Plays one layer of a patch. This is the synthesiser's hot path.

use super::filter::{Filter, Pass};
use super::patch::{Oscillator, PatchLayer, Shaping, Wobble};
use super::{RATE, fraction, ramp, table, wobble};
use libm::exp2f;
use std::f32::consts::TAU;

const FULL_TURN: f32 = 4_294_967_296.0;
/// Octaves of level in 60 dB, and in the 72 dB after which a layer has ended.
const FALL: f32 = 9.966;
const SILENT: f32 = 12.0;
const FORMANT_RESONANCE: f32 = 7.0;
const FORMANT_LEVELS: [f32; 3] = [2.0, 2.4, 2.0];

/// Where a voice stands at the end of the block being played.
pub struct VoiceTime {
    pub seconds: f32,
    /// Octaves from middle C, for the pitch and for the filters.
    pub octaves: f32,
    pub filter_octaves: f32,
    pub decay_speed: f32,
}

#[derive(Default)]
pub struct LayerState {
    pub ended: bool,
    seed: u32,
    noise: u32,
    phases: [u32; 2],
    filters: [[f32; 2]; 3],
    gain: f32,
}

impl LayerState {
    pub fn new(seed: u32) -> Self {
        Self { seed, noise: scramble(seed), ..Self::default() }
    }

    /// Adds one block to `out`.
    pub fn render(&mut self, layer: &PatchLayer, now: &VoiceTime, out: &mut [f32]) {
        let time = now.seconds - layer.start;
        if self.ended || time <= 0.0 {
            return;
        }
        let target = self.level(layer, time, now.decay_speed);
        let gain = ramp(&mut self.gain, target, out.len());
        if gain == (0.0, 0.0) {
            return;
        }
        let bend = layer.vibrato.swing(time)
            + layer.jitter.depth * (2.0 * self.random(layer.jitter, time, 1) - 1.0);
        let cycles = exp2f(layer.pitch.at(time) + layer.shift + now.octaves + bend / 12.0) / RATE;
        let filter_octaves = layer.shift + now.filter_octaves + layer.wah.swing(time);
        let block =
            BlockMixer { layer, time, filter_octaves, gain, filters: &mut self.filters, out };
        let [mut phase, mut inner] = self.phases;
        let mut noise = self.noise;
        let next_noise = |noise: u32| noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let hiss = |noise: u32| noise as i32 as f32 * (2.0 / FULL_TURN);
        match &layer.source {
            Oscillator::Noise => block.mix(|| {
                noise = next_noise(noise);
                hiss(noise)
            }),
            Oscillator::Crunch => {
                let step = (cycles * FULL_TURN) as u32;
                block.mix(|| {
                    let (next_phase, wrapped) = phase.overflowing_add(step);
                    phase = next_phase;
                    noise = if wrapped { next_noise(noise) } else { noise };
                    hiss(noise)
                });
            }
            Oscillator::Wave(wave) => {
                let passes = cycles / wave.cycles;
                if passes >= 0.45 {
                    return;
                }
                let level = wave.band_limited(passes);
                let step = (passes * FULL_TURN) as u32;
                match &layer.modulator {
                    None => block.mix(|| {
                        phase = phase.wrapping_add(step);
                        table::read(level, phase)
                    }),
                    Some(modulator) => {
                        // Sidebands reach about index + 1 modulator frequencies out, and must stay under half the rate.
                        let room = ((0.5 - passes) / (passes * modulator.ratio) - 1.5).max(0.0);
                        let depth = modulator.index.at(time).min(room) * (FULL_TURN / TAU);
                        let sine = table::sine();
                        let inner_step = (passes * modulator.ratio * FULL_TURN) as u32;
                        block.mix(|| {
                            phase = phase.wrapping_add(step);
                            inner = inner.wrapping_add(inner_step);
                            let bend = (table::read(sine, inner) * depth) as i64 as u32;
                            table::read(level, phase.wrapping_add(bend))
                        });
                    }
                }
            }
        }
        self.phases = [phase, inner];
        self.noise = noise;
    }

    fn level(&mut self, layer: &PatchLayer, time: f32, decay_speed: f32) -> f32 {
        let fallen = FALL
            * (time * decay_speed / layer.decay + (time - layer.gate).max(0.0) / layer.release);
        let (last_time, last_level) = layer.level.last();
        if fallen > SILENT || (last_level == 0.0 && time >= last_time) {
            self.ended = self.gain.abs() < 1e-4;
            return 0.0;
        }
        let grain = self.random(layer.grain, time, 2);
        let dips = (1.0 - 0.5 * (layer.tremolo.depth + layer.tremolo.swing(time)))
            * (1.0 - layer.chop.depth * fraction(layer.chop.hertz * time))
            * (1.0 - layer.grain.depth * (1.0 - grain * grain * grain));
        let fade = if fallen > 0.0 { exp2f(-fallen) } else { 1.0 };
        layer.gain * layer.level.at(time) * (time / layer.attack).min(1.0) * fade * dips
    }

    /// From 0 to 1, and new `rate.hertz` times a second.
    fn random(&self, rate: Wobble, time: f32, stream: u32) -> f32 {
        if rate.depth == 0.0 {
            return 0.0;
        }
        let offset = scramble(self.seed ^ stream << 24);
        scramble(((rate.hertz * time) as u32).wrapping_add(offset)) as f32 / FULL_TURN
    }
}

impl Wobble {
    fn swing(self, time: f32) -> f32 {
        if self.depth == 0.0 { 0.0 } else { self.depth * wobble(self.hertz * time) }
    }
}

/// The finaliser of MurmurHash3.
fn scramble(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x85EB_CA6B);
    let value = (value ^ value >> 13).wrapping_mul(0xC2B2_AE35);
    value ^ value >> 16
}

/// Everything that follows the oscillator. Each pairing of oscillator and filter compiles to a loop of its own.
struct BlockMixer<'a> {
    layer: &'a PatchLayer,
    time: f32,
    filter_octaves: f32,
    gain: (f32, f32),
    filters: &'a mut [[f32; 2]; 3],
    out: &'a mut [f32],
}

impl BlockMixer<'_> {
    #[inline(always)]
    fn mix(self, mut oscillator: impl FnMut() -> f32) {
        let hertz = |octaves: f32| exp2f(octaves + self.filter_octaves);
        let mut states = *self.filters;
        match &self.layer.shaping {
            Shaping::None => add(self.out, self.gain, oscillator),
            Shaping::Filter(pass, cutoff) => {
                let filter = Filter::new(*pass, hertz(cutoff.at(self.time)), self.layer.resonance);
                add(self.out, self.gain, || filter.run(&mut states[0], oscillator()));
            }
            Shaping::Vowel(formants) => {
                let filters = formants.each_ref().map(|curve| {
                    Filter::new(Pass::Band, hertz(curve.at(self.time)), FORMANT_RESONANCE)
                });
                add(self.out, self.gain, || {
                    let input = oscillator();
                    let mut formant =
                        |n: usize| FORMANT_LEVELS[n] * filters[n].run(&mut states[n], input);
                    formant(0) - formant(1) + formant(2)
                });
            }
        }
        // A filter left with no input would sink into denormal numbers, which are slow.
        *self.filters = states
            .map(|state| if state[0].abs() + state[1].abs() < 1e-12 { [0.0; 2] } else { state });
    }
}

#[inline(always)]
fn add(out: &mut [f32], (mut gain, step): (f32, f32), mut signal: impl FnMut() -> f32) {
    for sample in out {
        gain += step;
        *sample += gain * signal();
    }
}
