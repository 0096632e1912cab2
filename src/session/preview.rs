//! Shows edited pictures and maps in the game before the machine has taken them, since merging an
//! edit can take many frames. Only a copy of the hardware is changed, for its picture.

use std::rc::Rc;

use crate::builtins::Hardware;
use crate::cart::Store;
use crate::cart::tiled::MapTiles;
use crate::chips::screen::Screen;
use crate::chips::video::Video;

pub struct Preview {
    store: Rc<Store>,
    /// The revision of the project's assets that it holds.
    pub revision: u64,
    map_changes: Vec<(Place, Vec<Change>)>,
}

/// Where the game keeps a part of a map.
#[derive(Clone, Copy)]
enum Place {
    Layer { screen: usize, layer: usize },
    Page(usize),
}

/// A cell of a layer, or a pixel of a page.
struct Change {
    index: usize,
    old: u16,
    new: u16,
}

impl Preview {
    pub fn new(store: Rc<Store>, revision: u64, hardware: &Hardware) -> Self {
        let in_game = hardware.files.store();
        // The files that have not changed need not be decoded again.
        store.take_over_from(in_game);
        let mut map_changes = Vec::new();
        for path in in_game.maps_read() {
            if let (Ok(old), Ok(new)) = (in_game.file(&path), store.file(&path))
                && old != new
                && let (Some(old), Some(new)) = (MapTiles::of(&old), MapTiles::of(&new))
            {
                for (number, screen) in hardware.video.screens.iter().enumerate() {
                    map_changes.extend(layer_changes((number, screen), &old, &new));
                    let page = hardware.video.pages[screen.bg_page].pixels();
                    let pixels = changes(page, &old.pixels, &new.pixels);
                    map_changes.push((Place::Page(screen.bg_page), pixels));
                }
            }
        }
        Self { store, revision, map_changes }
    }

    /// What the game has changed itself stays as it is, as it will in the merge.
    pub fn apply(&self, hardware: &mut Hardware) {
        hardware.follow(&self.store);
        for (place, changes) in self.map_changes.iter().filter(|(_, it)| !it.is_empty()) {
            let shown = place.within(&mut hardware.video);
            for change in changes {
                if shown.get(change.index) == Some(&change.old) {
                    shown[change.index] = change.new;
                }
            }
        }
    }
}

impl Place {
    fn within(self, video: &mut Video) -> &mut [u16] {
        match self {
            Self::Page(page) => video.pages[page].pixels_mut(),
            Self::Layer { screen, layer } => {
                let layer = video.screens.get_mut(screen).and_then(|it| it.layers.get_mut(layer));
                layer.map_or(&mut [], |layer| layer.map.cells_mut())
            }
        }
    }
}

/// MAP_LOAD puts a map's layers into the first BG layers. A map that has been resized has no preview.
fn layer_changes(
    (number, screen): (usize, &Screen),
    old: &MapTiles,
    new: &MapTiles,
) -> Vec<(Place, Vec<Change>)> {
    let mut found = Vec::new();
    for (layer, (old, new)) in old.layers.iter().zip(&new.layers).enumerate() {
        let shown = screen.layers.get(layer).map_or(&[][..], |it| it.map.cells());
        if shown.len() == old.len() && old.len() == new.len() {
            found.push((Place::Layer { screen: number, layer }, changes(shown, old, new)));
        }
    }
    found
}

/// There are none unless the game shows most of the old version. It may have gone on to another map.
fn changes(shown: &[u16], old: &[u16], new: &[u16]) -> Vec<Change> {
    let filled = old.iter().filter(|&&old| old != 0).count();
    let kept = old.iter().zip(shown).filter(|&(&old, &shown)| old != 0 && old == shown).count();
    if old == new || 2 * kept < filled {
        return Vec::new();
    }
    let pairs = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
    pairs.map(|(index, (&old, &new))| Change { index, old, new }).collect()
}
