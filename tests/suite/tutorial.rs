//! Follows `docs/tutorial.md` as a reader would. The word after `basic` on a listing's fence says
//! where the listing goes.

use egao::live::Refusal;
use egao::machine::Machine;

use crate::live::Game;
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
fn the_first_listing_is_another_program_than_the_starter() {
    let sandbox = Sandbox::with(&[]);
    sandbox.egao("new coins").says(0, &["main.prg"]);
    let starter = std::fs::read_to_string(sandbox.path("coins/main.prg")).unwrap();
    let outcome = Game::new(&starter).replace_all(&versions()[0].1);
    assert!(matches!(outcome, Err(Refusal::AnotherProgram)), "{outcome:?}");
}

#[test]
fn each_later_step_goes_straight_into_the_running_game() {
    let versions = versions();
    assert_eq!(versions.len(), 6);
    let mut game = Game::new(&versions[0].1);
    game.hold(egao::chips::controls::LEFT, 10);
    for (_, text) in &versions[1..] {
        game.run(100);
        let applied = game.replace_all(text).unwrap();
        assert!(applied.kept.is_empty() && applied.missed.is_none(), "{applied:?} in\n{text}");
        game.run(1).expect("X==180 && SPCHK(HERO)==#CHKI");
    }
    game.expect("SPEED==4 && SP_COUNT(COIN)>0");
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
