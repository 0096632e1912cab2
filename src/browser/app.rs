//! The two apps that a page can run. The player's wasm is built with `player_only`. It never makes
//! a [`Studio`], so the compiler leaves the tools out.

use std::rc::Rc;

use anyhow::Result;

use crate::platform::web::storage::Refusals;
use crate::platform::web::{Browser, Fit, Host};
use crate::platform::{App, Point};
use crate::player::Player;
use crate::project::{Package, Project};
use crate::session::Session;
use crate::studio::Studio;

/// From this pixel ratio on, the eye cannot see the seams of [`Fit::Fill`].
const FINE_PIXEL_RATIO: f64 = 2.5;

/// What a page needs of an app beyond what a window does.
pub trait PageApp: App {
    fn session(&mut self) -> &mut Session;
    /// Gets ready for a refresh of a display that has this pixel ratio.
    fn prepare(&mut self, pixel_ratio: f64) -> Fit;
    /// Where typed text would show, if any is wanted now.
    fn caret(&mut self) -> Option<Point>;

    fn player(&mut self) -> Option<&mut Player> {
        None
    }

    fn studio(&mut self) -> Option<&mut Studio> {
        None
    }
}

/// With no package, the app is the whole console.
pub fn start(host: &Host, package: &[u8]) -> Result<(Rc<Browser>, Box<dyn PageApp>)> {
    if !cfg!(player_only) && package.is_empty() {
        let browser = Browser::new(host.clone(), "egao:console", Refusals::Remembered);
        let mut studio = Studio::new(Session::new(Project::blank(browser.clone())?));
        studio.open_shelf();
        return Ok((browser, Box::new(studio)));
    }
    let package = Rc::new(Package::from_bytes(package)?);
    let namespace = format!("egao:{}", package.key());
    if !cfg!(player_only) && package.is_editable {
        let browser = Browser::new(host.clone(), &namespace, Refusals::Remembered);
        let project = Project::of_editable_package(browser.clone(), package)?;
        return Ok((browser, Box::new(Studio::new(Session::new(project)))));
    }
    let browser = Browser::new(host.clone(), &namespace, Refusals::Reported);
    let player = Player::new(browser.clone(), package)?;
    Ok((browser, Box::new(player)))
}

impl PageApp for Player {
    fn session(&mut self) -> &mut Session {
        Player::session(self)
    }

    fn prepare(&mut self, pixel_ratio: f64) -> Fit {
        if pixel_ratio >= FINE_PIXEL_RATIO { Fit::Fill } else { Fit::WholePixels }
    }

    fn caret(&mut self) -> Option<Point> {
        Player::caret(self)
    }

    fn player(&mut self) -> Option<&mut Player> {
        Some(self)
    }
}

impl PageApp for Studio {
    fn session(&mut self) -> &mut Session {
        Studio::session(self)
    }

    fn prepare(&mut self, pixel_ratio: f64) -> Fit {
        self.set_pixel_ratio(pixel_ratio as f32);
        self.stay_open();
        Fit::WholePixels
    }

    fn caret(&mut self) -> Option<Point> {
        Studio::caret(self)
    }

    fn studio(&mut self) -> Option<&mut Studio> {
        Some(self)
    }
}
