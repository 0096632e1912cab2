//! What the editor makes of one line of BASIC: its colours, its blocks and the call being typed.

use std::ops::Range;

use crate::basic::lexer::{Keyword, TokenKind, tokens};
use crate::basic::units;
use crate::builtins;
use crate::studio::ui::{Painter, theme};

/// A token, with its place in the line's bytes.
pub struct Word<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub range: Range<usize>,
}

pub fn words(line: &str) -> Vec<Word<'_>> {
    let starts = line.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
    let byte_of_unit: Vec<usize> = starts.chain([line.len()]).collect();
    let word = |kind, range: Range<usize>| Word { kind, text: &line[range.clone()], range };
    tokens(&units(line))
        .map(|it| word(it.kind, byte_of_unit[it.start]..byte_of_unit[it.end]))
        .collect()
}

/// Draws a line in its colours, and returns where it ends.
pub fn draw_code(painter: &mut Painter, x: i32, y: i32, line: &str) -> i32 {
    let words = words(line);
    let mut colours = vec![theme::TEXT; line.len()];
    for (index, word) in words.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| words[before].kind);
        colours[word.range.clone()].fill(colour(word, before));
    }
    line.char_indices()
        .fold(x, |x, (at, character)| painter.character(x, y, character, colours[at]))
}

fn colour(word: &Word, before: Option<TokenKind>) -> u32 {
    match word.kind {
        TokenKind::Name if before == Some(TokenKind::Keyword(Keyword::Def)) => theme::ACCENT,
        TokenKind::Name => match word.text.to_ascii_uppercase().as_str() {
            "TO" | "STEP" | "OPTION" => theme::KEYWORD,
            name if builtins::table().catalog.entry(name).is_some() => theme::BUILTIN,
            _ => theme::TEXT,
        },
        TokenKind::Keyword(Keyword::True | Keyword::False) => theme::NUMBER,
        TokenKind::Keyword(_) => theme::KEYWORD,
        TokenKind::Number(_) | TokenKind::Constant => theme::NUMBER,
        TokenKind::Text => theme::STRING,
        TokenKind::Label => theme::LABEL,
        TokenKind::Comment if word.text.starts_with("'#") => theme::LABEL,
        TokenKind::Comment => theme::COMMENT,
        TokenKind::Stray => theme::ERROR,
        _ => theme::DIM,
    }
}

fn keywords(line: &str) -> Vec<Option<Keyword>> {
    let code = words(line).into_iter().filter(|word| word.kind != TokenKind::Comment);
    code.map(|word| if let TokenKind::Keyword(it) = word.kind { Some(it) } else { None }).collect()
}

/// Whether the lines after this one belong further in.
pub fn opens_block(line: &str) -> bool {
    use Keyword::*;
    let keywords = keywords(line);
    let depth = keywords.iter().flatten().fold(0u32, |depth, keyword| match keyword {
        For | While | Repeat | Def => depth + 1,
        Next | Wend | Until | End => depth.saturating_sub(1),
        _ => depth,
    });
    depth > 0 || matches!(keywords.last(), Some(Some(Then | Else)))
}

/// Whether this line belongs further out than the one before.
pub fn closes_block(line: &str) -> bool {
    use Keyword::*;
    matches!(keywords(line).first(), Some(Some(Next | Wend | Until | End | EndIf | Else | ElseIf)))
}

/// The calls that are open at the end of the text, outermost first: each one's name in upper
/// case, and how many of its commas have been typed.
pub fn open_calls(line: &str) -> Vec<(String, usize)> {
    let mut calls: Vec<(String, usize)> = Vec::new();
    let mut previous = "";
    for Word { kind, text, .. } in words(line) {
        match kind {
            TokenKind::Mark(b':') | TokenKind::Keyword(Keyword::Then | Keyword::Else) => {
                calls.clear()
            }
            _ if calls.is_empty() => calls.push((text.to_ascii_uppercase(), 0)),
            TokenKind::Mark(b'(' | b'[') => calls.push((previous.to_ascii_uppercase(), 0)),
            TokenKind::Mark(b')' | b']') if calls.len() > 1 => drop(calls.pop()),
            TokenKind::Mark(b',') => calls.last_mut().into_iter().for_each(|call| call.1 += 1),
            _ => {}
        }
        previous = text;
    }
    calls
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_told_from_one_liners() {
        for line in ["for i=0 to 9", "IF A THEN 'why", "ELSE", "COMMON DEF F(A)", "NEXT:WHILE 1"] {
            assert!(opens_block(line), "{line}");
        }
        for line in ["FOR I=0 TO 9:NEXT", "IF A THEN B=1", "?\"FOR", "'WHILE"] {
            assert!(!opens_block(line), "{line}");
        }
    }

    #[test]
    fn the_open_calls_count_their_own_commas() {
        let calls = open_calls("CLS:IF A THEN spofs 0,MAX(1,2),rnd(\"😀,\",");
        assert_eq!(calls, [("SPOFS".to_owned(), 2), ("RND".to_owned(), 1)]);
    }
}
