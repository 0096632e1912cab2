//! Finds the parts of an edit that look like set-up, but that only play has used. They count from
//! the next time that they run, and the user is told so.

use std::ops::Range;

use super::Refusal;
use super::matching::Matching;
use super::matching::diff::changed_part;
use super::revision::Revisions;
use super::text::flow::{action_in, location_of, with_callees};
use super::text::structure::{branch_around, starts_section};
use super::text::variables::{Variable, assigned, statements};
use crate::basic::tree::{Action, Program, Term};
use crate::basic::{DataCursor, Location, Moves, Region, Vm};
use crate::merge::Part;

/// An edited line in a branch that alone gives a variable its value, and has given it the old one.
pub fn assignment(merged: &Vm, changed: &[Part], revisions: &Revisions) -> Option<Location> {
    for (slot, revision) in revisions.each() {
        let program = &revision.matching.new;
        for added in &revision.changes.assignments {
            let (index, at) = added.place;
            let name = &added.variable;
            let routine = &program.routines[index];
            let Action::Assign(target, value) = &routine.body[at].kind else { continue };
            let Some(variable) = Variable::behind(index, target) else { continue };
            let has_old_value = !changed.contains(&Part::Variable(name.name.clone()))
                && merged.numbers_in(name).is_some_and(|live| live != [0.0]);
            // Most subroutines run in every pass, and work their values out anew each time.
            let is_seldom_run = branch_around(routine, at, 0).is_some_and(|branch| {
                matches!(value.kind, Term::Constant(_)) || !starts_section(routine, branch.start)
            });
            let all = statements(program).flat_map(|((index, _), it)| assigned(index, it));
            if has_old_value && is_seldom_run && all.filter(|&other| other == variable).count() == 1
            {
                return Some(location_of(program, slot, added.place));
            }
        }
    }
    None
}

/// Whether the edit changes DATA that the game has read under its present label, other than the
/// items that set-up has read again. It is refused if that would leave a table half old.
pub fn data(
    position: DataCursor,
    read_again: &[Range<usize>],
    present_loop: Option<&Region>,
    revisions: &Revisions,
) -> Result<bool, Refusal> {
    let Some(matching) = revisions.matching(position.slot) else { return Ok(false) };
    let Matching { old, new, .. } = matching;
    let end = position.index.min(old.data.len());
    let start = label_before(old, end);
    let Some(new_items) = new.data.get(matching.datum(start)..matching.datum(end)) else {
        return Ok(false);
    };
    let changed = changed_part(&old.data[start..end], new_items);
    let mut items = start + changed.old.start..start + changed.old.end.max(changed.old.start + 1);
    let is_read_again = |item: usize| read_again.iter().any(|range| range.contains(&item));
    if changed.is_same || start == end || items.clone().all(is_read_again) {
        return Ok(false);
    }
    let next =
        |program: &Program, from: usize| program.data[from..label_after(program, from)].to_vec();
    let takes_some = items.any(is_read_again) || next(old, end) != next(new, matching.datum(end));
    let table_read = present_loop.filter(|it| takes_some && it.slot == position.slot);
    match table_read.and_then(|region| read_into_array(new, region)) {
        Some(place) => Err(Refusal::TableHalfRead(place)),
        None => Ok(true),
    }
}

fn label_data(program: &Program) -> impl Iterator<Item = usize> {
    program.routines.iter().flat_map(|routine| routine.labels.values()).map(|label| label.datum)
}

/// The first item under the label of the item before `position`.
pub fn label_before(program: &Program, position: usize) -> usize {
    label_data(program).filter(|&datum| datum < position).max().unwrap_or(0)
}

fn label_after(program: &Program, position: usize) -> usize {
    label_data(program).filter(|&datum| datum >= position).min().unwrap_or(program.data.len())
}

fn read_into_array(program: &Program, region: &Region) -> Option<Location> {
    let places = with_callees(program, region.routine, region.statements.clone()).into_iter();
    let reads = places.filter(|&place| {
        matches!(action_in(program, place),
            Action::Read(targets) if targets.iter().any(|it| matches!(it.kind, Term::Index(_))))
    });
    Some(location_of(program, region.slot, reads.min()?))
}
