//! Maps, sounds and pictures as other tools save them.

mod bad_maps;
mod exports;
mod maps;
mod names;
mod sounds;

use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

use egao::cart::{Cart, MemoryFolder};
use egao::machine::{Machine, Setup};

use crate::programs::{outcome, step};

type Files = BTreeMap<String, Vec<u8>>;

const LIBRARIES: &str = "OPTION STRICT\n'#INCLUDE \"maps.prg\"\n'#INCLUDE \"sounds.prg\"\nACLS\n";

/// The files under `tests/tiled`, by their paths there.
pub fn tiled_files() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tiled");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let file = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        Some((name, fs::read(path).ok()?))
    };
    paths.filter_map(file).collect()
}

/// A machine that has run no frame of a program, which may use the libraries.
fn start(files: &Files, program: &str) -> Machine {
    let mut files = files.clone();
    files.insert("main.prg".into(), format!("{LIBRARIES}{program}").into());
    let cart = Cart::open("main", Rc::new(MemoryFolder::from_iter(files)), Some("main.prg"));
    Machine::new(&cart.unwrap(), &Setup::default())
}

fn run(files: &Files, program: &str) -> Machine {
    let mut machine = start(files, program);
    step(&mut machine, 60);
    machine
}

fn output(files: &Files, program: &str) -> String {
    outcome(&run(files, program))
}

/// A tone of 440 Hz at half the full level, in each channel.
pub fn tone(rate: u32, bits: u16, channels: u16, seconds: f64) -> Vec<u8> {
    let is_float = bits == 32;
    let sample_format =
        if is_float { hound::SampleFormat::Float } else { hound::SampleFormat::Int };
    let spec = hound::WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for index in 0..(f64::from(rate) * seconds) as u32 {
        let level =
            (f64::from(index) / f64::from(rate) * 440.0 * std::f64::consts::TAU).sin() / 2.0;
        for _ in 0..channels {
            match is_float {
                true => writer.write_sample(level as f32).unwrap(),
                false => writer.write_sample((level * f64::from(1 << (bits - 1))) as i32).unwrap(),
            }
        }
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}
