//! What a downloaded cart, or a slip on the command line, must not be able to harm.

use std::fs;

use egao::chips::picture::Picture;

use super::{Sandbox, recorded};

#[test]
fn a_screenshot_replaces_no_picture_that_the_folder_may_load_later() {
    let art = Picture::new(2, 2).to_png();
    for (main, other, file, status) in [
        ("LOAD \"GRP0:MAP1\"", "", "map1.png", 2),
        ("LOAD \"GRP0:MAP1\"", "", "DAT/map1.png", 2),
        ("LOAD \"GRP\"+P$+\":map1.png\"", "", "map1.png", 2),
        ("LOAD \"GRP0:MAP\"+STR$(N)", "", "map1.png", 2),
        ("LOAD FORMAT$(\"GRP0:MAP%D\",N)", "", "map1.png", 2),
        ("LOAD \"GRP0:\"+N$", "", "map1.png", 2),
        ("EXEC \"PRG1:OTHER\"", "LOAD \"GRP0:MAP1\"", "map1.png", 2),
        ("LOAD \"GRP0:MAP\"+STR$(N):?\"SHOT:\"+N$:SAVE \"DAT:\"+N$,A", "", "shot.png", 0),
    ] {
        let sandbox =
            Sandbox::with(&[("main.prg", &format!("WAIT 9:{main}")), ("other.prg", other)]);
        sandbox.write(file, &art);
        let ran = sandbox.egao(&format!("run main.prg --headless --frames 1 --screenshot {file}"));
        assert_eq!(ran.status, status, "{main}: {ran:?}");
        assert_eq!(fs::read(sandbox.path(file)).unwrap() == art, status == 2, "{main}");
    }
}

#[test]
fn a_screenshot_does_not_replace_a_replays_picture() {
    let sandbox = recorded();
    for outputs in ["--screenshot play.replay.png", "--record a.replay --screenshot a.replay.png"] {
        sandbox
            .egao(&format!("run game.prg --headless --frames 1 {outputs}"))
            .says(2, &["last frame"]);
    }
}

#[test]
fn a_mistaken_argument_cannot_steer_the_terminal() {
    let ran = Sandbox::with(&[]).egao("check a '\u{9b}2J'").says(2, &["unexpected argument"]);
    assert!(!ran.err.contains('\u{9b}'));
}

#[cfg(unix)]
#[test]
fn pipes_and_dangling_links_are_neither_read_nor_replaced() {
    let sandbox = Sandbox::with(&[("main.prg", "?CHKFILE(\"TXT:PIPE\");CHKFILE(\"TXT:LINK\")")]);
    let pipes = ["pipe.txt", "cart.toml", "pipe.replay"].map(|name| sandbox.path(name));
    assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
    std::os::unix::fs::symlink("nowhere", sandbox.path("link.txt")).unwrap();
    assert_eq!(sandbox.egao("run . --headless").out, "00\n");
    sandbox.egao("export .").says(0, &["1 file"]);
    sandbox.egao("test").says(1, &["not an ordinary file"]);
    sandbox.egao("run pipe.txt --headless").says(2, &["not an ordinary file"]);
    sandbox.egao("run . --headless --gif pipe.txt").says(2, &["not an ordinary file"]);
    sandbox.egao("run . --headless --gif link.txt").says(2, &["link to nothing"]);
}

#[test]
fn a_kill_during_a_save_leaves_a_whole_file_and_no_other_that_a_cart_sees() {
    let saver = "WHILE 1:INC I:SAVE \"TXT:S\",CHR$(65+I MOD 26)*200000:VSYNC:WEND";
    let lister = "DIM N$[0]:FILES N$:?LEN(N$)";
    let sandbox = Sandbox::with(&[("save.prg", saver), ("list.prg", lister)]);
    let count = || fs::read_dir(sandbox.path("")).unwrap().count();
    for _ in 0..3 {
        let at_rest = count().max(3);
        let mut egao =
            sandbox.command("run save.prg --headless --write --frames 500").spawn().unwrap();
        // One file more is a save under way.
        while count() <= at_rest && egao.try_wait().unwrap().is_none() {}
        egao.kill().and_then(|()| egao.wait()).unwrap();
        let saved = sandbox.read("s.txt");
        assert!(saved == saved[..1].repeat(200_000));
    }
    assert_eq!(sandbox.egao("run list.prg --headless").out, "3\n");
}
