//! Import and export give back any project, however odd its names and payloads.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use egao::cart::export::Export;
use egao::cart::import::Import;
use egao::cart::{File, FileName, Kind, MemoryFolder, Space, Store, container};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const NAMES: &str = ". .. ... CON NUL.TXT COM1 LPT9.A A A. .A - @BACKUP.PRG A.PRG TA TA.PRG A.TXT \
                     TA.TXT B BA A.CSV A.PNG CART CART.TOML A.REPLAY TXT DAT FOURTEEN_CHARS";

/// Pieces of text. The first seven are those of ordinary programs.
const PIECES: [&[u8]; 19] = [
    b"?1\n",
    b"\n",
    b"LOAD \"TXT:A.PRG\"\n",
    "'プチコン\u{E200}\n".as_bytes(),
    "'😀\n".as_bytes(),
    b"\0\n",
    b"\r \n",
    b"no end",
    b"\r\n",
    b"\xED\xA0\x80",
    b"\xED\xA0\xBD\xED\xB8\x80",
    b"\xEF\xBB\xBF",
    b"\xFF\xFE",
    b"'#INCLUDE \"a.prg\"\n",
    b"\r'#include \"cards\"\n",
    b"PX01\n",
    b"PCBN0001\n",
    b"\x01\0\0\0\0\0\0\0\n",
    b"\x01\0\x02\0\0\0\0\0\n",
];

const REALS: [f64; 8] = [0.0, -0.0, 3.0, 0.1, -1e300, 5e-324, f64::INFINITY, f64::NAN];

fn text(random: &mut Random) -> File {
    let pieces = if random.random() { &PIECES[..7] } else { &PIECES };
    let count = random.random_range(0..4);
    let payload = (0..count).flat_map(|_| *pieces.choose(random).unwrap()).copied().collect();
    File { kind: *[Kind::Text, Kind::Program].choose(random).unwrap(), payload }
}

/// Any element type and rank, with stray unused sizes. Half of the pixels are transparent.
fn binary(random: &mut Random) -> File {
    let element = random.random_range(0..6);
    let rank = if random.random() { 2 } else { random.random_range(1..=4) };
    let mut payload = [&b"PCBN0001"[..], &[element, 0, rank, 0]].concat();
    let mut count = 1;
    for axis in 0..4 {
        let is_stray = axis >= rank && random.random();
        let size: u32 = if is_stray { random.random() } else { random.random_range(0..5) };
        count *= if axis < rank { size } else { 1 };
        payload.extend(size.to_le_bytes());
    }
    for _ in 0..count {
        let real = if random.random() { REALS.choose(random) } else { None };
        let bits = real.filter(|_| element == 5).map_or(random.random(), |real| real.to_bits());
        payload.extend(&bits.to_le_bytes()[..[1, 1, 2, 2, 4, 8][usize::from(element)]]);
    }
    match random.random_range(0..20) {
        0 => payload.push(7),
        1 => payload.truncate(random.random_range(0..payload.len())),
        2 => drop(payload.drain(..28)),
        _ => {}
    }
    let is_picture = (element == 3) != random.random_ratio(1, 10);
    File { kind: if is_picture { Kind::Picture } else { Kind::Array }, payload: payload.into() }
}

/// It has every odd name, in both name spaces.
pub fn project(seed: u64) -> BTreeMap<FileName, File> {
    let random = &mut Random::seed_from_u64(seed);
    let mut members = BTreeMap::new();
    for name in NAMES.split_whitespace() {
        members.insert(FileName::new(Space::Text, name).unwrap(), text(random));
        members.insert(FileName::new(Space::Binary, name).unwrap(), binary(random));
    }
    members
}

fn exported(import: Import) -> BTreeMap<FileName, File> {
    let folder: MemoryFolder = import.files.into_iter().map(|it| (it.path, it.bytes)).collect();
    let export = Export::of_folder(&Store::new(Rc::new(folder)), "odd").unwrap();
    container::unpack(&export.to_bytes(&container::unsigned)).unwrap()
}

#[test]
fn every_name_kind_and_payload_comes_back() {
    let mut forms = BTreeMap::<String, usize>::new();
    for seed in 0..100 {
        let members = project(seed);
        let import = Import::new(&members, Some("ODD")).unwrap();
        for file in &import.files {
            *forms.entry(file.path.rsplit('.').next().unwrap().into()).or_default() += 1;
        }
        let back = exported(import);
        assert!(back.keys().eq(members.keys()), "seed {seed}: {:?}", back.keys());
        for (name, file) in &members {
            assert_eq!(&back[name], file, "seed {seed}: {name}");
        }
    }
    // Leaving everything as containers would pass the rest.
    assert!(["prg", "txt", "png", "csv"].iter().all(|&form| forms[form] > 100), "{forms:?}");
}

#[test]
fn every_path_is_safe_on_every_system() {
    for seed in 0..30 {
        let mut seen = BTreeSet::new();
        for file in Import::new(&project(seed), Some("ODD")).unwrap().files {
            let path = file.path.to_ascii_uppercase();
            let stem = path.split('.').next().unwrap();
            assert!(!["", "CON", "NUL", "COM1", "LPT9"].contains(&stem), "{path}");
            assert!(!path.ends_with('.') && !path.contains(['/', '\\']), "{path}");
            assert!(seen.insert(path), "{} has a twin in another letter case", file.path);
        }
    }
}
