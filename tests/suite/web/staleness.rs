//! Holds both committed wasms to what the source now does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use egao::browser::digest::digest;
use egao::project::archive::Archive;
use walkdir::WalkDir;
use zip::CompressionMethod;

use crate::programs::cases_in;
use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The bundled carts with their replays, the frozen replay, and each test program as a file.
fn cases() -> Archive {
    let root = Path::new(ROOT);
    let mut cases = Archive::default();
    let folders = ["carts", "tests/libraries", "tests/tiled", "tests/frozen/replay-1"];
    for entry in folders.iter().flat_map(|folder| WalkDir::new(root.join(folder))) {
        let entry = entry.unwrap();
        if entry.path().is_file() {
            let name = entry.path().strip_prefix(root).unwrap().to_str().unwrap();
            cases.0.insert(name.replace('\\', "/"), fs::read(entry.path()).unwrap());
        }
    }
    for file in fs::read_dir(root.join("tests/programs")).unwrap() {
        let file = file.unwrap();
        for (index, case) in cases_in(&file.path()).into_iter().enumerate() {
            let name = format!("programs/{}/case {}", file.file_name().display(), index + 1);
            cases.0.insert(name, case.program.into_bytes());
        }
    }
    cases.without_hidden()
}

#[test]
#[ignore = "it needs Node, and `make test-browser` runs it"]
fn the_committed_wasms_do_what_this_build_does() {
    let zip = cases().to_zip(CompressionMethod::Stored).unwrap();
    let native = digest(&zip);
    assert!(native.contains("whole-game.replay: passed"), "{native}");
    assert!(!native.contains(".replay: failed"), "{native}");
    let sandbox = Sandbox::with(&[]);
    sandbox.write("cases.zip", &zip);

    let mut native = BTreeSet::from_iter(native.lines());
    assert_agrees("console", &sandbox.path("cases.zip"), &native);
    native.retain(|line| !line.starts_with("the console's"));
    assert_agrees("player", &sandbox.path("cases.zip"), &native);
}

fn assert_agrees(build: &str, zip: &Path, native: &BTreeSet<&str>) {
    let script = Path::new(ROOT).join("tests/browser/digest.js");
    let node = Command::new("node").arg(script).arg(build).arg(zip).output().unwrap();
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let in_wasm = String::from_utf8(node.stdout).unwrap();
    let in_wasm = BTreeSet::from_iter(in_wasm.lines());
    let only_in = |one: &BTreeSet<&str>, other: &BTreeSet<&str>| {
        Vec::from_iter(one.difference(other).take(20).map(|line| line.to_string())).join("\n")
    };
    assert!(
        in_wasm == *native,
        "The {build}'s wasm is stale: run `make wasm`.\nIt gives:\n{}\nThis build gives:\n{}",
        only_in(&in_wasm, native),
        only_in(native, &in_wasm)
    );
    println!("The {build}'s wasm agrees in {} cases.", native.len());
}
