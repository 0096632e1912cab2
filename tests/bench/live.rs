//! Live editing: from a save to the changed frame, and a key in a very long text.

#[path = "../suite/studio/rig.rs"]
#[expect(dead_code, reason = "the suite uses the rest")]
mod rig;

use std::time::{Duration, Instant};

use rig::Rig;

/// A cart of so many lines, whose backdrop is this colour.
fn cart(lines: usize, colour: usize) -> String {
    let routine = |n| {
        format!("DEF STEP{n}(A,B)\n  VAR C=A*{n}+SIN(B)\n  IF C>9 THEN C=C/2\n  RETURN C\nEND\n")
    };
    let routines: String = (0..lines / 5 - 1).map(routine).collect();
    format!("WHILE 1\n  BACKCOLOR {colour}\n  X=STEP0(X,1)\n  VSYNC\nWEND\n{routines}")
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, worst] =
        [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64() * 1e3);
    println!("{what}: median {median:.1} ms, worst {worst:.1} ms");
}

pub fn run() {
    let mut rig = Rig::program(&cart(5000, 0));
    let save = |colour: usize| {
        let (text, start) = (cart(5000, colour), Instant::now());
        std::fs::write(rig.path("game.prg"), text).unwrap();
        // As in the window, the save has just missed a tick, and the next come at 60 a second.
        for tick in 1.. {
            std::thread::sleep((Duration::from_secs(tick) / 60).saturating_sub(start.elapsed()));
            rig.ticks(1);
            if rig.studio.picture().pixels[0] == colour as u32 {
                break;
            }
        }
        start.elapsed()
    };
    report("save to changed frame, 5,000 lines", (1..=20).map(save).collect());

    let (many_lines, one_line) = (cart(66_500, 0), format!("'{}", "x".repeat(1_000_000)));
    for (shape, text) in [("many lines", many_lines), ("one line", one_line)] {
        let mut rig = Rig::program(&text);
        rig.press("F2 Ctrl+End");
        let type_one = |character: char| {
            let start = Instant::now();
            rig.type_text(&character.to_string());
            rig.ticks(1);
            start.elapsed()
        };
        let times =
            "IF STEP12(A,B)>1 THEN PRINT X:".chars().cycle().take(300).map(type_one).collect();
        report(&format!("key to drawn frame, {} characters in {shape}", text.len()), times);
    }
}
