//! What a machine reads. Each first answer is remembered, so that a run can be repeated exactly
//! whatever happens to the folder meanwhile.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::contents::{Contents, Decoded};
use super::file::{File, Kind};
use super::file_index::{FileIndex, Form, Listed, has_extension, is_hidden};
use super::folder::Folder;
use super::limits::{FILE_BYTES, MEGABYTE, READ_BYTES};
use super::name::{FileName, Reference, SYSTEM_FILES, SYSTEM_PROJECT};
use super::tiled::PART_EXTENSIONS;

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
    /// By each subfolder's exact path.
    asset_indices: RefCell<BTreeMap<String, Rc<FileIndex>>>,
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
            asset_indices: RefCell::default(),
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

    pub fn edits(&self) -> &BTreeMap<String, Rc<[u8]>> {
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

    /// The assets of the subfolder at an exact path.
    pub(super) fn asset_index(&self, subfolder: &str) -> Rc<FileIndex> {
        let index = || Rc::new(FileIndex::of_assets(self.folder(), subfolder));
        remember(&self.asset_indices, subfolder, index)
    }

    /// The file that a reference finds before the run saves anything. A reference to the current
    /// project must not name it.
    pub(super) fn find(&self, reference: &Reference) -> Option<Listed> {
        match reference.project.as_deref().and_then(|it| self.project_index(it)) {
            Some(index) => index.find(&reference.file).cloned(),
            None => self.find_own(reference),
        }
    }

    /// The same, but never in another project of a dump.
    pub(super) fn find_own(&self, reference: &Reference) -> Option<Listed> {
        let name = reference.path();
        if !name.name().contains('/') {
            return self.index().find(&name).cloned();
        }
        let index = self.asset_index(&self.subfolder_of(reference)?);
        let twin = index.twin(&name).filter(|_| reference.wants_data());
        index.find(twin.unwrap_or(&name)).cloned()
    }

    /// Whether [`find`](Self::find) finds a file, or the system's project holds it.
    pub(super) fn has(&self, reference: &Reference) -> bool {
        let file = &reference.file;
        match reference.project.as_deref() {
            Some(SYSTEM_PROJECT) => SYSTEM_FILES.contains(&(file.space, file.name())),
            _ => self.find(reference).is_some(),
        }
    }

    /// The name of the twin that `DAT:` or `TXT:` means, if the file has [one](FileIndex::twin).
    pub(super) fn twin_for(&self, reference: &Reference) -> Option<&FileName> {
        let is_own = reference.project.is_none();
        (is_own && reference.wants_data()).then(|| self.index().twin(&reference.file))?
    }

    /// A store of the same folder, for a look that does not count among what the run has read.
    pub fn aside(&self) -> Store {
        self.afresh(Saves::new(), self.edits.clone())
    }

    /// The same, for a look at the files as they are saved now.
    pub fn aside_from_edits(&self) -> Store {
        Store::new(self.folder.clone())
    }

    /// The exact path of a file that is given in any letter case, perhaps with backslashes.
    pub fn locate(&self, path: &str) -> Option<String> {
        self.locate_entry(path).filter(|found| !found.is_empty() && !found.ends_with('/'))
    }

    /// The same for a file or a subfolder, whose path ends in `/`.
    pub(super) fn locate_entry(&self, path: &str) -> Option<String> {
        let path = path.replace('\\', "/");
        let mut found = String::new();
        for part in path.split_inclusive('/').filter(|&part| part != "./") {
            let listing = remember(&self.listings, &found, || Rc::new(self.list(&found)));
            let names = listing.get(&part.to_lowercase())?;
            found += names.iter().find(|&name| name == part).or(names.first())?;
        }
        Some(found)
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
        let answer = self.decoded(path)?.answer;
        answer.map_err(|cause| anyhow!(cause)).with_context(|| path.to_owned())
    }

    /// Each program of the folder that can be read.
    pub fn programs(&self) -> Vec<File> {
        let programs = self.index().all().iter().filter(|listed| listed.kind == Kind::Program);
        programs.filter_map(|listed| self.file(&listed.path).ok()).collect()
    }

    /// The paths of the tilesets, templates and pictures that the file at a path is made from.
    pub fn parts_of(&self, path: &str) -> Vec<String> {
        let parts = self.decoded(path).map(|decoded| decoded.parts).unwrap_or_default();
        let found = parts.into_iter().filter(|(_, hash)| hash.is_some());
        found.filter_map(|(path, _)| self.locate(&path)).collect()
    }

    fn decoded(&self, path: &str) -> Result<Decoded> {
        let contents = self.contents(path)?;
        // Stores share the contents of a map while they differ in its tileset.
        let hash_of = |part: &str| self.read_part(part).ok().map(|bytes| xxh3_64(&bytes));
        if let Some(decoded) = contents.decoded()
            && decoded.parts.iter().all(|(part, hash)| hash_of(part) == *hash)
        {
            return Ok(decoded);
        }

        let parts = RefCell::new(Vec::new());
        let bytes = contents.bytes();
        let mut answer = Listed::new(path, &bytes).decode_with(&bytes, &|part| {
            parts.borrow_mut().push((part.to_owned(), hash_of(part)));
            self.read_part(part)
        });
        if !contents.is_packed() {
            answer = answer.and_then(|file| self.count_bytes(file.payload.len()).map(|()| file));
        }
        let answer = answer.map_err(|error| format!("{error:#}"));
        let decoded = Decoded { answer, parts: parts.into_inner() };
        contents.keep_decoded(decoded.clone());
        Ok(decoded)
    }

    /// A file that a map refers to.
    fn read_part(&self, path: &str) -> Result<Rc<[u8]>> {
        ensure!(
            has_extension(path, &PART_EXTENSIONS),
            "{path} cannot be part of a map, which uses only Tiled's own files and PNG pictures: save it as one of those"
        );
        ensure!(!is_hidden(path), "{path} is hidden, as names that start with a dot are: move it");
        let exact = self.locate(path);
        // A missing file counts as read too, so that the window notices when it appears.
        let bytes = self.bytes(exact.as_deref().unwrap_or(path));
        ensure!(exact.is_some(), "there is no file {path}: copy it there, and not a link to it");
        bytes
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

    /// Those of [`files_read`](Self::files_read) that are Tiled's maps.
    pub fn maps_read(&self) -> Vec<String> {
        let mut paths = self.files_read();
        paths.retain(|path| Listed::new(path, &[]).form == Form::Map);
        paths
    }

    /// How many [`files_read`](Self::files_read) there are.
    pub(super) fn count_of_files_read(&self) -> usize {
        self.contents.borrow().len()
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
