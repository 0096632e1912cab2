//! The file that someone may have meant, by a name that finds nothing.

use std::fmt;

use super::file::Kind;
use super::file_index::{Listed, is_hidden};
use super::folder::subfolders;
use super::store::Store;
use crate::spelling;

/// How many subfolders are searched.
const MOST_SUBFOLDERS: usize = 32;

/// Each `String` is a path within the cart's folder.
#[derive(Clone, Debug)]
pub(super) enum Lookalike {
    Link(String),
    InSubfolder(String),
    /// It has the name, but is not the kind of file that was asked for.
    OtherKind(String),
    Misspelt(String),
    /// The names differ only in their digits, as those of a series do.
    Renumbered(String),
}

impl Lookalike {
    /// `may_be` tells the kinds of file that are worth suggesting.
    pub fn find(store: &Store, name: &str, may_be: impl Fn(Kind) -> bool) -> Option<Lookalike> {
        let folder = store.folder();
        let has_name = |file: &String| {
            let stem = file.rsplit_once('.').map_or(&**file, |(stem, _)| stem);
            !is_hidden(file) && [file, stem].iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        let is_on_the_way = |link: &String| {
            name.split_once('/').is_some_and(|(first, _)| link.eq_ignore_ascii_case(first))
        };
        if let Some(link) =
            folder.links("").into_iter().find(|link| has_name(link) || is_on_the_way(link))
        {
            return Some(Lookalike::Link(link));
        }
        let candidates: Vec<&Listed> =
            store.index().all().iter().filter(|listed| may_be(listed.kind)).collect();
        if let Some(listed) =
            candidates.iter().find(|listed| has_name(&listed.path) || has_name(&listed.name))
        {
            return Some(Lookalike::OtherKind(listed.path.clone()));
        }
        for subfolder in subfolders(folder, "").into_iter().take(MOST_SUBFOLDERS) {
            if let Some(file) = folder.list(&subfolder).into_iter().find(has_name) {
                return Some(Lookalike::InSubfolder(subfolder + &file));
            }
        }
        let names = candidates.iter().flat_map(|listed| [&*listed.name, &*listed.path]);
        let nearest = *spelling::nearest(name, names).first()?;
        let listed =
            candidates.iter().find(|listed| listed.name == nearest || listed.path == nearest)?;
        let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "").to_uppercase();
        let path = listed.path.clone();
        Some(if letters(nearest) == letters(name) {
            Lookalike::Renumbered(path)
        } else {
            Lookalike::Misspelt(path)
        })
    }
}

/// A clause to follow the news that a file is missing.
impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Link(path) => {
                write!(f, "{path} is a link, and carts follow none: copy the file in")
            }
            Self::InSubfolder(path) => {
                write!(f, "{path} is in a subfolder, where it is not looked for")
            }
            Self::OtherKind(path) => write!(f, "{path} is another kind of file"),
            Self::Misspelt(path) | Self::Renumbered(path) => write!(f, "did you mean {path}?"),
        }
    }
}
