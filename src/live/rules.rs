//! What the text says about how each variable is to be merged.

use std::cell::{LazyCell, OnceCell};

use foldhash::HashSet;

use super::text::rearranging::{exchanged, queues, with_moving_rows};
use super::text::subscripts::tables;
use crate::basic::tree::{Name, Program};
use crate::basic::{Rules, SLOTS, VariableName, Vm};

/// The variables that take their new values even if the game has changed them. Finding them takes a
/// walk through the whole program, which most edits never need.
pub type Overridden = LazyCell<HashSet<VariableName>, Box<dyn FnOnce() -> HashSet<VariableName>>>;

pub struct TextRules<'a> {
    programs: Vec<&'a Program>,
    overridden: &'a Overridden,
    reserved: &'a HashSet<VariableName>,
    tables: OnceCell<Vec<HashSet<Name>>>,
    with_moving_rows: OnceCell<HashSet<Name>>,
}

impl<'a> TextRules<'a> {
    pub fn new(
        vm: &'a Vm,
        overridden: &'a Overridden,
        reserved: &'a HashSet<VariableName>,
    ) -> Self {
        let programs = (0..SLOTS).filter_map(|slot| vm.program(slot)).collect();
        let (tables, with_moving_rows) = Default::default();
        TextRules { programs, overridden, reserved, tables, with_moving_rows }
    }
}

impl Rules for TextRules<'_> {
    fn is_reserved(&self, variable: &VariableName) -> bool {
        self.reserved.contains(variable)
    }

    fn is_overridden(&self, variable: &VariableName) -> bool {
        self.overridden.contains(variable)
    }

    fn may_move_rows(&self, name: &Name) -> bool {
        let find = || self.programs.iter().flat_map(|program| with_moving_rows(program)).collect();
        self.with_moving_rows.get_or_init(find).contains(name)
    }

    fn is_queue(&self, name: &Name) -> bool {
        self.programs.iter().any(|program| queues(program).contains(name))
    }

    fn may_exchange(&self, name: &Name) -> bool {
        self.programs.iter().any(|program| exchanged(program).contains(name))
    }

    fn are_columns(&self, a: &Name, b: &Name) -> bool {
        let find = || self.programs.iter().flat_map(|program| tables(program)).collect();
        self.tables.get_or_init(find).iter().any(|it| it.contains(a) && it.contains(b))
    }
}
