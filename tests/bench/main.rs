//! Benchmarks of single parts. `cargo bench` runs them all, and `cargo bench -- WORD` those so named.

mod budget;
mod compile;
#[cfg(feature = "desktop")]
mod debugger;
mod first_release;
mod language_server;
mod live;
#[cfg(feature = "desktop")]
mod map_editor;
mod maps;
#[cfg(feature = "desktop")]
mod merging;
mod paint;
mod peers;
mod replay;
mod sound;
mod web;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod window;

use std::time::Instant;

const BENCHMARKS: &[(&str, fn())] = &[
    // First, since it reads the peak of the memory of the whole process.
    ("replay", replay::run),
    ("basic", peers::basic),
    ("draw", peers::draw),
    ("game", peers::game),
    ("wasm", peers::wasm),
    ("test", first_release::test),
    ("start", peers::start_up),
    ("compile", compile::run),
    ("lsp", language_server::run),
    ("budget", budget::run),
    ("sound", sound::run),
    #[cfg(feature = "desktop")]
    ("stamp", map_editor::run),
    ("maps", maps::run),
    ("live", live::run),
    ("paint", paint::run),
    #[cfg(feature = "desktop")]
    ("drag", merging::drags),
    #[cfg(feature = "desktop")]
    ("edits", merging::many_edits),
    #[cfg(feature = "desktop")]
    ("debugger", debugger::run),
    ("web", web::run),
    #[cfg(all(feature = "desktop", target_os = "linux"))]
    ("window", window::run),
];

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let chosen = Vec::from_iter(BENCHMARKS.iter().filter(|(name, _)| name.contains(&word)));
    assert!(!chosen.is_empty(), "no section's name has `{word}` in it");
    for (name, run) in chosen {
        let seconds = best_seconds(1, run);
        println!("{name}: this section took {seconds:.0} s");
    }
}

/// The shortest of many runs, in seconds: other work on the machine can only make a run longer.
fn best_seconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}
