//! Paint: from a stroke to the game's frame, and a fill of a whole page.

use std::time::Instant;

use egao::platform::{App, Event, MouseButton, Point};

use super::live::{Bench, report};

const GAME: &str = "LOAD \"GRP4:sheet\",0\nSPSET 0,0,0,240,240\nWHILE 1:VSYNC:WEND";

/// The game shows the top left of a copy of the built-in sprites, which is open in Paint.
fn painting() -> Bench {
    let mut bench = Bench::playing(GAME);
    press(&mut bench, "Ctrl+P");
    click(&mut bench, "files/new copy of sprites");
    "sheet".chars().for_each(|character| bench.studio.handle(Event::Text(character)));
    press(&mut bench, "Enter");
    click(&mut bench, "files/Close");
    press(&mut bench, "F5");
    press(&mut bench, "Ctrl+P");
    bench
}

fn settle(bench: &mut Bench) {
    bench.wait_for_tick();
    bench.frame();
}

fn press(bench: &mut Bench, chord: &str) {
    bench.studio.handle(Event::KeyDown(chord.parse().unwrap()));
    settle(bench);
}

fn click(bench: &mut Bench, widget: &str) {
    bench.press_at(bench.studio.widget(widget).unwrap().middle());
    bench.studio.handle(Event::PointerUp(MouseButton::Left));
    settle(bench);
}

/// Where a pixel of the picture is in the window.
fn point_of(bench: &Bench, (x, y): Point) -> Point {
    let picture = bench.studio.widget("files/picture").unwrap();
    (picture.x + x * picture.width / 512, picture.y + y * picture.height / 512)
}

pub fn run() {
    stroke_to_game();
    fill_page();
}

fn stroke_to_game() {
    let mut bench = painting();
    click(&mut bench, "files/colour 31");
    let start = point_of(&bench, (0, 0));
    bench.press_at(start);
    let mut most_frames = 0;
    let extend = |step: i32| {
        let before = bench.studio.session().picture().clone();
        let start = Instant::now();
        bench.studio.handle(Event::PointerMove(point_of(&bench, (2 * step, 2 * step))));
        let first_frame = bench.studio.session().frame();
        while *bench.studio.session().picture() == before {
            settle(&mut bench);
        }
        most_frames = most_frames.max(bench.studio.session().frame() - first_frame);
        start.elapsed()
    };
    let times = (1..100).map(extend).collect();
    report(&format!("stroke to the game's frame, 512x512 (at most {most_frames} frames)"), times);
}

fn fill_page() {
    let mut bench = painting();
    for chord in ["Ctrl+A", "Delete", "G"] {
        press(&mut bench, chord);
    }
    let fill = |turn: usize| {
        click(&mut bench, &format!("files/colour {}", 8 + turn));
        let middle = point_of(&bench, (256, 256));
        bench.wait_for_tick();
        let start = Instant::now();
        bench.press_at(middle);
        bench.frame();
        let time = start.elapsed();
        bench.studio.handle(Event::PointerUp(MouseButton::Left));
        time
    };
    report("fill of 512x512 to the drawn frame", (0..30).map(fill).collect());
}
