//! Reads the notation in which a builtin's forms are declared.

use crate::wording::counted;

/// One way to call a builtin.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub arguments: Vec<&'static str>,
    /// Whether any number of arguments may follow those named.
    pub open: bool,
    pub results: usize,
}

impl Layout {
    pub(super) fn takes(&self, arguments: usize, results: usize) -> bool {
        let named = self.arguments.len();
        self.results == results && (arguments == named || self.open && arguments > named)
    }
}

pub(super) fn name(form: &'static str) -> &'static str {
    form.split([' ', '(']).next().unwrap_or(form)
}

/// Every layout that one form allows.
pub(super) fn layouts(form: &'static str) -> Vec<Layout> {
    let mut rest = &form[name(form).len()..];
    let mut layouts = vec![Layout { results: rest.starts_with('(').into(), ..Layout::default() }];
    let mut before_brackets = Vec::new();
    let mut in_results = false;
    while !rest.is_empty() {
        let len = rest.find(['[', ']', '(', ')', ',', ' ', '?']).unwrap_or(rest.len()).max(1);
        let word;
        (word, rest) = rest.split_at(len);
        match word {
            "[" => before_brackets.push(layouts.clone()),
            "]" => layouts.extend(before_brackets.pop().unwrap_or_default()),
            "(" | ")" | "," | " " | "?" => {}
            "OUT" => in_results = true,
            "..." => layouts.iter_mut().for_each(|layout| layout.open = true),
            _ if in_results => layouts.iter_mut().for_each(|layout| layout.results += 1),
            _ => layouts.iter_mut().for_each(|layout| layout.arguments.push(word)),
        }
    }
    layouts
}

pub(super) fn describe_counts(arguments: usize, results: usize) -> String {
    let count = |count, thing| match count {
        0 => format!("no {thing}"),
        _ => counted(count, thing),
    };
    format!("{} and {}", count(arguments, "argument"), count(results, "result"))
}
