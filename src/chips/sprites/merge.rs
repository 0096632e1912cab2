//! Merges a change to set-up into the sprites.

use std::rc::Rc;

use super::renumbering::is_other_sprite;
use super::{Sprite, Sprites, Template};
use crate::chips::actor::Actor;
use crate::chips::animation::Channel;
use crate::chips::merge::rewind_edited_animations;
use crate::chips::writes::{Property, Writes};
use crate::merge::{Change, Clash, Effect, Part, Report, merge_fields};

impl Sprites {
    pub(in crate::chips) fn merge(
        &mut self,
        change: Change<Sprites>,
        report: &mut Report,
    ) -> Result<(), Clash> {
        let mut effect = Effect::default();
        merge_fields!(effect, self, change, [page, clip]);
        report.add(Part::Settings, effect);
        if change.base.is_shared_with(change.theirs) {
            return Ok(());
        }

        let base = self.follow_renumbering(change, report)?;
        let change = Change::new(&base, change.theirs);
        for number in 0..change.base.slots.len().max(change.theirs.slots.len()) {
            let mut effect = Effect::default();
            let [base_generation, their_generation] =
                [change.base, change.theirs].map(|sprites| sprites.generations[number]);
            let mut later_uses = self.generations[number].wrapping_sub(base_generation);
            match (change.base.get(number), change.theirs.get(number)) {
                (None, None) => {}
                (Some(base), Some(theirs))
                    if base == theirs && theirs.writes.since(base.writes).is_empty() => {}
                (None, Some(theirs)) => {
                    self.add(number, theirs, &mut effect)?;
                    later_uses = 0;
                }
                _ if !self.is_used(number) => {}
                _ if is_other_sprite(change, number) && !self.shows_its_own(number, &base) => {
                    self.copy_sprite(number, change.theirs, number);
                    effect.has_changed = true;
                    later_uses = 0;
                }
                // The game has given the number to another sprite.
                (base, theirs) if later_uses != 0 => effect.has_kept = base != theirs,
                (Some(base), Some(theirs)) => {
                    self.merge_sprite(number, Change::new(base, theirs), &mut effect);
                }
                (_, None) => {
                    self.free(number);
                    effect.has_changed = true;
                }
            }
            self.generations[number] = their_generation.wrapping_add(later_uses);
            report.add(Part::Sprite(number), effect);
        }
        Ok(())
    }

    /// Whether both are copies of one set of sprites, and neither has been written to since.
    pub fn is_shared_with(&self, other: &Sprites) -> bool {
        Rc::ptr_eq(&self.slots, &other.slots)
    }

    pub fn get(&self, number: usize) -> Option<&Sprite> {
        self.slot(number).filter(|_| self.is_used(number))
    }

    fn add(&mut self, number: usize, theirs: &Sprite, effect: &mut Effect) -> Result<(), Clash> {
        match self.get(number) {
            Some(ours) if ours.picture() == theirs.picture() => {}
            Some(_) => return Err(Clash::SpriteInUse(number)),
            None => {
                self.create(number, theirs.clone());
                self.set_parent(number, theirs.parent());
                effect.has_changed = true;
            }
        }
        Ok(())
    }

    fn merge_sprite(&mut self, number: usize, change: Change<Sprite>, effect: &mut Effect) {
        let base = change.base;
        let ours = self.slot_mut(number);
        let mut theirs = change.theirs.clone();
        theirs.take_back(base, ours.claims(base));
        rewind_edited_animations(ours, Change::new(base, &theirs));
        // One coordinate from the game and one from the edit would make a place that neither chose.
        if ours.position != base.position && ours.position != theirs.position {
            theirs.position = base.position;
        }
        let is_moved_unseen = theirs.position != base.position && base.visible && !ours.visible;
        effect.has_kept |= theirs != *change.theirs || is_moved_unseen;
        ours.writes = theirs.writes.plus(ours.writes.since(base.writes));
        let change = Change::new(base, &theirs);
        Actor::merge(ours, change.of(|sprite| &**sprite), effect);
        merge_fields!(effect, ours, change, [hit_box, fixed_velocity]);
        merge_fields!(effect, ours.image, change.of(|sprite| &sprite.image), [attribute]);
        if effect.should_take(&ours.picture(), Change::new(&base.picture(), &theirs.picture())) {
            ours.image = Template { attribute: ours.image.attribute, ..theirs.image };
            ours.definition = theirs.definition;
        }
        if effect.should_take(&ours.parent, change.of(|sprite| &sprite.parent)) {
            self.set_parent(number, theirs.parent());
        }
    }

    /// Links a sprite, or unlinks it without moving it.
    pub(super) fn set_parent(&mut self, number: usize, parent: Option<usize>) {
        match parent.filter(|&parent| self.is_used(parent)) {
            Some(parent) => self.link(number, parent),
            None => {
                self.slot_mut(number).parent = None;
                self.linked.remove(number);
            }
        }
    }
}

impl Sprite {
    /// What the game has made its own since the sprite was as `base` is, beyond the values that differ.
    ///
    /// A sprite that it has hidden, or given another picture, may have come back as something else.
    /// Whatever the game has written to that one counts, even if set-up had written the same.
    fn claims(&self, base: &Sprite) -> Writes {
        let written = self.writes.since(base.writes);
        let has_other_picture =
            written.has(Property::Channel(Channel::Template)) && self.picture() != base.picture();
        let may_be_reused = written.has(Property::Visibility) || has_other_picture;
        if may_be_reused { written } else { Writes::default() }
    }

    /// Takes an edit's changes to some properties back, by making them as they are in `base`.
    fn take_back(&mut self, base: &Sprite, claims: Writes) {
        for channel in Channel::ALL.into_iter().filter(|&it| claims.has(Property::Channel(it))) {
            self.animator.copy_track(channel, &base.animator);
            self.set_shared_value(channel, base.shared_value(channel));
        }
        for number in (0..self.variables.len()).filter(|&it| claims.has(Property::Variable(it))) {
            self.variables[number] = base.variables[number];
        }
        if claims.has(Property::Channel(Channel::Template)) && self.picture() != base.picture() {
            self.home = base.home;
            self.image = base.image;
            self.definition = base.definition;
        }
        if claims.has(Property::Home) {
            self.home = base.home;
        }
        if claims.has(Property::Visibility) {
            self.visible = base.visible;
        }
        if claims.has(Property::HitBox) {
            self.hit_box = base.hit_box;
        }
        if claims.has(Property::Callback) {
            self.callback.clone_from(&base.callback);
        }
    }

    /// What it shows, however that is turned or mirrored.
    pub(super) fn picture(&self) -> (u16, Template) {
        (self.definition, Template { attribute: 0, ..self.image })
    }
}
