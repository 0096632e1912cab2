//! Plays the tune and single notes in place of the game's sound.

use std::rc::Rc;

use crate::basic::units;
use crate::chips::sound::{Sound, TimedNote, Tune};
use crate::editors::music::{BEAT, Score, notes_to_mml};
use crate::studio::context::Context;

const TUNE_TRACK: usize = 0;
const NOTE_TRACK: usize = 1;
/// The volume that BGMPLAY gives a track.
const VOLUME: u8 = 64;

/// Where in the roll the tune is, while it plays.
pub fn place(score: &Score, context: &Context) -> Option<u32> {
    Some(score.place_after(context.session.audio.auditioned()?.ticks_played(TUNE_TRACK)?))
}

pub fn play(score: &Score, from: u32, context: &mut Context) {
    start(TUNE_TRACK, score.tune.clone(), from, context);
}

/// Stops the tune, or plays it from a tick.
pub fn toggle(score: &Score, from: u32, context: &mut Context) {
    if place(score, context).is_some() {
        context.session.audio.stop_audition();
    } else {
        play(score, if from < score.length { from } else { 0 }, context);
    }
}

/// Sounds a note for up to a beat, over whatever plays.
pub fn sound_note(note: TimedNote, instrument: u16, context: &mut Context) {
    let note = TimedNote { length: note.length.min(BEAT), ..note };
    if let Ok(tune) = Tune::parse(&units(&format!("@{instrument} {}", notes_to_mml(&[note])))) {
        start(NOTE_TRACK, Rc::new(tune), 0, context);
    }
}

fn start(track: usize, tune: Rc<Tune>, from: u32, context: &mut Context) {
    let session = &mut context.session;
    // The game's chip has the user waves that its program has defined.
    let like_the_game = || -> Sound {
        let mut sound = session.machine().hardware.sound.clone();
        sound.silence();
        sound
    };
    let mut sound = session.audio.auditioned().cloned().unwrap_or_else(like_the_game);
    sound.play_from(track, tune, from, VOLUME);
    session.audio.audition(sound);
}
