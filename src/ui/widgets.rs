//! Buttons, tabs, scroll areas, splitters and tooltips.

use super::{Response, Ui, theme};
use crate::platform::Area;

#[derive(Default)]
pub struct Button<'a> {
    pub name: &'a str,
    /// The key that does the same, which is written before the title.
    pub key: &'a str,
    pub title: &'a str,
    pub is_on: bool,
    pub tooltip: &'a str,
}

impl<'a> Button<'a> {
    /// A button whose name is its title.
    pub fn new(title: &'a str) -> Self {
        Self { name: title, title, ..Self::default() }
    }

    /// The same, for a button or a tab that is lit while something is on.
    pub fn toggle(title: &'a str, is_on: bool) -> Self {
        Self { is_on, ..Self::new(title) }
    }

    fn key_text(&self) -> String {
        if self.key.is_empty() { String::new() } else { format!("{} ", self.key) }
    }
}

impl Ui<'_> {
    /// The height of a bar that holds one line of text.
    pub fn bar_height(&self) -> i32 {
        self.line * 3 / 2
    }

    pub fn button_width(&self, button: &Button) -> i32 {
        self.text_width(&button.key_text()) + self.tab_width(button.title)
    }

    /// Takes a button off the left of a bar.
    pub fn button(&mut self, bar: &mut Area, button: Button) -> Response {
        let area = bar.cut_left(self.button_width(&button));
        let response = self.widget(button.name, area);
        if button.is_on || response.is_hovered {
            self.plate(area.inset(1, 3), if button.is_on { theme::SELECTION } else { theme::EDGE });
        }
        let mut room = area.inset(self.column, 0);
        self.label(&mut room, &button.key_text(), theme::ACCENT);
        self.label(&mut room, button.title, if button.is_on { theme::TEXT } else { theme::DIM });
        self.tooltip(response, area, button.tooltip);
        response
    }

    /// Takes a button off the right of a bar.
    pub fn button_right(&mut self, bar: &mut Area, button: Button) -> Response {
        self.button(&mut bar.cut_right(self.button_width(&button)), button)
    }

    pub fn tab_width(&self, title: &str) -> i32 {
        self.text_width(title) + 2 * self.column
    }

    /// Takes a tab off the left of a bar. The chosen tab is the one that is on.
    pub fn tab(&mut self, bar: &mut Area, tab: Button) -> Response {
        let area = bar.cut_left(self.tab_width(tab.title));
        let response = self.widget(tab.name, area);
        if tab.is_on {
            self.fill(area, theme::PANEL);
            self.fill(Area { height: 2, ..area }, theme::ACCENT);
        }
        let is_lit = tab.is_on || response.is_hovered;
        self.label_centred(area, tab.title, if is_lit { theme::TEXT } else { theme::DIM });
        response
    }

    /// Scrolls content of some height through a view, and returns where the content lies.
    /// `lines` is how far it has been scrolled.
    pub fn scroll_area(&mut self, view: Area, height: i32, lines: &mut i32) -> Area {
        let most = (height - view.height + self.line - 1).max(0) / self.line;
        *lines = (*lines + self.scrolled_lines()).clamp(0, most);
        Area { y: view.y - *lines * self.line, height, ..view }
    }

    /// An upright handle between two areas.
    pub fn splitter(&mut self, area: Area) -> Response {
        let response = self.widget("handle", area);
        let is_lit = response.is_hovered || response.drag.is_some();
        self.fill(area, if is_lit { theme::SELECTION } else { theme::BAR });
        self.fill(area.centre(2, 2 * self.line), if is_lit { theme::ACCENT } else { theme::FAINT });
        response
    }

    pub(super) fn draw_tooltip(&mut self) {
        let Some((widget, text)) = self.state.tooltip.take() else { return };
        let width = self.tab_width(&text);
        let height = self.bar_height();
        let x = widget.x.min(self.clip.right() - width).max(0);
        let y = if widget.y >= height { widget.y - height } else { widget.bottom() };
        let card = Area::new(x, y, width, height);
        self.card(card);
        self.label_centred(card, &text, theme::TEXT);
    }
}
