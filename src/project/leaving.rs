//! Makes sure that nothing exists only in memory when a window closes or opens another cart.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::document::Document;
use super::{Project, ProjectEvent};
use crate::cart::{File, FileName, Space, container};

/// Asking to leave again within this many polls of a refusal is taken as insisting.
const INSISTING_WITHIN: u64 = 1200;

/// When leaving was last refused.
pub struct Refusal {
    polls: u64,
    revision: u64,
}

/// A document or a save that could not be stored. It displays whole, between two marks.
#[derive(Debug)]
pub struct Unstored {
    /// Its name.
    pub name: String,
    contents: String,
}

impl fmt::Display for Unstored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, contents } = self;
        write!(f, "----- {name} -----\n{contents}\n----- end of {name} -----")
    }
}

impl Project {
    /// Tries every write that has failed once more. Returns whether the project may be left: if
    /// one still fails, the user is told, and must ask again.
    pub(crate) fn prepare_to_leave(&mut self) -> bool {
        let Some(error) = self.retry_failed_writes() else { return true };
        let revision = self.revision();
        let is_insisting = self.refusal.as_ref().is_some_and(|refusal| {
            refusal.revision == revision && self.polls <= refusal.polls + INSISTING_WITHIN
        });
        if !is_insisting {
            self.refusal = Some(Refusal { polls: self.polls, revision });
            self.events.push(ProjectEvent::NotLeft(error));
        }
        is_insisting
    }

    /// Whatever cannot be stored even now goes to the log, which is the last place that there is.
    pub(crate) fn leave(&mut self) {
        let failure = self.retry_failed_writes();
        self.update_record_if_stale();
        if failure.is_none() {
            return;
        }
        let had_pending = self.flusher.has_pending();
        if self.flusher.flush_to_layer(self.platform.elapsed()).is_ok() && had_pending {
            self.events.push(ProjectEvent::SavesDiverted);
        }
        self.report_flush();

        let unsafe_documents = self.documents.iter().filter(|document| !document.is_safe());
        let mut lost: Vec<_> = unsafe_documents.map(document_as_text).collect();
        lost.extend(self.flusher.unstored());
        self.has_lost_work = !lost.is_empty();
        self.events.extend(lost.into_iter().map(ProjectEvent::Unstored));
    }

    fn retry_failed_writes(&mut self) -> Option<anyhow::Error> {
        let saved = self.save_where(Document::has_failed_to_save);
        let autosaved = self.write_recovery_copies();
        self.write_pending_saves();
        let flushed = self.save_failure.as_ref().map(|error| anyhow::anyhow!("{error:#}"));
        saved.err().or(autosaved.err()).or(flushed)
    }
}

fn document_as_text(document: &Document) -> Unstored {
    let plain = document.content.to_plain();
    let contents = match String::from_utf8(plain) {
        Ok(text) => text.replace("\r\n", "\n"),
        Err(error) => in_base64(error.as_bytes()),
    };
    Unstored { name: document.name.clone(), contents }
}

impl Unstored {
    pub(super) fn save(name: &FileName, file: &Option<File>) -> Unstored {
        let contents = match file {
            Some(file) if name.space == Space::Text => String::from_utf16_lossy(&file.text()),
            Some(file) => in_base64(&container::write(file, &container::unsigned)),
            None => "(deleted)".into(),
        };
        Unstored { name: name.to_string(), contents }
    }
}

fn in_base64(bytes: &[u8]) -> String {
    format!("(base64) {}", BASE64_STANDARD.encode(bytes))
}
