//! `egao run`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Outcome;
use crate::cart::Speed;
use crate::chips::picture::Picture;
use crate::diagnostic;
use crate::host::carts::Place;
use crate::host::output::Output;
use crate::host::saves::SaveLayer;
use crate::host::terminal;
use crate::machine::{Machine, Setup, Status};

/// Play a cart.
#[derive(clap::Args)]
pub struct Args {
    cart: PathBuf,
    #[arg(long)]
    entry: Option<String>,
    #[arg(long)]
    headless: bool,
    #[arg(long)]
    frames: Option<u64>,
    #[arg(long)]
    seed: Option<u32>,
    #[arg(long)]
    speed: Option<Speed>,
    #[arg(long)]
    print: bool,
    #[arg(long)]
    screenshot: Option<PathBuf>,
    #[arg(long)]
    draw: bool,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    ensure!(args.headless, "add --headless");
    let place = Place::find(&args.cart)?;
    let cart = SaveLayer::of(&place)?.cover(&place.open(args.entry.as_deref())?)?;
    let setup = Setup { seed: args.seed.unwrap_or(1), speed: args.speed, ..Setup::default() };
    let (mut machine, mut picture) = (Machine::new(&cart, &setup), Picture::default());
    while machine.is_running()
        && !machine.hardware.waits_for_typing()
        && Some(machine.frame()) != args.frames
    {
        machine.step(&Default::default());
        if !args.json && terminal::write(&machine.hardware.printed()).is_err() {
            break;
        }
        if args.draw {
            machine.compose(&mut picture);
        }
    }
    if let Some(path) = args.screenshot {
        machine.compose(&mut picture);
        Output::Png.write(&path, &picture.to_png(), Some(&cart))?;
    }
    let (status, error) = match machine.status() {
        Status::Running if machine.hardware.waits_for_typing() => ("waiting", None),
        Status::Running => ("running", None),
        Status::Stopped => ("stopped", None),
        Status::Ended => ("ended", None),
        Status::Failed(error) => ("error", Some(error)),
    };
    if let Some(error) = error {
        terminal::notice(diagnostic::error(error));
    }
    if args.json {
        terminal::say(serde_json::json!({
            "status": status,
            "frames": machine.frame(),
            "console": machine.hardware.video.screens[0].console.text(),
            "error": error.map(|error| serde_json::json!({
                "number": error.kind.number(),
                "message": error.kind.message(),
                "file": error.location.file().name,
                "line": error.location.line(),
                "cause": error.cause,
            })),
        }));
    }
    Ok(if error.is_some() { Outcome::Failure } else { Outcome::Success })
}
