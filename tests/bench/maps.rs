//! How long the largest map takes to load and show.

use std::rc::Rc;

use egao::cart::{Cart, MemoryFolder};
use egao::chips::input::Input;
use egao::chips::picture::Picture;
use egao::machine::{Machine, Setup, Status};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::best_seconds;

const SIDE: usize = 127;
const PROGRAM: &str = "'#INCLUDE \"maps.prg\"\nMAP_LOAD \"level\"";

pub fn run() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let pixels = (0..512 * 512).map(|_| rng.random_range(0..16) * 0x0F_0A05).collect();
    let tiles = Picture { width: 512, height: 512, pixels }.to_png();
    let mut cell = || (rng.random_range(0..1024u32) | rng.random_range(0..8) << 29).to_string();
    let layers = [(); 4].map(|()| Vec::from_iter((0..SIDE * SIDE).map(|_| cell())).join(","));
    for (name, map) in [("level.tmx", tmx(&layers)), ("level.tmj", tmj(&layers))] {
        let files =
            [("main.prg", PROGRAM.into()), ("tiles.png", tiles.clone()), (name, map.into_bytes())];
        let folder = Rc::new(MemoryFolder::from_iter(files));
        let seconds = best_seconds(10, || {
            let cart = Cart::open("maps", folder.clone(), None).expect("the cart has a program");
            let mut machine = Machine::new(&cart, &Setup::default());
            while machine.is_running() {
                machine.step(&Input::default());
            }
            assert!(matches!(machine.status(), Status::Ended), "{:?}", machine.status());
        });
        println!(
            "maps: {name} of {SIDE}x{SIDE}, four layers, 1,023 tiles: {:.1} ms",
            seconds * 1e3
        );
    }
}

fn tmx(layers: &[String]) -> String {
    let size = format!("width='{SIDE}' height='{SIDE}'");
    let tile = "tilewidth='16' tileheight='16'";
    let layer = |cells| format!("<layer {size}><data encoding='csv'>{cells}</data></layer>");
    format!(
        "<map version='1.8' orientation='orthogonal' {size} {tile}>\
         <tileset firstgid='1' {tile}><image source='tiles.png'/></tileset>{}</map>",
        String::from_iter(layers.iter().map(layer))
    )
}

fn tmj(layers: &[String]) -> String {
    let size = format!(r#""width":{SIDE},"height":{SIDE}"#);
    let tile = r#""tilewidth":16,"tileheight":16"#;
    let layer = |cells| format!(r#"{{"type":"tilelayer",{size},"data":[{cells}]}}"#);
    format!(
        r#"{{"version":"1.8","orientation":"orthogonal",{size},{tile},
        "tilesets":[{{"firstgid":1,{tile},"image":"tiles.png"}}],"layers":[{}]}}"#,
        Vec::from_iter(layers.iter().map(layer)).join(",")
    )
}
