//! Clears away the unfinished files of an egao that was killed while it wrote.

use std::path::Path;

use anyhow::Result;

use super::CartHome;
use crate::cart::file_index::Listed;
use crate::platform::EntryKind;

/// The parts of a cart's folder that a running cart can write to.
const SUBFOLDERS: [&str; 3] = ["", "TXT", "DAT"];

/// `root` is the cart's folder, if it has one.
pub fn clear(home: &CartHome, root: Option<&Path>) {
    let in_cart =
        root.into_iter().flat_map(|root| SUBFOLDERS.map(|subfolder| root.join(subfolder)));
    let own = [home.layer().folder, home.drafts().folder, home.record_path().with_file_name("")];
    for folder in in_cart.chain(own) {
        // A link may lead out of the cart's folder.
        if home.storage.metadata(&folder).is_ok_and(|it| it.kind == EntryKind::Folder) {
            home.storage.clear_unfinished(&folder);
        }
    }
}

/// Version 0.1.0 called its unfinished files `.NAME.` and six random letters or digits. Other
/// programs' files can look like that, so this is only for `--write`, and it keeps copies.
pub fn clear_those_of_first_release(home: &CartHome, root: &Path) -> Result<()> {
    for (name, kind) in home.storage.list(root)? {
        if kind == EntryKind::File && name.to_str().is_some_and(is_first_releases) {
            let path = root.join(name);
            home.layer().back_up(&path, &home.storage.read(&path)?)?;
            home.storage.remove(&path)?;
        }
    }
    Ok(())
}

fn is_first_releases(name: &str) -> bool {
    let Some((target, suffix)) = name.strip_prefix('.').and_then(|it| it.rsplit_once('.')) else {
        return false;
    };
    let is_alphanumeric = suffix.len() == 6 && suffix.bytes().all(|it| it.is_ascii_alphanumeric());
    // A person's own suffix is a word or a date, such as `backup`, `Backup` or `240131`.
    let looks_random = suffix.chars().skip(1).any(char::is_uppercase)
        && suffix.chars().any(|character| !character.is_uppercase());
    let is_container = target.starts_with(['T', 'B']) && !target.contains(char::is_lowercase);
    let is_plain_form = target.contains('.') && Listed::new(target, &[]).is_recognised;
    is_alphanumeric && looks_random && (is_container || is_plain_form)
}
