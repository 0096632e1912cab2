//! Merging live edits: one step of a drag, and the memory that many edits take.

use std::time::{Duration, Instant};

use egao::cart::Cart;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};
use egao::platform::{App, Event, MouseButton};
use egao::replay::{Placement, Timeline};

use crate::live::{Bench, cart, firing, report};

const TRAIL_FRAMES: u64 = 120;
const FRAME: Duration = Duration::from_micros(16_667);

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

/// Times a step of a drag of the ship's speed, from the pointer's move to the drawn window.
fn drag_in_shooter(when: &str, frames: u64) {
    let mut bench = Bench::paused_in("shooter", frames, firing(frames + TRAIL_FRAMES));
    for chord in [
        "F2",
        "Down",
        "Down",
        "Down",
        "Down",
        "Ctrl+Right",
        "Ctrl+Right",
        "Ctrl+Right",
        "Ctrl+Right",
    ] {
        bench.studio.handle(Event::KeyDown(chord.parse().unwrap()));
        bench.frame();
    }
    drag(&mut bench, &format!("a step of a drag, {when} into the shooter"));

    let screen = bench.studio.widget("game/upper screen").unwrap();
    // The ship is near the foot of the middle column, unless it has just been shot.
    let columns = (screen.middle().0..screen.x + screen.width).step_by(8);
    let rows = (screen.y..screen.y + screen.height).rev().step_by(8);
    let mut points = columns.flat_map(|x| rows.clone().map(move |y| (x, y)));
    while bench.studio.widget("notices/hide").is_none() {
        bench.press_at(points.next().expect("a sprite is on the screen"));
        bench.studio.handle(Event::PointerUp(MouseButton::Left));
        bench.frame();
    }
    drag(&mut bench, "  with a trail");
}

fn drag(bench: &mut Bench, what: &str) {
    let speed = |bench: &mut Bench| bench.studio.session().evaluate("SHIP_SPEED").unwrap();
    let (x, y) = bench.studio.widget("editor/number").unwrap().middle();
    bench.wait_a_second();
    bench.press_at((x, y));
    let mut times = Vec::new();
    for step in 0..120 {
        let before = speed(bench);
        bench.wait_for_tick();
        let start = Instant::now();
        bench.studio.handle(Event::PointerMove((x + 6 * (1 + step % 4), y)));
        bench.frame();
        while speed(bench) == before || bench.studio.session().is_tracing() {
            bench.wait_for_tick();
            bench.frame();
        }
        times.push(start.elapsed());
    }
    bench.studio.handle(Event::PointerUp(MouseButton::Left));
    let on_time = times.iter().filter(|&&time| time <= FRAME).count();
    report(&format!("{what} ({on_time} of {} within a frame)", times.len()), times);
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
