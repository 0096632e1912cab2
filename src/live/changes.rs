//! What an edit has changed in a program's text.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::matching::diff::{Hunk, changed_part};
use super::matching::find_routine;
use super::text::flow::Place;
use super::text::spelling::{name_in, spelling_hash};
use super::text::structure::{LoopKind, loops};
use super::text::variables::Variable;
use crate::basic::tree::{Action, Name, Program, Routine, Scope, VariableId};
use crate::basic::{Coverage, VariableName};

/// A program with fewer different statements than this is too short to be told from another.
const FEWEST_STATEMENTS: usize = 12;

pub struct Changes {
    /// The fingerprints of the old statements that have changed, and of their neighbours.
    touched: Vec<u64>,
    /// Whether any code may now do something else, because DATA or what a name means has changed.
    pub touches_everything: bool,
    /// The new and edited assignments to whole variables, apart from those in FOR loops.
    pub assignments: Vec<NewAssignment>,
    /// The new and edited statements.
    pub written: HashSet<Place>,
    /// One for each routine that both versions have, and that differs.
    pub parts: Vec<EditedPart>,
}

pub struct NewAssignment {
    pub place: Place,
    pub variable: VariableName,
    /// Whether an old assignment to the variable has gone from the same routine.
    pub replaces_another: bool,
}

/// A routine's statements from the first that differs to the last, in each version.
pub struct EditedPart {
    pub old_routine: usize,
    pub old: Range<usize>,
    pub new_routine: usize,
    pub new: Range<usize>,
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
            parts: Vec::new(),
        };
        for (index, routine) in new.routines.iter().enumerate() {
            let mut changed = 0..routine.body.len();
            let mut old_assignments = Vec::new();
            let old_routine = find_routine(old, routine.name.as_ref());
            if let Some(old_routine) = old_routine {
                let hunk = changes.compare(&old.routines[old_routine], routine);
                if hunk.is_same {
                    continue;
                }
                changed = hunk.new.clone();
                old_assignments = assignments(old, &old.routines[old_routine], hunk.old.clone());
                let Hunk { old, new, .. } = hunk;
                changes.parts.push(EditedPart { old_routine, old, new_routine: index, new });
            }
            let before = old_routine.map(|at| &*old.routines[at]);
            changes.touches_everything |= before.is_none();
            let old_statements = before.iter().flat_map(|before| &before.body);
            let unedited: HashSet<u64> = old_statements.map(|it| it.fingerprint).collect();
            let written =
                changed.clone().filter(|&at| !unedited.contains(&routine.body[at].fingerprint));
            changes.written.extend(written.map(|at| (index, at)));

            let new_assignments = assignments(new, routine, changed);
            let old_hashes = HashSet::from_iter(old_assignments.iter().map(|it| it.hash));
            // A copy of the edited assignment may stand elsewhere, unedited.
            let mut losses: HashMap<u64, isize> = HashMap::default();
            old_assignments.iter().for_each(|it| *losses.entry(it.hash).or_default() += 1);
            new_assignments.iter().for_each(|it| *losses.entry(it.hash).or_default() -= 1);
            let gone = old_assignments.iter().filter(|it| losses[&it.hash] > 0);
            let replaced = HashSet::from_iter(gone.map(|it| &it.name));
            for added in new_assignments.iter().filter(|it| !old_hashes.contains(&it.hash)) {
                changes.assignments.push(NewAssignment {
                    place: (index, added.statement),
                    variable: Variable::new(index, added.variable).name(new, slot),
                    replaces_another: replaced.contains(&added.name),
                });
            }
        }
        changes
    }

    /// Notes what has changed in a routine, and gives the statements that may have.
    fn compare(&mut self, old: &Routine, new: &Routine) -> Hunk {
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
        changed
    }

    /// The statements of the edited parts in the old text.
    pub fn old_places(&self) -> impl Iterator<Item = Place> {
        self.parts.iter().flat_map(|part| part.old.clone().map(|at| (part.old_routine, at)))
    }

    /// The same in the new text, and the statements of new DEFs.
    pub fn new_places(&self) -> impl Iterator<Item = Place> {
        let edited =
            self.parts.iter().flat_map(|part| part.new.clone().map(|at| (part.new_routine, at)));
        edited.chain(self.written.iter().copied())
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

struct Assignment {
    statement: usize,
    variable: VariableId,
    name: Name,
    /// Of the variable's name and the value as it is written. One VAR may hold several assignments.
    hash: u64,
}

fn assignments(program: &Program, routine: &Routine, statements: Range<usize>) -> Vec<Assignment> {
    let mut is_in_for = vec![false; routine.body.len()];
    for each in loops(routine).into_iter().filter(|each| each.kind == LoopKind::For) {
        is_in_for[each.body()].fill(true);
    }
    let mut found = Vec::new();
    for statement in statements.filter(|&at| !is_in_for[at]) {
        let items = match &routine.body[statement].kind {
            Action::Assign(target, value) => vec![(target, value)],
            Action::Declare(items) => items.iter().map(|(target, value)| (target, value)).collect(),
            _ => continue,
        };
        for (target, value) in items {
            if let Some(variable) = target.variable() {
                let hash = spelling_hash(program, routine, vec![target, value]);
                let name = name_in(program, routine, variable).clone();
                found.push(Assignment { statement, variable, name, hash });
            }
        }
    }
    found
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
