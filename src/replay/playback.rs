//! A machine on its way through a log.

use std::rc::Rc;

use super::format::Hashes;
use super::log::{Event, Log};
use super::picture;
use crate::basic::Error;
use crate::chips::picture::Picture;
use crate::machine::{Machine, Status};

#[derive(Clone)]
pub struct Playback {
    pub machine: Machine,
    events_done: usize,
}

impl Playback {
    pub fn new(machine: Machine) -> Self {
        Self { machine, events_done: 0 }
    }

    /// How many frames have run, which is also the number of the next.
    pub fn frame(&self) -> u64 {
        self.machine.frame()
    }

    pub fn events_done(&self) -> usize {
        self.events_done
    }

    /// Runs a frame and the events after it.
    pub fn step(&mut self, log: &Log) {
        self.run_frame(log);
        self.run_events(log);
    }

    pub fn run_frame(&mut self, log: &Log) {
        self.machine.step(&log.input(self.frame()));
    }

    /// Runs every event that is due. As at the prompt, a statement that fails stops nothing.
    pub fn run_events(&mut self, log: &Log) {
        while self.run_event(log).is_some() {}
    }

    /// Runs the next event, if one is due.
    pub fn run_event(&mut self, log: &Log) -> Option<Result<(), Rc<Error>>> {
        let (_, event) =
            log.events().get(self.events_done).filter(|(after, _)| *after <= self.frame())?;
        self.events_done += 1;
        Some(match event {
            Event::Do(statement) => self.machine.execute(statement),
            Event::Edit(edit) => {
                edit(&mut self.machine);
                Ok(())
            }
        })
    }

    /// Takes the machine that the next event has already made.
    pub(super) fn skip_event(&mut self, result: Machine) {
        self.machine = result;
        self.events_done += 1;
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

    /// For when the picture has been composed already.
    pub fn hashes_with(&self, shown: &Picture) -> Hashes {
        Hashes { picture: picture::hash(shown), notes: self.machine.hardware.sound.digest() as u32 }
    }
}
