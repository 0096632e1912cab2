//! Long names, spaces and subfolders.

use super::{Files, output};
use crate::sandbox::Sandbox;

fn files() -> Files {
    let files = [
        ("A table, with a long name.csv", "1"),
        ("data/Wave 1/enemies.csv", "2"),
        ("data/hp.csv", "3"),
        ("data/.hidden.csv", "4"),
        (".git/hp.csv", "5"),
        ("data/diary.txt", "private"),
        ("data/tool.prg", "private"),
        ("music/Tüne.mml", "C 'do\nD // re"),
    ];
    files.into_iter().map(|(path, text)| (path.into(), text.into())).collect()
}

#[test]
fn assets_load_by_their_paths() {
    for (name, number) in [
        ("a table, with a long name", "1"),
        ("./A TABLE, WITH A LONG NAME.CSV", "1"),
        ("DATA/wave 1/Enemies", "2"),
        ("data\\Wave 1\\enemies.csv", "2"),
        ("data/hp", "3"),
        ("data/hp.csv", "3"),
    ] {
        assert_eq!(output(&files(), &format!("DIM A[0]:LOAD \"DAT:{name}\",A:?A[0]")), number);
    }
    assert_eq!(output(&files(), "?LOAD(\"TXT:music/tüne\")"), "C\nD");
}

#[test]
fn nothing_else_in_a_subfolder_is_seen() {
    for name in [
        "TXT:data/diary",
        "TXT:data/diary.txt",
        "data/tool.prg",
        "DAT:data/.hidden.csv",
        "DAT:.git/hp",
    ] {
        assert_eq!(output(&files(), &format!("?CHKFILE(\"{name}\")")), "0", "{name}");
    }
    assert_eq!(output(&files(), "DIM N$[0]:FILES \"data\",N$:?LEN(N$)"), "0");
    for line in
        ["?CHKFILE(\"DAT:data/../../hp\")", "DELETE \"DAT:data/hp\"", "SAVE \"TXT:a b\",\"\""]
    {
        assert!(output(&files(), line).starts_with("error 4"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_cart() {
    let program = "DIM A[0]:LOAD \"DAT:out/secret\",A:?RESULT;:LOAD \"DAT:art/secret\",A:?RESULT";
    let sandbox =
        Sandbox::with(&[("game/main.prg", program), ("game/art/a.csv", ""), ("secret.csv", "1")]);
    std::os::unix::fs::symlink("..", sandbox.path("game/out")).unwrap();
    std::os::unix::fs::symlink("../../secret.csv", sandbox.path("game/art/secret.csv")).unwrap();
    assert_eq!(sandbox.json("game")["console"], "00");
    sandbox.egao("check game").says(0, &["out is a link", "art/secret.csv is a link"]);
}

#[test]
fn check_names_a_file_that_cannot_be_read() {
    let program =
        "'#INCLUDE \"maps.prg\"\nMAP_LOAD \"maps/a\":LOAD \"GRP4:PHOTO\":?LOAD(\"TXT:TUNE\")";
    let sandbox =
        Sandbox::with(&[("main.prg", program), ("maps/a.tmx", "<map orientation='isometric'/>")]);
    sandbox.write("tune.mml", "CDE 'fine\nO99C");
    sandbox.write("photo.png", b"\xFF\xD8\xFF");
    sandbox.egao("check . --strict").says(
        1,
        &["maps/a.tmx: the map is isometric", "photo.png: this is a JPEG", "tune.mml: line 2: "],
    );
}

#[test]
fn a_save_never_takes_the_place_of_a_map_of_its_name() {
    let sandbox = Sandbox::with(&[
        ("main.prg", "DIM A%[1,1]:SAVE \"DAT:LEVEL\",A%"),
        ("level.tmx", "<map/>"),
    ]);
    sandbox.egao("run . --headless --write").says(0, &[]);
    assert_eq!([sandbox.read("level.tmx"), sandbox.read("level.csv")], ["<map/>", "0\n"]);
}
