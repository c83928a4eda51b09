//! What each choice of a game cost against best play.

use crate::morra::rules::{Game, Position};
use crate::morra::solver::{Solution, favourite};

pub struct Review {
    /// In the order made; in a round, the owner's is first.
    pub decisions: Vec<Decision>,
    /// The most that a best reply gains against the strategies that the costs are measured by.
    pub gap: f64,
}

/// One seat's starting place, or its hand in one round.
pub struct Decision {
    /// How many of the game's moves had been played once it was known to all.
    pub moves: usize,
    /// From 1; `None` for a starting place.
    pub round: Option<u32>,
    pub seat: usize,
    pub choice: String,
    /// The seat's expected score before it.
    pub expected: f64,
    /// The expected score that it gave up.
    pub cost: f64,
    /// What best play chooses most often, if this cost anything.
    pub better: Option<String>,
}

impl Review {
    pub(super) fn new(game: &Game, solution: &Solution) -> Self {
        let (mut game, mut decisions) = (game.clone(), Vec::new());
        while let Some(token) = game.last_token() {
            let (moves, after) = (game.length(), game.position().clone());
            let round = game.rounds().next_back().filter(|_| !game.is_in_a_round());
            let hands = round.map(|(_, hands)| hands);
            game.undo();
            let judge = Judge {
                solution,
                before: game.position(),
                moves,
            };
            if let Some(hands) = hands {
                let [owner, rival] = game.round_seats();
                decisions.extend([
                    judge.hand(rival, hands.rival),
                    judge.hand(owner, hands.owner),
                ]);
            } else if game.is_placing() {
                decisions.push(judge.place(token, &after));
            }
        }
        decisions.reverse();
        Self {
            decisions,
            gap: solution.gap(),
        }
    }
}

struct Judge<'a> {
    solution: &'a Solution,
    before: &'a Position,
    moves: usize,
}

impl Judge<'_> {
    fn place(&self, place: String, after: &Position) -> Decision {
        let seat = self.before.owner;
        let cost = self.solution.placing_cost(self.before, after);
        let best = self.solution.best_starts(self.before)[0];
        self.decision(seat, place, cost, best.to_string())
    }

    fn hand(&self, seat: usize, balls: u8) -> Decision {
        let cost = self.solution.cost(self.before, seat, balls);
        let mix = self.solution.mix(self.before, seat);
        let best = favourite(&mix).to_string();
        Decision {
            round: Some(self.before.rounds.saturating_add(1)),
            ..self.decision(seat, balls.to_string(), cost, best)
        }
    }

    fn decision(&self, seat: usize, choice: String, cost: f64, best: String) -> Decision {
        let is_costly = cost > 0.0 && best != choice;
        Decision {
            moves: self.moves,
            round: None,
            seat,
            choice,
            expected: self.solution.values(self.before)[seat],
            cost,
            better: is_costly.then_some(best),
        }
    }
}
