//! The ways to mend an error, where they are known.

use super::computed::NameKind;
use super::names::Names;
use super::span::{Edit, Fix, token_range, upper};
use crate::basic::habits::{self, Habit};
use crate::basic::pasted::Slip;
use crate::basic::tree::MAIN;
use crate::basic::{CR, Error, ErrorKind, LF};
use crate::{builtins, spelling};

/// The likeliest comes first.
pub(super) fn of(error: &Error, names: &Names, slips: &[Slip]) -> Vec<Fix> {
    let source = names.source();
    let offset = error.location.offset;
    if let Ok(index) = slips.binary_search_by_key(&offset, |slip| slip.range.start) {
        let Slip { range, mended, .. } = &slips[index];
        let edit = Edit::new(source, range.clone(), String::from_utf16_lossy(mended));
        let title = match edit.text.as_str() {
            "" => "Remove the line number".into(),
            plain => format!("Change to `{plain:.40}`"),
        };
        return vec![Fix { title, edits: vec![edit] }];
    }
    if let Some(habit) = habit(error).filter(|habit| !habit.edits.is_empty()) {
        let title = habit.advice[..1].to_uppercase() + &habit.advice[1..];
        let edits = habit.edits.into_iter().map(|(range, text)| Edit::new(source, range, text));
        return vec![Fix { title, edits: edits.collect() }];
    }
    let respelt = respelling(error, names);
    let respelt = respelt.map(|name| Fix::replacing(source, token_range(source, offset), &name));
    respelt.into_iter().chain(declaration(error)).collect()
}

fn habit(error: &Error) -> Option<Habit> {
    let is_array = error.cause.ends_with(habits::ARRAY_ADVICE);
    habits::behind(error).or_else(|| habits::of_array_call(error).filter(|_| is_array))
}

fn respelling(error: &Error, names: &Names) -> Option<String> {
    let source = names.source();
    let offset = error.location.offset;
    let word = upper(source, token_range(source, offset));
    let routine = names.routine_at(offset);
    if let Some(constant) = word.strip_prefix('#') {
        let catalog = &builtins::table().catalog;
        let known = catalog.constants().iter().map(|(name, _)| *name);
        let nearest = spelling::nearest(constant, known).into_iter().next()?;
        return (nearest != constant).then(|| format!("#{nearest}"));
    }
    if word.starts_with('@') && names.find(NameKind::Label, &word, routine).is_none() {
        let routines = &names.program.routines;
        let known = routines[routine].labels.keys().chain(routines[MAIN].labels.keys());
        return spelling::nearest(&word, known.map(|name| &**name)).first().map(|&it| it.into());
    }
    spelling::suggestion_in(&error.cause).map(String::from)
}

/// Puts a VAR before an assignment, a FOR, an INC or a DEC that starts its line.
fn declaration(error: &Error) -> Option<Fix> {
    let source = &error.location.source;
    let name = token_range(source, error.location.offset);
    let line_end = source.text()[..name.start].iter().rposition(|&unit| matches!(unit, LF | CR));
    let first = token_range(source, line_end.map_or(0, |end| end + 1));
    let second = token_range(source, first.end);
    let text = if first == name && upper(source, second.clone()) == "=" {
        "VAR ".into()
    } else if second == name && matches!(&*upper(source, first.clone()), "FOR" | "INC" | "DEC") {
        format!("VAR {}:", String::from_utf16_lossy(&source.text()[name]))
    } else {
        return None;
    };
    (error.kind == ErrorKind::UndefinedVariable).then(|| Fix {
        title: "Declare it with `VAR`".into(),
        edits: vec![Edit::new(source, first.start..first.start, text)],
    })
}
