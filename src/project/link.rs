//! A small cart in the fragment of a URL, which a browser sends to no server.
//!
//! The fragment is `#cart1=` and then, in URL-safe base64, a deflated zip whose members are not
//! compressed. The zip has the cart's files in a folder of the cart's name, and perhaps a replay.

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use zip::CompressionMethod;

use super::archive::Archive;
use super::package::tidy_name;
use crate::cart::limits::MEGABYTE;

const START: &str = "#cart1=";
const REPLAY: &str = "link.replay";
/// Browsers take longer addresses, but chat programs and mail do not.
const MOST_CHARACTERS: usize = 64_000;
const MOST_INFLATED: usize = 2 * MEGABYTE;
const BEST_COMPRESSION: u8 = 9;

#[derive(Debug, PartialEq)]
pub struct Link {
    pub name: String,
    pub files: Archive,
    pub replay: Option<Vec<u8>>,
}

impl Link {
    pub fn to_fragment(&self) -> Result<String> {
        let mut all = Archive::default();
        for (path, bytes) in &self.files.0 {
            all.0.insert(format!("{}/{path}", tidy_name(&self.name)), bytes.clone());
        }
        all.0.extend(self.replay.clone().map(|replay| (REPLAY.into(), replay)));
        let zip = all.to_zip(CompressionMethod::Stored)?;
        let text = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec(&zip, BEST_COMPRESSION));
        ensure!(
            zip.len() <= MOST_INFLATED && text.len() <= MOST_CHARACTERS,
            "this is too large for a link, which holds {MOST_CHARACTERS} characters: download its page instead"
        );
        Ok(format!("{START}{text}"))
    }

    /// `None` if the fragment is not meant as a cart.
    pub fn from_fragment(fragment: &str) -> Option<Result<Self>> {
        let text = fragment.strip_prefix(START)?;
        Some(Self::decode(text).context("the link cannot be opened"))
    }

    fn decode(text: &str) -> Result<Self> {
        const DAMAGED: &str = "it is damaged, or was cut short";
        ensure!(text.len() <= MOST_CHARACTERS, "it is longer than {MOST_CHARACTERS} characters");
        let deflated = BASE64_URL_SAFE_NO_PAD.decode(text).ok().context(DAMAGED)?;
        let zip =
            decompress_to_vec_with_limit(&deflated, MOST_INFLATED).map_err(|error| match error
                .status
            {
                TINFLStatus::HasMoreOutput => {
                    anyhow!("it holds more than {} MB", MOST_INFLATED / MEGABYTE)
                }
                _ => anyhow!(DAMAGED),
            })?;
        let mut files = Archive::from_zip(&zip, MOST_INFLATED)?.without_hidden();
        let replay = files.0.remove(REPLAY);
        let first = files.0.keys().next().context("it holds no cart")?;
        let name = first.split('/').next().unwrap_or_default().to_owned();
        Ok(Self { name, files: files.without_top_folders(), replay })
    }
}
