//! Merging live edits: one step of a drag, and the memory that many edits take.

use std::time::{Duration, Instant};

use egao::cart::Cart;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};
use egao::platform::{App, Event, MouseButton};
use egao::replay::{Placement, Timeline};

use crate::live::{Bench, cart, firing, report};

/// The logged inputs go on for this long, so that there is time for the ship to fly and for its trail.
const SPARE_FRAMES: u64 = 1800;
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
    let mut bench = Bench::paused_in("shooter", frames, firing(frames + SPARE_FRAMES));
    while bench.studio.session().evaluate("SHIP_X>0 && !ARRIVING").unwrap() == "0" {
        let later = bench.studio.session().frame() + 60;
        assert!(later < frames + SPARE_FRAMES, "the ship does not fly");
        bench.studio.session().seek(later);
        bench.wait_a_second();
    }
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
    let [x, y] = ["FLOOR(SHIP_X)", "FLOOR(SHIP_Y)"].map(|coordinate| {
        let pixels: i32 = bench.studio.session().evaluate(coordinate).unwrap().parse().unwrap();
        pixels * screen.width / 400
    });
    bench.press_at((screen.x + x, screen.y + y));
    bench.studio.handle(Event::PointerUp(MouseButton::Left));
    bench.wait_a_second();
    assert!(bench.studio.session().traced_positions().is_some(), "the ship has no trail");
    drag(&mut bench, "  with a trail");
}

fn drag(bench: &mut Bench, what: &str) {
    let speed = |bench: &mut Bench| bench.studio.session().evaluate("SHIP_SPEED").unwrap();
    let (x, y) = bench.studio.widget("editor/number").unwrap().middle();
    bench.wait_a_second();
    bench.press_at((x, y));
    let mut times = Vec::new();
    for step in 0..120 {
        let old_speed = speed(bench);
        let old_trail = bench.studio.session().traced_positions();
        let is_trail_due = |bench: &mut Bench| {
            let trail = bench.studio.session().traced_positions();
            old_trail.is_some() && (trail.is_none() || trail == old_trail)
        };
        bench.wait_for_tick();
        let start = Instant::now();
        bench.studio.handle(Event::PointerMove((x + 6 * (1 + step % 4), y)));
        bench.frame();
        while speed(bench) == old_speed || is_trail_due(bench) {
            assert!(start.elapsed().as_secs() < 5, "the game or its trail has not followed");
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
