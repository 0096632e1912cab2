//! The bundled carts' own replays.

use crate::sandbox::Sandbox;

const LEAST_COVERAGE: u32 = 90;

#[test]
fn the_replays_pass_and_run_nearly_every_line() {
    let carts = shlex::try_quote(concat!(env!("CARGO_MANIFEST_DIR"), "/carts")).unwrap();
    let ran = Sandbox::with(&[]).egao(&format!("test {carts} --coverage"));
    let ran =
        ran.says(0, &["shooter.prg (", "sprite_objects.prg (", "flappy.prg (", "heroes.prg ("]);
    let share = |line: &str| line.split_once('%')?.0.trim().parse::<u32>().ok();
    let least = ran.out.lines().filter_map(share).min();
    assert!(least.is_some_and(|share| share >= LEAST_COVERAGE), "{}", ran.out);
}
