//! `egao export --html`.

use std::fs;

use egao::project::archive::Archive;

use crate::sandbox::Sandbox;

#[test]
fn a_page_is_small_and_its_zip_holds_it_as_the_index() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("export shooter --html game.html").says(0, &["Wrote game.html", "shooter.prg"]);
    sandbox.egao("export shooter --html game.zip").says(0, &["Wrote game.zip"]);
    let page = fs::read(sandbox.path("game.html")).unwrap();
    assert!(page.len() < 2_500_000, "{}", page.len());
    let zip = Archive::from_zip(&fs::read(sandbox.path("game.zip")).unwrap(), 8 << 20).unwrap();
    assert!(zip == Archive([("index.html".into(), page)].into()));
    sandbox.egao("export --html game.zip").says(0, &["Wrote game.zip"]);
}

#[test]
fn a_page_replaces_no_other_kind_of_file_and_needs_a_cart_that_compiles() {
    let mine = "<!DOCTYPE html>\n<p>Mine";
    let sandbox = Sandbox::with(&[("index.html", mine), ("bad.prg", "IF")]);
    sandbox.egao("export --html index.html").says(2, &["is not an exported page"]);
    assert_eq!(sandbox.read("index.html"), mine);
    sandbox.egao("export bad.prg --html bad.html").says(2, &["does not compile"]);
    assert!(!sandbox.path("bad.html").exists());
}

fn text_of_wasm(build: &str) -> String {
    let path = format!("{}/src/platform/web/built/{build}_bg.wasm", env!("CARGO_MANIFEST_DIR"));
    String::from_utf8_lossy(&fs::read(path).unwrap()).into()
}

#[test]
fn neither_wasm_holds_a_path_of_the_machine_that_built_it() {
    for text in ["player", "console"].map(text_of_wasm) {
        assert!(text.contains("src/basic/"));
        for part in ["/home/", "/root/", "/Users/", "/tmp/", ".cargo", ".rustup", "registry/src"] {
            assert!(!text.contains(part), "{part}");
        }
    }
}

/// A wasm names the source file of each place where it could panic.
#[test]
fn the_players_wasm_has_no_tools_and_no_bundled_games() {
    let [player, console] = ["player", "console"].map(text_of_wasm);
    for part in ["src/studio/panes/", "src/analysis/", "src/live/matching/", "flappy/flappy.prg"] {
        assert!(console.contains(part) && !player.contains(part), "{part}");
    }
}
