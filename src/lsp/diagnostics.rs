//! Errors and warnings, and their quick fixes.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic,
    DiagnosticSeverity, NumberOrString, Position, PublishDiagnosticsParams, Range, TextEdit, Uri,
    WorkspaceEdit,
};

use super::convert;
use super::program::Program;
use super::workspace::Workspace;
use crate::analysis::{Problem, Severity};

/// How many of a program's problems are sent. Errors take these places before warnings do.
const MOST_SENT: usize = 1000;

#[derive(Default)]
pub struct Publisher {
    /// What the editor was last told of each file, and of which version.
    sent: BTreeMap<Uri, (Option<i32>, Vec<Diagnostic>)>,
}

impl Publisher {
    /// What the editor must be told, for it to know the problems of each program that it has a file of.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let mut current = BTreeMap::new();
        for (uri, diagnostics) in gather(workspace) {
            let version = workspace.documents.get(&uri).map(|document| document.version);
            current.insert(uri, (version, diagnostics));
        }
        let mut news = Vec::new();
        for uri in self.sent.keys().filter(|uri| !current.contains_key(uri)) {
            news.push(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
        }
        for (uri, state @ (version, diagnostics)) in &current {
            if self.sent.get(uri) != Some(state) {
                news.push(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics.clone(),
                    *version,
                ));
            }
        }
        self.sent = current;
        news
    }
}

fn gather(workspace: &mut Workspace) -> BTreeMap<Uri, Vec<Diagnostic>> {
    let mut by_file: BTreeMap<Uri, Vec<Diagnostic>> = BTreeMap::new();
    let mut programs: Vec<Rc<Program>> = Vec::new();
    for uri in Vec::from_iter(workspace.documents.keys().cloned()) {
        let failure = match workspace.file(&uri) {
            Ok(file) => {
                let failure = file.program.failure.clone();
                if !programs.iter().any(|known| Rc::ptr_eq(known, &file.program)) {
                    programs.push(file.program);
                }
                failure
            }
            Err(error) => Some(format!("{error:#}")),
        };
        let at_the_top = |message| plain(Range::default(), Severity::Error, message);
        by_file.insert(uri, Vec::from_iter(failure.map(at_the_top)));
    }
    for program in programs {
        let mut problems = Vec::from_iter(&program.analysis.problems);
        problems.sort_by_key(|problem| problem.severity == Severity::Warning);
        for problem in problems.into_iter().take(MOST_SENT) {
            let (file, diagnostic) = place(&program, problem);
            let Ok(uri) = workspace.uri_of(&program, file) else { continue };
            let diagnostics = by_file.entry(uri).or_default();
            // Two programs may include the same file.
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
    }
    by_file
}

/// A problem in a bundled library, such as a clash of names, is shown at the line that includes it.
fn place<'a>(program: &'a Program, problem: &'a Problem) -> (&'a str, Diagnostic) {
    if program.is_editable(&problem.span.file) {
        return (&problem.span.file, diagnostic(problem));
    }
    let location = &problem.error.location;
    let start = Position::new(location.slot_line() as u32 - 1, 0);
    let range = Range::new(start, Position::new(start.line + 1, 0));
    let message = format!("{location}: {}", problem.message);
    (&program.cart.entry, Diagnostic { range, message, ..diagnostic(problem) })
}

fn diagnostic(problem: &Problem) -> Diagnostic {
    let name = problem.pitfall.unwrap_or(problem.error.kind.message());
    let plain = plain(convert::range(&problem.span), problem.severity, problem.message.clone());
    Diagnostic { code: Some(NumberOrString::String(name.into())), ..plain }
}

fn plain(range: Range, severity: Severity, message: String) -> Diagnostic {
    let severity = Some(match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
    });
    Diagnostic { range, severity, source: Some("egao".into()), message, ..Default::default() }
}

/// The fixes for every problem in the lines of a range.
pub fn quick_fixes(
    workspace: &mut Workspace,
    params: CodeActionParams,
) -> Result<Option<CodeActionResponse>> {
    let uri = params.text_document.uri;
    let file = workspace.file(&uri)?;
    let lines = params.range.start.line as usize..=params.range.end.line as usize;
    let is_asked_for =
        |it: &&Problem| it.span.file == file.name && lines.contains(&it.span.start.line);
    let mut actions = Vec::new();
    for problem in file.program.analysis.problems.iter().filter(is_asked_for) {
        for (index, fix) in problem.fixes.iter().enumerate() {
            let edits =
                fix.edits.iter().map(|it| TextEdit::new(convert::range(&it.span), it.text.clone()));
            let action = CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic(problem)]),
                edit: Some(WorkspaceEdit::new(HashMap::from([(uri.clone(), edits.collect())]))),
                is_preferred: Some(index == 0),
                ..Default::default()
            };
            actions.push(action.into());
        }
    }
    Ok(Some(actions))
}
