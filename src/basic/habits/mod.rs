//! What people bring from other languages, such as `+=` and `END IF`, and what to write instead.
//!
//! A habit is looked for only where there is an error already, so it never changes what compiles.

mod line;
mod operators;
mod statements;

use std::ops::Range;

use self::line::Line;
use super::error::{Error, ErrorKind};

pub const ARRAY_ADVICE: &str = "an array takes square brackets, as in `A[1]`";
pub const POWER_ADVICE: &str = "for a power, use POW(x,y)";

pub struct Habit {
    /// A clause to end the error's cause with.
    pub advice: String,
    /// The ranges of the text to replace, in order, each with its replacement. There are none if
    /// the program must be thought out afresh.
    pub edits: Vec<(Range<usize>, String)>,
}

impl Habit {
    fn without_edits(advice: &str) -> Habit {
        Habit { advice: advice.into(), edits: Vec::new() }
    }
}

/// Adds the advice to an error that a habit has caused.
pub fn explain(error: &mut Error) {
    if let Some(habit) = behind(error) {
        // The habit is the real cause, so a suggestion of a similar name would mislead.
        if let Some(suggestion) = error.cause.find("; did you mean") {
            error.cause.truncate(suggestion);
        }
        error.cause += &format!("; {}", habit.advice);
    }
}

/// The habit that has caused an error, if one has.
pub fn behind(error: &Error) -> Option<Habit> {
    match error.kind {
        ErrorKind::Syntax | ErrorKind::UndefinedVariable => {
            let line = Line::around(error)?;
            line.any_habit().or_else(|| line.remainder_of_group(&error.cause))
        }
        // `I%LEN(A)` is read as `I%`, and then LEN as a command.
        ErrorKind::IllegalFunctionCall => Line::around(error)?.remainder(),
        ErrorKind::WhileWithoutWend | ErrorKind::ForWithoutNext => {
            Line::around(error)?.loop_with_do()
        }
        ErrorKind::ThenWithoutEndif | ErrorKind::ElseWithoutEndif => {
            Line::around(error)?.if_with_end()
        }
        ErrorKind::TypeMismatch if error.cause.ends_with(" array") => {
            Line::around(error)?.shared_array()
        }
        _ => None,
    }
}

/// The habit of an error that is known to lie at an array's name, as in `PRINT A(1)`.
pub fn of_array_call(error: &Error) -> Option<Habit> {
    let line = Line::around(error)?;
    line.square_brackets(line.blamed + 1)
}

impl Line<'_> {
    fn any_habit(&self) -> Option<Habit> {
        self.operator()
            .or_else(|| self.remainder())
            .or_else(|| self.closer())
            .or_else(|| self.declared_type())
            .or_else(|| self.first_word())
            .or_else(|| self.comparison())
            .or_else(|| self.array())
            .or_else(|| self.list_of_elements())
            .or_else(|| self.command_in_parentheses())
            .or_else(|| self.loop_over_elements())
            .or_else(|| self.loop_with_do())
            .or_else(|| self.hash_comment())
            .or_else(|| self.dashed_comment())
            .or_else(|| self.function_above())
    }
}
