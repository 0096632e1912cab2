//! Breaks a topic into lines, for a terminal or the window.

use crate::reference::Topic;
use crate::text::wrap;

/// How far listings and the meanings of parameters are indented, in columns.
const INDENT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Form,
    /// Text in which code stands between backticks, which may open on an earlier line.
    Prose,
    ParameterNames,
    Caption,
    Example,
    Output,
}

pub struct Line {
    pub kind: LineKind,
    /// In columns.
    pub indent: usize,
    pub text: String,
}

/// The lines of a topic, in so many columns. Only its forms and prose are wrapped.
pub fn lay_out(topic: &Topic, width: usize) -> Vec<Line> {
    let mut page = Layout { width, lines: Vec::new() };
    page.add(LineKind::Form, 0, &topic.forms.join("\n"));
    page.add(LineKind::Caption, 0, &topic.notation().join("\n"));
    page.add_gap();
    page.add(LineKind::Prose, 0, &topic.summary);
    if !topic.parameters.is_empty() {
        page.add_gap();
    }
    for parameter in &topic.parameters {
        page.add(LineKind::ParameterNames, 0, &parameter.names.join(", "));
        page.add(LineKind::Prose, INDENT, &parameter.meaning);
    }
    page.add_gap();
    let caption = match super::lending_cart(topic) {
        Some(cart) => &format!("Example, with the files of `egao new NAME --from {cart}`:"),
        None => "Example:",
    };
    page.add(LineKind::Caption, 0, caption);
    page.add(LineKind::Example, INDENT, &topic.example);
    if let Some(output) = &topic.output {
        page.add_gap();
        page.add(LineKind::Caption, 0, &output.caption);
        page.add(LineKind::Output, INDENT, &output.text);
    }
    for note in &topic.notes {
        page.add_gap();
        page.add(LineKind::Prose, 0, note);
    }
    page.add_gap();
    page.add(LineKind::Caption, 0, &format!("{}, in general:", topic.family));
    page.add(LineKind::Prose, INDENT, &topic.introduction);
    page.lines
}

struct Layout {
    width: usize,
    lines: Vec<Line>,
}

impl Layout {
    fn add(&mut self, kind: LineKind, indent: usize, text: &str) {
        let rows = match kind {
            LineKind::Example | LineKind::Output => text.lines().collect(),
            _ => wrap(text, self.width.saturating_sub(indent)),
        };
        self.lines.extend(rows.into_iter().map(|row| Line { kind, indent, text: row.into() }));
    }

    fn add_gap(&mut self) {
        self.lines.push(Line { kind: LineKind::Prose, indent: 0, text: String::new() });
    }
}
