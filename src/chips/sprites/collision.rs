//! Collision between moving boxes, and the index that makes a search through 512 of them quick.

use std::ops::Range;
use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};

use super::{ScreenPosition, Sprite, Sprites};

/// How many sprites one step of a search rules out.
const GROUP: usize = 16;

/// What SPCOL sets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HitBox {
    /// The top left, from the sprite's home.
    pub corner: [i16; 2],
    pub size: [u16; 2],
    pub mask: i32,
    /// Whether changes of the sprite's scale are copied to `scale`.
    pub follows_scale: bool,
    pub scale: [f32; 2],
}

/// One party to a collision, on screen. With a mask of 0 it hits nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Body {
    /// The point that SPHITINFO reports.
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    low: [f32; 2],
    high: [f32; 2],
    mask: i32,
}

impl Body {
    pub fn rectangle(corner: [f32; 2], size: [f32; 2], mask: i32, velocity: [f32; 2]) -> Self {
        let high = [corner[0] + size[0], corner[1] + size[1]];
        Self { position: corner, velocity, low: corner, high, mask }
    }

    fn of(sprite: &Sprite, place: ScreenPosition) -> Self {
        let hit_box = sprite.hit_box.filter(|_| sprite.visible);
        hit_box.map_or_else(Self::default, |hit_box| Self::of_box(sprite, hit_box, place))
    }

    pub(super) fn corners(&self) -> [[f32; 2]; 2] {
        [self.low, self.high]
    }

    pub(super) fn of_box(sprite: &Sprite, hit_box: HitBox, place: ScreenPosition) -> Self {
        let position = place.position;
        let corner = [0, 1].map(|i| position[i] + f32::from(hit_box.corner[i]) * hit_box.scale[i]);
        let size = [0, 1].map(|i| f32::from(hit_box.size[i]) * hit_box.scale[i]);
        let velocity = sprite.fixed_velocity.unwrap_or(sprite.drift);
        Self { position, ..Self::rectangle(corner, size, hit_box.mask, velocity) }
    }

    /// When, from 0 to 1, the two first overlap. Edges that only touch do not.
    fn hit_time(&self, other: &Self) -> Option<f32> {
        let (mut enter, mut leave) = (0f32, 1f32);
        for axis in 0..2 {
            let speed = self.velocity[axis] - other.velocity[axis];
            let near = other.low[axis] - self.high[axis];
            let far = other.high[axis] - self.low[axis];
            let (first, last) = if speed > 0.0 { (near, far) } else { (far, near) };
            if speed != 0.0 && first / speed < last / speed {
                enter = enter.max(first / speed);
                leave = leave.min(last / speed);
            } else if !(speed == 0.0 && near < 0.0 && far > 0.0) {
                return None;
            }
        }
        (enter < leave && self.mask & other.mask != 0).then_some(enter.abs())
    }

    /// The least and greatest coordinate that it reaches within the frame, with room for rounding.
    fn swept_range(&self, axis: usize) -> (f32, f32) {
        let (low, high, speed) = (self.low[axis], self.high[axis], self.velocity[axis]);
        let slack = (low.abs() + high.abs() + speed.abs()) / 65536.0;
        (low + speed.min(0.0) - slack, high + speed.max(0.0) + slack)
    }
}

/// What SPHITINFO reports: the asking party, and the sprite that it hit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hit {
    pub time: f32,
    pub bodies: [Body; 2],
}

/// SPHITSP and SPHITRC each remember a search of their own.
#[derive(Clone, Copy)]
pub enum Searcher {
    Sprite,
    Rectangle,
}

#[derive(Clone)]
pub(super) struct HitSearch {
    body: Body,
    /// The asking sprite, which never hits itself.
    except: Option<usize>,
    left: Range<usize>,
}

/// The reaches and masks of neighbouring sprites, laid out to be compared all at once.
#[derive(Clone, Default)]
struct Group {
    low: [[f32; GROUP]; 2],
    high: [[f32; GROUP]; 2],
    masks: [i32; GROUP],
}

impl Group {
    /// A bit for each member that may hit a body of this swept_range and mask.
    #[inline(always)]
    fn candidates<S: Simd>(&self, simd: S, [x, y]: [(f32, f32); 2], mask: i32) -> u64 {
        let across = f32x16::load_array(simd, self.low[0]).simd_le(x.1)
            & f32x16::load_array(simd, self.high[0]).simd_ge(x.0);
        let down = f32x16::load_array(simd, self.low[1]).simd_le(y.1)
            & f32x16::load_array(simd, self.high[1]).simd_ge(y.0);
        let shares_mask = (i32x16::load_array(simd, self.masks) & mask).simd_ne(0);
        (across & down & shares_mask).to_bitmask()
    }
}

/// Every sprite's place and body. Those that have changed are brought up to date by the next search.
#[derive(Clone, Default)]
pub(super) struct Index {
    entries: Vec<(ScreenPosition, Body)>,
    groups: Vec<Group>,
}

impl Index {
    pub fn place(&self, number: usize) -> ScreenPosition {
        self.entries[number].0
    }

    #[inline(always)]
    fn update(&mut self, slots: &[Sprite], number: usize) {
        let place = ScreenPosition::of(slots, number, |parent| self.place(parent));
        let body = Body::of(&slots[number], place);
        self.entries[number] = (place, body);
        let group = &mut self.groups[number / GROUP];
        let i = number % GROUP;
        for axis in 0..2 {
            let (low, high) = body.swept_range(axis);
            group.low[axis][i] = low;
            group.high[axis][i] = high;
        }
        group.masks[i] = body.mask;
    }

    /// The lowest-numbered sprite that is hit, and the hit. Adds its exact tests to `tests`.
    #[inline(always)]
    fn first_hit<S: Simd>(
        &self,
        simd: S,
        search: &HitSearch,
        tests: &mut usize,
    ) -> Option<(usize, Hit)> {
        let HitSearch { body, except, left } = search;
        let swept_range = [body.swept_range(0), body.swept_range(1)];
        for index in left.start / GROUP..left.end.div_ceil(GROUP).min(self.groups.len()) {
            let mut candidates = self.groups[index].candidates(simd, swept_range, body.mask);
            while candidates != 0 {
                let number = index * GROUP + candidates.trailing_zeros() as usize;
                candidates &= candidates - 1;
                if left.contains(&number) && *except != Some(number) {
                    *tests += 1;
                    let other = self.entries[number].1;
                    if let Some(time) = body.hit_time(&other) {
                        return Some((number, Hit { time, bodies: [*body, other] }));
                    }
                }
            }
        }
        None
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.entries.as_slice()) + size_of_val(self.groups.as_slice())
    }
}

/// A search's answer, and how many steps of a few nanoseconds it may have taken.
pub type SearchResult = (Option<usize>, usize);

impl Sprites {
    #[inline]
    pub(super) fn refresh_index(&mut self) {
        if !self.stale.is_empty() {
            self.place_stale();
        }
    }

    fn place_stale(&mut self) {
        let index = Rc::make_mut(&mut self.index);
        index.entries.resize(self.slots.len(), Default::default());
        index.groups.resize_with(self.slots.len().div_ceil(GROUP), Group::default);
        let slots = &self.slots[..];
        let mut stale = std::mem::take(&mut self.stale);
        for child in self.linked.iter() {
            if slots[child].parent().is_some_and(|parent| stale.contains(parent)) {
                stale.insert(child);
            }
        }
        for number in stale.iter() {
            index.update(slots, number);
            self.placed += 1;
        }
    }

    #[inline]
    pub fn body(&mut self, number: usize) -> Body {
        self.refresh_index();
        self.index.entries.get(number).map_or_else(Body::default, |entry| entry.1)
    }

    /// Finds the lowest-numbered sprite in `range` that `body` hits, never `except`.
    /// With a `searcher`, [`Sprites::resume`] can go on from there.
    pub fn search(
        &mut self,
        body: Body,
        except: Option<usize>,
        range: Range<usize>,
        searcher: Option<Searcher>,
    ) -> SearchResult {
        self.refresh_index();
        let mut search = HitSearch { body, except, left: range };
        let mut steps = self.take_steps();
        let found =
            dispatch!(Level::new(), simd => self.index.first_hit(simd, &search, &mut steps));
        let end = found.map_or(search.left.end, |(number, _)| number + 1);
        steps += end.saturating_sub(search.left.start) / GROUP;
        search.left.start = end;
        if let Some(searcher) = searcher {
            self.searches[searcher as usize] = Some(search);
        }
        if let Some((_, hit)) = found {
            self.last_hit = hit;
        }
        (found.map(|(number, _)| number), steps)
    }

    /// The next hit of the searcher's latest search.
    pub fn resume(&mut self, searcher: Searcher) -> SearchResult {
        let Some(HitSearch { body, except, left }) = self.searches[searcher as usize].take() else {
            return (None, 0);
        };
        self.search(body, except, left, Some(searcher))
    }

    pub fn last_hit(&self) -> Hit {
        self.last_hit
    }
}
