//! Merges a change to set-up into the hardware.

use super::Hardware;
use crate::merge::{Change, Clash, Effect, Part, Report, merge_fields};

impl Hardware {
    /// The clock, the player's input and the files that set-up has saved are never merged.
    pub fn merge(&mut self, change: Change<Hardware>, report: &mut Report) -> Result<(), Clash> {
        self.video.merge(change.of(|hardware| &hardware.video), report)?;
        self.sound.merge(change.of(|hardware| &hardware.sound), report);

        let mut effect = Effect::default();
        merge_fields!(effect, self, change, [random, placements]);
        effect.merge_each(&mut self.files.slots, change.of(|it| &it.files.slots[..]));
        merge_fields!(effect, self.printer, change.of(|it| &it.printer), [tab_step]);
        merge_fields!(effect, self.controls, change.of(|it| &it.controls), [repeats, extra_pad]);
        merge_fields!(
            effect,
            self.sensors,
            change.of(|it| &it.sensors),
            [motion_on, microphone_on]
        );
        // A game that has drawn random numbers since set-up has lost nothing that is worth telling.
        effect.has_kept = false;
        report.add(Part::Settings, effect);
        Ok(())
    }
}
