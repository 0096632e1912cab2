//! Writing SmileBASIC files into a cart's own folder, which happens only when a person asks for it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::disk::{DiskFolder, write_atomically};
use super::saves::SaveLayer;
use crate::cart::catalog::{Form, Listed, is_hidden};
use crate::cart::{File, FileName, Store, container, plain};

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

    /// Writes each file, or deletes it if it is `None`, and takes its name out of the layer.
    pub fn keep<'a>(
        &mut self,
        changes: impl IntoIterator<Item = (&'a FileName, &'a Option<File>)>,
    ) -> Result<()> {
        let store = Store::new(Rc::new(DiskFolder(self.folder.clone())));
        let mut changes = Vec::from_iter(changes);
        // A RENAME's new file is safe before its old one goes.
        changes.sort_by_key(|(_, file)| file.is_none());
        let mut in_use = BTreeSet::new();
        for (name, file) in changes {
            // Two names can find one file, and only the first may have it.
            let old = store.catalog().find(name).filter(|old| in_use.insert(&old.path));
            self.replace(name, old, file.as_ref())?;
            self.layer.retire(name)?;
        }
        Ok(())
    }

    fn replace(
        &mut self,
        name: &FileName,
        old: Option<&Listed>,
        file: Option<&File>,
    ) -> Result<()> {
        let new = file.map(|file| self.form_for(name, old, file)).transpose()?;
        let old_path = old.map(|old| self.folder.join(&old.path));
        if let Some((old, path)) = old.zip(old_path.as_ref()) {
            let unreadable = || format!("cannot read {}", path.display());
            let permissions = path.metadata().with_context(unreadable)?.permissions();
            ensure!(!permissions.readonly(), "{} is read-only", path.display());
            let bytes = fs::read(path).with_context(unreadable)?;
            if !self.written.contains(&xxh3_64(&bytes)) {
                self.layer.keep_copy(Path::new(&old.path), &bytes)?;
            }
        }
        if let Some((path, bytes)) = &new {
            write_atomically(path, bytes)?;
            self.written.insert(xxh3_64(bytes));
        }
        match old_path.filter(|old| new.is_none_or(|(path, _)| path != *old)) {
            Some(old) => {
                fs::remove_file(&old).with_context(|| format!("cannot remove {}", old.display()))
            }
            None => Ok(()),
        }
    }

    /// The first path and bytes that read back as the file: in its present form, plain, or as a container.
    fn form_for(
        &self,
        name: &FileName,
        old: Option<&Listed>,
        file: &File,
    ) -> Result<(PathBuf, Vec<u8>)> {
        let plain_path =
            format!("{}.{}", name.escaped().to_lowercase(), plain::extension(file.kind));
        let unused = [
            (plain_path, Form::Text),
            (format!("{}{}", name.space.letter(), name.escaped()), Form::Container),
        ];
        let unused = unused.into_iter().filter(|(path, _)| {
            !is_hidden(path) && self.folder.join(path).symlink_metadata().is_err()
        });
        let mut forms = old.map(|old| (old.path.clone(), old.form)).into_iter().chain(unused);
        let exact = forms.find_map(|(path, form)| {
            let bytes = match form {
                Form::Container => container::write(file, &container::unsigned),
                Form::Bare => file.payload.to_vec(),
                Form::Png | Form::Csv | Form::Text => plain::to_bytes(file)?,
            };
            let back = Listed::new(&path, &bytes).decode(&bytes).ok()?;
            let is_exact = back.payload == file.payload && back.kind.space() == name.space;
            is_exact.then(|| (self.folder.join(path), bytes))
        });
        exact.with_context(|| {
            format!("cannot write {name} in {}: something else has its name", self.folder.display())
        })
    }
}
