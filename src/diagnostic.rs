//! BASIC errors as people read them on a terminal.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::basic::{Error, ErrorKind, Location, pasted};

/// How much of a long line is shown on each side of the caret.
const CONTEXT: usize = 60;
const MOST_CALLERS: usize = 12;

/// SmileBASIC's number and name, the file and line, the source with a caret, the cause and the callers.
pub fn error(error: &Error) -> String {
    render(Level::ERROR, format!("error {}", error.kind.number()), error.kind.message(), error)
}

/// The same, for an error that will come only if its line runs.
pub fn warning(error: &Error) -> String {
    render(Level::WARNING, format!("warning {}", error.kind.number()), error.kind.message(), error)
}

/// The same, for code that runs but is likely wrong. SmileBASIC has no number or name for that.
pub fn pitfall(title: &str, error: &Error) -> String {
    render(Level::WARNING, "warning".into(), title, error)
}

fn render(level: Level, heading: String, title: &str, error: &Error) -> String {
    let Error { cause, location, callers, .. } = error;
    let (before, after) = excerpt(location);
    let marked = before.len()..before.len() + word_at(location).len();
    let origin = Origin::path(location.file().name.as_str())
        .line(location.line())
        .char_column(location.line_text().1 + 1);
    let source = Snippet::source(before + &after + " ")
        .line_start(location.line())
        .annotation(AnnotationKind::Primary.span(marked).label(cause.as_str()));
    let within = location.routine.iter().map(|name| format!("in DEF {name}"));
    let notes = within.chain(self::callers(callers)).chain(other_slips(error));
    let report = level
        .with_name(heading)
        .primary_title(title)
        .element(origin)
        .element(source)
        .elements(notes.map(|note| Level::NOTE.no_name().message(note)));
    let text = Renderer::plain().term_width(usize::from(u16::MAX)).render(&[report]);
    // The origin stands apart, since a long line is cut; that leaves a rule where its own would be.
    let lines = text.lines().map(str::trim_end).filter(|line| line.trim_start() != ":::");
    lines.collect::<Vec<_>>().join("\n")
}

/// A run stops at a pasted listing's first slip, so its report lists the rest.
fn other_slips(Error { kind, location, .. }: &Error) -> Vec<String> {
    if *kind != ErrorKind::Syntax {
        return Vec::new();
    }
    let mut all = pasted::errors(&location.source, &pasted::slips(location.source.text()));
    // `check` mends the text, and must not repeat a warning under each of its errors.
    let is_unmended = !all.is_empty();
    let warnings = pasted::warnings(&location.source).into_iter();
    all.extend(
        warnings.filter(|it| is_unmended || it.location.slot_line() == location.slot_line()),
    );
    all.sort_by_key(|slip| slip.location.offset);
    let others = all.into_iter().filter(|other| other.location.offset != location.offset);
    others.map(|other| format!("also {}: {}", other.location, other.cause)).collect()
}

/// The name, label or number that starts at a place, if one does.
pub fn word_at(location: &Location) -> String {
    let (_, after) = excerpt(location);
    after.chars().take_while(|&c| c.is_ascii_alphanumeric() || "_$%#@".contains(c)).collect()
}

/// The line before and after a place, each cut short if it is long.
pub fn excerpt(location: &Location) -> (String, String) {
    let (line, column) = location.line_text();
    let (start, end) = (column.saturating_sub(CONTEXT), line.len().min(column + CONTEXT));
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    let text = |range| String::from_utf16_lossy(&line[range]);
    (dots(start > 0).to_owned() + &text(start..column), text(column..end) + dots(end < line.len()))
}

/// Such as `game.prg:12 in DEF MOVE: X=X+1`.
pub fn place(location: &Location) -> String {
    let (before, after) = excerpt(location);
    let within = location.routine.as_ref().map_or(String::new(), |name| format!(" in DEF {name}"));
    format!("{location}{within}: {}", (before + &after).trim())
}

/// A line for each caller, innermost first. Recursion is folded, and a long list is cut short.
pub fn callers(callers: &[Location]) -> Vec<String> {
    let runs: Vec<_> = callers.chunk_by(|a, b| (a.slot, a.offset) == (b.slot, b.offset)).collect();
    let describe = |run: &&[Location]| match run.len() {
        1 => format!("called from {}", place(&run[0])),
        times => format!("called {times} times from {}", place(&run[0])),
    };
    if runs.len() <= MOST_CALLERS {
        return runs.iter().map(describe).collect();
    }
    let (inner, rest) = runs.split_at(MOST_CALLERS / 2);
    let (hidden, outer) = rest.split_at(rest.len() - MOST_CALLERS / 2);
    let hidden: usize = hidden.iter().map(|run| run.len()).sum();
    let gap = [format!("... and {hidden} more")];
    inner.iter().map(describe).chain(gap).chain(outer.iter().map(describe)).collect()
}

/// The number, name and cause, for an error in a line that is shown some other way.
pub fn one_line(error: &Error) -> String {
    format!("error {}: {}: {}", error.kind.number(), error.kind.message(), error.cause)
}
