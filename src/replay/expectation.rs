//! Looking at a machine on behalf of a replay's line.

use crate::basic::lexer::{self, TokenKind};
use crate::basic::units;
use crate::chips::console::Console;
use crate::machine::Machine;
use crate::{builtins, spelling};

/// Looks in the text screens. The error is what they say instead.
pub fn find_text(machine: &Machine, wanted: &str) -> Result<(), String> {
    let consoles = machine.hardware.video.shown_screens().iter().map(|screen| &screen.console);
    let texts: Vec<String> = consoles.clone().map(Console::text).collect();
    let is_found = texts.iter().any(|text| text.contains(wanted))
        || consoles.map(as_one_row).any(|text| text.contains(wanted));
    if is_found { Ok(()) } else { Err(texts.join("\n")) }
}

/// The console's rows joined end to end, so that text which wrapped at the edge is whole again.
fn as_one_row(console: &Console) -> String {
    let cells = (0..console.rows()).flat_map(|y| console.row(y));
    String::from_utf16_lossy(&cells.map(|cell| cell.code).collect::<Vec<_>>()).replace('\0', " ")
}

/// The value of each variable, element and call that is written in an expression.
pub fn values(machine: &Machine, expression: &str) -> Vec<(String, String)> {
    const MOST: usize = 16;
    let text = units(expression);
    let tokens: Vec<_> = lexer::tokens(&text).collect();
    let mut values: Vec<(String, String)> = Vec::new();
    for (index, name) in
        tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Name)
    {
        // The name is taken with the brackets that follow it.
        let mut end = name.end;
        let mut depth = 0;
        for token in &tokens[index + 1..] {
            match char::from_u32(text[token.start].into()) {
                Some('(' | '[') => depth += 1,
                _ if depth == 0 => break,
                Some(')' | ']') => depth -= 1,
                _ => {}
            }
            end = token.end;
        }
        let part = String::from_utf16_lossy(&text[name.start..end]);
        if values.len() < MOST
            && !values.iter().any(|(known, _)| known.eq_ignore_ascii_case(&part))
            && let Ok(value) = machine.evaluate(&part)
        {
            values.push((part, value.text));
        }
    }
    values
}

/// The new variable that a statement starts by assigning, and the global that it may be a slip for.
pub fn misspelt_target(machine: &Machine, statement: &str) -> Option<(String, String)> {
    /// Short names are all alike.
    const SHORTEST: usize = 4;
    let text = units(statement);
    let mut tokens = lexer::tokens(&text);
    let target = tokens.next().filter(|token| token.kind == TokenKind::Name)?;
    tokens.next().filter(|token| token.kind == TokenKind::Mark(b'='))?;
    let name = String::from_utf16_lossy(&text[target.start..target.end]).to_uppercase();
    let globals = &machine.vm.program(machine.vm.running_slot())?.globals.by_name;
    let is_known =
        globals.contains_key(name.as_str()) || builtins::table().catalog.entry(&name).is_some();
    if is_known || name.len() < SHORTEST {
        return None;
    }
    let meant = spelling::nearest(&name, globals.keys().map(|name| &**name)).first()?.to_string();
    Some((name, meant))
}
