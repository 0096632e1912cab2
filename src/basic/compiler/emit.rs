//! Registers, labels, sites and the counting of work, for the rest of the compiler.

use super::Compiler;
use crate::basic::error::Fault;
use crate::basic::function::{ForeseenError, Origin, Site};
use crate::basic::op::{Jump, Op, Reg, WINDOW};
use crate::basic::value::{Type, Value};

/// Where a value is, and what is known of its type.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operand {
    pub home: Home,
    pub ty: Type,
}

/// The type as which two operands are compared, if both are known to be numbers.
pub(super) fn common_type(a: Operand, b: Operand) -> Option<Type> {
    let ty = if a.ty == b.ty { a.ty } else { Type::Real };
    (a.ty.is_number() && b.ty.is_number()).then_some(ty)
}

/// The Real and the Integer, if the Integer would take an instruction to widen. A constant does not.
pub(super) fn mixed_pair(a: Operand, b: Operand) -> Option<[Operand; 2]> {
    let (real, int) = if a.ty == Type::Real { (a, b) } else { (b, a) };
    let is_mixed = (real.ty, int.ty) == (Type::Real, Type::Int);
    (is_mixed && !matches!(int.home, Home::Constant(_))).then_some([real, int])
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    Constant(Value),
    Variable(Reg),
    Temporary(Reg),
}

pub(super) struct Temporary {
    ty: Type,
    /// Its entry in the function's stacks of types, once a site has needed one.
    entry: Option<u32>,
}

/// How many temporaries were in use. They are taken and given back like a stack.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Mark {
    pub fn below(self) -> Mark {
        Mark(self.0 - 1)
    }
}

#[derive(Clone, Copy)]
pub(super) struct JumpLabel(pub usize);

#[derive(Clone, Copy, Default)]
pub(super) struct JumpLabelState {
    pub pc: u32,
    unpaid: u32,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, op: Op) {
        let origin = Origin { pc: self.pc(), statement: self.statement, at: self.at };
        let origins = &mut self.function.origins;
        let is_elsewhere =
            |last: &Origin| last.statement != origin.statement || last.at != origin.at;
        if origins.last().is_none_or(is_elsewhere) {
            origins.push(origin);
        }
        self.function.ops.push(op);
    }

    pub(super) fn pc(&self) -> u32 {
        self.function.ops.len() as u32
    }

    /// The last instruction, if it can be folded into the next.
    pub(super) fn last_op(&self) -> Option<Op> {
        self.function.ops[self.fusable_from..].last().copied()
    }

    pub(super) fn retract(&mut self) {
        self.function.ops.pop();
        let pc = self.pc();
        self.function.origins.pop_if(|origin| origin.pc == pc);
    }

    /// Removes the last instruction if its result, `made`, is the temporary `operand`, so that the
    /// caller can emit a fused instruction instead. Returns whether it did.
    pub(super) fn retract_into(&mut self, made: Reg, operand: Reg) -> bool {
        let folds = made == operand && self.function.is_temporary(made);
        if folds {
            self.retract();
        }
        folds
    }

    pub(super) fn fail(&mut self, fault: Fault) {
        let op = self.failing(ForeseenError::Fault(fault));
        self.emit(op);
    }

    pub(super) fn failing(&mut self, failure: ForeseenError) -> Op {
        self.function.failures.push(failure);
        Op::Fail(self.function.failures.len() as u32 - 1)
    }

    pub(super) fn constant(&self, value: impl Into<Value>) -> Operand {
        let value = value.into();
        Operand { home: Home::Constant(value), ty: self.code.assume(value.ty()) }
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.temporaries.len())
    }

    pub(super) fn free(&mut self, mark: Mark) {
        self.temporaries.truncate(mark.0);
    }

    pub(super) fn live_at(&self, mark: Mark) -> usize {
        self.function.locals.len() + mark.0
    }

    fn live(&self) -> usize {
        self.live_at(self.mark())
    }

    pub(super) fn temporary(&mut self, ty: Type) -> (Reg, Operand) {
        let reg = self.live() as Reg;
        let ty = self.code.assume(ty);
        self.temporaries.push(Temporary { ty, entry: None });
        self.overflows_window |= self.live() >= WINDOW;
        (reg, Operand { home: Home::Temporary(reg), ty })
    }

    /// Emits an instruction that consumes the temporaries above `mark`. Its result goes straight
    /// to `wanted` if that is a numeric variable of its type.
    pub(super) fn produce(
        &mut self,
        mark: Mark,
        ty: Type,
        wanted: Option<Operand>,
        op: impl FnOnce(Reg) -> Op,
    ) -> Operand {
        self.free(mark);
        let (reg, result) = match wanted {
            Some(result @ Operand { home: Home::Variable(reg), .. })
                if result.ty == ty && ty.is_number() =>
            {
                (reg, result)
            }
            _ => self.temporary(ty),
        };
        self.emit(op(reg));
        result
    }

    /// The operand's register. A constant may take a temporary, so ask only just before the instruction.
    pub(super) fn reg(&mut self, operand: Operand) -> Reg {
        match operand.home {
            Home::Variable(reg) | Home::Temporary(reg) => reg,
            Home::Constant(value) => self.code.constant(value).unwrap_or_else(|| {
                let (reg, _) = self.temporary(operand.ty);
                self.emit(Op::Load(reg, value));
                reg
            }),
        }
    }

    /// Copies a variable to a temporary, so that a later assignment cannot change the operand.
    pub(super) fn hold(&mut self, operand: Operand) -> Operand {
        let Home::Variable(from) = operand.home else { return operand };
        let copy = if operand.ty.is_number() { Op::Move } else { Op::Copy };
        self.produce(self.mark(), operand.ty, None, |to| copy(to, from))
    }

    pub(super) fn label(&mut self) -> JumpLabel {
        self.labels.push(JumpLabelState::default());
        JumpLabel(self.labels.len() - 1)
    }

    pub(super) fn bind(&mut self, label: JumpLabel) {
        self.labels[label.0] = JumpLabelState { pc: self.pc(), unpaid: self.unpaid };
        self.fusable_from = self.function.ops.len();
    }

    pub(super) fn emit_jump(&mut self, label: JumpLabel, op: impl FnOnce(Jump) -> Op) {
        self.jumps.push((self.function.ops.len(), label));
        self.emit(op(Jump { to: 0, cost: self.unpaid as i32 }));
    }

    pub(super) fn patch_jumps(&mut self) {
        for &(pc, label) in &self.jumps {
            let JumpLabelState { pc: to, unpaid } = self.labels[label.0];
            if let Some(jump) = self.function.ops[pc].jump_mut() {
                *jump = Jump { to, cost: jump.cost - unpaid as i32 };
            }
        }
    }

    /// Leaves nothing unpaid, so that the budget is exact for a jump back to here.
    pub(super) fn pay(&mut self) {
        if self.unpaid > 0 {
            let cost = std::mem::take(&mut self.unpaid);
            self.emit(Op::Pay(cost));
        }
    }

    /// Records that the routine can be suspended after the last instruction. The top `results`
    /// temporaries are that instruction's results, which have no values yet.
    pub(super) fn site(&mut self, results: usize) -> &mut Site {
        let recorded = self.temporaries.iter().rposition(|temporary| temporary.entry.is_some());
        let mut types = recorded.and_then(|index| self.temporaries[index].entry);
        for temporary in &mut self.temporaries[recorded.map_or(0, |index| index + 1)..] {
            self.function.temporaries.push((temporary.ty, types));
            types = Some(self.function.temporaries.len() as u32 - 1);
            temporary.entry = types;
        }
        self.ordinal += 1;
        self.fusable_from = self.function.ops.len();
        let site = Site {
            pc: self.pc(),
            statement: self.statement,
            ordinal: self.ordinal,
            live: (self.live() - results) as u16,
            results: results as u16,
            types,
            cost: 0,
            arguments: Box::default(),
            first_arguments: Default::default(),
            consumes: false,
        };
        self.function.sites.push_mut(site)
    }
}
