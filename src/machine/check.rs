//! Finding out whether a cart can start, without running it.

use std::rc::Rc;

use crate::basic::tree::Program;
use crate::basic::{self, Error, Source};
use crate::builtins;
use crate::cart::Cart;

/// The program that starts, or the error that keeps it from starting.
pub fn compile(cart: &Cart) -> Result<Program, Error> {
    compile_source(cart.source()?)
}

/// As [`compile`], for a source whose includes have been read already.
pub fn compile_source(source: Source) -> Result<Program, Error> {
    basic::parse(&Rc::new(source), 0, &builtins::table().catalog)
}
