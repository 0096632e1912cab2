//! Which saved files the programs of a folder could be asking for.

use crate::cart::{FileName, Kind, Store};

/// The text of every program of a folder, in capitals.
pub struct Mentions(String);

impl Mentions {
    pub fn in_programs_of(files: &Store) -> Self {
        let programs = files.index().all().iter().filter(|listed| listed.kind == Kind::Program);
        let texts = programs.filter_map(|listed| files.file(&listed.path).ok());
        Self(texts.map(|file| String::from_utf16_lossy(&file.text()).to_uppercase()).collect())
    }

    pub fn has_programs(&self) -> bool {
        !self.0.is_empty()
    }

    /// Whether a string starts to spell the name, as `"TXT:SLOT"+STR$(N)` does for `SLOT2`.
    pub fn has(&self, name: &FileName) -> bool {
        let name = name.name();
        let stem = name.find(|c: char| c.is_ascii_digit()).filter(|&at| at > 0);
        let stem = &name[..stem.unwrap_or(name.len())];
        ["\"", "TXT:", "DAT:", "GRPF:", "0:", "1:", "2:", "3:", "4:", "5:"]
            .iter()
            .any(|before| self.0.contains(&format!("{before}{stem}")))
    }
}
