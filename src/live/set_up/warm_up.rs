//! Observes a game's stretches in spare time, so that the next edit need not.
//!
//! The observations are held here until an edit needs them. In the stretches, they would stay in
//! memory for as long as any old snapshot did.

use std::rc::Rc;

use super::journal::Journal;
use super::observation::Observation;
use super::run::Inputs;
use super::stretch::{Evidence, Stretch};
use crate::footprint::Footprint;
use crate::live::task::Task;

/// Once the observations take this much memory, the rest are left for an edit to make.
const MOST_BYTES: usize = 32 << 20;
/// A stretch with more work than this is not warmed up, since one of its statements may outlast a frame.
const MOST_WORK: u64 = 12_000_000;

#[derive(Default)]
pub struct WarmUp {
    observed: Vec<(Rc<Stretch>, Option<Observation>)>,
    under_way: Option<(Rc<Stretch>, Task<Option<Observation>>)>,
    bytes: usize,
}

impl WarmUp {
    /// Does a piece of the work on the stretches that had ended by `frame`. Returns whether there
    /// was any to do.
    pub fn advance(
        &mut self,
        journal: &Journal,
        frame: u64,
        inputs: impl FnOnce() -> Inputs,
    ) -> bool {
        self.keep_only(journal.stretches());
        if self.under_way.is_none() {
            let next = self.next_stretch(journal, frame);
            self.under_way = next.map(|stretch| set_out(stretch, inputs()));
        }
        let Some((stretch, task)) = &mut self.under_way else { return false };
        if let Some(observation) = task.advance() {
            self.observed.push((stretch.clone(), observation));
            self.under_way = None;
            self.measure();
        }
        true
    }

    /// Gives the stretches their observations, for an edit that is about to begin.
    pub fn hand_over(&mut self) {
        for (stretch, observation) in std::mem::take(self).observed {
            stretch.keep_observation(observation);
        }
    }

    fn keep_only(&mut self, stretches: &[Rc<Stretch>]) {
        let is_kept = |stretch: &Rc<Stretch>| stretches.iter().any(|it| Rc::ptr_eq(it, stretch));
        self.under_way.take_if(|(stretch, _)| !is_kept(stretch));
        let count = self.observed.len();
        self.observed.retain(|(stretch, _)| is_kept(stretch));
        if self.observed.len() < count {
            self.measure();
        }
    }

    fn next_stretch(&self, journal: &Journal, frame: u64) -> Option<Rc<Stretch>> {
        if self.bytes >= MOST_BYTES {
            return None;
        }
        let is_done = |stretch| self.observed.iter().any(|(it, _)| Rc::ptr_eq(it, stretch));
        let is_due = |evidence: &Evidence| match evidence {
            Evidence::Sighted(it) => it.frames.end <= frame && it.work <= MOST_WORK,
            Evidence::Postponed(_) => true,
        };
        let mut waiting =
            journal.stretches().iter().filter(|it| it.unobserved().is_some_and(is_due));
        waiting.find(|it| !is_done(it)).cloned()
    }

    fn measure(&mut self) {
        let mut footprint = Footprint::default();
        for observation in self.observed.iter().filter_map(|(_, it)| it.as_ref()) {
            observation.measure(&mut footprint);
        }
        self.bytes = footprint.into_bytes();
    }
}

fn set_out(stretch: Rc<Stretch>, inputs: Inputs) -> (Rc<Stretch>, Task<Option<Observation>>) {
    (stretch.clone(), Task::new(async move { stretch.observe(&inputs).await }))
}
