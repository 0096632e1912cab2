//! The files that some programs may load, as far as their text tells.

use std::collections::{BTreeMap, BTreeSet};

use super::file_index::{Form, Listed};
use super::file_uses::{ComputedName, FileUse, file_uses, is_open_ended, string_at, uses_among};
use super::{File, FileName, Kind, Reference, Resource, Space, Store, folder, tiled};
use crate::basic::lexer::{TokenKind, tokens};
use crate::basic::tree::Operator;

/// How many subfolders are searched under each one that a program mentions.
const MOST_SUBFOLDERS: usize = 1024;

/// How much of a folder is a cart's own.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of it, so a name that a program computes may find any file.
    Folder,
    /// Only what the program names: it may lie among anything.
    Program,
}

/// What the programs and maps that have been read say of files. All names are in upper case.
#[derive(Default)]
pub(super) struct FileReferences {
    /// The strings that have a resource, such as `"GRP4:SHEET"`, or that a command looks for.
    whole: Vec<Reference>,
    /// The same, where a program adds to them, as in `"DAT:MAP"+STR$(N)`.
    starts: BTreeSet<FileName>,
    computed: BTreeSet<ComputedName>,
    /// The names that bundled libraries compute, from what a program passes to them.
    computed_by_libraries: BTreeSet<ComputedName>,
    /// Every string, less any resource. Any of them may end up in a computed name.
    strings: BTreeMap<String, Continuation>,
    /// What formats have between and after their fields, such as the `L` of `"W%DL%D"`.
    format_pieces: BTreeSet<String>,
    /// The starts of the names of pictures that a program computes. One may be empty.
    picture_starts: BTreeSet<String>,
}

/// Whether a string is the start of a longer one, from least to most sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Continuation {
    None,
    AddedTo,
    /// It was the part of a format before its `%`.
    Formatted,
}

impl FileReferences {
    pub fn read_program(&mut self, program: &[u16]) {
        let tokens = Vec::from_iter(tokens(program));
        let uses = uses_among(program, &tokens);
        self.computed.extend(uses.iter().flat_map(FileUse::computed_names));
        if is_open_ended(program, &tokens) {
            let any_name = |space| ComputedName { space, ending: String::new() };
            self.computed.extend([Space::Text, Space::Binary].map(any_name));
        }
        let use_at: BTreeMap<usize, &FileUse> = uses.iter().map(|it| (it.offset, it)).collect();
        for (index, token) in tokens.iter().enumerate().filter(|(_, it)| it.kind == TokenKind::Text)
        {
            let next = tokens.get(index + 1).map(|next| next.kind);
            let is_added_to = next == Some(TokenKind::Operator(Operator::Add));
            let is_read = use_at.get(&token.start).map(|it| it.command.reads());
            self.read_string(&string_at(program, token), is_added_to, is_read);
        }
    }

    pub fn read_library(&mut self, library: &[u16]) {
        self.computed_by_libraries
            .extend(file_uses(library).iter().flat_map(FileUse::computed_names));
    }

    /// A map's properties often name the next map, or a tune.
    pub fn read_map(&mut self, map: &File) {
        for text in tiled::texts(map) {
            self.read_string(&text.to_ascii_uppercase(), false, Some(false));
        }
    }

    /// `is_read` says whether a command looks for a file by this string. If it is `None`, a string
    /// with a resource is taken to be looked for.
    fn read_string(&mut self, string: &str, is_added_to: bool, is_read: Option<bool>) {
        let resource = Resource::split(string).ok().and_then(|(resource, _)| resource);
        let name = string.rsplit(':').next().unwrap_or_default().replace('\\', "/");
        let start = name.split('%').next().unwrap_or_default();
        let start = start.strip_prefix("./").unwrap_or(start);
        let continuation = match is_added_to {
            _ if name.contains('%') => Continuation::Formatted,
            true => Continuation::AddedTo,
            false => Continuation::None,
        };
        let known = self.strings.entry(start.into()).or_insert(continuation);
        *known = continuation.max(*known);
        let fields = name.split('%').skip(1);
        let pieces = fields.filter_map(|it| it.split_once(|c: char| c.is_ascii_alphabetic()));
        self.format_pieces.extend(pieces.map(|(_, piece)| piece.to_owned()));

        let is_picture = matches!(resource, Some(Resource::Page(_) | Resource::Font));
        if (continuation != Continuation::None || name.is_empty())
            && (is_picture || resource == Some(Resource::Array) && !start.is_empty())
        {
            self.picture_starts.insert(start.into());
        }
        if !is_read.unwrap_or(resource.is_some()) {
            return;
        }
        if continuation != Continuation::None {
            let space = resource.unwrap_or(Resource::Text).space();
            self.starts.extend(FileName::long(space, start));
        }
        self.whole.extend(Reference::parse(string));
    }

    pub fn whole_names(&self) -> &[Reference] {
        &self.whole
    }

    /// Whether a picture is one whose name a program may compute, as with `"GRP0:"+N$`.
    pub fn may_compute_picture(&self, listed: &Listed) -> bool {
        listed.kind == Kind::Picture
            && starts_of(&listed.name).chain([""]).any(|start| self.picture_starts.contains(start))
    }

    /// The files that a string with a resource, or a command, names or starts the name of. In
    /// subfolders it finds only those that are named in full.
    pub fn named_files(&self, store: &Store, project: &str, extent: Extent) -> Vec<Listed> {
        let index = store.index();
        let mut files =
            Vec::from_iter(index.findable().filter(|it| self.starts_name_of(it, extent)).cloned());
        for reference in &self.whole {
            let reference = reference.clone().within(project);
            let twin = index.twin(&reference.file).filter(|_| reference.project.is_none());
            files.extend(twin.and_then(|twin| index.find(twin)).cloned());
            files.extend(store.find_own(&reference));
        }
        files
    }

    /// All the files that the programs may load, in the order of their paths.
    pub fn files(&self, store: &Store, project: &str, extent: Extent) -> Vec<Listed> {
        let mut files = self.named_files(store, project, extent);
        let computed = store.index().findable().filter(|listed| {
            // An earlier export has no ending, like a 3DS's text, but it does not load.
            let loads = || listed.form.keeps_extension() || store.file(&listed.path).is_ok();
            self.may_compute(listed) && self.suggests(listed, extent) && loads()
        });
        files.extend(computed.cloned());
        files.retain(|listed| listed.is_recognised || self.mentions_ending_of(listed));

        for subfolder in self.mentioned_subfolders(store) {
            let index = store.asset_index(&subfolder);
            let assets = index.findable().filter(|listed| {
                self.starts_name_of(listed, extent)
                    || self.may_compute(listed) && self.suggests_asset(store, listed, extent)
            });
            files.extend(assets.cloned());
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by(|one, other| one.path == other.path);
        files
    }

    fn mentioned_subfolders(&self, store: &Store) -> Vec<String> {
        let is_mentioned = |top: &String| {
            let top = top.to_ascii_uppercase();
            let next = self.strings.range(top.clone()..).next();
            next.is_some_and(|(string, _)| string.starts_with(&top))
                || self.strings.contains_key(top.trim_end_matches('/'))
        };
        let tops = folder::subfolders(store.folder(), "").into_iter().filter(is_mentioned);
        tops.flat_map(|top| store.subfolders(&top, MOST_SUBFOLDERS)).collect()
    }

    fn starts_name_of(&self, listed: &Listed, extent: Extent) -> bool {
        let space = listed.kind.space();
        let is_start =
            |start| FileName::long(space, start).is_some_and(|it| self.starts.contains(&it));
        starts_of(&listed.name)
            .any(|start| is_start(start) && self.may_finish(start, listed, extent))
    }

    /// Whether a program that has the start of a file's name may add the rest. A lone program may lie
    /// among somebody's notes, and `"TXT:S"+N$` is no reason to publish `secret.txt`.
    fn may_finish(&self, start: &str, listed: &Listed, extent: Extent) -> bool {
        let may_be_notes =
            listed.kind.space() == Space::Text && !matches!(listed.form, Form::Map | Form::Tune);
        if extent == Extent::Folder || !may_be_notes || start.ends_with('/') {
            return true;
        }
        let mut names = listed.spellings();
        names.any(|name| name.name().strip_prefix(start).is_some_and(|rest| self.can_spell(rest)))
    }

    /// Whether a text is made of the programs' strings, numbers and punctuation.
    fn can_spell(&self, text: &str) -> bool {
        let is_piece = |piece: &str| {
            !piece.contains(char::is_alphabetic)
                || self.strings.contains_key(piece)
                || self.format_pieces.contains(piece)
        };
        let mut spelt_lengths = vec![0];
        for end in starts_of(text).map(str::len) {
            if spelt_lengths.iter().any(|&length| is_piece(&text[length..end])) {
                spelt_lengths.push(end);
            }
        }
        spelt_lengths.contains(&text.len())
    }

    /// Whether a command computes a name that could find the file.
    fn may_compute(&self, listed: &Listed) -> bool {
        self.computed.iter().chain(&self.computed_by_libraries).any(|name| name.may_find(listed))
    }

    /// Whether a file beside the program is likely to be one of those with computed names.
    fn suggests(&self, listed: &Listed, extent: Extent) -> bool {
        // Such as LICENSE, or somebody's notes.
        let has_no_ending = listed.form == Form::Text && !listed.path.contains(['.', '/']);
        // To include a library is no reason to publish every picture, table and recording.
        let is_open_to_any_name = matches!(listed.form, Form::Map | Form::Tune)
            || self.computed.iter().any(|name| name.may_find(listed));
        // A string that is merely added to may start the name of a map, a sound or a tune. For other
        // files that would match too much, so only the start of a format counts.
        let least = if listed.form.keeps_extension() {
            Continuation::AddedTo
        } else {
            Continuation::Formatted
        };
        let is_start = |start: &str| {
            self.strings.get(start).is_some_and(|&it| it >= least)
                && self.may_finish(start, listed, extent)
        };
        extent == Extent::Folder && is_open_to_any_name && !has_no_ending
            || self.has_string_for(listed)
            || starts_of(&listed.name).any(is_start)
    }

    /// The same for a file in a subfolder, which some string must lead into.
    fn suggests_asset(&self, store: &Store, listed: &Listed, extent: Extent) -> bool {
        let is_start = |start: &str| {
            let Some(&continuation) = self.strings.get(start) else { return false };
            if !start.contains('/') {
                return extent == Extent::Folder && listed.name[start.len()..].starts_with('/');
            }
            let whole = FileName::long(listed.kind.space(), start);
            let whole = whole.map(|file| Reference { resource: None, project: None, file });
            continuation != Continuation::None || whole.is_none_or(|it| !store.has(&it))
        };
        // As in `FOLDER$+"/"+NAME$`.
        let is_in_pieces = listed.names().any(|name| {
            let mut pieces = name.name().split('/');
            pieces.all(|piece| self.strings.contains_key(piece))
        });
        self.has_string_for(listed) || is_in_pieces || starts_of(&listed.name).any(is_start)
    }

    /// `"LEVEL"` is enough for LEVEL2, which a program may name as `"DAT:"+KIND$+STR$(N)`.
    fn has_string_for(&self, listed: &Listed) -> bool {
        listed.spellings().any(|name| {
            let unnumbered = name.name().trim_end_matches(|c: char| c.is_ascii_digit());
            self.strings.contains_key(name.name())
                || !unnumbered.is_empty() && self.strings.contains_key(unnumbered)
        })
    }

    /// A file such as `plan.md` is a document, unless the program has a string that ends in `.MD`.
    fn mentions_ending_of(&self, listed: &Listed) -> bool {
        let ending = listed.name.rfind('.').map_or("", |dot| &listed.name[dot..]);
        !listed.path.to_ascii_lowercase().ends_with(".bak")
            && self.strings.keys().any(|string| string.ends_with(ending))
    }
}

impl ComputedName {
    fn may_find(&self, listed: &Listed) -> bool {
        let mut names = listed.spellings();
        names.any(|name| name.space == self.space && name.name().ends_with(&self.ending))
    }
}

/// Each start of a name, from its first character to all of it.
fn starts_of(name: &str) -> impl Iterator<Item = &str> {
    name.char_indices().map(|(at, character)| &name[..at + character.len_utf8()])
}
