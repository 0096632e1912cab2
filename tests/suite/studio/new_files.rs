//! Making a new file in the editor.

use super::{GAME, Rig};

fn new_file(rig: &mut Rig, name: &str) {
    rig.press("Ctrl+N");
    rig.type_text(&format!("{name}\n"));
}

#[test]
fn a_missing_include_is_made_with_a_click_and_then_joins_the_game() {
    let mut rig = Rig::program(GAME);
    rig.press("F2 Ctrl+End");
    rig.type_text("'#INCLUDE \"parts/boss\"");
    rig.until(|rig| rig.studio.widget("editor/Create it").is_some());
    rig.click("editor/Create it");
    assert_eq!(rig.read("parts/boss.prg"), "");
    rig.type_text("DEF BOSS():RETURN 7:END");
    rig.press("Ctrl+S");
    rig.logged("Applied");
    assert_eq!(rig.number("BOSS()"), 7);
    rig.click("editor/tab game.prg");
    rig.ticks(30);
    assert_eq!(rig.studio.widget("editor/Create it"), None);
}

#[test]
fn a_game_that_waits_for_its_include_starts_when_that_is_made() {
    let mut rig = Rig::program(&format!("'#INCLUDE \"rules.prg\"\n{GAME}"));
    rig.press("F2 Ctrl+N Enter");
    rig.logged("from the start");
    assert!(rig.exists("rules.prg"));
}

#[test]
fn no_name_replaces_a_file_or_leaves_the_folder() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("Old.prg", b"'mine")]);
    rig.press("F2");
    for (name, reason) in [
        ("con", "Windows cannot hold the name con.prg"),
        ("../up", "a file's name is made of"),
        ("/root", "a file's name is made of"),
        (".hidden", "a file's name is made of"),
        ("", "a file's name is made of"),
        ("hero.png", "end the name in .prg"),
    ] {
        new_file(&mut rig, name);
        rig.logged(reason);
    }
    new_file(&mut rig, "old");
    assert!(rig.shown("editor/text").starts_with("1 'mine"), "a file that is there is opened");
    assert_eq!(rig.read("Old.prg"), "'mine");
    assert!(!rig.exists("../up.prg") && !rig.exists("hero.png"));
}

#[test]
fn a_folder_still_starts_its_program_after_it_gets_a_second() {
    let files: [(&str, &[u8]); 2] =
        [("pong/play.prg", GAME.as_bytes()), ("pong/cart.toml", b"speed = \"3ds\"")];
    let mut rig = Rig::new(&files).close_and_open("pong");
    rig.press("F2");
    rig.click("editor/new file");
    rig.type_text("ball\n");
    rig.logged("Made ball.prg. The line '#INCLUDE \"ball.prg\"");
    assert_eq!(rig.read("pong/cart.toml"), "entry = \"play.prg\"\nspeed = \"3ds\"");
    assert_eq!(rig.close_and_open("pong").number("SPEED"), 2);
}

#[test]
fn so_does_the_folder_of_a_program_that_was_opened_by_its_own_name() {
    let mut rig = Rig::new(&[("pong/play.prg", GAME.as_bytes()), ("pong/Parts/notes.txt", b"")]);
    rig.press("F2");
    new_file(&mut rig, "parts/net");
    assert!(rig.exists("pong/Parts/net.prg") && !rig.exists("pong/cart.toml"));
    new_file(&mut rig, "ball");
    assert_eq!(rig.close_and_open("pong").number("SPEED"), 2);
}

#[test]
fn a_cart_with_no_folder_gets_one_first() {
    let mut rig = Rig::program("").close_and_open("flappy");
    rig.press("F2");
    new_file(&mut rig, "pipes");
    assert!(rig.exists("flappy/pipes.prg") && rig.exists("flappy/flappy.prg"));

    rig.press("Esc Esc");
    rig.type_text("NEW\nLIST\nA=7");
    new_file(&mut rig, "notes.txt");
    assert_eq!([rig.read("untitled.prg"), rig.read("notes.txt")], ["A=7", ""]);
    rig.ticks(30);
    assert_eq!(rig.number("A"), 7);
}

#[test]
fn the_error_card_moves_on_to_the_next_missing_include() {
    let mut rig = Rig::program(&format!("'#INCLUDE \"one.prg\"\n'#INCLUDE \"two.prg\"\n{GAME}"));
    rig.write("one.prg", "'here");
    rig.until(|rig| rig.shown("notices/error").contains("two.prg"));
    rig.ticks(60);
    assert_eq!(rig.logged("Rejected").matches("Rejected").count(), 1);
}

#[test]
fn the_draft_of_a_file_that_no_program_uses_yet_comes_back() {
    let mut rig = Rig::program(GAME);
    rig.press("F2");
    new_file(&mut rig, "ideas");
    rig.type_text("'a boss that splits");
    let mut rig = rig.close_and_open("game.prg");
    assert_eq!(rig.text_of("ideas.prg"), "'a boss that splits");
}
