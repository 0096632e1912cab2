//! Remembers that a number is the game's own, after an edit has made set-up *catch up* with it.
//!
//! Suppose that play has brought HP from 5 down to 3, and that one save makes set-up give 3 too. A second
//! save would take HP for untouched.

use foldhash::HashSet;

use super::{Ends, Rebased};
use crate::basic::{VariableName, Vm};
use crate::live::rules::Overridden;
use crate::live::text::roles::is_stepped;
use crate::live::text::variables::Variable;
use crate::merge::{Change, Effect, Part, Report};

/// No more are remembered, since every snapshot holds them.
const MOST_CAUGHT_UP: usize = 64;

/// A global, and the index of one of its numbers.
pub type CaughtUp = (VariableName, usize);

impl Rebased {
    /// Gives `merged` the numbers of `game` again where `earlier` edits have caught up with them, and
    /// notes where this one does.
    pub fn keep_caught_up(
        &mut self,
        earlier: &[CaughtUp],
        game: &Vm,
        merged: &mut Vm,
        overridden: &Overridden,
        report: &mut Report,
    ) {
        self.caught_up = earlier.to_vec();
        let Some(ends) = &self.ends else { return };
        let [base, theirs] = [&ends.base, &ends.theirs].map(|it| &it.machine.vm);
        let edited = theirs.differences_from(base);
        let mut found = Vec::new();
        for variable in edited.iter().filter(|it| it.routine.is_none()) {
            self.caught_up.retain(|(it, _)| it != variable);
            let numbers = [base, theirs, game, &*merged].map(|vm| vm.numbers_in(variable));
            let [Some(old), Some(new), Some(live), Some(mut result)] = numbers else { continue };
            if [&new, &live, &result].iter().any(|it| it.len() != old.len()) {
                continue;
            }
            let indices = earlier.iter().filter(|(it, _)| it == variable).map(|&(_, index)| index);
            let mut own = Vec::from_iter(indices.filter(|&index| index < old.len()));
            if !own.is_empty()
                && (overridden.contains(variable) || ends.may_recount(variable, &edited))
            {
                own.clear();
            }
            for &index in &own {
                result[index] = live[index];
                merged.replace_number(variable, index, live[index]);
            }
            if !own.is_empty() {
                let part = Part::Variable(variable.name.clone());
                report.changed.retain(|it| *it != part);
                report.add(part, Effect { has_changed: result != live, has_kept: result != new });
            }
            let is_games = |index: &usize| own.contains(index) || old[*index] != new[*index];
            let agreeing =
                (0..old.len()).filter(|&index| live[index] == new[index]).filter(is_games);
            found.extend(agreeing.map(|index| (variable.clone(), index)));
        }
        if self.caught_up.len() + found.len() <= MOST_CAUGHT_UP {
            self.caught_up.extend(found);
        }
    }
}

impl Ends {
    /// Whether a variable may be a count of something else that the edit changes, or be counted by it.
    /// The two must then be merged together.
    fn may_recount(&self, variable: &VariableName, edited: &HashSet<VariableName>) -> bool {
        let [base, theirs] = [&self.base, &self.theirs].map(|it| &it.machine);
        let is_collection = |name: &VariableName| !theirs.vm.items_in(name).is_empty();
        let mut others = edited.iter().filter(|&it| it != variable);
        if is_collection(variable) {
            return others.any(|it| !is_collection(it) && is_count(&theirs.vm, it));
        }
        let mut report = Report::default();
        let hardware = Change::new(&base.hardware, &theirs.hardware);
        others.any(is_collection)
            || base.hardware.clone().merge(hardware, &mut report).is_err()
            || report.changed.iter().any(|part| *part != Part::Settings)
    }
}

fn is_count(vm: &Vm, variable: &VariableName) -> bool {
    vm.program(variable.slot).is_some_and(|program| {
        let global = program.globals.by_name.get(&variable.name);
        global.is_some_and(|&index| is_stepped(program, Variable::Global(index)))
    })
}
