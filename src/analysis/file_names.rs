//! Warns of file names that will fail, and of files that will not be found.

use std::rc::Rc;

use crate::basic::tree::Program;
use crate::basic::{Error, ErrorKind, Location};
use crate::cart::file_uses::{FileUse, file_uses};
use crate::cart::{Cart, MissingFiles};

pub(super) fn warnings(cart: &Cart, program: &Program) -> Vec<Error> {
    let uses = file_uses(program.source.text());
    let files = MissingFiles::new(&cart.store, uses);
    let place = |it: &FileUse| Location {
        offset: it.offset,
        ..Location::start_of(Rc::clone(&program.source))
    };
    let bad_names =
        files.uses().iter().filter_map(|it| Some(it.check(&cart.project).err()?.at(place(it))));
    let missing = files.foreseen(&cart.project).into_iter();
    bad_names
        .chain(
            missing.map(|(it, file)| ErrorKind::LoadFailed.because(file.to_string()).at(place(it))),
        )
        .collect()
}
