//! The machine's facts about itself, and checks on the running program.

use super::Builtin;
use crate::basic::{LabelScope, Type, work};

/// The last error, for ERRNUM, ERRLINE and ERRPRG.
#[derive(Clone, Copy, Default)]
pub struct LastError {
    pub number: i32,
    pub line: i32,
    pub slot: i32,
}

pub const BUILTINS: &[Builtin] = &[
    Builtin::variable("FREEMEM", "Bytes free for strings and arrays.", |_, call| {
        call.give(call.heap.free_bytes() as i32)
    }),
    Builtin::variable("VERSION", "The version of SmileBASIC: &H03060000.", |_, call| {
        call.give(0x0306_0000)
    }),
    Builtin::variable("HARDWARE", "1, which stands for a New 3DS.", |_, call| call.give(1)),
    Builtin::variable(
        "EXTFEATURE",
        "1: PCM streaming and signal processing are present.",
        |_, call| call.give(1),
    ),
    Builtin::variable(
        "RESULT",
        "How the last dialog or file command went: 1 well, 0 badly, -1 cancelled.",
        |hw, call| call.give(hw.result),
    ),
    Builtin::variable("CALLIDX", "The sprite or layer whose callback is running.", |hw, call| {
        call.give(hw.callback_index)
    }),
    Builtin::variable("ERRNUM", "The number of the last error.", |hw, call| {
        call.give(hw.last_error.number)
    }),
    Builtin::variable("ERRLINE", "The line of the last error.", |hw, call| {
        call.give(hw.last_error.line)
    }),
    Builtin::variable("ERRPRG", "The slot of the last error.", |hw, call| {
        call.give(hw.last_error.slot)
    }),
    Builtin::new(
        "CHKLABEL(label$[,outside])",
        "Whether a label exists. In a DEF, those outside it count only if outside is not 0.",
        |_, call| {
            call.text(0)?;
            let looks_outside = call.int_or(1, 0)? != 0;
            let scope =
                if looks_outside { LabelScope::OwnRoutineOrMain } else { LabelScope::OwnRoutine };
            let exists = call.label_exists(0, scope)?;
            call.give(exists)
        },
    )
    .returns(Type::Int),
    Builtin::new(
        "CHKCALL(name$)",
        "Whether CALL would find a DEF or builtin of that name.",
        |_, call| {
            let exists = call.routine_exists(0)?;
            call.give(exists)
        },
    )
    .returns(Type::Int),
    Builtin::new(
        "CHKVAR(name$)",
        "Whether VAR() would find a variable of that name.",
        |_, call| {
            let exists = call.variable_exists(0)?;
            call.give(exists)
        },
    )
    .returns(Type::Int),
    Builtin::new(
        "BACKTRACE",
        "Prints slot:line for this place and for each pending call.",
        |hw, call| {
            for place in call.call_stack() {
                call.charge(150);
                hw.print_line(call, &format!("{}:{}", place.slot, place.slot_line()));
            }
            Ok(())
        },
    ),
    Builtin::new(
        "CLIPBOARD s$ | CLIPBOARD()",
        "Sets or gives the machine's own clipboard, which is not the desktop's.",
        |hw, call| {
            if call.count() == 0 {
                return call.give_text(&hw.clipboard);
            }
            hw.clipboard = call.text(0)?.into();
            call.charge(32 + work::for_text(hw.clipboard.len()));
            Ok(())
        },
    )
    .returns(Type::Text),
    Builtin::new(
        "DLCOPEN name$,...",
        "Does nothing: there are no add-ons to unlock.",
        |_, call| {
            for index in 0..call.count() {
                call.text(index)?;
            }
            Ok(())
        },
    ),
];
