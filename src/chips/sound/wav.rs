//! Records a run's sound as a 16-bit stereo WAV file in memory.

use std::io::Cursor;

use anyhow::Result;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::{FRAME_SAMPLES, SAMPLE_RATE, Sound, Synth};

pub struct WavRecorder {
    synth: Synth,
    file: Vec<u8>,
}

impl WavRecorder {
    pub fn new() -> Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut file = Vec::new();
        WavWriter::new(Cursor::new(&mut file), spec)?.finalize()?;
        Ok(Self { synth: Synth::default(), file })
    }

    /// Adds the frame that `sound` has just played, and says whether anything was heard in it.
    pub fn record(&mut self, sound: &Sound) -> Result<bool> {
        let mut writer = WavWriter::new_append(Cursor::new(&mut self.file))?;
        let mut frame = writer.get_i16_writer(2 * FRAME_SAMPLES as u32);
        let mut is_heard = false;
        for sample in self.synth.render(sound).as_flattened() {
            let sample = (sample * f32::from(i16::MAX)) as i16;
            is_heard |= sample != 0;
            frame.write_sample(sample);
        }
        frame.flush()?;
        writer.finalize()?;
        Ok(is_heard)
    }

    /// The file's bytes.
    pub fn finish(self) -> Vec<u8> {
        self.file
    }
}
