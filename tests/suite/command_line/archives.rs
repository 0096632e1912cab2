//! Carts in zips, and in dumps of several projects.

use crate::sandbox::{Sandbox, zip};

const GAME: &[u8] = b"'#INCLUDE \"parts/a.prg\"\n?LOAD(\"TXT:NOTE\")";

#[test]
fn a_zip_runs_however_it_was_made() {
    for (top, separator, extra) in [
        ("", "/", "README.md"),
        ("rocks/", "/", "__MACOSX/rocks/._rocks.prg"),
        ("rocks/", "/", "README.txt"),
        ("rocks\\", "\\", ".DS_Store"),
        ("./v1/rocks/", "/", "../outside.prg"),
    ] {
        let paths = ["rocks.prg", "tool.prg", "note.txt", &format!("parts{separator}a.prg")]
            .map(|name| format!("{top}{name}"));
        let files = [
            (&*paths[0], GAME),
            (&paths[1], b""),
            (&paths[2], b"HI"),
            (&paths[3], b"?1;"),
            (extra, b"\0"),
        ];
        let sandbox = Sandbox::with(&[]);
        let name = if top.is_empty() { "rocks.zip" } else { "download.zip" };
        sandbox.write(name, zip(&files));
        assert_eq!(sandbox.json(name)["console"], "1HI", "{top}");
        sandbox.egao(&format!("run {name} --headless --record a.replay")).says(0, &[]);
        sandbox.egao("test").says(0, &[]);
    }
}

#[test]
fn a_zip_may_hold_a_packed_project() {
    let sandbox =
        Sandbox::with(&[("game/main.prg", "?LOAD(\"TXT:NOTE\")"), ("game/note.txt", "HI")]);
    sandbox.egao("export game PGAME").says(0, &[]);
    let packed = std::fs::read(sandbox.path("PGAME")).unwrap();
    sandbox.write("a.zip", zip(&[("PGAME", &packed), ("README.txt", b"")]));
    assert_eq!(sandbox.json("a.zip")["console"], "HI");
}

#[test]
fn a_bad_zip_is_refused_with_its_cause() {
    let good = zip(&[("main.prg", &[b'?'; 999])]);
    let with_size = |size: u32| {
        let mut bytes = good.clone();
        let directory = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        bytes[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    for (bytes, cause) in [
        (good[..good.len() / 2].to_vec(), "the zip is damaged or cut off"),
        (with_size(600 << 20), "the zip holds more than 512 MB"),
        (with_size(9), "main.prg: "),
        (zip(&[]), "there is no program in it"),
    ] {
        let sandbox = Sandbox::with(&[]);
        sandbox.write("a.zip", bytes);
        sandbox.egao("run a.zip --headless").says(2, &[cause]);
    }
}

/// `raw` is a dump as a 3DS stores it, and `dump` is that imported.
fn dump() -> Sandbox {
    let launcher = "DIM P$[0]:FILES \"//\",P$:FOR I=0 TO LEN(P$)-1:?P$[I];:NEXT\n\
                    FILES \"OTHER/\",P$:?LEN(P$);CHKFILE(\"OTHER/NOTE\");LOAD(\"TXT:OTHER/NOTE\");\n\
                    SAVE \"TXT:SEEN\",\"1\":IF LEN(P$) THEN EXEC \"PRG1:OTHER/GAME\"";
    let sandbox = Sandbox::with(&[
        ("a/main.prg", launcher),
        ("b/game.prg", "?PROJECT()"),
        ("b/note.txt", "HI"),
    ]);
    sandbox.egao("export a raw/user/MENU --unpacked").says(0, &[]);
    sandbox.egao("export b raw/user/OTHER --unpacked").says(0, &[]);
    sandbox.egao("import raw dump").says(0, &[]);
    sandbox
}

#[test]
fn the_projects_of_a_dump_see_each_other_and_one_alone_does_not() {
    let sandbox = dump();
    for cart in [
        "dump --entry menu",
        "dump --entry MENU/MAIN",
        "dump --entry user/MENU/main.prg",
        "dump/user --entry MENU",
        "raw --entry MENU",
    ] {
        assert_eq!(sandbox.json(cart)["console"], "MENU/OTHER/21HIMENU", "{cart}");
    }
    assert_eq!(sandbox.json("dump/user/MENU")["console"], "MENU/00");
    sandbox.egao("run dump --headless").says(2, &["the projects MENU, OTHER", "--entry"]);
    sandbox.egao("check dump --entry MENU --strict").says(0, &[]);
}

#[test]
fn a_project_of_a_dump_writes_to_its_own_folder_and_can_be_recorded() {
    let sandbox = dump();
    sandbox.egao("run dump --entry MENU --headless --record a.replay").says(0, &[]);
    sandbox.egao("test").says(0, &[]);
    sandbox.egao("run dump --entry MENU --headless --write").says(0, &[]);
    assert_eq!(sandbox.read("dump/user/MENU/seen.txt"), "1");
    sandbox.write("dump/user/OTHER/note.txt", "HO");
    sandbox.egao("test").says(1, &["changed since the recording: ../../user/OTHER/note.txt"]);
}
