//! A cart on the shelf, running with no input and no saved data.

use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Setup};
use crate::platform::{Area, Platform};
use crate::project::shelf::Listing;
use crate::replay::picture;
use crate::ui::screens::{HEIGHT, WIDTH};
use crate::ui::{Ui, mix};

/// How far into a cart its first picture is taken.
const FIRST_SHOWN: u32 = 90;

pub struct Preview {
    pub listing: Listing,
    /// A cart that cannot be opened has none.
    machine: Option<Machine>,
    frames: u32,
}

impl Preview {
    pub fn new(listing: Listing) -> Self {
        Self { listing, machine: None, frames: 0 }
    }

    pub fn is_ready(&self) -> bool {
        self.frames >= FIRST_SHOWN
    }

    pub fn step(&mut self, platform: &dyn Platform) {
        if self.frames == 0 {
            let location = self.listing.location(platform.storage(), &platform.working_folder());
            let cart = location.and_then(|location| location.open(platform.storage(), None));
            self.machine = cart.ok().map(|cart| Machine::new(&cart, &Setup::default()));
        }
        self.frames = self.frames.saturating_add(1);
        if let Some(machine) = &mut self.machine {
            machine.step(&Input::default());
        }
    }

    pub fn draw(&self, ui: &mut Ui, area: Area) {
        if let Some(machine) = self.machine.as_ref().filter(|_| self.is_ready()) {
            let key = (&self.listing, self.frames, area.width, area.height);
            ui.image(area, key, || fitted(&picture::of(machine), area));
        }
    }
}

/// The upper screen at the area's size, with each pixel blended from the four nearest.
fn fitted(picture: &Picture, area: Area) -> Picture {
    let taps = |count: i32, size: i32| -> Vec<(usize, u8)> {
        let place = |at: i32| (at * 256 * size / count).min((size - 1) * 256 - 1);
        (0..count).map(|at| (place(at) as usize / 256, place(at) as u8)).collect()
    };
    let columns = taps(area.width, WIDTH);
    let pixels = taps(area.height, HEIGHT).into_iter().flat_map(|(y, down)| {
        columns.iter().map(move |&(x, across)| {
            let pair = |y: usize| &picture.pixels[y * picture.width + x..][..2];
            let [upper, lower] = [y, y + 1].map(|y| mix(pair(y)[0], pair(y)[1], across));
            mix(upper, lower, down)
        })
    });
    Picture { width: area.width as usize, height: area.height as usize, pixels: pixels.collect() }
}
