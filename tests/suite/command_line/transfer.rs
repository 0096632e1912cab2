//! `egao import` and `egao export`.

use std::collections::BTreeMap;
use std::fs;

use egao::basic::units;
use egao::cart::{Data, Element, File, FileName, Kind, container, plain};
use egao::rom;

use super::Sandbox;
use crate::round_trip;

type Members = BTreeMap<FileName, File>;

fn program(text: &str) -> File {
    File::from_text(Kind::Program, &units(text))
}

fn wrapped(text: &str) -> Vec<u8> {
    container::write(&program(text), &container::unsigned)
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn members(sandbox: &Sandbox, name: &str) -> Members {
    container::unpack(&bytes(sandbox, name)).unwrap()
}

fn names(members: &Members) -> String {
    Vec::from_iter(members.keys().map(FileName::to_string)).join(" ")
}

fn listing(sandbox: &Sandbox, folder: &str) -> String {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
    names.sort();
    names.join(" ")
}

#[test]
fn an_edit_changes_only_its_own_file() {
    let (sandbox, mut project) = (Sandbox::with(&[]), round_trip::project(1));
    let game: FileName = "GAME".parse().unwrap();
    project.insert(game.clone(), program("?1\n?PROJECT()\n"));
    sandbox.write("PGAME", container::pack(&project, &container::unsigned));
    sandbox.egao("import PGAME game").says(0, &["Imported 55 files", "stays a container"]);
    assert_eq!(listing(&sandbox, ""), "PGAME game");

    sandbox.write("game/game.prg", sandbox.read("game/game.prg").replace("?1", "?2"));
    project.insert(game, program("?2\n?PROJECT()\n"));
    assert_eq!(sandbox.json("game")["console"], "2\nGAME");
    sandbox.egao("export game").says(0, &["a packed project with 55 files", "not on a 3DS"]);
    assert_eq!(members(&sandbox, "export/PGAME"), project);

    sandbox.egao("export game --unpacked").says(0, &[]);
    sandbox.egao("import export/GAME again").says(0, &[]);
    sandbox.egao("export again AGAIN").says(0, &[]);
    assert_eq!(members(&sandbox, "AGAIN"), project);
}

#[test]
fn a_container_comes_back_by_itself() {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("THELLO", wrapped("?1\n"));
    sandbox.egao("import THELLO").says(0, &["egao run thello-plain"]);
    assert_eq!(listing(&sandbox, "thello-plain"), "cart.toml hello.prg");
    sandbox.egao("export thello-plain").says(0, &["a container with 1 file"]);
    assert_eq!(bytes(&sandbox, "export/THELLO"), wrapped("?1\n"));
}

#[test]
fn a_project_keeps_its_name_however_often_it_is_packed() {
    for (name, entry) in [("GAME", "main"), ("PONG", "main"), ("PONG", "pong")] {
        let sandbox = Sandbox::with(&[
            (&format!("plain/{entry}.prg"), "?PROJECT();\".\""),
            ("plain/cart.toml", &format!("project = \"{name}\"")),
        ]);
        sandbox.egao("export plain").says(0, &[]);
        let said = sandbox.egao(&format!("run export/P{name} --headless")).says(0, &[]).out;
        assert_eq!(said.trim(), format!("{name}."));
        sandbox.egao(&format!("import export/P{name} again")).says(0, &[]);
        sandbox.egao("export again").says(0, &[]);
        assert_eq!(listing(&sandbox, "export"), format!("P{name}"));
        sandbox.egao("run export --headless").says(2, &[&format!("it holds P{name}")]);
    }
}

#[test]
fn a_bad_source_is_named_and_leaves_nothing() {
    let sandbox = Sandbox::with(&[("plain.prg", "?1"), ("PETIT", "PX01....")]);
    let project = Members::from([("TXT:AAAA".parse().unwrap(), program("?1\n"))]);
    let mut packed = container::pack(&project, &container::unsigned);
    sandbox.write("CUT", &packed[..150]);
    packed[93..97].copy_from_slice(b"../X");
    sandbox.write("CLIMBS", packed);
    sandbox.write("SB4", [&[4][..], &[0; 200]].concat());
    for (source, cause) in [
        ("plain.prg", "not a SmileBASIC container"),
        ("PETIT", "Petit Computer"),
        ("CUT", "cut off"),
        ("CLIMBS", "T../X"),
        ("SB4", "SmileBASIC 4"),
        ("MISSING", "cannot read"),
    ] {
        sandbox.egao(&format!("import {source} out")).says(2, &[source, cause]);
    }
    assert_eq!(listing(&sandbox, ""), "CLIMBS CUT PETIT SB4 plain.prg");
}

#[test]
fn a_bad_file_in_a_dump_stops_no_other() {
    let sandbox = Sandbox::with(&[("dump/README.md", "")]);
    sandbox.write("dump/user/ONE/TMAIN", wrapped("?1\n"));
    sandbox.write("dump/user/ONE/TCUT", &wrapped("?1\n")[..90]);
    sandbox.write("dump/user/TWO/TMAIN", wrapped("?2\n"));
    sandbox.egao("import dump out").says(2, &["TCUT: the container is cut off", "README.md"]);
    assert_eq!(listing(&sandbox, "out/user/ONE"), "cart.toml main.prg");
    assert_eq!(sandbox.read("out/user/TWO/main.prg"), "?2\n");
}

#[test]
fn nothing_is_overwritten_unasked() {
    let sandbox = Sandbox::with(&[("game/main.prg", "?1"), ("notes.txt", "mine")]);
    sandbox.write("TMAIN", wrapped("?0\n"));
    sandbox.egao("import TMAIN game").says(2, &["already exists"]);
    sandbox.egao("import TMAIN notes.txt").says(2, &["already exists"]);
    sandbox.egao("import TMAIN ''").says(2, &[]);
    sandbox.egao("export game TMAIN").says(2, &["--replace"]);
    sandbox.egao("export game . --unpacked").says(2, &["already exists"]);
    sandbox.egao("export game notes.txt --replace").says(2, &["not a SmileBASIC container"]);
    sandbox.egao("export TMAIN TMAIN --replace").says(2, &["part of the cart"]);
    sandbox.egao("export game game/TMAIN").says(2, &["outside the cart's folder"]);
    assert_eq!(listing(&sandbox, "game"), "main.prg");
    assert_eq!([sandbox.read("game/main.prg"), sandbox.read("notes.txt")], ["?1", "mine"]);
    assert_eq!(bytes(&sandbox, "TMAIN"), wrapped("?0\n"));

    sandbox.egao("export game TMAIN --replace").says(0, &[]);
    assert_eq!(bytes(&sandbox, "TMAIN"), wrapped("?1\n"));
}

#[test]
fn includes_are_flattened_and_their_files_left_out() {
    let sandbox = Sandbox::with(&[
        ("game/main.prg", "\u{FEFF}?1\r\n'#INCLUDE \"a_very_long_name.prg\"\r\n?3"),
        ("game/a_very_long_name.prg", "?2"),
        ("game/map.csv", "1,2\n3,4\n"),
        ("game/README.md", "Hello"),
    ]);
    sandbox.egao("export game").says(0, &["Left out", "README.md"]);
    let project = members(&sandbox, "export/PGAME");
    let map = File::from_numbers(Element::Integer, &[2, 2], (1..=4).map(f64::from)).unwrap();
    assert_eq!(names(&project), "TXT:MAIN DAT:MAP");
    assert_eq!(Vec::from_iter(project.into_values()), [program("?1\n?2\n?3\n"), map]);

    sandbox.write("game/main.prg", "\n'#INCLUDE \"gone.prg\"");
    sandbox.egao("export game OTHER").says(2, &["main.prg:2", "gone.prg"]);
}

#[test]
fn a_program_takes_along_only_the_files_that_it_names() {
    let game = "EXEC \"PRG1:LIB.PRG\":LOAD \"DAT:MAP\"+N$,A,0:?\"DIARY\" '\"TXT:DIARY\"";
    let sandbox = Sandbox::with(&[
        ("game.prg", game),
        ("lib.prg", "?LOAD(\"TXT:HELP.MD\",0)"),
        ("help.md", "Help"),
        ("map1.csv", "1"),
        ("diary.txt", "Private"),
    ]);
    sandbox.egao("export game.prg").says(0, &[]);
    let project = members(&sandbox, "export/PGAME");
    assert_eq!(names(&project), "TXT:GAME TXT:HELP.MD TXT:LIB TXT:LIB.PRG DAT:MAP1");
}

#[test]
fn names_that_a_3ds_cannot_hold_are_refused() {
    let sandbox = Sandbox::with(&[
        ("long/main.prg", ""),
        ("long/fifteen_letters.prg", ""),
        ("long/my map.csv", "1"),
        ("twins/a.prg", ""),
        ("twins/TXT/a.prg", ""),
        ("my game/a.prg", ""),
        ("my game/b.prg", ""),
    ]);
    sandbox.egao("export long").says(2, &["fifteen_letters.prg: a name has", "1 to 14"]);
    sandbox.egao("export twins").says(2, &["TXT/a.prg and a.prg"]);
    sandbox.egao("export 'my game'").says(2, &["project name \"my game\""]);
    assert!(!sandbox.path("export").exists());
}

#[test]
fn a_wrong_key_is_refused_and_not_shown() {
    let sandbox = Sandbox::with(&[("game.prg", "?1")]);
    let ran = sandbox.command("export game.prg").env("EGAO_HMAC_KEY", "guess").output().unwrap();
    let error = String::from_utf8(ran.stderr).unwrap();
    assert!(error.contains("is not the key") && !error.contains("guess"), "{error}");
    assert_eq!((ran.status.code(), listing(&sandbox, "")), (Some(2), "game.prg".into()));
}

#[test]
fn the_sheets_are_exact_and_never_replace_a_painting() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("export --sheets").says(0, &["GRP4:SPRITES", "GRP5:BG"]);
    for (name, sheet) in [("sprites.png", rom::sprite_sheet()), ("bg.png", rom::bg_sheet())] {
        let file = plain::from_png(&bytes(&sandbox, name)).unwrap();
        assert!(Data::of(&file).unwrap().picture().unwrap() == (512, 512, sheet.pixels().into()));
    }
    let painting = plain::to_png(1, 1, &[0xF801]);
    sandbox.write("art/bg.png", &painting);
    sandbox.egao("export --sheets art").says(2, &["already exists"]);
    assert_eq!(
        (listing(&sandbox, "art"), bytes(&sandbox, "art/bg.png")),
        ("bg.png".into(), painting)
    );
}
