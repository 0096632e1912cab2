//! Decides which new and changed initialisers an edit carries out, and what else it changes too late.

use foldhash::{HashMap, HashSet};

use super::flow::{Spot, jumps, spots};
use super::matching::Matching;
use super::reach::Reach;
use crate::basic::Vm;
use crate::basic::tree::{Action, Callee, Expr, Name, Program, Routine, Term, VariableId};
use crate::builtins::is_pure;

/// A variable across versions: the DEF that it is local to, if any, and its name.
type Key = (Option<Name>, Name);

/// An assignment to a whole variable.
#[derive(Clone)]
pub(super) struct Initialiser<'a> {
    pub name: Name,
    pub routine: usize,
    pub variable: VariableId,
    pub value: &'a Expr,
    statement: usize,
    /// Whether it is in no IF, and in no loop that the program has left or is going round.
    is_plain: bool,
}

pub(super) struct Plan<'a> {
    /// In the order of the text.
    pub steps: Vec<Initialiser<'a>>,
    pub first_missed: Option<Late>,
}

/// A statement of the new text at which the edit comes too late, and whether it can run again.
type Late = (Spot, bool);

fn late(reach: &Reach, spot: Spot) -> Late {
    (spot, !reach.is_past(spot))
}

fn existed(program: &Program, (def, name): &Key) -> bool {
    let locals = |def| Some(&program.routines[*program.routine_by_name.get(def)?].locals);
    def.as_ref()
        .map_or(Some(&*program.globals), locals)
        .is_some_and(|it| it.by_name.contains_key(name))
}

fn key(program: &Program, routine: &Routine, variable: VariableId) -> Key {
    match variable {
        VariableId::Global(index) => (None, program.globals.variables[index].name.clone()),
        VariableId::Local(index) => {
            (routine.name.clone(), routine.locals.variables[index].name.clone())
        }
    }
}

fn assignments(action: &Action) -> Vec<(&Expr, &Expr)> {
    match action {
        Action::Assign(target, value) => vec![(target, value)],
        Action::Declare(items) => items.iter().map(|(target, value)| (target, value)).collect(),
        _ => Vec::new(),
    }
}

fn initialisers<'a>(reach: &Reach<'a>) -> HashMap<Key, Vec<Initialiser<'a>>> {
    let mut all: HashMap<Key, Vec<Initialiser>> = HashMap::default();
    for (index, routine) in reach.program.routines.iter().enumerate() {
        let position = reach
            .positions
            .iter()
            .find(|position| position.routine == index)
            .map(|position| position.statement);

        let mut block_end = 0;
        for (statement, action) in routine.body.iter().map(|statement| &statement.kind).enumerate()
        {
            let is_plain = statement >= block_end && !reach.is_in_running_loop((index, statement));
            if let Action::If(..) | Action::Jump(_) | Action::For(..) | Action::While(..) = action {
                // A block that the program is inside has been entered, so what is above it there has run.
                let ends = jumps(routine, statement)
                    .into_iter()
                    .filter(|&end| position.is_none_or(|at| !(statement..end).contains(&at)));
                block_end = ends.fold(block_end, usize::max);
            }
            for (variable, value) in assignments(action)
                .into_iter()
                .filter_map(|(target, value)| Some((target.variable()?, value)))
            {
                let key = key(reach.program, routine, variable);
                let initialiser = Initialiser {
                    name: key.1.clone(),
                    routine: index,
                    variable,
                    value,
                    statement,
                    is_plain,
                };
                all.entry(key).or_default().push(initialiser);
            }
        }
    }
    all
}

impl Initialiser<'_> {
    fn spot(&self) -> Spot {
        (self.routine, self.statement)
    }

    fn is_above_position(&self, reach: &Reach) -> bool {
        reach
            .positions
            .iter()
            .any(|position| position.routine == self.routine && self.statement < position.statement)
    }

    fn has_run(&self, reach: &Reach) -> bool {
        self.is_plain && (reach.is_set_up(self.spot()) || self.is_above_position(reach))
    }

    fn is_blank(&self) -> bool {
        match &self.value.kind {
            Term::Constant(value) => value.to_real() == Some(0.0),
            Term::Text(text) => text.is_empty(),
            _ => false,
        }
    }

    /// Locals exist only while their DEF is running.
    fn can_run(&self, reach: &Reach) -> bool {
        let is_local = |term: &Term| matches!(term, Term::Variable(VariableId::Local(_)));
        let uses_locals =
            is_local(&Term::Variable(self.variable)) || self.value.contains(&is_local);
        !uses_locals || reach.positions.iter().any(|position| position.routine == self.routine)
    }

    /// Its value as text that names variables, so that versions can be compared.
    fn spelling(&self, program: &Program) -> String {
        let (mut spelling, mut pending) = (String::new(), vec![self.value]);
        while let Some(expr) = pending.pop() {
            spelling += &match &expr.kind {
                Term::Constant(value) => format!("{value:?} "),
                Term::Text(text) => format!("{text:?}"),
                Term::Variable(variable) => {
                    format!("{:?}", key(program, &program.routines[self.routine], *variable))
                }
                Term::System(id) => format!("system {id} "),
                Term::Call(invocation) => format!("{:?}", invocation.callee),
                Term::Unary(operator, _) => format!("{operator:?}"),
                Term::Chain(_, rest) => {
                    rest.iter().map(|(operator, _)| format!("{operator:?}")).collect()
                }
                Term::Logic(logic, _) => format!("{logic:?}"),
                Term::Named(_) | Term::Index(_) | Term::NewArray(..) => {
                    format!("{:?}", std::mem::discriminant(&expr.kind))
                }
            };
            spelling += &expr.children().count().to_string();
            pending.extend(expr.children());
        }
        spelling
    }
}

impl<'a> Plan<'a> {
    pub fn new(old: &Reach, new: &Reach<'a>, matching: &Matching, vm: &Vm) -> Plan<'a> {
        let (before, after) = (initialisers(old), initialisers(new));
        let (mut steps, mut altered, mut unapplied) = (Vec::new(), HashSet::default(), Vec::new());
        let mut settled = Vec::new();
        for (key, now) in &after {
            let was = before.get(key).map_or(&[][..], Vec::as_slice);
            // An edit elsewhere can turn an old assignment into set-up code, which must not run it again.
            let old_spellings: HashSet<String> =
                was.iter().map(|each| each.spelling(old.program)).collect();
            let is_new = |each: &Initialiser| !old_spellings.contains(&each.spelling(new.program));
            let is_sole = was.len() == 1 && now.len() == 1;
            let last_run = |list: &[Initialiser<'_>], reach| {
                list.iter().rposition(|each| each.has_run(reach) || is_sole && each.is_plain)
            };
            let Some(newest) = last_run(now, new).map(|index| &now[index]) else { continue };
            let Some(oldest) = last_run(was, old).map(|index| &was[index]) else {
                let due =
                    |each: &&Initialiser| each.has_run(new) && each.can_run(new) && is_new(each);
                for each in now.iter().filter(due) {
                    // The variable did start as that, and what it has become since is kept.
                    if each.is_blank() && now.len() == was.len() + 1 && existed(old.program, key) {
                        settled.push(each.spot());
                    } else {
                        steps.push(each.clone());
                    }
                }
                continue;
            };
            if !is_new(newest) {
                continue;
            }
            let has_effects = newest.value.contains(&|term| !is_constant(term, new.program));
            // One that can run again counts only while the variable still has the value that it gave.
            let still_holds =
                || vm.holds_constant(new.slot, newest.routine, newest.variable, oldest.value);
            if has_effects || !newest.can_run(new) {
                unapplied.push(newest.spot());
            } else if new.is_past(newest.spot()) || still_holds() {
                steps.push(newest.clone());
                altered.insert(key.clone());
            }
        }
        steps.sort_by_key(|step: &Initialiser| step.value.at);
        let carried: HashSet<Spot> = steps.iter().map(Initialiser::spot).chain(settled).collect();
        let missed = changes(old, new, matching, &carried)
            .chain(readers(new, &altered))
            .chain(
                matching
                    .has_other_data()
                    .then(|| data_reader(new))
                    .flatten()
                    .map(|spot| late(new, spot)),
            )
            .chain(
                unapplied
                    .into_iter()
                    .filter(|&spot| new.is_set_up(spot))
                    .map(|spot| late(new, spot)),
            );
        let first_missed = missed.min_by_key(|&((routine, statement), can_run_again)| {
            (can_run_again, new.program.routines[routine].body[statement].at)
        });
        Plan { steps, first_missed }
    }
}

/// Whether a term gives the same value whenever it is evaluated, and does nothing else.
fn is_constant(term: &Term, program: &Program) -> bool {
    match term {
        Term::Call(call) => {
            matches!(&call.callee, Callee::Named(name) if !program.routine_by_name.contains_key(name) && is_pure(name))
        }
        term => !matches!(term, Term::NewArray(..) | Term::System(_)),
    }
}

/// Where statements that have had their turn were added, changed or removed.
fn changes<'a>(
    old: &'a Reach,
    new: &'a Reach,
    matching: &'a Matching,
    carried: &'a HashSet<Spot>,
) -> impl Iterator<Item = Late> + 'a {
    let hunks = matching.pairs.iter().flat_map(|pair| {
        pair.hunks.iter().filter(|hunk| !hunk.is_same).map(move |hunk| (pair, hunk))
    });
    hunks.filter_map(|(pair, hunk)| {
        let matters = |reach: &Reach, (routine, statement): Spot| {
            reach.is_set_up((routine, statement))
                && !matches!(reach.program.routines[routine].body[statement].kind, Action::Mark)
        };
        let added: Vec<Spot> = hunk
            .new
            .clone()
            .map(|statement| (pair.new, statement))
            .filter(|&spot| matters(new, spot))
            .collect();
        let removed = hunk.old.clone().map(|statement| (pair.old, statement));
        let removed: Vec<Spot> = removed.filter(|&spot| matters(old, spot)).collect();
        let gap = (pair.new, hunk.new.start.min(new.program.routines[pair.new].body.len() - 1));
        let removal = removed.get(added.len()).map(|&spot| (gap, !old.is_past(spot)));
        added
            .into_iter()
            .find(|spot| !carried.contains(spot))
            .map(|spot| late(new, spot))
            .or(removal)
    })
}

/// The first READ, if all of them are set-up code.
fn data_reader(reach: &Reach) -> Option<Spot> {
    let is_read = |&(routine, statement): &Spot| {
        matches!(reach.program.routines[routine].body[statement].kind, Action::Read(_))
    };
    let reads = || spots(reach.program).filter(is_read);
    reads().next().filter(|_| reads().all(|spot| reach.is_set_up(spot)))
}

/// The statements that have had their turn, and that read a variable whose initialiser has changed.
fn readers<'a>(reach: &'a Reach, altered: &'a HashSet<Key>) -> impl Iterator<Item = Late> + 'a {
    let set_up = spots(reach.program).filter(|&spot| !altered.is_empty() && reach.is_set_up(spot));
    let readers = set_up.filter(|&(index, statement)| {
        let routine = &reach.program.routines[index];
        let action = &routine.body[statement].kind;
        let is_altered = |term: &Term| matches!(term, Term::Variable(id) if altered.contains(&key(reach.program, routine, *id)));
        let is_assigned = |expr: &Expr| assignments(action).iter().any(|(target, _)| std::ptr::eq(*target, expr) && expr.variable().is_some());
        action.expressions().into_iter().any(|expr| expr.contains(&is_altered) && !is_assigned(expr))
    });
    readers.map(|spot| late(reach, spot))
}
