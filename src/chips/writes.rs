//! Counts a program's writes to each property of a sprite or a BG layer.
//!
//! A live edit needs them where a game writes the very value that set-up had written, as a pool does
//! when it hands a sprite out again.

use super::actor::VARIABLES;
use super::animation::Channel;

const CHANNELS: usize = Channel::ALL.len();
const OTHERS: usize = 4;

#[derive(Clone, Copy)]
pub enum Property {
    /// Its value, or its animation.
    Channel(Channel),
    Variable(usize),
    Home,
    /// Only a write that changes it is counted.
    Visibility,
    HitBox,
    Callback,
}

impl Property {
    #[inline]
    fn index(self) -> usize {
        match self {
            Property::Home => 0,
            Property::Visibility => 1,
            Property::HitBox => 2,
            Property::Callback => 3,
            Property::Channel(channel) => OTHERS + channel as usize,
            Property::Variable(number) => OTHERS + CHANNELS + number,
        }
    }
}

/// The counts wrap round. No program can see them, so they make no two actors unequal.
#[derive(Clone, Copy, Default)]
pub struct Writes([u8; OTHERS + CHANNELS + VARIABLES]);

impl PartialEq for Writes {
    fn eq(&self, _: &Writes) -> bool {
        true
    }
}

impl Writes {
    #[inline]
    pub fn note(&mut self, property: Property) {
        let count = &mut self.0[property.index()];
        *count = count.wrapping_add(1);
    }

    pub fn has(self, property: Property) -> bool {
        self.0[property.index()] != 0
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().all(|&count| count == 0)
    }

    /// The writes that have been made since there were those of `earlier`.
    pub fn since(self, earlier: Writes) -> Writes {
        Writes(std::array::from_fn(|index| self.0[index].wrapping_sub(earlier.0[index])))
    }

    pub fn plus(self, more: Writes) -> Writes {
        Writes(std::array::from_fn(|index| self.0[index].wrapping_add(more.0[index])))
    }
}
