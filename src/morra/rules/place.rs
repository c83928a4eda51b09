//! Places on a board, and the way round it.

use std::fmt;

use serde::{Serialize, Serializer};

/// A place in a ring, or the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// From 0, the outermost.
    pub ring: u8,
    /// Clockwise from 0.
    pub step: u8,
}

impl Place {
    pub const CENTRE: Self = Self {
        ring: u8::MAX,
        step: 0,
    };

    pub fn ring_letter(self) -> char {
        char::from(b'a' + self.ring)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CENTRE => f.write_str("centre"),
            _ => write!(f, "{}{}", self.ring_letter(), self.step + 1),
        }
    }
}

impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The direction of play. It parses from and prints as `cw` or `ccw`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    #[default]
    Clockwise,
    Anticlockwise,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Clockwise, Self::Anticlockwise];

    pub fn name(self) -> &'static str {
        match self {
            Self::Clockwise => "cw",
            Self::Anticlockwise => "ccw",
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
