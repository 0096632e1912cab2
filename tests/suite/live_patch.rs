//! Patching a running program: what moves, what is applied, and what is refused.

use std::rc::Rc;

use egao::basic::Options;
use egao::cart::{Cart, MemoryFolder, bundled};
use egao::chips::input::Input;
use egao::live::{self, Applied, Rejected};
use egao::machine::{Machine, Setup};
use egao::replay::picture;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::generator;
use crate::programs::{self, step, value};
use crate::vm_properties::{start, state};

/// A program that has run three frames.
struct Session {
    text: String,
    machine: Machine,
}

impl Session {
    fn new(text: &str) -> Session {
        let mut session = Session { text: text.into(), machine: programs::start(text) };
        session.run(3);
        session
    }

    fn run(&mut self, frames: usize) -> &mut Session {
        step(&mut self.machine, frames);
        self
    }

    fn edit(&mut self, old: &str, new: &str) -> Result<Applied, Rejected> {
        assert!(self.text.contains(old));
        self.text = self.text.replacen(old, new, 1);
        live::patch(&mut self.machine, &Cart::from_text(&self.text))
    }

    /// Applies an edit, and gives the line that it came too late for.
    fn late_line(&mut self, old: &str, new: &str) -> Option<usize> {
        let late = self.edit(old, new).unwrap().already_ran;
        late.filter(|late| !late.can_run_again).map(|late| late.place.line())
    }

    /// Applies an edit, and gives the line of set-up code that has to run again for it to show.
    fn waiting_line(&mut self, old: &str, new: &str) -> Option<usize> {
        let late = self.edit(old, new).unwrap().already_ran;
        late.inspect(|late| assert!(late.can_run_again)).map(|late| late.place.line())
    }

    fn value(&self, expression: &str) -> String {
        value(&self.machine, expression)
    }
}

const GAME: &str =
    "VAR SPEED=2,SCORE=0\nDIM CELLS[4]\nCLS\nWHILE 1\n X=X+SPEED\n INC SCORE\n VSYNC\nWEND";

#[test]
fn a_changed_initialiser_is_applied_and_the_score_is_kept() {
    let mut game = Session::new(GAME);
    assert_eq!(game.late_line("SPEED=2", "SPEED=4"), None);
    game.run(1);
    assert_eq!([game.value("X"), game.value("SCORE")], ["10", "4"]);
}

#[test]
fn new_declarations_above_the_loop_are_carried_out_in_order() {
    let mut game = Session::new(GAME);
    assert_eq!(game.late_line("CLS", "SIZE=SPEED+1\nDIM MORE$[SIZE]\nCLS"), None);
    assert_eq!(game.value("LEN(MORE$)"), "3");
}

#[test]
fn an_initialiser_added_after_the_first_use_is_carried_out() {
    let mut game = Session::new(GAME);
    game.edit("X+SPEED", "X+WIND").unwrap();
    game.edit("CLS", "CLS:WIND=5").unwrap();
    assert_eq!(game.run(1).value("X"), "11");
}

#[test]
fn initialisers_are_found_in_set_up_routines_and_in_a_running_def() {
    let mut game = Session::new(
        "GOSUB @INIT\nPLAY:END\n@INIT:A=1:RETURN\nDEF PLAY\n VAR B=10\n WHILE 1:A=A+B:VSYNC:WEND\nEND",
    );
    game.edit("B=10", "B=20").unwrap();
    assert_eq!(game.run(1).value("A"), "51");
    game.edit("A=1:", "A=7:").unwrap();
    assert_eq!(game.value("A"), "7");
}

#[test]
fn an_initialiser_that_runs_again_is_applied_only_while_the_variable_is_untouched() {
    let mut game =
        Session::new("@AGAIN\nSPEED=2:LIVES=9\nWHILE LIVES:DEC LIVES:VSYNC:WEND\nGOTO @AGAIN");
    assert_eq!(game.late_line("SPEED=2:LIVES=9", "SPEED=3:LIVES=50"), None);
    assert_eq!([game.value("SPEED"), game.value("LIVES")], ["3", "6"]);
}

/// Games that can start again, each with its set-up code on line 2.
const RESTARTING: [&str; 8] = [
    "@TITLE\nSPEED=2:CLS\nWHILE 1:INC X,SPEED:VSYNC\nIF DEAD THEN @TITLE\nWEND",
    "@TITLE\nSPEED=2:CLS\n@L:INC X,SPEED:VSYNC\nIF DEAD THEN @TITLE\nGOTO @L",
    "@TITLE\nSPEED=2:CLS\n@L:INC X,SPEED:VSYNC\nIF !DEAD THEN @L\nGOTO @TITLE",
    "WHILE 1\nSPEED=2:CLS\nREPEAT:INC X,SPEED:VSYNC:UNTIL DEAD\nWEND",
    "VAR X,DEAD:@TITLE\nSPEED=2:CLS\nPLAY:GOTO @TITLE\nDEF PLAY:WHILE !DEAD:INC X,SPEED:VSYNC:WEND:END",
    "VAR SPEED=0:DEF START\nSPEED=2:CLS\nEND\nSTART\nWHILE 1:INC X,SPEED:VSYNC:IF DEAD THEN START\nWEND",
    "SPEED=1:GOTO @GO:@SETUP\nSPEED=2:CLS\nRETURN\n@GO:GOSUB @SETUP\nWHILE 1:INC X,SPEED:VSYNC:IF DEAD THEN GOSUB @SETUP\nWEND",
    "VAR SPEED,X,DEAD:DEF START\nSPEED=2:CLS\nEND\nSTART:WHILE 1:TICK:WEND\nDEF TICK:INC X,SPEED:VSYNC:IF DEAD THEN START\nEND",
];

#[test]
fn set_up_code_takes_edits_however_the_game_starts_again() {
    for text in RESTARTING {
        let mut game = Session::new(text);
        assert_eq!(game.waiting_line("SPEED=2", "SPEED=4"), None, "{text}");
        assert_eq!(game.run(1).value("X"), "10", "{text}");
        assert_eq!(game.waiting_line("INC X,SPEED", "INC X,SPEED+1"), None, "{text}");
        assert_eq!(game.waiting_line("CLS", "ACLS"), Some(2), "{text}");
        // In a DEF these would be its own.
        if !text.contains("DEF START") {
            game.edit("ACLS", "DIM A[3]:K=5:ACLS").unwrap();
            assert_eq!(game.value("LEN(A)+K"), "8", "{text}");
        }
    }
}

#[test]
fn code_that_may_not_have_run_is_no_set_up_code() {
    let play = "WHILE 1:VSYNC:IF DEAD THEN";
    for rest in [
        "WHILE 1:REPEAT:VSYNC:UNTIL DEAD:IF DEAD>1 THEN BREAK\nWEND\nBEEP".into(),
        format!("@T:IF DEAD THEN GOSUB @OVER\n{play} @T\nWEND\n@OVER:BEEP:RETURN"),
        format!("@T:ON DEAD GOSUB @IN,@OVER\n{play} @T\nWEND\n@OVER:BEEP\n@IN:RETURN"),
        format!("@T:GOSUB @CHECK\n{play} @T\nWEND\n@CHECK:IF !DEAD THEN RETURN\nBEEP:RETURN"),
        format!("CHECK\n{play} CHECK\nWEND\nDEF CHECK:IF DEAD THEN WIN\nEND\nDEF WIN:BEEP:END"),
        format!("CHECK\n{play} CHECK\nWEND\nDEF CHECK:IF !DEAD THEN @ON\nBEEP\n@ON:END"),
        "WHILE 1:PLAY:BOSS:WEND\nDEF PLAY:WHILE !DEAD:VSYNC:WEND:END\nDEF BOSS:BEEP:END".into(),
    ] {
        let mut game = Session::new(&format!("VAR DEAD,N:INC N\n{rest}"));
        assert_eq!(game.waiting_line("BEEP", "N=7:BEEP 1"), None, "{rest}");
        assert_eq!(game.value("N"), "1", "{rest}");
    }
}

#[test]
fn a_line_typed_at_the_prompt_is_no_part_of_the_program() {
    let mut game =
        Session::new("VAR C\nINIT\nWHILE 1:VSYNC:IF BUTTON() THEN INIT\nWEND\nDEF INIT:BEEP:END");
    game.machine.execute("C=4").unwrap();
    game.edit("BEEP", "C=0:BEEP").unwrap();
    assert_eq!(game.value("C"), "4");
}

#[test]
fn code_that_runs_in_each_pass_is_no_set_up_code() {
    let mut game = Session::new("DRAW\nWHILE N<9:DRAW:VSYNC:WEND\nDEF DRAW:CLS:END");
    assert_eq!(game.waiting_line("CLS", "ACLS"), None);
    assert_eq!(game.waiting_line("N<9", "N<8"), None);
}

#[test]
fn a_change_to_data_that_only_set_up_code_reads_names_the_read() {
    assert_eq!(Session::new(&format!("DATA 7\nREAD Y\n{GAME}")).late_line("7", "8"), Some(2));
    let mut game = Session::new("READ Y\nWHILE 1:READ Y:VSYNC:WEND\nDATA 1,2,3,4,5");
    assert_eq!(game.late_line("5", "6"), None);
}

#[test]
fn spelling_out_a_variables_first_value_keeps_its_present_one() {
    let mut game = Session::new(&GAME.replace("SCORE=0", "SCORE"));
    assert_eq!(game.late_line("SCORE", "SCORE=0"), None);
    assert_eq!(game.value("SCORE"), "3");
}

#[test]
fn an_assignment_that_has_not_run_is_not_an_initialiser() {
    let mut game = Session::new(
        "MODE=1\nIF 0 THEN MODE=2\nWHILE 1\n IF MODE>5 THEN DIE\n VSYNC\nWEND\nDEF DIE:MODE=3:END",
    );
    game.edit("MODE=2", "MODE=8").unwrap();
    game.edit("MODE=3", "MODE=9").unwrap();
    assert_eq!(game.value("MODE"), "1");
}

#[test]
fn an_assignment_that_an_edit_elsewhere_leaves_behind_is_not_run_again() {
    let mut game = Session::new(
        "VAR N\nRESET\nWHILE 1\n N=N+1:IF N>9 THEN RESET\n VSYNC\nWEND\nDEF RESET:N=0:END",
    );
    game.edit(":IF N>9 THEN RESET", "").unwrap();
    assert_eq!(game.value("N"), "3");
}

#[test]
fn an_edit_to_lines_that_have_run_names_the_line() {
    assert_eq!(Session::new(GAME).late_line("CLS", "BACKCOLOR #RED"), Some(3));
    assert_eq!(Session::new(GAME).late_line("CLS\n", ""), Some(3));
    assert_eq!(Session::new(GAME).late_line("CELLS[4]", "CELLS[9]"), Some(2));
    assert_eq!(Session::new(GAME).late_line("SCORE=0", "SCORE=RND(5)"), Some(1));
    assert_eq!(
        Session::new(&GAME.replace("[4]", "[SPEED]")).late_line("SPEED=2", "SPEED=3"),
        Some(2)
    );
    assert_eq!(Session::new(GAME).late_line("INC SCORE", "INC SCORE,2"), None);
}

#[test]
fn pending_calls_keep_their_locals_and_half_finished_expressions() {
    let mut game = Session::new(
        "GOSUB @S\nEND\n@S\nX=100+F(5)\nRETURN\nDEF F(N)\n VAR A$=\"AB\",I\n FOR I=1 TO N:VSYNC:NEXT\n RETURN I\nEND",
    );
    game.edit("VAR A$=\"AB\",I", "VAR NEW=1000\n VAR I,A$=\"AB\"").unwrap();
    game.edit("RETURN I", "RETURN I+LEN(A$)/4+NEW").unwrap();
    game.edit("END\n@S", "Y=1\nEND\n@S").unwrap();
    game.run(5);
    assert_eq!([game.value("X"), game.value("Y")], ["1106.5", "1"]);
}

#[test]
fn the_wait_itself_can_be_changed_or_moved() {
    let mut game = Session::new(GAME);
    game.edit("VSYNC", "VSYNC 2").unwrap();
    assert_eq!(game.run(4).value("SCORE"), "5");
    game.edit(" X=X+SPEED\n INC SCORE\n VSYNC 2", " WAIT\n X=X+SPEED\n INC SCORE").unwrap();
    assert_eq!(game.run(3).value("SCORE"), "7");
}

#[test]
fn the_read_position_follows_its_item() {
    let mut game = Session::new("WHILE 1:READ A:VSYNC:WEND\nDATA 1,2,3,4,5");
    game.edit("DATA 1,2,3,4", "DATA 0,0,1,2,3,40").unwrap();
    assert_eq!(game.run(1).value("A"), "40");
}

#[test]
fn variables_follow_a_change_of_type() {
    let mut game = Session::new(&format!("DIM OLD[2]:OLD[1]=0.5:H=2.75\n{GAME}"));
    game.edit("DIM OLD", "OPTION DEFINT\nDIM OLD").unwrap();
    assert_eq!(game.run(1).value("H+OLD[1]"), "2.5");
}

#[test]
fn a_place_with_no_match_leaves_the_old_code_running() {
    let waits = "WHILE 1\n X=X+F()\nWEND\nDEF F()\n VSYNC:RETURN 1\nEND";
    let no_loop = (GAME, "WHILE 1\n X=X+SPEED\n INC SCORE\n VSYNC\nWEND", "PRINT 1", 7);
    for (text, old, new, line) in [
        (waits, "X+F()", "X-F()", 2),
        (waits, "DEF F()", "DEF F(N)", 5),
        (waits, "DEF F", "DEF G", 5),
        no_loop,
    ] {
        let mut game = Session::new(text);
        let before = state(&game.machine);
        assert!(
            matches!(game.edit(old, new), Err(Rejected::NoMatch(place)) if place.line() == line),
            "{new}"
        );
        assert_eq!(state(&game.machine), before);
    }
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    for (old, new) in [("INC SCORE", "INC (SCORE"), ("SPEED=2,", "SPEED=4,BAD=1/0,")] {
        let mut game = Session::new(GAME);
        assert!(matches!(game.edit(old, new), Err(Rejected::Error(_))));
        assert_eq!(game.run(1).value("X"), "8");
    }
}

#[test]
fn a_cart_that_did_not_compile_starts_once_it_does() {
    let mut game = Session::new(&GAME.replace("VSYNC\nWEND", "WAIT\nWEND WEND"));
    game.edit("WEND WEND", "WEND").unwrap();
    assert_eq!(game.run(2).value("SCORE"), "2");
}

#[test]
fn a_library_in_another_slot_is_patched_too() {
    let cart = |step: &str| {
        let library = format!("COMMON DEF TICK:INC N,{step}:VSYNC:END");
        let files = [
            ("main.prg", b"EXEC \"PRG1:LIB\"\nWHILE 1:TICK:WEND".to_vec()),
            ("lib.prg", format!("VAR N\n{library}").into()),
        ];
        Cart::open("main", Rc::new(MemoryFolder::from_iter(files)), None).unwrap()
    };
    let mut game =
        Session { text: String::new(), machine: Machine::new(&cart("1"), &Setup::default()) };
    live::patch(&mut game.run(3).machine, &cart("10")).unwrap();
    assert_eq!(game.run(1).value("VAR(\"1:N\")"), "13");
}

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

/// The name and text of each file of a program.
type Texts = Vec<(String, String)>;

/// Each bundled game at a random frame of random play.
fn games_in_play(rng: &mut Xoshiro256PlusPlus) -> Vec<(Cart, Machine, Texts)> {
    let games = bundled::names().into_iter().map(|name| {
        let cart = bundled::open(name, None).unwrap();
        let mut machine = Machine::new(&cart, &Setup::default());
        (0..rng.random_range(1..900)).for_each(|_| machine.step(&random_input(rng)));
        assert!(machine.is_running(), "{name}: {:?}", machine.status());
        let source = machine.vm.program(0).unwrap().source.clone();
        let files = source
            .files()
            .iter()
            .map(|file| (file.name.clone(), String::from_utf16_lossy(&file.text)));
        (cart, machine, files.collect())
    });
    games.collect()
}

#[test]
fn comments_blank_lines_and_unused_defs_change_no_later_frame_of_a_game() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..4 {
        for (cart, mut original, files) in games_in_play(&mut rng) {
            let (name, text) = files.iter().find(|(name, _)| *name == cart.entry).unwrap();
            let mut patched = original.clone();
            let applied = live::patch(
                &mut patched,
                &cart.reload([(&**name, &*pad(text, &mut rng))]).unwrap(),
            )
            .unwrap();
            assert!(
                applied.changed && applied.already_ran.is_none() && applied.initialised.is_empty(),
                "{applied:?}"
            );
            for frame in 0..300 {
                let input = random_input(&mut rng);
                original.step(&input);
                patched.step(&input);
                assert!(
                    original.work() == patched.work()
                        && (frame % 30 > 0 || picture::of(&original) == picture::of(&patched)),
                    "{name}, frame {frame}"
                );
            }
        }
    }
}

#[test]
fn comments_change_nothing_wherever_a_program_is_suspended() {
    for seed in 0..150 {
        let (text, mut rng) = (generator::program(seed), Xoshiro256PlusPlus::seed_from_u64(seed));
        let [mut original, mut patched] = [(); 2].map(|()| start(&text, Options::default()));
        while original.is_running() && original.frame() < 12 {
            assert!(
                live::patch(&mut patched, &Cart::from_text(&pad(&text, &mut rng))).unwrap().changed
                    || original.frame() > 0
            );
            assert_eq!(state(&patched), state(&original), "seed {seed}");
            original.step(&Input::default());
            patched.step(&Input::default());
        }
    }
}

#[test]
fn random_damage_never_panics_and_a_refusal_leaves_the_old_code_running() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut outcomes = [0; 2];
    let mut try_patch = |machine: &Machine, cart: &Cart| {
        let mut patched = machine.clone();
        let is_applied = live::patch(&mut patched, cart).is_ok();
        assert!(patched.is_running() && (is_applied || state(&patched) == state(machine)));
        step(&mut patched, 5);
        outcomes[usize::from(is_applied)] += 1;
    };
    for (cart, machine, files) in games_in_play(&mut rng) {
        for _ in 0..100 {
            let (name, text) = files.choose(&mut rng).unwrap();
            try_patch(&machine, &cart.reload([(&**name, &*damage(text, &mut rng))]).unwrap());
        }
    }
    for seed in 0..100 {
        let text = generator::program(seed);
        let game = Session::new(&text);
        for _ in (0..10).filter(|_| game.machine.is_running()) {
            try_patch(&game.machine, &Cart::from_text(&damage(&text, &mut rng)));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
