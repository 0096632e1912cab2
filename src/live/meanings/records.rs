//! Numbers that pick a record or count records, such as TARGET in `X[TARGET]`.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::basic::tree::{Expr, Name, Program};
use crate::basic::{SLOTS, Vm};
use crate::live::text::roles::is_stepped;
use crate::live::text::sources::{Role, Source, Tracer};
use crate::live::text::subscripts::{Access, accesses};
use crate::live::text::variables::Variable;
use crate::merge::{Change, Clash, MovedRows, Part, Report, Table};

/// `live` is the game before the merge that made `report`.
pub fn check(set_up: Change<Vm>, live: &Vm, report: &Report) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let (Some(old), Some(new)) = (live.program(slot), set_up.theirs.program(slot)) else {
            continue;
        };
        let check = Check { slot, set_up, live, new, tracer: OnceCell::new() };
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
    tracer: OnceCell<Tracer<'a>>,
}

impl<'a> Check<'a> {
    fn all(&self, changed: &[Table], moved: &[MovedRows]) -> Result<(), Clash> {
        let accesses = accesses(self.new);
        self.counts(&accesses, changed)?;
        for moved in moved {
            for access in accesses.iter().filter(|it| it.table == moved.table) {
                self.subscripts(access, moved)?;
            }
        }
        Ok(())
    }

    fn sources(&self, access: &Access<'a>, subscript: &'a Expr) -> Vec<Source> {
        self.tracer.get_or_init(|| Tracer::new(self.new)).sources(access.place, subscript)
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
    fn counts(&self, accesses: &[Access<'a>], changed: &[Table]) -> Result<(), Clash> {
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
        let of_changed = accesses.iter().filter(|it| changed.contains(&it.table));
        let rows = of_changed.filter_map(|it| Some((it, it.subscripts.first()?)));
        let mut all = rows.flat_map(|(access, row)| self.sources(access, row));
        match all.find(|it| it.role == Role::Limit && contested.contains(&it.variable)) {
            Some(count) => Err(Clash::CountChanged(self.name(count.variable))),
            None => Ok(()),
        }
    }

    /// Refuses to move a record whose number the game holds.
    fn subscripts(&self, access: &Access<'a>, moved: &MovedRows) -> Result<(), Clash> {
        let held_for = |subscript| {
            let mut held = self.sources(access, subscript);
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
