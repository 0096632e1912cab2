//! What the console does in a page: it takes dropped files and links, and hands projects out.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use zip::CompressionMethod;

use crate::cart::export::check_size;
use crate::cart::file_index::{Form, Listed};
use crate::cart::{Kind, container};
use crate::platform::web::storage::BrowserStorage;
use crate::platform::{Platform, Storage};
use crate::project::archive::{Archive, is_zip};
use crate::project::link::Link;
use crate::project::{
    CartLocation, Document, Project, RunConfig, received, replay_files, web_page,
};
use crate::replay::{Log, Recorder, Replay};
use crate::studio::Studio;
use crate::ui::notices::{Notice, Tone};
use crate::wording::{delivery, first_few};

/// How many added files a notice names.
const MOST_NAMED: usize = 8;

/// A file's name, and its bytes if the browser could read them. The name of a file in a dropped
/// folder is a path that starts with that folder.
pub type ReceivedFile = (String, Option<Vec<u8>>);

/// Whether a link also holds the play so far.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkContent {
    Cart,
    CartAndReplay,
}

/// Each method tells the user how it went, by a notice.
pub struct Console<'a>(pub &'a mut Studio);

impl Console<'_> {
    /// Files with a program among them become a new project. Other files go into the open one, and
    /// a replay is played.
    pub fn receive(&mut self, files: Vec<ReceivedFile>) {
        self.attempt(|console| console.try_receive(files));
    }

    /// Returns whether the fragment was meant as a cart.
    pub fn open_link(&mut self, fragment: &str) -> bool {
        let Some(link) = Link::from_fragment(fragment) else { return false };
        self.attempt(|console| {
            let Link { name, files, replay } = link?;
            let replay =
                replay.map(|bytes| decode_replay("the link's replay", &bytes)).transpose()?;
            // A `slot` line is a path, which could lead into another project.
            let names_files = replay.as_ref().is_some_and(|it| it.slots().next().is_some());
            ensure!(!names_files, "the link's replay asks for a file outside its cart");
            let files = files.without_game_id()?;
            let location = Project::install(&*console.platform(), &name, &files)?;
            console.open(location, replay.as_ref())
        });
        true
    }

    /// `address` is the console's own.
    pub fn copy_link(&mut self, address: &str, content: LinkContent) {
        self.attempt(|console| {
            let package = console.0.context().save_and_pack()?.package;
            let link = Link {
                name: package.name().into(),
                files: Archive::of_package(&package),
                replay: (content == LinkContent::CartAndReplay)
                    .then(|| console.record())
                    .transpose()?,
            };
            let url = format!("{address}{}", link.to_fragment()?);
            console.platform().copy(&url);
            console.notify(Tone::Good, format!("Copied a link of {} characters", url.len()));
            Ok(())
        });
    }

    /// Downloads the cart's folder as a zip, after saving the edits.
    pub fn download_project(&mut self) {
        self.attempt(|console| {
            console.0.context().save_edits()?;
            let project = console.0.session().project();
            let name = format!("{}.zip", project.cart().name);
            let files = project.own_files()?;
            let zip = files.to_zip(CompressionMethod::Deflated)?;
            let name = console.platform().give_file(&name, &zip)?;
            let text = delivery("Downloaded", &name, console.platform().may_block_downloads());
            console.notify(Tone::Good, text);
            Ok(())
        });
    }

    pub fn download_page(&mut self) {
        self.0.context().export_page();
    }

    /// The name that [`delete_project`](Self::delete_project) would delete.
    pub fn deletable_project(&mut self) -> Option<String> {
        let entry = self.0.session().project().own_entry();
        let entry = entry.inspect_err(|error| self.0.context().notify(Notice::failure(error)));
        Some(entry.ok()?.file_name()?.display().to_string())
    }

    pub fn delete_project(&mut self) {
        self.attempt(|console| {
            console.0.session().project.delete()?;
            console.go_to_shelf()
        });
    }

    /// Deals with another tab's deletion of the open project. Unsaved edits bring it back.
    pub fn follow_deletion(&mut self, files: &BrowserStorage) {
        let Ok(entry) = self.0.session().project.own_entry() else { return };
        if files.exists(&entry) {
            return;
        }
        let name = entry.file_name().unwrap_or_default().display();
        self.attempt(|console| {
            let text = if console.has_unsaved_edits() {
                files.restore(&entry)?;
                console.0.session().project.rewrite_recovery_copies();
                format!(
                    "Another tab deleted {name}. It is back, since you have unsaved edits here."
                )
            } else {
                console.go_to_shelf()?;
                format!("Another tab has deleted {name}.")
            };
            console.notify(Tone::Warning, text);
            Ok(())
        });
    }

    fn go_to_shelf(&mut self) -> Result<()> {
        let blank = Project::blank(self.platform())?;
        self.0.open(blank);
        self.0.open_shelf();
        Ok(())
    }

    /// A name by which [`open_bookmark`](Self::open_bookmark) finds the open cart again.
    pub fn bookmark(&mut self) -> String {
        match &self.0.session().project.config.location {
            CartLocation::Bundled(name) => name.to_string(),
            CartLocation::Program(path)
            | CartLocation::Folder(path)
            | CartLocation::Packed(path) => path.display().to_string(),
            _ => String::new(),
        }
    }

    /// Does nothing if the cart has gone.
    pub fn open_bookmark(&mut self, bookmark: &str) {
        if !bookmark.is_empty()
            && let Ok(project) = Project::open(self.platform(), Path::new(bookmark))
        {
            self.0.open(project);
        }
    }

    pub fn has_unsaved_edits(&mut self) -> bool {
        self.0.session().project.documents.iter().any(Document::is_modified)
    }

    pub fn notify(&mut self, tone: Tone, text: String) {
        self.0.context().notify(Notice::new(tone, text));
    }

    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = work(self) {
            self.0.context().notify(Notice::failure(&error));
        }
    }

    fn platform(&mut self) -> Rc<dyn Platform> {
        self.0.context().platform.clone()
    }

    fn try_receive(&mut self, received: Vec<ReceivedFile>) -> Result<()> {
        // The page stops reading a drop that is past these limits.
        let sizes = received.iter().flat_map(|(_, bytes)| bytes).map(Vec::len);
        check_size(received.len(), sizes.sum())?;
        let mut files = Archive::default();
        let mut cart_name = None;
        let mut replay = None;
        for (name, bytes) in received {
            let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
            if let Some((folder, _)) = name.split_once('/') {
                let file = name.rsplit('/').next().unwrap_or_default();
                if is_program(file, &bytes) {
                    cart_name.get_or_insert(folder.to_owned());
                }
                files.add(&name, &bytes).context(name.clone())?;
            } else if replay_files::is_replay(Path::new(&name)) {
                replay = Some(decode_replay(&name, &bytes)?);
            } else if web_page::is_exported(&bytes) {
                let text = format!(
                    "{name} is an exported page, so it was not added. It plays in a tab of its own."
                );
                self.notify(Tone::Warning, text);
            } else if !name.ends_with(".replay.png") {
                files.add_unpacking(&name, &bytes).context(name.clone())?;
                cart_name = cart_name.or(name_of_cart(&name, &bytes));
            }
        }
        if let Some(name) = cart_name {
            let files = files.without_top_folders();
            let location = Project::install(&*self.platform(), &name, &files).context(name)?;
            return self.open(location, replay.as_ref());
        }
        if !files.0.is_empty() {
            let names = self.0.session().project.add_files(files)?;
            self.notify(Tone::Good, format!("Added {}", first_few(&names, MOST_NAMED)));
        }
        match replay {
            Some(replay) => {
                let location = self.cart_of(&replay)?;
                self.open(location, Some(&replay))
            }
            None => Ok(()),
        }
    }

    /// The project that a replay names, or else the open one.
    fn cart_of(&mut self, replay: &Replay) -> Result<CartLocation> {
        let platform = self.platform();
        let working = platform.working_folder();
        let named = RunConfig::of_replay(
            platform.storage(),
            &received::replay_path(&*platform),
            replay,
            None,
        );
        if let Ok(config) = named
            && config.location != CartLocation::Folder(working)
        {
            return Ok(config.location);
        }
        let session = self.0.session();
        ensure!(!session.is_blank(), "open the replay's cart first, or drop both together");
        Ok(session.project.config.location.clone())
    }

    fn open(&mut self, location: CartLocation, replay: Option<&Replay>) -> Result<()> {
        let platform = self.platform();
        let Some(replay) = replay else {
            self.0.open(Project::at(platform, location, None)?);
            return Ok(());
        };
        self.0.open(Project::replaying(platform, replay, location)?);
        self.0.session().play_log(Log::of(replay));
        Ok(())
    }

    fn record(&mut self) -> Result<Vec<u8>> {
        let session = self.0.session();
        let header = session.project.config.header_for_author()?;
        let mut recorder = Recorder::new(session.timeline(), header)?.without_picture();
        loop {
            if let Some(recording) = recorder.advance() {
                return Ok(recording.text.into_bytes());
            }
        }
    }
}

fn decode_replay(name: &str, bytes: &[u8]) -> Result<Replay> {
    Replay::decode(bytes).map_err(|error| anyhow!("{name}:{}: {}", error.line, error.message))
}

/// The name for a new project, if the file is a program or holds some.
fn name_of_cart(file: &str, bytes: &[u8]) -> Option<String> {
    let is_cart = is_zip(bytes) || container::is_project(bytes) || is_program(file, bytes);
    is_cart.then(|| Path::new(file).file_stem().unwrap_or_default().display().to_string())
}

/// A 3DS keeps its programs as texts.
fn is_program(file: &str, bytes: &[u8]) -> bool {
    let listed = Listed::new(file, bytes);
    listed.kind == Kind::Program || listed.form == Form::Container && listed.kind == Kind::Text
}
