//! An hour of the shooter: testing it, seeking in it, and the memory of the rewind history.

use std::time::Instant;

use egao::cart::{Cart, bundled};
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};
use egao::replay::runner::{self, Mode};
use egao::replay::{Recorder, RecordingHeader, Replay, Timeline};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::best_seconds;

const HOUR: u64 = 216_000;

/// All of BASIC's memory and every page, in every frame.
const DIRTY: &str = "DIM A#[1000000]\nWHILE 1:INC N:A#[N]=N\n\
                     FOR P=0 TO 5:GPAGE 0,P:GPSET N AND 511,0,N:NEXT:FILL A#,N:VSYNC:WEND";

pub fn run() {
    dirty_memory();
    let (cart, setup) = (&bundled::open("shooter", None).unwrap(), &Setup::default());
    let mut timeline = play_an_hour(cart);

    let header = RecordingHeader {
        cart,
        setup,
        name: "shooter".into(),
        entry: None,
        slots: vec![],
        old: Replay::default(),
    };
    let recording = Recorder::new(&timeline, header).unwrap().finish();
    assert_eq!((recording.frames, recording.first_difference), (HOUR, None));
    let seconds = best_seconds(3, || {
        let replay = Replay::parse(&recording.text).unwrap();
        let mode = Mode::Verify(recording.picture.as_ref());
        let run = runner::run(&replay, Machine::new(cart, setup), mode, || {});
        assert!(run.first_failure().is_none() && run.playback.frame() == HOUR);
    });
    println!("replay: the hour is tested in {seconds:.2} s");

    // Going down through the hour, the first seek into each gap between snapshots is its longest.
    let targets = (0..HOUR).rev().step_by(499);
    let mut times: Vec<f64> = targets.map(|frame| milliseconds(|| timeline.seek(frame))).collect();
    times.sort_by(f64::total_cmp);
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!(
        "replay: {} seeks take {median:.1} ms at the median, {worst:.1} ms at worst",
        times.len()
    );
    println!("replay: the history holds {} MB", timeline.history_bytes() >> 20);
}

/// A player who weaves, fires, and starts again at each game over.
fn play_an_hour(cart: &Cart) -> Timeline {
    let mut timeline = Timeline::new(Machine::new(cart, &Setup::default()));
    let (mut random, mut way) = (Random::seed_from_u64(1), 0);
    let (mut volleys, mut seconds_in_play) = (String::new(), 0);
    for frame in 0..HOUR {
        if random.random_ratio(1, 20) {
            way = [0, 1, 2][random.random_range(0..3)] | [0, 4, 8][random.random_range(0..3)];
        }
        let fire = if frame % 30 == 0 { 0 } else { 16 };
        timeline.step(&Input { buttons: way | fire, ..Input::default() });
        if frame % 60 == 59 {
            let now = timeline.machine().evaluate("VOLLEYS").unwrap().text;
            seconds_in_play += u64::from(now != volleys);
            volleys = now;
        }
    }
    println!(
        "replay: an hour of the shooter, with the ship firing in {seconds_in_play} of its seconds"
    );
    timeline
}

fn dirty_memory() {
    let before = peak_resident_megabytes();
    let mut timeline = Timeline::new(Machine::new(&Cart::from_text(DIRTY), &Setup::default()));
    let mut peak = 0;
    for _ in 0..1200 {
        timeline.step(&Input::default());
        peak = peak.max(timeline.history_bytes() >> 20);
    }
    assert!(timeline.machine().is_running());
    let grown = peak_resident_megabytes().zip(before).map(|(after, before)| after - before);
    let grown = grown.map_or(String::new(), |grown| format!("; the process grew by {grown} MB"));
    println!("replay: a cart that dirties all its memory has {peak} MB of history at most{grown}");
}

/// Only Linux tells.
pub fn peak_resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? >> 10)
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}
