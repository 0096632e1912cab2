//! An effect as an ordinary WAV, with its recipe in a chunk that other programs skip.

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Recipe;
use crate::chips::sound::SAMPLE_RATE;

const CHUNK_NAME: &[u8; 4] = b"egao";
/// `RIFF`, the length of the rest, and `WAVE`.
const HEADER_BYTES: usize = 12;

/// What the chunk holds, as TOML.
#[derive(Serialize, Deserialize)]
struct Chunk {
    /// A hash of the format and the samples. Another program may change those and keep the chunk.
    sound: String,
    recipe: Recipe,
}

pub fn to_wav(recipe: Recipe) -> Vec<u8> {
    let mut file = samples_to_wav(&recipe.samples()).expect("memory takes any WAV");
    let chunk = Chunk { sound: hash(&file[HEADER_BYTES..]), recipe };
    let mut text = toml::to_string(&chunk).expect("a recipe is plain data");
    if !text.len().is_multiple_of(2) {
        text.push('\n');
    }
    file.extend(CHUNK_NAME);
    file.extend((text.len() as u32).to_le_bytes());
    file.extend(text.bytes());
    let riff_length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&riff_length.to_le_bytes());
    file
}

/// The recipe of a file that is just as [`to_wav`] wrote it, so that making it again loses nothing.
pub fn recipe_of(file: &[u8]) -> Option<Recipe> {
    let chunks = file.get(HEADER_BYTES..)?;
    let start = memchr::memmem::rfind(chunks, CHUNK_NAME)?;
    let (length, text) = chunks[start + CHUNK_NAME.len()..].split_first_chunk()?;
    let chunk: Chunk = toml::from_slice(text).ok()?;
    let is_untouched =
        u32::from_le_bytes(*length) as usize == text.len() && chunk.sound == hash(&chunks[..start]);
    (is_untouched && chunk.recipe.is_in_range()).then_some(chunk.recipe)
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn samples_to_wav(samples: &[i16]) -> hound::Result<Vec<u8>> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut file = Vec::new();
    let mut writer = WavWriter::new(Cursor::new(&mut file), spec)?;
    let mut block = writer.get_i16_writer(samples.len() as u32);
    for &sample in samples {
        block.write_sample(sample);
    }
    block.flush()?;
    writer.finalize()?;
    Ok(file)
}
