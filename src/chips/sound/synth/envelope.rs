//! The envelope of MML's `@E`, which runs in decibels.

use crate::chips::sound::Adsr;
use libm::{exp2f, log2f, log10f};

const SILENT: f32 = -90.4;
/// "At once", in dB a second, but not so fast as to click.
const INSTANT: f32 = 4800.0;
const ATTACK_STEP_SECONDS: f32 = 0.005;

#[derive(PartialEq)]
enum Stage {
    Attack,
    Decay,
    Release,
}

pub struct Envelope {
    stage: Stage,
    decibels: f32,
    /// How many times a second the attack halves the decibels.
    attack: f32,
    /// In dB a second.
    decay: f32,
    release: f32,
    sustain: f32,
}

impl Envelope {
    pub fn new([attack, decay, sustain, release]: Adsr) -> Self {
        let factor = if attack <= 108 {
            f32::from(255 - attack)
        } else {
            143.0 * f32::from(127 - attack) / 18.0
        };
        Self {
            stage: Stage::Attack,
            decibels: SILENT,
            attack: -log2f(factor / 256.0) / ATTACK_STEP_SECONDS,
            decay: fall_rate(decay),
            release: fall_rate(release),
            sustain: (40.0 * log10f(f32::from(sustain) / 127.0)).max(-72.3),
        }
    }

    /// Full level until key-off, and then 60 dB down in `seconds`.
    pub fn releasing_in(seconds: f32) -> Self {
        Self {
            stage: Stage::Decay,
            decibels: 0.0,
            attack: 0.0,
            decay: 0.0,
            release: 60.0 / seconds,
            sustain: 0.0,
        }
    }

    pub fn release(&mut self) {
        self.stage = Stage::Release;
    }

    pub fn cut(&mut self) {
        self.stage = Stage::Release;
        self.release = INSTANT;
    }

    pub fn is_released(&self) -> bool {
        self.stage == Stage::Release
    }

    pub fn is_over(&self) -> bool {
        self.is_released() && self.decibels <= SILENT
    }

    /// The gain after `seconds` more.
    pub fn advance(&mut self, seconds: f32) -> f32 {
        match self.stage {
            Stage::Attack => {
                self.decibels *= exp2f(-self.attack * seconds);
                if self.decibels > -0.1 {
                    self.stage = Stage::Decay;
                    self.decibels = 0.0;
                }
            }
            Stage::Decay => {
                self.decibels = (self.decibels - self.decay * seconds).max(self.sustain)
            }
            Stage::Release => self.decibels = (self.decibels - self.release * seconds).max(SILENT),
        }
        exp2f(self.decibels / 6.0206)
    }
}

fn fall_rate(setting: u8) -> f32 {
    match setting {
        ..50 => f32::from(2 * setting + 1) / 6.4,
        50..126 => 1200.0 / f32::from(126 - setting),
        126 => 2400.0,
        _ => INSTANT,
    }
}
