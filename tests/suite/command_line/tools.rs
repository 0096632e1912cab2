//! `egao check`, `doc`, `new`, `profile` and `completions`, and a cart with no command.

use egao::cart::bundled;

use super::{GAME, Sandbox, replay};

#[test]
fn check_reports_without_running() {
    let check = |program: &str, options| {
        Sandbox::with(&[("game.prg", program)]).egao(&format!("check game.prg {options}"))
    };
    check("A=0:WHILE 1:PRINT 1/A:WEND", "--strict").says(0, &["game.prg is fine"]);
    check("\nFOR I=0 TO 9", "").says(1, &["error 20: FOR without NEXT", "game.prg:2"]);
    let doubtful = "PRNT 1\nGOTO @NOWHERE\nCLS 1,2\nF 1\nDEF F\nEND";
    check(doubtful, "").says(0, &["PRNT", "@NOWHERE", "game.prg:3", "game.prg:4", "4 warnings"]);
    check(doubtful, "--strict").says(1, &[]);
    let broken = ["game.prg:1", "game.prg:2", "game.prg:3", "has 2 errors and 1 warning"];
    check("A=(\nPRNT 1\nB=(", "").says(1, &broken);
    let many = "PRNT 1\n".repeat(30) + &"A=(\n".repeat(100);
    check(&many, "").says(1, &["game.prg:130", "and 30 more", "100 errors and 30 warnings"]);
}

#[test]
fn doc_explains_a_word_and_suggests_one() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("doc").says(0, &["Mathematics", " SPOFS", " WHILE"]);
    sandbox.egao("doc spofs").says(0, &["SPOFS ", " OUT "]);
    sandbox.egao("doc mid").says(0, &["MID$("]);
    sandbox.egao("doc '#left'").says(0, &["#LEFT = 4"]);
    sandbox.egao("doc wend").says(0, &["WHILE test ... WEND"]);
    sandbox.egao("doc spanmi").says(2, &["did you mean SPANIM"]);
    sandbox.egao("doc beep").says(0, &["pan\n    From 0 (left)", "Example:\n    BEEP 7"]);
    sandbox.egao("doc left").says(0, &["It prints:\n    Straw", "#LEFT = 4"]);
    sandbox
        .egao("doc map_move")
        .says(0, &["MAP_MOVE x,y", "w, h\n    The size", "--from platformer"]);
    sandbox.egao("doc --markdown").says(0, &["# Sprites", "## SPOFS"]);
}

#[test]
fn doc_searches_by_words() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("doc circle").says(0, &["GCIRCLE\n  Draws"]);
    sandbox.egao("doc sprite rotate").says(0, &["SPROT\n  Rotates"]);
    sandbox.egao("doc sprite zebra").says(2, &["nothing on \"sprite zebra\""]);
}

#[test]
fn new_makes_a_game_whose_replay_passes_and_notices_a_change() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new 'my game'").says(0, &["egao run", "egao test"]);
    sandbox.egao("check 'my game' --strict").says(0, &[]);
    sandbox.egao("test 'my game'").says(0, &["1 passed"]);
    let edited = sandbox.read("my game/main.prg").replace("WALK_SPEED=3", "WALK_SPEED=4");
    sandbox.write("my game/main.prg", &edited);
    sandbox.egao("test").says(1, &["frame 59:", "difference"]);
    sandbox.egao("new 'my game'").says(2, &["already exists"]);
    sandbox.egao("new 'missing/../my game'").says(2, &["a folder that does not exist"]);
    assert_eq!(sandbox.read("my game/main.prg"), edited);
}

#[cfg(unix)]
#[test]
fn new_leaves_nothing_of_a_cart_that_it_cannot_finish() {
    let sandbox = Sandbox::with(&[]);
    // The shell limits each file to less than the cart needs, as a full disk would.
    let script = format!("trap '' XFSZ; ulimit -f 1; '{}' new game", env!("CARGO_BIN_EXE_egao"));
    let mut shell = std::process::Command::new("sh");
    let ran = shell.args(["-c", &script]).current_dir(sandbox.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stderr).contains("too large"), "{ran:?}");
    assert!(!sandbox.path("game").exists());
}

#[test]
fn new_copies_each_bundled_cart() {
    let sandbox = Sandbox::with(&[]);
    for name in bundled::names() {
        sandbox.egao(&format!("new my_{name} --from {name}")).says(0, &[]);
        let run = |cart: &str| sandbox.json(&format!("{cart} --frames 20 --seed 1"));
        assert_eq!(run(&format!("my_{name}")), run(name));
    }
    sandbox.egao("test").says(0, &[&format!("{} passed", bundled::names().len())]);
    sandbox.egao("new other --from nothing").says(2, &["shooter"]);
    assert!(!sandbox.path("other").exists());
}

#[test]
fn profile_finds_the_costly_def_line_and_frame() {
    let program =
        format!("{GAME}DEF CRUNCH\nFOR I=1 TO 50000:NEXT\nEND").replace("BEEP 7", "CRUNCH");
    let program = program.replace("GCLS:", "");
    let sandbox =
        Sandbox::with(&[("game.prg", &program), ("a.replay", &replay("33 buttons A\n49 end"))]);
    let report = sandbox.egao("profile game.prg --replay a.replay").says(0, &["50 frames"]).out;
    let first_rows: Vec<_> =
        report.split("\n\n").skip(1).map(|table| table.lines().nth(1).unwrap()).collect();
    assert!(first_rows[0].ends_with("1  CRUNCH (game.prg:18)"), "{report}");
    assert!(first_rows[1].contains("game.prg:19 in DEF CRUNCH: FOR I=1"), "{report}");
    assert!(first_rows[2].ends_with(" 33"), "{report}");
    sandbox.egao("profile game.prg").says(0, &["600 frames"]);
}

#[test]
fn a_cart_needs_no_command_and_a_misspelt_command_is_no_cart() {
    let sandbox =
        Sandbox::with(&[("game.prg", "?6*7"), ("folder/main.prg", "?7*8"), ("doc/main.prg", "")]);
    sandbox.egao("game.prg --headless").says(0, &["42"]);
    sandbox.egao("folder --headless").says(0, &["56"]);
    sandbox.egao("shooter --headless --frames 1 --json").says(0, &["running"]);
    sandbox.egao("lost.prg").says(2, &["there is no file or folder lost.prg"]);
    sandbox.egao("doc").says(0, &["Mathematics"]);
    sandbox.egao("chekc game.prg").says(2, &["'check'"]);
}

#[test]
fn the_options_of_run_need_no_command() {
    let sandbox = Sandbox::with(&[("game.prg", "?6*7")]);
    sandbox.egao("--headless --print game.prg").says(0, &["42"]);
}

#[test]
fn a_shell_can_complete_commands_options_paths_and_bundled_carts() {
    let sandbox = Sandbox::with(&[("game.prg", ""), ("shore.prg", "")]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.egao(&format!("completions {shell}")).says(0, &["EGAO_COMPLETE"]);
    }
    for (typed, expected) in [
        ("exp", "export"),
        ("ga", "game.prg"),
        ("game.prg --ful", "--fullscreen"),
        ("run game.prg --pau", "--pause-at"),
        ("check sho", "shore.prg shooter"),
    ] {
        let mut asking = sandbox.command(&format!("-- egao {typed}"));
        let answer = asking.env("EGAO_COMPLETE", "fish").output().unwrap().stdout;
        let answer = String::from_utf8(answer).unwrap();
        let words = answer.lines().filter_map(|line| line.split('\t').next());
        assert_eq!(Vec::from_iter(words).join(" "), expected);
    }
}
