//! Comparisons that AND and OR join into a condition, such as `X>0 AND A[X]==1`.
//!
//! Unlike `&&` and `||`, these evaluate all their operands, which may fail or cost work. So the
//! operands are evaluated first. Comparing numbers has no such effect, and stops once the outcome is known.

use super::Compiler;
use super::emit::{JumpLabel, Operand, common_type};
use crate::basic::op::When;
use crate::basic::tree::{Expr, Logic, Operator, Term};

/// Each comparison holds on to its operands, so a longer condition could run out of registers.
const MOST_OPERATORS: usize = 32;

type Links = [(Operator, Expr)];

/// A condition whose operands have been evaluated.
pub(super) enum Test {
    Comparison(Operator, Operand, Operand),
    Joined(Logic, Box<[Test; 2]>),
}

fn logic_of(operator: Operator) -> Option<Logic> {
    match operator {
        Operator::And => Some(Logic::And),
        Operator::Or => Some(Logic::Or),
        _ => None,
    }
}

/// An expression as a chain's first operand and its further links, of which there may be none.
fn as_chain(expr: &Expr) -> (&Expr, &Links) {
    if let Term::Chain(first, links) = &expr.kind { (first, links) } else { (expr, &[]) }
}

/// Whether a chain ends in a comparison, or in an AND or OR of such chains. Each operator spends one of `room`.
fn is_of_comparisons(links: &Links, room: &mut usize) -> bool {
    let Some(((operator, right), left)) = links.split_last().filter(|_| *room > 0) else {
        return false;
    };
    *room -= 1;
    operator.compares()
        || logic_of(*operator).is_some()
            && is_of_comparisons(left, room)
            && is_of_comparisons(as_chain(right).1, room)
}

impl Compiler<'_> {
    /// If the condition is of this kind, evaluates its operands. One that has a site must not be
    /// taken, since it would have other temporaries there than in plain code.
    pub(super) fn joined_comparisons(&mut self, condition: &Expr) -> Option<Test> {
        let (first, links) = as_chain(condition);
        logic_of(links.last()?.0)?;
        let mut room = MOST_OPERATORS;
        let suits =
            self.optimises() && is_of_comparisons(links, &mut room) && !self.may_suspend(condition);
        suits.then(|| self.evaluate_operands(first, links))
    }

    fn evaluate_operands(&mut self, first: &Expr, links: &Links) -> Test {
        let ((operator, right), left) = links.split_last().expect("it ends in an operator");
        if let Some(logic) = logic_of(*operator) {
            let left = self.evaluate_operands(first, left);
            let (first, links) = as_chain(right);
            let right = self.evaluate_operands(first, links);
            return Test::Joined(logic, Box::new([left, right]));
        }
        let mark = self.mark();
        let a = self.chain(first, left, None);
        let b = self.expression(right);
        self.at = right.at;
        if common_type(a, b).is_some() {
            return Test::Comparison(*operator, a, b);
        }
        // This gives 0, 1 or 3, for which AND and OR agree with `&&` and `||`.
        let outcome = self.binary(*operator, a, b, mark, None);
        Test::Comparison(Operator::NotEqual, outcome, self.constant(0))
    }

    pub(super) fn branch_on_test(&mut self, test: &Test, when: When, label: JumpLabel) {
        match test {
            &Test::Comparison(comparison, a, b) => self.compare(comparison, a, b, when, label),
            Test::Joined(logic, sides) => {
                self.branch_on_each(*logic, &sides[..], when, label, Self::branch_on_test)
            }
        }
    }
}
