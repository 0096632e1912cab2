//! Merging live edits: one step of a drag, and the memory that many edits take.

use std::time::Instant;

use egao::cart::{Cart, bundled};
use egao::chips::controls::A;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};
use egao::replay::{Placement, Timeline};

use crate::live::{cart, report};

const TRAIL_FRAMES: u64 = 120;

pub fn drags() {
    for (when, frames) in [("10 s", 600), ("an hour", 216_000)] {
        drag_in_shooter(when, frames);
    }
}

/// Run it alone for the process's figure, which is the peak so far.
pub fn many_edits() {
    for (lines, edits) in [(5000, 1000), (50_000, 80)] {
        edit_often(lines, edits);
    }
}

fn drag_in_shooter(when: &str, frames: u64) {
    let shooter = bundled::open("shooter", None).unwrap();
    let text = String::from_utf8_lossy(&shooter.store.bytes("shooter.prg").unwrap()).into_owned();
    let mut timeline = Timeline::new(Machine::new(&shooter, &Setup::default()));
    for frame in 0..frames + TRAIL_FRAMES {
        let buttons = if frame % 30 > 5 { A } else { 0 };
        timeline.step(&Input { buttons, ..Input::default() });
    }
    timeline.seek(frames);
    let mut edits = Vec::new();
    let mut trails = Vec::new();
    for step in 1..=60 {
        let start = Instant::now();
        let dragged = text.replace("SHIP_SPEED=3", &format!("SHIP_SPEED=3.{step:02}"));
        let cart = shooter.reload([("shooter.prg", &*dragged)]).unwrap();
        timeline.edit(&cart, Placement::ReplaceLatest).unwrap();
        edits.push(start.elapsed());
        let mut preview = timeline.preview(frames - TRAIL_FRAMES).finish().unwrap();
        for _ in 0..2 * TRAIL_FRAMES {
            preview.step();
        }
        trails.push(start.elapsed());
    }
    report(&format!("a step of a drag, {when} into the shooter"), edits);
    report("  with a trail of four seconds", trails);
}

fn edit_often(lines: usize, edits: usize) {
    let mut timeline =
        Timeline::new(Machine::new(&Cart::from_text(&cart(lines, 0)), &Setup::default()));
    let mut times = Vec::new();
    for colour in 1..=edits {
        timeline.step(&Input::default());
        let edited = Cart::from_text(&cart(lines, colour));
        let start = Instant::now();
        timeline.edit(&edited, Placement::Add).unwrap();
        times.push(start.elapsed());
    }
    report(&format!("{edits} edits of {lines} lines"), times);
    let process = crate::replay::peak_resident_megabytes();
    let process = process.map_or(String::new(), |peak| format!("; the process has {peak} MB"));
    println!("  the history has {} MB{process}", timeline.history_bytes() >> 20);
}
