//! Replays as a library: the format, the timeline and the recorder.

mod format;
mod timeline;

use egao::chips::input::Input;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Random;

use crate::sandbox::Sandbox;

/// Changes a few parts of an input, sometimes to what no device should send.
fn vary(input: &mut Input, random: &mut Random) {
    let tilt = |random: &mut Random| match random.random_range(0..9) {
        0 => [f64::NAN, -0.0, 7.0, 1e-9][random.random_range(0..4)],
        _ => random.random_range(-0.86..0.86),
    };
    input.typed.clear();
    match random.random_range(0..16) {
        0..3 => input.buttons = random.random(),
        3 => input.stick = (tilt(random), tilt(random)),
        4 => input.stick_ex = (tilt(random), tilt(random)),
        5 => input.touch = Some((random.random_range(-9..330), random.random_range(-9..250))),
        6 => input.touch = None,
        7 => {
            input.typed =
                vec![random.random_range(0..128), random.random(), 0x3000, 32, 35, 32, 0xD800]
        }
        _ => {}
    }
}

/// It was recorded by the first release, and must pass as it is in every later one.
#[test]
fn the_frozen_version_1_replay_passes() {
    let mut command = Sandbox::with(&[]).command("test tests/frozen/replay-1");
    let output = command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert!(include_str!("../../frozen/replay-1/frozen.replay").contains(" png\n"));
}
