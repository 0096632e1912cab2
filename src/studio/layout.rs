//! Where the game and each tool lie in the window.

use super::event::Point;
use super::ui::Area;
use crate::chips::video::{Layout as Mode, SCREEN_HEIGHT, TOUCH_WIDTH, UPPER_WIDTH};

pub const WIDTH: i32 = UPPER_WIDTH as i32;
pub const HEIGHT: i32 = SCREEN_HEIGHT as i32;
const TOUCH: i32 = TOUCH_WIDTH as i32;

/// 80 columns of text, with line numbers and a scroll bar.
const TOOL_COLUMNS: i32 = 88;
const INSPECTOR_COLUMNS: i32 = 44;
/// The least room under the game for the prompt or the inspector.
const DRAWER_LINES: i32 = 9;

/// What is to be shown.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub tool: bool,
    pub tool_has_keys: bool,
    pub inspector: bool,
    pub prompt: bool,
    /// How tall the game is at its smallest.
    pub game_height: i32,
}

/// What does not show has no size.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Layout {
    /// The game, and what is left around it for notices.
    pub stage: Area,
    /// The part of the stage that the game is centred in.
    pub game: Area,
    /// The editor or the browser.
    pub tool: Area,
    pub inspector: Area,
    pub prompt: Area,
    /// With no tool open it has no room of its own, and lies over the game when it is needed.
    pub bar: Area,
}

impl Layout {
    pub fn new(window: Area, (column, line): (i32, i32), wanted: Wanted) -> Self {
        let mut rest = window;
        let mut layout = Self { bar: rest.cut_bottom(line * 3 / 2), ..Self::default() };
        let tool_fits = rest.width >= WIDTH + TOOL_COLUMNS * column;
        if wanted.tool && !tool_fits && wanted.tool_has_keys {
            return Self { tool: rest, ..layout };
        }
        let tool = wanted.tool && tool_fits;
        if !(tool || wanted.inspector || wanted.prompt) {
            return Self { stage: window, game: window, ..layout };
        }
        let has_drawer = wanted.prompt || wanted.inspector && tool;
        let beside =
            if tool { TOOL_COLUMNS } else { INSPECTOR_COLUMNS * i32::from(wanted.inspector) };
        let below = DRAWER_LINES * line * i32::from(has_drawer);
        let across = (rest.width - beside * column) / WIDTH;
        let zoom = across.min((rest.height - below) / wanted.game_height).max(1);
        if tool {
            layout.tool = rest.cut_right(rest.width - zoom * WIDTH);
        } else if wanted.inspector {
            layout.inspector =
                rest.cut_right((rest.width - zoom * WIDTH).min(beside * column * 3 / 2));
        }
        (layout.stage, layout.game) = (rest, rest);
        if tool || has_drawer {
            layout.game = rest.cut_top(zoom * wanted.game_height);
        }
        if has_drawer {
            layout.stage = layout.game;
            if wanted.inspector && tool {
                layout.inspector = rest.cut_top(rest.height / (1 + i32::from(wanted.prompt)));
            }
            layout.prompt = rest;
        }
        layout
    }

    pub fn has_tools(&self) -> bool {
        [self.tool, self.inspector, self.prompt].iter().any(|area| area.width * area.height > 0)
    }
}

/// A part of the composed picture, and where it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pane {
    pub from: Area,
    pub to: Area,
}

impl Pane {
    pub fn zoom(&self) -> i32 {
        (self.to.width / self.from.width.max(1)).max(1)
    }

    pub fn to_picture(self, (x, y): Point) -> Point {
        let zoom = self.zoom();
        (
            self.from.x + (x - self.to.x).div_euclid(zoom),
            self.from.y + (y - self.to.y).div_euclid(zoom),
        )
    }

    /// Far-off points are brought near enough to calculate with.
    pub fn to_window(self, [x, y]: [f64; 2]) -> Point {
        let place = |at: f64, from: i32, to: i32| {
            to + ((at - f64::from(from)) * f64::from(self.zoom())).clamp(-20_000.0, 20_000.0) as i32
        };
        (place(x, self.from.x, self.to.x), place(y, self.from.y, self.to.y))
    }
}

/// The game's screens at whole-number sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Screens {
    pub upper: Pane,
    pub touch: Option<Pane>,
}

impl Screens {
    pub fn new(area: Area, mode: Mode, has_dialog: bool) -> Self {
        let (upper, touch) =
            (Area::new(0, 0, WIDTH, HEIGHT), Area::new((WIDTH - TOUCH) / 2, HEIGHT, TOUCH, HEIGHT));
        let pane = |from: Area, zoom: i32, room: Area| Pane {
            from,
            to: room.centre(from.width * zoom, from.height * zoom),
        };
        let (across, down) = (area.width / WIDTH, area.height / HEIGHT);
        if mode == Mode::Upper {
            // A dialog floats over the game, so that the game keeps its size.
            let zoom = across.min(down).max(1);
            let dialog = has_dialog.then(|| pane(touch, (zoom - 1).max(1), area));
            return Self { upper: pane(upper, zoom, area), touch: dialog };
        }
        let lower = across.min(down / 2).max(1);
        let higher = if mode == Mode::Both { across.min(down - lower).max(1) } else { lower };
        let mut both = area.centre(area.width, (higher + lower) * HEIGHT);
        let upper = pane(upper, higher, both.cut_top(higher * HEIGHT));
        Self { upper, touch: Some(pane(touch, lower, both)) }
    }

    pub fn panes(&self) -> impl Iterator<Item = Pane> {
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
        let shown =
            |width, height| Screens::new(Area::new(0, 0, width, height), Mode::Upper, false);
        assert_eq!(shown(1200, 720).upper.to, Area::new(0, 0, 1200, 720));
        assert_eq!(shown(1199, 720).upper.to, Area::new(199, 120, 800, 480));
        assert_eq!(shown(1920, 1080).stylus((960, 540)), (160, 120));
        assert_eq!(shown(1920, 1080).stylus((0, 2000)), (0, 239));
    }

    #[test]
    fn the_stylus_is_on_the_lower_of_two_screens() {
        let screens = Screens::new(Area::new(0, 0, 1200, 960), Mode::Both, false);
        assert_eq!(screens.touchable(), Area::new(280, 480, 640, 480));
        assert_eq!(screens.stylus((300, 500)), (10, 10));
    }

    #[test]
    fn the_editor_has_eighty_columns_beside_the_game_or_else_the_whole_window() {
        let wanted =
            Wanted { tool: true, tool_has_keys: true, game_height: 240, ..Wanted::default() };
        let layout = |width, height| Layout::new(Area::new(0, 0, width, height), (8, 18), wanted);
        assert_eq!((layout(1200, 720).game.width, layout(1200, 720).tool.width), (400, 800));
        assert_eq!((layout(1920, 1080).game.width, layout(1920, 1080).tool.width), (1200, 720));
        assert_eq!((layout(800, 480).game.width, layout(800, 480).tool.width), (0, 800));
    }
}
