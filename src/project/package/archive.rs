//! A package's bytes: a zip of the cart's files, with a description and the icon in `.egao/`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Package, tidy_name, tidy_title};
use crate::cart::export::check_size;
use crate::cart::limits::PROJECT_BYTES;

const VERSION: u32 = 1;
const DESCRIPTION: &str = ".egao/package.toml";
const ICON: &str = ".egao/icon.png";

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize, Serialize)]
struct Description {
    version: u32,
    name: String,
    title: String,
    id: String,
    origin: String,
    editable: bool,
}

impl Package {
    /// The same package always gives the same bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let description = toml::to_string(&Description {
            version: VERSION,
            name: self.name.clone(),
            title: self.title.clone(),
            id: self.id.clone(),
            origin: self.origin.clone(),
            editable: self.is_editable,
        })?;
        let own = [(DESCRIPTION, description.as_bytes()), (ICON, &self.icon)];
        let members = Vec::from_iter(own.into_iter().chain(self.files()));
        check_size(members.len(), members.iter().map(|(_, bytes)| bytes.len()).sum())?;
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in members {
            check_path(path)?;
            zip.start_file(path, SimpleFileOptions::DEFAULT)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. The bytes may come from anyone: their size
    /// is checked before any is inflated.
    pub fn from_bytes(bytes: &[u8]) -> Result<Package> {
        let mut files = inflate(bytes).context("the game's package cannot be read")?;
        let description = files.remove(DESCRIPTION).context("it is not a game that egao packed")?;
        let Versioned { version } = toml::from_slice(&description).context(DESCRIPTION)?;
        ensure!(version <= VERSION, "a later egao packed this game");
        let description: Description = toml::from_slice(&description).context(DESCRIPTION)?;
        Ok(Package {
            title: tidy_title(&description.title),
            icon: files.remove(ICON).unwrap_or_default(),
            is_editable: description.editable,
            name: tidy_name(&description.name),
            id: description.id,
            origin: description.origin,
            files,
        })
    }
}

fn inflate(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let mut total: u64 = 0;
    for index in 0..zip.len() {
        total = total.saturating_add(zip.by_index_raw(index)?.size());
    }
    check_size(zip.len(), total.min(PROJECT_BYTES as u64 + 1) as usize)?;

    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let member = zip.by_index(index)?;
        let path = String::from_utf8_lossy(member.name_raw()).into_owned();
        check_path(&path)?;
        let size = member.size();
        let mut contents = Vec::new();
        member.take(size + 1).read_to_end(&mut contents)?;
        ensure!(contents.len() as u64 == size, "{path} is not of the size that it claims");
        files.insert(path, contents);
    }
    Ok(files)
}

/// The studio copies a package's files to a folder, which no path may lead out of.
fn check_path(path: &str) -> Result<()> {
    let is_plain =
        |part: &str| !part.trim_matches(['.', ' ']).is_empty() && !part.contains(['\\', ':', '\0']);
    ensure!(path.split('/').all(is_plain), "not every system can hold the file name {path:?}");
    Ok(())
}
