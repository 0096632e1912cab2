//! Which lines and DEFs have run, from a machine that was made to trace.

use std::collections::BTreeMap;

use crate::basic::tree::Action;
use crate::machine::Machine;

/// Each file, by name.
#[derive(Default)]
pub struct Coverage(pub BTreeMap<String, FileCoverage>);

#[derive(Default)]
pub struct FileCoverage {
    /// Whether any statement ran, for each line that has one.
    pub lines: BTreeMap<usize, bool>,
    /// Whether each DEF was entered, by its line and name.
    pub routines: BTreeMap<(usize, String), bool>,
}

impl Coverage {
    /// `name` turns a path within the cart into one that tells the files of all carts apart.
    pub fn of(machine: &Machine, name: impl Fn(&str) -> String) -> Self {
        let mut coverage = Self::default();
        for tally in machine.vm.tallies() {
            let routine = &tally.routine;
            for (statement, count) in routine.body.iter().zip(&tally.statements) {
                if !matches!(statement.kind, Action::Mark | Action::Leave | Action::Jump(_)) {
                    let place = routine.location(tally.slot, statement.at);
                    *coverage.file(&place.file().name).lines.entry(place.line()).or_default() |=
                        count.runs > 0;
                }
            }
            if let Some(name) = &routine.name {
                let place = routine.location(tally.slot, routine.at);
                let routines = &mut coverage.file(&place.file().name).routines;
                let entered = routines.entry((place.line(), name.to_string())).or_default();
                *entered |= tally.statements.iter().any(|count| count.runs > 0);
            }
        }
        Self(coverage.0.into_iter().map(|(path, file)| (name(&path), file)).collect())
    }

    fn file(&mut self, name: &str) -> &mut FileCoverage {
        self.0.entry(name.to_owned()).or_default()
    }

    pub fn merge(&mut self, other: Coverage) {
        for (name, other) in other.0 {
            let file = self.file(&name);
            for (line, ran) in other.lines {
                *file.lines.entry(line).or_default() |= ran;
            }
            for (key, ran) in other.routines {
                *file.routines.entry(key).or_default() |= ran;
            }
        }
    }
}
