//! Random numbers: eight series of TinyMT32, as on the 3DS.

use super::{Builtin, Hardware};
use crate::basic::{Call, Outcome, Type};

const SERIES: usize = 8;

pub const BUILTINS: &[Builtin] = &[
    Builtin::new("RND([series,]n)", |hw, call| {
        let series = if call.count() == 2 { series(call, 0)? } else { 0 };
        let limit = call.size(call.count() - 1)? as u32;
        call.give(draw(hw, series, limit).checked_rem(limit).unwrap_or(0) as i32)
    })
    .returns(Type::Int),
    Builtin::new("RNDF([series])", |hw, call| {
        let series = call.optional(0, series)?.unwrap_or(0);
        let high = draw(hw, series, 0) >> 5;
        let low = draw(hw, series, 0) >> 6;
        call.give((u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64)
    })
    .returns(Type::Real),
    Builtin::new("RANDOMIZE series[,seed]", |hw, call| {
        let series = series(call, 0)?;
        let given = call.int_or(1, 0)? as u32;
        let seed = if given == 0 { hw.random.fresh_seeds.draw() } else { given };
        hw.random.has_given_seed[series] = given != 0;
        hw.random.series[series] = TinyMt::new(seed);
        call.charge(32);
        Ok(())
    }),
];

fn series(call: &Call, index: usize) -> Outcome<usize> {
    call.index_below(index, SERIES)
}

/// A series whose seed the program gave is not left to chance, so an edit does not replay its draws.
/// `limit` is that of RND, or 0 for RNDF.
fn draw(hw: &mut Hardware, series: usize, limit: u32) -> u32 {
    let number = hw.random.series[series].draw();
    match &mut hw.draw_tape {
        Some(tape) if !hw.random.has_given_seed[series] => tape.draw(number, limit),
        _ => number,
    }
}

/// A number that is as random as the given one, and unrelated to it.
pub(super) fn scramble(number: u32) -> u32 {
    TinyMt::new(number).draw()
}

#[derive(Clone, PartialEq)]
pub struct Random {
    series: [TinyMt; SERIES],
    has_given_seed: [bool; SERIES],
    /// Stands in for the entropy of the 3DS, so that the run's seed decides everything.
    fresh_seeds: TinyMt,
}

impl Random {
    pub fn new(seed: u32) -> Random {
        let mut fresh_seeds = TinyMt::new(seed);
        let series = std::array::from_fn(|_| TinyMt::new(fresh_seeds.draw()));
        Random { series, has_given_seed: [false; SERIES], fresh_seeds }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct TinyMt([u32; 4]);

const MAT1: u32 = 0x8F70_11EE;
const MAT2: u32 = 0xFC78_FF1F;
const TMAT: u32 = 0x3793_FDFF;

impl TinyMt {
    fn new(seed: u32) -> TinyMt {
        let mut words = [seed, MAT1, MAT2, TMAT];
        for i in 1..8 {
            let previous = words[(i - 1) % 4];
            words[i % 4] ^=
                (previous ^ previous >> 30).wrapping_mul(1_812_433_253).wrapping_add(i as u32);
        }
        let mut generator = TinyMt(words);
        for _ in 0..8 {
            generator.step();
        }
        generator
    }

    fn step(&mut self) {
        let [s0, s1, s2, s3] = self.0;
        let x = (s0 & 0x7FFF_FFFF) ^ s1 ^ s2;
        let x = x ^ x << 1;
        let y = s3 ^ s3 >> 1 ^ x;
        self.0 = [s1, s2 ^ if_odd(y, MAT1), x ^ y << 10 ^ if_odd(y, MAT2), y];
    }

    fn draw(&mut self) -> u32 {
        self.step();
        let t = self.0[0].wrapping_add(self.0[2] >> 8);
        self.0[3] ^ t ^ if_odd(t, TMAT)
    }
}

fn if_odd(test: u32, bits: u32) -> u32 {
    bits * (test & 1)
}
