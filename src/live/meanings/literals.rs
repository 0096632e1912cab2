//! States and kinds that are written as bare numbers, as in `STATE=1` and `IF STATE==1`.
//!
//! Such a number has no name, so it is known by the statements around it. It has been renumbered if
//! an edit changes it in the same way both where it is given and where it is tested for.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::basic::Vm;
use crate::basic::tree::{Action, Expr, Program};
use crate::live::Refusal;
use crate::live::revision::{Revision, Revisions};
use crate::live::text::flow::{Place, invocations, location_of, pending_in, still_reachable};
use crate::live::text::roles::is_stepped;
use crate::live::text::spelling::{outline_hash, spelling_hash};
use crate::live::text::variables::{Variable, equality, nodes, number_of, stores};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// It is stored, or passed to a call.
    Given,
    Tested,
    /// It is the position of a label after ON.
    Selects,
}

#[derive(Clone, Copy)]
struct Literal {
    number: f64,
    role: Role,
    place: Place,
    /// The variable that it is stored in or compared with.
    holder: Option<Variable>,
}

/// A literal of the new text, and the number that stood in its place.
struct Edited {
    old_number: f64,
    new: Literal,
}

/// `game` is the game before the merge, and `merged` is the game after it.
pub fn check(game: &Vm, merged: &Vm, revisions: &Revisions) -> Result<(), Refusal> {
    let game = revisions.with_new_names(game);
    for (slot, revision) in revisions.each() {
        let program = &revision.matching.new;
        let edited = edited_literals(revision);
        for Edited { old_number, new: test } in
            edited.iter().filter(|it| it.new.role != Role::Given)
        {
            let is_gift = |it: &&Edited| {
                it.new.role == Role::Given
                    && (it.old_number, it.new.number) == (*old_number, test.number)
            };
            let gifts = Vec::from_iter(edited.iter().filter(is_gift).map(|it| it.new));
            // A game that goes from one state to the next with INC gives no number.
            let is_counted = || {
                test.role == Role::Selects && test.holder.is_some_and(|it| is_stepped(program, it))
            };
            if gifts.is_empty() && !is_counted() {
                continue;
            }
            let holds_old_number = |holder: Variable| {
                let name = holder.name(program, slot);
                let [before, after] = [&*game, merged].map(|vm| vm.numbers_in(&name));
                let mut pairs = before.into_iter().flatten().zip(after.into_iter().flatten());
                pairs.any(|pair| pair == (*old_number, *old_number))
            };
            // What a function or a local is tested for may be kept anywhere, as in a sprite.
            let may_be_held_elsewhere = || {
                let reachable = still_reachable(program, &pending_in(merged, slot));
                !matches!(test.holder, Some(Variable::Global(_)))
                    && gifts.iter().any(|gift| reachable.contains(&gift.place))
            };
            let mut holders = gifts.iter().chain([test]).filter_map(|it| it.holder);
            if holders.any(holds_old_number) || may_be_held_elsewhere() {
                let place = location_of(program, slot, test.place);
                return Err(Refusal::StateRenumbered { place, old_number: *old_number });
            }
        }
    }
    Ok(())
}

/// Literals with the same surroundings are paired in order, if each version has equally many.
fn edited_literals(revision: &Revision) -> Vec<Edited> {
    let mut old = Literals::new();
    let mut new = Literals::new();
    for part in &revision.changes.parts {
        collect(&revision.matching.old, part.old_routine, &part.old, &mut old);
        collect(&revision.matching.new, part.new_routine, &part.new, &mut new);
    }
    let mut edited = Vec::new();
    for (surroundings, after) in new {
        let before = old.remove(&surroundings).filter(|it| it.len() == after.len());
        let pairs = before.into_iter().flatten().zip(after);
        let changed = pairs.filter(|(old, new)| old.number != new.number);
        edited.extend(changed.map(|(old, new)| Edited { old_number: old.number, new }));
    }
    edited
}

/// By their role, and by hashes of their statement and of what leads to it or what it leads to.
type Literals = BTreeMap<(Role, u64, u64), Vec<Literal>>;

fn collect(program: &Program, index: usize, changed: &Range<usize>, literals: &mut Literals) {
    let routine = &program.routines[index];
    let outline =
        |at: usize| routine.body.get(at).map_or(0, |it| outline_hash(program, routine, &it.kind));
    // An unchanged test may now guard other statements.
    for at in changed.start.saturating_sub(1)..routine.body.len().min(changed.end + 1) {
        let mut add = |role, surroundings: (u64, u64), subject: Option<&Expr>, number| {
            let holder = subject.and_then(|it| Variable::behind(index, it));
            let literal = Literal { number, role, place: (index, at), holder };
            literals.entry((role, surroundings.0, surroundings.1)).or_default().push(literal);
        };
        let action = &routine.body[at].kind;
        let stored = stores(action).into_iter().filter_map(|(it, value)| Some((Some(it), value?)));
        let arguments = invocations(action).flat_map(|it| &it.arguments);
        for (target, value) in stored.chain(arguments.map(|it| (None, it))) {
            if let Some(number) = number_of(value) {
                add(Role::Given, (outline(at), outline(at.wrapping_sub(1))), target, number);
            }
        }
        for [left, right] in nodes(action.expressions()).filter_map(equality) {
            for (subject, other) in [(left, right), (right, left)] {
                if let Some(number) = number_of(other) {
                    add(Role::Tested, (outline(at), outline(at + 1)), Some(subject), number);
                }
            }
        }
        if let Action::On { selector, labels, .. } = action {
            let hash = |expr| spelling_hash(program, routine, vec![expr]);
            for (position, label) in labels.iter().enumerate() {
                add(Role::Selects, (hash(selector), hash(label)), Some(selector), position as f64);
            }
        }
    }
}
