//! What the shooter costs in a real window, as Linux's `/proc` counts it. It needs a display.

use std::process::Command;
use std::time::Duration;

const SECONDS: u64 = 10;

pub fn run() {
    if std::env::var_os("DISPLAY").is_none() {
        return println!("window: skipped, as there is no display");
    }
    let home = tempfile::tempdir().unwrap();
    let replay = concat!(env!("CARGO_MANIFEST_DIR"), "/carts/shooter/replays/whole-game.replay");
    let mut egao = Command::new(env!("CARGO_BIN_EXE_egao"))
        .args(["run", replay])
        .env("EGAO_HOME", home.path())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_secs(SECONDS));
    let read = |file| std::fs::read_to_string(format!("/proc/{}/{file}", egao.id())).unwrap();
    let (stat, status) = (read("stat"), read("status"));
    egao.kill().and_then(|()| egao.wait()).unwrap();
    // User and system time, in hundredths of a second.
    let ticks: f64 =
        stat.split(' ').skip(13).take(2).map(|field| field.parse::<f64>().unwrap()).sum();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("egao ended early");
    println!(
        "window: the shooter at 3x takes {:.1}% of a core, and {} at most",
        ticks / SECONDS as f64,
        peak.trim()
    );
}
