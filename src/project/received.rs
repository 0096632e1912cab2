//! Makes projects of files that come from elsewhere: dropped on the console, or held in a link.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};

use super::archive::{Archive, is_zip};
use super::folder::StoredFolder;
use super::new_files::name_entry;
use super::package::tidy_name;
use super::{CartLocation, Package, Project, ProjectEvent, RunConfig, SaveTarget};
use crate::cart::limits::{FILE_BYTES, MEGABYTE, PROJECT_BYTES};
use crate::cart::{Cart, MANIFEST, Manifest, MemoryFolder, UnclearStart, container};
use crate::platform::Platform;
use crate::replay::Replay;

/// Where a replay that has no file counts as lying, for the paths that it holds.
pub fn replay_path(platform: &dyn Platform) -> PathBuf {
    platform.working_folder().join("received.replay")
}

impl Archive {
    /// The cart's files in a package.
    pub fn of_package(package: &Package) -> Self {
        Self(package.files().map(|(path, bytes)| (path.into(), bytes.into())).collect())
    }

    /// The same cart as somebody else's, whose exports must not share the original's saved data.
    pub(crate) fn without_game_id(mut self) -> Result<Self> {
        for (_, bytes) in self.0.iter_mut().filter(|(path, _)| path.eq_ignore_ascii_case(MANIFEST))
        {
            let mut manifest = Manifest::parse(bytes).context(MANIFEST)?;
            if manifest.id.take().is_some() {
                *bytes = toml::to_string(&manifest)?.into();
            }
        }
        Ok(self)
    }

    /// Adds a file as it is.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        ensure!(bytes.len() <= FILE_BYTES, "it is larger than {} MB", FILE_BYTES / MEGABYTE);
        self.0.insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    /// Adds a file, or the files in it if it is a zip or a packed project.
    pub fn add_unpacking(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        if !container::is_project(bytes) && !is_zip(bytes) {
            return self.add(name, bytes);
        }
        ensure!(bytes.len() <= PROJECT_BYTES, "it is larger than {} MB", PROJECT_BYTES / MEGABYTE);
        let unpacked = if is_zip(bytes) {
            Archive::from_zip(bytes, PROJECT_BYTES)?.without_hidden().without_top_folders()
        } else {
            Archive::of_folder(&MemoryFolder::unpacked(bytes)?)?
        };
        self.0.extend(unpacked.0);
        Ok(())
    }

    /// The path of the only file that has this name, in whichever subfolder.
    fn only_path_of(&self, name: &str) -> Option<&String> {
        let mut paths = self.0.keys().filter(|path| Path::new(path).ends_with(name));
        paths.next().filter(|_| paths.next().is_none())
    }
}

impl Project {
    /// Puts a cart in a folder of its own, under the working folder. It replaces nothing, and so starts
    /// with no saved data. A folder of that name, numbered or not, that has the very same files is used again.
    pub fn install(platform: &dyn Platform, name: &str, files: &Archive) -> Result<CartLocation> {
        let storage = platform.storage();
        let name = tidy_name(name);
        let working = platform.working_folder();
        let is_same_cart = |folder: &&PathBuf| {
            folder.file_name().is_some_and(|own| own.to_string_lossy().starts_with(&name))
                && Archive::of_folder(&StoredFolder::new(storage, folder))
                    .is_ok_and(|own| own == *files)
        };
        if !files.0.is_empty()
            && let Some(folder) = storage.paths_in(&working).iter().find(is_same_cart)
        {
            return CartLocation::find(storage, folder);
        }

        let trial = MemoryFolder::from_iter(files.0.clone());
        let reword = |error: anyhow::Error| match error.downcast_ref::<UnclearStart>() {
            Some(unclear) => anyhow!(unclear.without_options()),
            None => error,
        };
        let entry = Cart::open(&name, Rc::new(trial), None).map_err(reword)?.entry;
        let folder = storage.unused_path(&working, &name, "");
        if let Err(error) = files.write_into(storage, &folder) {
            storage.remove(&folder)?;
            return Err(error);
        }
        let location = CartLocation::find(storage, &folder)?;
        // The program may have been guessed from the cart's name, which the folder could not have.
        if location.open(storage, None).map(|cart| cart.entry).ok().as_ref() != Some(&entry) {
            name_entry(storage, &location.store(storage)?, &folder, entry)?;
        }
        Ok(location)
    }

    /// A cart as a replay starts it. What it saves is not kept until the user has the controls.
    pub fn replaying(
        platform: Rc<dyn Platform>,
        replay: &Replay,
        location: CartLocation,
    ) -> Result<Project> {
        let path = replay_path(&*platform);
        let config = RunConfig::replaying(platform.storage(), &path, replay, location, None)?;
        let mut project = Project::new(platform, config, SaveTarget::Nowhere)?;
        project.awaits_first_own_save = true;
        Ok(project)
    }

    /// Puts files in the cart's folder, and returns their paths there. A file whose name the cart has
    /// in one subfolder goes to that subfolder. One that is replaced is first kept as `.bak`.
    pub(crate) fn add_files(&mut self, files: Archive) -> Result<Vec<String>> {
        let folder = self.folder_to_write()?;
        let storage = self.storage().clone();
        // The subfolders beside a lone program are other projects.
        let is_lone = folder == self.platform.working_folder();
        let mut own = Archive::of_folder(&StoredFolder::new(&storage, &folder))?;
        own.0.retain(|path, _| !is_lone || !path.contains('/') || files.0.contains_key(path));
        let mut placed = Archive::default();
        for (name, bytes) in files.0 {
            let path = own.only_path_of(&name).cloned().unwrap_or(name);
            if let Some(old) = own.0.get(&path) {
                let backup = storage.unused_path(&folder, &path, ".bak");
                storage.write(&backup, old)?;
                self.events.push(ProjectEvent::BackedUp(backup));
            }
            placed.0.insert(path, bytes);
        }
        placed.write_into(&storage, &folder)?;
        Ok(placed.0.into_keys().collect())
    }

    /// The cart's whole folder. A program that lies among other projects has only what it loads.
    pub(crate) fn own_files(&self) -> Result<Archive> {
        if self.config.location.root() == Some(&self.platform.working_folder()) {
            return Ok(Archive::of_package(&self.pack()?.package));
        }
        Archive::of_folder(self.cart().store.folder())
    }

    /// The entry of the working folder that the cart is, or is in.
    pub(crate) fn own_entry(&self) -> Result<PathBuf> {
        let working = self.platform.working_folder();
        let within = match &self.config.location {
            CartLocation::Program(path)
            | CartLocation::Folder(path)
            | CartLocation::Packed(path) => path.strip_prefix(&working).ok(),
            _ => None,
        };
        let first = within.and_then(|path| path.iter().next());
        Ok(working.join(first.context("the open cart is not one of your projects")?))
    }

    /// Writes the recovery copies again, after something else has deleted them.
    pub(crate) fn rewrite_recovery_copies(&mut self) {
        for document in &mut self.documents {
            document.autosaved_revision = None;
        }
        self.autosave();
    }

    /// Deletes that entry, with the cart's drafts and the saved data that is its alone.
    pub(crate) fn delete(&mut self) -> Result<()> {
        let entry = self.own_entry()?;
        for document in &mut self.documents {
            document.revert();
        }
        self.autosave();
        if self.config.location.root().is_some_and(|root| root.starts_with(&entry)) {
            let home = self.home();
            let drafts = home.drafts().list().into_iter().map(|draft| draft.path);
            let layer = home.layer();
            for path in drafts.chain([layer.history().folder, layer.folder, home.record_path()]) {
                self.storage().remove(&path)?;
            }
        }
        self.storage().remove(&entry)
    }
}
