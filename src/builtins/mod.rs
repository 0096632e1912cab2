//! Every builtin, declared once beside its behaviour.

mod constants;
mod hardware;
mod maths;
mod random;
pub mod reference;
mod time;

use std::sync::LazyLock;

pub use hardware::Hardware;
pub use time::{Clock, DateTime, FRAMES_A_SECOND};

use crate::basic::Table;

pub type Builtin = crate::basic::Builtin<Hardware>;

/// The builtins under each heading of the reference. A heading may have several rows.
const GROUPS: &[(&str, &[Builtin])] = &[
    // One row a file.
    ("Mathematics", maths::BUILTINS),
    ("Mathematics", random::BUILTINS),
    ("Time", time::BUILTINS),
];

pub fn table() -> &'static Table<Hardware> {
    static TABLE: LazyLock<Table<Hardware>> =
        LazyLock::new(|| Table::new(GROUPS, constants::all()));
    &TABLE
}
