//! Where the game's screens lie in an area of the window.

use super::{Ui, theme};
use crate::builtins::Hardware;
use crate::chips::video::{Layout as ScreenMode, SCREEN_HEIGHT, TOUCH_WIDTH, UPPER_WIDTH};
use crate::platform::{Area, Point, Viewport};

pub const WIDTH: i32 = UPPER_WIDTH as i32;
pub const HEIGHT: i32 = SCREEN_HEIGHT as i32;
const TOUCH: i32 = TOUCH_WIDTH as i32;

/// Where the two screens are in the composed picture.
const UPPER_SCREEN: Area = Area { x: 0, y: 0, width: WIDTH, height: HEIGHT };
const TOUCH_SCREEN: Area = Area { x: (WIDTH - TOUCH) / 2, y: HEIGHT, width: TOUCH, height: HEIGHT };

fn centred(from: Area, zoom: i32, room: Area) -> Viewport {
    Viewport { from, to: room.centre(from.width * zoom, from.height * zoom) }
}

/// The game's screens at whole-number sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Screens {
    pub upper: Viewport,
    pub touch: Option<Viewport>,
}

impl Screens {
    pub fn new(area: Area, mode: ScreenMode) -> Self {
        let across = area.width / WIDTH;
        let down = area.height / HEIGHT;
        if mode == ScreenMode::Upper {
            return Self {
                upper: centred(UPPER_SCREEN, across.min(down).max(1), area),
                touch: None,
            };
        }
        let lower = across.min(down / 2).max(1);
        let higher = if mode == ScreenMode::Both { across.min(down - lower).max(1) } else { lower };
        let mut both = area.centre(area.width, (higher + lower) * HEIGHT);
        let upper = centred(UPPER_SCREEN, higher, both.cut_top(higher * HEIGHT));
        Self { upper, touch: Some(centred(TOUCH_SCREEN, lower, both)) }
    }

    /// The screens that a machine shows just now.
    pub fn of(hardware: &Hardware, area: Area) -> Self {
        let screens = Self::new(area, hardware.video.layout());
        if hardware.dialog.is_some() { screens.with_dialog() } else { screens }
    }

    /// A dialog floats over a single screen, so that the game keeps its size.
    fn with_dialog(self) -> Self {
        let floating = centred(TOUCH_SCREEN, (self.upper.zoom() - 1).max(1), self.upper.to);
        Self { touch: self.touch.or(Some(floating)), ..self }
    }

    /// The area that the screens take together.
    pub fn bounds(&self) -> Area {
        let bottom = self.upper.to.bottom().max(self.touchable().bottom());
        Area { height: bottom - self.upper.to.y, ..self.upper.to }
    }

    pub fn viewports(&self) -> impl Iterator<Item = Viewport> {
        [self.upper].into_iter().chain(self.touch)
    }

    /// Whether a dialog floats over the game.
    pub fn overlap(&self) -> bool {
        self.touch.is_some_and(|touch| touch.to.y < self.upper.to.bottom())
    }

    /// With one screen shown, that screen stands for the touch screen.
    pub fn touchable(&self) -> Area {
        self.touch.unwrap_or(self.upper).to
    }

    /// Where the text screen's cursor is in the window, or the corner of a dialog that is open.
    pub fn text_cursor(&self, hardware: &Hardware) -> Point {
        let is_on_touch_screen = hardware.dialog.is_some() || hardware.video.display == 1;
        let screen = self.touch.filter(|_| is_on_touch_screen).unwrap_or(self.upper);
        if hardware.dialog.is_some() {
            return (screen.to.x, screen.to.y);
        }
        let console = &hardware.video.screen().console;
        let (column, row) = console.cursor();
        let cell = console.cell_size() as i32 * screen.zoom();
        (screen.to.x + column as i32 * cell, screen.to.y + row as i32 * cell)
    }

    /// Where a point of the window is on the touch screen, or the nearest place that is.
    pub fn stylus(&self, (x, y): Point) -> Point {
        let area = self.touchable();
        let along =
            |at: i32, length: i32, size: i32| (at * size / length.max(1)).clamp(0, size - 1);
        (along(x - area.x, area.width, TOUCH), along(y - area.y, area.height, HEIGHT))
    }
}

impl Ui<'_> {
    /// Draws the screens, and the backdrop of the stage around them.
    pub fn screens(&mut self, stage: Area, screens: Screens) {
        self.fill_around(stage, screens.upper.to, theme::BACKDROP);
        // Where two screens meet, neither's edge may hide a row of the other.
        for viewport in screens.viewports() {
            self.outline(viewport.to.inset(-1, -1), theme::EDGE);
        }
        for viewport in screens.viewports() {
            self.game(viewport);
        }
        if screens.overlap() {
            self.outline(screens.touchable().inset(-1, -1), theme::EDGE);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_grows_by_whole_numbers_and_stays_centred() {
        let shown = |width, height| Screens::new(Area::new(0, 0, width, height), ScreenMode::Upper);
        assert_eq!(shown(1200, 720).upper.to, Area::new(0, 0, 1200, 720));
        assert_eq!(shown(1199, 720).upper.to, Area::new(199, 120, 800, 480));
        assert_eq!(shown(1920, 1080).stylus((960, 540)), (160, 120));
        assert_eq!(shown(1920, 1080).stylus((0, 2000)), (0, 239));
    }

    #[test]
    fn the_stylus_is_on_the_lower_of_two_screens() {
        let screens = Screens::new(Area::new(0, 0, 1200, 960), ScreenMode::Both);
        assert_eq!(screens.touchable(), Area::new(280, 480, 640, 480));
        assert_eq!(screens.stylus((300, 500)), (10, 10));
    }
}
