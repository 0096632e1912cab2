//! What people bring from other languages, such as `+=` and `END IF`, and what to write instead.
//!
//! A habit is looked for only where there is an error already, so it never changes what compiles.

use std::ops::Range;

use super::error::{Error, ErrorKind};
use super::lexer::{Keyword, Token, TokenKind, tokens};
use super::source::{CR, LF};

/// A line that goes on further than this on either side of its error is not examined.
const CONTEXT: usize = 1000;
/// How many characters above a RETURN are searched for the FUNCTION that it belongs to.
const LONGEST_FUNCTION: usize = 10_000;
/// How a cause goes on to suggest a similar name.
const SUGGESTION: &str = "; did you mean";

pub const ARRAY_ADVICE: &str = "an array takes square brackets, as in `A[1]`";
const COMMENT_ADVICE: &str = "a comment starts with `'`";
const QUOTIENT_ADVICE: &str = "for a whole quotient, write `A DIV B`";
const CONSTANT_ADVICE: &str = "for a constant, declare a variable with `VAR`";
const FUNCTION_ADVICE: &str = "a function starts with `DEF`";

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
        if let Some(suggestion) = error.cause.find(SUGGESTION) {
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
        _ => None,
    }
}

/// The habit of an error that is known to lie at an array's name, as in `PRINT A(1)`.
pub fn of_array_call(error: &Error) -> Option<Habit> {
    let line = Line::around(error)?;
    line.square_brackets(line.blamed + 1)
}

/// The line of an error.
struct Line<'a> {
    text: &'a [u16],
    /// Without the comment.
    tokens: Vec<Token>,
    /// The index of the token that the error points at, or the count if it points past them.
    blamed: usize,
    /// The indices of the tokens of that token's statement.
    statement: Range<usize>,
}

impl<'a> Line<'a> {
    fn around(error: &'a Error) -> Option<Line<'a>> {
        let text = error.location.source.text();
        let offset = error.location.offset.min(text.len());
        let is_in_line = |unit: &&u16| **unit != LF && **unit != CR;
        let before = text[..offset].iter().rev().take(CONTEXT).take_while(is_in_line).count();
        let after = text[offset..].iter().take(CONTEXT).take_while(is_in_line).count();
        if before == CONTEXT || after == CONTEXT {
            return None;
        }
        let start = offset - before;
        let tokens: Vec<Token> = tokens(&text[start..offset + after])
            .filter(|token| token.kind != TokenKind::Comment)
            .map(|token| Token { start: start + token.start, end: start + token.end, ..token })
            .collect();
        let blamed = tokens.partition_point(|token| token.start < offset);
        let first = tokens[..blamed].iter().rposition(separates_statements).map_or(0, |it| it + 1);
        let rest = tokens[blamed..].iter().take_while(|token| !separates_statements(token)).count();
        Some(Line { text, tokens, blamed, statement: first..blamed + rest })
    }

    fn any_habit(&self) -> Option<Habit> {
        self.operator()
            .or_else(|| self.remainder())
            .or_else(|| self.closer())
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

    /// A token in upper case, or nothing past the line's end.
    fn word(&self, index: usize) -> String {
        let written = self.tokens.get(index).map(|token| self.written(token.start..token.end));
        written.unwrap_or_default().to_ascii_uppercase()
    }

    fn written(&self, range: Range<usize>) -> String {
        String::from_utf16_lossy(&self.text[range])
    }

    fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(TokenKind::LineEnd, |token| token.kind)
    }

    fn touches_next(&self, index: usize) -> bool {
        self.tokens.get(index + 1).is_some_and(|next| next.start == self.tokens[index].end)
    }

    /// The advice to replace the tokens from `first` to `last`.
    fn replace(&self, first: usize, last: usize, text: &str, advice: &str) -> Habit {
        let range = self.tokens[first].start..self.tokens[last].end;
        Habit { advice: advice.into(), edits: vec![(range, text.into())] }
    }

    /// An operator of two characters, which the lexer reads as two tokens.
    fn operator(&self) -> Option<Habit> {
        let nearby = self.blamed.saturating_sub(2)..=self.blamed;
        nearby.filter(|&first| self.touches_next(first)).find_map(|first| {
            let replace = |text, advice| Some(self.replace(first, first + 1, text, advice));
            match (self.word(first) + &self.word(first + 1)).as_str() {
                "//" if self.is_between_values(first) => replace(" DIV ", QUOTIENT_ADVICE),
                // The wrong fix would compile, so none is offered.
                "//" if self.may_have_operands(first) => {
                    Some(Habit::without_edits(&format!("{QUOTIENT_ADVICE}; {COMMENT_ADVICE}")))
                }
                "//" => replace("'", COMMENT_ADVICE),
                "--" if first == self.statement.start => replace("'", COMMENT_ADVICE),
                "<>" | "~=" => replace("!=", "for \"not equal\", write `!=`"),
                ".." => replace("+", "to join strings, write `+`"),
                "+=" | "++" => self.step(first, "INC", "to add to a variable"),
                "-=" | "--" => self.step(first, "DEC", "to take from a variable"),
                "*=" => self.scale(first, "to multiply a variable"),
                "/=" => self.scale(first, "to divide a variable"),
                _ => None,
            }
        })
    }

    /// Whether an operator of two characters has no space on either side, as in `7//2`.
    fn is_between_values(&self, first: usize) -> bool {
        first > self.statement.start && self.touches_next(first - 1) && self.touches_next(first + 1)
    }

    /// Whether an operator of two characters follows a value, and what follows it is no prose.
    fn may_have_operands(&self, first: usize) -> bool {
        let mut rest = first + 2..self.statement.end;
        let is_between_words = |index| self.ends_value(index) && self.is_name_or_number(index + 1);
        let follows_value = first > self.statement.start && self.ends_value(first - 1);
        follows_value && !rest.is_empty() && !rest.any(is_between_words)
    }

    /// The TO and the STEP of a FOR are names only to the lexer.
    fn is_name_or_number(&self, index: usize) -> bool {
        matches!(self.kind(index), TokenKind::Number(_) | TokenKind::Name)
            && !matches!(self.word(index).as_str(), "TO" | "STEP")
    }

    /// Where the statement ends, leaving out a comment that starts with `//`.
    fn end_of_code(&self) -> usize {
        let starts_comment = |&index: &usize| self.word(index) + &self.word(index + 1) == "//";
        self.statement.clone().find(starts_comment).unwrap_or(self.statement.end)
    }

    /// The text of the variable or element that stands before an operator and starts its statement.
    fn target_before(&self, operator: usize) -> Option<Range<usize>> {
        let first = self.statement.start;
        let is_element = self.word(first + 1) == "[" && self.partner(first + 1)? + 1 == operator;
        let is_target =
            self.kind(first) == TokenKind::Name && (first + 1 == operator || is_element);
        is_target.then(|| self.tokens[first].start..self.tokens[operator - 1].end)
    }

    /// The text of the statement after an operator of two characters.
    fn operand_after(&self, operator: usize) -> Option<String> {
        let operand = self.tokens.get(operator + 2..self.end_of_code())?;
        Some(self.written(operand.first()?.start..operand.last()?.end))
    }

    /// The advice to write the whole statement in another way.
    fn rewrite(&self, purpose: &str, mended: &str) -> Habit {
        let advice = format!("{purpose}, write `{mended:.60}`");
        self.replace(self.statement.start, self.end_of_code() - 1, mended, &advice)
    }

    /// `A+=2` or `A++`, and their opposites.
    fn step(&self, operator: usize, verb: &str, purpose: &str) -> Option<Habit> {
        let target = self.written(self.target_before(operator)?);
        let mended = match self.operand_after(operator) {
            Some(amount) => format!("{verb} {target},{amount}"),
            None => format!("{verb} {target}"),
        };
        Some(self.rewrite(purpose, &mended))
    }

    /// `A*=2` or `A/=2`.
    fn scale(&self, operator: usize, purpose: &str) -> Option<Habit> {
        let target = self.written(self.target_before(operator)?);
        let mut value = self.operand_after(operator)?;
        let is_one_token = operator + 3 == self.end_of_code();
        if !is_one_token {
            value = format!("({value})");
        }
        Some(self.rewrite(purpose, &format!("{target}={target}{}{value}", self.word(operator))))
    }

    /// `# a note`. With no space after it, the sign may be meant for a constant or a length.
    fn hash_comment(&self) -> Option<Habit> {
        (self.word(self.blamed) == "#" && !self.touches_next(self.blamed))
            .then(|| self.replace(self.blamed, self.blamed, "'", COMMENT_ADVICE))
    }

    /// In `A=1 -- a note`, the dashes and the first word compile, and the error comes later.
    fn dashed_comment(&self) -> Option<Habit> {
        let first = (0..self.blamed).find(|&first| {
            let are_dashes = self.word(first) == "-" && self.word(first + 1) == "-";
            are_dashes && self.touches_next(first) && !self.touches_next(first + 1)
        })?;
        Some(self.replace(first, first + 1, "'", COMMENT_ADVICE))
    }

    /// `FUNCTION F(X)` compiles as a command, so the first error is at the value that it returns.
    fn function_above(&self) -> Option<Habit> {
        let is_return = |token: &Token| token.kind == TokenKind::Keyword(Keyword::Return);
        let end = self.tokens[..self.blamed].iter().rfind(|token| is_return(token))?.start;
        let start = end.saturating_sub(LONGEST_FUNCTION);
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

    /// `A % 2`, or `A%2`, in which the lexer takes the sign for a part of the name.
    fn remainder(&self) -> Option<Habit> {
        if self.word(self.blamed) == "%" {
            return Some(self.replace_sign(self.blamed));
        }
        let joins_next =
            |&name: &usize| self.has_joined_sign(name) && self.is_name_or_number(name + 1);
        let name = (self.statement.start..=self.blamed).rfind(joins_next)?;
        Some(self.replace_sign(name))
    }

    /// `A%(B+1)`, which is read as a call. `cause` may have found a likelier name, or an array.
    fn remainder_of_group(&self, cause: &str) -> Option<Habit> {
        let is_call = self.has_joined_sign(self.blamed) && self.word(self.blamed + 1) == "(";
        let is_explained = cause.contains(SUGGESTION) || cause.contains(ARRAY_ADVICE);
        let is_operand = self.blamed > self.statement.start;
        (is_call && is_operand && !is_explained).then(|| self.replace_sign(self.blamed))
    }

    /// Whether a name ends in `%`, and the next token follows with no space.
    fn has_joined_sign(&self, name: usize) -> bool {
        self.word(name).ends_with('%') && self.touches_next(name)
    }

    /// The advice to write MOD for the `%` that ends a token.
    fn replace_sign(&self, index: usize) -> Habit {
        let sign = self.tokens[index].end - 1;
        let gap_before = if self.text[..sign].ends_with(&[b' '.into()]) { "" } else { " " };
        let gap_after = if self.touches_next(index) { " " } else { "" };
        let edit = (sign..sign + 1, format!("{gap_before}MOD{gap_after}"));
        Habit { advice: "for a remainder, write `A MOD B`".into(), edits: vec![edit] }
    }

    /// A closer of two words, such as `END IF`.
    fn closer(&self) -> Option<Habit> {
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

    /// A word that starts a statement elsewhere, and that is read here as a command's name.
    fn first_word(&self) -> Option<Habit> {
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

    fn comparison(&self) -> Option<Habit> {
        let first = self.word(self.statement.start);
        let is_test = matches!(first.as_str(), "IF" | "ELSEIF" | "WHILE" | "UNTIL");
        let is_alone = !matches!(self.kind(self.blamed + 1), TokenKind::Mark(b'='));
        (is_test && is_alone && self.word(self.blamed) == "=")
            .then(|| self.replace(self.blamed, self.blamed, "==", "to compare, write `==`"))
    }

    /// `LOCATE(1,2)` or `CLS()`. A single argument may have parentheses, as any value may.
    fn command_in_parentheses(&self) -> Option<Habit> {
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
    fn loop_over_elements(&self) -> Option<Habit> {
        let first = self.statement.start;
        let words = (first + 2..self.statement.end).map(|index| self.word(index));
        let has_in = words.take_while(|word| word != "=").any(|word| word == "IN");
        (self.word(first) == "FOR" && has_in)
            .then(|| Habit::without_edits("a FOR only counts, as in `FOR I=0 TO LEN(A)-1`"))
    }

    /// In `WHILE 1 DO`, the DO compiles as a command. The error is there, or at a loop left open.
    fn loop_with_do(&self) -> Option<Habit> {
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

    fn ends_value(&self, index: usize) -> bool {
        use TokenKind::{Constant, Mark, Name, Number, Text};
        let kind = self.kind(index);
        matches!(kind, Name | Number(_) | Text | Constant | Mark(b')' | b']'))
            || matches!(kind, TokenKind::Keyword(Keyword::True | Keyword::False))
    }

    /// `A=[1,2]` or `A={1,2}`.
    fn list_of_elements(&self) -> Option<Habit> {
        let advice = "make an array with `DIM A[0]`, and fill it with `PUSH`, or `COPY` from DATA";
        let is_assigned = self.word(self.blamed.checked_sub(1)?) == "=";
        (is_assigned && matches!(self.word(self.blamed).as_str(), "[" | "{"))
            .then(|| Habit::without_edits(advice))
    }

    /// `DIM A(9)`, `A(1)=2` or `A(1)+=2`.
    fn array(&self) -> Option<Habit> {
        let first = self.statement.start;
        if matches!(self.word(first).as_str(), "DIM" | "VAR") {
            let follows_name = self.kind(self.blamed.checked_sub(1)?) == TokenKind::Name;
            return self.square_brackets(self.blamed).filter(|_| follows_name);
        }
        let habit = self.square_brackets(first + 1)?;
        let after = self.partner(first + 1)? + 1;
        let operator = self.word(after) + &self.word(after + 1);
        let is_assigned =
            self.word(after) == "=" || matches!(&*operator, "+=" | "-=" | "*=" | "/=");
        (self.kind(first) == TokenKind::Name && is_assigned).then_some(habit)
    }

    fn square_brackets(&self, opener: usize) -> Option<Habit> {
        if self.word(opener) != "(" {
            return None;
        }
        let edit = |index: usize, text: &str| {
            (self.tokens[index].start..self.tokens[index].end, text.to_owned())
        };
        let edits = vec![edit(opener, "["), edit(self.partner(opener)?, "]")];
        Some(Habit { advice: ARRAY_ADVICE.into(), edits })
    }

    /// The index of the bracket that closes another.
    fn partner(&self, opener: usize) -> Option<usize> {
        let mut depth = 0;
        for index in opener..self.tokens.len() {
            match self.kind(index) {
                TokenKind::Mark(b'(' | b'[') => depth += 1,
                TokenKind::Mark(b')' | b']') if depth == 1 => return Some(index),
                TokenKind::Mark(b')' | b']') => depth -= 1,
                _ => {}
            }
        }
        None
    }
}

fn separates_statements(token: &Token) -> bool {
    use Keyword::{Else, EndIf, Then};
    matches!(token.kind, TokenKind::Mark(b':') | TokenKind::Keyword(Then | Else | EndIf))
}
