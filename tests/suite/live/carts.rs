//! Edits to the bundled games while they are played.

use egao::cart::{Cart, bundled};
use egao::chips::controls::A;
use egao::chips::input::Input;
use egao::live::{Applied, Clash, Refusal};
use egao::machine::{Machine, Setup};
use egao::replay::{Placement, Timeline};

/// A bundled game in which A has been tapped twice a second.
fn played(name: &str, frames: u64) -> (Cart, Timeline) {
    let cart = bundled::open(name, None).unwrap();
    let mut timeline = Timeline::new(Machine::new(&cart, &Setup::default()));
    play(&mut timeline, frames);
    (cart, timeline)
}

pub fn play(timeline: &mut Timeline, frames: u64) {
    for _ in 0..frames {
        let buttons = if timeline.frame() % 30 == 29 { A } else { 0 };
        timeline.step(&Input { buttons, ..Input::default() });
    }
    assert!(timeline.machine().is_running(), "{:?}", timeline.machine().status());
}

pub fn edit(
    cart: &Cart,
    timeline: &mut Timeline,
    [file, old, new]: [&str; 3],
) -> Result<Applied, Refusal> {
    let text = String::from_utf8_lossy(&cart.store.bytes(file).unwrap()).into_owned();
    assert!(text.contains(old), "{old}");
    timeline.edit(&cart.reload([(file, &*text.replacen(old, new, 1))]).unwrap(), Placement::Add)
}

#[test]
fn settings_tables_and_art_reach_a_game_at_any_time() {
    for (name, change, expected) in [
        ("shooter", ["shooter.prg", "SHIP_SPEED=3", "SHIP_SPEED=5"], "SHIP_SPEED==5"),
        ("shooter", ["shooter.prg", "START_BOMBS=2", "START_BOMBS=4"], "BOMBS==4"),
        ("shooter", ["sky.prg", "PLANET,17,0", "PLANET,3,0"], "BGGET(PLANET,3,0)==48"),
        ("shooter", ["stages.prg", "420,\"SAUCER\",340", "400,\"SAUCER\",300"], "STAGE>0"),
        ("flappy", ["flappy.prg", "GRAVITY=1.5", "GRAVITY=1"], "GRAVITY==1"),
        ("flappy", ["flappy.prg", "\"GAME OVER\"", "\"OUCH\""], "PART_TEXT$[PANEL+1]==\"OUCH\""),
        ("heroes", ["heroes.prg", "GRAVITY=0.5", "GRAVITY=0.25"], "GRAVITY==0.25"),
    ] {
        for frames in [100, 700, 2500] {
            let (cart, mut timeline) = played(name, frames);
            let applied = edit(&cart, &mut timeline, change).unwrap();
            let holds = timeline.machine().evaluate(expected).unwrap().is_true;
            assert!(holds && applied.missed.is_none(), "{change:?} at {frames}: {applied:?}");
            play(&mut timeline, 300);
        }
    }
}

#[test]
fn a_change_that_would_renumber_live_objects_is_refused() {
    for (name, change) in [
        ("shooter", ["shooter.prg", "\"SHOT\",5", "\"SHOT\",8"]),
        ("flappy", ["flappy.prg", "POOL=4", "POOL=6"]),
    ] {
        let (cart, mut timeline) = played(name, 400);
        let outcome = edit(&cart, &mut timeline, change);
        assert!(
            matches!(
                outcome,
                Err(Refusal::Clash(
                    Clash::Renumbered(_) | Clash::SpriteInUse(_) | Clash::CodeInUse(_)
                ))
            ),
            "{name}: {outcome:?}"
        );
    }
}

#[test]
fn a_level_takes_one_more_object_from_its_code() {
    let (cart, mut timeline) = played("platformer", 400);
    let change = ["hud.prg", " STAR_ICONS=S+1", " S=ADD_DECAL(PIC_FLAME,200,18)\n STAR_ICONS=S+1"];
    let applied = edit(&cart, &mut timeline, change).unwrap();
    assert!(applied.missed.is_none() && !applied.changed.is_empty(), "{applied:?}");
    play(&mut timeline, 100);
}
