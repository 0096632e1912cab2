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

    /// Whether a variable holds an array of the same type and sizes in both.
    pub fn has_same_shape(&self, other: &Vm, variable: &VariableName) -> bool {
        let both = self.array_in(variable).zip(other.array_in(variable));
        both.is_some_and(|(a, b)| a.value.ty() == b.value.ty() && a.sizes() == b.sizes())
    }

    /// The rows of an array in `base` that this VM has changed.
    pub fn changed_rows(&self, base: &Vm, variable: &VariableName) -> Vec<usize> {
        let Some((ours, base)) = self.array_in(variable).zip(base.array_in(variable)) else {
            return Vec::new();
        };
        (0..base.row_count()).filter(|&row| !ours.has_same_row(base, row)).collect()
    }

    /// Moves rows as sprites have moved. Those to which nothing moves get what they have in `theirs`,
    /// where each array must have the same shape.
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
            let mut stores = Vec::new();
            for &row in &renumbering.numbers {
                let origin = renumbering.origin(row).map(|it| &old_items[new.indices(it)]);
                for (cell, (index, new_item)) in new.indices(row).zip(new.row(row)).enumerate() {
                    let item = match origin {
                        Some(cells) => heaps.ours.retain(cells[cell]),
                        None => heaps.copy(new_item.value)?,
                    };
                    stores.push((index, item));
                }
            }
            for (index, item) in stores {
                heaps.ours.store(ours, index, item);
            }
        }
        Ok(())
    }
}
