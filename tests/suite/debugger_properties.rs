//! What must hold of the debugger for every program: it changes nothing, and its steps can be undone.

use std::path::Path;
use std::rc::Rc;

use egao::platform::memory::{MemoryPlatform, MemoryStorage};
use egao::platform::{Key, Platform};
use egao::project::Project;
use egao::session::{Control, DebugStep, Pacer, Session, Subject, TransportCommand};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::generator;
use crate::vm_properties::{seeds, state};

const FRAMES: u64 = 30;
const STEPS: [DebugStep; 6] = {
    use DebugStep::*;
    [Into, Over, Out, Back, BackOver, BackToBreakpoint]
};

/// It reads the buttons, random numbers and the time, and runs out of work inside a call.
const GAME: &str = "DIM A[4]:SPSET 0,0
WHILE 1
 IF BUTTON() AND #A THEN INC TAPS ELSE GOSUB @REST
 A[RND(4)]=SUM(RND(3)*RND(400))+MILLISEC
 SPOFS 0,TAPS,RND(240):?TAPS;
 VSYNC RND(3)
WEND
@REST:INC RESTS,RND(9):RETURN
DEF SUM(N)
 VAR I,T
 FOR I=1 TO N:INC T,I:NEXT
 RETURN T
END
DEF NOISY():INC TAPS:RETURN RND(2):END";

struct Player {
    platform: Rc<MemoryPlatform>,
    session: Session,
    pacer: Pacer,
    holds_a: bool,
}

impl Player {
    /// The small budget of a 3DS ends frames in the middle of loops and calls.
    fn start(program: &str) -> Self {
        let platform = MemoryPlatform::new(Rc::new(MemoryStorage::default()), "/");
        for (path, text) in [("/game/game.prg", program), ("/game/cart.toml", "speed = \"3ds\"")] {
            platform.storage().write(Path::new(path), text.as_bytes()).unwrap();
        }
        let session = Session::new(Project::open(platform.clone(), Path::new("game")).unwrap());
        Self { session, pacer: Pacer::new(platform.clone()), platform, holds_a: false }
    }

    /// What is held depends only on the number of the next frame.
    fn tick(&mut self) {
        let holds_a = self.session.frame() % 7 < 3;
        match (std::mem::replace(&mut self.holds_a, holds_a), holds_a) {
            (false, true) => self.session.press(Key::Z, Control::A),
            (true, false) => self.session.release(Key::Z),
            _ => {}
        }
        self.platform.advance(self.pacer.next_tick().saturating_sub(self.platform.elapsed()));
        for deadline in self.pacer.due_ticks() {
            self.session.tick(&deadline);
        }
    }

    fn step(&mut self, step: DebugStep) {
        self.session.debug_step(step);
        for _ in 0..FRAMES {
            if self.session.debug_progress().is_some() {
                self.tick();
            }
        }
    }

    fn shown(&self) -> (Option<(u64, u64)>, String) {
        (self.session.debug_position(), state(self.session.shown_machine()))
    }

    /// The replay of the run so far, and the state that it has led to.
    fn outcome(&self) -> String {
        let timeline = self.session.timeline();
        let log = timeline.log();
        let inputs = Vec::from_iter((0..log.frames()).map(|frame| log.input(frame)));
        format!("{inputs:?}\n{} events\n{}", log.events().len(), state(timeline.machine()))
    }
}

fn program(seed: u64) -> String {
    if seed.is_multiple_of(3) { GAME.into() } else { generator::program(seed) }
}

#[test]
fn random_breakpoints_and_steps_give_the_same_run_as_none() {
    let mut pauses = 0;
    for seed in seeds(24) {
        let program = program(seed);
        let mut random = Random::seed_from_u64(seed);
        let mut debugged = Player::start(&program);
        for _ in 0..40 {
            let line = random.random_range(0..program.lines().count());
            let condition = ["", "", "RND(2)", "NOISY()", "1/0"].choose(&mut random).unwrap();
            match random.random_range(0..10) {
                0 | 1 => debugged.session.set_breakpoint("game.prg", line, condition),
                2 => debugged.session.remove_breakpoint("game.prg", line),
                3..6 => {
                    debugged.session.control(TransportCommand::Play);
                    debugged.tick();
                    debugged.tick();
                }
                _ => debugged.step(*STEPS.choose(&mut random).unwrap()),
            }
            pauses += u32::from(debugged.session.debug_position().is_some());
        }

        let mut plain = Player::start(&program);
        for _ in 0..debugged.session.frame() {
            plain.tick();
        }
        assert_eq!(debugged.outcome(), plain.outcome(), "seed {seed}\n{program}");
    }
    assert!(pauses > 100, "only {pauses} pauses");
}

#[test]
fn a_step_back_undoes_a_step() {
    let mut steps_across_frames = 0;
    for seed in seeds(40) {
        let program = program(seed);
        let mut random = Random::seed_from_u64(seed);
        let mut player = Player::start(&program);
        player.step(DebugStep::Into);
        for _ in 0..40 {
            let before = player.shown();
            let Some((frame, _)) = before.0 else { break };
            player.step(DebugStep::Into);
            let after = player.shown();
            assert_ne!(after.0, before.0, "seed {seed}\n{program}");
            steps_across_frames += u32::from(after.0.is_some_and(|(later, _)| later > frame));
            player.step(DebugStep::Back);
            assert_eq!(player.shown(), before, "seed {seed}\n{program}");
            player.step(DebugStep::Into);
            assert_eq!(player.shown(), after, "seed {seed}\n{program}");
            player.step(*[DebugStep::Into, DebugStep::Over].choose(&mut random).unwrap());
        }
    }
    assert!(steps_across_frames > 10, "only {steps_across_frames} steps crossed a frame");
}

#[test]
fn the_first_answer_is_the_last_change_of_a_global_that_changed_for_one_frame() {
    for seed in seeds(6) {
        let lost_at = Random::seed_from_u64(seed).random_range(1..2800);
        let program = format!("WHILE 1:LIVES=3-(N=={lost_at}):INC N:VSYNC:WEND");
        let mut player = Player::start(&program);
        player.session.pause_after(3000);
        while player.session.frame() < 3000 {
            player.tick();
        }
        let lives = player.session.shown_machine().vm.find_path(0, "LIVES").unwrap();
        player.session.find_last_change(Subject::Variable(lives));
        while player.session.debug_position().is_none() && player.session.debug_progress().is_some()
        {
            player.tick();
        }
        let frame = player.session.debug_position().map(|(frame, _)| frame);
        assert_eq!(frame, Some(lost_at + 1), "{program}");
    }
}
