//! Text as the content of a document. Its plain form is UTF-8, with the file's own line ends.

use super::document::Content;
use crate::basic::units;
use crate::cart::{File, Kind, container};
use crate::text::Buffer;

/// A file's text, unless it is no text.
pub fn decode_text(file: &[u8]) -> Option<String> {
    if container::identify(file).is_some() {
        return Some(String::from_utf16_lossy(&container::read(file).ok()?.text()));
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(file);
    (!is_damaged).then(|| text.into_owned())
}

impl Content for Buffer {
    fn revision(&self) -> u64 {
        Buffer::revision(self)
    }

    fn to_plain(&self) -> Vec<u8> {
        String::from(self.text()).into()
    }

    fn set_plain(&mut self, plain: &[u8]) {
        self.set_text(&String::from_utf8_lossy(plain));
    }

    fn decode(&self, file: &[u8]) -> Option<Vec<u8>> {
        decode_text(file).map(String::into_bytes)
    }

    /// The text keeps the form that its file had: a container, or the encoding that its mark gave.
    fn encode(&self, replaced: &[u8]) -> Vec<u8> {
        let text = String::from(self.text());
        let marked = || units(&format!("\u{FEFF}{text}")).into_iter();
        match replaced {
            [0xEF, 0xBB, 0xBF, ..] => format!("\u{FEFF}{text}").into(),
            [0xFF, 0xFE, ..] => marked().flat_map(u16::to_le_bytes).collect(),
            [0xFE, 0xFF, ..] => marked().flat_map(u16::to_be_bytes).collect(),
            _ if container::identify(replaced).is_some() => {
                let kind = container::read(replaced).map_or(Kind::Program, |file| file.kind);
                container::write(&File::from_text(kind, &units(&text)), &container::unsigned)
            }
            _ => text.into(),
        }
    }
}
