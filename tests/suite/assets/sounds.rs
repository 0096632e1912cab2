//! WAV and MML files, and `sounds.prg`.

use egao::chips::sound::{SAMPLE_RATE, Synth};

use super::{Files, output, start, tone};
use crate::programs::{outcome, step};

fn with_sound(wav: Vec<u8>) -> Files {
    Files::from([
        ("sounds/a.wav".into(), wav),
        ("music/a.mml".into(), "T240 L1 'slow\n@255O4C".into()),
    ])
}

#[test]
fn a_wav_of_any_rate_and_depth_reads_as_the_same_samples() {
    let program = "DIM A[0]:LOAD \"DAT:sounds/a\",A:VAR I,WORST\n\
        FOR I=0 TO 3000:WORST=MAX(WORST,ABS(A[I]-16384*SIN(I/32730*440*2*PI()))):NEXT\n\
        ?LEN(A);\" \";WORST<500";
    for (rate, bits, channels) in
        [(8000, 8, 1), (22050, 16, 1), (44100, 16, 2), (48000, 24, 2), (96000, 32, 1)]
    {
        let files = with_sound(tone(rate, bits, channels, 0.1));
        assert_eq!(output(&files, program), "3273 1", "{rate} Hz, {bits} bits");
    }
}

#[test]
fn odd_chunks_unknown_lengths_and_wide_samples_are_read() {
    let chunk =
        |name: &[u8], length: u32, body: &[u8]| [name, &length.to_le_bytes(), body].concat();
    let format = |encoding: u8, width: u8| {
        let rate = 32730u32.to_le_bytes();
        let usual = [&[0xFE, 0xFF, 1, 0][..], &rate, &[0; 4], &[width, 0, 8 * width, 0]].concat();
        chunk(b"fmt ", 26, &[&usual[..], &[22, 0, 24, 0, 0, 0, 0, 0, encoding, 0]].concat())
    };
    let half: &[u8] = &[0, 0, 0, 0xC0];
    for chunks in [
        [format(1, 4), chunk(b"LIST", 3, b"abc\0"), chunk(b"data", 4, half)],
        [format(1, 4), chunk(b"fact", 8, &[0; 8]), chunk(b"data", u32::MAX, half)],
        [format(1, 4), Vec::new(), chunk(b"data", 0, half)],
        [format(3, 8), chunk(b"data", 8, &(-0.5f64).to_le_bytes()), chunk(b"cue ", 2, b"ab")],
    ] {
        let files = with_sound([b"RIFF\0\0\0\0WAVE", &chunks.concat()[..]].concat());
        assert_eq!(output(&files, "DIM A[0]:LOAD \"DAT:sounds/a\",A:?LEN(A);A[0]"), "1-16384");
    }
}

/// How long the program is heard for in seconds, and its pitch.
fn hear(seconds: f64, program: &str) -> (f64, f64) {
    let mut machine = start(&with_sound(tone(44100, 16, 1, seconds)), program);
    let mut synth = Synth::default();
    let mut samples = Vec::new();
    for _ in 0..(seconds * 60.0) as usize + 90 {
        step(&mut machine, 1);
        samples.extend(synth.render(&machine.hardware.sound).map(|[left, _]| left));
    }
    assert_eq!(outcome(&machine), "");
    let is_heard = |sample: &f32| sample.abs() > 0.01;
    let heard = &samples
        [samples.iter().position(is_heard).unwrap()..=samples.iter().rposition(is_heard).unwrap()];
    let length = heard.len() as f64 / f64::from(SAMPLE_RATE);
    let rises = heard.windows(2).filter(|pair| pair[0] < 0.005 && pair[1] >= 0.005).count();
    (length, rises as f64 / length)
}

#[test]
fn a_sound_plays_once_at_its_own_pitch() {
    for (seconds, program) in [
        (0.25, "WAV_PLAY WAV_LOAD(\"sounds/a\")"),
        (1.5, "WAV_PLAY WAV_LOAD(\"sounds/A.wav\")"),
        (1.0, "WAV_STREAM \"sounds/a\",FALSE:VAR I:FOR I=1 TO 99:WAV_UPDATE:VSYNC:NEXT"),
    ] {
        let (length, pitch) = hear(seconds, program);
        assert!(
            (length - seconds).abs() < 0.01 && (pitch - 440.0).abs() < 5.0,
            "{program}: {length} {pitch}"
        );
    }
}

#[test]
fn a_tune_plays_a_sound_as_an_instrument() {
    let (length, pitch) = hear(1.5, "VAR W=WAV_LOAD(\"sounds/a\"):MML_PLAY \"music/a\"");
    assert!((0.8..1.1).contains(&length) && (pitch - 440.0).abs() < 5.0, "{length} {pitch}");
}

#[test]
fn a_sound_that_cannot_be_used_says_why() {
    let whole = tone(8000, 16, 1, 0.1);
    let mut compressed = whole.clone();
    compressed[20] = 2;
    for (wav, cause) in [
        (whole[..100].to_vec(), "sounds/a.wav: the WAV is cut off"),
        (compressed, "save it uncompressed"),
        (b"ID3\x04".to_vec(), "this is an MP3"),
        (tone(8000, 8, 1, 61.0), "longer than the 60 seconds"),
        (tone(8000, 8, 1, 5.0), "WAV_STREAM"),
    ] {
        let output = output(&with_sound(wav), "?WAV_LOAD(\"sounds/a\")").replace('\n', "");
        assert!(output.contains(cause), "{output}");
    }
}
