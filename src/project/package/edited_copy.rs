//! An editable game is copied to a folder at its player's first save. From then on that copy opens.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::Package;
use crate::platform::Platform;
use crate::project::{CartLocation, Project, ProjectEvent};

impl Package {
    /// Remembers the folder that this package has been copied to.
    pub(in crate::project) fn note_copy(
        &self,
        platform: &dyn Platform,
        folder: &Path,
    ) -> Result<()> {
        platform
            .storage()
            .write_private(&self.note_path(platform)?, folder.to_string_lossy().as_bytes())
    }

    fn edited_copy(&self, platform: &dyn Platform) -> Result<CartLocation> {
        let folder = String::from_utf8(platform.storage().read(&self.note_path(platform)?)?)?;
        CartLocation::find(platform.storage(), Path::new(&folder))
    }

    /// Each version of a game has its own note, so that an edited copy never hides a new version.
    fn note_path(&self, platform: &dyn Platform) -> Result<PathBuf> {
        let mut version = Xxh3::new();
        for (path, bytes) in self.files() {
            version.update(path.as_bytes());
            version.update(bytes);
        }
        let name = format!("{}-{:016x}.txt", self.key(), version.digest());
        Ok(platform.user_folder()?.join("copies").join(name))
    }
}

impl Project {
    /// Opens the copy of a package that the user has edited, or else the package itself.
    pub fn of_editable_package(
        platform: Rc<dyn Platform>,
        package: Rc<Package>,
    ) -> Result<Project> {
        let copy = package.edited_copy(&*platform);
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
