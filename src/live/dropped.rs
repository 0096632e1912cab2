//! Keeps the counts that an edit takes out of the text, so that a line can be commented out and in
//! again without losing the score.

use super::revision::Revisions;
use super::text::flow::{count_of, fingerprint};
use super::text::variables::{Variable, assigned, statements, steps};
use crate::basic::{VariableName, Vm};
use crate::merge::{Effect, Part, Report};

/// No more are kept, since every snapshot holds them.
const MOST_DROPPED: usize = 64;

#[derive(Clone)]
pub struct DroppedCount {
    variable: VariableName,
    number: f64,
    /// That of a statement which counted it. Without that statement, the name may have another use.
    fingerprint: u64,
}

/// Gives `merged` those of the `earlier` counts that the edit brings back. Returns the rest, with the
/// counts of `game` that it drops.
pub fn follow(
    earlier: &[DroppedCount],
    game: &Vm,
    merged: &mut Vm,
    revisions: &Revisions,
    report: &mut Report,
) -> Vec<DroppedCount> {
    let mut dropped = Vec::new();
    for count in earlier {
        let Some(numbers) = merged.numbers_in(&count.variable) else {
            dropped.push(count.clone());
            continue;
        };
        let program = merged.program(count.variable.slot);
        if numbers == [0.0] && program.is_some_and(|it| count_of(it, count.fingerprint) > 0) {
            merged.replace_number(&count.variable, 0, count.number);
            let part = Part::Variable(count.variable.name.clone());
            report.add(part, Effect { has_changed: true, has_kept: false });
        }
    }
    for (slot, revision) in revisions.each() {
        let (old, new) = (&revision.matching.old, &revision.matching.new);
        if old.globals.by_name.keys().all(|name| new.globals.by_name.contains_key(name)) {
            continue;
        }
        for (place @ (routine, _), action) in statements(old) {
            let is_dropped_count = |&it: &Variable| {
                matches!(it, Variable::Global(_))
                    && !new.globals.by_name.contains_key(&it.declaration(old).name)
                    && steps(routine, action, it)
            };
            for variable in assigned(routine, action).filter(is_dropped_count) {
                let variable = variable.name(old, slot);
                if let Some(&[number]) = game.numbers_in(&variable).as_deref() {
                    dropped.push(DroppedCount {
                        variable,
                        number,
                        fingerprint: fingerprint(old, place),
                    });
                }
            }
        }
    }
    dropped.split_off(dropped.len().saturating_sub(MOST_DROPPED))
}
