//! FOR loops, and jumps to labels.

use super::Compiler;
use super::emit::{Home, JumpLabel, Operand};
use crate::basic::error::Outcome;
use crate::basic::names::Symbol;
use crate::basic::op::{Jump, JumpKind, Op, Reg, When};
use crate::basic::tree::{Action, Expr, ForLoop, Operator, Routine, Term};
use crate::basic::value::Type;
use crate::basic::work;

type Next = fn(Reg, Reg, Reg, Jump) -> Op;

impl Compiler<'_> {
    pub(super) fn enter_for(&mut self, for_loop: &ForLoop, start: &Expr, exit: JumpLabel) {
        self.assign(&for_loop.counter, start);
        let step = self.loop_step(for_loop);
        self.test_counter(for_loop, step, When::False, exit);
        self.pay();
    }

    /// The limit and the step are evaluated again on every pass.
    pub(super) fn next(&mut self, for_loop: &ForLoop, body: JumpLabel) {
        let ForLoop { counter, limit, .. } = for_loop;
        let step = self.loop_step(for_loop);
        let variable = self.variable(counter).map(|(variable, _)| variable);
        let reads_counter = limit.contains(&|term| match term {
            Term::Variable(id) => Some(*id) == counter.variable(),
            term => matches!(term, Term::Named(_)),
        });
        if let Some(variable) = variable
            && (variable.ty == Type::Real && step.ty.is_number()
                || variable.ty == Type::Int && step.ty == Type::Int)
            && !reads_counter
            && !self.may_suspend(limit)
        {
            let limit = self.expression(limit);
            let is_by_one = step == self.constant(1);
            let is_fixed = matches!(limit.home, Home::Constant(_));
            if is_by_one && let Some((op, a, b)) = self.retract_limit(variable.ty, limit) {
                let counter = self.reg(variable);
                self.emit_jump(body, |jump| op(counter, a, b, jump));
            } else if is_by_one && (variable.ty, limit.ty) == (Type::Real, Type::Int) && !is_fixed {
                // Subtracting nothing saves the instruction that would widen the limit.
                let [counter, limit, zero] =
                    [variable, limit, self.constant(0)].map(|operand| self.reg(operand));
                self.emit_jump(body, |jump| Op::NextRealShortOfInt(counter, limit, zero, jump));
            } else if limit.ty == variable.ty || limit.ty == Type::Int {
                let [counter, limit, step] =
                    [variable, limit, step].map(|operand| self.coerced_reg(operand, variable.ty));
                self.emit_jump(body, |jump| match variable.ty {
                    Type::Int if is_by_one => Op::NextIntByOne(counter, limit, jump),
                    Type::Int => Op::NextInt(counter, limit, step, jump),
                    _ if is_by_one => Op::NextRealByOne(counter, limit, jump),
                    _ => Op::NextReal(counter, limit, step, jump),
                });
            } else {
                self.binary(Operator::Add, variable, step, self.mark(), Some(variable));
                self.compare_counter(variable, limit, step, When::True, body);
            }
            return;
        }
        let mark = self.mark();
        let place = self.place(counter);
        let place_mark = self.mark();
        let old = self.load(&place, None, None);
        // The step is needed again, so the addition gets a copy to consume.
        let amount = match step.home {
            Home::Temporary(reg) if !step.ty.is_number() => {
                self.hold(Operand { home: Home::Variable(reg), ..step })
            }
            _ => step,
        };
        let new = self.binary(Operator::Add, old, amount, place_mark, variable);
        self.store(&place, new, mark);
        self.test_counter(for_loop, step, When::True, body);
    }

    /// If the last instruction made the limit by a subtraction, removes it, and returns the NEXT
    /// instruction that subtracts by itself.
    fn retract_limit(&mut self, counter: Type, limit: Operand) -> Option<(Next, Reg, Reg)> {
        let (op, to, a, b): (Next, _, _, _) = match (counter, self.last_op()?) {
            (Type::Int, Op::SubtractInt(to, a, b)) => (Op::NextIntShortOf, to, a, b),
            (Type::Real, Op::SubtractInt(to, a, b)) => (Op::NextRealShortOfInt, to, a, b),
            (Type::Real, Op::SubtractReal(to, a, b)) => (Op::NextRealShortOf, to, a, b),
            _ => return None,
        };
        let Home::Temporary(limit) = limit.home else { return None };
        self.retract_into(to, limit).then_some((op, a, b))
    }

    fn loop_step(&mut self, for_loop: &ForLoop) -> Operand {
        let step = self.expression(&for_loop.step);
        // The step is read twice, so its instruction must not be folded into the first reader's.
        self.fusable_from = self.function.ops.len();
        let is_exposed = self.may_change_variables(&for_loop.limit)
            || self.may_change_variables(&for_loop.counter)
            || for_loop.step.variable() == for_loop.counter.variable()
            || matches!(for_loop.counter.kind, Term::Named(_));
        if is_exposed { self.hold(step) } else { step }
    }

    fn test_counter(&mut self, for_loop: &ForLoop, step: Operand, when: When, label: JumpLabel) {
        let limit = self.expression_before(&for_loop.limit, &for_loop.counter);
        let counter = self.expression(&for_loop.counter);
        self.compare_counter(counter, limit, step, when, label);
    }

    fn compare_counter(
        &mut self,
        counter: Operand,
        limit: Operand,
        step: Operand,
        when: When,
        label: JumpLabel,
    ) {
        match step.home {
            Home::Constant(step) if counter.ty.is_number() && limit.ty.is_number() => {
                let rises = step.to_real().is_some_and(|step| step >= 0.0);
                let comparison =
                    if rises { Operator::LessOrEqual } else { Operator::GreaterOrEqual };
                self.compare(comparison, counter, limit, when, label);
            }
            _ => {
                let [counter, limit, step] =
                    [counter, limit, step].map(|operand| self.reg(operand));
                self.emit_jump(label, |jump| {
                    Op::IfWithin(counter, limit, step, when.truth(), jump)
                });
            }
        }
    }

    /// The statement that a label written in the text names, if it is in this routine; an error if
    /// it is nowhere. A label in another routine or slot is looked for when the jump runs.
    fn own_label(&self, label: &Expr, kind: JumpKind) -> Option<Outcome<usize>> {
        let Term::Text(text) = &label.kind else { return None };
        let symbol = Some(Symbol::new(text)).filter(|symbol| symbol.slot.is_none())?;
        match self.names().label(&symbol, self.function.label_scope(kind)) {
            Ok((routine, label)) => (routine == self.function.id).then_some(Ok(label.statement)),
            Err(fault) => Some(Err(fault)),
        }
    }

    pub(super) fn go_to(&mut self, label: &Expr, kind: JumpKind) {
        let mark = self.mark();
        self.at = label.at;
        match self.own_label(label, kind) {
            Some(Ok(statement)) if kind == JumpKind::Gosub => {
                self.unpaid += work::CALL;
                self.emit_jump(JumpLabel(statement), Op::Gosub);
                self.unpaid = 0;
                self.site(0);
            }
            Some(Ok(statement)) => self.emit_jump(JumpLabel(statement), Op::Jump),
            Some(Err(fault)) => self.fail(fault),
            None => {
                let name = self.expression(label);
                let op = |site| Op::GoToNamed { site, kind };
                self.emit_call(&[name], mark, &[], self.call_cost(mark), op);
            }
        }
    }

    pub(super) fn restore(&mut self, label: &Expr) {
        self.at = label.at;
        // RESTORE sees the same labels as GOSUB.
        if let Some(Err(fault)) = self.own_label(label, JumpKind::Gosub) {
            return self.fail(fault);
        }
        let name = self.expression(label);
        let name = self.reg(name);
        self.emit(Op::Restore(name));
    }

    pub(super) fn on(
        &mut self,
        selector: &Expr,
        labels: &[Expr],
        kind: JumpKind,
        after: JumpLabel,
    ) {
        let mark = self.mark();
        let selector = self.expression(selector);
        let selector = self.reg(selector);
        self.emit(Op::Skip(selector, labels.len() as u32));
        self.free(mark);
        // A GOTO within the routine jumps straight to its statement. Any other choice jumps to a stub.
        let mut stubs = Vec::new();
        for label in labels {
            let choice = match self.own_label(label, kind) {
                Some(Ok(statement)) if kind == JumpKind::Goto => JumpLabel(statement),
                _ => {
                    let stub = self.label();
                    stubs.push((stub, label));
                    stub
                }
            };
            self.emit_jump(choice, Op::Jump);
        }
        self.emit_jump(after, Op::Jump);
        for (stub, label) in stubs {
            self.bind(stub);
            self.go_to(label, kind);
            self.emit_jump(after, Op::Jump);
        }
    }

    /// Compiles `IF c THEN` and a BREAK, CONTINUE or GOTO after it as one branch, and gives its destination.
    pub(super) fn conditional_jump(&mut self, routine: &Routine, index: usize) -> Option<usize> {
        let Action::If(condition, otherwise) = &routine.body[index].kind else { return None };
        if *otherwise != index + 2 || !self.optimises() || self.code.sees_every_statement() {
            return None;
        }
        let jump = &routine.body[index + 1];
        let destination = match &jump.kind {
            Action::Jump(to) => *to,
            Action::Goto(label) => self.own_label(label, JumpKind::Goto)?.ok()?,
            _ => return None,
        };
        let taken = self.label();
        let first_jump = self.jumps.len();
        self.branch(condition, When::True, taken);
        for (pc, label) in &mut self.jumps[first_jump..] {
            if let Some(branch) = self.function.ops[*pc].jump_mut().filter(|_| label.0 == taken.0) {
                branch.cost += jump.weight as i32;
                *label = JumpLabel(destination);
            }
        }
        Some(destination)
    }
}
