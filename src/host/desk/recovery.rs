//! Copies of the editor's unsaved text, in the per-user folder, which outlive a crash.
//!
//! A copy is the line `'egao-recovery 1 BASE ORIGIN`, and then the text. BASE is the fingerprint
//! of the saved text that it grew from.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::host::disk::remove_if_present;
use crate::studio::editor::{Draft, fingerprint};

const MARK: &str = "'egao-recovery 1 ";

/// Where the copies of one file go: `HASH-NAME`, and `HASH-2-NAME` and so on for further windows.
pub struct Copies {
    folder: PathBuf,
    prefix: String,
    name: String,
    origin: String,
}

impl Copies {
    /// `origin` is the whole path of the file that is being edited.
    pub fn of(home: &Path, origin: &Path) -> Self {
        let name =
            origin.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let origin = origin.to_string_lossy().replace('\n', " ");
        let prefix = format!("{:016x}-", fingerprint(&origin));
        Self { folder: home.join("recovery"), prefix, name, origin }
    }

    /// Takes over the newest copy whose window has gone.
    pub fn recover(&self) -> Option<(RecoveryCopy, Draft)> {
        let mut found: Vec<_> = fs::read_dir(&self.folder).ok()?.flatten().collect();
        found.retain(|entry| {
            let file = entry.file_name().to_string_lossy().into_owned();
            file.starts_with(&self.prefix) && file.ends_with(&format!("-{}", self.name))
        });
        found.sort_by_cached_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
        found.iter().rev().find_map(|entry| {
            let copy = self.claim(entry.path()).ok()??;
            let draft = parse(&fs::read_to_string(&copy.path).ok()?)?;
            Some((copy, draft))
        })
    }

    /// A place that holds no text, and that no other window has.
    pub fn unused(&self) -> Result<RecoveryCopy> {
        let Self { folder, prefix, name, .. } = self;
        let mut number = 1;
        loop {
            let count = if number == 1 { String::new() } else { format!("{number}-") };
            let path = folder.join(format!("{prefix}{count}{name}"));
            let copy = self
                .claim(path)
                .with_context(|| format!("cannot write in {}", folder.display()))?;
            if let Some(copy) = copy.filter(|copy| !copy.path.exists()) {
                return Ok(copy);
            }
            number += 1;
        }
    }

    fn claim(&self, path: PathBuf) -> std::io::Result<Option<RecoveryCopy>> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(path.with_added_extension("lock"))?;
        // On a disk that has no locks, a copy that may be shared is better than none.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| RecoveryCopy { path, origin: self.origin.clone(), lock }))
    }
}

/// It is this window's alone, until it is dropped or the process dies.
pub struct RecoveryCopy {
    path: PathBuf,
    origin: String,
    lock: File,
}

impl RecoveryCopy {
    /// It is written whole or not at all, but does not wait for the disk: someone is typing.
    pub fn write(&self, Draft { text, base }: &Draft) -> Result<()> {
        let fresh = self.path.with_added_extension("new");
        fs::create_dir_all(self.path.with_file_name(""))
            .and_then(|()| fs::write(&fresh, format!("{MARK}{base:016x} {}\n{text}", self.origin)))
            .and_then(|()| fs::rename(&fresh, &self.path))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(self) -> Result<()> {
        remove_if_present(&self.path)
    }
}

impl Drop for RecoveryCopy {
    fn drop(&mut self) {
        let _ = (fs::remove_file(self.path.with_added_extension("lock")), self.lock.unlock());
    }
}

fn parse(copy: &str) -> Option<Draft> {
    let (heading, text) = copy.strip_prefix(MARK)?.split_once('\n')?;
    let base = u64::from_str_radix(heading.split(' ').next()?, 16).ok()?;
    Some(Draft { text: text.to_owned(), base })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_still_opens() {
        let draft = parse(include_str!("../../../tests/frozen/recovery-1.prg"));
        assert_eq!(draft, Some(Draft { text: "SPEED=4\n".into(), base: fingerprint("SPEED=2\n") }));
    }
}
