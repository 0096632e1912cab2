//! Instruments that a program defines from its own samples.

use super::event::Adsr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Samples a second at the reference key. A wave written in hex is stretched to 512 samples, so it repeats at 55 Hz.
pub const WAVE_RATE: f32 = 28160.0;
const HEX_SAMPLES: usize = 512;

#[derive(Debug, PartialEq)]
pub struct Wave {
    /// Unsigned, 128 being silence. The length is a power of two.
    pub(super) samples: Vec<u8>,
    pub(super) envelope: Adsr,
    pub(super) reference_key: u8,
    /// How long BEEP plays it.
    pub(super) beep_seconds: f32,
    pub(super) hash: u64,
}

impl Wave {
    pub const MAX_SAMPLES: usize = 16384;

    /// Takes at least one sample, and stretches them to a power of two.
    pub fn new(samples: &[u8], envelope: Adsr, reference_key: u8) -> Self {
        let samples: Vec<u8> = stretch(samples, samples.len().next_power_of_two()).collect();
        let seed = u64::from(u32::from_le_bytes(envelope)) << 8 | u64::from(reference_key);
        let hash = xxh3_64_with_seed(&samples, seed);
        let beep_seconds = samples.len() as f32 / WAVE_RATE;
        Self { samples, envelope, reference_key, beep_seconds, hash }
    }

    /// Reads pairs of hex digits, either plain or in groups such as `[7F][FF00]` that each get an equal share of time.
    pub fn from_hex(text: &str, envelope: Adsr, reference_key: u8) -> Result<Self, &'static str> {
        let groups = if text.starts_with('[') { grouped(text)? } else { vec![ungrouped(text)?] };
        let share = HEX_SAMPLES / groups.len();
        let samples: Vec<u8> = groups.iter().flat_map(|group| stretch(group, share)).collect();
        let samples: Vec<u8> = stretch(&samples, HEX_SAMPLES).collect();
        Ok(Self { beep_seconds: 1.0, ..Self::new(&samples, envelope, reference_key) })
    }
}

fn stretch(samples: &[u8], length: usize) -> impl Iterator<Item = u8> {
    (0..length).map(move |at| samples[at * samples.len() / length])
}

fn ungrouped(text: &str) -> Result<Vec<u8>, &'static str> {
    let samples = hex_pairs(text)?;
    let fits = samples.len().is_power_of_two() && (16..=HEX_SAMPLES).contains(&samples.len());
    if fits {
        Ok(samples)
    } else {
        Err("a wave has 16, 32, 64, 128, 256 or 512 samples of two hex digits each")
    }
}

fn grouped(text: &str) -> Result<Vec<Vec<u8>>, &'static str> {
    let mut groups = Vec::new();
    let mut rest = text;
    while let Some(opened) = rest.strip_prefix('[') {
        let (digits, after) = opened.split_once(']').ok_or("a [ in the wave has no matching ]")?;
        if digits.is_empty() {
            return Err("a group in the wave is empty");
        }
        groups.push(hex_pairs(digits)?);
        rest = after;
    }
    // Whole samples after the last group are allowed, and play no part.
    let samples = hex_pairs(rest)?.len() + groups.iter().map(Vec::len).sum::<usize>();
    if samples <= HEX_SAMPLES { Ok(groups) } else { Err("a wave has at most 512 samples") }
}

fn hex_pairs(digits: &str) -> Result<Vec<u8>, &'static str> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let sample = |pair: &[u8]| Some((digit(&pair[0])? << 4 | digit(pair.get(1)?)?) as u8);
    let samples: Option<_> = digits.as_bytes().chunks(2).map(sample).collect();
    samples.ok_or("each sample of a wave is two hex digits")
}
