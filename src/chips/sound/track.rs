//! One of the eight music tracks: a sequencer with a volume, fades and a pause.

use super::FRAME_SAMPLES;
use super::event::Gesture;
use super::sequencer::Sequencer;

/// The fade level at full volume.
const FULL: u32 = 1 << 30;

/// What a track is told to do. Each takes a fade, which may be of no frames.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Transport {
    Play = 0,
    Pause = 1,
    #[default]
    Stop = 2,
}

#[derive(Debug, Clone, Default)]
pub struct Track {
    /// None once stopped.
    pub sequencer: Option<Sequencer>,
    /// Whether the tune is a preset, which the digest knows by its number alone.
    pub preset: bool,
    pub volume: u8,
    pub transport: Transport,
    fade_level: u32,
    fade_frames: u32,
}

impl Track {
    pub fn playing(sequencer: Sequencer, preset: bool, volume: u8) -> Self {
        Self {
            sequencer: Some(sequencer),
            preset,
            volume,
            transport: Transport::Play,
            fade_level: FULL,
            fade_frames: 0,
        }
    }

    pub fn fade(&mut self, transport: Transport, frames: u32) {
        let paused = self.transport == Transport::Pause;
        if self.sequencer.is_none() || (transport == Transport::Play && !paused) {
            return;
        }
        // A track that has come to its pause has nothing left to fade out.
        let frames = if transport != Transport::Play && self.fade_level == 0 { 0 } else { frames };
        (self.transport, self.fade_frames) = (transport, frames);
        match transport {
            _ if frames > 0 => {}
            Transport::Play => self.fade_level = FULL,
            Transport::Pause => self.fade_level = 0,
            Transport::Stop => self.sequencer = None,
        }
    }

    pub fn tick(&mut self, mut emit: impl FnMut(u16, u8, Gesture)) {
        let Some(sequencer) = &mut self.sequencer else { return };
        let goal = if self.transport == Transport::Play { FULL } else { 0 };
        if let Some(step) = self.fade_level.abs_diff(goal).checked_div(self.fade_frames) {
            self.fade_level =
                if goal == FULL { self.fade_level + step } else { self.fade_level - step };
            self.fade_frames -= 1;
        } else if self.transport == Transport::Pause {
            return;
        }
        if !sequencer.play_frame(&mut emit) {
            self.sequencer = None;
        } else if self.transport == Transport::Stop && self.fade_frames == 0 {
            sequencer
                .held_notes()
                .for_each(|(channel, _)| emit(FRAME_SAMPLES as u16 - 1, channel, Gesture::KeyOff));
            self.sequencer = None;
        }
    }

    pub fn gain(&self) -> f32 {
        f32::from(self.volume) / 127.0 * self.fade_level as f32 / FULL as f32
    }
}
