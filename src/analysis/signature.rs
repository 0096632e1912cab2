//! The call that the cursor is in, and which parameter of which form the cursor stands for.

use std::ops::Range;

use super::line::{Word, words};
use super::symbols::{Symbol, SymbolKind};
use crate::basic::forms;
use crate::basic::lexer::{Keyword, TokenKind};
use crate::reference::Parameter;

pub struct Signature<'a> {
    pub name: String,
    pub symbol: &'a Symbol,
    /// `None` if the cursor is on the name itself.
    pub call: Option<OpenCall>,
}

/// A statement or a bracket that is open at the cursor.
#[derive(Clone, Copy)]
pub struct OpenCall {
    is_function: bool,
    at_cursor: Counts,
    /// With those that follow the cursor.
    at_end: Counts,
}

/// How many arguments a call has, and how many results after its OUT.
#[derive(Clone, Copy)]
struct Counts {
    arguments: usize,
    results: usize,
}

/// One way to write a form, with the bytes of its parameters' names.
struct Variant {
    is_function: bool,
    arguments: Vec<Range<usize>>,
    results: Vec<Range<usize>>,
    /// Whether its last argument may be repeated.
    is_open: bool,
}

impl Signature<'_> {
    /// The index of the form that fits the call best, and the bytes in it of the parameter at the cursor.
    pub fn marked(&self) -> Option<(usize, Range<usize>)> {
        let call = self.call?;
        let mut candidates = Vec::new();
        for (index, form) in self.symbol.forms.iter().enumerate() {
            for variant in Variant::all_of(form, self.symbol.kind) {
                let parameter = variant.parameter_at(call.at_cursor);
                candidates.extend(parameter.map(|bytes| (variant.misfit(call), index, bytes)));
            }
        }
        let (_, index, bytes) = candidates.into_iter().min_by_key(|(misfit, ..)| *misfit)?;
        Some((index, bytes))
    }

    /// The explanation of the parameter at the cursor, if the reference has the call.
    pub fn parameter(&self) -> Option<&'static Parameter> {
        let (index, bytes) = self.marked()?;
        self.symbol.topic?.parameter(&self.symbol.forms[index][bytes])
    }
}

impl Variant {
    fn all_of(form: &str, kind: SymbolKind) -> Vec<Variant> {
        let word_lists = match kind {
            // The forms of IF, FOR and their like are no lists of arguments.
            _ if form.contains(" ...") => Vec::new(),
            SymbolKind::Builtin => forms::variants(form),
            // In a DEF's header, brackets mark an array and make nothing optional.
            _ => vec![forms::words(form).filter(|it| !is_bracket(&form[it.clone()])).collect()],
        };
        word_lists.into_iter().map(|words| Variant::new(form, words)).collect()
    }

    fn new(form: &str, mut arguments: Vec<Range<usize>>) -> Variant {
        let is_open = arguments.iter().any(|word| &form[word.clone()] == "...");
        arguments.retain(|word| &form[word.clone()] != "...");
        let out = arguments.iter().position(|word| is_out(&form[word.clone()]));
        let results = out.map_or(Vec::new(), |out| arguments.drain(out..).skip(1).collect());
        let is_function = form[forms::name(form).len()..].trim_start().starts_with('(');
        Variant { is_function, arguments, results, is_open }
    }

    fn parameter_at(&self, counts: Counts) -> Option<Range<usize>> {
        let (list, count) = match counts.results {
            0 => (&self.arguments, counts.arguments),
            results => (&self.results, results),
        };
        list.get(count - 1).or(list.last().filter(|_| self.is_open)).cloned()
    }

    /// The best variant has the least: it is of the call's kind, has room for the call, and is short.
    fn misfit(&self, call: OpenCall) -> (bool, bool, bool, usize) {
        let Counts { arguments, results } = call.at_end;
        let has_room = arguments <= self.arguments.len() && results <= self.results.len();
        (
            self.is_function != call.is_function,
            self.results.is_empty() != (results == 0),
            !has_room && !self.is_open,
            self.arguments.len() + self.results.len(),
        )
    }
}

fn is_bracket(word: &str) -> bool {
    matches!(word, "[" | "]")
}

fn is_out(word: &str) -> bool {
    word.eq_ignore_ascii_case("OUT")
}

/// The bytes of each parameter's name in a form, such as `n`, `x` and `y` in `SPOFS n OUT x,y`.
pub fn parameters_of(form: &str) -> Vec<Range<usize>> {
    let is_name = |word: &str| !is_out(word) && !is_bracket(word) && word != "...";
    forms::words(form).filter(|word| is_name(&form[word.clone()])).collect()
}

impl Counts {
    fn add(&mut self, kind: TokenKind) {
        match kind {
            TokenKind::Keyword(Keyword::Out) => self.results = 1,
            TokenKind::Mark(b',') if self.results > 0 => self.results += 1,
            TokenKind::Mark(b',') => self.arguments += 1,
            _ => {}
        }
    }
}

impl OpenCall {
    fn new(is_function: bool) -> OpenCall {
        let first = Counts { arguments: 1, results: 0 };
        OpenCall { is_function, at_cursor: first, at_end: first }
    }
}

/// The calls that are open at a byte of a line, outermost first, each after its name.
pub(super) fn open_calls(line: &str, cursor: usize) -> Vec<(&str, OpenCall)> {
    let words = words(line);
    let (before, after) = words.split_at(words.partition_point(|word| word.range.start < cursor));
    let mut calls = Vec::new();
    let mut previous = "";
    for &Word { kind, text, .. } in before {
        match kind {
            _ if ends_statement(kind) => calls.clear(),
            _ if calls.is_empty() => calls.push((text, OpenCall::new(false))),
            TokenKind::Mark(b'(' | b'[') => calls.push((previous, OpenCall::new(true))),
            TokenKind::Mark(b')' | b']') if calls.len() > 1 => calls.truncate(calls.len() - 1),
            _ if let Some((_, call)) = calls.last_mut() => {
                call.at_cursor.add(kind);
                call.at_end = call.at_cursor;
            }
            _ => {}
        }
        previous = text;
    }
    count_to_end(&mut calls, after);
    calls
}

fn count_to_end(calls: &mut [(&str, OpenCall)], after_cursor: &[Word]) {
    let mut open = calls.len();
    // How many brackets are open that began after the cursor.
    let mut inner = 0;
    for word in after_cursor.iter().take_while(|word| !ends_statement(word.kind)) {
        match word.kind {
            TokenKind::Mark(b'(' | b'[') => inner += 1,
            TokenKind::Mark(b')' | b']') if inner > 0 => inner -= 1,
            TokenKind::Mark(b')' | b']') => open = open.saturating_sub(1),
            kind if inner == 0 && open > 0 => calls[open - 1].1.at_end.add(kind),
            _ => {}
        }
    }
}

fn ends_statement(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Mark(b':') | TokenKind::Keyword(Keyword::Then | Keyword::Else))
}
