//! Picture files in graphic pages, and loading them again when they change under a running game.

use std::rc::Rc;

use super::Hardware;
use crate::basic::{ErrorKind, Outcome};
use crate::cart::{Cart, Data, File, Reference, Resource};
use crate::chips::page::{PAGE_SIDE, Page};

/// How many of the latest loads are remembered.
const REMEMBERED: usize = 256;

/// A picture file, and where in its reference's page its top left goes.
#[derive(Clone, PartialEq)]
pub(super) struct Placement {
    pub reference: Reference,
    pub corner: [i32; 2],
}

impl Hardware {
    /// The page that a checked `GRPn:` or `GRPF:` means.
    pub(super) fn page_of(&mut self, reference: &Reference) -> &mut Page {
        match reference.resource {
            Some(Resource::Page(page)) => &mut self.video.pages[page],
            _ => &mut self.video.font.page,
        }
    }

    pub(super) fn load_picture(&mut self, placement: Placement, file: &File) -> Outcome {
        let covers_page = draw(self.page_of(&placement.reference), placement.corner, file)?;
        let page = placement.reference.resource;
        let placements = Rc::make_mut(&mut self.placements);
        placements
            .retain(|old| *old != placement && !(covers_page && old.reference.resource == page));
        placements.push(placement);
        placements.drain(..placements.len().saturating_sub(REMEMBERED));
        Ok(())
    }

    /// Whether [`follow`](Self::follow) would redraw a page if this file of the cart's folder changed.
    pub fn follows_picture(&self, path: &str) -> bool {
        let index = self.files.store().index();
        let mut sources = self.placements.iter().filter_map(|it| index.find(&it.reference.file));
        sources.any(|listed| listed.path == path)
    }

    /// Reads from a reloaded cart from now on. Each loaded picture that has changed goes into its
    /// page again, and so do those that were loaded into that page after it.
    pub fn follow(&mut self, cart: &Cart) {
        let before = self.files.clone();
        self.files.follow(cart);
        let mut redrawn = Vec::new();
        for Placement { reference, corner } in self.placements.clone().iter() {
            // A file that is missing or half written leaves the page as it is.
            let Ok(Some(file)) = self.files.read(reference) else { continue };
            let is_due = redrawn.contains(&reference.resource)
                || before.read(reference).ok().flatten().as_ref() != Some(&file);
            if !is_due {
                continue;
            }
            if draw(self.page_of(reference), *corner, &file).is_ok() {
                redrawn.push(reference.resource);
            }
        }
    }
}

/// Copies the part of a picture that falls on the page, and says whether it covers all of it.
fn draw(page: &mut Page, [x, y]: [i32; 2], file: &File) -> Outcome<bool> {
    let not_a_picture = || ErrorKind::IllegalFileFormat.because("the file is not a picture");
    let (width, height, pixels) = Data::of(file)
        .map_err(|error| ErrorKind::IllegalFileFormat.because(error.to_string()))?
        .picture()
        .ok_or_else(not_a_picture)?;
    let on_page = |start: i32, length: usize| {
        let clamp = |at: i64| at.clamp(0, PAGE_SIDE as i64) as usize;
        clamp(start.into())..clamp(i64::from(start) + length as i64)
    };
    let (columns, rows) = (on_page(x, width), on_page(y, height));
    let page = page.pixels_mut();
    for row in rows.clone().filter(|_| !columns.is_empty()) {
        let from = (row as i32 - y) as usize * width + (columns.start as i32 - x) as usize;
        page[row * PAGE_SIDE..][columns.clone()].copy_from_slice(&pixels[from..][..columns.len()]);
    }
    Ok(columns.len() == PAGE_SIDE && rows.len() == PAGE_SIDE)
}
