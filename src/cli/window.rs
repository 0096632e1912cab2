//! Opens a window: on the shelf for `egao` alone, on a cart for `egao run`, or on an exported game.

use std::rc::Rc;

use anyhow::Result;

use super::Outcome;
use crate::platform::desktop::Desktop;
use crate::platform::desktop::window::{self, Surface};
use crate::player::Player;
use crate::project::{Package, Project};
use crate::session::Session;
use crate::studio::Studio;

/// Three times the upper screen.
const PLAYER_SIZE: (usize, usize) = (1200, 720);

pub fn open_shelf() -> Result<()> {
    let desktop = Rc::new(Desktop::default());
    let mut studio = Studio::new(Session::new(Project::blank(desktop.clone())?));
    studio.open_shelf();
    run(&desktop, studio)?;
    Ok(())
}

/// Plays an exported game, in the studio if it is editable.
pub fn play_package(
    desktop: Rc<Desktop>,
    package: Rc<Package>,
    frame_limit: Option<u64>,
) -> Result<Outcome> {
    if package.is_editable {
        let mut session = Session::new(Project::of_package(desktop.clone(), package)?);
        session.frame_limit = frame_limit;
        return Ok(Outcome::of(run(&desktop, Studio::new(session))?.machine()));
    }
    let mut player = Player::new(desktop.clone(), package.clone())?;
    player.offer_quit();
    player.session().frame_limit = frame_limit;
    let surface = Surface::open(PLAYER_SIZE)?;
    surface.set_icon(&package.icon);
    window::run(&desktop, surface, &mut player)?;
    Ok(Outcome::of(player.close().machine()))
}

/// Runs until the window is closed, and hands back the session as it then is.
pub fn run(desktop: &Desktop, mut studio: Studio) -> Result<Session> {
    let surface = Surface::open(studio.window_size())?;
    let outcome = window::run(desktop, surface, &mut studio);
    let session = studio.close();
    outcome.map(|()| session)
}
