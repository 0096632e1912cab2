//! The files that a run is asked to write.

use std::io::Cursor;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use super::Played;
use crate::chips::FRAMES_A_SECOND;
use crate::chips::input::Input;
use crate::chips::sound::WavRecorder;
use crate::host::launch::Launch;
use crate::host::output::Output;
use crate::host::{replays, terminal};
use crate::machine::Machine;
use crate::replay::runner::{self, Mode};
use crate::replay::{Gif, Recorder, picture};

const MINUTE: u64 = 60 * FRAMES_A_SECOND;
/// The sound is held in memory until the run is over: 12 MB a minute.
const LONGEST_WAV_MINUTES: u64 = 60;

#[derive(clap::Args)]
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

/// The outputs that take in every frame.
#[derive(Default)]
pub struct Tape {
    gif: Gif,
    wav: Cursor<Vec<u8>>,
}

/// A program that has ended. As on a 3DS its sound goes on, here until this many frames have run.
pub struct Coda {
    pub machine: Machine,
    pub frames: Option<u64>,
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
    pub fn check(&self, launch: &Launch) -> Result<()> {
        let mut taken = Vec::new();
        for (kind, file) in self.files() {
            kind.check(file, Some(&launch.cart))?;
            let absolute = path::absolute(file)?;
            ensure!(!taken.contains(&absolute), "two outputs are named {}", file.display());
            taken.push(absolute);
        }
        if let Some(screenshot) = &self.screenshot {
            let replay = path::absolute(screenshot.with_extension(""))?;
            ensure!(
                !(replays::is_replay(&replay) && (replay.exists() || taken.contains(&replay))),
                "{} is where a replay keeps its last frame: choose another name",
                screenshot.display()
            );
        }
        self.record.iter().try_for_each(|path| launch.subject(path).map(drop))
    }

    /// Tapes a run, which calls what it is given after each frame.
    pub fn tape(
        &self,
        run: impl FnOnce(&mut dyn FnMut(&Machine) -> Result<()>) -> Result<Option<Coda>>,
    ) -> Result<Tape> {
        let mut tape = Tape::default();
        let mut wav = self.wav.as_ref().map(|_| WavRecorder::new(&mut tape.wav)).transpose()?;
        let mut listen = |machine: &Machine| {
            let Some(wav) = &mut wav else { return Ok(false) };
            ensure!(
                machine.frame() <= LONGEST_WAV_MINUTES * MINUTE,
                "--wav holds at most {LONGEST_WAV_MINUTES} minutes: add --frames"
            );
            Ok(wav.record(&machine.hardware.sound)? || machine.hardware.sound.has_more())
        };
        let mut is_sounding = false;
        let coda = run(&mut |machine| {
            if self.gif.is_some() {
                tape.gif.push(|| picture::of(machine))?;
            }
            is_sounding = listen(machine)?;
            Ok(())
        })?;
        if let Some(Coda { mut machine, frames }) = coda {
            let last = frames.unwrap_or(machine.frame() + MINUTE).min(LONGEST_WAV_MINUTES * MINUTE);
            while is_sounding && machine.frame() < last {
                machine.step(&Input::default());
                is_sounding = listen(&machine)?;
            }
        }
        wav.map(WavRecorder::finish).transpose()?;
        Ok(tape)
    }

    /// One that fails does not cost the others.
    pub fn write(&self, played: Played) -> Result<()> {
        let recorded = self.write_replay(&played);
        let Played { launch, end, tape: Tape { mut gif, wav }, .. } = played;
        let cart = Some(&launch.cart);
        // No frame was shown: none ran, or the window only went to one and paused.
        if self.gif.is_some() && gif.is_empty() {
            gif.push(|| picture::of(&end))?;
        }
        let others = [
            self.screenshot
                .as_ref()
                .map(|path| Output::Png.write(path, &picture::of(&end).to_png(), cart)),
            self.gif.as_ref().map(|path| Output::Gif.write(path, &gif.finish()?, cart)),
            self.wav.as_ref().map(|path| Output::Wav.write(path, wav.get_ref(), cart)),
        ];
        recorded.and(others.into_iter().flatten().collect())
    }

    fn write_replay(&self, Played { launch, start, end, log, .. }: &Played) -> Result<()> {
        let Some((path, start)) = self.record.as_ref().zip(start.clone()) else { return Ok(()) };
        let shown = path.display();
        if end.frame() == 0 {
            terminal::notice(format_args!("No frame ran, so {shown} was not written."));
            return Ok(());
        }
        let recording = Recorder::between(start, end, log.clone(), launch.subject(path)?)?.finish();
        replays::save(path, &recording.text, recording.picture.as_ref(), &launch.cart)?;
        terminal::notice(format_args!("Recorded {} frames in {shown}.", recording.frames));
        if let Some(frame) = recording.first_difference {
            terminal::notice(format_args!(
                "The cart changed during the run. On the cart as it is now, the replay differs from frame {frame}."
            ));
        }
        check_kept_expectations(path, launch)
    }
}

/// They were written for other inputs.
fn check_kept_expectations(path: &Path, launch: &Launch) -> Result<()> {
    let replay = replays::read(path)?;
    if !replay.cues().any(|(_, cue)| cue.action.is_expectation()) {
        return Ok(());
    }
    let launch = Launch::replaying(&replay, launch.place.clone(), None)?;
    let run = runner::run(&replay, launch.machine(), Mode::Ignore, || ());
    if let Some(line) = run.fault.and_then(|fault| fault.line) {
        let (shown, quoted) = (path.display(), replays::for_shell(path));
        terminal::notice(format_args!(
            "{shown}:{line} was kept, and fails with the new inputs. `egao test {quoted}` says why."
        ));
    }
    Ok(())
}
