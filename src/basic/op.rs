//! The VM's instructions.
//!
//! One file of registers holds the running routine's variables and temporaries, every slot's
//! globals, and the constants. A temporary owns the string or array in it, and the instruction that
//! reads it consumes it. An `Int` or `Real` instruction trusts the types of its operands.

use std::cmp::Ordering;

use super::function::FEW_ARGUMENTS;
use super::operators::holds;
use super::probes::Probe;
use super::tree::{CallbackGroup, Operator, Unary};
use super::value::{Type, Value};

pub(super) type Reg = u16;

pub(super) const REGISTERS: usize = 1 << 16;
/// The registers of the running routine. A call saves the caller's, and starts again from 0.
pub(super) const WINDOW: usize = 16384;
/// A slot's globals beyond this many have no register, and are reached by name.
pub(super) const GLOBALS_IN_REGISTERS: usize = 8192;
pub(super) const FIRST_CONSTANT: usize = first_global(super::SLOTS);

pub(super) const fn first_global(slot: usize) -> usize {
    WINDOW + slot * GLOBALS_IN_REGISTERS
}

/// A jump's `cost` is the work done since the last payment, less the work that its destination
/// takes to be unpaid when it is reached.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Jump {
    pub to: u32,
    pub cost: i32,
}

/// A subscript that is the sum of two registers. A mixed one has a Real and then an Integer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sum(pub Reg, pub Reg);

/// An element of a one-dimensional numeric array, for instructions that do more than fetch it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item(pub Reg, pub Reg);

/// Whether a branch is taken when its condition is true, or when it is false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum When {
    True,
    False,
}

impl When {
    pub fn truth(self) -> bool {
        self == When::True
    }

    pub fn opposite(self) -> When {
        if self.truth() { When::False } else { When::True }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JumpKind {
    Goto,
    Gosub,
}

/// Both compile a slot, and EXEC also runs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotCommand {
    Use,
    Exec,
}

/// What reading a place does with the temporaries that locate it. A store needs them again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AfterRead {
    Consume,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sign {
    Plus = 0,
    Minus = 1,
}

/// The orders in which a comparison holds, one bit each: unordered (NaN), less, greater and equal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orders(u8);

impl Orders {
    /// The orders in which `comparison` comes out as `when`.
    pub fn of(comparison: Operator, when: When) -> Orders {
        let orders = [None, Some(Ordering::Less), Some(Ordering::Greater), Some(Ordering::Equal)];
        let bit = |(index, order)| u8::from(holds(comparison, order) == when.truth()) << index;
        Orders(orders.into_iter().enumerate().map(bit).sum())
    }

    /// The same orders, for operands that have changed places.
    pub fn swapped(self) -> Orders {
        let (less, greater) = (self.0 & 0b0010, self.0 & 0b0100);
        Orders(self.0 & 0b1001 | less << 1 | greater >> 1)
    }

    #[inline(always)]
    pub fn include<T: PartialOrd>(self, a: T, b: T) -> bool {
        let order = u32::from(a <= b) + 2 * u32::from(a >= b);
        u32::from(self.0) >> order & 1 == 1
    }
}

/// An array or string of unknown type, and its subscripts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subscripted {
    pub base: Reg,
    pub subscripts: [Reg; 4],
}

/// A result's register comes first. `site` indexes the function's sites.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    /// Copies a number.
    Move(Reg, Reg),
    /// Copies any value to a temporary, as one more holder.
    Copy(Reg, Reg),
    Load(Reg, Value),
    /// A new string from the function's literals.
    Text(Reg, u32),
    Drop(Reg),
    /// Assigns to a variable, which keeps its type. The compiler assumed that it holds the given type.
    Assign(Reg, Reg, Type),
    /// Assigns a string to a string variable.
    AssignText(Reg, Reg),
    /// `variable = variable + value`, in place when nothing else holds the string.
    Append(Reg, Reg),
    /// These two convert any value as assignment to an Integer or a Real does.
    ToInt(Reg, Reg),
    ToReal(Reg, Reg),
    Widen(Reg, Reg),
    Truncate(Reg, Reg),

    AddInt(Reg, Reg, Reg),
    SubtractInt(Reg, Reg, Reg),
    MultiplyInt(Reg, Reg, Reg),
    Div(Reg, Reg, Reg),
    Mod(Reg, Reg, Reg),
    /// A Real MOD an Integer, as a Real if the `bool` is true.
    ModOfReal(Reg, Reg, Reg, bool),
    And(Reg, Reg, Reg),
    Or(Reg, Reg, Reg),
    Xor(Reg, Reg, Reg),
    ShiftLeft(Reg, Reg, Reg),
    ShiftRight(Reg, Reg, Reg),
    AddReal(Reg, Reg, Reg),
    SubtractReal(Reg, Reg, Reg),
    MultiplyReal(Reg, Reg, Reg),
    Divide(Reg, Reg, Reg),
    /// These take a Real and then an Integer, which they widen.
    AddMixed(Reg, Reg, Reg),
    MultiplyMixed(Reg, Reg, Reg),
    RealMinusInt(Reg, Reg, Reg),
    IntMinusReal(Reg, Reg, Reg),
    /// `a + b*c`, rounded twice like the two instructions that it stands for.
    AddProduct(Reg, Reg, Reg, Reg),
    /// `a - b*c`.
    SubtractProduct(Reg, Reg, Reg, Reg),
    /// `a + (b+c)` and `a + (b-c)`.
    AddSum(Reg, Reg, Reg, Reg),
    AddDifference(Reg, Reg, Reg, Reg),
    /// These two give 1 or 0.
    CompareInt(Reg, Reg, Reg, Orders),
    CompareReal(Reg, Reg, Reg, Orders),
    Binary(Reg, Reg, Reg, Operator),
    Unary(Reg, Reg, Unary),
    /// INC's addition, which appends to a string in place.
    Increase(Reg, Reg, Reg),

    /// Each of these is a builtin's own instruction. The `u16` is the builtin, which reports any error.
    AbsReal(Reg, Reg),
    FloorReal(Reg, Reg),
    SquareRoot(Reg, Reg, u16),
    RealFunction(Reg, Reg, u16, fn(f64) -> f64),
    Length(Reg, Reg, u16),
    FirstCode(Reg, Reg, u16),
    InstantBuiltin(Reg, Reg, u16),

    /// The value, a numeric array in a variable, and its subscripts, of the type that the name gives.
    GetAtInt(Reg, Reg, Reg),
    GetAtReal(Reg, Reg, Reg),
    GetAtIntSum(Reg, Reg, Sum),
    GetAtRealSum(Reg, Reg, Sum),
    GetAtMixedSum(Reg, Reg, Sum),
    GetAtInts(Reg, Reg, Sum, Sum),
    GetAtReals(Reg, Reg, Sum, Sum),
    SetAtInt(Reg, Reg, Reg),
    SetAtReal(Reg, Reg, Reg),
    SetAtIntSum(Reg, Reg, Sum),
    SetAtRealSum(Reg, Reg, Sum),
    SetAtMixedSum(Reg, Reg, Sum),
    SetAtInts(Reg, Reg, Sum, Sum),
    SetAtReals(Reg, Reg, Sum, Sum),
    /// These two get an element of a one-dimensional array of strings.
    GetTextAtInt(Reg, Reg, Reg),
    GetTextAtReal(Reg, Reg, Reg),
    /// These add, subtract or multiply a number and an element of the same type.
    AddAtInt(Reg, Reg, Item),
    AddAtInts(Reg, Reg, Reg, Sum, Sum),
    AddAtReal(Reg, Reg, Item),
    AddAtReals(Reg, Reg, Reg, Sum, Sum),
    SubtractAtReal(Reg, Reg, Item),
    MultiplyAtReal(Reg, Reg, Item),
    /// Adds to, or subtracts from, an element of an array of Reals.
    StepRealAtInt(Item, Reg, Sign),
    StepRealAtReal(Item, Reg, Sign),
    /// The same, by the product of two Reals.
    StepByProductAtReal(Item, Reg, Reg, Sign),
    /// Adds to an element of an array of Integers.
    StepIntAtInt(Item, Reg, Sign),
    /// A quick SWAP of two elements. The next four instructions do the same slowly, and are skipped
    /// if this one succeeds.
    SwapAtInt(Item, Reg),
    SwapAtReal(Item, Reg),
    Get {
        to: Reg,
        element: Subscripted,
        rank: u8,
        after: AfterRead,
    },
    Set {
        from: Reg,
        element: Subscripted,
        rank: u8,
    },
    NewArray {
        to: Reg,
        sizes: [Reg; 4],
        rank: u8,
        ty: Type,
    },
    GetNamed {
        to: Reg,
        name: Reg,
        after: AfterRead,
    },
    SetNamed {
        from: Reg,
        name: Reg,
    },
    Read(Reg),
    Restore(Reg),

    /// Pays for the statements passed.
    Pay(u32),
    Jump(Jump),
    IfEqualInt(Reg, Reg, Jump),
    IfUnequalInt(Reg, Reg, Jump),
    IfLessInt(Reg, Reg, Jump),
    IfAtMostInt(Reg, Reg, Jump),
    IfEqualReal(Reg, Reg, Jump),
    IfUnequalReal(Reg, Reg, Jump),
    IfLessReal(Reg, Reg, Jump),
    IfAtMostReal(Reg, Reg, Jump),
    /// NaN makes these differ from the two above with their operands swapped.
    UnlessLessReal(Reg, Reg, Jump),
    UnlessAtMostReal(Reg, Reg, Jump),
    /// Compares a Real with an Integer, which it widens.
    IfMixed(Orders, Reg, Reg, Jump),
    /// These compare an element with a register of its type.
    IfIntAtInt(Orders, Item, Reg, Jump),
    IfIntAtReal(Orders, Item, Reg, Jump),
    IfRealAtInt(Orders, Item, Reg, Jump),
    IfRealAtReal(Orders, Item, Reg, Jump),
    /// The rest jump if the outcome equals the `bool`.
    If(Reg, bool, Jump),
    IfCompares(Reg, Reg, Operator, bool, Jump),
    IfTextIs(Reg, u32, bool, Jump),
    /// Counter, limit and step: whether a FOR makes another pass.
    IfWithin(Reg, Reg, Reg, bool, Jump),
    /// Counter, limit and step: steps the counter, and jumps for another pass.
    NextInt(Reg, Reg, Reg, Jump),
    NextReal(Reg, Reg, Reg, Jump),
    /// The same for a step of 1.
    NextIntByOne(Reg, Reg, Jump),
    NextRealByOne(Reg, Reg, Jump),
    /// The same for a step of 1 and a limit of `a-b`, as in `FOR I=0 TO N-1`.
    NextIntShortOf(Reg, Reg, Reg, Jump),
    NextRealShortOf(Reg, Reg, Reg, Jump),
    NextRealShortOfInt(Reg, Reg, Reg, Jump),
    /// A `SetAt` at a FOR's counter that is the loop's whole body. It makes later passes too.
    StoreInPasses(Reg, Item),
    /// A comparison of the element at a FOR's counter that starts the loop's body, and jumps to its NEXT.
    /// When it jumps, it also skips the later passes that would.
    SkipPasses(Orders, Item, Reg, Jump),
    /// ON's choice among the jumps that follow. A value outside the given count takes the last.
    Skip(Reg, u32),

    Gosub(Jump),
    /// GOTO or GOSUB to a label that the site's one argument names.
    GoToNamed {
        site: u32,
        kind: JumpKind,
    },
    CallBuiltin {
        site: u32,
        builtin: u32,
    },
    /// These three are a `CallBuiltin` with a shortcut.
    TryQuickBehaviour {
        site: u32,
        builtin: u32,
    },
    Part {
        site: u32,
        builtin: u32,
    },
    Character {
        site: u32,
    },
    /// These two stand in for the call of MIN or MAX. They pick the second of a pair if it is in one
    /// of these orders to the first, and otherwise the first.
    PickInt {
        to: Reg,
        pair: [Reg; 2],
        orders: Orders,
        cost: u32,
    },
    PickReal {
        to: Reg,
        pair: [Reg; 2],
        orders: Orders,
        cost: u32,
    },
    Call {
        site: u32,
        variant: u32,
    },
    /// A `Call` with a few numbers, which needs nothing from its site.
    CallQuickly {
        live: u8,
        cost: u16,
        arguments: [Reg; FEW_ARGUMENTS],
        variant: u32,
    },
    /// Picks the variant by the arguments' types as it runs.
    CallRoutine {
        site: u32,
        slot: u8,
        routine: u32,
    },
    CallNamed {
        site: u32,
    },
    /// Calls the callback at or after the number in its temporary, and comes back to itself.
    Callbacks(Reg, CallbackGroup),
    /// These five pay the `u32` first.
    Return(Reg, u32),
    /// A bare RETURN: to a pending GOSUB, or else as `Leave`.
    GoBack(u32),
    /// The end of a routine's text.
    Leave(u32),
    /// The `Leave` of a DEF that has no results.
    Finish(u32),
    End(u32),
    Stop {
        site: u32,
    },
    /// USE or EXEC of what the site's one argument names.
    Compile {
        site: u32,
        command: SlotCommand,
    },
    /// Raises one of the function's failures.
    Fail(u32),
    /// Counts a statement, for coverage and profiles.
    Trace(u32),
    /// Tells the watcher of a statement, and of the work before it that is still to be paid for.
    Probe {
        probe: Probe,
        statement: u32,
        unpaid: u32,
    },
}

impl Op {
    /// The variant that this calls, if that was decided when it was compiled.
    pub fn callee(self) -> Option<u32> {
        if let Op::Call { variant, .. } | Op::CallQuickly { variant, .. } = self {
            Some(variant)
        } else {
            None
        }
    }

    /// The counter of a NEXT instruction, and where the loop's body starts.
    pub fn loop_closed(self) -> Option<(Reg, usize)> {
        use Op::*;
        match self {
            NextInt(counter, .., jump)
            | NextReal(counter, .., jump)
            | NextIntByOne(counter, .., jump)
            | NextRealByOne(counter, .., jump)
            | NextIntShortOf(counter, .., jump)
            | NextRealShortOf(counter, .., jump)
            | NextRealShortOfInt(counter, .., jump) => Some((counter, jump.to as usize)),
            _ => None,
        }
    }

    pub fn jump_mut(&mut self) -> Option<&mut Jump> {
        use Op::*;
        match self {
            Jump(jump) | Gosub(jump) | If(.., jump) | IfCompares(.., jump) | IfTextIs(.., jump) => {
                Some(jump)
            }
            IfEqualInt(.., jump)
            | IfUnequalInt(.., jump)
            | IfLessInt(.., jump)
            | IfAtMostInt(.., jump) => Some(jump),
            IfEqualReal(.., jump) | IfUnequalReal(.., jump) | IfLessReal(.., jump) => Some(jump),
            IfAtMostReal(.., jump) | UnlessLessReal(.., jump) | UnlessAtMostReal(.., jump) => {
                Some(jump)
            }
            IfMixed(.., jump) | IfIntAtInt(.., jump) | IfIntAtReal(.., jump) => Some(jump),
            IfRealAtInt(.., jump) | IfRealAtReal(.., jump) | SkipPasses(.., jump) => Some(jump),
            IfWithin(.., jump) | NextInt(.., jump) | NextReal(.., jump) => Some(jump),
            NextIntByOne(.., jump) | NextRealByOne(.., jump) => Some(jump),
            NextIntShortOf(.., jump) | NextRealShortOf(.., jump) | NextRealShortOfInt(.., jump) => {
                Some(jump)
            }
            _ => None,
        }
    }
}

const _: () = assert!(size_of::<Op>() == 16);
