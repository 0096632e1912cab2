//! What a program does with its constants: tests for them, stores them, or lays arrays out by them.

use foldhash::{HashMap, HashSet};

use super::flow::{Place, invocations, name_of};
use super::variables::{Variable, equality, mentioned, nodes, statements, stores};
use crate::basic::tree::{Action, Expr, MAIN, Name, Operator, Program, Term};

/// The builtins whose second argument is the number of a field.
const WITH_FIELDS: [&str; 2] = ["SPVAR", "BGVAR"];

/// A variable that is given one value and keeps it.
pub type Constant = Variable;

/// What may hold a code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holder {
    Variable(Variable),
    /// The result of a function, such as BGGET.
    Function(Name),
}

/// A number by which a subscript is multiplied.
#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    Constant(Constant),
    Literal(f64),
}

impl Stride {
    pub fn constant(&self) -> Option<Constant> {
        if let Stride::Constant(constant) = *self { Some(constant) } else { None }
    }
}

/// How a program uses its constants.
#[derive(Default)]
pub struct Uses {
    constants: HashSet<Constant>,
    /// The variables from which the sizes of arrays are worked out.
    sizes: HashSet<Variable>,
    /// The constants that each holder is given, or is tested for.
    pub tags: HashMap<Holder, HashSet<Constant>>,
    /// The holders that are tested for equality with a constant, or that select with ON.
    pub tested: HashSet<Holder>,
    /// Where a constant is passed to a call or put in a local, so that it may end up anywhere.
    pub escapes: Vec<(Constant, Place)>,
    /// The constants that pick a field or an element of each array.
    pub fields: HashMap<Variable, Vec<Constant>>,
    pub sprite_fields: Vec<Constant>,
    pub strides: HashMap<Variable, Vec<Stride>>,
    /// The constants that may turn a row into an index or back, as W does in `Y*W` and `I MOD W`.
    pub widths: Vec<Constant>,
}

impl Uses {
    pub fn of(program: &Program) -> Uses {
        let mut uses = Uses { constants: find_constants(program), ..Uses::default() };
        for ((routine, _), action) in statements(program) {
            let Action::Declare(items) = action else { continue };
            let values = items.iter().map(|(_, value)| value);
            let arrays = values.filter(|value| matches!(value.kind, Term::NewArray(..)));
            uses.sizes.extend(mentioned(routine, arrays));
        }
        for (place, action) in statements(program) {
            uses.add_statement(place, action);
        }
        uses
    }

    fn constant(&self, routine: usize, expr: &Expr) -> Option<Constant> {
        Some(Variable::new(routine, expr.variable()?)).filter(|it| self.constants.contains(it))
    }

    fn add_statement(&mut self, place @ (routine, _): Place, action: &Action) {
        for (target, value) in stores(action) {
            if let Some(constant) = value.and_then(|value| self.constant(routine, value))
                && let Some(variable) = Variable::behind(routine, target)
            {
                self.tags.entry(Holder::Variable(variable)).or_default().insert(constant);
                if let Variable::Local { .. } = variable {
                    self.escapes.push((constant, place));
                }
            }
        }
        if let Action::On { selector, .. } = action {
            self.tested.extend(holder(routine, selector));
        }
        for invocation in invocations(action) {
            let has_fields =
                name_of(&invocation.callee).is_some_and(|it| WITH_FIELDS.contains(&it));
            for (position, argument) in invocation.arguments.iter().enumerate() {
                let Some(constant) = self.constant(routine, argument) else { continue };
                self.escapes.push((constant, place));
                if has_fields && position == 1 {
                    self.sprite_fields.push(constant);
                }
            }
        }
        for expr in nodes(action.expressions()) {
            self.add_test(routine, expr);
            self.add_subscripts(routine, expr);
            self.add_widths(routine, expr);
        }
    }

    fn add_widths(&mut self, routine: usize, expr: &Expr) {
        let Term::Chain(_, rest) = &expr.kind else { return };
        let divides = |operator| matches!(operator, Operator::Div | Operator::Mod);
        let divisors = rest.iter().filter(|(operator, _)| divides(*operator)).map(|(_, it)| it);
        let widths = factors(expr).chain(divisors).filter_map(|it| self.constant(routine, it));
        let widths = Vec::from_iter(widths);
        // `ROWS*COLUMNS` is only a size, and does not tell which of the two is a width.
        let is_size = || mentioned(routine, [expr]).all(|it| self.sizes.contains(&it));
        if !widths.is_empty() && !is_size() {
            self.widths.extend(widths);
        }
    }

    fn add_test(&mut self, routine: usize, expr: &Expr) {
        let Some([left, right]) = equality(expr) else { return };
        for (subject, tag) in [(left, right), (right, left)] {
            if let Some(constant) = self.constant(routine, tag)
                && let Some(holder) = holder(routine, subject)
            {
                self.tags.entry(holder.clone()).or_default().insert(constant);
                self.tested.insert(holder);
            }
        }
    }

    fn add_subscripts(&mut self, routine: usize, expr: &Expr) {
        let Term::Index(parts) = &expr.kind else { return };
        let Some(array) = Variable::behind(routine, expr) else { return };
        for subscript in &parts[1..] {
            let stride = |factor: &Expr| match factor.kind {
                Term::Constant(value) => value.to_real().map(Stride::Literal),
                _ => self.constant(routine, factor).map(Stride::Constant),
            };
            let strides = Vec::from_iter(nodes([subscript]).flat_map(factors).filter_map(stride));
            // In `RECORDS[I*3+HP]`, what is added to the product is a field.
            let terms = subscript.children().filter(|_| !strides.is_empty()).chain([subscript]);
            let fields = Vec::from_iter(terms.filter_map(|term| self.constant(routine, term)));
            self.fields.entry(array).or_default().extend(fields);
            self.strides.entry(array).or_default().extend(strides);
        }
    }
}

/// A constant has one plain assignment, which is in no FOR loop and does not mention it.
fn find_constants(program: &Program) -> HashSet<Constant> {
    let mut verdicts = HashMap::default();
    let mut for_end = (MAIN, 0);
    for (place @ (routine, _), action) in statements(program) {
        if let Action::For(.., next) = action {
            for_end = for_end.max((routine, *next));
        }
        for (target, value) in stores(action) {
            let Some(variable) = Variable::behind(routine, target) else { continue };
            let is_plain = place >= for_end
                && target.variable().is_some()
                && value.is_some_and(|value| mentioned(routine, [value]).all(|it| it != variable));
            verdicts.entry(variable).and_modify(|verdict| *verdict = false).or_insert(is_plain);
        }
    }
    verdicts.into_iter().filter_map(|(variable, verdict)| verdict.then_some(variable)).collect()
}

fn holder(routine: usize, expr: &Expr) -> Option<Holder> {
    match &expr.kind {
        Term::Call(invocation) => name_of(&invocation.callee).map(|it| Holder::Function(it.into())),
        _ => Variable::behind(routine, expr).map(Holder::Variable),
    }
}

/// The operands that an expression multiplies by, or that it begins by multiplying.
fn factors(expr: &Expr) -> impl Iterator<Item = &Expr> {
    let rest: &[_] = if let Term::Chain(_, rest) = &expr.kind { rest } else { &[] };
    let is_product = rest.first().is_some_and(|(operator, _)| *operator == Operator::Multiply);
    let others = rest.iter().filter(|(operator, _)| *operator == Operator::Multiply);
    expr.children().next().filter(|_| is_product).into_iter().chain(others.map(|(_, it)| it))
}
