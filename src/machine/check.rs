//! Finding a cart's mistakes without running it.

use std::rc::Rc;

use crate::basic::tree::Program;
use crate::basic::{self, Error};
use crate::builtins;
use crate::cart::Cart;

/// The program that starts, or the error that keeps it from starting.
pub fn compile(cart: &Cart) -> Result<Program, Error> {
    basic::parse(&Rc::new(cart.source()?), 0, &builtins::table().catalog)
}

/// The errors that its lines would give if they ran, or the error that keeps it from starting.
pub fn warnings(cart: &Cart) -> Result<Vec<Error>, Error> {
    Ok(basic::warnings(&compile(cart)?, &builtins::table().catalog))
}
