//! One of the eight music tracks: a sequencer with a volume, fades and a pause.

use super::FRAME_SAMPLES;
use super::event::NoteChange;
use super::sequencer::Sequencer;

/// The fade level at full volume.
const FULL: u32 = 1 << 30;

/// What a track is told to do. Each takes a fade, which may be of no frames.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum TrackCommand {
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
    pub transport: TrackCommand,
    fade_level: u32,
    fade_frames: u32,
}

impl Track {
    pub fn playing(sequencer: Sequencer, volume: u8) -> Self {
        let transport = TrackCommand::Play;
        Self { sequencer: Some(sequencer), volume, transport, fade_level: FULL, ..Self::default() }
    }

    pub fn fade(&mut self, transport: TrackCommand, frames: u32) {
        let paused = self.transport == TrackCommand::Pause;
        if self.sequencer.is_none() || (transport == TrackCommand::Play && !paused) {
            return;
        }
        // A track that has come to its pause has nothing left to fade out.
        let frames =
            if transport != TrackCommand::Play && self.fade_level == 0 { 0 } else { frames };
        self.transport = transport;
        self.fade_frames = frames;
        match transport {
            _ if frames > 0 => {}
            TrackCommand::Play => self.fade_level = FULL,
            TrackCommand::Pause => self.fade_level = 0,
            TrackCommand::Stop => self.sequencer = None,
        }
    }

    pub fn tick(&mut self, mut emit: impl FnMut(u16, u8, NoteChange)) {
        let Some(sequencer) = &mut self.sequencer else { return };
        let goal = if self.transport == TrackCommand::Play { FULL } else { 0 };
        if let Some(step) = self.fade_level.abs_diff(goal).checked_div(self.fade_frames) {
            self.fade_level =
                if goal == FULL { self.fade_level + step } else { self.fade_level - step };
            self.fade_frames -= 1;
        } else if self.transport == TrackCommand::Pause {
            return;
        }
        if !sequencer.play_frame(&mut emit) {
            self.sequencer = None;
        } else if self.transport == TrackCommand::Stop && self.fade_frames == 0 {
            for (channel, _) in sequencer.held_notes() {
                emit(FRAME_SAMPLES as u16 - 1, channel, NoteChange::KeyOff);
            }
            self.sequencer = None;
        }
    }

    pub fn gain(&self) -> f32 {
        f32::from(self.volume) / 127.0 * self.fade_level as f32 / FULL as f32
    }
}
