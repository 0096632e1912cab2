//! Chooses what is heard, and how loudly.

use std::rc::Rc;

use crate::chips::FRAMES_A_SECOND;
use crate::chips::sound::{Pcm, Sound};
use crate::platform::Platform;
use crate::rom::SOUNDS;

/// How long a sound that is tried out is given to die away, in ticks.
const AUDITION_TICKS: u32 = 300;

pub struct Audio {
    /// In per cent.
    pub volume: i32,
    pub is_muted: bool,
    /// A copy of the sound chip that plays on while the game is paused, so that the prompt is heard.
    echo: Option<Sound>,
    audition: Option<Audition>,
}

/// A chip that is heard in place of the game.
struct Audition {
    sound: Sound,
    /// What the chip's PCM stream plays, once.
    samples: Rc<[i16]>,
    /// It ends when these have passed, and track 0 has stopped.
    ticks_left: u32,
}

impl Audition {
    fn tick(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let sample = |at: usize| [self.samples.get(at).copied().unwrap_or(0); 2];
        self.sound.tick_pcm(i32::MAX as usize, sample);
        self.sound.tick();
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self { volume: 100, is_muted: false, echo: None, audition: None }
    }
}

impl Audio {
    /// Plays a chip in place of the game, to try out a sound.
    pub fn audition(&mut self, sound: Sound) {
        self.audition =
            Some(Audition { sound, samples: Rc::default(), ticks_left: AUDITION_TICKS });
    }

    /// Plays samples once in place of the game, at the PCM stream's usual rate.
    pub fn audition_samples(&mut self, samples: Rc<[i16]>) {
        let mut sound = Sound::new(&SOUNDS);
        sound.pcm.start(Pcm::DEFAULT_RATE);
        // This is as loud as a BEEP of the same samples can be.
        sound.pcm.volume = [i16::MAX / 2; 2];
        let frames = samples.len() * FRAMES_A_SECOND as usize / Pcm::DEFAULT_RATE as usize;
        self.audition = Some(Audition { sound, samples, ticks_left: frames as u32 + 2 });
    }

    /// The chip that is heard in place of the game.
    pub fn auditioned(&self) -> Option<&Sound> {
        Some(&self.audition.as_ref()?.sound)
    }

    pub fn is_auditioning(&self) -> bool {
        self.audition.is_some()
    }

    /// Whether nothing but the game's own frames makes sound.
    pub(super) fn is_silent_in_pause(&self) -> bool {
        self.audition.is_none() && self.echo.is_none()
    }

    pub fn stop_audition(&mut self) {
        self.audition = None;
    }

    pub(super) fn echo(&mut self, sound: &Sound) {
        self.echo = Some(sound.clone());
    }

    pub(super) fn stop_echo(&mut self) {
        self.echo = None;
    }

    /// Plays a tick of sound. `game` is the game's chip, if a frame has just run.
    pub(crate) fn play(&mut self, platform: &dyn Platform, game: Option<&Sound>) {
        if game.is_some() {
            self.stop_echo();
        }
        if let Some(echo) = &mut self.echo {
            echo.tick();
        }
        match &mut self.audition {
            Some(Audition { sound, ticks_left: 0, .. }) if !sound.is_playing(0) => {
                self.stop_audition()
            }
            Some(audition) => audition.tick(),
            None => {}
        }
        let audition = self.auditioned();
        if let Some(sound) = audition.or(game).or(self.echo.as_ref()).filter(|_| !self.is_muted) {
            // Loudness is heard roughly as the square root of the amplitude.
            platform.play(sound, (self.volume * self.volume) as f32 / 10_000.0);
        }
    }
}
