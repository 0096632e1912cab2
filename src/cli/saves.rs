//! `egao saves`: what a cart has saved, which lies in the user's folder and not in the cart's.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Local};

use super::{Outcome, completions};
use crate::cart::{File, Space, Store};
use crate::platform::Platform;
use crate::platform::desktop::Desktop;
use crate::platform::desktop::terminal::{log, print_line};
use crate::project::{CartHome, KeepStep, SavedData, SavedFile};
use crate::wording::counted;

/// How many characters of a saved text are shown.
const EXCERPT: usize = 24;

/// List what a cart has saved, restore an earlier version, copy it into its folder, or clear it.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("action").requires("cart"))]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name. Without one, every cart is listed
    #[arg(add = completions::carts())]
    cart: Option<PathBuf>,
    /// Bring back a version that the list shows, or the last one of a name such as TXT:BEST
    #[arg(long, value_name = "VERSION", group = "action")]
    restore: Option<String>,
    /// Copy in the saved data and unsaved text of another cart, given its ID or its old path
    #[arg(long, value_name = "OTHER", group = "action")]
    from: Option<String>,
    /// Move the saved data into the cart's folder. Copies of the files that it replaces are kept
    #[arg(long, group = "action")]
    keep: bool,
    /// Erase the saved data. The history keeps them
    #[arg(long, group = "action")]
    reset: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let desktop = Desktop::default();
    let Some(cart) = &args.cart else {
        list_carts(&desktop)?;
        return Ok(Outcome::Success);
    };
    let data = SavedData::open(&desktop, cart)?;
    let name = data.location.name();
    // A damaged layer cannot be read, but can be cleared or restored.
    let has_saves = !data.home.layer().paths().is_empty();
    if let Some(wanted) = &args.restore {
        let saved = data.restore(wanted)?;
        print_line(format_args!("Restored {}: {}.", saved.name, describe_contents(&saved)));
        print_line("A game that is running sees it after a restart.");
    } else if let Some(other) = &args.from {
        data.take_from(other)?;
        print_line(format_args!("{name} now has what {other} had saved."));
    } else if args.reset && has_saves {
        data.home.layer().clear()?;
        print_line(format_args!("Erased the saved data of {name}. Its history keeps them."));
    } else if args.keep && has_saves {
        data.keep(|step| match step {
            KeepStep::Changed(change) => print_line(change),
            KeepStep::Outdated(saved) => print_line(describe(&saved, &data.folder)),
            KeepStep::Spared(notice) => print_line(notice),
        })?;
    } else {
        list(&data)?;
    }
    Ok(Outcome::Success)
}

fn list_carts(desktop: &Desktop) -> Result<()> {
    let mut homes = CartHome::all(desktop.storage(), &desktop.user_folder()?);
    homes.retain(CartHome::has_data);
    if homes.is_empty() {
        print_line("No cart has saved anything.");
    }
    for home in homes {
        let place = match &home.record {
            Some(record) if record.is_in_place(&home.storage) => record.path.clone(),
            Some(record) => format!("last seen at {}", record.path),
            None if home.is_bundled() => "bundled".into(),
            None => "place unknown".into(),
        };
        let saves = counted(home.layer().paths().len(), "file");
        let drafts = counted(home.drafts().list().len(), "unsaved text");
        print_line(format_args!("{}  {saves}, {drafts}; {place}", home.id));
    }
    Ok(())
}

fn list(data: &SavedData) -> Result<()> {
    for notice in &data.notices {
        log(notice);
    }
    let name = data.location.name();
    let layer = data.home.layer();
    // The history is listed even so, since it is the way out of a damaged layer.
    let saves = layer.read();
    match &saves {
        Ok(saves) if saves.is_empty() => print_line(format_args!("{name} has saved nothing.")),
        Ok(saves) => {
            let count = counted(saves.len(), "file");
            print_line(format_args!("{name} has saved {count}, in {}:", layer.folder.display()));
            for saved in saves.values() {
                print_line(describe(saved, &data.folder));
            }
        }
        Err(_) => {}
    }

    for (index, (version, saved)) in data.history().enumerate() {
        if index == 0 {
            print_line("Earlier versions, which --restore VERSION brings back:");
        }
        let time =
            version.time.map(|time| DateTime::<Local>::from(time).format("%F %T").to_string());
        print_line(format_args!(
            "  {}  {:18}  {:9}  {}  {}",
            version.id,
            saved.name.to_string(),
            version.reason.to_string(),
            time.unwrap_or_default(),
            describe_contents(&saved)
        ));
    }
    for draft in data.home.drafts().list() {
        let path = draft.path.display();
        print_line(format_args!("Unsaved edits to {} are in {path}.", draft.name));
    }
    saves?;
    Ok(())
}

fn describe(saved: &SavedFile, folder: &Store) -> String {
    let what = saved.file.as_ref().map_or("deleted".into(), describe_size);
    let covered = match folder.index().find(&saved.name) {
        Some(old) if saved.is_outdated(folder) => {
            let name = &saved.name;
            format!("; unused, as {} has changed since (--restore {name} uses it)", old.path)
        }
        Some(old) => format!("; hides {}", old.path),
        None => String::new(),
    };
    format!("  {:18}  {what}{covered}", saved.name.to_string())
}

fn describe_size(file: &File) -> String {
    format!("{}, {}", file.kind.describe(), counted(file.payload.len(), "byte"))
}

fn describe_contents(saved: &SavedFile) -> String {
    match &saved.file {
        Some(file) if saved.name.space == Space::Text => {
            let text = String::from_utf16_lossy(&file.text());
            let excerpt: String = text.chars().take(EXCERPT).collect();
            let more = if excerpt.len() < text.len() { "..." } else { "" };
            format!("{}, {excerpt:?}{more}", describe_size(file))
        }
        Some(file) => describe_size(file),
        None => "deleted".into(),
    }
}
