//! Sound: the notes that MML means, the samples that they make, and the device that plays them.

#[cfg(all(feature = "desktop", target_os = "linux"))]
mod device;
mod mml;
mod presets;
mod samples;

use egao::basic::units;
use egao::chips::sound::{Beep, SAMPLE_RATE, Sound, Synth, Tune};
use egao::rom::SOUNDS;

const RATE: f32 = SAMPLE_RATE as f32;

fn silent() -> Sound {
    Sound::new(&SOUNDS)
}

fn playing(mml: &str) -> Sound {
    let mut sound = silent();
    sound.define_tune(
        128,
        Tune::parse(&units(mml)).unwrap_or_else(|error| panic!("{mml}: {error}")),
    );
    sound.play(0, 128, 64);
    sound
}

fn beeping(number: u16, cents: i16) -> Sound {
    let mut sound = silent();
    sound.beep(Beep { sound: number, cents, volume: 64, pan: 64 });
    sound
}

/// The left and right samples of so many frames. `step` runs a frame and gives the sound.
fn record(frames: usize, mut step: impl FnMut() -> Sound) -> [Vec<f32>; 2] {
    let mut synth = Synth::default();
    let stereo: Vec<[f32; 2]> = (0..frames).flat_map(|_| *synth.render(&step())).collect();
    [0, 1].map(|side| stereo.iter().map(|sample| sample[side]).collect())
}

fn listen(mut sound: Sound, frames: usize) -> Vec<f32> {
    let [left, _] = record(frames, || {
        sound.tick();
        sound.clone()
    });
    left
}

fn peak(samples: &[f32]) -> f32 {
    assert!(samples.iter().all(|sample| sample.is_finite()));
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

fn largest_jump(samples: &[f32]) -> f32 {
    samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
}

/// The pitch of a wave that rises through zero once a cycle.
fn hertz(samples: &[f32]) -> f32 {
    let rising = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f32> =
        rising.map(|(at, pair)| at as f32 + pair[0] / (pair[0] - pair[1])).collect();
    times.last().map_or(0.0, |last| (times.len() - 1) as f32 * RATE / (last - times[0]))
}

/// The amplitude at one frequency, under a Hann window.
fn strength(samples: &[f32], hertz: f32) -> f32 {
    let turn = |cycles: f64| (std::f64::consts::TAU * cycles).cos();
    let (tone, window) =
        (2.0 * turn(f64::from(hertz / RATE)), 2.0 * turn(1.0 / samples.len() as f64));
    let (mut sums, mut cosines) = ((0.0, 0.0), (1.0, window / 2.0));
    for &sample in samples {
        sums = (f64::from(sample) * (1.0 - cosines.0) + tone * sums.0 - sums.1, sums.0);
        cosines = (window * cosines.0 - cosines.1, cosines.0);
    }
    ((sums.0 * sums.0 + sums.1 * sums.1 - tone * sums.0 * sums.1).max(0.0).sqrt() * 2.0
        / samples.len() as f64) as f32
}
