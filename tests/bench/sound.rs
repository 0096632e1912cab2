//! How fast the synthesiser mixes, and what sound costs a machine that nobody listens to.

use super::best_seconds;
use egao::basic::units;
use egao::chips::sound::{Reverb, Room, Sound, Synth, Tune};
use egao::rom::SOUNDS;
use std::hint::black_box;

/// Programs that sustain, so that no voice drops out of the count. Most have two layers.
const BAND: [u16; 16] = [16, 19, 21, 30, 38, 40, 48, 52, 56, 61, 65, 71, 73, 81, 89, 95];
/// Two oscillators and three formant filters.
const CHOIR: u16 = 52;

pub fn run() {
    for (name, sound) in [
        ("16 different voices", holding(BAND)),
        ("16 choir voices", holding([CHOIR; 16])),
        ("preset tune 23", preset(23)),
    ] {
        println!("sound: {name} with reverb: {:.0} times real time", times_real_time(sound));
    }
    let mut sound = preset(23);
    let tick = best_seconds(20, || (0..10_000).for_each(|_| black_box(&mut sound).tick()));
    let clone = best_seconds(20, || (0..10_000).for_each(|_| drop(black_box(sound.clone()))));
    println!(
        "sound: a frame of tune 23, unheard: {:.0} ns; a clone: {:.0} ns",
        tick * 1e5,
        clone * 1e5
    );
}

fn preset(tune: u8) -> Sound {
    let mut sound = Sound::new(&SOUNDS);
    sound.play(0, tune, 64);
    sound
}

fn holding(programs: [u16; 16]) -> Sound {
    let channel = |(n, program)| format!(":{n} @{program} P{} L1 [N{}]", n * 8, 40 + n * 3);
    let mml: String = programs.into_iter().enumerate().map(channel).collect();
    let mut sound = Sound::new(&SOUNDS);
    sound.define_tune(128, Tune::parse(&units(&format!("T1 {mml}"))).expect("valid MML"));
    sound.play(0, 128, 64);
    sound
}

/// Plays two seconds as often as it is timed, each time from the same point with the wave tables made.
fn times_real_time(mut sound: Sound) -> f64 {
    sound.set_reverb(Reverb { on: true, room: Room::PRESETS[1], sends: [64; 3] });
    let mut synth = Synth::default();
    let seconds = best_seconds(30, || {
        let mut sound = sound.clone();
        for _ in 0..120 {
            sound.tick();
            black_box(synth.render(&sound));
        }
    });
    2.0 / seconds
}
