//! The lines that the recorder adds to a replay: a check each second, and one of the last frame.

use xxhash_rust::xxh3::xxh3_64;

use super::format::{Action, Cue, Directive, Replay, Setting};
use super::picture;
use super::playback::Playback;
use crate::cart::Cart;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::picture::Picture;

#[derive(Default)]
pub struct Checks(Vec<Cue>);

impl Checks {
    /// To be called after each frame.
    pub fn observe(&mut self, playback: &Playback) {
        if playback.frame().is_multiple_of(FRAMES_A_SECOND) {
            let check = Action::Check { hashes: playback.hashes(), png: false };
            self.0.push(Cue::at(playback.frame() - 1, check));
        }
    }

    /// The lines, and the picture that is stored beside them.
    pub fn finish(mut self, playback: &Playback, cart: &Cart) -> (Vec<Directive>, Picture) {
        let last = playback.frame() - 1;
        let picture = picture::of(&playback.machine);
        self.0.pop_if(|check| check.first == last);
        let check = Action::Check { hashes: playback.hashes_with(&picture), png: true };
        self.0.push(Cue::at(last, check));
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let recorded = Setting::Recorded { version, cart: file_hash(cart, &cart.entry) };
        let others = cart.store.files_read().into_iter().filter(|path| *path != cart.entry);
        let read = others.map(|path| Setting::Read { hash: file_hash(cart, &path), path });
        let settings = std::iter::once(recorded).chain(read).map(Directive::Setting);
        (settings.chain(self.0.into_iter().map(Directive::Cue)).collect(), picture)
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
    cart.store.file(path).map_or(0, |file| xxh3_64(&file.payload) as u32)
}
