//! How builtins are declared, and the table that the language is handed.

use foldhash::HashMap;

use super::call::Call;
use super::error::{ErrorKind, Fault, Outcome};
use super::forms::{self, CallShape};
use super::tree::Operator;
use super::value::{Type, Value};

/// One builtin: its forms and its behaviour. `H` is the hardware that it acts on.
///
/// Forms are separated by ` | ` and look like `GCLS [color]`, `RND([series,]n)` or
/// `SPOFS n OUT x,y[,z]`. Brackets enclose what may be left off, `x?` may be an empty argument,
/// and `...` stands for any number more. The counts of arguments and results are checked against the
/// forms before the builtin runs, and error messages take their names for arguments from them.
///
/// The statements PRINT, INPUT, LINPUT, XON and XOFF call the entries of those names:
/// - PRINT gets its items in order, an Empty for each comma and, last, whether to break the line.
/// - INPUT and LINPUT get the prompt (or `""`), whether it ended in a comma, and then the present
///   value of each receiver. They give one new value for each.
/// - XON and XOFF get their word as a string in upper case.
pub struct Builtin<H> {
    pub(super) declaration: Declaration,
    pub(super) run: Behaviour<H>,
    quick: QuickBehaviour<H>,
}

pub type Behaviour<H> = fn(&mut H, &mut Call) -> Outcome;

/// A builtin's work, on its bare arguments and its results, the last one first. That saves making a
/// [`Call`]. It takes only numbers, and charges nothing. For a wrong argument it gives `None`, and the
/// builtin's [`Behaviour`] then finds the error. That only checks, and ends in [`Call::finish_with`].
pub type QuickBehaviour<H> = fn(&mut H, &[Value], &mut [Value]) -> Option<()>;

#[derive(Clone, Copy)]
pub struct Declaration {
    forms: &'static str,
    pub role: Role,
    pub(super) result: Type,
    pub(super) instruction: Option<Instruction>,
    pub(super) shortcut: Option<Shortcut>,
    pub(super) changes_arguments: bool,
    count_error: Option<ErrorKind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Routine,
    /// A system variable. Reading calls it for one result.
    Variable,
    /// A system variable that can also be assigned. That calls it with one argument and no result.
    WritableVariable,
}

/// A VM instruction that does the work of a builtin's one-argument form.
#[derive(Clone, Copy)]
pub enum Instruction {
    Abs,
    Floor,
    Length,
    FirstCode,
    SquareRoot,
    /// A function from any Real to a Real, which cannot fail.
    Real(fn(f64) -> f64),
}

/// A VM instruction that stands in for the usual case of a call, with its site and its cost.
#[derive(Clone, Copy)]
pub enum Shortcut {
    /// The builtin's own [`QuickBehaviour`].
    Quick,
    /// From a string, a start and a count, a short part of the string.
    Part,
    /// From a code, its character.
    Character,
    /// From two numbers, the second if it compares in this way with the first, and else the first.
    Pick(Operator),
}

impl<H> Builtin<H> {
    pub const fn new(forms: &'static str, run: Behaviour<H>) -> Self {
        let declaration = Declaration {
            forms,
            role: Role::Routine,
            result: Type::Unknown,
            instruction: None,
            shortcut: None,
            changes_arguments: false,
            count_error: Some(ErrorKind::IllegalFunctionCall),
        };
        Builtin { declaration, run, quick: |_, _, _| None }
    }

    /// A system variable: an Integer, or a string if its name ends in `$`.
    pub const fn variable(name: &'static str, run: Behaviour<H>) -> Self {
        let is_text = matches!(name.as_bytes().last(), Some(b'$'));
        let mut builtin =
            Self::new(name, run).returns(if is_text { Type::Text } else { Type::Int });
        builtin.declaration.role = Role::Variable;
        builtin.any_counts()
    }

    pub fn name(&self) -> &'static str {
        forms::name(self.declaration.forms)
    }

    pub const fn writable(mut self) -> Self {
        self.declaration.role = Role::WritableVariable;
        self
    }

    /// Promises the type of the result of every one-result form, which makes the code around it faster.
    pub const fn returns(mut self, ty: Type) -> Self {
        self.declaration.result = ty;
        self
    }

    /// Makes a wrong count of arguments or results this error instead of error 4.
    pub const fn count_error(mut self, kind: ErrorKind) -> Self {
        self.declaration.count_error = Some(kind);
        self
    }

    /// Runs the builtin whatever the counts; it may then use [`Call::check_counts`].
    pub const fn any_counts(mut self) -> Self {
        self.declaration.count_error = None;
        self
    }

    pub const fn instruction(mut self, instruction: Instruction) -> Self {
        self.declaration.instruction = Some(instruction);
        self
    }

    pub const fn shortcut(mut self, shortcut: Shortcut) -> Self {
        self.declaration.shortcut = Some(shortcut);
        self
    }

    pub const fn quickly(mut self, quick: QuickBehaviour<H>) -> Self {
        self.quick = quick;
        self.shortcut(Shortcut::Quick)
    }

    /// Marks a function that changes a string which it is given.
    pub const fn changes_arguments(mut self) -> Self {
        self.declaration.changes_arguments = true;
        self
    }
}

/// A builtin as the compiler and the help see it.
pub struct Entry {
    pub name: &'static str,
    pub declaration: Declaration,
    shapes: std::sync::OnceLock<Vec<CallShape>>,
}

impl Entry {
    pub fn forms(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.declaration.forms.split(" | ")
    }

    /// The counts of arguments and results that the forms allow.
    pub fn shapes(&self) -> &[CallShape] {
        self.shapes.get_or_init(|| self.forms().flat_map(forms::shapes).collect())
    }

    pub(super) fn shape(&self, arguments: usize, results: usize) -> Option<&CallShape> {
        self.shapes().iter().find(|shape| shape.takes(arguments, results))
    }

    pub(super) fn check_counts(&self, arguments: usize, results: usize) -> Outcome {
        match self.declaration.count_error {
            Some(kind) if self.shape(arguments, results).is_none() => {
                Err(self.count_fault(kind, arguments, results))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn count_fault(&self, kind: ErrorKind, arguments: usize, results: usize) -> Fault {
        let forms = self.forms().collect::<Vec<_>>().join(", or ");
        let counts = forms::describe_counts(arguments, results);
        kind.because(format!("no form has {counts}; use {forms}"))
    }
}

/// The names that a program can use without defining them.
#[derive(Default)]
pub struct Catalog {
    entries: Vec<Entry>,
    by_name: HashMap<&'static str, usize>,
    constants: Vec<(&'static str, i32)>,
}

impl Catalog {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// `name` is in upper case.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name).map(|&id| &self.entries[id])
    }

    pub(super) fn routine(&self, name: &str) -> Option<usize> {
        let &id = self.by_name.get(name)?;
        (self.entries[id].declaration.role == Role::Routine).then_some(id)
    }

    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        let &id = self.by_name.get(name)?;
        (self.entries[id].declaration.role != Role::Routine).then_some(id)
    }

    /// Each constant's name, without its `#`, and its value, in order of name.
    pub fn constants(&self) -> &[(&'static str, i32)] {
        &self.constants
    }

    pub fn constant(&self, name: &str) -> Option<i32> {
        let at = self.constants.binary_search_by_key(&name, |&(name, _)| name).ok()?;
        Some(self.constants[at].1)
    }
}

pub struct Table<H> {
    pub catalog: Catalog,
    pub(super) behaviours: Vec<(Behaviour<H>, QuickBehaviour<H>)>,
}

impl<H> Table<H> {
    pub fn new(groups: &[&[Builtin<H>]], constants: Vec<(&'static str, i32)>) -> Self {
        let mut table =
            Table { catalog: Catalog { constants, ..Catalog::default() }, behaviours: Vec::new() };
        table.catalog.constants.sort_unstable();
        for builtin @ &Builtin { declaration, run, quick } in groups.iter().copied().flatten() {
            let name = builtin.name();
            let earlier = table.catalog.by_name.insert(name, table.behaviours.len());
            assert!(earlier.is_none(), "{name} is declared twice");
            let entry = Entry { name, declaration, shapes: Default::default() };
            table.catalog.entries.push(entry);
            table.behaviours.push((run, quick));
        }
        table
    }
}
