//! The outputs that take in every frame of a run: its GIF and its sound.

use anyhow::{Result, ensure};

use crate::chips::FRAMES_A_SECOND;
use crate::chips::input::Input;
use crate::chips::sound::WavRecorder;
use crate::machine::Machine;
use crate::replay::{Gif, picture};

const MINUTE: u64 = 60 * FRAMES_A_SECOND;
/// The sound is held in memory until the run is over: 12 MB a minute.
const LONGEST_WAV_MINUTES: u64 = 60;

#[derive(Default)]
pub struct Capture {
    pub gif: Option<Gif>,
    pub wav: Option<WavRecorder>,
    /// Whether the last frame had sound, or left some to come.
    pub is_sounding: bool,
}

impl Capture {
    pub fn add_frame(&mut self, machine: &Machine) -> Result<()> {
        if let Some(gif) = &mut self.gif {
            gif.push(picture::of(machine))?;
        }
        self.add_sound(machine)
    }

    /// As on a 3DS, the sound of a program that has ended goes on: here for a minute at most, or
    /// until `limit` frames have run.
    pub fn add_sound_tail(&mut self, ended: &Machine, limit: Option<u64>) -> Result<()> {
        let last = limit.unwrap_or(ended.frame() + MINUTE).min(LONGEST_WAV_MINUTES * MINUTE);
        let mut machine = ended.clone();
        while self.is_sounding && machine.frame() < last {
            machine.step(&Input::default());
            self.add_sound(&machine)?;
        }
        Ok(())
    }

    fn add_sound(&mut self, machine: &Machine) -> Result<()> {
        let Some(wav) = &mut self.wav else { return Ok(()) };
        ensure!(
            machine.frame() <= LONGEST_WAV_MINUTES * MINUTE,
            "--wav holds at most {LONGEST_WAV_MINUTES} minutes: add --frames"
        );
        let sound = &machine.hardware.sound;
        let is_heard = wav.record(sound)?;
        self.is_sounding = is_heard || sound.has_more();
        Ok(())
    }
}
