//! Finds where a game with one loop changes its scene, as in `IF BUTTON() THEN LIVES=3:STATE=1`.
//!
//! A *scene variable* is a global whose value picks a large share of the code that the loop runs.

use foldhash::{HashMap, HashSet};

use super::flow::{Place, callees, falls_through, invocations, jumps, successors};
use super::structure::{Loop, end_of_else};
use super::variables::{Variable, accumulates, assigned, equality, mentioned, statements, stores};
use crate::basic::tree::{Action, Callee, Expr, Program, Term, Unary};

/// A variable that picks less than this share of the statements is only a flag of one scene.
const LEAST_SHARE: f64 = 1.0 / 3.0;

/// The statements that give a scene variable another value. Each of the game's loops comes with the
/// index of its routine.
pub fn changes(program: &Program, game_loops: &[(usize, Loop)]) -> Vec<Place> {
    let mut selectors = Walk::from(program, game_loops).scene_selectors();
    if selectors.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (place @ (routine, _), action) in statements(program) {
        for (target, value) in stores(action) {
            let Some(variable) = global(routine, target) else { continue };
            // A counter or a timer may be tested in the same way, but it names no scene.
            if value.is_none() || accumulates(routine, action, variable, value) {
                selectors.remove(&variable);
            } else if selectors.contains(&variable) && value.is_some_and(is_plain) {
                found.push((variable, place));
            }
        }
    }
    found.retain(|(variable, _)| selectors.contains(variable));
    found.into_iter().map(|(_, place)| place).collect()
}

/// A value that is worked out, as in `MODE=!BUTTON()`, is mostly assigned in every pass.
fn is_plain(value: &Expr) -> bool {
    matches!(value.kind, Term::Constant(_) | Term::Text(_) | Term::Variable(_))
}

fn global(routine: usize, expr: &Expr) -> Option<Variable> {
    let variable = Variable::new(routine, expr.variable()?);
    matches!(variable, Variable::Global(_)).then_some(variable)
}

/// The code that one outcome of an IF or an ON leads to. The first arm is the passes themselves.
#[derive(Default)]
struct Arm {
    /// The arm that holds its IF or ON.
    parent: usize,
    /// The variable that decides the outcome, if one alone does.
    selector: Option<Variable>,
    entries: Vec<Place>,
    /// The other outcome of the same IF.
    alternative: Option<usize>,
    /// How many statements it has, without those of the arms inside it.
    size: usize,
    /// Whether it assigns its selector whenever it runs, as `IF HIT THEN HIT=0` does.
    is_passing: bool,
}

/// Gives each statement that the loops can reach to the outermost arm that leads to it.
struct Walk<'a> {
    program: &'a Program,
    /// An arm comes after its parent.
    arms: Vec<Arm>,
    is_reached: Vec<Vec<bool>>,
    /// The last statements of the loops. What follows one is no part of a pass.
    feet: HashSet<Place>,
    /// The variables from which every pass makes up the name of a label or a DEF.
    name_makers: HashSet<Variable>,
}

impl Walk<'_> {
    fn from<'a>(program: &'a Program, game_loops: &[(usize, Loop)]) -> Walk<'a> {
        let passes =
            game_loops.iter().map(|(routine, each)| (*routine, each.body().start)).collect();
        let mut walk = Walk {
            program,
            arms: vec![Arm { entries: passes, ..Arm::default() }],
            is_reached: program.routines.iter().map(|it| vec![false; it.body.len()]).collect(),
            feet: game_loops.iter().map(|(routine, each)| (*routine, each.foot)).collect(),
            name_makers: HashSet::default(),
        };
        let mut arm = 0;
        while arm < walk.arms.len() {
            while let Some(place @ (routine, statement)) = walk.arms[arm].entries.pop() {
                if !std::mem::replace(&mut walk.is_reached[routine][statement], true) {
                    walk.visit(arm, place);
                }
            }
            arm += 1;
        }
        walk
    }

    fn visit(&mut self, arm: usize, place @ (index, statement): Place) {
        let routine = &self.program.routines[index];
        let action = &routine.body[statement].kind;
        let in_routine = |statements: Vec<usize>| statements.into_iter().map(move |at| (index, at));
        let mut next = callees(self.program, place);
        match action {
            Action::If(condition, end) => {
                let rest = self.add_arms_of_if(arm, place, tested(index, condition), *end);
                next.extend(rest.map(|at| (index, at)));
            }
            Action::On { selector, is_gosub, .. } => {
                let selector = mentioned(index, [selector]).next();
                for entry in next.drain(..).chain(in_routine(jumps(routine, statement))) {
                    self.add_arm(arm, selector, entry);
                }
                if *is_gosub {
                    next.push((index, statement + 1));
                } else {
                    self.add_arm(arm, selector, (index, statement + 1));
                }
            }
            _ if self.feet.contains(&place) => {}
            _ => next.extend(in_routine(successors(routine, statement))),
        }
        if arm == 0 {
            self.name_makers.extend(mentioned(index, computed_names(action)));
        }
        let arm = &mut self.arms[arm];
        arm.size += 1;
        arm.is_passing |= arm.selector.is_some_and(|it| assigned(index, action).any(|to| to == it));
        arm.entries.extend(next);
    }

    /// Returns the statement at which the outcomes meet again, if they do so at once.
    fn add_arms_of_if(
        &mut self,
        parent: usize,
        (index, statement): Place,
        selector: Option<Variable>,
        end: usize,
    ) -> Option<usize> {
        let routine = &self.program.routines[index];
        let then = self.add_arm(parent, selector, (index, statement + 1));
        if falls_through(&routine.body[end - 1].kind) {
            return Some(end);
        }
        let otherwise = self.add_arm(parent, selector, (index, end));
        self.arms[otherwise].alternative = Some(then);
        end_of_else(routine, end - 1)
    }

    fn add_arm(&mut self, parent: usize, selector: Option<Variable>, entry: Place) -> usize {
        self.arms.push(Arm { parent, selector, entries: vec![entry], ..Arm::default() });
        self.arms.len() - 1
    }

    fn scene_selectors(self) -> HashSet<Variable> {
        let mut sizes = Vec::from_iter(self.arms.iter().map(|arm| arm.size));
        for (number, arm) in self.arms.iter().enumerate().skip(1).rev() {
            sizes[arm.parent] += sizes[number];
        }
        // After `IF HIT THEN @DIE`, the rest of the pass is no scene if @DIE clears HIT.
        let scene_of = |arm: &Arm| {
            let follows_event = arm.alternative.is_some_and(|it| self.arms[it].is_passing);
            arm.selector.filter(|_| !arm.is_passing && !follows_event)
        };
        let mut picked: HashMap<Variable, usize> = HashMap::default();
        for (arm, size) in self.arms.iter().zip(&sizes) {
            // The arms of an ELSEIF have been counted with the ELSE that holds them.
            let outer = scene_of(&self.arms[arm.parent]);
            if let Some(selector) = scene_of(arm).filter(|&it| Some(it) != outer) {
                *picked.entry(selector).or_default() += size;
            }
        }
        picked.retain(|_, size| *size as f64 >= LEAST_SHARE * sizes[0] as f64);
        picked.into_keys().chain(self.name_makers).collect()
    }
}

/// The variable of a condition such as `PLAYING`, `!PLAYING`, `STATE==2` or `STATE==OVER && T>9`.
fn tested(routine: usize, condition: &Expr) -> Option<Variable> {
    match &condition.kind {
        Term::Unary(Unary::Not, _) | Term::Logic(..) => {
            tested(routine, condition.children().next()?)
        }
        _ => global(routine, equality(condition).map_or(condition, |[left, _]| left)),
    }
}

/// The expressions that name the label or the DEF that a statement goes to.
fn computed_names(action: &Action) -> Vec<&Expr> {
    if let Action::Goto(label) | Action::Gosub(label) = action {
        return vec![label];
    }
    let calls = invocations(action).filter(|it| matches!(it.callee, Callee::Computed));
    calls.filter_map(|call| call.arguments.first()).collect()
}
