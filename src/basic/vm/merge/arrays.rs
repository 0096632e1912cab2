//! Merges arrays. Several variables may share one, so each array is merged once and in place.

use foldhash::{HashMap, HashSet};

use super::tables::{Columns, Plan, Resolution};
use super::values::{Heaps, Held, Versions};
use super::{Binding, Rules};
use crate::basic::value::Value;
use crate::merge::{Clash, Effect, Part, Report};

/// For each of the base's arrays, the same array in their machine and in ours.
pub(super) struct Partners {
    theirs: HashMap<Value, Value>,
    ours: HashMap<Value, Value>,
}

/// One array in the three machines.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Arrays {
    pub base: Value,
    pub theirs: Value,
    pub ours: Value,
}

/// Merges the elements of each array that all three machines have.
pub(super) fn merge_contents(
    heaps: &mut Heaps,
    bindings: &[Binding],
    rules: &dyn Rules,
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
    let columns = Columns { heaps, all: &all, rules };
    for Binding { name, values, .. } in bindings {
        if values.theirs.is_array() && !values.base.is_some_and(Value::is_array) {
            columns.check_new(&name.name, heaps.in_theirs(values.theirs))?;
        }
    }
    let mut plans = Vec::new();
    for (name, arrays) in &all {
        if heaps.in_base(arrays.base) != heaps.in_theirs(arrays.theirs) {
            let plan = columns.plan(name, *arrays, report)?;
            if has_moved_column(heaps, *arrays) {
                return Err(Clash::FieldMoved(Part::Variable(name.clone())));
            }
            plans.push((name, *arrays, plan));
        }
    }
    for (name, arrays, plan) in plans {
        let effect = match plan {
            Plan::Keep => Effect { has_changed: false, has_kept: true },
            Plan::Merge { whole_rows } => merge_elements(heaps, arrays, &whole_rows)?,
        };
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

/// Whether columns have been inserted or removed before an element that the game has changed.
fn has_moved_column(heaps: &Heaps, arrays: Arrays) -> bool {
    let base = heaps.in_base(arrays.base);
    let theirs = heaps.in_theirs(arrays.theirs);
    let ours = heaps.in_ours(arrays.ours);
    let (&[_, _], &[_, _]) = (base.sizes(), theirs.sizes()) else { return false };
    if base.row_length() == theirs.row_length() || base.sizes() != ours.sizes() {
        return false;
    }
    (0..base.row_count().min(theirs.row_count())).any(|row| {
        let [old, new, played] = [base, theirs, ours].map(|it| Vec::from_iter(it.row(row)));
        let kept_at_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let kept_at_end =
            old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let mut moved = kept_at_start.max(old.len() - kept_at_end)..old.len();
        moved.any(|column| played[column] != old[column])
    })
}

fn count_differences(a: Held, b: Held) -> usize {
    let differing = a.elements().zip(b.elements()).filter(|(a, b)| a != b).count();
    differing + a.elements().len().abs_diff(b.elements().len())
}

fn merge_elements(
    heaps: &mut Heaps,
    arrays: Arrays,
    whole_rows: &HashMap<usize, Resolution>,
) -> Result<Effect, Clash> {
    let base = heaps.in_base(arrays.base);
    let theirs = heaps.in_theirs(arrays.theirs);
    let ours = heaps.in_ours(arrays.ours);
    let mut effect = Effect::default();
    if base.sizes() != theirs.sizes() {
        let has_same_rank = theirs.sizes().len() == base.sizes().len();
        let can_resize = ours == base
            || has_same_rank && (ours.sizes() == base.sizes() || ours.has_grown_from(base));
        if ours != theirs && effect.take_if(can_resize) {
            resize(heaps, arrays, &mut effect)?;
        }
        return Ok(effect);
    }
    let row_length = base.row_length();
    for (index, (base, theirs)) in base.elements().zip(theirs.elements()).enumerate() {
        if base == theirs {
            continue;
        }
        let of_row = whole_rows.get(&(index / row_length)).copied();
        let ours = heaps.ours.array(arrays.ours).items().get(index).copied();
        let Some(ours) = ours.filter(|_| of_row != Some(Resolution::KeepOurs)) else {
            effect.has_kept = true;
            continue;
        };
        let versions = Versions { base: Some(base.value), theirs: theirs.value, ours };
        let overrides_game = || of_row == Some(Resolution::TakeTheirs);
        if let Some(item) = heaps.merge(versions, overrides_game, &mut effect)? {
            heaps.ours.store(arrays.ours, index, item);
        }
    }
    Ok(effect)
}

/// Gives our array their sizes and elements. What the game has changed stays at its subscripts, and
/// what it has pushed stays at the end.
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
    let pushed = heaps.ours.array(arrays.ours).items()[base.elements().len()..].to_vec();
    let mut sizes = theirs.sizes().to_vec();
    sizes[0] += pushed.len() as u32;
    items.extend(pushed.into_iter().map(|item| heaps.ours.retain(item)));
    heaps.refill(arrays.ours, &sizes, items)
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
        rules: &dyn Rules,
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
        if !effect.take_if(is_untouched || rules.is_overridden(&binding.name)) {
            return Ok(None);
        }
        match existing {
            Some(array) => Ok(Some(heaps.ours.retain(array))),
            None => heaps.copy(theirs).map(Some),
        }
    }
}
