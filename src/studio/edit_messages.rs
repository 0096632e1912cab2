//! Puts what became of a save into words.

use super::command::Command;
use super::context::Context;
use crate::analysis::FilePosition;
use crate::basic::Location;
use crate::chips::sound::SCRATCH_TUNE;
use crate::live::{Applied, Clash, Part, Refusal};
use crate::session::EditOutcome;
use crate::ui::notices::{Notice, Tone};
use crate::wording::first_few;

/// How many of the things that an edit has changed or kept are named.
const MOST_NAMED: usize = 5;

impl Context {
    pub(super) fn edit_notice(&self, outcome: &EditOutcome) -> Notice {
        let good = |text| Notice::of_edit(Tone::Good, text, None);
        let bad = |text| Notice::of_edit(Tone::Bad, text, None);
        match outcome {
            EditOutcome::NothingToSave => Notice::hint("Everything is saved"),
            EditOutcome::NotSaved(error) => {
                bad(format!("Not saved: {error:#}. The text is still in the editor."))
            }
            EditOutcome::Unreadable(error) => bad(format!("Rejected: {error:#}")),
            EditOutcome::InConflict(file) => bad(format!(
                "Not applied: {file} has changed on disk, and the editor's text does not have those \
                 changes. Saving puts it in the game, and keeps the disk's version as {file}.bak."
            )),
            EditOutcome::Refused(refusal) => self.refusal_notice(refusal),
            EditOutcome::Started(files) => {
                good(format!("Applied {}, from the start", files.join(", ")))
            }
            EditOutcome::Replayed(frames) => {
                good(format!("Replayed {frames} frames on the new code"))
            }
            EditOutcome::Applied { files, has_code, applied, resumed } => {
                let verb = if *has_code { "Applied" } else { "Reloaded" };
                let mut text = format!("{verb} {}", files.join(", "));
                if let Some(changed) = list(changed_names(applied)) {
                    text += &format!(", and set {changed}");
                }
                if *resumed {
                    text += ". Going on from before the error";
                }
                self.applied_notice(text, applied)
            }
        }
    }

    /// Adds what the edit has not reached, if anything.
    fn applied_notice(&self, mut text: String, applied: &Applied) -> Notice {
        let kept = list(applied.kept.iter().filter_map(name));
        if let Some(kept) = &kept {
            text += &format!(". Kept what the game has done to {kept}");
        }
        if let Some(place) = &applied.missed {
            let text = format!("{text}. The set-up that began at {place} could not be run again");
            self.offer_replay(Tone::Warning, &text, Some(place))
        } else if let Some(place) = &applied.not_run {
            let text = format!("{text}. The change at {place} counts when that line next runs");
            self.offer_replay(Tone::Warning, &text, Some(place))
        } else if applied.has_spent_data {
            let text = format!("{text}. DATA that the game has read counts when it is next read");
            self.offer_replay(Tone::Warning, &text, None)
        } else if kept.is_some() {
            self.offer_replay(Tone::Good, &text, None)
        } else {
            Notice::of_edit(Tone::Good, text, None)
        }
    }

    fn refusal_notice(&self, refusal: &Refusal) -> Notice {
        let (reason, place) = match refusal {
            Refusal::DoesNotCompile(error) => {
                let position = Some((&error.location).into());
                return Notice::of_edit(Tone::Bad, format!("Rejected: {error}"), position);
            }
            Refusal::AnotherProgram => {
                let key = self.key(Command::Restart);
                let text = format!("Not applied: this is another program. {key} starts it.");
                return Notice::of_edit(Tone::Warning, text, None);
            }
            Refusal::AnotherScene(name) => {
                let key = self.key(Command::Restart);
                let text = format!(
                    "Not applied: {name} picks a scene that the game has begun. {key} starts afresh."
                );
                return Notice::of_edit(Tone::Warning, text, None);
            }
            Refusal::StateRenumbered { place, old_number } => (
                format!("the game still uses the {old_number} that {place} used to test for"),
                Some(place),
            ),
            Refusal::PositionInDoubt(place) => (
                format!("the game is at {place}, and it is not clear where that is now"),
                Some(place),
            ),
            Refusal::NeverCalled(place) => (
                format!(
                    "the game is at {place}, which is now in a subroutine that it has not called"
                ),
                Some(place),
            ),
            Refusal::ValueInUse { name, place } => {
                (format!("the line at {place} is still working with the old {name}"), Some(place))
            }
            Refusal::SetUpFails(error) => {
                (format!("set-up now fails at {error}"), Some(&error.location))
            }
            Refusal::SetUpWaits(place) => {
                (format!("set-up now waits at {place}, before it reaches the game"), Some(place))
            }
            Refusal::SetUpStops(place) => {
                (format!("set-up now stops at {place}, before it reaches the game"), Some(place))
            }
            Refusal::SetUpNeverEnds(place) => {
                (format!("set-up now goes on and on, at {place}"), Some(place))
            }
            Refusal::SetUpEndsProgram => ("set-up now ends the program".into(), None),
            Refusal::NeedsSkippedLines(place) => (
                format!("the lines after the wait at {place} need new lines that come before it"),
                Some(place),
            ),
            Refusal::WouldFail(error) => {
                (format!("the game would fail at once, at {error}"), Some(&error.location))
            }
            Refusal::TableHalfRead(place) => (
                format!("the READ at {place} would leave its table half old and half new"),
                Some(place),
            ),
            Refusal::RecordsMiscounted(place) => (
                format!(
                    "the game has counted the DATA that it reads at {place}, and would lose count"
                ),
                Some(place),
            ),
            Refusal::CountNotStarted { name, place } => (
                format!("{name} would stay 0, since the line at {place} has already run"),
                Some(place),
            ),
            Refusal::RenameLosesValue { old, new } => {
                (format!("{new} takes the place of {old}, and would not have its value"), None)
            }
            Refusal::Clash(clash) => (describe_clash(clash), None),
        };
        self.offer_replay(Tone::Bad, &format!("Not applied: {reason}"), place)
    }

    fn offer_replay(&self, tone: Tone, why: &str, place: Option<&Location>) -> Notice {
        let key = self.key(Command::Replay);
        let text = format!("{why}. {key} replays your inputs on the new code.");
        Notice::of_edit(tone, text, place.map(FilePosition::from))
    }
}

fn describe_clash(clash: &Clash) -> String {
    match clash {
        Clash::Screens => "set-up now lays the screens out in another way".into(),
        Clash::SpriteInUse(number) => {
            format!("set-up now makes sprite {number}, which the game is using")
        }
        Clash::CountChanged(name) | Clash::Miscounted(name) if is_of_library(name) => {
            "your edit adds or removes objects, and the game has done so too".into()
        }
        Clash::Renumbered(Part::Variable(name))
        | Clash::CodeInUse(name)
        | Clash::NumberHeld(name)
        | Clash::Reshaped(name)
            if is_of_library(name) =>
        {
            "your edit renumbers objects or classes that the game is using".into()
        }
        Clash::Renumbered(Part::Variable(name)) => {
            format!("set-up now moves elements of {name} that the game is using")
        }
        Clash::Renumbered(Part::Layer(number)) => {
            format!("set-up now moves cells of BG layer {number} that the game has changed")
        }
        Clash::Renumbered(Part::Page(number)) => {
            format!("set-up now moves or resizes shapes on GRP{number} that the game has erased")
        }
        Clash::PastEnd(name) if is_of_library(name) => {
            "your edit removes objects that the game is using".into()
        }
        Clash::PastEnd(name) => format!("what {name} points at would be gone"),
        Clash::FieldMoved(part) => {
            let holder = name(part).unwrap_or_else(|| "an object".into());
            format!("set-up now moves a field of {holder} that the game has changed")
        }
        Clash::CodeInUse(name) => format!("the game still uses the number that {name} stood for"),
        Clash::NumberHeld(name) => format!("set-up now renumbers what {name} refers to"),
        Clash::CountChanged(name) => {
            format!("your edit and the game have both added to {name} or taken from it")
        }
        Clash::Miscounted(name) => format!("{name} might no longer agree with what it counts"),
        Clash::Reshaped(name) => format!("{name} has another shape now, and would lose its value"),
        Clash::Clock => "set-up now ends at another time, and the game counts from then".into(),
        Clash::Renumbered(_) => "set-up now renumbers sprites that the game is using".into(),
        Clash::OutOfMemory => "the game's memory has no room for what set-up now makes".into(),
        Clash::Types => "a call that is under way now has an argument of another type".into(),
    }
}

/// Libraries start their own names with an underscore. Those would tell the user nothing.
fn is_of_library(name: &impl ToString) -> bool {
    name.to_string().starts_with('_')
}

fn changed_names(applied: &Applied) -> impl Iterator<Item = String> {
    applied.changed.iter().filter_map(|part| {
        let share = if applied.kept.contains(part) { "part of " } else { "" };
        Some(format!("{share}{}", name(part)?))
    })
}

/// The first few names, if there are any.
fn list(names: impl Iterator<Item = String>) -> Option<String> {
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| first_few(&names, MOST_NAMED))
}

fn name(part: &Part) -> Option<String> {
    Some(match part {
        Part::Variable(name) if is_of_library(name) => return None,
        Part::Variable(name) => name.to_string(),
        Part::Sprite(number) => format!("sprite {number}"),
        Part::Layer(number) => format!("BG layer {number}"),
        Part::Page(number) => format!("GRP{number}"),
        Part::Font => "the font".into(),
        Part::Templates => "the templates".into(),
        Part::Text => "the console's text".into(),
        Part::Tune(SCRATCH_TUNE) => "the melody of BGMPLAY".into(),
        Part::Tune(number) => format!("tune {number}"),
        Part::Wave(number) => format!("wave {number}"),
        Part::Music => "the music".into(),
        Part::Settings => return None,
    })
}
