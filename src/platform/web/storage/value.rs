//! A file's bytes as a value of `localStorage`, which holds only text.
//!
//! A browser's quota counts UTF-16 units, so each unit carries 15 bits of the deflated bytes. The
//! value starts with the number of its format. Format 1 has the deflated bytes in base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

const COMPRESSION_LEVEL: u8 = 6;
const LARGEST_FILE: usize = 128 << 20;
const UNIT_BITS: u32 = 15;
/// The 32,768 characters from this one on have no surrogate or control code among them.
const FIRST_UNIT: u32 = 0x3400;

pub fn encode(bytes: &[u8]) -> String {
    let deflated = compress_to_vec(bytes, COMPRESSION_LEVEL);
    let units = regroup(deflated.into_iter().map(u32::from), u8::BITS, UNIT_BITS);
    let mut value = String::from("2:");
    value.extend(units.into_iter().filter_map(|unit| char::from_u32(FIRST_UNIT + unit)));
    value
}

/// `None` if the value is damaged, or of a later format.
pub fn decode(value: &str) -> Option<Vec<u8>> {
    let deflated = match value.split_once(':')? {
        ("1", text) => BASE64_STANDARD.decode(text).ok()?,
        ("2", text) => {
            let units = text.chars().map(|unit| u32::from(unit).wrapping_sub(FIRST_UNIT));
            regroup(units, UNIT_BITS, u8::BITS).into_iter().map(|byte| byte as u8).collect()
        }
        _ => return None,
    };
    // A deflated stream marks its own end, so the zeros that fill the last unit are not read.
    decompress_to_vec_with_limit(&deflated, LARGEST_FILE).ok()
}

/// The same bits in groups of another width, lowest first. Zeros fill the last group.
fn regroup(groups: impl Iterator<Item = u32>, from: u32, to: u32) -> Vec<u32> {
    let lowest = |bits: u32, count: u32| bits & ((1 << count) - 1);
    let mut regrouped = Vec::new();
    let mut bits = 0;
    let mut count = 0;
    for group in groups {
        bits |= lowest(group, from) << count;
        count += from;
        while count >= to {
            regrouped.push(lowest(bits, to));
            bits >>= to;
            count -= to;
        }
    }
    if count > 0 {
        regrouped.push(bits);
    }
    regrouped
}
