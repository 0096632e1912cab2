//! The programs in the slots, and the functions compiled from them so far.
//!
//! Functions are a cache: a routine is compiled when first called with a set of argument types,
//! and all of them can be thrown away at any time without a program noticing.

use std::rc::Rc;

use foldhash::HashMap;

use super::compiler;
use super::function::Function;
use super::names::{Names, RoutineId, SLOTS};
use super::op::{FIRST_CONSTANT, REGISTERS, Reg};
use super::probes::{Landmarks, Probe, Probes};
use super::table::Catalog;
use super::tree::{Program, Routine};
use super::value::{Type, Value};
use crate::footprint::Footprint;

/// How many sets of argument types get code of their own, for one DEF. The rest share untyped code.
const MOST_VARIANTS: usize = 8;

/// How code is compiled. No choice here changes what a program does, or the work that it counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Whether to use typed and fused instructions.
    pub optimise: bool,
    /// Whether to count each statement, for coverage and profiles.
    pub trace: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { optimise: true, trace: false }
    }
}

/// The types of a call's first arguments, three bits each. Zero means that all are unknown.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Signature(u64);

impl Signature {
    const LENGTH: usize = 21;

    #[inline(always)]
    pub fn of(types: impl Iterator<Item = Type>) -> Signature {
        let bits = |(index, ty)| (Type::Unknown as u64 - ty as u64) << (3 * index);
        Signature(types.take(Self::LENGTH).enumerate().map(bits).sum())
    }

    /// As `of`, with no loop for the commonest counts.
    #[inline(always)]
    pub fn of_registers(arguments: &[Reg], type_of: impl Fn(Reg) -> Type) -> Signature {
        match *arguments {
            [] => Signature::default(),
            [only] => Signature::of([type_of(only)].into_iter()),
            _ => Signature::of(arguments.iter().map(|&reg| type_of(reg))),
        }
    }

    pub fn get(self, index: usize) -> Type {
        use Type::*;
        let bits = if index < Self::LENGTH { self.0 >> (3 * index) & 7 } else { 0 };
        [Unknown, TextArray, RealArray, IntArray, Text, Real, Int][bits as usize]
    }
}

#[derive(Clone)]
pub(super) struct Variant {
    pub routine: RoutineId,
    pub signature: Signature,
    /// How many arguments and results the routine has.
    pub counts: (u16, u16),
    pub function: Option<Rc<Function>>,
    pub is_compiling: bool,
}

/// One routine's variants. It is shared, since each expression of a replay or a watch clones the code.
type VariantList = Rc<Vec<(Signature, u32)>>;

#[derive(Clone)]
pub(super) struct Code {
    pub catalog: &'static Catalog,
    pub programs: [Option<Program>; SLOTS],
    pub options: Options,
    probes: Probes,
    /// Found when a slot is first compiled with probes at its landmarks.
    landmarks: [Option<Rc<Landmarks>>; SLOTS],
    /// True until some array variable is given a value of another type than it was declared with.
    pub arrays_keep_types: bool,
    /// Changes whenever a name may have come to mean another DEF.
    pub generation: u32,
    pub variants: Vec<Variant>,
    variants_of: [Vec<VariantList>; SLOTS],
    pub constants: Vec<Value>,
    constant_registers: HashMap<Value, Reg>,
}

impl Code {
    pub fn new(catalog: &'static Catalog, options: Options) -> Code {
        Code {
            catalog,
            programs: Default::default(),
            options,
            probes: Probes::Nowhere,
            landmarks: Default::default(),
            arrays_keep_types: true,
            generation: 1,
            variants: Vec::new(),
            variants_of: Default::default(),
            constants: Vec::new(),
            constant_registers: HashMap::default(),
        }
    }

    /// The same programs with nothing compiled.
    pub fn uncompiled(&self) -> Code {
        Code {
            programs: self.programs.clone(),
            probes: self.probes,
            landmarks: self.landmarks.clone(),
            arrays_keep_types: self.arrays_keep_types,
            generation: self.generation.wrapping_add(1).max(1),
            ..Code::new(self.catalog, self.options)
        }
    }

    /// Whether `other` would compile every routine as this does.
    pub fn compiles_like(&self, other: &Code) -> bool {
        // A line at the prompt adds a routine, and may add globals.
        let identity = |program: &Option<Program>| {
            let Program { routines, globals, .. } = program.as_ref()?;
            Some((Rc::as_ptr(routines.first()?), Rc::as_ptr(routines.last()?), Rc::as_ptr(globals)))
        };
        self.programs.iter().map(identity).eq(other.programs.iter().map(identity))
            && self.options == other.options
            && self.arrays_keep_types == other.arrays_keep_types
            && std::mem::discriminant(&self.probes) == std::mem::discriminant(&other.probes)
    }

    pub fn set_program(&mut self, slot: usize, program: Program) {
        self.programs[slot] = Some(program);
        self.landmarks[slot] = None;
    }

    /// Functions that are already compiled keep the probes that they have.
    pub fn set_probes(&mut self, probes: Probes) {
        self.probes = probes;
    }

    /// Whether each statement must have an instruction of its own, to count it or to stop at it.
    pub fn sees_every_statement(&self) -> bool {
        self.options.trace || matches!(self.probes, Probes::Everywhere(_))
    }

    pub fn probe_at(&mut self, routine: RoutineId, statement: usize) -> Option<Probe> {
        match self.probes {
            Probes::Nowhere => None,
            Probes::Everywhere(is_announced) => {
                let action = &self.routine(routine).body[statement].kind;
                Some(if is_announced(action) { Probe::Announce } else { Probe::Step })
            }
            Probes::AtLandmarks(find) => {
                let program = self.programs[routine.slot].as_ref()?;
                let landmarks =
                    self.landmarks[routine.slot].get_or_insert_with(|| Rc::new(find(program)));
                *landmarks.get(routine.index)?.get(statement)?
            }
        }
    }

    /// A slot's landmarks. They are unknown until some of it has been compiled with probes at them.
    pub fn landmarks(&self, slot: usize) -> Option<&Landmarks> {
        self.landmarks[slot].as_deref()
    }

    pub fn names(&self, from: RoutineId) -> Names<'_> {
        Names { programs: &self.programs, catalog: self.catalog, from }
    }

    pub fn program(&self, slot: usize) -> &Program {
        self.programs[slot].as_ref().expect("routines are only ever found in compiled slots")
    }

    pub fn routine(&self, id: RoutineId) -> &Rc<Routine> {
        &self.program(id.slot).routines[id.index]
    }

    /// The type that compiled code may assume for something declared as `ty`.
    pub fn assume(&self, ty: Type) -> Type {
        if self.options.optimise && (self.arrays_keep_types || ty.element().is_none()) {
            ty
        } else {
            Type::Unknown
        }
    }

    pub fn constant(&mut self, value: Value) -> Option<Reg> {
        let next = FIRST_CONSTANT + self.constants.len();
        if next < REGISTERS && !self.constant_registers.contains_key(&value) {
            self.constants.push(value);
            self.constant_registers.insert(value, next as Reg);
        }
        self.constant_registers.get(&value).copied()
    }

    #[inline]
    pub fn find_variant(&self, routine: RoutineId, signature: Signature) -> Option<u32> {
        let known = self.variants_of[routine.slot].get(routine.index)?;
        let find = |wanted| {
            known.iter().find(|&&(signature, _)| signature == wanted).map(|&(_, variant)| variant)
        };
        find(signature)
            .or_else(|| if known.len() < MOST_VARIANTS { None } else { find(Signature::default()) })
    }

    /// The variant that runs a call with these types. It may not be compiled yet.
    pub fn variant(&mut self, routine: RoutineId, signature: Signature) -> u32 {
        if let Some(variant) = self.find_variant(routine, signature) {
            return variant;
        }
        let routines = &mut self.variants_of[routine.slot];
        routines.resize(routines.len().max(routine.index + 1), Rc::default());
        let known = Rc::make_mut(&mut routines[routine.index]);
        let signature = if known.len() < MOST_VARIANTS { signature } else { Signature::default() };
        known.push((signature, self.variants.len() as u32));
        let header = self.routine(routine).header;
        self.variants.push(Variant {
            routine,
            signature,
            counts: (header.parameters as u16, header.results() as u16),
            function: None,
            is_compiling: false,
        });
        self.variants.len() as u32 - 1
    }

    /// Compiles a variant unless that has been done. `depth` is how deep the compiler already is.
    pub fn compiled(&mut self, variant: u32, depth: usize) -> Rc<Function> {
        if let Some(function) = &self.variants[variant as usize].function {
            return function.clone();
        }
        self.variants[variant as usize].is_compiling = true;
        let function = Rc::new(compiler::compile(self, variant, depth));
        let variant = &mut self.variants[variant as usize];
        variant.function = Some(function.clone());
        variant.is_compiling = false;
        function
    }

    pub fn measure(self: &Rc<Code>, footprint: &mut Footprint) {
        // Generous estimates: a tree takes about 60 bytes a character, and an instruction its share of the tables.
        let functions = self.variants.iter().filter_map(|variant| variant.function.as_ref());
        let ops: usize = functions.map(|function| function.ops.len()).sum();
        footprint.shared(self, 64 * ops + 100 * self.variants.len() + 32 * self.constants.len());
        for program in self.programs.iter().flatten() {
            footprint.shared(&program.source, 60 * program.source.text().len());
        }
    }

    #[inline(always)]
    pub fn function(&self, variant: u32) -> &Function {
        let function = self.variants[variant as usize].function.as_ref();
        function.expect("a routine is compiled before it runs")
    }
}
