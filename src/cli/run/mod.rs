//! `egao run`: plays a cart, in a window or with none.

mod capture;
mod folder_saves;
mod json;
mod outputs;
#[cfg(feature = "desktop")]
mod windowed;

use std::rc::Rc;

use anyhow::{Result, ensure};

use self::capture::Capture;
use self::folder_saves::FolderSaves;
use self::outputs::Outputs;
#[cfg(feature = "desktop")]
use self::windowed::play as play_in_window;
use super::Outcome;
use super::cart_args::{CartArgs, Dialogs};
use super::headless::Headless;
use crate::cart::Notices;
use crate::chips::picture::Picture;
use crate::diagnostic;
use crate::machine::{Machine, Status};
use crate::platform::desktop::{Desktop, terminal};
use crate::project::{RunConfig, SaveTarget};
use crate::replay::{Log, Replay};

/// Play a cart in a window, and follow edits to its files.
#[derive(clap::Args, Default)]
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
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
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
    config: RunConfig,
    /// The machine before the first frame, if a recording needs it, and after the last.
    start: Option<Machine>,
    end: Machine,
    log: Rc<Log>,
    capture: Capture,
    /// Whether the window closed with something that could not be stored.
    has_lost_work: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let dialogs = if args.headless { Dialogs::AnswerYes } else { Dialogs::Ask };
    let (config, replay) = args.cart.open(dialogs)?;
    play(args, config, replay)
}

pub fn play(args: Args, config: RunConfig, replay: Option<Replay>) -> Result<Outcome> {
    args.outputs.check(&config)?;
    ensure!(!args.write || replay.is_none(), "a replay never changes files: leave out --write");
    let target = if args.write {
        SaveTarget::folder_of(&config.home(&Desktop::default())?, &config)?
    } else if args.headless || replay.is_some() {
        SaveTarget::Nowhere
    } else {
        SaveTarget::Layer
    };
    let play = if args.headless { play_headless } else { play_in_window };
    let played = play(&args, config, replay.as_ref(), target)?;
    let outcome = Outcome::of(&played.end);
    let report = args.json.then(|| json::report(&played.end, &played.log));
    let has_lost_work = played.has_lost_work;
    args.outputs.write(played)?;
    if let Some(report) = report {
        terminal::print_line(report);
    }
    ensure!(!has_lost_work, super::WORK_LOST);
    Ok(outcome)
}

impl Args {
    pub fn headless(frames: Option<u64>, json: bool) -> Self {
        Self { headless: true, frames, json, ..Self::default() }
    }

    /// How many frames have run when frame `--pause-at` is on show.
    fn frames_until_pause(&self) -> Option<u64> {
        self.pause_at.map(|frame| frame.saturating_add(1))
    }
}

#[cfg(not(feature = "desktop"))]
fn play_in_window(_: &Args, _: RunConfig, _: Option<&Replay>, _: SaveTarget) -> Result<Played> {
    anyhow::bail!(super::NO_WINDOW)
}

fn play_headless(
    args: &Args,
    config: RunConfig,
    replay: Option<&Replay>,
    target: SaveTarget,
) -> Result<Played> {
    let machine = config.machine();
    for notice in &config.notices {
        terminal::log(notice);
    }
    let mut saves =
        (target == SaveTarget::Folder).then(|| FolderSaves::new(&config, &machine)).transpose()?;
    let start = args.outputs.records().then(|| machine.clone());
    let frames = args.frames.into_iter().chain(args.frames_until_pause()).min();
    let mut run = Headless::new(machine, args.cart.replay_path().zip(replay), frames);
    let mut picture = Picture::default();
    let mut ends_line = true;
    let mut capture = args.outputs.start_capture()?;
    let mut notices = Notices::default();
    while run.step()? {
        let machine = &run.playback.machine;
        for notice in notices.take(&config.cart, &machine.hardware.files) {
            terminal::log(format_args!("warning: {notice}"));
        }
        capture.add_frame(machine)?;
        if let Some(saves) = &mut saves {
            saves.write(machine)?;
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
            terminal::write_log(&printed);
        } else if terminal::write(&printed).is_err() && args.outputs.is_empty() {
            // Nobody is listening, and nothing else would come of the run.
            break;
        }
    }
    if let Status::Ended = run.playback.machine.status() {
        capture.add_sound_tail(&run.playback.machine, run.limit)?;
    }
    if let Status::Failed(error) = run.playback.machine.status() {
        let line_end = if ends_line { "" } else { "\n" };
        terminal::log(format_args!("{line_end}{}", diagnostic::error(error)));
    }
    Ok(Played {
        config,
        start,
        end: run.playback.machine,
        log: Rc::new(run.log),
        capture,
        has_lost_work: false,
    })
}
