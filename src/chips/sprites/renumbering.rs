//! Follows an edit that gives sprites other numbers, as deleting one of a level's enemies does.

use super::{Sprite, Sprites};
use crate::chips::writes::Property;
use crate::merge::{Change, Clash, Effect, Part, Renumbering, Report};

/// Gives `None` if no sprite has moved, or if there is no telling which went where.
fn find_renumbering(change: Change<Sprites>) -> Option<Renumbering> {
    let mut found = Renumbering::default();
    let mut arrivals = change.theirs.shown_unlike(change.base);
    let mut departures = Vec::new();
    for (from, sprite) in change.base.shown_unlike(change.theirs) {
        match arrivals.iter().position(|(_, it)| it.looks_like(sprite)) {
            Some(index) => found.moves.push((from, arrivals.remove(index).0)),
            None => departures.push((from, sprite)),
        }
    }
    if found.moves.is_empty() {
        return None;
    }
    let mut numbers = Vec::from_iter(found.moves.iter().flat_map(|&(from, to)| [from, to]));
    let is_edited_in_place = |number: usize| {
        let is_in_both = change.base.is_used(number) && change.theirs.is_used(number);
        is_in_both && !is_other_sprite(change, number) && !numbers.contains(&number)
    };
    // A sprite that has gone may be one that has come, with another picture or in another place.
    for &(from, gone) in &departures {
        for &(to, come) in &arrivals {
            let is_similar = gone.picture() == come.picture() || gone.position == come.position;
            if is_similar && !(is_edited_in_place(from) && is_edited_in_place(to)) {
                return None;
            }
        }
    }
    let unmatched = departures.iter().chain(&arrivals).map(|&(number, _)| number);
    numbers.extend(Vec::from_iter(unmatched.filter(|&number| !is_edited_in_place(number))));
    numbers.sort_unstable();
    numbers.dedup();
    Some(Renumbering { numbers, ..found })
}

/// Whether a pool has handed a number out in only one of the two set-ups.
pub(super) fn is_other_sprite(change: Change<Sprites>, number: usize) -> bool {
    let Change { base, theirs } = change;
    base.shows(number) != theirs.shows(number)
        && base.generations[number] != theirs.generations[number]
}

impl Sprites {
    /// Moves the game's sprites to their new numbers, with what the game has done to them. Gives the
    /// base under the same numbers, against which the rest of the edit is to be merged.
    pub(super) fn follow_renumbering(
        &mut self,
        change: Change<Sprites>,
        report: &mut Report,
    ) -> Result<Sprites, Clash> {
        let mut base = change.base.clone();
        if let Some(mut renumbering) = find_renumbering(change)
            && [&*self, change.base, change.theirs].iter().all(|it| it.keeps_links(&renumbering))
        {
            for &number in &renumbering.numbers {
                if renumbering.destination(number).is_none() && self.shows_its_own(number, &base) {
                    return Err(Clash::SpriteInUse(number));
                }
                if !self.has_only_adjusted(number, &base) {
                    renumbering.retired.push(number);
                }
                if base.shows(number) && !self.shows(number) && !self.has_remade(number, &base) {
                    renumbering.taken.push(number);
                }
                renumbering.is_in_play |= self.get(number) != base.get(number);
                report.add(Part::Sprite(number), Effect { has_changed: true, has_kept: false });
            }
            self.renumber(&renumbering, change.theirs);
            base.renumber(&renumbering, change.theirs);
            report.renumbered.push(renumbering);
        }
        self.check_numbering(Change::new(&base, change.theirs))?;
        Ok(base)
    }

    /// Whether no parent moves, and each child that does stays above its parent.
    fn keeps_links(&self, renumbering: &Renumbering) -> bool {
        let mut links = self.iter().filter_map(|(child, it)| Some((child, it.parent()?)));
        links.all(|(child, parent)| {
            !renumbering.numbers.contains(&parent)
                && renumbering.destination(child).is_none_or(|child| parent < child)
        })
    }

    /// The numbers to which nothing moves get what they have in `theirs`.
    fn renumber(&mut self, renumbering: &Renumbering, theirs: &Sprites) {
        let before = self.clone();
        for &number in &renumbering.numbers {
            match renumbering.origin(number) {
                Some(origin) => self.copy_sprite(number, &before, origin),
                None => self.copy_sprite(number, theirs, number),
            }
        }
    }

    pub(super) fn copy_sprite(&mut self, number: usize, source: &Sprites, source_number: usize) {
        match source.get(source_number) {
            Some(sprite) => {
                self.create(number, sprite.clone());
                self.set_parent(number, sprite.parent());
            }
            None => self.free(number),
        }
        self.generations[number] = source.generations[source_number];
    }

    fn shows(&self, number: usize) -> bool {
        self.get(number).is_some_and(|sprite| sprite.visible)
    }

    /// Whether a sprite has been made with this number since the sprites were as `earlier` is.
    pub fn has_remade(&self, number: usize, earlier: &Sprites) -> bool {
        self.generations[number] != earlier.generations[number]
    }

    /// Whether the game shows a sprite with this number that it has made itself.
    pub(super) fn shows_its_own(&self, number: usize, base: &Sprites) -> bool {
        self.has_remade(number, base) && self.shows(number)
    }

    fn has_only_adjusted(&self, number: usize, base: &Sprites) -> bool {
        let shows_as_before = match (self.get(number), base.get(number)) {
            (Some(ours), Some(base)) => !ours.writes.since(base.writes).has(Property::Visibility),
            (ours, base) => ours.is_none() && base.is_none(),
        };
        shows_as_before && !self.has_remade(number, base)
    }

    /// Refuses an edit that moves sprites to other numbers, as a larger pool does, if the game has
    /// changed or cleared one of them. Its changes would end up on other sprites.
    fn check_numbering(&self, change: Change<Sprites>) -> Result<(), Clash> {
        let mut departures = change.base.unlike(change.theirs);
        // A pool's spare sprites are all alike, so one that is handed out has not moved to another.
        departures.retain(|&(number, sprite)| sprite.visible || !is_other_sprite(change, number));
        let arrivals = change.theirs.unlike(change.base);
        let move_of = |&(from, sprite): &(usize, &Sprite)| {
            let (to, _) = arrivals.iter().find(|(_, arrival)| arrival.looks_like(sprite))?;
            Some([from, *to])
        };
        let Some(first) = departures.iter().filter_map(move_of).flatten().min() else {
            return Ok(());
        };
        let mut renumbered = departures.into_iter().filter(|&(number, _)| number >= first);
        match renumbered.find(|&(number, sprite)| self.get(number) != Some(sprite)) {
            Some((number, _)) => Err(Clash::Renumbered(Part::Sprite(number))),
            None => Ok(()),
        }
    }

    /// The sprites that do not look like the one of the same number in `others`.
    fn unlike(&self, others: &Sprites) -> Vec<(usize, &Sprite)> {
        let is_unlike = |&(number, sprite): &(usize, &Sprite)| {
            others.get(number).is_none_or(|other| !other.looks_like(sprite))
        };
        self.iter().filter(is_unlike).collect()
    }

    fn shown_unlike(&self, others: &Sprites) -> Vec<(usize, &Sprite)> {
        self.unlike(others).into_iter().filter(|(_, sprite)| sprite.visible).collect()
    }
}

impl Sprite {
    /// A sprite that shows is known by its picture and place. Its variables may hold its own number.
    fn looks_like(&self, other: &Sprite) -> bool {
        if self.visible && other.visible {
            self.picture() == other.picture() && self.position == other.position
        } else {
            self == other
        }
    }
}
