//! Replays on disk: reading and saving them, and the way from one to its cart.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::carts::Place;
use super::disk::read_up_to;
use super::output::Output;
use crate::cart::{Cart, bundled};
use crate::chips::picture::Picture;
use crate::replay::Replay;
use crate::replay::format::BYTE_LIMIT;

/// Marks a bundled cart's name, where a file beside the replay has that name too.
const BUNDLED: &str = "bundled:";
const CRASHES_KEPT: usize = 10;

pub fn is_replay(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("replay"))
}

pub fn read(path: &Path) -> Result<Replay> {
    let shown = path.display();
    let metadata = fs::metadata(path).with_context(|| format!("cannot read {shown}"))?;
    ensure!(metadata.is_file(), "{shown} is not an ordinary file");
    ensure!(metadata.len() <= BYTE_LIMIT as u64, "{shown} is larger than {} MB", BYTE_LIMIT >> 20);
    let bytes = read_up_to(path, BYTE_LIMIT).with_context(|| format!("cannot read {shown}"))?;
    Replay::decode(&bytes).map_err(|error| anyhow!("{shown}:{}: {}", error.line, error.message))
}

/// The replay that a recording at `path` would be merged into. One that cannot be read is refused,
/// since its expectations would be lost.
pub(super) fn recorded_over(path: &Path) -> Result<Replay> {
    Output::Replay.check(path, None)?;
    Output::Png.check(&picture_path(path), None)?;
    match fs::metadata(path).is_ok_and(|file| file.len() > 0) {
        true => read(path).context("mend the replay that is there, or choose another name"),
        false => Ok(Replay::default()),
    }
}

/// Where a replay's last frame is kept.
pub fn picture_path(replay: &Path) -> PathBuf {
    replay.with_added_extension("png")
}

/// Writes a replay and its last frame.
pub fn save(path: &Path, text: &str, picture: Option<&Picture>, cart: &Cart) -> Result<()> {
    Output::Replay.check(path, Some(cart))?;
    if let Some(picture) = picture {
        Output::Png.write(&picture_path(path), &picture.to_png(), Some(cart))?;
    }
    Output::Replay.write(path, text.as_bytes(), Some(cart))
}

/// The folder that a replay is in, or will be in, with no links in its path.
fn folder_of(replay: &Path) -> Result<PathBuf> {
    let path = path::absolute(replay)?;
    let real =
        |above: &Path| Some(fs::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    let real = path.ancestors().find_map(real).unwrap_or(path.clone());
    Ok(real.parent().unwrap_or(&real).to_owned())
}

/// The cart that a `cart` line names.
pub(super) fn find_cart(replay: &Path, name: &str) -> Result<Place> {
    let beside = folder_of(replay)?.join(name.replace('\\', "/"));
    match bundled::find(name.strip_prefix(BUNDLED).unwrap_or(name)) {
        Some(bundled) => Ok(Place::find(&beside).unwrap_or(Place::Bundled(bundled))),
        None => Place::find(&beside),
    }
}

/// What the `cart` line of a replay at this path says.
pub(super) fn name_cart(replay: &Path, place: &Place) -> Result<String> {
    let cart = match place {
        Place::Bundled(name) if find_cart(replay, name)? == *place => return Ok(name.to_string()),
        Place::Bundled(name) => return Ok(format!("{BUNDLED}{name}")),
        Place::Program(path) | Place::Folder(path) | Place::Packed(path) => path,
    };
    let path = pathdiff::diff_paths(cart, folder_of(replay)?).unwrap_or(cart.clone());
    let name = path.to_str().with_context(|| format!("rename {} in UTF-8", cart.display()))?;
    Ok(match name {
        "" => ".".to_owned(),
        _ if path.is_absolute() => name.to_owned(),
        _ => name.replace(path::MAIN_SEPARATOR, "/"),
    })
}

/// `folder/STEM-1.EXTENSION`, or the first such name that nothing has yet.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let is_unused = |path: &PathBuf| {
        [path, &picture_path(path)].iter().all(|path| path.symlink_metadata().is_err())
    };
    let mut paths = (1..u64::MAX).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(is_unused).unwrap_or_default()
}

/// Where the replay of a BASIC error goes. All but the last few are removed to make room.
pub fn crash_path(home: &Path, cart: &Cart) -> PathBuf {
    let folder = home.join("crashes");
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
    let dated =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
    let mut replays: Vec<_> = dated.filter(|(_, path)| is_replay(path)).collect();
    replays.sort();
    for (_, old) in replays.iter().rev().skip(CRASHES_KEPT - 1) {
        // One that stays does no harm.
        let _ = (fs::remove_file(old), fs::remove_file(picture_path(old)));
    }
    let time = chrono::Local::now().format("%Y%m%d-%H%M%S");
    unused_path(&folder, &format!("{}-{time}", cart.name), "replay")
}

/// The command that plays a replay in the window.
pub fn play_command(replay: &Path) -> String {
    format!("egao run --replay {}", for_shell(replay))
}

/// A path as one word of a command, which no shell will split and egao will not take for an option.
pub fn for_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    match cfg!(windows) {
        true => format!("\"{text}\""),
        false => shlex::try_quote(&text).unwrap_or_default().into_owned(),
    }
}
