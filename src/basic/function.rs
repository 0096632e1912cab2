//! One routine, compiled for one set of argument types.

use std::rc::Rc;

use super::error::{ErrorKind, Fault};
use super::heap::Heap;
use super::names::{LabelScope, Names, RoutineId};
use super::op::{JumpKind, Op, Reg, WINDOW};
use super::source::Location;
use super::tree::{MAIN, Name, Routine, Variable};
use super::value::{Type, Value};
use super::work;
use crate::spelling;

pub(super) const FEW_ARGUMENTS: usize = 4;

pub(super) struct Function {
    pub id: RoutineId,
    /// Its index among the code's variants.
    pub variant: u32,
    pub routine: Rc<Routine>,
    pub ops: Vec<Op>,
    /// The type that each local was compiled for. The temporaries follow them.
    pub locals: Vec<Type>,
    pub starts: LocalStarts,
    /// The locals that can hold a string or an array, which a return must release.
    pub holders: Vec<Reg>,
    pub returns: Type,
    pub literals: Vec<Rc<[u16]>>,
    pub failures: Vec<ForeseenError>,
    /// In order of `pc`.
    pub sites: Vec<Site>,
    /// Stacks of types that share their lower parts: each entry is a type and the entry below it.
    pub temporaries: Vec<(Type, Option<u32>)>,
    /// Where each statement starts.
    pub statements: Vec<u32>,
    /// In order of `pc`.
    pub origins: Vec<Origin>,
}

/// How a call starts the locals that follow the parameters.
#[derive(Default)]
pub(super) struct LocalStarts {
    /// The value of each, where a string's is still to be made.
    values: Vec<Value>,
    /// The places of the strings among them.
    texts: Vec<usize>,
    /// The register of the first.
    pub first: usize,
    /// The values again, if there are few and none is a string. They are padded, so that they are
    /// copied without calling memcpy.
    pub few: Option<[Value; FEW_ARGUMENTS]>,
    pub cost: usize,
}

impl LocalStarts {
    pub fn of(routine: &Routine) -> LocalStarts {
        let locals = &routine.locals.variables[routine.header.parameters..];
        let values: Vec<_> = locals.iter().map(|local| blank(local.ty)).collect();
        let texts: Vec<_> =
            (0..locals.len()).filter(|&index| locals[index].ty == Type::Text).collect();
        let padded = std::array::from_fn(|index| values.get(index).copied().unwrap_or_default());
        LocalStarts {
            first: routine.header.parameters,
            few: (values.len() <= FEW_ARGUMENTS && texts.is_empty()).then_some(padded),
            values,
            texts,
            cost: locals.iter().map(|local| work::for_local(local.ty) as usize).sum(),
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.values.len()
    }

    /// `locals` has room for exactly these.
    #[inline(always)]
    pub fn write(&self, locals: &mut [Value], heap: &mut Heap) {
        locals.copy_from_slice(&self.values);
        for &index in &self.texts {
            locals[index] = heap.empty_text();
        }
    }
}

/// A point inside a statement at which the routine can be suspended, and so moved to other code.
///
/// Every compilation of a statement has the same sites, with the same number of temporaries.
pub(super) struct Site {
    /// Where the routine goes on.
    pub pc: u32,
    pub statement: u32,
    /// Which of the statement's sites this is.
    pub ordinal: u32,
    /// How many registers are in use. Results go after them, the last one first.
    pub live: u16,
    pub results: u16,
    /// The top of the stack of their types in [`Function::temporaries`], the results included.
    pub types: Option<u32>,
    pub cost: u32,
    pub arguments: Box<[Reg]>,
    /// The first few `arguments` again, padded, so that a short list is fetched without a loop.
    pub first_arguments: [Reg; FEW_ARGUMENTS],
    /// Whether an argument is a temporary that may hold a string or an array.
    pub consumes: bool,
}

/// An error that the compiler foresaw, to be raised if its statement runs.
pub(super) enum ForeseenError {
    Fault(Fault),
    /// Only the name is kept, since finding a suggestion for it is slow.
    UnknownRoutine(Name),
}

impl ForeseenError {
    #[cold]
    pub fn fault(&self, names: Names) -> Fault {
        match self {
            ForeseenError::Fault(fault) => fault.clone(),
            ForeseenError::UnknownRoutine(name) => {
                let hint = if names.may_be_array(name) {
                    format!("; {}", super::habits::ARRAY_ADVICE)
                } else {
                    spelling::hint(name, names.routines()).unwrap_or_default()
                };
                ErrorKind::Syntax
                    .because(format!("there is no command, function or DEF named {name}{hint}"))
            }
        }
    }
}

/// The place in the text of the instructions from `pc` on.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub pc: u32,
    pub statement: u32,
    pub at: u32,
}

impl Function {
    #[inline(always)]
    pub fn is_temporary(&self, reg: Reg) -> bool {
        (self.locals.len()..WINDOW).contains(&reg.into())
    }

    /// Whether this is a line typed at the prompt.
    pub fn is_direct(&self) -> bool {
        self.routine.name.is_none() && self.id.index != MAIN
    }

    /// Where a jump from this routine may land. Only GOSUB can leave a DEF.
    pub fn label_scope(&self, kind: JumpKind) -> LabelScope {
        let is_confined = kind == JumpKind::Goto && self.routine.name.is_some();
        if is_confined { LabelScope::OwnRoutine } else { LabelScope::OwnRoutineOrMain }
    }

    pub fn site_at(&self, pc: u32) -> Option<&Site> {
        self.sites.binary_search_by_key(&pc, |site| site.pc).ok().map(|index| &self.sites[index])
    }

    /// The types of a site's temporaries and results, in order of register.
    pub fn types_at(&self, site: &Site) -> Vec<Type> {
        let entry = |index: Option<u32>| index.map(|index| self.temporaries[index as usize]);
        let mut types: Vec<Type> =
            std::iter::successors(entry(site.types), |&(_, below)| entry(below))
                .map(|(ty, _)| ty)
                .collect();
        types.reverse();
        types
    }

    /// The statement that a frame suspended at `pc` is inside, or about to run.
    pub fn statement_at(&self, pc: u32) -> usize {
        // The first statements may have no instructions, as a label has none.
        if pc == 0 {
            return 0;
        }
        self.site_at(pc).map_or(self.origin(pc).statement, |site| site.statement) as usize
    }

    pub fn origin(&self, pc: u32) -> Origin {
        self.origins[self.origins.partition_point(|origin| origin.pc <= pc).saturating_sub(1)]
    }

    pub fn location(&self, pc: u32) -> Location {
        self.routine.location(self.id.slot, self.origin(pc).at)
    }
}

/// What variables hold before they are assigned. A string variable gets a new `""`.
pub(super) fn starting_values(variables: &[Variable], heap: &mut Heap) -> Vec<Value> {
    let start = |ty| if ty == Type::Text { heap.empty_text() } else { blank(ty) };
    variables.iter().map(|variable| variable.ty).map(start).collect()
}

/// Zero for a number, and otherwise Empty.
fn blank(ty: Type) -> Value {
    if ty.is_number() { Value::number_as(ty, 0.0) } else { Value::EMPTY }
}
