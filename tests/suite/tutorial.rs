//! Follows `docs/tutorial.md` as a reader would. The word after `basic` on a listing's fence says
//! where the listing goes.

use egao::cart::Cart;
use egao::live::patch;
use egao::machine::Machine;

use crate::programs::{start, step};
use crate::sandbox::Sandbox;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");
const LIBRARIES: &str = include_str!("../../docs/libraries.md");

/// The words on each fence, and the text inside it.
fn listings(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The program as it stands after each listing.
fn versions() -> Vec<(&'static str, String)> {
    let mut program = String::new();
    let steps = listings(TUTORIAL).filter_map(|(fence, text)| {
        let place = fence.strip_prefix("basic ")?;
        let above = |line: &str| program.replacen(line, &format!("{text}{line}"), 1);
        program = match place {
            "whole" => text.to_owned(),
            "setup" => above("WHILE TRUE"),
            "loop" => above(" VSYNC"),
            "end" => format!("{program}\n{text}"),
            "speed" => program.replacen("VAR SPEED=2\n", text, 1),
            _ => panic!("no place is called {place}"),
        };
        Some((place, program.clone()))
    });
    steps.collect()
}

fn played(program: &str) -> Machine {
    let mut machine = start(program);
    step(&mut machine, 600);
    assert!(machine.is_running(), "{:?} in\n{program}", machine.status());
    machine
}

#[test]
fn each_step_runs_and_only_the_animation_needs_a_replay() {
    let versions = versions();
    assert_eq!(versions.len(), 6);
    for ((_, before), (place, after)) in versions.iter().zip(&versions[1..]) {
        assert_ne!(before, after);
        let mut machine = played(before);
        let applied = patch(&mut machine, &Cart::from_text(after)).unwrap();
        assert!(applied.changed);
        let starts_walking = before.contains("SPANIM") != after.contains("SPANIM");
        assert_eq!(applied.already_ran.is_some(), starts_walking, "in\n{after}");
        step(&mut machine, 1);
        assert!(machine.is_running(), "{:?} in\n{after}", machine.status());
        if *place == "speed" {
            assert!(machine.evaluate("SPEED==4 && SP_COUNT(COIN)>0").unwrap().is_true);
        }
    }
}

#[test]
fn the_replay_passes_and_notices_the_old_speed() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new coins").says(0, &["main.prg"]);
    let (_, replay) = listings(TUTORIAL).find(|&(fence, _)| fence == "replay").unwrap();
    sandbox.write("coins/tests/first.replay", replay);
    let [.., (_, slow), (_, finished)] = &versions()[..] else { panic!("too few listings") };
    sandbox.write("coins/main.prg", finished);
    sandbox.egao("test coins").says(0, &["1 passed"]);
    sandbox.write("coins/main.prg", slow);
    sandbox.egao("test coins").says(1, &["frame 20", "X = 180", "--pause-at 20"]);
}

#[test]
fn the_example_of_sprite_objects_runs() {
    let (_, example) = listings(LIBRARIES).find(|(_, text)| text.contains("SP_NEWCLASS")).unwrap();
    assert!(played(example).evaluate("SP_COUNT(BALL)>5").unwrap().is_true);
}
