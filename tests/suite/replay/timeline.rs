//! Live play, its replay and any rewind give the same frames.

use egao::cart::{Cart, bundled};
use egao::chips::input::Input;
use egao::machine::{Machine, Setup, Status};
use egao::replay::format::Hashes;
use egao::replay::runner::{self, Mode};
use egao::replay::{Clip, Log, Playback, Recorder, Recording, RecordingHeader, Replay, Timeline};
use rand::{RngExt, SeedableRng};

use super::{Random, vary};

/// Every input, and all its past, shows in the picture. Some frames run out of work.
const SKETCH: &str = "
XON EXPAD:DIM TRAIL[0]
WHILE 1
 STICK OUT SX,SY:STICKEX OUT EX,EY:TOUCH OUT T,TX,TY
 K$=INKEY$():IF LEN(K$) THEN PRINT ASC(K$);:BEEP RND(9)
 PUSH TRAIL,BUTTON():IF BUTTON(2) AND #A THEN THINK 3
 GLINE 200+SX*199,120+EY*99,TX,TY,RGB(BUTTON() AND 255,RND(256),(LEN(TRAIL)+EXTRA) AND 255)
 VSYNC
WEND
DEF THINK DEPTH
 IF DEPTH THEN THINK DEPTH-1:RETURN
 FOR I=1 TO RND(60):GCOPY 0,0,399,239,1,0,0:NEXT
END";

const COUNTER: &str = "STEP_BY=1\nWHILE 1\nIF BUTTON() THEN INC N,STEP_BY\nCLS:PRINT N:VSYNC\nWEND";

fn start(cart: &Cart) -> Machine {
    Machine::new(cart, &Setup::default())
}

fn state(machine: &Machine) -> (Hashes, u64) {
    (Playback::new(machine.clone()).hashes(), machine.work())
}

fn value(timeline: &Timeline, expression: &str) -> String {
    crate::programs::value(timeline.machine(), expression)
}

fn record(timeline: &Timeline, cart: &Cart) -> Recording {
    let (setup, name) = (&Setup::default(), "cart".into());
    let header =
        RecordingHeader { cart, setup, name, entry: None, slots: vec![], old: Replay::default() };
    Recorder::new(timeline, header).unwrap().finish()
}

fn play(timeline: &mut Timeline, buttons: u16, frames: u64) {
    (0..frames).for_each(|_| timeline.step(&Input { buttons, ..Input::default() }));
}

#[test]
fn live_play_its_replay_and_any_rewind_give_the_same_frames() {
    let carts = [Cart::from_text(SKETCH), bundled::open("shooter", None).unwrap()];
    for (seed, cart) in (0..4).zip(carts.iter().cycle()) {
        let (mut random, mut input) = (Random::seed_from_u64(seed), Input::default());
        let mut timeline = Timeline::new(start(cart));
        let mut seen = vec![state(timeline.machine())];
        while timeline.frame() < 250 {
            match random.random_range(0..100) {
                0..3 => {
                    timeline.seek(timeline.frame().saturating_sub(random.random_range(0..25)));
                    assert_eq!(state(timeline.machine()), seen[timeline.frame() as usize]);
                    continue;
                }
                3 => timeline.execute("EXTRA=RND(99):GPSET EXTRA,9:BEEP").unwrap(),
                _ => {
                    vary(&mut input, &mut random);
                    timeline.step(&input);
                }
            }
            seen.truncate(timeline.frame() as usize);
            seen.push(state(timeline.machine()));
        }

        let recording = record(&timeline, cart);
        assert_eq!((recording.frames, recording.first_difference), (250, None));
        let replay = Replay::parse(&recording.text).unwrap();
        let run =
            runner::run(&replay, start(cart), Mode::Verify(recording.picture.as_ref()), || {});
        assert!(run.first_failure().is_none());
        let mut replayed = Timeline::with_log(start(cart), Log::of(&replay));
        while replayed.forward() {
            assert_eq!(state(replayed.machine()), seen[replayed.frame() as usize]);
        }

        for _ in 0..10 {
            timeline.seek(random.random_range(0..250));
            assert!(timeline.forward());
            assert_eq!(state(timeline.machine()), seen[timeline.frame() as usize]);
        }
    }
}

#[test]
fn playing_on_from_an_earlier_frame_drops_what_came_later() {
    let mut timeline = Timeline::new(start(&Cart::from_text(COUNTER)));
    play(&mut timeline, 16, 10);
    timeline.execute("N=500").unwrap();
    timeline.seek(4);
    assert_eq!((timeline.log().frames(), value(&timeline, "N")), (10, "4".into()));
    play(&mut timeline, 0, 8);
    timeline.seek(0);
    timeline.seek(99);
    assert_eq!((timeline.frame(), value(&timeline, "N")), (12, "4".into()));
}

#[test]
fn a_statement_that_fails_changes_nothing_and_any_other_is_recorded() {
    let cart = Cart::from_text(COUNTER);
    let mut timeline = Timeline::new(start(&cart));
    timeline.execute("PRINT \"open  ").unwrap();
    timeline.execute("STEP_BI=2").unwrap();
    timeline.execute("  ").unwrap();
    assert!(timeline.execute("N=7:N=1/0").is_err());
    assert_eq!(value(&timeline, "N"), "0");
    let recording = record(&timeline, &cart);
    assert!(
        recording.text.contains("\n0 do PRINT \"open  \"\n0 do VAR STEP_BI:STEP_BI=2\n0 check ")
    );
    let replay = Replay::parse(&recording.text).unwrap();
    assert!(
        runner::run(&replay, start(&cart), Mode::Verify(None), || {}).first_failure().is_none()
    );
}

#[test]
fn a_seek_shows_progress_and_can_be_cancelled() {
    let replay = Replay::parse("egao-replay 1\ncart a\n0 buttons A\n999 end").unwrap();
    let mut timeline = Timeline::with_log(start(&Cart::from_text(COUNTER)), Log::of(&replay));
    timeline.start_seek(1000);
    (0..250).for_each(|_| assert!(timeline.continue_seek()));
    assert_eq!((timeline.seek_progress(), timeline.frame()), (Some(0.25), 0));
    timeline.cancel_seek();
    assert_eq!(
        (timeline.continue_seek(), timeline.seek_progress(), timeline.frame()),
        (false, None, 0)
    );
    timeline.seek(700);
    assert_eq!(value(&timeline, "N"), "700");
}

#[test]
fn edits_are_rewound_and_a_recording_names_the_first_frame_that_they_change() {
    let edited = Cart::from_text(&COUNTER.replace("STEP_BY=1", "STEP_BY=5"));
    let mut timeline = Timeline::new(start(&Cart::from_text(COUNTER)));
    play(&mut timeline, 0, 77);
    play(&mut timeline, 16, 3);
    timeline.edit(&edited, egao::replay::Placement::Add).unwrap();
    play(&mut timeline, 16, 50);
    for (frame, count) in [(79, "2"), (0, "0"), (82, "13"), (130, "253")] {
        timeline.seek(frame);
        assert_eq!(value(&timeline, "N"), count);
    }
    let recording = record(&timeline, &edited);
    assert_eq!((recording.frames, recording.first_difference), (130, Some(77)));

    let mut rerun = timeline.rerun_on(start(&edited));
    while rerun.continue_seek() {}
    assert_eq!((rerun.frame(), value(&rerun, "N")), (130, "265".into()));
}

#[test]
fn running_the_inputs_on_new_code_stops_at_its_error() {
    let mut timeline = Timeline::new(start(&Cart::from_text(COUNTER)));
    play(&mut timeline, 16, 50);
    let mut rerun = timeline.rerun_on(start(&Cart::from_text("WAIT 20:PRINT 1/A")));
    while rerun.continue_seek() {}
    assert!(rerun.frame() == 21 && matches!(rerun.machine().status(), Status::Failed(_)));
}

#[test]
fn the_history_keeps_its_cap_for_a_cart_that_dirties_all_its_memory() {
    let program = "DIM A#[1000000]\nWHILE 1:INC N:A#[0]=N\n\
                   FOR P=0 TO 5:GPAGE 0,P:GPSET N,0:NEXT:GCOPY 0,0,511,511,1,1,1:FILL A#,N:VSYNC:WEND";
    let mut timeline = Timeline::new(start(&Cart::from_text(program)));
    let mut peak = 0;
    for _ in 0..150 {
        timeline.step(&Input::default());
        peak = peak.max(timeline.history_bytes());
    }
    assert!((100 << 20..150 << 20).contains(&peak), "{peak}");
    timeline.seek(0);
    assert_eq!(value(&timeline, "N"), "0");
}

#[test]
fn a_clip_is_the_last_seconds() {
    let mut timeline = Timeline::new(start(&Cart::from_text(COUNTER)));
    play(&mut timeline, 0, 100);
    play(&mut timeline, 16, 60);
    let mut clip = Clip::last_seconds(&timeline, 1);
    let bytes = std::iter::repeat_with(|| clip.advance()).flatten().next().unwrap().unwrap();
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter();
    let delays: Vec<u16> = frames.map(|frame| frame.unwrap().delay).collect();
    assert!(delays.len() >= 50 && delays.iter().all(|&delay| delay >= 2));
    assert!((100..=104).contains(&delays.iter().sum::<u16>()));
}
