//! A WAV file as an array of samples, which PCMSTREAM plays as it is.
//!
//! The chunks are read here, since hound misreads 24 bits in 32, and refuses a file with a chunk of
//! odd length or one that was written to a pipe.

use anyhow::{Context, Result, bail, ensure};

use super::data::Element;
use super::file::File;
use crate::chips::sound::Pcm;

/// A minute of samples nearly fills BASIC's memory.
const LONGEST_SECONDS: u64 = 60;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
const FULL_SCALE: f64 = 32768.0;

const CUT_OFF: &str = "the WAV is cut off: save it again";

/// What the `fmt ` chunk says.
struct Format {
    is_float: bool,
    channels: usize,
    rate: u32,
    /// The bytes that one channel's sample takes up. Any bits that it does not use are the lowest.
    width: usize,
}

/// One channel of signed 16-bit samples, at the PCM stream's usual rate.
pub fn decode(bytes: &[u8]) -> Result<File> {
    let (format, data) = format_and_data(bytes)?;
    let rate = format.rate;
    let frames = data.chunks_exact(format.channels * format.width);
    ensure!(
        frames.len() as u64 <= LONGEST_SECONDS * u64::from(rate),
        "the sound is longer than the {LONGEST_SECONDS} seconds that BASIC's memory holds: shorten it"
    );
    let mean = |frame: &[u8]| {
        let levels = frame.chunks(format.width).map(|sample| format.level(sample));
        levels.sum::<f64>() / format.channels as f64
    };
    let mono: Vec<f64> = frames.map(mean).collect();

    let length = (mono.len() as u64 * u64::from(Pcm::DEFAULT_RATE)).div_ceil(rate.into()) as u32;
    let step = f64::from(rate) / f64::from(Pcm::DEFAULT_RATE);
    let resampled = (0..length).map(|index| {
        let sample = sample_at(&mono, f64::from(index) * step, step.max(1.0));
        (sample * FULL_SCALE).round().clamp(-FULL_SCALE, FULL_SCALE - 1.0)
    });
    File::from_numbers(Element::Integer, &[length], resampled)
}

fn format_and_data(bytes: &[u8]) -> Result<(Format, &[u8])> {
    /// A program that writes to a pipe cannot know the length. It gives 0, or this or more.
    const UNKNOWN_LENGTH: usize = 0x7FFF_0000;
    let is_wav = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE");
    ensure!(is_wav, "this is not a WAV: save it as one");
    let mut format = None;
    let mut rest = &bytes[12..];
    loop {
        let (name, after_name) = rest.split_first_chunk::<4>().context(CUT_OFF)?;
        let (length, body) = after_name.split_first_chunk().context(CUT_OFF)?;
        let length = u32::from_le_bytes(*length) as usize;
        if name == b"data" {
            let is_streamed = length == 0 || length >= UNKNOWN_LENGTH;
            let data = if is_streamed { body } else { body.get(..length).context(CUT_OFF)? };
            return Ok((format.context("the WAV is damaged: it does not give its format")?, data));
        }
        let chunk = body.get(..length).context(CUT_OFF)?;
        if name == b"fmt " {
            format = Some(Format::read(chunk)?);
        }
        rest = body.get(length.next_multiple_of(2)..).context(CUT_OFF)?;
    }
}

impl Format {
    fn read(chunk: &[u8]) -> Result<Format> {
        const INTEGER: u16 = 1;
        const FLOAT: u16 = 3;
        /// The real encoding then follows, at the start of a GUID.
        const EXTENSIBLE: u16 = 0xFFFE;
        let word = |at: usize| {
            let pair = chunk.get(at..).and_then(|rest| rest.first_chunk());
            pair.map(|&pair| u16::from_le_bytes(pair)).context(CUT_OFF)
        };
        let encoding = if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? };
        let channels = usize::from(word(2)?);
        let rate = u32::from(word(4)?) | u32::from(word(6)?) << 16;
        let width = usize::from(word(12)?).checked_div(channels).unwrap_or(0);
        if !matches!((encoding, width), (INTEGER, 1..=4) | (FLOAT, 4 | 8)) {
            bail!("the WAV's encoding is not PCM or float: save it uncompressed");
        }
        ensure!(
            RATES.contains(&rate),
            "a WAV has 1,000 to 384,000 samples a second, and not {rate}"
        );
        Ok(Format { is_float: encoding == FLOAT, channels, rate, width })
    }

    /// A sample's level, from -1 to 1.
    fn level(&self, sample: &[u8]) -> f64 {
        let mut word = [0; 8];
        word[8 - sample.len()..].copy_from_slice(sample);
        let bits = u64::from_le_bytes(word);
        match (self.is_float, self.width) {
            (true, 4) => f32::from_bits((bits >> 32) as u32).into(),
            (true, _) => f64::from_bits(bits),
            // Only 8-bit samples are unsigned.
            (false, 1) => f64::from(sample[0]) / 128.0 - 1.0,
            (false, _) => bits as i64 as f64 / -(i64::MIN as f64),
        }
    }
}

/// The weighted mean of the samples within `reach` of a position. Reaching as far as the step
/// between positions damps the tones that the lower rate cannot hold.
fn sample_at(samples: &[f64], position: f64, reach: f64) -> f64 {
    let first = (position - reach).ceil().max(0.0) as usize;
    let last = ((position + reach) as usize).min(samples.len() - 1);
    let (mut sum, mut weights) = (0.0, 0.0);
    for (index, sample) in samples.iter().enumerate().take(last + 1).skip(first) {
        let weight = reach - (index as f64 - position).abs();
        sum += weight * sample;
        weights += weight;
    }
    sum / weights
}
