//! One file in the editor: its buffer, and how that stands to the file on disk.

use ropey::Rope;

use super::buffer::Buffer;
use crate::basic::units;
use crate::cart::{File, Kind, container};

/// Text that was never saved, and a fingerprint of the saved text that it grew from.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub text: String,
    pub base: u64,
}

pub fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// A file's text with its own line ends, unless it is no text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    if container::identify(bytes).is_some() {
        return Some(String::from_utf16_lossy(&container::read(bytes).ok()?.text()));
    }
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    (!is_damaged).then(|| text.into_owned())
}

/// The text in the form that a file had before: a container, or the encoding that its mark gave.
pub fn encode(text: &str, before: &[u8]) -> Vec<u8> {
    let marked = || units(&format!("\u{FEFF}{text}")).into_iter();
    match before {
        [0xEF, 0xBB, 0xBF, ..] => format!("\u{FEFF}{text}").into(),
        [0xFF, 0xFE, ..] => marked().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked().flat_map(u16::to_be_bytes).collect(),
        _ if container::identify(before).is_some() => {
            let kind = container::read(before).map_or(Kind::Program, |file| file.kind);
            container::write(&File::from_text(kind, &units(text)), &container::unsigned)
        }
        _ => text.into(),
    }
}

pub struct Document {
    pub name: String,
    pub buffer: Buffer,
    /// The first line and column that show.
    pub top: usize,
    pub left: usize,
    /// The file, as last read or written.
    saved: Rope,
    saved_print: u64,
    /// The fingerprint of the file when the buffer last agreed with it.
    base: u64,
    /// The buffer's revision when its draft was last put somewhere safe.
    kept_revision: Option<u64>,
    /// Its revision when a draft was restored into it.
    restored_revision: Option<u64>,
}

impl Document {
    pub fn new(name: &str, text: &str) -> Self {
        let (buffer, print) = (Buffer::new(text), fingerprint(text));
        Self {
            name: name.to_owned(),
            saved: buffer.text().clone(),
            kept_revision: Some(buffer.revision()),
            restored_revision: None,
            buffer,
            top: 0,
            left: 0,
            saved_print: print,
            base: print,
        }
    }

    pub fn is_modified(&self) -> bool {
        // The title asks in every frame, and mostly they are one and the same rope.
        !self.buffer.text().is_instance(&self.saved) && *self.buffer.text() != self.saved
    }

    /// Whether it has been modified in this window, and does not just offer an earlier one's text.
    pub fn is_edited(&self) -> bool {
        self.is_modified() && self.restored_revision != Some(self.buffer.revision())
    }

    /// Whether both the buffer and the file have changed since they last agreed.
    pub fn has_conflict(&self) -> bool {
        self.base != self.saved_print && self.is_modified()
    }

    pub fn draft(&self) -> Draft {
        Draft { text: self.buffer.text().into(), base: self.base }
    }

    /// Undo goes back from a restored draft to the file's text.
    pub fn restore(&mut self, draft: &Draft) {
        self.buffer.set_text(&draft.text);
        self.restored_revision = Some(self.buffer.revision());
        if self.is_modified() {
            self.base = draft.base;
        }
    }

    /// The file now holds this text. The buffer follows unless it has changes of its own.
    pub fn file_changed(&mut self, text: &str) {
        let follows = !self.is_modified();
        (self.saved, self.saved_print) = (Rope::from_str(text), fingerprint(text));
        if follows || !self.is_modified() {
            self.revert();
        }
    }

    /// Takes the file's text, as a step that can be undone.
    pub fn revert(&mut self) {
        if self.is_modified() {
            self.buffer.set_text(&self.saved.to_string());
        }
        (self.saved, self.base) = (self.buffer.text().clone(), self.saved_print);
        self.kept_revision = None;
    }

    /// True once after each change that the recovery copy has to follow.
    pub fn take_unkept(&mut self) -> bool {
        self.kept_revision.replace(self.buffer.revision()) != Some(self.buffer.revision())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_buffer_follows_the_file_until_it_has_changes_of_its_own() {
        let mut document = Document::new("a.prg", "A=1");
        document.file_changed("A=2");
        assert_eq!(document.draft(), Draft { text: "A=2".into(), base: fingerprint("A=2") });
        document.buffer.insert("'");
        document.file_changed("A=3");
        assert!(document.has_conflict());
        assert_eq!(document.draft(), Draft { text: "'A=2".into(), base: fingerprint("A=2") });
        document.revert();
        assert!(!document.has_conflict() && !document.is_modified());
        document.buffer.undo();
        assert_eq!(document.buffer.text(), "'A=2");
    }
}
