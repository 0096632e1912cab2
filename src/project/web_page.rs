//! A game, or the whole console, as a web page.

use std::path::Path;

use anyhow::Result;
use zip::CompressionMethod;

use super::Package;
use super::archive::Archive;
use super::output::Output;
use crate::cart::limits::PROJECT_BYTES;
use crate::platform::SharedStorage;
use crate::platform::web::html::{self, Build, PAGE_START};

/// The name that sites such as itch.io look for in a zip.
const INDEX: &str = "index.html";
/// The largest page: a package at its limit and the runtime, both as text.
pub(super) const LARGEST: usize = 2 * PROJECT_BYTES;

pub struct WebPage(String);

impl WebPage {
    pub fn of_game(package: &Package) -> Result<Self> {
        let build = if package.is_editable { Build::Console } else { Build::Player };
        Ok(Self(html::page(build, &package.title, &package.icon, &package.to_bytes()?)))
    }

    /// `icon` is a PNG.
    pub fn of_console(icon: &[u8]) -> Self {
        Self(html::page(Build::Console, "egao", icon, &[]))
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Writes the page, or a zip that holds it if the path ends in `.zip`. Returns the file's size.
    pub fn write(self, storage: &SharedStorage, path: &Path) -> Result<usize> {
        let mut bytes = self.0.into_bytes();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
            bytes = Archive([(INDEX.into(), bytes)].into()).to_zip(CompressionMethod::Deflated)?;
        }
        Output::Page.write(storage, path, &bytes, None)?;
        Ok(bytes.len())
    }
}

/// Whether a file is a page that egao wrote, or a zip of that and nothing else.
pub fn is_exported(file: &[u8]) -> bool {
    let is_page = |bytes: &[u8]| bytes.starts_with(PAGE_START.as_bytes());
    let holds_page =
        |zip: Archive| zip.0.len() == 1 && zip.0.get(INDEX).is_some_and(|it| is_page(it));
    is_page(file) || Archive::from_zip(file, LARGEST).is_ok_and(holds_page)
}
