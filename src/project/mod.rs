//! A cart's files over a [`Storage`](crate::platform::Storage): the documents being edited, their
//! drafts and conflicts, the game's saved data, and the files' changes.
//!
//! [`Project`] is a cart that is open in a window. The other modules also serve the command line.

#[doc(hidden)]
pub mod archive;
mod around_file;
mod assets;
mod cart_home;
mod cart_record;
mod document;
mod documents;
pub(crate) mod executable;
mod folder;
mod folder_names;
mod folder_writer;
mod game_saves;
mod home_finder;
mod leaving;
mod leftovers;
#[doc(hidden)]
pub mod link;
mod location;
mod mentions;
mod moves;
mod new_files;
mod opening;
pub(crate) mod output;
mod package;
mod program_sample;
pub(crate) mod received;
mod recovery;
mod renames;
pub(crate) mod replay_files;
mod run_config;
mod run_view;
mod save_flusher;
mod save_history;
mod save_layer;
mod save_notice;
mod saved_data;
mod saving;
pub(crate) mod shelf;
mod slot_file;
mod sources;
pub(crate) mod starter;
mod text_content;
mod watched_files;
pub(crate) mod web_page;

pub(crate) use cart_home::CartHome;
pub(crate) use document::{Content, Document, Undo};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use folder::StoredFolder;
pub use folder_writer::FolderChange;
use folder_writer::FolderWriter;
pub(crate) use home_finder::{FoundHome, find_home};
pub use leaving::Unstored;
#[doc(hidden)]
pub use location::CartLocation;
pub(crate) use new_files::FileOrigin;
pub(crate) use opening::OpenRequest;
pub(crate) use package::icon;
pub use package::{Package, Packing};
pub(crate) use run_config::RunConfig;
pub(crate) use save_flusher::{SaveFlusher, SaveTarget};
#[doc(hidden)]
pub use save_history::{Reason, SaveHistory};
#[doc(hidden)]
pub use save_layer::{SaveLayer, SavedFile};
pub use save_notice::SaveNotice;
#[doc(hidden)]
pub use saved_data::{KeepStep, SavedData};
pub(crate) use slot_file::SlotFile;
pub(crate) use text_content::decode_text;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use crate::cart::Cart;
use crate::platform::{Platform, SharedStorage};
use documents::InputsMentioned;
pub(crate) use watched_files::SETTLING;
use watched_files::WatchedFiles;

/// A cart that is open, with all that is being edited in it.
pub struct Project {
    platform: Rc<dyn Platform>,
    /// Its cart is the one that was last saved in a state that compiles.
    pub(crate) config: RunConfig,
    /// A seed that every restart keeps, because the command line asked for it.
    pub(crate) fixed_seed: Option<u32>,
    save_target: SaveTarget,
    /// Whether the run began as a replay, and has saved nothing yet with the user at the controls.
    awaits_first_own_save: bool,
    flusher: SaveFlusher,
    /// Why the saves that are still to be written have failed.
    save_failure: Option<anyhow::Error>,
    is_autosave_failing: bool,
    /// Whether a program has changed since the cart's record was written.
    is_record_stale: bool,
    is_entry_renamed: bool,
    refusal: Option<leaving::Refusal>,
    /// Whether something went to the log when the project was left.
    pub(crate) has_lost_work: bool,
    /// Whether the game is kept from the recovered edits of assets, as it is during a replay.
    pub(crate) withholds_drafts: bool,
    pub(crate) documents: Vec<Document>,
    /// The files that hold code, as opposed to data.
    programs: BTreeSet<String>,
    pub(crate) mentions: InputsMentioned,
    pub(crate) watched: WatchedFiles,
    /// How often the project has been polled, and how many of those were since the last edit.
    polls: u64,
    pub(crate) polls_since_edit: u64,
    /// The documents' revision at the last poll.
    polled_revision: u64,
    /// The time before which a poll does not look at the programs' files again.
    next_look: Duration,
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
    /// A file changed into something that its document cannot take.
    Unreadable(String),
    /// A cart that had no folder was copied to this one, which is now the one being edited.
    CartCopied(PathBuf),
    /// An editable game has opened as the copy in this folder, which the user edited before.
    EditedCopyOpened(PathBuf),
    /// A save would have replaced something unknown, which is kept at this path.
    BackedUp(PathBuf),
    /// A line at the prompt changed the cart's folder.
    FolderChanged(Vec<FolderChange>),
    /// The cart's folder was moved to this path, and the project has followed it.
    FolderMoved(PathBuf),
    /// A file was renamed by another program, and its document has followed it.
    FileRenamed {
        /// The name that it had.
        old: String,
        /// The name that it has.
        new: String,
    },
    /// A save wrote a file again that had been deleted, or moved out of sight.
    Recreated(String),
    /// There are unsaved edits to a file that is no longer in the cart.
    StrayDraft {
        /// The file's name.
        file: String,
        /// The recovery copy.
        copy: PathBuf,
    },
    /// Something about the game's saved data.
    Saves(SaveNotice),
    /// What the game saved could not be written. It will be tried again.
    SaveFailed(anyhow::Error),
    /// A run that began as a replay has saved something, which is not kept since the user has saved data.
    ReplaySavesNotKept,
    /// Saves that the cart's folder would not take were put in the save layer instead.
    SavesDiverted,
    /// The project was not left, because a write still fails. Asking again leaves it all the same.
    NotLeft(anyhow::Error),
    /// The project was left, and this could not be stored anywhere.
    Unstored(Unstored),
    /// A recovery copy could not be written, or the cart's folder has gone.
    Failed(anyhow::Error),
}

impl Project {
    /// Opens a program, a folder, a packed project or a bundled cart, with the user's saved data.
    pub fn open(platform: Rc<dyn Platform>, cart: &Path) -> Result<Project> {
        let location =
            CartLocation::find_from(platform.storage(), &platform.working_folder(), cart)?;
        Project::at(platform, location, None)
    }

    pub(crate) fn at(
        platform: Rc<dyn Platform>,
        location: CartLocation,
        entry: Option<String>,
    ) -> Result<Project> {
        let config = RunConfig::fresh(&*platform, location, entry)?;
        let target = if config.is_untitled() { SaveTarget::Nowhere } else { SaveTarget::Layer };
        Project::new(platform, config, target)
    }

    /// Opens a program or a folder whose game may change that folder, as `--write` lets it.
    pub fn open_for_writing(platform: Rc<dyn Platform>, cart: &Path) -> Result<Project> {
        let mut project = Project::open(platform, cart)?;
        project.save_target = SaveTarget::folder_of(project.home(), &project.config)?;
        Ok(project)
    }

    pub(crate) fn new(
        platform: Rc<dyn Platform>,
        mut config: RunConfig,
        save_target: SaveTarget,
    ) -> Result<Project> {
        let flusher = SaveFlusher::new(config.home(&*platform)?, &config);
        let events = config.notices.drain(..).map(ProjectEvent::Saves).collect();
        let mut project = Project {
            platform,
            config,
            fixed_seed: None,
            save_target,
            awaits_first_own_save: false,
            flusher,
            save_failure: None,
            is_autosave_failing: false,
            is_record_stale: false,
            is_entry_renamed: false,
            refusal: None,
            has_lost_work: false,
            withholds_drafts: false,
            documents: Vec::new(),
            programs: BTreeSet::new(),
            mentions: InputsMentioned::default(),
            watched: WatchedFiles::default(),
            polls: 0,
            polls_since_edit: 0,
            polled_revision: 0,
            next_look: Duration::ZERO,
            events,
        };
        project.update_record();
        project.home().prune_other_records();
        project.report_stray_drafts();
        Ok(project)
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
}
