//! A cart's place in the per-user folder: its record, save layer, history and recovery copies.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cart_record::{CartRecord, Identity, Sample};
use super::document::fingerprint;
use super::recovery::Drafts;
use super::{CartLocation, SaveLayer};
use crate::cart::Cart;
use crate::platform::SharedStorage;

const RECORDS: &str = "carts";
const SAVES: &str = "saves";
const BUNDLED: &str = "-bundled";

/// All that egao keeps for one folder, packed project, bundled cart or exported game.
#[derive(Clone)]
pub struct CartHome {
    pub storage: SharedStorage,
    pub user_folder: PathBuf,
    /// The name of its record and of its layer, which stays the same wherever the cart goes.
    pub id: String,
    /// A bundled cart or an exported game has none.
    pub record: Option<CartRecord>,
}

impl CartHome {
    /// The home that goes by a cart's path alone, as every home did before there were records.
    /// Each `turn` after the first gives another, for when that belongs to a cart that has left.
    pub fn by_path(
        storage: &SharedStorage,
        user_folder: &Path,
        location: &CartLocation,
        turn: u64,
    ) -> Self {
        let name = location.name();
        let label: String =
            name.chars().filter(|&c| c.is_alphanumeric() || c == '_').take(32).collect();
        let mut id = format!("{label}{BUNDLED}");
        let mut record = None;
        if let CartLocation::Package(package) = location {
            id = package.key();
        } else if let Some(root) = location.root() {
            let mut key = root.as_os_str().to_owned();
            if turn > 1 {
                key.push(format!("#{turn}"));
            }
            id = format!("{label}-{:016x}", fingerprint(key.as_encoded_bytes()));
            record = Some(CartRecord {
                path: root.to_string_lossy().into(),
                key: key.to_string_lossy().into(),
                identity: Identity::at(storage, root).unwrap_or_default(),
                ..CartRecord::default()
            });
        }
        Self { storage: storage.clone(), user_folder: user_folder.into(), id, record }
    }

    /// Every home that has a record, saved data or a history, in the order of their IDs.
    pub fn all(storage: &SharedStorage, user_folder: &Path) -> Vec<Self> {
        let paths = [RECORDS, SAVES].map(|folder| storage.paths_in(&user_folder.join(folder)));
        let stems = paths.iter().flatten().filter_map(|path| path.file_stem()?.to_str());
        let mut ids: Vec<&str> = stems.filter(|id| !id.starts_with('.')).collect();
        ids.sort();
        ids.dedup();
        let unread = |id: &str| Self {
            storage: storage.clone(),
            user_folder: user_folder.into(),
            id: id.into(),
            record: None,
        };
        ids.into_iter().map(|id| unread(id).as_stored()).collect()
    }

    /// The same home, with the record that is in storage now. A damaged record counts as none.
    pub fn as_stored(&self) -> Self {
        let bytes = self.storage.read(&self.record_path()).ok();
        Self { record: bytes.and_then(|bytes| toml::from_slice(&bytes).ok()), ..self.clone() }
    }

    pub fn record_path(&self) -> PathBuf {
        self.user_folder.join(RECORDS).join(format!("{}.toml", self.id))
    }

    /// The name that the cart's folder first had, in letters and digits.
    pub fn label(&self) -> &str {
        self.id.rsplit_once('-').map_or("", |(label, _)| label)
    }

    pub fn is_bundled(&self) -> bool {
        self.id.ends_with(BUNDLED)
    }

    /// What stands for the cart on the command line.
    pub fn argument(&self) -> PathBuf {
        match &self.record {
            Some(record) => record.root().into(),
            None => crate::cart::bundled::find(self.label()).unwrap_or(&self.id).into(),
        }
    }

    pub fn layer(&self) -> SaveLayer {
        let folder = self.user_folder.join(SAVES).join(&self.id);
        SaveLayer { storage: self.storage.clone(), folder }
    }

    pub fn drafts(&self) -> Drafts {
        let key = match &self.record {
            Some(record) => record.key.clone().into(),
            None if self.is_bundled() => Path::new("bundled").join(self.label()),
            None => self.id.clone().into(),
        };
        Drafts::new(&self.storage, &self.user_folder, key)
    }

    /// Whether anything is kept here that someone could miss.
    pub fn has_data(&self) -> bool {
        let layer = self.layer();
        !layer.paths().is_empty()
            || self.storage.exists(&layer.history().folder)
            || !self.drafts().list().is_empty()
    }

    /// Notes what the program that starts is like, so that a clone of the cart is known by it.
    pub fn note_program(&mut self, cart: &Cart) {
        let stored = self.as_stored().record.unwrap_or_default();
        if let Some(record) = &mut self.record
            && let Ok(program) = cart.store.file(&cart.entry)
        {
            record.programs.extend(stored.programs);
            record.programs.insert(cart.entry.clone(), Sample::of(&program));
        }
    }

    /// Brings the record up to date, if there are data that it could help to find.
    pub fn record_if_used(&mut self, cart: Option<&Cart>) {
        if !self.has_data() {
            return;
        }
        if let Some(cart) = cart {
            self.note_program(cart);
        }
        // Without its record a cart is still known by its path.
        let _ = self.store_record();
    }

    /// Writes the record, unless storage has the same.
    pub fn store_record(&self) -> Result<()> {
        match &self.record {
            Some(record) if self.as_stored().record != self.record => {
                self.storage.write_private(&self.record_path(), toml::to_string(record)?.as_bytes())
            }
            _ => Ok(()),
        }
    }

    /// To be called before anything is stored here, since data without a record cannot follow a move.
    pub fn ensure_record(&self) -> Result<()> {
        if self.storage.exists(&self.record_path()) { Ok(()) } else { self.store_record() }
    }

    /// Takes copies of all that another home has. What they replace goes into the history.
    pub fn copy_from(&self, other: &CartHome) -> Result<()> {
        self.drafts().copy_from(&other.drafts())?;
        self.copy_saves_from(other)
    }

    pub fn copy_saves_from(&self, other: &CartHome) -> Result<()> {
        self.layer().copy_from(&other.layer())?;
        self.ensure_record()
    }
}
