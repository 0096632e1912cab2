//! What a program notes about its sprites in arrays, as in `HP[S]`. If sprites get other numbers,
//! the notes must go with them.

use foldhash::HashSet;

use super::table_rows::MovedTable;
use crate::basic::tree::{Name, Program};
use crate::basic::{SLOTS, VariableName, Vm};
use crate::chips::sprites::SPRITE_COUNT;
use crate::live::text::roles::bit_numbers;
use crate::live::text::subscripts::{Access, accesses, tables};
use crate::live::text::variables::{Variable, number_of};
use crate::machine::Machine;
use crate::merge::{Change, Clash, MovedRows, Part, Renumbering, Report, Table};

/// Moves the notes of both `game` and `base`. Refuses if the game may have notes that stay behind.
pub fn follow(
    renumbering: &Renumbering,
    theirs: &Machine,
    base: &mut Vm,
    game: &mut Vm,
    report: &mut Report,
) -> Result<(), Clash> {
    let Renumbering { numbers, retired, taken, .. } = renumbering;
    let refusal = Err(Clash::Renumbered(Part::Sprite(numbers[0])));
    // Each screen numbers its own sprites, and the text does not say which of them an array is about.
    let screens = theirs.hardware.video.screens.iter();
    let screens = screens.filter(|screen| numbers.iter().any(|&it| screen.sprites.is_used(it)));
    let is_screen_known = screens.count() == 1;

    let mut columns = Vec::new();
    let mut has_no_notes = true;
    for slot in 0..SLOTS {
        let Some(program) = theirs.vm.program(slot) else { continue };
        let search =
            Search { slot, program, renumbering, set_up: Change::new(base, &theirs.vm), game };
        let Some(found) = search.columns(is_screen_known) else { return refusal };
        columns.extend(found);
        has_no_notes &= !search.may_have_any_notes();
    }
    // A game that has hidden, cleared or remade a sprite has most likely noted that somewhere.
    let noted: HashSet<usize> = columns.iter().flat_map(|it| game.changed_rows(base, it)).collect();
    let is_settled = |number| noted.contains(number) || has_no_notes && taken.contains(number);
    if !retired.iter().all(is_settled) {
        return refusal;
    }
    let rows = numbers.clone();
    report.moved.push(MovedRows { table: Table::Sprites, rows, is_reordering: false });
    MovedTable { columns, renumbering: renumbering.clone() }.follow(&theirs.vm, base, game, report)
}

/// Looks for the notes in one slot.
struct Search<'a> {
    slot: usize,
    program: &'a Program,
    renumbering: &'a Renumbering,
    set_up: Change<'a, Vm>,
    game: &'a Vm,
}

impl Search<'_> {
    fn globals(&self) -> impl Iterator<Item = VariableName> {
        let names = self.program.globals.variables.iter().map(|it| it.name.clone());
        names.map(|name| VariableName { slot: self.slot, routine: None, name })
    }

    /// Whether the game may have noted anything about the sprites: in an array or a string, or in a
    /// flag for a sprite whose number is written out.
    fn may_have_any_notes(&self) -> bool {
        let has_changed =
            |it: VariableName| self.game.items_in(&it) != self.set_up.base.items_in(&it);
        let is_written_out = |access: &Access| {
            let number = access.subscripts.first().and_then(number_of);
            access.table == Table::Sprites
                && number.is_some_and(|it| self.renumbering.numbers.contains(&(it as usize)))
        };
        self.globals().any(has_changed) || accesses(self.program).iter().any(is_written_out)
    }

    /// Whether the program keeps a bit for each sprite, as with `GOT=GOT OR 1<<S`.
    fn has_bit_for_each_sprite(&self, accesses: &[Access]) -> bool {
        let bit_numbers = bit_numbers(self.program);
        let of_sprites = accesses.iter().filter(|it| it.table == Table::Sprites);
        let mut numbers =
            of_sprites.filter_map(|it| Some(Variable::new(it.place.0, it.row_variable()?)));
        numbers.any(|it| bit_numbers.contains(&it))
    }

    /// The arrays whose rows are to move with the sprites. `None` if the game has changed another
    /// array that may be about those sprites.
    fn columns(&self, is_screen_known: bool) -> Option<Vec<VariableName>> {
        let Change { base, theirs } = self.set_up;
        let Renumbering { numbers, is_in_play, .. } = self.renumbering;
        let accesses = accesses(self.program);
        if *is_in_play && self.has_bit_for_each_sprite(&accesses) {
            return None;
        }
        let by_sprite = arrays_with_sprites(&accesses, |it| Some((it.scope, it.row_variable()?)));
        let near_sprites = arrays_with_sprites(&accesses, |it| Some(it.scope));

        let (columns, others): (Vec<_>, Vec<_>) = self.globals().partition(|it| {
            is_screen_known
                && by_sprite.contains(&it.name)
                && [theirs, self.game].iter().all(|vm| vm.has_same_columns(base, it))
                && self.game.row_count(it) == base.row_count(it)
                && base.row_count(it).max(theirs.row_count(it)) > numbers.last().copied()
        });

        let tables = tables(self.program);
        let is_beside = |array: &VariableName, column: &VariableName| {
            base.row_count(array) == base.row_count(column)
                || tables.iter().any(|it| it.contains(&array.name) && it.contains(&column.name))
        };
        let may_have_notes = |array: &VariableName| {
            let changed = self.game.changed_rows(base, array);
            let is_near = *is_in_play && near_sprites.contains(&array.name);
            if changed.iter().any(|row| numbers.contains(row)) {
                is_near
                    || by_sprite.contains(&array.name)
                    || columns.iter().any(|column| is_beside(array, column))
            } else {
                // In an array of another length, there is no telling which row goes with which sprite.
                is_near && !changed.is_empty() && base.row_count(array) != Some(SPRITE_COUNT)
            }
        };
        (!others.iter().any(may_have_notes)).then_some(columns)
    }
}

/// The arrays with an access that has the same key as some command on a sprite.
pub(super) fn arrays_with_sprites<K: Eq + std::hash::Hash>(
    accesses: &[Access],
    key: impl Fn(&Access) -> Option<K>,
) -> HashSet<Name> {
    let of_sprites = accesses.iter().filter(|it| it.table == Table::Sprites);
    let keys: HashSet<K> = of_sprites.filter_map(&key).collect();
    let alike = accesses.iter().filter(|it| key(it).is_some_and(|key| keys.contains(&key)));
    let name = |access: &Access| match &access.table {
        Table::Array(name) => Some(name.clone()),
        Table::Sprites => None,
    };
    alike.filter_map(name).collect()
}
