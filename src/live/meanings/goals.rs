//! Keeps a count that the game plays up to a goal, as in `IF TAKEN==TOTAL`, from missing that goal.
//!
//! A coin that was taken no longer counts once an edit has deleted or moved it. If the coins are not
//! plain to see, but the edit has undone some of the game's work, it is refused.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::census::{Census, Population, agreed_overlap};
use super::counts::{Count, Recount};
use crate::basic::tree::{Action, Expr, Program};
use crate::live::text::subscripts::accesses;
use crate::live::text::variables::{
    Variable, is_comparison, mentioned, nodes, number_of, statements, tallies,
};
use crate::merge::Clash;

/// The counts that this settles leave `counts`, and so do their goals.
pub fn recounts(
    program: &Program,
    census: &Census,
    counts: &mut BTreeMap<Variable, Count>,
) -> Result<Vec<Recount>, Clash> {
    let mut tallies = tallies(program);
    let is_edited = |tally| counts.get(tally).is_some_and(|it| it.total.by_edit() != 0.0);
    let has_overlap = census.populations.iter().any(|it| it.size.overlap() != 0.0);
    if !(census.has_undone_play || has_overlap || tallies.iter().any(is_edited)) {
        return Ok(Vec::new());
    }
    // The I of `WHILE I<N` is counted up too.
    for access in accesses(program) {
        if let Some(row) = access.row_variable() {
            tallies.remove(&Variable::new(access.place.0, row));
        }
    }

    let mut recounts = Vec::new();
    for ((routine, _), action) in statements(program).filter(|(_, action)| is_test(action)) {
        let globals = mentioned(routine, action.expressions()).filter_map(|it| counts.get(&it));
        let test = Test {
            numbers: globals.filter(|it| it.is_number()).collect(),
            expressions: action.expressions(),
            tallies: &tallies,
            census,
        };
        if let Some((recount, settled)) = test.recount()? {
            recounts.push(recount);
            counts.retain(|variable, _| !settled.contains(variable));
        }
    }
    Ok(recounts)
}

fn is_test(action: &Action) -> bool {
    matches!(action, Action::If(..) | Action::While(..) | Action::Until(..))
        || nodes(action.expressions()).any(is_comparison)
}

/// A statement that may ask whether a goal has been reached.
struct Test<'a> {
    /// The global numbers that it mentions.
    numbers: Vec<&'a Count<'a>>,
    expressions: Vec<&'a Expr>,
    tallies: &'a HashSet<Variable>,
    census: &'a Census,
}

impl Test<'_> {
    /// The count's new value, with the count and its goal.
    fn recount(&self) -> Result<Option<(Recount, [Variable; 2])>, Clash> {
        for progress in self.numbers.iter().filter(|it| self.is_progress(it)) {
            let refusal = || Clash::Miscounted(progress.name.name.clone());
            let mut others = self.numbers.iter().filter(|it| it.variable != progress.variable);
            match others.find(|it| self.is_goal(it)) {
                Some(goal) => {
                    let dropped = self.dropped(progress, goal).ok_or_else(refusal)?;
                    if dropped > 0.0 {
                        let settled = [progress.variable, goal.variable];
                        return Ok(Some((progress.recount(0, -dropped), settled)));
                    }
                }
                None if self.may_miss_fixed_goal(progress) => return Err(refusal()),
                None => {}
            }
        }
        Ok(None)
    }

    fn is_progress(&self, count: &Count) -> bool {
        let total = count.total;
        let has_gone_up = total.live > 0.0 && total.by_game() >= 0.0;
        has_gone_up && total.by_edit() == 0.0 && self.tallies.contains(&count.variable)
    }

    /// Whether the game leaves a number alone, and the edit changes it or set-up counts it out.
    fn is_goal(&self, count: &Count) -> bool {
        let total = count.total;
        let is_counted_out = total.base > 0.0 && self.tallies.contains(&count.variable);
        total.by_game() == 0.0 && (total.by_edit() != 0.0 || is_counted_out)
    }

    /// How much of a count's progress the edit has undone. `None` if that cannot be known.
    fn dropped(&self, progress: &Count, goal: &Count) -> Option<f64> {
        let witnesses = self.populations_left(progress, goal.total.theirs);
        if !witnesses.is_empty() {
            return agreed_overlap(&witnesses).filter(|&overlap| overlap >= 0.0);
        }
        // If both run on from level to level, the edit may be to a level that is over.
        let may_be_past = progress.total.base > 0.0
            && goal.total.by_edit() != 0.0
            && self.tallies.contains(&goal.variable);
        (!self.census.has_undone_play && !may_be_past).then_some(0.0)
    }

    /// Any other number in the test may be a goal too, but it may also match by chance.
    fn may_miss_fixed_goal(&self, progress: &Count) -> bool {
        let written = nodes(self.expressions.clone()).filter_map(number_of);
        let fixed = self.numbers.iter().filter(|it| it.total.by_game() == 0.0);
        let goals = written.chain(fixed.map(|it| it.total.theirs));
        let mut witnesses = goals.flat_map(|goal| self.populations_left(progress, goal));
        progress.total.by_game() > 0.0 && witnesses.any(|it| it.size.overlap() != 0.0)
    }

    /// Those that the game has used up as it counted, and that would take the count to a goal.
    fn populations_left(&self, progress: &Count, goal: f64) -> Vec<&Population> {
        let is_left = |it: &&Population| {
            it.size.by_game() == -progress.total.by_game()
                && it.size.theirs == goal - progress.total.theirs
        };
        self.census.populations.iter().filter(is_left).collect()
    }
}
