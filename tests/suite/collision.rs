//! The collision index against pair-by-pair arithmetic, while sprites change at random.

use egao::chips::actor::Animated;
use egao::chips::animation::Channel;
use egao::chips::sprites::{HitBox, Searcher, Sprite, Sprites, Template};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

const COUNT: usize = 70;

fn change_one(random: &mut Random, sprites: &mut Sprites) {
    let (number, other) = (random.random_range(0..COUNT), random.random_range(0..COUNT));
    let point = [0; 2].map(|_| f64::from(random.random_range(-30..30)));
    if !sprites.is_used(number) {
        let mut sprite = Sprite::new(Template { attribute: 1, ..Template::default() }, 0);
        let (size, mask) = ([0; 2].map(|_| random.random_range(1..12)), random.random_range(1..4));
        sprite.hit_box =
            Some(HitBox { corner: [-2, 1], size, mask, follows_scale: false, scale: [1.0; 2] });
        return sprites.create(number, sprite);
    }
    match random.random_range(0..8) {
        0 => sprites.free(number),
        1 => sprites.unlink(number),
        2 if other < number && sprites.is_used(other) => sprites.link(number, other),
        3 => sprites.slot_mut(number).visible = random.random_bool(0.8),
        4 => {
            sprites.slot_mut(number).fixed_velocity =
                Some([0; 2].map(|_| random.random_range(-4..=4) as f32))
        }
        _ => sprites.slot_mut(number).assign(Channel::Position, point),
    }
}

/// Every sprite that `asker` overlaps at one of many moments of the frame.
fn hits_by_sampling(sprites: &Sprites, asker: usize) -> Vec<usize> {
    let boxes: Vec<_> =
        sprites.outlines().into_iter().map(|o| (o.number, o.hit_box.unwrap())).collect();
    let Some(&(_, mine)) = boxes.iter().find(|entry| entry.0 == asker) else { return Vec::new() };
    let me = sprites.slot(asker).unwrap();
    let hits = |&&(number, theirs): &&(usize, [[f32; 2]; 2])| {
        let other = sprites.slot(number).unwrap();
        let [a, b] = [me, other].map(|sprite| sprite.fixed_velocity.unwrap_or_default());
        // Overlaps start and end at multiples of 1/8 or the like, which lie 1/56 or more apart.
        let overlaps = |step: i32| {
            let moved = |i: usize| (a[i] - b[i]) * step as f32 / 128.0;
            (0..2).all(|i| {
                mine[0][i] + moved(i) < theirs[1][i] && theirs[0][i] < mine[1][i] + moved(i)
            })
        };
        let masks = me.hit_box.unwrap().mask & other.hit_box.unwrap().mask;
        number != asker && me.visible && other.visible && masks != 0 && (0..=128).any(overlaps)
    };
    boxes.iter().filter(hits).map(|entry| entry.0).collect()
}

#[test]
fn searches_find_exactly_the_sprites_that_overlap() {
    let mut random = Random::seed_from_u64(3);
    let (mut sprites, mut total) = (Sprites::new(COUNT, 4), 0);
    for round in 0..3000 {
        (0..random.random_range(0..4)).for_each(|_| change_one(&mut random, &mut sprites));
        let asker = random.random_range(0..COUNT);
        let body = sprites.body(asker);
        let first = sprites.search(body, Some(asker), 0..COUNT, Some(Searcher::Sprite)).0;
        let found: Vec<_> =
            std::iter::successors(first, |_| sprites.resume(Searcher::Sprite).0).collect();
        assert_eq!(found, hits_by_sampling(&sprites, asker), "round {round}");
        total += found.len();
    }
    assert!(total > 1000, "only {total} hits were compared");
}
