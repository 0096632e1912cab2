//! A selected part of a picture, which can be moved over the rest without harming it.

use super::Bitmap;
use crate::editors::history::History;
use crate::platform::{Area, Point};

pub struct Selection {
    pub area: Area,
    floating: Option<Floating>,
}

/// The picture always shows the pixels where they are now, so there is nothing to put down.
struct Floating {
    pixels: Bitmap,
    /// The picture without them.
    beneath: Bitmap,
    /// The picture's revision when it was last made from those two.
    revision: u64,
}

impl Selection {
    /// The area must not be empty.
    pub fn new(area: Area) -> Self {
        Self { area, floating: None }
    }

    /// Lays pixels over the picture, and selects them.
    pub fn pasted(picture: &mut History<Bitmap>, pixels: Bitmap, (x, y): Point) -> Self {
        let mut selection = Self::new(Area { x, y, ..pixels.bounds() });
        let beneath = picture.get().clone();
        selection.lay(picture, Floating { pixels, beneath, revision: 0 });
        selection
    }

    /// Whether its pixels were floating, and the picture has since been changed some other way.
    pub fn is_stale(&self, picture: &History<Bitmap>) -> bool {
        self.floating.as_ref().is_some_and(|floating| floating.revision != picture.revision())
    }

    /// Leaves the pixels where they are, as part of the picture.
    pub fn settle(&mut self) {
        self.floating = None;
    }

    pub fn pixels(&self, picture: &Bitmap) -> Bitmap {
        self.floating.as_ref().map_or_else(|| picture.part(self.area), |it| it.pixels.clone())
    }

    /// From now on a copy moves, and the pixels stay too.
    pub fn duplicate(&mut self, picture: &History<Bitmap>) {
        let pixels = self.pixels(picture.get());
        let beneath = picture.get().clone();
        self.floating = Some(Floating { pixels, beneath, revision: picture.revision() });
    }

    pub fn move_by(&mut self, picture: &mut History<Bitmap>, (x, y): Point) {
        let floating = self.lift(picture.get());
        self.area = Area { x: self.area.x + x, y: self.area.y + y, ..self.area };
        self.lay(picture, floating);
    }

    /// Flips or turns the pixels about their middle.
    pub fn transform(&mut self, picture: &mut History<Bitmap>, transform: fn(&Bitmap) -> Bitmap) {
        let mut floating = self.lift(picture.get());
        floating.pixels = transform(&floating.pixels);
        let (width, height) = floating.pixels.size();
        self.area = self.area.centre(width, height);
        self.lay(picture, floating);
    }

    pub fn delete(mut self, picture: &mut History<Bitmap>) {
        let beneath = self.lift(picture.get()).beneath;
        picture.change(|picture| *picture = beneath);
    }

    fn lift(&mut self, picture: &Bitmap) -> Floating {
        self.floating.take().unwrap_or_else(|| {
            let mut beneath = picture.clone();
            beneath.fill(self.area, picture.clear_pixel());
            Floating { pixels: picture.part(self.area), beneath, revision: 0 }
        })
    }

    fn lay(&mut self, picture: &mut History<Bitmap>, floating: Floating) {
        picture.change(|picture| {
            picture.clone_from(&floating.beneath);
            picture.stamp(&floating.pixels, (self.area.x, self.area.y));
        });
        self.floating = Some(Floating { revision: picture.revision(), ..floating });
    }
}
