//! Files and folders, wherever a platform keeps them.

use std::any::Any;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

/// The storage of a platform, which everything that reads or writes has a handle to.
pub type SharedStorage = Rc<dyn Storage>;

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// An ordinary file.
    File,
    /// A folder.
    Folder,
    /// A link, a device or a pipe.
    Special,
}

/// What is known of a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    /// What it is. A link is not followed.
    pub kind: EntryKind,
    /// Its size in bytes.
    pub length: u64,
    /// When it was last written, if the storage knows.
    pub modified: Option<SystemTime>,
    /// When it was made, if the storage knows.
    pub created: Option<SystemTime>,
    /// A number that it keeps when it is moved, such as its inode. A later file may get the same.
    pub number: Option<u64>,
    /// Whether the user has marked it as not to be written.
    pub is_read_only: bool,
    /// Whether everyone may read it.
    pub access: Access,
}

/// Whether a write waits until its bytes would survive a power cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// It waits.
    Durable,
    /// It does not, because someone is typing. The bytes still survive the end of the process.
    Quick,
}

/// Who may read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Everyone. A file that is written so keeps the permissions of the one that it replaces.
    Usual,
    /// Not everyone. A file that is written so is for its owner alone.
    Private,
}

/// A claim on a path, which lasts until it is dropped or its process dies.
pub type Lock = Box<dyn Any>;

/// A tree of files. A platform writes the methods that have no body, and the rest are built on those.
pub trait Storage {
    /// A file's first `limit` bytes.
    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;
    /// Whatever happens meanwhile, the path holds the old file or the new one. Missing folders are made.
    fn replace(
        &self,
        path: &Path,
        bytes: &[u8],
        urgency: Urgency,
        access: Access,
    ) -> io::Result<()>;
    /// Deletes a file, or a folder with all that is in it.
    fn delete(&self, path: &Path) -> io::Result<()>;
    /// The names in a folder, in no particular order.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>>;
    /// Looks at what is at a path.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;
    /// The absolute path of something that exists, with no links in it.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;
    /// Claims a path, unless someone else has it.
    fn lock(&self, path: &Path) -> io::Result<Option<Lock>>;

    /// Marks a file as a program, in a storage that has such a mark.
    fn allow_to_run(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Closes a folder, and what lies directly in it, to all but its owner, where that can be done.
    fn make_private(&self, _folder: &Path) {}

    /// Deletes what [`replace`](Self::replace) left in a folder when its process was killed.
    fn clear_unfinished(&self, _folder: &Path) {}

    /// The most bytes that the history of one cart's saved data should take, if room is short.
    fn room_for_history(&self) -> Option<u64> {
        None
    }

    /// Tells this storage from others that have the same paths, where that is likely.
    fn name(&self) -> String {
        String::new()
    }

    /// All of a file.
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.read_up_to(path, usize::MAX).with_context(|| format!("cannot read {}", path.display()))
    }

    /// All of a file, unless it is larger than `limit` bytes.
    fn read_within(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.read_up_to(path, limit + 1)?;
        ensure!(bytes.len() <= limit, "it is larger than {} MB", limit >> 20);
        Ok(bytes)
    }

    /// Writes a file whole or not at all, and waits until it is safe.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_as(path, bytes, Urgency::Durable, Access::Usual)
    }

    /// The same, for its owner alone. Every copy of a user's file is written so.
    fn write_private(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write_as(path, bytes, Urgency::Durable, Access::Private)
    }

    /// [`replace`](Self::replace), with an error that names the path.
    fn write_as(&self, path: &Path, bytes: &[u8], urgency: Urgency, access: Access) -> Result<()> {
        let outcome = self.replace(path, bytes, urgency, access);
        outcome.with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes a file that the user asked for, such as a screenshot. A browser downloads it.
    fn write_output(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes)
    }

    /// Deletes what is at a path, if anything is.
    fn remove(&self, path: &Path) -> Result<()> {
        match self.delete(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
        }
    }

    /// The paths in a folder. One that cannot be read has none.
    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.list(folder).unwrap_or_default();
        entries.into_iter().map(|(name, _)| folder.join(name)).collect()
    }

    /// Whether anything is at a path, even a link to nothing.
    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    /// Whether a path leads to something of this kind, through any links.
    fn leads_to(&self, path: &Path, kind: EntryKind) -> bool {
        let metadata = self.resolve(path).and_then(|real| self.metadata(&real));
        metadata.is_ok_and(|metadata| metadata.kind == kind)
    }

    /// `STEM`, `STEM-2` and so on, with the ending: the first that nothing in the folder is called.
    fn unused_path(&self, folder: &Path, stem: &str, ending: &str) -> PathBuf {
        let numbered = (2..u64::MAX).map(|number| format!("{stem}-{number}{ending}"));
        let names = [format!("{stem}{ending}")].into_iter().chain(numbered);
        names.map(|name| folder.join(name)).find(|path| !self.exists(path)).unwrap_or_default()
    }

    /// Writes a file in a folder, under its name or else a numbered one, and returns its path.
    fn write_new(&self, folder: &Path, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let path = self.unused_path(folder, stem, ending);
        self.write(&path, bytes)?;
        Ok(path)
    }

    /// Fails unless nothing is at the path, or an empty folder.
    fn ensure_unused_folder(&self, folder: &Path) -> Result<()> {
        // `missing/../game` seems not to exist, but leads to `game` once `missing` has been made.
        let mut to_be_made = folder.ancestors().take_while(|above| !self.exists(above));
        let turns_back = to_be_made.any(|part| part.ends_with(".."));
        ensure!(!turns_back, "{} goes through a folder that does not exist", folder.display());
        let is_free = match self.list(folder) {
            Ok(entries) => entries.is_empty(),
            Err(_) => !self.exists(folder) && !folder.as_os_str().is_empty(),
        };
        ensure!(is_free, "{} already exists: choose another name", folder.display());
        Ok(())
    }
}
