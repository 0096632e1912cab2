//! Runs a copy of a machine, on the logged inputs, until it enters or leaves a region.

use std::rc::Rc;

use super::journal::watch_landmarks;
use crate::basic::Region;
use crate::chips::input::Input;
use crate::live::task::pause;
use crate::machine::Machine;

/// The input of each frame that has been played.
pub type Inputs = Rc<dyn Fn(u64) -> Input>;

#[derive(Clone)]
pub struct Run {
    /// It has a probe at every statement, and may be paused inside a frame.
    pub machine: Machine,
    pub inputs: Inputs,
    /// From this frame on, nothing is pressed.
    pub end_of_inputs: u64,
    /// The run gives up when it reaches this frame, or has done this much work.
    pub end_frame: u64,
    pub end_work: u64,
    /// It also gives up when a frame ends in this loop.
    pub wrong_loop: Option<Region>,
}

impl Run {
    pub fn up_to(frame: u64, machine: Machine, inputs: &Inputs) -> Run {
        let inputs = inputs.clone();
        Run {
            machine,
            inputs,
            end_of_inputs: frame,
            end_frame: frame,
            end_work: u64::MAX,
            wrong_loop: None,
        }
    }

    pub fn is_in_wrong_loop(&self) -> bool {
        self.wrong_loop.as_ref().is_some_and(|it| it.contains(&self.machine.vm.stack()))
    }

    /// Runs to the end, and makes the machine one that can be played on.
    pub async fn finish(mut self) -> Machine {
        self.machine.vm.watch(None);
        self.until_crossing().await;
        watch_landmarks(&mut self.machine);
        self.machine
    }

    pub fn watch(&mut self, region: &Region) {
        let vm = &mut self.machine.vm;
        vm.watch(Some(Rc::new(region.clone())));
    }

    pub fn is_inside(&self) -> bool {
        self.machine.vm.is_inside_watched_region()
    }

    /// Returns whether the program has entered the watched region, and is paused there.
    pub async fn until_entry(&mut self) -> bool {
        while self.until_crossing().await {
            if self.is_inside() {
                return true;
            }
        }
        false
    }

    /// Returns whether the program is outside the watched region.
    pub async fn until_outside(&mut self) -> bool {
        !self.is_inside() || self.until_crossing().await
    }

    async fn until_crossing(&mut self) -> bool {
        loop {
            let Machine { vm, hardware } = &mut self.machine;
            let frame = hardware.clock.frame;
            if vm.crossing().is_some() {
                vm.continue_frame(hardware);
            } else {
                let has_input = frame < self.end_of_inputs;
                hardware.begin_frame(&if has_input {
                    (self.inputs)(frame)
                } else {
                    Input::default()
                });
                vm.run_frame(hardware);
            }
            let crossing = vm.crossing();
            if crossing.is_none() {
                hardware.end_frame(vm.heap());
            }
            pause().await;
            match crossing {
                Some(crossing) if crossing.is_rest => continue,
                Some(crossing) => return crossing.work <= self.end_work,
                None => {}
            }
            let machine = &self.machine;
            if !machine.is_running()
                || machine.frame() >= self.end_frame
                || machine.work() > self.end_work
                || self.is_in_wrong_loop()
            {
                return false;
            }
        }
    }
}
