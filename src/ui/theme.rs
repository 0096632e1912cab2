//! The tools' colours, as 0x00RRGGBB.

pub const BACKDROP: u32 = 0x0D0E16;
pub const PANEL: u32 = 0x171926;
pub const BAR: u32 = 0x11121C;
pub const RAISED: u32 = 0x232639;
pub const EDGE: u32 = 0x363A55;
pub const SELECTION: u32 = 0x38457E;

pub const TEXT: u32 = 0xE2E4F3;
pub const DIM: u32 = 0x9A9FC0;
pub const FAINT: u32 = 0x62678A;

pub const ACCENT: u32 = 0xFFD25E;
pub const GOOD: u32 = 0x86E09A;
pub const WARNING: u32 = 0xFFB068;
pub const ERROR: u32 = 0xFF7384;

pub const KEYWORD: u32 = 0xFF8FC7;
pub const BUILTIN: u32 = 0x6FD3FF;
pub const NUMBER: u32 = 0xFFBE7D;
pub const STRING: u32 = 0xA9E58C;
pub const LABEL: u32 = 0xC8A6FF;
pub const COMMENT: u32 = 0x7F86AD;
