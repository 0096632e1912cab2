//! Compares a frame with the recorder's check of it, and with its stored picture or sketch.

use super::{Cause, Failure, Mode, Runner};
use crate::replay::format::Action;

impl Runner<'_> {
    pub(super) fn check(&mut self, line: usize, frame: u64, check: &Action) {
        let &Action::Check { hashes: recorded, png } = check else { return };
        let stored = if let Mode::Verify(stored) = self.mode { stored } else { None };
        let awaits_sketch = self.run.changed_sketch.is_none()
            && stored.is_some_and(|stored| stored.sketch(recorded.picture).is_some());
        if self.run.difference.is_some() && !png && !awaits_sketch {
            return;
        }
        self.run.playback.machine.compose(&mut self.shown);
        let shown = &self.shown;
        let actual = self.run.playback.hashes_with(shown);
        if awaits_sketch && actual.picture != recorded.picture {
            self.run.changed_sketch = Some((frame, recorded.picture, shown.clone()));
        }
        let is_not_stored = png && stored.is_some_and(|stored| stored.last != *shown);
        if is_not_stored {
            self.run.changed_picture = Some((frame, shown.clone()));
        }
        if (actual != recorded || is_not_stored) && self.run.difference.is_none() {
            let picture =
                (actual.picture != recorded.picture || is_not_stored).then(|| shown.clone());
            let cause = Cause::Differs { picture, notes: actual.notes != recorded.notes };
            let failure = self.failure(frame, Some(line), cause);
            self.run.difference = Some(Failure { last_good: self.last_good_check, ..failure });
        }
        self.last_good_check = Some(frame);
    }
}
