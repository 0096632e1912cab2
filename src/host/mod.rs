//! The operating system's side: devices and folders.
