//! Opens the studio in a window: on the shelf for `egao` alone, or on a cart for `egao run`.

use std::rc::Rc;

use anyhow::Result;

use crate::platform::desktop::Desktop;
use crate::platform::desktop::window::{self, Surface};
use crate::project::Project;
use crate::session::Session;
use crate::studio::Studio;

pub fn open_shelf() -> Result<()> {
    let desktop = Rc::new(Desktop::default());
    let mut studio = Studio::new(Session::new(Project::blank(desktop.clone())?));
    studio.open_shelf();
    run(&desktop, studio)?;
    Ok(())
}

/// Runs until the window is closed, and hands back the session as it then is.
pub fn run(desktop: &Desktop, mut studio: Studio) -> Result<Session> {
    let surface = Surface::open(studio.window_size())?;
    let outcome = window::run(desktop, surface, &mut studio);
    let session = studio.close();
    outcome.map(|()| session)
}
