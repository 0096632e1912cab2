//! Finds the variables and DEFs that an edit has renamed.
//!
//! The old program is then given the new names, so that all else can go on matching by name.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::basic::lexer::{TokenKind, tokens};
use crate::basic::tree::{Name, Program};
use crate::basic::{Source, parse, units};

/// A statement's words in upper case, with `None` in place of each name that only its version has.
type Pattern = Vec<Option<String>>;

/// The old program with the new names, if any has changed.
pub fn with_new_names(old: &Program, new: &Program, slot: usize) -> Option<Program> {
    let [old_names, new_names] = [old, new].map(declared_names);
    let gone: HashSet<&str> = old_names.difference(&new_names).copied().collect();
    let added: HashSet<&str> = new_names.difference(&old_names).copied().collect();
    if gone.is_empty() || added.is_empty() {
        return None;
    }
    let renames = pair_names(&uses(&old.source, &gone), &uses(&new.source, &added));
    if renames.is_empty() {
        return None;
    }
    let source = Source::plain(&old.source.files()[0].name, &respell(old.source.text(), &renames));
    let renamed = parse(&Rc::new(source), slot, &crate::builtins::table().catalog).ok()?;
    has_same_shape(old, &renamed).then_some(renamed)
}

fn declared_names(program: &Program) -> HashSet<&str> {
    let routines = &program.routines[..program.own_routine_count()];
    let scopes = routines.iter().map(|routine| &routine.locals).chain([&*program.globals]);
    let variables = scopes.flat_map(|scope| scope.by_name.keys());
    variables.chain(program.routine_by_name.keys()).map(|name: &Name| &**name).collect()
}

fn upper_case(units: &[u16]) -> String {
    String::from_utf16_lossy(units).to_ascii_uppercase()
}

/// The statements that mention any of these names: for each pattern, the names that fill its gaps.
fn uses(source: &Source, names: &HashSet<&str>) -> HashMap<Pattern, Vec<String>> {
    let text = source.text();
    let tokens = Vec::from_iter(tokens(text));
    let is_end =
        |kind| matches!(kind, TokenKind::LineEnd | TokenKind::Comment | TokenKind::Mark(b':'));
    let mut found: HashMap<Pattern, Vec<String>> = HashMap::default();
    for statement in tokens.split(|token| is_end(token.kind)) {
        let words = Vec::from_iter(statement.iter().map(|it| upper_case(&text[it.start..it.end])));
        let is_name = |word: &String| names.contains(word.as_str());
        if words.iter().any(is_name) {
            let pattern = words.iter().map(|word| (!is_name(word)).then(|| word.clone()));
            found
                .entry(pattern.collect())
                .or_default()
                .extend(words.iter().filter(|it| is_name(it)).cloned());
        }
    }
    found
}

/// A name is renamed if another, of the same type, stands in its place in most of its statements.
fn pair_names(
    old: &HashMap<Pattern, Vec<String>>,
    new: &HashMap<Pattern, Vec<String>>,
) -> HashMap<String, String> {
    let mut mentions: HashMap<&str, usize> = HashMap::default();
    let mut votes: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for (pattern, old_names) in old {
        for name in old_names {
            *mentions.entry(name).or_default() += 1;
        }
        for (before, after) in old_names.iter().zip(new.get(pattern).into_iter().flatten()) {
            *votes.entry((before, after)).or_default() += 1;
        }
    }
    let suffix = |name: &str| name.chars().last().filter(|last| "%#$".contains(*last));
    let mut renames = HashMap::default();
    let mut taken = HashSet::default();
    for ((before, after), count) in votes {
        if 2 * count > mentions[before] && suffix(before) == suffix(after) && taken.insert(after) {
            renames.insert(before.to_owned(), after.to_owned());
        }
    }
    renames
}

fn respell(text: &[u16], renames: &HashMap<String, String>) -> Vec<u16> {
    let mut respelt = Vec::new();
    let mut copied = 0;
    for token in tokens(text).filter(|token| token.kind == TokenKind::Name) {
        if let Some(name) = renames.get(&upper_case(&text[token.start..token.end])) {
            respelt.extend(&text[copied..token.start]);
            respelt.extend(units(name));
            copied = token.end;
        }
    }
    respelt.extend(&text[copied..]);
    respelt
}

/// A new name might mean something else in the old text, such as a system variable.
fn has_same_shape(old: &Program, renamed: &Program) -> bool {
    let shape = |program: &Program| {
        let routines = program.routines[..program.own_routine_count()].iter();
        Vec::from_iter(routines.map(|it| (it.body.len(), it.locals.variables.len())))
    };
    shape(old) == shape(renamed) && renamed.globals.variables.len() <= old.globals.variables.len()
}
