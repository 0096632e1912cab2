//! Sound effects: a few settings make a WAV, which keeps them so that it can be edited again.

mod file;
mod recipe;

pub use recipe::{PRESETS, Recipe, SLIDERS, Waveform};

use std::rc::Rc;

use anyhow::Result;

use super::history::Snapshot;
use crate::cart::{Data, wav};

/// The bytes of a `.wav` file, whichever program wrote it.
#[derive(Clone, PartialEq)]
pub struct Wav(pub Rc<[u8]>);

impl Wav {
    pub fn of(recipe: Recipe) -> Self {
        Self(file::to_wav(recipe).into())
    }

    /// None for a file from elsewhere, and for one of ours that another program has changed.
    pub fn recipe(&self) -> Option<Recipe> {
        file::recipe_of(&self.0)
    }

    /// The samples as a program gets them.
    pub fn samples(&self) -> Result<Rc<[i16]>> {
        let array = wav::decode(&self.0)?;
        Ok(Data::of(&array)?.numbers().map(|sample| sample as i16).collect())
    }
}

impl Snapshot for Wav {
    fn to_plain(&self) -> Vec<u8> {
        self.0.to_vec()
    }

    fn from_plain(plain: &[u8]) -> Option<Self> {
        Some(Self(plain.into()))
    }

    fn decode(file: &[u8]) -> Option<Vec<u8>> {
        Some(file.to_vec())
    }

    fn encode(&self, _: &[u8]) -> Vec<u8> {
        self.to_plain()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use strum::VariantArray;

    use super::*;
    use crate::chips::sound::Pcm;

    /// The pitch of a wave that rises through zero once a cycle.
    fn hertz(samples: &[i16]) -> f32 {
        let cycles = samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
        cycles as f32 * Pcm::DEFAULT_RATE as f32 / samples.len() as f32
    }

    #[test]
    fn any_recipe_makes_a_wav_that_a_cart_loads_and_that_can_be_edited_again() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut recipes = Vec::from(PRESETS.map(|(_, recipe)| recipe));
        for _ in 0..30 {
            let mut recipe =
                Recipe { wave: *Waveform::VARIANTS.choose(&mut rng).unwrap(), ..recipes[0] };
            for slider in &SLIDERS {
                let values = [i32::MIN, i32::MAX, rng.random_range(slider.range.clone())];
                slider.set(&mut recipe, *values.choose(&mut rng).unwrap());
            }
            recipes.push(recipe);
        }
        for recipe in recipes {
            let wav = Wav::of(recipe);
            assert_eq!(wav.recipe(), Some(recipe));
            let hundredths = wav.samples().unwrap().len() as f32 * 100.0 / Pcm::DEFAULT_RATE as f32;
            assert_eq!(hundredths.round() as i32, recipe.length);
            let samples = recipe.samples();
            let peak = samples.iter().map(|&sample| i32::from(sample).abs()).max().unwrap();
            assert_eq!((peak as f32 / 327.67).round() as i32, recipe.volume, "{recipe:?}");
            assert_eq!(samples.last(), Some(&0), "{recipe:?}");
        }
    }

    #[test]
    fn the_notes_have_the_pitches_that_the_sliders_give() {
        let plain =
            Recipe { wave: Waveform::Sine, slide: 0, length: 200, hold: 100, ..PRESETS[0].1 };
        let samples = Wav::of(Recipe { pitch: 69, notes: 2, step: 12, ..plain }).samples().unwrap();
        let quarter = samples.len() / 4;
        assert!((hertz(&samples[..quarter]) - 440.0).abs() < 4.0);
        assert!((hertz(&samples[quarter..3 * quarter]) - 880.0).abs() < 4.0);
    }

    #[test]
    fn a_file_that_is_damaged_or_changed_elsewhere_has_no_recipe() {
        let file = Wav::of(Recipe { length: 2, ..PRESETS[0].1 }).to_plain();
        let settings = memchr::memmem::find(&file, b"[recipe]").unwrap();
        for at in (0..200).chain(settings - 40..file.len()) {
            assert_eq!(Wav(file[..at].into()).recipe(), None);
            let mut changed = file.clone();
            changed[at] ^= 0x80;
            let is_header = at < 12;
            assert!(is_header || Wav(changed.into()).recipe().is_none(), "byte {at}");
        }
        let tagged = [&file[..], b"LIST\x04\0\0\0INFO"].concat();
        assert_eq!(Wav(tagged.into()).recipe(), None);
    }

    #[test]
    fn varying_keeps_the_kind_of_sound() {
        let (_, coin) = PRESETS[1];
        let varied = Vec::from_iter((0..20).map(|seed| coin.varied(seed)));
        assert!(varied.windows(2).all(|pair| pair[0] != pair[1]));
        assert!(varied.iter().all(|it| it.is_in_range() && it.slide == 0 && it.notes == 2));
    }
}
