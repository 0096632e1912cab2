//! A tree of files in memory, and its form as a zip.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::cart::Folder;
use crate::cart::limits::{FILE_BYTES, MEGABYTE, PROJECT_FILES};
use crate::platform::SharedStorage;

/// Files by their paths, which are relative and separated by `/`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Archive(pub BTreeMap<String, Vec<u8>>);

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

impl Archive {
    /// All the files of a folder and its subfolders.
    pub fn of_folder(folder: &dyn Folder) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut subfolders = vec![String::new()];
        while let Some(subfolder) = subfolders.pop() {
            for name in folder.list(&subfolder) {
                let path = format!("{subfolder}{name}");
                if name.ends_with('/') {
                    subfolders.push(path);
                } else {
                    let bytes = folder.read(&path, FILE_BYTES + 1).context(path.clone())?;
                    files.insert(path, bytes);
                }
            }
        }
        Ok(Self(files))
    }

    /// The zip may come from anyone: its size is held to `limit` bytes before any of it is inflated.
    /// Links are left out.
    pub fn from_zip(bytes: &[u8], limit: usize) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).context("the zip is damaged")?;
        let mut total: u64 = 0;
        for index in 0..zip.len() {
            total = total.saturating_add(zip.by_index_raw(index)?.size());
        }
        ensure!(zip.len() <= PROJECT_FILES, "it has more than {PROJECT_FILES} files");
        ensure!(total <= limit as u64, "it holds more than {} MB", limit / MEGABYTE);

        let mut files = BTreeMap::new();
        for index in 0..zip.len() {
            let member = zip.by_index(index)?;
            if !member.is_file() {
                continue;
            }
            let path = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
            let size = member.size();
            let mut contents = Vec::new();
            member.take(size + 1).read_to_end(&mut contents).context(path.clone())?;
            ensure!(contents.len() as u64 == size, "{path} is not of the size that it claims");
            files.insert(path, contents);
        }
        Ok(Self(files))
    }

    /// The same files give the same bytes, since the zip holds no dates.
    pub fn to_zip(&self, method: CompressionMethod) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.0 {
            zip.start_file(path, SimpleFileOptions::DEFAULT.compression_method(method))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Leaves out dot-files, and every path that would lead out of a folder.
    pub fn without_hidden(mut self) -> Self {
        self.0.retain(|path, _| is_visible_path(path));
        self
    }

    /// Takes off the folders that hold everything, which zipping a folder puts around it.
    pub fn without_top_folders(mut self) -> Self {
        while let Some(top) = self.top_folder() {
            self.0 = self.0.into_iter().map(|(path, bytes)| (path[top..].into(), bytes)).collect();
        }
        self
    }

    /// The length of that folder's name, with its slash.
    fn top_folder(&self) -> Option<usize> {
        let first = self.0.keys().next()?;
        let top = &first[..=first.find('/')?];
        self.0.keys().all(|path| path.starts_with(top)).then_some(top.len())
    }

    /// Writes every file into a folder.
    pub fn write_into(&self, storage: &SharedStorage, folder: &Path) -> Result<()> {
        for (path, bytes) in &self.0 {
            ensure!(is_visible_path(path), "{path} is no name for a cart's file");
            storage.write(&folder.join(path), bytes)?;
        }
        Ok(())
    }
}

/// Whether a path stays inside its folder, and has no part that is hidden or of a Mac's making.
fn is_visible_path(path: &str) -> bool {
    const LONGEST: usize = 512;
    path.len() <= LONGEST
        && path
            .split('/')
            .all(|part| !part.is_empty() && !part.starts_with('.') && part != "__MACOSX")
}
