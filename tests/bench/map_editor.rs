//! The Map editor: a stamp on the largest map, and changes to a level of the platformer.

use std::time::{Duration, Instant};

use egao::cart::plain;
use egao::chips::controls::A;
use egao::chips::input::Input;
use egao::platform::{App, Event, MouseButton, Point};
use egao::replay::Timeline;
use egao::session::Session;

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

fn press(bench: &mut Bench, chord: &str) {
    bench.studio.handle(Event::KeyDown(chord.parse().unwrap()));
    settle(bench);
}

/// How long some clicks took to show in the window and in the game's picture, and to be merged.
#[derive(Default)]
struct Timings {
    to_window: Vec<Duration>,
    to_picture: Vec<Duration>,
    to_merge: Vec<Duration>,
    most_frames: u32,
}

impl Timings {
    /// Clicks just as a frame is due. The click is merged once what `watch` reads has changed.
    fn click<T: PartialEq>(&mut self, bench: &mut Bench, at: Point, watch: impl Fn(&Session) -> T) {
        let picture = bench.studio.session().picture().clone();
        let watched = watch(bench.studio.session());
        bench.wait_for_tick();
        let start = Instant::now();
        let next_frame = |bench: &mut Bench| {
            assert!(start.elapsed().as_secs() < 10, "the click never reached the game");
            bench.wait_for_tick();
            bench.frame();
        };
        bench.press_at(at);
        bench.frame();
        self.to_window.push(start.elapsed());
        let mut frames = 1;
        while *bench.studio.session().picture() == picture {
            next_frame(bench);
            frames += 1;
        }
        self.to_picture.push(start.elapsed());
        self.most_frames = self.most_frames.max(frames);
        while watch(bench.studio.session()) == watched {
            next_frame(bench);
        }
        self.to_merge.push(start.elapsed());
        bench.studio.handle(Event::PointerUp(MouseButton::Left));
    }

    fn report(self, what: &str) {
        report(&format!("{what}, to the drawn window"), self.to_window);
        let frames = self.most_frames;
        report(&format!("  to the game's picture (at most {frames} frames)"), self.to_picture);
        report("  to the game's state", self.to_merge);
    }
}

/// The tiles of all four BG layers at a cell.
fn tiles_at(session: &Session, (x, y): Point) -> [String; 4] {
    [0, 1, 2, 3].map(|layer| session.evaluate(&format!("BGGET({layer},{x},{y})")).unwrap())
}

pub fn run() {
    stamp_on_largest_map();
    edit_platformer();
}

fn stamp_on_largest_map() {
    let mut bench = Bench::playing(GAME);
    bench.write("tiles.png", &plain::to_png(512, 512, egao::rom::bg_sheet().pixels()));
    bench.write("level.tmx", largest_map().as_bytes());
    press(&mut bench, "F5");
    open(&mut bench, "level.tmx");
    let tiles = bench.studio.widget("files/tiles").unwrap();
    drag(&mut bench, (tiles.x + 20, tiles.y + 4), (tiles.x + 68, tiles.y + 52));

    let map = bench.studio.widget("files/map").unwrap();
    let cell = map.width / SIDE as i32;
    let mut timings = Timings::default();
    for turn in 0..60 {
        let (x, y) = (turn % 20, turn / 20 * 4);
        timings.click(&mut bench, (map.x + x * cell, map.y + y * cell), |it| tiles_at(it, (x, y)));
    }
    timings.report("a 4x4 stamp on 127x127 cells in 4 layers");
}

/// Opens a file beside the game, with all of it in view.
fn open(bench: &mut Bench, name: &str) {
    bench.studio.edit(name).unwrap();
    settle(bench);
    let share = bench.studio.widget("files/whole window").unwrap().middle();
    drag(bench, share, share);
    press(bench, "Key0");
}

/// The platformer, some seconds into its first level. It is paused, so only edits change its picture.
fn platformer() -> Bench {
    const FRAMES: u64 = 600;
    Bench::paused_in("platformer", FRAMES, |machine| {
        let mut timeline = Timeline::new(machine);
        for frame in 0..FRAMES {
            let buttons = if frame % 60 > 50 { A } else { 0 };
            timeline.step(&Input { buttons, ..Input::default() });
        }
        timeline.log().clone()
    })
}

fn edit_platformer() {
    const COLUMNS: i32 = 168;
    const ROW_OF_SKY: i32 = 9;
    let mut bench = platformer();
    open(&mut bench, "maps/level1.tmx");
    let map = bench.studio.widget("files/map").unwrap();
    let cell = map.width / COLUMNS;
    let mut timings = Timings::default();
    for x in 0..20 {
        let at = (map.x + x * cell, map.y + ROW_OF_SKY * cell);
        timings.click(&mut bench, at, |it| tiles_at(it, (x, ROW_OF_SKY)));
    }
    timings.report("a tile in the platformer's first level");

    open(&mut bench, "art/wood-tiles.png");
    let picture = bench.studio.widget("files/picture").unwrap();
    let zoom = picture.width / 512;
    let mut timings = Timings::default();
    for turn in 0..30 {
        let (x, y) = (turn % 10, turn / 10);
        // The picture's first tile is the BG page's second.
        let on_page = |session: &Session| {
            let video = &session.timeline().machine().hardware.video;
            video.pages[video.screens[0].bg_page].pixels()[(y * 512 + 16 + x) as usize]
        };
        timings.click(&mut bench, (picture.x + x * zoom, picture.y + y * zoom), on_page);
    }
    timings.report("a pixel of that level's tiles");
}
