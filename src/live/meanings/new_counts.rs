//! Refuses an edit that brings in a count, such as LEFT, of things of which the game has taken some.
//! Set-up would count those too.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::census::{Census, Scope, Versions};
use crate::basic::tree::Program;
use crate::basic::{SLOTS, Vm};
use crate::live::text::roles::{all_counted_down, all_stepped, global_names, products, tallies};
use crate::live::text::variables::Variable;
use crate::machine::Machine;
use crate::merge::Clash;

pub fn check(machines: Versions<&Machine>, vms: Versions<&Vm>) -> Result<(), Clash> {
    for slot in 0..SLOTS {
        let (Some(old), Some(program)) = (vms.live.program(slot), vms.merged.program(slot)) else {
            continue;
        };
        let is_new = |&variable: &Variable| {
            let numbers = vms.map(|vm| number_in(vm, program, slot, variable));
            numbers.base == 0.0 && numbers.live == 0.0 && numbers.merged > 0.0
        };
        let globals = (0..program.globals.variables.len()).map(Variable::Global);
        let counts = LazyCell::new(|| new_counts_of_things(old, program));
        for variable in globals.filter(is_new).filter(|it| counts.contains(it)) {
            let count = number_in(vms.merged, program, slot, variable);
            if has_game_taken_some(count, machines, vms) {
                return Err(Clash::Miscounted(variable.declaration(program).name.clone()));
            }
        }
    }
    Ok(())
}

/// It is 0 if the variable is no number, or if the VM does not have it.
pub(super) fn number_in(vm: &Vm, program: &Program, slot: usize, variable: Variable) -> f64 {
    let is_number = variable.declaration(program).ty.is_number();
    let numbers = is_number.then(|| vm.numbers_in(&variable.name(program, slot))).flatten();
    numbers.and_then(|it| it.first().copied()).unwrap_or_default()
}

/// The variables that set-up counts out, and that play only now counts down or up to.
fn new_counts_of_things(old: &Program, new: &Program) -> HashSet<Variable> {
    let stepped_before = global_names(old, all_stepped(old));
    let is_new = |it: &Variable| {
        matches!(it, Variable::Global(_)) && !stepped_before.contains(&it.declaration(new).name)
    };
    let new_tallies = HashSet::from_iter(tallies(new).into_iter().filter(is_new));
    let counted_down = all_counted_down(new);
    let mut counts = &new_tallies | &products(new);
    counts.retain(|count| {
        is_new(count) && (counted_down.contains(count) || new_tallies.iter().any(|it| it != count))
    });
    counts
}

/// Whether set-up makes this many of something, and the game has fewer.
fn has_game_taken_some(count: f64, machines: Versions<&Machine>, vms: Versions<&Vm>) -> bool {
    // With the game as its base, a census covers what the game has changed.
    let vms = Versions { base: vms.live, ..vms };
    let played = vms.theirs.differences_from(vms.live);
    let collections = played.iter().map(|it| vms.map(|vm| vm.items_in(it)));
    let census = Census::take(collections, Versions { base: machines.live, ..machines });
    let mut things = census.populations.iter().filter(|it| it.scope != Scope::Area);
    things.any(|it| it.size.theirs == count && it.size.merged < count)
}
