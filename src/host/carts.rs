//! Finds the cart that a person names.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};

use super::disk::{DiskFolder, read_up_to, read_whole};
use crate::cart::container::{self, Identity};
use crate::cart::limits::PROJECT_BYTES;
use crate::cart::{Cart, Folder, MemoryFolder, Store, bundled};

/// Where a cart is. Paths are absolute, with no links in them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// A program file, with the files beside it.
    Program(PathBuf),
    Folder(PathBuf),
    Packed(PathBuf),
    Bundled(&'static str),
}

impl Place {
    /// `cart` is a path or, if nothing is there, a bundled cart's name. `.prg` may be left off.
    pub fn find(cart: &Path) -> Result<Place> {
        let missing = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        let found = fs::canonicalize(cart);
        if found.as_ref().is_err_and(missing) {
            if let Some(name) = cart.to_str().and_then(bundled::find) {
                return Ok(Place::Bundled(name));
            }
            let program = cart.with_added_extension("prg");
            if program.is_file() {
                return Place::find(&program);
            }
            let names = Vec::from_iter(bundled::names()).join(", ");
            bail!("there is no file or folder {} (the bundled carts are: {names})", cart.display());
        }
        let unreadable = || format!("cannot read {}", cart.display());
        let path = found.with_context(unreadable)?;
        if path.is_dir() {
            return Ok(Place::Folder(path));
        }
        ensure!(path.is_file(), "{} is not an ordinary file", cart.display());
        match container::identify(&read_up_to(&path, container::HEAD).with_context(unreadable)?) {
            Some(Identity::Project) => Ok(Place::Packed(path)),
            _ => Ok(Place::Program(path)),
        }
    }

    /// The folder or packed project that holds the cart's files.
    pub fn root(&self) -> Option<&Path> {
        match self {
            Place::Program(path) => path.parent(),
            Place::Folder(path) | Place::Packed(path) => Some(path),
            Place::Bundled(_) => None,
        }
    }

    /// The name of the [`root`](Self::root), or of the bundled cart.
    pub fn name(&self) -> String {
        match self {
            Place::Bundled(name) => name.to_string(),
            _ => self.root().and_then(Path::file_name).unwrap_or_default().display().to_string(),
        }
    }

    fn folder(&self) -> Result<Rc<dyn Folder>> {
        Ok(match self {
            Place::Program(path) => Rc::new(DiskFolder(path.with_file_name(""))),
            Place::Folder(path) => Rc::new(DiskFolder(path.clone())),
            Place::Bundled(name) => Rc::new(bundled::files(name).collect::<MemoryFolder>()),
            Place::Packed(path) => {
                Rc::new(MemoryFolder::unpacked(&read_whole(path, PROJECT_BYTES)?)?)
            }
        })
    }

    /// The cart's files, for work that starts no program.
    pub fn store(&self) -> Result<Store> {
        Ok(Store::new(self.folder().with_context(|| self.name())?))
    }

    /// Opens the cart with no saved data, which [`Cart::with_saves`] then gives it.
    pub fn open(&self, entry: Option<&str>) -> Result<Cart> {
        let name = self.name();
        if let (Place::Program(path), None) = (self, entry) {
            let file = path.file_name().and_then(|file| file.to_str());
            let file = file.with_context(|| format!("rename {} in UTF-8", path.display()))?;
            return Cart::open_file(&name, self.folder()?, file);
        }
        let open = |folder: Rc<dyn Folder>| Cart::open(&self.project_name(&*folder), folder, entry);
        self.folder().and_then(open).context(name)
    }

    /// The [`name`](Self::name), less what a packed project's file has before it.
    pub fn project_name(&self, folder: &dyn Folder) -> String {
        let Place::Packed(_) = self else { return self.name() };
        let files = folder.list("");
        container::project_name(&self.name(), files.iter().map(|file| &file[1..])).into()
    }
}
