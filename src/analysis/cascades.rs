//! Leaves one error of the many that follow from a lost line: a loop's opener, or a DEF's header.
//!
//! The parser cannot know of such a line until it has passed the closer, so this comes afterwards.

use std::ops::Range;

use crate::basic::lexer::{self, Keyword, Token, TokenKind};
use crate::basic::tree::{Action, MAIN, Program};
use crate::basic::{Error, ErrorKind};
use crate::diagnostic;

/// `errors` are in the order of the text.
pub(super) fn without_cascades(errors: Vec<Error>, program: &Program) -> Vec<Error> {
    if errors.len() < 2 {
        return errors;
    }
    let lines = Lines::of(program.source.text());
    without_lost_headers(without_lost_openers(errors, &lines), program, &lines)
}

/// Each BREAK and CONTINUE in a loop that lacks its opener is an error, and then so is its closer.
fn without_lost_openers(errors: Vec<Error>, lines: &Lines) -> Vec<Error> {
    let mut is_dropped = vec![false; errors.len()];
    let mut exits: Vec<usize> = Vec::new();
    for (index, error) in errors.iter().enumerate() {
        if exits.first().is_some_and(|&it| errors[it].location.routine != error.location.routine) {
            exits.clear();
        }
        let keyword = lines.token_at(error.location.offset).map(|token| token.kind);
        let is_exit = match keyword {
            Some(TokenKind::Keyword(Keyword::Break | Keyword::Continue)) => true,
            // Inside an IF, NEXT acts as CONTINUE.
            Some(TokenKind::Keyword(Keyword::Next)) => lines.follows(error, Keyword::Then),
            _ => false,
        };
        let is_closer = matches!(
            error.kind,
            ErrorKind::NextWithoutFor | ErrorKind::WendWithoutWhile | ErrorKind::UntilWithoutRepeat
        );
        if is_exit {
            exits.push(index);
        } else if is_closer {
            for later in exits.drain(..).chain([index]).skip(1) {
                is_dropped[later] = true;
            }
        }
    }
    errors.into_iter().zip(is_dropped).filter(|(_, it)| !it).map(|(error, _)| error).collect()
}

/// The body of a DEF that lacks its header is read as main code. Its parameters are undeclared
/// there, its locals and labels clash with the main code's, and its RETURN cannot have a value.
fn without_lost_headers(errors: Vec<Error>, program: &Program, lines: &Lines) -> Vec<Error> {
    let has_result =
        |error: &Error| error.location.routine.is_none() && lines.follows(error, Keyword::Return);
    let results: Vec<usize> =
        errors.iter().filter(|it| has_result(it)).map(|it| it.location.offset).collect();
    let bodies = headless_bodies(program, lines, &results);
    let body_at = |offset: usize| {
        let index = bodies.partition_point(|body| body.end <= offset);
        bodies.get(index)?.contains(&offset).then_some(index)
    };
    let body_to_blame = |error: &Error| {
        let own = body_at(error.location.offset);
        match error.kind {
            _ if error.location.routine.is_some() => None,
            ErrorKind::DuplicateVariable => own.or_else(|| {
                let name = diagnostic::word_at(&error.location).to_ascii_uppercase();
                let global = *program.globals.by_name.get(name.as_str())?;
                body_at(program.globals.variables[global].at as usize)
            }),
            ErrorKind::UndefinedVariable | ErrorKind::DuplicateLabel => own,
            _ => own.filter(|_| has_result(error)),
        }
    };

    let mut is_blamed = vec![false; bodies.len()];
    let mut kept = Vec::new();
    for mut error in errors {
        if let Some(body) = body_to_blame(&error) {
            if is_blamed[body] {
                continue;
            }
            is_blamed[body] = true;
            let start = program.routines[MAIN].location(0, bodies[body].start as u32);
            error.cause += &format!("; a DEF line may be missing above line {}", start.line());
        }
        kept.push(error);
    }
    kept
}

/// The stretches of main code that lead up to an END and look like a DEF's body. Such a stretch is
/// indented beyond its END, or else has one of `results`, the offsets of RETURNs' values.
fn headless_bodies(program: &Program, lines: &Lines, results: &[usize]) -> Vec<Range<usize>> {
    let main = &program.routines[MAIN].body;
    let ends = main.iter().filter(|it| matches!(it.kind, Action::End)).map(|it| it.at as usize);
    let mut bodies = Vec::new();
    for end in ends {
        let last = lines.index_at(end);
        if lines.0[last].start() != end {
            continue;
        }
        let above = || lines.0[..last].iter().rev().take_while(|it| !it.is_end(&lines.0[last]));
        let is_inside = |line: &&Line| line.indent > lines.0[last].indent || line.is_label();
        let indented = above().take_while(is_inside).filter(|line| !line.is_label()).last();
        let last_result = results[..results.partition_point(|&at| at < end)].last();
        let with_result = above().last().filter(|first| Some(&first.start()) <= last_result);
        bodies.extend(indented.or(with_result).map(|first| first.start()..end));
    }
    bodies
}

/// The lines that hold code.
struct Lines(Vec<Line>);

struct Line {
    indent: usize,
    tokens: Vec<Token>,
}

impl Line {
    fn start(&self) -> usize {
        self.tokens[0].start
    }

    fn is_label(&self) -> bool {
        self.tokens[0].kind == TokenKind::Label
    }

    /// Whether it starts with an END that is indented no further than another line.
    fn is_end(&self, other: &Line) -> bool {
        self.tokens[0].kind == TokenKind::Keyword(Keyword::End) && self.indent <= other.indent
    }
}

impl Lines {
    fn of(text: &[u16]) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        let mut line_start = 0;
        for token in lexer::tokens(text) {
            match (token.kind, lines.last_mut()) {
                (TokenKind::LineEnd, _) => line_start = token.end,
                (TokenKind::Comment, _) => {}
                (_, Some(line)) if line.start() >= line_start => line.tokens.push(token),
                _ => lines.push(Line { indent: token.start - line_start, tokens: vec![token] }),
            }
        }
        Self(lines)
    }

    /// The index of the last line that starts at or before an offset.
    fn index_at(&self, offset: usize) -> usize {
        self.0.partition_point(|line| line.start() <= offset).saturating_sub(1)
    }

    /// The tokens of an offset's line that start at or before it.
    fn up_to(&self, offset: usize) -> &[Token] {
        let tokens = self.0.get(self.index_at(offset)).map_or(&[][..], |line| &line.tokens);
        &tokens[..tokens.partition_point(|token| token.start <= offset)]
    }

    fn token_at(&self, offset: usize) -> Option<&Token> {
        self.up_to(offset).last().filter(|token| token.start == offset)
    }

    /// Whether a keyword comes shortly before an error, on its line.
    fn follows(&self, error: &Error, keyword: Keyword) -> bool {
        const MOST_TOKENS_BETWEEN: usize = 64;
        let mut before = self.up_to(error.location.offset).iter().rev().take(MOST_TOKENS_BETWEEN);
        before.any(|token| token.kind == TokenKind::Keyword(keyword))
    }
}
