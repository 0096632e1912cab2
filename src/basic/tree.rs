//! A parsed program. Statements form a flat list, since SmileBASIC pairs loops and IFs by
//! their place in the text and lets GOTO enter or leave them freely.

use std::rc::Rc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::source::{Location, Source};
use super::value::{Type, Value};

/// An upper-case name.
pub type Name = Rc<str>;

/// The index in [`Program::routines`] of the code outside every DEF.
pub const MAIN: usize = 0;

#[derive(Clone)]
pub struct Program {
    pub source: Rc<Source>,
    pub globals: Rc<Scope>,
    pub routines: Vec<Rc<Routine>>,
    pub routine_by_name: Rc<HashMap<Name, usize>>,
    pub data: Rc<[Datum]>,
    /// Whether OPTION DEFINT holds at the end of the text, and so at the prompt.
    pub defint: bool,
}

impl Program {
    /// How many routines its text has. The last line typed at the prompt lies after them.
    pub fn own_routine_count(&self) -> usize {
        MAIN + 1 + self.routine_by_name.len()
    }
}

/// The main code, a DEF, or a line typed at the prompt.
pub struct Routine {
    pub name: Option<Name>,
    pub source: Rc<Source>,
    /// The offset of a DEF's first token; 0 for any other routine.
    pub at: u32,
    pub header: Header,
    /// The parameters, then the OUT variables, then the rest.
    pub locals: Scope,
    pub body: Vec<Statement>,
    pub labels: HashMap<Name, Label>,
}

impl Routine {
    pub fn location(&self, slot: usize, at: u32) -> Location {
        Location {
            source: self.source.clone(),
            offset: at as usize,
            slot,
            routine: self.name.clone(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Header {
    pub parameters: usize,
    pub outs: usize,
    pub is_function: bool,
    pub is_common: bool,
}

impl Header {
    pub fn results(&self) -> usize {
        self.outs + usize::from(self.is_function)
    }
}

#[derive(Clone, Copy)]
pub struct Label {
    /// Its index in the routine's body.
    pub statement: usize,
    /// The first DATA item after it.
    pub datum: usize,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    pub by_name: HashMap<Name, usize>,
}

impl Scope {
    /// Whether an edited version has as many parameters, but not all under the same names.
    pub fn has_renamed_parameters(&self, edited: &Scope) -> bool {
        let [old, new] = [self, edited].map(|scope| {
            let parameters = scope.variables.iter().filter(|it| it.ty == Type::Unknown);
            Vec::from_iter(parameters.map(|it| &it.name))
        });
        old.len() == new.len() && !old.iter().all(|name| new.contains(name))
    }
}

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    /// What it is declared to hold; unknown for a parameter or an OUT variable.
    pub ty: Type,
    /// The offset of its name where it is declared or, without VAR or DIM, first used.
    pub at: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    Number(Value),
    Text(Rc<[u16]>),
}

pub struct Statement {
    pub kind: Action,
    /// Offset of its first token.
    pub at: u32,
    /// The work that running it costs, apart from what builtins and strings add.
    pub weight: u32,
    /// A hash of its tokens, by which an edited program is matched with the old one.
    pub fingerprint: u64,
}

/// What a statement does. Each `usize` is the index of a statement in the same routine.
pub enum Action {
    /// A label or REPEAT: a place that something jumps to.
    Mark,
    Assign(Target, Expr),
    /// The items of a VAR or DIM that have an initialiser or sizes.
    Declare(Vec<(Target, Expr)>),
    /// INC with `Add`, DEC with `Subtract`.
    Step(Operator, Target, Expr),
    Swap(Target, Target),
    /// A command, and the targets after its OUT, any of which may be left out.
    Call(Invocation, Vec<Option<Target>>),
    Read(Vec<Target>),
    Restore(Expr),
    /// Goes on if the condition holds, else to the statement.
    If(Expr, usize),
    /// ELSE, BREAK or CONTINUE.
    Jump(usize),
    /// The loop, the counter's first value, and its NEXT.
    For(Rc<ForLoop>, Expr, usize),
    /// The loop, and its FOR.
    Next(Rc<ForLoop>, usize),
    /// The condition, and its WEND.
    While(Rc<Expr>, usize),
    /// The condition, and its WHILE.
    Wend(Rc<Expr>, usize),
    /// The condition, and its REPEAT.
    Until(Expr, usize),
    Goto(Expr),
    Gosub(Expr),
    On {
        selector: Expr,
        labels: Vec<Expr>,
        is_gosub: bool,
    },
    Return(Option<Expr>),
    /// The end of the routine's text.
    Leave,
    End,
    Stop,
    /// CALL SPRITE or CALL BG.
    Callbacks(CallbackGroup),
    /// USE, or EXEC if it `runs`.
    Compile {
        what: Expr,
        runs: bool,
    },
}

impl Action {
    /// The expressions that it evaluates, and the targets that it assigns.
    pub fn expressions(&self) -> SmallVec<[&Expr; 8]> {
        use Action::*;
        match self {
            Mark | Jump(_) | Return(None) | Leave | End | Stop | Callbacks(_) => smallvec![],
            Assign(a, b) | Step(_, a, b) | Swap(a, b) => smallvec![a, b],
            Declare(items) => items.iter().flat_map(|(target, value)| [target, value]).collect(),
            Call(invocation, receivers) => {
                invocation.arguments.iter().chain(receivers.iter().flatten()).collect()
            }
            Read(targets) => targets.iter().collect(),
            Restore(only)
            | If(only, _)
            | Until(only, _)
            | Goto(only)
            | Gosub(only)
            | Return(Some(only)) => smallvec![only],
            On { selector: only, .. } | Compile { what: only, .. } => smallvec![only],
            While(only, _) | Wend(only, _) => smallvec![&**only],
            For(head, start, _) => smallvec![&head.counter, start, &head.limit, &head.step],
            Next(head, _) => smallvec![&head.counter, &head.limit, &head.step],
        }
    }
}

pub struct ForLoop {
    pub counter: Target,
    pub limit: Expr,
    pub step: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallbackGroup {
    Sprites,
    Layers,
}

/// An expression that is a variable, `VAR()`, a writable system variable or an element.
pub type Target = Expr;

#[derive(Clone)]
pub struct Expr {
    pub kind: Term,
    /// The offset of its first token.
    pub at: u32,
}

#[derive(Clone)]
pub enum Term {
    /// A number or Empty.
    Constant(Value),
    Text(Rc<[u16]>),
    Variable(VariableId),
    /// A system variable, by its index in the catalog.
    System(usize),
    /// `VAR(name)`.
    Named(Box<Expr>),
    /// What is indexed, then the subscripts.
    Index(Vec<Expr>),
    Call(Box<Invocation>),
    /// What DIM makes: an array of this type and these sizes.
    NewArray(Type, Vec<Expr>),
    Unary(Unary, Box<Expr>),
    /// Operators applied left to right. A chain keeps a long sum from being a deep tree.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// Operands that are evaluated only until one decides the result.
    Logic(Logic, Vec<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum VariableId {
    Global(usize),
    Local(usize),
}

#[derive(Clone)]
pub struct Invocation {
    pub callee: Callee,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Named(Name),
    /// The catalog's entry for a statement such as PRINT, which no DEF can replace.
    Statement(&'static str),
    /// CALL, whose first argument is the name.
    Computed,
}

/// `&&` or `||`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `-`.
    Negate,
    /// `NOT`.
    Complement,
    /// `!`.
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    pub fn compares(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let first = match &self.kind {
            Term::Named(inner) | Term::Unary(_, inner) | Term::Chain(inner, _) => Some(&**inner),
            _ => None,
        };
        let list: &[Expr] = match &self.kind {
            Term::Index(list) | Term::NewArray(_, list) | Term::Logic(_, list) => list,
            Term::Call(invocation) => &invocation.arguments,
            _ => &[],
        };
        let chain: &[_] = if let Term::Chain(_, rest) = &self.kind { rest } else { &[] };
        first.into_iter().chain(list).chain(chain.iter().map(|(_, operand)| operand))
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn contains(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(&self.kind) || self.children().any(|child| child.contains(test))
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Term::Variable(id) = self.kind { Some(id) } else { None }
    }
}
