//! Finds the READ position in edited DATA.

use std::ops::Range;

use super::diff::hunk_of;
use crate::basic::tree::{Label, Name, Program};

/// The position stays under its label, after the item that was read last.
pub fn new_position(old: &Program, new: &Program, position: usize) -> usize {
    let (old_block, new_block) = blocks(old, new, position);
    let offset = position - old_block.start;
    if offset == 0 || old_block.len() == new_block.len() {
        return new_block.start + offset;
    }
    let hunk = hunk_of(&old.data[old_block], &new.data[new_block.clone()], offset - 1);
    new_block.start + (hunk.new.start + offset - hunk.old.start).min(hunk.new.end)
}

/// The DATA around a position in each version: from a label that both have, to the next such label.
fn blocks(old: &Program, new: &Program, position: usize) -> (Range<usize>, Range<usize>) {
    let mut shared = Vec::new();
    for routine in &old.routines {
        for (name, label) in &routine.labels {
            if let Some(twin) = find_label(new, routine.name.as_ref(), name) {
                let offset_in_text = routine.body[label.statement].at;
                shared.push((offset_in_text, label.datum, twin.datum));
            }
        }
    }
    let above = shared.iter().filter(|&&(_, datum, _)| datum <= position).max();
    let (old_start, new_start) = above.map_or((0, 0), |&(_, old, new)| (old, new));
    let old_end = shared.iter().map(|&(_, datum, _)| datum).filter(|&at| at > old_start).min();
    let new_end = shared.iter().map(|&(_, _, datum)| datum).filter(|&at| at > new_start).min();
    (old_start..old_end.unwrap_or(old.data.len()), new_start..new_end.unwrap_or(new.data.len()))
}

fn find_label(program: &Program, routine: Option<&Name>, name: &Name) -> Option<Label> {
    let index = super::find_routine(program, routine)?;
    program.routines[index].labels.get(name).copied()
}
