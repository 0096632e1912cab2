//! An editable game is copied to a folder at its player's first save. From then on that copy opens,
//! with saved data of its own, which goes back to the game when a new version of that opens.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::Package;
use crate::platform::Platform;
use crate::project::{CartLocation, Project, ProjectEvent, find_home};

const NOTES: &str = "copies";

impl Package {
    /// Remembers the folder that this package has been copied to.
    pub(in crate::project) fn note_copy(
        &self,
        platform: &dyn Platform,
        folder: &Path,
    ) -> Result<()> {
        let folder = folder.to_string_lossy();
        for note in [self.note_path(platform)?, self.progress_note_path(platform)?] {
            platform.storage().write_private(&note, folder.as_bytes())?;
        }
        Ok(())
    }

    /// Takes the saved data of the copy that was made since the game itself was last played, if one was.
    pub(super) fn take_progress_of_copy(self: &Rc<Self>, platform: &dyn Platform) -> Result<()> {
        let Ok(note) = self.progress_note_path(platform) else { return Ok(()) };
        let storage = platform.storage();
        if !storage.exists(&note) {
            return Ok(());
        }
        if let Ok(copy) = noted_copy(platform, &note) {
            let user_folder = platform.user_folder()?;
            let own = find_home(storage, &user_folder, &CartLocation::Package(self.clone()))?.home;
            own.copy_saves_from(&find_home(storage, &user_folder, &copy)?.home)?;
        }
        storage.remove(&note)
    }

    /// All versions of a game share the note that says which copy has the player's latest progress.
    fn progress_note_path(&self, platform: &dyn Platform) -> Result<PathBuf> {
        Ok(platform.user_folder()?.join(NOTES).join(format!("{}.txt", self.key())))
    }

    /// Each version of a game has its own note, so that an edited copy never hides a new version.
    fn note_path(&self, platform: &dyn Platform) -> Result<PathBuf> {
        let mut version = Xxh3::new();
        for (path, bytes) in self.files() {
            version.update(path.as_bytes());
            version.update(bytes);
        }
        let name = format!("{}-{:016x}.txt", self.key(), version.digest());
        Ok(platform.user_folder()?.join(NOTES).join(name))
    }
}

fn noted_copy(platform: &dyn Platform, note: &Path) -> Result<CartLocation> {
    let folder = String::from_utf8(platform.storage().read(note)?)?;
    CartLocation::find(platform.storage(), Path::new(&folder))
}

impl Project {
    /// Opens the copy of a package that the user has edited, or else the package itself.
    pub fn of_editable_package(
        platform: Rc<dyn Platform>,
        package: Rc<Package>,
    ) -> Result<Project> {
        let copy = package.note_path(&*platform).and_then(|note| noted_copy(&*platform, &note));
        match copy.and_then(|location| Project::at(platform.clone(), location, None)) {
            Ok(mut project) => {
                let folder = project.config.location.root().map(Path::to_owned);
                project.events.extend(folder.map(ProjectEvent::EditedCopyOpened));
                Ok(project)
            }
            Err(_) => Project::of_package(platform, package),
        }
    }
}
