//! Chooses what is heard, and how loudly.

use crate::chips::sound::Sound;
use crate::platform::Platform;

/// How long a sound that is tried out is given to die away, in ticks.
const AUDITION_TICKS: u32 = 300;

pub struct Audio {
    /// In per cent.
    pub volume: i32,
    pub is_muted: bool,
    /// A copy of the sound chip that plays on while the game is paused, so that the prompt is heard.
    echo: Option<Sound>,
    /// A chip that is heard in place of the game, and the ticks that it has left once no tune plays.
    audition: Option<(Sound, u32)>,
}

impl Default for Audio {
    fn default() -> Self {
        Self { volume: 100, is_muted: false, echo: None, audition: None }
    }
}

impl Audio {
    /// Plays a chip in place of the game, to try out a sound.
    pub fn audition(&mut self, sound: Sound) {
        self.audition = Some((sound, AUDITION_TICKS));
    }

    pub fn is_auditioning(&self) -> bool {
        self.audition.is_some()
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
    pub(super) fn play(&mut self, platform: &dyn Platform, game: Option<&Sound>) {
        if game.is_some() {
            self.stop_echo();
        }
        if let Some(echo) = &mut self.echo {
            echo.tick();
        }
        match &mut self.audition {
            Some((sound, 0)) if !sound.is_playing(0) => self.stop_audition(),
            Some((sound, ticks_left)) => {
                *ticks_left = ticks_left.saturating_sub(1);
                sound.tick();
            }
            None => {}
        }
        let audition = self.audition.as_ref().map(|(sound, _)| sound);
        if let Some(sound) = audition.or(game).or(self.echo.as_ref()).filter(|_| !self.is_muted) {
            // Loudness is heard roughly as the square root of the amplitude.
            platform.play(sound, (self.volume * self.volume) as f32 / 10_000.0);
        }
    }
}
