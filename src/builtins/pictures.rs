//! Picture files in graphic pages, and loading them again when they change under a running game.

use std::rc::Rc;

use super::Hardware;
use crate::basic::{ErrorKind, Outcome};
use crate::cart::{Data, File, Files, Reference, Resource, Store};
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

    /// The place of a file that is missing is remembered too, for when it appears.
    pub(super) fn load_picture(&mut self, placement: Placement, file: Option<&File>) -> Outcome {
        let covers_page = match file {
            Some(file) => draw(self.page_of(&placement.reference), placement.corner, file)?,
            None => false,
        };
        let page = placement.reference.resource;
        let placements = Rc::make_mut(&mut self.placements);
        placements
            .retain(|old| *old != placement && !(covers_page && old.reference.resource == page));
        placements.push(placement);
        placements.drain(..placements.len().saturating_sub(REMEMBERED));
        Ok(())
    }

    /// The path of the file that was last loaded over a point of a graphic page, and where its top left went.
    pub fn picture_file_at(&self, page: usize, (x, y): (i32, i32)) -> Option<(String, [i32; 2])> {
        let covers = |Placement { reference, corner: [left, top] }: &&Placement| {
            let file = self.files.read(reference).ok().flatten();
            let picture = file.and_then(|file| Data::of(&file).ok()?.picture());
            let is_within = |at: i32, start: i32, length: usize| {
                (0..length as i64).contains(&(i64::from(at) - i64::from(start)))
            };
            picture.is_some_and(|(width, height, _)| {
                is_within(x, *left, width) && is_within(y, *top, height)
            })
        };
        let is_on_page = |it: &&Placement| it.reference.resource == Some(Resource::Page(page));
        let placement = self.placements.iter().filter(is_on_page).rfind(covers)?;
        Some((self.files.path_of(&placement.reference)?, placement.corner))
    }

    /// Reads from a reloaded cart from now on. A page that still holds the pictures that were loaded
    /// into it gets their new versions. Any other page is left to a merge.
    pub fn follow(&mut self, store: &Rc<Store>) {
        let before = self.files.clone();
        self.files.follow(store);
        let placements = self.placements.clone();
        for placement in placements.iter() {
            let reference = &placement.reference;
            if before.read(reference).ok() == self.files.read(reference).ok() {
                continue;
            }
            let page = self.page_of(reference).clone();
            let loaded = placements.iter().filter(|it| it.reference.resource == reference.resource);
            if with_pictures(&page, loaded.clone(), &before).as_ref() == Some(&page)
                && let Some(new_page) = with_pictures(&page, loaded, &self.files)
            {
                *self.page_of(reference) = new_page;
            }
        }
    }
}

/// A page with pictures loaded into it, unless one of them is half written.
fn with_pictures<'a>(
    page: &Page,
    placements: impl Iterator<Item = &'a Placement>,
    files: &Files,
) -> Option<Page> {
    let mut page = page.clone();
    for Placement { reference, corner } in placements {
        if let Some(file) = files.read(reference).ok()? {
            draw(&mut page, *corner, &file).ok()?;
        }
    }
    Some(page)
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
