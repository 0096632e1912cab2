//! Where a cart's bytes come from.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

/// A tree of files. Paths are relative, in their exact case, and separated by `/`.
pub trait Folder {
    /// The names in a subfolder, which is `""` or ends in `/`. Those of folders end in `/` too.
    fn list(&self, subfolder: &str) -> BTreeSet<String>;

    /// A file's first `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// Where the folder is, if it is on disk.
    fn location(&self) -> Option<&Path> {
        None
    }
}

#[derive(Clone, Default)]
pub struct MemoryFolder(BTreeMap<String, Cow<'static, [u8]>>);

impl<P: Into<String>, B: Into<Cow<'static, [u8]>>> FromIterator<(P, B)> for MemoryFolder {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }
}

impl Folder for MemoryFolder {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        let inside = self.0.keys().filter_map(|path| path.strip_prefix(subfolder));
        inside.filter_map(|rest| rest.split_inclusive('/').next()).map(String::from).collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..limit.min(bytes.len())].to_vec())
    }
}
