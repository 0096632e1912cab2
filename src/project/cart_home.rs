//! A cart's place in the per-user folder: its record, save layer, history and recovery copies.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::cart_record::{CartRecord, Identity};
use super::document::fingerprint;
use super::recovery::Drafts;
use super::replay_files::CRASHES;
use super::{CartLocation, SaveLayer, SavedFile};
use crate::cart::{Cart, Kind, Store};
use crate::platform::{SAVES, SharedStorage};

const RECORDS: &str = "carts";
const BUNDLED: &str = "-bundled";
/// The record of a cart that has gone is kept this long, since an open window may be looking for it.
const RECORD_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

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

    /// Keeps other users from every cart's saves, crash replays and recovery copies.
    pub fn make_user_folder_private(&self) {
        let [saves, crashes] = [SAVES, CRASHES].map(|folder| self.user_folder.join(folder));
        for folder in [saves, crashes, self.drafts().folder] {
            self.storage.make_private(&folder);
        }
    }

    /// Whether anything is kept here that someone could miss.
    pub fn has_data(&self) -> bool {
        let layer = self.layer();
        !layer.paths().is_empty()
            || self.storage.exists(&layer.history().folder)
            || !self.drafts().list().is_empty()
    }

    /// Whether there are saves, and the last of them is older than what is at a path. Restoring a
    /// backup keeps a save's time of writing, so its time of creation counts too.
    pub fn was_saved_before(&self, path: &Path) -> bool {
        let saves = self.layer().paths().into_iter();
        let saves = saves.filter_map(|save| self.storage.metadata(&save).ok());
        let last_saved = saves.filter_map(|save| save.modified.max(save.created)).max();
        let made = self.storage.metadata(path).ok().and_then(|it| it.created);
        last_saved.is_some() && last_saved < made
    }

    /// Whether the folder is in its place, but has none of the programs that saved these data.
    pub fn is_vacated(&self) -> bool {
        let Some(record) = &self.record else { return false };
        if !record.is_in_place(&self.storage) || record.has_a_file_in(&self.storage, record.root())
        {
            return false;
        }
        let Ok(files) = CartLocation::Folder(record.root().into()).store(&self.storage) else {
            return false;
        };
        let is_newcomer = |path: &String| {
            record.programs.contains_key(path) || self.was_saved_before(&record.root().join(path))
        };
        let mut programs = files.index().all().iter().filter(|it| it.kind == Kind::Program);
        record.programs_in(&files).next().is_none() && programs.all(|it| is_newcomer(&it.path))
    }

    /// Whether the folder that saved these data is still where it was, beside a path or above it.
    pub fn is_at_first_place_near(&self, path: &Path) -> bool {
        let goes_by = |place: &PathBuf| {
            let location = CartLocation::Folder(place.clone());
            Self::by_path(&self.storage, &self.user_folder, &location, 1).id == self.id
        };
        let first_place = path.ancestors().map(|above| above.join(self.label())).find(goes_by);
        first_place.is_some_and(|it| self.storage.exists(&it) && !self.was_saved_before(&it))
    }

    /// Deletes the old records of carts that have gone and left nothing. It goes by the time of
    /// this home's record, so records are pruned as fast as new ones are written.
    pub fn prune_other_records(&self) {
        let Some(now) = self.record_time() else { return };
        for home in Self::all(&self.storage, &self.user_folder) {
            let Some(record) = &home.record else { continue };
            let is_old = home.record_time().is_some_and(|time| time + RECORD_KEPT < now);
            // A layer that cannot be listed just now looks empty, so its folder must not exist.
            let has_anything = || home.has_data() || self.storage.exists(&home.layer().folder);
            if is_old && !record.is_in_place(&self.storage) && !has_anything() {
                // A record that stays does no harm.
                let _ = self.storage.remove(&home.record_path());
            }
        }
    }

    /// When the record was last written.
    pub fn record_time(&self) -> Option<SystemTime> {
        self.storage.metadata(&self.record_path()).ok()?.modified
    }

    /// Notes what the program that starts is like, so that a clone of the cart is known by it.
    pub fn note_program(&mut self, cart: &Cart) {
        let stored = self.as_stored().record.unwrap_or_default();
        if let Some(record) = &mut self.record
            && let Ok(program) = cart.store.file(&cart.entry)
        {
            record.programs.extend(stored.programs);
            record.former_programs.extend(stored.former_programs);
            record.note_program(&self.storage, &cart.entry, &program);
        }
    }

    /// Brings the record up to date, if there are data that it could help to find, or if nothing
    /// else would tell that the cart's entry is a program.
    pub fn record_if_used(&mut self, cart: Option<&Cart>) {
        let starts_with_text =
            |cart: &Cart| cart.store.describe(&cart.entry).is_ok_and(|it| it.kind == Kind::Text);
        if !self.has_data() && !cart.is_some_and(starts_with_text) {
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
        self.drafts().copy_from(&other.drafts(), |_| true)?;
        self.copy_saves_from(other)
    }

    /// Takes copies of some of another home's saves, and of its drafts of these files.
    pub fn copy_part_from(
        &self,
        other: &CartHome,
        saves: &[SavedFile],
        files: &Store,
    ) -> Result<()> {
        self.drafts().copy_from(&other.drafts(), |name| files.locate(name).is_some())?;
        for saved in saves {
            self.layer().add(saved)?;
        }
        self.ensure_record()
    }

    pub fn copy_saves_from(&self, other: &CartHome) -> Result<()> {
        self.layer().copy_from(&other.layer())?;
        self.ensure_record()
    }
}
