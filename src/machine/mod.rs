//! The console as a plain value.
