//! A zip as a cart's folder. A file is inflated only when it is read, and only as far as is asked for.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::container;
use super::file_index::FileIndex;
use super::folder::{Folder, names_in, subfolders};
use super::limits::{MEGABYTE, ZIP_BYTES, ZIP_ENTRIES};

/// How many folders around a cart are looked through.
const MOST_WRAPPERS: usize = 8;

pub struct ZipFolder {
    archive: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// Each file's place in the archive, by its path.
    files: BTreeMap<String, usize>,
    links: BTreeSet<String>,
    /// The folder within the zip that holds the cart: `""`, or a path that ends in `/`.
    top: String,
}

pub fn is_zip(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

impl ZipFolder {
    pub fn new(bytes: Vec<u8>) -> Result<ZipFolder> {
        const DAMAGED: &str = "the zip is damaged or cut off";
        let mut archive = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        ensure!(archive.len() <= ZIP_ENTRIES, "the zip has more than {ZIP_ENTRIES} entries");
        let mut files = BTreeMap::new();
        let mut links = BTreeSet::new();
        let mut total = 0u64;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).context(DAMAGED)?;
            let Some(path) = file_path(entry.name_raw()) else { continue };
            ensure!(!entry.encrypted(), "the zip needs a password: unpack it first");
            total = total.saturating_add(entry.size());
            if entry.is_symlink() {
                links.insert(path);
            } else {
                files.insert(path, index);
            }
        }
        ensure!(total <= ZIP_BYTES as u64, "the zip holds more than {} MB", ZIP_BYTES / MEGABYTE);
        let mut folder =
            ZipFolder { archive: RefCell::new(archive), files, links, top: String::new() };
        for _ in 0..MOST_WRAPPERS {
            let Some(inner) = folder.wrapped_folder() else { break };
            folder.top += &inner;
        }
        Ok(folder)
    }

    /// The path of the zip's one packed project, if it has no program beside that.
    pub fn lone_project(&self) -> Option<String> {
        let is_packed = |path: &String| {
            self.read(path, container::HEAD).is_ok_and(|head| container::is_project(&head))
        };
        let packed = Vec::from_iter(self.list("").into_iter().filter(is_packed));
        let [path] = <[String; 1]>::try_from(packed).ok()?;
        (!FileIndex::new(self, "").has_program()).then_some(path)
    }

    /// The only subfolder, if the cart is in that and not here. A README may lie beside it.
    fn wrapped_folder(&self) -> Option<String> {
        let [inner] = <[String; 1]>::try_from(subfolders(self, "")).ok()?;
        let has_program = |subfolder: &str| FileIndex::new(self, subfolder).has_program();
        let is_alone = self.list("").len() == 1 && !matches!(&*inner, "TXT/" | "DAT/");
        (is_alone || has_program(&inner) && !has_program("")).then_some(inner)
    }
}

/// An entry's path, unless it is a folder, is what a system adds unseen, or leads out of the zip.
fn file_path(raw: &[u8]) -> Option<String> {
    // Japanese Windows writes names in Shift_JIS.
    let name =
        str::from_utf8(raw).map_or_else(|_| encoding_rs::SHIFT_JIS.decode(raw).0, Into::into);
    let name = name.replace('\\', "/");
    let parts: Vec<&str> =
        name.split('/').filter(|&part| !part.is_empty() && part != ".").collect();
    let is_unwanted =
        |part: &&str| part.starts_with('.') || part.contains(':') || *part == "__MACOSX";
    let is_file = !parts.is_empty() && !name.ends_with('/');
    (is_file && !parts.iter().any(is_unwanted)).then(|| parts.join("/"))
}

impl Folder for ZipFolder {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        names_in(self.files.keys(), &format!("{}{subfolder}", self.top))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let &index =
            self.files.get(&format!("{}{path}", self.top)).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = self.archive.borrow_mut();
        let entry = archive.by_index(index)?;
        // Reading to the end has the checksum tested, and shows a size that was understated.
        let declared = entry.size();
        let mut bytes = Vec::new();
        entry.take((limit as u64).min(declared + 1)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > declared {
            return Err(io::Error::other("the zip is damaged: a file is longer than it says"));
        }
        Ok(bytes)
    }

    fn name(&self) -> Option<&str> {
        self.top.strip_suffix('/')?.rsplit('/').next()
    }

    fn links(&self, subfolder: &str) -> BTreeSet<String> {
        names_in(self.links.iter(), &format!("{}{subfolder}", self.top))
    }
}
