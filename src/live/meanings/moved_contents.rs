//! Refuses an edit that puts a map on another BG layer, a picture on another page, or a number in
//! another of a sprite's variables, once the game has changed it. The game's changes would stay behind,
//! and a taken coin would come back.

use super::census::Versions;
use crate::chips::sprites::Sprites;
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
        check_sprite_variables(videos.map(|video| &video.screens[screen].sprites))?;
    }
    Ok(())
}

fn check_sprite_variables(sprites: Versions<&Sprites>) -> Result<(), Clash> {
    if sprites.base.is_shared_with(sprites.theirs) {
        return Ok(());
    }
    for (number, _) in sprites.base.iter() {
        let variables = sprites.map(|all| {
            Vec::from_iter(all.get(number).into_iter().flat_map(|it| it.variables.chunks(1)))
        });
        if !sprites.live.has_remade(number, sprites.base) && find_moved(&variables).is_some() {
            return Err(Clash::FieldMoved(Part::Sprite(number)));
        }
    }
    Ok(())
}

/// The old number of something that set-up now makes under another, and that the game has changed.
fn find_moved<T: PartialEq + Default>(contents: &Versions<Vec<&[T]>>) -> Option<usize> {
    let Versions { base, theirs, live, .. } = contents;
    let is_same = |a: &[T], b: &[T]| std::ptr::eq(a, b) || a == b;
    let count = base.len().min(theirs.len()).min(live.len());
    let edited = Vec::from_iter((0..count).filter(|&it| !is_same(base[it], theirs[it])));
    edited.iter().copied().find(|&from| {
        edited.iter().any(|&to| is_same(base[from], theirs[to]))
            && !is_same(base[from], live[from])
            && base[from].iter().any(|cell| *cell != T::default())
    })
}
