//! The outputs that take in every frame of a run: its GIF and its sound.

use std::cell::RefCell;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::rc::Rc;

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
    pub wav: Option<WavCapture>,
}

pub struct WavCapture {
    recorder: WavRecorder<SharedBytes>,
    bytes: SharedBytes,
    is_sounding: bool,
}

impl Capture {
    pub fn add_frame(&mut self, machine: &Machine) -> Result<()> {
        if let Some(gif) = &mut self.gif {
            gif.push(picture::of(machine))?;
        }
        self.wav.as_mut().map_or(Ok(()), |wav| wav.add_frame(machine))
    }

    /// As on a 3DS, the sound of a program that has ended goes on: here for a minute at most, or
    /// until `limit` frames have run.
    pub fn add_sound_tail(&mut self, ended: &Machine, limit: Option<u64>) -> Result<()> {
        let Some(wav) = &mut self.wav else { return Ok(()) };
        let last = limit.unwrap_or(ended.frame() + MINUTE).min(LONGEST_WAV_MINUTES * MINUTE);
        let mut machine = ended.clone();
        while wav.is_sounding && machine.frame() < last {
            machine.step(&Input::default());
            wav.add_frame(&machine)?;
        }
        Ok(())
    }
}

impl WavCapture {
    pub fn new() -> Result<Self> {
        let bytes = SharedBytes::default();
        Ok(Self { recorder: WavRecorder::new(bytes.clone())?, bytes, is_sounding: false })
    }

    fn add_frame(&mut self, machine: &Machine) -> Result<()> {
        ensure!(
            machine.frame() <= LONGEST_WAV_MINUTES * MINUTE,
            "--wav holds at most {LONGEST_WAV_MINUTES} minutes: add --frames"
        );
        let sound = &machine.hardware.sound;
        let is_heard = self.recorder.record(sound)?;
        self.is_sounding = is_heard || sound.has_more();
        Ok(())
    }

    /// The file's bytes.
    pub fn finish(self) -> Result<Vec<u8>> {
        self.recorder.finish()?;
        Ok(self.bytes.0.take().into_inner())
    }
}

/// The WAV writer never gives back what it writes to, so that is shared with it.
#[derive(Clone, Default)]
struct SharedBytes(Rc<RefCell<Cursor<Vec<u8>>>>);

impl Write for SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for SharedBytes {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.borrow_mut().seek(to)
    }
}
