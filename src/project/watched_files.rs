//! Notices that files have been written, by looking at them. Unlike the system's notifications,
//! that works the same after a rename, on a network share and in a container's mounted folder.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use crate::cart::limits::FILE_BYTES;
use crate::cart::{Folder, Store};
use crate::platform::Metadata;

/// A file must look the same for this long before it is read.
pub const SETTLING: Duration = Duration::from_millis(10);
/// An empty or missing one is probably in the middle of being saved, so it is given longer.
const SETTLING_EMPTY: Duration = Duration::from_millis(1500);
/// Some file systems count time in steps of two seconds, within which a second save can look
/// like the first. So a file is reported again this often, for this long.
const AGAIN_EVERY: Duration = Duration::from_millis(200);
const AGAIN_FOR: Duration = Duration::from_millis(2500);

/// The files that a cart has read, by their paths within it.
#[derive(Default)]
pub struct WatchedFiles {
    /// What each held when it was last read; `None` if it had gone.
    contents: BTreeMap<String, Option<Rc<[u8]>>>,
    sightings: BTreeMap<String, Sighting>,
    /// How each looked when it was last there.
    last_seen: BTreeMap<String, Metadata>,
}

/// How a file has looked since it last changed.
struct Sighting {
    metadata: Option<Metadata>,
    since: Duration,
    next_report: Option<Duration>,
    /// Whether it has been seen to change, and has not been reported since.
    is_settling: bool,
}

impl WatchedFiles {
    pub fn add_files_read(&mut self, store: &Store) {
        for name in store.files_read() {
            self.contents.entry(name).or_insert_with_key(|name| store.bytes(name).ok());
        }
    }

    /// Has these files, which the game has looked for in vain, reported as changed.
    pub fn add_absent(&mut self, names: Vec<String>) {
        for name in names {
            self.contents.entry(name).or_default();
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.contents.keys()
    }

    pub fn contents(&self, name: &str) -> Option<&[u8]> {
        self.contents.get(name)?.as_deref()
    }

    pub fn last_seen(&self, name: &str) -> Option<Metadata> {
        self.last_seen.get(name).copied()
    }

    /// Whether no file has changed so lately that it is still to be reported.
    pub fn are_settled(&self) -> bool {
        self.sightings.values().all(|sighting| sighting.next_report.is_none())
    }

    /// When a file will be worth reading, if it has just been written and is not empty.
    pub fn settles_at(&self, name: &str) -> Option<Duration> {
        let sighting = self.sightings.get(name).filter(|it| it.is_settling)?;
        sighting.next_report.filter(|&due| due == sighting.since + SETTLING)
    }

    /// Whether a file that now looks like this may be in the middle of being saved.
    pub fn is_being_saved(&self, name: &str, metadata: Option<Metadata>) -> bool {
        self.sightings.get(name).is_some_and(|it| it.is_settling || it.metadata != metadata)
    }

    /// Returns whether the file holds something other than it did.
    pub fn read_again(&mut self, folder: &dyn Folder, name: &str) -> bool {
        let bytes = folder.read(name, FILE_BYTES + 1).ok().map(Rc::from);
        let before = self.contents.insert(name.to_owned(), bytes.clone());
        before != Some(bytes)
    }

    /// Notes how a file looks now.
    pub fn look_at(&mut self, name: &str, metadata: Option<Metadata>, now: Duration) {
        if self.sightings.get(name).is_some_and(|it| it.metadata == metadata) {
            return;
        }
        let is_empty = metadata.is_none_or(|metadata| metadata.length == 0);
        let next_report = Some(now + if is_empty { SETTLING_EMPTY } else { SETTLING });
        self.last_seen.extend(metadata.map(|metadata| (name.to_owned(), metadata)));
        let is_settling = self.sightings.contains_key(name);
        let sighting = Sighting { metadata, since: now, next_report, is_settling };
        self.sightings.insert(name.to_owned(), sighting);
    }

    /// Whether a file that has just been looked at is worth reading. It may hold what it did before.
    pub fn take_report(&mut self, name: &str, now: Duration) -> bool {
        let Some(sighting) = self.sightings.get_mut(name) else { return false };
        let is_due = sighting.next_report.is_some_and(|due| due <= now);
        if is_due {
            sighting.is_settling = false;
            sighting.next_report = (now < sighting.since + AGAIN_FOR).then_some(now + AGAIN_EVERY);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::platform::SharedStorage;
    use crate::platform::memory::MemoryStorage;

    #[test]
    fn a_file_is_reported_once_it_has_settled_and_then_left_alone() {
        let storage: SharedStorage = Rc::new(MemoryStorage::default());
        let path = Path::new("/a.prg");
        let mut watched = WatchedFiles::default();
        let mut at = |ms| {
            let now = Duration::from_millis(ms);
            watched.look_at("a.prg", storage.metadata(path).ok(), now);
            watched.take_report("a.prg", now)
        };
        storage.write(path, b"").unwrap();
        assert_eq!([at(0), at(500)], [false, false]);
        storage.write(path, b"A=1").unwrap();
        assert_eq!([at(510), at(530), at(550), at(750)], [false, true, false, true]);
        assert_eq!([at(4000), at(5000)], [true, false]);
    }
}
