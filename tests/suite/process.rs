//! Other programs that a test starts, such as an X server or a sound server.

use std::process::Child;
use std::time::Duration;

/// Only a failing test waits this long for one.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// It is ended when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}
