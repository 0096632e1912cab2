//! The Map editor: a stamp on the largest map, to the drawn window and to the game's frame.

use std::time::Instant;

use egao::cart::plain;
use egao::platform::{App, Event, MouseButton, Point};

use super::live::{Bench, report};

const SIDE: usize = 127;
const GAME: &str = "'#INCLUDE \"maps.prg\"
IF CHKFILE(\"DAT:level.tmx\") THEN MAP_LOAD \"level\"
WHILE 1:VSYNC:WEND";

/// Four full layers of the built-in tiles. None of those is in the stamp.
fn largest_map() -> String {
    let layer = |layer: usize| {
        let cells = (0..SIDE * SIDE).map(|cell| (200 + (cell * 7 + layer) % 600).to_string());
        let cells = Vec::from_iter(cells).join(",");
        format!("<layer width='{SIDE}' height='{SIDE}'><data encoding='csv'>{cells}</data></layer>")
    };
    format!(
        "<map version='1.8' orientation='orthogonal' width='{SIDE}' height='{SIDE}' tilewidth='16' tileheight='16'>
<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16'><image source='tiles.png'/></tileset>{}</map>",
        String::from_iter((0..4).map(layer))
    )
}

fn settle(bench: &mut Bench) {
    for _ in 0..10 {
        bench.wait_for_tick();
        bench.frame();
    }
}

fn drag(bench: &mut Bench, from: Point, to: Point) {
    bench.press_at(from);
    bench.studio.handle(Event::PointerMove(to));
    bench.studio.handle(Event::PointerUp(MouseButton::Left));
    settle(bench);
}

pub fn run() {
    let mut bench = Bench::playing(GAME, 0);
    bench.write("tiles.png", &plain::to_png(512, 512, egao::rom::bg_sheet().pixels()));
    bench.write("level.tmx", largest_map().as_bytes());
    for chord in ["F5", "Ctrl+P"] {
        bench.studio.handle(Event::KeyDown(chord.parse().unwrap()));
        settle(&mut bench);
    }
    let file = bench.studio.widget("files/file level.tmx").unwrap().middle();
    drag(&mut bench, file, file);
    bench.studio.handle(Event::KeyDown("Key0".parse().unwrap()));
    let tiles = bench.studio.widget("files/tiles").unwrap();
    drag(&mut bench, (tiles.x + 20, tiles.y + 4), (tiles.x + 68, tiles.y + 52));

    let map = bench.studio.widget("files/map").unwrap();
    let cell = map.width / SIDE as i32;
    let mut to_window = Vec::new();
    let mut to_game = Vec::new();
    let mut most_frames = 0;
    for turn in 0..60 {
        let (x, y) = (turn % 10 * 5, turn / 10 * 5);
        let tile = |bench: &mut Bench| {
            bench.studio.session().evaluate(&format!("BGGET(3,{x},{y})")).unwrap()
        };
        let before = tile(&mut bench);
        let first_frame = bench.studio.session().frame();
        bench.wait_for_tick();
        let start = Instant::now();
        bench.press_at((map.x + x * cell, map.y + y * cell));
        bench.frame();
        to_window.push(start.elapsed());
        while tile(&mut bench) == before {
            assert!(start.elapsed().as_secs() < 10, "the stamp never reached the game");
            bench.wait_for_tick();
            bench.frame();
        }
        to_game.push(start.elapsed());
        most_frames = most_frames.max(bench.studio.session().frame() - first_frame);
        bench.studio.handle(Event::PointerUp(MouseButton::Left));
    }
    report("a 4x4 stamp on 127x127 cells in 4 layers, to the drawn window", to_window);
    report(&format!("  to the game's frame (at most {most_frames} frames)"), to_game);
}
