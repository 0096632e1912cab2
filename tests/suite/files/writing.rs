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
fn a_file_that_changes_its_form_gets_one_notice() {
    let tool = |array: &str| {
        format!("DIM {array}:LOAD \"DAT:MAP\",M:FOR I=1 TO 3:SAVE \"DAT:MAP\",M:VSYNC:NEXT")
    };
    let sandbox = Sandbox::with(&[("tool.prg", &tool("M[0,0]")), ("map.csv", "1,2\n3,4")]);
    assert_eq!(sandbox.egao("run tool.prg --headless --write").says(0, &[]).err, "");
    sandbox.write("tool.prg", tool("M[0]"));
    let ran =
        sandbox.egao("run tool.prg --headless --write").says(0, &["BMAP has taken its place"]);
    assert_eq!(ran.err.matches("map.csv cannot hold").count(), 1);
    sandbox.egao("saves tool.prg --restore DAT:MAP").says(0, &[]);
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
    assert_eq!(contents(&sandbox.layer_of("").folder.with_extension("replaced")).len(), 1);
}

#[test]
fn whatever_a_cart_destroys_can_be_had_back() {
    let files = [("main.prg", VANDAL), ("map.csv", "1,2"), ("notes.txt", "mine")];
    let sandbox = Sandbox::with(&files);
    sandbox.write("cart.toml", "");
    sandbox.egao("run main.prg --headless --write").says(0, &["0"]);
    assert_eq!([&names(&sandbox), &sandbox.read("main.prg")], ["cart.toml main.prg", VANDAL]);
    sandbox.egao("saves . --reset").says(0, &[]);
    assert_eq!(["1,2", "mine"].map(|text| sandbox.has_copy_of(text)), [true; 2]);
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
    assert_eq!(sandbox.play_text("?LOAD(\"TXT:A\")"), "new");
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

#[test]
fn a_save_never_displaces_a_programs_source() {
    let saves = [
        ("score.prg", "SAVE \"TXT:SCORE\",\"1200\""),
        ("score.prg", "SAVE \"TXT:SCORE\",\"1200\"+CHR$(10)"),
        ("score.prg", "SAVE \"TXT:SCORE.PRG\",\"1200\""),
        ("score.prg", "SAVE \"PRG1:SCORE\""),
        ("score.txt", "SAVE \"TXT:SCORE\",\"1200\""),
        ("other.prg", "SAVE \"TXT:OTHER\",\"1200\""),
        ("part.txt", "'#INCLUDE \"part.txt\"\nSAVE \"TXT:PART\",\"1200\""),
    ];
    for (source, program) in saves {
        let entry = if source == "score.txt" { source } else { "score.prg" };
        let sandbox = Sandbox::with(&[(source, "'source\n"), (entry, program)]);
        let before = contents(&sandbox.path(""));
        let spared = format!("the program {source}, which is left as it is");
        sandbox.egao(&format!("run {entry} --headless --write")).says(0, &[&spared]);
        sandbox.play_live(entry);
        sandbox.egao(&format!("saves {entry} --keep")).says(0, &[&spared]);
        sandbox.egao(&format!("saves {entry}")).says(0, &["has saved 1 file"]);
        assert_eq!(contents(&sandbox.path("")), before, "{program}");
    }
}

#[test]
fn a_save_neither_hides_an_include_nor_replaces_a_text_that_holds_code() {
    for (source, included, name) in [
        ("lib/score.prg", "score.prg", "SCORE.PRG"),
        ("lib/part.txt", "part.txt", "PART"),
        ("part.txt", "part.txt", "PART"),
        ("started.txt", "maps.prg", "STARTED"),
        ("started.txt", "maps.prg", "MAPS.PRG"),
    ] {
        let sandbox = Sandbox::with(&[
            (source, "'source\n"),
            ("game.prg", &format!("'#INCLUDE \"{included}\"")),
            ("tool.prg", &format!("SAVE \"TXT:{name}\",\"1200\"")),
        ]);
        if source == "started.txt" {
            sandbox.egao("run started.txt --headless").says(0, &[]);
        }
        let before = contents(&sandbox.path(""));
        sandbox.egao("run tool.prg --headless --write").says(0, &["which is left as it is"]);
        sandbox.egao("saves . --keep").says(0, &["which is left as it is"]);
        assert_eq!(contents(&sandbox.path("")), before, "{name}");
    }
}

#[test]
fn what_neither_the_folder_nor_the_layer_takes_goes_to_the_terminal() {
    let sandbox =
        Sandbox::with(&[("main.prg", "SAVE \"TXT:A\",\"work\""), ("a.txt/in the way", "")]);
    fs::create_dir_all(sandbox.home()).unwrap();
    fs::write(sandbox.home().join("carts"), "in the way").unwrap();
    sandbox.egao("run main.prg --headless --write").says(2, &["TXT:A -----\nwork\n"]);
}

#[test]
fn a_tool_neither_deletes_nor_renames_a_programs_source() {
    for (source, program) in [
        ("main.prg", "SAVE \"TXT:MAIN\",\"1200\":DELETE \"TXT:MAIN\""),
        ("main.prg", "RENAME \"TXT:MAIN\",\"TXT:FOO\""),
        ("other.prg", "DELETE \"TXT:OTHER\""),
        ("other.prg", "RENAME \"TXT:OTHER\",\"TXT:FOO\""),
        ("part.txt", "'#INCLUDE \"part.txt\"\nDELETE \"TXT:PART\""),
    ] {
        let sandbox = Sandbox::with(&[(source, "'source\n"), ("main.prg", program)]);
        let before = sandbox.read(source);
        let spared = format!("the program {source}, which is left as it is");
        sandbox.egao("run main.prg --headless --write").says(0, &[&spared]);
        assert_eq!(sandbox.read(source), before, "{program}");
    }
}

#[test]
fn a_tool_may_delete_a_program_that_it_has_just_written() {
    let tool = "PRGEDIT 1:PRGSET \"'new\":SAVE \"PRG1:MADE\":WAIT 5:DELETE \"MADE\"";
    let sandbox = Sandbox::with(&[("main.prg", tool)]);
    sandbox.egao("run main.prg --headless --write").says(0, &[]);
    assert_eq!(names(&sandbox), "main.prg");
}

#[test]
fn keeping_deletes_no_program_but_a_tool_may_write_one_anew() {
    let sandbox = Sandbox::with(&[("made.prg", "'old\n")]);
    sandbox.play_text("DELETE \"MADE\"");
    sandbox.egao("saves main.prg --keep").says(0, &["made.prg"]);
    assert_eq!(sandbox.read("made.prg"), "'old\n");
    sandbox.write("main.prg", "PRGEDIT 1:PRGSET \"'new\":SAVE \"PRG1:MADE\"");
    sandbox.egao("run main.prg --headless --write").says(0, &[]);
    assert_eq!(sandbox.read("made.prg"), "'new\n");
}

#[test]
fn what_a_tool_saves_over_its_own_work_can_be_restored() {
    let sandbox =
        Sandbox::with(&[("main.prg", "SAVE \"TXT:L\",\"work\":WAIT 5:SAVE \"TXT:L\",\"\"")]);
    sandbox.egao("run main.prg --headless --write").says(0, &[]);
    assert_eq!(sandbox.read("l.txt"), "");
    sandbox.egao("saves . --restore TXT:L").says(0, &["\"work\""]);
    sandbox.egao("saves . --keep").says(0, &[]);
    assert_eq!(sandbox.read("l.txt"), "work");
}

#[test]
fn a_recording_carries_what_the_tool_overwrote() {
    let tool = "N=VAL(LOAD(\"TXT:N\"))+3:SAVE \"TXT:N\",STR$(N):PRINT N:WAIT 5";
    let sandbox = Sandbox::with(&[("main.prg", tool), ("n.txt", "1")]);
    let ran = sandbox.egao("run main.prg --headless --write --record a.replay").says(0, &[]);
    assert!(!ran.err.contains("differs"), "{}", ran.err);
    assert_eq!(sandbox.read("n.txt"), "4");
    assert_eq!(sandbox.egao("run a.replay --headless").out, "4\n");
    sandbox.egao("test a.replay").says(0, &[]);
}

#[test]
fn unfinished_files_are_cleared_at_the_next_start_and_no_others() {
    let unfinished = [".egao-unfinished-0123456789abcdef", "TXT/.egao-unfinished-0123456789abcdef"];
    let others = [".a.txt.240131", ".a.txt.Backup", ".a.txt.x7Qf2a", ".notes.x7Qf2a", "main.prg"];
    let sandbox = Sandbox::with(&[]);
    for name in unfinished.iter().chain(&others) {
        sandbox.write(name, "");
    }
    sandbox.egao("run main.prg --headless").says(0, &[]);
    assert_eq!(names(&sandbox), others.join(" "));
    sandbox.egao("run main.prg --headless --write").says(0, &[]);
    assert_eq!(names(&sandbox), others.join(" ").replace(".a.txt.x7Qf2a ", ""));
}

#[cfg(unix)]
#[test]
fn no_copy_of_a_private_file_is_open_to_others() {
    use std::os::unix::fs::PermissionsExt;
    let tool = "SAVE \"TXT:A\",\"new\":SAVE \"TXT:B\",CHR$(13)+CHR$(10):SAVE \"TXT:C\",\"new\"";
    let sandbox =
        Sandbox::with(&[("main.prg", tool), ("a.txt", "a"), ("b.txt", "b"), ("c.txt", "c")]);
    for (name, mode) in [("a.txt", 0o600), ("b.txt", 0o600), ("c.txt", 0o755)] {
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    sandbox.play_live("main.prg");
    sandbox.egao("run main.prg --headless --write").says(0, &[]);
    let mode = |path: std::path::PathBuf| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        ["a.txt", "TB", "c.txt"].map(|name| mode(sandbox.path(name))),
        [0o600, 0o600, 0o755]
    );
    assert!(sandbox.has_copy_of("b"));
    assert!(contents(&sandbox.home()).into_keys().all(|path| mode(path) == 0o600));
}

#[cfg(unix)]
#[test]
fn crash_replays_and_what_the_first_release_left_open_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::with(&[("main.prg", "WAIT 3:SPOFS 9,0,0")]);
    let old_draft = sandbox.home().join("recovery/0-old.prg");
    fs::create_dir_all(old_draft.parent().unwrap()).unwrap();
    fs::write(&old_draft, "").unwrap();
    fs::set_permissions(&old_draft, fs::Permissions::from_mode(0o644)).unwrap();
    let mut session = sandbox.start_live("main.prg");
    for _ in 0..5 {
        session.step(egao::session::Direction::Forward);
    }
    session.close();
    assert_eq!(contents(&sandbox.home().join("crashes")).len(), 2);
    for file in contents(&sandbox.home()).into_keys() {
        for path in [&file, file.parent().unwrap()] {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        }
    }
}
