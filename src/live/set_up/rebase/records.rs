//! Keeps a game on its present record, where it READs a table one record at a time, as a quiz does.

use std::ops::Range;

use foldhash::HashMap;

use super::Rebased;
use super::start::NewStart;
use crate::basic::tree::{Action, Program, Statement};
use crate::basic::{Coverage, DataCursor, Moves};
use crate::live::Refusal;
use crate::live::matching::Matching;
use crate::live::revision::{Revision, Revisions};
use crate::live::set_up::regions::location;
use crate::live::text::flow::{Place, action_in, condition, fingerprint};
use crate::live::text::variables::{Variable, assigned, mentioned, number_of, statements};
use crate::live::unreached::label_before;
use crate::merge::Part;

impl Rebased {
    /// Has a stretch that reads on in a table read the record that it did, wherever the edit has moved
    /// that. This is refused if the game's count of the records would no longer fit.
    pub(super) fn stay_on_record(
        &mut self,
        start: &mut NewStart,
        revisions: &Revisions,
    ) -> Result<(), Refusal> {
        let stretch = start.base;
        let [first, end] =
            [&stretch.start, &stretch.end].map(|it| it.machine.vm.read_position().index);
        let position = start.machine.vm.read_position();
        let Some(revision) = &revisions.0[position.slot] else { return Ok(()) };
        if first >= end || stretch.has_run(|action| matches!(action, Action::Restore(_))) {
            return Ok(());
        }
        let moved = moved_record(revision, &stretch.coverage, first..end, position.index);
        let has_shifted = moved.is_some() || has_other_offset(&revision.matching, first);
        if has_shifted && changes_count(revision, start) {
            return Err(Refusal::RecordsMiscounted(location(&stretch.start.machine.vm)));
        }
        if let Some(index) = moved {
            self.has_passed_data |= index > position.index;
            start.machine.vm.set_read_position(DataCursor { index, ..position });
        }
        Ok(())
    }
}

/// The new place of the `items` that a run has read, if they are one record, and the new run would
/// read another from `position`.
fn moved_record(
    revision: &Revision,
    coverage: &Coverage,
    items: Range<usize>,
    position: usize,
) -> Option<usize> {
    let Matching { old, new, .. } = &revision.matching;
    let record = old.data.get(items.clone())?;
    let is_read = |&place: &Place| matches!(action_in(new, place), Action::Read(_));
    if revision.changes.written.iter().any(is_read) || record_length(old, coverage) != record.len()
    {
        return None;
    }
    let index = revision.matching.datum(items.end).checked_sub(record.len())?;
    let is_there_still = new.data.get(position..position + record.len()) == Some(record);
    let has_moved_by_records =
        index != position && index.abs_diff(position).is_multiple_of(record.len());
    (has_moved_by_records && !is_there_still).then_some(index)
}

/// Whether the edit has added or removed items between a READ position and its label.
fn has_other_offset(matching: &Matching, position: usize) -> bool {
    let moved = matching.datum(position);
    position - label_before(&matching.old, position) != moved - label_before(&matching.new, moved)
}

/// Whether the edit changes a FOR or a test, or a number in one that the stretch does not give anew.
fn changes_count(revision: &Revision, start: &NewStart) -> bool {
    let program = &revision.matching.new;
    let has_run = |place: Place| start.base.coverage.may_contain(fingerprint(program, place));
    let run = statements(program).filter(|&(place, _)| has_run(place));
    let given = Vec::from_iter(run.flat_map(|((routine, _), action)| assigned(routine, action)));
    let is_changed = |variable: Variable| {
        let declaration = variable.declaration(program);
        declaration.ty.is_number()
            && start.changed.contains(&Part::Variable(declaration.name.clone()))
            && !given.contains(&variable)
    };
    statements(program).any(|(place, action)| {
        let is_test = matches!(action, Action::For(..)) || condition(action).is_some();
        is_test
            && (revision.changes.written.contains(&place)
                || mentioned(place.0, action.expressions()).any(is_changed))
    })
}

/// How many items these statements read, if only FORs with written limits repeat them. A list that
/// gives its own length, or that ends in a mark, has more.
fn record_length(program: &Program, coverage: &Coverage) -> usize {
    let has_run = |statement: &Statement| coverage.may_contain(statement.fingerprint);
    // A coverage does not tell two statements with the same text apart.
    let mut lengths = HashMap::default();
    for routine in &program.routines {
        let mut passes = 1;
        for statement in routine.body.iter().filter(|it| has_run(it)) {
            match &statement.kind {
                Action::For(head, start, _) => {
                    let ends = number_of(start).zip(number_of(&head.limit));
                    passes = ends.map_or(1, |(start, limit)| (limit - start + 1.0) as usize);
                }
                Action::Next(..) => passes = 1,
                Action::Read(targets) => {
                    lengths.insert(statement.fingerprint, targets.len().saturating_mul(passes));
                }
                _ => {}
            }
        }
    }
    lengths.into_values().fold(0, usize::saturating_add)
}
