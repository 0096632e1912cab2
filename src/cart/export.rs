//! From a cart's folder to the files that a 3DS holds.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

use super::container::{self, Signer};
use super::file_index::{Form, Listed};
use super::file_references::{Extent, FileReferences};
use super::file_uses::file_uses;
use super::limits::{MEGABYTE, PROJECT_BYTES, PROJECT_FILES};
use super::open::{find_entry, guess_entry};
use super::short_names::{ShortNames, exported_name};
use super::{
    File, FileName, Kind, Manifest, MissingFile, MissingFiles, Slot, Space, Store, include,
    respelling,
};

/// What an export writes.
pub struct Export {
    pub members: BTreeMap<FileName, File>,
    /// The path of each member whose own name a 3DS cannot hold.
    pub renamed: BTreeMap<FileName, String>,
    /// Whether it is a project, and not one file by itself.
    pub is_project: bool,
    /// Names by which a program finds a file in egao, but will not on a 3DS.
    pub unfound: Vec<FileName>,
    /// The files that a program loads, and that the cart neither has nor saves.
    pub missing: Vec<MissingFile>,
}

impl Export {
    /// A whole folder, less the files that no cart uses and those that are only included.
    pub fn of_folder(store: &Store, name: &str) -> Result<Export> {
        let manifest = store.manifest()?;
        let entry = match &manifest.entry {
            Some(entry) => Some(find_entry(store, entry)?),
            None => guess_entry(store, name).ok(),
        };
        let mut gatherer = Gatherer::new(store, manifest, entry);
        let all = store.index().all().iter().filter(|listed| listed.is_recognised);
        gatherer.add(all.cloned().chain(gatherer.slot_files()?).collect(), Extent::Folder)?;
        gatherer.drop_included();
        let is_project = gatherer.manifest.project.is_some();
        gatherer.finish(if is_project { Provenance::Project } else { Provenance::LooseFiles })
    }

    /// One program, with the files that it names.
    pub fn of_program(store: &Store, path: &str) -> Result<Export> {
        let manifest = store.manifest()?;
        let entry = Some(path.into());
        let mut gatherer = Gatherer::new(store, manifest, entry);
        let mut listed = store.describe(path)?;
        if listed.form == Form::Text {
            listed.kind = Kind::Program;
        }
        let mut wanted = gatherer.slot_files()?;
        wanted.push(listed);
        gatherer.add(wanted, Extent::Program)?;
        gatherer.finish(Provenance::LooseFiles)
    }

    /// The one file, if the export is not a project.
    pub fn single(&self) -> Option<(&FileName, &File)> {
        self.members.first_key_value().filter(|_| !self.is_project)
    }

    /// One container, or a packed project.
    pub fn to_bytes(&self, sign: Signer) -> Vec<u8> {
        match self.single() {
            Some((_, file)) => container::write(file, sign),
            None => container::pack(&self.members, sign),
        }
    }
}

pub fn check_size(files: usize, bytes: usize) -> Result<()> {
    ensure!(
        files <= PROJECT_FILES && container::packed_length(files, bytes) <= PROJECT_BYTES,
        "a project holds at most {PROJECT_FILES} files and {} MB",
        PROJECT_BYTES / MEGABYTE
    );
    Ok(())
}

/// Whether the files came from a 3DS's project, which an export must reproduce as it was.
#[derive(PartialEq)]
enum Provenance {
    Project,
    LooseFiles,
}

/// Collects the files of an export.
struct Gatherer<'a> {
    store: &'a Store,
    manifest: Manifest,
    entry: Option<String>,
    /// The current project's name, in upper case.
    project: String,
    /// By path.
    parts: BTreeMap<String, Part>,
    references: FileReferences,
}

/// A file of the folder, as it is exported.
struct Part {
    listed: Listed,
    file: File,
    /// The paths of the files that were flattened into it.
    includes: Vec<String>,
}

impl<'a> Gatherer<'a> {
    fn new(store: &'a Store, manifest: Manifest, entry: Option<String>) -> Self {
        let project = manifest.project.as_deref().unwrap_or("").to_ascii_uppercase();
        let references = FileReferences::default();
        Self { store, manifest, entry, project, parts: BTreeMap::new(), references }
    }

    /// The files that `cart.toml` puts in the other slots.
    fn slot_files(&self) -> Result<Vec<Listed>> {
        let names = self.manifest.slots.values();
        names.map(|name| self.store.describe(&find_entry(self.store, name)?)).collect()
    }

    /// Adds files, then those that they name.
    fn add(&mut self, mut waiting: Vec<Listed>, extent: Extent) -> Result<()> {
        let mut bytes = 0;
        while !waiting.is_empty() {
            for listed in waiting {
                let part = self.read(listed)?;
                bytes += part.file.payload.len();
                check_size(0, bytes)?;
                if self.is_program(&part.listed) {
                    self.references.read_program(&part.file.text());
                } else if part.listed.form == Form::Map {
                    self.references.read_map(&part.file);
                }
                self.parts.insert(part.listed.path.clone(), part);
            }
            waiting = self.references.files(self.store, &self.project, extent);
            waiting.retain(|listed| !self.parts.contains_key(&listed.path));
        }
        Ok(())
    }

    fn is_program(&self, listed: &Listed) -> bool {
        listed.kind == Kind::Program || self.is_entry(&listed.path)
    }

    fn is_entry(&self, path: &str) -> bool {
        self.entry.as_deref() == Some(path)
    }

    /// Reads a file, and flattens a program's includes into it. A container's payload is never changed.
    fn read(&self, listed: Listed) -> Result<Part> {
        let file = File { kind: listed.kind, ..self.store.file(&listed.path)? };
        let mut part = Part { listed, file, includes: Vec::new() };
        let Listed { path, name, form, kind, .. } = &part.listed;
        if kind.space() == Space::Binary {
            let padding = self.manifest.padding.get(name);
            if let (Some(padding), Form::Png | Form::Csv) = (padding, form) {
                part.file = part.file.with_padding(padding);
            }
        } else if self.is_program(&part.listed) {
            let text = part.file.text();
            let source = include::expand(self.store, &Slot::new(name, path, &text), 0);
            let flattened = match source {
                _ if *form == Form::Container => None,
                Ok(source) => Some(source).filter(|source| source.files().len() > 1),
                Err(error) => bail!("{}: {}", error.location, error.cause),
            };
            if let Some(source) = flattened {
                ensure!(
                    source.text().len() <= Slot::CAPACITY,
                    "{path} with its includes is longer than the {} characters that a 3DS can hold",
                    Slot::CAPACITY
                );
                part.file = File::from_text(*kind, source.text());
                part.includes = source.files()[1..].iter().map(|it| it.name.clone()).collect();
            }
        }
        Ok(part)
    }

    /// Drops the files that are only ever included, since they have been flattened into others. A
    /// project that came from a 3DS keeps those whose names a 3DS can hold.
    fn drop_included(&mut self) {
        let included: BTreeSet<&String> = self.parts.values().flat_map(|it| &it.includes).collect();
        let is_whole = |part: &&Part| {
            self.is_entry(&part.listed.path) || !included.contains(&part.listed.path)
        };
        let wholes = self.parts.values().filter(is_whole);
        let mut dropped: BTreeSet<String> = wholes.flat_map(|it| it.includes.clone()).collect();
        for named in self.references.named_files(self.store, &self.project, Extent::Folder) {
            dropped.remove(&named.path);
        }
        dropped.retain(|path| !self.is_entry(path));
        let is_from_3ds = self.manifest.project.is_some();
        self.parts.retain(|path, part| {
            !dropped.contains(path) || is_from_3ds && part.listed.file_name().is_some()
        });
    }

    fn finish(mut self, origin: Provenance) -> Result<Export> {
        let missing = self.missing();
        self.respell_programs();
        let mut members = self.members()?;
        let mut unfound = BTreeSet::new();
        // A 3DS has no aliases, so `"GRP4:SHEET.PNG"` needs a file of that very name.
        for part in self.programs() {
            let mut references = FileReferences::default();
            references.read_program(&part.file.text());
            for reference in references.whole_names() {
                let reference = reference.clone().within(&self.project);
                let listed =
                    self.store.find_own(&reference).filter(|it| it.path != part.listed.path);
                let Some(named) = listed.and_then(|it| self.parts.get(&it.path)) else { continue };
                let name = reference.path();
                if origin == Provenance::LooseFiles && !name.is_long() {
                    members.entry(name).or_insert_with(|| named.file.clone());
                } else if !name.is_long() || part.listed.form == Form::Container {
                    unfound.insert(name);
                }
            }
        }
        unfound.retain(|name| !members.contains_key(name));
        let bytes: usize = members.values().map(|file| file.payload.len()).sum();
        ensure!(!members.is_empty(), "there is nothing in it to export");
        check_size(members.len(), bytes)?;
        let is_project = origin == Provenance::Project || members.len() > 1;
        let renamed = self.parts.values().filter(|part| part.listed.file_name().is_none());
        let renamed = renamed
            .filter_map(|part| Some((exported_name(&part.listed)?, part.listed.path.clone())));
        let unfound = Vec::from_iter(unfound);
        Ok(Export { members, renamed: renamed.collect(), is_project, unfound, missing })
    }

    fn programs(&self) -> impl Iterator<Item = &Part> {
        self.parts.values().filter(|part| self.is_program(&part.listed))
    }

    fn respell_programs(&mut self) {
        let files = self.parts.values().map(|part| &part.listed).collect();
        let names = ShortNames { store: self.store, project: &self.project, files };
        let plain = self.programs().filter(|part| part.listed.form != Form::Container);
        let respelt: Vec<(String, Vec<u16>)> = plain
            .filter_map(|part| {
                Some((part.listed.path.clone(), respelling::for_3ds(&part.file.text(), &names)?))
            })
            .collect();
        for (path, text) in respelt {
            self.parts
                .entry(path)
                .and_modify(|part| part.file = File::from_text(part.file.kind, &text));
        }
    }

    fn missing(&self) -> Vec<MissingFile> {
        let uses = self.programs().flat_map(|part| file_uses(&part.file.text())).collect();
        MissingFiles::new(self.store, uses).foreseen_once(&self.project)
    }

    /// People start a program by its name, so only other files get new ones.
    fn members(&self) -> Result<BTreeMap<FileName, File>> {
        let (mut named, mut misnamed) = (BTreeMap::new(), Vec::new());
        for (path, part) in &self.parts {
            let listed = &part.listed;
            let name =
                if self.is_program(listed) { listed.file_name() } else { exported_name(listed) };
            let Some(name) = name else {
                misnamed.push(&**path);
                continue;
            };
            if let Some(other) = named.insert(name.clone(), part) {
                bail!("{} and {path} would both be {name}: rename or move one", other.listed.path);
            }
        }
        ensure!(
            misnamed.is_empty(),
            "a 3DS cannot hold the name of {}: {}",
            misnamed.join(", "),
            FileName::RULE
        );
        Ok(named.into_iter().map(|(name, part)| (name, part.file.clone())).collect())
    }
}
