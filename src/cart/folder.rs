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

    /// What the folder was called before it was put in an archive.
    fn name(&self) -> Option<&str> {
        None
    }

    /// The names of the links in a subfolder. They cannot be read, and serve only to explain that.
    fn links(&self, _subfolder: &str) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// The projects of the dump that the folder was opened in: each name, and the path that leads to it.
    fn other_projects(&self) -> BTreeMap<String, String> {
        BTreeMap::new()
    }
}

/// What [`Folder::list`] gives for a folder that holds the files at these paths.
pub(super) fn names_in<'a>(
    paths: impl Iterator<Item = &'a String>,
    subfolder: &str,
) -> BTreeSet<String> {
    let inside = paths.filter_map(|path| path.strip_prefix(subfolder));
    inside.filter_map(|rest| rest.split_inclusive('/').next()).map(String::from).collect()
}

/// The paths of a subfolder's own subfolders, but for the hidden ones.
pub(super) fn subfolders(folder: &dyn Folder, subfolder: &str) -> Vec<String> {
    let names = folder.list(subfolder).into_iter();
    let visible = names.filter(|name| name.ends_with('/') && !name.starts_with('.'));
    visible.map(|name| format!("{subfolder}{name}")).collect()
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
        names_in(self.0.keys(), subfolder)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..limit.min(bytes.len())].to_vec())
    }
}
