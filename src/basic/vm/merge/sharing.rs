//! Follows an edit that only gives a variable its own copy of a string.
//!
//! In SmileBASIC, `A$=B$` makes both hold one string, so that `A$[0]="X"` changes B$ too.

use super::Binding;
use super::values::{Heaps, Versions};
use crate::basic::value::{Type, Value};
use crate::merge::{Clash, Effect};

/// Copies the elements of a string array that set-up no longer shares. For a string variable, it gives
/// the copy, which the caller holds.
pub(super) fn unshare(
    heaps: &mut Heaps,
    binding: &Binding,
    effect: &mut Effect,
) -> Result<Option<Value>, Clash> {
    let Versions { base: Some(base), theirs, ours } = binding.values else { return Ok(None) };
    if [base, theirs, ours].iter().any(|it| it.ty() != Type::TextArray) {
        return own_copy(heaps, [base, theirs, ours], effect);
    }
    let set_ups = heaps.in_base(base).elements().zip(heaps.in_theirs(theirs).elements());
    for (index, (base, theirs)) in set_ups.enumerate() {
        let Some(element) = heaps.in_ours(ours).element(index).map(|it| it.value) else { break };
        if let Some(copy) = own_copy(heaps, [base.value, theirs.value, element], effect)? {
            heaps.ours.store(ours, index, copy);
        }
    }
    Ok(None)
}

fn own_copy(
    heaps: &mut Heaps,
    [base, theirs, ours]: [Value; 3],
    effect: &mut Effect,
) -> Result<Option<Value>, Clash> {
    let is_parted = theirs.is_text()
        && !heaps.in_theirs(theirs).is_shared_text()
        && heaps.in_base(base).is_shared_text()
        && heaps.in_ours(ours).is_shared_text();
    if !is_parted {
        return Ok(None);
    }
    effect.has_changed = true;
    let whole = 0..heaps.ours.len(ours);
    heaps.ours.new_text_from(ours, whole).map(Some).map_err(|_| Clash::OutOfMemory)
}
