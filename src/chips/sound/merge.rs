//! Merges a change to set-up into the tunes, the waves and what the tracks are playing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::event::{ChannelId, Note, NoteChange, SoundAction};
use super::track::Track;
use super::{Sound, TRACKS, Tune};
use crate::merge::{Change, Effect, Part, Report, merge_fields};

impl Sound {
    pub fn merge(&mut self, change: Change<Sound>, report: &mut Report) {
        let ended = self.ended_tunes(change);
        for track in 0..TRACKS {
            let tracks = change.of(|sound| &sound.tracks[track]);
            let effect = if tracks.theirs.tune().is_some_and(|tune| ended.contains(tune)) {
                Effect { has_changed: false, has_kept: tracks.theirs.tune() != tracks.base.tune() }
            } else {
                self.merge_track(track, tracks)
            };
            report.add(Part::Music, effect);
        }
        self.follow_redefined_tunes(change, report);
        merge_table(&mut self.tunes, change.of(|sound| &*sound.tunes), Part::Tune, report);
        merge_table(&mut self.waves, change.of(|sound| &*sound.waves), Part::Wave, report);

        let mut effect = Effect::default();
        merge_fields!(effect, self, change, [reverb, system_beeps]);
        report.add(Part::Settings, effect);
    }

    /// The tunes of set-up that the game has stopped or replaced, and that the edit takes off their
    /// tracks. They must not start again on others.
    fn ended_tunes(&self, change: Change<Sound>) -> Vec<Rc<Tune>> {
        let ended = (0..TRACKS).filter_map(|track| {
            let [base, theirs, ours] =
                [change.base, change.theirs, self].map(|it| it.tracks[track].tune());
            base.filter(|_| theirs != base && ours != base)
        });
        ended.cloned().collect()
    }

    fn merge_track(&mut self, number: usize, change: Change<Track>) -> Effect {
        let Change { base, theirs } = change;
        let mut effect = Effect::default();
        let ours = &mut self.tracks[number];
        if ours.tune().is_some() && ours.tune() == base.tune() && theirs.tune().is_some() {
            merge_fields!(effect, ours, change, [volume]);
        }
        if !effect.should_take(&ours.tune(), Change::new(&base.tune(), &theirs.tune())) {
            return effect;
        }
        if let (Some(_), Some(tune)) = (ours.tune(), theirs.tune()) {
            ours.preset = theirs.preset;
            self.switch_tune(number, tune);
        } else {
            ours.clone_from(theirs);
            self.requests.push(SoundAction::ReleaseTrack(number as u8));
        }
        effect
    }

    /// The game itself may have started a tune that set-up defined.
    fn follow_redefined_tunes(&mut self, change: Change<Sound>, report: &mut Report) {
        for (number, old) in change.base.tunes.iter() {
            let Some(new) = change.theirs.tunes.get(number).filter(|&new| new != old) else {
                continue;
            };
            for track in 0..TRACKS {
                if self.tracks[track].tune() == Some(old) && self.tunes.get(number) == Some(old) {
                    self.switch_tune(track, new);
                    report.add(Part::Music, Effect { has_changed: true, has_kept: false });
                }
            }
        }
    }

    /// Makes a track play another tune, from the beat that it has reached. A note that both tunes
    /// have there sounds on.
    fn switch_tune(&mut self, track: usize, tune: &Rc<Tune>) {
        let playing = &mut self.tracks[track];
        let old_notes = playing.held_notes();
        playing.sequencer = playing.sequencer.as_ref().and_then(|it| it.at_same_beat(tune.clone()));
        let new_notes = playing.held_notes();
        let ended = old_notes.iter().filter(|it| !new_notes.contains(it));
        let begun = new_notes.iter().filter(|it| !old_notes.contains(it));
        let key_offs = ended.map(|&(channel, _)| (channel, NoteChange::KeyOff));
        let key_ons = begun.map(|&(channel, note)| (channel, NoteChange::KeyOn(note)));
        for (channel, change) in key_offs.chain(key_ons) {
            let id = ChannelId { track: track as u8, channel };
            self.requests.push(SoundAction::Channel(id, change));
        }
    }
}

impl Track {
    fn held_notes(&self) -> Vec<(u8, Note)> {
        self.sequencer.iter().flat_map(|sequencer| sequencer.held_notes()).collect()
    }

    fn tune(&self) -> Option<&Rc<Tune>> {
        Some(&self.sequencer.as_ref()?.tune)
    }
}

fn merge_table<K: Ord + Copy, T: PartialEq>(
    ours: &mut Rc<BTreeMap<K, Rc<T>>>,
    change: Change<BTreeMap<K, Rc<T>>>,
    part: fn(K) -> Part,
    report: &mut Report,
) {
    let keys: BTreeSet<K> = change.base.keys().chain(change.theirs.keys()).copied().collect();
    for key in keys {
        let mut effect = Effect::default();
        let theirs = change.theirs.get(&key);
        if effect.should_take(&ours.get(&key), Change::new(&change.base.get(&key), &theirs)) {
            match theirs {
                Some(item) => Rc::make_mut(ours).insert(key, item.clone()),
                None => Rc::make_mut(ours).remove(&key),
            };
        }
        report.add(part(key), effect);
    }
}
