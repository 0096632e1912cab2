//! How egao knows a cart again after a move, without writing anything into its folder.
//!
//! A record is the file `carts/ID.toml` in the per-user folder.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::CartLocation;
use super::program_sample::{Likeness, Sample};
use crate::cart::{File, Store};
use crate::platform::{EntryKind, SharedStorage};

const MOST_FORMER_IDENTITIES: usize = 8;
/// The search for a moved folder gives up after looking at this many names.
const MOST_ENTRIES_SEARCHED: usize = 2000;
/// It starts this many folders above the old place at most, and goes this many down from there.
const SEARCH_DEPTH: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CartRecord {
    /// Where the cart's folder, or its packed project, was last seen.
    pub path: String,
    /// What its recovery copies are filed under: its first path, unless another cart has that.
    pub key: String,
    /// Whether its data were copied to a cart that seemed to be this one in a new place.
    pub has_successor: bool,
    pub identity: Identity,
    /// The folders that were at the path before a clone or a backup took their place.
    pub former_identities: Vec<Identity>,
    /// The programs that have been started in it, by their paths within it.
    pub programs: BTreeMap<String, RecordedProgram>,
    /// Those whose place an unrelated text has taken. They were rewritten, or have moved out of sight.
    pub former_programs: BTreeMap<String, RecordedProgram>,
}

/// What the storage tells of a folder that stays the same when it is moved within one disk.
/// The device's number is left out, since that changes from one mounting to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    number: Option<String>,
    created: Option<String>,
}

/// A program as it was when it last started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedProgram {
    sample: Sample,
    /// That of its file, which tells a program that was moved from a copy.
    identity: Identity,
}

impl Identity {
    /// `None` if nothing is at the path.
    pub fn at(storage: &SharedStorage, path: &Path) -> Option<Identity> {
        let metadata = storage.metadata(path).ok()?;
        let created =
            metadata.created.and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        Some(Identity {
            number: metadata.number.map(|number| number.to_string()),
            created: created.map(|age| age.as_nanos().to_string()),
        })
    }

    /// A number alone is soon given to another folder, and copying may keep the time alone.
    pub fn is_unique(&self) -> bool {
        self.number.is_some() && self.created.is_some()
    }

    /// Whether the storage tells nothing.
    pub fn is_unknown(&self) -> bool {
        *self == Identity::default()
    }
}

impl CartRecord {
    pub fn root(&self) -> &Path {
        Path::new(&self.path)
    }

    pub fn is_at(&self, root: &Path) -> bool {
        self.path == root.to_string_lossy()
    }

    /// Whether the same folder is still at the path.
    pub fn is_in_place(&self, storage: &SharedStorage) -> bool {
        Identity::at(storage, self.root()).as_ref() == Some(&self.identity)
    }

    /// Whether a folder is at the path, and has no number that could show it to be another. Its time
    /// of creation cannot show that: Wine gives the time of the folder's last change instead.
    pub fn may_be_in_place(&self, storage: &SharedStorage) -> bool {
        let metadata = storage.metadata(self.root());
        metadata.is_ok_and(|it| it.kind == EntryKind::Folder && it.number.is_none())
    }

    /// The cart is in this folder from now on.
    pub fn move_to(&mut self, root: &Path, identity: Identity) {
        if identity != self.identity && self.identity.is_unique() {
            self.former_identities.insert(0, self.identity.clone());
            self.former_identities.truncate(MOST_FORMER_IDENTITIES);
        }
        self.path = root.to_string_lossy().into();
        self.identity = identity;
        self.has_successor = false;
    }

    /// Notes what the program at a path within the folder is like now.
    pub fn note_program(&mut self, storage: &SharedStorage, path: &str, program: &File) {
        let identity = Identity::at(storage, &self.root().join(path)).unwrap_or_default();
        let recorded = RecordedProgram { sample: Sample::of(program), identity };
        if let Some(old) = self.programs.insert(path.into(), recorded)
            && old.sample.likeness(program) == Likeness::Unrelated
        {
            self.former_programs.insert(path.into(), old);
        }
    }

    /// Whether the very file of a recorded program is in the folder at a path.
    pub fn has_a_file_in(&self, storage: &SharedStorage, folder: &Path) -> bool {
        self.programs.iter().any(|(path, RecordedProgram { identity, .. })| {
            !identity.is_unknown()
                && Identity::at(storage, &folder.join(path)).as_ref() == Some(identity)
        })
    }

    /// Whether a recorded program has been moved into the folder at a path, and not copied there.
    pub fn has_moved_a_program_to(&self, storage: &SharedStorage, folder: &Path) -> bool {
        self.has_a_file_in(storage, folder) && !self.programs_at(storage, folder).is_empty()
    }

    /// Whether a program in the record's folder could have been made by editing a recorded one.
    pub fn may_have_been_rewritten(&self, storage: &SharedStorage) -> bool {
        let Ok(files) = CartLocation::Folder(self.root().into()).store(storage) else {
            return false;
        };
        let programs = files.programs();
        // A folder of pictures has no program, and so no stranger who could get its drafts.
        if programs.is_empty() {
            return true;
        }
        let mut samples = self.programs.values().map(|recorded| &recorded.sample);
        samples.any(|sample| programs.iter().any(|program| sample.may_have_become(program)))
    }

    /// Whether these files have a program that the record's folder once had, and has no longer.
    /// Under another name, it must be unchanged.
    pub fn has_lost_a_program_to(&self, storage: &SharedStorage, files: &Store) -> bool {
        let remaining = self.programs_at(storage, self.root());
        let gone = self.programs.iter().filter(|(path, _)| !remaining.contains(path));
        let programs = files.programs();
        gone.chain(&self.former_programs).any(|(path, RecordedProgram { sample, .. })| {
            let is_like = |file: &File| sample.likeness(file) > Likeness::Unrelated;
            files.file(path).is_ok_and(|file| is_like(&file))
                || programs.iter().any(|file| sample.is_of(file) && is_like(file))
        })
    }

    /// Each recorded program that these files have too, with how alike the two are.
    pub fn programs_in<'a>(
        &'a self,
        files: &'a Store,
    ) -> impl Iterator<Item = (&'a str, Likeness)> {
        self.programs.iter().filter_map(|(path, recorded)| {
            let likeness = recorded.sample.likeness(&files.file(path).ok()?);
            (likeness > Likeness::Unrelated).then_some((path.as_str(), likeness))
        })
    }

    /// The recorded programs that are in the folder or packed project at a path.
    pub fn programs_at(&self, storage: &SharedStorage, root: &Path) -> Vec<String> {
        let location = CartLocation::find(storage, root).ok();
        // A lone program's files are those of the folder around it.
        let location = location.filter(|it| !matches!(it, CartLocation::Program(_)));
        let Some(files) = location.and_then(|it| it.store(storage).ok()) else { return Vec::new() };
        self.programs_in(&files).map(|(path, _)| path.to_owned()).collect()
    }

    /// Whether the folder at a path is the very one that was recorded.
    pub fn has_moved_to(&self, storage: &SharedStorage, root: &Path) -> bool {
        Identity::at(storage, root).as_ref() == Some(&self.identity)
            && !self.identity.is_unknown()
            && (self.identity.is_unique() || !self.programs_at(storage, root).is_empty())
            && !self.is_in_place(storage)
    }

    /// Looks for the moved folder around its old place.
    pub fn search_nearby(&self, storage: &SharedStorage) -> Option<PathBuf> {
        self.find_nearby(storage, |path| self.has_moved_to(storage, path))
    }

    /// The nearest path around the record's own for which `is_wanted` holds.
    pub fn find_nearby(
        &self,
        storage: &SharedStorage,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let mut seen = BTreeSet::new();
        let mut entries_left = MOST_ENTRIES_SEARCHED;
        let remaining = self.root().ancestors().skip(1).filter(|above| storage.exists(above));
        for start in remaining.take(SEARCH_DEPTH) {
            if is_wanted(start) {
                return Some(start.to_owned());
            }
            let mut queue = VecDeque::from([(start.to_owned(), 1)]);
            while let Some((folder, depth)) = queue.pop_front() {
                for (name, kind) in storage.list(&folder).unwrap_or_default() {
                    entries_left = entries_left.checked_sub(1)?;
                    let is_hidden = name.as_encoded_bytes().starts_with(b".");
                    let path = folder.join(name);
                    // What lies in a dot-folder, such as the trash, is not being worked on.
                    if is_hidden || !seen.insert(path.clone()) {
                        continue;
                    }
                    if is_wanted(&path) {
                        return Some(path);
                    }
                    if kind == EntryKind::Folder && depth < SEARCH_DEPTH {
                        queue.push_back((path, depth + 1));
                    }
                }
            }
            seen.insert(start.to_owned());
        }
        None
    }
}
