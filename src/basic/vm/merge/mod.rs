//! Merges a change to set-up into the variables, which are paired by name.

mod arrays;
mod rows;
mod sharing;
mod tables;
mod values;

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use self::values::{Heaps, Held, Versions};
use super::relocate::fits;
use super::{Link, Vm};
use crate::basic::error::Outcome;
use crate::basic::names::{DataCursor, SLOTS};
use crate::basic::operators::convert;
use crate::basic::tree::{Name, Routine, Scope};
use crate::basic::value::{Type, Value};
use crate::merge::{Change, Clash, Effect, Part, Report};

/// A variable, by the names that it has in every version of a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariableName {
    pub slot: usize,
    /// The DEF that it is local to.
    pub routine: Option<Name>,
    pub name: Name,
}

/// What a merge needs to know of how a program uses its variables.
pub trait Rules {
    /// Whether a variable keeps the game's value, even if the game has not changed it.
    fn is_reserved(&self, variable: &VariableName) -> bool;
    /// Whether a variable takes its new value, even if the game has changed it.
    fn is_overridden(&self, variable: &VariableName) -> bool;
    /// Whether the program can move an array's rows to other subscripts, as SORT does.
    fn may_move_rows(&self, name: &Name) -> bool;
    /// Whether the program takes elements off an array's ends, or puts them in front.
    fn is_queue(&self, name: &Name) -> bool;
    /// Whether the program can exchange a variable's array for another's, as SWAP does.
    fn may_exchange(&self, name: &Name) -> bool;
    /// Whether two arrays are columns of one table.
    fn are_columns(&self, a: &Name, b: &Name) -> bool;
}

/// One of our variables, with its value in each version.
struct Binding {
    name: VariableName,
    home: Home,
    declared: Type,
    values: Versions,
}

#[derive(Clone, Copy)]
enum Home {
    Global(usize),
    Stack(usize),
}

/// One pending call of a routine.
struct Call<'a> {
    /// How many frames lie beneath it.
    depth: usize,
    slot: usize,
    routine: &'a Routine,
    /// Where its locals are on the stack.
    locals: Range<usize>,
}

impl Call<'_> {
    fn is_of_same_routine(&self, other: &Call) -> bool {
        self.slot == other.slot && self.routine.name == other.routine.name
    }
}

impl Vm {
    /// Merges the variables. This VM and theirs run the new text, and the base runs the old.
    /// After a clash, this VM is fit only to be dropped.
    pub fn merge(
        &mut self,
        change: Change<Vm>,
        rules: &dyn Rules,
        report: &mut Report,
    ) -> Result<(), Clash> {
        let mut bindings = self.bindings(change);
        bindings.retain(|binding| !rules.is_reserved(&binding.name));

        let mut heaps = Heaps::new(&mut self.memory.heap, change.of(|vm| &vm.memory.heap));
        let arrays = arrays::merge_contents(&mut heaps, &bindings, rules, report)?;
        let mut new_values = Vec::new();
        for binding in &bindings {
            let mut effect = Effect::default();
            let new_value = if binding.values.has_array() {
                arrays.rebind(&mut heaps, binding, rules, &mut effect)?
            } else {
                heaps.merge(binding.values, || rules.is_overridden(&binding.name), &mut effect)?
            };
            let new_value = match new_value {
                None => sharing::unshare(&mut heaps, binding, &mut effect)?,
                taken => taken,
            };
            new_values.extend(new_value.map(|value| (binding, value)));
            report.add(Part::Variable(binding.name.name.clone()), effect);
        }

        let mut has_other_types = false;
        for (binding, value) in new_values {
            has_other_types |= self.rebind(binding, value);
        }
        if has_other_types {
            self.recompile().map_err(|_| Clash::Types)?;
        }
        Ok(())
    }

    /// Gives the variables that an edit has moved into or out of a pending DEF the values that they
    /// have in `old`, which is this VM on the old text.
    pub fn carry_between_scopes(&mut self, old: &Vm) -> Result<(), Clash> {
        let [mut gone, mut added] = [old, &*self].map(|vm| vm.bindings(Change::new(vm, vm)));
        let [old_names, new_names] =
            [&gone, &added].map(|all| HashSet::from_iter(all.iter().map(|it| it.name.clone())));
        gone.retain(|it| !new_names.contains(&it.name));
        added.retain(|it| !old_names.contains(&it.name) && it.declared != Type::Unknown);
        for binding in &added {
            let is_it = |it: &&Binding| {
                it.name.slot == binding.name.slot
                    && it.name.name == binding.name.name
                    && it.values.ours.ty() == binding.declared
            };
            if let Some(before) = gone.iter().find(is_it) {
                let old_heaps = Change::new(old.heap(), old.heap());
                let value =
                    Heaps::new(&mut self.memory.heap, old_heaps).copy(before.values.ours)?;
                self.rebind(binding, value);
            }
        }
        Ok(())
    }

    /// The variables whose values differ from those of the same name in `base`.
    pub fn differences_from(&self, base: &Vm) -> HashSet<VariableName> {
        let bindings = self.bindings(Change::new(base, self));
        let differs = |binding: &Binding| {
            let ours = Held { heap: self.heap(), value: binding.values.ours };
            let before = binding.values.base.map(|value| Held { heap: base.heap(), value });
            before.map_or(!ours.is_blank(), |before| before != ours)
        };
        bindings.into_iter().filter(differs).map(|binding| binding.name).collect()
    }

    /// Gives a numeric global a number, as an assignment does.
    pub fn assign_global(&mut self, slot: usize, index: usize, number: Value) -> Outcome {
        let ty = self.code.program(slot).globals.variables[index].ty;
        self.memory.globals[slot][index] = convert(number, ty)?;
        Ok(())
    }

    /// What a global or a pending call's local holds, if that is a number or an array of numbers.
    pub fn numbers_in(&self, variable: &VariableName) -> Option<Vec<f64>> {
        let value = self.value_of(variable)?;
        match value.ty() {
            Type::IntArray | Type::RealArray => Some(self.heap().array(value).numbers().collect()),
            _ => Some(vec![value.to_real()?]),
        }
    }

    /// The numbers of an array, or the characters of a string or of an array of strings.
    pub fn items_in(&self, variable: &VariableName) -> Vec<f64> {
        let heap = self.heap();
        let characters = |text: Value| heap.text(text).iter().map(|&unit| f64::from(unit));
        match self.value_of(variable) {
            Some(text) if text.is_text() => characters(text).collect(),
            Some(array) if array.ty() == Type::TextArray => {
                let texts = heap.array(array).items().iter().filter(|item| item.is_text());
                texts.flat_map(|&text| characters(text)).collect()
            }
            Some(array) if array.is_array() => heap.array(array).numbers().collect(),
            _ => Vec::new(),
        }
    }

    /// The sizes of an array, or the length of a string.
    pub fn sizes_of(&self, variable: &VariableName) -> Vec<usize> {
        match self.value_of(variable) {
            Some(text) if text.is_text() => vec![self.heap().len(text)],
            Some(array) if array.is_array() => {
                self.heap().array(array).sizes().iter().map(|&size| size as usize).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Replaces one of the numbers that [`numbers_in`](Self::numbers_in) gives for a global.
    pub fn replace_number(&mut self, global: &VariableName, index: usize, number: f64) {
        let Some(value) = self.value_of(global) else { return };
        if value.is_array() {
            let ty = self.heap().array(value).items()[index].ty();
            self.memory.heap.store(value, index, Value::number_as(ty, number));
        } else {
            let place = self.code.program(global.slot).globals.by_name[&global.name];
            self.memory.globals[global.slot][place] = Value::number_as(value.ty(), number);
        }
    }

    fn value_of(&self, variable: &VariableName) -> Option<Value> {
        let VariableName { slot, routine, name } = variable;
        let variables = if routine.is_some() {
            let mut calls = self.calls().into_iter();
            let call = calls.find(|call| call.slot == *slot && call.routine.name == *routine)?;
            Variables { scope: &call.routine.locals, values: &self.memory.stack[call.locals] }
        } else {
            Variables { scope: &self.program(*slot)?.globals, values: &self.memory.globals[*slot] }
        };
        variables.find(name)
    }

    /// Gives a variable a value that the caller holds. Returns whether compiled code may have
    /// relied on a type that the variable no longer has.
    fn rebind(&mut self, binding: &Binding, value: Value) -> bool {
        let place = match binding.home {
            Home::Global(index) => &mut self.memory.globals[binding.name.slot][index],
            Home::Stack(index) => &mut self.memory.stack[index],
        };
        let old = std::mem::replace(place, value);
        self.memory.heap.release(old);
        if !fits(value, binding.declared) {
            Rc::make_mut(&mut self.code).arrays_keep_types = false;
            return true;
        }
        binding.declared == Type::Unknown && old.ty() != value.ty()
    }

    fn bindings(&self, change: Change<Vm>) -> Vec<Binding> {
        let mut bindings = self.global_bindings(change);
        bindings.extend(self.local_bindings(change));
        bindings
    }

    fn global_bindings(&self, change: Change<Vm>) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for slot in 0..SLOTS {
            let Some(program) = self.program(slot) else { continue };
            let file = &program.source.files()[0].name;
            let Some(theirs) = change.theirs.globals_of(slot, file) else { continue };
            let base = change.base.globals_of(slot, file);
            for (index, variable) in program.globals.variables.iter().enumerate() {
                let Some(their_value) = theirs.find(&variable.name) else { continue };
                bindings.push(Binding {
                    name: VariableName { slot, routine: None, name: variable.name.clone() },
                    home: Home::Global(index),
                    declared: variable.ty,
                    values: Versions {
                        base: base.and_then(|base| base.find(&variable.name)),
                        theirs: their_value,
                        ours: self.memory.globals[slot][index],
                    },
                });
            }
        }
        bindings
    }

    /// A slot's globals, if its program comes from this file.
    fn globals_of(&self, slot: usize, file: &str) -> Option<Variables<'_>> {
        let program = self.program(slot).filter(|it| it.source.files()[0].name == file)?;
        Some(Variables { scope: &program.globals, values: &self.memory.globals[slot] })
    }

    /// The locals of the calls that were pending at the end of set-up, and still are.
    fn local_bindings(&self, change: Change<Vm>) -> Vec<Binding> {
        let our_stack = self.stack();
        let their_stack = change.theirs.stack();
        let mut bindings = Vec::new();
        let calls = self.calls().into_iter().zip(change.theirs.calls()).zip(change.base.calls());
        for ((ours, theirs), base) in calls {
            let has_same_callers = our_stack[..ours.depth] == their_stack[..theirs.depth];
            if !has_same_callers
                || !ours.is_of_same_routine(&theirs)
                || !ours.is_of_same_routine(&base)
            {
                break;
            }
            let base_locals = Variables {
                scope: &base.routine.locals,
                values: &change.base.memory.stack[base.locals],
            };
            let their_values = &change.theirs.memory.stack[theirs.locals];
            let locals = ours.routine.locals.variables.iter().zip(ours.locals).zip(their_values);
            for (number, ((variable, index), &their_value)) in locals.enumerate() {
                let is_by_position =
                    base.routine.locals.has_renamed_parameters(&ours.routine.locals);
                let base_value = if variable.ty == Type::Unknown && is_by_position {
                    base_locals.values.get(number).copied()
                } else {
                    base_locals.find(&variable.name)
                };
                let routine = ours.routine.name.clone();
                let our_value = self.memory.stack[index];
                bindings.push(Binding {
                    name: VariableName { slot: ours.slot, routine, name: variable.name.clone() },
                    home: Home::Stack(index),
                    declared: variable.ty,
                    values: Versions { base: base_value, theirs: their_value, ours: our_value },
                });
            }
        }
        bindings
    }

    /// The program's pending calls, outermost first. GOSUBs within a routine belong to its call.
    fn calls(&self) -> Vec<Call<'_>> {
        let mut calls = Vec::new();
        let mut depth = 0;
        let mut stack_start = 0;
        for (index, frame) in self.memory.frames[..self.program_depth()].iter().enumerate() {
            if frame.link != Link::Gosub {
                let function = self.code.function(frame.variant);
                let locals = stack_start..stack_start + function.locals.len();
                calls.push(Call {
                    depth,
                    slot: function.id.slot,
                    routine: &function.routine,
                    locals,
                });
                depth = index + 1;
            }
            stack_start += frame.saved as usize;
        }
        calls
    }

    pub fn read_position(&self) -> DataCursor {
        self.memory.read_position
    }

    pub fn set_read_position(&mut self, position: DataCursor) {
        self.memory.read_position = position;
    }

    /// Merges the READ position. The base's has been moved to the new text.
    pub fn merge_read_position(&mut self, change: Change<DataCursor>, report: &mut Report) {
        let mut effect = Effect::default();
        effect.merge(&mut self.memory.read_position, change);
        // A game that has read on has lost nothing that is worth telling.
        effect.has_kept = false;
        report.add(Part::Settings, effect);
    }
}

#[derive(Clone, Copy)]
struct Variables<'a> {
    scope: &'a Scope,
    values: &'a [Value],
}

impl Variables<'_> {
    fn find(&self, name: &str) -> Option<Value> {
        self.values.get(*self.scope.by_name.get(name)?).copied()
    }
}
