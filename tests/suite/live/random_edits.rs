//! Harmless and harmful edits at random, to the bundled games and to generated programs.

use egao::basic::Options;
use egao::cart::{Cart, bundled};
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};
use egao::replay::{Placement, Timeline, picture};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::generator;
use crate::programs::step;
use crate::vm_properties::{start, state};

/// Adds comments, blank lines and an unused DEF.
fn pad(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let lines = text
        .lines()
        .map(|line| format!("{}{line}\n", ["", "", "", "\n", "'A REMARK\n"].choose(rng).unwrap()));
    let (first, rest) = ("DEF UNUSED_ONE(X)\n RETURN X+1\nEND\n", lines.collect::<String>());
    if rng.random() { format!("{first}{rest}") } else { format!("{rest}{first}") }
}

fn damage(text: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let start = rng.random_range(0..characters.len());
    let end = (start + rng.random_range(0..40)).min(characters.len());
    let from = rng.random_range(0..characters.len() - 30);
    let filler: Vec<char> = match rng.random_range(0..3) {
        0 => Vec::new(),
        1 => characters[from..from + rng.random_range(1..30)].to_vec(),
        _ => ["(", "\"", "\n", "END", "%", "$", "[0]", "'", ":", "0.5"]
            .choose(rng)
            .unwrap()
            .chars()
            .collect(),
    };
    characters.splice(start..end, filler);
    characters.into_iter().collect()
}

fn random_input(rng: &mut Xoshiro256PlusPlus) -> Input {
    let touch =
        rng.random_ratio(1, 9).then(|| (rng.random_range(0..320), rng.random_range(0..240)));
    Input { buttons: rng.random::<u16>() & 0x35, touch, ..Input::default() }
}

/// A bundled game at a random frame of random play.
struct Played {
    cart: Cart,
    timeline: Timeline,
    /// The name and text of each file of its program.
    files: Vec<(String, String)>,
}

fn play(name: &str, rng: &mut Xoshiro256PlusPlus) -> Played {
    let cart = bundled::open(name, None).unwrap();
    let mut timeline = Timeline::new(Machine::new(&cart, &Setup::default()));
    for _ in 0..rng.random_range(1..900) {
        timeline.step(&random_input(rng));
    }
    let machine = timeline.machine();
    assert!(machine.is_running(), "{name}: {:?}", machine.status());
    let sources = machine.vm.program(0).unwrap().source.files().iter();
    let files = sources.map(|it| (it.name.clone(), String::from_utf16_lossy(&it.text))).collect();
    Played { cart, timeline, files }
}

#[test]
fn comments_blank_lines_and_unused_defs_change_no_later_frame_of_a_game() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for name in Vec::from_iter(bundled::names()).repeat(4) {
        let Played { cart, mut timeline, files } = play(name, &mut rng);
        let mut original = timeline.machine().clone();
        let (file, text) = files.iter().find(|(file, _)| *file == cart.entry).unwrap();
        let padded = cart.reload([(&**file, &*pad(text, &mut rng))]).unwrap();
        let applied = timeline.edit(&padded, Placement::Add).unwrap();
        assert!(applied.changed.is_empty() && applied.kept.is_empty(), "{applied:?}");
        for frame in 0..300 {
            let input = random_input(&mut rng);
            original.step(&input);
            timeline.step(&input);
            assert_eq!(original.work(), timeline.machine().work(), "{name}, frame {frame}");
            if frame % 30 == 0 {
                assert!(
                    picture::of(&original) == picture::of(timeline.machine()),
                    "{name}, frame {frame}"
                );
            }
        }
    }
}

#[test]
fn watching_and_comments_change_nothing_wherever_a_program_is_suspended() {
    for seed in 0..150 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let text = generator::program(seed);
        let mut original = start(&text, Options::default());
        let mut timeline = Timeline::new(original.clone());
        while original.is_running() && original.frame() < 12 {
            let padded = Cart::from_text(&pad(&text, &mut rng));
            let outcome = timeline.edit(&padded, Placement::Add);
            assert!(outcome.is_ok(), "seed {seed}: {outcome:?}");
            assert_eq!(state(timeline.machine()), state(&original), "seed {seed}");
            original.step(&Input::default());
            timeline.step(&Input::default());
        }
    }
}

#[test]
fn random_damage_never_panics_and_a_refusal_leaves_the_old_code_running() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut outcomes = [0; 2];
    let mut try_edit = |timeline: &mut Timeline, cart: &Cart| {
        let before = state(timeline.machine());
        let is_applied = timeline.edit(cart, Placement::ReplaceLatest).is_ok();
        assert!(timeline.machine().is_running());
        assert!(is_applied || state(timeline.machine()) == before);
        step(&mut timeline.machine().clone(), 5);
        outcomes[usize::from(is_applied)] += 1;
    };
    for name in bundled::names() {
        let Played { cart, mut timeline, files } = play(name, &mut rng);
        for _ in 0..100 {
            let (file, text) = files.choose(&mut rng).unwrap();
            try_edit(&mut timeline, &cart.reload([(&**file, &*damage(text, &mut rng))]).unwrap());
        }
    }
    for seed in 0..100 {
        let text = generator::program(seed);
        let mut timeline = Timeline::new(crate::programs::start(&text));
        for _ in 0..3 {
            timeline.step(&Input::default());
        }
        for _ in 0..if timeline.machine().is_running() { 10 } else { 0 } {
            try_edit(&mut timeline, &Cart::from_text(&damage(&text, &mut rng)));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
