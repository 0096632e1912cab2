//! Spends the spare time of ticks on work that the next edit would have to do.

use std::time::Duration;

use super::{Deadline, Session, Transport};
use crate::basic::tree::Program;
use crate::basic::{Error, Source};
use crate::live::WarmUp;
use crate::machine::check::compile_source;

/// During play, this much of a tick's time is left unused, so that no frame is late for the work.
const MARGIN_IN_PLAY: Duration = Duration::from_millis(8);
/// During play, set-up is also left alone for this many frames, since much of it is soon replaced.
const FRAMES_AFTER_SET_UP: u64 = 30;
/// After a merge the work waits for this many ticks, in which a drag's next step may replace that merge.
const TICKS_AFTER_MERGE: u32 = 20;

#[derive(Default)]
pub struct SpareTime {
    warm_up: WarmUp,
    ticks_to_wait: u32,
    /// The program of a save that had not yet settled. Its file may have been only half written.
    compiled_ahead: Option<Program>,
}

impl SpareTime {
    /// Compiles a cart's source, unless that has been done ahead.
    pub fn compile(&mut self, source: Source) -> Result<Program, Error> {
        let ready = self.compiled_ahead.take().filter(|it| it.source.is_same_as(&source));
        ready.map_or_else(|| compile_source(source), Ok)
    }

    pub fn begin_merge(&mut self) {
        self.warm_up.hand_over();
    }

    pub fn end_merge(&mut self) {
        self.ticks_to_wait = TICKS_AFTER_MERGE;
    }
}

impl Session {
    /// Looks for a save between two ticks. If there is one, it is compiled while it settles, and the
    /// time at which it will have settled is returned.
    pub(crate) fn look_for_save(&mut self) -> Option<Duration> {
        if self.project.next_save_ready().is_some() {
            return None;
        }
        self.project.look_at_programs();
        let settled = self.project.next_save_ready()?;
        self.spare_time.compiled_ahead = self.compile_ahead();
        Some(settled)
    }

    pub(super) fn use_spare_time(&mut self, deadline: &Deadline) {
        self.spare_time.ticks_to_wait = self.spare_time.ticks_to_wait.saturating_sub(1);
        if self.timeline.is_editing() || self.seek_progress().is_some() || !deadline.has_time() {
            return;
        }
        if self.project.next_save_ready().is_some() {
            self.spare_time.compiled_ahead = self.compile_ahead();
            return;
        }
        self.timeline.free_old_snapshots();
        if self.spare_time.ticks_to_wait == 0 {
            self.warm_up(deadline);
        }
    }

    /// The program that the files now hold, if it compiles and is not the one that is running.
    fn compile_ahead(&mut self) -> Option<Program> {
        let (_, Ok(source)) = self.read_cart().ok()? else { return None };
        let running = self.machine().vm.program(0)?;
        let is_new = running.source.text() != source.text();
        is_new.then(|| self.spare_time.compile(source).ok())?
    }

    fn warm_up(&mut self, deadline: &Deadline) {
        let (deadline, latest_frames) = match self.transport {
            Transport::Winding { .. } => return,
            Transport::Paused(_) => (deadline.clone(), 0),
            Transport::Playing(_) => (deadline.earlier_by(MARGIN_IN_PLAY), FRAMES_AFTER_SET_UP),
        };
        let warm_up = &mut self.spare_time.warm_up;
        while deadline.has_time() && self.timeline.warm_up(warm_up, latest_frames) {}
    }
}
