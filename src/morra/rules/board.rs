//! The board: rings of places, some with a spot that leads into another ring.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::moves::SUMS;

pub(super) const RINGS: RangeInclusive<usize> = 1..=26;
pub(super) const PLACES_IN_A_RING: RangeInclusive<u8> = 2..=99;

/// A place in a ring, or the centre. It parses from and prints as `a1`, `b6` or `centre`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Counted inwards from 0.
    pub(crate) ring: u8,
    /// Counted clockwise from 0.
    pub(crate) step: u8,
}

impl Place {
    /// The goal of every piece.
    pub const CENTRE: Self = Self {
        ring: u8::MAX,
        step: 0,
    };
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::CENTRE => f.write_str("centre"),
            _ => write!(f, "{}{}", char::from(b'a' + self.ring), self.step + 1),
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
    /// Towards the higher numbers of a ring.
    #[default]
    Clockwise,
    /// Towards the lower numbers.
    Anticlockwise,
}

impl Direction {
    pub(crate) const BOTH: [Self; 2] = [Self::Clockwise, Self::Anticlockwise];

    pub(crate) fn name(self) -> &'static str {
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

/// A board. Two are equal if their names, rings and spots are.
///
/// ```
/// use moriarty::morra::{Board, Place};
///
/// let board = Board::parse("rings = [8, 6]\nspots = { a2 = 'b1', b3 = 'centre' }")?;
/// assert_eq!(board.places().count(), 14);
/// assert_eq!(board.spot("b3".parse()?), Some(Place::CENTRE));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    name: String,
    rings: Vec<u8>,
    /// The index of each ring's first place.
    ring_starts: Vec<usize>,
    /// Where each place's spot leads, by index.
    spots: Vec<Option<Place>>,
}

impl Board {
    /// A board with no spots yet.
    pub(crate) fn blank(name: String, rings: Vec<u8>) -> Self {
        let mut size = 0;
        let mut ring_starts = Vec::new();
        for &places in &rings {
            ring_starts.push(size);
            size += usize::from(places);
        }
        Self {
            name,
            rings,
            ring_starts,
            spots: vec![None; size],
        }
    }

    pub(crate) fn set_spot(&mut self, place: Place, target: Option<Place>) {
        let index = self.index(place);
        self.spots[index] = target;
    }

    /// The name as its author typed it, which may hold any characters.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of places in each ring, outermost first.
    #[must_use]
    pub fn rings(&self) -> &[u8] {
        &self.rings
    }

    /// Every place but the centre, ring by ring from the outside.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.rings.len() as u8).flat_map(|ring| self.ring(ring))
    }

    /// Where the spot on a place leads, if this board has that place and it has a spot.
    #[must_use]
    pub fn spot(&self, place: Place) -> Option<Place> {
        self.has(place).then(|| self.spots[self.index(place)])?
    }

    /// Every place that has a spot, with its target.
    pub(crate) fn spots(&self) -> impl Iterator<Item = (Place, Place)> {
        self.places()
            .filter_map(|place| Some((place, self.spot(place)?)))
    }

    /// Whether the boards are the same but for their names.
    pub(crate) fn has_same_layout(&self, other: &Self) -> bool {
        self.rings == other.rings && self.spots == other.spots
    }

    /// The number of [`Self::places`].
    pub(crate) fn size(&self) -> usize {
        self.spots.len()
    }

    /// Whether the place is in one of the rings.
    pub(crate) fn has(&self, place: Place) -> bool {
        let ring = self.rings.get(usize::from(place.ring));
        ring.is_some_and(|&places| place.step < places)
    }

    /// The index of a place in [`Self::places`].
    pub(crate) fn index(&self, place: Place) -> usize {
        self.ring_starts[usize::from(place.ring)] + usize::from(place.step)
    }

    pub(crate) fn ring(&self, ring: u8) -> impl Iterator<Item = Place> + use<> {
        (0..self.rings[usize::from(ring)]).map(move |step| Place { ring, step })
    }

    /// The places that a piece may start on.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Place> + use<> {
        self.ring(0)
    }

    /// Where a piece that lands on `landing` comes to rest.
    pub(crate) fn follow_spot(&self, landing: Place) -> Place {
        self.spots[self.index(landing)].unwrap_or(landing)
    }

    /// The place `steps` further round the ring.
    pub(super) fn landing(&self, from: Place, steps: u8, direction: Direction) -> Place {
        let places = self.rings[usize::from(from.ring)];
        let clockwise = match direction {
            Direction::Clockwise => steps,
            Direction::Anticlockwise => places - steps % places,
        };
        Place {
            ring: from.ring,
            step: (from.step + clockwise) % places,
        }
    }

    /// The places that a piece can land on in one round, whether it moves or is pushed.
    fn landings(&self, from: Place, direction: Direction) -> impl Iterator<Item = Place> {
        (0..SUMS as u8).map(move |sum| self.landing(from, sum, direction))
    }

    /// The places that no piece ever lands or rests on.
    pub(crate) fn unreachable(&self, direction: Direction) -> Vec<Place> {
        let mut visited = self.reachable(self.starts(), direction);
        visited.remove(&Place::CENTRE);
        let landings: Vec<Place> = visited
            .iter()
            .flat_map(|&place| self.landings(place, direction))
            .collect();
        visited.extend(landings);
        self.places().filter(|p| !visited.contains(p)).collect()
    }

    /// The places from which no piece can get to the centre.
    pub(crate) fn dead_ends(&self, direction: Direction) -> Vec<Place> {
        let is_dead = |&place: &Place| !self.reachable([place], direction).contains(&Place::CENTRE);
        self.places().filter(is_dead).collect()
    }

    /// Whether a piece can get from the outer ring to the centre.
    pub(super) fn can_be_won(&self, direction: Direction) -> bool {
        self.reachable(self.starts(), direction)
            .contains(&Place::CENTRE)
    }

    /// The places in `from`, and all where a piece that starts on one of them can come to rest.
    fn reachable(
        &self,
        from: impl IntoIterator<Item = Place>,
        direction: Direction,
    ) -> BTreeSet<Place> {
        let mut stack: Vec<Place> = from.into_iter().collect();
        let mut reached: BTreeSet<Place> = stack.iter().copied().collect();
        while let Some(place) = stack.pop() {
            for landing in self.landings(place, direction) {
                let rest = self.follow_spot(landing);
                if reached.insert(rest) && rest != Place::CENTRE {
                    stack.push(rest);
                }
            }
        }
        reached
    }
}
