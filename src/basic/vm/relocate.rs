//! Moves a suspended program onto newly compiled code, whole or not at all.

use std::rc::Rc;

use super::{Frame, Link, Status, Vm, Wait};
use crate::basic::code::Signature;
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::{Function, starting_value};
use crate::basic::names::RoutineId;

use crate::basic::operators::convert;
use crate::basic::source::Location;
use crate::basic::tree::{Program, Scope};
use crate::basic::value::{Type, Value};

/// Where a statement of an old routine is in the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// It is unchanged.
    To(usize),
    /// It has changed or gone. What was about to run it goes on at `before`; what had just run it, at `after`.
    Near { before: usize, after: usize },
}

/// How an old program corresponds to a new one.
pub trait Moves {
    /// The new routine's index, and the statement's place in it.
    fn statement(&self, routine: usize, statement: usize) -> Option<(usize, Move)>;
    /// The new index of a place in the DATA.
    fn datum(&self, index: usize) -> usize;
}

/// Whether code that assumes `ty` can run with `value`.
pub(super) fn fits(value: Value, ty: Type) -> bool {
    ty == Type::Unknown || value.ty() == ty || value.is_empty() && ty.element().is_some()
}

impl Vm {
    /// Compiles the pending routines again, after something that their code relied on has changed.
    pub(super) fn recompile(&mut self) -> Result<(), Error> {
        self.relocate_all(None).map_err(|location| {
            ErrorKind::CantContinue
                .because("the program cannot go on from here with the newly compiled slot")
                .at(location)
        })
    }

    /// Puts an edited program in a slot. Variables are kept by name, and pending routines go to their
    /// matching places. If one has none, nothing changes, and the error is its place in the old text.
    pub fn replace_program(
        &mut self,
        slot: usize,
        program: Program,
        moves: &dyn Moves,
    ) -> Result<(), Location> {
        let mut patched = self.clone();
        patched.leave_prompt();
        if let Status::Failed(_) = patched.status {
            patched.memory.unwind_to(0);
        }
        let old_scope = patched.program(slot).map(|old| old.globals.clone()).unwrap_or_default();
        let old_values = std::mem::take(&mut patched.memory.globals[slot]);
        let scope = program.globals.clone();
        patched.install(slot, program);
        let mut globals = std::mem::take(&mut patched.memory.globals[slot]);
        patched.carry(&old_scope, &old_values, &scope, &mut globals);
        patched.memory.globals[slot] = globals;
        let memory = &mut patched.memory;
        for position in memory
            .exec_positions
            .iter_mut()
            .chain([&mut memory.read_position])
            .filter(|at| at.slot == slot)
        {
            position.index = moves.datum(position.index);
        }
        patched.relocate_all(Some((slot, moves)))?;
        *self = patched;
        Ok(())
    }

    /// Gives each variable of `new` the value of its namesake in `old`, if it can hold it, and frees the rest.
    fn carry(&mut self, old: &Scope, old_values: &[Value], new: &Scope, values: &mut [Value]) {
        for (index, (variable, &value)) in old.variables.iter().zip(old_values).enumerate() {
            let is_parameter =
                |scope: &Scope| scope.variables.get(index).is_some_and(|at| at.ty == Type::Unknown);
            let place = if is_parameter(old) {
                Some(index)
            } else {
                new.by_name.get(&variable.name).copied()
            };
            let kept = place.and_then(|place| {
                let ty = new.variables[place].ty;
                let kept = if ty == variable.ty { value } else { convert(value, ty).ok()? };
                Some((place, kept, fits(kept, ty)))
            });
            match kept {
                Some((place, kept, keeps_type)) => {
                    self.memory.heap.release(std::mem::replace(&mut values[place], kept));
                    Rc::make_mut(&mut self.code).arrays_keep_types &= keeps_type;
                }
                None => self.memory.heap.release(value),
            }
        }
    }

    /// Tries with the arrays' types assumed and then, should some value not fit, without.
    fn relocate_all(&mut self, edit: Option<(usize, &dyn Moves)>) -> Result<(), Location> {
        let old_code = self.code.clone();
        let old: Vec<Rc<Function>> = self
            .memory
            .frames
            .iter()
            .filter_map(|frame| old_code.variants[frame.variant as usize].function.clone())
            .collect();
        let places = self.carry_locals(&old, edit)?;
        let mut failure = 0;
        for keeps_types in [self.code.arrays_keep_types, false] {
            self.code = Rc::new(old_code.uncompiled());
            Rc::make_mut(&mut self.code).arrays_keep_types = keeps_types;
            match self.new_frames(&old, &places) {
                Ok(frames) => {
                    self.memory.frames = frames;
                    return Ok(());
                }
                Err(index) => failure = index,
            }
        }
        self.code = old_code;
        Err(old[failure].location(self.memory.frames[failure].pc.saturating_sub(1)))
    }

    /// Finds each frame's place in the new text, and lays its locals out as the new text has them.
    fn carry_locals(
        &mut self,
        old: &[Rc<Function>],
        edit: Option<(usize, &dyn Moves)>,
    ) -> Result<Vec<(RoutineId, Move)>, Location> {
        let old_stack = std::mem::take(&mut self.memory.stack);
        let mut rest = &old_stack[..];
        let mut places = Vec::new();
        for (index, function) in old.iter().enumerate() {
            let Frame { pc, saved, link, .. } = self.memory.frames[index];
            let registers;
            (registers, rest) = rest.split_at(saved as usize);
            let statement = function.statement_at(pc);
            let Some((slot, moves)) = edit.filter(|&(slot, _)| slot == function.id.slot) else {
                self.memory.stack.extend_from_slice(registers);
                places.push((function.id, Move::To(statement)));
                continue;
            };
            let lost = || function.location(pc.saturating_sub(1));
            let (new_index, place) =
                moves.statement(function.id.index, statement).ok_or_else(lost)?;
            let id = RoutineId { slot, index: new_index };
            let routine = self.code.routine(id).clone();
            if routine.header != function.routine.header {
                return Err(lost());
            }
            places.push((id, place));
            if link != Link::Gosub {
                let (locals, temporaries) = registers.split_at(function.locals.len());
                let mut values: Vec<Value> = routine
                    .locals
                    .variables
                    .iter()
                    .map(|local| starting_value(local.ty, &mut self.memory.heap))
                    .collect();
                self.carry(&function.routine.locals, locals, &routine.locals, &mut values);
                self.memory.frames[index].saved = (values.len() + temporaries.len()) as u32;
                self.memory.stack.extend(values.iter().chain(temporaries));
            }
        }
        Ok(places)
    }

    /// The frames on the new code, or the index of one that does not fit it.
    fn new_frames(
        &mut self,
        old: &[Rc<Function>],
        places: &[(RoutineId, Move)],
    ) -> Result<Vec<Frame>, usize> {
        let mut frames = self.memory.frames.clone();
        // A GOSUB's frame has no registers of its own, and runs the variant of the frame that has them.
        let (mut start, mut expected, mut variant) = (0, None, None);
        for (index, &(routine, place)) in places.iter().enumerate() {
            let Frame { pc, saved, link, .. } = frames[index];
            let awaits_results =
                link == Link::Call || link == Link::Paused && self.waits_on_builtin(index);
            let has_failed = matches!(self.status_beneath_prompt(), Status::Failed(_))
                && index + 1 == self.program_depth();
            let (code, stack) = (Rc::make_mut(&mut self.code), &self.memory.stack[start..]);
            let parameters = code.routine(routine).header.parameters;
            let signature = Signature::of(stack.iter().take(parameters).map(|value| value.ty()));
            let usable = |&variant: &u32| code.variants[variant as usize].routine == routine;
            let chosen = variant.or(expected).filter(usable);
            if expected.is_some() && chosen.is_none() && link != Link::Gosub {
                return Err(index);
            }
            let chosen = chosen.unwrap_or_else(|| code.variant(routine, signature));
            let function = code.compiled(chosen, 0);
            let old_site = old[index].site_at(pc).filter(|_| !has_failed);
            let mut types = if link == Link::Gosub { Vec::new() } else { function.locals.clone() };
            let new_pc = match (old_site, place) {
                (None, Move::To(statement) | Move::Near { before: statement, .. }) => {
                    function.statements[statement]
                }
                (Some(site), Move::Near { after, .. }) if site.types.is_none() => {
                    function.statements[after]
                }
                (Some(old_site), Move::To(statement)) => {
                    let key = (statement as u32, old_site.ordinal);
                    let found = function
                        .sites
                        .binary_search_by_key(&key, |site| (site.statement, site.ordinal));
                    let site = &function.sites[found.map_err(|_| index)?];
                    types.extend(function.types_at(site));
                    let awaited = types.split_off(
                        types.len() - if awaits_results { site.results.into() } else { 0 },
                    );
                    let op = function.ops[site.pc as usize - 1];
                    let same_op = std::mem::discriminant(&op)
                        == std::mem::discriminant(&old[index].ops[pc as usize - 1]);
                    let is_known_to_fit = same_op || op.callee().is_some() && link == Link::Call;
                    if site.results != old_site.results
                        || !is_known_to_fit && awaited.iter().any(|&ty| ty != Type::Unknown)
                    {
                        return Err(index);
                    }
                    site.pc
                }
                _ => return Err(index),
            };
            if types.len() != saved as usize
                || !stack.iter().zip(&types).all(|(&value, &ty)| fits(value, ty))
            {
                return Err(index);
            }
            (frames[index].variant, frames[index].pc) = (chosen, new_pc);
            start += saved as usize;
            // The caller may rely on what one variant returns, so the callee must be that one.
            let relies =
                link == Link::Call && function.site_at(new_pc).is_some_and(|site| site.results > 0);
            let next_expected =
                relies.then(|| function.ops[new_pc as usize - 1].callee()).flatten();
            (expected, variant) =
                if link == Link::Gosub { (expected, Some(chosen)) } else { (next_expected, None) };
        }
        Ok(frames)
    }

    fn waits_on_builtin(&self, frame: usize) -> bool {
        if frame + 1 == self.memory.frames.len() {
            matches!(self.memory.wait, Wait::Builtin(..))
        } else {
            self.prompt.interrupted_waits_on_builtin()
        }
    }

    pub(super) fn program_depth(&self) -> usize {
        if self.prompt.is_running() { self.prompt.depth() } else { self.memory.frames.len() }
    }
}
