//! Safe exploitation of one opponent (Ganzfried and Sandholm).
//!
//! The player risks only its allowance, and what it has since won in expectation. A strategy is
//! charged its worst case at once, and is refunded when the other hand is seen. So the guarantee
//! holds even if the end of a round is never reported.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::best_response::Exploitation;
use super::predictor::{PastRound, Predictor, Situation};
use crate::morra::rules::{HANDS, Hands, MAX_PLAYERS, Position};
use crate::morra::solver::{MixedStrategy, Solution, argmax, blend, hand_values};

/// The most rounds that wait to be learned. Older ones are dropped.
const MAX_PENDING_ROUNDS: usize = 10_000;
/// After this many rounds of one game, the log is cleared and those rounds can no longer be
/// unlearned.
const MAX_UNDOABLE_ROUNDS: usize = 10_000;

/// A finished round, and our seat in its game if that was known by then.
#[derive(Clone, Debug)]
struct PendingRound {
    position: Position,
    hands: Hands,
    our_seat: Option<usize>,
}

/// A strategy that we have been charged for, in a round whose end we have not seen.
#[derive(Clone, Debug)]
struct Stake {
    position: Position,
    strategy: MixedStrategy,
    /// For each hand that it may meet, how much better it does than in its worst case.
    refunds: [f64; HANDS],
}

/// What is needed to unlearn the rounds of the current game.
#[derive(Debug, Default)]
struct UndoLog {
    /// Oldest first.
    entries: Vec<UndoEntry>,
    /// The predictors and the pending rounds, from just before any of `entries` was learned.
    /// Learning cannot be reversed, so the rounds that stay are learned again from here.
    snapshot: Option<Box<Snapshot>>,
}

/// A round, and the budget as it stood before the round ended.
#[derive(Debug)]
struct UndoEntry {
    round: PendingRound,
    winnings: f64,
    stakes: [Option<Stake>; MAX_PLAYERS],
}

#[derive(Debug)]
struct Snapshot {
    predictors: [Predictor; MAX_PLAYERS],
    /// Those of earlier games.
    pending: VecDeque<PendingRound>,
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
    undo_log: UndoLog,
}

impl OpponentModel {
    /// Gives up the refunds of the rounds whose end we have not seen.
    pub fn forfeit_stakes(&mut self) {
        self.stakes = Default::default();
    }

    /// Makes the rounds so far final.
    pub fn end_game(&mut self) {
        self.forfeit_stakes();
        self.undo_log = UndoLog::default();
    }

    /// Frees what is large and quick to compute again, when another opponent takes over.
    pub fn suspend(&mut self) {
        self.end_game();
        self.exploitation = None;
    }

    pub fn record_round(&mut self, position: &Position, hands: Hands, our_seat: Option<usize>) {
        let round = PendingRound {
            position: position.clone(),
            hands,
            our_seat,
        };
        if self.undo_log.entries.len() == MAX_UNDOABLE_ROUNDS {
            self.undo_log = UndoLog::default();
        }
        self.undo_log.entries.push(UndoEntry {
            round: round.clone(),
            winnings: self.winnings,
            stakes: self.stakes.clone(),
        });
        for (seat, stake) in self.stakes.iter_mut().enumerate() {
            if let Some(stake) = stake.take_if(|stake| stake.position == *position) {
                self.winnings += stake.refunds[hands.of_role(1 - position.role(seat))];
            }
        }
        if self.pending.len() >= MAX_PENDING_ROUNDS {
            self.pending.pop_front();
        }
        self.pending.push_back(round);
    }

    /// Unlearns the latest rounds, as far as their numbers are in `rounds`, and puts the budget back.
    pub fn take_back(&mut self, mut rounds: Range<u32>) {
        let log = &mut self.undo_log;
        let mut has_learned_one = false;
        while let Some(entry) =
            (log.entries).pop_if(|entry| rounds.contains(&entry.round.position.rounds))
        {
            // Where the numbers stop falling, another game was set up without a call to `end_game`.
            rounds.end = entry.round.position.rounds;
            (self.winnings, self.stakes) = (entry.winnings, entry.stakes);
            has_learned_one |= self.pending.pop_back().is_none();
        }
        if let Some(snapshot) = log.snapshot.take_if(|_| has_learned_one) {
            (self.predictors, self.pending) = (snapshot.predictors, snapshot.pending);
            let kept = log.entries.iter().map(|entry| entry.round.clone());
            self.pending.extend(kept);
            self.exploitation = None;
        }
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
        let log = &mut self.undo_log;
        if log.snapshot.is_none() && !log.entries.is_empty() {
            let earlier = self.pending.len().saturating_sub(log.entries.len());
            log.snapshot = Some(Box::new(Snapshot {
                predictors: self.predictors.clone(),
                pending: self.pending.range(..earlier).cloned().collect(),
            }));
        }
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
