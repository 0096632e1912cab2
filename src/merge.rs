//! Three-way merging, by which a live edit reaches the state of a running machine.
//!
//! The words are git's. *Base* is what the old text's set-up code made, *theirs* is what the new
//! text's makes, and *ours* is the running game. Each kind of state has its merge beside it.

use std::rc::Rc;

/// One piece of state after set-up, before and after an edit.
pub struct Change<'a, T: ?Sized> {
    pub base: &'a T,
    pub theirs: &'a T,
}

impl<T: ?Sized> Clone for Change<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Change<'_, T> {}

impl<'a, T: ?Sized> Change<'a, T> {
    pub fn new(base: &'a T, theirs: &'a T) -> Self {
        Change { base, theirs }
    }

    /// The change to one part of the state.
    pub fn of<P: ?Sized>(self, part: impl Fn(&'a T) -> &'a P) -> Change<'a, P> {
        Change::new(part(self.base), part(self.theirs))
    }

    pub fn is_none(self) -> bool
    where
        T: PartialEq,
    {
        self.base == self.theirs
    }
}

/// What a merge did to one piece of state. It may have done both things, to different elements.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub has_changed: bool,
    /// Whether the game's value was kept where the edit would have given another.
    pub has_kept: bool,
}

impl Effect {
    /// Takes their value, unless the game has changed ours.
    pub fn merge<T: PartialEq + Clone>(&mut self, ours: &mut T, change: Change<T>) {
        if self.should_take(ours, change) {
            ours.clone_from(change.theirs);
        }
    }

    /// Merges slices of one length, element by element.
    pub fn merge_each<T: PartialEq + Clone>(&mut self, ours: &mut [T], change: Change<[T]>) {
        for ((item, base), theirs) in ours.iter_mut().zip(change.base).zip(change.theirs) {
            self.merge(item, Change::new(base, theirs));
        }
    }

    /// Decides one merge, and counts it as done.
    pub fn should_take<T: PartialEq + ?Sized>(&mut self, ours: &T, change: Change<T>) -> bool {
        if change.is_none() || ours == change.theirs {
            return false;
        }
        self.take_if(ours == change.base)
    }

    /// Counts a difference between base and theirs as taken or as kept, and gives back `is_taken`.
    pub fn take_if(&mut self, is_taken: bool) -> bool {
        self.has_changed |= is_taken;
        self.has_kept |= !is_taken;
        is_taken
    }
}

/// Merges the named fields of a struct, each as a whole.
macro_rules! merge_fields {
    ($effect:expr, $ours:expr, $change:expr, [$($field:ident),+]) => {
        $($effect.merge(&mut $ours.$field, $change.of(|whole| &whole.$field));)+
    };
}
pub(crate) use merge_fields;

/// A piece of state, as users know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Variable(Rc<str>),
    Sprite(usize),
    Layer(usize),
    Page(usize),
    Font,
    Templates,
    Text,
    Tune(u8),
    Wave(u16),
    /// What a track is playing.
    Music,
    /// Anything else, such as the backdrop's colour or the READ position.
    Settings,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub changed: Vec<Part>,
    /// The parts that the edit would have changed, wholly or partly, had the game not done so first.
    pub kept: Vec<Part>,
    pub moved: Vec<MovedRows>,
    /// One for each screen whose sprites have moved to other numbers.
    pub renumbered: Vec<Renumbering>,
}

/// Some sprites, or rows of a table, have been inserted, or removed, or reordered.
#[derive(Clone, Debug, Default)]
pub struct Renumbering {
    /// The old and new number of each sprite that has moved.
    pub moves: Vec<(usize, usize)>,
    /// The numbers that now stand for other sprites, or for none, from the lowest up.
    pub numbers: Vec<usize>,
    /// Whether the game has changed any of those sprites.
    pub is_in_play: bool,
    /// The old numbers of those that the game has hidden, shown, cleared or made again.
    pub retired: Vec<usize>,
    /// Those of the retired that the game has only hidden or cleared, as it does a coin that is taken.
    pub taken: Vec<usize>,
}

impl Renumbering {
    /// The old number of the sprite that has moved to this one.
    pub fn origin(&self, number: usize) -> Option<usize> {
        self.moves.iter().find(|&&(_, to)| to == number).map(|&(from, _)| from)
    }

    pub fn destination(&self, number: usize) -> Option<usize> {
        self.moves.iter().find(|&&(from, _)| from == number).map(|&(_, to)| to)
    }
}

/// Something that has records, which a program picks by number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Table {
    Array(Rc<str>),
    Sprites,
}

/// The numbers that a merge has made stand for other records of a table.
#[derive(Clone, Debug)]
pub struct MovedRows {
    pub table: Table,
    pub rows: Vec<usize>,
    /// Whether the records have only changed places, with none inserted or removed.
    pub is_reordering: bool,
}

impl Report {
    pub fn add(&mut self, part: Part, effect: Effect) {
        if effect.has_changed && !self.changed.contains(&part) {
            self.changed.push(part.clone());
        }
        if effect.has_kept && !self.kept.contains(&part) {
            self.kept.push(part);
        }
    }
}

/// Why no merge could give a state that makes sense.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clash {
    /// This variable picks an element or a sprite that the edit removes from the end.
    PastEnd(Rc<str>),
    /// A value that the game has changed is now in another column of this array, or another variable of
    /// this sprite.
    FieldMoved(Part),
    /// XSCREEN now lays the screens out in another way.
    Screens,
    /// Set-up now makes this sprite, and the game has made one of its own with that number.
    SpriteInUse(usize),
    /// Set-up now gives other numbers or places to sprites, cells, elements or shapes that the game has
    /// been using.
    Renumbered(Part),
    /// This constant stands for a state, a kind or a field, and the game holds its old number.
    CodeInUse(Rc<str>),
    /// This variable holds the number of a record, and set-up now gives that number to another.
    NumberHeld(Rc<str>),
    /// Set-up and the game have both changed this count, or the length of this array's table.
    CountChanged(Rc<str>),
    /// This variable counts things, and the edit would leave another number of them.
    Miscounted(Rc<str>),
    /// This variable has become an array or stopped being one, and the game has changed it.
    Reshaped(Rc<str>),
    /// Set-up reads the clock, and cannot be made to end at the time at which it used to.
    Clock,
    /// The merged strings and arrays would not fit in memory.
    OutOfMemory,
    /// A pending call now has an argument of a type that its caller cannot go on with.
    Types,
}

/// How far an insertion or a removal may move the items after it, and still be noticed, if it leaves
/// their count as it was.
const LONGEST_SHIFT: usize = 64;
/// Among more changed items than this, a reordering is not looked for.
const MOST_REORDERED: usize = 256;

/// The indices whose items an edit has moved to other indices, by inserting, removing or reordering.
/// What the game has done there would end up on other items.
pub fn moved_items<T: PartialEq>(change: Change<[T]>, is_blank: impl Fn(&T) -> bool) -> Vec<usize> {
    let Change { base, theirs } = change;
    let indices = 0..base.len().max(theirs.len());
    let changed = Vec::from_iter(indices.filter(|&index| base.get(index) != theirs.get(index)));
    let (Some(&first), Some(&last)) = (changed.first(), changed.last()) else { return Vec::new() };
    if is_reordering(change, &changed) {
        // One item that is put elsewhere on an empty ground, such as a coin, displaces no other.
        let items = changed.iter().filter(|&&index| !is_blank(&base[index]));
        return if items.count() > 1 { changed } else { Vec::new() };
    }
    // The items that end at `last` in the longer version end `distance` earlier in the shorter.
    let has_shifted = |shorter: &[T], longer: &[T], distance: usize| {
        let moved = longer.get(first + distance..=last).unwrap_or_default();
        !moved.iter().all(&is_blank) && shorter.get(first..first + moved.len()) == Some(moved)
    };
    let mut distances = (1..=LONGEST_SHIFT).chain([base.len().abs_diff(theirs.len())]);
    if distances.any(|by| has_shifted(base, theirs, by) || has_shifted(theirs, base, by)) {
        return Vec::from_iter(first..base.len().min(last + 1));
    }
    Vec::new()
}

/// Whether the items at these indices are the same as before, in some order.
pub fn is_reordering<T: PartialEq>(change: Change<[T]>, changed: &[usize]) -> bool {
    let Change { base, theirs } = change;
    let count = |items: &[T], item: &T| changed.iter().filter(|&&at| items[at] == *item).count();
    base.len() == theirs.len()
        && changed.len() <= MOST_REORDERED
        && changed.iter().all(|&at| count(base, &base[at]) == count(theirs, &base[at]))
}
