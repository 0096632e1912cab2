//! Where the sprites are on the game's screens.

use crate::chips::animation::Pair;
use crate::chips::sprites::Outline;
use crate::chips::video::Video;
use crate::platform::Point;

/// The screen and number of the frontmost sprite at a pixel of the composed picture.
pub fn sprite_at(video: &Video, (x, y): Point) -> Option<(usize, usize)> {
    let hits = outlines(video).filter(|(screen, origin, outline)| {
        let point = [f64::from(x) + 0.5 - origin[0], f64::from(y) + 0.5 - origin[1]];
        video.screen_area(*screen).contains(x, y) && encloses(&outline.corners, point)
    });
    let front = hits.min_by(|(.., a), (.., b)| a.place.z.total_cmp(&b.place.z));
    front.map(|(screen, _, outline)| (screen, outline.number))
}

/// Each visible sprite's screen, where that screen starts in the picture, and the sprite's outline.
pub fn outlines(video: &Video) -> impl Iterator<Item = (usize, Pair, Outline)> {
    video.shown_screens().iter().enumerate().flat_map(|(index, screen)| {
        let area = video.screen_area(index);
        let is_visible = |it: &Outline| screen.sprites.slot(it.number).is_some_and(|it| it.visible);
        let visible = screen.sprites.outlines().into_iter().filter(is_visible);
        visible.map(move |outline| (index, [area.left.into(), area.top.into()], outline))
    })
}

/// Whether the point lies on the same side of all four edges.
fn encloses(corners: &[Pair; 4], [x, y]: Pair) -> bool {
    let sides = [0, 1, 2, 3].map(|at| {
        let ([x1, y1], [x2, y2]) = (corners[at], corners[(at + 1) % 4]);
        (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)
    });
    sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
}
