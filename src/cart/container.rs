//! The container in which a 3DS stores a file or a packed project: header, payload and footer.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::file::{File, Kind};
use super::limits::{FILE_BYTES, MEGABYTE, PROJECT_BYTES, PROJECT_FILES};
use super::name::{FileName, Space};

const HEADER: usize = 80;
const FOOTER: usize = 20;
const MEMBER_ROW: usize = 20;
/// How many bytes [`identify`] needs.
pub const HEAD: usize = 8;

/// Gives the footer for a header and payload.
pub type Signer<'a> = &'a dyn Fn(&[u8]) -> [u8; FOOTER];

/// The footer of a file that only egao needs to open.
pub fn unsigned(_: &[u8]) -> [u8; FOOTER] {
    [0; FOOTER]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    File(Kind),
    Project,
    /// A file of a related system, which is named.
    Foreign(&'static str),
}

/// What sort of container starts with these bytes, if any.
pub fn identify(bytes: &[u8]) -> Option<Identity> {
    Some(match *bytes {
        [b'P', b'X', b'0', b'1', ..] | [b'P', b'E', b'T', b'C', b'0', ..] => {
            Identity::Foreign("Petit Computer")
        }
        [4, 0, ..=7, 0, _, 0, _, 0, ..] => Identity::Foreign("SmileBASIC 4"),
        [..=3, 0, 0, 0, _, 0, 0, 0, ..] => Identity::File(Kind::Text),
        [..=3, 0, 0, 0, _, 0, _, 0, ..] => Identity::File(Kind::Program),
        [..=3, 0, 1, 0, _, 0, 0, 0, ..] => Identity::File(Kind::Array),
        [..=3, 0, 1, 0, _, 0, _, 0, ..] => Identity::File(Kind::Picture),
        [..=3, 0, 2, 0, _, 0, _, 0, ..] => Identity::Project,
        _ => return None,
    })
}

pub fn is_project(bytes: &[u8]) -> bool {
    identify(bytes) == Some(Identity::Project)
}

/// Reads the container of one file. The footer is not checked.
pub fn read(bytes: &[u8]) -> Result<File> {
    match identify(bytes).context("this is not a SmileBASIC container")? {
        Identity::File(kind) => {
            let payload = payload(bytes, FILE_BYTES)?;
            ensure!(kind.space() == Space::Binary || !is_truncated(bytes), CUT_OFF);
            Ok(File { kind, payload: payload.into() })
        }
        Identity::Project => bail!("this is a packed project, not one file"),
        Identity::Foreign(system) => bail!("this is a {system} file, and egao runs SmileBASIC 3"),
    }
}

const CUT_OFF: &str = "the container is cut off";

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn payload(bytes: &[u8], limit: usize) -> Result<Cow<'_, [u8]>> {
    let too_large = || anyhow!("the container holds more than {} MB", limit / MEGABYTE);
    let stored = bytes.get(HEADER..bytes.len().saturating_sub(FOOTER)).context(CUT_OFF)?;
    if bytes[4] & 1 == 0 {
        return if stored.len() <= limit { Ok(stored.into()) } else { Err(too_large()) };
    }
    match decompress_to_vec_zlib_with_limit(stored, limit) {
        Ok(inflated) => Ok(inflated.into()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_large()),
        Err(_) => bail!("the container is damaged or cut off: its payload does not inflate"),
    }
}

/// Tools may write any length in the header, so a shortfall counts only if it is within a footer's
/// length, or if text stands where the footer should be.
fn is_truncated(bytes: &[u8]) -> bool {
    let missing = word(bytes, 8).unwrap_or(0).saturating_sub(bytes.len() - HEADER - FOOTER);
    let footer = String::from_utf8_lossy(&bytes[bytes.len() - FOOTER..]);
    let is_text = |c: char| c != '\u{FFFD}' && (c.is_whitespace() || !c.is_control());
    missing > 0 && (missing < FOOTER || footer.trim_matches('\u{FFFD}').chars().all(is_text))
}

/// Reads a packed project.
pub fn unpack(bytes: &[u8]) -> Result<BTreeMap<FileName, File>> {
    let payload = payload(bytes, PROJECT_BYTES)?;
    let count = word(&payload, 4).context(CUT_OFF)?;
    ensure!(count <= PROJECT_FILES, "the project is damaged, or has over {PROJECT_FILES} files");
    let (table, mut rest) = payload[8..].split_at_checked(count * MEMBER_ROW).context(CUT_OFF)?;
    let mut members = BTreeMap::new();
    let mut total = 0;
    for row in table.chunks(MEMBER_ROW) {
        let member = word(row, 0).and_then(|length| rest.split_off(..length)).context(CUT_OFF)?;
        let label =
            String::from_utf8_lossy(row[4..].split(|&byte| byte == 0).next().unwrap_or(&[]));
        let damaged = || format!("the project is damaged at its file {label:?}");
        let file = read(member).with_context(damaged)?;
        total += file.payload.len();
        let megabytes = PROJECT_BYTES / MEGABYTE;
        ensure!(total <= PROJECT_BYTES, "the project holds more than {megabytes} MB");
        let space = file.kind.space();
        let name = FileName::new(space, label.strip_prefix(space.letter()).unwrap_or(&label));
        let name = name.context(FileName::RULE).with_context(damaged)?;
        ensure!(members.insert(name, file).is_none(), "{}: that name is there twice", damaged());
    }
    Ok(members)
}

/// A packed project does not hold its own name, but its file is usually called `P` and that name.
/// The `P` stays if a member has the whole name, like `PONG`, or if the name has lower-case
/// letters, which a 3DS's names never have.
pub fn project_name<'a, 'b>(file: &'a str, mut members: impl Iterator<Item = &'b str>) -> &'a str {
    let is_whole = file.contains(char::is_lowercase)
        || members.any(|member| member.trim_end_matches(".PRG") == file);
    file.strip_prefix('P').filter(|name| !is_whole && !name.is_empty()).unwrap_or(file)
}

pub fn write(file: &File, sign: Signer) -> Vec<u8> {
    let (kind, icon) = match file.kind {
        Kind::Text => (0, 0),
        Kind::Program => (0, 1),
        Kind::Array => (1, 0),
        Kind::Picture => (1, 2),
    };
    wrap(kind, icon, file.payload.len(), &file.payload, sign)
}

/// The length of a packed project whose members' payloads have this total.
pub fn packed_length(members: usize, payloads: usize) -> usize {
    HEADER + 8 + members * (MEMBER_ROW + HEADER + FOOTER) + payloads + FOOTER
}

pub fn pack(members: &BTreeMap<FileName, File>, sign: Signer) -> Vec<u8> {
    let (mut table, mut bodies) = (Vec::new(), Vec::new());
    for (name, file) in members {
        let body = write(file, sign);
        table.extend((body.len() as u32).to_le_bytes());
        table.extend(format!("{}{:\0<15}", name.space.letter(), name.name()).bytes());
        bodies.extend(body);
    }
    let counts = [bodies.len(), members.len()].map(|count| (count as u32).to_le_bytes());
    // The official server states the members' total plus 4, not the payload's length.
    wrap(2, 0, bodies.len() + 4, &[counts.as_flattened(), &table, &bodies].concat(), sign)
}

fn wrap(kind: u8, icon: u8, stated_length: usize, payload: &[u8], sign: Signer) -> Vec<u8> {
    /// Wednesday, 1 January 2020. One date for all makes equal files equal containers.
    const DATE: [u8; 8] = [0xE4, 0x07, 1, 1, 0, 0, 0, 3];
    let mut bytes = vec![1, 0, kind, 0, 0, 0, icon, 0];
    bytes.extend((stated_length as u32).to_le_bytes());
    bytes.extend(DATE);
    bytes.resize(HEADER, 0);
    bytes.extend(payload);
    bytes.extend(sign(&bytes));
    bytes
}

#[cfg(test)]
mod tests {
    use miniz_oxide::deflate::compress_to_vec_zlib;

    use super::*;
    use crate::basic::units;

    fn program() -> File {
        File::from_text(Kind::Program, &units(&"PRINT \"こんにちは\"\n".repeat(9)))
    }

    fn compressed(payload: &[u8]) -> Vec<u8> {
        let stream = compress_to_vec_zlib(payload, 1);
        let mut bytes = wrap(0, 1, stream.len(), &stream, &unsigned);
        bytes[4] = 1;
        bytes
    }

    fn project() -> BTreeMap<FileName, File> {
        let array = File { kind: Kind::Array, payload: [1, 0, 0, 0].into() };
        [("TXT:FOURTEEN_CHARS", program()), ("DAT:..", array)]
            .map(|(name, file)| (name.parse().unwrap(), file))
            .into()
    }

    #[test]
    fn files_and_projects_come_back() {
        assert_eq!(read(&write(&program(), &unsigned)).unwrap(), program());
        assert_eq!(read(&compressed(&program().payload)).unwrap(), program());
        assert_eq!(unpack(&pack(&project(), &unsigned)).unwrap(), project());
    }

    #[test]
    fn a_wrong_length_in_the_header_is_ignored() {
        for stated in [0, 999_999] {
            assert_eq!(
                read(&wrap(0, 1, stated, &program().payload, &unsigned)).unwrap(),
                program()
            );
        }
    }

    #[test]
    fn a_cut_anywhere_is_noticed() {
        let file = write(&program(), &unsigned);
        let packed = pack(&project(), &unsigned);
        let errors = (HEAD..file.len()).map(|end| read(&file[..end]).unwrap_err());
        for error in
            errors.chain((HEAD..packed.len()).map(|end| unpack(&packed[..end]).unwrap_err()))
        {
            assert!(error.to_string().contains("cut off"), "{error}");
        }
    }

    #[test]
    fn no_changed_byte_causes_a_panic() {
        let packed = pack(&project(), &unsigned);
        let mut refused = 0;
        for (at, value) in (0..packed.len()).flat_map(|at| [(at, 0), (at, 1), (at, 0xFF)]) {
            let mut changed = packed.clone();
            changed[at] = value;
            refused += usize::from(unpack(&changed).is_err());
        }
        assert!(refused > 0);
    }

    #[test]
    fn inflating_stops_at_the_limit() {
        let error = read(&compressed(&vec![0; FILE_BYTES + 1])).unwrap_err();
        assert!(error.to_string().contains("more than 16 MB"));
    }
}
