//! The `egao` command timed beside Lua, pygame-ce and Pyxel, each running a twin of the same program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use egao::project::archive::Archive;
use zip::CompressionMethod;

use super::{best_seconds, web};

pub const EGAO: &str = env!("CARGO_BIN_EXE_egao");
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
pub fn timed(command: &mut Command) -> Option<(f64, String)> {
    let mut output = None;
    let seconds =
        best_seconds(1, || output = command.output().ok().filter(|output| output.status.success()));
    Some((seconds, String::from_utf8_lossy(&output?.stdout).trim().into()))
}

fn headless(cart: &Path, options: &[&str]) -> (f64, String) {
    timed(Command::new(EGAO).arg("run").arg(cart).arg("--headless").args(options)).unwrap()
}

/// Microseconds for each of [`FRAMES`] frames, and what the cart printed. Starting and the
/// first frame are left out, as the twins leave out their own start.
fn drawn_frame(cart: &Path) -> (f64, String) {
    let run = |frames: usize| headless(cart, &["--draw", "--frames", &frames.to_string()]);
    let start = best_seconds(3, || drop(run(1)));
    let (whole, printed) = run(1 + FRAMES);
    ((whole - start) / FRAMES as f64 * 1e6, printed)
}

/// Runs egao and its peer by turns, and gives the best figure of each.
pub fn race(mut round: impl FnMut() -> Option<(f64, f64)>) -> Option<(f64, f64)> {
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
    let figures = |cart: PathBuf| race(|| round(&cart)).map(|figures| (cart, figures));
    match carts_in(folder).into_iter().map(figures).collect::<Option<Vec<_>>>() {
        Some(rows) => report(topic, peer, unit, &rows),
        None => println!("{topic}: skipped, as {peer} is not installed"),
    }
}

/// Each row is a cart, with egao's figure and the peer's.
fn report(topic: &str, peer: &str, unit: &str, rows: &[(PathBuf, (f64, f64))]) {
    let mut ratios = Vec::new();
    for (cart, (ours, theirs)) in rows {
        let name = cart.file_stem().unwrap().display();
        let ratio = theirs / ours;
        println!("{topic}: {name:8} {ours:4.0} {unit}, {peer} {theirs:4.0}: {ratio:.2}x");
        ratios.push(ratio);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    let worst = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    println!("{topic}: {mean:.2}x {peer} (geometric mean), worst {worst:.2}x");
}

pub fn basic() {
    let lua = "lua5.4";
    for folder in ["programs", "untuned"] {
        compare(&format!("basic, {folder}"), folder, lua, "ms", |cart| {
            let (ours, theirs) =
                (headless(cart, &[]), timed(Command::new(lua).arg(cart.with_extension("lua")))?);
            assert_eq!(ours.1, theirs.1, "the twins disagree");
            Some((ours.0 * 1e3, theirs.0 * 1e3))
        });
    }
}

pub fn draw() {
    compare("draw", "scenes", "pygame-ce", "µs a frame", |cart| {
        let (ours, _) = drawn_frame(cart);
        let twin = cart.with_file_name("pygame_twin.py");
        let (_, theirs) = timed(
            Command::new("python3").arg(twin).arg(cart.file_stem()?).arg((FRAMES / 4).to_string()),
        )?;
        Some((ours, theirs.parse().ok()?))
    });
}

/// The game and its twin each run [`FRAMES`] frames.
pub fn game() {
    compare("game", "game", "Pyxel", "µs a frame", |cart| {
        let (ours, our_answer) = drawn_frame(cart);
        let (_, printed) =
            timed(Command::new("python3").arg(cart.with_file_name("pyxel_twin.py")))?;
        let mut last_lines = printed.lines().rev();
        let theirs = last_lines.next()?.parse().ok()?;
        assert_eq!(last_lines.next(), Some(&*our_answer), "the twins disagree");
        Some((ours, theirs))
    });
}

/// The committed wasm beside wasmoon. `wasm.mjs` times them.
pub fn wasm() {
    let Some(mut node) = web::script("wasm") else { return };
    let folder = tempfile::tempdir().unwrap();
    let zip = |name: &OsStr, program: Vec<u8>| {
        let archive = Archive([("programs/main.prg".to_owned(), program)].into());
        let path = folder.path().join(name);
        std::fs::write(&path, archive.to_zip(CompressionMethod::Stored).unwrap()).unwrap();
        path
    };
    node.arg(zip(OsStr::new("empty"), Vec::new()));
    let carts = carts_in("programs");
    for cart in &carts {
        node.arg(zip(cart.file_stem().unwrap(), std::fs::read(cart).unwrap()));
        node.arg(cart.with_extension("lua"));
    }
    let (_, printed) = timed(node.stderr(Stdio::inherit())).expect("the script runs");
    let figures = printed.lines().map(|line| {
        let (ours, theirs) = line.split_once(' ').unwrap();
        (ours.parse().unwrap(), theirs.parse().unwrap())
    });
    report("wasm", "wasmoon", "ms", &Vec::from_iter(carts.into_iter().zip(figures)));
}

pub fn start_up() {
    for cart in egao::cart::bundled::names() {
        let seconds =
            best_seconds(20, || drop(headless(Path::new(cart), &["--draw", "--frames", "1"])));
        println!("start: {cart}, from launch to its first frame composed: {:.1} ms", seconds * 1e3);
    }
}
