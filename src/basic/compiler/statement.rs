//! Statements, and those that assign in particular.

use super::Compiler;
use super::emit::{Home, JumpLabel};
use super::fusion::fuse_passes;
use super::place::Place;
use crate::basic::op::{JumpKind, Op, SlotCommand, When};
use crate::basic::tree::{Action, Expr, Invocation, Operator, Target, Term};
use crate::basic::value::Type;

impl Compiler<'_> {
    pub(super) fn statements(&mut self) {
        let routine = self.function.routine.clone();
        let mut skipped = Vec::new();
        let mut statements = routine.body.iter().enumerate();
        while let Some((index, statement)) = statements.next() {
            if self.code.options.trace || matches!(statement.kind, Action::Mark) {
                self.pay();
            }
            self.statement = index as u32;
            self.ordinal = 0;
            self.at = statement.at;
            self.bind(JumpLabel(index));
            if self.code.options.trace {
                self.emit(Op::Trace(index as u32));
            }
            if let Some(probe) = self.code.probe_at(self.function.id, index) {
                self.emit(Op::Probe { probe, statement: index as u32, unpaid: self.unpaid });
            }
            self.unpaid += statement.weight;
            match self.conditional_jump(&routine, index) {
                Some(destination) => {
                    // The branch has done the work of the next statement too.
                    skipped.push((index + 1, destination));
                    statements.next();
                }
                None => self.action(&statement.kind, index),
            }
        }
        self.patch_jumps();
        fuse_passes(&mut self.function.ops);
        self.function.statements =
            self.labels[..routine.body.len()].iter().map(|label| label.pc).collect();
        for (jump, destination) in skipped.into_iter().rev() {
            self.function.statements[jump] = self.function.statements[destination];
        }
    }

    fn action(&mut self, action: &Action, index: usize) {
        let mark = self.mark();
        match action {
            Action::Mark => {}
            Action::Assign(target, value) => self.assign(target, value),
            Action::Declare(items) => {
                for (target, value) in items {
                    self.assign(target, value);
                }
            }
            Action::Step(operator, target, amount) => self.step(*operator, target, amount),
            Action::Swap(first, second) => self.swap(first, second),
            Action::Call(invocation, receivers) => self.command(invocation, receivers),
            Action::Read(targets) => {
                for target in targets {
                    self.at = target.at;
                    let item = self.produce(mark, Type::Unknown, None, Op::Read);
                    let place = self.place(target);
                    self.store(&place, item, mark);
                }
            }
            Action::Restore(label) => self.restore(label),
            Action::If(condition, otherwise) => {
                self.branch(condition, When::False, JumpLabel(*otherwise))
            }
            Action::Jump(to) => self.emit_jump(JumpLabel(*to), Op::Jump),
            Action::For(for_loop, start, next) => {
                self.enter_for(for_loop, start, JumpLabel(next + 1))
            }
            Action::Next(for_loop, head) => self.next(for_loop, JumpLabel(head + 1)),
            Action::While(condition, wend) => {
                self.branch(condition, When::False, JumpLabel(wend + 1));
                self.pay();
            }
            Action::Wend(condition, head) => {
                self.branch(condition, When::True, JumpLabel(head + 1))
            }
            Action::Until(condition, head) => self.branch(condition, When::False, JumpLabel(*head)),
            Action::Goto(label) => self.go_to(label, JumpKind::Goto),
            Action::Gosub(label) => self.go_to(label, JumpKind::Gosub),
            Action::On { selector, labels, is_gosub } => {
                let kind = if *is_gosub { JumpKind::Gosub } else { JumpKind::Goto };
                self.on(selector, labels, kind, JumpLabel(index + 1))
            }
            Action::Return(Some(value)) => {
                let value = self.expression(value);
                self.returned.push(value.ty);
                let value = self.reg(value);
                self.leave_with(|cost| Op::Return(value, cost));
            }
            Action::Return(None) => self.leave_with(Op::GoBack),
            Action::Leave
                if self.function.routine.name.is_some()
                    && self.function.routine.header.results() == 0 =>
            {
                self.leave_with(Op::Finish)
            }
            Action::Leave => self.leave_with(Op::Leave),
            Action::End => self.leave_with(Op::End),
            Action::Stop => {
                self.emit_call(&[], mark, &[], 0, |site| Op::Stop { site });
            }
            Action::Callbacks(group) => {
                self.pay();
                let (next, _) = self.temporary(Type::Int);
                self.emit(Op::Load(next, 0.into()));
                self.site(0);
                self.emit(Op::Callbacks(next, *group));
            }
            Action::Compile { what, runs } => {
                let what = self.expression(what);
                let command = if *runs { SlotCommand::Exec } else { SlotCommand::Use };
                self.emit_call(&[what], mark, &[], 0, |site| Op::Compile { site, command });
            }
        }
        self.free(mark);
    }

    fn leave_with(&mut self, op: impl FnOnce(u32) -> Op) {
        let cost = std::mem::take(&mut self.unpaid);
        self.emit(op(cost));
    }

    pub(super) fn assign(&mut self, target: &Target, value: &Expr) {
        let mark = self.mark();
        if self.append(target, value) {
            return;
        }
        if let Some((operator, amount)) = self.as_step(target, value) {
            return self.step(operator, target, amount);
        }
        let value = match self.variable(target) {
            Some((variable, _)) => self.expression_for(value, Some(variable)),
            None => self.expression_before(value, target),
        };
        self.at = target.at;
        let place = self.place(target);
        self.store(&place, value, mark);
    }

    /// Recognises `A[I]=A[I]+x` on a numeric array as `INC A[I],x`.
    fn as_step<'e>(&self, target: &Target, value: &'e Expr) -> Option<(Operator, &'e Expr)> {
        let Term::Chain(first, rest) = &value.kind else { return None };
        let [(operator @ (Operator::Add | Operator::Subtract), amount)] = &rest[..] else {
            return None;
        };
        let element = |expr: &Expr| match &expr.kind {
            Term::Index(parts) if let [array, at] = &parts[..] => {
                Some((self.variable(array)?.0, self.simple_number(at)?))
            }
            _ => None,
        };
        let element = element(target).filter(|&assigned| element(first) == Some(assigned))?;
        (element.0.ty.element()?.is_number() && !self.may_suspend(amount))
            .then_some((*operator, amount))
    }

    /// Compiles `S$=S$+A$+B$` as adding `A$+B$` to the end of `S$`, so that building a string takes
    /// linear time. This is done with or without optimising, since it changes the work.
    fn append(&mut self, target: &Target, value: &Expr) -> bool {
        let (Some((variable, declared)), Term::Chain(first, rest)) =
            (self.variable(target), &value.kind)
        else {
            return false;
        };
        let may_be_text = declared == Type::Text || declared == Type::Unknown && rest.len() == 1;
        let only_adds = || {
            rest.iter().all(|(operator, operand)| {
                *operator == Operator::Add && !self.may_change_variables(operand)
            })
        };
        if first.variable() != target.variable()
            || !may_be_text
            || variable.ty.is_number()
            || !only_adds()
        {
            return false;
        }
        let mark = self.mark();
        let tail = self.chain(&rest[0].1, &rest[1..], None);
        let (to, tail) = (self.reg(variable), self.reg(tail));
        self.at = rest[0].1.at;
        self.emit(Op::Append(to, tail));
        self.end_store(declared, mark);
        true
    }

    fn step(&mut self, operator: Operator, target: &Target, amount: &Expr) {
        let mark = self.mark();
        let amount = self.expression_before(amount, target);
        let place = self.place(target);
        self.at = target.at;
        if self.step_element(&place, operator, amount) {
            return self.free(mark);
        }
        let place_mark = self.mark();
        let old = self.load(&place, None, None);
        let wanted = self.variable(target).map(|(variable, _)| variable);
        let new = if operator == Operator::Subtract || old.ty.is_number() {
            self.binary(operator, old, amount, place_mark, wanted)
        } else {
            let ty = if old.ty == Type::Text { Type::Text } else { Type::Unknown };
            let old = self.reg(old);
            let amount = self.reg(amount);
            self.produce(place_mark, ty, None, |to| Op::Increase(to, old, amount))
        };
        self.store(&place, new, mark);
    }

    fn swap(&mut self, first: &Target, second: &Target) {
        let mark = self.mark();
        // Assigning to one must not move the other, as it would in `SWAP I,A[I]`.
        let may_move =
            |target: &Target| !matches!(target.kind, Term::Index(_)) || self.may_suspend(target);
        let evaluate =
            if may_move(first) || may_move(second) { Self::pinned_place } else { Self::place };
        let first = evaluate(self, first);
        let second = evaluate(self, second);
        self.try_swap(&first, &second);
        let (old_first, old_second) =
            (self.load(&first, None, None), self.load(&second, None, None));
        let old_first = self.hold(old_first);
        self.store(&first, old_second, self.mark());
        self.store(&second, old_first, mark);
    }

    /// A place that stays the same whatever is assigned before it is used.
    fn pinned_place(&mut self, target: &Target) -> Place {
        match &target.kind {
            Term::Index(parts) => {
                let operands = self.operands(parts);
                Place::Element(operands.into_iter().map(|operand| self.hold(operand)).collect())
            }
            Term::Named(name) => {
                let name = self.expression(name);
                Place::Named(self.hold(name))
            }
            _ => self.place(target),
        }
    }

    fn command(&mut self, invocation: &Invocation, receivers: &[Option<Target>]) {
        let results = self.call(invocation, receivers.len());
        for (result, receiver) in results.into_iter().zip(receivers) {
            let mark = self.mark().below();
            match (receiver, result.home) {
                (Some(target), _) => {
                    self.at = target.at;
                    let place = self.place(target);
                    self.store(&place, result, mark);
                }
                (None, Home::Temporary(unwanted)) => self.emit(Op::Drop(unwanted)),
                (None, _) => {}
            }
            self.free(mark);
        }
    }
}
