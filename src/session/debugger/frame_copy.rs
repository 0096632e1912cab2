//! A copy of the machine that runs one frame again, and can pause before any of its statements.

use crate::basic::{NotedSteps, Probes, StepFilter};
use crate::chips::input::Input;
use crate::machine::Machine;

#[derive(Clone)]
pub struct FrameCopy {
    pub machine: Machine,
    /// The number of its frame, which is how many had run before.
    pub frame: u64,
    /// The step that it is paused before, or 0 if the frame has not begun.
    pub step: u64,
    input: Input,
}

/// A copy of a machine between frames, with a probe at every statement.
pub fn with_probes(machine: &Machine) -> Machine {
    let mut copy = machine.clone();
    // If the program cannot be compiled again where it stands, the copy runs and has no steps.
    if copy.vm.set_probes(Probes::Everywhere(|_| false)).is_ok() {
        copy.vm.watch(None);
    }
    copy
}

impl FrameCopy {
    /// The machine must be between frames, and come from [`with_probes`].
    pub fn new(mut machine: Machine, input: Input) -> FrameCopy {
        machine.vm.count_steps(StepFilter::default());
        FrameCopy { frame: machine.frame(), step: 0, machine, input }
    }

    /// Runs on to a later step. If the frame has no such step, it is run to its end and this returns false.
    pub fn run_to(&mut self, step: u64) -> bool {
        let Machine { vm, hardware } = &mut self.machine;
        vm.pause_at_step(step);
        if self.step == 0 {
            hardware.begin_frame(&self.input);
            vm.run_frame(hardware);
        } else {
            vm.continue_frame(hardware);
        }
        self.step = step;
        let is_paused = vm.crossing().is_some();
        if !is_paused {
            hardware.end_frame(vm.heap());
        }
        is_paused
    }

    /// Runs the whole frame on another copy. Gives the steps that the filter picks, and the machine after it.
    pub fn survey(&self, filter: StepFilter) -> (NotedSteps, Machine) {
        let mut copy = self.clone();
        copy.machine.vm.count_steps(filter);
        copy.run_to(u64::MAX);
        (copy.machine.vm.take_noted_steps(), copy.machine)
    }
}
