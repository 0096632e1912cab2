//! A WAV file as an array of samples, which PCMSTREAM plays as it is.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use hound::{SampleFormat, WavReader};

use super::data::Element;
use super::file::File;
use crate::chips::sound::Pcm;

/// A minute of samples nearly fills BASIC's memory.
const LONGEST_SECONDS: u64 = 60;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;
const FULL_SCALE: f64 = 32768.0;

/// One channel of signed 16-bit samples, at the PCM stream's usual rate.
pub fn decode(bytes: &[u8]) -> Result<File> {
    let mut reader = WavReader::new(Cursor::new(bytes)).map_err(unreadable)?;
    let spec = reader.spec();
    let rate = spec.sample_rate;
    ensure!(RATES.contains(&rate), "a WAV has 1,000 to 384,000 samples a second, and not {rate}");
    // A program that writes to a pipe cannot know the length, and gives the largest there is.
    let count = bytes.len().min(reader.len() as usize);
    let samples: Vec<f64> = match spec.sample_format {
        SampleFormat::Float => read_all(reader.samples::<f32>(), count, 1.0),
        SampleFormat::Int => {
            let full_scale = libm::exp2(f64::from(spec.bits_per_sample) - 1.0);
            read_all(reader.samples::<i32>(), count, full_scale)
        }
    }?;
    let channels = usize::from(spec.channels);
    let mono: Vec<f64> = samples
        .chunks_exact(channels)
        .map(|all| all.iter().sum::<f64>() / channels as f64)
        .collect();
    ensure!(
        mono.len() as u64 <= LONGEST_SECONDS * u64::from(rate),
        "the sound is longer than the {LONGEST_SECONDS} seconds that BASIC's memory holds: shorten it"
    );

    let length = (mono.len() as u64 * u64::from(Pcm::DEFAULT_RATE)).div_ceil(rate.into()) as u32;
    let step = f64::from(rate) / f64::from(Pcm::DEFAULT_RATE);
    let resampled = (0..length).map(|index| {
        let sample = sample_at(&mono, f64::from(index) * step, step.max(1.0));
        (sample * FULL_SCALE).round().clamp(-FULL_SCALE, FULL_SCALE - 1.0)
    });
    File::from_numbers(Element::Integer, &[length], resampled)
}

fn read_all<T: Into<f64>>(
    samples: impl Iterator<Item = hound::Result<T>>,
    count: usize,
    full_scale: f64,
) -> Result<Vec<f64>> {
    let scaled = |sample: hound::Result<T>| Ok(sample.map_err(unreadable)?.into() / full_scale);
    samples.take(count).map(scaled).collect()
}

fn unreadable(error: hound::Error) -> anyhow::Error {
    match error {
        hound::Error::IoError(_) => anyhow!("the WAV is cut off: save it again"),
        _ => anyhow!(
            "not a readable WAV ({error}): save it uncompressed, as 8- to 32-bit PCM or 32-bit float"
        ),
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
