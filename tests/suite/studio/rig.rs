//! The studio on the in-memory platform, driven as a window would drive it.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use egao::Picture;
use egao::chips::sound::Synth;
use egao::platform::memory::{MemoryPlatform, MemoryStorage};
use egao::platform::{App, Area, Chord, Event, MouseButton, Platform, Point, Scaling, Storage};
use egao::project::Project;
use egao::session::Session;
use egao::studio::Studio;

const WORKING_FOLDER: &str = "/Józef プチコン/my games";
/// A condition that does not hold after this many ticks never will.
const MOST_TICKS: u32 = 3000;

pub struct Rig {
    pub studio: Studio,
    pub platform: Rc<MemoryPlatform>,
    pub storage: Rc<MemoryStorage>,
    pub size: (usize, usize),
}

impl Rig {
    /// Opens the first of the files.
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let storage = Rc::new(MemoryStorage::default());
        for (name, bytes) in files {
            storage.write(&Path::new(WORKING_FOLDER).join(name), bytes).unwrap();
        }
        Self::open(storage, files[0].0)
    }

    pub fn program(text: &str) -> Self {
        Self::new(&[("game.prg", text.as_bytes())])
    }

    pub fn open(storage: Rc<MemoryStorage>, cart: &str) -> Self {
        let platform = MemoryPlatform::new(storage.clone(), WORKING_FOLDER);
        let project = Project::open(platform.clone(), Path::new(cart)).unwrap();
        Self::around(project, platform, storage)
    }

    /// Opens a cart again, as `--write` does.
    pub fn for_writing(self, cart: &str) -> Self {
        drop(self.studio);
        let project = Project::open_for_writing(self.platform.clone(), Path::new(cart)).unwrap();
        Self::around(project, self.platform, self.storage)
    }

    fn around(project: Project, platform: Rc<MemoryPlatform>, storage: Rc<MemoryStorage>) -> Self {
        let studio = Studio::new(Session::new(project));
        let mut rig = Self { size: studio.window_size(), studio, platform, storage };
        rig.ticks(3);
        rig
    }

    /// Another studio on the same files. This one is not told, as if it had been killed.
    pub fn kill_and_open(self, cart: &str) -> Self {
        drop(self.studio);
        Self::open(self.storage, cart)
    }

    pub fn close_and_open(self, cart: &str) -> Self {
        self.studio.close();
        Self::open(self.storage, cart)
    }

    /// A second studio on the same files, while this one lives.
    pub fn beside(&self, cart: &str) -> Self {
        Self::open(self.storage.clone(), cart)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        Path::new(WORKING_FOLDER).join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.storage.write(&self.path(name), bytes.as_ref()).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        self.storage.read(&self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn rename(&self, from: &str, to: &str) {
        self.storage.rename(&self.path(from), &self.path(to));
    }

    /// Every file at or below a path.
    pub fn files_under(&self, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        match self.storage.read(path) {
            Ok(bytes) => vec![(path.to_owned(), bytes)],
            Err(_) => {
                self.storage.paths_in(path).iter().flat_map(|it| self.files_under(it)).collect()
            }
        }
    }

    pub fn exists(&self, name: &str) -> bool {
        self.storage.exists(&self.path(name))
    }

    /// Lets a sixtieth of a second pass, without drawing.
    pub fn update(&mut self) {
        self.platform.advance(self.studio.next_update().saturating_sub(self.platform.elapsed()));
        self.studio.update();
    }

    /// Does what `egao edit` does, and gives the file's path within its cart.
    pub fn edit_alone(&mut self, file: &str) -> anyhow::Result<String> {
        let (project, name) = Project::around(self.platform.clone(), Path::new(file))?;
        self.studio = Studio::new(Session::new(project));
        self.studio.edit(&name)?;
        self.ticks(2);
        Ok(name)
    }

    pub fn ticks(&mut self, count: u64) {
        for _ in 0..count {
            self.update();
            self.studio.draw(self.size, Scaling::ByApp);
        }
    }

    pub fn picture(&mut self) -> &Picture {
        self.studio.draw(self.size, Scaling::ByApp).window
    }

    /// The left samples that are played in so many ticks.
    pub fn listen(&mut self, ticks: u64) -> Vec<f32> {
        let mut synth = Synth::default();
        let mut samples = Vec::new();
        self.platform.sound.take();
        for _ in 0..ticks {
            self.update();
            if let Some(sound) = self.platform.sound.take() {
                samples.extend(synth.render(&sound).map(|[left, _]| left));
            }
        }
        samples
    }

    /// Ticks until the condition holds.
    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        for _ in 0..MOST_TICKS {
            if condition(self) {
                return;
            }
            self.ticks(1);
        }
        panic!("it never happened: {}", self.platform.log.borrow());
    }

    /// Waits for a line of the log that has these words, and takes all that was logged until then.
    #[track_caller]
    pub fn logged(&mut self, words: &str) -> String {
        self.until(|rig| rig.platform.log.borrow().contains(words));
        self.platform.log.take()
    }

    pub fn hold(&mut self, chord: &str) {
        let chord: Chord = chord.parse().unwrap();
        self.studio.handle(Event::KeyDown(chord.into()));
        if chord.pastes() {
            let text = self.platform.clipboard.borrow().clone();
            self.studio.handle(Event::Paste(text));
        }
    }

    pub fn release(&mut self, chord: &str) {
        self.studio.handle(Event::KeyUp(chord.parse::<Chord>().unwrap().key));
    }

    /// Taps each of the chords, with a tick after each.
    pub fn press(&mut self, chords: &str) {
        for chord in chords.split(' ') {
            self.hold(chord);
            self.release(chord);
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

    #[track_caller]
    pub fn widget(&mut self, name: &str) -> Area {
        self.picture();
        self.studio.widget(name).unwrap_or_else(|| panic!("there is no widget {name}"))
    }

    /// The text that a widget or a whole pane shows.
    #[track_caller]
    pub fn shown(&mut self, name: &str) -> String {
        let area = self.widget(name);
        self.studio.text_in(area)
    }

    pub fn press_at(&mut self, point: Point) {
        self.studio.handle(Event::PointerMove(point));
        self.studio.handle(Event::PointerDown(MouseButton::Left, Default::default()));
    }

    pub fn release_at(&mut self, point: Point) {
        self.studio.handle(Event::PointerMove(point));
        self.studio.handle(Event::PointerUp(MouseButton::Left));
        self.ticks(1);
    }

    pub fn click_at(&mut self, point: Point) {
        self.press_at(point);
        self.release_at(point);
    }

    #[track_caller]
    pub fn click(&mut self, widget: &str) {
        let middle = self.widget(widget).middle();
        self.click_at(middle);
    }

    /// Where a pixel of the upper screen is in the window.
    pub fn game_point(&mut self, (x, y): Point) -> Point {
        let screen = self.widget("game/upper screen");
        let zoom = screen.width / 400;
        (screen.x + x * zoom, screen.y + y * zoom)
    }

    /// Where a cell of the editor's text is, while that is not scrolled and has under 1,000 lines.
    pub fn text_point(&mut self, line: i32, column: i32) -> Point {
        let text = self.widget("editor/text");
        (text.x + (5 + column) * 8 + 2, text.y + line * 18 + 12)
    }

    pub fn value(&mut self, expression: &str) -> String {
        self.studio.session().evaluate(expression).unwrap()
    }

    pub fn number(&mut self, expression: &str) -> i64 {
        self.value(expression).parse().unwrap()
    }

    pub fn frame(&mut self) -> u64 {
        self.studio.session().frame()
    }

    /// The editor's text of a file.
    pub fn text_of(&mut self, file: &str) -> String {
        self.studio.session().project().text(file).unwrap()
    }

    pub fn text(&mut self) -> String {
        self.text_of("game.prg")
    }
}
