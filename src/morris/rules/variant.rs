//! Variants as data: a board, a number of men and the rule switches.

use std::fmt;
use std::str::FromStr;

use super::board::Board;
use crate::text::echo;

/// One set of Morris rules, such as `nine` or `twelve-plain-nofly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    family: &'static Family,
    pub(in crate::morris) board: &'static Board,
    /// A side with three men may move to any free point.
    pub(in crate::morris) flying: bool,
    /// The first mill wins, so nothing is ever taken.
    pub(in crate::morris) first_mill_wins: bool,
}

/// A variant before its suffixes.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Family {
    name: &'static str,
    men: u8,
    board: &'static Board,
    plain_board: &'static Board,
    flying: bool,
    first_mill_wins: bool,
    slides_while_placing: bool,
}

const NINE: Family = Family {
    name: "nine",
    men: 9,
    board: Board::THREE_SQUARES,
    plain_board: Board::THREE_SQUARES,
    flying: true,
    first_mill_wins: false,
    slides_while_placing: false,
};
const THREE: Family = Family {
    name: "three",
    men: 3,
    board: Board::GRID_WITH_DIAGONALS,
    plain_board: Board::GRID,
    flying: false,
    first_mill_wins: true,
    ..NINE
};
const SIX: Family = Family {
    name: "six",
    men: 6,
    board: Board::TWO_SQUARES,
    plain_board: Board::TWO_SQUARES,
    ..NINE
};
const TWELVE: Family = Family {
    name: "twelve",
    men: 12,
    board: Board::THREE_SQUARES_WITH_DIAGONALS,
    ..NINE
};
const LASKER: Family = Family {
    name: "lasker",
    men: 10,
    slides_while_placing: true,
    ..NINE
};
const FAMILIES: [&Family; 5] = [&THREE, &SIX, &NINE, &TWELVE, &LASKER];

/// The suffixes in the order in which they print.
const SUFFIXES: [&str; 3] = ["plain", "nofly", "firstmill"];

/// A name that is no variant's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown variant '{0}': expected three, six, nine, twelve or lasker, \
     then any of -plain, -nofly and -firstmill"
)]
pub struct UnknownVariant(String);

impl Variant {
    pub const NINE: Self = Self::of(&NINE, [false; 3]);
    pub const TWELVE: Self = Self::of(&TWELVE, [false; 3]);
    pub const LASKER: Self = Self::of(&LASKER, [false; 3]);

    const fn of(family: &'static Family, [plain, no_fly, first_mill]: [bool; 3]) -> Self {
        Self {
            family,
            board: if plain {
                family.plain_board
            } else {
                family.board
            },
            flying: family.flying && !no_fly,
            first_mill_wins: family.first_mill_wins || first_mill,
        }
    }

    /// Every distinct variant.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for family in FAMILIES {
            for switches in 0..8 {
                let variant = Self::of(family, [1, 2, 4].map(|switch| switches & switch != 0));
                if !all.contains(&variant) {
                    all.push(variant);
                }
            }
        }
        all
    }

    #[inline]
    pub const fn board(self) -> &'static Board {
        self.board
    }

    /// How many men each side starts with.
    pub const fn men(self) -> u8 {
        self.family.men
    }

    pub const fn has_flying(self) -> bool {
        self.flying
    }

    pub const fn first_mill_wins(self) -> bool {
        self.first_mill_wins
    }

    /// Whether a side with men in hand may slide instead of placing.
    #[inline]
    pub const fn slides_while_placing(self) -> bool {
        self.family.slides_while_placing
    }

    fn suffixes(self) -> [bool; 3] {
        [
            self.board != self.family.board,
            self.flying != self.family.flying,
            self.first_mill_wins != self.family.first_mill_wins,
        ]
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self::NINE
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.family.name)?;
        let mut used = SUFFIXES
            .iter()
            .zip(self.suffixes())
            .filter(|&(_, used)| used);
        used.try_for_each(|(suffix, _)| write!(out, "-{suffix}"))
    }
}

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let unknown = || UnknownVariant(echo(name));
        let mut parts = name.split('-');
        let first = parts.next().unwrap_or_default();
        let family = FAMILIES
            .iter()
            .find(|family| family.name.eq_ignore_ascii_case(first));
        let mut suffixes = [false; 3];
        for part in parts {
            let index = SUFFIXES
                .iter()
                .position(|suffix| suffix.eq_ignore_ascii_case(part));
            suffixes[index.ok_or_else(unknown)?] = true;
        }
        Ok(Self::of(family.ok_or_else(unknown)?, suffixes))
    }
}

#[cfg(test)]
mod tests {
    use super::Variant;

    #[test]
    fn names_round_trip() {
        let all = Variant::all();
        assert_eq!(all.len(), 22);
        for variant in all {
            assert_eq!(variant.to_string().parse(), Ok(variant));
        }
    }

    #[test]
    fn suffixes_are_ordered_and_idle_ones_dropped() {
        let tidy = |name: &str| name.parse::<Variant>().unwrap().to_string();
        assert_eq!(
            tidy("Twelve-firstmill-NOFLY-plain"),
            "twelve-plain-nofly-firstmill"
        );
        assert_eq!(tidy("three-nofly-firstmill"), "three");
        assert_eq!(tidy("nine-plain"), "nine");
        assert!("nine-".parse::<Variant>().is_err());
    }
}
