//! Programs that start with a library in another slot.

use crate::sandbox::Sandbox;

const GAME: &str = "USE 1:GREET:PRINT PRGNAME$(1)";
const LIBRARY: &str = "COMMON DEF GREET\nPRINT \"HELLO\"\nEND";

#[test]
fn a_slot_is_filled_from_a_path_from_the_cart_or_by_the_manifest() {
    let sandbox = Sandbox::with(&[
        ("game/main.prg", GAME),
        ("game/own.prg", LIBRARY),
        ("elsewhere/far.prg", LIBRARY),
    ]);
    for (file, name) in [("elsewhere/far.prg", "FAR"), ("game/own.prg", "OWN"), ("OWN", "OWN")] {
        let console = &sandbox.json(&format!("game --slot 1={file}"))["console"];
        assert_eq!(*console, format!("HELLO\n{name}"));
    }
    sandbox.write("game/cart.toml", "[slots]\n1 = \"own.prg\"");
    assert_eq!(sandbox.json("game")["console"], "HELLO\nOWN");
    assert_eq!(sandbox.json("game --slot 1=elsewhere/far.prg")["console"], "HELLO\nFAR");
}

#[test]
fn a_recording_keeps_its_slots_and_notices_that_one_has_changed() {
    let sandbox = Sandbox::with(&[("game/main.prg", GAME), ("far.prg", LIBRARY)]);
    sandbox.egao("run game --headless --slot 1=far.prg --record game/t/a.replay").says(0, &[]);
    assert!(sandbox.read("game/t/a.replay").contains("\nslot 1 ../../far.prg\n"));
    sandbox.egao("run game/t/a.replay --headless --record b.replay").says(0, &["HELLO"]);
    sandbox.egao("test").says(0, &["2 passed"]);
    sandbox.write("far.prg", LIBRARY.replace("HELLO", "BYE"));
    sandbox.egao("test b.replay").says(1, &["changed since the recording: slot 1"]);
}

#[test]
fn a_recording_does_not_take_a_file_beside_it_for_the_carts_own() {
    let files = [("game/main.prg", GAME), ("game/own.prg", LIBRARY), ("t/own.prg", "'another")];
    let sandbox = Sandbox::with(&files);
    sandbox.egao("run game --headless --slot 1=own.prg --record t/a.replay").says(0, &["HELLO"]);
    sandbox.egao("test t").says(0, &["1 passed"]);
}

#[test]
fn an_export_for_a_3ds_says_that_it_cannot_fill_a_slot() {
    let manifest = ("game/cart.toml", "[slots]\n1 = \"own.prg\"");
    let sandbox = Sandbox::with(&[("game/main.prg", GAME), ("game/own.prg", LIBRARY), manifest]);
    sandbox.egao("export game").says(0, &["slot 1 empty", "own.prg"]);
}

#[test]
fn a_bad_slot_is_refused_with_its_cause() {
    let sandbox = Sandbox::with(&[("game/main.prg", GAME), ("far.prg", LIBRARY)]);
    for (slot, cause) in [
        ("0=far.prg", "slot 0 holds the program that starts"),
        ("4=far.prg", "the slot is 1, 2 or 3"),
        ("far.prg", "as in 1=library.prg"),
        ("1=gone.prg", "slot 1: there is no program gone.prg"),
    ] {
        sandbox.egao(&format!("run game --headless --slot {slot}")).says(2, &[cause]);
    }
    // A cart cannot use its manifest to read outside its folder.
    sandbox.write("game/cart.toml", "slots = { 1 = \"../far.prg\" }");
    sandbox.egao("run game --headless").says(2, &["cart.toml: slot 1: there is no program"]);
}

#[test]
fn a_slot_file_from_elsewhere_has_its_includes_beside_it_or_in_the_cart() {
    let sandbox = Sandbox::with(&[
        ("game/main.prg", "USE 1:GREET:WAVE"),
        ("game/hello.prg", "'not this one"),
        ("game/wave.prg", "COMMON DEF WAVE\nPRINT \"WAVE\"\nEND"),
        ("elsewhere/far.prg", "'#INCLUDE \"hello.prg\"\n'#INCLUDE \"wave.prg\""),
        ("elsewhere/hello.prg", LIBRARY),
    ]);
    let record = "run game --headless --slot 1=elsewhere/far.prg --record a.replay";
    sandbox.egao(record).says(0, &["HELLO\nWAVE"]);
    sandbox.write("elsewhere/hello.prg", LIBRARY.replace("HELLO", "BYE"));
    sandbox.egao("test a.replay").says(1, &["changed since the recording: slot 1"]);
}
