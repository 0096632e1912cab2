//! Where the sprites are on the game's screens.

use super::animation::Pair;
use super::sprites::Outline;
use super::video::Video;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteId {
    pub screen: usize,
    pub number: usize,
}

impl Video {
    /// The frontmost sprite at a pixel of the composed picture.
    pub fn sprite_at(&self, (x, y): (i32, i32)) -> Option<SpriteId> {
        let hits = self.sprite_outlines().filter(|(id, origin, outline)| {
            let point = [f64::from(x) + 0.5 - origin[0], f64::from(y) + 0.5 - origin[1]];
            self.screen_area(id.screen).contains(x, y) && encloses(&outline.corners, point)
        });
        // At equal depth the higher number is in front.
        let front = hits.min_by(|(.., a), (.., b)| {
            a.place.z.total_cmp(&b.place.z).then(b.number.cmp(&a.number))
        });
        front.map(|(id, ..)| id)
    }

    /// Each visible sprite, where its screen starts in the picture, and its outline.
    pub fn sprite_outlines(&self) -> impl Iterator<Item = (SpriteId, Pair, Outline)> {
        self.shown_screens().iter().enumerate().flat_map(|(index, screen)| {
            let area = self.screen_area(index);
            let origin = [area.left.into(), area.top.into()];
            let is_visible =
                |it: &Outline| screen.sprites.slot(it.number).is_some_and(|it| it.visible);
            let visible = screen.sprites.outlines().into_iter().filter(is_visible);
            visible.map(move |outline| {
                (SpriteId { screen: index, number: outline.number }, origin, outline)
            })
        })
    }
}

/// Whether the point lies on the same side of all four edges.
fn encloses(corners: &[Pair; 4], [x, y]: Pair) -> bool {
    let sides = [0, 1, 2, 3].map(|at| {
        let ([x1, y1], [x2, y2]) = (corners[at], corners[(at + 1) % 4]);
        (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)
    });
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}
