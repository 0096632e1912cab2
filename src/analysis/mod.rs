//! What can be told of a program without running it: its problems, its names and its colours.
//!
//! Everything here stands on the real lexer and parser. It takes text and gives data, so that
//! `egao check` and the editor say the same.

pub mod animation;
pub mod arguments;
mod cascades;
mod declarations;
mod file_names;
mod line;
mod number;
mod other_slots;
mod position;
mod problems;
mod symbols;

use std::rc::Rc;

pub use line::{TokenClass, closes_block, highlight, is_word_character, opens_block};
pub use number::WrittenNumber;
pub use position::FilePosition;
pub use problems::{Problem, Severity};
pub use symbols::{Completions, Signature, Symbol, SymbolIndex, SymbolKind};

use crate::basic::{parse_with_recovery, pasted};
use crate::builtins;
use crate::cart::Cart;

#[derive(Default)]
pub struct Analysis {
    /// The errors and warnings, in the order of the text with its includes.
    pub problems: Vec<Problem>,
    pub symbols: SymbolIndex,
}

impl Analysis {
    /// Analyses the program that a cart starts with, and the files that it includes.
    pub fn of(cart: &Cart) -> Analysis {
        let expanded = cart.expand_includes();
        // The text is read as if its slips were mended, so that they cause no other errors.
        let slips = pasted::slips(expanded.source.text());
        let source = Rc::new(pasted::mend(expanded.source, &slips));
        let parsed = parse_with_recovery(&source, &builtins::table().catalog);
        let mut symbols = SymbolIndex::default();
        symbols.add_program(&parsed);
        Analysis { problems: problems::find(cart, &parsed, &expanded.failures, &slips), symbols }
    }
}
