//! A machine on its way through a log.

use std::rc::Rc;

use super::change_times::ChangeTimes;
use super::format::Hashes;
use super::log::{Event, Log};
use super::picture;
use crate::basic::{Error, VariablePath};
use crate::chips::picture::Picture;
use crate::footprint::Footprint;
use crate::live::{self, Edit, Inputs, Journal, Merged, Refusal, Task};
use crate::machine::{Machine, Status};

#[derive(Clone)]
pub struct Playback {
    pub machine: Machine,
    /// What live edits need to know of the past. Without it, the log's edits are passed over.
    journal: Option<Journal>,
    /// These are noted only if there is a journal, since only then can there be a debugger.
    change_times: ChangeTimes,
    events_done: usize,
}

impl Playback {
    /// A playback that passes over the log's edits.
    pub fn new(machine: Machine) -> Self {
        Self { machine, journal: None, change_times: ChangeTimes::default(), events_done: 0 }
    }

    /// A playback that carries out the log's edits. The machine has not run a frame yet.
    pub fn with_edits(mut machine: Machine) -> Self {
        if cfg!(player_only) {
            return Self::new(machine);
        }
        let journal = Some(Journal::new(&mut machine));
        Self { journal, ..Self::new(machine) }
    }

    /// How many frames have run, which is also the number of the next.
    pub fn frame(&self) -> u64 {
        self.machine.frame()
    }

    pub fn events_done(&self) -> usize {
        self.events_done
    }

    /// How many frames had run when a global number was last seen to change.
    pub fn change_time(&self, path: &VariablePath) -> Option<u64> {
        self.change_times.of(&self.machine, path)
    }

    /// Runs a frame and the events after it.
    pub fn step(&mut self, log: &Log) {
        self.run_frame(log);
        self.run_events(log);
    }

    pub fn run_frame(&mut self, log: &Log) {
        self.machine.step(&log.input(self.frame()));
        if let Some(journal) = &mut self.journal {
            journal.after_frame(&mut self.machine);
            self.change_times.note(&self.machine);
        }
    }

    /// Runs every event that is due. As at the prompt, a statement that fails stops nothing.
    pub fn run_events(&mut self, log: &Log) {
        while self.run_event(log).is_some() {}
    }

    /// Runs the next event, if one is due.
    pub fn run_event(&mut self, log: &Log) -> Option<Result<(), Rc<Error>>> {
        let (after_frames, event) = log.events().get(self.events_done)?;
        (*after_frames <= self.frame()).then(|| self.carry_out(event, log))
    }

    /// Carries out an event as the next one of the log.
    pub(super) fn carry_out(&mut self, event: &Event, log: &Log) -> Result<(), Rc<Error>> {
        self.events_done += 1;
        match event {
            Event::Do(statement) => {
                return self.change_machine(|machine| machine.execute(statement));
            }
            Event::ForgottenEdit => {}
            _ if self.journal.is_none() => {}
            Event::Reload(store) => self.change_machine(|machine| machine.hardware.follow(store)),
            // It was applied when it was logged, and the same merge gives the same result.
            Event::Edit(edit) => {
                if let Ok(merged) = self.merge(edit.clone(), log.inputs()).finish() {
                    self.machine = merged.machine;
                    self.journal = Some(merged.journal);
                }
            }
        }
        Ok(())
    }

    fn change_machine<T>(&mut self, change: impl FnOnce(&mut Machine) -> T) -> T {
        let Some(journal) = &mut self.journal else { return change(&mut self.machine) };
        journal.before_event(&self.machine);
        let outcome = change(&mut self.machine);
        journal.after_event(&mut self.machine);
        outcome
    }

    /// Sets out to merge an edit into a copy of the machine.
    pub(super) fn merge(&self, edit: Rc<Edit>, inputs: Inputs) -> Task<Result<Merged, Refusal>> {
        if cfg!(player_only) {
            unreachable!("the files of an exported game never change");
        }
        let journal = self.journal.clone().expect("only a playback with edits is given one");
        Task::new(live::merge(self.machine.clone(), journal, edit, inputs))
    }

    pub(super) fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref().filter(|_| !cfg!(player_only))
    }

    /// This playback, after an edit that is the log's next event.
    pub(super) fn after_edit(&self, machine: Machine, journal: Journal) -> Playback {
        let change_times = self.change_times.clone();
        Playback {
            machine,
            journal: Some(journal),
            change_times,
            events_done: self.events_done + 1,
        }
    }

    /// Readies it to be kept as a snapshot, and measures it.
    pub(super) fn prepare_snapshot(&mut self) -> Footprint {
        let mut footprint = Footprint::default();
        self.machine.measure(&mut footprint);
        self.change_times.measure(&mut footprint);
        if let Some(journal) = &mut self.journal {
            journal.renew_checkpoint(&self.machine);
            journal.measure(&mut footprint);
        }
        footprint.dedup();
        footprint
    }

    /// Whether the program has finished, with no event ahead that could start it again.
    pub fn is_finished(&self, log: &Log) -> bool {
        match self.machine.status() {
            Status::Running => false,
            Status::Ended | Status::Stopped => self.events_done == log.events().len(),
            Status::Failed(_) => true,
        }
    }

    pub fn hashes(&self) -> Hashes {
        self.hashes_with(&picture::of(&self.machine))
    }

    /// As [`hashes`](Self::hashes), for when the picture has been composed already.
    pub fn hashes_with(&self, shown: &Picture) -> Hashes {
        Hashes { picture: picture::hash(shown), notes: self.machine.hardware.sound.digest() as u32 }
    }
}
