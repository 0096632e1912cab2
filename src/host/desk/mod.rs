//! The studio's host on a desktop: folders, the terminal, the clock, the speaker and the clipboard.

mod exports;
mod recovery;
mod saving;
mod shelf;
mod watch;

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::audio::Speaker;
use super::carts::Place;
use super::disk::write_atomically;
use super::launch::Launch;
use super::saver::Saver;
use super::saves::SaveLayer;
use super::terminal;
use crate::cart::{Cart, Files, MemoryFolder, plain};
use crate::chips::sound::Sound;
use crate::machine::{Machine, Setup};
use crate::replay::Timeline;
use crate::studio::editor::{Clipboard, Draft};
use crate::studio::settings::Settings;
use crate::studio::{Export, Game, Host, Listing, Notice, Request, Tone};
use exports::Job;
use recovery::{Copies, RecoveryCopy};
use watch::Watcher;

const SETTINGS: &str = "settings.toml";

/// Fills a new folder with a small working game.
pub type MakeStarter = fn(&Path) -> Result<()>;
type FrameHook<'a> = Box<dyn FnMut(&Machine) + 'a>;

pub struct Desk<'a> {
    /// Where new carts, replays and pictures go.
    working: PathBuf,
    /// The per-user folder.
    home: PathBuf,
    make_starter: MakeStarter,
    /// Where the present cart is, unless it has never been saved, and the program asked for in it.
    place: Option<Place>,
    entry: Option<String>,
    saver: Option<Saver>,
    /// What a restart keeps, because the command line asked for it.
    pub fixed_seed: Option<u32>,
    pub fixed_speed: Option<crate::cart::Speed>,
    /// When the window's frame is over.
    pub deadline: Instant,
    pub on_frame: FrameHook<'a>,
    /// Where what PRINT writes is copied to.
    pub print: fn(&str),
    /// All that would have gone to the terminal, if it is to be kept from there.
    pub transcript: Option<String>,
    notices: Vec<Notice>,
    watcher: Watcher,
    jobs: VecDeque<Job>,
    /// The recovery copy of each file that has unsaved text.
    copies: BTreeMap<String, RecoveryCopy>,
    speaker: Option<Speaker>,
    /// On Linux, copied text lasts only as long as this does.
    clipboard: Option<arboard::Clipboard>,
    /// What was last copied, for where the system has no clipboard.
    copied: String,
}

impl Desk<'_> {
    /// With no devices.
    pub fn new(working: &Path, home: &Path, make_starter: MakeStarter) -> Self {
        Self {
            working: working.into(),
            home: home.into(),
            make_starter,
            place: None,
            entry: None,
            saver: None,
            fixed_seed: None,
            fixed_speed: None,
            deadline: Instant::now(),
            on_frame: Box::new(|_| ()),
            print: |_| (),
            transcript: None,
            notices: Vec::new(),
            watcher: Watcher::default(),
            jobs: VecDeque::new(),
            copies: BTreeMap::new(),
            speaker: None,
            clipboard: None,
            copied: String::new(),
        }
    }

    pub fn connect_devices(&mut self) {
        self.speaker = Some(Speaker::open());
        self.clipboard = arboard::Clipboard::new().ok();
    }

    /// A file with a mistake is told of and left alone. A missing one is written, to show the choices.
    pub fn settings(&mut self) -> Settings {
        let path = self.home.join(SETTINGS);
        if path.symlink_metadata().is_err() {
            // Nothing depends on the file being there.
            let _ = write_atomically(&path, Settings::template().as_bytes());
            return Settings::default();
        }
        let text =
            fs::read(&path).map_err(anyhow::Error::from).and_then(|it| plain::decode_text(&it));
        let settings =
            text.map_err(|error| format!(" {error}")).and_then(|it| Settings::parse(&it));
        settings.unwrap_or_else(|error| {
            self.say(Tone::Bad, format!("{}:{error}. The defaults are used.", path.display()));
            Settings::default()
        })
    }

    /// Makes this the present cart. What it saves is kept only if `saver` is given.
    pub fn adopt(&mut self, launch: Launch, saver: Option<Saver>) -> Game {
        let Launch { place, entry, cart, setup } = launch;
        (self.place, self.entry, self.saver) = (Some(place), entry, saver);
        Game { cart, setup }
    }

    pub fn user_saver(&self, place: &Place) -> Saver {
        Saver::to_layer(SaveLayer::under(&self.home, place))
    }

    pub fn launch_of(&self, game: &Game) -> Result<Launch> {
        let place = self.place.clone().context("the program has no file yet: save it first")?;
        let Game { cart, setup } = game.clone();
        Ok(Launch { place, entry: self.entry.clone(), cart, setup })
    }

    pub fn say(&mut self, tone: Tone, text: String) {
        self.notices.push(Notice::new(tone, text));
    }

    fn report(&mut self, outcome: Result<()>) {
        outcome.unwrap_or_else(|error| self.say(Tone::Bad, format!("{error:#}")));
    }

    /// A path as someone in the working folder would give it.
    fn shown<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.working).unwrap_or(path)
    }

    fn blank(&mut self) -> Result<Game> {
        let name = saving::unused_name(&self.working, "untitled", ".prg");
        let folder = MemoryFolder::from_iter([(name.clone(), Vec::new())]);
        let cart = Cart::open_file("", Rc::new(folder), &name)?;
        (self.place, self.entry, self.saver) = (None, None, None);
        Ok(Game { cart, setup: Setup { dialogs_answer_yes: false, ..Setup::default() } })
    }

    /// A program of the present cart or else of the working folder, or a bundled cart.
    fn sibling(&self, name: &str) -> Result<(Place, Option<String>)> {
        let here = self.place.clone().unwrap_or(Place::Folder(self.working.clone()));
        match here.open(Some(name)) {
            Ok(cart) => Ok(match cart.store.disk_path(&cart.entry) {
                Some(path) => (Place::Program(path), None),
                None => (here, Some(cart.entry)),
            }),
            Err(error) => {
                Ok((shelf::find(&self.working, &name.to_lowercase()).map_err(|_| error)?, None))
            }
        }
    }

    fn copies_of(&self, name: &str) -> Copies {
        let folder = match &self.place {
            Some(place) => {
                place.root().map_or_else(|| Path::new("bundled").join(place.name()), Into::into)
            }
            None => self.working.clone(),
        };
        Copies::of(&self.home, &folder.join(name))
    }

    fn write_copy(&mut self, name: &str, draft: &Draft) -> Result<()> {
        let copy = self.copies.remove(name).map_or_else(|| self.copies_of(name).unused(), Ok)?;
        self.copies.entry(name.into()).or_insert(copy).write(draft)
    }
}

impl Clipboard for Desk<'_> {
    fn copy(&mut self, text: String) {
        self.clipboard.take_if(|clipboard| clipboard.set_text(&text).is_err());
        self.copied = text;
    }

    fn paste(&mut self) -> String {
        self.clipboard.as_mut().map_or(self.copied.clone(), |it| it.get_text().unwrap_or_default())
    }
}

impl Host for Desk<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    fn tell(&mut self, text: &str) {
        match &mut self.transcript {
            Some(transcript) => *transcript += &format!("{text}\n"),
            None => terminal::notice(text),
        }
    }

    fn print(&mut self, text: &str) {
        if !text.is_empty() {
            (self.print)(text);
        }
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        if let Some(text) = self.speaker.as_mut().and_then(Speaker::take_notice) {
            self.say(Tone::Plain, text);
        }
        std::mem::take(&mut self.notices)
    }

    fn settings_path(&self) -> String {
        self.home.join(SETTINGS).display().to_string()
    }

    fn play(&mut self, sound: &Sound, volume: i32) {
        if let Some(speaker) = &mut self.speaker {
            // Loudness is heard roughly as the square root of the amplitude.
            speaker.set_volume((volume * volume) as f32 / 10_000.0);
            speaker.play(sound);
        }
    }

    fn shelf(&mut self) -> Vec<Listing> {
        shelf::list(&self.working)
    }

    fn preview(&mut self, listing: &Listing) -> Option<Cart> {
        shelf::place_of(&self.working, listing).ok()?.open(None).ok()
    }

    fn open(&mut self, request: Request) -> Result<Game> {
        let (place, entry) = match (request, &self.place) {
            (Request::Blank, _) => {
                self.copies.clear();
                return self.blank();
            }
            (Request::Again, None) => return self.blank(),
            (Request::Again, Some(place)) => (place.clone(), self.entry.clone()),
            (Request::Listed(listing), _) => (shelf::place_of(&self.working, listing)?, None),
            (Request::Created(name), _) => {
                let folder = self.working.join(shelf::fit_name(name)?);
                (self.make_starter)(&folder)?;
                (Place::find(&folder)?, None)
            }
            (Request::Sibling(name), _) => self.sibling(name)?,
        };
        let mut launch = Launch::fresh(place, entry, Some(&self.home))?;
        let mut saver = None;
        if let Request::Again = request {
            saver = self.saver.take();
        } else {
            (self.fixed_seed, self.fixed_speed) = (None, None);
            self.copies.clear();
        }
        launch.setup.seed = self.fixed_seed.unwrap_or(launch.setup.seed);
        launch.setup.speed = self.fixed_speed;
        let saver = saver.unwrap_or_else(|| self.user_saver(&launch.place));
        Ok(self.adopt(launch, Some(saver)))
    }

    fn frame_ran(&mut self, machine: &Machine, before: Option<&Files>) {
        (self.on_frame)(machine);
        self.print(&machine.hardware.printed());
        if let Some((saver, before)) = self.saver.as_mut().zip(before) {
            let outcome = saver.flush(&machine.hardware.files, before).map(drop);
            self.report(outcome);
        }
    }

    fn keep_in_folder(&mut self, files: &Files, before: &Files) -> Result<()> {
        self.save_from_prompt(files, before)
    }

    fn export(&mut self, export: Export, game: &Game, timeline: &Timeline) {
        let outcome = self.start_export(export, game, timeline);
        self.report(outcome);
    }

    fn work(&mut self) -> Option<f32> {
        while self.advance_export() && self.has_time() {}
        self.jobs.front().map(Job::progress)
    }

    fn may_have_changed(&mut self, cart: &Cart, name: &str) -> bool {
        let path = cart.store.disk_path(name);
        path.is_some_and(|path| self.watcher.may_have_changed(&path, Instant::now()))
    }

    fn save(&mut self, cart: &Cart, name: &str, draft: &Draft) -> Result<Option<Cart>> {
        self.save_text(cart, name, draft)
    }

    fn keep_draft(&mut self, name: &str, draft: Option<&Draft>) {
        let outcome = match draft {
            Some(draft) => self.write_copy(name, draft),
            None => self.copies.remove(name).map_or(Ok(()), RecoveryCopy::remove),
        };
        self.report(outcome.context("unsaved text is not safe from a crash"));
    }

    fn kept_draft(&mut self, name: &str) -> Option<Draft> {
        self.copies.remove(name);
        let (copy, draft) = self.copies_of(name).recover()?;
        self.copies.insert(name.into(), copy);
        Some(draft)
    }
}
