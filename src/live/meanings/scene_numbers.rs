//! Refuses an edit that gives the number of the game's present scene to another, as a label that is
//! inserted in `ON STATE GOSUB @TITLE,@PLAY` does.

use foldhash::{HashMap, HashSet};

use crate::basic::Vm;
use crate::basic::tree::{Action, Expr, Name, Operator, Program, Term};
use crate::live::Refusal;
use crate::live::revision::Revisions;
use crate::live::set_up::scene_variables;
use crate::live::text::flow::{Place, location_of};
use crate::live::text::spelling::spelling_hash;
use crate::live::text::structure::end_of_else;
use crate::live::text::variables::{Variable, number_of};

/// `game` is the game before the merge, and `merged` is the game after it.
pub fn check(game: &Vm, merged: &Vm, revisions: &Revisions) -> Result<(), Refusal> {
    for variable in scene_variables(game) {
        let Some(revision) = &revisions.0[variable.slot] else { continue };
        let [before, after] = [game, merged].map(|vm| vm.numbers_in(&variable));
        let Some(&[number]) = before.as_deref().filter(|_| before == after) else { continue };
        let [mut old, mut new] = [(); 2].map(|_| Selection::new(&variable.name, number));
        for part in &revision.changes.parts {
            old.add_routine(&revision.matching.old, part.old_routine);
            new.add_routine(&revision.matching.new, part.new_routine);
        }
        let kept = old.picked.intersection(&new.picked).count();
        // A statement that another scene has too, such as a test of a button, shows nothing.
        let own = old.picked.difference(&new.picked).filter(|it| !old.passed_over.contains_key(it));
        let lost = own.filter_map(|it| new.passed_over.get(it));
        let lost = Vec::from_iter(lost);
        if let Some(&&test) = lost.iter().min().filter(|_| lost.len() > kept) {
            let place = location_of(&revision.matching.new, variable.slot, test);
            return Err(Refusal::StateRenumbered { place, old_number: number });
        }
    }
    Ok(())
}

/// The statements and labels among which a scene variable picks while it has one number. Each is
/// known by a hash of its text.
struct Selection<'a> {
    variable: &'a Name,
    number: f64,
    picked: HashSet<u64>,
    /// Each with the IF or ON that passes it over.
    passed_over: HashMap<u64, Place>,
}

impl Selection<'_> {
    fn new(variable: &Name, number: f64) -> Selection<'_> {
        Selection { variable, number, picked: HashSet::default(), passed_over: HashMap::default() }
    }

    fn add_routine(&mut self, program: &Program, index: usize) {
        let routine = &program.routines[index];
        let Some(&global) = program.globals.by_name.get(self.variable) else { return };
        let is_selector = |expr: &Expr| {
            expr.variable().is_some_and(|id| Variable::new(index, id) == Variable::Global(global))
        };
        // The branches that the next statement is in, outermost first.
        let mut branches: Vec<Branch> = Vec::new();
        for (at, statement) in routine.body.iter().enumerate() {
            branches.retain(|branch| branch.end > at);
            let test = (index, at);
            match &statement.kind {
                Action::On { selector, labels, .. } if is_selector(selector) => {
                    for (position, label) in labels.iter().enumerate() {
                        let hash = spelling_hash(program, routine, vec![label]);
                        self.add(hash, (position as f64 != self.number).then_some(test));
                    }
                }
                Action::If(condition, end)
                    if let Some(holds) = outcome(condition, is_selector, self.number) =>
                {
                    branches.push(Branch { test, end: *end, is_taken: holds });
                }
                Action::Jump(_) => {
                    let then = branches.last_mut().filter(|branch| branch.end == at + 1);
                    if let (Some(branch), Some(end)) = (then, end_of_else(routine, at)) {
                        *branch = Branch { end, is_taken: !branch.is_taken, ..*branch };
                    }
                }
                _ if branches.is_empty() => {}
                _ => {
                    let closed = branches.iter().find(|branch| !branch.is_taken);
                    self.add(statement.fingerprint, closed.map(|branch| branch.test));
                }
            }
        }
    }

    fn add(&mut self, hash: u64, passed_over_by: Option<Place>) {
        match passed_over_by {
            Some(test) => self.passed_over.extend([(hash, test)]),
            None => self.picked.extend([hash]),
        }
    }
}

/// What follows the THEN or the ELSE of a test of the scene variable.
#[derive(Clone, Copy)]
struct Branch {
    test: Place,
    end: usize,
    is_taken: bool,
}

/// Whether a condition such as `STATE==2` holds while the selector has a number.
fn outcome(condition: &Expr, is_selector: impl Fn(&Expr) -> bool, number: f64) -> Option<bool> {
    let Term::Chain(subject, rest) = &condition.kind else { return None };
    let [(Operator::Equal, tested)] = &rest[..] else { return None };
    number_of(tested).filter(|_| is_selector(subject)).map(|tested| tested == number)
}
