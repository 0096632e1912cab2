//! Looking at a machine on behalf of a replay's line.

use std::ops::Range;

use super::failure::Cause;
use crate::basic::lexer::{self, Keyword, Token, TokenKind};
use crate::basic::units;
use crate::machine::Machine;
use crate::{builtins, spelling};

/// What SmileBASIC gives for any comparison of a string with a number.
const MIXED_COMPARISON: &str = "3";
/// Each part that is examined is evaluated by itself, so a huge expression is examined only in part.
const MOST_OPERATORS: usize = 64;

/// A part of an expression that has one value whatever the program does, because of a string in it.
pub fn always_true_part(machine: &Machine, expression: &str) -> Option<Cause> {
    let text = units(expression);
    let tokens: Vec<Token> = lexer::tokens(&text).collect();
    let written = |range: Range<usize>| {
        let part = tokens.get(range)?;
        Some(String::from_utf16_lossy(&text[part.first()?.start..part.last()?.end]))
    };
    let mut comparisons = Vec::new();
    let mut conditions = vec![expression.to_owned()];
    let operators =
        tokens.iter().enumerate().filter(|(_, token)| is_comparison(token) || is_logic(token));
    for (at, token) in operators.take(MOST_OPERATORS) {
        let ends_operand = if is_logic(token) { ends_condition } else { ends_compared_value };
        let start = at - operand_length(tokens[..at].iter().rev(), ends_operand, b")]", b"([");
        let end = at + 1 + operand_length(tokens[at + 1..].iter(), ends_operand, b"([", b")]");
        if is_logic(token) {
            conditions.extend(written(start..at));
            conditions.extend(written(at + 1..end));
        } else {
            comparisons.extend(written(start..end));
        }
    }
    let negations = tokens.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Mark(b'!'));
    for (at, _) in negations.take(MOST_OPERATORS) {
        let length = operand_length(tokens[at + 1..].iter(), ends_negated_value, b"([", b")]");
        conditions.extend(written(at + 1..at + 1 + length));
    }
    let is_mixed =
        |part: &String| machine.evaluate(part).is_ok_and(|value| value.text == MIXED_COMPARISON);
    let is_string = |part: &String| machine.evaluate(part).is_ok_and(|value| value.is_string);
    let mixed = comparisons.into_iter().find(is_mixed).map(Cause::MixedComparison);
    mixed
        .or_else(|| conditions.into_iter().find(is_string).map(Cause::StringAsCondition))
        .or_else(|| rests_on_mixed_comparison(machine, expression).then_some(Cause::MixedInDef))
}

/// Whether a true expression owes that to a DEF which takes a comparison of a string with a number
/// for a truth. A DEF that finds a value's type looks for the 3, and is not content with a 1.
fn rests_on_mixed_comparison(machine: &Machine, expression: &str) -> bool {
    let holds_with = |result| {
        let mut machine = machine.clone();
        machine.vm.suppose_mixed_comparisons_give(result);
        machine.evaluate(expression).ok().map(|value| value.is_true)
    };
    holds_with(0) == Some(false) && holds_with(1) == Some(true)
}

fn is_comparison(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Operator(operator) if operator.compares())
}

fn is_logic(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Logic(_))
}

fn ends_condition(token: &Token) -> bool {
    is_logic(token) || token.kind == TokenKind::Mark(b',')
}

fn ends_compared_value(token: &Token) -> bool {
    let is_bitwise =
        matches!(token.kind, TokenKind::Keyword(Keyword::And | Keyword::Or | Keyword::Xor));
    is_bitwise || is_comparison(token) || ends_condition(token)
}

fn ends_negated_value(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Operator(_) | TokenKind::Keyword(Keyword::Div | Keyword::Mod))
        || ends_compared_value(token)
}

/// How many tokens make up an operand. They are given from its operator outwards, and in that
/// direction the brackets `inward` lead deeper.
fn operand_length<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    ends_operand: fn(&Token) -> bool,
    inward: &[u8],
    outward: &[u8],
) -> usize {
    let mut length = 0;
    let mut depth = 0;
    for token in tokens {
        match token.kind {
            TokenKind::Mark(mark) if inward.contains(&mark) => depth += 1,
            TokenKind::Mark(mark) if outward.contains(&mark) => depth -= 1,
            _ => {}
        }
        if depth < 0 || depth == 0 && ends_operand(token) {
            break;
        }
        length += 1;
    }
    length
}

/// The value of each variable, element and call that is written in an expression.
pub fn values(machine: &Machine, expression: &str) -> Vec<(String, String)> {
    const MOST: usize = 16;
    let text = units(expression);
    let tokens: Vec<_> = lexer::tokens(&text).collect();
    let mut values: Vec<(String, String)> = Vec::new();
    for (index, name) in
        tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Name)
    {
        // The name is taken with the brackets that follow it.
        let mut end = name.end;
        let mut depth = 0;
        for token in &tokens[index + 1..] {
            match char::from_u32(text[token.start].into()) {
                Some('(' | '[') => depth += 1,
                _ if depth == 0 => break,
                Some(')' | ']') => depth -= 1,
                _ => {}
            }
            end = token.end;
        }
        let part = String::from_utf16_lossy(&text[name.start..end]);
        if values.len() < MOST
            && !values.iter().any(|(known, _)| known.eq_ignore_ascii_case(&part))
            && let Ok(value) = machine.evaluate(&part)
        {
            values.push((part, value.text));
        }
    }
    values
}

/// The new variable that a statement starts by assigning, and the global that it may be a slip for.
pub fn misspelt_target(machine: &Machine, statement: &str) -> Option<(String, String)> {
    /// Short names are all alike.
    const SHORTEST: usize = 4;
    let text = units(statement);
    let mut tokens = lexer::tokens(&text);
    let target = tokens.next().filter(|token| token.kind == TokenKind::Name)?;
    tokens.next().filter(|token| token.kind == TokenKind::Mark(b'='))?;
    let name = String::from_utf16_lossy(&text[target.start..target.end]).to_uppercase();
    let globals = &machine.vm.program(machine.vm.running_slot())?.globals.by_name;
    let is_known =
        globals.contains_key(name.as_str()) || builtins::table().catalog.entry(&name).is_some();
    if is_known || name.len() < SHORTEST {
        return None;
    }
    let meant = spelling::nearest(&name, globals.keys().map(|name| &**name)).first()?.to_string();
    Some((name, meant))
}
