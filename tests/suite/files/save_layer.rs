//! What a cart saves: where it goes, and who sees it.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use egao::machine::{Machine, Setup};
use egao::platform::SharedStorage;
use egao::platform::desktop::disk;
use egao::platform::memory::MemoryStorage;
use egao::project::{CartLocation, SaveLayer};

use super::{COUNTER, Sandbox, VANDAL, contents};
use crate::programs::outcome;

#[test]
fn a_save_survives_quitting_at_once_and_editing_the_cart() {
    let sandbox = Sandbox::with(&[]);
    assert_eq!([sandbox.play_text(COUNTER), sandbox.play_text(COUNTER)], ["1", "2"]);
    assert_eq!(sandbox.play_text(&format!("'edited\n{COUNTER}")), "3");
}

#[test]
fn a_folder_shares_its_saves_and_no_other_sees_them() {
    let paths = ["a/game/one.prg", "a/game/two.prg", "b/game/one.prg", "a/game/sub/one.prg"];
    let sandbox = Sandbox::with(&paths.map(|path| (path, COUNTER)));
    assert_eq!(paths.map(|path| sandbox.play_live(path)), ["1", "2", "1", "1"]);
}

#[test]
fn headless_runs_and_replays_leave_the_saves_alone() {
    let sandbox = Sandbox::with(&[]);
    sandbox.play_text(COUNTER);
    assert_eq!(sandbox.egao("run main.prg --headless --record one.replay").out, "2\n");
    assert_eq!([sandbox.play_live("main.prg"), sandbox.play_live("main.prg")], ["2", "3"]);
    let before = contents(&sandbox.home());
    // The replay carries the saved data of its recording.
    assert_eq!(sandbox.egao("run one.replay --headless").out, "2\n");
    sandbox.egao("test one.replay").says(0, &[]);
    assert_eq!(contents(&sandbox.home()), before);
}

#[test]
fn a_cart_that_destroys_every_file_leaves_its_folder_untouched() {
    let files = [("main.prg", VANDAL), ("map.csv", "1,2"), ("README", "hi"), ("TXT/NOTE", "x")];
    let sandbox = Sandbox::with(&files);
    let before = contents(&sandbox.path(""));
    assert_eq!(sandbox.play_live("main.prg"), "0");
    assert_eq!(sandbox.egao("run main.prg --headless").out, "0\n");
    assert_eq!(contents(&sandbox.path("")), before);
    // The deletions last, but for the program that is started.
    assert_eq!(sandbox.play_text("FILES"), "*MAIN\n-- 1000000 kbytes free --");
}

#[test]
fn the_folder_wins_for_a_file_that_changed_and_the_covered_save_is_kept() {
    let sandbox = Sandbox::with(&[("runs.txt", "10\n")]);
    let show = "PRINT LOAD(\"TXT:RUNS\")";
    sandbox.play_text("SAVE \"TXT:RUNS\",\"the player's\"");
    sandbox.write("runs.txt", "\u{FEFF}10\r\n");
    assert_eq!(sandbox.play_text(show), "the player's");
    sandbox.write("runs.txt", "50");
    assert_eq!([sandbox.play_text(show), sandbox.play_text(COUNTER)], ["50", "51"]);
    assert_eq!(sandbox.play_text(show), "51");
    assert!(sandbox.has_copy_of("the player's"));
}

#[test]
fn awkward_names_stay_inside_the_layer() {
    let sandbox = Sandbox::with(&[]);
    let each =
        |line| format!("DATA \"..\",\".\",\"CON\",\"-A.\"\nFOR I=1 TO 4:READ N$:{line}:NEXT");
    sandbox.play_text(&each("SAVE \"TXT:\"+N$,N$"));
    assert_eq!(sandbox.play_text(&each("?LOAD(\"TXT:\"+N$);\" \";")), ".. . CON -A.");
    let layer = sandbox.layer_of("").folder;
    let paths = contents(&sandbox.home().join("saves")).into_keys();
    assert_eq!(Vec::from_iter(paths.map(|path| path.parent() == Some(&layer))), [true; 4]);
}

/// A file that is replaced, and never written in place, stays whole for whoever has it open.
#[cfg(unix)]
#[test]
fn a_save_never_writes_into_the_old_file() {
    let sandbox = Sandbox::with(&[]);
    sandbox.play_text(COUNTER);
    let layer = sandbox.layer_of("").folder;
    let (path, old) = contents(&layer).pop_first().unwrap();
    fs::hard_link(&path, sandbox.path("held")).unwrap();
    sandbox.play_text(COUNTER);
    assert_eq!(fs::read(sandbox.path("held")).unwrap(), old);
    assert_ne!(fs::read(&path).unwrap(), old);
    assert_eq!(contents(&layer).len(), 1);
}

#[test]
fn a_damaged_or_newer_save_is_named_and_left_alone() {
    let sandbox = Sandbox::with(&[]);
    sandbox.play_text(COUNTER);
    let (path, whole) = contents(&sandbox.layer_of("").folder).pop_first().unwrap();
    let cases: [(&[u8], _); 3] =
        [(&whole[..60], "cut off"), (b"", "damaged"), (b"egao-save 2 TXT:RUNS\n", "newer egao")];
    for (bytes, cause) in cases {
        fs::write(&path, bytes).unwrap();
        sandbox.egao("run main.prg --headless").says(2, &["TRUNS.sav", cause]);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn the_first_formats_of_saves_and_cart_toml_still_open() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let cart =
        CartLocation::find(&disk(), &frozen.join("cart-1")).unwrap().open(&disk(), None).unwrap();
    assert_eq!((&*cart.entry, &*cart.speed.to_string()), ("show.prg", "3ds"));
    assert_eq!(cart.store.manifest().unwrap().padding["MAP"], [7, 9]);
    let cart = SaveLayer { storage: disk(), folder: frozen.join("saves-1") }.cover(&cart).unwrap();
    let mut machine = Machine::new(&cart, &Setup::default());
    while machine.is_running() {
        machine.step(&Default::default());
    }
    assert_eq!(outcome(&machine), "FROZEN\nハイ\n4 2.5\n0");
}

#[test]
fn a_layer_keeps_its_place_from_release_to_release() {
    let storage: SharedStorage = Rc::new(MemoryStorage::default());
    let name = |place| SaveLayer::under(&storage, Path::new(""), &place).unwrap().folder;
    assert_eq!(name(CartLocation::Bundled("shooter")), Path::new("saves/shooter-bundled"));
    assert_eq!(
        name(CartLocation::Folder("/games/my game".into())),
        Path::new("saves/mygame-9bded9c9f5beaba8")
    );
}

#[test]
fn a_saved_text_does_not_go_into_a_slot_in_place_of_the_folders_program() {
    for program in [
        "LOAD \"PRG1:SCORE\":USE 1:HI:SAVE \"TXT:SCORE\",\"1200\"",
        "SAVE \"TXT:SCORE\",\"1200\":EXEC \"PRG1:SCORE\":HI",
        "SAVE \"TXT:SCORE.PRG\",\"1200\":USE \"PRG1:SCORE.PRG\":HI",
        "USE \"PRG1:SCORE\":HI:SAVE \"TXT:SCORE\",\"1200\":DELETE \"TXT:SCORE\"",
    ] {
        let sandbox = Sandbox::with(&[("score.prg", "COMMON DEF HI:?\"hi\":END")]);
        assert_eq!([sandbox.play_text(program), sandbox.play_text(program)], ["hi", "hi"]);
    }
    let sandbox = Sandbox::with(&[("score.prg", "?1")]);
    assert_eq!(sandbox.play_text("SAVE \"TXT:SCORE\",\"?2\":?LOAD(\"TXT:SCORE\")"), "?2");
    assert_eq!(sandbox.play_text("RENAME \"TXT:SCORE\",\"PRG:SCORE\":EXEC \"PRG1:SCORE\""), "2");
    assert_eq!(sandbox.play_text("SAVE \"TXT:MADE\",\"?3\":EXEC \"PRG1:MADE\""), "3");
}

#[test]
fn a_replay_of_the_first_release_still_runs_such_a_text() {
    let game = "SAVE \"TXT:PART\",\"?\"+CHR$(34)+\"SAVED\":EXEC \"PRG1:PART\"";
    let sandbox = Sandbox::with(&[("game.prg", game), ("part.prg", "?\"FOLDER\"")]);
    for (version, shown) in [("0.1.0", "SAVED"), ("0.2.0", "FOLDER")] {
        let head = format!("egao-replay 1\ncart game.prg\nrecorded egao={version} cart=0");
        sandbox.write("a.replay", format!("{head}\n0 expect-text \"{shown}\"\n"));
        sandbox.egao("test").says(0, &["1 passed"]);
    }
}
