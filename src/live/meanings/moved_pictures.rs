//! Refuses an edit that puts a map on another BG layer, or a picture on another page, once the game
//! has changed it. The game's changes would stay behind, and a taken coin would come back.

use super::census::Versions;
use crate::machine::Machine;
use crate::merge::{Clash, Part};

pub fn check(machines: Versions<&Machine>) -> Result<(), Clash> {
    let videos = machines.map(|machine| &machine.hardware.video);
    let pages =
        videos.map(|video| Vec::from_iter(video.pages.iter().map(|page| &page.pixels()[..])));
    if let Some(number) = find_moved(&pages) {
        return Err(Clash::Renumbered(Part::Page(number)));
    }
    for screen in 0..videos.base.screens.len() {
        let layers = videos.map(|video| &video.screens[screen].layers);
        let maps =
            layers.map(|layers| Vec::from_iter(layers.iter().map(|layer| layer.map.cells())));
        if let Some(number) = find_moved(&maps) {
            return Err(Clash::Renumbered(Part::Layer(number)));
        }
    }
    Ok(())
}

/// The old number of a picture that set-up now makes under another, and that the game has changed.
fn find_moved<T: PartialEq + Default>(pictures: &Versions<Vec<&[T]>>) -> Option<usize> {
    let Versions { base, theirs, live, .. } = pictures;
    let is_same = |a: &[T], b: &[T]| std::ptr::eq(a, b) || a == b;
    let count = base.len().min(theirs.len()).min(live.len());
    let edited = Vec::from_iter((0..count).filter(|&it| !is_same(base[it], theirs[it])));
    edited.iter().copied().find(|&from| {
        edited.iter().any(|&to| is_same(base[from], theirs[to]))
            && !is_same(base[from], live[from])
            && base[from].iter().any(|cell| *cell != T::default())
    })
}
