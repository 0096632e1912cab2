//! Collects `{NAME=mml}` and substitutes `{NAME}`, remembering where each character came from.

use super::{MAX_LENGTH, MmlError};
use std::collections::BTreeMap;
use std::ops::Range;

const OPEN: u16 = b'{' as u16;
const CLOSE: u16 = b'}' as u16;
const MAX_DEPTH: usize = 64;

/// One character of expanded MML: upper-case ASCII, or 0 for any other.
#[derive(Clone, Copy)]
pub struct Letter {
    pub byte: u8,
    pub position: u32,
}

/// The text without its macros, and how many characters were read to make it.
pub fn expand(text: &[u16]) -> Result<(Vec<Letter>, usize), MmlError> {
    let mut expander = Expander { text, ..Expander::default() };
    if text.len() > MAX_LENGTH {
        return Err(expander.too_long(MAX_LENGTH));
    }
    for stretch in expander.collect_definitions()? {
        expander.copy(stretch)?;
    }
    Ok((expander.letters, expander.read))
}

/// One stretch of a text, which must hold no definition, with the text's macros substituted.
pub fn expand_stretch(text: &[u16], stretch: Range<usize>) -> Result<String, MmlError> {
    let mut expander = Expander { text, ..Expander::default() };
    expander.collect_definitions()?;
    expander.copy(stretch)?;
    Ok(expander.letters.iter().map(|letter| char::from(letter.byte)).collect())
}

#[derive(Default)]
struct Expander<'a> {
    text: &'a [u16],
    bodies: BTreeMap<&'a [u16], Range<usize>>,
    in_use: Vec<&'a [u16]>,
    letters: Vec<Letter>,
    read: usize,
}

impl<'a> Expander<'a> {
    /// Returns the stretches of text between the definitions.
    fn collect_definitions(&mut self) -> Result<Vec<Range<usize>>, MmlError> {
        let mut stretches = Vec::new();
        let mut start = 0;
        let mut at = 0;
        while at < self.text.len() {
            if self.text[at] == OPEN {
                let (name, after) = self.name(at)?;
                if self.text.get(after) == Some(&u16::from(b'=')) {
                    let close = self.closing_brace(at)?;
                    if self.bodies.insert(name, after + 1..close).is_some() {
                        return Err(self.macro_fault(at, name, "is defined twice"));
                    }
                    stretches.push(start..at);
                    start = close + 1;
                    at = close;
                }
            }
            at += 1;
        }
        stretches.push(start..self.text.len());
        Ok(stretches)
    }

    fn copy(&mut self, stretch: Range<usize>) -> Result<(), MmlError> {
        let mut at = stretch.start;
        while at < stretch.end {
            let next = if self.text[at] == OPEN { self.substitute(at)? } else { self.keep(at)? };
            self.read += next - at;
            if self.read > MAX_LENGTH {
                return Err(self.too_long(at));
            }
            at = next;
        }
        Ok(())
    }

    fn keep(&mut self, at: usize) -> Result<usize, MmlError> {
        let byte =
            u8::try_from(self.text[at]).ok().filter(u8::is_ascii).unwrap_or(0).to_ascii_uppercase();
        if byte == b':' && !self.in_use.is_empty() {
            return Err(self.fault(at, "a macro cannot change channel".into()));
        }
        self.letters.push(Letter { byte, position: at as u32 });
        Ok(at + 1)
    }

    fn substitute(&mut self, open: usize) -> Result<usize, MmlError> {
        let (name, after) = self.name(open)?;
        if self.text.get(after) != Some(&CLOSE) {
            return Err(self.fault(after, "expected } after the macro's name".into()));
        }
        let Some(body) = self.bodies.get(name).cloned() else {
            return Err(self.macro_fault(open, name, "is not defined"));
        };
        if self.in_use.contains(&name) {
            return Err(self.macro_fault(open, name, "uses itself"));
        }
        if self.in_use.len() == MAX_DEPTH {
            return Err(self.fault(open, format!("macros nest more than {MAX_DEPTH} deep")));
        }
        self.in_use.push(name);
        self.copy(body)?;
        self.in_use.pop();
        Ok(after + 1)
    }

    /// The name that follows a `{`, and the position after it.
    fn name(&self, open: usize) -> Result<(&'a [u16], usize), MmlError> {
        let rest = &self.text[open + 1..];
        let in_name = |unit: &&u16| {
            u8::try_from(**unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        match rest.iter().take_while(in_name).count() {
            0 => Err(self.fault(open, "expected a macro's name after {".into())),
            length => Ok((&rest[..length], open + 1 + length)),
        }
    }

    fn closing_brace(&self, open: usize) -> Result<usize, MmlError> {
        let mut depth = 0;
        for at in open..self.text.len() {
            depth += i32::from(self.text[at] == OPEN) - i32::from(self.text[at] == CLOSE);
            if depth == 0 {
                return Ok(at);
            }
        }
        Err(self.fault(open, "{ has no matching }".into()))
    }

    fn too_long(&self, position: usize) -> MmlError {
        self.fault(position, format!("more than {MAX_LENGTH} characters, with macros expanded"))
    }

    fn macro_fault(&self, position: usize, name: &[u16], what: &str) -> MmlError {
        let name = String::from_utf16_lossy(&name[..name.len().min(32)]);
        self.fault(position, format!("macro {name} {what}"))
    }

    fn fault(&self, position: usize, reason: String) -> MmlError {
        MmlError { position, reason, expanded_length: self.read }
    }
}
