//! The compositor against a per-pixel reference, on random scenes and every instruction set.

mod reference;

use egao::chips::actor::{Actor, Animated};
use egao::chips::animation::Channel;
use egao::chips::bg::{Layer, Map};
use egao::chips::console::{Cell, Console};
use egao::chips::page::{PAGE_PIXELS, Page};
use egao::chips::picture::Picture;
use egao::chips::rect::Rect;
use egao::chips::screen::{Screen, Visible};
use egao::chips::sprites::{Sprite, Template};
use egao::chips::video::{Layout, Video};
use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = {
        use fearless_simd::Simd;
        [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

fn clip(random: &mut Random) -> Rect {
    let [x1, y1, x2, y2] = [0; 4].map(|_| random.random_range(-50..450));
    if random.random_bool(0.7) { Rect::EVERYWHERE } else { Rect::from_corners(x1, y1, x2, y2) }
}

fn pose(random: &mut Random, actor: &mut Actor) {
    let (angle, color) = (random.random_range(-400..400), random.random());
    let (a, b) = (random.random_range(0.1..4.0), random.random_range(0.1..4.0));
    actor.angle = pick(random, &[0, 0, 0, 0, 90, 180, 270, angle, angle]);
    actor.scale = pick(
        random,
        &[[1.0; 2], [1.0; 2], [1.0; 2], [2.0; 2], [1.5; 2], [0.5; 2], [a, b], [a, 1.0]],
    );
    actor.color = pick(random, &[-1, -1, color, color | 0xFF_FFFF, color | -0x100_0000]);
    actor.z = random.random_range(-2..=2) as f32;
    actor.visible = random.random_bool(0.9);
}

fn sprite(random: &mut Random) -> Sprite {
    let [w, h] = [0; 2].map(|_| pick(random, &[0, 1, 5, 8, 8, 16, 16, 16, 17, 32, 45, 100]));
    // The page's corners matter, as a vector may overhang them.
    let [u, v] = [w, h].map(|size| random.random_range(-300..900).clamp(0, 512 - size) as u16);
    let attribute = random.random_range(0..64) & pick(random, &[0, 24, 30, 63]);
    let mut sprite = Sprite::new(
        Template { u, v, w: w as u16, h: h as u16, attribute, ..Template::default() },
        0,
    );
    pose(random, &mut sprite);
    sprite.position =
        [420.0, 260.0].map(|most| Sprite::coordinate(random.random_range(-20.0..most)));
    sprite.home = [0; 2].map(|_| f64::from(random.random_range(-20..60)) / 4.0);
    sprite
}

fn layer(random: &mut Random) -> Layer {
    let mut layer = Layer::default();
    let mut map = Map::new(random.random_range(1..50), random.random_range(1..40));
    let words: Vec<u16> = (0..2000)
        .map(|_| random.random::<u16>() & pick(random, &[0, 0xF000, 0x0FFF, 0xFFFF]))
        .collect();
    map.write(map.bounds(), |number| words[number as usize]);
    layer.reset(map, pick(random, &[8, 16, 32]));
    pose(random, &mut layer);
    layer.scale = layer.scale.map(|factor| factor * pick(random, &[1.0, 1.0, 1.0, -1.0]));
    layer.position = [0; 2].map(|_| random.random_range(-20..200).into());
    layer.home = [0; 2].map(|_| random.random_range(0..200).into());
    layer.clip = clip(random);
    layer
}

fn scribble(random: &mut Random, console: &mut Console) {
    console.set_cell_size(pick(random, &[8, 8, 16]));
    for _ in 0..30 {
        let [color, back, attribute] =
            [0; 3].map(|_| random.random_range(0..16) & pick(random, &[0, 15, 15]));
        console.pen = Cell { code: 0, color, back, attribute, z: random.random_range(-2..=2) };
        console.locate(random.random_range(0..50), random.random_range(0..60));
        console.put(&[0, 65, 0x3042, 0x8155, random.random()]);
    }
}

fn furnish(random: &mut Random, screen: &mut Screen) {
    let [text, graphics, bg, sprites] = [0; 4].map(|_| random.random_bool(0.9));
    screen.visible = Visible { text, graphics, bg, sprites };
    screen.back_color = random.random_range(0..1 << 24);
    screen.fade.start(random.random::<i32>() & pick(random, &[0, 0, 0x7FFF_FFFF, -1]), 0);
    screen.graphics.z = pick(random, &[1024, 2, 0]);
    screen.graphics.offset = (random.random_range(-300..300), random.random_range(-300..200));
    screen.graphics.display_clip = clip(random);
    screen.sprites.clip = clip(random);
    for _ in 0..40 {
        screen.sprites.create(random.random_range(0..screen.sprites.count()), sprite(random));
    }
    screen.layers.fill_with(|| layer(random));
    scribble(random, &mut screen.console);
}

/// Video whose pages and font are noise, so that any misplaced texel shows.
fn noisy_video() -> Video {
    let mut random = Random::seed_from_u64(1);
    let mut noise = |rows_kept: fn(usize) -> bool| {
        let pixel = |i| if rows_kept(i / 512) { random.random() } else { 0 };
        Page::from_pixels((0..PAGE_PIXELS).map(pixel))
    };
    let mut video = Video::new(egao::rom::video());
    video.pages.fill(noise(|_| true));
    video.font.page = video.pages[5].clone();
    video.pages[0] = noise(|row| row % 29 < 11);
    video
}

fn scene(start: &Video, random: &mut Random) -> Video {
    let mut video = start.clone();
    let layout = pick(random, &[Layout::Upper, Layout::Upper, Layout::Both, Layout::Tall]);
    video.arrange(layout, layout.default_share());
    let shown = video.shown_screens().len();
    video.screens[..shown].iter_mut().for_each(|screen| furnish(random, screen));
    video
}

/// Composes at every level into a picture that holds an earlier frame, and checks that all agree.
fn compose(video: &Video, seed: u64) -> Picture {
    let pictures = levels().into_iter().map(|level| {
        let mut picture = Picture { width: 400, height: 480, pixels: vec![0x12_3456; 400 * 480] };
        video.compose_with(level, None, &mut picture);
        picture
    });
    let pictures: Vec<_> = pictures.collect();
    assert!(pictures.iter().all(|picture| *picture == pictures[0]), "seed {seed}: levels differ");
    pictures[0].clone()
}

#[test]
fn random_scenes_match_the_reference() {
    let start = noisy_video();
    for seed in 0..24 {
        let video = scene(&start, &mut Random::seed_from_u64(seed));
        let picture = compose(&video, seed);
        let mut wanted = vec![Some(0); picture.pixels.len()];
        for (index, screen) in video.shown_screens().iter().enumerate() {
            let Rect { left, top, .. } = video.screen_area(index);
            let rows = wanted.chunks_mut(400).skip(top as usize);
            for (row, pixels) in rows.zip(reference::screen(&video, screen).chunks(screen.width)) {
                row[left as usize..][..screen.width].copy_from_slice(pixels);
            }
        }
        assert!(
            wanted.iter().flatten().count() > wanted.len() * 9 / 10,
            "seed {seed}: too few to compare"
        );
        for (index, (&got, wanted)) in picture.pixels.iter().zip(wanted).enumerate() {
            assert_eq!(
                got,
                wanted.unwrap_or(got),
                "seed {seed}: pixel {},{}",
                index % 400,
                index / 400
            );
        }
    }
}

fn make_extreme(random: &mut Random, actor: &mut impl Animated) {
    let extremes = [0.0, 1.0, -1.0, 1e-30, 6e-4, 1e4, 9e7, 1e30, 2147483647.0, -2147483648.0];
    let mut number = || match random.random_range(0..12) {
        0 => pick(random, &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]),
        1..6 => pick(random, &extremes),
        _ => random.random_range(0.0..200.0),
    };
    actor.assign(Channel::Position, [number(), number()]);
    actor.assign(Channel::Scale, [number(), number()]);
    actor.home = [number(), number()];
}

#[test]
fn extreme_numbers_draw_the_same_everywhere_and_never_panic() {
    let start = noisy_video();
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let mut video = scene(&start, random);
        let screen = video.screen_mut();
        let numbers: Vec<_> = screen.sprites.iter().map(|(number, _)| number).collect();
        numbers
            .into_iter()
            .for_each(|number| make_extreme(random, screen.sprites.slot_mut(number)));
        screen.layers.iter_mut().for_each(|layer| make_extreme(random, layer));
        let [x, y] = [0; 2].map(|_| pick(random, &[i32::MIN, i32::MAX, 0]));
        screen.graphics.offset = (x, y);
        compose(&video, seed);
    }
}
