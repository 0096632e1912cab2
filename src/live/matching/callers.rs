//! Refuses an edit that makes a subroutine of the code that the game is in. The game has come there
//! without a GOSUB, so the RETURN would fail, or would lead back to the wrong place.

use crate::basic::tree::{Action, Program};
use crate::basic::{StatementId, Vm};
use crate::live::Refusal;
use crate::live::set_up::location;
use crate::live::text::flow::{Place, action_in, callees, reachable_without_calls};

/// `patched` is the game on the new text.
pub fn check(game: &Vm, patched: &Vm) -> Result<(), Refusal> {
    if lacks_caller(patched) && !lacks_caller(game) {
        return Err(Refusal::NeverCalled(location(game)));
    }
    Ok(())
}

fn lacks_caller(vm: &Vm) -> bool {
    let stack = vm.stack();
    let callers = std::iter::once(None).chain(stack.iter().map(Some));
    stack.iter().zip(callers).any(|(&id, caller)| {
        vm.program(id.slot).is_some_and(|program| is_in_uncalled_subroutine(program, id, caller))
    })
}

/// `caller` is the pending statement beneath `id`.
fn is_in_uncalled_subroutine(
    program: &Program,
    id: StatementId,
    caller: Option<&StatementId>,
) -> bool {
    let place = (id.routine, id.statement);
    let leads_here = |entries| reachable_without_calls(program, entries).contains(&place);
    let own_gosub = caller.filter(|it| it.slot == id.slot).map(|it| (it.routine, it.statement));
    if let Some(gosub) = own_gosub.filter(|&it| is_gosub(action_in(program, it))) {
        let entries = callees(program, gosub);
        // A label that is worked out may be any.
        if entries.is_empty() || leads_here(entries) {
            return false;
        }
    }
    let is_return = |&place: &Place| matches!(action_in(program, place), Action::Return(None));
    reachable_without_calls(program, vec![place]).iter().any(is_return)
        && leads_here(subroutines(program, id.routine))
}

/// The labels that a routine's GOSUBs name.
fn subroutines(program: &Program, routine: usize) -> Vec<Place> {
    let places = (0..program.routines[routine].body.len()).map(|statement| (routine, statement));
    let gosubs = places.filter(|&place| is_gosub(action_in(program, place)));
    gosubs.flat_map(|place| callees(program, place)).collect()
}

fn is_gosub(action: &Action) -> bool {
    matches!(action, Action::Gosub(_) | Action::On { is_gosub: true, .. })
}
