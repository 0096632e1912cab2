//! Puts an edited cart into the running machine. `docs/live-editing.md` says what survives.

mod flow;
mod initialisers;
mod matching;
mod reach;

use std::rc::Rc;

use self::initialisers::Plan;
use self::matching::Matching;
use self::reach::Reach;
use crate::basic::tree::{Name, Program};
use crate::basic::{Error, Location, SLOTS};
use crate::cart::Cart;
use crate::machine::Machine;

#[derive(Debug, Default)]
pub struct Applied {
    /// Whether any program's text differs.
    pub changed: bool,
    /// The variables whose new or changed initialisers were carried out.
    pub initialised: Vec<Name>,
    /// Only a replay on the new code makes the edit take full effect.
    pub already_ran: Option<AlreadyRan>,
}

/// A line of set-up code that the edit changes or bears on.
#[derive(Debug)]
pub struct AlreadyRan {
    pub place: Location,
    /// It does when something happens, such as a new game.
    pub can_run_again: bool,
}

/// Why the machine was left as it was.
#[derive(Debug)]
pub enum Rejected {
    /// The new text does not compile, or one of its initialisers failed.
    Error(Rc<Error>),
    /// The program is at this place of the old text, and the new text has none like it.
    NoMatch(Location),
}

impl From<Error> for Rejected {
    fn from(error: Error) -> Rejected {
        Rejected::Error(Rc::new(error))
    }
}

/// Makes the machine run, and read its files from, `cart`: its own cart, reloaded.
/// A cart that had failed to compile is started.
pub fn patch(machine: &mut Machine, cart: &Cart) -> Result<Applied, Rejected> {
    let mut patched = machine.clone();
    patched.hardware.follow(cart);
    let mut applied = Applied::default();
    for slot in 0..SLOTS {
        // A slot that the program has rewritten or reloaded since it was compiled is the program's own business.
        let is_as_compiled = |old: &&Program| {
            machine
                .hardware
                .files
                .source(slot)
                .is_ok_and(|source| source.text() == old.source.text())
        };
        if let Some(old) = machine.vm.program(slot).filter(is_as_compiled) {
            let source = patched.hardware.files.source(slot)?;
            if source.text() != old.source.text() {
                let new = patched.vm.parse(slot, source)?;
                patch_slot(&mut patched, slot, old, &new, &mut applied)?;
            }
        } else if slot == 0 && machine.has_failed_to_start() {
            patched.vm.parse(slot, patched.hardware.files.source(slot)?)?;
            patched.run_slot(slot);
            applied.changed = true;
        }
    }
    *machine = patched;
    Ok(applied)
}

fn patch_slot(
    machine: &mut Machine,
    slot: usize,
    old: &Program,
    new: &Program,
    applied: &mut Applied,
) -> Result<(), Rejected> {
    let routines = old.routines[..old.own_routine_count()].to_vec();
    let old = &Program { routines, ..old.clone() };
    let matching = Matching::new(old, new);
    let old_reach = Reach::new(old, slot, &machine.vm);
    machine.vm.replace_program(slot, new.clone(), &matching).map_err(Rejected::NoMatch)?;
    let new_reach = Reach::new(new, slot, &machine.vm);
    let plan = Plan::new(&old_reach, &new_reach, &matching, &machine.vm);
    for step in &plan.steps {
        machine
            .vm
            .initialise(&mut machine.hardware, slot, step.routine, step.variable, step.value)
            .map_err(Rejected::Error)?;
        applied.initialised.push(step.name.clone());
    }
    applied.initialised.dedup();
    applied.changed = true;
    if let (None, Some(((routine, statement), can_run_again))) =
        (&applied.already_ran, plan.first_missed)
    {
        let routine = &new.routines[routine];
        let place = routine.location(slot, routine.body[statement].at);
        applied.already_ran = Some(AlreadyRan { place, can_run_again });
    }
    Ok(())
}
