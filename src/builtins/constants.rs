//! The `#` constants.

use crate::chips::input::BUTTONS;

/// Names whose values count up from a first one by a fixed step.
const SERIES: &[(&str, i32, i32)] = &[
    ("OFF ON", 0, 1),
    ("NO YES", 0, 1),
    ("FALSE TRUE", 0, 1),
    (
        "TBLACK TMAROON TRED TGREEN TLIME TOLIVE TYELLOW TNAVY TBLUE TPURPLE TMAGENTA TTEAL TCYAN TGRAY TWHITE",
        1,
        1,
    ),
    ("TROT0 TROT90 TROT180 TROT270", 0, 1),
    ("SPROT0 SPROT90 SPROT180 SPROT270", 0, 2),
    ("BGROT0 BGROT90 BGROT180 BGROT270", 0, 0x1000),
    ("AOPADD AOPSUB AOPMUL AOPDIV AOPMAD AOPLIP AOPCLP", 0, 1),
    ("BQAPF BQLPF BQHPF BQBPF BQBSF BQLSF BQHSF BQPEQ", 0, 1),
    ("WFRECT WFHAMM WFHANN WFBLKM", 0, 1),
    ("PVLEFT PVRIGHT", 0, 1),
];

/// Names of neighbouring bits, with the value of the first.
const BITS: &[(&str, i32)] = &[
    ("TREVH TREVV", 4),
    ("SPSHOW", 1),
    ("SPREVH SPREVV SPADD", 8),
    ("BGREVH BGREVV", 0x4000),
    ("CHKXY CHKZ CHKUV CHKI CHKR CHKS CHKC CHKV", 1),
];

/// Opaque colours, as they read back from a graphic page.
const COLOURS: &[(&str, i32)] = &[
    ("AQUA", 0x00F8F8),
    ("BLACK", 0x000000),
    ("BLUE", 0x0000F8),
    ("CYAN", 0x00F8F8),
    ("FUCHSIA", 0xF800F8),
    ("GRAY", 0x808080),
    ("GREEN", 0x008000),
    ("LIME", 0x00F800),
    ("MAGENTA", 0xF800F8),
    ("MAROON", 0x800000),
    ("NAVY", 0x000080),
    ("OLIVE", 0x808000),
    ("PURPLE", 0x800080),
    ("RED", 0xF80000),
    ("SILVER", 0xC0C0C0),
    ("TEAL", 0x008080),
    ("WHITE", 0xF8F8F8),
    ("YELLOW", 0xF8F800),
];

pub fn all() -> Vec<(&'static str, i32)> {
    let numbered = |names: &'static str| names.split(' ').zip(0..);
    let series = SERIES.iter().flat_map(|&(names, first, step)| {
        numbered(names).map(move |(name, n)| (name, first + n * step))
    });
    let bits = BITS
        .iter()
        .flat_map(|&(names, first)| numbered(names).map(move |(name, n)| (name, first << n)));
    let colours = COLOURS.iter().map(|&(name, rgb)| (name, rgb | 0xFF << 24));
    let buttons = BUTTONS.iter().map(|&(name, bit)| (name, bit.into()));
    series.chain(bits).chain(colours).chain(buttons).collect()
}
