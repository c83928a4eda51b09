//! A board: rings of places, some with a spot that leads into another ring.

use std::ops::RangeInclusive;

use super::place::{Direction, Place};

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

impl Board {
    /// A board with no spots yet.
    pub fn blank(name: String, rings: Vec<u8>) -> Self {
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

    pub fn set_spot(&mut self, place: Place, target: Option<Place>) {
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
    pub fn has(&self, place: Place) -> bool {
        let ring = self.rings.get(usize::from(place.ring));
        ring.is_some_and(|&places| place.step < places)
    }

    /// The position of a place in [`Self::places`].
    pub fn index(&self, place: Place) -> usize {
        self.ring_starts[usize::from(place.ring)] + usize::from(place.step)
    }

    pub fn ring(&self, ring: u8) -> impl Iterator<Item = Place> + use<> {
        (0..self.rings[usize::from(ring)]).map(move |step| Place { ring, step })
    }

    /// The places that a piece may start on.
    pub fn starts(&self) -> impl Iterator<Item = Place> + use<> {
        self.ring(0)
    }

    /// Every place but the centre, from the outside in.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.rings.len() as u8).flat_map(|ring| self.ring(ring))
    }

    pub fn spot(&self, place: Place) -> Option<Place> {
        self.spots[self.index(place)]
    }

    /// Every place that has a spot, with its target.
    pub fn spots(&self) -> impl Iterator<Item = (Place, Place)> {
        self.places()
            .filter_map(|place| Some((place, self.spot(place)?)))
    }

    /// Where a piece that lands on `landing` comes to rest.
    pub fn rest(&self, landing: Place) -> Place {
        self.spot(landing).unwrap_or(landing)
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
}
