//! Playing against one opponent: what they will show, the best reply, and how much to stake on it.
//!
//! The safety is Ganzfried and Sandholm's: risk only the allowance, and what has been won since in
//! expectation. A mix is charged its worst case at once and put right when the other hand is seen,
//! so a round whose end is never reported cannot break the promise.

use std::collections::VecDeque;
use std::sync::Arc;

use super::habits::Habits;
use super::situation::{Past, Situation};
use crate::morra::rules::{HANDS, Hands, MAX_PLAYERS, Position};
use crate::morra::solver::{Mix, Plan, Solution, blend, favourite, hand_values};

/// The most rounds that wait to be learned. Older ones are dropped.
const MAX_UNREAD: usize = 10_000;

/// A finished round, and our seat in its game if that was known by then.
#[derive(Debug)]
struct Unread {
    position: Position,
    hands: Hands,
    our_seat: Option<usize>,
}

/// A mix that we have played, or may have.
#[derive(Debug)]
struct Stake {
    position: Position,
    mix: Mix,
    /// For each hand that it may meet, how much better it does than in its worst case.
    refunds: [f64; HANDS],
}

/// The hand that does best against a forecast.
struct Reply {
    hand: usize,
    /// How far to trust the forecast, from 0 to 1.
    confidence: f64,
}

#[derive(Debug, Default)]
pub struct Model {
    /// By how many turns after us the opponent comes.
    habits: [Habits; MAX_PLAYERS],
    unread: VecDeque<Unread>,
    /// The expected score won so far, beyond what best play on both sides would have given.
    winnings: f64,
    /// By our seat.
    stakes: [Option<Stake>; MAX_PLAYERS],
    plan: Option<Plan>,
}

impl Model {
    /// Gives up on hearing how the open rounds ended.
    pub fn forfeit_stakes(&mut self) {
        self.stakes = Default::default();
    }

    /// Frees what is large and quick to find again.
    pub fn shelve(&mut self) {
        self.forfeit_stakes();
        self.plan = None;
    }

    pub fn note_round(&mut self, position: &Position, hands: Hands, our_seat: Option<usize>) {
        for (seat, stake) in self.stakes.iter_mut().enumerate() {
            if let Some(stake) = stake.take_if(|stake| stake.position == *position) {
                self.winnings += stake.refunds[hands.of_role(1 - position.role(seat))];
            }
        }
        if self.unread.len() == MAX_UNREAD {
            self.unread.pop_front();
        }
        let position = position.clone();
        self.unread.push_back(Unread {
            position,
            hands,
            our_seat,
        });
    }

    /// The mix for `seat`, which risks no more than `allowance` and the winnings. Asking again
    /// about an unfinished round gives the same mix, since only one hand will count.
    pub fn mix(
        &mut self,
        solution: &Arc<Solution>,
        position: &Position,
        seat: usize,
        allowance: f64,
    ) -> Mix {
        if let Some(stake) = self.stakes[seat]
            .as_ref()
            .filter(|stake| stake.position == *position)
        {
            return stake.mix;
        }
        self.read(solution, seat);
        let reply = self.best_reply(solution, position, seat);
        // A hand loses less than a point, so this share of one is always covered. It also shrinks
        // with the funds, so that a run of bad luck never ends the chance to win them back.
        let share = reply.confidence * (allowance + self.winnings).clamp(0.0, 1.0);
        let only_reply = std::array::from_fn(|hand| f64::from(hand == reply.hand));
        let mix = blend(&solution.mix(position, seat), &only_reply, share);

        let value = solution.values(position)[seat];
        let gains = hand_values(&solution.by_sum(position, seat), &mix).map(|worth| worth - value);
        let worst = gains.into_iter().fold(0.0, f64::min);
        self.winnings += worst;
        self.stakes[seat] = Some(Stake {
            position: position.clone(),
            mix,
            refunds: gains.map(|gain| gain - worst),
        });
        mix
    }

    /// Learns the waiting rounds. Those played before we had acted are taken to be from `seat`'s side.
    fn read(&mut self, solution: &Solution, seat: usize) {
        for Unread {
            position,
            hands,
            our_seat,
        } in self.unread.drain(..)
        {
            if !solution.is_for(solution.board(), position.players, position.direction) {
                continue;
            }
            let ours = our_seat.unwrap_or(seat);
            for theirs in [position.owner, position.rival()]
                .into_iter()
                .filter(|&other| other != ours)
            {
                let habits = &mut self.habits[position.turns_between(ours, theirs)];
                let situation = Situation::new(solution, &position, theirs);
                habits.learn(&situation, Past::new(solution, &position, theirs, hands));
            }
        }
    }

    fn best_reply(&mut self, solution: &Arc<Solution>, position: &Position, seat: usize) -> Reply {
        let theirs = position.facing(seat);
        let situation = Situation::new(solution, position, theirs);
        let forecast = self.habits[position.turns_between(seat, theirs)].forecast(&situation);

        let plan = self.plan.take().filter(|plan| plan.is_for(solution));
        let plan = self
            .plan
            .insert(plan.unwrap_or_else(|| Plan::new(solution)));
        // As owner we face the next seat as rival; as rival, the seat before as owner.
        plan.refine(&[
            self.habits[1].outlooks[1],
            self.habits[position.players - 1].outlooks[0],
        ]);

        let odds = forecast.odds(&situation.equilibrium);
        Reply {
            hand: favourite(&plan.hand_values(position, seat, &odds)),
            confidence: (2.0 * (1.0 - forecast.best_play)).clamp(0.0, 1.0),
        }
    }
}
