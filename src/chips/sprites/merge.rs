//! Merges a change to set-up into the sprites.

use super::{Sprite, Sprites, Template};
use crate::chips::actor::Actor;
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

        self.check_numbering(change)?;
        for number in 0..change.base.slots.len().max(change.theirs.slots.len()) {
            let mut effect = Effect::default();
            let [base_generation, their_generation] =
                [change.base, change.theirs].map(|sprites| sprites.generations[number]);
            let mut later_uses = self.generations[number].wrapping_sub(base_generation);
            match (change.base.get(number), change.theirs.get(number)) {
                (base, theirs) if base == theirs => {}
                (None, Some(theirs)) => {
                    self.add(number, theirs, &mut effect)?;
                    later_uses = 0;
                }
                _ if !self.is_used(number) => {}
                // The game has given the number to another sprite.
                _ if later_uses != 0 => effect.has_kept = true,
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

    fn get(&self, number: usize) -> Option<&Sprite> {
        self.slot(number).filter(|_| self.is_used(number))
    }

    /// Refuses an edit that moves sprites to other numbers, as a larger pool does, if the game has
    /// changed or cleared one of them. Its changes would end up on other sprites.
    fn check_numbering(&self, change: Change<Sprites>) -> Result<(), Clash> {
        let Change { base, theirs } = change;
        let has_moved = |&(number, sprite): &(usize, &Sprite)| {
            let is_new_here = |&(other, _): &(usize, &Sprite)| base.get(other) != Some(sprite);
            theirs.get(number) != Some(sprite)
                && theirs.iter().filter(is_new_here).any(|(_, other)| other == sprite)
        };
        let Some((first, _)) = base.iter().find(has_moved) else { return Ok(()) };
        let changed_by_game = base.iter().find(|&(number, sprite)| {
            let is_renumbered = number >= first && theirs.get(number) != Some(sprite);
            is_renumbered && self.get(number) != Some(sprite)
        });
        changed_by_game.map_or(Ok(()), |(number, _)| Err(Clash::Renumbered(Part::Sprite(number))))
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
        let Change { base, theirs } = change;
        let ours = self.slot_mut(number);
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
    fn set_parent(&mut self, number: usize, parent: Option<usize>) {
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
    /// What it shows, however that is turned or mirrored.
    fn picture(&self) -> (u16, Template) {
        (self.definition, Template { attribute: 0, ..self.image })
    }
}
