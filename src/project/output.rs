//! The one way in which commands write the files that they are asked for.

use std::path::{MAIN_SEPARATOR, Path};

use anyhow::{Context, Result, ensure};
use strum::Display;

use super::{executable, web_page};
use crate::cart::{Cart, container};
use crate::platform::{EntryKind, SharedStorage};

/// Where exports go unless they are given a place. In a cart's own folder, the cart would see them.
pub const EXPORT_FOLDER: &str = "export";

/// What an output file is. It may replace only another of its kind.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq)]
pub enum Output {
    #[strum(to_string = "a PNG")]
    Png,
    #[strum(to_string = "a GIF")]
    Gif,
    #[strum(to_string = "a WAV file")]
    Wav,
    #[strum(to_string = "a replay")]
    Replay,
    #[strum(to_string = "a JUnit report")]
    Junit,
    #[strum(to_string = "a SmileBASIC container")]
    Container,
    #[strum(to_string = "an exported game")]
    Executable,
    /// An exported page, or its zip.
    #[strum(to_string = "an exported page")]
    Page,
}

impl Output {
    fn recognises(self, head: &[u8]) -> bool {
        let text = || encoding_rs::UTF_8.decode(head).0.to_ascii_lowercase();
        match self {
            Output::Png => head.starts_with(b"\x89PNG"),
            Output::Gif => head.starts_with(b"GIF87a") || head.starts_with(b"GIF89a"),
            Output::Wav => head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE"),
            Output::Replay => {
                text().lines().any(|line| line.trim_start().starts_with("egao-replay"))
            }
            Output::Junit => text().trim_start().starts_with('<') && text().contains("<testsuite"),
            Output::Executable => executable::package_length(head).is_some(),
            Output::Page => web_page::is_exported(head),
            Output::Container => container::identify(head).is_some(),
        }
    }

    /// Fails if [`write`](Self::write) would refuse the path. Ask before a long run, too.
    pub fn check(self, storage: &SharedStorage, path: &Path, cart: Option<&Cart>) -> Result<()> {
        let shown = path.display();
        let Ok(existing) = storage.resolve(path) else {
            ensure!(!storage.exists(path), "{shown} is a link to nothing: choose another name");
            return Ok(());
        };
        ensure!(
            storage.leads_to(&existing, EntryKind::File),
            "{shown} is not an ordinary file: choose another name"
        );
        // An exported game is told by its end, and so is a zip.
        let examined = match self {
            Output::Executable => executable::LARGEST,
            Output::Page => web_page::LARGEST,
            _ => 4096,
        };
        let head = storage
            .read_up_to(&existing, examined)
            .with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            !cart.is_some_and(|cart| loads(cart, &existing)),
            "{shown} is part of the cart, so it was not replaced: choose another name"
        );
        ensure!(
            head.is_empty() || self.recognises(&head),
            "{shown} is not {self}, so it was not replaced: choose another name"
        );
        Ok(())
    }

    /// Writes atomically, over no file of another kind and none that `cart` loads.
    pub fn write(
        self,
        storage: &SharedStorage,
        path: &Path,
        bytes: &[u8],
        cart: Option<&Cart>,
    ) -> Result<()> {
        self.check(storage, path, cart)?;
        storage.write_output(&storage.resolve(path).unwrap_or_else(|_| path.into()), bytes)
    }
}

/// Whether the cart has read the file, or may read it later.
fn loads(cart: &Cart, file: &Path) -> bool {
    let within = cart.store.folder().location().and_then(|folder| file.strip_prefix(folder).ok());
    let Some(path) = within.and_then(Path::to_str) else { return false };
    let path = path.replace(MAIN_SEPARATOR, "/");
    // Expanding the includes makes them count as read.
    let _ = cart.source();
    cart.store.files_read().contains(&path) || cart.may_load(&path)
}
