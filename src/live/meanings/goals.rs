//! Keeps a count that the game plays up to a goal, as in `IF TAKEN==TOTAL`, from missing that goal.
//!
//! A coin that was taken no longer counts once an edit has deleted or moved it. If the coins are not
//! plain to see, but the edit changes the goal and undoes what may have been counted, it is refused.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::census::{Census, Population, Versions, agreed};
use super::counts::{Count, Recount};
use crate::basic::tree::{Action, Expr, Program, Term};
use crate::live::text::flow::name_of;
use crate::live::text::roles::{for_counters, tallies};
use crate::live::text::subscripts::accesses;
use crate::live::text::variables::{Variable, compared, mentioned, nodes, number_of, statements};
use crate::merge::Clash;

/// The counts that this settles leave `counts`, and so do their goals.
pub fn recounts(
    program: &Program,
    census: &Census,
    has_same_code: bool,
    counts: &mut BTreeMap<Variable, Count>,
) -> Result<Vec<Recount>, Clash> {
    let has_overlap = census.populations.iter().any(|it| it.size.overlap() != 0.0);
    let is_edited = |count: &Count| count.is_number() && count.total.by_edit() != 0.0;
    let has_counted_anew = has_same_code && counts.values().any(is_edited);
    if census.undone_play.is_empty() && !has_overlap && !has_counted_anew {
        return Ok(Vec::new());
    }
    let mut tallies = tallies(program);
    // A subscript, such as the I of `WHILE I<N`, is counted up too, but it is no progress.
    for access in accesses(program) {
        if let Some(row) = access.row_variable() {
            tallies.remove(&Variable::new(access.place.0, row));
        }
    }

    // A FOR counter ends on a number that follows the edit, but it is no goal.
    let counters = for_counters(program);

    let mut recounts = Vec::new();
    for (routine, operands) in tests(program) {
        let globals = mentioned(routine, operands.clone()).filter(|it| !counters.contains(it));
        let globals = globals.filter_map(|it| counts.get(&it));
        let test =
            Test { globals: globals.collect(), operands, tallies: &tallies, census, has_same_code };
        if let Some((recount, settled)) = test.recount()? {
            recounts.push(recount);
            counts.retain(|variable, _| !settled.contains(variable));
        }
    }
    Ok(recounts)
}

/// The routine and the operands of each comparison, and of each DEF that a condition calls.
fn tests(program: &Program) -> Vec<(usize, Vec<&Expr>)> {
    let is_def = |name: &str| program.routine_by_name.contains_key(name);
    let mut found = Vec::new();
    for ((routine, _), action) in statements(program) {
        let is_condition = matches!(action, Action::If(..) | Action::While(..) | Action::Until(..));
        for expr in nodes(action.expressions()) {
            let operands = match &expr.kind {
                Term::Call(call) if is_condition && name_of(&call.callee).is_some_and(is_def) => {
                    Some(call.arguments.iter().collect())
                }
                _ => compared(expr),
            };
            found.extend(operands.map(|operands| (routine, operands)));
        }
    }
    found
}

/// An expression that may ask whether a goal has been reached.
struct Test<'a> {
    operands: Vec<&'a Expr>,
    /// Those that the operands mention.
    globals: Vec<&'a Count<'a>>,
    tallies: &'a HashSet<Variable>,
    census: &'a Census,
    /// Whether the edit is only to DATA and files.
    has_same_code: bool,
}

impl Test<'_> {
    /// The count's new value, with the count and its goal.
    fn recount(&self) -> Result<Option<(Recount, [Variable; 2])>, Clash> {
        for progress in self.globals.iter().filter(|it| self.is_progress(it)) {
            let refusal = || Clash::Miscounted(progress.name.name.clone());
            let mut others = self.globals.iter().filter(|it| it.variable != progress.variable);
            match others.find(|it| self.is_goal(it)) {
                Some(goal) => {
                    let dropped = self.dropped(progress, goal).ok_or_else(refusal)?;
                    if dropped > 0.0 {
                        let settled = [progress.variable, goal.variable];
                        return Ok(Some((progress.recount(0, -dropped), settled)));
                    }
                }
                None if self.may_miss_fixed_goal(progress.total) => return Err(refusal()),
                None => {}
            }
        }
        Ok(None)
    }

    fn is_progress(&self, count: &Count) -> bool {
        let total = count.total;
        let has_gone_up = total.live > 0.0 && total.by_game() >= 0.0 && total.by_edit() == 0.0;
        has_gone_up && count.is_number() && self.tallies.contains(&count.variable)
    }

    /// Whether the game leaves a number alone, and the edit changes it or set-up counts it out.
    fn is_goal(&self, count: &Count) -> bool {
        let goal = count.number_or_length();
        let is_counted_out = goal.base > 0.0 && self.is_counted(count);
        goal.by_game() == 0.0 && (goal.by_edit() != 0.0 || is_counted_out)
    }

    fn is_counted(&self, goal: &Count) -> bool {
        goal.is_number() && self.tallies.contains(&goal.variable)
    }

    /// How much of a count's progress the edit has undone. `None` if that cannot be known.
    fn dropped(&self, progress: &Count, goal: &Count) -> Option<f64> {
        let (taken, target) = (progress.total, goal.number_or_length());
        let overlap = |it: &Population| Some(it.size.overlap() * worth(it, taken, target)?);
        let overlaps = Vec::from_iter(self.census.populations.iter().filter_map(overlap));
        if !overlaps.is_empty() {
            return agreed(overlaps).filter(|&overlap| overlap >= 0.0);
        }
        let is_counted_in = |&changes: &usize| taken.by_game() % changes as f64 == 0.0;
        let may_be_undone =
            taken.by_game() > 0.0 && self.census.undone_play.iter().any(is_counted_in);
        // If both run on from level to level, the edit may be to the coins of a level that is over.
        let may_be_past = taken.base > 0.0 && self.has_same_code && self.is_counted(goal);
        let is_in_doubt = target.by_edit() != 0.0 && (may_be_undone || may_be_past);
        (!is_in_doubt).then_some(0.0)
    }

    /// Whether a literal or an unedited number in the test may be a goal that the count would now miss.
    /// Such a number may match by chance, so the edit is refused and the count is not changed.
    fn may_miss_fixed_goal(&self, taken: Versions<f64>) -> bool {
        let written = nodes(self.operands.clone()).filter_map(number_of);
        let variables = self.globals.iter().map(|it| it.number_or_length());
        let fixed = variables.filter(|it| it.by_game() == 0.0).map(|it| it.theirs);
        let mut goals = written.chain(fixed).filter(|&goal| goal > taken.live);
        let is_missed = |goal: f64| {
            let mut sizes = self.census.populations.iter().map(|it| it.size);
            sizes.any(|size| {
                let is_used_up = size.by_game() == -taken.by_game();
                is_used_up && size.theirs == goal - taken.theirs && size.overlap() != 0.0
            })
        };
        taken.by_game() > 0.0 && goals.any(is_missed)
    }
}

/// The points that one member of a population gives, as a coin may give 10. `None` unless taking all
/// that are left would bring the count to its target, after both set-ups and in the game.
fn worth(population: &Population, taken: Versions<f64>, target: Versions<f64>) -> Option<f64> {
    let size = population.size;
    let worth = (target.base - taken.base) / size.base;
    let is_in_step = target.theirs - taken.theirs == size.theirs * worth
        && target.live - taken.live == size.live * worth;
    (is_in_step && worth >= 1.0).then_some(worth)
}
