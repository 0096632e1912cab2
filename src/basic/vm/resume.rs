//! Finds where each suspended routine goes on in newly compiled code.

use std::mem::discriminant;
use std::rc::Rc;

use super::relocate::{Move, fits};
use super::{Frame, Link, Status, Vm, Wait};
use crate::basic::code::Signature;
use crate::basic::function::{Function, Site};
use crate::basic::names::RoutineId;
use crate::basic::value::Type;

/// Where a pending routine is in the new text.
#[derive(Clone, Copy)]
pub(super) struct NewPosition {
    pub routine: RoutineId,
    pub place: Move,
}

/// Where a routine goes on in a new function.
struct ResumePoint {
    pc: u32,
    /// The types that the function expects its saved temporaries to have there.
    temporaries: Vec<Type>,
}

/// What the frames beneath a frame demand of its variant.
#[derive(Clone, Copy, Default)]
struct Demands {
    /// The variant whose result type the caller's code relies on.
    by_caller: Option<u32>,
    /// The variant of the GOSUB's frame just beneath, which shares this frame's registers.
    by_gosub: Option<u32>,
}

impl Demands {
    /// The demands on the frame above `frame`, which already runs the new `function`.
    fn above(self, frame: Frame, function: &Function) -> Demands {
        if frame.link == Link::Gosub {
            return Demands { by_gosub: Some(frame.variant), ..self };
        }
        let awaits_results = frame.link == Link::Call
            && function.site_at(frame.pc).is_some_and(|site| site.results > 0);
        let by_caller =
            if awaits_results { function.ops[frame.pc as usize - 1].callee() } else { None };
        Demands { by_caller, by_gosub: None }
    }
}

impl Vm {
    /// The frames on the new code, or the index of the first frame that does not fit it.
    pub(super) fn new_frames(
        &mut self,
        old: &[Rc<Function>],
        positions: &[NewPosition],
    ) -> Result<Vec<Frame>, usize> {
        let mut frames = self.memory.frames.clone();
        let mut demands = Demands::default();
        let mut stack_start = 0;
        for (index, &NewPosition { routine, place }) in positions.iter().enumerate() {
            let frame = &mut frames[index];
            frame.variant =
                self.choose_variant(*frame, routine, stack_start, demands).ok_or(index)?;
            let function = Rc::make_mut(&mut self.code).compiled(frame.variant, 0);
            let point = self.resume_point(index, &old[index], &function, place).ok_or(index)?;
            if !self.registers_fit(*frame, stack_start, &function, &point) {
                return Err(index);
            }
            frame.pc = point.pc;
            stack_start += frame.saved as usize;
            demands = demands.above(*frame, &function);
        }
        Ok(frames)
    }

    /// The variant that the frames beneath demand, or else the one for the frame's arguments.
    /// There is none if the caller now calls another routine.
    fn choose_variant(
        &mut self,
        frame: Frame,
        routine: RoutineId,
        stack_start: usize,
        demands: Demands,
    ) -> Option<u32> {
        let code = Rc::make_mut(&mut self.code);
        if let Some(variant) = demands.by_gosub.or(demands.by_caller)
            && code.variants[variant as usize].routine == routine
        {
            return Some(variant);
        }
        if demands.by_caller.is_some() && frame.link != Link::Gosub {
            return None;
        }
        let parameters = code.routine(routine).header.parameters;
        let arguments = self.memory.stack[stack_start..].iter().take(parameters);
        Some(code.variant(routine, Signature::of(arguments.map(|value| value.ty()))))
    }

    /// Where the frame with this index goes on in `new`. A frame inside a changed statement can go
    /// on only if it has no intermediate values.
    fn resume_point(
        &self,
        index: usize,
        old: &Function,
        new: &Function,
        place: Move,
    ) -> Option<ResumePoint> {
        let start_of = |statement: usize| {
            Some(ResumePoint { pc: new.statements[statement], temporaries: Vec::new() })
        };
        // A statement that failed runs again from its start.
        let has_failed = matches!(self.status_beneath_prompt(), Status::Failed(_))
            && index + 1 == self.program_depth();
        let old_site = if has_failed { None } else { old.site_at(self.memory.frames[index].pc) };
        match (old_site, place) {
            (None, Move::To(statement) | Move::Near { before: statement, .. }) => {
                start_of(statement)
            }
            (Some(site), Move::To(statement)) => self.same_site(index, old, site, new, statement),
            (Some(site), Move::Near { before, after }) if site.types.is_none() => {
                let edited = (after == before + 1).then_some(before);
                edited.and_then(|it| after_last_call(new, it)).or_else(|| start_of(after))
            }
            (Some(_), Move::Near { .. }) => None,
        }
    }

    /// The counterpart of `old_site` in an unchanged statement, if it can take the results that
    /// the frame is waiting for.
    fn same_site(
        &self,
        index: usize,
        old: &Function,
        old_site: &Site,
        new: &Function,
        statement: usize,
    ) -> Option<ResumePoint> {
        let key = (statement as u32, old_site.ordinal);
        let found = new.sites.binary_search_by_key(&key, |site| (site.statement, site.ordinal));
        let site = &new.sites[found.ok()?];
        if site.results != old_site.results {
            return None;
        }
        let link = self.memory.frames[index].link;
        let mut temporaries = new.types_at(site);
        if link == Link::Call || link == Link::Paused && self.waits_on_builtin(index) {
            // The results are not on the stack yet. Their types hold if the same kind of call gives them.
            let awaited = temporaries.split_off(temporaries.len() - usize::from(site.results));
            let op = new.ops[site.pc as usize - 1];
            let is_same_call = discriminant(&op)
                == discriminant(&old.ops[old_site.pc as usize - 1])
                || op.callee().is_some() && link == Link::Call;
            if !is_same_call && awaited.iter().any(|&ty| ty != Type::Unknown) {
                return None;
            }
        }
        Some(ResumePoint { pc: site.pc, temporaries })
    }

    /// Whether a frame's saved registers have the count and the types that the new code expects.
    fn registers_fit(
        &self,
        frame: Frame,
        stack_start: usize,
        new: &Function,
        point: &ResumePoint,
    ) -> bool {
        // A GOSUB's frame saves no locals: they are with the frame above it.
        let locals = if frame.link == Link::Gosub { &[][..] } else { &new.locals };
        let values = self.memory.stack[stack_start..].iter();
        let types = locals.iter().chain(&point.temporaries);
        locals.len() + point.temporaries.len() == frame.saved as usize
            && values.zip(types).all(|(&value, &ty)| fits(value, ty))
    }

    fn waits_on_builtin(&self, frame: usize) -> bool {
        if frame + 1 == self.memory.frames.len() {
            matches!(self.memory.wait, Wait::Builtin(..))
        } else {
            self.prompt.interrupted_waits_on_builtin()
        }
    }
}

/// The end of a statement that finishes with a call, such as a GOSUB. A frame that goes on there is
/// still inside that statement, so it is known as the same caller as before the edit.
fn after_last_call(function: &Function, statement: usize) -> Option<ResumePoint> {
    let end = function.sites.partition_point(|site| site.statement as usize <= statement);
    let site = function.sites[..end].last().filter(|site| site.statement as usize == statement)?;
    let is_finished = site.results == 0 && site.types.is_none();
    is_finished.then(|| ResumePoint { pc: site.pc, temporaries: Vec::new() })
}
