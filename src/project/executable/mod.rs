//! A game as one executable: egao's own binary, which finds a package when it starts.
//!
//! On Linux and Windows the package follows the binary, and then come its length in eight bytes
//! and [`MARK`]. On macOS that would break the binary's signature, so it lies in an app bundle.

mod macos;
mod windows;

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Package;
use super::output::Output;
use crate::cart::limits::{MEGABYTE, PROJECT_BYTES};
use crate::platform::{EntryKind, SharedStorage};

#[cfg(not(target_arch = "wasm32"))]
pub use macos::package_in_bundle;

/// It ends an exported game. Every egao that can play one also has it among its constants.
static MARK: &[u8] = b"\0This file ends in a game that egao packed, in format 1.\0";
const LENGTH_BYTES: usize = size_of::<u64>();
/// A binary with its package. One with debug information is a few hundred megabytes.
pub const LARGEST: usize = 1024 * MEGABYTE;

/// The system that a binary is for.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum System {
    Linux,
    Windows,
    #[strum(to_string = "macOS")]
    MacOs,
}

/// An egao binary for some system, with no game in it.
pub struct Runtime {
    pub system: System,
    binary: Vec<u8>,
}

impl Runtime {
    /// The binary may be an exported game, whose package is then dropped.
    pub fn read(storage: &SharedStorage, path: &Path) -> Result<Runtime> {
        let shown = path.display();
        ensure!(storage.leads_to(path, EntryKind::File), "there is no file {shown}");
        let mut binary =
            storage.read_within(path, LARGEST).with_context(|| format!("cannot read {shown}"))?;
        let system = match binary.first_chunk() {
            Some(b"\x7FELF") => System::Linux,
            Some([b'M', b'Z', ..]) => System::Windows,
            Some(magic) if macos::MAGICS.contains(magic) => System::MacOs,
            _ => bail!("{shown} is not a program for Linux, Windows or macOS"),
        };
        if let Some(length) = package_length(&binary) {
            binary.truncate(binary.len().saturating_sub(length + trailer_length()));
        }
        ensure!(
            memchr::memmem::find(&binary, mark()).is_some(),
            "{shown} is not an egao that can play an exported game: use egao {} for {system}",
            env!("CARGO_PKG_VERSION")
        );
        Ok(Runtime { system, binary })
    }

    /// Writes the game, and returns its path: `path`, with `.exe` or `.app` if the system needs that.
    pub fn export(
        mut self,
        storage: &SharedStorage,
        package: &Package,
        path: &Path,
    ) -> Result<PathBuf> {
        let path = match self.system {
            System::Linux => path.to_owned(),
            System::Windows => with_ending(path, "exe"),
            System::MacOs => with_ending(path, "app"),
        };
        if self.system == System::MacOs {
            macos::write_bundle(storage, &path, &self.binary, package)?;
            return Ok(path);
        }
        if self.system == System::Windows {
            windows::open_no_terminal(&mut self.binary)?;
        }
        let bytes = package.to_bytes()?;
        self.binary.extend(&bytes);
        self.binary.extend((bytes.len() as u64).to_le_bytes());
        self.binary.extend(mark());
        Output::Executable.write(storage, &path, &self.binary, None)?;
        allow_to_run(storage, &path)?;
        Ok(path)
    }
}

/// The package at the end of an executable, if it has one.
pub fn appended_package(mut executable: impl Read + Seek) -> Result<Option<Package>> {
    let mut trailer = vec![0; trailer_length()];
    let start = executable.seek(SeekFrom::End(-(trailer.len() as i64)))?;
    executable.read_exact(&mut trailer)?;
    let Some(length) = package_length(&trailer) else { return Ok(None) };
    let start = start.checked_sub(length as u64).context("this game's file is cut short")?;
    executable.seek(SeekFrom::Start(start))?;
    let mut bytes = vec![0; length];
    executable.read_exact(&mut bytes)?;
    Package::from_bytes(&bytes).map(Some)
}

/// How long the package is, if the bytes end as an exported game does.
pub fn package_length(bytes: &[u8]) -> Option<usize> {
    let length = u64::from_le_bytes(*bytes.strip_suffix(mark())?.last_chunk()?);
    // A zip of what does not compress is a little larger than its files.
    (length <= 2 * PROJECT_BYTES as u64).then_some(length as usize)
}

/// The optimiser would otherwise be free to leave the mark in pieces, where no search finds it.
fn mark() -> &'static [u8] {
    std::hint::black_box(MARK)
}

fn trailer_length() -> usize {
    LENGTH_BYTES + MARK.len()
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let has_it = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    if has_it { path.to_owned() } else { path.with_added_extension(ending) }
}

fn allow_to_run(storage: &SharedStorage, path: &Path) -> Result<()> {
    storage.allow_to_run(path).with_context(|| format!("cannot make {} executable", path.display()))
}
