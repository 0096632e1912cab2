//! Real changes to generated games. After each, every variable has either its live value or the one
//! that a fresh run of the new text gives it, and the game is in the same loop.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Game;

const SCENES: usize = 3;
/// Only set-up code assigns these, so they must have the values of a fresh run.
const CONSTANTS: [&str; 6] = ["K0", "K1", "K2", "K3", "T[0]", "T[1]"];
/// The game changes these too.
const STATE: [&str; 4] = ["S0", "S1", "S2", "T[2]"];
/// Only code that never runs assigns this one.
const NEVER: &str = "NEVER";
/// Play between the scenes adds to the first, and start-up draws the second. No edit changes them.
const KEPT: [&str; 2] = ["TALLY", "LUCK"];
/// Scene `n` lasts until frame `FRAMES_PER_SCENE * (n + 1)`.
const FRAMES_PER_SCENE: usize = 20;

#[derive(Clone)]
struct Design {
    start_up: Vec<String>,
    scenes: Vec<Scene>,
    /// Subroutines and loops that nothing reaches.
    unused: Vec<String>,
    /// How many random numbers start-up draws before LUCK.
    draws: usize,
    /// What is put after the names of TALLY and of the DEFs that hold loops.
    suffix: String,
    /// Whether the scenes share one loop, which picks among them by the variable MODE.
    has_one_loop: bool,
    /// How many more labels that loop has, which MODE never picks.
    spare_labels: usize,
}

#[derive(Clone)]
struct Scene {
    /// How its set-up is called, and which statements make its loop.
    forms: (usize, usize),
    set_up: Vec<String>,
    data: [i32; 3],
    /// Whether set-up takes the data from DATA, or has it in assignments.
    is_copied: bool,
    pass: Vec<String>,
    /// What is added to TALLY after its loop.
    bonus: i32,
    /// How many variables are assigned above its wait and checked below it.
    relays: usize,
    /// How many other IFs have the same condition as the one that leaves it for the next.
    decoys: usize,
    /// Whether its loop lies in another that is never gone round.
    is_wrapped: bool,
    /// Its place in the text.
    order: u32,
}

fn set_up_line(rng: &mut Rng) -> String {
    let target = CONSTANTS.iter().chain(&STATE).collect::<Vec<_>>().choose(rng).copied().unwrap();
    // What set-up only adds to counts as play, as TALLY does.
    let sources = Vec::from_iter(CONSTANTS.iter().filter(|&source| source != target));
    let source = sources.choose(rng).unwrap();
    let number = rng.random_range(1..50);
    match rng.random_range(0..5) {
        0 => format!("{target}={number}"),
        1 => format!("{target}={source}+{number}"),
        2 => format!("IF {source} MOD 2 THEN {target}={number}"),
        3 => format!("FOR I=1 TO {number}:{target}={source}+I:NEXT"),
        _ => format!("{target}={source}*2"),
    }
}

fn pass_line(rng: &mut Rng) -> String {
    let target = STATE.choose(rng).unwrap();
    match rng.random_range(0..3) {
        0 => format!("INC {target},1000*{}", rng.random_range(1..9)),
        1 => format!("IF MAINCNT MOD {}==0 THEN INC {target},1000", rng.random_range(2..9)),
        _ => format!("IF {NEVER} THEN {NEVER}={}:VSYNC", rng.random_range(1..9)),
    }
}

fn lines(rng: &mut Rng, line: fn(&mut Rng) -> String) -> Vec<String> {
    (0..rng.random_range(1..5)).map(|_| line(rng)).collect()
}

fn change_lines(lines: &mut Vec<String>, rng: &mut Rng, line: fn(&mut Rng) -> String) {
    let start = rng.random_range(0..=lines.len());
    let end = rng.random_range(start..=lines.len().min(start + 1));
    let added: Vec<String> = (0..rng.random_range(0..3)).map(|_| line(rng)).collect();
    lines.splice(start..end, added);
}

impl Design {
    fn new(rng: &mut Rng) -> Design {
        let scene = |_| Scene {
            forms: (rng.random_range(0..3), rng.random_range(0..4)),
            set_up: lines(rng, set_up_line),
            data: [0; 3].map(|_| rng.random_range(0..9)),
            is_copied: rng.random(),
            pass: lines(rng, pass_line),
            bonus: 1,
            relays: 0,
            decoys: 0,
            is_wrapped: false,
            order: rng.random(),
        };
        let scenes = (0..SCENES).map(scene).collect();
        Design {
            start_up: lines(rng, set_up_line),
            scenes,
            unused: Vec::new(),
            draws: 0,
            suffix: String::new(),
            has_one_loop: rng.random_ratio(1, 3),
            spare_labels: 0,
        }
    }

    fn change(&mut self, rng: &mut Rng) {
        let scene = &mut self.scenes[rng.random_range(0..SCENES)];
        let label = format!("@UNUSED{}", self.unused.len());
        match rng.random_range(0..14) {
            0 => change_lines(&mut self.start_up, rng, set_up_line),
            1 => change_lines(&mut scene.set_up, rng, set_up_line),
            2 => change_lines(&mut scene.pass, rng, pass_line),
            3 => scene.data[rng.random_range(0..3)] = rng.random_range(10..99),
            4 => scene.order = rng.random(),
            5 => self.unused.push(format!("{label}\n{NEVER}=1\nVSYNC\nRETURN")),
            6 => scene.bonus = rng.random_range(2..99),
            7 => scene.relays += 1,
            8 => self.draws += 1,
            9 => self.suffix += "X",
            10 => scene.is_wrapped = true,
            11 => self.spare_labels += 1,
            12 => scene.decoys += 1,
            _ => self.unused.push(format!("{label}\nWHILE 1\n{NEVER}=1\nVSYNC\nWEND")),
        }
    }

    fn text(&self) -> String {
        let scenes = self.scenes.iter().enumerate();
        let mut parts: Vec<_> =
            scenes.map(|(number, it)| (it.order, it.text(number, self.has_one_loop))).collect();
        let spread = |index: u32| index.wrapping_mul(0x9E37_79B9);
        parts.extend((1..).map(spread).zip(self.unused.iter().cloned()));
        parts.sort();
        let parts: Vec<String> = parts.into_iter().map(|(_, text)| text).collect();
        let declarations = format!("VAR K0,K1,K2,K3,S0,S1,S2,I,MODE,SCENE,TALLY,{NEVER}:DIM T[3]");
        let draws: String = (0..self.draws).map(|number| format!("R{number}=RND(99):")).collect();
        let labels = Vec::from_iter((0..SCENES).map(|n| format!("@SCENE{n},@PASS{n}")));
        let spare = ",@SCENE0".repeat(self.spare_labels);
        let one_loop = format!("WHILE 1\nON MODE GOSUB {}{spare}\nWEND", labels.join(","));
        let start = if self.has_one_loop { &one_loop } else { "GOTO @SCENE0" };
        let text = format!(
            "{declarations}\n{draws}LUCK=RND(99999)\n{}\n{start}\n{}\n",
            self.start_up.join("\n"),
            parts.join("\n")
        );
        self.renamed(&text)
    }

    fn renamed(&self, text: &str) -> String {
        let rename = |text: &str, name| text.replace(name, &format!("{name}{}", self.suffix));
        rename(&rename(text, "TALLY"), "PLAY")
    }
}

impl Scene {
    fn text(&self, n: usize, is_in_one_loop: bool) -> String {
        let [a, b, c] = self.data;
        let table = if self.is_copied {
            format!("COPY T,@DATA{n}")
        } else {
            format!("T[0]={a}:T[1]={b}:T[2]={c}")
        };
        let set_up = format!("{table}\n{}", self.set_up.join("\n"));
        let (call, definition) = match self.forms.0 {
            0 => (set_up, String::new()),
            1 => (format!("GOSUB @INIT{n}"), format!("@INIT{n}\n{set_up}\nRETURN")),
            _ => (format!("INIT{n}"), format!("DEF INIT{n}\n{set_up}\nEND")),
        };
        let relays = (0..self.relays).map(|number| format!("RELAY{n}_{number}"));
        let above: String = relays.clone().map(|it| format!("{it}=MAINCNT+1\n")).collect();
        let below: String = relays.map(|it| format!("\nIF {it}!=MAINCNT THEN {NEVER}=1")).collect();
        let pass = format!("SCENE={n}\n{}\n{above}VSYNC{below}", self.pass.join("\n"));
        let is_over = format!("MAINCNT=={}", FRAMES_PER_SCENE * (n + 1));
        let (play, player) = match self.forms.1 {
            0 => (format!("REPEAT\n{pass}\nUNTIL {is_over}"), String::new()),
            1 => (format!("WHILE 1\n{pass}\nIF {is_over} THEN BREAK\nWEND"), String::new()),
            2 => (format!("@LOOP{n}\n{pass}\nIF !({is_over}) THEN @LOOP{n}"), String::new()),
            _ => (format!("PLAY{n}"), format!("DEF PLAY{n}\nREPEAT\n{pass}\nUNTIL {is_over}\nEND")),
        };
        let play = if self.is_wrapped { format!("REPEAT\n{play}\nUNTIL TRUE") } else { play };
        let bonus = self.bonus;
        let next = (n + 1) % SCENES;
        let rest = if is_in_one_loop {
            let decoys = format!("IF {is_over} THEN BEEP\n").repeat(self.decoys);
            let leave = format!("{decoys}IF {is_over} THEN INC TALLY,{bonus}:MODE={}", 2 * next);
            format!("MODE={}\nRETURN\n@PASS{n}\n{pass}\n{leave}\nRETURN", 2 * n + 1)
        } else {
            format!("{play}\nINC TALLY,{bonus}\nGOTO @SCENE{next}\n{player}")
        };
        format!("@SCENE{n}\n{call}\n{rest}\n{definition}\n@DATA{n}\nDATA {a},{b},{c}")
    }
}

/// The values that a variable has in a fresh run, at the end of each scene's set-up.
fn values_after_set_up(design: &Design, name: &str) -> Vec<String> {
    let mut idle = design.clone();
    for scene in &mut idle.scenes {
        scene.pass.clear();
    }
    let mut fresh = Game::new(&idle.text());
    let mut values = Vec::new();
    // The first scene comes round again before the test ends.
    for _ in 0..=SCENES {
        values.push(fresh.value(name));
        fresh.run(FRAMES_PER_SCENE);
    }
    values
}

#[test]
fn every_variable_is_live_or_fresh_and_the_game_stays_in_its_loop() {
    for seed in 0..150 {
        let mut rng = Rng::seed_from_u64(seed);
        let mut design = Design::new(&mut rng);
        let mut game = Game::new(&design.text());
        // Deleting an assignment from set-up brings back the value that the last scene left.
        let mut left_by_scenes: [Vec<String>; 4] = Default::default();
        while game.timeline.frame() < 70 {
            let before = design.text();
            let live = STATE.map(|name| game.value(name));
            let kept = KEPT.map(|name| game.value(&design.renamed(name)));
            design.change(&mut rng);
            let context = format!(
                "seed {seed}, frame {}, from\n{before}\nto\n{}",
                game.timeline.frame(),
                design.text()
            );
            let outcome = game.replace_all(&design.text());
            assert!(
                outcome.as_ref().is_ok_and(|it| it.missed.is_none()),
                "{outcome:?} at {context}"
            );

            assert_eq!(KEPT.map(|name| game.value(&design.renamed(name))), kept, "{context}");

            let mut fresh = Game::new(&design.text());
            fresh.run(game.timeline.frame() as usize - 3);
            for name in CONSTANTS {
                assert_eq!(game.value(name), fresh.value(name), "{name} at {context}");
            }
            for ((name, live), earlier) in STATE.iter().zip(live).zip(&left_by_scenes) {
                let value = game.value(name);
                let is_sound = value == live
                    || earlier.contains(&value)
                    || values_after_set_up(&design, name).contains(&value);
                assert!(is_sound, "{name} is {value}, and was {live}, at {context}");
            }

            for _ in 0..rng.random_range(1..15) {
                if game.timeline.frame().is_multiple_of(FRAMES_PER_SCENE as u64) {
                    for (name, values) in STATE.iter().zip(&mut left_by_scenes) {
                        values.push(game.value(name));
                    }
                }
                let scene = fresh.run(1).value("SCENE");
                game.run(1).expect(&format!("SCENE=={scene} && {NEVER}==0"));
            }
        }
    }
}
