//! How the inspector and the debugger arrange a program's globals.

use crate::basic::SLOTS;

/// The globals of each slot that has any, under a heading.
pub fn globals_by_slot<T>(
    globals_in: impl Fn(usize) -> Vec<T>,
    name_of: impl Fn(&T) -> &str,
) -> Vec<(String, Vec<T>)> {
    let mut sections = Vec::new();
    for slot in 0..SLOTS {
        let mut globals = globals_in(slot);
        // Libraries keep their own names out of the way with an underscore.
        globals.sort_by_key(|global| name_of(global).starts_with('_'));
        if !globals.is_empty() {
            let of_slot = if slot == 0 { String::new() } else { format!(" OF SLOT {slot}") };
            sections.push((format!("GLOBALS{of_slot}"), globals));
        }
    }
    sections
}
