//! DIRECT mode.

use egao::machine::Status;
use egao::platform::App;

use super::{GAME, Rig};

#[test]
fn a_statement_acts_on_the_live_machine_and_is_recorded() {
    let mut rig = Rig::program(GAME);
    rig.press("Esc");
    let x = rig.number("X");
    rig.type_text("X=X+100\nX=(\n");
    rig.press("Up Up Enter");
    assert_eq!(rig.number("X"), x + 200);
    rig.type_text("cont\n");
    assert_eq!(rig.number("X"), x + 202);
    rig.press("F11");
    rig.logged("Verified");
    assert_eq!(rig.read("game-1.replay").matches(" do ").count(), 2);
}

#[test]
fn escape_abandons_an_endless_line() {
    let mut rig = Rig::program(GAME);
    rig.press("Esc");
    let x = rig.number("X");
    rig.type_text("WHILE 1:INC N:VSYNC:WEND\n");
    rig.ticks(5);
    rig.press("Esc");
    let passes = rig.number("N");
    rig.ticks(5);
    assert!(passes > 5);
    assert_eq!((rig.number("N"), rig.number("X")), (passes, x));
    rig.press("Esc");
    assert_eq!(rig.number("X"), x + 2);
}

#[test]
fn run_starts_the_editors_text_again() {
    let mut rig = Rig::program(GAME);
    rig.press("Z Esc");
    rig.type_text("LIST 2\nBONUS=5\n");
    rig.press("Esc");
    rig.type_text("RUN\n");
    assert_eq!([rig.number("BONUS"), rig.number("TAPS"), rig.number("X")], [5, 0, 2]);
}

#[test]
fn new_forgets_the_file_name() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("untitled.prg", b"'old")]);
    rig.press("Esc");
    rig.type_text("NEW\nLIST\nA=7");
    rig.press("Ctrl+S");
    assert_eq!(
        [rig.read("game.prg"), rig.read("untitled.prg"), rig.read("untitled-2.prg")],
        [GAME, "'old", "A=7"]
    );
    assert_eq!(rig.number("A"), 7);
}

#[test]
fn save_and_load_use_the_carts_folder() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("copy.prg", b"'in the way")]);
    rig.press("F2");
    rig.type_text("'mine\n");
    rig.press("Esc Esc");
    rig.type_text("SAVE \"COPY\"\n");
    assert_eq!(rig.read("copy.prg"), format!("'mine\n{GAME}"));
    assert_eq!([rig.read("game.prg"), rig.read("copy.prg.bak")], [GAME, "'in the way"]);
    rig.type_text("LOAD \"GAME\nSAVE \"TXT:NOTE\",\"HI\"\n");
    assert_eq!([rig.text(), rig.read("note.txt")], [GAME, "HI"]);
}

#[test]
fn the_prompts_own_commands_share_a_line_with_statements() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("other.prg", b"OTHER=1")]);
    rig.press("Esc");
    rig.type_text("RUN=1:FOR I=1 TO 3:INC RUN:NEXT:CONT 'on\n");
    assert!(rig.number("RUN") == 4 && !rig.studio.title().contains("paused"));
    rig.press("Esc");
    rig.type_text("LOAD \"MISSING\":RUN\n?1/0:RUN\n");
    assert_eq!(rig.number("RUN"), 4);
    rig.type_text("LOAD \"OTHER\":ACLS:RUN\n");
    assert_eq!(rig.number("OTHER"), 1);
}

#[test]
fn list_opens_the_file_of_the_slot_or_none() {
    let mut rig = Rig::new(&[("game.prg", GAME.as_bytes()), ("b.prg", b"'one\n'two")]);
    rig.press("Esc");
    rig.type_text("LIST 2:1\nLOAD \"PRG1:B\":LIST 1:2\n?");
    assert_eq!(rig.text_of("b.prg"), "'one\n?'two");
}

#[test]
fn a_file_that_the_prompt_deletes_can_be_found_again() {
    let mut rig = Rig::program(GAME);
    rig.press("Esc");
    rig.type_text("DELETE \"GAME\"\n");
    let told = rig.logged("Removed game.prg");
    let copy = told.split_once("game.prg to ").unwrap().1.split_once(". Removed").unwrap().0;
    assert_eq!(rig.read(copy), GAME);
}

#[test]
fn a_save_inside_a_loop_is_an_ordinary_statement() {
    let mut rig = Rig::program(GAME);
    rig.press("Esc");
    rig.type_text("FOR I=0 TO 1:SAVE \"N\":NEXT\n");
    assert_eq!(rig.read("n.prg"), GAME);
}

#[test]
fn abandoning_a_line_leaves_the_program_at_its_stop() {
    let mut rig = Rig::program("F\nDEF F:VAR L=4:STOP:?L:END");
    rig.press("Esc");
    rig.type_text("WAIT 600\n");
    rig.press("Esc");
    assert_eq!(rig.number("L"), 4);
    rig.type_text("WAIT 600\n");
    rig.press("F8 F8");
    assert!(matches!(rig.studio.session().timeline().machine().status(), Status::Ended));
}
