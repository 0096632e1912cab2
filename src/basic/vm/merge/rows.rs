//! Compares and moves the rows of an array that a variable holds.

use foldhash::HashSet;

use super::VariableName;
use super::values::{Heaps, Held};
use crate::basic::vm::Vm;
use crate::merge::{Change, Clash, Renumbering};

impl Vm {
    fn array_in(&self, variable: &VariableName) -> Option<Held<'_>> {
        let value = self.value_of(variable).filter(|value| value.is_array())?;
        Some(Held { heap: self.heap(), value })
    }

    pub fn row_count(&self, variable: &VariableName) -> Option<usize> {
        self.array_in(variable).map(Held::row_count)
    }

    /// Whether a variable holds an array of one dimension.
    pub fn is_flat(&self, variable: &VariableName) -> bool {
        self.array_in(variable).is_some_and(|array| array.sizes().len() == 1)
    }

    /// Whether a variable holds an array of the same type in both, with rows of the same sizes.
    pub fn has_same_columns(&self, other: &Vm, variable: &VariableName) -> bool {
        let both = self.array_in(variable).zip(other.array_in(variable));
        both.is_some_and(|(a, b)| a.value.ty() == b.value.ty() && a.sizes()[1..] == b.sizes()[1..])
    }

    /// The rows of an array in `base` that this VM has changed.
    pub fn changed_rows(&self, base: &Vm, variable: &VariableName) -> Vec<usize> {
        let Some((ours, base)) = self.array_in(variable).zip(base.array_in(variable)) else {
            return Vec::new();
        };
        (0..base.row_count()).filter(|&row| !ours.has_same_row(base, row)).collect()
    }

    /// Where a table's rows are in `theirs`, if that only has rows inserted, or only has rows deleted,
    /// and there is no doubt which.
    pub fn find_moved_rows(&self, theirs: &Vm, columns: &[VariableName]) -> Option<Renumbering> {
        let records = [self, theirs].map(|vm| vm.records(columns));
        let [Some(old), Some(new)] = &records else { return None };
        let mut moves: Vec<(usize, usize)> = if old.len() < new.len() {
            only_places_in(new, old)?.into_iter().enumerate().collect()
        } else {
            only_places_in(old, new)?.into_iter().zip(0..).collect()
        };
        let unmoved = moves.iter().take_while(|(from, to)| from == to).count();
        moves.drain(..unmoved);
        let numbers = Vec::from_iter(unmoved..old.len().max(new.len()));
        Some(Renumbering { moves, numbers, ..Renumbering::default() })
    }

    /// The rows of a table, each with its items from every column.
    fn records(&self, columns: &[VariableName]) -> Option<Vec<Vec<Held<'_>>>> {
        let arrays: Vec<Held> =
            columns.iter().map(|it| self.array_in(it)).collect::<Option<_>>()?;
        let record = |row| arrays.iter().flat_map(|array| array.row(row)).collect();
        Some((0..arrays.first()?.row_count()).map(record).collect())
    }

    /// Moves rows as their records have moved, and gives each array as many rows as it has in
    /// `theirs`. The rows to which nothing moves get what they have there.
    pub fn renumber_rows(
        &mut self,
        arrays: &[VariableName],
        renumbering: &Renumbering,
        theirs: &Vm,
    ) -> Result<(), Clash> {
        let mut seen = HashSet::default();
        for variable in arrays {
            let Some((ours, new)) = self.value_of(variable).zip(theirs.array_in(variable)) else {
                continue;
            };
            if !seen.insert(ours) {
                continue;
            }
            let old_items = self.heap().array(ours).items().to_vec();
            let mut heaps = Heaps::new(&mut self.memory.heap, Change::new(new.heap, new.heap));
            let mut items = Vec::new();
            for row in 0..new.row_count() {
                let has_stayed = renumbering.numbers.binary_search(&row).is_err();
                let origin = if has_stayed { Some(row) } else { renumbering.origin(row) };
                let old_cells = origin.and_then(|it| old_items.get(new.indices(it)));
                for (cell, new_item) in new.row(row).enumerate() {
                    items.push(match old_cells {
                        Some(cells) => heaps.ours.retain(cells[cell]),
                        None => heaps.copy(new_item.value)?,
                    });
                }
            }
            heaps.refill(ours, new.sizes(), items)?;
        }
        Ok(())
    }
}

/// The indices in `whole` of the items of `part`, if they stand there in order in only one way.
fn only_places_in<T: PartialEq>(whole: &[T], part: &[T]) -> Option<Vec<usize>> {
    let [mut forwards, mut backwards] = [0..whole.len(), 0..whole.len()];
    let earliest = part.iter().map(|item| forwards.find(|&at| whole[at] == *item));
    let earliest: Vec<usize> = earliest.collect::<Option<_>>()?;
    let latest = part.iter().rev().map(|item| backwards.rfind(|&at| whole[at] == *item));
    latest.eq(earliest.iter().rev().copied().map(Some)).then_some(earliest)
}
