//! Remembers that a value is the game's own, after an edit has made set-up *catch up* with it.
//!
//! Suppose that play has brought HP from 5 down to 3, and that one save makes set-up give 3 too. A second
//! save would take HP for untouched.

use super::Rebased;
use crate::basic::{VariableName, Vm};
use crate::live::rules::Overridden;
use crate::merge::Part;

impl Rebased {
    /// Keeps the edit from the variables that `earlier` edits have caught up with, and notes those that
    /// this one does.
    pub fn keep_caught_up(&mut self, earlier: &[VariableName], game: &Vm, overridden: &Overridden) {
        self.caught_up = earlier.to_vec();
        let Some(ends) = &mut self.ends else { return };
        let [base, theirs] = [&ends.base, &ends.theirs].map(|it| &it.machine.vm);
        for variable in theirs.differences_from(base) {
            self.caught_up.retain(|it| *it != variable);
            let numbers = [base, theirs, game].map(|vm| vm.numbers_in(&variable));
            let [Some(&[old]), Some(&[new]), Some(&[live])] =
                numbers.each_ref().map(Option::as_deref)
            else {
                continue;
            };
            let catches_up = live == new && !ends.reserved.contains(&variable);
            let was_caught_up = live == old && earlier.contains(&variable);
            if catches_up && !overridden.contains(&variable) {
                self.caught_up.push(variable);
            } else if was_caught_up && !overridden.contains(&variable) {
                self.kept.push(Part::Variable(variable.name.clone()));
                ends.reserved.insert(variable);
            }
        }
    }
}
