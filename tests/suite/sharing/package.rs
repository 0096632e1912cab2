//! What goes into a package, and what comes out of its bytes.

use std::io::{Cursor, Write};

use egao::chips::picture::{Picture, Rgba};
use egao::project::Package;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{pack, try_pack};

/// What is packed of a folder of all sorts of files, less `main.prg`, which holds the program.
fn packed_with(cart: &str, program: &str) -> String {
    let files = [
        ("game/main.prg", program),
        ("game/lib.prg", "LOAD \"DAT:MAP\",M,0"),
        ("game/parts/boss.prg", "'#INCLUDE \"parts/arms.prg\""),
        ("game/parts/arms.prg", ""),
        ("game/parts/unused.prg", ""),
        ("game/map.csv", "1"),
        ("game/level1.txt", "one"),
        ("game/level2.txt", "two"),
        ("game/level2.txt.bak", "old"),
        ("game/levels.md", "plans"),
        ("game/foes.json", "[]"),
        ("game/diary.txt", "private"),
        ("game/passwords", "private"),
        ("game/.env", "private"),
        ("game/a.replay", "egao-replay 1"),
    ];
    let packing = pack(cart, &files);
    let mut packed = packing.packed();
    packed.retain(|&path| path != "main.prg");
    packed.join(" ")
}

#[test]
fn a_folder_gives_only_what_its_programs_can_load() {
    let every_text = "diary.txt level1.txt level2.txt lib.prg map.csv";
    for (program, packed) in [
        ("PRINT \"DIARY\"", ""),
        ("'#INCLUDE \"parts/boss\"\n'#INCLUDE \"cards\"", "parts/arms.prg parts/boss.prg"),
        ("USE \"PRG1:LIB\":USE 1", "lib.prg map.csv"),
        ("?CHKFILE(\"LIB\")", "lib.prg map.csv"),
        ("?LOAD(\"TXT:LEVEL\"+STR$(1),0)", "level1.txt level2.txt"),
        ("?LOAD(\"TXT:FOES.JSON\",0)", "foes.json"),
        ("LOAD \"GRP4:SYS/DEFSP.GRP\",0", ""),
        ("DIM M[0]:LOAD \"DAT:\"+N$,M,0", "map.csv"),
        ("?LOAD(N$,0)", every_text),
        ("LOAD \"PRG\"+STR$(1)+N$", every_text),
        ("FILES", every_text),
        ("?LOAD(N$+\".JSON\",0),\".BAK\"", "foes.json"),
    ] {
        assert_eq!(packed_with("game", program), packed, "{program}");
    }
}

#[test]
fn a_lone_program_takes_only_the_files_that_it_names() {
    for (program, packed) in [
        ("FILES", ""),
        ("SAVE \"TXT:DIARY\",\"\":DELETE \"TXT:LEVEL1\"", ""),
        ("P$=\"LEVEL\":?LOAD(\"TXT:\"+P$+STR$(2),0)", "level1.txt level2.txt"),
        ("READ N$:?LOAD(\"TXT:\"+N$,0):DATA \"level2\"", "level2.txt"),
        ("?LOAD(FORMAT$(\"TXT:LEVEL%D\",1),0)", "level1.txt level2.txt"),
    ] {
        assert_eq!(packed_with("game/main.prg", program), packed, "{program}");
    }
}

#[test]
fn a_package_starts_with_the_carts_other_slots() {
    let files = [
        ("game/main.prg", "USE 1:HELLO"),
        ("game/lib/greet.prg", "COMMON DEF HELLO\n?LOAD(\"TXT:WORD\",0)\nEND"),
        ("game/word.txt", "HI"),
        ("game/cart.toml", "[slots]\n1 = 'lib/greet.prg'"),
    ];
    let packing = pack("game", &files);
    assert_eq!(packing.packed(), ["lib/greet.prg", "main.prg", "word.txt"]);
    assert!(packing.trial_error.is_none());
}

#[test]
fn the_report_names_what_was_left_out_and_an_error_of_the_trial() {
    let files = [("game/main.prg", "WAIT 5\nEXEC \"GONE\""), ("game/notes.txt", "")];
    let report = pack("game", &files).report(8);
    assert_eq!(report[0], "Packed \"game\", with 1 file: main.prg.");
    assert_eq!(report[1], "Left out, since no program names them: notes.txt.");
    assert_eq!(report[2], "Warning: there is no file \"GONE\"");
    assert!(report[3].contains("main.prg:2") && report[3].contains("GONE"), "{report:?}");
}

#[test]
fn a_game_keeps_its_key_through_edits_and_shares_it_with_no_other() {
    let key = |cart: &str, program: &str, manifest: &str| {
        let files = [("a/game.prg", program), ("a/other.prg", program), ("b/game.prg", program)];
        let manifests = [("a/cart.toml", manifest), ("b/cart.toml", manifest)];
        pack(cart, &[&files[..], &manifests].concat()).package.key()
    };
    let first = key("a/game.prg", "?1", "");
    assert_eq!(first, key("a/game.prg", "?2", "title = 'Renamed'"));
    assert_ne!(first, key("b/game.prg", "?1", ""));
    assert_ne!(first, key("a/other.prg", "?1", ""));
    assert_eq!(key("a/game.prg", "?1", "id = 'mine'"), key("b/game.prg", "?2", "id = 'mine'"));
}

#[test]
fn the_icon_is_the_chosen_picture_or_else_the_game() {
    let pixel = |png: &[u8], x: usize, y: usize| Rgba::from_png(png).unwrap().pixels[y * 256 + x];
    let package = pack("game.prg", &[("game.prg", "GCLS RGB(255,0,0)")]).package;
    assert!(matches!(pixel(&package.icon, 128, 128), [240..=255, 0, 0, 255]));

    let wide = Picture { width: 2, height: 1, pixels: vec![0x00_FF00, 0x00_00FF] }.to_png();
    let with_icon = |manifest: &str| {
        let files =
            [("game.prg", &b"?1"[..]), ("art/i.png", &wide), ("cart.toml", manifest.as_bytes())];
        try_pack("game.prg", &files).map(|packing| packing.package.icon)
    };
    let icon = with_icon("icon = 'art/i.png'").unwrap();
    let [left, right, above] = [(0, 128), (255, 128), (0, 0)].map(|(x, y)| pixel(&icon, x, y));
    assert_eq!([left, right, above], [[0, 255, 0, 255], [0, 0, 255, 255], [0; 4]]);
    let error = |manifest| format!("{:#}", with_icon(manifest).unwrap_err());
    assert!(error("icon = '../author/art/i.png'").contains("no such file"));
    assert!(error("icon = 'game.prg'").contains("not a readable PNG"));
}

fn small_package() -> Package {
    let manifest = "title = \"<b>Two\\nlines</b>\"\nspeed = '3ds'";
    pack("game.prg", &[("game.prg", "?\"HELLO\""), ("cart.toml", manifest)]).package
}

#[test]
fn a_package_survives_its_bytes() {
    let mut package = small_package();
    package.is_editable = true;
    assert_eq!(package.title, "<b>Two lines</b>");
    assert_eq!(Package::from_bytes(&package.to_bytes().unwrap()).unwrap(), package);
}

#[test]
fn damaged_bytes_are_refused_or_change_nothing_in_the_files() {
    let mut package = small_package();
    package.icon.clear();
    let bytes = package.to_bytes().unwrap();
    for at in 0..bytes.len() {
        assert!(Package::from_bytes(&bytes[..at]).is_err());
        let mut damaged = bytes.clone();
        damaged[at] ^= 0xA5;
        if let Ok(read) = Package::from_bytes(&damaged) {
            let program = read.files().find(|&(path, _)| path == "game.prg");
            assert!(program.is_none_or(|(_, text)| text == b"?\"HELLO\""));
        }
    }
}

#[test]
fn a_zip_that_is_too_large_or_leads_elsewhere_is_refused() {
    let zip_of = |path: &str, contents: &str| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(path, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let error = |bytes: &[u8]| format!("{:#}", Package::from_bytes(bytes).unwrap_err());
    for path in ["../a", "/a", "a/../../b", "C:a", "..\\a"] {
        assert!(error(&zip_of(path, "")).contains("file name"), "{path}");
    }
    assert!(error(&zip_of(".egao/package.toml", "version = 2")).contains("a later egao"));

    let claiming = |size: u32| {
        let mut bytes = zip_of("a", &"0".repeat(5000));
        let entry = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        bytes[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
        error(&bytes)
    };
    assert!(claiming(1 << 30).contains("more than 64 MB"));
    assert!(claiming(10).contains("cannot be read"));
}

#[test]
fn a_lone_program_takes_only_the_texts_whose_names_it_can_finish() {
    for (program, packed) in [
        ("?\"SCORE\",LOAD(\"TXT:S\"+N$)", "s1.txt"),
        ("?LOAD(\"TXT:\"+FORMAT$(\"S%D\",N))", "s1.txt"),
        ("?LOAD(\"TXT:S\"+N$):DATA \"CAVE\"", "s1.txt s_cave2.txt"),
        ("?LOAD(FORMAT$(\"TXT:S%DL%02D\",1,2))", "s1.txt s1l02.txt"),
    ] {
        let texts = ["s1.txt", "s1l02.txt", "s_cave2.txt", "score.txt", "secret.txt"];
        let mut files = Vec::from(texts.map(|name| (name, "")));
        files.push(("game.prg", program));
        let packing = pack("game.prg", &files);
        assert_eq!(packing.packed().join(" "), format!("game.prg {packed}"), "{program}");
    }
}

#[test]
fn the_report_names_another_program_that_does_not_compile() {
    let files = [
        (
            "game/main.prg",
            "WAIT 200:FOR I=0 TO 1\n'#INCLUDE \"tail\"\nEXEC \"PRG1:SUB\":EXEC \"PRG2:GOOD\"",
        ),
        ("game/tail.prg", "NEXT"),
        ("game/good.prg", "?1"),
        ("game/sub.prg", "FOR FOR"),
    ];
    let report = pack("game", &files).report(8);
    assert_eq!(report.len(), 2, "{report:?}");
    assert!(report[1].starts_with("Warning: sub.prg does not compile"), "{report:?}");
}
