//! The shooter's page in Chromium, which `web.mjs` measures.

use std::path::Path;
use std::process::Command;

pub fn run() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    if !tests.join("browser/node_modules").exists() {
        return println!("web: skipped, until `make test-browser` has installed its tools");
    }
    let mut node = Command::new("node");
    node.arg(tests.join("bench/web.mjs")).env("EGAO", env!("CARGO_BIN_EXE_egao"));
    assert!(node.status().expect("Node runs").success());
}
