//! `egao export --exe`, and the games that it writes.

use std::fs;

use crate::sandbox::Sandbox;

const GAME: [(&str, &str); 3] = [
    ("game/main.prg", "?LOAD(\"TXT:WORD\",0)\nWHILE 1:?MAINCNT:VSYNC:WEND"),
    ("game/word.txt", "HELLO"),
    ("game/cart.toml", "title = 'Cats & <Dogs>'"),
];
pub const MARK: &[u8] = b"\0This file ends in a game that egao packed, in format 1.\0";
const PE_HEADER: usize = 0x80;

/// The headers of a console program for Windows, with the mark that every egao has.
pub fn windows_runtime() -> Vec<u8> {
    let mut binary = vec![0; 0x200];
    binary[..2].copy_from_slice(b"MZ");
    binary[0x3C] = PE_HEADER as u8;
    binary[PE_HEADER..][..2].copy_from_slice(b"PE");
    binary[PE_HEADER + 92] = 3;
    [&binary, MARK, b"more"].concat()
}

#[test]
#[cfg(target_os = "linux")]
fn an_exported_game_plays_with_its_cart_gone() {
    let sandbox = Sandbox::with(&GAME);
    sandbox.write("secret.txt", "private");
    std::os::unix::fs::symlink("../secret.txt", sandbox.path("game/link.txt")).unwrap();
    sandbox.write("game/main.prg", format!("FILES\n{}", GAME[0].1));
    let expected = sandbox.egao("run game --headless --frames 3").out;
    sandbox
        .egao("export game --exe out/play")
        .says(0, &["for Linux", "2 files: main.prg, word.txt."]);
    let first = fs::read(sandbox.path("out/play")).unwrap();
    sandbox.egao("export game --exe out/play --runtime out/play").says(0, &[]);
    assert!(first == fs::read(sandbox.path("out/play")).unwrap());

    fs::remove_dir_all(sandbox.path("game")).unwrap();
    let mut game = std::process::Command::new(sandbox.path("out/play"));
    let ran = game
        .args(["--headless", "--frames", "3"])
        .env("EGAO_HOME", sandbox.home())
        .output()
        .unwrap();
    assert!(ran.status.success() && expected.contains("HELLO"), "{ran:?}");
    assert_eq!(String::from_utf8(ran.stdout).unwrap(), expected);
}

#[test]
fn a_windows_game_opens_no_terminal() {
    let sandbox = Sandbox::with(&GAME);
    let mut runtime = windows_runtime();
    sandbox.write("egao.exe", &runtime);
    sandbox.egao("export game --exe play --runtime egao.exe").says(0, &["play.exe, for Windows"]);
    runtime[PE_HEADER + 92] = 2;
    assert!(fs::read(sandbox.path("play.exe")).unwrap().starts_with(&runtime));
}

#[test]
fn a_mac_game_is_a_bundle_around_the_untouched_binary() {
    let sandbox = Sandbox::with(&GAME);
    let runtime = [b"\xCF\xFA\xED\xFE", MARK, b"signature"].concat();
    sandbox.write("egao-mac", &runtime);
    for _ in 0..2 {
        sandbox.egao("export game --exe Play --runtime egao-mac").says(0, &["Play.app, for macOS"]);
    }
    let read = |path: &str| fs::read(sandbox.path("Play.app/Contents").join(path)).unwrap();
    assert_eq!(read("MacOS/egao"), runtime);
    assert!(read("Resources/icon.icns")[16..].starts_with(b"\x89PNG"));
    assert!(sandbox.read("Play.app/Contents/Info.plist").contains("Cats &amp; &lt;Dogs&gt;"));

    sandbox.write("Other.app/Contents/Info.plist", "another's");
    sandbox.egao("export game --exe Other --runtime egao-mac").says(2, &["was not replaced"]);
}

#[test]
fn bad_input_writes_nothing_and_replaces_nothing() {
    let sandbox = Sandbox::with(&GAME);
    sandbox.write("broken.prg", "\nIF THEN");
    sandbox.write("egao.exe", windows_runtime());
    sandbox.write("other.exe", &windows_runtime()[..0x200]);
    sandbox.write("cut.exe", [b"MZ", MARK, b"more"].concat());
    for (arguments, message) in [
        ("broken.prg --exe out", "does not compile, so it was not exported: broken.prg:2"),
        ("game --exe out --runtime other.exe", "is not an egao"),
        ("game --exe out --runtime cut.exe", "header is damaged"),
        ("game --exe out --runtime broken.prg", "is not a program"),
        ("game --exe out --runtime game", "there is no file"),
        ("game --exe egao.exe --runtime egao.exe", "is not an exported game"),
        ("game --exe game/main.prg", "is not an exported game"),
        ("game --exe game", "is not an ordinary file"),
        ("game --exe out --unpacked", "cannot be used with"),
        ("game --editable", "required"),
    ] {
        sandbox.egao(&format!("export {arguments}")).says(2, &[message]);
    }
    assert!(!["out", "out.exe"].iter().any(|name| sandbox.path(name).exists()));
    assert_eq!(sandbox.read("game/main.prg"), GAME[0].1);
}

#[test]
fn a_players_replay_tests_the_cart_that_holds_it() {
    let replay = "egao-replay 2\ncart exported:game/\n1 expect N==2\n2 end\n";
    let sandbox = Sandbox::with(&[
        ("game/main.prg", "N=1:WAIT 9"),
        ("mended/main.prg", "N=2:WAIT 9"),
        ("mended/tests/player.replay", replay),
    ]);
    sandbox.egao("test mended").says(0, &["1 passed"]);
}
