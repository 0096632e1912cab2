//! What a person can do with a cart's saved data from outside the game: list, restore, keep, reset.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::run_view::RunView;
use super::save_history::{Reason, Version};
use super::sources::Sources;
use super::{
    CartHome, CartLocation, FolderChange, FolderWriter, FoundHome, SaveNotice, SavedFile, find_home,
};
use crate::cart::{Cart, FileName, Store};
use crate::platform::{Platform, SharedStorage};

/// One cart's saved data, with their history.
pub struct SavedData {
    pub(crate) location: CartLocation,
    pub(crate) home: CartHome,
    /// The cart's own files.
    pub(crate) folder: Store,
    pub(crate) notices: Vec<SaveNotice>,
    /// `None` if it is not clear which program starts.
    cart: Option<Cart>,
}

impl SavedData {
    /// Opens those of a program, a folder, a packed project or a bundled cart.
    pub fn open(platform: &dyn Platform, cart: &Path) -> Result<Self> {
        let storage = platform.storage();
        let location = CartLocation::find(storage, cart)?;
        let FoundHome { mut home, notices } =
            find_home(storage, &platform.user_folder()?, &location)?;
        let cart = location.open(storage, None).ok();
        home.record_if_used(cart.as_ref());
        Ok(Self { folder: location.store(storage)?, location, home, notices, cart })
    }

    fn storage(&self) -> &SharedStorage {
        &self.home.storage
    }

    /// The earlier versions that can be read, name by name and the newest first.
    pub fn history(&self) -> impl Iterator<Item = (Version, SavedFile)> {
        self.home.layer().history().versions().into_iter().filter_map(|version| {
            let saved = SavedFile::read(self.storage(), &version.path).ok()?;
            Some((version, saved))
        })
    }

    /// Makes an earlier version the one that the cart reads. `wanted` is its ID, or a name: that
    /// means the save which a changed file hides, or else the name's newest version.
    pub fn restore(&self, wanted: &str) -> Result<SavedFile> {
        let layer = self.home.layer();
        let name = wanted.parse::<FileName>().ok();
        let by_id = || self.history().find(|(version, _)| version.id == wanted).map(|(_, it)| it);
        let hidden = || layer.get(name.as_ref()?).filter(|saved| saved.is_outdated(&self.folder));
        let newest = || self.history().map(|(_, it)| it).find(|it| Some(&it.name) == name.as_ref());
        let saved = by_id().or_else(hidden).or_else(newest).with_context(|| {
            format!("the history has no {wanted}: leave out --restore to list what it has")
        })?;
        layer.write(&saved.name, saved.file.as_ref(), &self.folder)?;
        Ok(saved)
    }

    /// Copies in the data of another cart, given by its ID or by the path where it was last seen.
    pub fn take_from(&self, other: &str) -> Result<()> {
        let path = std::path::absolute(other)?;
        // Data that have no record go by the path alone.
        let location = CartLocation::Folder(path.clone());
        let unrecorded = CartHome::by_path(self.storage(), &self.home.user_folder, &location, 1);
        let is_meant = |home: &CartHome| {
            home.id == other || home.record.as_ref().is_some_and(|record| record.root() == path)
        };
        let mut sources = CartHome::all(self.storage(), &self.home.user_folder);
        sources.retain(|home| is_meant(home) && home.has_data() && home.id != self.home.id);
        if sources.is_empty() && unrecorded.has_data() && unrecorded.id != self.home.id {
            sources.push(unrecorded);
        }
        match &sources[..] {
            [source] => self.home.copy_from(source),
            [] => bail!("no other cart has saved anything as {other}: `egao saves` lists them all"),
            _ => bail!("several carts have been at {other}: give the ID that `egao saves` lists"),
        }
    }

    /// Moves the saves into the cart's folder, but for those that are outdated or would cost a program.
    pub fn keep(&self, mut report: impl FnMut(KeepStep)) -> Result<()> {
        ensure!(
            self.location.writable_folder().is_some(),
            "this cart has no folder of its own: make one with `egao import` or `egao new --from`"
        );
        let layer = self.home.layer();
        let mut history = layer.history();
        let mut writer =
            FolderWriter::new(&RunView::new(self.storage(), &self.location), layer.clone())?;
        let sources = Sources::of(self.cart.as_ref(), &self.folder, &self.home);
        let (outdated, mut saves): (Vec<_>, Vec<_>) =
            layer.read()?.into_values().partition(|saved| saved.is_outdated(&self.folder));
        for saved in outdated {
            report(KeepStep::Outdated(saved));
        }
        // A RENAME's new file is safe before its old one goes.
        saves.sort_by_key(|saved| saved.file.is_none());
        for SavedFile { name, file, .. } in saves {
            let old = writer.files_of(&name)?;
            let program = match &file {
                Some(file) => sources.displaced_by(&name, file, &old),
                None => sources.among(&old),
            };
            if let Some(program) = program {
                report(KeepStep::Spared(SaveNotice::NamedAsProgram(name, program)));
                continue;
            }
            for change in writer.write(&name, file.as_ref(), Reason::Earlier, &mut history)?.changes
            {
                report(KeepStep::Changed(change));
            }
        }
        Ok(())
    }
}

/// What [`SavedData::keep`] did about one save.
pub enum KeepStep {
    /// It changed the folder.
    Changed(FolderChange),
    /// It left a save whose file has changed since.
    Outdated(SavedFile),
    /// It left a save that would have cost a program.
    Spared(SaveNotice),
}
