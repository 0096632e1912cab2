//! Finds labels, DEFs and variables by the names that a running program computes.

use super::error::{ErrorKind, Outcome};
use super::forms::describe_counts;
use super::table::Catalog;
use super::tree::{Datum, Label, MAIN, Program, VariableId};

pub const SLOTS: usize = 4;

/// A place in a slot's DATA.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DataCursor {
    pub slot: usize,
    pub index: usize,
}

/// A name of the form `[slot:]NAME`, in upper case.
pub(super) struct Symbol {
    pub slot: Option<usize>,
    pub name: String,
}

impl Symbol {
    pub fn new(text: &[u16]) -> Symbol {
        // `String::from_utf16_lossy` would reserve too little, and then have to grow.
        let mut name = String::with_capacity(text.len());
        let characters = char::decode_utf16(text.iter().copied());
        name.extend(characters.map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)));
        Symbol::from(name)
    }
}

impl From<String> for Symbol {
    fn from(mut name: String) -> Symbol {
        name.make_ascii_uppercase();
        match *name.as_bytes() {
            [digit @ b'0'..=b'9', b':', ..] => {
                name.drain(..2);
                Symbol { slot: Some(usize::from(digit - b'0')), name }
            }
            _ => Symbol { slot: None, name },
        }
    }
}

/// A routine of a compiled slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RoutineId {
    pub slot: usize,
    pub index: usize,
}

/// Where a label without a slot prefix is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum LabelScope {
    OwnRoutine,
    /// In the running routine, and then in the main code, outside every DEF.
    OwnRoutineOrMain,
}

#[derive(Clone, Copy)]
pub(super) enum Callable {
    Def(RoutineId),
    Builtin(usize),
}

/// The compiled programs, as seen from one routine.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub programs: &'a [Option<Program>; SLOTS],
    pub catalog: &'a Catalog,
    pub from: RoutineId,
}

impl<'a> Names<'a> {
    fn program(&self, slot: usize) -> Option<&'a Program> {
        self.programs.get(slot)?.as_ref()
    }

    /// Finds a label. One with a slot prefix is always looked for in that slot's main code.
    pub fn label(&self, symbol: &Symbol, scope: LabelScope) -> Outcome<(RoutineId, Label)> {
        let name = symbol.name.as_str();
        let is_word = |word: &str| {
            !word.is_empty() && word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
        };
        if !name.strip_prefix('@').is_some_and(is_word) {
            return Err(ErrorKind::IllegalSymbolString
                .because(format!("\"{name:.40}\" is not of the form @LABEL")));
        }
        let find = |id: RoutineId| {
            Some((id, *self.program(id.slot)?.routines[id.index].labels.get(name)?))
        };
        let main = || find(RoutineId { slot: symbol.slot.unwrap_or(self.from.slot), index: MAIN });
        let found = match symbol.slot {
            Some(_) => main(),
            None if scope == LabelScope::OwnRoutine => find(self.from),
            None => find(self.from).or_else(main),
        };
        found.ok_or_else(|| {
            ErrorKind::UndefinedLabel.because(match symbol.slot {
                Some(slot) if self.program(slot).is_none() => {
                    format!("slot {slot} has not been compiled by USE or EXEC")
                }
                None if main().is_some() => format!("{name} is outside this DEF"),
                _ => format!("there is no label {name}"),
            })
        })
    }

    pub fn data_at(&self, symbol: &Symbol) -> Outcome<DataCursor> {
        let (routine, label) = self.label(symbol, LabelScope::OwnRoutineOrMain)?;
        Ok(DataCursor { slot: routine.slot, index: label.datum })
    }

    pub fn read(&self, cursor: &mut DataCursor) -> Outcome<&'a Datum> {
        let datum = self.program(cursor.slot).and_then(|program| program.data.get(cursor.index));
        let datum =
            datum.ok_or_else(|| ErrorKind::OutOfData.because("there is no more DATA to read"))?;
        cursor.index += 1;
        Ok(datum)
    }

    /// Looks among the slot's own DEFs, then the builtins, then every COMMON DEF.
    pub fn routine(&self, slot: Option<usize>, name: &str) -> Option<Callable> {
        let def =
            |slot| Some(RoutineId { slot, index: *self.program(slot)?.routine_by_name.get(name)? });
        let is_common = |id: &RoutineId| {
            self.program(id.slot).is_some_and(|p| p.routines[id.index].header.is_common)
        };
        let home = slot.unwrap_or(self.from.slot);
        self.program(home)?;
        (def(home).map(Callable::Def))
            .or_else(|| self.catalog.routine(name).map(Callable::Builtin))
            .or_else(|| (0..SLOTS).filter_map(def).find(is_common).map(Callable::Def))
    }

    /// The names of the builtins and of this slot's DEFs.
    pub fn routines(&self) -> impl Iterator<Item = &'a str> {
        let program = self.program(self.from.slot);
        let defs = program.into_iter().flat_map(|program| program.routine_by_name.keys());
        self.catalog.entries().iter().map(|entry| entry.name).chain(defs.map(|name| &**name))
    }

    /// Fails unless a routine can be called with these counts.
    #[inline]
    pub fn check_counts(&self, found: Callable, arguments: usize, results: usize) -> Outcome {
        match found {
            Callable::Builtin(id) => {
                let entry = &self.catalog.entries()[id];
                entry.check_counts(arguments, results).map_err(|fault| fault.of(entry.name))
            }
            Callable::Def(id) => {
                let Some(program) = self.program(id.slot) else { return Ok(()) };
                let def = &program.routines[id.index];
                if (def.header.parameters, def.header.results()) == (arguments, results) {
                    return Ok(());
                }
                let wanted = describe_counts(def.header.parameters, def.header.results());
                let given = describe_counts(arguments, results);
                let cause = format!("its DEF has {wanted}, but this call has {given}");
                let name = def.name.as_deref().unwrap_or_default();
                Err(ErrorKind::IllegalFunctionCall.because(cause).of(name))
            }
        }
    }

    /// Whether a name is that of a parameter, or of a variable which was declared with sizes.
    pub fn may_be_array(&self, name: &str) -> bool {
        let Some(program) = self.program(self.from.slot) else { return false };
        let routine = &program.routines[self.from.index];
        let local = routine.locals.by_name.get(name);
        let is_parameter = local.is_some_and(|&index| index < routine.header.parameters);
        let scopes = [&routine.locals, &program.globals];
        let variable = scopes.iter().find_map(|it| Some(&it.variables[*it.by_name.get(name)?]));
        is_parameter || variable.is_some_and(|variable| variable.ty.element().is_some())
    }

    /// A local of the running DEF or else a global, with its slot.
    pub fn variable(&self, symbol: &Symbol) -> Option<(usize, VariableId)> {
        let slot = symbol.slot.unwrap_or(self.from.slot);
        let program = self.program(slot)?;
        let name = symbol.name.as_str();
        if symbol.slot.is_none()
            && let Some(&local) = program.routines[self.from.index].locals.by_name.get(name)
        {
            return Some((slot, VariableId::Local(local)));
        }
        Some((slot, VariableId::Global(*program.globals.by_name.get(name)?)))
    }
}
