//! Reads the notation in which a builtin's forms are declared.

use crate::wording::counted;

/// One way to call a builtin.
#[derive(Clone, Debug, Default)]
pub struct CallShape {
    pub arguments: Vec<&'static str>,
    /// Whether any number of arguments may follow those named.
    pub open: bool,
    pub results: usize,
}

impl CallShape {
    pub(super) fn takes(&self, arguments: usize, results: usize) -> bool {
        let named = self.arguments.len();
        self.results == results && (arguments == named || self.open && arguments > named)
    }
}

pub(super) fn name(form: &'static str) -> &'static str {
    form.split([' ', '(']).next().unwrap_or(form)
}

/// Every shape that one form allows.
pub(super) fn shapes(form: &'static str) -> Vec<CallShape> {
    let mut rest = &form[name(form).len()..];
    let mut shapes =
        vec![CallShape { results: rest.starts_with('(').into(), ..CallShape::default() }];
    let mut before_brackets = Vec::new();
    let mut in_results = false;
    while !rest.is_empty() {
        let len = rest.find(['[', ']', '(', ')', ',', ' ', '?']).unwrap_or(rest.len()).max(1);
        let word = &rest[..len];
        rest = &rest[len..];
        match word {
            "[" => before_brackets.push(shapes.clone()),
            "]" => shapes.extend(before_brackets.pop().unwrap_or_default()),
            "(" | ")" | "," | " " | "?" => {}
            "OUT" => in_results = true,
            _ => {
                for shape in &mut shapes {
                    match word {
                        "..." => shape.open = true,
                        _ if in_results => shape.results += 1,
                        _ => shape.arguments.push(word),
                    }
                }
            }
        }
    }
    shapes
}

pub(super) fn describe_counts(arguments: usize, results: usize) -> String {
    let count = |count, thing| match count {
        0 => format!("no {thing}"),
        _ => counted(count, thing),
    };
    format!("{} and {}", count(arguments, "argument"), count(results, "result"))
}
