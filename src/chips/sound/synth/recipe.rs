//! Makes the samples of an effect that is written like those of the ROM.

use super::bank::Bank;
use super::layer::{LayerState, VoiceTime};
use super::patch::PatchKind;
use super::{BLOCK, RATE, notation};
use crate::chips::sound::SoundRom;

/// One channel of samples, from layers in the notation of `docs/sound-rom.md`.
/// The error is the word that could not be read.
pub fn render_effect<'a>(
    rom: &SoundRom,
    layers: &'a str,
    seconds: f32,
) -> Result<Vec<f32>, &'a str> {
    let patch = notation::parse(&mut Bank::default(), rom, PatchKind::Effect, "", layers)?;
    let mut samples = vec![0.0; (seconds * RATE) as usize];
    for (seed, layer) in (0..).zip(&patch.layers) {
        let mut state = LayerState::new(seed);
        for (index, block) in samples.chunks_mut(BLOCK).enumerate() {
            let seconds = (index * BLOCK + block.len()) as f32 / RATE;
            let now = VoiceTime { seconds, octaves: 0.0, filter_octaves: 0.0, decay_speed: 1.0 };
            state.render(layer, &now, block);
        }
    }
    Ok(samples)
}
