//! Follows `docs/tutorial.md` in the studio, as a reader would.
//!
//! After its language, a listing's fence says where it goes: `whole`, `above LINE`,
//! `replacing LINE` or `at the end`. `added` marks what an editor adds, and `finished` the result.

use std::fs;
use std::vec::IntoIter;

use super::page::{Block, Page};
use crate::sandbox::Sandbox;
use crate::studio::Rig;

pub const PAGE: &str = "docs/tutorial.md";
const PROGRAM: &str = "coins/main.prg";
/// The files that the reader has made by the end, apart from the test.
const FILES: [&str; 5] = ["main.prg", "coin.png", "level.tmx", "tiles.png", "ding.wav"];

struct Reader {
    rig: Rig,
    /// The listings that are still to come.
    listings: IntoIter<Block>,
}

impl Reader {
    /// Opens the cart that `egao new` has made.
    fn new(sandbox: &Sandbox) -> Self {
        let starter = sandbox.read(PROGRAM);
        let rig = Rig::new(&[(PROGRAM, starter.as_bytes())]).close_and_open("coins");
        let mut listings = Page::read(PAGE).blocks;
        listings
            .retain(|block| block.fence.starts_with("basic") || block.fence.starts_with("replay"));
        Self { rig, listings: listings.into_iter() }
    }

    fn next_listing(&mut self, fence: &str) -> String {
        let listing = self.listings.next().unwrap();
        assert_eq!(listing.fence, fence, "{}", listing.place);
        listing.text
    }

    /// Puts some listings where the page says, saves, and waits for the game to take the edit.
    fn type_listings(&mut self, count: usize) {
        let mut program = self.rig.read(PROGRAM);
        for Block { fence, text, place, .. } in self.listings.by_ref().take(count) {
            let note = fence.strip_prefix("basic ").expect(&place);
            let (how, line) = note.split_once(' ').unwrap();
            let old = program.split_inclusive('\n').find(|it| it.trim_start().starts_with(line));
            program = match (how, old) {
                ("above", Some(old)) => program.replacen(old, &format!("{text}{old}"), 1),
                ("replacing", Some(old)) => program.replacen(old, &text, 1),
                _ if note == "at the end" => format!("{program}\n{text}"),
                _ => panic!("{place}: there is no place `{note}` in\n{program}"),
            };
        }
        self.rig.write(PROGRAM, program);
        self.rig.logged("Applied");
    }

    fn make_file(&mut self, button: &str, name: &str) {
        self.rig.click(&format!("files/new {button}"));
        self.rig.type_text(&format!("{name}\n"));
    }

    fn add_to_the_program(&mut self) {
        self.rig.click("files/Add to the program");
        self.rig.logged("Applied");
        let program = self.rig.read(PROGRAM);
        for line in self.next_listing("basic added").lines() {
            assert!(program.contains(line), "{line} is not in\n{program}");
        }
    }

    /// Gives the game the keys, walks for some frames, and goes back to the list of files.
    fn walk(&mut self, key: &str, frames: u64) {
        self.rig.press("Esc");
        self.rig.hold(key);
        self.rig.ticks(frames);
        self.rig.release(key);
        self.rig.press("Ctrl+P Ctrl+N");
    }

    fn show_a_sprite(&mut self) {
        let program = self.next_listing("basic whole");
        self.rig.write(PROGRAM, program);
        self.rig.logged("another program");
        self.rig.press("F5 Ctrl+P");
        self.walk("Down", 100);
        assert_eq!(self.rig.number("Y"), 224);
    }

    fn draw_a_coin(&mut self) {
        self.make_file("sprite", "coin");
        self.add_to_the_program();
        self.rig.click("files/picture");
        self.rig.press("Ctrl+S");
        self.type_listings(3);
        self.walk("Up", 56);
        self.walk("Right", 45);
        assert_eq!(self.rig.number("SCORE"), 10);
    }

    /// Paints one solid tile, in the map's top row.
    fn paint_a_map(&mut self) {
        self.make_file("map", "");
        self.rig.click("files/tiles from egao");
        self.add_to_the_program();
        self.rig.click("files/flag solid");
        let map = self.rig.widget("files/map");
        let tile_side = map.width / 50;
        let column = (self.rig.number("X") as i32 + 8) / 16;
        self.rig.click_at((map.x + column * tile_side + tile_side / 2, map.y + tile_side / 2));
        self.rig.press("Ctrl+S");
        self.rig.ticks(30);
        self.type_listings(2);
        self.walk("Up", 100);
        assert_eq!(self.rig.number("Y"), 16);
    }

    fn make_a_sound(&mut self) {
        self.make_file("sound effect", "ding");
        self.add_to_the_program();
        self.rig.click("files/coin");
        self.rig.press("Ctrl+S");
        self.type_listings(1);
    }

    fn edit_the_running_game(&mut self) {
        let score = self.rig.number("SCORE");
        self.type_listings(1);
        assert_eq!(self.rig.number("SPEED"), 4);
        assert_eq!(self.rig.number("SCORE"), score);
    }
}

#[test]
fn the_tutorial_leads_to_a_tested_game_and_its_page() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new coins").says(0, &["main.prg"]);
    let mut reader = Reader::new(&sandbox);
    reader.show_a_sprite();
    reader.draw_a_coin();
    reader.paint_a_map();
    reader.make_a_sound();
    reader.edit_the_running_game();

    for name in FILES.map(|name| format!("coins/{name}")) {
        sandbox.write(&name, reader.rig.bytes(&name));
    }
    fs::remove_file(sandbox.path("coins/tests/first.replay.png")).unwrap();
    sandbox.write("coins/tests/first.replay", reader.next_listing("replay"));
    sandbox.egao("test coins").says(0, &["1 passed"]);
    sandbox.egao("export coins --html coins.html").says(0, &FILES);
    assert!(fs::exists(sandbox.path("coins.html")).unwrap());

    let program = sandbox.read(PROGRAM);
    assert_eq!(program, reader.next_listing("basic finished"));
    assert_eq!(reader.listings.next().map(|unread| unread.place), None);
    sandbox.write(PROGRAM, program.replace("SPEED=4", "SPEED=2"));
    sandbox.egao("test coins").says(1, &["frame 20", "X = 116", "--pause-at 20"]);
}
