//! One round: the owner's piece moves, follows a spot and pushes others.

use super::board::Board;
use super::place::{Direction, Place};
use super::seats::BySeat;

/// The path of one piece in a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Journey {
    pub seat: usize,
    pub from: Place,
    pub landing: Place,
    /// The landing place, or its spot's target.
    pub to: Place,
}

/// The journeys of a round in the order made: the owner's, then those of pushed pieces.
pub type Journeys = BySeat<Journey>;

/// Plays a round on `pieces`, which are in seat order.
pub fn play_round(
    board: &Board,
    direction: Direction,
    pieces: &mut [Place],
    owner: usize,
    sum: u8,
) -> Journeys {
    let players = pieces.len();
    let mut journeys = Journeys::new();
    // Every piece that has moved or is about to. None joins twice.
    let mut movers = BySeat::new();
    movers.push(owner);
    while let Some(&seat) = movers.get(journeys.len()) {
        let from = pieces[seat];
        let landing = board.landing(from, if seat == owner { sum } else { 1 }, direction);
        let to = board.rest(landing);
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
