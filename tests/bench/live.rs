//! Live editing: from a save to the changed frame, and a key in a very long text.

use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use egao::machine::Machine;
use egao::platform::desktop::Desktop;
use egao::platform::{App, Event, Modifiers, MouseButton, Platform, Point, Scaling};
use egao::project::Project;
use egao::replay::Log;
use egao::session::{InputSource, Pacer, Session, TransportCommand};
use egao::studio::Studio;
use tempfile::TempDir;

/// The studio on real files and the real clock, with no window.
pub struct Bench {
    pub studio: Studio,
    desktop: Rc<Desktop>,
    folder: TempDir,
}

impl Bench {
    pub fn press_at(&mut self, point: Point) {
        self.studio.handle(Event::PointerMove(point));
        self.studio.handle(Event::PointerDown(MouseButton::Left, Modifiers::default()));
    }

    /// The program has run this many frames already.
    pub fn playing(program: &str, frames: u64) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("game.prg");
        std::fs::write(&path, program).unwrap();
        let mut bench = Self::open(folder, &path, frames, |_| Log::default());
        bench.studio.session().control(TransportCommand::Play);
        for _ in 0..3 {
            bench.wait_for_tick();
            bench.frame();
        }
        bench
    }

    /// A bundled cart, paused so many frames into the log that `play` makes.
    #[cfg(feature = "desktop")]
    pub fn paused_in(cart: &str, frames: u64, play: impl FnOnce(Machine) -> Log) -> Self {
        Self::open(TempDir::new().unwrap(), Path::new(cart), frames, play)
    }

    fn open(folder: TempDir, cart: &Path, frames: u64, play: impl FnOnce(Machine) -> Log) -> Self {
        let desktop = Rc::new(Desktop::default().with_user_folder(folder.path().join("user")));
        let mut session = Session::new(Project::open(desktop.clone(), cart).unwrap());
        session.play_log(play(session.timeline().machine().clone()));
        session.control(TransportCommand::TakeInputFrom(InputSource::Player));
        let mut pacer = Pacer::new(desktop.clone());
        session.pause_after(frames);
        while session.frame() < frames {
            for deadline in pacer.due_ticks() {
                session.tick(&deadline);
            }
        }
        Self { studio: Studio::new(session), desktop, folder }
    }

    /// Writes a file of the cart.
    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    pub fn wait_for_tick(&self) {
        std::thread::sleep(self.studio.next_update().saturating_sub(self.desktop.elapsed()));
    }

    /// Returns the window's first pixel.
    pub fn frame(&mut self) -> u32 {
        self.studio.update();
        self.studio.draw((1200, 720), Scaling::ByApp).window.pixels[0]
    }
}

/// A cart of so many lines, whose set-up makes the backdrop this colour.
pub fn cart(lines: usize, colour: usize) -> String {
    let routine = |n| {
        format!("DEF STEP{n}(A,B)\n  VAR C=A*{n}+SIN(B)\n  IF C>9 THEN C=C/2\n  RETURN C\nEND\n")
    };
    let routines: String = (0..lines / 5 - 1).map(routine).collect();
    format!("BACKCOLOR {colour}\nWHILE 1\n  X=STEP0(X,1)\n  VSYNC\nWEND\n{routines}")
}

pub fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, worst] =
        [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64() * 1e3);
    println!("{what}: median {median:.1} ms, worst {worst:.1} ms");
}

pub fn run() {
    save_to_frame("at the start", 0);
    save_to_frame("an hour into play", 216_000);
    key_to_frame();
}

fn save_to_frame(when: &str, frames: u64) {
    let mut bench = Bench::playing(&cart(5000, 0), frames);
    // Each save has just missed a tick.
    let save = |colour: usize| {
        let text = cart(5000, colour);
        let start = Instant::now();
        std::fs::write(bench.folder.path().join("game.prg"), text).unwrap();
        loop {
            bench.wait_for_tick();
            if bench.frame() == colour as u32 {
                return start.elapsed();
            }
        }
    };
    report(&format!("save to changed frame, 5,000 lines, {when}"), (1..=20).map(save).collect());
}

fn key_to_frame() {
    let one_line = format!("'{}", "x".repeat(1_000_000));
    for (shape, text) in [("many lines", cart(66_500, 0)), ("one line", one_line)] {
        let mut bench = Bench::playing(&text, 0);
        for chord in ["F2", "Ctrl+End"] {
            bench.studio.handle(Event::KeyDown(chord.parse().unwrap()));
            bench.wait_for_tick();
            bench.frame();
        }
        let type_one = |character: char| {
            bench.wait_for_tick();
            let start = Instant::now();
            bench.studio.handle(Event::Text(character));
            bench.frame();
            start.elapsed()
        };
        let times =
            "IF STEP12(A,B)>1 THEN PRINT X:".chars().cycle().take(300).map(type_one).collect();
        report(&format!("key to drawn frame, {} characters in {shape}", text.len()), times);
    }
}
