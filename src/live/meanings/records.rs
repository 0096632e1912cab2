//! Numbers that pick a record or count records, such as TARGET in `X[TARGET]`.

use foldhash::HashSet;

use crate::basic::tree::{Name, Program};
use crate::basic::{SLOTS, Vm};
use crate::live::text::subscripts::{Access, Role, Source, accesses, sources};
use crate::live::text::variables::{Variable, is_stepped};
use crate::merge::{Change, Clash, MovedRows, Part, Report, Table};

/// `live` is the game before the merge that made `report`.
pub fn check(set_up: Change<Vm>, live: &Vm, report: &Report) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let (Some(old), Some(new)) = (live.program(slot), set_up.theirs.program(slot)) else {
            continue;
        };
        let check = Check { slot, set_up, live, new };
        let mut tables = Vec::new();
        for part in &report.changed {
            let Part::Variable(name) = part else { continue };
            match [old, new].map(|program| is_array(program, name)) {
                [Some(true), Some(true)] => tables.push(Table::Array(name.clone())),
                [Some(before), Some(after)] if before != after => check.reshaped(name)?,
                _ => {}
            }
        }
        if !tables.is_empty() || !report.moved.is_empty() {
            check.all(&tables, &report.moved)?;
        }
    }
    Ok(())
}

fn is_array(program: &Program, name: &Name) -> Option<bool> {
    let index = *program.globals.by_name.get(name)?;
    Some(program.globals.variables[index].ty.element().is_some())
}

/// One slot of one merge.
struct Check<'a> {
    slot: usize,
    set_up: Change<'a, Vm>,
    live: &'a Vm,
    new: &'a Program,
}

impl Check<'_> {
    fn all(&self, changed: &[Table], moved: &[MovedRows]) -> Result<(), Clash> {
        let accesses = accesses(self.new);
        self.counts(accesses.iter().filter(|it| changed.contains(&it.table)))?;
        for moved in moved {
            for access in accesses.iter().filter(|it| it.table == moved.table) {
                self.subscripts(access, moved)?;
            }
        }
        Ok(())
    }

    fn name(&self, variable: Variable) -> Name {
        variable.declaration(self.new).name.clone()
    }

    fn global(&self, name: &Name) -> Option<Variable> {
        self.new.globals.by_name.get(name).copied().map(Variable::Global)
    }

    fn numbers(&self, vm: &Vm, variable: Variable) -> Vec<f64> {
        vm.numbers_in(&variable.name(self.new, self.slot)).unwrap_or_default()
    }

    /// The numbers that the game itself has put in a variable, each with its index.
    fn put_by_game(&self, variable: Variable) -> Vec<(usize, f64)> {
        let base = self.numbers(self.set_up.base, variable);
        let live = self.numbers(self.live, variable).into_iter().enumerate();
        live.filter(|(index, number)| base.get(*index) != Some(number)).collect()
    }

    /// A variable that becomes an array, or the reverse, has no place for the game's value.
    fn reshaped(&self, name: &Name) -> Result<(), Clash> {
        match self.global(name) {
            Some(it) if !self.put_by_game(it).is_empty() => Err(Clash::Reshaped(name.clone())),
            _ => Ok(()),
        }
    }

    /// If both the edit and the game have changed how many records a table has, neither count fits it.
    fn counts<'a>(&self, accesses: impl Iterator<Item = &'a Access<'a>>) -> Result<(), Clash> {
        let is_contested = |&variable: &Variable| {
            let Change { base, theirs } = self.set_up;
            variable.declaration(self.new).ty.is_number()
                && self.numbers(base, variable) != self.numbers(theirs, variable)
                && !self.put_by_game(variable).is_empty()
        };
        let globals = (0..self.new.globals.variables.len()).map(Variable::Global);
        let contested: HashSet<Variable> = globals.filter(is_contested).collect();
        if contested.is_empty() {
            return Ok(());
        }
        let rows = accesses.filter_map(|it| Some((it.place, it.subscripts.first()?)));
        let mut all = rows.flat_map(|(place, row)| sources(self.new, place, row));
        match all.find(|it| it.role == Role::Limit && contested.contains(&it.variable)) {
            Some(count) => Err(Clash::CountChanged(self.name(count.variable))),
            None => Ok(()),
        }
    }

    /// Refuses to move a record whose number the game holds.
    fn subscripts(&self, access: &Access, moved: &MovedRows) -> Result<(), Clash> {
        let held_for = |subscript| {
            let mut held = sources(self.new, access.place, subscript);
            held.retain(|it| it.role != Role::Limit && !self.put_by_game(it.variable).is_empty());
            held
        };
        let Some((row, columns)) = access.subscripts.split_first() else { return Ok(()) };
        // Two numbers that pick one element are a place on a map, which no edit of the map moves.
        if columns.iter().any(|column| !held_for(column).is_empty()) {
            return Ok(());
        }
        let held = held_for(row);
        for &Source { variable, role } in &held {
            let picks_moved_row = if role == Role::Subscript {
                let is_moved =
                    |number: f64| number >= 0.0 && moved.rows.contains(&(number as usize));
                self.put_by_game(variable).into_iter().any(|(_, number)| is_moved(number))
            } else {
                held.len() == 1
            };
            // What the game counts up, such as the step of an animation, goes through any order.
            if picks_moved_row && !(moved.is_reordering && is_stepped(self.new, variable)) {
                return Err(Clash::NumberHeld(self.name(variable)));
            }
        }
        Ok(())
    }
}
