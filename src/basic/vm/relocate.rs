//! Moves a suspended program onto newly compiled code.

use std::rc::Rc;

use super::resume::NewPosition;
use super::{Frame, Link, Status, Vm};
use crate::basic::code::Code;
use crate::basic::error::{Error, ErrorKind};
use crate::basic::function::{Function, starting_values};
use crate::basic::names::RoutineId;
use crate::basic::operators::convert;
use crate::basic::source::Location;
use crate::basic::tree::{Header, Program, Scope};
use crate::basic::value::{Type, Value};

/// Where a statement of an old routine is in the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// The statement is unchanged, and now has this index.
    To(usize),
    /// The statement has changed or gone. A routine that was about to run it goes on at `before`,
    /// and one that had just run it goes on at `after`.
    Near { before: usize, after: usize },
}

/// How an old program corresponds to a new one.
pub trait Moves {
    /// The new routine's index, and the statement's place in it.
    fn statement(&self, routine: usize, statement: usize) -> Option<(usize, Move)>;
    /// The new index of a place in the DATA.
    fn datum(&self, index: usize) -> usize;
}

/// The functions that have been compiled for one edit, which is put into many machines.
#[derive(Clone, Default)]
pub struct CodeCache(Vec<Rc<Code>>);

impl CodeCache {
    /// `fresh`, with the functions that have been compiled for the same programs.
    fn fill(&self, fresh: Code) -> Code {
        match self.0.iter().find(|it| it.compiles_like(&fresh)) {
            Some(known) => {
                let mut code = Code::clone(known);
                code.generation = fresh.generation;
                code
            }
            None => fresh,
        }
    }

    fn keep(&mut self, code: &Rc<Code>) {
        self.0.retain(|it| !it.compiles_like(code));
        self.0.push(code.clone());
    }
}

/// Whether code that assumes `ty` can run with `value`.
pub(super) fn fits(value: Value, ty: Type) -> bool {
    ty == Type::Unknown || value.ty() == ty || value.is_empty() && ty.element().is_some()
}

impl Vm {
    /// Compiles the pending routines again, after something that their code relied on has changed.
    pub(super) fn recompile(&mut self) -> Result<(), Error> {
        self.relocate_all(None, &CodeCache::default()).map_err(|location| {
            ErrorKind::CantContinue
                .because("the program cannot go on from here with the newly compiled slot")
                .at(location)
        })
    }

    /// Takes the functions that a copy of this VM has compiled as it ran on, if they still fit.
    pub fn share_functions_of(&mut self, copy: &Vm) {
        if copy.code.generation == self.code.generation {
            self.code = copy.code.clone();
        }
    }

    /// Puts an edited program in a slot. Variables are kept by name, and pending routines go to their
    /// matching places. If one has none, the error is its place in the old text, and this VM is fit
    /// only to be dropped.
    pub fn replace_program(
        &mut self,
        slot: usize,
        program: Program,
        moves: &dyn Moves,
        cache: &mut CodeCache,
    ) -> Result<(), Location> {
        self.leave_prompt();
        if let Status::Failed(_) = self.status {
            self.memory.unwind_to(0);
        }
        let old_scope = self.program(slot).map(|old| old.globals.clone()).unwrap_or_default();
        let old_values = std::mem::take(&mut self.memory.globals[slot]);
        let scope = program.globals.clone();
        self.install(slot, program);
        let mut globals = std::mem::take(&mut self.memory.globals[slot]);
        self.carry(&old_scope, &old_values, &scope, &mut globals);
        self.memory.globals[slot] = globals;
        self.move_read_positions(slot, moves);
        self.relocate_all(Some((slot, moves)), cache)?;
        cache.keep(&self.code);
        Ok(())
    }

    /// Gives a slot's variables and DEFs the names that they have in a program which differs from
    /// the slot's in nothing else.
    pub fn rename(&mut self, slot: usize, renamed: &Program) -> Result<(), Error> {
        let mut program = self.code.program(slot).clone();
        // A line at the prompt may have added a routine and some globals, which stay.
        program.routines[..renamed.routines.len()].clone_from_slice(&renamed.routines);
        program.routine_by_name = renamed.routine_by_name.clone();
        let globals = Rc::make_mut(&mut program.globals);
        for (index, variable) in renamed.globals.variables.iter().enumerate() {
            let old = std::mem::replace(&mut globals.variables[index], variable.clone());
            globals.by_name.remove(&old.name);
            globals.by_name.insert(variable.name.clone(), index);
        }
        Rc::make_mut(&mut self.code).set_program(slot, program);
        self.recompile()
    }

    fn move_read_positions(&mut self, slot: usize, moves: &dyn Moves) {
        let memory = &mut self.memory;
        for position in memory.exec_positions.iter_mut().chain([&mut memory.read_position]) {
            if position.slot == slot {
                position.index = moves.datum(position.index);
            }
        }
    }

    /// Moves each old variable's value to the new variable of the same name, if that can hold it.
    /// Parameters are matched by position instead, if some have been renamed. The values that
    /// find no place are freed.
    fn carry(&mut self, old: &Scope, old_values: &[Value], new: &Scope, values: &mut [Value]) {
        let has_renamed_parameters = old.has_renamed_parameters(new);
        for (index, (variable, &value)) in old.variables.iter().zip(old_values).enumerate() {
            let is_by_position = variable.ty == Type::Unknown && has_renamed_parameters;
            let place =
                if is_by_position { Some(index) } else { new.by_name.get(&variable.name).copied() };
            let Some(place) = place else {
                self.memory.heap.release(value);
                continue;
            };
            let ty = new.variables[place].ty;
            let converted = if ty == variable.ty { Ok(value) } else { convert(value, ty) };
            match converted {
                Ok(kept) => {
                    self.memory.heap.release(std::mem::replace(&mut values[place], kept));
                    Rc::make_mut(&mut self.code).arrays_keep_types &= fits(kept, ty);
                }
                Err(_) => self.memory.heap.release(value),
            }
        }
    }

    /// Moves every pending routine onto freshly compiled code. That code first assumes that arrays
    /// keep their declared types. If some value does not fit it, it is compiled again without.
    fn relocate_all(
        &mut self,
        edit: Option<(usize, &dyn Moves)>,
        cache: &CodeCache,
    ) -> Result<(), Location> {
        let old_code = self.code.clone();
        let function_of =
            |frame: &Frame| old_code.variants[frame.variant as usize].function.clone();
        let old: Vec<Rc<Function>> = self.memory.frames.iter().filter_map(function_of).collect();
        let positions = self.carry_locals(&old, edit)?;
        let mut failure = 0;
        for keeps_types in [self.code.arrays_keep_types, false] {
            let mut fresh = old_code.uncompiled();
            fresh.arrays_keep_types = keeps_types;
            self.code = Rc::new(cache.fill(fresh));
            match self.new_frames(&old, &positions) {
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

    /// Finds each frame's place in the new text, and lays its locals out in the new text's order.
    fn carry_locals(
        &mut self,
        old: &[Rc<Function>],
        edit: Option<(usize, &dyn Moves)>,
    ) -> Result<Vec<NewPosition>, Location> {
        let old_stack = std::mem::take(&mut self.memory.stack);
        let mut rest = &old_stack[..];
        let mut positions = Vec::new();
        for (index, function) in old.iter().enumerate() {
            let Frame { pc, saved, link, .. } = self.memory.frames[index];
            let registers = &rest[..saved as usize];
            rest = &rest[registers.len()..];
            let statement = function.statement_at(pc);
            let Some((slot, moves)) = edit.filter(|&(slot, _)| slot == function.id.slot) else {
                self.memory.stack.extend_from_slice(registers);
                positions.push(NewPosition { routine: function.id, place: Move::To(statement) });
                continue;
            };
            let lost = || function.location(pc.saturating_sub(1));
            let (new_index, place) =
                moves.statement(function.id.index, statement).ok_or_else(lost)?;
            let id = RoutineId { slot, index: new_index };
            let routine = self.code.routine(id).clone();
            // The call has passed its arguments, but still waits for its results.
            let old_header = function.routine.header;
            if routine.header != (Header { parameters: routine.header.parameters, ..old_header }) {
                return Err(lost());
            }
            positions.push(NewPosition { routine: id, place });
            if link != Link::Gosub {
                let (locals, temporaries) = registers.split_at(function.locals.len());
                let mut values = starting_values(&routine.locals.variables, &mut self.memory.heap);
                self.carry(&function.routine.locals, locals, &routine.locals, &mut values);
                self.memory.frames[index].saved = (values.len() + temporaries.len()) as u32;
                self.memory.stack.extend(values.iter().chain(temporaries));
            }
        }
        Ok(positions)
    }

    /// How many frames are the program's own, and not those of a line at the prompt.
    pub(super) fn program_depth(&self) -> usize {
        if self.prompt.is_running() { self.prompt.depth() } else { self.memory.frames.len() }
    }
}
