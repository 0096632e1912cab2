//! The names by which a run has looked for files in vain.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::file_uses::{FileCommand, file_uses};
use super::files::Files;
use super::include;
use super::missing::{MissingFile, MissingFiles};
use super::name::Reference;
use super::store::Store;

/// How many names that found no file are remembered.
const MOST_MISSES: usize = 256;

/// A name that found no file. It serves only to inform people, and no program can tell of it.
#[derive(Clone, PartialEq)]
pub struct Miss {
    /// It does not name the current project.
    pub reference: Reference,
    /// The command that asked.
    pub command: FileCommand,
}

impl Files {
    pub fn note_miss(&mut self, reference: &Reference, command: FileCommand) {
        let miss = Miss { reference: reference.clone(), command };
        if self.misses.len() < MOST_MISSES && !self.misses.contains(&miss) {
            Rc::make_mut(&mut self.misses).push(miss);
        }
    }

    /// To notice changes, keep a clone and use `Rc::ptr_eq`.
    pub(super) fn misses(&self) -> &Rc<Vec<Miss>> {
        &self.misses
    }

    pub(super) fn failed_loads(&self) -> impl Iterator<Item = &Reference> {
        self.misses
            .iter()
            .filter(|miss| miss.command == FileCommand::Load)
            .map(|miss| &miss.reference)
    }

    /// Whether a file is still not there, and the cart has never saved or deleted it.
    fn is_awaited(&self, reference: &Reference) -> bool {
        let is_saved = [&**self.writes(), self.store().saves()]
            .iter()
            .any(|it| it.contains_key(&reference.file));
        !(self.store().has(reference) || reference.project.is_none() && is_saved)
    }

    /// The paths of the files that the run has missed, and that a later store of its folder has.
    pub fn found_in(&self, later: &Store) -> Vec<String> {
        let missed = self.misses.iter().map(|miss| &miss.reference);
        let awaited = missed.filter(|it| self.is_awaited(it));
        let paths: BTreeSet<String> = awaited.filter_map(|it| Some(later.find(it)?.path)).collect();
        paths.into_iter().collect()
    }

    /// Those of the files that LOAD has not found which are no saves, and for which `is_wanted` holds.
    pub fn missing_files(&self, is_wanted: impl Fn(&Reference) -> bool) -> Vec<MissingFile> {
        let awaited: Vec<&Reference> =
            self.failed_loads().filter(|it| is_wanted(it) && self.is_awaited(it)).collect();
        if awaited.is_empty() {
            return Vec::new();
        }
        let aside = self.store().aside();
        let sources = self.slots.iter().filter_map(|slot| include::expand(&aside, slot, 0).ok());
        let uses = sources.flat_map(|source| file_uses(source.text())).collect();
        let judge = MissingFiles::new(self.store(), uses);
        awaited.into_iter().filter_map(|reference| judge.judge(reference.clone())).collect()
    }
}
