//! The preset instruments, effects and tunes, as text. An entry is parsed when first played.

use super::Tune;

/// In each text an entry is a line that starts with its number, and the indented lines after it.
/// Other lines that start in the first column are comments, and end the entry.
#[derive(Debug)]
pub struct SoundRom {
    pub instruments: &'static str,
    /// Numbered as kit * 100 + key.
    pub drums: &'static str,
    pub effects: &'static str,
    pub tunes: &'static str,
}

impl SoundRom {
    pub(super) fn tune(&self, number: u16) -> Tune {
        Tune::built_in(self.tune_text(number))
    }

    pub fn tune_text(&self, number: u16) -> &'static str {
        entry(self.tunes, number).unwrap_or_default().1
    }

    /// Empty for a drum kit, and for a number that has no entry of its own.
    pub fn instrument_name(&self, number: usize) -> &'static str {
        name(self.instruments, number)
    }

    /// The drum on a key of kit 0, 1 or 2. A kit that lacks one borrows the standard kit's.
    pub fn drum_name(&self, kit: usize, key: usize) -> &'static str {
        if key >= 100 || (kit == 2 && key >= 60) {
            return "";
        }
        let own = name(self.drums, kit * 100 + key);
        if own.is_empty() { name(self.drums, key) } else { own }
    }

    pub fn effect_name(&self, number: usize) -> &'static str {
        name(self.effects, number)
    }

    pub fn tune_name(&self, number: usize) -> &'static str {
        name(self.tunes, number)
    }
}

/// The heading up to any colon; empty if there is no such entry.
fn name(text: &str, number: usize) -> &str {
    let heading =
        u16::try_from(number).ok().and_then(|number| entry(text, number)).unwrap_or_default().0;
    heading.split(':').next().unwrap_or_default()
}

/// The rest of an entry's first line, and its body.
pub(super) fn entry(text: &str, number: u16) -> Option<(&str, &str)> {
    let label = format!("\n{number} ");
    let (heading, rest) = text.split_once(&label)?.1.split_once('\n')?;
    let body =
        rest.split_inclusive('\n').take_while(|line| line.starts_with(' ')).map(str::len).sum();
    Some((heading, &rest[..body]))
}
