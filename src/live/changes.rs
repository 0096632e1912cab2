//! What an edit has changed in a program's text.

use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::discriminant;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::matching::diff::changed_part;
use super::matching::find_routine;
use super::text::flow::{Place, name_of};
use super::text::structure::{LoopKind, loops};
use super::text::variables::Variable;
use crate::basic::tree::{Action, Expr, Name, Program, Routine, Scope, Term, VariableId};
use crate::basic::{Coverage, VariableName};

/// A program with fewer different statements than this is too short to be told from another.
const FEWEST_STATEMENTS: usize = 12;

pub struct Changes {
    /// The fingerprints of the old statements that have changed, and of their neighbours.
    touched: Vec<u64>,
    /// Whether any code may now do something else, because DATA or what a name means has changed.
    pub touches_everything: bool,
    /// The new and edited assignments to whole variables, apart from those in FOR loops.
    pub assignments: Vec<(Place, VariableName)>,
    /// The new and edited statements.
    pub written: HashSet<Place>,
}

impl Changes {
    pub fn between(old: &Program, new: &Program, slot: usize) -> Changes {
        let mut changes = Changes {
            touched: Vec::new(),
            touches_everything: old.data != new.data
                || old.routines.len() != new.routines.len()
                || !have_same_variables(&old.globals, &new.globals),
            assignments: Vec::new(),
            written: HashSet::default(),
        };
        for (index, routine) in new.routines.iter().enumerate() {
            let before = find_routine(old, routine.name.as_ref()).map(|at| &*old.routines[at]);
            let changed = match before {
                Some(before) => changes.compare(before, routine),
                None => 0..routine.body.len(),
            };
            changes.touches_everything |= before.is_none();
            if changed.is_empty() {
                continue;
            }
            let old_statements = before.iter().flat_map(|before| &before.body);
            let unedited: HashSet<u64> = old_statements.map(|it| it.fingerprint).collect();
            let written =
                changed.clone().filter(|&at| !unedited.contains(&routine.body[at].fingerprint));
            changes.written.extend(written.map(|at| (index, at)));

            let known: HashSet<u64> = before
                .into_iter()
                .flat_map(|before| assignments(old, before, 0..before.body.len()))
                .map(|assignment| assignment.hash)
                .collect();
            for assignment in assignments(new, routine, changed) {
                if !known.contains(&assignment.hash) {
                    let name = Variable::new(index, assignment.variable).name(new, slot);
                    changes.assignments.push(((index, assignment.statement), name));
                }
            }
        }
        changes
    }

    /// Notes what has changed in a routine, and gives the new statements that may have.
    fn compare(&mut self, old: &Routine, new: &Routine) -> Range<usize> {
        let has_same_data = |(name, label): (&Name, &crate::basic::tree::Label)| {
            new.labels.get(name).is_some_and(|other| other.datum == label.datum)
        };
        self.touches_everything |= old.header != new.header
            || !have_same_variables(&old.locals, &new.locals)
            || old.labels.len() != new.labels.len()
            || !old.labels.iter().all(has_same_data);
        let changed = changed_part(&shape(old), &shape(new));
        if !changed.is_same {
            let with_neighbours = changed.old.start.saturating_sub(1)..=changed.old.end;
            let statements = with_neighbours.filter_map(|at| old.body.get(at));
            self.touched.extend(statements.map(|statement| statement.fingerprint));
        }
        changed.new
    }

    /// Whether code that ran these statements of the old text might do something else in the new.
    pub fn may_affect(&self, coverage: &Coverage) -> bool {
        self.touches_everything || self.touched.iter().any(|&it| coverage.may_contain(it))
    }
}

/// Each statement's fingerprint, with how far it skips: moving an ENDIF changes no statement.
fn shape(routine: &Routine) -> Vec<(u64, usize)> {
    let statements = routine.body.iter().enumerate();
    let shapes = statements.map(|(index, statement)| match statement.kind {
        Action::If(_, to) | Action::Jump(to) => (statement.fingerprint, to.wrapping_sub(index)),
        _ => (statement.fingerprint, 0),
    });
    shapes.collect()
}

fn have_same_variables(a: &Scope, b: &Scope) -> bool {
    a.variables.len() == b.variables.len()
        && a.variables.iter().zip(&b.variables).all(|(a, b)| a.name == b.name && a.ty == b.ty)
}

/// The old and new names of the globals that seem to have been renamed: a name has gone, and a new
/// one is first mentioned in its place.
pub fn renamed_globals(old: &Program, new: &Program) -> Vec<(Name, Name)> {
    let (old, new) = (&old.globals, &new.globals);
    if old.variables.len() != new.variables.len() {
        return Vec::new();
    }
    let mut renamed = Vec::new();
    for (before, after) in old.variables.iter().zip(&new.variables) {
        if !new.by_name.contains_key(&before.name) && !old.by_name.contains_key(&after.name) {
            renamed.push((before.name.clone(), after.name.clone()));
        }
    }
    renamed
}

fn name_in<'a>(program: &'a Program, routine: &'a Routine, variable: VariableId) -> &'a Name {
    match variable {
        VariableId::Global(index) => &program.globals.variables[index].name,
        VariableId::Local(index) => &routine.locals.variables[index].name,
    }
}

struct Assignment {
    statement: usize,
    variable: VariableId,
    /// Of the variable's name and the value as it is written. One VAR may hold several assignments.
    hash: u64,
}

fn assignments(program: &Program, routine: &Routine, range: Range<usize>) -> Vec<Assignment> {
    let mut is_in_for = vec![false; routine.body.len()];
    for each in loops(routine).into_iter().filter(|each| each.kind == LoopKind::For) {
        is_in_for[each.body()].fill(true);
    }
    let mut found = Vec::new();
    for statement in range.filter(|&at| !is_in_for[at]) {
        let items = match &routine.body[statement].kind {
            Action::Assign(target, value) => vec![(target, value)],
            Action::Declare(items) => items.iter().map(|(target, value)| (target, value)).collect(),
            _ => continue,
        };
        for (target, value) in items {
            if let Some(variable) = target.variable() {
                let hash = spelling_hash(program, routine, vec![target, value]);
                found.push(Assignment { statement, variable, hash });
            }
        }
    }
    found
}

/// A hash of expressions that is the same in every version of a program that spells them alike.
fn spelling_hash(program: &Program, routine: &Routine, mut pending: Vec<&Expr>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    while let Some(expr) = pending.pop() {
        discriminant(&expr.kind).hash(&mut hasher);
        match &expr.kind {
            Term::Constant(value) => value.hash(&mut hasher),
            Term::Text(text) => text.hash(&mut hasher),
            Term::Variable(variable) => name_in(program, routine, *variable).hash(&mut hasher),
            Term::System(id) => id.hash(&mut hasher),
            Term::Call(invocation) => name_of(&invocation.callee).hash(&mut hasher),
            Term::Unary(operator, _) => discriminant(operator).hash(&mut hasher),
            Term::Chain(_, rest) => {
                for (operator, _) in rest {
                    discriminant(operator).hash(&mut hasher);
                }
            }
            Term::Logic(kind, _) => discriminant(kind).hash(&mut hasher),
            Term::Named(_) | Term::Index(_) | Term::NewArray(..) => {}
        }
        expr.children().count().hash(&mut hasher);
        pending.extend(expr.children());
    }
    hasher.finish()
}

/// Whether little of the old text is left, and most of the new text is new. Included files are
/// not counted, since two programs may use the same library.
pub fn is_another_program(old: &Program, new: &Program) -> bool {
    // Gives how many different statements a program's own file has, and how many the other has too.
    let overlap = |program: &Program, other: &Program| {
        let statements = program.routines.iter().flat_map(|routine| &routine.body);
        let own =
            statements.filter(|statement| program.source.origin(statement.at as usize).0 == 0);
        let mut own: HashSet<u64> = own.map(|statement| statement.fingerprint).collect();
        let count = own.len();
        for statement in other.routines.iter().flat_map(|routine| &routine.body) {
            own.remove(&statement.fingerprint);
        }
        (count, count - own.len())
    };
    let (old_count, surviving) = overlap(old, new);
    if old_count < FEWEST_STATEMENTS || 3 * surviving >= old_count {
        return false;
    }
    let (new_count, inherited) = overlap(new, old);
    2 * inherited < new_count
}
