//! Lines up two sequences.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// If the lengths of the two changed parts multiply to more, they count as wholly different.
const LARGEST_DIFF: usize = 16 << 20;

/// A run of the old items, and the run that stands in its place.
pub struct Hunk {
    pub is_same: bool,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// What lies between the common start and the common end of two sequences.
pub fn changed_part<T: PartialEq>(old: &[T], new: &[T]) -> Hunk {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = backwards.take_while(|(a, b)| a == b).count();
    let old = start..old.len() - end;
    let new = start..new.len() - end;
    Hunk { is_same: old.is_empty() && new.is_empty(), old, new }
}

/// The longest unchanged or changed run that holds one of the old items.
pub fn hunk_of<T: Ord + Hash>(old: &[T], new: &[T], index: usize) -> Hunk {
    let changed = changed_part(old, new);
    if index < changed.old.start {
        return Hunk { is_same: true, old: 0..changed.old.start, new: 0..changed.new.start };
    }
    if index >= changed.old.end {
        return Hunk {
            is_same: true,
            old: changed.old.end..old.len(),
            new: changed.new.end..new.len(),
        };
    }
    if changed.old.len() * changed.new.len() > LARGEST_DIFF {
        return changed;
    }
    let (old_start, new_start) = (changed.old.start, changed.new.start);
    let mut hunk = Hunk { is_same: false, old: old_start..old_start, new: new_start..new_start };
    for step in capture_diff_slices(Algorithm::Myers, &old[changed.old], &new[changed.new]) {
        let is_same = step.tag() == DiffTag::Equal;
        if is_same != hunk.is_same {
            if hunk.old.contains(&index) {
                break;
            }
            hunk =
                Hunk { is_same, old: hunk.old.end..hunk.old.end, new: hunk.new.end..hunk.new.end };
        }
        hunk.old.end += step.old_range().len();
        hunk.new.end += step.new_range().len();
    }
    hunk
}
