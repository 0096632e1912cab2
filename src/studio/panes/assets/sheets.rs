//! The sprite sheet, the BG sheet and the font, as the running machine has them.

use super::AssetViewer;
use crate::chips::color::{is_opaque, rgb_from_pixel};
use crate::chips::font::GLYPH_SIDE;
use crate::chips::page::{PAGE_SIDE, Page};
use crate::chips::picture::Picture;
use crate::chips::sprites::Template;
use crate::chips::video::Video;
use crate::platform::{Area, Point, Viewport};
use crate::studio::context::Context;
use crate::ui::notices::Notice;
use crate::ui::{Ui, theme};

const SIDE: i32 = PAGE_SIDE as i32;
const WHOLE_PAGE: Area = Area { x: 0, y: 0, width: SIDE, height: SIDE };
const TILE: i32 = 16;
const DETAIL_COLUMNS: i32 = 26;
const MOST_TEMPLATES_LISTED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Sheet {
    Sprites,
    Tiles,
    Font,
}

impl Sheet {
    fn page(self, video: &Video) -> &Page {
        match self {
            Self::Sprites => &video.pages[video.screens[0].sprites.page],
            Self::Tiles => &video.pages[video.screens[0].bg_page],
            Self::Font => &video.font.page,
        }
    }

    /// Where a number's picture is on the page.
    fn area_of(self, number: usize, video: &Video) -> Option<Area> {
        match self {
            Self::Sprites => {
                let Template { u, v, w, h, .. } = *video.templates.get(number)?;
                Some(Area::new(u.into(), v.into(), w.into(), h.into()))
            }
            Self::Tiles => {
                let across = SIDE / TILE;
                let number = number as i32;
                let (x, y) = (number % across * TILE, number / across * TILE);
                (y < SIDE).then(|| Area::new(x, y, TILE, TILE))
            }
            Self::Font => {
                let (x, y) = video.font.cell_of(u16::try_from(number).ok()?)?;
                Some(Area::new(x as i32, y as i32, GLYPH_SIDE as i32, GLYPH_SIDE as i32))
            }
        }
    }

    fn areas(self, video: &Video) -> impl Iterator<Item = (usize, Area)> {
        (0..=usize::from(u16::MAX))
            .filter_map(move |number| Some((number, self.area_of(number, video)?)))
    }

    /// The lowest number of the smallest picture at a point of the page.
    fn number_at(self, point: Point, video: &Video) -> Option<usize> {
        let covering = self.areas(video).filter(|(_, area)| area.contains(point));
        covering.min_by_key(|(_, area)| area.width * area.height).map(|(number, _)| number)
    }

    /// How a program uses it, what a click copies, and more about it.
    fn describe(self, number: usize, area: Area, video: &Video) -> [String; 3] {
        let place = format!("{}x{} at {},{}\n", area.width, area.height, area.x, area.y);
        match self {
            Self::Sprites => {
                let sharing = self.areas(video).filter(|&(_, other)| other == area);
                let rows = sharing.take(MOST_TEMPLATES_LISTED).map(|(number, _)| {
                    let Template { home_x, home_y, attribute, .. } = video.templates[number];
                    format!("\n{number:6} {:>7} {attribute:5}", format!("{home_x},{home_y}"))
                });
                let table = format!("{place}\nnumber    home  attr{}", rows.collect::<String>());
                [format!("SPSET n,{number}"), number.to_string(), table]
            }
            Self::Tiles => [format!("BGPUT layer,x,y,{number}"), number.to_string(), place],
            Self::Font => {
                let call = format!("CHR$(&H{number:X})");
                let character = char::from_u32(number as u32).filter(|it| !it.is_control());
                let copied = character.map_or(call.clone(), String::from);
                [call, copied, format!("{place}code {number}")]
            }
        }
    }
}

/// Draws a part of a page in an area, as many times enlarged as fits.
pub fn page_image(ui: &mut Ui, area: Area, page: &Page, part: Area) -> Viewport {
    let part = part.intersect(WHOLE_PAGE);
    let rows = page.pixels().chunks(PAGE_SIDE).skip(part.y as usize).take(part.height as usize);
    ui.image(area, (part, Vec::from_iter(rows)), || picture_of(page, part))
}

/// A faint chequerboard shows where the page is transparent.
fn picture_of(page: &Page, area: Area) -> Picture {
    let points = (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (x, y)));
    let pixels = points.map(|(x, y)| match page.pixels()[(y * SIDE + x) as usize] {
        pixel if is_opaque(pixel) => rgb_from_pixel(pixel),
        _ if (x ^ y) & TILE == 0 => 0x2A2D42,
        _ => 0x31354C,
    });
    Picture { width: area.width as usize, height: area.height as usize, pixels: pixels.collect() }
}

impl AssetViewer {
    pub(super) fn show_sheet(
        &mut self,
        ui: &mut Ui,
        area: Area,
        sheet: Sheet,
        context: &mut Context,
    ) {
        let video = &context.session.machine().hardware.video;
        let page = sheet.page(video);
        let mut view = area.inset(ui.column, ui.column);
        let mut detail = view.cut_right(DETAIL_COLUMNS * ui.column);
        let zoom = (view.width / SIDE).max(1);
        let content = ui.scroll_area(view, SIDE * zoom, &mut self.scrolled_lines);
        let viewport = page_image(ui, content.centre(SIDE * zoom, SIDE * zoom), page, WHOLE_PAGE);

        let response = ui.widget("sheet", viewport.to);
        let pointed = || sheet.number_at(viewport.to_picture(ui.pointer()), video);
        let Some(number) = self.typed.parse().ok().or_else(|| response.is_hovered.then(pointed)?)
        else {
            return;
        };
        let Some(cell) = sheet.area_of(number, video) else { return };
        let (left, top) = viewport.to_window([cell.x.into(), cell.y.into()]);
        let shown = Area::new(left, top, cell.width * zoom, cell.height * zoom);
        ui.fill_around(shown.inset(-2, -2), shown, theme::ACCENT);

        let [usage, copied, more] = sheet.describe(number, cell, video);
        detail.cut_left(ui.column);
        page_image(ui, detail.cut_top(detail.width), page, cell);
        ui.label(&mut detail.cut_top(2 * ui.line), &usage, theme::ACCENT);
        ui.paragraph(&mut detail, &more, theme::DIM);
        if response.click().is_some_and(|press| shown.contains(press.at)) {
            context.platform.copy(&copied);
            context.notify(Notice::hint(format!("Copied {copied}")));
        }
    }
}
