//! Breakpoints. Each belongs to a line of the editor's text, which may differ from the running text,
//! and it follows that line through edits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::basic::tree::{MAIN, Program, Routine};
use crate::basic::{SLOTS, StatementId, Vm};
use crate::project::Project;
use crate::text::LineMoves;

/// The condition of each breakpoint, by its statement. An empty condition always holds.
pub type Targets = BTreeMap<StatementId, String>;

/// A slot's main routine stands for its whole program.
type Programs = [Option<Rc<Routine>>; SLOTS];

#[derive(Clone, Default)]
pub struct Breakpoints {
    files: BTreeMap<String, MarkedFile>,
    /// The targets in the programs that were last asked about.
    cache: RefCell<Option<(Programs, Rc<Targets>)>>,
}

#[derive(Clone)]
struct MarkedFile {
    /// The text that the lines are counted in, from 0.
    text: String,
    conditions: BTreeMap<usize, String>,
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Each breakpoint's file, line and condition.
    pub fn all(&self) -> impl Iterator<Item = (&str, usize, &str)> {
        self.files.iter().flat_map(|(name, file)| {
            file.conditions.iter().map(|(&line, condition)| (&name[..], line, &condition[..]))
        })
    }

    pub fn condition(&self, file: &str, line: usize) -> Option<&str> {
        Some(self.files.get(file)?.conditions.get(&line)?)
    }

    pub fn set(&mut self, file: &str, text: String, line: usize, condition: &str) {
        let unmarked = MarkedFile { text, conditions: BTreeMap::new() };
        let marked = self.files.entry(file.into()).or_insert(unmarked);
        marked.conditions.insert(line, condition.trim().into());
        self.cache.take();
    }

    pub fn remove(&mut self, file: &str, line: usize) {
        if let Some(marked) = self.files.get_mut(file) {
            marked.conditions.remove(&line);
        }
        self.files.retain(|_, marked| !marked.conditions.is_empty());
        self.cache.take();
    }

    /// Moves the breakpoints to where their lines are now.
    pub fn follow(&mut self, project: &Project) {
        self.files.retain(|name, _| project.document(name).is_some());
        for (name, marked) in &mut self.files {
            if let Some(text) = project.text(name).filter(|text| *text != marked.text) {
                *marked = MarkedFile { conditions: marked.conditions_in(&text), text };
            }
        }
        self.cache.take();
    }

    /// The statements that have a breakpoint, in the programs that a VM holds.
    pub fn targets(&self, vm: &Vm) -> Rc<Targets> {
        let programs: Programs =
            std::array::from_fn(|slot| Some(vm.program(slot)?.routines[MAIN].clone()));
        let addresses = |it: &Programs| it.each_ref().map(|main| main.as_ref().map(Rc::as_ptr));
        if let Some((known, targets)) = &*self.cache.borrow()
            && addresses(known) == addresses(&programs)
        {
            return targets.clone();
        }
        let slots = (0..SLOTS).filter_map(|slot| Some(self.targets_in(slot, vm.program(slot)?)));
        let targets = Rc::new(Targets::from_iter(slots.flatten()));
        self.cache.replace(Some((programs, targets.clone())));
        targets
    }

    /// A breakpoint stops at the first statement of its line, or else of the next line that has any.
    fn targets_in(&self, slot: usize, program: &Program) -> Targets {
        let mut targets = Targets::new();
        for (index, file) in program.routines[MAIN].source.files().iter().enumerate() {
            let Some(marked) = self.files.get(&file.name) else { continue };
            let steps = steps_by_offset(slot, program, index);
            for (line, condition) in marked.conditions_in(&String::from_utf16_lossy(&file.text)) {
                let start = file.line_range(file.line_count().min(line + 1)).start;
                if let Some((_, &statement)) = steps.range(start..).next() {
                    targets.insert(statement, condition);
                }
            }
        }
        targets
    }
}

/// The statements of one of a program's files that can be paused at, by their offsets in it.
fn steps_by_offset(slot: usize, program: &Program, file: usize) -> BTreeMap<usize, StatementId> {
    let mut steps = BTreeMap::new();
    for (index, routine) in program.routines[..program.own_routine_count()].iter().enumerate() {
        for (number, statement) in routine.body.iter().enumerate() {
            let (in_file, offset) = routine.source.origin(statement.at as usize);
            if in_file == file && routine.is_step(statement) {
                let id = StatementId { slot, routine: index, statement: number };
                steps.entry(offset).or_insert(id);
            }
        }
    }
    steps
}

impl MarkedFile {
    /// The conditions by their lines in another version of the text.
    fn conditions_in(&self, text: &str) -> BTreeMap<usize, String> {
        let moves = LineMoves::between(&self.text, text);
        let conditions = self.conditions.iter();
        conditions.map(|(&line, condition)| (moves.new_line(line), condition.clone())).collect()
    }
}
