//! A failed test explains itself.

use std::fs;

use super::{GAME, Sandbox, recorded, replay};

/// What follows a label in a report.
fn row<'a>(report: &'a str, label: &str) -> &'a str {
    let found =
        report.lines().find_map(|line| line.trim_start().strip_prefix(&format!("{label}  ")));
    found.unwrap_or_else(|| panic!("no {label} in:\n{report}")).trim()
}

#[test]
fn a_false_expectation_gives_values_buttons_callers_and_commands() {
    let lines =
        "4 expect X==100\n5 buttons RIGHT A\n5 stick 0.5 0\n6 expect SCORE>=100 && ABS(X-1)>0";
    let sandbox = Sandbox::with(&[("game.prg", GAME), ("my test.replay", &replay(lines))]);
    let ran = sandbox.egao("test").says(1, &[]);
    let wanted = "\
FAILED  my test.replay:6: frame 6: `6 expect SCORE>=100 && ABS(X-1)>0` does not hold
  values        SCORE = 10
                ABS(X-1) = 103
                X = 104
  last good     4
  buttons       RIGHT A, stick 0.5 0
  program       game.prg:13 in DEF PAUSE: VSYNC
                called from game.prg:7: PAUSE
  picture       PICTURE
  watch         egao run --replay 'my test.replay' --pause-at 6
  accept        --update never changes line 6: mend it or the cart, and then
                egao test --update 'my test.replay'

0 passed, 1 failed
";
    let picture = row(&ran.out, "picture");
    assert_eq!(ran.out.replace(picture, "PICTURE").replace('"', "'"), wanted);
    assert_eq!(sandbox.picture(picture).pixels[100 * 400 + 113], 0xFF0000);
    let watch = row(&ran.out, "watch").strip_prefix("egao run").unwrap();
    assert_eq!(sandbox.json(watch)["frames"], 7);
}

#[test]
fn each_kind_of_failure_names_its_first_frame() {
    for (lines, parts) in [
        ("0..50 expect-always X<110\n20 buttons RIGHT", ["frame 24:", "X = 110"]),
        ("0..50 expect-ever X>100", ["frame 50:", "X = 100"]),
        ("8 expect-text \"GAME OVER\"", ["frame 8:", "screen        SCORE 0"]),
        ("3 do END\n8 expect 1", ["frame 8:", "never reached: the program ended at 3"]),
        ("0..8 expect-always 1\n3 do END", ["frame 4:", "never reached"]),
        ("3 end\n8 expect 1", ["frame 8:", "never reached: the replay ended at 3"]),
        (
            "0..90 expect-ever X>100\n3 buttons RIGHT\n7 expect X==0",
            ["frame 7:", "last good     3"],
        ),
        ("2 expect scroe==0", ["frame 2:", "did you mean SCORE?"]),
        ("0..90 expect-ever X>100\n7 expect X==0", ["frame 7:", "X = 100"]),
    ] {
        let sandbox = Sandbox::with(&[("game.prg", GAME), ("a.replay", &replay(lines))]);
        sandbox.egao("test").says(1, &parts);
    }
}

#[test]
fn a_basic_error_fails_the_test() {
    for (program, parts) in [
        ("WAIT 7\nPRINT 1/A", ["frame 7: game.prg:2: error 7", "2 | PRINT 1/A"]),
        ("WEND", ["frame 0: game.prg:1: error 25", "1 | WEND"]),
    ] {
        let sandbox = Sandbox::with(&[("game.prg", program), ("a.replay", &replay("20 end"))]);
        sandbox.egao("test").says(1, &parts);
        sandbox.egao("test --update").says(1, &parts);
    }
}

#[test]
fn a_changed_speed_fails_at_the_right_second_with_pictures() {
    let sandbox = recorded();
    let before = sandbox.picture("play.replay.png");
    sandbox.write("game.prg", GAME.replace("SPEED=2", "SPEED=3"));
    let report = sandbox.egao("test").says(1, &["frame 179: the picture differs"]).out;
    assert_eq!(row(&report, "last good"), "119");
    assert_eq!(row(&report, "cart"), "changed since the recording: game.prg");
    assert_eq!(row(&report, "last picture"), "200 pixels changed at 199");
    let [expected, actual, difference] =
        ["expected", "actual", "difference"].map(|label| sandbox.picture(row(&report, label)));
    assert!(expected == before && actual != before);
    assert_eq!(difference.pixels.iter().filter(|&&pixel| pixel == 0xFF00FF).count(), 200);

    sandbox.egao(row(&report, "accept").strip_prefix("egao").unwrap()).says(0, &["updated"]);
    assert!(sandbox.picture("play.replay.png") == actual);
    sandbox.egao("test").says(0, &[]);
}

#[test]
fn a_difference_that_passes_is_shown_at_its_own_frame() {
    let game = "WAIT 100:GFILL 32,32,47,47,#RED:GPSET 200,100,#LIME:WAIT 50:GCLS:WAIT 99";
    let sandbox = Sandbox::with(&[("game.prg", game)]);
    sandbox.egao("run game.prg --headless --frames 200 --record a.replay").says(0, &[]);
    sandbox.write("game.prg", game.replace("#RED", "#BLUE"));
    let report = sandbox.egao("test").says(1, &["frame 119: the picture differs"]).out;
    assert_eq!(row(&report, "changed"), "from 32,32 to 47,47 at 119");
    let [now, was, marked] =
        ["picture", "was", "where"].map(|label| sandbox.picture(row(&report, label)));
    assert_eq!([now.pixels[40 * 400 + 40], was.pixels[40 * 400 + 40]], [0x0000FF, 0xFF0000]);
    assert_eq!(marked.pixels[32 * 400 + 32], 0xFF00FF);

    sandbox.write("game.prg", game.replace("200,100", "201,100"));
    assert_eq!(row(&sandbox.egao("test").out, "changed"), "from 192,96 to 207,111 at 119");
}

#[test]
fn the_sketches_of_a_long_noisy_replay_stay_small() {
    let game = "WHILE 1:FOR I=0 TO 1499:X=I MOD 50*8:Y=I DIV 50*8\n\
                GFILL X,Y,X+7,Y+7,RGB(RND(256),RND(256),RND(256)):NEXT:WAIT 60:WEND";
    let sandbox = Sandbox::with(&[("game.prg", game)]);
    sandbox
        .egao("run game.prg --headless --frames 4800 --record a.replay --screenshot b.png")
        .says(0, &[]);
    let size = |name| fs::metadata(sandbox.path(name)).unwrap().len();
    assert!((60_000..132_000).contains(&(size("a.replay.png") - size("b.png"))));
    sandbox.write("game.prg", game.replace("X+7", "X+6"));
    sandbox.egao("test").says(1, &["frame 59: the picture differs", "from 0,0 to 399,239 at"]);
}

#[test]
fn other_notes_fail_though_the_picture_is_the_same() {
    let sandbox = recorded();
    sandbox.write("game.prg", GAME.replace("BEEP 7", "BEEP 8"));
    sandbox.egao("test").says(1, &["frame 59: the notes played differ"]);
}

#[test]
fn a_program_that_now_ends_early_fails_its_checks() {
    let sandbox = recorded();
    sandbox.write("game.prg", GAME.replace(" PAUSE\nWEND", " PAUSE:IF MAINCNT==70 THEN END\nWEND"));
    sandbox.egao("test").says(1, &["frame 119:", "never reached: the program ended at 70"]);
    sandbox.egao("test --update").says(1, &["`130 buttons RIGHT` is never reached"]);
    let inputs = sandbox.read("play.replay").replace("130 buttons RIGHT\n140 buttons\n", "");
    sandbox.write("play.replay", inputs);
    sandbox.egao("test --update").says(0, &["finishes early, at 70"]);
}

#[test]
fn the_report_says_which_of_the_carts_files_changed() {
    let sandbox =
        Sandbox::with(&[("game.prg", "'#INCLUDE \"part.prg\"\nWAIT 99"), ("part.prg", "PRINT 1")]);
    sandbox.egao("run game.prg --headless --frames 5 --record a.replay").says(0, &[]);
    sandbox.write("a.replay", sandbox.read("a.replay") + "4 expect 0");
    sandbox.write("part.prg", "\u{feff}PRINT 1");
    assert_eq!(row(&sandbox.egao("test").out, "cart"), "the same as when it was recorded");
    sandbox.write("part.prg", "PRINT 2");
    assert_eq!(row(&sandbox.egao("test").out, "cart"), "changed since the recording: part.prg");
}

#[test]
fn the_stored_picture_must_be_there_and_be_right() {
    let sandbox = recorded();
    sandbox.egao("run game.prg --headless --frames 1 --screenshot first.png").says(0, &[]);
    fs::rename(sandbox.path("first.png"), sandbox.path("play.replay.png")).unwrap();
    sandbox.egao("test --pictures shots").says(1, &["frame 199: the picture differs", "  shots"]);
    fs::remove_file(sandbox.path("play.replay.png")).unwrap();
    sandbox.egao("test").says(1, &["play.replay:", "play.replay.png is missing"]);
    sandbox.egao("test --update").says(0, &["updated"]);
    sandbox.egao("test").says(0, &[]);
}
