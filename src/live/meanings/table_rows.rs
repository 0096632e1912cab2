//! Parallel arrays with one row for each record, as in `DIM X[N],Y[N]`. If an edit inserts or
//! deletes records, what the game has done to the others must go with them to their new rows.

use std::collections::BTreeMap;

use super::sprite_notes::arrays_with_sprites;
use crate::basic::{Rules, SLOTS, VariableName, Vm};
use crate::live::text::subscripts::accesses;
use crate::merge::{Change, Clash, Effect, MovedRows, Part, Renumbering, Report, Table};

/// In a longer table, following each row would take too long.
const MOST_ROWS: usize = 4096;

/// Some arrays, and how their rows have moved.
pub struct MovedTable {
    pub columns: Vec<VariableName>,
    pub renumbering: Renumbering,
}

impl MovedTable {
    /// Moves the rows of both `game` and `base`, so that the rest of the edit can be merged.
    pub fn follow(
        self,
        theirs: &Vm,
        base: &mut Vm,
        game: &mut Vm,
        report: &mut Report,
    ) -> Result<(), Clash> {
        let MovedTable { columns, renumbering } = self;
        game.renumber_rows(&columns, &renumbering, theirs)?;
        base.renumber_rows(&columns, &renumbering, theirs)?;
        for VariableName { name, .. } in columns {
            let (table, rows) = (Table::Array(name.clone()), renumbering.numbers.clone());
            report.moved.push(MovedRows { table, rows, is_reordering: false });
            report.add(Part::Variable(name), Effect { has_changed: true, has_kept: false });
        }
        Ok(())
    }
}

/// The tables in which the game has changed rows that move, if it is certain where those go.
pub fn moved_tables(set_up: Change<Vm>, game: &Vm, rules: &dyn Rules) -> Vec<MovedTable> {
    let Change { base, theirs } = set_up;
    let mut found = Vec::new();
    for slot in 0..SLOTS {
        let Some(program) = theirs.program(slot) else { continue };
        let names = program.globals.variables.iter().map(|it| it.name.clone());
        let globals = Vec::from_iter(names.map(|name| VariableName { slot, routine: None, name }));

        // Arrays that grow or shrink together are taken for the columns of one table.
        let mut tables: BTreeMap<_, Vec<VariableName>> = BTreeMap::new();
        for array in &globals {
            if let (Some(before), Some(after)) = (base.row_count(array), theirs.row_count(array))
                && before != after
                && before.max(after) <= MOST_ROWS
            {
                tables.entry((before, after)).or_default().push(array.clone());
            }
        }
        for ((row_count, _), columns) in tables {
            let is_in_order = |it: &VariableName| {
                [theirs, game].iter().all(|vm| vm.has_same_columns(base, it))
                    && base.is_flat(it)
                    && game.row_count(it) == Some(row_count)
                    && !rules.is_reserved(it)
                    && !rules.may_move_rows(&it.name)
                    && !rules.may_exchange(&it.name)
                    && !rules.is_queue(&it.name)
            };
            if columns.len() < 2 || !columns.iter().all(is_in_order) {
                continue;
            }
            let Some(renumbering) = base.find_moved_rows(theirs, &columns) else { continue };
            let is_in_play = |array: &VariableName| {
                game.changed_rows(base, array).iter().any(|row| renumbering.numbers.contains(row))
            };
            let stays_behind = |array: &VariableName| {
                !columns.contains(array)
                    && (base.row_count(array) == Some(row_count)
                        || columns.iter().any(|it| rules.are_columns(&it.name, &array.name)))
                    && is_in_play(array)
            };
            // Sprites that go with these rows would stay behind too.
            let near_sprites = arrays_with_sprites(&accesses(program), |it| Some(it.scope));
            if columns.iter().any(is_in_play)
                && !columns.iter().any(|it| near_sprites.contains(&it.name))
                && !globals.iter().any(stays_behind)
            {
                found.push(MovedTable { columns, renumbering });
            }
        }
    }
    found
}
