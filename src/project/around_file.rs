//! Finds the cart that a picture, a map or any other file belongs to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::{CartLocation, Project};
use crate::cart::file_index::Listed;
use crate::cart::{Kind, MANIFEST};
use crate::platform::{EntryKind, Platform, SharedStorage};

/// A cart is looked for in a file's own folder, and in this many above it.
const FOLDERS_ABOVE: usize = 2;

impl Project {
    /// Opens the cart around a file, which need not exist, and also gives the file's path within it.
    /// If there is no cart, the file's folder is opened with an empty program.
    pub fn around(platform: Rc<dyn Platform>, file: &Path) -> Result<(Project, String)> {
        let storage = platform.storage();
        let path = real_path(storage, &platform.working_folder().join(file))?;
        ensure!(!storage.leads_to(&path, EntryKind::Folder), "{} is a folder", file.display());
        let folders = path.ancestors().skip(1).filter(|folder| storage.exists(folder));
        let nearest = folders.clone().next().context("it lies in no folder")?;
        let cart = folders.take(1 + FOLDERS_ABOVE).find(|folder| has_program(storage, folder));

        let listed = Listed::new(&path.file_name().unwrap_or_default().to_string_lossy(), &[]);
        let is_lone_program = listed.kind == Kind::Program
            && storage.exists(&path)
            && cart.is_none_or(|cart| !storage.exists(&cart.join(MANIFEST)));
        let location = match cart {
            _ if is_lone_program => CartLocation::Program(path.clone()),
            Some(cart) => CartLocation::Folder(cart.into()),
            None => CartLocation::Assets(nearest.into()),
        };
        let within = path.strip_prefix(location.root().unwrap_or(nearest))?;
        let parts: Option<Vec<_>> = within.iter().map(|part| part.to_str()).collect();
        let name = parts.with_context(|| format!("rename {} in UTF-8", file.display()))?.join("/");
        Ok((Project::at(platform, location, None)?, name))
    }
}

/// Whether a folder starts a program. `egao run` will try a lone text too, but that may be
/// somebody's notes, so here a text counts only if the manifest names it. It will also start a
/// 3DS project that lies somewhere below the folder, but the folder's own files are not that one's.
pub(super) fn has_program(storage: &SharedStorage, folder: &Path) -> bool {
    let (location @ CartLocation::Folder(_), _) =
        CartLocation::Folder(folder.into()).narrowed(storage, None)
    else {
        return false;
    };
    let Ok(cart) = location.open(storage, None) else { return false };
    let is_program = cart.store.describe(&cart.entry).is_ok_and(|it| it.kind == Kind::Program);
    is_program || cart.store.manifest().is_ok_and(|manifest| manifest.entry.is_some())
}

/// The path with no links in as much of it as exists.
fn real_path(storage: &SharedStorage, path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().find(|above| storage.exists(above)).unwrap_or(path);
    let real =
        storage.resolve(existing).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(real.iter().chain(path.strip_prefix(existing)?).collect())
}
