//! Merges a change to set-up into the picture hardware.

use std::rc::Rc;

use super::actor::{Actor, Animated};
use super::animation::{Animator, Channel};
use super::bg::{Layer, Map};
use super::console::{Cell, Console};
use super::page::{PAGE_SIDE, Page};
use super::screen::Screen;
use super::video::Video;
use crate::merge::{Change, Clash, Effect, Part, Report, merge_fields, moved_items};

impl Video {
    pub fn merge(&mut self, change: Change<Video>, report: &mut Report) -> Result<(), Clash> {
        if change.base.arrangement() != change.theirs.arrangement() {
            return Err(Clash::Screens);
        }
        for (number, page) in self.pages.iter_mut().enumerate() {
            report.add(Part::Page(number), page.merge(change.of(|video| &video.pages[number])));
        }
        report.add(Part::Font, self.font.page.merge(change.of(|video| &video.font.page)));

        let templates = change.of(|video| &video.templates);
        if !templates.is_none() {
            let mut effect = Effect::default();
            effect
                .merge_each(&mut Rc::make_mut(&mut self.templates)[..], templates.of(|it| &it[..]));
            report.add(Part::Templates, effect);
        }

        // A game that has laid the screens out again has thrown away all that set-up put on them.
        if self.arrangement() != change.base.arrangement() {
            return Ok(());
        }
        let mut effect = Effect::default();
        merge_fields!(effect, self, change, [display]);
        report.add(Part::Settings, effect);
        for (number, screen) in self.screens.iter_mut().enumerate() {
            screen.merge(change.of(|video| &video.screens[number]), report)?;
        }
        Ok(())
    }

    /// What XSCREEN has set.
    fn arrangement(&self) -> impl PartialEq + use<> {
        let upper = &self.screens[0];
        (self.layout(), upper.sprites.count(), upper.layers.len())
    }
}

impl Page {
    fn merge(&mut self, change: Change<Page>) -> Effect {
        let mut effect = Effect::default();
        if change.base.shares_memory_with(change.theirs) {
            return effect;
        }
        if change.is_none() {
            // Holding their copy of an unchanged page saves the memory of ours.
            if self == change.theirs {
                self.clone_from(change.theirs);
            }
        } else if self == change.base {
            effect.merge(self, change);
        } else {
            for (y, row) in self.pixels_mut().chunks_mut(PAGE_SIDE).enumerate() {
                let row_change = change.of(|page| &page.pixels()[y * PAGE_SIDE..][..PAGE_SIDE]);
                if !row_change.is_none() {
                    effect.merge_each(row, row_change);
                }
            }
            effect.has_kept = effect.has_kept || self.has_replaced_color(change);
        }
        effect
    }

    /// Whether the page still has a colour that the edit has done away with, as it does where the game
    /// has erased things with the old colour of the ground.
    fn has_replaced_color(&self, change: Change<Page>) -> bool {
        let mut is_replaced = vec![false; 1 << u16::BITS];
        for (page, is_old) in [(change.base, true), (change.theirs, false)] {
            for &pixel in page.pixels() {
                is_replaced[usize::from(pixel)] = is_old;
            }
        }
        self.pixels().iter().any(|&pixel| is_replaced[usize::from(pixel)])
    }
}

impl Screen {
    fn merge(&mut self, change: Change<Screen>, report: &mut Report) -> Result<(), Clash> {
        self.sprites.merge(change.of(|screen| &screen.sprites), report)?;
        for (number, layer) in self.layers.iter_mut().enumerate() {
            let change = change.of(|screen| &screen.layers[number]);
            if layer.map.has_changed_moved_cells(change.of(|layer| &layer.map)) {
                return Err(Clash::Renumbered(Part::Layer(number)));
            }
            report.add(Part::Layer(number), layer.merge(change));
        }
        report.add(Part::Text, self.console.merge(change.of(|screen| &screen.console)));

        let mut effect = Effect::default();
        merge_fields!(effect, self, change, [bg_page, visible, back_color]);
        merge_fields!(
            effect,
            self.graphics,
            change.of(|screen| &screen.graphics),
            [shown_page, drawing_page, color, write_clip, display_clip, z, offset]
        );
        let fades = change.of(|screen| &screen.fade);
        let goals = [fades.base.goal(), fades.theirs.goal()];
        if effect.should_take(&self.fade.goal(), Change::new(&goals[0], &goals[1])) {
            self.fade.start(fades.theirs.goal(), 0);
        }
        report.add(Part::Settings, effect);
        Ok(())
    }
}

impl Actor {
    pub(super) fn merge(&mut self, change: Change<Actor>, effect: &mut Effect) {
        effect.merge_each(&mut self.position, change.of(|actor| &actor.position[..]));
        effect.merge_each(&mut self.scale, change.of(|actor| &actor.scale[..]));
        effect.merge_each(&mut self.variables, change.of(|actor| &actor.variables[..]));
        merge_fields!(effect, self, change, [home, z, color, angle, visible, callback]);
        self.animator.merge(change.of(|actor| &actor.animator), effect);
    }
}

/// Takes back each edited animation of set-up's that has run to its end, since the game has had no
/// part in what that did.
pub(super) fn rewind_edited_animations<T: Animated + Clone>(ours: &mut T, change: Change<T>) {
    let base = change.base;
    for channel in Channel::ALL {
        if Animator::is_edited(change.of(|actor| &actor.animator), channel)
            && let Some(last_value) = base.animator.last_value(channel)
            && ours.animator.base(channel).is_none()
        {
            let mut finished = base.clone();
            finished.set_value(channel, last_value);
            if ours.value(channel) == finished.value(channel) {
                ours.set_value(channel, base.value(channel));
                ours.animator.copy_track(channel, &base.animator);
            }
        }
    }
}

impl Layer {
    fn merge(&mut self, change: Change<Layer>) -> Effect {
        let mut effect = Effect::default();
        rewind_edited_animations(self, change);
        Actor::merge(self, change.of(|layer| &**layer), &mut effect);
        merge_fields!(effect, self, change, [tile_size, clip]);
        self.map.merge(change.of(|layer| &layer.map), &mut effect);
        effect
    }
}

impl Map {
    /// Whether the game has changed cells that the edit moves, as a row inserted above them does.
    fn has_changed_moved_cells(&self, change: Change<Map>) -> bool {
        let Change { base, theirs } = change;
        let is_comparable =
            self.bounds() == base.bounds() && theirs.bounds().right == base.bounds().right;
        if !is_comparable || base.cells() == theirs.cells() {
            return false;
        }
        let moved = moved_items(change.of(Map::cells), |&cell| cell == 0);
        moved.into_iter().any(|index| self.cells()[index] != base.cells()[index])
    }

    /// Gives the map their size and cells. What the game has changed stays at its column and row.
    fn merge(&mut self, change: Change<Map>, effect: &mut Effect) {
        let Change { base, theirs } = change;
        if base.bounds() == theirs.bounds() && base.cells() == theirs.cells() {
            return;
        }
        if self.bounds() != base.bounds() {
            effect.has_kept = true;
            return;
        }
        effect.has_changed |= base.bounds() != theirs.bounds();
        let mut merged = theirs.clone();
        for y in 0..=base.bounds().bottom {
            for x in 0..=base.bounds().right {
                if let (Some(mut ours), Some(base), Some(cell)) =
                    (self.get(x, y), base.get(x, y), merged.get_mut(x, y))
                {
                    effect.merge(&mut ours, Change::new(&base, cell));
                    *cell = ours;
                }
            }
        }
        *self = merged;
    }
}

impl Console {
    fn merge(&mut self, change: Change<Console>) -> Effect {
        let Change { base, theirs } = change;
        let mut effect = Effect::default();
        if base.cell_size() != theirs.cell_size() {
            if effect.take_if(self.cell_size() == base.cell_size()) {
                self.clone_from(theirs);
            }
        } else if self == base {
            effect.merge(self, change);
        } else if self.cell_size() == base.cell_size() {
            merge_fields!(effect, self, change, [pen]);
            for y in 0..self.rows() {
                self.merge_row(y, change.of(|console| console.row(y)), &mut effect);
            }
        }
        effect
    }

    /// The changed part of a row is merged as a whole, so that no word is half old and half new.
    fn merge_row(&mut self, y: usize, change: Change<[Cell]>, effect: &mut Effect) {
        let differs = |&x: &usize| change.base[x] != change.theirs[x];
        let columns = 0..self.columns();
        let (Some(first), Some(last)) =
            (columns.clone().find(differs), columns.clone().rfind(differs))
        else {
            return;
        };
        let part = change.of(|row| &row[first..=last]);
        if effect.should_take(&self.row(y)[first..=last], part) {
            self.row_mut(y)[first..=last].copy_from_slice(part.theirs);
        }
    }
}
