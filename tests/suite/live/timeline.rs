//! Edits as events: seeking past them, making them while rewound, replacing and backdating them.

use egao::chips::controls::RIGHT;
use egao::live::WarmUp;
use egao::replay::Placement;

use super::{Game, MAIN};
use crate::vm_properties::state;

const WALK: &str = "SPEED=2:STRIDE=SPEED*1\nWHILE 1:IF BUTTON() THEN INC X,STRIDE\nVSYNC:WEND";

#[test]
fn a_seek_repeats_every_edit_exactly() {
    let mut game = Game::new(WALK);
    let mut states = Vec::new();
    for speed in 2..8 {
        game.edit(&format!("SPEED={speed}"), &format!("SPEED={}", speed + 1)).hold(RIGHT, 5);
        states.push((game.timeline.frame(), state(game.machine())));
    }
    game.timeline.seek(0);
    for (frame, expected) in &states {
        while game.timeline.frame() < frame - 1 {
            game.timeline.forward();
        }
        // The next edit is an event of this frame, so the state is taken before the events.
        let (mut playback, log) = game.timeline.playback_before(0);
        while playback.frame() < frame - 1 {
            playback.step(&log);
        }
        playback.run_frame(&log);
        assert_eq!(state(&playback.machine), *expected);
    }
    game.timeline.forward();
    assert_eq!(state(game.machine()), states[5].1);
}

#[test]
fn an_edit_while_rewound_keeps_the_later_inputs_and_lines_but_no_later_edit() {
    let mut game = Game::new(WALK);
    game.hold(RIGHT, 10).edit("SPEED=2", "SPEED=100").timeline.execute("INC X,1000").unwrap();
    game.hold(RIGHT, 5).timeline.seek(8);
    game.edit("SPEED=100", "SPEED=3").expect("X==10");
    while game.timeline.forward() {}
    game.expect("MAINCNT==18 && X==1040");
}

#[test]
fn the_game_goes_on_during_a_merge_which_then_catches_up() {
    let mut game = Game::new(&WALK.replace("WHILE", "WAIT 30:WHILE"));
    let cart = game.run(40).rewrite(MAIN, "SPEED=2", "SPEED=5").cart();
    game.timeline.start_edit(&cart, Placement::Add);
    let mut frames = 0;
    while (0..4).all(|_| game.timeline.continue_edit().is_none()) {
        frames += 1;
        game.hold(RIGHT, 1).expect(&format!("X==2*{frames}"));
    }
    assert!(frames > 10 && !game.timeline.is_editing());
    game.expect(&format!("MAINCNT==43+{frames} && X==5*{frames}"));
    let caught_up = state(game.machine());
    game.timeline.seek(0);
    game.timeline.seek(u64::MAX);
    assert_eq!(state(game.machine()), caught_up);
}

#[test]
fn a_rewind_or_a_prompt_line_during_a_merge_starts_it_again() {
    let mut game = Game::new(WALK);
    let cart = game.hold(RIGHT, 10).rewrite(MAIN, "SPEED=2", "SPEED=5").cart();
    game.timeline.start_edit(&cart, Placement::Add);
    assert!(game.timeline.continue_edit().is_none());
    game.timeline.seek(6);
    assert!(game.timeline.continue_edit().is_none());
    game.timeline.execute("INC X,70").unwrap();
    while game.timeline.continue_edit().is_none() {}
    game.expect("MAINCNT==6 && X==76 && STRIDE==5");
}

#[test]
fn a_drag_is_one_event() {
    let mut game = Game::new(WALK);
    game.hold(RIGHT, 5).edit("SPEED=2", "SPEED=3");
    for speed in 3..9 {
        game.rewrite(MAIN, &format!("SPEED={speed}"), &format!("SPEED={}", speed + 1));
        game.timeline.edit(&game.cart(), Placement::ReplaceLatest).unwrap();
        game.hold(RIGHT, 1);
    }
    game.expect("STRIDE==9 && X==10+6*9");
    assert_eq!(game.timeline.log().events().len(), 1);
}

#[test]
fn a_drag_too_long_to_repeat_at_each_step_is_one_event_in_the_end() {
    let mut game = Game::new(WALK);
    game.edit("SPEED=2", "SPEED=3");
    for speed in 3..6 {
        game.hold(RIGHT, 2000).rewrite(MAIN, &format!("={speed}"), &format!("={}", speed + 1));
        game.timeline.edit(&game.cart(), Placement::ReplaceLatest).unwrap();
    }
    assert!(game.expect("X==2000*(3+4+5)").timeline.has_parted_edit());
    game.timeline.edit(&game.cart(), Placement::ReplaceAll).unwrap();
    assert_eq!(game.expect("X==6000*6").timeline.log().events().len(), 1);
}

#[test]
fn a_backdated_edit_plays_its_frames_again_but_not_a_prompt_line() {
    for (line, expected) in [("", "X==5*2+15*5"), ("INC X,100", "X==10*2+100+10*5")] {
        let mut game = Game::new(WALK);
        game.hold(RIGHT, 10).timeline.execute(line).unwrap();
        let cart = game.hold(RIGHT, 10).rewrite(MAIN, "SPEED=2", "SPEED=5").cart();
        let frame = game.timeline.frame();
        game.timeline.start_backdated_edit(&cart, Placement::Add, frame - 15..frame);
        while game.timeline.continue_edit().is_none() {}
        game.expect(expected);
        game.timeline.seek(0);
        game.timeline.seek(frame);
        game.expect(expected);
    }
}

#[test]
fn the_oldest_edits_and_the_past_before_them_go_when_edits_outgrow_their_memory() {
    // An edit that is not saved keeps the whole text, of nearly a megabyte.
    let text = |speed: usize| {
        format!("{}\n'{}", WALK.replace("=2", &format!("={speed}")), "x".repeat(999_000))
    };
    let mut game = Game::new(&text(0));
    let cart = game.cart();
    for speed in 1..=90 {
        let edited = cart.reload([(MAIN, &*text(speed))]).unwrap();
        game.timeline.edit(&edited, Placement::Add).unwrap();
        game.hold(RIGHT, 1);
    }
    let kept: usize = game.timeline.log().edits().map(|edit| edit.bytes()).sum();
    assert!((1..=70 << 20).contains(&kept), "{kept}");
    game.timeline.seek(0);
    assert!(game.timeline.frame() > 3);
    game.expect("SPEED==MAINCNT-2 && X==SPEED*(SPEED-1)/2");
    game.timeline.seek(u64::MAX);
    game.expect("X==90*91/2");
}

const SLOW_START: &str = "SPEED=2:UNUSED=1:WAIT 40
REPEAT:VSYNC:UNTIL BUTTON()
STRIDE=SPEED*MAINCNT
WHILE 1:INC X,STRIDE:VSYNC:WEND";

fn warm_up_fully(game: &Game, warm_up: &mut WarmUp) {
    while game.timeline.warm_up(warm_up, 0) {}
}

/// Makes an edit, and returns how many pieces of work it took.
fn pieces_of_edit(game: &mut Game, old: &str, new: &str) -> usize {
    let cart = game.rewrite(MAIN, old, new).cart();
    game.timeline.start_edit(&cart, Placement::Add);
    (1..).find(|_| game.timeline.continue_edit().map(Result::unwrap).is_some()).unwrap()
}

#[test]
fn warming_up_spares_the_first_edit_a_run_of_the_old_set_up() {
    let [mut cold, mut warm] = [(); 2].map(|_| Game::new(SLOW_START));
    for game in [&mut cold, &mut warm] {
        game.run(50).hold(RIGHT, 5);
    }
    let mut warm_up = WarmUp::default();
    warm_up_fully(&warm, &mut warm_up);
    warm_up.hand_over();
    let pieces = [&mut cold, &mut warm].map(|it| pieces_of_edit(it, "UNUSED=1", "UNUSED=2"));
    assert!(pieces[1] + 40 < pieces[0], "{pieces:?}");
    assert_eq!(state(warm.machine()), state(cold.machine()));
}

#[test]
fn warming_up_follows_a_game_that_is_rewound_and_played_in_another_way() {
    let mut game = Game::new(SLOW_START);
    let mut warm_up = WarmUp::default();
    warm_up_fully(game.run(57).hold(RIGHT, 5).expect("STRIDE==120"), &mut warm_up);
    game.timeline.seek(50);
    warm_up_fully(game.hold(RIGHT, 20).expect("STRIDE==100"), &mut warm_up);
    warm_up.hand_over();
    game.edit("SPEED=2", "SPEED=3").expect("STRIDE==150");
}

#[test]
fn a_busy_frame_of_set_up_is_run_again_in_many_pieces() {
    let mut game = Game::new("K=1:FOR I=1 TO 100000:SUM=SUM+K:NEXT\nWHILE 1:VSYNC:WEND");
    assert!(pieces_of_edit(&mut game, "K=1", "K=2") > 30);
    game.expect("SUM==200000");
}

#[test]
fn set_up_that_could_hold_a_frame_up_is_not_warmed_up() {
    let mut game = Game::new("DIM A[900000]:SORT A\nWHILE 1:VSYNC:WEND");
    assert!(!game.run(60).timeline.warm_up(&mut WarmUp::default(), 0));
}
