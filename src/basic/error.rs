//! SmileBASIC's errors, with a cause in plain words and the place where each happened.

use std::fmt;

use super::source::Location;

macro_rules! error_kinds {
    ($($number:literal $kind:ident $message:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ErrorKind {
            $($kind = $number,)*
        }

        impl ErrorKind {
            /// As the 3DS spells it.
            pub fn message(self) -> &'static str {
                match self {
                    $(ErrorKind::$kind => $message,)*
                }
            }
        }
    };
}

error_kinds! {
    3 Syntax "Syntax error",
    4 IllegalFunctionCall "Illegal function call",
    5 StackOverflow "Stack overflow",
    7 DivideByZero "Divide by zero",
    8 TypeMismatch "Type mismatch",
    9 Overflow "Overflow",
    10 OutOfRange "Out of range",
    11 OutOfMemory "Out of memory",
    13 OutOfData "Out of DATA",
    14 UndefinedLabel "Undefined label",
    15 UndefinedVariable "Undefined variable",
    16 UndefinedFunction "Undefined function",
    17 DuplicateLabel "Duplicate label",
    18 DuplicateVariable "Duplicate variable",
    19 DuplicateFunction "Duplicate function",
    20 ForWithoutNext "FOR without NEXT",
    21 NextWithoutFor "NEXT without FOR",
    22 RepeatWithoutUntil "REPEAT without UNTIL",
    23 UntilWithoutRepeat "UNTIL without REPEAT",
    24 WhileWithoutWend "WHILE without WEND",
    25 WendWithoutWhile "WEND without WHILE",
    26 ThenWithoutEndif "THEN without ENDIF",
    27 ElseWithoutEndif "ELSE without ENDIF",
    28 EndifWithoutIf "ENDIF without IF",
    29 DefWithoutEnd "DEF without END",
    30 ReturnWithoutGosub "RETURN without GOSUB",
    31 SubscriptOutOfRange "Subscript out of range",
    32 NestedDef "Nested DEF",
    33 CantContinue "Can't continue",
    34 IllegalSymbolString "Illegal symbol string",
    35 IllegalFileFormat "Illegal file format",
    36 MicNotAvailable "Mic is not available",
    37 MotionNotAvailable "Motion sensor is not available",
    38 UsePrgeditFirst "Use PRGEDIT before any PRG function",
    39 AnimationTooLong "Animation is too long",
    40 IllegalAnimationData "Illegal animation data",
    41 StringTooLong "String is too long",
    42 CommunicationBufferOverflow "Communication buffer overflow",
    43 NotInDirectMode "Can't use from direct mode",
    44 NotInProgram "Can't use in program",
    46 LoadFailed "Load failed",
    47 IllegalMml "Illegal MML",
    48 Uninitialized "Uninitialized variable used",
    52 IncompatibleStatement "Incompatible statement",
    55 TooManyArguments "Too many arguments",
}

impl ErrorKind {
    pub fn number(self) -> i32 {
        self as i32
    }

    /// `cause` is a clause in plain words. The VM puts a builtin's name in front of it.
    #[cold]
    pub fn because(self, cause: impl Into<String>) -> Fault {
        Fault(Box::new((self, cause.into())))
    }
}

/// An error that has no place yet. It is boxed to keep results small.
#[derive(Clone, Debug)]
pub struct Fault(Box<(ErrorKind, String)>);

pub type Outcome<T = ()> = Result<T, Fault>;

impl Fault {
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    pub fn cause(&self) -> &str {
        &self.0.1
    }

    /// Names the builtin or DEF whose call failed.
    #[cold]
    pub(super) fn of(mut self, name: &str) -> Fault {
        self.0.1.insert_str(0, &format!("{name}: "));
        self
    }

    pub fn at(self, location: Location) -> Error {
        let (kind, cause) = *self.0;
        Error { kind, cause, location, callers: Vec::new() }
    }
}

/// An error of compiling or running.
#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub cause: String,
    pub location: Location,
    /// Where each pending call or GOSUB was made, innermost first.
    pub callers: Vec<Location>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}: {}", self.location, self.kind.message(), self.cause)
    }
}

impl std::error::Error for Error {}
