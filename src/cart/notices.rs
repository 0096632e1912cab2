//! What a person should hear of a running cart, though it is no error.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::{Rc, Weak};

use super::file_index::{has_extension, visible_paths};
use super::file_uses::file_uses;
use super::files::Files;
use super::manifest::MANIFEST;
use super::misses::Miss;
use super::missing::{MissingFile, MissingFiles};
use super::name::PROJECT_RULE;
use super::open::Cart;
use super::store::Store;
use super::tiled;
use crate::wording::first_few;

#[derive(Clone, Debug)]
pub enum Notice {
    Missing(MissingFile),
    /// `cart.toml` gives this project, whose name a 3DS cannot hold.
    BadProject(String),
    /// A program has drawn -1 or Tiled's flip bits as a tile, after it loaded these tables.
    RawMap(Vec<String>),
    /// The map at this path has a layer whose opacity BG cannot show.
    TranslucentLayer(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Notice::Missing(file) => file.fmt(f),
            Notice::BadProject(name) => {
                write!(f, "{MANIFEST}: the project \"{name:.40}\" is ignored: {PROJECT_RULE}")
            }
            Notice::RawMap(tables) => write!(
                f,
                "a BG layer was given a number outside 0 to 65535, which draws the wrong tile; Tiled writes \
                 such numbers for empty and flipped cells, so if {} is its export, use MAP_LOADCSV of maps.prg",
                first_few(tables, 3)
            ),
            Notice::TranslucentLayer(path) => write!(
                f,
                "{path} has a layer that is partly transparent, by its opacity or its tint; BG has no \
                 opacity, so it is drawn solid: in Tiled, make the layer opaque or hide it"
            ),
        }
    }
}

impl Cart {
    /// The notices that a run may give, as far as the text of the program that starts tells.
    pub fn foreseen_notices(&self) -> Vec<Notice> {
        let files = MissingFiles::new(&self.store, file_uses(self.expand_includes().source.text()));
        let missing = files.foreseen_once(&self.project).into_iter().map(Notice::Missing);
        self.ignored_project.clone().map(Notice::BadProject).into_iter().chain(missing).collect()
    }
}

/// Follows one run, and gives each of its notices once.
#[derive(Default)]
pub struct Notices {
    has_started: bool,
    has_judged_tiles: bool,
    translucent_maps: TranslucentMaps,
    /// The machine's misses when they were last judged.
    misses: Rc<Vec<Miss>>,
    judged: BTreeSet<String>,
    /// The folder's files when they were last searched for those misses.
    searched: Option<Vec<String>>,
}

impl Notices {
    /// The notices that are new. This is quick unless the run has just missed a file.
    pub fn take(&mut self, cart: &Cart, files: &Files) -> Vec<Notice> {
        let mut notices = Vec::new();
        if !self.has_started {
            self.has_started = true;
            notices.extend(cart.ignored_project.clone().map(Notice::BadProject));
        }
        if files.has_drawn_no_tile && !self.has_judged_tiles {
            self.has_judged_tiles = true;
            let mut tables = files.store().files_read();
            tables.retain(|path| has_extension(path, &["csv"]));
            if !tables.is_empty() {
                notices.push(Notice::RawMap(tables));
            }
        }
        let translucent = self.translucent_maps.take_new(files.store());
        notices.extend(translucent.into_iter().map(Notice::TranslucentLayer));
        if !Rc::ptr_eq(&self.misses, files.misses()) {
            self.misses = files.misses().clone();
            self.searched = None;
            let missing =
                files.missing_files(|reference| !self.judged.contains(&reference.to_string()));
            notices.extend(missing.into_iter().map(Notice::Missing));
            self.judged.extend(files.failed_loads().map(ToString::to_string));
        }
        notices
    }

    /// The paths of the files that the run did not find, and that have come into the folder since.
    pub fn appeared(&mut self, files: &Files) -> Vec<String> {
        if files.misses().is_empty() {
            return Vec::new();
        }
        let now = files.store().aside();
        let mut listing = visible_paths(now.folder(), "");
        let subfolders = files.misses().iter().filter_map(|it| now.subfolder_of(&it.reference));
        for subfolder in BTreeSet::from_iter(subfolders) {
            listing.extend(now.folder().list(&subfolder));
        }
        if self.searched.as_ref() == Some(&listing) {
            return Vec::new();
        }
        self.searched = Some(listing);
        files.found_in(&now)
    }
}

/// Finds the maps with a translucent layer, as a run reads them and as they are edited.
#[derive(Default)]
struct TranslucentMaps {
    /// The store that was last looked at, and how many files it had read. An edit makes another.
    store: Weak<Store>,
    count_of_files_read: usize,
    /// The maps that have been looked at in that store.
    judged: BTreeSet<String>,
    reported: BTreeSet<String>,
}

impl TranslucentMaps {
    fn take_new(&mut self, store: &Rc<Store>) -> Vec<String> {
        let current = Rc::downgrade(store);
        if !self.store.ptr_eq(&current) {
            self.store = current;
            self.judged.clear();
        } else if self.count_of_files_read == store.count_of_files_read() {
            return Vec::new();
        }
        self.count_of_files_read = store.count_of_files_read();

        let maps = BTreeSet::from_iter(store.maps_read());
        let mut found = Vec::from_iter(&(&maps - &self.judged) - &self.reported);
        found.retain(|path| store.file(path).is_ok_and(|map| tiled::has_translucent_layer(&map)));
        self.judged = maps;
        self.reported.extend(found.iter().cloned());
        found
    }
}
