//! Records a run's sound as a 16-bit stereo WAV file.

use super::{FRAME_SAMPLES, SAMPLE_RATE, Sound, Synth};
use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::io::{Seek, Write};

/// The format counts its bytes in 32 bits.
const MAX_HOURS: u32 = 6;

pub struct WavRecorder<W: Write + Seek> {
    synth: Synth,
    writer: WavWriter<W>,
}

impl<W: Write + Seek> WavRecorder<W> {
    pub fn new(output: W) -> Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        Ok(Self { synth: Synth::default(), writer: WavWriter::new(output, spec)? })
    }

    /// Adds the frame that `sound` has just played, and says whether anything was heard in it.
    pub fn record(&mut self, sound: &Sound) -> Result<bool> {
        ensure!(
            self.writer.duration() < MAX_HOURS * 3600 * SAMPLE_RATE,
            "a WAV file holds at most {MAX_HOURS} hours"
        );
        let mut frame = self.writer.get_i16_writer(2 * FRAME_SAMPLES as u32);
        let mut is_heard = false;
        for sample in self.synth.render(sound).as_flattened() {
            let sample = (sample * f32::from(i16::MAX)) as i16;
            is_heard |= sample != 0;
            frame.write_sample(sample);
        }
        frame.flush()?;
        Ok(is_heard)
    }

    /// Completes the header.
    pub fn finish(self) -> Result<()> {
        Ok(self.writer.finalize()?)
    }
}
