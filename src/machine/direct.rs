//! DIRECT mode: lines run against the live machine, and the commands that exist only there.

use std::rc::Rc;

use super::Machine;
use crate::basic::{Error, ErrorKind, Fault, Location, SLOTS, Source, ValueView, units};
use crate::cart::Slot;

impl Machine {
    /// Runs a line as the prompt does: statements, or RUN, CONT, NEW or CLEAR. Statements that wait
    /// or use up a frame's work go on in later frames, with the program suspended beneath them.
    pub fn execute(&mut self, line: &str) -> Result<(), Rc<Error>> {
        let words = line.to_ascii_uppercase();
        let (command, argument) = words.trim().split_once(' ').unwrap_or((words.trim(), ""));
        let slots = match argument.trim().parse::<usize>() {
            Ok(slot) => slot..slot.saturating_add(1),
            Err(_) if argument.is_empty() => 0..SLOTS,
            Err(_) => return self.vm.execute(&mut self.hardware, line),
        };
        match command {
            "RUN" | "NEW" if slots.start >= SLOTS => {
                return Err(at_prompt(line, ErrorKind::OutOfRange.because("the slots are 0 to 3")));
            }
            "RUN" => self.run_slot(slots.start),
            // The program beneath an unfinished line is left as it was.
            "CONT" if self.vm.is_executing() => self.vm.leave_prompt(),
            "CONT" => {
                if !self.vm.resume() {
                    let fault = ErrorKind::CantContinue.because("no program has been stopped");
                    return Err(at_prompt(line, fault));
                }
            }
            "NEW" => {
                for slot in slots {
                    self.hardware.files.slots[slot] = Slot::unnamed(slot);
                }
                self.clear();
            }
            "CLEAR" => self.clear(),
            _ => return self.vm.execute(&mut self.hardware, line),
        }
        Ok(())
    }

    /// The value of an expression over the program's globals. The machine stays as it is.
    pub fn evaluate(&self, expression: &str) -> Result<ValueView, Rc<Error>> {
        let Machine { mut vm, mut hardware } = self.clone();
        vm.evaluate(&mut hardware, expression)
    }

    fn clear(&mut self) {
        self.hardware.forget_arrays();
        self.vm.clear();
    }
}

fn at_prompt(line: &str, fault: Fault) -> Rc<Error> {
    Rc::new(fault.at(Location::start_of(Rc::new(Source::direct(&units(line))))))
}
