//! The console as a plain value. A frame is a function of it and one input.

pub mod check;
mod direct;
mod setup;

pub use self::setup::{Budgets, Setup};
pub use crate::basic::Status;
use crate::basic::{Error, Vm};
use crate::builtins::{Clock, Hardware, LastError};
use crate::cart::Cart;
use crate::chips::input::Input;
use crate::chips::picture::Picture;
use crate::footprint::Footprint;

#[derive(Clone)]
pub struct Machine {
    pub vm: Vm,
    pub hardware: Hardware,
}

impl Machine {
    /// A machine about to run the cart's first frame. If the cart does not compile, its status says so.
    pub fn new(cart: &Cart, setup: &Setup) -> Machine {
        let budget = setup.budgets.of(setup.speed.unwrap_or(cart.speed));
        let clock = Clock::new(setup.clock, budget.work);
        let mut hardware = Hardware::new(cart, setup.seed, clock);
        hardware.dialogs_answer_yes = setup.dialogs_answer_yes;
        let mut machine = Machine { vm: Vm::new::<Hardware>(budget, setup.options), hardware };
        machine.run_slot(0);
        machine
    }

    /// Runs one frame. Sprites and music go on after the program has ended.
    pub fn step(&mut self, input: &Input) {
        self.hardware.begin_frame(input);
        let was_running = self.is_running();
        self.vm.run_frame(&mut self.hardware);
        if was_running {
            self.note_failure();
            self.mention_missing_file();
        }
        self.hardware.end_frame(self.vm.heap());
    }

    pub fn status(&self) -> &Status {
        self.vm.status()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.status(), Status::Running)
    }

    /// Whether the cart did not even compile.
    pub fn has_failed_to_start(&self) -> bool {
        matches!(self.status(), Status::Failed(_)) && self.vm.stack().is_empty()
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.hardware.clock.frame
    }

    /// The work done since the start.
    pub fn work(&self) -> u64 {
        self.vm.work()
    }

    pub fn compose(&self, picture: &mut Picture) {
        self.hardware.compose(picture);
    }

    pub fn measure(&self, footprint: &mut Footprint) {
        footprint.own(size_of::<Machine>());
        self.vm.measure(footprint);
        self.hardware.measure(footprint);
    }

    /// RUN: drops all variables, and starts a slot in the next frame.
    pub fn run_slot(&mut self, slot: usize) {
        self.hardware.forget_arrays();
        self.vm.start(slot, self.hardware.files.source(slot));
        self.note_failure();
    }

    /// An error often comes of an earlier LOAD that did nothing.
    fn mention_missing_file(&mut self) {
        if let Status::Failed(_) = self.status()
            && let Some(file) = self.hardware.files.missing_files(|_| true).last()
        {
            self.vm.add_to_cause(&format!(" (an earlier LOAD did nothing: {file})"));
        }
    }

    fn note_failure(&mut self) {
        if let Status::Failed(error) = self.vm.status() {
            self.hardware.last_error = last_error(error);
        }
    }
}

fn last_error(error: &Error) -> LastError {
    LastError {
        number: error.kind.number(),
        line: error.location.slot_line() as i32,
        slot: error.location.slot as i32,
    }
}
