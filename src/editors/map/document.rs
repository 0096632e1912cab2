//! A map and a tileset's own file as the contents of documents.

use std::rc::Rc;

use anyhow::Result;

use super::TileMap;
use crate::editors::history::Snapshot;

/// A map, with the file that it was read from.
#[derive(Clone, PartialEq)]
pub struct MapFile {
    pub map: TileMap,
    /// The changes that were made from this map to tilesets in other files. They are noted here so
    /// that the map's undo can take them back in their turn.
    pub tileset_edits: Vec<Rc<TilesetEdit>>,
    source: Rc<(TileMap, Rc<[u8]>)>,
}

#[derive(PartialEq, Eq)]
pub struct TilesetEdit {
    pub path: String,
    pub before: TilesetFile,
    pub after: TilesetFile,
}

impl MapFile {
    pub fn read(file: &[u8]) -> Result<MapFile> {
        let map = TileMap::read(file)?;
        Ok(MapFile {
            map: map.clone(),
            tileset_edits: Vec::new(),
            source: Rc::new((map, file.into())),
        })
    }

    /// Whether both come from one reading of a file.
    pub fn has_source_of(&self, other: &MapFile) -> bool {
        Rc::ptr_eq(&self.source, &other.source)
    }
}

impl Snapshot for MapFile {
    /// A map that is as it was read has its file's very bytes, however those were laid out.
    fn to_plain(&self) -> Vec<u8> {
        let (map, bytes) = &*self.source;
        if self.map == *map { bytes.to_vec() } else { self.map.write().into() }
    }

    fn from_plain(plain: &[u8]) -> Option<Self> {
        Self::read(plain).ok()
    }

    fn decode(file: &[u8]) -> Option<Vec<u8>> {
        TileMap::read(file).is_ok().then(|| file.to_vec())
    }

    fn encode(&self, _: &[u8]) -> Vec<u8> {
        self.to_plain()
    }
}

/// The text of a `.tsx`.
#[derive(Clone, PartialEq, Eq)]
pub struct TilesetFile(pub String);

impl TilesetFile {
    pub fn read(file: &[u8]) -> Result<TilesetFile> {
        Ok(TilesetFile(str::from_utf8(file)?.into()))
    }
}

impl Snapshot for TilesetFile {
    fn to_plain(&self) -> Vec<u8> {
        self.0.clone().into()
    }

    fn from_plain(plain: &[u8]) -> Option<Self> {
        Self::read(plain).ok()
    }

    fn decode(file: &[u8]) -> Option<Vec<u8>> {
        Some(Self::read(file).ok()?.0.into())
    }

    fn encode(&self, _: &[u8]) -> Vec<u8> {
        self.to_plain()
    }
}
