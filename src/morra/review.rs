//! A game explained by its solution: what the current round offers, and what each choice has cost.

use std::fmt;

use serde::{Serialize, Serializer};

use super::error::Error;
use super::rules::{BySeat, Game, Move, Place, Position, SUMS};
use super::solver::{MixedStrategy, Solution, argmax};

/// Equilibrium play in one round. It depends on the position alone, so it gives no hand away.
#[derive(Clone, Debug)]
pub struct RoundAnalysis {
    pub seat: usize,
    pub equilibrium: MixedStrategy,
    /// For each sum, where the pieces would stand and what the seat would then expect.
    pub sums: [(BySeat<Place>, f64); SUMS],
}

impl RoundAnalysis {
    /// The current round as `seat` sees it, which must be its owner or its rival.
    pub fn new(game: &Game, solution: &Solution, seat: usize) -> Result<Self, Error> {
        let outcome = |sum: usize| {
            let (after, _) = game.position().after_round(game.board(), sum as u8);
            let expected = solution.values_at(&after)[seat];
            (after.pieces, expected)
        };
        Ok(Self {
            seat,
            equilibrium: solution.mixed_strategy(game, seat)?,
            sums: std::array::from_fn(outcome),
        })
    }
}

/// What one seat chose. It prints as `a5` or `2`, in JSON too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Place(Place),
    Hand(u8),
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(place) => f.pad(&place.to_string()),
            Self::Hand(balls) => balls.fmt(f),
        }
    }
}

impl Serialize for Choice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One seat's starting place, or its hand in one round.
#[derive(Clone, Debug)]
pub struct Decision {
    /// How many of the game's moves had been played once everyone knew it.
    pub moves: usize,
    /// Counted from 1, or `None` for a starting place.
    pub round: Option<u32>,
    /// The position that it was made in.
    pub position: Position,
    pub seat: usize,
    pub choice: Choice,
    /// The seat's expected score before it.
    pub expected: f64,
    /// The expected score that it gave up.
    pub cost: f64,
    /// What the equilibrium chooses most often, if this choice cost anything.
    pub better: Option<Choice>,
}

impl Decision {
    fn new(
        solution: &Solution,
        before: &Position,
        moves: usize,
        seat: usize,
        choice: Choice,
    ) -> Self {
        let (round, cost, best) = match choice {
            Choice::Place(place) => (
                None,
                solution.place_cost(before, place),
                Choice::Place(solution.best_places_at(before)[0]),
            ),
            Choice::Hand(balls) => (
                Some(before.rounds.saturating_add(1)),
                solution.hand_cost(before, seat, balls),
                Choice::Hand(argmax(&solution.strategy_at(before, seat)) as u8),
            ),
        };
        Self {
            moves,
            round,
            position: before.clone(),
            seat,
            choice,
            expected: solution.values_at(before)[seat],
            cost,
            better: (cost > 0.0 && best != choice).then_some(best),
        }
    }
}

/// What each choice of a game cost against equilibrium play.
#[derive(Clone, Debug)]
pub struct Review {
    /// In the order made. In a round, the owner's comes first.
    pub decisions: Vec<Decision>,
    /// The gap of the solution that the costs are measured by.
    pub gap: f64,
}

impl Review {
    /// The solution must be for this game.
    pub fn new(game: &Game, solution: &Solution) -> Self {
        let (mut game, mut decisions) = (game.clone(), Vec::new());
        for moves in (1..=game.length()).rev() {
            let round = game.rounds().next_back().filter(|_| !game.is_in_a_round());
            let hands = round.map(|(_, hands)| hands);
            let played = game.undo();
            let [owner, rival] = game.round_seats();
            let decide =
                |seat, choice| Decision::new(solution, game.position(), moves, seat, choice);
            if let Some(Move::Start(place)) = played {
                decisions.push(decide(owner, Choice::Place(place)));
            } else if let Some(hands) = hands {
                decisions.push(decide(rival, Choice::Hand(hands.rival)));
                decisions.push(decide(owner, Choice::Hand(hands.owner)));
            }
        }
        decisions.reverse();
        Self {
            decisions,
            gap: solution.gap(),
        }
    }
}
