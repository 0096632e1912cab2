//! Keeps a count of things that come and go, such as the coins that are left, in step with the
//! things themselves. If it cannot be known how many there are now, the edit is refused.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::census::{Census, Population, Scope, Versions, agreed};
use super::goals;
use crate::basic::tree::Program;
use crate::basic::{SLOTS, VariableName, Vm};
use crate::live::text::roles::{is_gauge, is_head_count, is_stepped, tallies};
use crate::live::text::variables::Variable;
use crate::machine::Machine;
use crate::merge::{Clash, Effect, Part, Report};

/// A number that a global, or one of its elements, is to have.
pub struct Recount {
    variable: VariableName,
    index: usize,
    number: f64,
    /// Whether the game had another.
    is_new: bool,
}

impl Recount {
    pub fn apply(self, vm: &mut Vm, report: &mut Report) {
        vm.replace_number(&self.variable, self.index, self.number);
        let part = Part::Variable(self.variable.name);
        report.kept.retain(|kept| *kept != part);
        report.add(part, Effect { has_changed: self.is_new, has_kept: false });
    }
}

/// `vms` are those of `machines`, with any new names. The merged one still has the game's own counts.
pub fn recounts(
    machines: Versions<&Machine>,
    vms: Versions<&Vm>,
    reserved: &HashSet<VariableName>,
    has_same_code: bool,
) -> Result<Vec<Recount>, Clash> {
    let mut edited = vms.theirs.differences_from(vms.base);
    edited.retain(|it| !reserved.contains(it));
    let collections = edited.iter().filter(|it| !shows_count(vms.theirs, it));
    let collections = collections.map(|it| vms.map(|vm| vm.items_in(it)));
    let census = Census::take(collections, machines);
    // An edit that only tunes a number, as each step of a drag does, can upset no other.
    let may_upset_others = !census.is_empty() || has_same_code;

    let mut recounts = Vec::new();
    for slot in 0..SLOTS {
        let Some(program) = vms.merged.program(slot) else { continue };
        let mut counts = BTreeMap::new();
        for variable in (0..program.globals.variables.len()).map(Variable::Global) {
            let name = variable.name(program, slot);
            let is_number = variable.declaration(program).ty.is_number();
            if edited.contains(&name) || may_upset_others && is_number && !reserved.contains(&name)
            {
                let numbers = vms.map(|vm| vm.numbers_in(&name).unwrap_or_default());
                let total = numbers.map(|numbers| numbers.iter().sum());
                let populations = &census.populations;
                let count = Count { program, variable, name, numbers, total, populations };
                counts.insert(variable, count);
            }
        }
        recounts.extend(goals::recounts(program, &census, has_same_code, &mut counts)?);
        for count in counts.values() {
            recounts.extend(count.recounts()?);
        }
    }
    Ok(recounts)
}

/// Whether a variable is made from a count, and so holds no things of its own to be counted.
fn shows_count(vm: &Vm, variable: &VariableName) -> bool {
    vm.program(variable.slot).is_some_and(|program| {
        let global =
            program.globals.by_name.get(&variable.name).filter(|_| variable.routine.is_none());
        global.is_some_and(|&index| is_gauge(program, Variable::Global(index)))
    })
}

/// A global that may be a count, or an array of counts.
pub(super) struct Count<'a> {
    program: &'a Program,
    pub variable: Variable,
    pub name: VariableName,
    numbers: Versions<Vec<f64>>,
    pub total: Versions<f64>,
    populations: &'a [Population],
}

impl Count<'_> {
    fn recounts(&self) -> Result<Vec<Recount>, Clash> {
        let Versions { base, theirs, live, merged } = &self.numbers;
        let length = [base, theirs, live, merged].map(Vec::len).into_iter().min().unwrap_or(0);
        let at = |index: usize| self.numbers.map(|numbers| numbers[index]);
        let is_contested = |it: Versions<f64>| {
            // An edit to `LEFT=3` has set LEFT outright. That stands, unless it surely is a count.
            let is_open = || it.merged == it.live || !self.equal_sizes().is_empty();
            it.by_edit() != 0.0 && it.by_game() != 0.0 && is_open()
        };
        let mut indices = Vec::from_iter((0..length).filter(|&index| is_contested(at(index))));
        let overlap = if !indices.is_empty() {
            self.overlap_of_both_changes(indices.iter().any(|&index| at(index).by_edit() < 0.0))?
        } else if length == 1 && self.is_number() {
            indices.push(0);
            self.overlap_of_one_change()?
        } else {
            None
        };
        let Some(overlap) = overlap else { return Ok(Vec::new()) };
        // There is no telling which of several counts the overlap belongs to.
        if overlap != 0.0 && indices.len() > 1 {
            return Err(Clash::CountChanged(self.name.name.clone()));
        }
        let recount = |index: usize| self.recount(index, at(index).by_edit() + overlap);
        Ok(indices.into_iter().map(recount).collect())
    }

    /// Adds an amount to the number that the game has.
    pub fn recount(&self, index: usize, amount: f64) -> Recount {
        let number = self.numbers.live[index] + amount;
        Recount { variable: self.name.clone(), index, number, is_new: amount != 0.0 }
    }

    fn is_tally(&self) -> bool {
        tallies(self.program).contains(&self.variable)
    }

    pub fn is_number(&self) -> bool {
        self.variable.declaration(self.program).ty.is_number()
    }

    /// An array that a count is compared with stands for its LEN.
    pub fn number_or_length(&self) -> Versions<f64> {
        if self.is_number() { self.total } else { self.numbers.map(|it| it.len() as f64) }
    }

    /// What is to be added to the sum of the edit's change and the game's. `None` if it is no count.
    fn overlap_of_both_changes(&self, is_lowered: bool) -> Result<Option<f64>, Clash> {
        let is_head_count = is_head_count(self.program, self.variable);
        if !(is_head_count || self.is_number() && is_stepped(self.program, self.variable)) {
            return Ok(None);
        }
        let refusal = Clash::CountChanged(self.name.name.clone());
        let edited_alike =
            || self.populations.iter().filter(|it| it.size.by_edit() == self.total.by_edit());
        // Failing an exact match, a total may have other things in it too, such as the hero's sprite.
        let mut witnesses = self.equal_sizes();
        if witnesses.is_empty() {
            let played_alike = |it: &&Population| it.size.by_game() == self.total.by_game();
            let totals = edited_alike().filter(|it| it.scope == Scope::Total);
            witnesses.extend(totals.filter(played_alike).map(|it| it.size));
        }
        if !witnesses.is_empty() {
            return agreed_overlap(&witnesses).map(Some).ok_or(refusal);
        }
        if is_head_count {
            // What the edit adds cannot have been taken already, but it may have been left out.
            let is_left_out = edited_alike().next().is_some()
                && edited_alike().all(|it| it.size.overlap() != 0.0);
            return if is_lowered || is_left_out { Err(refusal) } else { Ok(Some(0.0)) };
        }
        let may_be_count = self.total.base.min(self.total.theirs) > 0.0
            && edited_alike().any(|it| it.size.has_same_set_up(self.total));
        if may_be_count { Err(refusal) } else { Ok(None) }
    }

    /// The same, if the edit or the game has left the number alone, as moving a coin does.
    fn overlap_of_one_change(&self) -> Result<Option<f64>, Clash> {
        let refusal = Clash::Miscounted(self.name.name.clone());
        if self.total.by_game() == 0.0 {
            let is_upset = self.populations.iter().any(|it| self.is_goal_upset_by(it));
            return if is_upset && self.is_tally() { Err(refusal) } else { Ok(None) };
        }
        let witnesses = self.equal_sizes();
        if self.total.by_edit() != 0.0
            || witnesses.iter().all(|it| it.overlap() == 0.0)
            || !is_stepped(self.program, self.variable)
        {
            return Ok(None);
        }
        // A number that set-up has not counted out, such as LIVES, may match by chance.
        let overlap = agreed_overlap(&witnesses).filter(|_| self.is_tally());
        overlap.map(Some).ok_or(refusal)
    }

    /// Whether a number that only set-up counts, such as the coins that win a level, no longer fits.
    fn is_goal_upset_by(&self, population: &Population) -> bool {
        let Population { size, scope } = *population;
        let has_lost_some = size.overlap() < 0.0;
        // The game has taken or pushed what the edit moves, or has pushed what it removes.
        let has_extra = size.overlap() > 0.0
            && scope == Scope::Kind
            && (size.by_edit() == 0.0 || size.by_game() == 0.0);
        self.total.base > 0.0 && size.has_same_set_up(self.total) && (has_lost_some || has_extra)
    }

    /// The sizes of populations that have been this number after both set-ups and in the game.
    fn equal_sizes(&self) -> Vec<Versions<f64>> {
        let sizes = self.populations.iter().map(|it| it.size_in_things(self.total.base));
        sizes.filter(|it| it.has_same_set_up(self.total) && it.live == self.total.live).collect()
    }
}

fn agreed_overlap(witnesses: &[Versions<f64>]) -> Option<f64> {
    agreed(witnesses.iter().map(|it| it.overlap())).filter(|it| it.fract() == 0.0)
}
