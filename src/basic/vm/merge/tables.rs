//! Arrays that are the columns of one table. A row of a table is one record, such as an enemy, and
//! a merge must not make one record out of two.

use std::ops::Range;

use foldhash::HashMap;

use super::Rules;
use super::arrays::Arrays;
use super::values::{Heaps, Held};
use crate::basic::tree::Name;
use crate::merge::{Change, Clash, MovedRows, Part, Report, Table, is_reordering, moved_items};

/// Telling whether edited rows have stayed in place may take this many comparisons of rows.
const MOST_COMPARISONS: usize = 1 << 20;

/// What becomes of a row as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resolution {
    KeepOurs,
    TakeTheirs,
}

/// What is to be done with an edited array.
pub(super) enum Plan {
    /// The edit's subscripts may mean nothing in the array that the game has now.
    Keep,
    /// It is merged element by element, apart from these rows, which are kept or taken whole.
    Merge { whole_rows: HashMap<usize, Resolution> },
}

/// The arrays that all three machines have, by name.
pub(super) struct Columns<'a> {
    pub heaps: &'a Heaps<'a>,
    pub all: &'a [(Name, Arrays)],
    pub rules: &'a dyn Rules,
}

impl Columns<'_> {
    pub fn plan(&self, name: &Name, edited: Arrays, report: &mut Report) -> Result<Plan, Clash> {
        self.check_numbering(name, edited, report)?;
        let base = self.heaps.in_base(edited.base);
        let theirs = self.heaps.in_theirs(edited.theirs);
        let ours = self.heaps.in_ours(edited.ours);
        let mut table = self.beside(name, Some(base), theirs);
        if base.sizes() != theirs.sizes() {
            self.check_lengths(name, &table)?;
            // A queue that has moved on, such as a snake, has no place for set-up's new elements.
            if ours != base && !ours.has_grown_from(base) && self.rules.is_queue(name) {
                return Ok(Plan::Keep);
            }
            if ours.has_grown_from(base) {
                let table = Table::Array(name.clone());
                let rows = Vec::from_iter(base.row_count()..ours.row_count());
                report.moved.push(MovedRows { table, rows, is_reordering: false });
            }
            return Ok(Plan::Merge { whole_rows: HashMap::default() });
        }
        table.push(edited);
        let is_exchanged = edited.ours != edited.base && self.rules.may_exchange(name);
        if is_exchanged || ours.sizes()[1..] != base.sizes()[1..] {
            return Ok(Plan::Keep);
        }
        let rows = (0..base.row_count()).filter(|&row| !base.has_same_row(theirs, row));
        let rows = Vec::from_iter(rows);
        let disturbed = self.disturbed_rows(&table, base.row_count());
        if !disturbed.is_empty() && rows.len().saturating_mul(base.row_count()) > MOST_COMPARISONS {
            return Ok(Plan::Keep);
        }
        let resolve = |row: usize| {
            if may_be_displaced(base, row, &disturbed) && !self.is_known_in_place(&table, row) {
                Some(Resolution::KeepOurs)
            } else {
                self.resolve_row(&table, row)
            }
        };
        let whole_rows = rows.into_iter().filter_map(|row| Some((row, resolve(row)?))).collect();
        Ok(Plan::Merge { whole_rows })
    }

    /// Refuses a new column for a table to which the game has added rows, or from which it has taken some.
    pub fn check_new(&self, name: &Name, theirs: Held) -> Result<(), Clash> {
        self.check_lengths(name, &self.beside(name, None, theirs))
    }

    /// The other columns of an array's table.
    fn beside(&self, name: &Name, base: Option<Held>, theirs: Held) -> Vec<Arrays> {
        let is_beside = |(other_name, other): &&(Name, Arrays)| {
            let has_as_many_rows = self.heaps.in_theirs(other.theirs).row_count()
                == theirs.row_count()
                || base.map(Held::row_count) == Some(self.in_base(other).row_count());
            other_name != name && has_as_many_rows && self.rules.are_columns(name, other_name)
        };
        self.all.iter().filter(is_beside).map(|&(_, arrays)| arrays).collect()
    }

    fn check_lengths(&self, name: &Name, others: &[Arrays]) -> Result<(), Clash> {
        let is_resized_by_game = |it: &Arrays| self.in_ours(it).sizes() != self.in_base(it).sizes();
        if others.iter().any(is_resized_by_game) {
            return Err(Clash::CountChanged(name.clone()));
        }
        Ok(())
    }

    /// The rows that the game has changed, if it may have done so by moving rows about.
    fn disturbed_rows(&self, table: &[Arrays], row_count: usize) -> Vec<usize> {
        let is_changed = |&row: &usize| {
            table.iter().any(|it| !self.in_ours(it).has_same_row(self.in_base(it), row))
        };
        let may_have_moved = |(name, it): &(Name, Arrays)| {
            let (ours, base) = (self.in_ours(it), self.in_base(it));
            let is_rebuilt = ours.sizes() != base.sizes() && !ours.has_grown_from(base);
            table.contains(it) && ours != base && (is_rebuilt || self.rules.may_move_rows(name))
        };
        if self.all.iter().any(may_have_moved) {
            (0..row_count).filter(is_changed).collect()
        } else {
            Vec::new()
        }
    }

    /// Whether a row still has, in some column, a value that set-up gave to no other row.
    fn is_known_in_place(&self, table: &[Arrays], row: usize) -> bool {
        table.iter().any(|column| {
            let base = self.in_base(column);
            let is_twin = |other: usize| other != row && base.row(other).eq(base.row(row));
            self.in_ours(column).has_same_row(base, row) && !(0..base.row_count()).any(is_twin)
        })
    }

    fn in_base(&self, arrays: &Arrays) -> Held<'_> {
        self.heaps.in_base(arrays.base)
    }

    fn in_ours(&self, arrays: &Arrays) -> Held<'_> {
        self.heaps.in_ours(arrays.ours)
    }

    /// A record that the edit removes goes wholly. One that it adds gives way to one of the game's.
    /// One that it changes takes all of the change or none.
    fn resolve_row(&self, table: &[Arrays], row: usize) -> Option<Resolution> {
        if table.len() == 1 {
            return None;
        }
        let is_blank = |array: Held| array.row(row).all(Held::is_blank);
        if table.iter().all(|it| is_blank(self.heaps.in_theirs(it.theirs))) {
            return Some(Resolution::TakeTheirs);
        }
        let is_added = table.iter().all(|it| is_blank(self.in_base(it)));
        let is_in_use = !table.iter().all(|it| is_blank(self.in_ours(it)));
        let is_contested = table.iter().any(|column| self.is_contested(column, row));
        (is_added && is_in_use || is_contested).then_some(Resolution::KeepOurs)
    }

    /// Whether the edit and the game have given different new values to one field of a record. A row
    /// of a map is no record.
    fn is_contested(&self, column: &Arrays, row: usize) -> bool {
        let (base, ours) = (self.in_base(column), self.in_ours(column));
        let theirs = self.heaps.in_theirs(column.theirs);
        let pairs = [(base, ours), (base, theirs), (ours, theirs)];
        base.row_length() == 1 && pairs.into_iter().all(|(a, b)| !a.has_same_row(b, row))
    }

    /// Refuses an edit that moves elements of an array, if the game has changed them, or the same rows
    /// of another column of its table. Arrays that have equally many rows are taken for such columns.
    fn check_numbering(
        &self,
        name: &Name,
        edited: Arrays,
        report: &mut Report,
    ) -> Result<(), Clash> {
        let base = self.heaps.in_base(edited.base);
        let theirs = self.heaps.in_theirs(edited.theirs);
        // With rows of another length, elements keep their subscripts and not their indices.
        if base.sizes()[1..] != theirs.sizes()[1..] {
            return Ok(());
        }
        let [base_items, their_items] = [base, theirs].map(|it| Vec::from_iter(it.elements()));
        let items = Change::new(&base_items[..], &their_items[..]);
        let mut moved = moved_items(items, |it| it.is_blank());
        // A list that changes in both length and contents may be a map with another width.
        let mut pairs = base_items.iter().zip(&their_items);
        if base.sizes().len() == 1
            && base_items.len() != their_items.len()
            && moved.is_empty()
            && let Some(first) = pairs.position(|(base, theirs)| base != theirs)
        {
            moved.extend(first..base_items.len());
        }
        if moved.iter().any(|&index| self.has_game_changed(edited, index..index + 1)) {
            return Err(Clash::Renumbered(Part::Variable(name.clone())));
        }

        let [base_rows, their_rows] = [&base_items, &their_items]
            .map(|it| Vec::from_iter(it.chunks(base.row_length().max(1))));
        let is_blank = |row: &&[Held]| row.iter().all(|item| item.is_blank());
        let rows = moved_items(Change::new(&base_rows[..], &their_rows[..]), is_blank);
        for (other_name, other) in self.all {
            let column = self.heaps.in_base(other.base);
            if rows.iter().any(|&row| self.has_game_changed(*other, column.indices(row)))
                && (column.row_count() == base.row_count()
                    || self.rules.are_columns(name, other_name))
            {
                return Err(Clash::Renumbered(Part::Variable(other_name.clone())));
            }
        }
        if !rows.is_empty() {
            let table = Table::Array(name.clone());
            let is_reordering = is_reordering(Change::new(&base_rows[..], &their_rows[..]), &rows);
            report.moved.push(MovedRows { table, rows, is_reordering });
        }
        Ok(())
    }

    fn has_game_changed(&self, arrays: Arrays, mut indices: Range<usize>) -> bool {
        let base = self.heaps.in_base(arrays.base);
        let ours = self.heaps.in_ours(arrays.ours);
        indices.any(|index| ours.element(index) != base.element(index))
    }
}

/// Whether a row, or another with the same value in this column, is among the disturbed ones. The
/// empty cells of a board are all alike, but they are no records that could move.
fn may_be_displaced(column: Held, row: usize, disturbed: &[usize]) -> bool {
    let is_blank = column.row(row).all(Held::is_blank);
    let is_twin = |other: usize| !is_blank && column.row(other).eq(column.row(row));
    disturbed.iter().any(|&other| other == row || is_twin(other))
}
