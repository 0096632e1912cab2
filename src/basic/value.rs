//! A BASIC value in one word.
//!
//! A Real is its own bits; everything else sits among the NaN patterns that arithmetic never
//! makes. Typed instructions therefore ignore the tag, yet every register describes itself.

use std::fmt;

/// What a value is, or what the compiler knows that it will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Real,
    Text,
    IntArray,
    RealArray,
    TextArray,
    /// Of a value: Empty. Of an expression: known only when it runs.
    Unknown,
}

impl Type {
    pub fn is_number(self) -> bool {
        matches!(self, Type::Int | Type::Real)
    }

    pub fn element(self) -> Option<Type> {
        match self {
            Type::IntArray => Some(Type::Int),
            Type::RealArray => Some(Type::Real),
            Type::TextArray => Some(Type::Text),
            _ => None,
        }
    }

    pub fn array_of(self) -> Type {
        match self {
            Type::Int => Type::IntArray,
            Type::Real => Type::RealArray,
            Type::Text => Type::TextArray,
            _ => Type::Unknown,
        }
    }
}

/// A number, Empty, or a handle to a string or array in the [`Heap`](super::Heap).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u64);

const INT: u64 = 0xFFF9 << 48;
const EMPTY: u64 = 0xFFFA << 48;
const TEXT: u64 = 0xFFFB << 48;
const INT_ARRAY: u64 = 0xFFFC << 48;
const REAL_ARRAY: u64 = 0xFFFD << 48;
const TEXT_ARRAY: u64 = 0xFFFE << 48;

impl Value {
    pub const EMPTY: Value = Value(EMPTY);

    #[inline(always)]
    pub const fn int(value: i32) -> Value {
        Value(INT | value as u32 as u64)
    }

    /// For results of arithmetic on other values, whose NaNs cannot look like a tag.
    #[inline(always)]
    pub(super) const fn computed(value: f64) -> Value {
        Value(value.to_bits())
    }

    pub(super) fn handle(ty: Type, index: usize) -> Value {
        let tag = match ty {
            Type::IntArray => INT_ARRAY,
            Type::RealArray => REAL_ARRAY,
            Type::TextArray => TEXT_ARRAY,
            _ => TEXT,
        };
        Value(tag | index as u64)
    }

    /// A number of the numeric type `ty`; an Integer is truncated and saturates.
    #[inline]
    pub fn number_as(ty: Type, value: f64) -> Value {
        if ty == Type::Int { Value::int(value as i32) } else { value.into() }
    }

    #[inline(always)]
    pub fn ty(self) -> Type {
        const TYPES: [Type; 8] = [
            Type::Real,
            Type::Int,
            Type::Unknown,
            Type::Text,
            Type::IntArray,
            Type::RealArray,
            Type::TextArray,
            Type::Unknown,
        ];
        TYPES[(self.0 >> 48).saturating_sub(0xFFF8) as usize]
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.0 >> 48 == INT >> 48
    }

    #[inline(always)]
    pub fn is_real(self) -> bool {
        self.0 < INT
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.0 < EMPTY
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == EMPTY
    }

    #[inline(always)]
    pub fn is_text(self) -> bool {
        self.0 >> 48 == TEXT >> 48
    }

    #[inline(always)]
    pub fn is_array(self) -> bool {
        self.0 >= INT_ARRAY
    }

    #[inline(always)]
    pub(super) fn is_handle(self) -> bool {
        self.0 >= TEXT
    }

    /// Any number as a Real.
    #[inline(always)]
    pub fn to_real(self) -> Option<f64> {
        if self.is_real() {
            Some(self.raw_real())
        } else {
            self.is_int().then(|| self.raw_int().into())
        }
    }

    /// Any number as an Integer: truncated, saturating, and 0 for NaN.
    #[inline(always)]
    pub fn to_int(self) -> Option<i32> {
        if self.is_int() {
            Some(self.raw_int())
        } else {
            self.is_real().then(|| self.raw_real() as i32)
        }
    }

    #[inline(always)]
    pub(super) fn raw_int(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(super) fn raw_real(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// A handle's place in its table. Empty gives 0, where the heap keeps an array with no elements.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }

    /// The kind of value, for error messages: "a string".
    pub fn describe(self) -> &'static str {
        match self.ty() {
            Type::Int | Type::Real => "a number",
            Type::Text => "a string",
            Type::IntArray | Type::RealArray => "a numeric array",
            Type::TextArray => "a string array",
            Type::Unknown => "nothing",
        }
    }
}

impl From<i32> for Value {
    #[inline(always)]
    fn from(value: i32) -> Value {
        Value::int(value)
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(value: bool) -> Value {
        Value::int(value.into())
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(value: f64) -> Value {
        Value::computed(if value.is_nan() { f64::NAN } else { value })
    }
}

impl From<f32> for Value {
    fn from(value: f32) -> Value {
        f64::from(value).into()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ty() {
            Type::Int => write!(f, "{}", self.raw_int()),
            Type::Real => write!(f, "{:?}", self.raw_real()),
            Type::Unknown => write!(f, "Empty"),
            ty => write!(f, "{ty:?}({})", self.index()),
        }
    }
}
