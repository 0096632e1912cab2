//! Live editing: from a save to the changed frame, and a key in a very long text.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use egao::chips::controls::{A, LEFT, RIGHT};
use egao::chips::input::Input;
use egao::machine::Machine;
use egao::platform::desktop::Desktop;
use egao::platform::{App, Event, Modifiers, MouseButton, Point, Scaling};
use egao::project::Project;
use egao::replay::{Log, Timeline};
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

    pub fn playing(program: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("game.prg");
        std::fs::write(&path, program).unwrap();
        Self::open(folder, &path, 0, |_| Log::default()).played_on()
    }

    fn played_on(mut self) -> Self {
        self.studio.session().control(TransportCommand::Play);
        self.wait_a_second();
        self
    }

    /// Lets the window run for as long as a person takes to reach for the keys.
    pub fn wait_a_second(&mut self) {
        for _ in 0..60 {
            self.wait_for_tick();
            self.frame();
        }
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

    pub fn wait_for_tick(&mut self) {
        self.studio.wait(&|time| self.desktop.sleep_until(time));
    }

    /// Returns the window's first pixel.
    pub fn frame(&mut self) -> u32 {
        self.studio.update();
        self.studio.draw((1200, 720), Scaling::ByApp).window.pixels[0]
    }
}

/// A cart of so many lines, whose set-up makes the backdrop this colour.
pub fn cart(lines: usize, colour: usize) -> String {
    format!("BACKCOLOR {colour}\nWHILE 1\n  X=STEP0(X,1)\n  VSYNC\nWEND\n{}", defs(lines - 5))
}

fn defs(lines: usize) -> String {
    let def = |n| {
        format!("DEF STEP{n}(A,B)\n  VAR C=A*{n}+SIN(B)\n  IF C>9 THEN C=C/2\n  RETURN C\nEND\n")
    };
    (0..lines / 5).map(def).collect()
}

/// Plays a machine for so many frames, with A held in most of them, and weaves from side to side.
pub fn firing(frames: u64) -> impl FnOnce(Machine) -> Log {
    move |machine| {
        let mut timeline = Timeline::new(machine);
        for frame in 0..frames {
            let fire = if frame % 30 > 5 { A } else { 0 };
            let buttons = fire | if frame % 20 < 10 { LEFT } else { RIGHT };
            timeline.step(&Input { buttons, ..Input::default() });
        }
        timeline.log().clone()
    }
}

pub fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, worst] =
        [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64() * 1e3);
    println!("{what}: median {median:.1} ms, worst {worst:.1} ms");
}

pub fn run() {
    save_to_frame("10 s into play", 600);
    save_to_frame("an hour into play", 216_000);
    key_to_frame();
}

/// Copies the shooter's programs to a folder, and returns how many lines they have.
fn copy_shooter(folder: &Path) -> usize {
    let shooter = Path::new(env!("CARGO_MANIFEST_DIR")).join("carts/shooter");
    let paths = shooter.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let copy = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::write(folder.join(path.file_name().unwrap()), &text).unwrap();
        text.lines().count()
    };
    paths.filter(|path| path.is_file()).map(copy).sum()
}

/// The game is the shooter, with DEFs added to make 5,000 lines. Each save changes a number that
/// set-up reads, so that set-up must run again.
fn save_to_frame(when: &str, frames: u64) {
    let folder = TempDir::new().unwrap();
    let padding = defs(5000 - copy_shooter(folder.path()));
    let main = folder.path().join("shooter.prg");
    let original = std::fs::read_to_string(&main).unwrap();
    let version = |number: usize| {
        let set_up = format!("VAR EDITED={number}\nVAR DERIVED=-EDITED\nACLS\n");
        original.replacen("ACLS\n", &set_up, 1) + &padding
    };
    std::fs::write(&main, version(0)).unwrap();
    let mut bench = Bench::open(folder, &main, frames, firing(frames)).played_on();
    // The saves come from another thread, at moments that are spread over a frame.
    let save = |number: usize| {
        let (text, path) = (version(number), main.clone());
        bench.wait_a_second();
        let editor = std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(number as u64));
            let start = Instant::now();
            std::fs::write(path, text).unwrap();
            start
        });
        while bench.studio.session().evaluate("-DERIVED").unwrap() != number.to_string() {
            bench.wait_for_tick();
            bench.frame();
        }
        editor.join().unwrap().elapsed()
    };
    let mut times = Vec::from_iter((1..=17).map(save));
    // The first save needs set-up to have been observed, which later ones never do.
    let first = times.remove(0).as_secs_f64() * 1e3;
    println!("save to changed frame, 5,000 lines, {when}: the first {first:.1} ms");
    report("  the later ones", times);
}

fn key_to_frame() {
    let one_line = format!("'{}", "x".repeat(1_000_000));
    for (shape, text) in [("many lines", cart(66_500, 0)), ("one line", one_line)] {
        let mut bench = Bench::playing(&text);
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
