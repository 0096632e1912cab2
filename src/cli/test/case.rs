//! Testing one replay file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use indicatif::ProgressBar;

use super::report::Report;
use crate::cart::limits::FILE_BYTES;
use crate::chips::picture::Picture;
use crate::host::disk::read_up_to;
use crate::host::launch::Launch;
use crate::host::replays;
use crate::replay::checks;
use crate::replay::coverage::Coverage;
use crate::replay::format::{Action, Replay, rewrite};
use crate::replay::runner::{self, Mode, Run};

const FRAMES_A_TICK: u64 = 64;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Accept the pictures and notes as they now are. Expectations must still hold
    #[arg(long)]
    pub update: bool,
    /// Show the share of each BASIC file's lines that ran, and the DEFs never reached
    #[arg(long)]
    pub coverage: bool,
    /// Where the pictures of failures go [default: failures/ in the per-user folder]
    #[arg(long, value_name = "FOLDER")]
    pub pictures: Option<PathBuf>,
}

pub struct Case {
    pub path: PathBuf,
    pub verdict: Verdict,
    pub time: Duration,
    pub coverage: Coverage,
}

pub enum Verdict {
    Passed,
    /// With the program's last frame, if it now finishes before the replay does.
    Updated(Option<u64>),
    /// Why, starting with a line that names the file.
    Failed(String),
}

pub fn test_one(path: &Path, options: &Options, progress: &ProgressBar) -> Case {
    let (start, mut coverage) = (Instant::now(), Coverage::default());
    let verdict = judge(path, options, progress, &mut coverage);
    let verdict = verdict.unwrap_or_else(|error| Verdict::Failed(format!("{error:#}")));
    Case { path: path.to_owned(), verdict, time: start.elapsed(), coverage }
}

fn judge(
    path: &Path,
    options: &Options,
    progress: &ProgressBar,
    coverage: &mut Coverage,
) -> Result<Verdict> {
    let replay = replays::read(path)?;
    let mut launch = Launch::of_replay(path, &replay, None)?;
    launch.setup.options.trace = options.coverage;
    let stored = match options.update || !replay.wants_checks() {
        true => None,
        false => stored_picture(path, &replay)?,
    };
    let mode = match () {
        _ if !replay.wants_checks() => Mode::Ignore,
        _ if options.update => Mode::Update,
        _ => Mode::Verify(stored.as_ref()),
    };
    progress.inc_length(replay.frames());
    let mut frames = 0u64;
    let run = runner::run(&replay, launch.machine(), mode, || {
        frames += 1;
        if frames.is_multiple_of(FRAMES_A_TICK) {
            progress.inc(FRAMES_A_TICK);
        }
    });
    progress.inc(replay.frames() - frames / FRAMES_A_TICK * FRAMES_A_TICK);
    *coverage = Coverage::of(&run.playback.machine, |file| name_file(&launch, file));
    if let Some(failure) = run.first_failure() {
        let report = Report {
            path,
            replay: &replay,
            launch: &launch,
            run: &run,
            stored: stored.as_ref(),
            options,
        };
        return Ok(Verdict::Failed(report.explain(failure)));
    }
    match mode {
        Mode::Update => {
            update(path, &replay, &launch, run).with_context(|| path.display().to_string())
        }
        _ => Ok(Verdict::Passed),
    }
}

/// The picture beside the replay, if a check says that there is one.
fn stored_picture(path: &Path, replay: &Replay) -> Result<Option<Picture>> {
    let mut checks =
        replay.cues().filter(|(_, cue)| matches!(cue.action, Action::Check { png: true, .. }));
    let picture = checks.next().map(|(line, _)| {
        read_picture(&replays::picture_path(path)).map_err(|cause| {
            let command = format!("egao test --update {}", replays::for_shell(path));
            anyhow!("{}:{line}: {cause}; `{command}` writes it again", path.display())
        })
    });
    picture.transpose()
}

fn read_picture(path: &Path) -> Result<Picture, String> {
    let shown = path.display();
    if !path.is_file() {
        return Err(format!("the picture {shown} is missing"));
    }
    let bytes =
        read_up_to(path, FILE_BYTES).map_err(|error| format!("cannot read {shown}: {error}"))?;
    Picture::from_png(&bytes).map_err(|cause| format!("{shown}: {cause}"))
}

/// Writes only what has changed.
fn update(path: &Path, replay: &Replay, launch: &Launch, run: Run) -> Result<Verdict> {
    let (lines, picture) = run.checks.finish(&run.playback, &launch.cart);
    let text = rewrite(replay, checks::is_recorders, &lines);
    let is_stored =
        read_picture(&replays::picture_path(path)).is_ok_and(|stored| stored == picture);
    if is_stored && text == rewrite(replay, |_| false, &[]) {
        return Ok(Verdict::Passed);
    }
    replays::save(path, &text, (!is_stored).then_some(&picture), &launch.cart)?;
    let frames = run.playback.frame();
    Ok(Verdict::Updated((frames < replay.frames()).then(|| frames - 1)))
}

/// A cart's file by its path from the working folder, if it is on disk.
fn name_file(launch: &Launch, file: &str) -> String {
    let on_disk = launch.cart.store.disk_path(file).filter(|path| path.is_file());
    let here = std::fs::canonicalize(".").unwrap_or_default();
    match on_disk {
        Some(path) => pathdiff::diff_paths(&path, here).unwrap_or(path).display().to_string(),
        None if launch.cart.store.locate(file).is_some() => {
            format!("{}: {file}", launch.place.name())
        }
        None => file.to_owned(),
    }
}
