//! Copies of the editor's unsaved text, in the per-user folder, which outlive a crash.
//!
//! A copy is the line `'egao-recovery 1 BASE ORIGIN`, and then the text. BASE is the fingerprint
//! of the saved text that it grew from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::host::disk::remove_if_present;
use crate::studio::editor::{Draft, fingerprint};

const MARK: &str = "'egao-recovery 1 ";

pub struct RecoveryCopy {
    path: PathBuf,
    origin: String,
}

impl RecoveryCopy {
    /// `origin` is the whole path of the file that is being edited.
    pub fn of(home: &Path, origin: &Path) -> Self {
        let name: String =
            origin.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        let origin = origin.to_string_lossy().replace('\n', " ");
        let path = home.join("recovery").join(format!("{:016x}-{name}", fingerprint(&origin)));
        Self { path, origin }
    }

    pub fn read(&self) -> Option<Draft> {
        parse(&fs::read_to_string(&self.path).ok()?)
    }

    /// It is written whole or not at all, but does not wait for the disk: someone is typing.
    pub fn write(&self, Draft { text, base }: &Draft) -> Result<()> {
        let fresh = self.path.with_added_extension("new");
        fs::create_dir_all(self.path.with_file_name(""))
            .and_then(|()| fs::write(&fresh, format!("{MARK}{base:016x} {}\n{text}", self.origin)))
            .and_then(|()| fs::rename(&fresh, &self.path))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(&self) -> Result<()> {
        remove_if_present(&self.path)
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
