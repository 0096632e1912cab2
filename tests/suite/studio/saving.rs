//! What a game saves in the window, through rewinds, second windows and failed writes.

use std::path::Path;

use egao::platform::{App, Platform};
use egao::project::SavedData;
use egao::session::{Direction, TransportCommand};

use super::Rig;

/// A saves "AAA" and B saves "BBB".
const SAVER: &str = r#"WHILE 1
 IF BUTTON(2) AND #A THEN SAVE "TXT:SLOT","AAA"
 IF BUTTON(2) AND #B THEN SAVE "TXT:SLOT","BBB"
 VSYNC
WEND
"#;

impl Rig {
    /// What a new window would load.
    fn stored(&self, name: &str) -> String {
        self.beside("game.prg").value(&format!("LOAD(\"TXT:{name}\",0)")).replace('"', "")
    }

    /// Does what the next notice that offers `egao saves --restore` says.
    fn restore_as_told(&mut self) {
        let log = self.logged("--restore ");
        let (_, rest) = log.rsplit_once("--restore ").unwrap();
        let data = SavedData::open(&*self.platform, &self.path("game.prg")).unwrap();
        data.restore(rest.lines().next().unwrap()).unwrap();
    }
}

#[test]
fn a_replay_on_new_code_reads_the_files_as_the_run_first_did() {
    let tool = r#"DIM M%[0,0]:LOAD "DAT:MAP",M%:HAD=CHKFILE("TXT:NEW")
WHILE 1
 IF BUTTON(2) AND #A THEN INC M%[0,0],3
 IF BUTTON(2) AND #B THEN SAVE "DAT:MAP",M%:SAVE "TXT:NEW","":DELETE "TXT:OLD":GONE=RESULT
 VSYNC
WEND
"#;
    let files = [("game.prg", tool.as_bytes()), ("map.csv", b"0,0\n"), ("old.txt", b"")];
    let mut rig = Rig::new(&files).for_writing("game.prg");
    rig.press("Z X");
    rig.ticks(120);
    assert_eq!(rig.platform.log.take(), "");
    rig.press("F6");
    rig.logged("Replayed");
    assert_eq!([rig.number("HAD"), rig.number("GONE")], [0, 1]);
    rig.press("X");
    assert_eq!(rig.read("map.csv"), "3,0\n");

    rig.press("F5");
    rig.ticks(120);
    assert_eq!([rig.number("M%[0,0]"), rig.number("HAD")], [3, 1]);
    assert_eq!(rig.platform.log.take(), "");
    rig.press("Z X");
    rig.write("map.csv", "50,0\n");
    rig.logged("Reloaded map.csv");
    rig.press("F6");
    rig.logged("Replayed");
    assert_eq!(rig.number("M%[0,0]"), 53);
}

#[test]
fn what_f6_saves_is_stored_and_what_it_displaces_is_offered_back() {
    for mut rig in [Rig::program(SAVER), Rig::program(SAVER).for_writing("game.prg")] {
        rig.press("Z");
        rig.press("F6");
        assert!(!rig.logged("Replayed").contains("--restore"));
        rig.write("game.prg", SAVER.replace("AAA", "NEW"));
        rig.press("F6");
        rig.until(|rig| rig.value("LOAD(\"TXT:SLOT\",0)") == "\"NEW\"");
        assert_eq!(rig.stored("SLOT"), "NEW");
        rig.restore_as_told();
        assert_eq!(rig.stored("SLOT"), "AAA");
    }
}

#[test]
fn kept_inputs_save_on_new_code_however_they_are_played_and_not_on_the_old() {
    let ways: [fn(&mut Rig, u64); 3] = [
        |rig, _| rig.press("F8"),
        |rig, end| rig.studio.session().seek(end),
        |rig, end| (1..end).for_each(|_| rig.studio.session().step(Direction::Forward)),
    ];
    for play_on in ways {
        let mut rig = Rig::program(SAVER);
        rig.press("Z");
        let after_first = rig.frame();
        rig.press("X");
        rig.studio.session().control(TransportCommand::Pause);
        for frame in [1, after_first - 1] {
            rig.studio.session().seek(frame);
            rig.ticks(1);
            rig.studio.session().step(Direction::Forward);
        }
        assert_eq!(rig.value("LOAD(\"TXT:SLOT\",0)"), "\"AAA\"");
        assert_eq!(rig.stored("SLOT"), "BBB");

        rig.studio.session().seek(1);
        rig.ticks(1);
        rig.write("game.prg", SAVER.replace("BBB", "NEW"));
        rig.logged("Applied");
        play_on(&mut rig, after_first + 1);
        rig.ticks(20);
        assert_eq!(rig.stored("SLOT"), "NEW");
    }
}

#[test]
fn writing_to_the_folder_takes_work_in_proportion_to_the_saves() {
    let reads = |count: u32| {
        let tool = format!("WAIT 9:FOR I=1 TO {count}:SAVE \"TXT:F\"+STR$(I),\"x\":VSYNC:NEXT");
        let mut rig = Rig::program(&tool).for_writing("game.prg");
        rig.until(|rig| rig.exists(&format!("f{count}.txt")));
        rig.storage.reads()
    };
    assert!(reads(200) <= 4 * reads(50));
}

#[test]
fn a_save_at_the_prompt_is_no_edit_and_the_game_can_save_over_it() {
    let mut rig = Rig::new(&[("game.prg", SAVER.as_bytes()), ("slot.txt", b"first")]);
    rig.press("Esc");
    rig.type_text("SAVE \"TXT:SLOT\",\"typed\":SAVE \"TXT:GAME\",\"text\"\nCONT\n");
    rig.ticks(60);
    let log = rig.platform.log.take();
    assert!(log.contains("the program game.prg") && !log.contains("Reloaded"), "{log}");
    assert_eq!([rig.read("slot.txt"), rig.read("game.prg")], ["typed", SAVER]);
    rig.press("Z");
    assert_eq!(rig.stored("SLOT"), "AAA");
}

#[test]
fn a_failed_save_is_reported_once_and_tried_again_soon() {
    let mut rig = Rig::program(SAVER);
    rig.storage.limit_changes(Some(0));
    rig.press("Z");
    rig.ticks(100);
    assert_eq!(rig.platform.log.take().matches("not stored yet").count(), 1);
    rig.press("F5");
    assert_eq!(rig.value("LOAD(\"TXT:SLOT\",0)"), "\"AAA\"");
    rig.storage.limit_changes(None);
    rig.ticks(30);
    assert!(rig.platform.log.take().contains("safe now"));
    assert_eq!(rig.stored("SLOT"), "AAA");
}

#[test]
fn a_failed_save_is_tried_again_at_quit_and_else_goes_to_the_terminal() {
    for (limit, stored) in [(None, "AAA"), (Some(0), "")] {
        let mut rig = Rig::program(SAVER);
        let platform = rig.platform.clone();
        rig.storage.limit_changes(Some(0));
        rig.press("Z");
        rig.storage.limit_changes(limit);
        rig.press("Ctrl+Q");
        assert_eq!(rig.studio.has_quit(), limit.is_none());
        assert_eq!(rig.close_and_open("game.prg").stored("SLOT"), stored);
        assert_eq!(platform.log.take().contains("TXT:SLOT -----\nAAA\n"), limit.is_some());
    }
}

#[test]
fn a_save_that_the_folder_refuses_ends_in_the_layer() {
    let files = [("game.prg", SAVER.as_bytes()), ("slot.txt", b"first")];
    let mut rig = Rig::new(&files).for_writing("game.prg");
    rig.storage.set_read_only(&rig.path("slot.txt"));
    rig.press("Z");
    rig.logged("read-only");
    let rig = rig.close_and_open("game.prg");
    assert_eq!([rig.read("slot.txt"), rig.stored("SLOT")], ["first", "AAA"]);
}

#[test]
fn saving_the_same_again_is_not_skipped() {
    let mut first = Rig::program(SAVER);
    let mut second = first.beside("game.prg");
    first.press("Z");
    second.press("X");
    first.ticks(1);
    first.press("Z");
    assert_eq!(first.stored("SLOT"), "AAA");
    first.platform.storage().remove(Path::new("/user/saves")).unwrap();
    first.ticks(1);
    first.press("Z");
    assert_eq!(first.stored("SLOT"), "AAA");
}

#[test]
fn what_a_rewind_costs_comes_back_with_one_command() {
    let program = r#"WHILE 1
 IF BUTTON(2) AND #A THEN SAVE "TXT:BEST","900"
 IF BUTTON() AND #B THEN INC N:SAVE "TXT:BEST",STR$(N)
 VSYNC
WEND
"#;
    for mut rig in [Rig::program(program), Rig::program(program).for_writing("game.prg")] {
        rig.press("Z");
        rig.studio.session().seek(1);
        rig.ticks(1);
        rig.hold("X");
        rig.ticks(50);
        assert_eq!(rig.stored("BEST"), "50");
        rig.restore_as_told();
        assert_eq!(rig.stored("BEST"), "900");
    }
}

#[test]
fn a_file_that_changes_during_play_wins_and_the_save_is_offered_back() {
    let mut rig = Rig::new(&[("game.prg", SAVER.as_bytes()), ("slot.txt", b"first")]);
    rig.press("Z");
    rig.write("slot.txt", "edited");
    rig.until(|rig| rig.value("LOAD(\"TXT:SLOT\",0)") == "\"edited\"");
    assert!(
        rig.platform.log.borrow().contains("slot.txt has changed since the game saved TXT:SLOT")
    );
    rig.restore_as_told();
    assert_eq!(rig.stored("SLOT"), "AAA");
}

#[test]
fn the_bundled_games_save_a_high_score_when_it_is_reached() {
    let games = [
        ("shooter", "ADD_SCORE 7654321", "SHOOTER_HI", "7654321"),
        ("flappy", "ADD_POINT", "BEST", "1"),
        ("heroes", "ADD_SCORE 70", "BEST", "70"),
    ];
    for (game, scoring, name, score) in games {
        let mut rig = Rig::program("").kill_and_open(game);
        rig.ticks(60);
        rig.press("Z");
        rig.ticks(10);
        rig.studio.session().run_line(scoring);
        let mut rig = rig.kill_and_open(game);
        assert_eq!(rig.value(&format!("VAL(LOAD(\"TXT:{name}\",0))")), score, "{game}");
    }
}
