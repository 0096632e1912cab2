//! How long a `fast` frame lasts in a busy loop of each kind of work. To hold 60 Hz, it must be under 16.7 ms.

use egao::cart::Cart;
use egao::chips::input::Input;
use egao::machine::{Machine, Setup};

use super::best_seconds;

const FRAMES: usize = 12;

/// Lines of `name | set-up | loop body`.
const LOOPS: &str = include_str!("loops.txt");

pub fn run() {
    let mut slowest = (0.0, "");
    for line in LOOPS.lines().filter(|line| !line.is_empty()) {
        let [name, setup, body] = line.splitn(3, " | ").map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let mut ready = Machine::new(
            &Cart::from_text(&format!("{setup}\nREADY=1:WAIT\nWHILE 1:INC PASSES\n{body}\nWEND")),
            &Setup::default(),
        );
        while ready.evaluate("READY").is_ok_and(|ready| !ready.is_true) && ready.is_running() {
            ready.step(&Input::default());
        }
        let mut machine = ready.clone();
        let seconds = best_seconds(3, || {
            machine = ready.clone();
            (0..FRAMES).for_each(|_| machine.step(&Input::default()));
        });
        assert!(machine.is_running(), "{name}: {:?}", machine.status());
        // A pass that overruns is paid for by later frames, so time is set against work.
        let milliseconds = seconds * 1e3 * machine.hardware.clock.budget as f64
            / (machine.work() - ready.work()) as f64;
        let passes: f64 = machine.evaluate("PASSES").unwrap().text.parse().unwrap();
        println!(
            "budget: {name:28} {milliseconds:5.1} ms a frame, {:11.3} µs a pass",
            seconds * 1e6 / passes
        );
        if milliseconds > slowest.0 {
            slowest = (milliseconds, name);
        }
    }
    println!("budget: the slowest is {}, at {:.1} ms a frame", slowest.1, slowest.0);
}
