//! A failure that explains itself.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::case::TestOptions;
use crate::basic::ErrorKind;
use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::chips::rect::Rect;
use crate::platform::Platform;
use crate::platform::desktop::{Desktop, disk};
use crate::project::RunConfig;
use crate::project::output::Output;
use crate::project::replay_files::{for_shell, play_command};
use crate::replay::format::Action;
use crate::replay::runner::{Cause, Failure, Run};
use crate::replay::{Replay, StoredPictures, checks, picture};
use crate::wording::counted;
use crate::{diagnostic, spelling};

pub struct FailureReport<'a> {
    pub path: &'a Path,
    pub replay: &'a Replay,
    pub config: &'a RunConfig,
    pub run: &'a Run,
    /// The pictures beside the replay.
    pub stored: Option<&'a StoredPictures>,
    pub options: &'a TestOptions,
}

/// A label and its text, which may have several lines or none.
type ReportRow = (&'static str, String);

impl FailureReport<'_> {
    pub fn explain(&self, failure: &Failure) -> String {
        let last_good = failure.last_good.map_or("none before this".into(), |it| it.to_string());
        let not_written = |error| vec![("pictures", format!("not written: {error:#}"))];
        let mut rows = self.evidence(failure);
        rows.push(("last good", last_good));
        rows.push(("buttons", held(&failure.input)));
        rows.push(("program", stack(failure)));
        rows.extend(self.pictures(failure).unwrap_or_else(not_written));
        let later = self.run.fault.as_ref().filter(|_| self.run.difference.is_some());
        rows.extend([
            ("later", later.map(|fault| self.headline(fault)).unwrap_or_default()),
            ("cart", self.changes()),
            ("egao", self.older_recorder()),
            ("watch", format!("{} --pause-at {}", play_command(self.path), failure.frame)),
            ("accept", self.acceptance()),
        ]);
        let mut text = self.headline(failure);
        for (label, lines) in rows {
            for (index, line) in lines.lines().enumerate() {
                text += format!("\n  {:14}{line}", if index == 0 { label } else { "" }).trim_end();
            }
        }
        text
    }

    /// The warning for a line that passes only because the first release passed it.
    pub fn excuse(&self, failure: &Failure) -> String {
        let version = self.replay.recorded_by().unwrap_or_default();
        format!("{} (allowed, since egao {version} recorded this)", self.headline(failure))
    }

    fn headline(&self, Failure { frame, line, cause, .. }: &Failure) -> String {
        let written = line.map_or("", |line| self.replay.line_text(line));
        let what = match cause {
            Cause::False(_) | Cause::TextMissing(_) => format!("`{written}` does not hold"),
            Cause::TextHidden(_) => {
                format!("`{written}` does not hold: the text is there, but cannot be seen")
            }
            Cause::BlankText => {
                format!("`{written}` tests nothing: an empty screen has spaces too")
            }
            Cause::MixedComparison(part) => format!(
                "`{written}` tests nothing: `{part}` compares a string with a number, which is always true"
            ),
            Cause::MixedInDef => format!(
                "`{written}` tests nothing: a DEF that it calls compares a string with a number, which is always true"
            ),
            Cause::StringAsCondition(part) => format!(
                "`{written}` tests nothing: `{part}` is a string, and even an empty one is true"
            ),
            Cause::BadLine(error) => format!("`{written}` gives {}", diagnostic::one_line(error)),
            Cause::Misspelt { name, .. } => {
                format!("`{written}` sets {name}, which the program does not have")
            }
            Cause::Program(error) => format!("{}: {}", error.location, diagnostic::one_line(error)),
            Cause::NeverReached(finished, at) => {
                format!("`{written}` is never reached: {finished} at {at}")
            }
            Cause::Differs { picture: Some(_), notes: true } => {
                "the picture and the notes differ".into()
            }
            Cause::Differs { picture: Some(_), .. } => "the picture differs".into(),
            Cause::Differs { .. } => "the notes played differ".into(),
        };
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: frame {frame}: {what}", self.path.display())
    }

    fn evidence(&self, failure: &Failure) -> Vec<ReportRow> {
        match &failure.cause {
            Cause::False(values) => {
                let lines = values.iter().map(|(name, value)| format!("{name} = {value}\n"));
                vec![("values", lines.collect())]
            }
            Cause::MixedComparison(_) | Cause::MixedInDef => {
                vec![("hint", "put the string in VAL(), or compare it with a string".into())]
            }
            Cause::StringAsCondition(part) => {
                vec![("hint", format!("compare it, as in `{part}!=\"\"`"))]
            }
            Cause::TextMissing(text) | Cause::TextHidden(text) => {
                let rows: Vec<_> = text.lines().filter(|row| !row.is_empty()).collect();
                vec![("screen", if rows.is_empty() { "no text".into() } else { rows.join("\n") })]
            }
            Cause::Program(error) => vec![("error", diagnostic::error(error))],
            Cause::BadLine(error) if error.location.routine.is_some() => {
                vec![("error", diagnostic::error(error))]
            }
            Cause::BadLine(error) if error.kind == ErrorKind::UndefinedVariable => {
                let vm = &self.run.playback.machine.vm;
                let globals = vm.program(vm.running_slot()).map(|program| &program.globals);
                let names = globals.into_iter().flat_map(|globals| globals.by_name.keys());
                let word = diagnostic::word_at(&error.location);
                let near = spelling::nearest(&word, names.map(|name| &**name));
                near.iter().take(1).map(|name| ("hint", format!("did you mean {name}?"))).collect()
            }
            Cause::Misspelt { name, meant } => {
                vec![("hint", format!("did you mean {meant}? If not, write `do VAR {name}=...`"))]
            }
            _ => Vec::new(),
        }
    }

    fn pictures(&self, failure: &Failure) -> Result<Vec<ReportRow>> {
        let last = self.run.changed_picture.as_ref().zip(self.stored);
        let name = failure.frame.to_string();
        let mut rows = Vec::new();
        match &failure.cause {
            _ if last.is_some_and(|((frame, _), _)| *frame == failure.frame) => {}
            Cause::Differs { picture: Some(shown), .. } => {
                rows.push(("picture", self.save(&name, shown)?))
            }
            // The run ended at the frame that failed.
            Cause::False(_) | Cause::TextMissing(_) | Cause::TextHidden(_) => {
                rows.push(("picture", self.save(&name, &picture::of(&self.run.playback.machine))?));
            }
            _ => {}
        }
        rows.extend(self.sketch_rows()?);
        if let Some(((frame, actual), stored)) = last {
            let (difference, count) = picture::difference(&stored.last, actual);
            rows.extend([
                ("last picture", format!("{} changed at {frame}", counted(count, "pixel"))),
                ("expected", self.save("expected", &stored.last)?),
                ("actual", self.save("actual", actual)?),
                ("difference", self.save("difference", &difference)?),
            ]);
        } else if !rows.is_empty() && self.run.fault.is_none() {
            rows.push(("last picture", "unchanged".into()));
        }
        Ok(rows)
    }

    /// How the first changed frame that has a sketch differs from it. The last frame has better.
    fn sketch_rows(&self) -> Result<Vec<ReportRow>> {
        let Some((frame, hash, actual)) = &self.run.changed_sketch else { return Ok(Vec::new()) };
        let is_last = self.run.changed_picture.as_ref().is_some_and(|(last, _)| last == frame);
        let sketch = self.stored.and_then(|stored| stored.sketch(*hash)).filter(|_| !is_last);
        let Some(comparison) = sketch.and_then(|sketch| sketch.compare(actual)) else {
            return Ok(Vec::new());
        };
        let Rect { left, top, right, bottom } = comparison.bounds;
        Ok(vec![
            ("changed", format!("from {left},{top} to {right},{bottom} at {frame}")),
            ("was", self.save(&format!("{frame}-expected"), &comparison.expected)?),
            ("where", self.save(&format!("{frame}-difference"), &comparison.difference)?),
        ])
    }

    fn save(&self, name: &str, picture: &Picture) -> Result<String> {
        let folder: PathBuf = match &self.options.pictures {
            Some(folder) => folder.clone(),
            None => Desktop::default().user_folder()?.join("failures"),
        };
        // Replays in different folders may have one name.
        let hash = xxh3_64(path::absolute(self.path)?.as_os_str().as_encoded_bytes()) as u32;
        let stem = self.path.file_stem().unwrap_or_default().display();
        let path = folder.join(format!("{stem}-{hash:08x}")).join(format!("{name}.png"));
        Output::Png.write(&disk(), &path, &picture.to_png(), Some(&self.config.cart))?;
        Ok(path.display().to_string())
    }

    fn changes(&self) -> String {
        match checks::changed_files(self.replay, &self.config.cart) {
            None => String::new(),
            Some(files) if files.is_empty() => "the same as when it was recorded".into(),
            Some(files) => format!("changed since the recording: {}", files.join(", ")),
        }
    }

    fn older_recorder(&self) -> String {
        let Some(older) = checks::older_recorder(self.replay) else { return String::new() };
        format!(
            "an older egao, {older}, recorded this, and this is {}\n\
             CHANGELOG.md says what has changed since, and how to upgrade",
            env!("CARGO_PKG_VERSION")
        )
    }

    fn acceptance(&self) -> String {
        let command = format!("egao test --update {}", for_shell(self.path));
        match &self.run.fault {
            None => command,
            Some(Failure { line: Some(line), .. }) => {
                format!(
                    "--update never changes line {line}: mend it or the cart, and then\n{command}"
                )
            }
            Some(_) => {
                format!("--update accepts no BASIC error: mend the cart, and then\n{command}")
            }
        }
    }
}

fn held(input: &Input) -> String {
    let buttons = Action::Buttons(input.buttons).to_string();
    let mut parts = vec![buttons.split_once(' ').map_or("none", |(_, names)| names).to_owned()];
    let others = [
        (input.stick != (0.0, 0.0), Action::Stick(input.stick.0, input.stick.1)),
        (input.stick_ex != (0.0, 0.0), Action::StickEx(input.stick_ex.0, input.stick_ex.1)),
        (input.touch.is_some(), Action::Touch(input.touch)),
    ];
    parts.extend(
        others.iter().filter(|(is_used, _)| *is_used).map(|(_, action)| action.to_string()),
    );
    parts.join(", ")
}

fn stack(failure: &Failure) -> String {
    match (&failure.cause, failure.stack.split_first()) {
        (Cause::Program(_), _) => String::new(),
        (_, None) => "has ended".into(),
        (_, Some((place, callers))) => {
            format!("{}\n{}", diagnostic::place(place), diagnostic::callers(callers).join("\n"))
        }
    }
}
