//! What `--json` prints.

use serde::Serialize;

use crate::machine::{Machine, Status};
use crate::platform::desktop::terminal;
use crate::replay::Log;

#[derive(Serialize)]
struct RunReport<'a> {
    status: &'a str,
    frames: u64,
    console: String,
    error: Option<ErrorReport<'a>>,
}

#[derive(Serialize)]
struct ErrorReport<'a> {
    number: i32,
    message: &'a str,
    file: &'a str,
    line: usize,
    cause: &'a str,
}

pub fn report(machine: &Machine, log: &Log) -> String {
    let waits = machine.hardware.waits_for_typing() && !log.types_from(machine.frame());
    let (status, error) = match machine.status() {
        Status::Running if waits => ("waiting", None),
        Status::Running => ("running", None),
        Status::Stopped => ("stopped", None),
        Status::Ended => ("ended", None),
        Status::Failed(error) => ("error", Some(error)),
    };
    let error = error.map(|error| ErrorReport {
        number: error.kind.number(),
        message: error.kind.message(),
        file: &error.location.file().name,
        line: error.location.line(),
        cause: &error.cause,
    });
    let console = machine.hardware.video.screens[0].console.text();
    let report = RunReport { status, frames: machine.frame(), console, error };
    // Escaped, what would steer a terminal stays in the text without doing so.
    let escape = |c: char| {
        if terminal::is_harmful(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }
    };
    serde_json::to_string(&report).unwrap_or_default().chars().map(escape).collect()
}
