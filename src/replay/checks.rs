//! The lines that the recorder adds to a replay: a check each second, and one of the last frame.

use xxhash_rust::xxh3::xxh3_64;

use super::format::{Action, Cue, Directive, Replay, Setting};
use super::picture;
use super::playback::Playback;
use super::sketch::Sketch;
use super::stored_pictures::{MOST_SKETCHES, StoredPictures, every_other};
use crate::cart::{Cart, File, Kind, SlotNumber};
use crate::chips::FRAMES_A_SECOND;

#[derive(Default)]
pub struct Checks {
    lines: Vec<Cue>,
    sketches: Vec<Sketch>,
    /// How often the sketches have been halved. The checks that get one are that much further apart.
    halvings: u32,
}

impl Checks {
    /// To be called after each frame.
    pub fn observe(&mut self, playback: &Playback) {
        if !playback.frame().is_multiple_of(FRAMES_A_SECOND) {
            return;
        }
        let picture = picture::of(&playback.machine);
        let hashes = playback.hashes_with(&picture);
        self.lines.push(Cue::at(playback.frame() - 1, Action::Check { hashes, png: false }));
        let is_new = self.sketches.iter().all(|sketch| sketch.hash != hashes.picture);
        if is_new && self.lines.len().is_multiple_of(1 << self.halvings) {
            self.sketches.push(Sketch::of(&picture, hashes.picture));
        }
        if self.sketches.len() > MOST_SKETCHES {
            self.sketches = every_other(std::mem::take(&mut self.sketches));
            self.halvings += 1;
        }
    }

    /// The lines, and the pictures that are stored beside them.
    pub fn finish(mut self, playback: &Playback, cart: &Cart) -> (Vec<Directive>, StoredPictures) {
        let last = playback.frame() - 1;
        let picture = picture::of(&playback.machine);
        self.lines.pop_if(|check| check.first == last);
        let check = Action::Check { hashes: playback.hashes_with(&picture), png: true };
        self.lines.push(Cue::at(last, check));
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let recorded = Setting::Recorded { version, cart: file_hash(cart, &cart.entry) };
        let others = cart.store.files_read().into_iter().filter(|path| *path != cart.entry);
        let outside = cart.slots_from_outside().map(|(number, _)| slot_label(number));
        let read =
            others.chain(outside).map(|path| Setting::Read { hash: file_hash(cart, &path), path });
        let settings = std::iter::once(recorded).chain(read).map(Directive::Setting);
        let lines = settings.chain(self.lines.into_iter().map(Directive::Cue)).collect();
        (lines, StoredPictures::new(picture, self.sketches))
    }
}

/// Whether a line is one of those that [`Checks::finish`] makes.
pub fn is_recorders(directive: &Directive) -> bool {
    matches!(
        directive,
        Directive::Setting(Setting::Recorded { .. } | Setting::Read { .. })
            | Directive::Cue(Cue { action: Action::Check { .. }, .. })
    )
}

/// The cart's files that differ from when the checks were taken, if the replay has any.
pub fn changed_files(replay: &Replay, cart: &Cart) -> Option<Vec<String>> {
    let mut program = None;
    let mut changed = Vec::new();
    for (_, setting) in replay.settings() {
        match setting {
            Setting::Recorded { cart, .. } => program = Some(*cart),
            Setting::Read { path, hash } if *hash != file_hash(cart, path) => {
                changed.push(path.clone())
            }
            _ => {}
        }
    }
    if program? != file_hash(cart, &cart.entry) {
        changed.insert(0, cart.entry.clone());
    }
    Some(changed)
}

/// Hashes what a program would load from the file, so that other line ends or another PNG encoder are no change.
fn file_hash(cart: &Cart, path: &str) -> u32 {
    let file = match cart.slots_from_outside().find(|&(number, _)| slot_label(number) == path) {
        Some((_, slot)) => Ok(File::from_text(Kind::Program, &slot.text())),
        None => cart.store.file(path),
    };
    file.map_or(0, |file| xxh3_64(&file.payload) as u32)
}

/// What a `read` line calls a slot's file that is not in the cart's folder.
fn slot_label(number: SlotNumber) -> String {
    format!("slot {number}")
}

/// The version of egao that took a replay's checks, if it is older than this one.
pub fn older_recorder(replay: &Replay) -> Option<&str> {
    let numbers = |version: &str| -> Vec<u32> {
        version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
    };
    replay.recorded_by().filter(|version| numbers(version) < numbers(env!("CARGO_PKG_VERSION")))
}
