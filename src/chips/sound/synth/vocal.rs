//! A voice: a buzz through three moving formants for the vowels, and shaped noise for the consonants.

use super::RATE;
use super::filter::Pass;
use super::patch::{Curve, Oscillator, PatchLayer, Shaping};
use crate::chips::sound::speech::Syllable;
use libm::log2f;

const SPEAKING_HERTZ: f32 = 220.0;

/// In octaves above 1 Hz. Consonants that the lips or tongue glide from have formants too.
pub fn formants(sound: u8) -> Option<[f32; 3]> {
    let hertz = match sound {
        b'a' => [820.0, 1300.0, 2750.0],
        b'i' | b'y' => [310.0, 2450.0, 3100.0],
        b'u' => [360.0, 1350.0, 2450.0],
        b'e' => [520.0, 2000.0, 2700.0],
        b'o' => [490.0, 860.0, 2650.0],
        b'N' | b'n' | b'd' | b'z' | b'r' | b'g' => [260.0, 1650.0, 2600.0],
        b'm' | b'b' | b'w' => [270.0, 850.0, 2300.0],
        _ => return None,
    };
    Some(hertz.map(log2f))
}

/// How a consonant begins a syllable: the level of the voice, then the level and pitch of the noise.
fn onset(consonant: u8) -> (f32, f32, f32) {
    match consonant {
        b's' => (0.0, 0.7, 6500.0),
        b'c' => (0.0, 0.7, 4300.0),
        b'z' => (0.3, 0.4, 5200.0),
        b'h' => (0.0, 0.45, 1600.0),
        b'k' => (0.0, 0.8, 2100.0),
        b't' => (0.0, 0.6, 3900.0),
        b'p' => (0.0, 0.9, 800.0),
        b'g' | b'd' | b'b' => (0.15, 0.2, 1800.0),
        _ => (0.45, 0.0, 1800.0),
    }
}

/// The voiced layer and the noise layer of an utterance. `buzz` is a sawtooth.
pub fn layers(syllables: &[Syllable], buzz: Oscillator) -> Vec<PatchLayer> {
    let [mut level, mut hiss] = [0.0; 2].map(Curve::flat);
    let [mut pitch, mut hiss_pitch] =
        [SPEAKING_HERTZ, 1800.0].map(|hertz| Curve::flat(log2f(hertz)));
    let mut mouth = formants(b'u').unwrap_or_default().map(Curve::flat);
    let mut start = 0.0;
    for syllable in syllables {
        let seconds = syllable.samples as f32 / RATE;
        // Each time is a fraction of the syllable.
        let points = |curve: &mut Curve, times: &[f32], value: f32| {
            curve.0.extend(times.iter().map(|time| (start + time * seconds, value)))
        };
        let mut shape = |sound: u8, parts: [f32; 2]| {
            for (curve, formant) in mouth.iter_mut().zip(formants(sound).into_iter().flatten()) {
                points(curve, &parts, formant);
            }
        };
        if let Some(consonant) = syllable.consonant {
            let (voiced, noise, hertz) = onset(consonant);
            shape(consonant, [0.1, 0.3]);
            points(&mut level, &[0.08, 0.33], voiced);
            let is_stop = b"ktpgdb".contains(&consonant);
            points(&mut hiss, &[if is_stop { 0.2 } else { 0.02 }], 0.0);
            points(&mut hiss, &[0.24], noise);
            points(&mut hiss, &[0.46], 0.0);
            points(&mut hiss_pitch, &[0.0, 0.5], log2f(hertz));
        }
        let loudness = syllable.vowel.map_or(0.0, |vowel| if vowel == b'N' { 0.5 } else { 1.0 });
        let steady = [if syllable.consonant.is_some() { 0.5 } else { 0.25 }, 0.9];
        if let Some(vowel) = syllable.vowel {
            shape(vowel, steady);
        }
        points(&mut level, &steady, loudness);
        let octaves = log2f(SPEAKING_HERTZ) + syllable.pitch as f32 / 32768.0 - 1.0;
        points(&mut pitch, &[0.1], octaves + 0.02);
        points(&mut pitch, &[0.9], octaves - 0.02);
        start += seconds;
    }
    level.0.push((start + 0.01, 0.0));
    let voiced = PatchLayer { gain: 1.5, ..PatchLayer::new(buzz) };
    let noise = PatchLayer { gain: 1.5, resonance: 2.0, ..PatchLayer::new(Oscillator::Noise) };
    vec![
        PatchLayer { level, pitch, shaping: Shaping::Vowel(mouth), ..voiced },
        PatchLayer { level: hiss, shaping: Shaping::Filter(Pass::Band, hiss_pitch), ..noise },
    ]
}
