//! One round: the owner's piece moves, follows a spot and pushes others.

use std::fmt;

use arrayvec::ArrayVec;
use serde::Serialize;

use super::board::Board;
use super::place::{Direction, Place};
use super::position::MAX_PLAYERS;

/// A hand is 0 to 3 balls.
pub const HANDS: usize = 4;
/// Two hands add up to 0 to 6.
pub const SUMS: usize = 2 * HANDS - 1;

/// The two hands of a round. They print as `2+1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hands {
    /// The balls of the player whose piece moves.
    pub owner: u8,
    /// The balls of the next player.
    pub rival: u8,
}

impl Hands {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..HANDS as u8).flat_map(|owner| (0..HANDS as u8).map(move |rival| Self { owner, rival }))
    }

    /// The owner's balls for role 0, and the rival's for role 1.
    pub(super) fn of_role(self, role: usize) -> usize {
        usize::from([self.owner, self.rival][role])
    }

    pub(super) fn sum(self) -> u8 {
        self.owner + self.rival
    }
}

impl fmt::Display for Hands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.owner, self.rival)
    }
}

/// The path of one piece in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Journey {
    #[serde(serialize_with = "super::view::from_one")]
    pub seat: usize,
    pub from: Place,
    pub landing: Place,
    /// The landing place, or its spot's target.
    pub to: Place,
}

/// The journeys of a round in the order made: the owner's, then those of pushed pieces.
pub type Journeys = ArrayVec<Journey, MAX_PLAYERS>;

/// Plays a round on `pieces`, which are in seat order.
pub fn play(
    board: &Board,
    direction: Direction,
    pieces: &mut [Place],
    owner: usize,
    sum: u8,
) -> Journeys {
    let players = pieces.len();
    let mut journeys = Journeys::new();
    // Every piece that has moved or is about to. None joins twice.
    let mut movers = ArrayVec::<usize, MAX_PLAYERS>::new();
    movers.push(owner);
    while let Some(&seat) = movers.get(journeys.len()) {
        let from = pieces[seat];
        let landing = board.landing(from, if seat == owner { sum } else { 1 }, direction);
        let to = board.spot(landing).unwrap_or(landing);
        pieces[seat] = to;
        journeys.push(Journey {
            seat,
            from,
            landing,
            to,
        });
        if to == Place::CENTRE {
            break;
        }
        for stood_on in [landing, to] {
            for other in (owner + 1..players).chain(0..owner) {
                if pieces[other] == stood_on && !movers.contains(&other) {
                    movers.push(other);
                }
            }
        }
    }
    journeys
}
