//! A package's bytes: a zip of the cart's files, with a description and the icon in `.egao/`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use zip::CompressionMethod;

use super::{Package, tidy_name, tidy_title};
use crate::cart::export::check_size;
use crate::cart::limits::PROJECT_BYTES;
use crate::project::archive::Archive;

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
        let mut members = Archive(self.files.clone());
        members.0.insert(DESCRIPTION.into(), description.into());
        members.0.insert(ICON.into(), self.icon.clone());
        check(&members)?;
        members.to_zip(CompressionMethod::Deflated)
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
    let members = Archive::from_zip(bytes, PROJECT_BYTES)?;
    check(&members)?;
    Ok(members.0)
}

fn check(Archive(members): &Archive) -> Result<()> {
    check_size(members.len(), members.values().map(Vec::len).sum())?;
    members.keys().try_for_each(|path| check_path(path))
}

/// The studio copies a package's files to a folder, which no path may lead out of.
fn check_path(path: &str) -> Result<()> {
    let is_plain =
        |part: &str| !part.trim_matches(['.', ' ']).is_empty() && !part.contains(['\\', ':', '\0']);
    ensure!(path.split('/').all(is_plain), "not every system can hold the file name {path:?}");
    Ok(())
}
