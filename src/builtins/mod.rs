//! Every builtin, declared once beside its behaviour.

mod arrays;
mod console;
mod constants;
mod controls;
mod draw_tape;
mod files;
mod format;
mod graphics;
mod hardware;
mod host;
mod maths;
mod merge;
mod music;
mod pcm;
mod pictures;
mod pixel_blocks;
mod prompts;
mod random;
pub mod reference;
mod sensors;
mod signal;
mod slots;
mod sound;
mod strings;
mod system;
mod time;
mod video;
mod wireless;

use std::sync::LazyLock;

pub use draw_tape::{DrawTape, Draws};
pub use hardware::Hardware;
pub use system::LastError;
pub use time::{Clock, DateTime};

use crate::basic::{ErrorKind, Fault, Table};

pub type Builtin = crate::basic::Builtin<Hardware>;

/// The builtins under each heading of the reference. A heading may have several rows.
const GROUPS: &[(&str, &[Builtin])] = &[
    ("Mathematics", maths::BUILTINS),
    ("Mathematics", random::BUILTINS),
    ("Strings", strings::BUILTINS),
    ("Arrays", arrays::BUILTINS),
    ("System", system::BUILTINS),
    ("Signal processing", signal::BUILTINS),
    ("Console", console::BUILTINS),
    ("Console", prompts::BUILTINS),
    ("Graphics", graphics::BUILTINS),
    ("Graphics", pixel_blocks::BUILTINS),
    ("Input", controls::BUILTINS),
    ("Input", sensors::BUILTINS),
    ("Wireless", wireless::BUILTINS),
    ("Sound", sound::BUILTINS),
    ("Sound", music::BUILTINS),
    ("Sound", pcm::BUILTINS),
    ("Files", files::BUILTINS),
    ("Files", slots::BUILTINS),
    ("Time", time::BUILTINS),
    ("Screens", video::screen::BUILTINS),
    ("Sprites", video::sprites::BUILTINS),
    ("Sprites", video::collision::BUILTINS),
    ("BG layers", video::bg::BUILTINS),
];

pub fn table() -> &'static Table<Hardware> {
    static TABLE: LazyLock<Table<Hardware>> =
        LazyLock::new(|| Table::new(GROUPS, constants::all()));
    &TABLE
}

/// Error 4.
#[cold]
fn illegal(cause: impl Into<String>) -> Fault {
    ErrorKind::IllegalFunctionCall.because(cause)
}
