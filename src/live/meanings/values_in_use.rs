//! Refuses an edit whose new value the game would lose, or would not fit.

use crate::basic::Vm;
use crate::live::Refusal;
use crate::live::text::flow::{action_in, location_of};
use crate::live::text::roles::is_edited_in_place;
use crate::live::text::variables::{Variable, assigned, steps};
use crate::merge::{Change, Clash, Part, Report};

/// A pending `TOTAL=TOTAL+PLAY()` has read TOTAL already, and will write over a new value.
pub fn check_pending_steps(merged: &Vm, report: &Report) -> Result<(), Refusal> {
    for id in merged.stack() {
        let Some(program) = merged.program(id.slot) else { continue };
        let place = (id.routine, id.statement);
        let action = action_in(program, place);
        for variable in assigned(id.routine, action).filter(|&it| steps(id.routine, action, it)) {
            let name = variable.declaration(program).name.clone();
            let is_number = variable.declaration(program).ty.is_number();
            if is_number && report.changed.contains(&Part::Variable(name.clone())) {
                let place = location_of(program, id.slot, place);
                return Err(Refusal::ValueInUse { name, place });
            }
        }
    }
    Ok(())
}

/// A string whose characters the game replaces is like an array, as the blanks of a word to be guessed
/// are. If the game's were kept, it would not have the length that set-up now gives it.
pub fn check_string_lengths(set_up: Change<Vm>, merged: &Vm, report: &Report) -> Result<(), Clash> {
    let slot = merged.running_slot();
    let Some(program) = merged.program(slot) else { return Ok(()) };
    for part in &report.kept {
        let Part::Variable(name) = part else { continue };
        let Some(&global) = program.globals.by_name.get(name) else { continue };
        let variable = Variable::Global(global);
        let [old, new, kept] = [set_up.base, set_up.theirs, merged]
            .map(|vm| vm.items_in(&variable.name(program, slot)).len());
        if kept != new && old != new && is_edited_in_place(program, variable) {
            return Err(Clash::Reshaped(name.clone()));
        }
    }
    Ok(())
}
