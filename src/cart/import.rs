//! From a 3DS's files to a folder that other tools can edit, losing nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;

use super::file_index::{Form, Listed, is_hidden};
use super::open::{guess_entry, is_valid_in_manifest};
use super::{Data, File, FileName, Kind, MANIFEST, Manifest, MemoryFolder, Space, Speed, Store};
use super::{container, include, plain};
use crate::basic::{CR, LF};

/// A file as a cart's folder holds it.
pub struct HostFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl HostFile {
    /// The plain form if that is exact, [padding](Data::padding) aside, and otherwise a container.
    pub fn new(name: &FileName, file: &File) -> HostFile {
        HostFile::plain(name, file).unwrap_or_else(|| HostFile::container(name, file))
    }

    /// The same, but with the path and form of the file that it replaces, if those can hold it.
    pub fn like(old: &Listed, name: &FileName, file: &File) -> HostFile {
        let bytes = match old.form {
            Form::Container => Some(container::write(file, &container::unsigned)),
            Form::Bare => Some(file.payload.to_vec()),
            Form::Png | Form::Csv | Form::Text | Form::Tune => plain::to_bytes(file),
            Form::Map | Form::Wav => None,
        };
        let same = bytes.map(|bytes| HostFile { path: old.path.clone(), bytes });
        same.filter(|same| same.holds(file)).unwrap_or_else(|| HostFile::new(name, file))
    }

    fn plain(name: &FileName, file: &File) -> Option<HostFile> {
        let path = format!("{}.{}", name.escaped().to_lowercase(), plain::extension(file.kind));
        let plain = HostFile { path, bytes: plain::to_bytes(file)? };
        let listed = plain.listed();
        let is_same_file = listed.kind == file.kind && listed.file_name().as_ref() == Some(name);
        (is_same_file && !is_hidden(&plain.path) && plain.holds(file)).then_some(plain)
    }

    fn container(name: &FileName, file: &File) -> HostFile {
        HostFile { path: name.on_card(), bytes: container::write(file, &container::unsigned) }
    }

    fn listed(&self) -> Listed {
        Listed::new(&self.path, &self.bytes)
    }

    fn holds(&self, file: &File) -> bool {
        self.listed().decode(&self.bytes).is_ok_and(|read| {
            read.kind.space() == file.kind.space()
                && read.with_padding(&padding(file)).payload == file.payload
        })
    }
}

/// A binary file's padding, or nothing if that is all zeros, as egao writes it.
fn padding(file: &File) -> Vec<u32> {
    let data = Data::of(file).ok().filter(|_| file.kind.space() == Space::Binary);
    let padding = data.map(|data| data.padding);
    padding.filter(|words| words.iter().any(|&word| word != 0)).unwrap_or_default()
}

/// What an import writes.
pub struct Import {
    /// The last of these is the manifest.
    pub files: Vec<HostFile>,
    /// The paths of those that stay containers, each with the reason.
    pub containers: Vec<(String, &'static str)>,
    /// The program that starts, if that is clear.
    pub entry: Option<String>,
    pub has_text: bool,
}

impl Import {
    /// `project` is the name of the project, unless the file came by itself.
    pub fn new(members: &BTreeMap<FileName, File>, project: Option<&str>) -> Result<Import> {
        let mut manifest = Manifest {
            speed: Some(Speed::New3ds),
            project: project.map(|name| if is_valid_in_manifest(name) { name } else { "" }.into()),
            ..Manifest::default()
        };
        let mut files = Vec::new();
        let mut rest = Vec::new();
        for (name, file) in members {
            let Some(plain) = HostFile::plain(name, file).filter(|_| !has_include(file)) else {
                rest.push((name, file));
                continue;
            };
            let padding = padding(file);
            if !padding.is_empty() {
                manifest.padding.insert(name.name().into(), padding);
            }
            files.push(plain);
        }

        let taken = BTreeSet::from_iter(files.iter().map(|file| file.path.to_ascii_uppercase()));
        let mut containers = Vec::new();
        for (name, file) in rest {
            let mut container = HostFile::container(name, file);
            // Where letter case is ignored, `TA.PRG` and `ta.prg` would be one file.
            if taken.contains(&container.path) || is_hidden(&container.path) {
                container.path = container.path.replace('.', "%2E");
            }
            containers.push((container.path.clone(), why_not_plain(file)));
            files.push(container);
        }

        let heads: MemoryFolder = (files.iter())
            .map(|file| (&file.path, file.bytes[..file.bytes.len().min(container::HEAD)].to_vec()))
            .collect();
        manifest.entry = guess_entry(&Store::new(Rc::new(heads)), project.unwrap_or("")).ok();
        files.push(HostFile { path: MANIFEST.into(), bytes: toml::to_string(&manifest)?.into() });
        let has_text = members.keys().any(|name| name.space == Space::Text);
        Ok(Import { files, containers, entry: manifest.entry, has_text })
    }
}

/// Whether a text has an `'#INCLUDE` line. A 3DS takes that for a comment, but an export of the
/// plain file would expand it.
fn has_include(file: &File) -> bool {
    let is_line_end = |&unit: &u16| matches!(unit, LF | CR);
    file.kind.space() == Space::Text
        && file.text().split(is_line_end).any(|line| include::included_name(line).is_some())
}

fn why_not_plain(file: &File) -> &'static str {
    match (file.kind, str::from_utf8(&file.payload), Data::of(file)) {
        (Kind::Array, _, Ok(data)) if data.sizes.len() != 2 => "a CSV has two dimensions",
        (Kind::Array, ..) => "a CSV cannot hold it exactly",
        (Kind::Picture, ..) => "a PNG cannot hold it exactly",
        (_, Err(_), _) => "it holds codes that UTF-8 cannot",
        (_, Ok(text), _) if text.contains("\r\n") => "it has CR before LF",
        _ if has_include(file) => "it has a comment that reads as an include",
        (Kind::Program, Ok(text), _) if !text.ends_with('\n') => "its last line has no line end",
        _ => "a plain file would read back differently",
    }
}
