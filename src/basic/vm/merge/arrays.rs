//! Merges arrays. Several variables may share one, so each array is merged once and in place.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Binding;
use super::values::{Heaps, Held, Versions};
use crate::basic::tree::Name;
use crate::basic::value::Value;
use crate::merge::{Change, Clash, Effect, Part, Report, moved_items};

/// For each of the base's arrays, the same array in their machine and in ours.
pub(super) struct Partners {
    theirs: HashMap<Value, Value>,
    ours: HashMap<Value, Value>,
}

/// One array in the three machines.
#[derive(Clone, Copy)]
struct Arrays {
    base: Value,
    theirs: Value,
    ours: Value,
}

/// Merges the elements of each array that all three machines have.
pub(super) fn merge_contents(
    heaps: &mut Heaps,
    bindings: &[Binding],
    are_columns: &dyn Fn(&Name, &Name) -> bool,
    report: &mut Report,
) -> Result<Partners, Clash> {
    let partners = Partners {
        theirs: pair(heaps, bindings, |versions| heaps.in_theirs(versions.theirs)),
        ours: pair(heaps, bindings, |versions| heaps.in_ours(versions.ours)),
    };
    let mut seen = HashSet::default();
    let mut all = Vec::new();
    for binding in bindings {
        if let Some(arrays) = binding.values.base.and_then(|base| partners.of(base))
            && seen.insert(arrays.base)
        {
            all.push((binding.name.name.clone(), arrays));
        }
    }
    let is_edited = |(_, arrays): &&(Name, Arrays)| {
        heaps.in_base(arrays.base) != heaps.in_theirs(arrays.theirs)
    };
    let edited = Vec::from_iter(all.iter().filter(is_edited));
    for (name, arrays) in &edited {
        check_numbering(heaps, name, *arrays, &all, are_columns)?;
    }
    for (name, arrays) in edited {
        let effect = merge_elements(heaps, *arrays)?;
        report.add(Part::Variable(name.clone()), effect);
    }
    Ok(partners)
}

/// Pairs the base's arrays with those of another machine, one to one, by the variables that hold
/// them. Where variables disagree, as after `LEVEL=LEVEL2`, the arrays that are most alike are paired.
fn pair<'a>(
    heaps: &Heaps,
    bindings: &[Binding],
    other: impl Fn(Versions) -> Held<'a>,
) -> HashMap<Value, Value> {
    let mut links = Vec::new();
    for binding in bindings {
        let held = other(binding.values);
        if let Some(base) = binding.values.base
            && base.is_array()
            && base.ty() == held.value.ty()
        {
            links.push((base, held));
        }
    }
    let bases: HashSet<Value> = links.iter().map(|&(base, _)| base).collect();
    let others: HashSet<Value> = links.iter().map(|(_, held)| held.value).collect();
    if bases.len() != links.len() || others.len() != links.len() {
        links.sort_by_cached_key(|&(base, held)| count_differences(heaps.in_base(base), held));
    }
    let mut partners = HashMap::default();
    let mut taken = HashSet::default();
    for (base, held) in links {
        if !partners.contains_key(&base) && taken.insert(held.value) {
            partners.insert(base, held.value);
        }
    }
    partners
}

fn count_differences(a: Held, b: Held) -> usize {
    let differing = a.elements().zip(b.elements()).filter(|(a, b)| a != b).count();
    differing + a.elements().len().abs_diff(b.elements().len())
}

/// Refuses an edit that moves elements of an array, if the game has changed them, or the same rows
/// of another column of its table. Arrays that have equally many rows are taken for such columns.
fn check_numbering(
    heaps: &Heaps,
    name: &Name,
    edited: Arrays,
    all: &[(Name, Arrays)],
    are_columns: &dyn Fn(&Name, &Name) -> bool,
) -> Result<(), Clash> {
    let base = heaps.in_base(edited.base);
    let theirs = heaps.in_theirs(edited.theirs);
    // With rows of another length, elements keep their subscripts and not their indices.
    if base.sizes()[1..] != theirs.sizes()[1..] {
        return Ok(());
    }
    let [base_items, their_items] = [base, theirs].map(|array| Vec::from_iter(array.elements()));
    let mut moved = moved_items(Change::new(&base_items[..], &their_items[..]), |it| it.is_blank());
    // A list that changes in both length and contents may be a map with another width.
    let mut pairs = base_items.iter().zip(&their_items);
    if base.sizes().len() == 1
        && base_items.len() != their_items.len()
        && moved.is_empty()
        && let Some(first) = pairs.position(|(base, theirs)| base != theirs)
    {
        moved.extend(first..base_items.len());
    }
    if moved.iter().any(|&index| has_game_changed(heaps, edited, index..index + 1)) {
        return Err(Clash::Renumbered(Part::Variable(name.clone())));
    }

    let [base_rows, their_rows] =
        [&base_items, &their_items].map(|it| Vec::from_iter(it.chunks(row_length(base).max(1))));
    let is_blank = |row: &&[Held]| row.iter().all(|item| item.is_blank());
    let moved_rows = moved_items(Change::new(&base_rows[..], &their_rows[..]), is_blank);
    for (other_name, other) in all {
        let column = heaps.in_base(other.base);
        let length = row_length(column);
        let is_changed =
            |row: &usize| has_game_changed(heaps, *other, row * length..(row + 1) * length);
        if moved_rows.iter().any(is_changed)
            && (column.sizes()[0] == base.sizes()[0] || are_columns(name, other_name))
        {
            return Err(Clash::Renumbered(Part::Variable(other_name.clone())));
        }
    }
    Ok(())
}

fn row_length(array: Held) -> usize {
    array.sizes()[1..].iter().map(|&size| size as usize).product()
}

fn has_game_changed(heaps: &Heaps, arrays: Arrays, mut indices: Range<usize>) -> bool {
    let base = heaps.in_base(arrays.base);
    let ours = heaps.in_ours(arrays.ours);
    indices.any(|index| ours.element(index) != base.element(index))
}

fn merge_elements(heaps: &mut Heaps, arrays: Arrays) -> Result<Effect, Clash> {
    let base = heaps.in_base(arrays.base);
    let theirs = heaps.in_theirs(arrays.theirs);
    let ours = heaps.in_ours(arrays.ours);
    let mut effect = Effect::default();
    if base.sizes() != theirs.sizes() {
        let can_resize = ours.sizes() == base.sizes()
            && (theirs.sizes().len() == base.sizes().len() || ours == base);
        if ours != theirs && effect.take_if(can_resize) {
            resize(heaps, arrays, &mut effect)?;
        }
        return Ok(effect);
    }
    // PUSH and POP leave the other elements in their places, but SHIFT and UNSHIFT do not.
    let is_aligned = ours.sizes() == base.sizes()
        || ours.sizes().len() == 1 && ours.elements().zip(base.elements()).all(|(a, b)| a == b);
    if !is_aligned {
        effect.has_kept = true;
        return Ok(effect);
    }
    let count = ours.elements().len();
    for (index, (base, theirs)) in base.elements().zip(theirs.elements()).enumerate().take(count) {
        let ours = heaps.ours.array(arrays.ours).items()[index];
        let versions = Versions { base: Some(base.value), theirs: theirs.value, ours };
        if let Some(item) = heaps.merge(versions, false, &mut effect)? {
            heaps.ours.store(arrays.ours, index, item);
        }
    }
    Ok(effect)
}

/// Gives our array their sizes and elements. What the game has changed stays at its subscripts.
fn resize(heaps: &mut Heaps, arrays: Arrays, effect: &mut Effect) -> Result<(), Clash> {
    let base = heaps.in_base(arrays.base);
    let theirs = heaps.in_theirs(arrays.theirs);
    let mut items = Vec::new();
    for (index, their_item) in theirs.elements().enumerate() {
        let old_index = index_under(base.sizes(), index, theirs.sizes());
        let base_item = old_index.map(|old| base.heap.array(base.value).items()[old]);
        let our_item = old_index.map(|old| heaps.ours.array(arrays.ours).items()[old]);
        match our_item.filter(|&item| !heaps.is_as_in_base(heaps.in_ours(item), base_item)) {
            Some(item) => {
                effect.has_kept |= !heaps.is_as_in_base(their_item, base_item);
                items.push(heaps.ours.retain(item));
            }
            None => items.push(heaps.copy(their_item.value)?),
        }
    }
    heaps.ours.reshape(arrays.ours, theirs.sizes()).map_err(|_| Clash::OutOfMemory)?;
    for (index, item) in items.into_iter().enumerate() {
        heaps.ours.store(arrays.ours, index, item);
    }
    Ok(())
}

/// The index, in an array of `sizes`, of the subscripts that `index` has in one of `other_sizes`.
fn index_under(sizes: &[u32], mut index: usize, other_sizes: &[u32]) -> Option<usize> {
    if sizes.len() != other_sizes.len() {
        return None;
    }
    let mut found = 0;
    let mut stride = 1;
    for (&size, &other_size) in sizes.iter().zip(other_sizes).rev() {
        let subscript = index % other_size as usize;
        if subscript >= size as usize {
            return None;
        }
        found += subscript * stride;
        stride *= size as usize;
        index /= other_size as usize;
    }
    Some(found)
}

impl Partners {
    fn of(&self, base: Value) -> Option<Arrays> {
        Some(Arrays { base, theirs: *self.theirs.get(&base)?, ours: *self.ours.get(&base)? })
    }

    /// The array that a variable is to hold instead, if the edit makes it hold another one.
    /// The caller holds the result.
    pub fn rebind(
        &self,
        heaps: &mut Heaps,
        binding: &Binding,
        effect: &mut Effect,
    ) -> Result<Option<Value>, Clash> {
        let Versions { base, theirs, ours } = binding.values;
        if base.is_some_and(|base| self.theirs.get(&base) == Some(&theirs)) {
            return Ok(None);
        }
        let base_of_theirs = self.theirs.iter().find(|&(_, &partner)| partner == theirs);
        let existing = base_of_theirs.and_then(|(base, _)| self.ours.get(base)).copied();
        if existing == Some(ours) {
            return Ok(None);
        }
        let holds_same_array = base.is_some_and(|base| self.ours.get(&base) == Some(&ours));
        let is_untouched = heaps.is_as_in_base(heaps.in_ours(ours), base)
            || holds_same_array && existing.is_some();
        if !effect.take_if(is_untouched || binding.is_overridden) {
            return Ok(None);
        }
        match existing {
            Some(array) => Ok(Some(heaps.ours.retain(array))),
            None => heaps.copy(theirs).map(Some),
        }
    }
}
