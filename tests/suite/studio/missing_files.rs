//! Files that the running game lacks, and its other slots.

use egao::Picture;

use super::rig::Rig;

#[test]
fn a_missing_picture_is_told_of_and_taken_up_when_it_appears() {
    let png = Picture { width: 1, height: 1, pixels: vec![0xFF0000] }.to_png();
    let game = b"LOAD \"GRP0:HEOR\"\nWHILE 1:INC N:VSYNC:WEND";
    let mut rig = Rig::new(&[("game.prg", game), ("hero.png", &png)]);
    rig.logged("did you mean hero.png?");
    rig.ticks(50);
    rig.write("heor.png", &png);
    rig.until(|rig| rig.picture().pixels[0] == 0xFF0000);
    assert!(rig.number("N") > 50);
}

#[test]
fn a_table_that_appears_is_loaded_into_the_running_game() {
    let mut rig = Rig::program("DIM M[1]:LOAD \"DAT:MAP\",M\nWHILE 1:INC N:VSYNC:WEND");
    rig.logged("there is no file \"DAT:MAP\"");
    rig.ticks(50);
    rig.write("map.csv", "7");
    rig.until(|rig| rig.number("M[0]") == 7);
    assert!(rig.number("N") > 50);
}

#[test]
fn a_file_that_the_game_looks_for_is_found_when_it_appears() {
    let mut rig = Rig::program("WHILE 1\nIF CHKFILE(\"GO\") THEN S$=LOAD(\"TXT:GO\")\nVSYNC:WEND");
    rig.ticks(50);
    rig.write("go.txt", "now");
    rig.until(|rig| rig.value("S$") == "\"now\"");
}

#[test]
fn a_restart_keeps_the_other_slots() {
    let game = b"USE 1:N=ANSWER()\nWHILE 1:VSYNC:WEND";
    let library = "COMMON DEF ANSWER():RETURN 1:END";
    let mut rig = Rig::new(&[
        ("game.prg", game),
        ("cart.toml", b"slots = { 1 = \"lib.prg\" }"),
        ("lib.prg", library.as_bytes()),
    ]);
    assert_eq!(rig.number("N"), 1);
    rig.write("lib.prg", library.replace('1', "2"));
    rig.logged("lib.prg");
    rig.press("F5");
    rig.until(|rig| rig.number("N") == 2);
}
