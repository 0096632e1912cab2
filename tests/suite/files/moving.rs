//! Saved data follow their cart when it is moved, and no other cart gets them.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{COUNTER, Sandbox, contents};

const STRANGER: &str = "PRINT \"a stranger sees \";LOAD(\"TXT:RUNS\");\".\"";

/// A sandbox whose cart `game` has run twice.
fn played() -> Sandbox {
    let sandbox = Sandbox::with(&[("game/main.prg", COUNTER)]);
    assert_eq!([sandbox.play_live("game"), sandbox.play_live("game")], ["1", "2"]);
    await_tick_of_file_times();
    sandbox
}

/// Files' times advance in steps of some milliseconds, and egao goes by which of two files is newer.
fn await_tick_of_file_times() {
    let now = || tempfile::tempfile().unwrap().metadata().unwrap().modified().unwrap();
    let start = now();
    while now() <= start {}
}

impl Sandbox {
    fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }
}

#[test]
fn they_follow_a_folder_that_is_moved_and_edited_whichever_is_opened_first() {
    for order in [["game", "a/b/c/d/moved"], ["a/b/c/d/moved", "game"]] {
        let sandbox = played();
        sandbox.rename("game", "a/b/c/d/moved");
        sandbox.write("a/b/c/d/moved/main.prg", format!("'edited\n{COUNTER}"));
        sandbox.write("game/main.prg", STRANGER);
        for cart in order {
            let wanted = if cart == "game" { "a stranger sees ." } else { "3" };
            assert_eq!(sandbox.play_live(cart), wanted);
        }
        assert_eq!(contents(&sandbox.path("")).len(), 2, "nothing is written into a cart");
    }
}

#[test]
fn a_copy_starts_afresh_even_at_the_old_path() {
    let sandbox = played();
    sandbox.write("copy/game/main.prg", COUNTER);
    assert_eq!(sandbox.play_live("copy/game"), "1");
    sandbox.rename("game", "original");
    sandbox.write("game/main.prg", COUNTER);
    sandbox.egao("run game --headless").says(0, &["original", "--from game-"]);
    assert_eq!([sandbox.play_live("game"), sandbox.play_live("original")], ["1", "3"]);
    sandbox.egao("saves game --from original").says(0, &[]);
    assert_eq!([sandbox.play_live("game"), sandbox.play_live("original")], ["4", "4"]);
}

#[test]
fn a_cart_that_is_deleted_and_cloned_again_keeps_them() {
    let sandbox = played();
    fs::remove_dir_all(sandbox.path("game")).unwrap();
    sandbox.write("game/main.prg", format!("'a later version\n{COUNTER}"));
    assert_eq!(sandbox.play_live("game"), "3");
}

#[test]
fn an_original_that_turns_up_after_a_clone_took_its_place_is_not_left_empty() {
    let sandbox = played();
    sandbox.rename("game", ".trash/game");
    sandbox.write("game/main.prg", COUNTER);
    assert_eq!(sandbox.play_live("game"), "3");
    sandbox.rename(".trash/game", "back");
    assert_eq!([sandbox.play_live("back"), sandbox.play_live("game")], ["4", "4"]);
}

#[test]
fn they_follow_to_another_disk_and_back() {
    let sandbox = played();
    let carry = |from: &str, to: &str| {
        sandbox.write(&format!("{to}/main.prg"), COUNTER);
        fs::remove_dir_all(sandbox.path(from)).unwrap();
    };
    carry("game", "stick/other name");
    sandbox.egao("run 'stick/other name' --headless").says(0, &["seems to have come from"]);
    assert_eq!(sandbox.play_live("stick/other name"), "3");
    sandbox.write("copy/main.prg", COUNTER);
    assert_eq!(sandbox.egao("run copy --headless").out, "1\n");
    carry("stick/other name", "game");
    assert_eq!(sandbox.play_live("game"), "4");
}

#[test]
fn they_follow_a_lone_program_or_are_offered_to_it() {
    let sandbox = Sandbox::with(&[("one.prg", COUNTER), ("known/main.prg", STRANGER)]);
    sandbox.play_live("one.prg");
    sandbox.play_live("known");
    sandbox.rename("one.prg", "new/one.prg");
    assert_eq!(sandbox.play_live("new/one.prg"), "2");
    sandbox.rename("new/one.prg", "known/one.prg");
    sandbox.egao("run known/one.prg --headless").says(0, &["--from new-"]);
}

#[test]
fn they_follow_the_files_that_are_moved_out_of_a_folder_whichever_is_opened_first() {
    for (place, stranger) in
        [("space", "main.prg"), ("space", "golf.prg"), ("game/old", "main.prg")]
    {
        for order in [["game", place], [place, "game"]] {
            let sandbox = played();
            sandbox.rename("game/main.prg", &format!("{place}/main.prg"));
            sandbox.egao("saves").says(0, &["1 file"]);
            sandbox.write(&format!("game/{stranger}"), STRANGER);
            for cart in order {
                let wanted = if cart == "game" { "a stranger sees ." } else { "3" };
                assert_eq!(sandbox.play_live(cart), wanted, "{order:?} {stranger}");
            }
        }
    }
}

#[test]
fn a_stranger_in_the_old_folder_is_only_offered_them_however_far_the_files_have_gone() {
    for stranger in ["main.prg", "golf.prg"] {
        let sandbox = played();
        sandbox.rename("game/main.prg", "a/b/c/d/e/main.prg");
        sandbox.write(&format!("game/{stranger}"), STRANGER);
        sandbox.egao("run game --headless").says(0, &["a stranger sees .", "--from game-"]);
        assert_eq!(sandbox.play_live("a/b/c/d/e"), "3");
    }
}

#[test]
fn a_program_that_comes_back_to_its_folder_has_them_again() {
    let sandbox = played();
    let stranger = (STRANGER, "a stranger sees .");
    for (program, expected) in [stranger, (COUNTER, "3"), stranger, (COUNTER, "4")] {
        sandbox.write("game/swap", program);
        sandbox.rename("game/swap", "game/main.prg");
        assert_eq!(sandbox.play_live("game"), expected);
    }
}

#[test]
fn a_program_that_is_moved_and_renamed_or_edited_is_offered_them() {
    let lower_case = COUNTER.replace("VAL", "val").replace("SAVE", "save").replace("STR", "str");
    for (path, program) in [("far/birds.prg", COUNTER), ("far/game/main.prg", &lower_case)] {
        let sandbox = played();
        sandbox.write(path, program);
        fs::remove_dir_all(sandbox.path("game")).unwrap();
        sandbox.egao(&format!("run {path} --headless")).says(0, &["1\n", "--from game-"]);
    }
}

#[test]
fn a_copy_of_a_program_that_was_then_written_over_is_offered_them() {
    let sandbox = played();
    sandbox.write("backup/main.prg", COUNTER);
    sandbox.write("game/main.prg", STRANGER);
    assert_eq!(sandbox.play_live("game"), "a stranger sees 2.");
    sandbox.egao("run backup --headless").says(0, &["1\n", "--from game-"]);
}

#[test]
fn a_small_edit_that_an_editor_saves_as_a_new_file_keeps_them() {
    let sandbox = played();
    sandbox.write("game/swap", COUNTER.replace("+1", "+5").replace("PRINT", "?"));
    sandbox.rename("game/swap", "game/main.prg");
    assert_eq!(sandbox.play_live("game"), "7");
}

#[test]
fn a_program_that_is_rewritten_keeps_them_and_its_old_text_is_offered_them() {
    for is_backup_first in [true, false] {
        let sandbox = played();
        sandbox.write("backup/main.prg", COUNTER);
        sandbox.write("game/swap", "N=VAL(LOAD(\"TXT:RUNS\"))+1:?\"the next run is number \";N");
        sandbox.rename("game/swap", "game/main.prg");
        if !is_backup_first {
            sandbox.play_live("game");
        }
        sandbox.egao("run backup --headless").says(0, &["1\n", "--from game-"]);
        assert_eq!(sandbox.play_live("game"), "the next run is number 3");
    }
}

#[test]
fn they_follow_a_packed_project_that_is_moved_or_written_anew() {
    let sandbox = Sandbox::with(&[("game/main.prg", COUNTER), ("game/map.csv", "1,2")]);
    let pack = |path: &str| sandbox.egao(&format!("export game {path} --replace")).says(0, &[]);
    pack("PGAME");
    assert_eq!(sandbox.play_live("PGAME"), "1");
    pack("PGAME");
    assert_eq!(sandbox.play_live("PGAME"), "2");
    sandbox.rename("PGAME", "shelf/PGAME");
    assert_eq!(sandbox.play_live("shelf/PGAME"), "3");
}

#[test]
fn data_whose_cart_has_gone_are_listed_and_can_be_claimed() {
    let sandbox = played();
    fs::remove_dir_all(sandbox.path("game")).unwrap();
    sandbox.write("game/main.prg", STRANGER);
    sandbox.egao("run game --headless").says(0, &["a stranger sees .", "--from game-"]);
    let list = sandbox.egao("saves").says(0, &["1 file", "last seen at"]).out;
    let id = list.split_whitespace().next().unwrap();
    sandbox.egao("saves game --from nothing").says(2, &["no other cart"]);
    sandbox.egao(&format!("saves game --from {id}")).says(0, &[]);
    assert_eq!(sandbox.play_live("game"), "a stranger sees 2.");
}

#[test]
fn what_the_first_release_stored_opens_and_then_follows() {
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let sandbox = Sandbox::with(&[]);
    for (path, bytes) in contents(&frozen.join("cart-1")) {
        sandbox.write(&format!("game/{}", path.file_name().unwrap().display()), bytes);
    }
    let layer = sandbox.layer_of("game").folder;
    fs::create_dir_all(&layer).unwrap();
    for (path, bytes) in contents(&frozen.join("saves-1")) {
        fs::write(layer.join(path.file_name().unwrap()), bytes).unwrap();
    }
    let shown = "FROZEN\nハイ\n4 2.5\n0\n";

    // Moved before this release has seen it, the cart is known only by its name.
    sandbox.rename("game", "early/game");
    sandbox.egao("run early/game --headless").says(1, &["may be this cart's", "--from game-"]);
    sandbox.rename("early/game", "game");

    assert_eq!(sandbox.egao("run game --headless").out, shown);
    sandbox.rename("game", "renamed");
    assert_eq!(sandbox.egao("run renamed --headless").out, shown);
}

#[test]
fn a_damaged_record_costs_nothing() {
    let sandbox = played();
    let (record, whole) = contents(&sandbox.home().join("carts")).pop_first().unwrap();
    for length in (0..whole.len()).step_by(7) {
        fs::write(&record, &whole[..length]).unwrap();
        let ran = sandbox.egao("run game --headless").says(0, &[]);
        assert!(ran.out == "3\n" || ran.err.contains("--from game-"), "{length}: {ran:?}");
    }
}

#[test]
fn a_new_cart_starts_empty_and_the_old_data_stay_listed() {
    for place in ["game", "elsewhere/game", "other"] {
        let sandbox = Sandbox::with(&[]);
        for cart in ["game", place] {
            sandbox.egao(&format!("new {cart}")).says(0, &[]);
            sandbox.write(&format!("{cart}/count.prg"), COUNTER);
            assert_eq!(sandbox.play_live(&format!("{cart}/count.prg")), "1", "{place}");
            fs::remove_dir_all(sandbox.path(cart)).unwrap();
        }
        assert_eq!(sandbox.egao("saves").out.matches("1 file").count(), 2, "{place}");
    }
}

#[test]
fn carts_that_share_only_the_starters_lines_are_unrelated() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new game").says(0, &[]);
    let starter = sandbox.read("game/main.prg");
    let grown = format!("{COUNTER}END\n{starter}");
    sandbox.write("game/main.prg", &grown);
    assert_eq!(sandbox.play_live("game"), "1");
    let replace_with = |program: &str| {
        sandbox.write("next/main.prg", program);
        fs::remove_dir_all(sandbox.path("game")).unwrap();
        sandbox.rename("next", "game");
        sandbox.play_live("game")
    };
    assert_eq!(replace_with(&format!("'a later version\n{grown}")), "2");
    assert_eq!(replace_with(&format!("{STRANGER}:END\n{starter}")), "a stranger sees .");
}

#[test]
fn a_lone_program_takes_its_own_saves_and_not_its_neighbours() {
    let diary = "SAVE \"TXT:DIARY\"+STR$(1),\"secret\":PRINT \"written\"";
    let sandbox = Sandbox::with(&[("old/one.prg", COUNTER), ("old/diary.prg", diary)]);
    sandbox.write("old/third.prg", "'stays");
    sandbox.play_live("old/one.prg");
    sandbox.play_live("old/diary.prg");
    for (program, own, other) in [("one", "RUNS", "DIARY1"), ("diary", "DIARY1", "RUNS")] {
        let moved = format!("{program}/{program}.prg");
        sandbox.rename(&format!("old/{program}.prg"), &moved);
        let listed = sandbox.egao(&format!("saves {moved}")).says(0, &[own, "--from old-"]);
        assert!(!listed.out.contains(other), "{listed:?}");
    }
    sandbox.egao("saves old").says(0, &["has saved 2 files"]);
}

#[cfg(target_os = "linux")]
#[test]
fn data_without_a_record_are_offered_to_their_renamed_cart_and_not_given_to_a_newer_one() {
    let sandbox = Sandbox::with(&[("neighbour/main.prg", COUNTER), ("other/main.prg", "?1")]);
    sandbox.write("game/main.prg", COUNTER);
    sandbox.play_live("game");
    fs::remove_dir_all(sandbox.home().join("carts")).unwrap();
    assert_eq!(sandbox.egao("run neighbour --headless").says(0, &["1"]).err, "");

    sandbox.rename("game", "renamed");
    assert_eq!(sandbox.egao("run other --headless").err, "");
    sandbox.egao("run renamed --headless").says(0, &["--from game-"]);
    drop(sandbox.start_live("renamed"));
    sandbox.egao("run renamed --headless").says(0, &["--from game-"]);
    sandbox.write("game/main.prg", STRANGER);
    sandbox.egao("run game --headless").says(0, &["a stranger sees .", "--from game-"]);
    assert_eq!(sandbox.play_live("game"), "a stranger sees .");
    sandbox.egao("saves renamed --from game").says(0, &[]);
    assert_eq!(sandbox.play_live("renamed"), "2");
}

#[test]
fn only_the_old_records_of_carts_that_left_nothing_are_pruned() {
    let sandbox = played();
    for cart in ["gone", "here", "recent", "new"] {
        sandbox.write(&format!("{cart}/main.prg"), format!("PRINT \"this is {cart}\""));
    }
    let records = || contents(&sandbox.home().join("carts")).into_keys();
    sandbox.play_live("gone");
    sandbox.play_live("here");
    for record in records() {
        let long_ago = SystemTime::now() - Duration::from_secs(31 * 24 * 3600);
        fs::File::options().write(true).open(record).unwrap().set_modified(long_ago).unwrap();
    }
    sandbox.play_live("recent");
    for cart in ["game", "gone", "recent"] {
        fs::remove_dir_all(sandbox.path(cart)).unwrap();
    }
    sandbox.play_live("new");
    let names = records().map(|path| path.file_name().unwrap().display().to_string());
    let labels: Vec<_> = names.map(|name| name.split('-').next().unwrap().to_owned()).collect();
    assert_eq!(labels, ["game", "here", "new", "recent"]);
    sandbox.write("game/main.prg", COUNTER);
    assert_eq!(sandbox.play_live("game"), "3");
}
