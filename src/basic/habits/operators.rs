//! Other languages' operators, and their signs for a comment.

use std::ops::Range;

use super::line::Line;
use super::{ARRAY_ADVICE, Habit, POWER_ADVICE};
use crate::basic::lexer::TokenKind;
use crate::spelling;

const COMMENT_ADVICE: &str = "a comment starts with `'`";
const QUOTIENT_ADVICE: &str = "for a whole quotient, write `A DIV B`";

impl Line<'_> {
    /// An operator of two characters, which the lexer reads as two tokens.
    pub(super) fn operator(&self) -> Option<Habit> {
        let nearby = self.blamed.saturating_sub(2)..=self.blamed;
        nearby.filter(|&first| self.touches_next(first)).find_map(|first| {
            let replace = |text, advice| Some(self.replace(first, first + 1, text, advice));
            match (self.word(first) + &self.word(first + 1)).as_str() {
                "//" if self.is_surely_division(first) => replace(" DIV ", QUOTIENT_ADVICE),
                // The wrong fix would compile, so none is offered.
                "//" if self.may_have_operands(first) => {
                    Some(Habit::without_edits(&format!("{QUOTIENT_ADVICE}; {COMMENT_ADVICE}")))
                }
                "//" => replace("'", COMMENT_ADVICE),
                "--" if first == self.statement.start => replace("'", COMMENT_ADVICE),
                "<>" | "~=" => replace("!=", "for \"not equal\", write `!=`"),
                ".." => replace("+", "to join strings, write `+`"),
                "**" => Some(Habit::without_edits(POWER_ADVICE)),
                "+=" | "++" => self.step(first, "INC", "to add to a variable"),
                "-=" | "--" => self.step(first, "DEC", "to take from a variable"),
                "*=" => self.scale(first, "to multiply a variable"),
                "/=" => self.scale(first, "to divide a variable"),
                _ => None,
            }
        })
    }

    /// Whether two slashes have no space on either side, and no word after them, as in `7//2`.
    fn is_surely_division(&self, first: usize) -> bool {
        self.may_have_operands(first)
            && self.touches_next(first - 1)
            && self.touches_next(first + 1)
            && self.kind(first + 2) != TokenKind::Name
    }

    /// Whether two slashes follow a value, and what follows them is no prose.
    fn may_have_operands(&self, first: usize) -> bool {
        let mut rest = first + 2..self.end_of_code(first + 2);
        let is_between_words = |index| self.ends_value(index) && self.is_name_or_number(index + 1);
        // A statement's first word is no value.
        let follows_value = first > self.statement.start + 1 && self.ends_value(first - 1);
        follows_value && !rest.is_empty() && !rest.any(is_between_words)
    }

    /// Where the statement ends, leaving out a comment that starts with `//` at `from` or later.
    fn end_of_code(&self, from: usize) -> usize {
        let starts_comment = |&index: &usize| self.word(index) + &self.word(index + 1) == "//";
        (from..self.statement.end).find(starts_comment).unwrap_or(self.statement.end)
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
        let operand = self.tokens.get(operator + 2..self.end_of_code(operator))?;
        Some(self.written(operand.first()?.start..operand.last()?.end))
    }

    /// The advice to write the whole statement in another way.
    fn rewrite(&self, purpose: &str, mended: &str) -> Habit {
        let advice = format!("{purpose}, write `{mended:.60}`");
        self.replace(
            self.statement.start,
            self.end_of_code(self.statement.start) - 1,
            mended,
            &advice,
        )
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
        let is_one_token = operator + 3 == self.end_of_code(operator);
        if !is_one_token {
            value = format!("({value})");
        }
        Some(self.rewrite(purpose, &format!("{target}={target}{}{value}", self.word(operator))))
    }

    /// `A % 2`, or `A%2`, in which the lexer takes the sign for a part of the name.
    pub(super) fn remainder(&self) -> Option<Habit> {
        if self.word(self.blamed) == "%" {
            return Some(self.replace_sign(self.blamed));
        }
        let is_before_operand = |&name: &usize| {
            let is_joined = self.touches_next(name) || name + 1 == self.blamed;
            self.word(name).ends_with('%') && is_joined && self.is_name_or_number(name + 1)
        };
        let name = (self.statement.start..=self.blamed).rfind(is_before_operand)?;
        Some(self.replace_sign(name))
    }

    /// `A%(B+1)`, which is read as a call. `cause` may have found a likelier name, or an array.
    pub(super) fn remainder_of_group(&self, cause: &str) -> Option<Habit> {
        let word = self.word(self.blamed);
        let name = word.strip_suffix('%')?;
        let is_misspelt = spelling::suggestion_in(cause).is_some_and(|likelier| likelier != name);
        let is_explained = is_misspelt || cause.contains(ARRAY_ADVICE);
        let is_operand = self.blamed > self.statement.start;
        (is_operand && self.opens_group(self.blamed + 1) && !is_explained)
            .then(|| self.replace_sign(self.blamed))
    }

    /// Whether a token is a parenthesis around one value, and not around a list or nothing.
    fn opens_group(&self, opener: usize) -> bool {
        let Some(closer) = self.partner(opener) else { return false };
        let has_comma = (opener..closer).any(|index| self.word(index) == ",");
        self.word(opener) == "(" && closer > opener + 1 && !has_comma
    }

    /// The advice to write MOD for the `%` that ends a token.
    fn replace_sign(&self, index: usize) -> Habit {
        let sign = self.tokens[index].end - 1;
        let gap_before = if self.text[..sign].ends_with(&[b' '.into()]) { "" } else { " " };
        let gap_after = if self.touches_next(index) { " " } else { "" };
        let edit = (sign..sign + 1, format!("{gap_before}MOD{gap_after}"));
        Habit { advice: "for a remainder, write `A MOD B`".into(), edits: vec![edit] }
    }

    pub(super) fn comparison(&self) -> Option<Habit> {
        let first = self.word(self.statement.start);
        let is_test = matches!(first.as_str(), "IF" | "ELSEIF" | "WHILE" | "UNTIL");
        let is_alone = !matches!(self.kind(self.blamed + 1), TokenKind::Mark(b'='));
        (is_test && is_alone && self.word(self.blamed) == "=")
            .then(|| self.replace(self.blamed, self.blamed, "==", "to compare, write `==`"))
    }

    /// `# a note`. With no space after it, the sign may be meant for a constant or a length.
    pub(super) fn hash_comment(&self) -> Option<Habit> {
        (self.word(self.blamed) == "#" && !self.touches_next(self.blamed))
            .then(|| self.replace(self.blamed, self.blamed, "'", COMMENT_ADVICE))
    }

    /// In `A=1 -- a note`, the dashes and the first word compile, and the error comes later.
    pub(super) fn dashed_comment(&self) -> Option<Habit> {
        let first = (0..self.blamed).find(|&first| {
            let are_dashes = self.word(first) == "-" && self.word(first + 1) == "-";
            are_dashes && self.touches_next(first) && !self.touches_next(first + 1)
        })?;
        Some(self.replace(first, first + 1, "'", COMMENT_ADVICE))
    }
}
