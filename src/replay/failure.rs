//! Why a replay fails.

use std::rc::Rc;

use crate::basic::{Error, Location};
use crate::chips::input::Input;
use crate::chips::picture::Picture;

pub struct Failure {
    pub frame: u64,
    /// The replay's line, unless the program failed by itself.
    pub line: Option<usize>,
    pub cause: Cause,
    /// The last earlier frame at which all was well. For a failed check, only checks count.
    pub last_good: Option<u64>,
    pub input: Input,
    /// Where the program stood, and then its callers.
    pub stack: Vec<Location>,
}

pub enum Cause {
    /// An expectation, with the value of each variable and call in it.
    False(Vec<(String, String)>),
    /// What the text screens say instead.
    TextMissing(String),
    /// The text is on a text screen, but cannot be read. This is what can.
    TextHidden(String),
    /// The text is all spaces, which every screen has.
    BlankText,
    /// This part of an expectation compares a string with a number, which is always true.
    MixedComparison(String),
    /// A DEF that the expectation calls does so, and only that makes it hold.
    MixedInDef,
    /// This part of an expectation is a string that stands as a condition, which is always true.
    StringAsCondition(String),
    /// The BASIC in the replay's line failed.
    BadLine(Rc<Error>),
    /// A `do` sets a variable that nothing uses, whose name is nearly that of one of the program's.
    Misspelt {
        name: String,
        meant: String,
    },
    Program(Rc<Error>),
    /// The line's frame never came. This says what finished first, and in which frame.
    NeverReached(&'static str, u64),
    /// What the screens show, if they differ; and whether the notes do.
    Differs {
        picture: Option<Picture>,
        notes: bool,
    },
}
