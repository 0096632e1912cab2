//! `egao export`: a cart as a game for anyone or as a 3DS's files, or the built-in sheets as PNG.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::signing::{KEY_VARIABLE, SigningKey};
use super::{Outcome, completions, export_game, log_left_out};
use crate::cart::container::{self, Signer};
use crate::cart::export::Export;
use crate::cart::{FileName, Space, Store, plain};
use crate::chips::page::PAGE_SIDE;
use crate::chips::screen::{BG_PAGE, SPRITE_PAGE};
use crate::platform::desktop::disk;
use crate::platform::desktop::terminal::{log, print_line};
use crate::project::CartLocation;
use crate::project::output::{EXPORT_FOLDER, Output};
use crate::rom;
use crate::wording::counted;

/// Write a cart as a game that anyone can play, or as a container or packed project for a 3DS.
#[derive(clap::Args)]
#[command(
    after_help = "A 3DS opens a container or packed project only if EGAO_HMAC_KEY holds the key that it checks."
)]
pub struct Args {
    /// A program, a folder, a packed project, or a bundled cart's name
    #[arg(required_unless_present_any = ["sheets", "html"], add = completions::carts())]
    cart: Option<PathBuf>,
    /// Where to write for a 3DS [default: in the folder `export`]
    #[arg(conflicts_with = "game")]
    output: Option<PathBuf>,
    #[command(flatten)]
    game: export_game::Args,
    /// Write a folder with a container for each file, as a 3DS stores a project
    #[arg(long, conflicts_with = "game")]
    unpacked: bool,
    /// Replace the container or packed project that is already there
    #[arg(long, conflicts_with_all = ["unpacked", "game"])]
    replace: bool,
    /// Instead, write the built-in sheets as sprites.png and bg.png, to paint over
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".", exclusive = true)]
    sheets: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    match (&args.sheets, &args.cart) {
        (Some(folder), _) => write_sheets(folder)?,
        (None, cart) if args.game.is_wanted() => export_game::run(cart.as_deref(), &args.game)?,
        (None, cart) => {
            write_cart(&CartLocation::find(&disk(), cart.as_ref().context("name a cart")?)?, &args)?
        }
    }
    Ok(Outcome::Success)
}

fn write_cart(location: &CartLocation, args: &Args) -> Result<()> {
    let key = SigningKey::from_environment()?;
    let store = location.store(&disk())?;
    let export = gather(location, &store)?;
    let sign =
        |bytes: &[u8]| key.as_ref().map_or(container::unsigned(bytes), |key| key.sign(bytes));
    let path = match &args.output {
        Some(path) => path.clone(),
        None => Path::new(EXPORT_FOLDER).join(default_name(location, &store, &export, args)?),
    };
    let form = if args.unpacked {
        write_unpacked(&export, &path, &sign)?;
        "a project folder"
    } else {
        let bytes = export.to_bytes(&sign);
        check_output(&path, &bytes, args, location, &store)?;
        Output::Container.write(&disk(), &path, &bytes, None)?;
        if export.is_project { "a packed project" } else { "a container" }
    };

    let count = counted(export.members.len(), "file");
    print_line(format_args!("Wrote {}, {form} with {count}:", path.display()));
    for (name, file) in &export.members {
        let origin =
            export.renamed.get(name).map_or(String::new(), |path| format!(", from {path}"));
        print_line(format_args!("  {:18}  {}{origin}", name.to_string(), file.kind.describe()));
    }
    if !matches!(location, CartLocation::Program(_)) {
        let read = store.files_read();
        let paths = store.index().all().iter().map(|listed| listed.path.clone());
        let unused = Vec::from_iter(paths.filter(|path| !read.contains(path)));
        log_left_out("no program names them", &unused);
    }
    for name in &export.unfound {
        log(format_args!("A program names {name}, which only egao finds under that name."));
    }
    for (number, name) in &store.manifest()?.slots {
        log(format_args!(
            "A 3DS starts with slot {number} empty: have the program LOAD {name} into it."
        ));
    }
    for file in &export.missing {
        log(format_args!("A program loads what the export lacks: {file}"));
    }
    if key.is_none() {
        log(format_args!(
            "{KEY_VARIABLE} is not set, so the footer is blank. This opens in egao and in PC tools \
             that skip the check,\nbut not on a 3DS or in an emulator of one. Community tools \
             publish the key: see HMAC_KEY in SmileBASIC-FileParser."
        ));
    }
    Ok(())
}

fn gather(location: &CartLocation, store: &Store) -> Result<Export> {
    if let CartLocation::Program(path) = location {
        return Export::of_program(store, &path.file_name().unwrap_or_default().to_string_lossy());
    }
    let export = Export::of_folder(store, &location.project_name(store.folder()))
        .with_context(|| location.name())?;
    Ok(Export {
        is_project: export.is_project || matches!(location, CartLocation::Packed(_)),
        ..export
    })
}

/// As such files circulate: the name, after `T`, `B` or `P`.
fn default_name(
    location: &CartLocation,
    store: &Store,
    export: &Export,
    args: &Args,
) -> Result<String> {
    if let Some((name, _)) = export.single().filter(|_| !args.unpacked) {
        return Ok(name.on_card());
    }
    let name = match location {
        CartLocation::Program(path) => path.file_stem().unwrap_or_default().display().to_string(),
        _ => store
            .manifest()?
            .project
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| location.project_name(store.folder())),
    };
    let valid = FileName::new(Space::Text, &name).filter(|_| crate::cart::is_project_name(&name));
    let valid = valid.with_context(|| {
        format!(
            "a 3DS cannot hold the project name \"{name}\", which has 1 to 14 characters from \
             A-Z 0-9 _ - . there: give the output a name, as in `egao export CART MYGAME`"
        )
    })?;
    Ok(format!("{}{}", if args.unpacked { "" } else { "P" }, valid.escaped()))
}

/// Nothing tells an old export from someone's only copy, so replacing has to be asked for.
fn check_output(
    path: &Path,
    bytes: &[u8],
    args: &Args,
    location: &CartLocation,
    store: &Store,
) -> Result<()> {
    let shown = path.display();
    let folder = dunce::canonicalize(Path::new(".").join(path).with_file_name("")).ok();
    ensure!(
        !matches!(location, CartLocation::Folder(_))
            || folder.as_deref() != location.root()
            || container::is_project(bytes),
        "{shown} would become one of the cart's own files: write it outside the cart's folder"
    );
    let real = dunce::canonicalize(path).ok();
    let sources = store.files_read().into_iter().filter_map(|path| store.disk_path(&path));
    let mut sources =
        sources.chain(location.root().filter(|root| root.is_file()).map(PathBuf::from));
    ensure!(
        !sources.any(|source| Some(source) == real),
        "{shown} is part of the cart, so it was not replaced: choose another name"
    );
    Output::Container.check(&disk(), path, None)?;
    ensure!(
        args.replace || is_free_for(path, bytes),
        "{shown} already exists: choose another name, or add --replace"
    );
    Ok(())
}

/// Whether nothing would be lost by writing these bytes there.
fn is_free_for(path: &Path, bytes: &[u8]) -> bool {
    path.symlink_metadata().is_err()
        || path.is_file() && disk().read_up_to(path, bytes.len() + 1).is_ok_and(|old| old == bytes)
}

fn write_unpacked(export: &Export, folder: &Path, sign: Signer) -> Result<()> {
    disk().ensure_unused_folder(folder)?;
    export.members.iter().try_for_each(|(name, file)| {
        disk().write(&folder.join(name.on_card()), &container::write(file, sign))
    })
}

fn write_sheets(folder: &Path) -> Result<()> {
    let sheets = [("sprites", rom::sprite_sheet(), SPRITE_PAGE), ("bg", rom::bg_sheet(), BG_PAGE)];
    let sheets = sheets.map(|(name, sheet, page)| {
        let png = plain::to_png(PAGE_SIDE, PAGE_SIDE, sheet.pixels());
        let load = format!("LOAD \"GRP{page}:{}\",0", name.to_ascii_uppercase());
        (folder.join(format!("{name}.png")), png, load)
    });
    for (path, png, _) in &sheets {
        let shown = path.display();
        ensure!(is_free_for(path, png), "{shown} already exists: move it, or name another folder");
    }
    for (path, png, load) in &sheets {
        disk().write(path, png)?;
        print_line(format_args!("Wrote {}. A cart beside it uses it with {load}", path.display()));
    }
    Ok(())
}
