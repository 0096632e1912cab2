//! Calls of DEFs and builtins.

use super::Compiler;
use super::emit::{Home, Mark, Operand, common_type};
use crate::basic::code::Signature;
use crate::basic::function::{FEW_ARGUMENTS, ForeseenError};
use crate::basic::names::{Callable, RoutineId};
use crate::basic::op::{Op, Orders, Reg, When};
use crate::basic::table::{Declaration, Instruction, Shortcut};
use crate::basic::tree::{Callee, Expr, Invocation, Operator, Term};
use crate::basic::value::Type;
use crate::basic::work;

/// A function is compiled early, to learn what it returns, only while the compiler is no deeper than this.
const DEEPEST_LOOKAHEAD: usize = 100;
const DEPTH_OF_LOOKAHEAD: usize = 10;

impl Compiler<'_> {
    /// What a call will run, unless that is decided as it runs.
    fn callee(
        &self,
        invocation: &Invocation,
        results: usize,
    ) -> Option<Result<Callable, ForeseenError>> {
        let (name, found) = match &invocation.callee {
            Callee::Named(name) => (&**name, self.names().routine(None, name)),
            Callee::Statement(name) => {
                (*name, self.code.catalog.routine(name).map(Callable::Builtin))
            }
            Callee::Computed => return None,
        };
        let Some(found) = found else {
            return Some(Err(ForeseenError::UnknownRoutine(name.into())));
        };
        let checked = self.names().check_counts(found, invocation.arguments.len(), results);
        Some(checked.map(|()| found).map_err(ForeseenError::Fault))
    }

    fn builtin(&self, invocation: &Invocation) -> Option<(usize, Declaration)> {
        let Callee::Named(name) = &invocation.callee else { return None };
        let Callable::Builtin(id) = self.names().routine(None, name)? else { return None };
        Some((id, self.code.catalog.entries()[id].declaration))
    }

    fn instruction(&self, invocation: &Invocation) -> Option<(usize, Instruction)> {
        let (id, declaration) =
            self.builtin(invocation).filter(|_| invocation.arguments.len() == 1)?;
        Some((id, declaration.instruction?))
    }

    /// Whether evaluating `expr` can assign to a variable, or change the string in one.
    pub(super) fn may_change_variables(&self, expr: &Expr) -> bool {
        expr.contains(&|term| match term {
            Term::Call(invocation) => {
                self.builtin(invocation).is_none_or(|(_, builtin)| builtin.changes_arguments)
            }
            _ => false,
        })
    }

    /// Whether the routine can be suspended while it evaluates `expr`.
    pub(super) fn may_suspend(&self, expr: &Expr) -> bool {
        expr.contains(&|term| match term {
            Term::Call(invocation) => self.instruction(invocation).is_none(),
            term => matches!(term, Term::System(_)),
        })
    }

    pub(super) fn function_call(
        &mut self,
        invocation: &Invocation,
        wanted: Option<Operand>,
    ) -> Operand {
        match self.instruction(invocation) {
            Some((id, instruction)) => {
                self.instant_call(id, instruction, &invocation.arguments[0], wanted)
            }
            None => self.call(invocation, 1)[0],
        }
    }

    fn instant_call(
        &mut self,
        id: usize,
        instruction: Instruction,
        argument: &Expr,
        wanted: Option<Operand>,
    ) -> Operand {
        let mark = self.mark();
        let builtin = id as u16;
        let mut argument = self.expression(argument);
        let declared = self.code.catalog.entries()[id].declaration.result;
        if declared == Type::Real && argument.ty.is_number() {
            argument = self.coerce(argument, Type::Real);
        }
        if let Instruction::Real(_) = instruction {
            self.unpaid += work::REAL_FUNCTION;
        }
        let ty = if declared == Type::Unknown && argument.ty.is_number() {
            argument.ty
        } else {
            declared
        };
        let from = self.reg(argument);
        let optimises = self.optimises();
        self.produce(mark, ty, wanted, |to| match (instruction, argument.ty) {
            (Instruction::Abs, Type::Real) => Op::AbsReal(to, from),
            (Instruction::Floor, Type::Real) => Op::FloorReal(to, from),
            (Instruction::Floor, Type::Int) => Op::Move(to, from),
            (Instruction::SquareRoot, Type::Real) => Op::SquareRoot(to, from, builtin),
            (Instruction::Real(function), Type::Real) => {
                Op::RealFunction(to, from, builtin, function)
            }
            (Instruction::Length, _) if optimises => Op::Length(to, from, builtin),
            (Instruction::FirstCode, _) if optimises => Op::FirstCode(to, from, builtin),
            _ => Op::InstantBuiltin(to, from, builtin),
        })
    }

    /// Leaves the results in temporaries, the first on top.
    pub(super) fn call(&mut self, invocation: &Invocation, results: usize) -> Vec<Operand> {
        let mark = self.mark();
        let arguments = self.operands(&invocation.arguments);
        let unknown = vec![Type::Unknown; results];
        match self.callee(invocation, results) {
            None => self.emit_call(&arguments, mark, &unknown, self.call_cost(mark), |site| {
                Op::CallNamed { site }
            }),
            Some(Ok(Callable::Builtin(id))) => self.call_builtin(id, &arguments, mark, results),
            Some(Ok(Callable::Def(routine))) => self.call_def(routine, &arguments, mark, results),
            Some(Err(failure)) => {
                let op = self.failing(failure);
                self.emit_call(&[], mark, &unknown, 0, |_| op)
            }
        }
    }

    pub(super) fn call_builtin(
        &mut self,
        id: usize,
        arguments: &[Operand],
        mark: Mark,
        results: usize,
    ) -> Vec<Operand> {
        let Declaration { result, shortcut, .. } = self.code.catalog.entries()[id].declaration;
        let shortcut = shortcut.filter(|_| self.optimises());
        if let (Some(Shortcut::Pick(comparison)), &[a, b], 1) = (shortcut, arguments, results)
            && let Some(ty) = common_type(a, b)
        {
            return self.pick(comparison, [a, b], ty, mark);
        }
        let ty = if results == 1 { result } else { Type::Unknown };
        let builtin = id as u32;
        self.emit_call(arguments, mark, &vec![ty; results], work::BUILTIN, |site| match shortcut {
            Some(Shortcut::Quick) if arguments.len() <= FEW_ARGUMENTS => {
                Op::TryQuickBehaviour { site, builtin }
            }
            Some(Shortcut::Part) if arguments[0].ty == Type::Text => Op::Part { site, builtin },
            Some(Shortcut::Character) if arguments[0].ty.is_number() => Op::Character { site },
            _ => Op::CallBuiltin { site, builtin },
        })
    }

    /// MIN or MAX of two numbers whose types are known.
    fn pick(
        &mut self,
        comparison: Operator,
        pair: [Operand; 2],
        ty: Type,
        mark: Mark,
    ) -> Vec<Operand> {
        let pair = pair.map(|operand| self.coerced_reg(operand, ty));
        let to = self.live_at(mark) as Reg;
        let orders = Orders::of(comparison, When::True);
        let cost = work::BUILTIN + self.unpaid;
        self.emit_call(&[], mark, &[ty], work::BUILTIN, |_| match ty {
            Type::Int => Op::PickInt { to, pair, orders, cost },
            _ => Op::PickReal { to, pair, orders, cost },
        })
    }

    fn call_def(
        &mut self,
        routine: RoutineId,
        arguments: &[Operand],
        mark: Mark,
        results: usize,
    ) -> Vec<Operand> {
        let mut types = vec![Type::Unknown; results];
        if self.optimises() && arguments.iter().any(|argument| argument.ty == Type::Unknown) {
            let slot = routine.slot as u8;
            let routine = routine.index as u32;
            return self.emit_call(arguments, mark, &types, self.call_cost(mark), |site| {
                Op::CallRoutine { site, slot, routine }
            });
        }
        let variant =
            self.code.variant(routine, Signature::of(arguments.iter().map(|argument| argument.ty)));
        // The result type of another slot's DEF is not relied on, since USE may replace that DEF.
        if self.optimises()
            && self.code.routine(routine).header.is_function
            && routine.slot == self.function.id.slot
        {
            types[0] = self.result_of(variant);
        }
        let results = self.emit_call(arguments, mark, &types, self.call_cost(mark), |site| {
            Op::Call { site, variant }
        });
        if let (Some(site), Some(op)) = (self.function.sites.last(), self.function.ops.last_mut())
            && let Ok(cost) = site.cost.try_into()
            && let Ok(live) = site.live.try_into()
            && arguments.len() <= FEW_ARGUMENTS
            && arguments.iter().all(|argument| argument.ty.is_number())
        {
            *op = Op::CallQuickly { live, cost, arguments: site.first_arguments, variant };
        }
        results
    }

    pub(super) fn call_cost(&self, mark: Mark) -> u32 {
        work::CALL + work::for_saving(self.live_at(mark))
    }

    fn result_of(&mut self, variant: u32) -> Type {
        let callee = &self.code.variants[variant as usize];
        if variant == self.function.variant {
            self.calls_itself = true;
            self.assumed_result
        } else if callee.function.is_some()
            || !callee.is_compiling && self.depth < DEEPEST_LOOKAHEAD
        {
            self.code.compiled(variant, self.depth + DEPTH_OF_LOOKAHEAD).returns
        } else {
            Type::Unknown
        }
    }

    /// Emits an instruction that has a site, and that pays `cost` with whatever is unpaid.
    pub(super) fn emit_call(
        &mut self,
        arguments: &[Operand],
        mark: Mark,
        results: &[Type],
        cost: u32,
        op: impl FnOnce(u32) -> Op,
    ) -> Vec<Operand> {
        let consumes = arguments.iter().any(|argument| {
            matches!(argument.home, Home::Temporary(_)) && !argument.ty.is_number()
        });
        let arguments = arguments.iter().map(|&argument| self.reg(argument)).collect();
        self.emit(op(self.function.sites.len() as u32));
        self.free(mark);
        let mut operands = Vec::new();
        for &ty in results.iter().rev() {
            operands.push(self.temporary(ty).1);
        }
        operands.reverse();
        let cost = cost + std::mem::take(&mut self.unpaid);
        let site = self.site(results.len());
        site.arguments = arguments;
        site.consumes = consumes;
        site.cost = cost;
        site.first_arguments =
            std::array::from_fn(|index| site.arguments.get(index).copied().unwrap_or(0));
        operands
    }
}
