//! Playing, moving in time, the keys that save things, the shelf and the settings.

use egao::platform::App;
use egao::replay::{Log, Replay};

use super::{GAME, Rig};

#[test]
fn playing_on_after_a_rewind_drops_the_later_inputs() {
    let mut rig = Rig::program(GAME);
    rig.ticks(500);
    rig.press("Z");
    rig.hold("F7");
    rig.until(|rig| rig.frame() == 0);
    rig.release("F7");
    rig.hold("F9");
    rig.ticks(100);
    rig.release("F9");
    assert_eq!(rig.number("TAPS"), 1, "fast-forward goes along what was played");
    rig.hold("F7");
    rig.until(|rig| rig.frame() < 400);
    rig.release("F7");
    rig.ticks(300);
    assert_eq!(rig.number("TAPS"), 0);
}

#[test]
fn a_pause_keeps_no_taps_and_steps_one_frame_at_a_time() {
    let mut rig = Rig::program(GAME);
    rig.press("F8");
    let frame = rig.frame();
    rig.press("Z Z F10 F10");
    assert_eq!((rig.frame(), rig.number("TAPS")), (frame + 2, 0));
    rig.hold("Z");
    rig.press("Up F10");
    assert_eq!(rig.number("TAPS"), 1);
}

#[test]
fn the_player_takes_over_when_a_replay_ends() {
    let replay =
        Replay::parse("egao-replay 1\ncart game.prg\n5 buttons A\n6 buttons\n20 buttons A\n30 end");
    let mut rig = Rig::program(GAME);
    rig.studio.session().play_log(Log::of(&replay.unwrap()));
    rig.studio.session().pause_after(10);
    rig.ticks(5);
    assert_eq!((rig.frame(), rig.number("TAPS")), (10, 1));
    rig.press("F8");
    rig.logged("you have the controls");
    rig.press("Z");
    assert_eq!(rig.number("TAPS"), 3);
}

#[test]
fn a_long_seek_can_be_cancelled() {
    let mut rig = Rig::program(GAME);
    rig.studio.session().pause_after(1_000_000_000);
    rig.ticks(1);
    assert!(rig.shown("bar").contains("0%, Esc cancels"));
    rig.press("Esc");
    assert_eq!((rig.studio.session().timeline().seek_progress(), rig.frame()), (None, 0));
}

#[test]
fn the_keys_that_save_overwrite_nothing() {
    let mut rig = Rig::program(GAME);
    for (key, extension, start) in [
        ("F11", "replay", &b"egao-replay"[..]),
        ("F12", "png", b"\x89PNG"),
        ("Shift+F12", "gif", b"GIF"),
    ] {
        rig.write(&format!("game-1.{extension}"), "mine");
        rig.press(key);
        rig.logged(&format!("Saved game-2.{extension}"));
        assert!(rig.bytes(&format!("game-2.{extension}")).starts_with(start));
        assert_eq!(rig.read(&format!("game-1.{extension}")), "mine");
    }
}

#[test]
fn letters_are_text_for_input_and_buttons_otherwise() {
    let mut rig = Rig::program("LINPUT N$\nB=BUTTON()\nREPEAT:K$=INKEY$():UNTIL LEN(K$)");
    rig.hold("Z");
    rig.type_text("zx");
    rig.press("Backspace Enter Up");
    rig.type_text("q");
    rig.ticks(2);
    assert_eq!([rig.value("N$"), rig.value("B"), rig.value("K$")], ["\"z\"", "0", "\"q\""]);
}

#[test]
fn the_mouse_is_the_stylus() {
    let touches = "WHILE 1:TOUCH OUT T,TX,TY:IF T THEN X=TX:Y=TY\nVSYNC:WEND";
    let mut rig = Rig::program(touches);
    rig.click_at((300, 360));
    assert_eq!((rig.number("X"), rig.number("Y")), (80, 120));
    let mut rig = Rig::program(&format!("XSCREEN 2\n{touches}"));
    rig.click("game/upper screen");
    assert_eq!(rig.number("X"), 0);
    let touch_screen = rig.widget("game/touch screen");
    rig.click_at((touch_screen.x + 10, touch_screen.y + 20));
    assert_eq!((rig.number("X"), rig.number("Y")), (10, 20));
}

#[test]
fn stop_pauses_on_its_line_and_goes_on() {
    let mut rig = Rig::program("A=1\nSTOP\nA=2");
    rig.logged("STOP at game.prg:2");
    rig.press("F2");
    assert!(rig.shown("editor/text").contains("▶ 2 STOP"));
    assert_eq!(rig.number("A"), 1);
    rig.press("F8");
    assert_eq!(rig.number("A"), 2);
}

#[test]
fn the_shelf_opens_carts_and_makes_new_ones() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("other.prg", b"OTHER=1")]);
    rig.press("Ctrl+O Down Down Down Left Enter");
    assert_eq!((rig.studio.title(), rig.number("OTHER")), ("egao - other".into(), 1));
    rig.press("Ctrl+O Down Down Down Enter");
    rig.type_text("../up\n");
    rig.logged("a name is made of letters");
    rig.press("Ctrl+A");
    rig.type_text("pong\n");
    assert_eq!(rig.studio.title(), "egao - pong");
    assert_eq!(rig.text_of("main.prg"), rig.read("pong/main.prg"));
    assert!(rig.exists("pong/tests/first.replay.png") && rig.shown("editor").contains("main.prg"));
}

#[test]
fn the_browser_copies_a_pictures_number() {
    let mut rig = Rig::program("");
    rig.press("F4");
    rig.click("browser/BG tiles");
    let sheet = rig.widget("browser/sheet");
    rig.click_at((sheet.x + 3 * 16 + 8, sheet.y + 8));
    assert!(rig.shown("browser").contains("BGPUT layer,x,y,3"));
    rig.press("F2 Ctrl+V");
    assert_eq!(rig.text(), "3");
}

#[test]
fn a_replay_goes_among_the_carts_tests_if_it_has_any() {
    let mut rig = Rig::program(GAME);
    rig.write("tests/notes.txt", "");
    rig.press("F11");
    rig.logged("Verified");
    assert!(rig.read("tests/game-1.replay").contains("cart ../game.prg"));
}
