//! `egao saves`: what a cart has saved, which lies in the user's folder and not in the cart's.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Outcome;
use crate::cart::{FileName, Store};
use crate::platform::desktop::terminal::print_line;
use crate::platform::desktop::{Desktop, disk};
use crate::project::CartLocation;
use crate::project::FolderWriter;
use crate::project::{SaveLayer, SavedFile};
use crate::wording::counted;

/// List what a cart has saved, copy that into its folder, or clear it.
#[derive(clap::Args)]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name
    cart: PathBuf,
    /// Move the saved data into the cart's folder. Copies of the files that it replaces are kept
    #[arg(long)]
    keep: bool,
    /// Erase the saved data
    #[arg(long, conflicts_with = "keep")]
    reset: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let location = CartLocation::find(&disk(), &args.cart)?;
    let layer = SaveLayer::of(&Desktop::default(), &location)?;
    let store = location.store(&disk())?;
    // A damaged layer cannot be read, but can be cleared.
    if args.reset && layer.folder.exists() {
        disk().remove(&layer.folder)?;
        print_line(format_args!("Erased the saved data of {}.", location.name()));
        return Ok(Outcome::Success);
    }
    let saves = layer.read(&store)?;
    if saves.is_empty() {
        print_line(format_args!("{} has saved nothing.", location.name()));
    } else if args.keep {
        keep(&saves, layer, &store)?;
    } else {
        let count = counted(saves.len(), "file");
        print_line(format_args!(
            "{} has saved {count}, in {}:",
            location.name(),
            layer.folder.display()
        ));
        for (name, saved) in &saves {
            print_line(describe(name, saved, &store));
        }
    }
    Ok(Outcome::Success)
}

fn describe(name: &FileName, saved: &SavedFile, store: &Store) -> String {
    let what = saved.file.as_ref().map_or("deleted".into(), |file| {
        format!("{}, {}", file.kind.describe(), counted(file.payload.len(), "byte"))
    });
    let covered = match store.index().find(name) {
        Some(old) if saved.is_outdated => format!("; unused, as {} has changed since", old.path),
        Some(old) => format!("; hides {}", old.path),
        None => String::new(),
    };
    format!("  {:18}  {what}{covered}", name.to_string())
}

fn keep(saves: &BTreeMap<FileName, SavedFile>, layer: SaveLayer, store: &Store) -> Result<()> {
    let folder = store.folder().location().context(
        "this cart has no folder of its own: make one with `egao import` or `egao new --from`",
    )?;
    let (outdated, current): (Vec<_>, Vec<_>) = saves.iter().partition(|(_, it)| it.is_outdated);
    for (name, saved) in outdated {
        print_line(describe(name, saved, store));
    }
    let changes = current.into_iter().map(|(name, saved)| (name, &saved.file));
    for step in FolderWriter::new(folder, layer).write(changes)? {
        print_line(step);
    }
    Ok(())
}
