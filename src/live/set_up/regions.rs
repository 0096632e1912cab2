//! The loops and branches that a program with a given stack is in.

use std::rc::Rc;

use crate::basic::tree::{Action, Routine};
use crate::basic::{Location, Region, StatementId, Vm};
use crate::live::text::flow::is_dispatch;
use crate::live::text::landmarks::{Purpose, purpose};
use crate::live::text::structure::{branch_around, loops, loops_around, starts_section};

pub struct EnclosingLoop {
    pub region: Rc<Region>,
    pub purpose: Purpose,
}

/// `None` if EXEC has replaced the program that the statement was in.
pub fn routine_of(vm: &Vm, id: StatementId) -> Option<&Routine> {
    let routine = vm.program(id.slot)?.routines.get(id.routine)?;
    (id.statement < routine.body.len()).then_some(routine)
}

pub fn action_at(vm: &Vm, id: StatementId) -> Option<&Action> {
    Some(&routine_of(vm, id)?.body[id.statement].kind)
}

/// Where a program that has not ended is.
pub fn location(vm: &Vm) -> Location {
    let id = *vm.stack().last().expect("a program that has not ended has a pending routine");
    let routine = routine_of(vm, id).expect("a pending routine is in its slot's program");
    routine.location(id.slot, routine.body[id.statement].at)
}

/// Whether a stack is at a READ that a loop runs whatever happens.
pub fn reads_in_each_pass(vm: &Vm, stack: &[StatementId], outer: &Region) -> bool {
    let action = stack.last().and_then(|&id| action_at(vm, id));
    matches!(action, Some(Action::Read(_)))
        && outer.contains(stack)
        && innermost_branch(vm, stack, outer).is_none()
}

/// The innermost branch, inside a loop, that a statement is in.
pub fn innermost_branch(vm: &Vm, stack: &[StatementId], outer: &Region) -> Option<Region> {
    outer.contains(stack).then(|| branches_within(vm, stack, outer).next_back())?
}

/// A region widened to the whole of its routine, with the same callers.
pub fn whole_routine(vm: &Vm, part: &Region) -> Option<Region> {
    let statements = 0..routine_of(vm, part.first())?.body.len();
    Some(Region { statements, ..part.clone() })
}

/// The call, inside a loop, that has just entered a DEF or a subroutine.
pub fn entering_call(stack: &[StatementId], outer: &Region) -> Option<Region> {
    let depth = stack.len().checked_sub(2)?;
    (depth >= outer.depth()).then(|| lone_statement(stack, depth))
}

/// The outermost statement, inside a loop, that has picked the subroutine or the DEF that a stack is in.
pub fn dispatching_call(vm: &Vm, stack: &[StatementId], outer: &Region) -> Option<Region> {
    let mut depths = outer.depth()..stack.len() - 1;
    let depth = depths.find(|&it| action_at(vm, stack[it]).is_some_and(is_dispatch))?;
    Some(lone_statement(stack, depth))
}

/// The region that is just the statement at some depth of a stack.
fn lone_statement(stack: &[StatementId], depth: usize) -> Region {
    let statement = stack[depth].statement;
    Region::at(stack, depth, statement..statement + 1)
}

/// Whether a region is a lone ON GOSUB, `GOSUB S$` or CALL.
pub fn is_dispatching(vm: &Vm, region: &Region) -> bool {
    region.statements.len() == 1 && action_at(vm, region.first()).is_some_and(is_dispatch)
}

/// Whether play has led to the latch that a stack is at, as in a subroutine for dying that begins
/// with `IF !DEAD THEN DEAD=TRUE`.
pub fn is_latch_in_play(vm: &Vm, stack: &[StatementId], outer: &Region) -> bool {
    let Some((&here, callers)) = stack.split_last() else { return false };
    let test = StatementId { statement: here.statement.saturating_sub(1), ..here };
    let is_guarded = matches!(action_at(vm, test), Some(Action::Return(_) | Action::Goto(_)));
    let test = StatementId { statement: test.statement - usize::from(is_guarded), ..test };
    // ON GOSUB picks a scene, and a scene may set itself up in its first pass.
    branches_within(vm, &[callers, &[test]].concat(), outer).any(|it| !is_dispatching(vm, &it))
}

/// The loops around a stack, innermost first.
pub fn enclosing_loops<'a>(
    vm: &'a Vm,
    stack: &'a [StatementId],
) -> impl Iterator<Item = EnclosingLoop> + 'a {
    stack.iter().enumerate().rev().flat_map(move |(depth, &id)| {
        let Some(routine) = routine_of(vm, id) else { return Vec::new() };
        let all = loops(routine);
        let around = loops_around(routine, &all, id.statement).map(|each| EnclosingLoop {
            region: Rc::new(Region::at(stack, depth, each.body())),
            purpose: purpose(routine, each),
        });
        around.collect()
    })
}

/// For each routine of a stack that is inside a loop, the innermost branch that it is in, if any.
/// They are given outermost first.
pub fn branches_within<'a>(
    vm: &'a Vm,
    stack: &'a [StatementId],
    outer: &'a Region,
) -> impl DoubleEndedIterator<Item = Region> + 'a {
    (outer.depth()..stack.len()).filter_map(move |depth| {
        let routine = routine_of(vm, stack[depth])?;
        let statement = stack[depth].statement;
        let scope =
            if depth == outer.depth() { outer.statements.clone() } else { 0..routine.body.len() };
        let mut branch = branch_around(routine, statement, scope.start)?;
        // A subroutine is a section, but it runs whenever it is called. So does the whole of the loop.
        let is_subroutine = depth > outer.depth() && starts_section(routine, branch.start);
        let is_whole_loop = branch.start == scope.start && branch.len() > 1;
        if is_subroutine || is_whole_loop {
            return None;
        }
        branch.end = branch.end.min(scope.end);
        Some(Region::at(stack, depth, branch))
    })
}
