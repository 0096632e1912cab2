//! `--write`, which lets a cart change its own folder.

use std::fs;

use super::{Sandbox, VANDAL, contents};

fn names(sandbox: &Sandbox) -> String {
    let paths = contents(&sandbox.path("")).into_keys();
    Vec::from_iter(paths.map(|path| path.file_name().unwrap().display().to_string())).join(" ")
}

#[test]
fn a_tool_writes_plain_forms_where_those_are_exact() {
    let tool = r#"DIM MAP%[2,2],ROW%[2]:MAP%[1,0]=-3
SAVE "DAT:MAP",MAP%:SAVE "DAT:ROW",ROW%
GPSET 1,0,#WHITE:SAVE "GRP0:SHEET"
SAVE "TXT:NOTE","ノート":SAVE "TXT:CRLF",CHR$(13)+CHR$(10):SAVE "TXT:..","dots""#;
    let sandbox = Sandbox::with(&[("tool.prg", tool)]);
    sandbox.egao("run tool.prg --headless --write").says(0, &[]);
    assert_eq!(names(&sandbox), "%2e%2e.txt BROW TCRLF map.csv note.txt sheet.png tool.prg");
    assert_eq!([sandbox.read("map.csv"), sandbox.read("note.txt")], ["0,0\n-3,0\n", "ノート"]);
    assert_ne!(sandbox.picture("sheet.png").pixels[1], 0);
    assert_eq!(sandbox.play_text("?LEN(LOAD(\"TXT:CRLF\"));LOAD(\"TXT:..\")"), "2dots");
}

#[test]
fn a_file_keeps_its_path_and_its_old_contents_are_kept() {
    let tool = "FOR I=1 TO 3:SAVE \"TXT:LEVEL\",STR$(I):VSYNC:NEXT";
    let sandbox = Sandbox::with(&[("tool.prg", tool), ("Level.TXT", "the author's")]);
    sandbox.play_text("SAVE \"TXT:LEVEL\",\"the player's\"");
    sandbox.egao("run tool.prg --headless --write").says(0, &[]);
    assert_eq!([names(&sandbox), sandbox.read("Level.TXT")], ["Level.TXT main.prg tool.prg", "3"]);
    assert_eq!(sandbox.play_text("?LOAD(\"TXT:LEVEL\")"), "3");
    assert!(sandbox.has_copy_of("the author's") && sandbox.has_copy_of("the player's"));
    assert_eq!(contents(&sandbox.home()).len(), 2);
}

#[test]
fn whatever_a_cart_destroys_can_be_had_back() {
    let files = [("main.prg", VANDAL), ("map.csv", "1,2"), ("notes.txt", "mine")];
    let sandbox = Sandbox::with(&files);
    sandbox.write("cart.toml", "");
    sandbox.egao("run main.prg --headless --write").says(0, &["0"]);
    assert_eq!(names(&sandbox), "cart.toml");
    sandbox.egao("saves . --reset").says(0, &[]);
    assert_eq!(files.map(|(_, text)| sandbox.has_copy_of(text)), [true; 3]);
}

#[test]
fn it_is_refused_for_a_replay_and_for_a_cart_with_no_folder() {
    let replay = "egao-replay 1\ncart main.prg\n1 end\n";
    let sandbox = Sandbox::with(&[("main.prg", "SAVE \"TXT:A\",\"\""), ("a.replay", replay)]);
    sandbox.egao("run a.replay --headless --write").says(2, &["leave out --write"]);
    sandbox.egao("run shooter --headless --frames 1 --write").says(2, &["no folder to write to"]);
    assert_eq!(names(&sandbox), "a.replay main.prg");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = Sandbox::with(&[("main.prg", "SAVE \"TXT:A\",\"new\""), ("a.txt", "old")]);
    let mut permissions = sandbox.path("a.txt").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("a.txt"), permissions).unwrap();
    sandbox.egao("run main.prg --headless --write").says(2, &["a.txt is read-only"]);
    assert_eq!(sandbox.read("a.txt"), "old");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let sandbox = Sandbox::with(&[("outside/secret.txt", "?\"secret\""), ("cart/main.prg", "")]);
    let links = [("outside/secret.txt", "link.txt"), ("outside", "TXT"), ("outside", "lib")];
    for (target, link) in links {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path("cart").join(link)).unwrap();
    }
    let run = |program: &str| {
        sandbox.write("cart/main.prg", program);
        sandbox.egao("run cart --headless --write")
    };
    assert_eq!(run("?CHKFILE(\"LINK\");CHKFILE(\"SECRET\");LOAD(\"TXT:LINK\")").out, "00\n");
    let absolute = sandbox.path("outside/secret.txt").display().to_string();
    let up = ["../outside/secret.txt", "..\\outside\\secret.txt", &absolute];
    for path in ["link.txt", "lib/secret.txt", "secret.txt"].into_iter().chain(up) {
        assert_eq!(run(&format!("'#INCLUDE \"{path}\"")).says(1, &["there is no"]).out, "");
    }
    run("SAVE \"TXT:LINK\",\"changed\"").says(2, &["something else"]);
    assert_eq!(sandbox.read("outside/secret.txt"), "?\"secret\"");
    sandbox.write("cart/cart.toml", "entry = \"../outside/secret.txt\"");
    run("").says(2, &["there is no program"]);
}
