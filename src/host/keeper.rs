//! Writing SmileBASIC files into a cart's own folder, which happens only when a person asks for it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::disk::{DiskFolder, write_atomically};
use super::saves::SaveLayer;
use crate::cart::file_index::Listed;
use crate::cart::import::HostFile;
use crate::cart::{File, FileName, Store};

pub struct Keeper {
    folder: PathBuf,
    layer: SaveLayer,
    /// Hashes of what it wrote itself, of which it need keep no copy.
    written: BTreeSet<u64>,
}

impl Keeper {
    /// `layer` is the folder's. It gets a copy of each file that is replaced or deleted.
    pub fn new(folder: &Path, layer: SaveLayer) -> Keeper {
        Keeper { folder: folder.into(), layer, written: BTreeSet::new() }
    }

    /// Writes each file, or deletes it if it is `None`, and takes its name out of the layer. Gives a
    /// sentence for each step. After any step a copy of everything is somewhere.
    pub fn keep<'a>(
        &mut self,
        changes: impl IntoIterator<Item = (&'a FileName, &'a Option<File>)>,
    ) -> Result<Vec<String>> {
        let store = Store::new(Rc::new(DiskFolder(self.folder.clone())));
        let (index, mut changes) = (store.index(), Vec::from_iter(changes));
        // A RENAME's new file is safe before its old one goes.
        changes.sort_by_key(|(_, file)| file.is_none());
        let (mut claimed, mut steps) = (BTreeSet::new(), Vec::new());
        for (name, file) in changes {
            // Any other file of this name would come to the front, so it goes too.
            let namesakes = index.all().iter().filter(|it| it.file_name().as_ref() == Some(name));
            let old = index.find(name).into_iter().chain(namesakes);
            // Two names can find one file, and only the first may have it.
            let old: Vec<_> = old.filter(|old| claimed.insert(&old.path)).collect();
            self.replace(name, &old, file.as_ref(), &mut steps)?;
            self.layer.retire(name)?;
        }
        Ok(steps)
    }

    fn replace(
        &mut self,
        name: &FileName,
        old: &[&Listed],
        file: Option<&File>,
        steps: &mut Vec<String>,
    ) -> Result<()> {
        for old in old {
            let (path, shown) = (self.folder.join(&old.path), &old.path);
            let unreadable = || format!("cannot read {shown}");
            let permissions = path.metadata().with_context(unreadable)?.permissions();
            ensure!(!permissions.readonly(), "{shown} is read-only");
            let bytes = fs::read(&path).with_context(unreadable)?;
            if !self.written.contains(&xxh3_64(&bytes)) {
                let copy = self.layer.keep_copy(&path, &bytes)?;
                steps.push(format!("Copied the old {shown} to {}.", copy.display()));
            }
        }
        let new = file.map(|file| match old.first() {
            Some(old) => HostFile::like(old, name, file),
            None => HostFile::new(name, file),
        });
        if let Some(HostFile { path, bytes }) = &new {
            let is_free = self.folder.join(path).symlink_metadata().is_err();
            ensure!(
                is_free || old.iter().any(|old| old.path == *path),
                "{name} belongs in {path}, where something else is: move that away"
            );
            write_atomically(&self.folder.join(path), bytes)?;
            self.written.insert(xxh3_64(bytes));
            steps.push(format!("Kept {name} as {path}."));
        }
        for old in old.iter().filter(|old| new.as_ref().is_none_or(|new| new.path != old.path)) {
            fs::remove_file(self.folder.join(&old.path))
                .with_context(|| format!("cannot remove {}", old.path))?;
            steps.push(format!("Removed {}.", old.path));
        }
        Ok(())
    }
}
