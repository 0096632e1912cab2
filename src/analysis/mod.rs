//! What can be told of a program without running it: its problems, its names and its colours.
//!
//! Everything here stands on the real lexer and parser. It takes text and gives data, so that
//! `egao check`, the editor and the language server say the same.

pub mod animation;
pub mod arguments;
mod cascades;
mod colours;
mod computed;
mod cut_strings;
mod declarations;
mod file_names;
mod fixes;
mod libraries;
mod line;
mod names;
mod number;
mod other_slots;
mod pitfalls;
mod position;
mod problems;
mod rename;
mod signature;
mod span;
mod symbols;
mod walk;

use std::rc::Rc;

pub use colours::WrittenColour;
pub use line::{
    TokenClass, closes_block, highlight, is_word_character, opens_block, word_being_typed,
};
pub use names::{Binding, Names, OutlineItem};
pub use number::WrittenNumber;
pub use position::FilePosition;
pub use problems::{Problem, Severity};
pub use signature::{Signature, parameters_of};
pub use span::{Edit, Fix, Point, Span};
pub use symbols::{Completions, Symbol, SymbolIndex, SymbolKind};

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
        Analysis::with_names(cart).0
    }

    /// The same, and what each name in the text means.
    pub fn with_names(cart: &Cart) -> (Analysis, Names) {
        let expanded = cart.expand_includes();
        // The text is read as if its slips were mended, so that they cause no other errors.
        let slips = pasted::slips(expanded.source.text());
        let source = Rc::new(pasted::mend(expanded.source, &slips));
        let parsed = parse_with_recovery(&source, &builtins::table().catalog);
        let mut symbols = SymbolIndex::default();
        symbols.add_program(&parsed);
        let names = Names::new(&parsed);
        let problems = problems::find(cart, &parsed, &names, &expanded.failures, &slips);
        (Analysis { problems, symbols }, names)
    }
}
