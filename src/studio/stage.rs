//! One pass over the whole window: the game, the panes, the notices and the bar, each in its place.

use super::command::Command;
use super::context::Request;
use super::error_card;
use super::layout::{Wanted, WindowLayout};
use super::panes::{Dock, PaneKind, animation, debugger, files, prompt};
use super::remembered::Remembered;
use super::shell::Shell;
use crate::platform::Area;
use crate::session::{InputSource, Transport};
use crate::ui::notices::{Edge, Rooms};
use crate::ui::screens::{HEIGHT, Screens, WIDTH};
use crate::ui::{Ui, theme};

/// The columns that a pane beside the game would like: 80 of text, line numbers and a scroll bar.
const SIDE_COLUMNS: i32 = 88;
/// With room for fewer than this beside the game, such a pane takes the game's place.
const FEWEST_SIDE_COLUMNS: i32 = 60;
const SPARE_COLUMNS: i32 = 44;
/// The lines that a pane under the game would like.
const DRAWER_LINES: i32 = 9;
/// A tray has no use for more lines than this.
const MOST_TRAY_LINES: i32 = 14;
/// Notices stay off the last lines of a pane, where it has its help or its prompt.
const FOOTER_LINES: i32 = 4;

/// The layout, with the panes that go in it.
struct Arrangement {
    layout: WindowLayout,
    side: Option<&'static PaneKind>,
    drawer: Vec<&'static PaneKind>,
}

impl Shell {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let window = self.remembered.window();
        if let Some(screen) = self.open_at(Dock::Screen) {
            self.show_pane(ui, screen, window);
            let mut rooms = Rooms { rooms: vec![(window, Edge::Bottom)], game: Area::default() };
            self.show_notices(ui, &mut rooms);
        } else {
            self.show_workspace(ui, window);
        }
        if let Some(dialog) = self.open_at(Dock::Dialog) {
            self.show_pane(ui, dialog, window);
        }
    }

    fn show_workspace(&mut self, ui: &mut Ui, window: Area) {
        let Arrangement { layout, side, drawer } = self.arrange(ui, window);
        let screens = Screens::of(&self.context.session.shown_machine().hardware, layout.game);
        let has_panes = side.is_some() || !drawer.is_empty();
        let shows_bar = has_panes || self.wants_bar(ui, layout.bar, screens);

        self.show_game(&mut ui.scope("game", layout.stage), layout, screens, side);
        let shares_keys = self.open_panes().iter().any(|kind| kind.dock.takes_focus());
        if has_panes && shares_keys && self.context.focus.is_none() {
            ui.within(layout.stage).outline(screens.upper.to, theme::ACCENT);
        }
        let drawer = divide_drawer(layout.drawer, &drawer, ui.line);
        for &(kind, area) in &drawer {
            self.show_pane(ui, kind, area);
        }
        if let Some(kind) = side {
            self.show_pane(ui, kind, layout.side);
            self.show_splitter(ui, layout.splitter, kind.dock);
        }

        let free = if shows_bar { Area { height: layout.bar.y, ..window } } else { window };
        // The editors of pictures and sounds need every part of their pane.
        let has_editors = side == Some(&files::KIND);
        let coverable =
            if has_editors { WindowLayout { side: Area::default(), ..layout } } else { layout };
        let mut rooms = notice_rooms(ui, coverable, screens, free, drawer.first().copied());
        // The prompt and the debugger show an error themselves, and so does the editor when it hides the game.
        if !layout.stage.is_empty() {
            if !self.is_open(&prompt::KIND) && !self.is_open(&debugger::KIND) {
                error_card::show(&mut ui.floating("notices"), &mut rooms, &mut self.context);
            }
            self.trail.show_card(&mut ui.floating("notices"), &mut rooms, &mut self.context);
        }
        let has_no_room = has_editors && layout.stage.is_empty();
        if !has_no_room {
            self.show_notices(ui, &mut rooms);
        }
        if shows_bar {
            let open = self.open_panes();
            self.bar.show(ui, layout.bar, window, &open, &mut self.context);
        }
        if has_no_room {
            let ui = &mut ui.floating("notices");
            if let Some(position) = self.context.notices.show_in_bar(ui, layout.bar) {
                self.context.request(Request::Reveal(position));
            }
        }
    }

    fn arrange(&self, ui: &Ui, window: Area) -> Arrangement {
        let fits = |columns| window.width >= WIDTH + columns * ui.column;
        let tool = self.open_at(Dock::Side);
        let fills_window = tool == self.context.whole_window.map(|it| it.pane);
        let is_alone = fills_window || !fits(FEWEST_SIDE_COLUMNS);
        if is_alone && tool.is_some() && tool == self.context.focus {
            let drawer = Vec::from_iter(self.open_at(Dock::Tray));
            let layout =
                WindowLayout::side_alone(window, ui.line, drawer.len() as i32 * DRAWER_LINES);
            return Arrangement { layout, side: tool, drawer };
        }
        let tool = tool.filter(|_| fits(FEWEST_SIDE_COLUMNS));
        let side = tool.or(self.open_at(Dock::Spare).filter(|_| fits(SPARE_COLUMNS)));
        let mut drawer = self.open_panes();
        drawer.retain(|&kind| {
            matches!(kind.dock, Dock::Spare | Dock::Drawer | Dock::Tray) && Some(kind) != side
        });
        let wanted = Wanted {
            column: ui.column,
            line: ui.line,
            mode: self.context.session.shown_machine().hardware.video.layout(),
            side_columns: side.map(|_| if tool.is_some() { SIDE_COLUMNS } else { SPARE_COLUMNS }),
            drawer_lines: drawer.len() as i32 * DRAWER_LINES,
            split: if tool.is_some() { self.remembered.split } else { self.remembered.spare_split },
        };
        Arrangement { layout: WindowLayout::new(window, wanted), side, drawer }
    }

    /// Whether a pane that opens by itself would fit between the bar and the game at twice its size.
    pub(super) fn has_room_for_drawer(&self) -> bool {
        let line = self.remembered.text_size;
        self.remembered.window().height >= 2 * HEIGHT + DRAWER_LINES * line + line * 3 / 2
    }

    /// In plain play the game has the whole window, until the pointer comes to the bar's place.
    fn wants_bar(&self, ui: &Ui, bar: Area, screens: Screens) -> bool {
        let session = &self.context.session;
        let is_busy = session.seek_progress().is_some()
            || session.export_progress().is_some()
            || session.is_merging_slowly();
        let reads_stylus =
            session.project.mentions.stylus || session.machine().hardware.dialog.is_some();
        let would_take_touches = reads_stylus && screens.touchable().contains(ui.pointer());
        let is_pointed_at = bar.contains(ui.pointer()) && !would_take_touches;
        *session.transport() != Transport::Playing(InputSource::Player)
            || is_busy
            || is_pointed_at
            || self.bar.is_menu_open
    }

    fn show_pane(&mut self, ui: &mut Ui, kind: &'static PaneKind, area: Area) {
        let ui = &mut ui.scope(kind.name, area);
        if ui.is_pressed_within() && kind.dock.takes_focus() {
            self.focus_on(Some(kind));
        }
        let (pane, context) = self.pane(kind);
        pane.show(ui, area, context);
    }

    fn show_game(
        &mut self,
        ui: &mut Ui,
        layout: WindowLayout,
        screens: Screens,
        side: Option<&'static PaneKind>,
    ) {
        ui.screens(layout.stage, screens);
        self.show_hints(ui, layout);
        if let Some(side) = side {
            ui.pass_wheel_to(side.name);
        }
        if ui.is_pressed_within() {
            self.focus_on(None);
        }

        let upper = ui.widget("upper screen", screens.upper.to);
        let touch = ui.widget("touch screen", screens.touchable());
        if let Some(point) = touch.drag {
            self.context.session.controls.touch(screens.stylus(point));
        }
        let clicked = match (upper.click(), touch.click()) {
            (Some(press), _) => Some(screens.upper.to_picture(press.at)),
            (_, Some(press)) => Some(screens.touch.unwrap_or(screens.upper).to_picture(press.at)),
            _ => None,
        };
        // In the debugger, such a click chooses a sprite to watch.
        if let Some(pixel) = clicked.filter(|_| !self.is_open(&debugger::KIND)) {
            self.trail.game_clicked(pixel, &mut self.context.session);
        }
        self.trail.draw_path(ui, screens, &self.context.session);
        for kind in self.open_panes() {
            let (pane, context) = self.pane(kind);
            if let Some(pixel) = clicked {
                pane.game_clicked(pixel, context);
            }
            pane.show_over_game(ui, screens, context);
        }
    }

    /// Says how to move the keys between the game and the pane beside it, and how to get a trail.
    fn show_hints(&self, ui: &mut Ui, layout: WindowLayout) {
        let Some(side) = self.open_at(Dock::Side) else { return };
        let session = &self.context.session;
        let hint = if self.context.has_keys(side) {
            "Esc gives the game the keys".to_owned()
        } else {
            let key = self.context.key(Command::Toggle(side));
            format!("{key} gives the {} the keys", side.name)
        };
        let [_, mut below, ..] = layout.stage.around(layout.game);
        ui.label_centred(below.cut_top(2 * ui.line), &hint, theme::FAINT);
        // Beside the list of files or Paint, such a click opens the sprite's picture.
        if session.transport().is_paused() && session.trail().is_none() && side != &files::KIND {
            ui.label_centred(below.cut_top(ui.line), "Click a sprite for its trail", theme::FAINT);
        }
    }

    /// A double click goes back to the split that suits the window.
    fn show_splitter(&mut self, ui: &mut Ui, area: Area, dock: Dock) {
        let window = self.remembered.window();
        let ui = &mut ui.scope("splitter", area);
        let Remembered { split, spare_split, .. } = &mut self.remembered;
        let split = if dock == Dock::Side { split } else { spare_split };
        let response = ui.splitter(area);
        if response.click().is_some_and(|press| press.clicks == 2) {
            *split = None;
            ui.end_drag();
        } else if let Some((x, _)) = response.drag {
            let stage_width = (x - area.width / 2).clamp(0, window.width);
            *split = Some(stage_width as f32 / window.width as f32);
        }
    }

    fn show_notices(&mut self, ui: &mut Ui, rooms: &mut Rooms) {
        if let Some(position) = self.context.notices.show(&mut ui.floating("notices"), rooms) {
            self.context.request(Request::Reveal(position));
        }
    }
}

/// The panes share the height equally, except that a tray takes no more than it can use.
fn divide_drawer(
    mut drawer: Area,
    panes: &[&'static PaneKind],
    line: i32,
) -> Vec<(&'static PaneKind, Area)> {
    let mut placed = Vec::new();
    for (index, &kind) in panes.iter().enumerate().rev() {
        let mut height = drawer.height / (index as i32 + 1);
        if kind.dock == Dock::Tray && index > 0 {
            height = height.min(MOST_TRAY_LINES * line);
        }
        placed.insert(0, (kind, drawer.cut_bottom(height)));
    }
    placed
}

/// Cards go in the empty space around the game, or else over a pane, or else over the game.
fn notice_rooms(
    ui: &Ui,
    layout: WindowLayout,
    screens: Screens,
    free: Area,
    top_of_drawer: Option<(&PaneKind, Area)>,
) -> Rooms {
    let stage = layout.stage.intersect(free);
    let [above, below, left, right] = stage.around(screens.bounds());
    let above_footer = |mut pane: Area| pane.cut_top(pane.height - FOOTER_LINES * ui.line);
    let drawer = match top_of_drawer {
        // A tray's keys lie at its bottom, and must stay within reach.
        Some((kind, mut area)) if kind.dock == Dock::Tray => {
            area.cut_top(area.height - MOST_TRAY_LINES * ui.line)
        }
        // The debugger's values and the animation's preview must stay in view.
        Some((kind, _)) if kind == &debugger::KIND || kind == &animation::KIND => Area::default(),
        Some((kind, area)) if kind.dock == Dock::Drawer => above_footer(area),
        Some((_, area)) => area,
        None => Area::default(),
    };
    let mut rooms = vec![
        (below, Edge::Bottom),
        (above, Edge::Top),
        (left, Edge::Bottom),
        (right, Edge::Bottom),
        (drawer, Edge::Top),
        (above_footer(layout.side), Edge::Bottom),
    ];
    if stage.width > layout.side.width {
        rooms.push((stage, Edge::Bottom));
    }
    Rooms { rooms, game: screens.bounds().intersect(layout.stage) }
}
