//! File names, and the `[RESOURCE:][PROJECT/]NAME` by which a program refers to a file.

use std::fmt;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use crate::basic::{ErrorKind, Fault, Outcome, SLOTS};
use crate::chips::video::PAGE_COUNT;

/// A project has two name spaces, and one name may be in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Space {
    Text,
    Binary,
}

impl Space {
    /// What precedes a container's name on a 3DS's SD card.
    pub fn letter(self) -> char {
        match self {
            Space::Text => 'T',
            Space::Binary => 'B',
        }
    }
}

/// A file's name, in upper case. It is written `TXT:NAME` or `DAT:NAME`, and sorts as FILES lists.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileName {
    pub space: Space,
    name: String,
}

impl FileName {
    pub const LONGEST: usize = 14;
    pub const RULE: &str = "a name has 1 to 14 characters from A-Z 0-9 _ - . @";

    /// A name that a 3DS can hold, given in any letter case. Only these can be saved to.
    pub fn new(space: Space, name: &str) -> Option<FileName> {
        is_valid(name).then(|| FileName { space, name: name.to_ascii_uppercase() })
    }

    /// A name of any length, or a path that leads down from the cart's folder.
    pub fn long(space: Space, path: &str) -> Option<FileName> {
        const LONGEST_PATH: usize = 1024;
        let is_plain = |part: &str| {
            !matches!(part, "" | "." | "..") && !part.contains(|c: char| c.is_control() || c == ':')
        };
        let name = path.to_ascii_uppercase().replace('\\', "/");
        let name = name.strip_prefix("./").unwrap_or(&name);
        let is_path = name.len() <= LONGEST_PATH && name.split('/').all(is_plain);
        (is_path || is_valid(name)).then(|| FileName { space, name: name.into() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a 3DS cannot hold it.
    pub fn is_long(&self) -> bool {
        !is_valid(&self.name)
    }

    /// The name itself if a 3DS can hold it, or else its start and a hash of all of it.
    pub(super) fn for_3ds(&self) -> FileName {
        if !self.is_long() {
            return self.clone();
        }
        let last_part = self.name.rsplit('/').next().unwrap_or_default();
        let stem = last_part.split('.').next().unwrap_or_default();
        let start: String = stem.chars().filter(char::is_ascii_alphanumeric).take(7).collect();
        let hash = xxh3_64(self.name.as_bytes()) & 0xFF_FFFF;
        FileName { space: self.space, name: format!("{start}-{hash:06X}") }
    }

    /// The name of a table or a text whose own name a picture or a program has: `LEVEL.CSV`. A
    /// name that is too long for that is cut, and made unlike the others by a hash.
    pub(super) fn for_twin(&self) -> FileName {
        let extension = if self.space == Space::Text { "TXT" } else { "CSV" };
        let whole = FileName { space: self.space, name: format!("{}.{extension}", self.name) };
        if self.is_long() || !whole.is_long() {
            return whole;
        }
        let hash = xxh3_64(self.name.as_bytes()) as u16;
        FileName { space: self.space, name: format!("{:.5}-{hash:04X}.{extension}", self.name) }
    }

    /// The host's name for its container: as on a 3DS's SD card, but for a last dot, which Windows drops.
    pub fn on_card(&self) -> String {
        let name = self.name.strip_suffix('.').map_or(self.name.clone(), |it| format!("{it}%2E"));
        format!("{}{name}", self.space.letter())
    }

    /// The name as part of a host's file name, with what some system would misread written as `%XX`.
    pub fn escaped(&self) -> String {
        let stem = self.name.split('.').next().unwrap_or("");
        let is_device = matches!(
            stem.as_bytes(),
            b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', _] | [b'L', b'P', b'T', _]
        );
        let escape = |(at, c): (usize, char)| {
            if at == 0 && is_device || c == '.' && (at == 0 || at + 1 == self.name.len()) {
                format!("%{:02X}", c as u32)
            } else {
                c.to_string()
            }
        };
        self.name.char_indices().map(escape).collect()
    }
}

fn is_valid(name: &str) -> bool {
    (1..=FileName::LONGEST).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(&byte))
}

/// The read-only project that holds the built-in sheets and the table of kanji.
pub(super) const SYSTEM_PROJECT: &str = "SYS";
pub(super) const SYSTEM_FILES: [(Space, &str); 4] = [
    (Space::Text, "KANJITBL"),
    (Space::Binary, "DEFBG.GRP"),
    (Space::Binary, "DEFFONT.GRP"),
    (Space::Binary, "DEFSP.GRP"),
];
/// What a 3DS's SD card calls the project whose name is empty.
pub(super) const DEFAULT_PROJECT: &str = "###";
pub const PROJECT_RULE: &str =
    "a project's name has 1 to 14 characters from A-Z 0-9 _ - . and does not start with a dot";

pub fn is_project_name(name: &str) -> bool {
    is_valid(name) && !name.starts_with('.') && !name.contains('@')
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let resource = if self.space == Space::Text { "TXT" } else { "DAT" };
        write!(f, "{resource}:{}", self.name)
    }
}

impl FromStr for FileName {
    type Err = String;

    fn from_str(text: &str) -> Result<FileName, String> {
        match Reference::parse(text) {
            Ok(Reference { file, .. }) if file.is_long() => Err(not_writable(&file).cause().into()),
            Ok(Reference { project: None, file, .. }) => Ok(file),
            Ok(_) => Err(format!("\"{text}\" must not name a project")),
            Err(fault) => Err(fault.cause().into()),
        }
    }
}

/// How a file is to be used. The numbers have not been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Slot(usize),
    Text,
    Array,
    Page(usize),
    Font,
}

impl Resource {
    /// Splits off the `RESOURCE:` of a reference, if it has one.
    pub fn split(text: &str) -> Outcome<(Option<Resource>, &str)> {
        let Some((prefix, rest)) = text.split_once(':') else {
            return Ok((None, text));
        };
        let word = prefix.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &prefix[word.len()..];
        let number = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) };
        let resource = match (word.to_ascii_uppercase().as_str(), digits) {
            ("PRG", _) => Resource::Slot(number),
            ("GRP", _) => Resource::Page(number),
            ("GRPF", "") => Resource::Font,
            ("TXT", "") => Resource::Text,
            ("DAT", "") => Resource::Array,
            _ => {
                return Err(bad_name(format!(
                    "\"{prefix:.20}:\" is none of PRG0: to PRG3:, GRP0: to GRP5:, GRPF:, TXT: and DAT:"
                )));
            }
        };
        Ok((Some(resource), rest))
    }

    pub fn space(self) -> Space {
        match self {
            Resource::Slot(_) | Resource::Text => Space::Text,
            Resource::Array | Resource::Page(_) | Resource::Font => Space::Binary,
        }
    }
}

/// A file as a program names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub resource: Option<Resource>,
    /// In upper case. `None` is the current project. If there is no such project, it is a subfolder.
    pub project: Option<String>,
    pub file: FileName,
}

impl Reference {
    /// A malformed reference is error 4.
    pub fn parse(text: &str) -> Outcome<Reference> {
        let (resource, path) = Resource::split(text)?;
        let space = resource.map_or(Space::Text, Resource::space);
        let (project, name) = path.split_once('/').unwrap_or(("", path));
        if let Some(file) = FileName::new(space, name)
            && (project.is_empty() || is_project_name(project))
        {
            let project = (!project.is_empty()).then(|| project.to_ascii_uppercase());
            return Ok(Reference { resource, project, file });
        }
        let file = FileName::long(space, path).ok_or_else(|| {
            bad_name(format!("\"{path:.40}\" is not the name of a file within the cart's folder"))
        })?;
        Ok(Reference { resource, project: None, file })
    }

    /// The name, with the project taken for a subfolder.
    pub(super) fn path(&self) -> FileName {
        let FileName { space, name } = &self.file;
        let name =
            self.project.as_ref().map_or(name.clone(), |project| format!("{project}/{name}"));
        FileName { space: *space, name }
    }

    /// Whether it is for an array or a string, and not for a page or a slot.
    pub fn wants_data(&self) -> bool {
        matches!(self.resource, Some(Resource::Array | Resource::Text))
    }

    /// The error of a SAVE that has data though it [wants](Self::wants_data) none, or the reverse.
    pub fn wrong_data_to_save() -> Fault {
        bad_name("\"TXT:NAME\" takes a string, \"DAT:NAME\" an array, and the rest no data".into())
    }

    /// The same file, with no project named if that is the current one.
    pub(super) fn within(self, current_project: &str) -> Reference {
        Reference { project: self.project.filter(|project| project != current_project), ..self }
    }

    /// What LOAD or SAVE acts on, with its number checked.
    pub fn checked_resource(&self) -> Outcome<Resource> {
        let no_such = |cause| Err(ErrorKind::OutOfRange.because(cause));
        match self.resource.unwrap_or(Resource::Slot(0)) {
            Resource::Slot(SLOTS..) => no_such("the slots are PRG0: to PRG3:"),
            Resource::Page(PAGE_COUNT..) => no_such("the pages are GRP0: to GRP5:"),
            resource => Ok(resource),
        }
    }

    /// The slot that EXEC or USE loads the file into, unless that is the running one.
    pub fn program_slot(&self) -> Outcome<Option<usize>> {
        match self.resource {
            None => Ok(None),
            Some(Resource::Slot(slot @ ..SLOTS)) => Ok(Some(slot)),
            Some(Resource::Slot(_)) => Err(bad_name("the slots are PRG0: to PRG3:".into())),
            Some(_) => {
                let cause = "a program's name starts with PRG0: to PRG3:, or with no resource";
                Err(ErrorKind::IllegalFileFormat.because(cause))
            }
        }
    }

    /// Fails unless a 3DS could change the file: it has a short name, in the current project.
    pub fn check_writable(&self, current_project: &str) -> Outcome {
        match &self.project {
            Some(project) if project != current_project => {
                let cause =
                    "only the current project's files can be changed, and none in a subfolder";
                Err(bad_name(cause.into()))
            }
            _ if self.file.is_long() => Err(not_writable(&self.file)),
            _ => Ok(()),
        }
    }
}

/// As a program writes it, in upper case.
impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.resource {
            Some(Resource::Slot(slot)) => write!(f, "PRG{slot}:")?,
            Some(Resource::Page(page)) => write!(f, "GRP{page}:")?,
            Some(Resource::Font) => f.write_str("GRPF:")?,
            Some(Resource::Text) => f.write_str("TXT:")?,
            Some(Resource::Array) => f.write_str("DAT:")?,
            None => {}
        }
        if let Some(project) = &self.project {
            write!(f, "{project}/")?;
        }
        f.write_str(self.file.name())
    }
}

fn not_writable(file: &FileName) -> Fault {
    bad_name(format!(
        "\"{:.40}\" can only be read, since in saved data {}",
        file.name,
        FileName::RULE
    ))
}

fn bad_name(cause: String) -> Fault {
    ErrorKind::IllegalFunctionCall.because(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_ignores_case_and_leading_zeros() {
        let reference = Reference::parse("grp0004:sys/DefSp.grp").unwrap();
        assert_eq!(reference.resource, Some(Resource::Page(4)));
        assert_eq!(reference.project.as_deref(), Some("SYS"));
        assert_eq!(reference.file.to_string(), "DAT:DEFSP.GRP");
    }

    #[test]
    fn no_reference_leaves_the_folder() {
        for text in ["../X", "TXT:A/../../C", "..\\X", "C:X", "TXT:", "TXT1:A", "TXT:/ETC/X"] {
            assert!(Reference::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_long_name_can_be_read_but_not_written() {
        for text in ["TXT:A/B/C", "FIFTEEN_LETTERS", "DAT:my map", "GRP4:art\\hero"] {
            assert!(Reference::parse(text).unwrap().check_writable("").is_err(), "{text}");
        }
    }

    #[test]
    fn dots_and_devices_are_escaped() {
        let escaped = |name| FileName::new(Space::Text, name).unwrap().escaped();
        assert_eq!(["..", "CON.X", "A.", "A.B"].map(escaped), ["%2E%2E", "%43ON.X", "A%2E", "A.B"]);
    }
}
