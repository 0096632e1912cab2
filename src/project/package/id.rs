//! The id under which an exported game keeps its players' saved data.
//!
//! egao makes one up at a game's first export, and finds it again in two ways. A folder's `cart.toml`
//! carries it to any computer. A record in `exports/` in the per-user folder serves the carts that have
//! no `cart.toml` of their own, and tells a moved folder from a copy that has become another game.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::cart::{Cart, File, MANIFEST, Manifest, plain};
use crate::platform::{Platform, SharedStorage};
use crate::project::CartLocation;
use crate::project::cart_record::Identity;
use crate::project::program_sample::{Likeness, Sample};

const RECORDS: &str = "exports";

/// What is known of the game that a made-up id was last exported with.
#[derive(Deserialize, Serialize)]
struct ExportRecord {
    id: String,
    title: String,
    /// The cart's folder, or its packed project.
    root: PathBuf,
    entry: String,
    identity: Identity,
    program: Sample,
}

/// The id of one export, and what is still to be written so that the next has the same.
pub struct GameId {
    pub text: String,
    /// The folder of another game that this cart is a copy of, and whose id it has given up.
    pub original: Option<PathBuf>,
    /// Whether this export is the first to have it.
    pub is_new: bool,
    /// If so, the game that this one is most likely to be a version of.
    pub relative: Option<Relative>,
    /// The id that `cart.toml` has now.
    stated: Option<String>,
    /// The author's own id, or a bundled cart's, needs none.
    record: Option<ExportRecord>,
}

/// A game that was exported earlier, under another id.
pub struct Relative {
    pub program: PathBuf,
    pub id: String,
}

impl GameId {
    fn unrecorded(text: String, stated: Option<String>) -> GameId {
        GameId { text, original: None, is_new: false, relative: None, stated, record: None }
    }

    /// Writes nothing.
    pub fn find(
        platform: &dyn Platform,
        location: &CartLocation,
        cart: &Cart,
        title: &str,
    ) -> Result<GameId> {
        let storage = platform.storage();
        let stated = cart.store.manifest()?.id;
        let Some(root) = location.root() else {
            let text = stated.clone().unwrap_or_else(|| format!("bundled {}", location.name()));
            return Ok(GameId::unrecorded(text, stated));
        };
        let program = cart.store.file(&cart.entry)?;
        let mut own = ExportRecord {
            id: String::new(),
            title: title.into(),
            root: root.into(),
            entry: cart.entry.clone(),
            identity: Identity::at(storage, root).unwrap_or_default(),
            program: Sample::of(&program),
        };
        let records = read_records(platform);
        let is_folder = matches!(location, CartLocation::Folder(_));
        let mut original = None;
        let earlier = match &stated {
            None => {
                let stayed = records.iter().find(|record| own.has_stayed(record, &program));
                stayed.or_else(|| records.iter().find(|it| own.has_moved(it, &program, storage)))
            }
            Some(id) => match records.iter().find(|record| record.id == *id) {
                Some(record) if record.root == root || !record.is_in_place(storage) => Some(record),
                Some(record) if record.title != title && is_folder => {
                    original = Some(record.root.clone());
                    None
                }
                // This is the author's own id, or a backup or a new version of a recorded game.
                _ => return Ok(GameId::unrecorded(id.clone(), stated)),
            },
        };
        own.id = match earlier {
            Some(record) => record.id.clone(),
            // Two authors may have the same path. A lone program's id must outlast its edits even
            // where no record can, as on a build server, so only a folder's depends on its text.
            None if is_folder => own.unused_id(storage, &program.payload, &records),
            None => own.unused_id(storage, &[], &records),
        };
        let is_new = earlier.is_none();
        let relative = if is_new { own.relative(&records, &program, storage) } else { None };
        Ok(GameId { text: own.id.clone(), original, is_new, relative, stated, record: Some(own) })
    }

    pub fn store_record(&self, platform: &dyn Platform) -> Result<()> {
        let Some(record) = &self.record else { return Ok(()) };
        let name = format!("{:032x}.toml", xxh3_128(record.id.as_bytes()));
        let path = platform.user_folder()?.join(RECORDS).join(name);
        platform.storage().write_private(&path, toml::to_string(record)?.as_bytes())
    }

    pub fn is_in_manifest(&self) -> bool {
        self.stated.as_ref() == Some(&self.text)
    }

    /// Puts the id in the manifest at a path, and leaves the rest of that as it is.
    pub fn write_to_manifest(&self, storage: &SharedStorage, path: &Path) -> Result<()> {
        let old = if storage.exists(path) { storage.read(path)? } else { Vec::new() };
        let old = plain::decode_text(&old)?;
        let text = match &self.stated {
            Some(copied_id) => old.replace(copied_id, &self.text),
            None => {
                let manifest = Manifest { id: Some(self.text.clone()), ..Manifest::default() };
                toml::to_string(&manifest)? + &old
            }
        };
        storage.write(path, text.as_bytes())
    }
}

/// The manifest of a cart that has a folder to itself. The file may not exist yet.
pub fn own_manifest(location: &CartLocation, cart: &Cart) -> Option<PathBuf> {
    let CartLocation::Folder(folder) = location else { return None };
    Some(folder.join(cart.store.locate(MANIFEST).as_deref().unwrap_or(MANIFEST)))
}

/// A damaged record counts as none.
fn read_records(platform: &dyn Platform) -> Vec<ExportRecord> {
    let Ok(folder) = platform.user_folder() else { return Vec::new() };
    let storage = platform.storage();
    let read = |path: &PathBuf| toml::from_slice(&storage.read(path).ok()?).ok();
    storage.paths_in(&folder.join(RECORDS)).iter().filter_map(read).collect()
}

impl ExportRecord {
    /// A new folder with an unrelated program may have taken the path of one that was deleted.
    fn has_stayed(&self, earlier: &Self, program: &File) -> bool {
        let is_related = earlier.program.likeness(program) > Likeness::Unrelated;
        self.root == earlier.root
            && self.entry == earlier.entry
            && (self.identity == earlier.identity || is_related)
    }

    /// Two games may have grown from one example, so a merely similar program needs the same title
    /// or the same folder.
    fn has_moved(&self, earlier: &Self, program: &File, storage: &SharedStorage) -> bool {
        let is_close = self.title == earlier.title || self.root == earlier.root;
        let needed = if is_close { Likeness::Similar } else { Likeness::Same };
        let is_same_folder = self.identity.is_unique() && self.identity == earlier.identity;
        let is_same_game = earlier.program.likeness(program) >= needed
            || is_same_folder && self.entry == earlier.entry;
        is_same_game && !earlier.is_in_place(storage)
    }

    /// The game with the most similar program, or else one that has gone from this folder.
    fn relative(
        &self,
        records: &[Self],
        program: &File,
        storage: &SharedStorage,
    ) -> Option<Relative> {
        let closeness = |earlier: &Self| {
            let has_gone_from_here = earlier.root == self.root && !earlier.is_in_place(storage);
            (earlier.program.likeness(program), has_gone_from_here)
        };
        let closest = records.iter().max_by_key(|earlier| closeness(earlier))?;
        (closeness(closest) > (Likeness::Unrelated, false)).then(|| Relative {
            program: closest.root.join(&closest.entry),
            id: closest.id.clone(),
        })
    }

    /// Whether the recorded program is still at its path.
    fn is_in_place(&self, storage: &SharedStorage) -> bool {
        let files = CartLocation::find(storage, &self.root).and_then(|it| it.store(storage));
        let is_same_folder = Identity::at(storage, &self.root).as_ref() == Some(&self.identity);
        files.and_then(|files| files.file(&self.entry)).is_ok_and(|program| {
            is_same_folder || self.program.likeness(&program) > Likeness::Unrelated
        })
    }

    /// The hash keeps the cart's path private.
    fn unused_id(&self, storage: &SharedStorage, text: &[u8], records: &[Self]) -> String {
        let place = format!("{}{}/{}", storage.name(), self.root.display(), self.entry);
        let mut id = format!("{:032x}", xxh3_128(&[place.as_bytes(), text].concat()));
        while records.iter().any(|record| record.id == id) {
            id = format!("{:032x}", xxh3_128(id.as_bytes()));
        }
        id
    }
}
