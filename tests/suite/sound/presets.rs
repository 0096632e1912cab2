//! Every instrument, drum, effect and tune in the ROM is audible, unclipped and its own.

use super::{beeping, listen, peak, playing, rms, silent, strength};
use egao::chips::sound::{PRESET_EFFECTS, PRESET_TUNES, Sound};
use egao::rom::SOUNDS;

/// Above this the limiter would be at work.
const HEADROOM: f32 = 0.9;

/// How a sound's loudness is spread over time and over 72 pitches, whatever its volume.
fn fingerprint(samples: &[f32]) -> Vec<f32> {
    let pitches = || (0..72).map(|step| 55.0 * (step as f32 / 9.0).exp2());
    let slices =
        samples.chunks(1600).flat_map(|slice| pitches().map(|hertz| strength(slice, hertz).sqrt()));
    let print: Vec<f32> = slices.collect();
    let length = print.iter().map(|value| value * value).sum::<f32>().sqrt();
    print.iter().map(|value| value / length).collect()
}

fn assert_audible(name: &str, samples: &[f32]) {
    let loudest = samples.chunks(800).map(rms).fold(0.0, f32::max);
    assert!(
        loudest > 0.015 && peak(samples) < HEADROOM,
        "{name}: level {loudest}, peak {}",
        peak(samples)
    );
}

/// A distance of 0 is the same sound, and 1.41 is nothing in common.
fn assert_audible_and_apart(
    sounds: impl Iterator<Item = (String, Sound)>,
    frames: usize,
    least_distance: f32,
) {
    let mut earlier: Vec<(String, Vec<f32>)> = Vec::new();
    let mut alike = Vec::new();
    for (name, sound) in sounds {
        let samples = listen(sound, frames);
        assert_audible(&name, &samples);
        let print = fingerprint(&samples);
        for (other, other_print) in &earlier {
            let distance =
                print.iter().zip(other_print).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
            if distance < least_distance {
                alike.push(format!("{name} and {other}: {distance}"));
            }
        }
        earlier.push((name, print));
    }
    assert!(alike.is_empty(), "{alike:#?}");
}

fn preset_tune(number: usize) -> Sound {
    let mut sound = silent();
    sound.play(0, number as u8, 64);
    sound
}

#[test]
fn effects() {
    let named =
        |number| (format!("{number} {}", SOUNDS.effect_name(number)), beeping(number as u16, 0));
    assert_audible_and_apart((0..PRESET_EFFECTS).map(named), 24, 0.2);
}

#[test]
fn effects_end_within_three_seconds() {
    for number in 0..PRESET_EFFECTS {
        // An octave up, they play twice as fast.
        let samples = listen(beeping(number as u16, 1200), 90);
        assert_eq!(peak(&samples[89 * 800..]), 0.0, "{number} {}", SOUNDS.effect_name(number));
    }
}

#[test]
fn general_midi_programs() {
    let programs = (0..128).map(|number| (format!("@{number}"), playing(&format!("@{number} C4"))));
    // The reverse cymbal takes a second to swell, and is heard among the other instruments below.
    assert_audible_and_apart(programs.filter(|(name, _)| name != "@119"), 36, 0.1);
}

#[test]
fn drums() {
    for (kit, last) in [(128, 81), (129, 81), (130, 59)] {
        assert_audible_and_apart(
            (35..=last).map(|key| (format!("@{kit} N{key}"), playing(&format!("@{kit} N{key}")))),
            16,
            0.1,
        );
        assert_eq!(peak(&listen(playing(&format!("@{kit} N34 :1 @{kit} N{}", last + 1)), 2)), 0.0);
    }
}

#[test]
fn other_instruments() {
    assert_audible("@119", &listen(playing("@119 C1"), 80));
    for number in (144..=151).chain([224, 255]).chain(256..=411) {
        assert_audible(&format!("@{number}"), &listen(playing(&format!("@{number} C")), 12));
    }
    for number in [131, 143, 152, 223, 412, 511] {
        assert_eq!(peak(&listen(playing(&format!("@{number} C")), 2)), 0.0, "@{number}");
    }
}

#[test]
fn tunes() {
    let named = |number| (format!("{number} {}", SOUNDS.tune_name(number)), preset_tune(number));
    assert_audible_and_apart((0..PRESET_TUNES).map(named), 100, 0.3);
}

#[test]
fn three_jingles_end_on_time_and_the_other_tunes_go_on() {
    let end = |number| {
        let mut sound = preset_tune(number);
        let has_ended = |_: &usize| {
            sound.tick();
            !sound.is_playing(0)
        };
        (0..9000).find(has_ended).map(|frame| (number, frame))
    };
    assert_eq!(
        (0..PRESET_TUNES).filter_map(end).collect::<Vec<_>>(),
        [(4, 168), (5, 112), (6, 342)]
    );
}
