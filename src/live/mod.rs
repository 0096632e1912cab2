//! Patching a running program.
