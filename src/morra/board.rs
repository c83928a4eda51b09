//! A board: rings of places, some with a spot that leads into another ring.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::place::{Direction, Place};
use super::round::SUMS;

pub const RINGS: RangeInclusive<usize> = 1..=26;
pub const PLACES_IN_A_RING: RangeInclusive<u8> = 2..=99;

/// A board. Two are equal if their names, rings and spots are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    name: String,
    rings: Vec<u8>,
    /// The index of each ring's first place.
    ring_starts: Vec<usize>,
    /// Where each place's spot leads, by index.
    spots: Vec<Option<Place>>,
}

static BUILT_IN: LazyLock<Arc<Board>> = LazyLock::new(|| {
    Arc::new(Board::parse(include_str!("built_in.toml")).expect("the built-in board is valid"))
});

impl Board {
    /// The board of this project's own design.
    pub fn built_in() -> Arc<Self> {
        Arc::clone(&BUILT_IN)
    }

    /// Whether this is that board, under any name.
    pub fn is_built_in(&self) -> bool {
        self.rings == BUILT_IN.rings && self.spots == BUILT_IN.spots
    }

    /// A board with no spots yet.
    pub(super) fn blank(name: String, rings: Vec<u8>) -> Self {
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

    pub(super) fn set_spot(&mut self, place: Place, target: Option<Place>) {
        let index = self.index(place);
        self.spots[index] = target;
    }

    /// The name as its author typed it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of places in each ring, outermost first.
    pub fn rings(&self) -> &[u8] {
        &self.rings
    }

    /// The number of places, the centre aside.
    pub fn size(&self) -> usize {
        self.spots.len()
    }

    /// Whether the place is in one of the rings.
    pub(super) fn has(&self, place: Place) -> bool {
        let ring = self.rings.get(usize::from(place.ring));
        ring.is_some_and(|&places| place.step < places)
    }

    /// The position of a place in [`Self::places`].
    pub(super) fn index(&self, place: Place) -> usize {
        self.ring_starts[usize::from(place.ring)] + usize::from(place.step)
    }

    pub(super) fn ring(&self, ring: u8) -> impl Iterator<Item = Place> + use<> {
        (0..self.rings[usize::from(ring)]).map(move |step| Place { ring, step })
    }

    /// The places that a piece may start on.
    pub(super) fn starts(&self) -> impl Iterator<Item = Place> + use<> {
        self.ring(0)
    }

    /// Every place but the centre, from the outside in.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.rings.len() as u8).flat_map(|ring| self.ring(ring))
    }

    pub(super) fn spot(&self, place: Place) -> Option<Place> {
        self.spots[self.index(place)]
    }

    /// Every place that has a spot, with its target.
    pub fn spots(&self) -> impl Iterator<Item = (Place, Place)> {
        self.places()
            .filter_map(|place| Some((place, self.spot(place)?)))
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

    /// The places that a piece can land on in one round. A push is one of these too.
    pub(super) fn landings(
        &self,
        from: Place,
        direction: Direction,
    ) -> impl Iterator<Item = Place> {
        (0..SUMS as u8).map(move |sum| self.landing(from, sum, direction))
    }

    /// The places that no piece ever lands or rests on.
    pub fn unreachable(&self, direction: Direction) -> Vec<Place> {
        let mut met = self.reach(self.starts(), direction);
        met.remove(&Place::CENTRE);
        let landings: Vec<Place> = met
            .iter()
            .flat_map(|&place| self.landings(place, direction))
            .collect();
        met.extend(landings);
        self.places().filter(|place| !met.contains(place)).collect()
    }

    /// The places that a piece can never leave for the centre.
    pub fn dead_ends(&self, direction: Direction) -> Vec<Place> {
        let is_dead = |&place: &Place| !self.reach([place], direction).contains(&Place::CENTRE);
        self.places().filter(is_dead).collect()
    }

    /// Every place where a piece can come to rest after starting on one of `from`, with those.
    pub(super) fn reach(
        &self,
        from: impl IntoIterator<Item = Place>,
        direction: Direction,
    ) -> BTreeSet<Place> {
        let mut waiting: Vec<Place> = from.into_iter().collect();
        let mut reached: BTreeSet<Place> = waiting.iter().copied().collect();
        while let Some(place) = waiting.pop() {
            for landing in self.landings(place, direction) {
                let rest = self.spot(landing).unwrap_or(landing);
                if reached.insert(rest) && rest != Place::CENTRE {
                    waiting.push(rest);
                }
            }
        }
        reached
    }
}
