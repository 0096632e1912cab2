//! Copies of unsaved edits, in the per-user folder, which outlive a crash.
//!
//! A copy is the line `'egao-recovery 1 BASE ORIGIN`, and then the document's plain form. BASE is
//! the fingerprint of the saved form that it grew from. ORIGIN is the key in the cart's record, and
//! then the document's path within the cart.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::document::{Draft, fingerprint};
use crate::platform::{Access, Lock, SharedStorage, Urgency};

const MARK: &str = "'egao-recovery 1 ";
const LONGEST_HEADING: usize = 8192;

/// The recovery copies of one cart.
pub struct Drafts {
    storage: SharedStorage,
    /// It holds those of every cart.
    pub folder: PathBuf,
    /// What the origins of this cart's copies start with.
    key: PathBuf,
}

/// A recovery copy, which may be another window's.
pub struct StoredDraft {
    pub path: PathBuf,
    /// Its document's path within the cart.
    pub name: String,
    pub draft: Draft,
}

impl Drafts {
    pub fn new(storage: &SharedStorage, user_folder: &Path, key: PathBuf) -> Self {
        Self { storage: storage.clone(), folder: user_folder.join("recovery"), key }
    }

    /// Where the copies of a document go.
    pub fn place(&self, document: &str) -> RecoveryPlace {
        let origin = self.key.join(document);
        let name =
            origin.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let origin = in_one_line(&origin);
        let prefix = format!("{:016x}-", fingerprint(origin.as_bytes()));
        RecoveryPlace {
            storage: self.storage.clone(),
            folder: self.folder.clone(),
            prefix,
            name,
            origin,
        }
    }

    /// The oldest comes first.
    pub fn list(&self) -> Vec<StoredDraft> {
        let key = in_one_line(&self.key);
        let read = |path: PathBuf| {
            let head = self.storage.read_up_to(&path, LONGEST_HEADING).ok()?;
            let name = Path::new(&parse(&head)?.0).strip_prefix(&key).ok()?.to_str()?.to_owned();
            let (_, draft) = parse(&self.storage.read(&path).ok()?)?;
            Some(StoredDraft { path, name, draft })
        };
        let mut paths = self.storage.paths_in(&self.folder);
        paths.retain(|path| {
            !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
        });
        let mut drafts: Vec<_> = paths.into_iter().filter_map(read).collect();
        drafts.sort_by_cached_key(|stored| self.storage.metadata(&stored.path).ok()?.modified);
        drafts
    }

    pub fn copy_from(&self, other: &Drafts, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        let own = self.list();
        for StoredDraft { name, draft, .. } in other.list() {
            let is_here = own.iter().any(|stored| stored.name == name && stored.draft == draft);
            if is_wanted(&name) && !is_here {
                self.place(&name).claim_unused()?.write(&draft)?;
            }
        }
        Ok(())
    }
}

fn in_one_line(path: &Path) -> String {
    path.to_string_lossy().replace('\n', " ")
}

/// Where the copies of one file go: `HASH-NAME`, and `HASH-2-NAME` and so on for further windows.
pub struct RecoveryPlace {
    storage: SharedStorage,
    folder: PathBuf,
    prefix: String,
    name: String,
    origin: String,
}

impl RecoveryPlace {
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
            let (_, draft) = parse(&self.storage.read(&copy.path).ok()?)?;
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
        self.storage.write_as(&self.path, &bytes, Urgency::Quick, Access::Private)
    }

    pub fn remove(&self) -> Result<()> {
        self.storage.remove(&self.path)
    }
}

/// A copy's origin and draft.
fn parse(copy: &[u8]) -> Option<(String, Draft)> {
    let mut parts = copy.strip_prefix(MARK.as_bytes())?.splitn(2, |&byte| byte == b'\n');
    let heading = str::from_utf8(parts.next()?).ok()?;
    let (base, origin) = heading.split_once(' ')?;
    let base = u64::from_str_radix(base, 16).ok()?;
    Some((origin.into(), Draft { plain: parts.next()?.to_vec(), base }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_still_opens() {
        let draft = parse(include_bytes!("../../tests/frozen/recovery-1.prg"));
        assert_eq!(
            draft.map(|(_, draft)| draft),
            Some(Draft { plain: "SPEED=4\n".into(), base: fingerprint(b"SPEED=2\n") })
        );
    }
}
