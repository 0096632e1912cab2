//! Programs that read the controls, the keyboard and dialogs, played frame by frame.

use egao::cart::Cart;
use egao::chips::controls::{A, B, DOWN, LEFT, UP, X};
use egao::chips::input::Input;
use egao::chips::picture::Picture;
use egao::machine::{Machine, Setup};

use crate::programs::{console, outcome};

fn play(program: &str, frames: &[Input]) -> Machine {
    let setup = Setup { dialogs_answer_yes: false, ..Setup::default() };
    let mut machine = Machine::new(&Cart::from_text(program), &setup);
    frames.iter().for_each(|input| machine.step(input));
    machine
}

fn idle() -> Input {
    Input::default()
}

fn hold(buttons: u16) -> Input {
    Input { buttons, ..idle() }
}

fn typing(text: &str) -> Input {
    Input { typed: text.encode_utf16().collect(), ..idle() }
}

fn touch(x: i32, y: i32) -> Input {
    Input { touch: Some((x, y)), ..idle() }
}

#[test]
fn button_tells_held_pressed_and_released_apart() {
    let program = "WHILE 1:?BUTTON(),BUTTON(2),BUTTON(2),BUTTON(3):VSYNC:WEND";
    let machine = play(program, &[hold(A), hold(A | UP), hold(UP)]);
    assert_eq!(console(&machine), "16  16  16  0\n17  1   1   0\n1   0   0   16");
}

#[test]
fn a_held_button_repeats_after_its_delay() {
    let program = "BREPEAT 1,15,4\nWHILE 1:IF BUTTON(1) THEN ?MAINCNT,\nVSYNC:WEND";
    assert_eq!(console(&play(program, &vec![hold(DOWN | B); 27])), "0   15  20  25");
}

#[test]
fn the_second_stick_and_its_buttons_need_xon() {
    let program = "FOR I=0 TO 1:STICKEX OUT X,Y:?X;Y,BUTTON():XON EXPAD:VSYNC:NEXT";
    let input = Input { stick_ex: (0.5, -0.25), ..hold(4096) };
    assert_eq!(console(&play(program, &[input.clone(), input])), "00  0\n0.5-0.25    4096");
}

#[test]
fn a_touch_is_counted_kept_off_the_edge_and_remembered() {
    let program = "WHILE 1:TOUCH OUT T,X,Y:?T,X,Y:VSYNC:WEND";
    let machine = play(program, &[touch(0, 100), touch(999, 239), idle()]);
    assert_eq!(console(&machine), "1   5   100\n2   314 234\n0   314 234");
}

#[test]
fn inkey_gives_typed_characters_in_order() {
    let machine = play(
        "WAIT 2:FOR I=1 TO 3:?INKEY$();:NEXT:?LEN(INKEY$())",
        &[typing("aあ"), typing("c"), idle()],
    );
    assert_eq!(outcome(&machine), "aあc0");
}

#[test]
fn input_splits_a_line_and_asks_again_until_it_fits() {
    let frames = [idle(), typing("1\r"), typing("x,y\r"), typing(" 2.5,  b c,more\r")];
    let machine = play("INPUT \"Size\";N,S$:?N*2;S$", &frames);
    let redo = "?Redo from start";
    assert_eq!(outcome(&machine), format!("Size?\n1\n{redo}\nx,y\n{redo}\n 2.5,  b c,more\n5b c"));
}

#[test]
fn an_empty_line_changes_nothing_for_input_but_empties_linput() {
    let program = "N=3:S$=\"s\":T$=\"t\":INPUT \">\",N,S$:LINPUT \">\";T$:?N;S$;T$";
    assert_eq!(outcome(&play(program, &[typing("\r\r")])), ">\n>\n3s");
}

#[test]
fn a_line_is_edited_at_its_cursor_and_echoed_meanwhile() {
    let mut machine = play(
        "LINPUT S$:?\"[\";S$;\"]\"",
        &[idle(), typing("cart!\x08"), hold(LEFT), typing("\x08")],
    );
    assert!(machine.hardware.waits_for_typing());
    assert_eq!(console(&machine), "cat");
    [hold(UP), typing("\x7Fh"), hold(A)].iter().for_each(|input| machine.step(input));
    assert!(!machine.hardware.waits_for_typing());
    assert_eq!(machine.hardware.printed(), "hat\n[hat]\n");
    assert_eq!(outcome(&machine), "hat\n[hat]");
}

#[test]
fn a_long_line_on_the_bottom_row_scrolls_only_as_far_as_it_needs() {
    let frames = [typing(&"x".repeat(60)), idle(), idle(), typing("\r")];
    let machine =
        play("LOCATE 0,29:LINPUT S$:C=CHKCHR(0,27):D=CHKCHR(0,26):CLS:?LEN(S$),C,D", &frames);
    assert_eq!(outcome(&machine), "60  120 0");
}

#[test]
fn keys_that_played_the_game_do_not_reach_the_line() {
    let program = "REPEAT:VSYNC:UNTIL BUTTON(2):LINPUT S$";
    let z_key = Input { buttons: A, ..typing("z") };
    let frames = [typing("wasd"), z_key.clone(), idle(), z_key, typing("oe\r")];
    assert_eq!(outcome(&play(program, &frames)), "zoe");
}

#[test]
fn lines_typed_together_wait_for_their_own_input() {
    let frames = [typing("one\ntwo\n"), idle(), idle()];
    assert_eq!(outcome(&play("LINPUT A$:WAIT 2:LINPUT B$:?B$;A$", &frames)), "one\ntwo\ntwoone");
}

#[test]
fn a_dialog_is_answered_by_button_touch_enter_or_time() {
    let answer = |arguments: &str, input: Input| {
        outcome(&play(&format!("?DIALOG(\"Go?\",{arguments}),:?RESULT"), &[idle(), idle(), input]))
    };
    assert_eq!(answer("1", hold(A)), "1   1");
    assert_eq!(answer("1", hold(B)), "-1  -1");
    assert_eq!(answer("1", touch(60, 215)), "-1  -1");
    assert_eq!(answer("0", typing("\r")), "1   1");
    assert_eq!(answer("0", hold(B)), "still running");
    assert_eq!(answer("0,,-2", idle()), "0   0");
    assert_eq!(answer("0,,-3", idle()), "still running");
    assert_eq!(answer("-1", hold(X)), "130 130");
    assert_eq!(answer("-1", hold(UP)), "still running");
    assert_eq!(answer("-9", touch(9, 9)), "140 140");
}

#[test]
fn one_press_answers_one_dialog() {
    let machine =
        play("DIALOG \"1\":?BUTTON(),BUTTON(2):DIALOG \"2\"", &[idle(), hold(A), hold(A)]);
    assert_eq!(outcome(&machine), "16  0\nstill running");
}

#[test]
fn a_name_is_typed_or_tapped_and_then_confirmed_or_cancelled() {
    let name = |last: Input| {
        let frames = [idle(), typing("\x08x !y"), touch(25, 95), typing("z"), last];
        outcome(&play("?DIALOG(\"AB\",\"Name\",4);:?RESULT", &frames))
    };
    assert_eq!(name(typing("\r")), "AXY11");
    assert_eq!(name(hold(B)), "-1");
}

#[test]
fn a_dialog_of_any_length_covers_the_touch_screen_until_it_is_answered() {
    for text in ["\"\"", "\"word \"*9999", "CHR$(10)*999", "\"字\"*999"] {
        let mut machine = play(&format!("T$={text}:DIALOG T$,3,T$"), &[idle()]);
        let mut picture = Picture::default();
        machine.compose(&mut picture);
        assert_eq!(picture.height, 480);
        machine.step(&hold(A));
        machine.compose(&mut picture);
        assert_eq!(picture.height, 240);
    }
}
