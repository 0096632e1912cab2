//! The files of its folder that a cart can load, as far as its programs' text tells.

use std::collections::BTreeSet;

use super::file_index::Listed;
use super::file_references::{
    FileReference, computed_spaces, file_references, named_files, strings,
};
use super::open::read_program;
use super::{Cart, FileName, Space, Store, include};

/// How much of a folder is a cart's own.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of it, so a name that a program computes may find any file.
    Folder,
    /// Only what the program names: it may lie among anything.
    Program,
}

impl Cart {
    /// The paths of the programs that the slots start with, and of all that those can include or load.
    pub fn needed_files(&self, extent: Extent) -> BTreeSet<String> {
        let mut clues = Clues::default();
        let mut needed = BTreeSet::new();
        let mut waiting = vec![self.entry.clone()];
        waiting.extend(self.other_slots.values().map(|slot| slot.path.clone()));
        while !waiting.is_empty() {
            // Any text may be loaded into a slot, and so name more files.
            for path in waiting {
                clues.read(&self.store, &path);
                needed.insert(path);
            }
            let found = clues.files(&self.store, extent).into_iter().map(|it| it.path.clone());
            waiting = found.filter(|path| !needed.contains(path)).collect();
        }
        needed.extend(clues.includes);
        needed
    }
}

/// What the programs that have been read say of files.
#[derive(Default)]
struct Clues {
    includes: BTreeSet<String>,
    references: BTreeSet<FileReference>,
    computed_spaces: BTreeSet<Space>,
    /// Every string, less any `RESOURCE:`.
    strings: BTreeSet<String>,
}

impl Clues {
    fn read(&mut self, store: &Store, path: &str) {
        let Ok(program) = read_program(store, path) else { return };
        let source = include::expand(store, &program, 0);
        let text = source.as_ref().map_or_else(|_| program.text(), |it| it.text().to_vec());
        // A bundled library is in no folder.
        let included = source.iter().flat_map(|source| source.files());
        self.includes.extend(included.filter_map(|file| store.locate(&file.name)));
        self.references.extend(file_references(&text));
        self.computed_spaces.extend(computed_spaces(&text));
        let names =
            strings(&text).into_iter().filter_map(|it| it.rsplit(':').next().map(String::from));
        self.strings.extend(names);
    }

    fn files<'a>(&self, store: &'a Store, extent: Extent) -> Vec<&'a Listed> {
        let index = store.index();
        let mut files = named_files(index, &self.references);
        let mut possible = Vec::new();
        for &space in &self.computed_spaces {
            let in_space = index.all().iter().filter(|listed| listed.kind.space() == space);
            if extent == Extent::Folder {
                possible.extend(in_space);
            } else {
                possible.extend(in_space.filter(|listed| self.name_all_but_number_of(listed)));
                possible.extend(named_files(index, &self.strings_as_references(space)));
            }
        }
        let is_data = |listed: &&Listed| listed.is_recognised || self.mention_ending_of(listed);
        files.retain(is_data);
        // An earlier export has no ending, like a 3DS's text, but it does not load.
        files
            .extend(possible.into_iter().filter(is_data).filter(|it| store.file(&it.path).is_ok()));
        files.sort_by_key(|listed| &listed.path);
        files.dedup();
        files
    }

    /// Takes any string for a name, and one such as `"MAP%D"` for the start of a name.
    fn strings_as_references(&self, space: Space) -> BTreeSet<FileReference> {
        let reference = |string: &String| {
            let start = string.split('%').next()?;
            Some(FileReference { name: FileName::new(space, start)?, is_prefix: start != string })
        };
        self.strings.iter().filter_map(reference).collect()
    }

    /// `"LEVEL"` is enough for LEVEL2, which a program may name as `"DAT:"+KIND$+STR$(N)`.
    fn name_all_but_number_of(&self, listed: &Listed) -> bool {
        let stem = listed.name.trim_end_matches(|character: char| character.is_ascii_digit());
        !stem.is_empty() && self.strings.contains(stem)
    }

    /// A file such as `plan.md` is a document, unless the program has a string that ends in `.MD`.
    fn mention_ending_of(&self, listed: &Listed) -> bool {
        let ending = listed.name.rfind('.').map_or("", |dot| &listed.name[dot..]);
        !listed.path.to_ascii_lowercase().ends_with(".bak")
            && self.strings.iter().any(|string| string.ends_with(ending))
    }
}
