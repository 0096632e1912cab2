//! Runs the small BASIC programs in `tests/programs/*.txt`, with and without optimising.
//!
//! ```text
//! == a case starts with its name
//! PRINT 1+1
//! A$=2
//! --
//! 2
//! error 8 on line 2: a string is needed
//! ```
//!
//! After `--` comes the upper text screen as the program leaves it. If the program fails, a last
//! line gives the error's number; its line, and a part of its cause, may be left off.
//! `PROGRAMS=word cargo test programs` runs only the files whose names have that word.

use std::fs;
use std::path::Path;

use egao::basic::Options;
use egao::cart::Cart;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup, Status};

const MOST_FRAMES: u64 = 2000;

/// Runs a program until it ends, or for `MOST_FRAMES`.
pub fn run_with(program: &str, options: Options) -> Machine {
    let mut machine =
        Machine::new(&Cart::from_text(program), &Setup { options, ..Setup::default() });
    while machine.is_running() && machine.frame() < MOST_FRAMES {
        machine.step(&Input::default());
    }
    machine
}

pub fn run(program: &str) -> Machine {
    run_with(program, Options::default())
}

/// A machine that has run no frame yet.
pub fn start(program: &str) -> Machine {
    Machine::new(&Cart::from_text(program), &Setup::default())
}

/// Runs frames with no input.
pub fn step(machine: &mut Machine, frames: usize) {
    (0..frames).for_each(|_| machine.step(&Input::default()));
}

pub fn value(machine: &Machine, expression: &str) -> String {
    machine.evaluate(expression).unwrap().text
}

pub fn console(machine: &Machine) -> String {
    machine.hardware.video.screens[0].console.text()
}

/// The console, and then how the program ended unless it ended well.
pub fn outcome(machine: &Machine) -> String {
    let ending = match machine.status() {
        Status::Running => "still running".into(),
        Status::Failed(error) => format!(
            "error {} on line {}: {}",
            error.kind.number(),
            error.location.line(),
            error.cause
        ),
        Status::Stopped | Status::Ended => String::new(),
    };
    [console(machine), ending].join("\n").trim_matches('\n').into()
}

fn agrees(got: &str, wanted: &str) -> bool {
    let split = |text: &str| {
        let (console, last) = text.rsplit_once('\n').unwrap_or(("", text));
        let (head, cause) = last.split_once(": ").unwrap_or((last, ""));
        head.starts_with("error ")
            .then(|| (console.to_owned(), format!("{head} "), cause.to_owned()))
    };
    match (split(got), split(wanted)) {
        (Some(got), Some(wanted)) => {
            got.0 == wanted.0 && got.1.starts_with(&wanted.1) && got.2.contains(&wanted.2)
        }
        _ => got == wanted,
    }
}

pub struct Case {
    name: String,
    pub program: String,
    wanted: String,
}

pub fn cases_in(path: &Path) -> Vec<Case> {
    let text = format!("\n{}", fs::read_to_string(path).unwrap());
    let parse = |case: &str| {
        let (name, rest) = case.split_once('\n').unwrap();
        let rest = format!("{rest}\n");
        let (program, wanted) =
            rest.split_once("\n--\n").unwrap_or_else(|| panic!("{name} has no `--`"));
        Case { name: name.into(), program: program.into(), wanted: wanted.into() }
    };
    text.split("\n== ").skip(1).map(parse).collect()
}

fn failures_in(path: &Path) -> Vec<String> {
    let mut failures = Vec::new();
    for Case { name, program, wanted } in &cases_in(path) {
        let (typed, plain) =
            (run(program), run_with(program, Options { optimise: false, trace: false }));
        let (got, wanted) = (outcome(&typed), wanted.trim_matches('\n'));
        let fault = if !agrees(&got, wanted) {
            format!("wanted:\n{wanted}\ngot:\n{got}")
        } else if outcome(&plain) != got || plain.frame() != typed.frame() {
            format!("without optimising it gives:\n{}", outcome(&plain))
        } else {
            continue;
        };
        failures.push(format!("{}: {name}\n{fault}\n", path.file_name().unwrap().display()));
    }
    failures
}

#[test]
fn programs_give_their_expected_output() {
    let word = std::env::var("PROGRAMS").unwrap_or_default();
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs")).unwrap();
    let paths = files
        .map(|file| file.unwrap())
        .filter(|file| file.file_name().to_string_lossy().contains(&word));
    let failures: Vec<Vec<String>> = paths.map(|file| failures_in(&file.path())).collect();
    assert!(!failures.is_empty(), "no file of programs was found");
    assert!(failures.concat().is_empty(), "\n{}", failures.concat().join("\n"));
}
