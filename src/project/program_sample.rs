//! A sample of a program's text, by which egao knows the program again after some edits.
//!
//! Texts are compared by their *phrases*: every run of a few bytes, overlapping. That works alike
//! for a program of one line and for one of thousands.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::document::fingerprint;
use super::starter;
use crate::cart::File;

/// Shorter runs of bytes, such as `WHILE TRUE`, are in every program.
const PHRASE_LENGTH: usize = 12;
const SAMPLED_PHRASES: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    whole: String,
    /// The lowest of its phrases' hashes, which are as good as a random choice of them.
    phrases: BTreeSet<u32>,
}

/// How much one program is like another, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unrelated,
    Similar,
    Same,
}

impl Sample {
    pub fn of(program: &File) -> Sample {
        let mut phrases = BTreeSet::new();
        let mut too_high = u32::MAX;
        for phrase in phrase_hashes(&program.payload) {
            if phrase < too_high {
                phrases.insert(phrase);
            }
            if phrases.len() > SAMPLED_PHRASES {
                too_high = phrases.pop_last().unwrap_or(too_high);
            }
        }
        Sample { whole: whole_hash(program), phrases }
    }

    /// Whether a program is the very text that was sampled.
    pub fn is_of(&self, program: &File) -> bool {
        whole_hash(program) == self.whole
    }

    /// A program is similar if it still has two thirds of the sampled phrases. Those of the
    /// starter, which `egao new` writes, do not count, since unrelated carts have grown from it.
    /// The untouched starter and an empty program are like no other program.
    pub fn likeness(&self, program: &File) -> Likeness {
        let text = plain_form(&program.payload);
        if text.is_empty() || text == plain_form(starter::GAME.as_bytes()) {
            return Likeness::Unrelated;
        }
        if self.is_of(program) {
            return Likeness::Same;
        }
        let own = &self.phrases - &self.phrases_in(starter::GAME.as_bytes());
        let shared = own.intersection(&self.phrases_in(&program.payload)).count();
        let is_similar = shared > 0 && 3 * shared >= 2 * own.len();
        if is_similar { Likeness::Similar } else { Likeness::Unrelated }
    }

    /// Whether a program has a quarter of the sampled phrases. Unrelated programs seldom share a tenth.
    pub fn may_have_become(&self, program: &File) -> bool {
        4 * self.phrases_in(&program.payload).len() >= self.phrases.len()
    }

    /// The sampled phrases that a text has.
    fn phrases_in(&self, text: &[u8]) -> BTreeSet<u32> {
        phrase_hashes(text).into_iter().filter(|phrase| self.phrases.contains(phrase)).collect()
    }
}

fn whole_hash(program: &File) -> String {
    format!("{:016x}", fingerprint(&program.payload))
}

fn phrase_hashes(text: &[u8]) -> Vec<u32> {
    let text = plain_form(text);
    text.windows(PHRASE_LENGTH).map(|phrase| fingerprint(phrase) as u32).collect()
}

/// A text without what tools change all through a program: indentation, CRs and letter case.
fn plain_form(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii().split(|&byte| byte == b'\n');
    lines.map(<[u8]>::trim_ascii).collect::<Vec<_>>().join(&b'\n').to_ascii_uppercase()
}
