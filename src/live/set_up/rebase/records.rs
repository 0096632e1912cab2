//! Keeps a game on its present record, where it READs a table one record at a time, as a quiz does.

use foldhash::HashMap;

use crate::basic::tree::{Action, Program, Statement};
use crate::basic::{Coverage, DataCursor, Moves};
use crate::live::revision::Revisions;
use crate::live::set_up::observation::Observation;
use crate::live::text::variables::number_of;

/// The new place of the one record that a stretch has read, if the edit has only added or removed
/// others, and the stretch would read one of those from `position`.
pub fn moved_record(
    stretch: &Observation,
    revisions: &Revisions,
    position: DataCursor,
) -> Option<DataCursor> {
    let [first, end] = [&stretch.start, &stretch.end].map(|it| it.machine.vm.read_position().index);
    let revision = revisions.0[position.slot].as_ref().filter(|it| it.changes.parts.is_empty())?;
    let (old, new) = (&revision.matching.old, &revision.matching.new);
    let record = old.data.get(first..end).filter(|it| !it.is_empty())?;
    let has_restored = stretch.has_run(|action| matches!(action, Action::Restore(_)));
    if has_restored || record_length(old, &stretch.coverage) != record.len() {
        return None;
    }
    let is_at = |index: usize| new.data.get(index..index + record.len()) == Some(record);
    let index = revision.matching.datum(end).checked_sub(record.len())?;
    let has_moved_by_records = index.abs_diff(position.index).is_multiple_of(record.len());
    let has_moved = !is_at(position.index) && is_at(index) && has_moved_by_records;
    has_moved.then_some(DataCursor { index, ..position })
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
