//! Refuses an edit that changes what the numbers in the game's state mean.
//!
//! Most constants are quantities, such as a speed. Some are *codes*: `OVER` in `STATE=OVER` names a
//! state, and `W` in `MAP[Y*W+X]` lays an array out. A value that the game has stored under an old
//! code would mean something else under the new one.

use std::rc::Rc;

use foldhash::HashSet;

use super::text::constants::{Constant, Holder, Stride, Uses};
use super::text::flow::still_reachable;
use super::text::variables::Variable;
use crate::basic::tree::{Name, Program};
use crate::basic::{SLOTS, Source, Vm};
use crate::merge::{Clash, Part, Report};

/// The uses of each program that has been met, since one edit makes many merges.
#[derive(Default)]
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
    fn name(&self, global: usize) -> &Name {
        &self.new.globals.variables[global].name
    }

    fn numbers(&self, vm: &Vm, name: &str) -> Vec<f64> {
        vm.numbers_in(self.slot, name).unwrap_or_default()
    }

    fn is_changed(&self, global: usize) -> bool {
        self.report.changed.contains(&Part::Variable(self.name(global).clone()))
    }

    /// The old and new values of a constant that the merge has changed.
    fn change_of(&self, constant: Constant) -> Option<[f64; 2]> {
        let name = self.is_changed(constant).then(|| self.name(constant))?;
        match [self.live, self.merged]
            .map(|vm| self.numbers(vm, name))
            .each_ref()
            .map(Vec::as_slice)
        {
            [&[old], &[new]] => Some([old, new]),
            _ => None,
        }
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
            let Holder::Variable(Variable::Global(global)) = *holder else { return false };
            let [base, live] = [self.base, self.live].map(|vm| self.numbers(vm, self.name(global)));
            live.iter().enumerate().any(|(at, value)| *value == old && base.get(at) != Some(value))
        })
    }

    fn escapes_in_play(&self, code: Constant) -> bool {
        let in_slot = self.merged.stack().into_iter().filter(|id| id.slot == self.slot);
        let pending = Vec::from_iter(in_slot.map(|id| (id.routine, id.statement)));
        let reachable = still_reachable(self.new, &pending);
        self.uses.escapes.iter().any(|(other, place)| *other == code && reachable.contains(place))
    }

    fn layouts(&self) -> Result<(), Clash> {
        if let Some(&field) =
            self.uses.sprite_fields.iter().find(|&&it| self.change_of(it).is_some())
        {
            return Err(Clash::CodeInUse(self.name(field).clone()));
        }
        for array in 0..self.new.globals.variables.len() {
            let mut fields = self.uses.fields.get(&array).into_iter().flatten();
            let is_laid_out_anew = fields.any(|&field| self.change_of(field).is_some())
                || self.is_changed(array) && self.has_other_strides(array)
                || self
                    .strides(array)
                    .any(|it| matches!(it, Stride::Constant(it) if self.change_of(it).is_some()));
            let name = self.name(array);
            if is_laid_out_anew && self.numbers(self.base, name) != self.numbers(self.live, name) {
                return Err(Clash::Renumbered(Part::Variable(name.clone())));
            }
        }
        Ok(())
    }

    fn strides(&self, array: usize) -> impl Iterator<Item = Stride> {
        self.uses.strides.get(&array).into_iter().flatten().copied()
    }

    /// Whether an array that has another size now has rows of another length.
    fn has_other_strides(&self, array: usize) -> bool {
        let name = self.name(array);
        let lengths = [self.live, self.merged].map(|vm| self.numbers(vm, name).len() as f64);
        if lengths[0] == lengths[1] {
            return false;
        }
        if self.strides(array).next().is_none() {
            // The subscripts may be worked out elsewhere, with a width that divides the length.
            let divides = |(width, length): (f64, f64)| {
                1.0 < width && width < length && length % width == 0.0
            };
            let mut changes = self.uses.factors.iter().filter_map(|&it| self.change_of(it));
            return changes.any(|widths| widths.into_iter().zip(lengths).all(divides));
        }
        let old_uses = Uses::of(self.old);
        let old_strides =
            self.old.globals.by_name.get(name).and_then(|it| old_uses.strides.get(it));
        old_strides.into_iter().flatten().any(|stride| {
            let is_same = |other| matches!((*stride, other), (Stride::Literal(a), Stride::Literal(b)) if a == b);
            matches!(stride, Stride::Literal(_)) && !self.strides(array).any(is_same)
        })
    }
}
