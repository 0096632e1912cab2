//! The parts of egao's pages that need no browser. `tests/browser` has the rest.

mod console;
mod pages;
mod staleness;
mod storage;
