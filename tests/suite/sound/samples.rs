//! Measures what BASIC programs sound like.

use super::{RATE, hertz, largest_jump, peak, record, rms, strength};
use crate::programs::{self, step};
use egao::chips::sound::WavRecorder;
use egao::machine::Machine;
use std::ops::Range;

/// Eight cycles of a sine as instrument 224, in tune at key 69, with an instant envelope.
const SINE: &str =
    "DIM W[512]:FOR I=0 TO 511:W[I]=128.5+127*SIN(I*PI()/32):NEXT:WAVSETA 224,127,127,127,127,W";

fn start(program: &str) -> Machine {
    programs::start(&format!("{SINE}\n{program}\nWAIT 9999"))
}

fn hear(mut machine: Machine, seconds: f32) -> [Vec<f32>; 2] {
    record((seconds * 60.0).round() as usize, || {
        step(&mut machine, 1);
        assert!(machine.is_running(), "{:?}", machine.status());
        machine.hardware.sound.clone()
    })
}

fn left(program: &str, seconds: f32) -> Vec<f32> {
    let [left, _] = hear(start(program), seconds);
    left
}

fn music(mml: &str, seconds: f32) -> Vec<f32> {
    left(&format!("BGMPLAY \"@224 {mml}\""), seconds)
}

fn part(samples: &[f32], seconds: Range<f32>) -> &[f32] {
    &samples[(seconds.start * RATE) as usize..(seconds.end * RATE) as usize]
}

#[track_caller]
fn assert_near(measured: f32, expected: f32, tolerance: f32) {
    assert!((measured - expected).abs() <= tolerance, "measured {measured}, expected {expected}");
}

/// The start and the length, in seconds, of each stretch of sound.
fn bursts(samples: &[f32]) -> Vec<(f32, f32)> {
    let loud: Vec<usize> = (0..samples.len()).filter(|&at| samples[at].abs() > 0.03).collect();
    let runs = loud.chunk_by(|before, after| after - before < 100);
    runs.map(|run| (run[0] as f32 / RATE, (run[run.len() - 1] - run[0]) as f32 / RATE)).collect()
}

#[test]
fn pitch() {
    let cases = [
        ("BGMPLAY \"@224 O4A\"", 440.0),
        ("BGMPLAY \"@224 O1C\"", 32.703),
        ("BGMPLAY \"@224 @D64 O4A\"", 466.164),
        ("BGMPLAY \"@147 O7E\"", 2637.02),
        ("BGMPLAY \"@74 O5C\"", 523.251),
        ("BEEP 256+74", 261.626),
        ("BEEP 256+74,-1200", 130.813),
        ("WAVSET 225,127,0,127,127,\"FF\"*8+\"00\"*8:BEEP 225", 55.0),
        ("WAVSET 225,127,0,127,127,\"[FF][0000]\",33:BGMPLAY \"@225 A\"", 440.0),
        ("WAVSETA 225,127,0,127,127,W,69,0,383:BGMPLAY \"@225 A\"", 330.0),
        ("FOR I=0 TO 511:W[I]=(W[I]-128)*99:NEXT:PCMSTREAM W,64000", 1000.0),
    ];
    for (program, expected) in cases {
        assert_near(hertz(part(&left(program, 0.4), 0.05..0.4)), expected, expected * 0.001);
    }
}

#[test]
fn slides_and_vibrato() {
    let slide = music("A4&A4_<A4", 1.5);
    assert_near(hertz(part(&slide, 0.24..0.26)), 523.25, 3.0);
    assert_near(hertz(part(&slide, 0.74..0.76)), 739.99, 3.0);
    assert_near(hertz(part(&slide, 1.05..1.45)), 880.0, 0.5);
    // A semitone each way, once a second after 0.39 s of none.
    let vibrato = music("@MP64,2,5,20 A1", 1.0);
    assert_near(hertz(part(&vibrato, 0.05..0.35)), 440.0, 0.5);
    assert_near(hertz(part(&vibrato, 0.505..0.525)), 466.16, 1.0);
    assert_near(hertz(part(&vibrato, 0.755..0.775)), 415.3, 1.0);
}

#[test]
fn tempo_lengths_and_gates_are_finer_than_frames() {
    let beat = 60.0 / 137.0;
    let heard = bursts(&music("T137 O6 Q4 C4 C8. R16 Q2 C2 T274 Q6 C4 Q8 C8&C8", 2.5));
    let expected = [(0.0, 0.5), (1.0, 0.375), (2.0, 0.5), (4.0, 0.375), (4.5, 0.5)];
    assert_eq!(heard.len(), expected.len(), "{heard:?}");
    for ((start, length), (beats, gate)) in heard.into_iter().zip(expected) {
        assert_near(start, beats * beat + 0.0015, 0.001);
        assert_near(length, gate * beat, 0.004);
    }
}

#[test]
fn a_higher_beep_is_shorter() {
    let length = |cents: i32| bursts(&left(&format!("BEEP 0,{cents}"), 0.3))[0].1;
    assert_near(length(0) / length(1200), 2.0, 0.05);
}

#[test]
fn volume() {
    let full = peak(&music("A", 0.2));
    assert_near(full, 0.125, 0.003);
    let squared = (64.0_f32 / 127.0).powi(2);
    assert_near(peak(&music("V64 A", 0.2)) / full, squared, 0.003);
    assert_near(peak(&music("@V64 A", 0.2)) / full, squared, 0.003);
    assert_near(peak(part(&music("A16&V64A4", 0.4), 0.15..0.4)) / full, squared, 0.003);
    assert_near(peak(&left("BGMPLAY \"@224 A\":BGMVOL 16", 0.2)) / full, 0.25, 0.003);
    assert_near(peak(&left("BEEP 0,,32", 0.2)) / peak(&left("BEEP 0,,96", 0.2)), 1.0 / 3.0, 0.003);
}

#[test]
fn pan_keeps_the_power() {
    let centre = rms(&music("A", 0.2));
    for pan in [0.0_f32, 32.0, 127.0] {
        let [left, right] = hear(start(&format!("BGMPLAY \"@224 P{pan} A\"")), 0.2);
        assert_near(rms(&left) / centre, (2.0 - pan / 64.0).sqrt(), 0.005);
        assert_near(rms(&right) / centre, (pan / 64.0).sqrt(), 0.005);
    }
    let [left, right] = hear(start("BEEP 0,,,0"), 0.2);
    assert!(peak(&left) > 0.05 && peak(&right) == 0.0);
    let [left, right] =
        hear(start("DIM S%[2,9]:FILL S%,9000,9:PCMSTREAM S%:PCMVOL #PVRIGHT,-16384"), 0.1);
    assert_near(left[999], 0.0, 0.0);
    assert_near(right[999], -0.0687, 0.001);
}

#[test]
fn the_envelope_runs_in_decibels() {
    // Down at 100 dB a second to 40*log10(64/127) = -11.9 dB, and from key-off at 1 s at 50 dB a second.
    let note = music("@E127,114,64,102 O6 A2", 1.5);
    let decibels = |at: f32| 20.0 * (peak(part(&note, at..at + 0.002)) / 0.125).log10();
    assert_near(decibels(0.06), -6.0, 0.4);
    assert_near(decibels(0.9), -11.9, 0.3);
    assert_near(decibels(1.4), -31.9, 0.4);
}

#[test]
fn fades_and_pauses() {
    let faded = left("BGMPLAY \"@224 A1\":BGMSTOP 0,1", 1.2);
    assert_near(peak(part(&faded, 0.49..0.5)), 0.0625, 0.003);
    assert_eq!(peak(part(&faded, 1.01..1.2)), 0.0);
    let paused = bursts(&left("BGMPLAY \"@224 O6 A\":WAIT 12:BGMPAUSE:WAIT 30:BGMCONT", 1.2));
    assert_eq!(paused.len(), 2);
    assert_near(paused[1].0, 0.7, 0.003);
    assert_near(paused[1].1, 0.3, 0.004);
}

#[test]
fn only_the_hard_stops_cut_a_tail() {
    for (stop, rings) in [("BGMSTOP", true), ("BGMSTOP -1", false), ("EFCON:SNDSTOP", false)] {
        let heard = left(&format!("BGMPLAY \"@224 @E127,0,127,0 A1\":WAIT 6:{stop}"), 0.3);
        assert_eq!(peak(part(&heard, 0.15..0.3)) > 0.001, rings, "{stop}");
    }
}

#[test]
fn nothing_clicks() {
    let program = "BGMPLAY \"@224 T233 O2 Q5 L16 [A A&V20A&V127P0A&P64<E>]\":WAIT 19:BGMVOL 0:WAIT 4:BGMVOL 64:WAIT 7\n\
        BGMPAUSE:WAIT 3:BGMCONT:WAIT 5:SNDSTOP";
    // A step would be as large as the wave, 0.125.
    assert!(largest_jump(&left(program, 0.8)) < 0.007);
}

#[test]
fn high_notes_do_not_alias() {
    for instrument in ["@144", "@256", "@225", "@5", "@30"] {
        let note = left(
            &format!("WAVSET 225,127,0,127,127,\"[FF][00][00]\",33:BGMPLAY \"{instrument} O7A\""),
            0.3,
        );
        let note = part(&note, 0.1..0.3);
        // Where the harmonics of 3520 Hz that lie past half the rate would come back.
        for harmonic in [9.0, 10.0, 11.0, 12.0, 13.0] {
            let alias = strength(note, RATE - harmonic * 3520.0) / peak(note);
            assert!(alias < 0.003, "{instrument}, harmonic {harmonic}: {alias}");
        }
    }
}

#[test]
fn a_crowd_of_voices_is_turned_down_and_not_clipped() {
    let program = "FOR C=0 TO 15:M$=M$+\":\"+STR$(C)+\"@224 A1\":NEXT:BGMSET 128,M$:FOR T=0 TO 7:BGMPLAY T,128,127:NEXT";
    let heard = left(program, 0.3);
    assert!((0.9..1.0).contains(&peak(&heard)));
    let steady = part(&heard, 0.1..0.3);
    assert!(strength(steady, 3.0 * 440.0) < 0.003 * strength(steady, 440.0));
}

#[test]
fn extreme_beeps_stay_in_bounds() {
    let program = "FOR C=-32768 TO 32767 STEP 13107:FOR N=0 TO 383 STEP 7:IF N<134 OR N>223 THEN BEEP N,C,127\n\
        NEXT:VSYNC:NEXT";
    assert!(peak(&left(program, 0.2)) < 1.0);
}

#[test]
fn reverb_dies_away_in_its_decay_time() {
    let tail = |settings: &str| left(&format!("EFCON:{settings}:BEEP 1"), 1.2);
    let custom = tail("EFCSET 0,0,1500,0,0,0,1");
    assert_near(
        20.0 * (rms(part(&custom, 0.9..1.1)) / rms(part(&custom, 0.4..0.6))).log10(),
        -20.0,
        1.5,
    );
    let levels = [0, 1, 2, 3].map(|room| rms(part(&tail(&format!("EFCSET {room}")), 1.0..1.2)));
    assert!(
        levels[0] == 0.0 && levels.is_sorted_by(|shorter, longer| shorter < longer),
        "{levels:?}"
    );
    assert!(peak(part(&tail("EFCWET 0,127,127"), 0.4..1.2)) < 1e-9);
}

#[test]
fn speech_lasts_as_talkchk_says_and_its_vowels_differ() {
    let heard = left("TALK \"あーーいーー\"", 0.8);
    let brightness = |vowel: &[f32]| strength(vowel, 11.0 * 220.0) / strength(vowel, 4.0 * 220.0);
    assert!(brightness(part(&heard, 0.42..0.48)) > 4.0 * brightness(part(&heard, 0.12..0.18)));
    assert!(rms(part(&heard, 0.5..0.58)) > 0.02);
    assert_eq!(peak(part(&heard, 0.63..0.8)), 0.0);
}

#[test]
fn a_listener_who_joins_late_hears_the_held_note() {
    let mut machine = start("BGMPLAY \"@224 C8 A1\"");
    step(&mut machine, 40);
    assert_near(hertz(part(&hear(machine, 0.2)[0], 0.05..0.2)), 440.0, 0.5);
}

#[test]
fn a_wav_file_holds_what_was_played() {
    let mut machine = start("BGMPLAY \"@224 P0 A\"");
    let mut recorder = WavRecorder::new().unwrap();
    for _ in 0..12 {
        step(&mut machine, 1);
        recorder.record(&machine.hardware.sound).unwrap();
    }
    let file = recorder.finish();
    let reader = hound::WavReader::new(&file[..]).unwrap();
    assert_eq!(
        (reader.spec().sample_rate, reader.spec().channels, reader.duration()),
        (48000, 2, 9600)
    );
    let left: Vec<f32> = reader
        .into_samples::<i16>()
        .step_by(2)
        .map(|sample| f32::from(sample.unwrap()) / 32768.0)
        .collect();
    assert_near(hertz(&left[999..]), 440.0, 0.5);
    assert_near(peak(&left), 0.176, 0.003);
}
