//! What a machine reads. Each first answer is remembered, so that a run can be repeated exactly
//! whatever happens to the folder meanwhile.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};

use super::contents::{Contents, Decoding};
use super::file::File;
use super::file_index::{FileIndex, Listed};
use super::folder::Folder;
use super::limits::{FILE_BYTES, MEGABYTE, READ_BYTES};
use super::name::{FileName, Reference, Resource, SYSTEM_FILES, SYSTEM_PROJECT};

/// Saved data, which lies over a folder. `None` is a file that the cart deleted.
pub type Saves = BTreeMap<FileName, Option<File>>;

/// A remembered answer. Its error is kept as text, so that it can be given again.
type Answer<T> = Result<T, String>;

/// A subfolder's names, by their lower case.
type FolderNames = BTreeMap<String, Vec<String>>;

/// A file that one store read, and that a later store finds different.
pub struct ChangedFile {
    pub path: String,
    /// `None` if it could not be read before.
    pub old: Option<Rc<Contents>>,
}

pub struct Store {
    folder: Rc<dyn Folder>,
    /// Texts that stand in for the folder's files.
    edits: BTreeMap<String, Rc<[u8]>>,
    saves: Saves,
    index: OnceCell<FileIndex>,
    project_indices: RefCell<BTreeMap<String, Option<Rc<FileIndex>>>>,
    listings: RefCell<BTreeMap<String, Rc<FolderNames>>>,
    contents: RefCell<BTreeMap<String, Answer<Rc<Contents>>>>,
    bytes_held: Cell<usize>,
    saves_read: RefCell<BTreeSet<FileName>>,
}

impl Store {
    pub fn new(folder: Rc<dyn Folder>) -> Store {
        Store {
            folder,
            edits: BTreeMap::new(),
            saves: Saves::new(),
            index: OnceCell::new(),
            project_indices: RefCell::default(),
            listings: RefCell::default(),
            contents: RefCell::default(),
            bytes_held: Cell::new(0),
            saves_read: RefCell::default(),
        }
    }

    /// A store of the same folder that remembers nothing yet.
    pub(super) fn afresh(&self, saves: Saves, edits: BTreeMap<String, Rc<[u8]>>) -> Store {
        Store { saves, edits, ..Store::new(self.folder.clone()) }
    }

    pub(super) fn edits(&self) -> &BTreeMap<String, Rc<[u8]>> {
        &self.edits
    }

    pub fn folder(&self) -> &dyn Folder {
        &*self.folder
    }

    pub fn index(&self) -> &FileIndex {
        self.index.get_or_init(|| FileIndex::new(self.folder(), ""))
    }

    /// The files of another project of the dump that the cart was opened in.
    pub(super) fn project_index(&self, project: &str) -> Option<Rc<FileIndex>> {
        remember(&self.project_indices, project, || {
            let path = self.folder.other_projects().remove(project)?;
            Some(Rc::new(FileIndex::new(self.folder(), &path)))
        })
    }

    /// Whether a file is there before the run saves anything. A reference to the current project must not name it.
    pub(super) fn has(&self, Reference { project, file, .. }: &Reference) -> bool {
        match project.as_deref() {
            None => self.index().find(file).is_some(),
            Some(SYSTEM_PROJECT) => SYSTEM_FILES.contains(&(file.space, file.name())),
            Some(project) => {
                self.project_index(project).is_some_and(|index| index.find(file).is_some())
            }
        }
    }

    /// The name of the twin that `DAT:` or `TXT:` means, if the file has [one](FileIndex::twin).
    pub(super) fn twin_for(&self, reference: &Reference) -> Option<&FileName> {
        let wants_data = matches!(reference.resource, Some(Resource::Array | Resource::Text));
        wants_data.then(|| self.index().twin(&reference.file))?
    }

    /// A store of the same folder, for a look that does not count among what the run has read.
    pub(super) fn aside(&self) -> Store {
        self.afresh(Saves::new(), self.edits.clone())
    }

    /// The exact path of a file that is given in any letter case, perhaps with backslashes.
    pub fn locate(&self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let mut found = String::new();
        for part in path.split_inclusive('/').filter(|&part| part != "./") {
            let listing = remember(&self.listings, &found, || Rc::new(self.list(&found)));
            let names = listing.get(&part.to_lowercase())?;
            found += names.iter().find(|&name| name == part).or(names.first())?;
        }
        Some(found).filter(|found| !found.is_empty() && !found.ends_with('/'))
    }

    fn list(&self, subfolder: &str) -> FolderNames {
        let mut listing = FolderNames::new();
        for name in self.folder.list(subfolder) {
            listing.entry(name.to_lowercase()).or_default().push(name);
        }
        listing
    }

    /// A file of the folder, byte for byte.
    pub fn bytes(&self, path: &str) -> Result<Rc<[u8]>> {
        Ok(self.contents(path)?.bytes())
    }

    fn contents(&self, path: &str) -> Result<Rc<Contents>> {
        let read = || -> Result<_> {
            let bytes = self.fetch(path)?;
            self.count_bytes(bytes.len())?;
            Ok(Rc::new(Contents::new(bytes)))
        };
        let first_answer = || read().map_err(|error| format!("{path}: {error:#}"));
        remember(&self.contents, path, first_answer).map_err(|cause| anyhow!(cause))
    }

    fn fetch(&self, path: &str) -> Result<Rc<[u8]>> {
        if let Some(edit) = self.edits.get(path) {
            return Ok(edit.clone());
        }
        let bytes = self.folder.read(path, FILE_BYTES + 1)?;
        ensure!(bytes.len() <= FILE_BYTES, "the file is larger than {} MB", FILE_BYTES / MEGABYTE);
        Ok(bytes.into())
    }

    fn count_bytes(&self, bytes: usize) -> Result<()> {
        let total = self.bytes_held.get() + bytes;
        ensure!(total <= READ_BYTES, "one run may read at most {} MB", READ_BYTES / MEGABYTE);
        self.bytes_held.set(total);
        Ok(())
    }

    /// What sort of file is at a path.
    pub fn describe(&self, path: &str) -> Result<Listed> {
        Ok(Listed::new(path, &self.bytes(path)?))
    }

    /// A file of the folder, as SmileBASIC sees it.
    pub fn file(&self, path: &str) -> Result<File> {
        let contents = self.contents(path)?;
        let decode = || {
            let bytes = contents.bytes();
            Listed::new(path, &bytes).decode(&bytes)
        };
        let decode_and_count = || -> Result<_> {
            let file = decode()?;
            self.count_bytes(file.payload.len())?;
            Ok(file)
        };
        let answer = match contents.decoding() {
            Decoding::Done(answer) => answer,
            Decoding::NotKept => decode().map_err(|error| format!("{error:#}")),
            Decoding::NotYet => {
                let answer = decode_and_count().map_err(|error| format!("{error:#}"));
                contents.keep_decoded(answer.clone());
                answer
            }
        };
        answer.map_err(|cause| anyhow!(cause)).with_context(|| path.to_owned())
    }

    /// What the folder itself has under a name, whatever is saved over it.
    pub fn original(&self, name: &FileName) -> Option<Result<File>> {
        self.index().find(name).map(|listed| self.file(&listed.path))
    }

    /// Reads the folder's file before it is saved over, so that a later change to it is noticed.
    pub(super) fn remember_original(&self, name: &FileName) {
        let _ = self.original(name);
    }

    /// Whether the folder has a file under a name that differs from what an earlier store found.
    /// The folder's file then wins over any that was saved.
    pub(super) fn has_changed_since(&self, earlier: &Store, name: &FileName) -> bool {
        let [before, now] = [earlier, self].map(|store| store.original(name)?.ok());
        now.is_some() && now != before
    }

    /// Reads every file that an earlier store has read. It shares the memory of those that are
    /// unchanged, and gives the others.
    pub fn take_over_from(&self, earlier: &Store) -> Vec<ChangedFile> {
        let mut changed = Vec::new();
        for path in earlier.files_read() {
            match (earlier.contents(&path).ok(), self.contents(&path).ok()) {
                (Some(old), Some(new)) if Rc::ptr_eq(&old, &new) || old.bytes() == new.bytes() => {
                    self.contents.borrow_mut().insert(path, Ok(old));
                }
                (None, None) => {}
                (old, _) => changed.push(ChangedFile { path, old }),
            }
        }
        changed
    }

    /// All the saved data, as at launch.
    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    /// Looks up a saved file for the program, and notes it among [`saves_read`](Self::saves_read).
    pub(super) fn saved(&self, name: &FileName) -> Option<&Option<File>> {
        let saved = self.saves.get(name)?;
        self.saves_read.borrow_mut().insert(name.clone());
        Some(saved)
    }

    /// The saved data on which the run has depended so far: what a replay has to carry.
    pub fn saves_read(&self) -> Saves {
        let read = self.saves_read.borrow();
        read.iter().map(|name| (name.clone(), self.saves[name].clone())).collect()
    }

    /// The paths within the folder of every file read so far: the program, its includes, what it loaded.
    pub fn files_read(&self) -> Vec<String> {
        self.contents.borrow().keys().cloned().collect()
    }

    /// Those of [`files_read`](Self::files_read) that have other contents by now. It reads them all again.
    pub fn files_changed(&self) -> Vec<String> {
        let contents = self.contents.borrow();
        let changed = contents.iter().filter(|(path, first)| {
            self.fetch(path).ok() != first.as_ref().ok().map(|it| it.bytes())
        });
        changed.map(|(path, _)| path.clone()).collect()
    }

    /// Where a file of the folder is on disk. Bundled carts and packed projects have no such place.
    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        self.folder.location().map(|folder| folder.join(path))
    }
}

fn remember<T: Clone>(
    memory: &RefCell<BTreeMap<String, T>>,
    key: &str,
    ask: impl FnOnce() -> T,
) -> T {
    if let Some(answer) = memory.borrow().get(key) {
        return answer.clone();
    }
    let answer = ask();
    memory.borrow_mut().insert(key.into(), answer.clone());
    answer
}
