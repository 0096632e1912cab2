//! Copies of unsaved edits, in the per-user folder, which outlive a crash.
//!
//! A copy is the line `'egao-recovery 1 BASE ORIGIN`, and then the document's plain form. BASE is
//! the fingerprint of the saved form that it grew from.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::document::{Draft, fingerprint};
use crate::platform::{Lock, SharedStorage, Urgency};

const MARK: &str = "'egao-recovery 1 ";

/// Where the copies of one file go: `HASH-NAME`, and `HASH-2-NAME` and so on for further windows.
pub struct RecoveryPlace {
    storage: SharedStorage,
    folder: PathBuf,
    prefix: String,
    name: String,
    origin: String,
}

impl RecoveryPlace {
    /// `origin` is the whole path of the file that is being edited.
    pub fn of(storage: &SharedStorage, user_folder: &Path, origin: &Path) -> Self {
        let name =
            origin.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let origin = origin.to_string_lossy().replace('\n', " ");
        let prefix = format!("{:016x}-", fingerprint(origin.as_bytes()));
        Self {
            storage: storage.clone(),
            folder: user_folder.join("recovery"),
            prefix,
            name,
            origin,
        }
    }

    /// Takes over the newest copy whose window has gone.
    pub fn recover(&self) -> Option<(RecoveryCopy, Draft)> {
        let mut paths = self.storage.paths_in(&self.folder);
        paths.retain(|path| {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            file.starts_with(&self.prefix) && file.ends_with(&format!("-{}", self.name))
        });
        paths.sort_by_cached_key(|path| self.storage.metadata(path).ok()?.modified);
        paths.into_iter().rev().find_map(|path| {
            let copy = self.claim(path).ok()??;
            let draft = parse(&self.storage.read(&copy.path).ok()?)?;
            Some((copy, draft))
        })
    }

    /// Takes a path that holds no draft, and that no other window has.
    pub fn claim_unused(&self) -> Result<RecoveryCopy> {
        let Self { folder, prefix, name, .. } = self;
        let mut number = 1;
        loop {
            let count = if number == 1 { String::new() } else { format!("{number}-") };
            let copy = self.claim(folder.join(format!("{prefix}{count}{name}")));
            let copy = copy.with_context(|| format!("cannot write in {}", folder.display()))?;
            if let Some(copy) = copy.filter(|copy| !self.storage.exists(&copy.path)) {
                return Ok(copy);
            }
            number += 1;
        }
    }

    fn claim(&self, path: PathBuf) -> io::Result<Option<RecoveryCopy>> {
        let Some(lock) = self.storage.lock(&path)? else { return Ok(None) };
        let origin = self.origin.clone();
        Ok(Some(RecoveryCopy { storage: self.storage.clone(), path, origin, _lock: lock }))
    }
}

/// A copy that is this window's alone, until it is dropped or the process dies.
pub struct RecoveryCopy {
    storage: SharedStorage,
    path: PathBuf,
    origin: String,
    _lock: Lock,
}

impl RecoveryCopy {
    pub fn write(&self, Draft { plain, base }: &Draft) -> Result<()> {
        let heading = format!("{MARK}{base:016x} {}\n", self.origin);
        let bytes = [heading.as_bytes(), plain].concat();
        let outcome = self.storage.replace(&self.path, &bytes, Urgency::Quick);
        outcome.with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(self) -> Result<()> {
        self.storage.remove(&self.path)
    }
}

fn parse(copy: &[u8]) -> Option<Draft> {
    let mut parts = copy.strip_prefix(MARK.as_bytes())?.splitn(2, |&byte| byte == b'\n');
    let heading = str::from_utf8(parts.next()?).ok()?;
    let base = u64::from_str_radix(heading.split(' ').next()?, 16).ok()?;
    Some(Draft { plain: parts.next()?.to_vec(), base })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_still_opens() {
        let draft = parse(include_bytes!("../../tests/frozen/recovery-1.prg"));
        assert_eq!(
            draft,
            Some(Draft { plain: "SPEED=4\n".into(), base: fingerprint(b"SPEED=2\n") })
        );
    }
}
