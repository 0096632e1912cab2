//! The names that an export gives to files whose own a 3DS cannot hold, or cannot tell apart.

use std::collections::BTreeSet;

use super::file_index::Listed;
use super::{FileName, Kind, Reference, Resource, Space, Store};

/// A DEF that does at run time what [`ShortNames::respelt`] does for a name that is written out.
const LOOKUP: &str = include_str!("short_names.prg");
const LOOKUP_NAME: &str = "SHORT_NAME$";

pub(super) struct ShortNames<'a> {
    pub store: &'a Store,
    pub project: &'a str,
    /// The files of the export.
    pub files: Vec<&'a Listed>,
}

/// What a file is called in an export.
pub(super) fn exported_name(listed: &Listed) -> Option<FileName> {
    Some(listed.long_name()?.for_3ds())
}

impl ShortNames<'_> {
    /// What a reference must become to find the same on a 3DS, if it must change.
    pub fn respelt(&self, reference: &Reference) -> Option<Reference> {
        let own = reference.clone().within(self.project);
        let file = match (self.store.twin_for(&own), self.store.find_own(&own)) {
            (Some(twin), _) => twin.for_3ds(),
            (None, Some(listed)) if own.path().is_long() => exported_name(&listed)?,
            (None, None) if own.file.is_long() => own.file.for_3ds(),
            _ => return None,
        };
        Some(Reference { project: None, file, ..own })
    }

    /// Whether computed names must go through the DEF. They must if a file gets a new name, and if
    /// there is a map, a sound or a tune, since the libraries try names for those that may be too long.
    pub fn needs_lookup(&self) -> bool {
        self.files.iter().any(|listed| {
            let has_twin =
                listed.stem.as_ref().is_some_and(|it| self.store.index().twin(it).is_some());
            listed.file_name().is_none() || listed.form.keeps_extension() || has_twin
        })
    }

    /// The text of the DEF, under the given name.
    pub fn lookup(&self, def_name: &str) -> String {
        let (mut twins, mut others) = (String::new(), String::new());
        for listed in &self.files {
            for (letter, reference) in references_to(listed) {
                let twin = self.store.twin_for(&reference);
                let found = twin.map_or_else(
                    || self.store.find_own(&reference),
                    |twin| self.store.index().find(twin).cloned(),
                );
                let short = exported_name(listed).filter(|short| *short != reference.file);
                let Some(short) = short.filter(|_| found.is_some_and(|it| it.path == listed.path))
                else {
                    continue;
                };
                let key = reference.file.name().replace('"', "\"+CHR$(34)+\"");
                let lines = if twin.is_some() { &mut twins } else { &mut others };
                *lines += &format!(
                    " IF KEY$==\"{letter}{key}\" THEN RETURN RESOURCE$+\"{}\"\n",
                    short.name()
                );
            }
        }
        let def = LOOKUP.replace(LOOKUP_NAME, def_name);
        def.replace("'OTHERS\n", &others).replacen("'TWINS\n", &twins, 1)
    }
}

/// Each reference that may find a file, with the letter that stands for its resource in the DEF.
fn references_to(listed: &Listed) -> Vec<(char, Reference)> {
    let resources: &[(char, Resource)] = match listed.kind.space() {
        Space::Text => &[('T', Resource::Text), ('P', Resource::Slot(0))],
        Space::Binary if listed.kind == Kind::Picture => {
            &[('D', Resource::Array), ('G', Resource::Page(0))]
        }
        Space::Binary => &[('D', Resource::Array)],
    };
    let names = BTreeSet::from_iter(listed.spellings());
    let mut references = Vec::new();
    for file in names {
        for &(letter, resource) in resources {
            let file = file.clone();
            references.push((letter, Reference { resource: Some(resource), project: None, file }));
        }
    }
    references
}
