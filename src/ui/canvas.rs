//! A view of something large that can be zoomed and panned, and the strokes that are drawn on it.

use std::hash::Hash;

use super::{Drag, Ui, theme};
use crate::chips::picture::Picture;
use crate::platform::{Area, Modifiers, MouseButton, Point};

/// The sizes of one pixel of the content, in eighths of a pixel of the window.
const ZOOMS: [i32; 16] = [1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 160, 192, 256, 384, 512];
const EIGHTHS: i32 = 8;
/// Panning leaves at least this much of the content in view, in pixels of the window.
const LEAST_IN_VIEW: i32 = 48;

/// What a canvas keeps from one pass to the next. It starts with all of the content in view.
#[derive(Default)]
pub struct CanvasView {
    /// An index into [`ZOOMS`].
    zoom: usize,
    /// Where the content's top left lies, from the canvas's.
    origin: Point,
    /// The canvas's size in the last pass.
    size: Option<Point>,
    /// The part of the content that the next pass brings into view.
    wanted: Option<Area>,
    /// Lines of the wheel that have not yet made a whole notch.
    wheel_lines: i32,
    /// Where the pointer was in the last pass of a pan.
    grip: Option<Point>,
    stroke: Option<Stroke>,
}

/// A drag of the left or the right button, in pixels of the content. It may leave the content.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub button: MouseButton,
    /// What was held when it began.
    pub modifiers: Modifiers,
    pub start: Point,
    /// Where it was in the last pass.
    pub previous: Point,
    pub at: Point,
    pub is_first: bool,
}

/// A canvas in one pass.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub area: Area,
    /// The content's pixel under the pointer, which may lie outside the content.
    pub hovered: Option<Point>,
    /// The stroke, in the pass in which it begins and in each in which it reaches another pixel.
    pub stroke: Option<Stroke>,
    /// The stroke whose button has just been let go.
    pub ended: Option<Stroke>,
    content: Area,
    origin: Point,
    eighths: i32,
}

impl CanvasView {
    /// Makes a part of the content as large as fits.
    pub fn fit(&mut self, part: Area) {
        self.wanted = Some(part);
    }

    /// Zooms in by some steps, or out by a negative number, about the middle of the canvas.
    pub fn zoom_by(&mut self, steps: i32) {
        let (width, height) = self.size.unwrap_or_default();
        self.zoom_about((width / 2, height / 2), steps);
    }

    /// Moves the content by pixels of the window.
    pub fn pan_by(&mut self, (x, y): Point) {
        self.origin = (self.origin.0 + x, self.origin.1 + y);
    }

    pub fn zoom_percent(&self) -> i32 {
        ZOOMS[self.zoom] * 100 / EIGHTHS
    }

    fn zoom_about(&mut self, (x, y): Point, steps: i32) {
        let before = i64::from(ZOOMS[self.zoom]);
        self.zoom = self.zoom.saturating_add_signed(steps as isize).min(ZOOMS.len() - 1);
        let scaled =
            |length: i32| (i64::from(length) * i64::from(ZOOMS[self.zoom]) / before) as i32;
        self.origin = (x - scaled(x - self.origin.0), y - scaled(y - self.origin.1));
    }

    fn follow_area(&mut self, area: Area, content: Area) {
        match self.size.replace((area.width, area.height)) {
            Some((width, height)) => {
                self.pan_by((area.width / 2 - width / 2, area.height / 2 - height / 2));
            }
            None => self.wanted = self.wanted.or(Some(content)),
        }
        if let Some(part) = self.wanted.take() {
            let fits = |&zoom: &i32| {
                scale(part.width, zoom) <= area.width && scale(part.height, zoom) <= area.height
            };
            self.zoom = ZOOMS.iter().rposition(fits).unwrap_or(0);
            let zoom = ZOOMS[self.zoom];
            let left = (area.width - scale(part.width, zoom)) / 2 - scale(part.x, zoom);
            let top = (area.height - scale(part.height, zoom)) / 2 - scale(part.y, zoom);
            self.origin = (left, top);
        }
    }

    fn keep_in_view(&mut self, area: Area, content: Area) {
        let keep = |origin: i32, room: i32, length: i32| {
            let length = scale(length, ZOOMS[self.zoom]);
            let least = LEAST_IN_VIEW.min(length);
            origin.min(room - least).max(least - length)
        };
        let left = keep(self.origin.0, area.width, content.width);
        self.origin = (left, keep(self.origin.1, area.height, content.height));
    }

    fn follow_stroke(&mut self, canvas: &mut Canvas, drag: Option<Drag>, is_first: bool) {
        let earlier = self.stroke.take();
        let Some(Drag { press, at }) = drag else {
            canvas.ended = earlier;
            return;
        };
        let at = canvas.to_content(at);
        let stroke = match earlier.filter(|_| !is_first) {
            Some(earlier) => Stroke { previous: earlier.at, at, is_first: false, ..earlier },
            None => Stroke {
                button: press.button,
                modifiers: press.modifiers,
                start: at,
                previous: at,
                at,
                is_first: true,
            },
        };
        self.stroke = Some(stroke);
        canvas.stroke = (stroke.is_first || stroke.previous != at).then_some(stroke);
    }
}

/// A length of the content in pixels of the window.
fn scale(length: i32, eighths: i32) -> i32 {
    (i64::from(length) * i64::from(eighths)).div_euclid(EIGHTHS.into()) as i32
}

impl Ui<'_> {
    /// Declares a canvas whose content has some size. The wheel zooms it. The middle button pans
    /// it, and so does any other if `is_hand` is set.
    pub fn canvas(
        &mut self,
        name: &str,
        area: Area,
        view: &mut CanvasView,
        (width, height): Point,
        is_hand: bool,
    ) -> Canvas {
        let content = Area::new(0, 0, width, height);
        let response = self.widget(name, area);
        let pointer = self.pointer();
        self.fill(area, theme::BACKDROP);
        view.follow_area(area, content);
        if response.is_hovered {
            view.wheel_lines += self.scrolled_lines();
            let notches = view.wheel_lines / super::pointer::LINES_A_NOTCH;
            view.wheel_lines %= super::pointer::LINES_A_NOTCH;
            view.zoom_about((pointer.0 - area.x, pointer.1 - area.y), -notches);
        }
        let pans = |drag: &Drag| is_hand || drag.press.button == MouseButton::Middle;
        let grip = response.held.filter(pans).map(|drag| drag.at);
        if let (Some(from), Some(to)) = (view.grip, grip) {
            view.pan_by((to.0 - from.0, to.1 - from.1));
        }
        view.grip = grip;
        view.keep_in_view(area, content);

        let mut canvas = Canvas {
            area,
            hovered: None,
            stroke: None,
            ended: None,
            content,
            origin: (area.x + view.origin.0, area.y + view.origin.1),
            eighths: ZOOMS[view.zoom],
        };
        canvas.hovered = response.is_hovered.then(|| canvas.to_content(pointer));
        let drag = response.held.filter(|drag| !pans(drag));
        let is_first =
            response.press.zip(drag).is_some_and(|(it, drag)| it.button == drag.press.button);
        view.follow_stroke(&mut canvas, drag, is_first);
        canvas
    }
}

impl Canvas {
    pub fn to_content(self, (x, y): Point) -> Point {
        let unscale = |length: i32| (length * EIGHTHS).div_euclid(self.eighths);
        (unscale(x - self.origin.0), unscale(y - self.origin.1))
    }

    /// Where a part of the content lies in the window.
    pub fn to_window(self, part: Area) -> Area {
        let left = scale(part.x, self.eighths);
        let top = scale(part.y, self.eighths);
        let width = scale(part.right(), self.eighths) - left;
        let height = scale(part.bottom(), self.eighths) - top;
        Area::new(self.origin.0 + left, self.origin.1 + top, width, height)
    }

    /// The part of the content that is in view.
    pub fn visible(self) -> Area {
        let first = self.to_content((self.area.x, self.area.y));
        let last = self.to_content((self.area.right() - 1, self.area.bottom() - 1));
        Area::spanning(first, last).intersect(self.content)
    }

    /// Draws the content from the colour of each pixel in view, as 0x00RRGGBB. The key must change
    /// whenever any colour does.
    pub fn draw(self, ui: &mut Ui, key: impl Hash, colour_at: impl Fn(Point) -> u32) {
        let step = (EIGHTHS / self.eighths).max(1);
        let visible = self.visible();
        let (columns, rows) = (visible.width / step, visible.height / step);
        if columns == 0 || rows == 0 {
            return;
        }
        let make = || {
            let mut picture = Picture::new(columns as usize, rows as usize);
            for (row, pixels) in (0..).zip(picture.pixels.chunks_mut(columns as usize)) {
                for (column, pixel) in (0..).zip(pixels) {
                    *pixel = colour_at((visible.x + column * step, visible.y + row * step));
                }
            }
            picture
        };
        let shown = Area { width: columns * step, height: rows * step, ..visible };
        ui.within(self.area).image(self.to_window(shown), (key, shown, step), make);
    }

    /// Draws lines between cells of some size, unless they would be too close to help.
    pub fn grid(self, ui: &mut Ui, (width, height): Point, weight: u8) {
        const CLOSEST: i32 = 8;
        if scale(width.min(height), self.eighths) < CLOSEST {
            return;
        }
        let visible = self.visible();
        let ui = &mut ui.within(self.area);
        for x in (visible.x.max(1)..visible.right()).filter(|x| x % width == 0) {
            let line = Area { width: 1, ..self.to_window(Area { x, ..visible }) };
            ui.tint(line, theme::DIM, weight);
        }
        for y in (visible.y.max(1)..visible.bottom()).filter(|y| y % height == 0) {
            let line = Area { height: 1, ..self.to_window(Area { y, ..visible }) };
            ui.tint(line, theme::DIM, weight);
        }
    }

    /// Frames a part of the content, so that the frame shows on any colour.
    pub fn outline(self, ui: &mut Ui, part: Area, colour: u32) {
        let ui = &mut ui.within(self.area);
        ui.outline(self.to_window(part).inset(-2, -2), theme::BACKDROP);
        ui.outline(self.to_window(part).inset(-1, -1), colour);
    }
}
