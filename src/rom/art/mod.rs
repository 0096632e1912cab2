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

use std::collections::{BTreeMap, BTreeSet};

use image::{Bitmap, IntPair};
use palette::{CLEAR, Palette};
pub use source::ArtFile;
use source::{ArtStep, Piece};
use words::Words;

const SHEET_SIDE: i32 = 512;

/// Every piece of every file, drawn on demand.
pub struct Library<'a> {
    palette: Palette,
    /// By file and name.
    pieces: BTreeMap<(String, String), Piece<'a>>,
    drawn: BTreeMap<(&'a str, &'a str), Bitmap>,
    in_progress: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Library<'a> {
    pub fn new(palette: &ArtFile, files: &'a [ArtFile]) -> Result<Self, String> {
        let mut pieces = BTreeMap::new();
        for file in files {
            for piece in source::parse(file)? {
                let twice = file.error(piece.line, &format!("`{}` is defined twice", piece.name));
                if pieces.insert((file.stem().to_owned(), piece.name.to_owned()), piece).is_some() {
                    return Err(twice);
                }
            }
        }
        let palette = Palette::parse(palette)?;
        Ok(Self { palette, pieces, drawn: BTreeMap::new(), in_progress: BTreeSet::new() })
    }

    /// The page that the files of `folder` make, in the pixel format of `Page`.
    pub fn sheet(&mut self, folder: &str) -> Result<Vec<u16>, String> {
        let mut sheet = Bitmap::new(SHEET_SIDE, SHEET_SIDE);
        let pieces: Vec<_> =
            self.pieces.values().filter(|piece| piece.file.folder() == folder).cloned().collect();
        for piece in pieces {
            let image = self.draw(&piece, None)?;
            let Some((left, top)) = piece.place else { continue };
            for (x, y, colour) in image.opaque() {
                let (u, v) = (left + x, top + y);
                if !sheet.contains(u, v) || sheet.get(u, v) != CLEAR {
                    let message = format!("pixel {u},{v} is taken or off the sheet");
                    return Err(piece.file.error(piece.line, &message));
                }
                sheet.set(u, v, colour);
            }
        }
        Ok(sheet.pixels.iter().map(|&colour| self.palette.pixel(colour)).collect())
    }

    /// `it` is the layer that `via` hands to the piece.
    fn draw(&mut self, piece: &Piece<'a>, it: Option<&Bitmap>) -> Result<Bitmap, String> {
        let key = (piece.file.stem(), piece.name);
        if let (Some(image), None) = (self.drawn.get(&key), it) {
            return Ok(image.clone());
        }
        if !self.in_progress.insert(key) {
            return Err(piece.file.error(piece.line, &format!("`{}` uses itself", piece.name)));
        }
        let mut canvas = Bitmap::new(piece.size.0, piece.size.1);
        for step in &piece.steps {
            canvas = self
                .run(piece.file, step, canvas, it)
                .map_err(|message| piece.file.error(step.line, &message))?;
        }
        self.in_progress.remove(&key);
        if it.is_none() {
            self.drawn.insert(key, canvas.clone());
        }
        Ok(canvas)
    }

    /// A step makes a layer, filters it and paints it on the canvas; or it filters the canvas itself.
    fn run(
        &mut self,
        file: &ArtFile,
        step: &ArtStep,
        mut canvas: Bitmap,
        it: Option<&Bitmap>,
    ) -> Result<Bitmap, String> {
        let mut words = Words::new(step.text);
        let size = canvas.size();
        let layer = if words.take("grid") {
            Some(Bitmap::from_rows(&step.rows, &self.palette)?)
        } else if words.take("it") {
            Some(it.cloned().unwrap_or_else(|| Bitmap::new(size.0, size.1)))
        } else if words.take("use") {
            Some(self.draw(&self.find(file, &mut words)?, None)?)
        } else if let Some(layer) = shape::draw(&mut words, size, &self.palette)? {
            Some(layer)
        } else {
            texture::draw(&mut words, size, &self.palette)?
        };
        let Some(mut layer) = layer else {
            while !words.is_empty() {
                canvas = self.filter(file, &mut words, canvas, size)?;
            }
            return Ok(canvas.placed(size, (0, 0)));
        };
        let mut mode = filter::PaintMode::default();
        while !words.is_empty() {
            if !mode.read(&mut words, &self.palette)? {
                layer = self.filter(file, &mut words, layer, size)?;
            }
        }
        Ok(mode.paint(&canvas, &layer, &self.palette))
    }

    fn filter(
        &mut self,
        file: &ArtFile,
        words: &mut Words,
        image: Bitmap,
        canvas: IntPair,
    ) -> Result<Bitmap, String> {
        if words.take("via") {
            self.draw(&self.find(file, words)?, Some(&image))
        } else {
            filter::apply(words, image, canvas, &self.palette)
        }
    }

    /// Reads `name` in this file, `file:name` in this folder, or `folder/file:name`.
    fn find(&self, from: &ArtFile, words: &mut Words) -> Result<Piece<'a>, String> {
        let reference = words.word("a piece's name")?;
        let (stem, name) = match reference.split_once(':') {
            Some((stem, name)) if stem.contains('/') => (stem.to_owned(), name),
            Some((stem, name)) => (format!("{}/{stem}", from.folder()), name),
            None => (from.stem().to_owned(), reference),
        };
        let piece = self.pieces.get(&(stem, name.to_owned()));
        piece.cloned().ok_or_else(|| format!("there is no piece `{reference}`"))
    }
}
