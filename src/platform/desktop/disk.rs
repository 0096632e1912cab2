//! The operating system's files.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use atomic_write_file::AtomicWriteFile;

use crate::platform::{EntryKind, Lock, Metadata, SharedStorage, Storage, Urgency};

/// The operating system's files, as a storage.
pub fn disk() -> SharedStorage {
    Rc::new(Disk)
}

struct Disk;

impl Storage for Disk {
    fn read_up_to(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn replace(&self, path: &Path, bytes: &[u8], urgency: Urgency) -> io::Result<()> {
        make_parent(path)?;
        if urgency == Urgency::Quick {
            let fresh = path.with_added_extension("new");
            fs::write(&fresh, bytes)?;
            return fs::rename(&fresh, path);
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    }

    fn delete(&self, path: &Path) -> io::Result<()> {
        let is_folder = path.symlink_metadata()?.is_dir();
        if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let describe =
            |entry: fs::DirEntry| Some((entry.file_name(), kind_of(entry.file_type().ok()?)));
        Ok(fs::read_dir(folder)?.flatten().filter_map(describe).collect())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = path.symlink_metadata()?;
        Ok(Metadata {
            kind: kind_of(metadata.file_type()),
            length: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
            is_read_only: metadata.permissions().readonly(),
        })
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    /// Whoever may read the file may run it.
    #[cfg(unix)]
    fn allow_to_run(&self, path: &Path) -> io::Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
    }

    fn lock(&self, path: &Path) -> io::Result<Option<Lock>> {
        make_parent(path)?;
        let path = path.with_added_extension("lock");
        let file = File::create(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // On a disk that has no locks, a claim that may be shared is better than none.
            _ => Ok(Some(Box::new(LockFile { path, file }))),
        }
    }
}

struct LockFile {
    path: PathBuf,
    file: File,
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm, since its lock ends with the process.
        let _ = fs::remove_file(&self.path);
        let _ = self.file.unlock();
    }
}

fn make_parent(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
}

fn kind_of(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::Special
    }
}
