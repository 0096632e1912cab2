//! Going from one project to another, and starting the same one again.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::shelf::Listing;
use super::{CartLocation, Project, ProjectEvent, RunConfig, SaveTarget, starter};
use crate::platform::Platform;

/// A cart that the user asks for from inside a window.
#[derive(Clone, Debug)]
pub enum OpenRequest {
    Listed(Listing),
    /// A small working game of this name, to be made in the working folder.
    Starter(String),
    /// The program that LOAD names at the prompt. In a dump it comes from `project`, which PROJECT sets.
    /// Otherwise it is beside the present program, or else in the working folder, or a bundled cart.
    InProject {
        project: String,
        name: String,
    },
    /// An empty program that has no file yet.
    Blank,
}

impl Project {
    /// An empty program, which its first save puts in the working folder.
    pub fn blank(platform: Rc<dyn Platform>) -> Result<Project> {
        let path = platform.storage().unused_path(&platform.working_folder(), "untitled", ".prg");
        Project::at(platform, CartLocation::Untitled(path), None)
    }

    pub(crate) fn open_another(&self, request: &OpenRequest) -> Result<Project> {
        let storage = self.storage();
        let working = self.platform.working_folder();
        let (location, entry) = match request {
            OpenRequest::Blank => return Project::blank(self.platform.clone()),
            OpenRequest::Listed(listing) => (listing.location(storage, &working)?, None),
            OpenRequest::Starter(name) => {
                let folder = working.join(cart_name(name)?);
                starter::make(&*self.platform, &folder, None)?;
                (CartLocation::find(storage, &folder)?, None)
            }
            OpenRequest::InProject { project, name } => {
                let whole = self.config.location.clone().widened();
                match whole.narrowed(storage, Some(format!("{project}/{name}"))) {
                    found @ (CartLocation::InDump { .. }, _) => found,
                    _ => self.find_sibling(name)?,
                }
            }
        };
        Project::at(self.platform.clone(), location, entry)
    }

    fn find_sibling(&self, name: &str) -> Result<(CartLocation, Option<String>)> {
        let here = self.config.location.surroundings();
        match here.open(self.storage(), Some(name)) {
            Ok(cart) => Ok(match cart.store.disk_path(&cart.entry) {
                Some(path) => (CartLocation::Program(path), None),
                None => (here, Some(cart.entry)),
            }),
            Err(error) => {
                let working = self.platform.working_folder();
                let name = name.to_lowercase();
                let found = CartLocation::find_from(self.storage(), &working, Path::new(&name));
                Ok((found.map_err(|_| error)?, None))
            }
        }
    }

    /// Gets ready for a new run, with the files and the saved data as they are now.
    pub(crate) fn prepare_restart(&mut self) -> Result<()> {
        self.find_folder()?;
        self.write_pending_saves();
        let RunConfig { location, entry, slots, setup, view, .. } = self.config.clone();
        let mut config = RunConfig::fresh(&*self.platform, location, entry)?;
        config.cart = self.flusher.cover_with_pending(&config.cart);
        for (number, file) in slots {
            config.fill_slot(self.storage(), number, file)?;
        }
        config.setup.seed = self.fixed_seed.unwrap_or(config.setup.seed);
        config.setup.speed = setup.speed;
        self.flusher.follow(config.home(&*self.platform)?, &config);
        if self.save_target == SaveTarget::Nowhere && !config.is_untitled() {
            self.save_target = SaveTarget::Layer;
        }
        self.events.extend(config.notices.drain(..).map(ProjectEvent::Saves));
        self.config = config;
        // The new run starts from what the last one wrote, so that is no edit to it either.
        let hidden = self.watched.names().filter(|name| view.hides(name));
        for name in Vec::from_iter(hidden.cloned()) {
            self.watched.read_again(self.config.cart.store.folder(), &name);
        }
        Ok(())
    }
}

fn cart_name(typed: &str) -> Result<&str> {
    let name = typed.trim();
    let is_allowed = |character: char| character.is_alphanumeric() || " -_".contains(character);
    ensure!(
        !name.is_empty() && name.chars().all(is_allowed),
        "a name is made of letters, digits, spaces, - and _"
    );
    Ok(name)
}
