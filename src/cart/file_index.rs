//! Which SmileBASIC file each of a folder's files is.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, bail};
use percent_encoding::percent_decode_str;

use super::container::{self, Identity};
use super::file::{File, Kind};
use super::folder::Folder;
use super::manifest::MANIFEST;
use super::name::{FileName, Space};
use super::tiled::{self, ReadPart};
use super::{foreign, plain, table, wav};

/// The files that a cart sees in any subfolder. Others there may be anybody's documents.
pub(super) const ASSET_EXTENSIONS: [&str; 6] = ["png", "csv", "tmx", "tmj", "wav", "mml"];

/// How a host's file holds a SmileBASIC file. Of two with one name, the earlier form is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Container,
    Png,
    Csv,
    Bare,
    Map,
    Wav,
    Text,
    Tune,
}

impl Form {
    /// Whether the extension is always part of the name. These give way to any other file of their stem.
    pub fn keeps_extension(self) -> bool {
        matches!(self, Form::Map | Form::Wav | Form::Tune)
    }
}

/// One file of a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub path: String,
    pub form: Form,
    pub kind: Kind,
    /// Whether its content or extension is one that carts use, unlike that of `README.md`.
    pub is_recognised: bool,
    /// The name that FILES shows, which may be one that a 3DS cannot hold.
    pub name: String,
    /// A plain file's name without its extension, if carts know that extension.
    pub(super) stem: Option<FileName>,
    /// Other names that find it, unless they are those of other files.
    aliases: Vec<String>,
}

impl Listed {
    /// `head` is the file's first [`container::HEAD`] bytes or more.
    pub fn new(path: &str, head: &[u8]) -> Listed {
        let (folder, host_name) = path.rsplit_once('/').unwrap_or(("", path));
        let full = &*percent_decode_str(host_name).decode_utf8_lossy();
        let (stem, extension) =
            full.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((full, ""));
        let lower = extension.to_ascii_lowercase();
        let by_extension = match lower.as_str() {
            "prg" | "bas" | "sb" | "sb3" | "lib" => Some((Form::Text, Kind::Program)),
            "txt" => Some((Form::Text, Kind::Text)),
            "png" => Some((Form::Png, Kind::Picture)),
            "csv" => Some((Form::Csv, Kind::Array)),
            "grp" => Some((Form::Bare, Kind::Picture)),
            "dat" => Some((Form::Bare, Kind::Array)),
            "tmx" | "tmj" => Some((Form::Map, Kind::Array)),
            "wav" => Some((Form::Wav, Kind::Array)),
            "mml" => Some((Form::Tune, Kind::Text)),
            _ => None,
        };
        let by_content = match container::identify(head) {
            Some(Identity::File(kind)) => Some((Form::Container, kind)),
            Some(_) => Some((Form::Container, Kind::Text)),
            None if head.starts_with(b"\x89PNG") => Some((Form::Png, Kind::Picture)),
            None if head.starts_with(b"PCBN0")
                || head.starts_with(b"PMB1")
                || folder.rsplit('/').next() == Some("DAT")
                    && !matches!(by_extension, Some((Form::Map | Form::Wav, _))) =>
            {
                Some((Form::Bare, Kind::Array))
            }
            None => None,
        };
        let known = by_content.or(by_extension);
        let (form, kind) = known.unwrap_or((Form::Text, Kind::Text));

        let unlettered = full.strip_prefix(kind.space().letter());
        let stem = by_extension.map(|_| stem);
        // As a 3DS's names are in upper case, the extension of `MAIN.PRG` is part of the name.
        let is_plain_form = matches!(extension, "prg" | "txt" | "png" | "csv" | "grp" | "dat");
        let name = match form {
            Form::Container => unlettered.or(stem.filter(|_| is_plain_form)),
            _ => stem.filter(|_| is_plain_form),
        };
        let aliases = match (form, unlettered) {
            (Form::Container, Some(_)) => vec![],
            _ => [Some(full), stem, unlettered].into_iter().flatten().map(String::from).collect(),
        };
        // The editor's copy of a container is a container too, but no part of the cart.
        let is_recognised =
            known.is_some() && extension != "bak" || extension.is_empty() && !full.starts_with('.');
        let name = name.unwrap_or(full).to_ascii_uppercase();
        let stem = stem
            .filter(|_| form != Form::Container && !form.keeps_extension())
            .and_then(|stem| FileName::long(kind.space(), stem));
        Listed { path: path.into(), form, kind, is_recognised, name, stem, aliases }
    }

    /// Its name, if a 3DS can hold that.
    pub fn file_name(&self) -> Option<FileName> {
        FileName::new(self.kind.space(), &self.name)
    }

    pub(super) fn long_name(&self) -> Option<FileName> {
        FileName::long(self.kind.space(), &self.name)
    }

    /// Every name that may find it, its own first.
    pub fn names(&self) -> impl Iterator<Item = FileName> {
        let aliases = self.aliases.iter().filter(|alias| !alias.eq_ignore_ascii_case(&self.name));
        let aliases = aliases.filter_map(|alias| FileName::long(self.kind.space(), alias));
        self.long_name().into_iter().chain(aliases)
    }

    /// What a program may write for it: its [`names`](Self::names), and a stem that it shares with a twin.
    pub(super) fn spellings(&self) -> impl Iterator<Item = FileName> {
        self.names().chain(self.stem.clone())
    }

    /// The same file, with each of its names after a subfolder's path.
    fn named_under(self, subfolder: &str) -> Listed {
        let under = |name: &str| format!("{subfolder}{name}").to_ascii_uppercase();
        Listed {
            name: under(&self.name),
            stem: self.stem.and_then(|stem| FileName::long(stem.space, &under(stem.name()))),
            aliases: self.aliases.iter().map(|alias| under(alias)).collect(),
            ..self
        }
    }

    /// Decodes a file by itself, which a map cannot be.
    pub fn decode(&self, bytes: &[u8]) -> Result<File> {
        self.decode_with(bytes, &|_| bail!("a map needs the folder that holds its tilesets"))
    }

    pub(super) fn decode_with(&self, bytes: &[u8], read_part: ReadPart) -> Result<File> {
        let decoded = match self.form {
            Form::Container => container::read(bytes),
            Form::Png => plain::from_png(bytes),
            Form::Csv => table::from_csv(bytes),
            Form::Map => tiled::decode(&self.path, bytes, read_part),
            Form::Wav => wav::decode(bytes),
            Form::Bare => plain::from_bare(self.kind, bytes),
            Form::Text => plain::from_text(self.kind, bytes),
            Form::Tune => plain::from_mml(bytes),
        };
        decoded.map_err(|error| foreign::explain(bytes).map_or(error, |cause| anyhow!(cause)))
    }
}

/// Whether carts do not see a file. What FILES lists must not change with a recording, nor with the
/// dot-files that other tools and interrupted saves leave.
pub fn is_hidden(path: &str) -> bool {
    let is_dot_file = path.starts_with('.') || path.contains("/.");
    is_dot_file || path == MANIFEST || path.ends_with(".replay") || path.contains(".replay.")
}

/// Whether a path ends in one of these extensions, in any letter case.
pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The paths of the files that a cart in the subfolder `root` can see.
pub(super) fn visible_paths(folder: &dyn Folder, root: &str) -> Vec<String> {
    // Some tools unpack a project into these two subfolders.
    let paths = ["", "TXT/", "DAT/"].into_iter().flat_map(|subfolder| {
        let names = folder.list(&format!("{root}{subfolder}")).into_iter();
        names.map(move |name| format!("{subfolder}{name}"))
    });
    let visible = paths.filter(|path| !path.ends_with('/') && !is_hidden(path));
    visible.map(|path| format!("{root}{path}")).collect()
}

/// Gives a name of its own to each plain table that shares its stem with a plain picture, and to
/// each text that shares it with a program. Returns those names, by the stems.
fn separate_twins(all: &mut [Listed]) -> BTreeMap<FileName, FileName> {
    let mut shared: BTreeSet<FileName> =
        all.iter().filter(|it| !it.kind.is_data()).filter_map(|it| it.stem.clone()).collect();
    // A container wins over every plain file of its name.
    for name in all.iter().filter(|it| it.form == Form::Container).filter_map(Listed::file_name) {
        shared.remove(&name);
    }
    let taken: BTreeSet<FileName> = all.iter().filter_map(Listed::long_name).collect();
    let mut twins = BTreeMap::new();
    for listed in all.iter_mut().filter(|listed| listed.kind.is_data()) {
        let Some(stem) = listed.stem.clone().filter(|stem| shared.contains(stem)) else { continue };
        let name = match listed.long_name() {
            Some(own) if own != stem => own,
            _ if taken.contains(&stem.for_twin()) => continue,
            _ => stem.for_twin(),
        };
        listed.name = name.name().into();
        listed.aliases.retain(|alias| !alias.eq_ignore_ascii_case(stem.name()));
        shared.remove(&stem);
        twins.insert(stem, name);
    }
    twins
}

/// A folder's files, as they were when first asked for.
pub struct FileIndex {
    all: Vec<Listed>,
    names: BTreeMap<FileName, usize>,
    aliases: BTreeMap<FileName, usize>,
    /// See [`FileIndex::twin`].
    twins: BTreeMap<FileName, FileName>,
}

impl FileIndex {
    /// `root` is the subfolder that holds the files, or `""`.
    pub(super) fn new(folder: &dyn Folder, root: &str) -> FileIndex {
        let all = visible_paths(folder, root).into_iter().filter_map(|path| {
            let head = folder.read(&path, container::HEAD).unwrap_or_default();
            (!container::is_project(&head)).then(|| Listed::new(&path, &head))
        });
        FileIndex::of(all.collect())
    }

    /// The assets in a subfolder of a cart, whose names are their whole paths.
    pub(super) fn of_assets(folder: &dyn Folder, subfolder: &str) -> FileIndex {
        let paths = folder.list(subfolder).into_iter().map(|name| format!("{subfolder}{name}"));
        let assets =
            paths.filter(|path| has_extension(path, &ASSET_EXTENSIONS) && !is_hidden(path));
        FileIndex::of(assets.map(|path| Listed::new(&path, &[]).named_under(subfolder)).collect())
    }

    fn of(mut all: Vec<Listed>) -> FileIndex {
        all.sort_by_key(|listed| (listed.form, listed.kind == Kind::Text));
        let twins = separate_twins(&mut all);

        let (mut names, mut aliases) = (BTreeMap::new(), BTreeMap::new());
        for (position, listed) in all.iter().enumerate() {
            if let Some(name) = listed.long_name() {
                names.entry(name).or_insert(position);
            }
            let space = listed.kind.space();
            for alias in listed.aliases.iter().filter_map(|alias| FileName::long(space, alias)) {
                aliases.entry(alias).or_insert(position);
            }
        }
        FileIndex { all, names, aliases, twins }
    }

    /// Every file, even one that no name finds.
    pub fn all(&self) -> &[Listed] {
        &self.all
    }

    /// The files that some name finds.
    pub(super) fn findable(&self) -> impl Iterator<Item = &Listed> {
        self.names.values().map(|&index| &self.all[index])
    }

    pub(super) fn has_program(&self) -> bool {
        self.all.iter().any(|listed| listed.kind == Kind::Program)
    }

    /// The name of `level.csv` given `LEVEL`, if `level.png` has that name; likewise for a text
    /// beside a program. `DAT:` and `TXT:` mean that twin.
    pub fn twin(&self, name: &FileName) -> Option<&FileName> {
        self.twins.get(name)
    }

    /// The names that FILES lists, which are those that a 3DS can hold.
    pub fn names(&self) -> impl Iterator<Item = &FileName> {
        self.names.keys().filter(|name| !name.is_long())
    }

    pub fn find(&self, name: &FileName) -> Option<&Listed> {
        self.names.get(name).or_else(|| self.aliases.get(name)).map(|&index| &self.all[index])
    }

    pub fn find_text(&self, name: &str) -> Option<&Listed> {
        self.find(&FileName::long(Space::Text, name)?)
    }

    /// The name under which FILES lists the file that an alias finds.
    pub(super) fn listed_name(&self, alias: &FileName) -> Option<FileName> {
        let listed = self.find(alias)?;
        listed.file_name().filter(|name| name != alias && self.find(name) == Some(listed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cart::MemoryFolder;

    #[test]
    fn names_find_their_plain_forms_and_containers() {
        let text: &[u8] = &[1, 0, 0, 0, 0, 0, 1, 0];
        let plain =
            ["Lib.prg", "SBZ80.LIB", "TENTRIS", "Map.CSV", "sheet.png", "%43on.txt", "DAT/X"];
        let hidden = ["cart.toml", "a.replay", "a.replay.png", ".Lib.prg.x7Qf2a", "DAT/.X"];
        let files = plain.iter().chain(&hidden).map(|&path| (path, &b""[..]));
        let folder: MemoryFolder = files.chain([("TMAIN.PRG", text), ("BOOT", text)]).collect();
        let index = FileIndex::new(&folder, "");

        let names: Vec<String> = index.names().map(FileName::to_string).collect();
        assert_eq!(
            names.join(" "),
            "TXT:BOOT TXT:CON TXT:LIB TXT:MAIN.PRG TXT:SBZ80.LIB TXT:TENTRIS DAT:MAP.CSV DAT:SHEET DAT:X"
        );
        let path = |name: &str| index.find(&name.parse().unwrap()).map(|listed| &*listed.path);
        assert_eq!(path("PRG1:LIB.PRG"), Some("Lib.prg"));
        assert_eq!(path("DAT:MAP"), Some("Map.CSV"));
        assert_eq!(path("TXT:MAIN"), None);
        assert_eq!(path("TXT:SHEET"), None);
    }
}
