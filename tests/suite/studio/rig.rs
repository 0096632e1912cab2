//! The studio on real folders, with no window and no devices.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use egao::host::carts::Place;
use egao::host::desk::Desk;
use egao::host::launch::Launch;
use egao::studio::Studio;
use egao::studio::event::{Chord, Event};
use egao::studio::settings::Settings;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Rig {
    pub studio: Studio<Desk<'static>>,
    root: Rc<TempDir>,
}

fn working_folder(root: &Path) -> PathBuf {
    root.canonicalize().unwrap().join("Józef プチコン/my games")
}

impl Rig {
    /// Opens the first of the files.
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let root = TempDir::new().unwrap();
        let folder = working_folder(root.path());
        fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
        Self::open(Rc::new(root), Place::Program(folder.join(files[0].0)))
    }

    pub fn program(text: &str) -> Self {
        Self::new(&[("game.prg", text.as_bytes())])
    }

    fn open(root: Rc<TempDir>, place: Place) -> Self {
        let starter = |folder: &Path| {
            egao::host::disk::write_atomically(&folder.join("main.prg"), b"NEWLY=1")
        };
        let mut desk = Desk::new(&working_folder(root.path()), &root.path().join("home"), starter);
        desk.transcript = Some(String::new());
        let saver = desk.user_saver(&place);
        let (cart, setup) = (place.open(None).unwrap(), Default::default());
        let game = desk.adopt(Launch { place, entry: None, cart, setup }, Some(saver));
        let mut rig = Self { studio: Studio::new(desk, Settings::default(), game), root };
        rig.ticks(3);
        rig
    }

    /// Another studio on the same folders. This one is not told, as if it had been killed.
    pub fn reopen(self, place: Place) -> Self {
        drop(self.studio);
        Self::open(self.root, place)
    }

    /// A second studio on the same folders, while this one lives.
    pub fn beside(&self, place: Place) -> Self {
        Self::open(self.root.clone(), place)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        working_folder(self.root.path()).join(name)
    }

    pub fn ticks(&mut self, count: u64) {
        for _ in 0..count {
            self.studio.host.deadline = Instant::now() + PATIENCE;
            self.studio.tick();
            self.studio.draw(1200, 720);
        }
    }

    /// Ticks until the condition holds.
    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "it never happened: {:?}",
                self.studio.host.transcript
            );
            std::thread::sleep(Duration::from_millis(1));
            self.ticks(1);
        }
    }

    pub fn key(&mut self, chord: &str, down: bool) {
        let chord: Chord = chord.parse().unwrap();
        self.studio.handle(if down {
            Event::KeyDown { chord, repeat: false }
        } else {
            Event::KeyUp(chord.key)
        });
    }

    /// Taps each of the chords, with a tick after each.
    pub fn press(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            self.key(chord, true);
            self.key(chord, false);
            self.ticks(1);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '\n' => self.press("Enter"),
                _ => self.studio.handle(Event::Text(character)),
            }
        }
    }

    pub fn value(&self, expression: &str) -> String {
        self.studio.timeline().machine().evaluate(expression).unwrap().text
    }
}
