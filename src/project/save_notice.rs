//! What the user must be told about saved data, in the window and on the command line alike.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use super::replay_files::for_shell;
use super::{CartHome, SavedFile};
use crate::cart::{Cart, FileName, Kind, Space, Store};

/// Something about saved data that would otherwise pass unseen. `cart` is its name for `egao saves`.
#[derive(Clone, Debug, PartialEq)]
pub enum SaveNotice {
    /// A save is not used, because the file that it lay over has changed.
    Outdated {
        /// The cart.
        cart: PathBuf,
        /// The save.
        name: FileName,
        /// The file.
        path: String,
    },
    /// A save has the name of the program at this path, which is left as it is.
    NamedAsProgram(FileName, String),
    /// A save replaced something that the game had not seen, as it does after a rewind.
    Displaced {
        /// The cart.
        cart: PathBuf,
        /// The save.
        name: FileName,
        /// What the history calls the replaced version.
        version: String,
    },
    /// The cart was given copies of the data of the one that has left this path.
    Inherited {
        /// That path.
        place: PathBuf,
        /// If it got only those that it names: the cart, and the name of the others for `--from`.
        rest: Option<(PathBuf, String)>,
    },
    /// A file of the cart's folder could not hold a save, and another has taken its place.
    FormChanged {
        /// The save.
        name: FileName,
        /// The file that has gone.
        old: String,
        /// The file that holds the save.
        new: String,
    },
    /// There are data that may be this cart's.
    Offer {
        /// The cart.
        cart: PathBuf,
        /// Where their own cart was last seen, if that is known.
        place: Option<PathBuf>,
        /// Their name for `--from`.
        id: String,
    },
    /// An exported game's save was damaged, and has been moved to this path.
    SetAside(PathBuf),
    /// The saves that had failed have been written.
    CaughtUp,
}

impl SaveNotice {
    /// The notice for a save, if the folder's file has changed since.
    pub(super) fn outdated(home: &CartHome, saved: &SavedFile, folder: &Store) -> Option<Self> {
        let listed = folder.index().find(&saved.name).filter(|_| saved.is_outdated(folder))?;
        Some(Self::Outdated {
            cart: home.argument(),
            name: saved.name.clone(),
            path: listed.path.clone(),
        })
    }

    /// A notice for each save that a cart starts without.
    pub(super) fn of_unused_saves(home: &CartHome, cart: &Cart) -> Vec<Self> {
        let layer = home.layer();
        let used: BTreeSet<_> = cart.store.saves().keys().map(|name| layer.path(name)).collect();
        let unused = layer.paths().into_iter().filter(|path| !used.contains(path));
        let saves = unused.filter_map(|path| SavedFile::read(&home.storage, &path).ok());
        let explain = |saved: SavedFile| {
            let is_data = saved.file.as_ref().is_some_and(|file| file.kind != Kind::Program);
            if saved.name.space == Space::Text && saved.name.name() == cart.program.name {
                is_data.then(|| Self::NamedAsProgram(saved.name, cart.entry.clone()))
            } else {
                Self::outdated(home, &saved, &cart.store)
            }
        };
        saves.filter_map(explain).collect()
    }

    pub(super) fn offer(own: &CartHome, other: &CartHome) -> Self {
        let place = other.record.as_ref().map(|record| record.root().into());
        Self::Offer { cart: own.argument(), place, id: other.id.clone() }
    }

    /// What has happened, for someone who has no files or command line to act on it with.
    pub(crate) fn without_remedy(&self) -> String {
        match self {
            Self::Outdated { name, path, .. } => format!(
                "{path} has changed since the game saved {name} over it, so that save is not used."
            ),
            Self::NamedAsProgram(name, path) => format!(
                "{name} has the name of the program {path}, which is left as it is. \
                 The save stays in the per-user folder. Give one of the two another name."
            ),
            Self::Displaced { name, .. } => {
                format!("The game saved {name} over a version that it had not read.")
            }
            Self::FormChanged { name, old, new } => {
                let is_csv = old.to_lowercase().ends_with(".csv");
                let why = if is_csv { " A CSV holds an array of two dimensions." } else { "" };
                format!(
                    "{old} cannot hold exactly what was saved as {name}, so {new} has taken its place.{why}"
                )
            }
            Self::Inherited { place, rest: Some(_) } => format!(
                "This program seems to have come from {}, so it has the saved data there that it names.",
                place.display()
            ),
            Self::Inherited { place, rest: None } => format!(
                "This cart seems to have come from {}, so it has the data that were saved there.",
                place.display()
            ),
            Self::Offer { cart, place: Some(place), .. } if place == cart => {
                "Data were saved by another program that was in this folder.".into()
            }
            Self::Offer { place: Some(place), .. } => {
                format!("Data were saved by a cart last seen at {}.", place.display())
            }
            Self::Offer { .. } => {
                "Data that may be this cart's were saved before it was here.".into()
            }
            Self::SetAside(_) => "A saved file was damaged, so the game goes on without it.".into(),
            Self::CaughtUp => "The saved data that could not be written are safe now.".into(),
        }
    }
}

impl fmt::Display for SaveNotice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.without_remedy())?;
        match self {
            Self::Outdated { cart, name, .. } => {
                write!(f, " To get it back: egao saves {} --restore {name}", for_shell(cart))
            }
            Self::Displaced { cart, version, .. } => {
                write!(f, " To get that back: egao saves {} --restore {version}", for_shell(cart))
            }
            Self::FormChanged { .. } => write!(f, " `egao saves` lists the old version."),
            Self::Inherited { rest: Some((cart, id)), .. } => {
                write!(f, " To get the others too: egao saves {} --from {id}", for_shell(cart))
            }
            Self::Offer { cart, id, .. } => {
                write!(f, " To use them here: egao saves {} --from {id}", for_shell(cart))
            }
            Self::SetAside(copy) => write!(f, " It is now at {}.", copy.display()),
            _ => Ok(()),
        }
    }
}
