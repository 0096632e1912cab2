//! What the language asks of the hardware, apart from builtins.

use std::rc::Rc;

use super::Hardware;
use crate::basic::{CallbackGroup, Error, Host, Outcome, SlotCommand, Source, StatementId, Table};

impl Host for Hardware {
    fn table() -> &'static Table<Hardware> {
        super::table()
    }

    fn next_callback(&self, group: CallbackGroup, first: usize) -> Result<(usize, Rc<str>), usize> {
        let screen = self.video.screen();
        match group {
            CallbackGroup::Sprites => {
                screen.next_sprite_callback(first).ok_or(screen.sprites.count())
            }
            CallbackGroup::Layers => screen.next_bg_callback(first).ok_or(screen.layers.len()),
        }
    }

    fn set_callback_index(&mut self, index: usize) {
        self.callback_index = index as i32;
    }

    fn announce(&mut self, stack: &[StatementId]) {
        if let Some(tape) = &mut self.draw_tape {
            tape.move_to(stack);
        }
    }

    fn source(&mut self, slot: usize) -> Result<Source, Error> {
        self.files.source(slot)
    }

    fn load(&mut self, name: &[u16], running: usize, command: SlotCommand) -> Outcome<usize> {
        self.files.load_program(&String::from_utf16_lossy(name), running, command)
    }
}
