//! Merges arrays. Several variables may share one, so each array is merged once and in place.

use foldhash::{HashMap, HashSet};

use super::Binding;
use super::values::{Heaps, Held, Versions};
use crate::basic::value::Value;
use crate::merge::{Change, Clash, Effect, Part, Report, find_shift};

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
    report: &mut Report,
) -> Result<Partners, Clash> {
    let partners = Partners {
        theirs: pair(heaps, bindings, |versions| heaps.in_theirs(versions.theirs)),
        ours: pair(heaps, bindings, |versions| heaps.in_ours(versions.ours)),
    };
    let mut seen = HashSet::default();
    let mut changed = Vec::new();
    for binding in bindings {
        if let Some(arrays) = binding.values.base.and_then(|base| partners.of(base))
            && seen.insert(arrays.base)
            && heaps.in_base(arrays.base) != heaps.in_theirs(arrays.theirs)
        {
            changed.push((Part::Variable(binding.name.name.clone()), arrays));
        }
    }
    check_numbering(heaps, &changed)?;
    for (part, arrays) in changed {
        let effect = merge_elements(heaps, arrays)?;
        report.add(part, effect);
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

/// Refuses an edit that inserts or removes a record in a table that is kept as parallel arrays,
/// if the game has changed the records that move. Its changes would end up in other records.
fn check_numbering(heaps: &Heaps, changed: &[(Part, Arrays)]) -> Result<(), Clash> {
    let mut shifted: HashMap<isize, Vec<(&Part, bool)>> = HashMap::default();
    for (part, arrays) in changed {
        let base = Vec::from_iter(heaps.in_base(arrays.base).elements());
        let theirs = Vec::from_iter(heaps.in_theirs(arrays.theirs).elements());
        let Some((first, distance)) = find_shift(Change::new(&base[..], &theirs[..])) else {
            continue;
        };
        let ours = heaps.in_ours(arrays.ours).elements();
        let is_in_use = !ours.skip(first).eq(base.into_iter().skip(first));
        let group = shifted.entry(distance).or_default();
        group.push((part, is_in_use));
        if let Some((part, _)) = group.iter().find(|(_, is_in_use)| *is_in_use)
            && group.len() > 1
        {
            return Err(Clash::Renumbered((*part).clone()));
        }
    }
    Ok(())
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
