//! Safe exploitation of one opponent (Ganzfried and Sandholm).
//!
//! The player risks only its allowance, and what it has since won in expectation. A strategy is
//! charged its worst case at once, and is refunded when the other hand is seen. So the guarantee
//! holds even if the end of a round is never reported.

use std::collections::VecDeque;
use std::sync::Arc;

use super::best_response::Exploitation;
use super::predictor::{PastRound, Predictor, Situation};
use crate::morra::rules::{HANDS, Hands, MAX_PLAYERS, Position};
use crate::morra::solver::{MixedStrategy, Solution, argmax, blend, hand_values};

/// The most rounds that wait to be learned. Older ones are dropped.
const MAX_PENDING_ROUNDS: usize = 10_000;

/// A finished round, and our seat in its game if that was known by then.
#[derive(Debug)]
struct PendingRound {
    position: Position,
    hands: Hands,
    our_seat: Option<usize>,
}

/// A strategy that we have been charged for, in a round whose end we have not seen.
#[derive(Debug)]
struct Stake {
    position: Position,
    strategy: MixedStrategy,
    /// For each hand that it may meet, how much better it does than in its worst case.
    refunds: [f64; HANDS],
}

/// The best response to a forecast.
struct ForecastResponse {
    hand: usize,
    /// How far to trust the forecast, from 0 to 1.
    confidence: f64,
}

#[derive(Debug, Default)]
pub struct OpponentModel {
    /// Indexed by how many turns after us the opponent comes.
    predictors: [Predictor; MAX_PLAYERS],
    pending: VecDeque<PendingRound>,
    /// The expected score won so far, beyond what equilibrium play on both sides would have given.
    winnings: f64,
    /// By our seat.
    stakes: [Option<Stake>; MAX_PLAYERS],
    exploitation: Option<Exploitation>,
}

impl OpponentModel {
    /// Gives up the refunds of the rounds whose end we have not seen.
    pub fn forfeit_stakes(&mut self) {
        self.stakes = Default::default();
    }

    /// Frees what is large and quick to compute again, when another opponent takes over.
    pub fn suspend(&mut self) {
        self.forfeit_stakes();
        self.exploitation = None;
    }

    pub fn record_round(&mut self, position: &Position, hands: Hands, our_seat: Option<usize>) {
        for (seat, stake) in self.stakes.iter_mut().enumerate() {
            if let Some(stake) = stake.take_if(|stake| stake.position == *position) {
                self.winnings += stake.refunds[hands.of_role(1 - position.role(seat))];
            }
        }
        if self.pending.len() == MAX_PENDING_ROUNDS {
            self.pending.pop_front();
        }
        let position = position.clone();
        self.pending.push_back(PendingRound {
            position,
            hands,
            our_seat,
        });
    }

    /// The strategy for `seat`, which risks no more than `allowance` and the winnings. Asking again
    /// about an unfinished round gives the same one, since only one hand will count.
    pub fn strategy(
        &mut self,
        solution: &Arc<Solution>,
        position: &Position,
        seat: usize,
        allowance: f64,
    ) -> MixedStrategy {
        if let Some(stake) = self.stakes[seat]
            .as_ref()
            .filter(|stake| stake.position == *position)
        {
            return stake.strategy;
        }
        self.learn(solution, seat);
        let response = self.best_response(solution, position, seat);
        // A hand loses less than a point, so this share of one is always covered. It also shrinks
        // with the budget, so that a run of bad luck never ends the chance to win it back.
        let share = response.confidence * (allowance + self.winnings).clamp(0.0, 1.0);
        let pure_response = std::array::from_fn(|hand| f64::from(hand == response.hand));
        let strategy = blend(&solution.strategy_at(position, seat), &pure_response, share);

        let value = solution.values_at(position)[seat];
        let gains = hand_values(&solution.payoffs_at(position, seat), &strategy)
            .map(|earned| earned - value);
        let worst = gains.into_iter().fold(0.0, f64::min);
        self.winnings += worst;
        self.stakes[seat] = Some(Stake {
            position: position.clone(),
            strategy,
            refunds: gains.map(|gain| gain - worst),
        });
        strategy
    }

    /// Learns from the pending rounds. In those from before our first move, we are taken to be `seat`.
    fn learn(&mut self, solution: &Solution, seat: usize) {
        for PendingRound {
            position,
            hands,
            our_seat,
        } in self.pending.drain(..)
        {
            if !solution.covers(&position) {
                continue;
            }
            let ours = our_seat.unwrap_or(seat);
            for theirs in [position.owner, position.rival()]
                .into_iter()
                .filter(|&other| other != ours)
            {
                let predictor = &mut self.predictors[position.turns_between(ours, theirs)];
                let situation = Situation::new(solution, &position, theirs);
                predictor.learn(
                    &situation,
                    PastRound::new(solution, &position, theirs, hands),
                );
            }
        }
    }

    fn best_response(
        &mut self,
        solution: &Arc<Solution>,
        position: &Position,
        seat: usize,
    ) -> ForecastResponse {
        let theirs = position.opponent_of(seat);
        let situation = Situation::new(solution, position, theirs);
        let forecast = self.predictors[position.turns_between(seat, theirs)].forecast(&situation);

        let exploitation = self
            .exploitation
            .take()
            .filter(|exploitation| exploitation.is_for(solution));
        let exploitation = self
            .exploitation
            .insert(exploitation.unwrap_or_else(|| Exploitation::new(solution)));
        // When we own a round, the next seat is its rival. When we are the rival, the seat before owns it.
        exploitation.refine(&[
            self.predictors[1].recent_forecasts[1],
            self.predictors[position.players - 1].recent_forecasts[0],
        ]);

        let other = forecast.probabilities(&situation.equilibrium);
        ForecastResponse {
            hand: argmax(&exploitation.hand_values(position, seat, &other)),
            confidence: (2.0 * (1.0 - forecast.equilibrium_weight)).clamp(0.0, 1.0),
        }
    }
}
