//! The most that a cart's files may hold. Each lies above the largest that real programs use.

pub const MEGABYTE: usize = 1 << 20;

/// One file, on disk or inflated.
pub const FILE_BYTES: usize = 16 * MEGABYTE;
/// `cart.toml`.
pub const MANIFEST_BYTES: usize = MEGABYTE;
/// A packed project, on disk or with all its members inflated.
pub const PROJECT_BYTES: usize = 64 * MEGABYTE;
pub const PROJECT_FILES: usize = 4096;
/// The entries of a zip, and what they hold when they are inflated.
pub const ZIP_ENTRIES: usize = 16_384;
pub const ZIP_BYTES: usize = 512 * MEGABYTE;
/// All that one run reads from its folder, which stays in memory for rewinding.
pub const READ_BYTES: usize = 512 * MEGABYTE;
/// A program with all that it includes.
pub const PROGRAM_CHARACTERS: usize = 4 << 20;
pub const INCLUDED_FILES: usize = 256;
/// A cart's saved data.
pub const SAVED_BYTES: usize = 64 * MEGABYTE;
/// The names that a cart may save or delete.
pub const SAVED_FILES: usize = 4096;
