//! Other languages' declarations, blocks, calls and arrays.

use super::line::Line;
use super::{ARRAY_ADVICE, Habit};
use crate::basic::lexer::{Keyword, Token, TokenKind, tokens};

/// How many characters are searched for the FUNCTION above a RETURN, or the END below an IF.
const LONGEST_BLOCK: usize = 10_000;

const CONSTANT_ADVICE: &str = "for a constant, declare a variable with `VAR`";
const FUNCTION_ADVICE: &str = "a function starts with `DEF`";

impl Line<'_> {
    /// A word that starts a statement elsewhere, and that is read here as a command's name.
    pub(super) fn first_word(&self) -> Option<Habit> {
        let first = self.statement.start;
        let has_name = self.kind(first + 1) == TokenKind::Name;
        let is_assignment = has_name && matches!(self.word(first + 2).as_str(), "=" | "[");
        let (word, advice) = match self.word(first).as_str() {
            "FUNCTION" if has_name => ("DEF", FUNCTION_ADVICE),
            "SUB" if has_name && self.blamed <= first + 1 => ("DEF", "a command starts with `DEF`"),
            "CONST" if is_assignment => ("VAR", CONSTANT_ADVICE),
            // Each use of `#SPEED` needs another name too.
            "CONST" if self.kind(first + 1) == TokenKind::Constant => {
                return Some(Habit::without_edits(CONSTANT_ADVICE));
            }
            "LOCAL" if has_name => ("VAR", "a local variable is declared with `VAR`"),
            "ELIF" | "ELSIF" if self.kind(self.blamed) == TokenKind::Keyword(Keyword::Then) => {
                ("ELSEIF", "write `ELSEIF`")
            }
            "LET" if is_assignment => {
                let name = self.written(self.tokens[first + 1].start..self.tokens[first + 1].end);
                return Some(self.replace(first, first + 1, &name, "assign without `LET`"));
            }
            _ => return None,
        };
        Some(self.replace(first, first, word, advice))
    }

    /// `CONST X AS INTEGER=3` or `DIM X AS STRING="a"`.
    pub(super) fn declared_type(&self) -> Option<Habit> {
        let first = self.statement.start;
        let is_declaration = matches!(self.word(first).as_str(), "CONST" | "DIM" | "VAR" | "LOCAL");
        let advice = "declare it with `VAR`, and end its name with its type, as in `VAR A%`, `VAR A#` or `VAR A$`";
        (is_declaration && self.word(first + 2) == "AS").then(|| Habit::without_edits(advice))
    }

    /// A closer of two words, such as `END IF`.
    pub(super) fn closer(&self) -> Option<Habit> {
        let first = self.statement.end.checked_sub(2)?;
        if self.word(first) != "END" {
            return None;
        }
        let (closer, advice) = match self.word(first + 1).as_str() {
            "IF" => ("ENDIF", "write `ENDIF` as one word"),
            "WHILE" => ("WEND", "a WHILE ends with `WEND`"),
            "FOR" => ("NEXT", "a FOR ends with `NEXT`"),
            "FUNCTION" | "SUB" | "DEF" => ("END", "a DEF ends with `END` alone"),
            _ => return None,
        };
        Some(self.replace(first, first + 1, closer, advice))
    }

    /// `FUNCTION F(X)` compiles as a command, so the first error is at the value that it returns.
    pub(super) fn function_above(&self) -> Option<Habit> {
        let is_return = |token: &Token| token.kind == TokenKind::Keyword(Keyword::Return);
        let end = self.tokens[..self.blamed].iter().rfind(|token| is_return(token))?.start;
        let start = end.saturating_sub(LONGEST_BLOCK);
        let above = Vec::from_iter(tokens(&self.text[start..end]));
        let place = |token: Token| start + token.start..start + token.end;
        let is_header = |(index, token): &(usize, &Token)| {
            let starts_line = *index == 0 || above[index - 1].kind == TokenKind::LineEnd;
            let word = self.written(place(**token)).to_ascii_uppercase();
            starts_line && matches!(word.as_str(), "FUNCTION" | "DEF")
        };
        let (_, header) = above.iter().enumerate().rfind(is_header)?;
        let edits = vec![(place(*header), "DEF".into())];
        (header.kind == TokenKind::Name).then(|| Habit { advice: FUNCTION_ADVICE.into(), edits })
    }

    /// `LOCATE(1,2)` or `CLS()`. A single argument may have parentheses, as any value may.
    pub(super) fn command_in_parentheses(&self) -> Option<Habit> {
        let name = self.statement.start;
        let (opener, closer) = (name + 1, self.statement.end.checked_sub(1)?);
        let is_command =
            matches!(self.kind(name), TokenKind::Name | TokenKind::Keyword(Keyword::Print));
        let is_enclosed = self.word(opener) == "(" && self.partner(opener)? == closer;
        let is_empty = closer == opener + 1;
        let is_to_blame = self.word(self.blamed) == "," || is_empty && self.blamed == closer;
        if !(is_command && is_enclosed && is_to_blame) {
            return None;
        }
        let arguments = self.written(self.tokens[opener].end..self.tokens[closer].start);
        let mended = format!("{} {}", self.word(name), arguments.trim());
        let mended = mended.trim_end();
        let advice = format!("for a command, write `{mended:.60}`; for a function, use its value");
        Some(self.replace(name, closer, mended, &advice))
    }

    /// `FOR I IN A`.
    pub(super) fn loop_over_elements(&self) -> Option<Habit> {
        let first = self.statement.start;
        let words = (first + 2..self.statement.end).map(|index| self.word(index));
        let has_in = words.take_while(|word| word != "=").any(|word| word == "IN");
        (self.word(first) == "FOR" && has_in)
            .then(|| Habit::without_edits("a FOR only counts, as in `FOR I=0 TO LEN(A)-1`"))
    }

    /// In `WHILE 1 DO`, the DO compiles as a command. The error is there, or at a loop left open.
    pub(super) fn loop_with_do(&self) -> Option<Habit> {
        let first = self.statement.start;
        let advice = match self.word(first).as_str() {
            "WHILE" => "a WHILE has no `DO`, and ends with `WEND`",
            "FOR" => "a FOR has no `DO`, and ends with `NEXT`",
            _ => return None,
        };
        let is_do = |&index: &usize| self.word(index) == "DO" && self.ends_value(index - 1);
        let index = (first + 1..self.statement.end).rfind(is_do)?;
        let edits = vec![(self.tokens[index - 1].end..self.tokens[index].end, String::new())];
        [first, index].contains(&self.blamed).then(|| Habit { advice: advice.into(), edits })
    }

    /// An IF that is never closed, with an END below it as in Lua.
    pub(super) fn if_with_end(&self) -> Option<Habit> {
        let start = self.tokens.get(self.blamed)?.start;
        let below = &self.text[start..self.text.len().min(start + LONGEST_BLOCK)];
        let is_closer = |kind: &TokenKind| {
            matches!(kind, TokenKind::Keyword(Keyword::End | Keyword::EndIf | Keyword::Def))
        };
        let closer = tokens(below).map(|token| token.kind).find(is_closer)?;
        let advice = "an IF ends with `ENDIF`, not with `END`";
        (closer == TokenKind::Keyword(Keyword::End)).then(|| Habit::without_edits(advice))
    }

    /// `B=A`, where only A is an array.
    pub(super) fn shared_array(&self) -> Option<Habit> {
        let is_name = |index: usize| self.kind(index) == TokenKind::Name;
        let is_assignment =
            is_name(self.blamed) && self.word(self.blamed + 1) == "=" && is_name(self.blamed + 2);
        let advice = format!(
            "to share an array, first make the variable one with `DIM {}[0]`",
            self.word(self.blamed)
        );
        (is_assignment && self.word(self.blamed + 3) != "[").then(|| Habit::without_edits(&advice))
    }

    /// `A=[1,2]` or `A={1,2}`.
    pub(super) fn list_of_elements(&self) -> Option<Habit> {
        let advice = "make an array with `DIM A[0]`, and fill it with `PUSH`, or `COPY` from DATA";
        let is_assigned = self.word(self.blamed.checked_sub(1)?) == "=";
        (is_assigned && matches!(self.word(self.blamed).as_str(), "[" | "{"))
            .then(|| Habit::without_edits(advice))
    }

    /// `DIM A(9)`, or an element that is stored into, as in `READ A(1)`.
    pub(super) fn array(&self) -> Option<Habit> {
        let mut before = self.statement.start..self.blamed;
        let opener = match self.word(before.start).as_str() {
            "DIM" | "VAR" | "INC" | "DEC" | "READ" | "SWAP" => self.blamed,
            // These take the element for a prompt.
            "INPUT" | "LINPUT" if self.blamed == self.statement.end => {
                before.rfind(|&index| self.word(index) == "(")?
            }
            "INPUT" | "LINPUT" => self.blamed,
            _ if before.any(|index| self.word(index) == "OUT") => self.blamed,
            _ => return self.assigned_element(),
        };
        let follows_name = self.kind(opener.checked_sub(1)?) == TokenKind::Name;
        self.square_brackets(opener).filter(|_| follows_name)
    }

    /// `A(1)=2` or `A(1)+=2`.
    fn assigned_element(&self) -> Option<Habit> {
        let first = self.statement.start;
        let habit = self.square_brackets(first + 1)?;
        let after = self.partner(first + 1)? + 1;
        let operator = self.word(after) + &self.word(after + 1);
        let is_assigned =
            self.word(after) == "=" || matches!(&*operator, "+=" | "-=" | "*=" | "/=");
        (self.kind(first) == TokenKind::Name && is_assigned).then_some(habit)
    }

    pub(super) fn square_brackets(&self, opener: usize) -> Option<Habit> {
        if self.word(opener) != "(" {
            return None;
        }
        let edit = |index: usize, text: &str| {
            (self.tokens[index].start..self.tokens[index].end, text.to_owned())
        };
        let edits = vec![edit(opener, "["), edit(self.partner(opener)?, "]")];
        Some(Habit { advice: ARRAY_ADVICE.into(), edits })
    }
}
