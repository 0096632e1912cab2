//! Counts what is in the arrays, strings, consoles, BG layers, sprites and pages that an edit has
//! changed, so that a variable can be recognised as the count of some of it.

use foldhash::HashMap;

use crate::chips::animation::Pair;
use crate::chips::console::Console;
use crate::chips::screen::Screen;
use crate::chips::sprites::SPRITE_COUNT;
use crate::machine::Machine;

/// One thing in each machine of a merge.
#[derive(Clone, Copy, Default)]
pub struct Versions<T> {
    pub base: T,
    pub theirs: T,
    /// The game before the merge.
    pub live: T,
    pub merged: T,
}

impl<T> Versions<T> {
    pub fn map<'a, U>(&'a self, part: impl Fn(&'a T) -> U) -> Versions<U> {
        let Versions { base, theirs, live, merged } = self;
        Versions { base: part(base), theirs: part(theirs), live: part(live), merged: part(merged) }
    }
}

impl Versions<f64> {
    pub fn by_edit(self) -> f64 {
        self.theirs - self.base
    }

    pub fn by_game(self) -> f64 {
        self.live - self.base
    }

    /// How far the merged number is from the sum of both changes. It is 1 if the edit has removed
    /// a coin that the game had taken, and -1 if a coin that the edit adds has been left out.
    pub fn overlap(self) -> f64 {
        self.merged - self.live - self.by_edit()
    }

    pub fn has_same_set_up(self, other: Self) -> bool {
        self.base == other.base && self.theirs == other.theirs
    }
}

/// How many there are of something in one collection.
pub struct Population {
    pub size: Versions<f64>,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The items of one value.
    Kind,
    /// All the items that are not 0.
    Total,
    /// The pixels of all the things on a page.
    Area,
}

impl Population {
    /// The size as a number of things. An area is scaled, given that the old set-up made `made` things.
    pub fn size_in_things(&self, made: f64) -> Versions<f64> {
        let size = self.size;
        if self.scope == Scope::Area { size.map(|area| area * made / size.base) } else { size }
    }
}

/// The number that all of these are, if there is one.
pub fn agreed(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut numbers = numbers.into_iter();
    numbers.next().filter(|&first| numbers.all(|other| other == first))
}

#[derive(Default)]
pub struct Census {
    pub populations: Vec<Population>,
    /// For each collection in which the edit undoes some of the game's changes, how many it had made.
    pub undone_play: Vec<usize>,
}

impl Census {
    /// `variables` are those that the edit has changed, with their items.
    pub fn take(
        variables: impl Iterator<Item = Versions<Vec<f64>>>,
        machines: Versions<&Machine>,
    ) -> Census {
        let mut census = Census::default();
        for items in variables {
            census.add(&items);
        }
        for (number, screen) in machines.base.hardware.video.screens.iter().enumerate() {
            let screens = machines.map(|machine| &machine.hardware.video.screens[number]);
            if !screens.base.sprites.is_shared_with(&screens.theirs.sprites) {
                census.add_sprites(screens);
            }
            if screens.base.console != screens.theirs.console {
                census.add_text(screens.map(|screen| &screen.console));
            }
            for layer in 0..screen.layers.len() {
                let layers = screens.map(|screen| screen.layers.get(layer));
                let cells = layers.map(|layer| layer.map_or(&[][..], |it| it.map.cells()));
                if !std::ptr::eq(cells.base, cells.theirs) && cells.base != cells.theirs {
                    census.add(&cells.map(|it| it.iter().map(|&cell| cell.into()).collect()));
                }
            }
        }
        for number in 0..machines.base.hardware.video.pages.len() {
            let pages = machines.map(|machine| &machine.hardware.video.pages[number]);
            census.populations.extend(pages.populations());
        }
        census
    }

    pub fn is_empty(&self) -> bool {
        self.populations.is_empty() && self.undone_play.is_empty()
    }

    fn add_sprites(&mut self, screens: Versions<&Screen>) {
        self.add_if_edited(&screens.map(|it| shown_pictures(it)));
        // A game takes a sprite out of play by hiding it, or by moving it off the screen.
        let places = screens.map(|it| shown_places(it));
        let shown = places.map(|places| places.iter().map(Option::is_some).collect());
        self.undone_play.extend(undone_play(&shown));
        let is_in_sight = |place: &Option<Pair>| place.is_some_and(is_near_screen);
        let in_sight = places.map(|places| places.iter().map(is_in_sight).collect());
        self.undone_play.extend(undone_play(&in_sight));
        self.undone_play.extend(undone_play(&places));
    }

    /// Only the rows that set-up prints are counted, since a score may have the letter of a coin.
    fn add_text(&mut self, consoles: Versions<&Console>) {
        let is_printed = |row: &usize| {
            let set_ups = [consoles.base, consoles.theirs];
            set_ups.into_iter().flat_map(|it| codes_in(it, *row)).any(|code| code != 0.0)
        };
        let rows = Vec::from_iter((0..consoles.base.rows()).filter(is_printed));
        let codes = consoles.map(|it| rows.iter().flat_map(|&row| codes_in(it, row)).collect());
        self.add_if_edited(&codes);
    }

    fn add(&mut self, items: &Versions<Vec<f64>>) {
        self.add_if_edited(items);
        self.undone_play.extend(undone_play(items));
    }

    fn add_if_edited(&mut self, items: &Versions<Vec<f64>>) {
        if items.base != items.theirs {
            self.populations.extend(populations_in(items));
        }
    }
}

/// How many items the game had changed, if fewer differ from set-up's after the merge.
fn undone_play<T: PartialEq>(items: &Versions<Vec<T>>) -> Option<usize> {
    let differences = |made: &[T], played: &[T]| {
        let indices = 0..made.len().max(played.len());
        indices.filter(|&index| made.get(index) != played.get(index)).count()
    };
    let before = differences(&items.base, &items.live);
    (differences(&items.theirs, &items.merged) < before).then_some(before)
}

/// The character codes in a row of a console. A row beyond its last has none.
fn codes_in(console: &Console, row: usize) -> impl Iterator<Item = f64> {
    let cells = if row < console.rows() { console.row(row) } else { &[] };
    cells.iter().map(|cell| cell.code.into())
}

/// Where each sprite shows, by its number.
fn shown_places(screen: &Screen) -> Vec<Option<Pair>> {
    let sprites = (0..SPRITE_COUNT).map(|number| screen.sprites.get(number));
    sprites.map(|sprite| sprite.filter(|it| it.visible).map(|it| it.position)).collect()
}

/// Whether a sprite of the usual size could be seen at a place, on either screen.
fn is_near_screen([x, y]: Pair) -> bool {
    (-15.0..400.0).contains(&x) && (-15.0..240.0).contains(&y)
}

/// The template of each sprite that shows, plus 1, since 0 stands for nothing.
fn shown_pictures(screen: &Screen) -> Vec<f64> {
    let shown = screen.sprites.iter().filter(|(_, sprite)| sprite.visible);
    shown.map(|(_, sprite)| f64::from(sprite.definition) + 1.0).collect()
}

/// The populations of a collection: one for each value, and their total.
pub fn populations_in(items: &Versions<Vec<f64>>) -> Vec<Population> {
    let kinds = items.map(|items| {
        let mut kinds: HashMap<u64, f64> = HashMap::default();
        for item in items {
            *kinds.entry(item.to_bits()).or_default() += 1.0;
        }
        kinds
    });
    let added = kinds.theirs.keys().filter(|kind| !kinds.base.contains_key(kind));
    let of_each_kind = kinds.base.keys().chain(added).map(|kind| {
        let size = kinds.map(|counts| counts.get(kind).copied().unwrap_or_default());
        Population { size, scope: Scope::Kind }
    });
    let size = items.map(|items| items.iter().filter(|&&item| item != 0.0).count() as f64);
    of_each_kind.chain([Population { size, scope: Scope::Total }]).collect()
}
