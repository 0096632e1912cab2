//! A cart's files over a [`Storage`](crate::platform::Storage): the documents being edited, their
//! drafts and conflicts, the game's saved data, and the files' changes.
//!
//! [`Project`] is a cart that is open in a window. The other modules also serve the command line.

mod document;
mod documents;
pub(crate) mod executable;
mod folder;
mod folder_writer;
mod location;
mod new_files;
mod opening;
pub(crate) mod output;
mod package;
mod recovery;
pub(crate) mod replay_files;
mod run_config;
mod save_flusher;
mod save_layer;
mod saving;
pub(crate) mod shelf;
mod slot_file;
pub(crate) mod starter;
mod text_content;
mod watched_files;

pub(crate) use document::Document;
pub use folder_writer::FolderChange;
pub(crate) use folder_writer::FolderWriter;
#[doc(hidden)]
pub use location::CartLocation;
pub(crate) use new_files::FileOrigin;
pub(crate) use opening::OpenRequest;
pub use package::{Package, Packing};
pub(crate) use run_config::RunConfig;
#[doc(hidden)]
pub use save_flusher::SaveFlusher;
#[doc(hidden)]
pub use save_layer::{SaveLayer, SavedFile};
pub(crate) use slot_file::SlotFile;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

use crate::cart::{Cart, Files};
use crate::platform::{Platform, SharedStorage};
use documents::InputsMentioned;
use watched_files::WatchedFiles;

/// A cart that is open, with all that is being edited in it.
pub struct Project {
    platform: Rc<dyn Platform>,
    /// Its cart is the one that was last saved in a state that compiles.
    pub(crate) config: RunConfig,
    /// A seed that every restart keeps, because the command line asked for it.
    pub(crate) fixed_seed: Option<u32>,
    /// Where the game's saves go. With none, as during a replay, they are not kept.
    flusher: Option<SaveFlusher>,
    pub(crate) documents: Vec<Document>,
    /// The files that hold code, as opposed to data.
    programs: BTreeSet<String>,
    pub(crate) mentions: InputsMentioned,
    watched: WatchedFiles,
    /// How often the project has been polled, and how many of those were since the last edit.
    polls: u64,
    polls_since_edit: u64,
    /// The documents' revision at the last poll.
    polled_revision: u64,
    events: Vec<ProjectEvent>,
}

/// Something that has happened to a project's files.
#[derive(Debug)]
pub enum ProjectEvent {
    /// The unsaved edits of an earlier window are back in a document.
    DraftRestored {
        /// The document's name.
        file: String,
        /// Whether the file has changed since those edits began.
        has_conflict: bool,
    },
    /// A file changed while its document had unsaved edits.
    Conflict(String),
    /// A cart that had no folder was copied to this one, which is now the one being edited.
    CartCopied(PathBuf),
    /// A save would have replaced something unknown, which is kept at this path.
    BackedUp(PathBuf),
    /// A line at the prompt changed the cart's folder.
    FolderChanged(Vec<FolderChange>),
    /// A recovery copy or the game's saved data could not be written.
    Failed(anyhow::Error),
}

impl Project {
    /// Opens a program, a folder, a packed project or a bundled cart, with the user's saved data.
    pub fn open(platform: Rc<dyn Platform>, cart: &Path) -> Result<Project> {
        let location =
            CartLocation::find_from(platform.storage(), &platform.working_folder(), cart)?;
        Project::at(platform, location, None)
    }

    fn at(
        platform: Rc<dyn Platform>,
        location: CartLocation,
        entry: Option<String>,
    ) -> Result<Project> {
        let config = RunConfig::fresh(&*platform, location, entry)?;
        let flusher = SaveFlusher::for_user(&*platform, &config.location)?;
        Ok(Project::new(platform, config, flusher))
    }

    pub(crate) fn new(
        platform: Rc<dyn Platform>,
        config: RunConfig,
        flusher: Option<SaveFlusher>,
    ) -> Project {
        Project {
            platform,
            config,
            fixed_seed: None,
            flusher,
            documents: Vec::new(),
            programs: BTreeSet::new(),
            mentions: InputsMentioned::default(),
            watched: WatchedFiles::default(),
            polls: 0,
            polls_since_edit: 0,
            polled_revision: 0,
            events: Vec::new(),
        }
    }

    pub(crate) fn platform(&self) -> &Rc<dyn Platform> {
        &self.platform
    }

    fn storage(&self) -> &SharedStorage {
        self.platform.storage()
    }

    pub(crate) fn cart(&self) -> &Cart {
        &self.config.cart
    }

    pub(crate) fn take_events(&mut self) -> Vec<ProjectEvent> {
        std::mem::take(&mut self.events)
    }

    /// Keeps what a frame of live play has saved, given the machine's files after and before it.
    pub(crate) fn flush_saves(&mut self, files: &Files, before: &Files) {
        if let Some(flusher) = &mut self.flusher
            && let Err(error) = flusher.flush(files, before)
        {
            self.events.push(ProjectEvent::Failed(error));
        }
    }
}
