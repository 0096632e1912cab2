//! `egao saves`: what a cart has saved, which lies in the user's folder and not in the cart's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Outcome, counted};
use crate::cart::import::HostFile;
use crate::cart::{FileName, Store};
use crate::host::carts::Place;
use crate::host::disk::write_atomically;
use crate::host::saves::{SaveLayer, Saved};
use crate::host::terminal::say;

/// List what a cart has saved, copy that into its folder, or clear it.
#[derive(clap::Args)]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name
    cart: PathBuf,
    /// Move the saved data into the cart's folder. The files that it replaces go to a subfolder
    #[arg(long)]
    keep: bool,
    /// Erase the saved data
    #[arg(long, conflicts_with = "keep")]
    reset: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let place = Place::find(&args.cart)?;
    let (layer, store) = (SaveLayer::of(&place)?, place.store()?);
    // A damaged layer cannot be read, but can be cleared.
    if args.reset && layer.folder.exists() {
        let failed = || format!("cannot remove {}", layer.folder.display());
        fs::remove_dir_all(&layer.folder).with_context(failed)?;
        say(format_args!("Erased the saved data of {}.", place.name()));
        return Ok(Outcome::Success);
    }
    let saves = layer.read(&store)?;
    if saves.is_empty() {
        say(format_args!("{} has saved nothing.", place.name()));
    } else if args.keep {
        keep(&saves, &layer, &store)?;
    } else {
        let count = counted(saves.len(), "file");
        say(format_args!("{} has saved {count}, in {}:", place.name(), layer.folder.display()));
        saves.iter().for_each(|(name, saved)| say(describe(name, saved, &store)));
    }
    Ok(Outcome::Success)
}

fn describe(name: &FileName, saved: &Saved, store: &Store) -> String {
    let what = saved.file.as_ref().map_or("deleted".into(), |file| {
        format!("{}, {}", file.kind.describe(), counted(file.payload.len(), "byte"))
    });
    let covered = match store.catalog().find(name) {
        Some(old) if saved.is_outdated => format!("; unused, as {} has changed since", old.path),
        Some(old) => format!("; hides {}", old.path),
        None => String::new(),
    };
    format!("  {:18}  {what}{covered}", name.to_string())
}

/// Each step leaves a copy of everything somewhere, so an interruption loses nothing.
fn keep(saves: &BTreeMap<FileName, Saved>, layer: &SaveLayer, store: &Store) -> Result<()> {
    let folder = store.folder().location().context(
        "this cart has no folder of its own: make one with `egao import` or `egao new --from`",
    )?;
    let mut attics = (1..u64::MAX).map(|number| format!("replaced-{number}"));
    let attic = attics.find(|name| !is_taken(&folder.join(name))).unwrap_or_default();
    let catalog = store.catalog();
    for (name, saved) in saves {
        if saved.is_outdated {
            say(describe(name, saved, store));
            continue;
        }
        // Any other file of this name would otherwise come to the front.
        let old = catalog.all().iter().filter(|it| it.file_name().as_ref() == Some(name));
        let old: Vec<_> = old.collect();
        let new = saved.file.as_ref().map(|file| match catalog.find(name) {
            Some(old) if old.file_name().as_ref() == Some(name) => HostFile::like(old, name, file),
            _ => HostFile::new(name, file),
        });
        if let Some(HostFile { path, .. }) = &new {
            ensure!(
                old.iter().any(|old| old.path == *path) || !is_taken(&folder.join(path)),
                "{name} belongs in {path}, where something else is: move that away"
            );
        }
        for old in old {
            let (from, to) = (folder.join(&old.path), folder.join(&attic).join(&old.path));
            fs::create_dir_all(to.with_file_name(""))
                .and_then(|()| fs::rename(&from, &to))
                .with_context(|| format!("cannot move {}", from.display()))?;
            say(format_args!("Moved {} to {attic}/.", old.path));
        }
        if let Some(HostFile { path, bytes }) = &new {
            write_atomically(&folder.join(path), bytes)?;
            say(format_args!("Kept {name} as {path}."));
        }
        layer.remove(name)?;
    }
    Ok(())
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
