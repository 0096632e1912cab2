//! Edits on both sides of the wait that the game is in, and edits that would fail at once.

use egao::live::Refusal;

use super::{Game, MAIN};
use crate::vm_properties::state;

/// Loops with `ABOVE` before their wait and `BELOW` after it.
const SHAPES: [&str; 6] = [
    "WHILE 1:INC T:ABOVE:VSYNC:BELOW:WEND",
    "@L:INC T:ABOVE:VSYNC:BELOW:GOTO @L",
    "REPEAT:INC T:ABOVE:REST:BELOW:UNTIL 0\nDEF REST:VSYNC:END",
    "WHILE 1:TICK:WEND\nDEF TICK:INC T:ABOVE:VSYNC:BELOW:END",
    "WHILE 1:GOSUB @TICK:WEND\n@TICK:INC T:ABOVE:VSYNC:BELOW:RETURN",
    "PLAY\nDEF PLAY:WHILE 1:INC T:ABOVE:VSYNC:BELOW:WEND:END",
];

fn text(shape: &str, above: &str, below: &str) -> String {
    format!("VAR T,SEEN\n{}", shape.replace("ABOVE", above).replace("BELOW", below))
}

#[test]
fn new_lines_below_the_wait_get_what_new_lines_above_it_give() {
    for shape in SHAPES {
        for (above, below) in [
            ("D=T+1", "SEEN=100/(100/D)"),
            ("D=T+1", "SEEN=D"),
            ("DIM A[3]:A[1]=T+1", "SEEN=A[1]"),
            ("SPSET 7,T+1", "SEEN=SPCHR(7)"),
        ] {
            // A snapshot renews the journal's checkpoint after 600 of these frames.
            for frames in [0, 596, 597, 598] {
                let mut game = Game::new(&text(shape, "BEEP", "BEEP 1"));
                game.run(frames).replace_all(&text(shape, above, below)).unwrap();
                game.expect(&format!("T==3+{frames} && SEEN==0"));
                game.run(1).expect(&format!("T==4+{frames} && ROUND(SEEN)==T"));
            }
        }
    }
}

#[test]
fn a_pass_that_was_run_again_is_repeated_exactly_by_a_seek() {
    let mut game = Game::new(&text(SHAPES[0], "BEEP", "BEEP 1"));
    game.run(597).replace_all(&text(SHAPES[0], "D=T*2", "SEEN=D")).unwrap();
    let (mut playback, log) = game.run(1).timeline.playback_before(0);
    while playback.frame() < game.timeline.frame() {
        playback.step(&log);
    }
    assert_eq!(state(&playback.machine), state(game.machine()));
    game.edit("VAR T", "K=1:VAR T").expect("K==1 && SEEN==1200");
}

#[test]
fn a_pass_in_which_the_prompt_was_used_cannot_be_run_again() {
    let mut game = Game::new(&text(SHAPES[0], "BEEP", "BEEP 1"));
    game.timeline.execute("T=50").unwrap();
    let refusal = game.refusal("BEEP:VSYNC:BEEP 1", "D=T:VSYNC:SEEN=D");
    assert!(matches!(refusal, Refusal::NeedsSkippedLines(_)), "{refusal:?}");
    game.run(1).save().unwrap();
    game.run(1).expect("SEEN==51");
}

#[test]
fn an_edit_that_would_fail_at_once_is_refused() {
    let text = "N=9:DIM A[N]\nWHILE 1:IF !T THEN AT=8\nINC T:X=A[AT]:VSYNC 2:WEND";
    for (old, new) in [("N=9", "N=5"), ("X=A[AT]", "X=1/A[AT]")] {
        let refusal = Game::new(text).refusal(old, new);
        assert!(
            matches!(&refusal, Refusal::WouldFail(it) if it.location.line() == 3),
            "{refusal:?}"
        );
    }
}

#[test]
fn an_error_that_the_old_game_would_meet_too_does_not_stop_an_edit() {
    let mut game = Game::new("A=1\nWHILE 1:INC T:X=1/(4-T):VSYNC:WEND");
    game.rewrite(MAIN, "A=1", "A=2").save().unwrap();
    game.expect("A==2");
}
