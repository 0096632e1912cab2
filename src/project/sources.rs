//! Which of a folder's files hold code, and so must be spared by a save.

use std::collections::BTreeSet;

use super::CartHome;
use crate::cart::file_index::Listed;
use crate::cart::import::HostFile;
use crate::cart::{Cart, File, FileName, Kind, Store};

/// The files that a folder's carts are made of. An entry or an include need not be named as a program.
pub struct Sources {
    /// The program that starts or, if that is not clear, each one that has been started.
    entries: BTreeSet<String>,
    /// What any program includes, even from a subfolder or the bundled libraries.
    includes: BTreeSet<String>,
    /// All of those, the programs that have been started, and the files of the other slots.
    in_use: BTreeSet<String>,
}

impl Sources {
    /// `cart` is `None` if it is not clear which of the folder's programs starts.
    pub fn of(cart: Option<&Cart>, folder: &Store, home: &CartHome) -> Self {
        let records = [home.record.clone(), home.as_stored().record].into_iter().flatten();
        let started: BTreeSet<_> = records.flat_map(|record| record.programs.into_keys()).collect();
        let entries = cart.map_or(started.clone(), |cart| BTreeSet::from([cart.entry.clone()]));
        let slots = cart.into_iter().flat_map(|cart| cart.other_slots.values());
        let mut in_use = &started | &entries;
        in_use.extend(slots.map(|slot| slot.path.clone()));

        let folder = folder.aside_from_edits();
        let programs = folder.index().all().iter().filter(|it| it.kind == Kind::Program);
        let programs: BTreeSet<_> = programs.map(|it| &it.path).chain(&in_use).collect();
        let includes: BTreeSet<_> =
            programs.into_iter().flat_map(|path| folder.includes_of(path)).collect();
        in_use.extend(includes.iter().cloned());
        Self { entries, includes, in_use }
    }

    /// The path of the first of these files that is an include, or a program that has been started.
    pub fn in_use_among(&self, files: &[Listed]) -> Option<String> {
        files.iter().find(|it| self.in_use.contains(&it.path)).map(|it| it.path.clone())
    }

    /// The path of the first of these files that holds code.
    pub fn among(&self, files: &[Listed]) -> Option<String> {
        let program = files.iter().find(|it| it.kind == Kind::Program);
        program.map(|it| it.path.clone()).or_else(|| self.in_use_among(files))
    }

    /// The path of the code that a save would replace or hide, given the files that have its name.
    /// Only a program may replace a program, and nothing the one that starts.
    pub fn displaced_by(&self, name: &FileName, new: &File, old: &[Listed]) -> Option<String> {
        if let Some(entry) = old.iter().find(|it| self.entries.contains(&it.path)) {
            return Some(entry.path.clone());
        }
        match new.kind {
            Kind::Text if old.is_empty() => self.include_hidden_by(&HostFile::new(name, new)),
            Kind::Program => None,
            _ => self.among(old),
        }
    }

    /// An include is looked for in the folder itself first, under each name that a file has there.
    fn include_hidden_by(&self, new: &HostFile) -> Option<String> {
        let names: Vec<_> = Listed::new(&new.path, &new.bytes).names().collect();
        let is_hidden = |path: &&String| {
            let last_part = path.rsplit('/').next().unwrap_or_default();
            names.iter().any(|name| name.name().eq_ignore_ascii_case(last_part))
        };
        self.includes.iter().find(is_hidden).cloned()
    }
}
