//! Folders on disk: a cart's, the user's, and writing to either without ever leaving half a file.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use crate::cart::Folder;
use crate::cart::limits::MEGABYTE;

/// The per-user folder for settings, saves and recovery copies. It may not exist yet.
pub fn home() -> Result<PathBuf> {
    let chosen = env::var_os("EGAO_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || Some(directories::ProjectDirs::from("", "", "egao")?.data_dir().to_owned());
    chosen
        .or_else(usual)
        .context("you have no home folder: set EGAO_HOME to a folder for egao's data")
}

/// Whatever happens meanwhile, the path holds the old file or the new one. Missing folders are made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails unless nothing is there, or an empty folder.
pub fn ensure_unused_folder(folder: &Path) -> Result<()> {
    let is_free = match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => folder.symlink_metadata().is_err() && !folder.as_os_str().is_empty(),
    };
    ensure!(is_free, "{} already exists: choose another name", folder.display());
    Ok(())
}

/// A file's first `limit` bytes.
pub fn read_up_to(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// All of a file, unless it is larger than `limit` bytes.
pub fn read_whole(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let bytes = read_up_to(path, limit + 1)?;
    ensure!(bytes.len() <= limit, "it is larger than {} MB", limit / MEGABYTE);
    Ok(bytes)
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// A cart's folder. Links, devices and all that lies outside it are missing.
pub struct DiskFolder(pub PathBuf);

impl DiskFolder {
    fn reach(&self, path: &str) -> io::Result<PathBuf> {
        let mut reached = self.0.clone();
        for part in Path::new(path).components() {
            reached.push(part);
            let is_ordinary = |kind: fs::FileType| kind.is_file() || kind.is_dir();
            if !matches!(part, Component::Normal(_))
                || !is_ordinary(fs::symlink_metadata(&reached)?.file_type())
            {
                let why = "a cart reads only the ordinary files of its own folder, and no links";
                return Err(io::Error::new(io::ErrorKind::NotFound, why));
            }
        }
        Ok(reached)
    }
}

impl Folder for DiskFolder {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        let name = |entry: fs::DirEntry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            if kind.is_dir() { Some(name + "/") } else { kind.is_file().then_some(name) }
        };
        self.reach(subfolder)
            .and_then(fs::read_dir)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(name)
            .collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        read_up_to(&self.reach(path)?, limit)
    }

    fn location(&self) -> Option<&Path> {
        Some(&self.0)
    }
}
