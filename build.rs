//! Compiles the text sources under `src/rom` into the binary data that `rom` includes.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

#[path = "src/rom/art/mod.rs"]
mod art;
#[path = "src/rom/glyphs/mod.rs"]
mod glyphs;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROM: &str = "src/rom";
const SHEETS: [&str; 2] = ["sprites", "tiles"];

fn main() {
    enlarge_windows_stack();
    if let Err(error) = sheets().and_then(|()| font()).and_then(|()| carts()) {
        eprintln!("{error}");
        process::exit(1);
    }
}

/// The limits on nesting are set for the 8 MB that the main thread has on other systems.
fn enlarge_windows_stack() {
    const BYTES: usize = 8 << 20;
    let target = env::var("TARGET").unwrap_or_default();
    if target.ends_with("-windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{BYTES}");
    } else if target.contains("-windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{BYTES}");
    }
}

fn sheets() -> Result<()> {
    let mut files = Vec::new();
    for folder in SHEETS {
        for entry in fs::read_dir(watched(folder))? {
            let name = entry?.file_name().display().to_string();
            if name.ends_with(".art") {
                files.push(read(&format!("{folder}/{name}"))?);
            }
        }
    }
    write_words("templates", art::templates::compile(&read("templates.txt")?)?.as_flattened())?;
    let mut library = art::Library::new(&read("palette.txt")?, &files)?;
    for folder in SHEETS {
        write_words(folder, &library.sheet(folder)?)?;
    }
    Ok(())
}

fn font() -> Result<()> {
    let (page, cells) = glyphs::build();
    write_words("font_page", &page)?;
    write_words("kanji_table", &glyphs::kanji_table())?;
    write_words("font_cells", &cells)
}

/// Lists the files under `carts/`, less the replays, for `cart::bundled`.
fn carts() -> Result<()> {
    println!("cargo::rerun-if-changed=carts");
    let mut paths = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(Path::new("carts").join(&folder))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            let path = format!("{folder}{name}");
            if entry.path().is_dir() {
                folders.push(path + "/");
            } else if !name.starts_with('.') && !name.contains(".replay") {
                paths.push(path);
            }
        }
    }
    paths.sort();
    let mut list = String::from("&[");
    for path in paths {
        // An exported game may include a library, but has no use for the other games.
        let condition = if path.starts_with("lib/") { "" } else { "#[cfg(not(player_only))]" };
        // The list holds no absolute path, since Cargo does not make it again when the checkout moves.
        let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/carts/", {path:?})"#);
        list += &format!("{condition} ({path:?}, include_bytes!({file})),");
    }
    list += "]";
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("carts.rs"), list)?)
}

/// The path of a source, whose changes will run this script again.
fn watched(path: &str) -> PathBuf {
    println!("cargo::rerun-if-changed={ROM}/{path}");
    Path::new(ROM).join(path)
}

fn read(path: &str) -> Result<art::ArtFile> {
    Ok(art::ArtFile { path: path.to_owned(), text: fs::read_to_string(watched(path))? })
}

fn write_words(name: &str, words: &[u16]) -> Result<()> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{name}.bin")), bytes)?)
}
