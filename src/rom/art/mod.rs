//! The compiler for the pixel art language of `docs/art.md`. `build.rs` runs it; it needs only `std`.

mod filter;
mod image;
mod light;
mod palette;
mod shape;
mod source;
pub mod templates;
mod texture;
mod words;

use std::collections::BTreeMap;

use image::Image;
use palette::{CLEAR, Palette};
pub use source::File;
use source::{Piece, Step};
use words::Words;

const SHEET_SIDE: i32 = 512;

/// Every piece of every file, drawn on demand.
pub struct Library<'a> {
    palette: Palette,
    pieces: BTreeMap<(&'a str, &'a str), Piece<'a>>,
    /// `None` while a piece is being drawn, which is how a piece that uses itself is caught.
    drawn: BTreeMap<(&'a str, &'a str), Option<Image>>,
}

impl<'a> Library<'a> {
    pub fn new(palette: &File, files: &'a [File]) -> Result<Self, String> {
        let mut pieces = BTreeMap::new();
        for file in files {
            for piece in source::parse(file)? {
                let twice = file.error(piece.line, &format!("`{}` is defined twice", piece.name));
                if pieces.insert((file.stem(), piece.name), piece).is_some() {
                    return Err(twice);
                }
            }
        }
        Ok(Self { palette: Palette::parse(palette)?, pieces, drawn: BTreeMap::new() })
    }

    /// The page that the files of `folder` make, in the pixel format of `Page`.
    pub fn sheet(&mut self, folder: &str) -> Result<Vec<u16>, String> {
        let mut sheet = Image::new(SHEET_SIDE, SHEET_SIDE);
        let pieces: Vec<_> =
            self.pieces.values().filter(|piece| piece.file.folder() == folder).cloned().collect();
        for piece in pieces {
            let image = self.draw(&piece)?;
            let Some((left, top)) = piece.place else { continue };
            for (x, y, colour) in image.opaque() {
                let (u, v) = (left + x, top + y);
                if !sheet.contains(u, v) || sheet.get(u, v) != CLEAR {
                    return Err(piece
                        .file
                        .error(piece.line, &format!("pixel {u},{v} is taken or off the sheet")));
                }
                sheet.set(u, v, colour);
            }
        }
        Ok(sheet.pixels.iter().map(|&colour| self.palette.pixel(colour)).collect())
    }

    fn draw(&mut self, piece: &Piece<'a>) -> Result<Image, String> {
        let key = (piece.file.stem(), piece.name);
        match self.drawn.get(&key) {
            Some(Some(image)) => return Ok(image.clone()),
            Some(None) => {
                return Err(piece.file.error(piece.line, &format!("`{}` uses itself", piece.name)));
            }
            None => self.drawn.insert(key, None),
        };
        let mut canvas = Image::new(piece.size.0, piece.size.1);
        for step in &piece.steps {
            canvas = self
                .run(piece.file, step, canvas)
                .map_err(|message| piece.file.error(step.line, &message))?;
        }
        self.drawn.insert(key, Some(canvas.clone()));
        Ok(canvas)
    }

    /// A step makes a layer, filters it and paints it on the canvas; or it filters the canvas itself.
    fn run(&mut self, file: &File, step: &Step, mut canvas: Image) -> Result<Image, String> {
        let mut words = Words::new(step.text);
        let size = canvas.size();
        let layer = if words.take("grid") {
            Some(Image::from_rows(&step.rows, &self.palette)?)
        } else if words.take("use") {
            Some(self.find(file, words.word("a piece's name")?)?)
        } else if let Some(layer) = shape::draw(&mut words, size, &self.palette)? {
            Some(layer)
        } else {
            texture::draw(&mut words, size, &self.palette)?
        };
        let Some(mut layer) = layer else {
            while !words.is_empty() {
                canvas = filter::apply(&mut words, canvas, size, &self.palette)?;
            }
            return Ok(canvas.placed(size, (0, 0)));
        };
        let mut mode = filter::Mode::default();
        while !words.is_empty() {
            if !mode.read(&mut words, &self.palette)? {
                layer = filter::apply(&mut words, layer, size, &self.palette)?;
            }
        }
        Ok(mode.paint(&canvas, &layer, &self.palette))
    }

    /// `name` in this file, `file:name` in this folder, or `folder/file:name`.
    fn find(&mut self, from: &File, reference: &str) -> Result<Image, String> {
        let (stem, name) = match reference.split_once(':') {
            Some((stem, name)) if stem.contains('/') => (stem.to_owned(), name),
            Some((stem, name)) => (format!("{}/{stem}", from.folder()), name),
            None => (from.stem().to_owned(), reference),
        };
        let piece = self
            .pieces
            .iter()
            .find(|(key, _)| **key == (stem.as_str(), name))
            .map(|(_, piece)| piece.clone());
        self.draw(&piece.ok_or_else(|| format!("there is no piece `{reference}`"))?)
    }
}
