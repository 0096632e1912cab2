//! The one change that a Windows binary needs. The offsets are those of Microsoft's PE format.

use anyhow::{Context, Result};

/// Where the file says where its PE header is.
const HEADER_POINTER: usize = 0x3C;
const SIGNATURE: &[u8] = b"PE\0\0";
/// Where the subsystem is within that header, in both 32-bit and 64-bit files.
const SUBSYSTEM: usize = 92;
const GRAPHICAL: u16 = 2;

/// Marks a console program as a graphical one, for which a double click opens no terminal.
pub fn open_no_terminal(binary: &mut [u8]) -> Result<()> {
    let subsystem = subsystem(binary).context("the Windows binary's header is damaged")?;
    *subsystem = GRAPHICAL.to_le_bytes();
    Ok(())
}

fn subsystem(binary: &mut [u8]) -> Option<&mut [u8; 2]> {
    let start = u32::from_le_bytes(*binary.get(HEADER_POINTER..)?.first_chunk()?);
    let header = binary.get_mut(start as usize..).filter(|header| header.starts_with(SIGNATURE))?;
    header.get_mut(SUBSYSTEM..)?.first_chunk_mut()
}
