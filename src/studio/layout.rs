//! Where the game, the panes and the notices lie in the window.

use crate::chips::video::Layout as ScreenMode;
use crate::platform::Area;
use crate::ui::screens::{HEIGHT, Screens, WIDTH};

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
    /// How many lines the panes under the game would like.
    pub drawer_lines: i32,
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
        if wanted.side_columns.is_none() && wanted.drawer_lines == 0 {
            return Self { stage: window, game: window, ..layout };
        }
        // Where the game at 2x takes no more than half the window, it is never smaller.
        let least_zoom = if rest.width >= 4 * WIDTH && window.height >= 4 * HEIGHT { 2 } else { 1 };
        let lower_screens = i32::from(wanted.mode != ScreenMode::Upper);
        let least_height = (least_zoom + lower_screens) * HEIGHT;
        let height = least_height.max(rest.height - wanted.drawer_lines * wanted.line);
        let screens_within =
            |width| Screens::new(Area::new(0, 0, width, height), wanted.mode).bounds();

        let stage_width = match (wanted.side_columns, wanted.split) {
            (None, _) => rest.width,
            (Some(_), Some(split)) => {
                let widest = rest.width - NARROWEST_SIDE * wanted.column;
                ((split * rest.width as f32).round() as i32).min(widest).max(WIDTH)
            }
            (Some(columns), None) => {
                screens_within((least_zoom * WIDTH).max(rest.width - columns * wanted.column)).width
            }
        };
        let game_height = screens_within(stage_width).height;
        layout.side = rest.cut_right(rest.width - stage_width);
        layout.splitter = layout.side.cut_left(SPLITTER_WIDTH);
        layout.stage = rest;
        layout.game = rest.cut_top(game_height);
        if wanted.drawer_lines > 0 {
            layout.stage = layout.game;
            layout.drawer = rest;
        }
        layout
    }

    /// A pane in place of the game, for a window that is too narrow for both.
    pub fn side_alone(mut window: Area, line: i32, drawer_lines: i32) -> Self {
        let bar = window.cut_bottom(line * 3 / 2);
        let drawer = window.cut_bottom((drawer_lines * line).min(window.height / 2));
        Self { side: window, drawer, bar, ..Self::default() }
    }
}
