//! Merges a count of things that come and go, such as the coins that are left, if both the edit and
//! the game have changed it.

use foldhash::HashSet;

use crate::basic::{VariableName, Vm};
use crate::live::text::variables::is_head_count;
use crate::merge::{Change, Clash, Effect, Part, Report};

/// `merged` is `live` after the merge that made `report`, and still has the game's own counts.
pub fn merge(
    set_up: Change<Vm>,
    live: &Vm,
    merged: &mut Vm,
    reserved: &HashSet<VariableName>,
    report: &mut Report,
) -> Result<(), Clash> {
    let edited = set_up.theirs.differences_from(set_up.base);
    let mut globals = Vec::from_iter(edited.difference(reserved).filter(|it| it.routine.is_none()));
    globals.sort_by_key(|it| (it.slot, &it.name));
    let all = Vec::from_iter(globals.iter().filter_map(|it| Numbers::of(it, set_up, live, merged)));
    for count in &all {
        let VariableName { slot, name, .. } = count.variable;
        let contested = count.contested();
        if contested.is_empty() || !merged.program(*slot).is_some_and(|it| is_head_count(it, name))
        {
            continue;
        }
        let is_lowered = contested.iter().any(|&index| count.theirs[index] < count.base[index]);
        let correction = match correction(count, &all) {
            Some(correction) if correction == 0.0 || contested.len() == 1 => correction,
            None if !is_lowered => 0.0,
            _ => return Err(Clash::CountChanged(name.clone())),
        };
        for index in contested {
            let sum = count.live[index] + count.theirs[index] - count.base[index];
            merged.replace_number(count.variable, index, sum + correction);
        }
        let part = Part::Variable(name.clone());
        report.kept.retain(|kept| *kept != part);
        report.add(part, Effect { has_changed: true, has_kept: false });
    }
    Ok(())
}

/// What is to be added to the sum of both changes, since the edit may remove what the game has removed
/// already. An array tells, if the number of its filled elements has followed the count so far.
fn correction(count: &Numbers, all: &[Numbers]) -> Option<f64> {
    let [by_edit, by_game, _] = count.changes(|numbers| numbers.iter().sum());
    let filled = |numbers: &[f64]| numbers.iter().filter(|&&number| number != 0.0).count() as f64;
    let arrays = all.iter().filter(|it| it.variable != count.variable && it.base.len() > 1);
    let witnesses = arrays.map(|it| it.changes(filled)).filter(|it| it[..2] == [by_edit, by_game]);
    let mut corrections = witnesses.map(|[.., by_both]| by_both - by_edit - by_game);
    corrections.next().filter(|&first| corrections.all(|other| other == first))
}

/// What a variable holds in each machine.
struct Numbers<'a> {
    variable: &'a VariableName,
    base: Vec<f64>,
    theirs: Vec<f64>,
    live: Vec<f64>,
    merged: Vec<f64>,
}

impl<'a> Numbers<'a> {
    fn of(variable: &'a VariableName, set_up: Change<Vm>, live: &Vm, merged: &Vm) -> Option<Self> {
        Some(Numbers {
            variable,
            base: set_up.base.numbers_in(variable)?,
            theirs: set_up.theirs.numbers_in(variable)?,
            live: live.numbers_in(variable)?,
            merged: merged.numbers_in(variable)?,
        })
    }

    /// The indices that both the edit and the game have changed, and where the game's number was kept.
    fn contested(&self) -> Vec<usize> {
        let versions = self.base.iter().zip(&self.theirs).zip(self.live.iter().zip(&self.merged));
        let verdicts = versions.map(|((base, theirs), (live, merged))| {
            theirs != base && live != base && merged == live
        });
        verdicts.enumerate().filter(|&(_, is_contested)| is_contested).map(|it| it.0).collect()
    }

    /// How much the edit, the game and the two together have changed some measure of it.
    fn changes(&self, measure: impl Fn(&[f64]) -> f64) -> [f64; 3] {
        [&self.theirs, &self.live, &self.merged].map(|it| measure(it) - measure(&self.base))
    }
}
