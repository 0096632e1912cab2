//! The editor in the window, and that it loses nothing.

use egao::platform::App;

use super::{GAME, Rig};

#[test]
fn saving_changes_only_the_bytes_that_were_edited() {
    let text = "'プチ \u{E2B1}\r\nA=1\n?\"open\r\nB=2";
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [fn(&str) -> Vec<u8>; 3] =
        [|text| text.into(), |text| format!("\u{FEFF}{text}").into(), utf16];
    for form in forms {
        let mut rig = Rig::new(&[("game.prg", &form(text))]);
        rig.press("F2 Down End");
        rig.type_text("5");
        rig.press("Ctrl+S");
        assert_eq!(rig.bytes("game.prg"), form(&text.replace("A=1", "A=15")));
        assert_eq!(rig.number("A"), 15);
    }
}

#[test]
fn line_ends_and_marks_do_not_show() {
    let picture = |text: String| {
        let mut rig = Rig::program(&text);
        rig.press("F2 Down End");
        rig.picture().clone()
    };
    let text = "?\"open\n?1/(\n'end\n";
    assert!(picture(text.into()) == picture(format!("\u{FEFF}{}", text.replace('\n', "\r\n"))));
}

#[test]
fn edits_on_both_sides_both_survive() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    rig.type_text("'mine\n");
    let theirs = format!("{GAME}'theirs\n");
    rig.write("game.prg", &theirs);
    rig.logged("changed on disk while you have unsaved edits");
    assert_eq!(rig.text(), format!("'mine\n{GAME}"));
    rig.press("Ctrl+S");
    rig.logged("kept as game.prg.bak");
    assert_eq!((rig.read("game.prg"), rig.read("game.prg.bak")), (rig.text(), theirs));
}

#[test]
fn unsaved_text_comes_back_after_a_kill_until_it_is_saved() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    rig.type_text("'precious\n");
    rig.ticks(15);
    let meanwhile = format!("'meanwhile\n{GAME}");
    rig.write("game.prg", &meanwhile);
    let mut again = rig.kill_and_open("game.prg");
    again.logged("unsaved edits to game.prg are back, but the file has changed since");
    assert_eq!(again.text(), format!("'precious\n{GAME}"));
    again.press("F5 F6");
    assert_eq!(again.read("game.prg"), meanwhile);
    again.press("Ctrl+S");
    assert_eq!(again.read("game.prg.bak"), meanwhile);
    again.write("game.prg", "'later");
    assert_eq!(again.kill_and_open("game.prg").text(), "'later");
}

#[test]
fn two_windows_on_one_cart_each_keep_their_unsaved_text() {
    let type_in = |rig: &mut Rig, text: &str| {
        rig.press("F2");
        rig.type_text(text);
        rig.ticks(15);
    };
    let mut first = Rig::program(GAME);
    type_in(&mut first, "'first\n");
    let mut second = first.beside("game.prg");
    assert_eq!(second.text(), GAME);
    type_in(&mut second, "'second\n");
    let mut third = first.beside("game.prg");
    type_in(&mut third, "'third\n");
    third.press("Ctrl+S");

    let mut first = first.kill_and_open("game.prg");
    let mut second = second.kill_and_open("game.prg");
    assert_eq!(first.text(), format!("'first\n{GAME}"));
    assert_eq!(second.text(), format!("'second\n{GAME}"));
    assert_eq!(third.kill_and_open("game.prg").text(), format!("'third\n{GAME}"));
}

#[test]
fn a_failed_save_says_so_and_keeps_the_text() {
    let mut rig = Rig::program(GAME);
    rig.storage.set_read_only(&rig.path("game.prg"));
    rig.press("F2");
    rig.type_text("'new\n");
    rig.press("Ctrl+S");
    assert!(rig.logged("Not saved").contains("read-only"));
    assert_eq!((rig.text(), rig.read("game.prg")), (format!("'new\n{GAME}"), GAME.into()));
    assert!(rig.studio.title().ends_with('*'));
}

#[test]
fn saving_a_bundled_cart_makes_a_copy_that_is_followed() {
    let mut rig = Rig::program("").kill_and_open("shooter");
    rig.write("shooter", "'not a folder");
    rig.press("F2");
    rig.type_text("'mine\n");
    rig.press("Ctrl+S");
    assert!(rig.logged("Made a copy in shooter-2/").contains("Applied shooter.prg"));
    let text = rig.read("shooter-2/shooter.prg");
    assert!(text.starts_with("'mine\n"));
    rig.write("shooter-2/shooter.prg", text.replace("VAR FIRE_DELAY=", "VAR FIRE_DELAY=100+"));
    rig.until(|rig| rig.number("FIRE_DELAY") > 100);
    assert_eq!(rig.read("shooter"), "'not a folder");
}

#[test]
fn the_copy_of_a_bundled_cart_has_its_saved_data() {
    let mut rig = Rig::program("").kill_and_open("flappy");
    rig.press("Esc");
    rig.type_text("SAVE \"TXT:MINE\",\"7\"\n");
    rig.press("F2 Ctrl+S");
    rig.logged("Made a copy in flappy/");
    rig.press("F5");
    assert_eq!(rig.value("LOAD(\"TXT:MINE\",0)"), "\"7\"");
}

#[test]
fn cutting_and_pasting_everything_keeps_the_line_ends() {
    let text = GAME.replace('\n', "\r\n");
    let mut rig = Rig::program(&text);
    rig.press("F2 Ctrl+A Ctrl+X");
    assert_eq!(rig.text(), "");
    rig.press("Ctrl+V");
    assert_eq!(rig.text(), text);
}

#[test]
fn every_mistake_is_marked_as_it_is_typed() {
    let mut rig = Rig::program(GAME);
    rig.press("F2 End");
    rig.type_text("+");
    rig.press("Down Down End");
    rig.type_text("*(");
    rig.until(|rig| rig.shown("editor").contains("▲2 Ctrl+E"));
    let shown = rig.shown("editor/text");
    let marked: Vec<bool> = shown.lines().map(|line| line.contains("expected")).collect();
    assert_eq!(marked[..4], [true, false, true, false], "{shown}");

    rig.type_text("1):SPOSF 1");
    rig.until(|rig| rig.shown("editor/text").contains("SPOFS"));
}

#[test]
fn names_are_completed_and_found() {
    let mut rig = Rig::program("\nDEF EXPLODE X\nEND\n'x1 X2");
    rig.press("F2");
    rig.type_text("expl");
    rig.press("Tab");
    rig.type_text(" 1:spsca");
    rig.press("Tab Ctrl+G");
    rig.type_text("explode\n'");
    rig.press("Ctrl+G");
    rig.type_text("4\n");
    rig.press("Ctrl+F");
    rig.type_text("x\n");
    rig.press("Esc");
    rig.type_text("Y");
    assert_eq!(rig.text(), "EXPLODE 1:SPSCALE\n'DEF EXPLODE X\nEND\n'x1 Y2");
    rig.press("Ctrl+H");
    rig.type_text("explode");
    rig.press("Tab");
    rig.type_text("POP");
    rig.press("Ctrl+Enter");
    assert_eq!(rig.text(), "POP 1:SPSCALE\n'DEF POP X\nEND\n'x1 Y2");
}

#[test]
fn a_name_can_be_completed_as_soon_as_it_has_been_typed() {
    let mut rig = Rig::program("");
    rig.press("F2");
    rig.type_text("HEIGHT=1:?hei");
    rig.press("Tab");
    assert_eq!(rig.text(), "HEIGHT=1:?HEIGHT");
}

#[test]
fn the_mouse_selects() {
    let mut rig = Rig::program("'one two\n'three");
    rig.press("F2");
    let in_two = rig.text_point(0, 6);
    rig.click_at(in_two);
    rig.click_at(in_two);
    rig.press("Ctrl+X");
    let (start, end) = (rig.text_point(0, 0), rig.text_point(1, 1));
    rig.press_at(start);
    rig.release_at(end);
    rig.press("Ctrl+V");
    assert_eq!(rig.text(), "twothree");
}

#[test]
fn a_text_that_fits_is_shown_whole_after_it_replaces_a_long_one() {
    let mut rig = Rig::program(&"A=1\n".repeat(200));
    rig.press("F2 Ctrl+End Ctrl+A");
    rig.type_text(&format!("FIRST=1{}", "\n".repeat(20)));
    assert!(rig.shown("editor").contains("FIRST"), "{}", rig.shown("editor"));
}
