//! Live edits: what is merged into a running game, what is kept, and what is refused.

mod carts;
mod counts;
mod deaths;
mod generated_games;
mod generated_tables;
mod hardware;
mod map_objects;
mod meanings;
mod passes;
mod position;
mod random_edits;
mod records;
mod refusals;
mod renames;
mod scenes;
mod timeline;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use egao::cart::{Cart, MemoryFolder};
use egao::chips::input::Input;
use egao::live::{Applied, Part, Refusal};
use egao::machine::{Machine, Setup};
use egao::replay::{Placement, Timeline};

use crate::vm_properties::state;

const MAIN: &str = "main.prg";
/// A game loop that does nothing.
const IDLE: &str = "WHILE 1:VSYNC:WEND";

/// A cart that is being played and edited.
pub struct Game {
    files: BTreeMap<String, Vec<u8>>,
    timeline: Timeline,
}

impl Game {
    /// A program that has run three frames.
    pub fn new(text: &str) -> Game {
        Game::with_files(text, &[])
    }

    pub fn with_files(text: &str, others: &[(&str, &[u8])]) -> Game {
        let files = others.iter().copied().chain([(MAIN, text.as_bytes())]);
        let files = files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).collect();
        let timeline = Timeline::new(Machine::new(&cart_of(&files), &Setup::default()));
        let mut game = Game { files, timeline };
        game.run(3);
        game
    }

    pub fn cart(&self) -> Cart {
        cart_of(&self.files)
    }

    pub fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub fn run(&mut self, frames: usize) -> &mut Game {
        self.hold(0, frames)
    }

    pub fn hold(&mut self, buttons: u16, frames: usize) -> &mut Game {
        for _ in 0..frames {
            self.timeline.step(&Input { buttons, ..Input::default() });
        }
        self
    }

    /// Changes a file, and tells the game nothing.
    pub fn rewrite(&mut self, file: &str, old: &str, new: &str) -> &mut Game {
        let text = String::from_utf8_lossy(&self.files[file]).into_owned();
        assert!(text.contains(old), "{old:?} is not in\n{text}");
        self.files.insert(file.into(), text.replacen(old, new, 1).into());
        self
    }

    pub fn replace_file(&mut self, file: &str, bytes: &[u8]) -> &mut Game {
        self.files.insert(file.into(), bytes.into());
        self
    }

    pub fn save(&mut self) -> Result<Applied, Refusal> {
        self.timeline.edit(&self.cart(), Placement::Add)
    }

    fn try_edit(&mut self, old: &str, new: &str) -> Result<Applied, Refusal> {
        self.rewrite(MAIN, old, new).save()
    }

    /// Makes an edit that must be applied.
    #[track_caller]
    fn edit(&mut self, old: &str, new: &str) -> &mut Game {
        let outcome = self.try_edit(old, new);
        let is_whole = outcome.as_ref().is_ok_and(|applied| applied.missed.is_none());
        assert!(is_whole, "{outcome:?} in\n{}", self.text());
        self
    }

    /// Makes an edit that must be refused, and must leave the game as it was.
    #[track_caller]
    fn refusal(&mut self, old: &str, new: &str) -> Refusal {
        let before = state(self.machine());
        let outcome = self.try_edit(old, new);
        assert!(outcome.is_err(), "{outcome:?} in\n{}", self.text());
        assert_eq!(state(self.machine()), before);
        outcome.unwrap_err()
    }

    pub fn replace_all(&mut self, text: &str) -> Result<Applied, Refusal> {
        self.files.insert(MAIN.into(), text.into());
        self.save()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.files[MAIN]).into_owned()
    }

    fn value(&self, expression: &str) -> String {
        crate::programs::value(self.machine(), expression)
    }

    /// Checks conditions that are joined by `&&`, in a game that is still running.
    #[track_caller]
    pub fn expect(&mut self, conditions: &str) -> &mut Game {
        assert!(self.machine().is_running(), "{:?} in\n{}", self.machine().status(), self.text());
        for condition in conditions.split(" && ") {
            let subject = condition.split("==").next().unwrap();
            let holds = self.machine().evaluate(condition).unwrap().is_true;
            assert!(holds, "{condition}, but it is {}, in\n{}", self.value(subject), self.text());
        }
        self
    }
}

fn cart_of(files: &BTreeMap<String, Vec<u8>>) -> Cart {
    let folder =
        MemoryFolder::from_iter(files.iter().map(|(name, bytes)| (&**name, bytes.clone())));
    Cart::open("main", Rc::new(folder), Some(MAIN)).unwrap()
}

fn variables(names: &[&str]) -> Vec<Part> {
    names.iter().map(|&name| Part::Variable(name.into())).collect()
}
