//! Carries out or tests one line of a replay.

use super::{Cause, Runner};
use crate::replay::expectation::{always_true_part, misspelt_target, values};
use crate::replay::format::{Action, Cue};
use crate::replay::screen_text::{find_readable, find_text};

/// Whether a line that has not failed must be tested again in the next frame.
pub enum LineState {
    Done,
    StillDue,
}

impl Runner<'_> {
    pub(super) fn test(&mut self, line: usize, cue: &Cue, frame: u64) -> Result<LineState, Cause> {
        let machine = &mut self.run.playback.machine;
        let mut holds = |expression: &str| {
            let cache = self.expressions.entry(line).or_default();
            let value = machine.vm.evaluate_again(&mut machine.hardware, expression, cache);
            value.map(|value| value.is_true).map_err(Cause::BadLine)
        };
        match &cue.action {
            Action::Do(statement) => {
                if let Some((name, meant)) = misspelt_target(machine, statement)
                    && !self.mentions_elsewhere(line, &name)
                {
                    return Err(Cause::Misspelt { name, meant });
                }
                self.last_statement = Some(line);
                self.run.playback.run_event(&self.log).transpose().map_err(Cause::BadLine)?;
                Ok(LineState::Done)
            }
            Action::ExpectEver(expression) if holds(expression)? => Ok(LineState::Done),
            Action::ExpectEver(_) if frame < cue.last => Ok(LineState::StillDue),
            Action::Expect(expression) | Action::ExpectAlways(expression) if holds(expression)? => {
                Ok(if frame < cue.last { LineState::StillDue } else { LineState::Done })
            }
            Action::Expect(expression)
            | Action::ExpectAlways(expression)
            | Action::ExpectEver(expression) => Err(Cause::False(values(machine, expression))),
            Action::ExpectText(wanted) => {
                find_text(machine, wanted).map(|()| LineState::Done).map_err(Cause::TextMissing)
            }
            Action::Check { .. } => {
                self.check(line, frame, &cue.action);
                Ok(LineState::Done)
            }
            _ => Ok(LineState::Done),
        }
    }

    /// Why a line that has just held proves nothing. A range is examined at its two ends.
    pub(super) fn hollow_pass(&self, cue: &Cue, frame: u64, state: &LineState) -> Option<Cause> {
        let machine = &self.run.playback.machine;
        match (&cue.action, state) {
            (Action::ExpectText(wanted), _) if wanted.trim().is_empty() => Some(Cause::BlankText),
            (Action::ExpectText(wanted), _) => {
                find_readable(machine, wanted).err().map(Cause::TextHidden)
            }
            (Action::ExpectAlways(expression), _) if frame == cue.first => {
                always_true_part(machine, expression)
            }
            (
                Action::Expect(expression)
                | Action::ExpectEver(expression)
                | Action::ExpectAlways(expression),
                LineState::Done,
            ) => always_true_part(machine, expression),
            _ => None,
        }
    }

    fn mentions_elsewhere(&self, line: usize, name: &str) -> bool {
        let others = self.replay.cues().filter(|(other, _)| *other != line);
        others
            .map(|(other, _)| self.replay.line_text(other))
            .any(|text| text.to_uppercase().contains(name))
    }
}
