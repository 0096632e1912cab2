//! Numbers that a constant names.
//!
//! Most constants are quantities, such as a speed. Some are *codes*: `OVER` in `STATE=OVER` names a
//! state, and `W` in `MAP[Y*W+X]` lays an array out. A value that the game has stored under an old
//! code would mean something else under the new one.

use std::rc::Rc;

use foldhash::HashSet;

use crate::basic::tree::{Name, Program};
use crate::basic::{SLOTS, Source, Vm};
use crate::live::text::constants::{Constant, Holder, Stride, Uses};
use crate::live::text::flow::{pending_in, still_reachable};
use crate::live::text::variables::Variable;
use crate::merge::{Clash, Part, Report};

/// The uses of each program that has been met, since one edit makes many merges.
#[derive(Clone, Default)]
pub struct Codes(Vec<(Rc<Source>, Rc<Uses>)>);

impl Codes {
    /// `live` is the game before a merge, `merged` is the game after it, and `base` is the old set-up.
    pub fn check(
        &mut self,
        base: &Vm,
        live: &Vm,
        merged: &Vm,
        report: &Report,
    ) -> Result<(), Clash> {
        for slot in 0..SLOTS {
            if let (Some(old), Some(new)) = (live.program(slot), merged.program(slot)) {
                let uses = self.uses_in(new);
                let check = Check { slot, base, live, merged, report, old, new, uses };
                check.states()?;
                check.layouts()?;
            }
        }
        Ok(())
    }

    fn uses_in(&mut self, program: &Program) -> Rc<Uses> {
        if let Some((_, uses)) = self.0.iter().find(|(it, _)| Rc::ptr_eq(it, &program.source)) {
            return uses.clone();
        }
        let uses = Rc::new(Uses::of(program));
        self.0.push((program.source.clone(), uses.clone()));
        uses
    }
}

/// One slot of one merge.
struct Check<'a> {
    slot: usize,
    base: &'a Vm,
    live: &'a Vm,
    merged: &'a Vm,
    report: &'a Report,
    old: &'a Program,
    new: &'a Program,
    uses: Rc<Uses>,
}

impl Check<'_> {
    fn name(&self, variable: Variable) -> &Name {
        &variable.declaration(self.new).name
    }

    fn numbers(&self, vm: &Vm, variable: Variable) -> Vec<f64> {
        vm.numbers_in(&variable.name(self.new, self.slot)).unwrap_or_default()
    }

    fn is_changed(&self, variable: Variable) -> bool {
        self.report.changed.contains(&Part::Variable(self.name(variable).clone()))
    }

    /// The old and new values of a constant that the merge has changed.
    fn change_of(&self, constant: Constant) -> Option<[f64; 2]> {
        if !self.is_changed(constant) {
            return None;
        }
        let [old, new] = [self.live, self.merged].map(|vm| self.numbers(vm, constant));
        let (&[old], &[new]) = (&old[..], &new[..]) else { return None };
        (old != new).then_some([old, new])
    }

    /// A constant names a state or a kind if something is tested for it, and for others like it.
    fn states(&self) -> Result<(), Clash> {
        let is_family = |holder: &Holder, tags: &HashSet<Constant>| {
            tags.len() > 1 && self.uses.tested.contains(holder)
        };
        let families = self.uses.tags.iter().filter(|(holder, tags)| is_family(holder, tags));
        let mut codes = Vec::from_iter(families.flat_map(|(_, tags)| tags).copied());
        codes.sort_unstable();
        codes.dedup();
        for code in codes {
            if let Some([old, _]) = self.change_of(code)
                && (self.is_held(code, old) || self.escapes_in_play(code))
            {
                return Err(Clash::CodeInUse(self.name(code).clone()));
            }
        }
        Ok(())
    }

    /// Whether the game itself has put a code's old value where the code belongs.
    fn is_held(&self, code: Constant, old: f64) -> bool {
        self.uses.tags.iter().filter(|(_, tags)| tags.contains(&code)).any(|(holder, _)| {
            let Holder::Variable(variable) = *holder else { return false };
            let [base, live] = [self.base, self.live].map(|vm| self.numbers(vm, variable));
            live.iter().enumerate().any(|(at, value)| *value == old && base.get(at) != Some(value))
        })
    }

    fn escapes_in_play(&self, code: Constant) -> bool {
        let reachable = still_reachable(self.new, &pending_in(self.merged, self.slot));
        self.uses.escapes.iter().any(|(other, place)| *other == code && reachable.contains(place))
    }

    fn layouts(&self) -> Result<(), Clash> {
        let has_changed = |constant: Constant| self.change_of(constant).is_some();
        if let Some(&field) = self.uses.sprite_fields.iter().find(|&&it| has_changed(it)) {
            return Err(Clash::CodeInUse(self.name(field).clone()));
        }
        let mut arrays = Vec::from_iter(&self.uses.strides);
        arrays.sort_unstable_by_key(|&(&array, _)| array);
        for (&array, strides) in arrays {
            let is_laid_out_anew = self.uses.fields[&array].iter().copied().any(has_changed)
                || strides.iter().filter_map(Stride::constant).any(has_changed)
                || self.is_changed(array) && self.has_other_width(array, strides);
            if is_laid_out_anew && self.numbers(self.base, array) != self.numbers(self.live, array)
            {
                return Err(Clash::Renumbered(Part::Variable(self.name(array).clone())));
            }
        }
        Ok(())
    }

    /// Whether a flat array that has another size now has rows of another length.
    fn has_other_width(&self, array: Variable, strides: &[Stride]) -> bool {
        let lengths = [self.live, self.merged].map(|vm| self.numbers(vm, array).len() as f64);
        let name = array.name(self.new, self.slot);
        if lengths[0] == lengths[1] || !self.live.is_flat(&name) {
            return false;
        }
        if strides.is_empty() {
            // The subscripts may be worked out elsewhere, with a width that divides the length.
            let divides = |(width, length): (f64, f64)| {
                1.0 < width && width < length && length % width == 0.0
            };
            let mut changes = self.uses.widths.iter().filter_map(|&it| self.change_of(it));
            return changes.any(|widths| widths.into_iter().zip(lengths).all(divides));
        }
        let mut old_arrays = Uses::of(self.old).strides.into_iter();
        let old_array = old_arrays.find(|(it, _)| it.name(self.old, self.slot) == name);
        let is_gone = |old: &Stride| old.constant().is_none() && !strides.contains(old);
        old_array.is_some_and(|(_, old_strides)| old_strides.iter().any(is_gone))
    }
}
