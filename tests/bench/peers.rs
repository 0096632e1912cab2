//! The `egao` command timed beside Lua and pygame-ce, each running a twin of the same program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::best_seconds;

const EGAO: &str = env!("CARGO_BIN_EXE_egao");
const ROUNDS: usize = 5;
const FRAMES: usize = 2000;

fn carts_in(folder: &str) -> Vec<PathBuf> {
    let files =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench").join(folder).read_dir().unwrap();
    let mut carts: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension() == Some(OsStr::new("prg")))
        .collect();
    carts.sort();
    carts
}

/// The command's time and what it printed, or `None` if it cannot be run here.
fn timed(command: &mut Command) -> Option<(f64, String)> {
    let mut output = None;
    let seconds =
        best_seconds(1, || output = command.output().ok().filter(|output| output.status.success()));
    Some((seconds, String::from_utf8_lossy(&output?.stdout).trim().into()))
}

fn headless(cart: &Path, options: &[&str]) -> (f64, String) {
    timed(Command::new(EGAO).arg("run").arg(cart).arg("--headless").args(options)).unwrap()
}

/// Runs egao and its peer by turns, and gives the best figure of each.
fn race(mut round: impl FnMut() -> Option<(f64, f64)>) -> Option<(f64, f64)> {
    (0..ROUNDS).try_fold((f64::INFINITY, f64::INFINITY), |best, _| {
        round().map(|(ours, theirs)| (best.0.min(ours), best.1.min(theirs)))
    })
}

fn compare(
    topic: &str,
    folder: &str,
    peer: &str,
    unit: &str,
    round: impl Fn(&Path) -> Option<(f64, f64)>,
) {
    let mut ratios = Vec::new();
    for cart in carts_in(folder) {
        let Some((ours, theirs)) = race(|| round(&cart)) else {
            return println!("{topic}: skipped, as {peer} is not installed");
        };
        ratios.push(theirs / ours);
        println!(
            "{topic}: {:8} {ours:4.0} {unit}, {peer} {theirs:4.0}: {:.2}x",
            cart.file_stem().unwrap().display(),
            theirs / ours
        );
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!(
        "{topic}: {mean:.2}x {peer} (geometric mean), worst {:.2}x",
        ratios.iter().copied().fold(f64::INFINITY, f64::min)
    );
}

pub fn basic() {
    for lua in ["lua5.4", "luajit"] {
        compare("basic", "programs", lua, "ms", |cart| {
            let (ours, theirs) =
                (headless(cart, &[]), timed(Command::new(lua).arg(cart.with_extension("lua")))?);
            assert_eq!(ours.1, theirs.1, "the twins disagree");
            Some((ours.0 * 1e3, theirs.0 * 1e3))
        });
    }
}

pub fn draw() {
    compare("draw", "scenes", "pygame-ce", "µs a frame", |cart| {
        let (ours, _) = headless(cart, &["--draw", "--frames", &FRAMES.to_string()]);
        let twin = cart.with_file_name("pygame_twin.py");
        let (_, theirs) = timed(
            Command::new("python3").arg(twin).arg(cart.file_stem()?).arg((FRAMES / 4).to_string()),
        )?;
        Some((ours / FRAMES as f64 * 1e6, theirs.parse().ok()?))
    });
}

pub fn start_up() {
    for cart in egao::cart::bundled::names() {
        let seconds =
            best_seconds(20, || drop(headless(Path::new(cart), &["--draw", "--frames", "1"])));
        println!("start: {cart}, from launch to its first frame composed: {:.1} ms", seconds * 1e3);
    }
}
