//! Sprites: rectangles of a graphic page, moved, turned and tinted.

mod collision;
mod merge;
mod renumbering;
mod slot_set;
mod sprite;
mod template;

use std::ops::Range;
use std::rc::Rc;

pub use collision::{Body, Hit, HitBox, SearchResult, Searcher};
use slot_set::SlotSet;
pub use sprite::Sprite;
pub use template::{TEMPLATE_COUNT, Template, Templates};

use super::actor::{Actor, Animated, Rotation, clamp_depth};
use super::animation::Pair;
use super::rect::Rect;
use crate::footprint::Footprint;

/// Both screens together have this many.
pub const SPRITE_COUNT: usize = 512;

/// Where a sprite's home is on screen, after its links.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenPosition {
    pub position: [f32; 2],
    pub z: f32,
}

impl ScreenPosition {
    /// `parent_place` is asked only for a linked sprite.
    #[inline]
    fn of(slots: &[Sprite], number: usize, parent_place: impl Fn(usize) -> Self) -> Self {
        let Actor { position, z, .. } = *slots[number];
        let Some(parent) = slots[number].parent() else {
            return Self { position: position.map(|at| at as f32), z };
        };
        let base = parent_place(parent);
        let parent = &slots[parent];
        let scaled = [0, 1].map(|axis| position[axis] * f64::from(parent.scale[axis]));
        let offset = Rotation::new(parent.angle).apply(scaled);
        let position = [0, 1].map(|axis| (f64::from(base.position[axis]) + offset[axis]) as f32);
        Self { position, z: clamp_depth(base.z + z) }
    }
}

/// A sprite's edges, in its screen's pixels.
pub struct Outline {
    pub number: usize,
    pub place: ScreenPosition,
    /// Clockwise from the image's top left.
    pub corners: [Pair; 4],
    /// The top left and bottom right.
    pub hit_box: Option<[[f32; 2]; 2]>,
}

/// One screen's sprites. Every number passed in must be below [`Sprites::count`].
#[derive(Clone)]
pub struct Sprites {
    pub page: usize,
    pub clip: Rect,
    count: usize,
    /// The slots up to the highest number touched, and no more, so that a snapshot copies little.
    slots: Rc<Vec<Sprite>>,
    used: SlotSet,
    /// How often each number has been given out. A live edit tells a sprite from its successor by it.
    generations: [u16; SPRITE_COUNT],
    /// The sprites that have a parent.
    linked: SlotSet,
    /// The sprites that have changed since `index` was brought up to date.
    stale: SlotSet,
    /// The sprites that a tick must look at: those that the last one moved, and those changed since.
    awake: SlotSet,
    index: Rc<collision::Index>,
    /// How many sprites the index has had to update since that work was last charged for.
    placed: usize,
    searches: [Option<collision::HitSearch>; 2],
    last_hit: Hit,
}

impl Sprites {
    pub fn new(count: usize, page: usize) -> Self {
        Self {
            page,
            clip: Rect::EVERYWHERE,
            count,
            slots: Rc::default(),
            used: SlotSet::default(),
            generations: [0; SPRITE_COUNT],
            linked: SlotSet::default(),
            stale: SlotSet::default(),
            awake: SlotSet::default(),
            index: Rc::default(),
            placed: 0,
            searches: [None, None],
            last_hit: Hit::default(),
        }
    }

    /// How many slots this screen has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The steps, of a few nanoseconds each, to charge for following links once, and for the
    /// changed sprites that have had to be placed since this was last asked.
    pub fn take_steps(&mut self) -> usize {
        self.linked.count() / 2 + 4 * std::mem::take(&mut self.placed)
    }

    #[inline]
    pub fn is_used(&self, number: usize) -> bool {
        self.used.contains(number)
    }

    /// The sprites in use, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Sprite)> {
        self.used.iter().map(|number| (number, &self.slots[number]))
    }

    /// A slot, in use or free: a free one still has variables and a callback. `None` if untouched.
    #[inline]
    pub fn slot(&self, number: usize) -> Option<&Sprite> {
        self.slots.get(number)
    }

    #[inline(always)]
    pub fn slot_mut(&mut self, number: usize) -> &mut Sprite {
        self.stale.insert(number);
        self.awake.insert(number);
        if Rc::get_mut(&mut self.slots).is_none_or(|slots| number >= slots.len()) {
            unshare_and_grow(&mut self.slots, number + 1);
        }
        &mut Rc::get_mut(&mut self.slots).expect("no snapshot shares the slots")[number]
    }

    pub fn first_free(&self, range: Range<usize>) -> Option<usize> {
        self.used.complement().starting_at(range.start).next().filter(|n| range.contains(n))
    }

    pub fn create(&mut self, number: usize, sprite: Sprite) {
        self.replace(number, sprite);
        self.used.insert(number);
        self.generations[number] = self.generations[number].wrapping_add(1);
    }

    fn replace(&mut self, number: usize, sprite: Sprite) {
        self.cut_links(number);
        *self.slot_mut(number) = sprite;
    }

    /// Drops everything but the variables.
    pub fn free(&mut self, number: usize) {
        let Some(variables) = self.slot(number).map(|sprite| sprite.variables) else { return };
        self.replace(number, Sprite::default());
        self.slot_mut(number).variables = variables;
        self.used.remove(number);
    }

    /// Returns how many slots that touched.
    pub fn free_all(&mut self) -> usize {
        self.linked = SlotSet::default();
        for number in 0..self.slots.len() {
            self.free(number);
        }
        self.slots.len()
    }

    /// Both must be in use, and the parent's number lower.
    pub fn link(&mut self, child: usize, parent: usize) {
        self.slot_mut(child).parent = Some(parent as u16);
        self.linked.insert(child);
    }

    /// Cuts a sprite from its parent. It stays where it shows.
    pub fn unlink(&mut self, child: usize) {
        if self.linked.contains(child) {
            self.release([child]);
        }
    }

    fn cut_links(&mut self, number: usize) {
        let is_child = |&child: &usize| self.slots[child].parent() == Some(number);
        let children: Vec<_> = self.linked.starting_at(number + 1).filter(is_child).collect();
        if !children.is_empty() {
            self.release(children);
        }
        self.linked.remove(number);
    }

    fn release(&mut self, children: impl IntoIterator<Item = usize>) {
        self.refresh_index();
        for child in children {
            let ScreenPosition { position, z } = self.index.place(child);
            self.linked.remove(child);
            let sprite = self.slot_mut(child);
            sprite.parent = None;
            sprite.position = position.map(f64::from);
            sprite.z = z;
        }
    }

    /// Calls `visit` for each sprite in use, in the order of their numbers.
    #[inline]
    pub fn for_each_placed<'a>(&'a self, mut visit: impl FnMut(usize, &'a Sprite, ScreenPosition)) {
        let mut places = vec![ScreenPosition::default(); self.slots.len()];
        for (number, sprite) in self.iter() {
            let place = ScreenPosition::of(&self.slots, number, |parent| places[parent]);
            places[number] = place;
            visit(number, sprite, place);
        }
    }

    /// Where a sprite that is in use is on its screen.
    pub fn place_of(&self, number: usize) -> ScreenPosition {
        ScreenPosition::of(&self.slots, number, |parent| self.place_of(parent))
    }

    /// For each sprite in use, in the order of their numbers, what an inspector draws around it.
    pub fn outlines(&self) -> Vec<Outline> {
        let mut outlines = Vec::new();
        self.for_each_placed(|number, sprite, place| {
            let corners =
                sprite.corners(place.position.map(f64::from), Rotation::new(sprite.angle));
            let hit_box =
                sprite.hit_box.map(|hit_box| Body::of_box(sprite, hit_box, place).corners());
            outlines.push(Outline { number, place, corners, hit_box });
        });
        outlines
    }

    pub fn tick(&mut self, templates: &Templates) {
        let slots = Rc::make_mut(&mut self.slots);
        for number in std::mem::take(&mut self.awake).iter() {
            let sprite = &mut slots[number];
            let moves = sprite.animator.moving() != 0 || sprite.drift != [0.0; 2];
            if moves && self.used.contains(number) {
                sprite.drift = [0.0; 2];
                sprite.tick(templates);
                self.stale.insert(number);
                self.awake.insert(number);
            }
        }
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        let animations: usize = self.slots.iter().map(|sprite| sprite.animator.bytes()).sum();
        footprint.shared(&self.slots, size_of_val(self.slots.as_slice()) + animations);
        footprint.shared(&self.index, self.index.bytes());
    }
}

/// `Rc::make_mut` is not always inlined, and would then slow every instruction that changes a sprite.
#[cold]
fn unshare_and_grow(slots: &mut Rc<Vec<Sprite>>, least_length: usize) {
    let slots = Rc::make_mut(slots);
    slots.resize_with(slots.len().max(least_length), Sprite::default);
}
