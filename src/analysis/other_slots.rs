//! The COMMON DEFs that a program can get from the other slots.

use std::rc::Rc;

use foldhash::HashSet;

use crate::basic::lexer::{self, Keyword, TokenKind};
use crate::basic::tree::Name;
use crate::basic::{Source, parse_with_recovery};
use crate::builtins;
use crate::cart::{Cart, Slot};

/// A launcher may name hundreds of programs, and this is asked at each pause in the typing.
const MOST_LIBRARIES: usize = 16;

/// Those of the programs that the slots start with, and of those that a string such as
/// `"PRG1:LIBRARY"` names. A program that has no USE or EXEC gets none.
pub(super) fn common_defs(cart: &Cart, source: &Source) -> HashSet<Name> {
    let compiles = |kind| matches!(kind, TokenKind::Keyword(Keyword::Use | Keyword::Exec));
    if !lexer::tokens(source.text()).any(|token| compiles(token.kind)) {
        return HashSet::default();
    }
    let mut libraries: Vec<Slot> = cart.other_slots.values().cloned().collect();
    add_named_programs(cart, source, &mut libraries);
    let mut names = HashSet::default();
    let mut index = 0;
    while let Some(library) = libraries.get(index).cloned() {
        let source = Rc::new(Cart { program: library, ..cart.clone() }.expand_includes().source);
        add_named_programs(cart, &source, &mut libraries);
        let program = parse_with_recovery(&source, &builtins::table().catalog).program;
        let common = program.routines.iter().filter(|def| def.header.is_common);
        names.extend(common.filter_map(|def| def.name.clone()));
        index += 1;
    }
    names
}

fn add_named_programs(cart: &Cart, source: &Source, libraries: &mut Vec<Slot>) {
    let text = source.text();
    for token in lexer::tokens(text).filter(|token| token.kind == TokenKind::Text) {
        let string = String::from_utf16_lossy(&text[token.start..token.end]).to_ascii_uppercase();
        if let Some(("PRG1" | "PRG2" | "PRG3", name)) = string.trim_matches('"').split_once(':')
            && libraries.len() < MOST_LIBRARIES
            && let Ok(program) = cart.store.program(name)
            && libraries.iter().all(|known| known.path != program.path)
        {
            libraries.push(program);
        }
    }
}
