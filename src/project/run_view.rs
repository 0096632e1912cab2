//! A cart's folder as one run sees it: wherever it has been moved to, and without the run's own writes.
//!
//! The machine remembers what it has saved. If it found the same in the folder too, that would look
//! like an edit, and a replay on new code would start from the run's result.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::CartLocation;
use super::document::fingerprint;
use crate::cart::FileName;
use crate::platform::{Access, EntryKind, Lock, Metadata, SharedStorage, Storage, Urgency};

/// A storage that can only be read.
pub struct RunView {
    storage: SharedStorage,
    /// The folder's path when the run began, by which the run goes on asking.
    first_root: Option<PathBuf>,
    /// Where the folder is now. `None` while it is lost.
    root: RefCell<Option<PathBuf>>,
    /// By their paths within the folder.
    own_writes: RefCell<BTreeMap<PathBuf, OwnWrite>>,
    names_written: RefCell<BTreeSet<FileName>>,
}

/// A file as it was on disk.
pub struct Original {
    pub bytes: Vec<u8>,
    pub metadata: Metadata,
}

struct OwnWrite {
    before: Option<Original>,
    /// The fingerprint of what the run left there. If the file holds anything else, that is an edit.
    after: Option<u64>,
}

impl RunView {
    pub fn new(storage: &SharedStorage, location: &CartLocation) -> Rc<Self> {
        let root = location.writable_folder().map(Path::to_owned);
        Rc::new(Self {
            storage: storage.clone(),
            first_root: root.clone(),
            root: RefCell::new(root),
            own_writes: RefCell::default(),
            names_written: RefCell::default(),
        })
    }

    pub fn as_storage(self: &Rc<Self>) -> SharedStorage {
        self.clone()
    }

    pub fn root(&self) -> Option<PathBuf> {
        self.root.borrow().clone()
    }

    pub fn set_root(&self, root: Option<&Path>) {
        self.root.replace(root.map(Path::to_owned));
    }

    /// Hides that the run has written or deleted the file at a path within the folder.
    pub fn hide_write(
        &self,
        name: &FileName,
        path: &str,
        before: Option<Original>,
        after: Option<&[u8]>,
    ) {
        let mut own_writes = self.own_writes.borrow_mut();
        let replaced = before.as_ref().map(|before| fingerprint(&before.bytes));
        let before = match own_writes.remove(Path::new(path)) {
            Some(earlier) if earlier.after == replaced => earlier.before,
            _ => before,
        };
        own_writes.insert(path.into(), OwnWrite { before, after: after.map(fingerprint) });
        self.names_written.borrow_mut().insert(name.clone());
    }

    /// Stops hiding a file, because the user has saved it.
    pub fn reveal(&self, path: &str) {
        self.own_writes.borrow_mut().remove(Path::new(path));
    }

    pub fn hides(&self, path: &str) -> bool {
        self.own_writes.borrow().contains_key(Path::new(path))
    }

    pub fn has_written(&self, name: &FileName) -> bool {
        self.names_written.borrow().contains(name)
    }

    pub fn names_written(&self) -> BTreeSet<FileName> {
        self.names_written.borrow().clone()
    }

    fn within<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        path.strip_prefix(self.first_root.as_ref()?).ok()
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        match self.within(path) {
            Some(within) => Ok(self.root().ok_or(ErrorKind::NotFound)?.join(within)),
            None => Ok(path.to_owned()),
        }
    }

    /// Answers from the file as it was before, if the run's own write is what is there now.
    fn hidden<T>(&self, path: &Path, answer: impl Fn(&Original) -> T) -> Option<io::Result<T>> {
        let own_writes = self.own_writes.borrow();
        let write = own_writes.get(self.within(path)?)?;
        let now = self.storage.read(&self.real_path(path).ok()?).ok();
        let is_own = now.map(|bytes| fingerprint(&bytes)) == write.after;
        is_own.then(|| write.before.as_ref().map(answer).ok_or(ErrorKind::NotFound.into()))
    }
}

impl Storage for RunView {
    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let hidden = self.hidden(path, |old| old.bytes[..limit.min(old.bytes.len())].to_vec());
        hidden.unwrap_or_else(|| self.storage.read_up_to(&self.real_path(path)?, limit))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let mut entries = BTreeMap::from_iter(self.storage.list(&self.real_path(folder)?)?);
        let own_writes = self.own_writes.borrow();
        let written_here = own_writes.keys().filter(|path| path.parent() == self.within(folder));
        for name in written_here.filter_map(|path| path.file_name()) {
            match self.hidden(&folder.join(name), |old| old.metadata.kind) {
                Some(Ok(kind)) => entries.insert(name.to_owned(), kind),
                Some(Err(_)) => entries.remove(name),
                None => continue,
            };
        }
        Ok(entries.into_iter().collect())
    }

    /// This is asked in every frame, so a file that is there is described as it is, without a read.
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let real = self.storage.metadata(&self.real_path(path)?);
        real.or_else(|error| self.hidden(path, |old| old.metadata).unwrap_or(Err(error)))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.storage.resolve(&self.real_path(path)?)
    }

    fn replace(&self, _: &Path, _: &[u8], _: Urgency, _: Access) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn delete(&self, _: &Path) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn lock(&self, _: &Path) -> io::Result<Option<Lock>> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }
}
