//! Turns one routine's tree into typed instructions.

mod branch;
mod call;
mod emit;
mod expression;
mod flow;
mod fusion;
mod joined;
mod place;
mod statement;

use std::rc::Rc;

use self::emit::{JumpLabel, JumpLabelState, Temporary};
use super::code::{Code, Signature};
use super::error::{Error, ErrorKind};
use super::function::{ForeseenError, Function, LocalStarts, Origin};
use super::names::RoutineId;
use super::op::{Op, Reg, WINDOW};
use super::table::Catalog;
use super::tree::Program;
use super::value::Type;

const MOST_WARNINGS: usize = 200;

struct Compiler<'a> {
    code: &'a mut Code,
    function: Function,
    temporaries: Vec<Temporary>,
    overflows_window: bool,
    /// The first labels are the statements.
    labels: Vec<JumpLabelState>,
    jumps: Vec<(usize, JumpLabel)>,
    /// The work of the code compiled since the last instruction that charges for work.
    unpaid: u32,
    /// Instructions before this one may be jumped past or resumed after, so they cannot be fused.
    fusable_from: usize,
    statement: u32,
    ordinal: u32,
    at: u32,
    /// How deep this compilation and those around it are in Rust's stack.
    depth: usize,
    /// What a call of this very variant is taken to give.
    assumed_result: Type,
    calls_itself: bool,
    returned: Vec<Type>,
}

/// Compiles a variant. A recursive function is compiled a second time, on the guess that its own
/// calls give the type of its other RETURNs. The guess is kept if every RETURN then has that type.
pub(super) fn compile(code: &mut Code, variant: u32, depth: usize) -> Function {
    let (function, guess) = Compiler::new(code, variant, depth, Type::Unknown).routine();
    let retry = guess.map(|guess| Compiler::new(code, variant, depth, guess).routine().0);
    retry.filter(|retry| Some(retry.returns) == guess).unwrap_or(function)
}

/// The first statements of a program that are sure to fail if they run, but for those that another slot helps.
pub fn warnings(
    program: &Program,
    catalog: &'static Catalog,
    is_helped: impl Fn(&super::Location) -> bool,
) -> Vec<Error> {
    let mut code = Code::new(catalog, super::Options { optimise: false, trace: false });
    code.programs[0] = Some(program.clone());
    let mut found = Vec::new();
    for index in 0..program.routines.len() {
        let variant = code.variant(RoutineId { slot: 0, index }, Signature::default());
        let function = code.compiled(variant, 0);
        for (op, pc) in function.ops.iter().zip(0..) {
            if let Op::Fail(failure) = *op {
                found.push((function.location(pc), function.clone(), failure as usize));
            }
        }
    }
    found.sort_by_key(|(location, ..)| location.offset);
    found.dedup_by_key(|(location, ..)| location.offset);
    let first = found.into_iter().filter(|(location, ..)| !is_helped(location)).take(MOST_WARNINGS);
    first
        .map(|(location, function, failure)| {
            function.failures[failure].fault(code.names(function.id)).at(location)
        })
        .collect()
}

/// The registers of the locals that may hold a string or an array.
fn holders_among(locals: &[Type]) -> Vec<Reg> {
    (0..locals.len())
        .filter(|&index| !locals[index].is_number())
        .map(|index| index as Reg)
        .collect()
}

impl<'a> Compiler<'a> {
    fn new(code: &'a mut Code, variant: u32, depth: usize, assumed_result: Type) -> Compiler<'a> {
        let id = code.variants[variant as usize].routine;
        let signature = code.variants[variant as usize].signature;
        let routine = code.routine(id).clone();
        let mut locals = Vec::new();
        for (index, local) in routine.locals.variables.iter().enumerate() {
            let is_parameter = index < routine.header.parameters;
            locals.push(code.assume(if is_parameter { signature.get(index) } else { local.ty }));
        }
        Compiler {
            labels: vec![JumpLabelState::default(); routine.body.len()],
            overflows_window: locals.len() >= WINDOW,
            at: routine.at,
            function: Function {
                id,
                variant,
                starts: LocalStarts::of(&routine),
                routine,
                ops: Vec::new(),
                holders: holders_among(&locals),
                locals,
                returns: Type::Unknown,
                literals: Vec::new(),
                failures: Vec::new(),
                sites: Vec::new(),
                temporaries: Vec::new(),
                statements: Vec::new(),
                origins: Vec::new(),
            },
            code,
            temporaries: Vec::new(),
            jumps: Vec::new(),
            unpaid: 0,
            fusable_from: 0,
            statement: 0,
            ordinal: 0,
            depth,
            assumed_result,
            calls_itself: false,
            returned: Vec::new(),
        }
    }

    /// The function and, if its own calls kept its result's type unknown, a guess at that type.
    fn routine(mut self) -> (Function, Option<Type>) {
        self.statements();
        if self.overflows_window {
            return (self.too_large(), None);
        }
        let known = self.returned.iter().copied().find(|&ty| ty != Type::Unknown);
        let agreed = known.filter(|&known| self.returned.iter().all(|&ty| ty == known));
        self.function.returns = agreed.unwrap_or(Type::Unknown);
        (self.function, known.filter(|_| agreed.is_none() && self.calls_itself))
    }

    /// Stands in for a routine that needs too many registers. It fails as a 3DS's stack would.
    fn too_large(self) -> Function {
        let Function { routine, mut locals, .. } = self.function;
        locals.truncate(routine.header.parameters);
        let cause =
            format!("this needs more than {WINDOW} local variables and intermediate values");
        Function {
            ops: vec![Op::Fail(0)],
            failures: vec![ForeseenError::Fault(ErrorKind::StackOverflow.because(cause))],
            sites: Vec::new(),
            starts: LocalStarts::default(),
            holders: holders_among(&locals),
            statements: vec![0; routine.body.len()],
            origins: vec![Origin { pc: 0, statement: 0, at: routine.at }],
            routine: Rc::clone(&routine),
            locals,
            ..self.function
        }
    }

    fn optimises(&self) -> bool {
        self.code.options.optimise
    }

    fn names(&self) -> super::names::Names<'_> {
        self.code.names(self.function.id)
    }
}
