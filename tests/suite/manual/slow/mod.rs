//! Runs the listings that install, download or build, and gives the editors their settings.
//!
//! A fence such as `sh slow wheel` names its test here. `make test-manual` runs these tests.

mod reader;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use reader::{Reader, home_path};

use super::page::all_pages;

/// Each slow listing with its test's name. A block that names several tests has a line for each.
fn slow_listings() -> Vec<(String, String)> {
    let mut listings = Vec::new();
    for block in all_pages().into_iter().flat_map(|page| page.blocks) {
        let Some((_, names)) = block.fence.split_once(" slow ") else { continue };
        let names = Vec::from_iter(names.split_whitespace().map(String::from));
        let parts = match names.len() {
            1 => vec![block.text],
            _ => Vec::from_iter(block.text.lines().map(String::from)),
        };
        assert_eq!(names.len(), parts.len(), "{}: each line needs a test", block.place);
        listings.extend(names.into_iter().zip(parts));
    }
    listings
}

fn listing(test: &str) -> String {
    let found = slow_listings().into_iter().find(|(name, _)| name == test);
    found.unwrap_or_else(|| panic!("no fence names {test}")).1
}

#[test]
fn each_slow_listing_has_a_test_of_its_own() {
    let mut suite = Command::new(std::env::current_exe().unwrap());
    let list = suite.args(["--list", "--ignored"]).output().unwrap().stdout;
    let list = String::from_utf8(list).unwrap();
    let tests = list.lines().filter_map(|line| line.strip_prefix("manual::slow::"));
    let tests = BTreeSet::from_iter(tests.map(|test| test.trim_end_matches(": test")));

    let mut named = Vec::from_iter(slow_listings().into_iter().map(|(name, _)| name));
    named.sort();
    assert_eq!(named, Vec::from_iter(tests));
}

#[track_caller]
fn assert_says(printed: &str, words: &str) {
    assert!(printed.contains(words), "`{words}` is not in:\n{printed}");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn make_run() {
    let mut reader = Reader::new();
    reader.run(&listing("make_run"));
    assert_eq!(reader.windows, ["egao - shooter"]);
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn make_test() {
    let printed = Reader::new().run(&listing("make_test"));
    assert_says(&printed, "every_block_passes_the_check_for_its_kind ... ok");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn cargo_install() {
    let mut reader = Reader::new();
    reader.run(&listing("cargo_install"));
    assert!(home_path(".cargo/bin/egao").exists());
    assert_eq!(reader.windows, ["egao - shooter"]);
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn first_game() {
    let mut reader = Reader::new();
    let printed = reader.run(&listing("first_game"));
    assert_eq!(reader.windows, ["egao - catch"]);
    assert_says(&printed, "1 passed");
    assert!(home_path("egao/catch.html").exists());
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn ci_job() {
    let mut reader = Reader::new();
    reader.folder = home_path("");
    reader.run(&format!("'{}' new my-game", env!("CARGO_BIN_EXE_egao")));
    reader.run(&listing("ci_job"));
    assert_says(&reader.run("cat results/junit.xml"), "<testcase ");
    let libraries = reader.run("ldd .cargo/bin/egao");
    assert!(!libraries.contains("libasound") && !libraries.contains("libudev"), "{libraries}");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn wheel() {
    let mut reader = Reader::new();
    reader.run("python3 -m venv ~/.venv");
    reader.run(&listing("wheel"));
    reader.run("~/.venv/bin/egao shooter");
    // The first is the list of carts, which uvx opens.
    assert_eq!(reader.windows, ["egao", "egao - shooter"]);
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn vscode() {
    let mut reader = Reader::new();
    reader.run(&listing("vscode"));
    assert_says(&reader.run("code --list-extensions"), "egao.egao");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn neovim() {
    // The keys show the problems on the cursor's line.
    editor_shows_problem("nvim", ".config/nvim/init.lua", &listing("neovim"), "C-w d");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn helix() {
    // The keys go to the first problem.
    editor_shows_problem("hx", ".config/helix/languages.toml", &listing("helix"), "[ D");
}

fn editor_shows_problem(editor: &str, settings_file: &str, settings: &str, keys: &str) {
    let mut reader = Reader::with_egao();
    let settings_file = home_path(settings_file);
    fs::create_dir_all(settings_file.parent().unwrap()).unwrap();
    fs::write(settings_file, settings).unwrap();
    fs::write(home_path("game.prg"), "END IF\n").unwrap();
    reader.see_in_terminal(&format!("{editor} ~/game.prg"), keys, "write `ENDIF` as one word");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn real_programs() {
    let printed = Reader::with_egao().run(&listing("real_programs"));
    assert_says(&printed, "53 of 57 programs run without an error");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn bench_all() {
    let printed = Reader::new().run(&listing("bench_all"));
    assert_says(&printed, "replay: this section took");
    assert_says(&printed, "window: this section took");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn bench_section() {
    let printed = Reader::new().run(&listing("bench_section"));
    assert_says(&printed, "x pygame-ce (geometric mean)");
    assert_eq!(printed.matches("this section took").count(), 1, "{printed}");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn browser_test() {
    let mut reader = Reader::new();
    reader.run(&listing("browser_test"));
    assert_says(&reader.run("ls target/screenshots"), "phone.png");
}

#[test]
#[ignore = "it is slow: `make test-manual`"]
fn fuzzing() {
    let printed = Reader::new().run(&listing("fuzzing"));
    // libFuzzer prints these if it starts from samples, and when its time is up.
    assert_says(&printed, "seed corpus: files:");
    assert_says(&printed, " runs in ");
}
