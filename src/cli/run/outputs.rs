//! The files that a run is asked to write.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use super::Played;
use super::capture::Capture;
use crate::chips::sound::WavRecorder;
use crate::machine::Machine;
use crate::platform::desktop::{disk, terminal};
use crate::project::output::Output;
use crate::project::{RunConfig, replay_files};
use crate::replay::runner::{self, Mode};
use crate::replay::{Gif, Recorder, picture};

#[derive(clap::Args, Default)]
pub struct Outputs {
    /// Write the run as a replay. The expectations of one that is there already are kept
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the last frame
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Write the run's pictures
    #[arg(long, value_name = "F.gif")]
    gif: Option<PathBuf>,
    /// Write the run's sound
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
}

impl Outputs {
    fn files(&self) -> impl Iterator<Item = (Output, &PathBuf)> {
        let all = [
            (Output::Replay, &self.record),
            (Output::Png, &self.screenshot),
            (Output::Gif, &self.gif),
            (Output::Wav, &self.wav),
        ];
        all.into_iter().filter_map(|(kind, path)| Some((kind, path.as_ref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }

    pub fn records(&self) -> bool {
        self.record.is_some()
    }

    /// Refuses before the run what would be refused after it.
    pub fn check(&self, config: &RunConfig) -> Result<()> {
        let mut taken = Vec::new();
        for (kind, file) in self.files() {
            kind.check(&disk(), file, Some(&config.cart))?;
            let absolute = path::absolute(file)?;
            ensure!(!taken.contains(&absolute), "two outputs are named {}", file.display());
            taken.push(absolute);
        }
        if let Some(screenshot) = &self.screenshot {
            let replay = path::absolute(screenshot.with_extension(""))?;
            ensure!(
                !(replay_files::is_replay(&replay) && (replay.exists() || taken.contains(&replay))),
                "{} is where a replay keeps its last frame: choose another name",
                screenshot.display()
            );
        }
        if let Some(path) = &self.record {
            config.recording_header(&disk(), path)?;
        }
        Ok(())
    }

    pub fn start_capture(&self) -> Result<Capture> {
        Ok(Capture {
            gif: self.gif.as_ref().map(|_| Gif::default()),
            wav: self.wav.as_ref().map(|_| WavRecorder::new()).transpose()?,
            is_sounding: false,
        })
    }

    /// An output that fails does not cost the others.
    pub fn write(&self, played: Played) -> Result<()> {
        let mut outcomes = vec![self.write_replay(&played)];
        let Played { config, end, capture, .. } = played;
        let write = |kind: Output, path, bytes: Result<Vec<u8>>| {
            kind.write(&disk(), path, &bytes?, Some(&config.cart))
        };
        if let Some(path) = &self.screenshot {
            outcomes.push(write(Output::Png, path, Ok(picture::of(&end).to_png())));
        }
        if let (Some(path), Some(gif)) = (&self.gif, capture.gif) {
            outcomes.push(write(Output::Gif, path, finish_gif(gif, &end)));
        }
        if let (Some(path), Some(wav)) = (&self.wav, capture.wav) {
            outcomes.push(write(Output::Wav, path, Ok(wav.finish())));
        }
        outcomes.into_iter().collect()
    }

    fn write_replay(&self, Played { config, start, end, log, .. }: &Played) -> Result<()> {
        let Some((path, start)) = self.record.as_ref().zip(start.clone()) else { return Ok(()) };
        let shown = path.display();
        if end.frame() == 0 {
            terminal::log(format_args!("No frame ran, so {shown} was not written."));
            return Ok(());
        }
        let config = &config.for_recording();
        let header = config.recording_header(&disk(), path)?;
        let recording = Recorder::between(start, end, log.clone(), header)?.finish();
        let picture = recording.picture.as_ref();
        replay_files::save(&disk(), path, &recording.text, picture, &config.cart)?;
        terminal::log(format_args!("Recorded {} frames in {shown}.", recording.frames));
        if let Some(frame) = recording.first_difference {
            terminal::log(format_args!(
                "The cart changed during the run. On the cart as it is now, the replay differs from frame {frame}."
            ));
        }
        check_kept_expectations(path, config)
    }
}

fn finish_gif(mut gif: Gif, end: &Machine) -> Result<Vec<u8>> {
    // No frame was shown: none ran, or the window only went to one and paused.
    if gif.is_empty() {
        gif.push(picture::of(end))?;
    }
    gif.finish()
}

/// The expectations that a recording kept were written for other inputs, so they may fail now.
fn check_kept_expectations(path: &Path, config: &RunConfig) -> Result<()> {
    let replay = replay_files::read(&disk(), path)?;
    if !replay.cues().any(|(_, cue)| cue.action.is_expectation()) {
        return Ok(());
    }
    let config = RunConfig::replaying(&disk(), path, &replay, config.location.clone(), None)?;
    let run = runner::run(&replay, config.machine(), Mode::Ignore, || ());
    if let Some(line) = run.fault.and_then(|fault| fault.line) {
        let shown = path.display();
        let quoted = replay_files::for_shell(path);
        terminal::log(format_args!(
            "{shown}:{line} was kept, and fails with the new inputs. `egao test {quoted}` says why."
        ));
    }
    Ok(())
}
