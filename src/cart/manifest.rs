//! `cart.toml`, in which a folder may say how it is run.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::limits::{MANIFEST_BYTES, MEGABYTE};
use super::plain;
use super::slot::SlotNumber;

pub const MANIFEST: &str = "cart.toml";

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    /// The program to start.
    pub entry: Option<String>,
    pub speed: Option<Speed>,
    /// What PROJECT answers.
    pub project: Option<String>,
    /// The files of the folder that the other slots start with.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slots: BTreeMap<SlotNumber, String>,
    /// The name that the players of an export see.
    pub title: Option<String>,
    /// The path of a PNG, which is an export's icon.
    pub icon: Option<String>,
    /// The key under which an export keeps its players' saved data.
    pub id: Option<String>,
    /// Bytes of imported binary files that mean nothing, and that PNG and CSV have no place for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub padding: BTreeMap<String, Vec<u32>>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Manifest> {
        let megabytes = MANIFEST_BYTES / MEGABYTE;
        ensure!(bytes.len() <= MANIFEST_BYTES, "it is larger than {megabytes} MB");
        Ok(toml::from_str(&plain::decode_text(bytes)?)?)
    }
}

/// How much work a frame may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum Speed {
    #[default]
    Fast,
    New3ds,
    Old3ds,
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Speed::Fast => "fast",
            Speed::New3ds => "new3ds",
            Speed::Old3ds => "3ds",
        })
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Speed, String> {
        [Speed::Fast, Speed::New3ds, Speed::Old3ds]
            .into_iter()
            .find(|speed| speed.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| format!("the speed is fast, new3ds or 3ds, not \"{text:.20}\""))
    }
}

/// Gives a type that has `FromStr` and `Display` the conversions that serde's `try_from = "String"`
/// and `into = "String"` ask for.
macro_rules! convert_as_text {
    ($type:ty) => {
        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(value: $type) -> String {
                value.to_string()
            }
        }
    };
}
pub(super) use convert_as_text;

convert_as_text!(Speed);
