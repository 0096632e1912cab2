//! `egao run`: plays a cart, in a window or with none.

mod json;
mod outputs;
#[cfg(feature = "desktop")]
mod window;

use std::rc::Rc;

use anyhow::{Result, ensure};

use self::outputs::{Coda, Outputs, Tape};
use super::Outcome;
use super::cart_args::CartArgs;
use super::headless::Headless;
use crate::chips::picture::Picture;
use crate::diagnostic;
use crate::host::launch::Launch;
use crate::host::saver::Saver;
use crate::host::saves::SaveLayer;
use crate::host::terminal;
use crate::machine::{Machine, Status};
use crate::replay::{Log, Replay};

/// Play a cart in a window, and follow edits to its files.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cart: CartArgs,
    /// No window and no sound device, as fast as possible. The cart's saves stay in memory
    #[arg(long)]
    headless: bool,
    /// Let the cart's SAVE, DELETE and RENAME change its own folder
    #[arg(long)]
    write: bool,
    /// Stop after N frames
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Go straight to frame N, and pause there
    #[arg(long, value_name = "N")]
    pause_at: Option<u64>,
    /// Start with the sound off
    #[arg(long)]
    mute: bool,
    #[command(flatten)]
    outputs: Outputs,
    /// Copy what PRINT writes to standard output. On when headless, unless --json
    #[arg(long)]
    print: bool,
    /// When headless, compose every frame anyway (for timing)
    #[arg(long)]
    draw: bool,
    /// End by printing one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

/// A run that is over.
struct Played {
    launch: Launch,
    /// The machine before the first frame, if a recording needs it, and after the last.
    start: Option<Machine>,
    end: Machine,
    log: Rc<Log>,
    tape: Tape,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (launch, replay) = args.cart.open(args.headless)?;
    args.outputs.check(&launch)?;
    ensure!(!args.write || replay.is_none(), "a replay never changes files: leave out --write");
    let writer = args.write.then(|| Saver::to_folder(&launch.place, SaveLayer::of(&launch.place)?));
    let writer = writer.transpose()?;
    let played = match args.headless {
        true => play_headless(&args, launch, replay.as_ref(), writer)?,
        #[cfg(feature = "desktop")]
        false => window::play(&args, launch, replay.as_ref(), writer)?,
        #[cfg(not(feature = "desktop"))]
        false => anyhow::bail!(super::NO_WINDOW),
    };
    let has_failed = matches!(played.end.status(), Status::Failed(_));
    let report = args.json.then(|| json::report(&played.end, &played.log));
    args.outputs.write(played)?;
    report.into_iter().for_each(terminal::say);
    Ok(if has_failed { Outcome::Failure } else { Outcome::Success })
}

impl Args {
    /// How many frames have run when frame `--pause-at` is on show.
    fn frames_until_pause(&self) -> Option<u64> {
        self.pause_at.map(|frame| frame.saturating_add(1))
    }
}

fn play_headless(
    args: &Args,
    launch: Launch,
    replay: Option<&Replay>,
    writer: Option<Saver>,
) -> Result<Played> {
    let machine = launch.machine();
    let mut writer = writer.map(|writer| (writer, machine.hardware.files.clone()));
    let start = args.outputs.records().then(|| machine.clone());
    let frames = args.frames.into_iter().chain(args.frames_until_pause()).min();
    let mut run = Headless::new(machine, args.cart.replay_path().zip(replay), frames);
    let (mut picture, mut ends_line) = (Picture::default(), true);
    let tape = args.outputs.tape(|add_frame| {
        while run.step()? {
            let machine = &run.playback.machine;
            add_frame(machine)?;
            if let Some((writer, before)) = &mut writer {
                writer.flush(&machine.hardware.files, before)?;
                before.clone_from(&machine.hardware.files);
            }
            if args.draw {
                machine.compose(&mut picture);
            }
            let printed =
                if args.print || !args.json { machine.hardware.printed() } else { String::new() };
            if printed.is_empty() {
                continue;
            }
            ends_line = printed.ends_with('\n');
            if args.json {
                terminal::write_notice(&printed);
            } else if terminal::write(&printed).is_err() && args.outputs.is_empty() {
                // Nobody is listening, and nothing else would come of the run.
                break;
            }
        }
        let machine = &run.playback.machine;
        let has_ended = matches!(machine.status(), Status::Ended);
        Ok(has_ended.then(|| Coda { machine: machine.clone(), frames: run.limit }))
    })?;
    if let Status::Failed(error) = run.playback.machine.status() {
        terminal::notice(format_args!(
            "{}{}",
            if ends_line { "" } else { "\n" },
            diagnostic::error(error)
        ));
    }
    Ok(Played { launch, start, end: run.playback.machine, log: Rc::new(run.log), tape })
}
