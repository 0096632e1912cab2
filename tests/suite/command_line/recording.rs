//! `--record` and `--update`, which keep what a person wrote.

use std::fs;

use egao::cart::{File, Kind};
use egao::platform::desktop::disk;
use egao::project::CartLocation;
use egao::project::SaveLayer;

use super::{GAME, Sandbox, recorded, replay};

/// The text without the lines that `--update` may write.
fn own_lines(text: &str) -> String {
    text.split_inclusive('\n')
        .filter(|line| !line.contains(" check ") && !line.starts_with("recorded "))
        .collect()
}

#[test]
fn a_recording_holds_the_settings_the_inputs_and_a_check_each_second() {
    let text = recorded().read("play.replay");
    assert_eq!(
        own_lines(&text),
        "egao-replay 1\ncart game.prg\nseed 1\nclock 2015-01-01 00:00:00\nspeed fast\ndialogs yes\n\n\
         10 buttons A\n11 buttons\n130 buttons RIGHT\n140 buttons\n199 end\n"
    );
    let checks: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once(" check ")?.0)).collect();
    assert_eq!(checks, ["59", "119", "179", "199"]);
}

#[test]
fn a_recording_passes_after_a_comment_is_added_and_from_any_folder() {
    let sandbox = Sandbox::with(&[("carts/game.prg", "WHILE 1:PRINT RND(1E9),TIME$:VSYNC:WEND")]);
    sandbox
        .egao("run carts/game.prg --headless --frames 70 --record 'new # tests/a.replay'")
        .says(0, &[]);
    sandbox.write("carts/game.prg", format!("'a comment\n\n{}", sandbox.read("carts/game.prg")));
    sandbox.egao("test").says(0, &["1 passed"]);
    let elsewhere = sandbox.command("test ..").current_dir(sandbox.path("carts")).output().unwrap();
    assert!(elsewhere.status.success());
}

#[test]
fn a_recording_finds_its_cart_again() {
    let files = [
        ("a # b/one.prg", "PRINT 1"),
        ("a # b/two.prg", "PRINT 2"),
        ("tests/shooter.prg", "PRINT 3"),
    ];
    let sandbox = Sandbox::with(&files);
    for (cart, path, lines) in [
        ("'a # b' --entry two", "folder.replay", "cart \"a # b\"\nentry two\n"),
        ("shooter", "bundled.replay", "cart shooter\n"),
        ("shooter", "tests/shadowed.replay", "cart bundled:shooter\n"),
    ] {
        sandbox.egao(&format!("run {cart} --headless --frames 3 --record {path}")).says(0, &[]);
        assert!(sandbox.read(path).contains(lines), "{}", sandbox.read(path));
    }
    sandbox.egao("test").says(0, &["3 passed"]);
}

#[test]
fn a_recording_of_an_error_reproduces_it() {
    let sandbox = Sandbox::with(&[("game.prg", "WAIT 5+RND(50)\nPRINT 1/A")]);
    let report = sandbox.json("game.prg --record a.replay");
    assert_eq!(sandbox.json("a.replay"), report);
    sandbox.egao("test").says(1, &["error 7"]);
}

#[test]
fn recording_over_a_replay_keeps_its_expectations_and_comments() {
    let old = "egao-replay 1\ncart game.prg # ours\nseed 9 # lucky\n\n# Start.\n0 expect X==100\n\
               3 buttons B # gone\n20..30 expect-ever SCORE==10  # kept\n40 end\n";
    let sandbox = recorded();
    sandbox.write("old.replay", old);
    sandbox.egao("run play.replay --headless --frames 50 --record old.replay").says(0, &[]);
    assert_eq!(
        own_lines(&sandbox.read("old.replay")),
        "egao-replay 1\ncart game.prg # ours\nseed 1 # lucky\nclock 2015-01-01 00:00:00\nspeed fast\n\
         dialogs yes\n\n# Start.\n0 expect X==100\n# gone\n10 buttons A\n11 buttons\n\
         20..30 expect-ever SCORE==10  # kept\n49 end\n"
    );
    sandbox.egao("test old.replay").says(0, &[]);
}

#[test]
fn recording_over_a_replay_names_an_expectation_that_no_longer_holds() {
    for (kept, fails) in
        [("9 expect SCORE==0", false), ("9 expect SCORE>0", true), ("99 expect 1", true)]
    {
        let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &replay(kept))]);
        let recorded = sandbox.egao("run game.prg --headless --frames 20 --record a.replay");
        assert_eq!(recorded.says(0, &[]).err.contains("was kept, and fails"), fails, "{kept}");
    }
}

#[test]
fn a_replay_that_cannot_be_read_is_not_recorded_over() {
    let broken = replay("5 expcet X==1");
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &broken)]);
    sandbox.egao("run game.prg --headless --record a.replay").says(2, &["a.replay:3"]);
    assert_eq!(sandbox.read("a.replay"), broken);
}

#[test]
fn update_changes_only_the_recorders_lines() {
    let own = "\u{feff}egao-replay 1\r\nCART  game.prg\r\n\r\n# Go.\r\n70   Buttons right\r\n130 expect X>100 # moved\r\n";
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", own)]);
    sandbox.egao("test --update").says(0, &["updated a.replay"]);
    let first = sandbox.read("a.replay");
    assert_eq!(first.matches('\n').count(), first.matches("\r\n").count());
    sandbox.egao("test --update").says(0, &["ok      a.replay"]);
    sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=3"));
    sandbox.egao("test --update").says(0, &["updated a.replay"]);
    let second = sandbox.read("a.replay");
    assert_ne!(first, second);
    assert_eq!([own_lines(&first), own_lines(&second)], [own, own]);
}

#[test]
fn update_refuses_when_an_expectation_fails() {
    let sandbox = recorded();
    let text = sandbox.read("play.replay") + "199 expect X==120\n";
    let picture = sandbox.picture("play.replay.png");
    sandbox.write("play.replay", &text);
    sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=3"));
    sandbox.egao("test").says(1, &["frame 179:", "later", "`199 expect X==120` does not hold"]);
    sandbox.egao("test --update").says(1, &["frame 199:", "X = 130"]);
    assert!(sandbox.read("play.replay") == text && sandbox.picture("play.replay.png") == picture);
}

#[test]
fn checks_off_leaves_only_the_expectations() {
    let sandbox = recorded();
    let text = sandbox.read("play.replay") + "199 expect X>100\nchecks off\n";
    sandbox.write("play.replay", &text);
    sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=3"));
    fs::remove_file(sandbox.path("play.replay.png")).unwrap();
    sandbox.egao("test").says(0, &[]);
    sandbox.egao("test --update").says(0, &[]);
    assert_eq!(sandbox.read("play.replay"), text);
    sandbox.egao("run play.replay --headless --record play.replay").says(0, &[]);
    assert_eq!(sandbox.read("play.replay"), own_lines(&text));
    assert!(!sandbox.path("play.replay.png").exists());
    sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=0"));
    sandbox.egao("test").says(1, &["X = 100"]);
}

#[test]
fn a_recording_carries_the_saves_that_it_read_and_leaves_the_real_ones_alone() {
    let program = "H$=LOAD(\"TXT:HIGH\",0):PRINT H$:SAVE \"TXT:HIGH\",H$+\"0\":WAIT 99";
    let sandbox = Sandbox::with(&[("game.prg", program)]);
    let place = CartLocation::find(&disk(), &sandbox.path("game.prg")).unwrap();
    let (layer, store) = (
        SaveLayer::under(&disk(), &sandbox.home(), &place).unwrap(),
        place.store(&disk()).unwrap(),
    );
    let save = |name: &str, text: &str| {
        let file = File { kind: Kind::Text, payload: text.as_bytes().into() };
        layer.write(&name.parse().unwrap(), Some(&file), &store).unwrap();
    };
    save("TXT:HIGH", "120");
    save("TXT:DIARY", "private");
    assert_eq!(sandbox.json("game.prg --frames 9 --record a.replay")["console"], "120");
    let text = sandbox.read("a.replay");
    assert!(
        text.contains("saved \"TXT:HIGH\" text \"120\"\n") && !text.contains("DIARY"),
        "{text}"
    );

    save("TXT:HIGH", "999");
    sandbox.egao("test").says(0, &[]);
    sandbox.egao("test --update").says(0, &["ok "]);
    assert_eq!(sandbox.json("a.replay")["console"], "120");
    assert_eq!(sandbox.json("game.prg")["console"], "999");
}
