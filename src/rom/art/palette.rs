//! Colours, each named by one letter, in ramps from dark to light.

use super::ArtFile;
use super::words::Words;

/// A colour is its letter.
pub type Colour = u8;

pub const CLEAR: Colour = b'.';
pub const INK: Colour = b'0';
const WHITE: Colour = b'7';

pub struct Palette {
    ramps: Vec<(String, Vec<Colour>)>,
    /// By letter.
    entries: [Option<Swatch>; 256],
}

#[derive(Clone, Copy)]
struct Swatch {
    pixel: u16,
    ramp: usize,
    rank: i32,
}

impl Palette {
    pub fn parse(file: &ArtFile) -> Result<Self, String> {
        let mut palette = Self { ramps: Vec::new(), entries: [None; 256] };
        for (line, text) in file.lines() {
            palette.add_ramp(Words::new(text)).map_err(|message| file.error(line, &message))?;
        }
        Ok(palette)
    }

    fn add_ramp(&mut self, mut words: Words) -> Result<(), String> {
        let name = words.word("a ramp's name")?.to_owned();
        let mut colours = Vec::new();
        while !words.is_empty() {
            let &[letter] = words.word("a letter")?.as_bytes() else {
                return Err("expected one letter".into());
            };
            let rgb =
                u32::from_str_radix(words.word("RRGGBB")?, 16).map_err(|_| "expected RRGGBB")?;
            let [_, red, green, blue] = rgb.to_be_bytes().map(|channel| u16::from(channel >> 3));
            let pixel = red << 11 | green << 6 | blue << 1 | 1;
            self.entries[usize::from(letter)] =
                Some(Swatch { pixel, ramp: self.ramps.len(), rank: colours.len() as i32 });
            colours.push(letter);
        }
        self.ramps.push((name, colours));
        Ok(())
    }

    pub fn pixel(&self, colour: Colour) -> u16 {
        self.entries[usize::from(colour)].map_or(0, |entry| entry.pixel)
    }

    pub fn ramp_of(&self, colour: Colour) -> Option<usize> {
        self.entries[usize::from(colour)].map(|entry| entry.ramp)
    }

    /// The colour `steps` lighter. Past its light end a ramp reaches white; it stops at its dark end. Ink stays ink.
    pub fn shift(&self, colour: Colour, steps: i32) -> Colour {
        let Some(entry) = self.entries[usize::from(colour)] else { return colour };
        let (_, ramp) = &self.ramps[entry.ramp];
        if colour == INK || ramp.len() == 1 {
            return colour;
        }
        *ramp.get((entry.rank + steps).max(0) as usize).unwrap_or(&WHITE)
    }

    pub fn letters(&self, letters: &str) -> Result<Vec<Colour>, String> {
        let known = |letter: &char| {
            *letter == '.' || letter.is_ascii() && self.ramp_of(*letter as u8).is_some()
        };
        match letters.chars().find(|letter| !known(letter)) {
            Some(letter) => Err(format!("`{letter}` is not in the palette")),
            None => Ok(letters.into()),
        }
    }

    /// Reads a ramp's name or a run of letters.
    pub fn colours(&self, words: &mut Words) -> Result<Vec<Colour>, String> {
        let word = words.word("colours")?;
        let named = self.ramps.iter().find(|(name, _)| name == word);
        named.map_or_else(|| self.letters(word), |(_, ramp)| Ok(ramp.clone()))
    }

    pub fn colour(&self, words: &mut Words) -> Result<Colour, String> {
        let word = words.word("a colour")?;
        match self.letters(word).as_deref() {
            Ok(&[colour]) => Ok(colour),
            _ => Err(format!("expected a colour's letter, found `{word}`")),
        }
    }
}
