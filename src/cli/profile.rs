//! `egao profile`: where a cart's work goes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use anyhow::Result;

use super::Outcome;
use super::cart_args::{CartArgs, Dialogs};
use super::headless::Headless;
use crate::basic::tree::Action;
use crate::basic::{Location, Tally};
use crate::diagnostic;
use crate::machine::{Machine, Status};
use crate::platform::desktop::terminal::{log, print_line};
use crate::wording::counted;

const DEFAULT_FRAMES: u64 = 600;
const WORST_FRAMES: usize = 5;

/// Show a cart's work by DEF and by line, and its worst frames.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    cart: CartArgs,
    /// Stop after N frames [default: the replay's end, or 600]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// How many DEFs and lines to show
    #[arg(long, value_name = "N", default_value = "15")]
    top: usize,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (mut config, replay) = args.cart.open(Dialogs::AnswerYes)?;
    config.setup.options.trace = true;
    let frames = args.frames.or(replay.is_none().then_some(DEFAULT_FRAMES));
    let mut run =
        Headless::new(config.machine(), args.cart.replay_path().zip(replay.as_ref()), frames);
    let budget = run.playback.machine.hardware.clock.budget as u64;
    let mut worst = BinaryHeap::new();
    let mut over_budget = 0;
    let mut before = 0;
    while run.step()? {
        let work = run.playback.machine.work().saturating_sub(before);
        before = run.playback.machine.work();
        over_budget += usize::from(work >= budget);
        worst.push((Reverse(work), run.playback.frame() - 1));
        if worst.len() > WORST_FRAMES {
            worst.pop();
        }
    }
    let machine = &run.playback.machine;
    if machine.frame() > 0 {
        let frames = machine.frame();
        let speed = config.setup.speed.unwrap_or(config.cart.speed);
        let mean = machine.work() / frames;
        print_line(format_args!(
            "{} at speed {speed}, which allows {budget} work a frame.\n\
             The mean is {mean} ({} of that), and {} used it all.",
            counted(frames as usize, "frame"),
            share(mean, budget),
            counted(over_budget, "frame"),
        ));
        print_line(tables(machine, args.top));
        print_line(format_args!("{:>8} {:>12} {:>10}", "budget", "work", "frame"));
        for (Reverse(work), frame) in worst.into_sorted_vec() {
            print_line(format_args!("{:>8} {work:>12} {frame:>10}", share(work, budget)));
        }
    }
    if machine.hardware.waits_for_typing() {
        log("The program waits at INPUT. A --replay with `type` lines takes it further.");
    }
    let Status::Failed(error) = machine.status() else { return Ok(Outcome::Success) };
    log(diagnostic::error(error));
    Ok(Outcome::Failure)
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}

/// A DEF's work is its own, without that of the DEFs that it calls.
fn tables(machine: &Machine, top: usize) -> String {
    let mut routines = BTreeMap::new();
    let mut lines = BTreeMap::new();
    for tally in machine.vm.tallies() {
        let routine = &tally.routine;
        let place = routine.location(tally.slot, routine.at);
        let name = match &routine.name {
            Some(name) => format!("{name} ({place})"),
            None => format!("outside any DEF ({})", routine.source.files()[0].name),
        };
        let whole: &mut Tally = routines.entry(name).or_default();
        for (statement, count) in
            routine.body.iter().zip(&tally.statements).filter(|(_, count)| count.runs > 0)
        {
            whole.work += count.work;
            if matches!(statement.kind, Action::Return(_) | Action::Leave) && routine.name.is_some()
            {
                whole.runs += count.runs;
            }
            let place = routine.location(tally.slot, statement.at);
            let key = (place.file().name.clone(), place.line());
            let (_, line): &mut (Location, Tally) =
                lines.entry(key).or_insert((place, Tally::default()));
            *line = Tally { runs: line.runs.max(count.runs), work: line.work + count.work };
        }
    }
    let lines = lines.into_values().map(|(place, tally)| (diagnostic::place(&place), tally));
    table("returns", "DEF", routines.into_iter().collect(), top)
        + &table("runs", "line", lines.collect(), top)
}

fn table(count: &str, subject: &str, mut rows: Vec<(String, Tally)>, top: usize) -> String {
    let total = rows.iter().map(|(_, tally)| tally.work).sum();
    rows.sort_by_key(|(_, tally)| Reverse(tally.work));
    let mut text = format!("\n{:>8} {:>12} {count:>10}  {subject}\n", "share", "work");
    for (name, Tally { runs, work }) in rows.iter().filter(|(_, tally)| tally.work > 0).take(top) {
        text += &format!("{:>8} {work:>12} {runs:>10}  {name}\n", share(*work, total));
    }
    text
}
