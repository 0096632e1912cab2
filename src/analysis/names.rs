//! Ties each name in a program's text to the DEF, label or variable that it means.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::computed::{self, NameKind};
use super::span::{Point, Span, token_range, upper};
use super::symbols::SymbolKind;
use super::walk;
use crate::basic::lexer::{Keyword, Token, TokenKind, tokens};
use crate::basic::tree::{MAIN, Operator, Program, VariableId};
use crate::basic::{Recovered, Source};

/// One thing that a program declares. The numbers are indices in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Def(usize),
    Label { routine: usize, statement: usize },
    Global(usize),
    Local { routine: usize, index: usize },
}

impl Binding {
    pub(super) fn of_variable(routine: usize, variable: VariableId) -> Binding {
        match variable {
            VariableId::Global(index) => Binding::Global(index),
            VariableId::Local(index) => Binding::Local { routine, index },
        }
    }

    pub(super) fn name_kind(self) -> NameKind {
        match self {
            Binding::Def(_) => NameKind::Def,
            Binding::Label { .. } => NameKind::Label,
            Binding::Global(_) | Binding::Local { .. } => NameKind::Variable,
        }
    }
}

/// A name in the text with its includes. It may be all that a string holds, as in `CALL "JUMP"`.
pub(super) struct Occurrence {
    pub range: Range<usize>,
    pub binding: Binding,
}

/// An item of a file's outline.
pub struct OutlineItem {
    pub name: String,
    pub kind: SymbolKind,
    pub name_span: Span,
    /// For a DEF, this goes on to its END.
    pub span: Span,
    /// A DEF's variables and labels.
    pub children: Vec<OutlineItem>,
}

pub struct Names {
    pub(super) program: Program,
    /// In the order of the text.
    pub(super) occurrences: Vec<Occurrence>,
    pub(super) error_count: usize,
}

impl Names {
    pub(super) fn new(parsed: &Recovered) -> Names {
        let mut names = Names {
            program: parsed.program.clone(),
            occurrences: Vec::new(),
            error_count: parsed.errors.len(),
        };
        names.occurrences = names.find_occurrences(parsed);
        names
    }

    fn find_occurrences(&self, parsed: &Recovered) -> Vec<Occurrence> {
        let source = self.source();
        let in_tree = self.bindings_in_tree();
        let line_of = |offset: usize| {
            let (file, offset) = source.origin(offset);
            (file, source.files()[file].line_at(offset))
        };
        let broken_lines: HashSet<_> =
            parsed.errors.iter().map(|error| line_of(error.location.offset)).collect();

        let mut occurrences = Vec::new();
        let mut previous = TokenKind::LineEnd;
        let mut tokens = tokens(source.text()).peekable();
        while let Some(token) = tokens.next() {
            let next = tokens.peek().map_or(TokenKind::LineEnd, |next| next.kind);
            let name = || upper(source, token.start..token.end);
            let routine = || self.routine_at(token.start);
            let binding = match (previous, token.kind) {
                (_, TokenKind::Name | TokenKind::Text) if in_tree.contains_key(&token.start) => {
                    Some(in_tree[&token.start])
                }
                // In `GOTO @ROOM+STR$(N)`, the label is only a part of a name.
                (_, TokenKind::Label) if next != TokenKind::Operator(Operator::Add) => {
                    self.find(NameKind::Label, &name(), routine())
                }
                (TokenKind::Keyword(Keyword::Def), TokenKind::Name) if routine() != MAIN => {
                    Some(Binding::Def(routine()))
                }
                (TokenKind::Keyword(Keyword::Next), TokenKind::Name) => self.variable_at(token),
                (_, TokenKind::Name) if broken_lines.contains(&line_of(token.start)) => {
                    self.guess(previous, token, next)
                }
                _ => None,
            };
            occurrences
                .extend(binding.map(|it| Occurrence { range: self.unquoted(token), binding: it }));
            previous = token.kind;
        }
        occurrences
    }

    /// What the statements that could be parsed mean by their names, by each token's offset.
    fn bindings_in_tree(&self) -> HashMap<usize, Binding> {
        let program = &self.program;
        let mut bindings: HashMap<usize, Binding> =
            self.variables().map(|it| (self.declared_at(it), it)).collect();
        walk::expressions(program, |routine, expr| {
            if let Some(variable) = expr.variable() {
                bindings.insert(expr.at as usize, Binding::of_variable(routine, variable));
            }
        });
        let calls = walk::calls(program);
        for call in &calls {
            if let Some(def) = self.find(NameKind::Def, call.name(), call.routine) {
                bindings.insert(call.at, def);
            }
        }
        for lookup in computed::lookups(program, &calls) {
            if let Some(name) = walk::literal(lookup.name)
                && let Some(binding) = self.find(lookup.kind, &name, lookup.routine)
            {
                bindings.insert(lookup.name.at as usize, binding);
            }
        }
        bindings
    }

    /// What a name most likely means in a statement that could not be parsed.
    fn guess(&self, previous: TokenKind, token: Token, next: TokenKind) -> Option<Binding> {
        let starts_statement = matches!(
            previous,
            TokenKind::LineEnd
                | TokenKind::Mark(b':')
                | TokenKind::Keyword(Keyword::Then | Keyword::Else)
        );
        let is_command = starts_statement && !matches!(next, TokenKind::Mark(b'=' | b'['));
        let is_call = is_command || next == TokenKind::Mark(b'(');
        let def = self.find(NameKind::Def, &upper(self.source(), token.start..token.end), MAIN);
        def.filter(|_| is_call).or_else(|| self.variable_at(token))
    }

    /// A name means a variable only from that variable's declaration on.
    fn variable_at(&self, token: Token) -> Option<Binding> {
        let name = upper(self.source(), token.start..token.end);
        let scopes = [self.routine_at(token.start), MAIN].into_iter();
        let mut found = scopes.filter_map(|routine| self.find(NameKind::Variable, &name, routine));
        found.find(|&variable| self.declared_at(variable) <= token.start)
    }

    fn unquoted(&self, token: Token) -> Range<usize> {
        if token.kind != TokenKind::Text {
            return token.start..token.end;
        }
        let is_closed = self.source().text()[token.start + 1..token.end].ends_with(&[b'"'.into()]);
        token.start + 1..token.end - usize::from(is_closed)
    }

    /// What a running routine finds by a name: its own, or else the main code's.
    pub(super) fn find(&self, kind: NameKind, name: &str, routine: usize) -> Option<Binding> {
        let program = &self.program;
        match kind {
            NameKind::Def => program.routine_by_name.get(name).map(|&index| Binding::Def(index)),
            NameKind::Label => [routine, MAIN].into_iter().find_map(|routine| {
                let statement = program.routines[routine].labels.get(name)?.statement;
                Some(Binding::Label { routine, statement })
            }),
            NameKind::Variable => match program.routines[routine].locals.by_name.get(name) {
                Some(&index) => Some(Binding::Local { routine, index }),
                None => program.globals.by_name.get(name).map(|&index| Binding::Global(index)),
            },
        }
    }

    /// The globals, and then each DEF's locals.
    pub(super) fn variables(&self) -> impl Iterator<Item = Binding> {
        let globals = (0..self.program.globals.variables.len()).map(Binding::Global);
        let locals = self.program.routines.iter().enumerate().flat_map(|(routine, def)| {
            (0..def.locals.variables.len()).map(move |index| Binding::Local { routine, index })
        });
        globals.chain(locals)
    }

    pub fn source(&self) -> &Source {
        &self.program.source
    }

    /// The offset of a DEF's END, or of whatever ended it.
    fn end_of(&self, routine: usize) -> usize {
        let def = &self.program.routines[routine];
        def.body.last().map_or(def.at, |leave| leave.at) as usize
    }

    pub(super) fn routine_at(&self, offset: usize) -> usize {
        let defs = &self.program.routines[MAIN + 1..];
        let last_begun = MAIN + defs.partition_point(|def| def.at as usize <= offset);
        if offset <= self.end_of(last_begun) { last_begun } else { MAIN }
    }

    /// The offset of the name in a declaration or, for a variable without VAR, in its first use.
    pub(super) fn declared_at(&self, binding: Binding) -> usize {
        let routines = &self.program.routines;
        match binding {
            Binding::Def(routine) => {
                let start = routines[routine].at as usize;
                let mut header = tokens(&self.source().text()[start..]);
                start + header.find(|it| it.kind == TokenKind::Name).map_or(0, |it| it.start)
            }
            Binding::Label { routine, statement } => routines[routine].body[statement].at as usize,
            Binding::Global(index) => self.program.globals.variables[index].at as usize,
            Binding::Local { routine, index } => {
                routines[routine].locals.variables[index].at as usize
            }
        }
    }

    /// In upper case.
    pub fn name(&self, binding: Binding) -> String {
        upper(self.source(), token_range(self.source(), self.declared_at(binding)))
    }

    pub fn kind(&self, binding: Binding) -> SymbolKind {
        match binding {
            Binding::Def(_) => SymbolKind::Def,
            Binding::Label { .. } => SymbolKind::Label,
            Binding::Global(_) => SymbolKind::Global,
            Binding::Local { routine, index } => {
                let header = self.program.routines[routine].header;
                let is_in_header = index < header.parameters + header.outs;
                if is_in_header { SymbolKind::Parameter } else { SymbolKind::Local }
            }
        }
    }

    /// The name of the DEF that a label or a variable belongs to.
    pub fn scope(&self, binding: Binding) -> Option<&str> {
        match binding {
            Binding::Label { routine, .. } | Binding::Local { routine, .. } => {
                self.program.routines[routine].name.as_deref()
            }
            Binding::Def(_) | Binding::Global(_) => None,
        }
    }

    /// The name of the DEF that a place lies in.
    pub fn scope_at(&self, file: &str, point: Point) -> Option<&str> {
        self.program.routines[self.routine_at(self.offset(file, point)?)].name.as_deref()
    }

    fn offset(&self, file: &str, point: Point) -> Option<usize> {
        let files = self.source().files();
        let index = files.iter().position(|it| it.name == file)?;
        let file = &files[index];
        let line = (point.line < file.line_count()).then(|| file.line_range(point.line + 1))?;
        self.source().offset_of(index, line.start + point.unit.min(line.len()))
    }

    /// The name that a place is in or just after, and what it means.
    pub fn at(&self, file: &str, point: Point) -> Option<(Span, Binding)> {
        let offset = self.offset(file, point)?;
        let begun = self.occurrences.partition_point(|it| it.range.start <= offset);
        let found = self.occurrences[..begun].last().filter(|it| offset <= it.range.end)?;
        Some((self.span(found), found.binding))
    }

    fn span(&self, occurrence: &Occurrence) -> Span {
        Span::of(self.source(), occurrence.range.clone())
    }

    pub fn declaration(&self, binding: Binding) -> Span {
        Span::of(self.source(), token_range(self.source(), self.declared_at(binding)))
    }

    /// Every place that names it, its declaration included.
    pub fn references(&self, binding: Binding) -> Vec<Span> {
        self.occurrences.iter().filter(|it| it.binding == binding).map(|it| self.span(it)).collect()
    }

    fn occurrences_in(&self, file: &str) -> impl Iterator<Item = &Occurrence> {
        let source = self.source();
        let index = source.files().iter().position(|it| it.name == file);
        self.occurrences.iter().filter(move |it| Some(source.origin(it.range.start).0) == index)
    }

    /// Where each of a file's names starts, and what it is.
    pub fn kinds_in(&self, file: &str) -> impl Iterator<Item = (Point, SymbolKind)> {
        self.occurrences_in(file).map(|it| (self.span(it).start, self.kind(it.binding)))
    }

    /// What a file declares, in order.
    pub fn outline(&self, file: &str) -> Vec<OutlineItem> {
        let mut items: Vec<OutlineItem> = Vec::new();
        for occurrence in self.occurrences_in(file) {
            let binding = occurrence.binding;
            if occurrence.range.start != self.declared_at(binding) {
                continue;
            }
            let name_span = self.span(occurrence);
            let mut span = name_span.clone();
            if let Binding::Def(routine) = binding {
                let start = self.program.routines[routine].at as usize;
                let closer = token_range(self.source(), self.end_of(routine));
                let has_end = upper(self.source(), closer.clone()) == "END";
                let whole =
                    Span::of(self.source(), start..if has_end { closer.end } else { closer.start });
                span = Span { end: whole.end.max(name_span.end), ..whole };
            }
            let (name, kind) = (self.name(binding), self.kind(binding));
            let item = OutlineItem { name, kind, name_span, span, children: Vec::new() };
            match items.last_mut() {
                Some(def) if item.span.start < def.span.end => def.children.push(item),
                _ => items.push(item),
            }
        }
        items
    }
}
