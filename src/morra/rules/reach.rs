//! Where a lone piece can get to on a board.

use std::collections::BTreeSet;

use super::board::Board;
use super::hands::SUMS;
use super::place::{Direction, Place};

impl Board {
    /// The places that a piece can land on in one round. A push is one of these too.
    fn landings(&self, from: Place, direction: Direction) -> impl Iterator<Item = Place> {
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

    /// Whether a piece can get from the outer ring to the centre.
    pub(super) fn can_be_won(&self, direction: Direction) -> bool {
        self.reach(self.starts(), direction)
            .contains(&Place::CENTRE)
    }

    /// Every place where a piece can come to rest after starting on one of `from`, with those.
    fn reach(
        &self,
        from: impl IntoIterator<Item = Place>,
        direction: Direction,
    ) -> BTreeSet<Place> {
        let mut waiting: Vec<Place> = from.into_iter().collect();
        let mut reached: BTreeSet<Place> = waiting.iter().copied().collect();
        while let Some(place) = waiting.pop() {
            for landing in self.landings(place, direction) {
                let rest = self.rest(landing);
                if reached.insert(rest) && rest != Place::CENTRE {
                    waiting.push(rest);
                }
            }
        }
        reached
    }
}
