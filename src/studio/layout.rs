//! Where the game, the panes and the notices lie in the window.

use crate::chips::video::{Layout as ScreenMode, SCREEN_HEIGHT, TOUCH_WIDTH, UPPER_WIDTH};
use crate::platform::{Area, Point, Viewport};

pub const WIDTH: i32 = UPPER_WIDTH as i32;
pub const HEIGHT: i32 = SCREEN_HEIGHT as i32;
const TOUCH: i32 = TOUCH_WIDTH as i32;

/// The game leaves this many lines for the panes under it, or else a quarter of the height.
const DRAWER_LINES: i32 = 9;
/// The least that dragging leaves of the pane beside the game, in columns.
const NARROWEST_SIDE: i32 = 30;
const SPLITTER_WIDTH: i32 = 6;

/// What the layout depends on, apart from the window's size.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// The width of a column of text, and the height of a line.
    pub column: i32,
    pub line: i32,
    pub mode: ScreenMode,
    /// How many columns the pane beside the game would like, if there is one.
    pub side_columns: Option<i32>,
    pub has_drawer: bool,
    /// The game's share of the window's width, if the user has dragged the splitter.
    pub split: Option<f32>,
}

/// What does not show has no size.
#[derive(Clone, Copy, Debug, Default)]
pub struct WindowLayout {
    /// The game, and the empty space around it.
    pub stage: Area,
    /// The part of the stage that the game is centred in.
    pub game: Area,
    pub splitter: Area,
    pub side: Area,
    pub drawer: Area,
    /// With no pane open it has no room of its own, and lies over the stage when it is needed.
    pub bar: Area,
}

impl WindowLayout {
    pub fn new(window: Area, wanted: Wanted) -> Self {
        let mut rest = window;
        let mut layout = Self { bar: rest.cut_bottom(wanted.line * 3 / 2), ..Self::default() };
        if wanted.side_columns.is_none() && !wanted.has_drawer {
            return Self { stage: window, game: window, ..layout };
        }
        let drawer_height =
            if wanted.has_drawer { (DRAWER_LINES * wanted.line).min(rest.height / 4) } else { 0 };
        let screens_within = |width| {
            let room = Area::new(0, 0, width, rest.height - drawer_height);
            Screens::new(room, wanted.mode).bounds()
        };

        let stage_width = match (wanted.side_columns, wanted.split) {
            (None, _) => rest.width,
            (Some(_), Some(split)) => {
                let widest = rest.width - NARROWEST_SIDE * wanted.column;
                ((split * rest.width as f32).round() as i32).min(widest).max(WIDTH)
            }
            (Some(columns), None) => {
                // Where the game at 2x takes no more than half the window, it is never smaller.
                let least = if rest.width >= 4 * WIDTH { 2 * WIDTH } else { WIDTH };
                screens_within(least.max(rest.width - columns * wanted.column)).width
            }
        };
        let game_height = screens_within(stage_width).height;
        layout.side = rest.cut_right(rest.width - stage_width);
        layout.splitter = layout.side.cut_left(SPLITTER_WIDTH);
        layout.stage = rest;
        layout.game = rest.cut_top(game_height);
        if wanted.has_drawer {
            layout.stage = layout.game;
            layout.drawer = rest;
        }
        layout
    }

    /// A pane in place of the game, for a window that is too narrow for both.
    pub fn side_alone(mut window: Area, line: i32) -> Self {
        let bar = window.cut_bottom(line * 3 / 2);
        Self { side: window, bar, ..Self::default() }
    }

    /// Whether so many columns fit beside the game at its smallest.
    pub fn has_room_beside(window: Area, columns: i32, column: i32) -> bool {
        window.width >= WIDTH + columns * column
    }
}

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

    /// A dialog floats over a single screen, so that the game keeps its size.
    pub fn with_dialog(self) -> Self {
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

    /// Where a point of the window is on the touch screen, or the nearest place that is.
    pub fn stylus(&self, (x, y): Point) -> Point {
        let area = self.touchable();
        let along =
            |at: i32, length: i32, size: i32| (at * size / length.max(1)).clamp(0, size - 1);
        (along(x - area.x, area.width, TOUCH), along(y - area.y, area.height, HEIGHT))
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
