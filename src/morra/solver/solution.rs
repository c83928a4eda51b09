//! A solved board, and what it says about any position.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::bimatrix::{MixedStrategy, UNIFORM, hand_values};
use super::graph::Graph;
use super::linear::max_of;
use super::monitor::{Monitor, Progress};
use super::strategies::{Strategies, TIE, Unfinished};
use super::{general_sum, parallel, zero_sum};
use crate::morra::error::Error;
use crate::morra::rules::{Board, BySeat, Game, Place, Position, SUMS};

/// A two-player game on a board with fewer places is usually solved in some milliseconds.
const QUICK_PLACES: usize = 50;
/// A quick solve ignores the stop flag for this many state updates, which take some tens of
/// milliseconds. So its result does not depend on how soon a `stop` follows a `go`.
const QUICK_GRACE: usize = 300_000;
/// A cost below this is within the solver's error.
const NEGLIGIBLE_COST: f64 = 1e-6;

/// An approximate Nash equilibrium for one board, number of players and direction: a mixed strategy
/// and the expected scores for every position, with a proven bound on their exploitability.
///
/// A win scores 1, a loss 0, and endless play is shared evenly. The limit on rounds is ignored.
///
/// ```
/// use moriarty::morra::{Board, Game, Solution};
///
/// let game = Game::from_fen(Board::built_in(), "morra c1,b3 1 cw 0")?;
/// let solution = Solution::solve(&game)?;
/// assert!(solution.is_certified() && solution.gap() < 1e-6);
///
/// // The owner is well ahead, and should mostly show no balls.
/// assert!(solution.values(&game)?[0] > 0.8);
/// assert!((solution.mixed_strategy(&game, 0)?[0] - 0.65).abs() < 0.01);
/// # Ok::<(), moriarty::morra::Error>(())
/// ```
pub struct Solution {
    pub(in crate::morra) graph: Graph,
    pub(in crate::morra) strategies: Strategies,
    pub(super) was_stopped: bool,
}

impl Solution {
    /// Solves every position on the game's board, for its number of players and its direction.
    ///
    /// With the `parallel` feature this uses every core, or the rayon pool that it is called in.
    /// The result is the same for any number of threads.
    ///
    /// # Errors
    /// If the board has more than 400 places for two players, 50 for three or 30 for four.
    pub fn solve(game: &Game) -> Result<Self, Error> {
        Self::solve_with(game, &AtomicBool::new(false), |_| {})
    }

    /// As [`Self::solve`], but reports its progress, and returns soon after `stop` is set.
    ///
    /// A solve that [was stopped](Self::was_stopped) returns the strategies that it had so far.
    /// One that takes only some milliseconds may finish all the same.
    ///
    /// ```
    /// use std::sync::atomic::{AtomicBool, Ordering};
    /// use moriarty::morra::{Board, Direction, Game, Solution};
    ///
    /// let game = Game::new(Board::built_in(), 3, Direction::Clockwise)?;
    /// let stop = AtomicBool::new(false);
    /// let solution = Solution::solve_with(&game, &stop, |progress| {
    ///     stop.store(progress.fraction > 0.1, Ordering::Relaxed);
    /// })?;
    /// assert!(solution.was_stopped() && !solution.is_certified());
    /// # Ok::<(), moriarty::morra::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::solve`].
    pub fn solve_with(
        game: &Game,
        stop: &AtomicBool,
        mut on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Self, Error> {
        Self::check_size(game)?;
        let grace = if Self::is_quick(game) { QUICK_GRACE } else { 0 };
        let mut monitor = Monitor::new(stop, &mut on_progress, grace);
        let mut graph = Graph::empty(game.board(), game.players(), game.direction());
        let result = parallel::with_threads(live_states(game), || {
            graph.build(&mut monitor)?;
            match graph.players {
                2 => zero_sum::solve(&graph, &mut monitor),
                _ => general_sum::solve(&graph, &mut monitor),
            }
        });
        Ok(Self {
            graph,
            was_stopped: result.is_err(),
            strategies: result.unwrap_or_else(|Unfinished(so_far)| so_far),
        })
    }

    /// Checks that the board is small enough to solve.
    pub(crate) fn check_size(game: &Game) -> Result<(), Error> {
        let (places, players) = (game.board().size(), game.players());
        let limit = match players {
            2 => 400,
            3 => 50,
            _ => 30,
        };
        if places > limit {
            return Err(Error::TooLarge {
                places,
                players,
                limit,
            });
        }
        Ok(())
    }

    /// Whether this game is solved too quickly to be worth storing or stopping.
    pub(crate) fn is_quick(game: &Game) -> bool {
        game.players() == 2 && game.board().size() < QUICK_PLACES
    }

    /// A proven upper bound on exploitability: the most that any seat can gain by its best
    /// response, from any position. With two players it also bounds the error of every value.
    #[must_use]
    pub fn gap(&self) -> f64 {
        self.strategies.total_gap()
    }

    /// Whether the [gap](Self::gap) is at most 1e-6 for two players, or 0.01 for more.
    #[must_use]
    pub fn is_certified(&self) -> bool {
        self.strategies.is_certified(self.graph.players)
    }

    /// Whether the solve was stopped early. Its values are then only estimates, it is not
    /// certified, and its gap may be the trivial bound of 1.
    #[must_use]
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// Whether the game has this solution's rings and spots, number of players and direction.
    #[must_use]
    pub fn is_for(&self, game: &Game) -> bool {
        self.board().has_same_layout(game.board()) && self.covers(game.position())
    }

    /// Each seat's expected score in the game's current position.
    ///
    /// # Errors
    /// If this solution [is not for](Self::is_for) the game.
    pub fn values(&self, game: &Game) -> Result<Vec<f64>, Error> {
        self.check_is_for(game)?;
        Ok(self.values_at(game.position()).to_vec())
    }

    /// The probabilities with which `seat` should show 0, 1, 2 and 3 balls in the current round.
    ///
    /// # Errors
    /// If this solution is not for the game, if no round is on, or if the seat has no hand in it.
    pub fn mixed_strategy(&self, game: &Game, seat: usize) -> Result<[f64; 4], Error> {
        self.check_is_for(game)?;
        game.check_has_hand(seat)?;
        Ok(self.strategy_at(game.position(), seat))
    }

    /// The best starting places for the seat that is to choose. They are all equally good.
    ///
    /// # Errors
    /// If this solution is not for the game, or if every piece is placed.
    pub fn best_places(&self, game: &Game) -> Result<Vec<Place>, Error> {
        self.check_is_for(game)?;
        if !game.is_placing() {
            return Err(Error::AlreadyPlaced);
        }
        Ok(self.best_places_at(game.position()))
    }

    pub(crate) fn check_is_for(&self, game: &Game) -> Result<(), Error> {
        self.is_for(game).then_some(()).ok_or(Error::OtherGame)
    }

    /// Whether a position on this board has the right number of players and direction.
    pub(crate) fn covers(&self, position: &Position) -> bool {
        (position.players, position.direction) == (self.graph.players, self.graph.direction)
    }

    pub(crate) fn board(&self) -> &Arc<Board> {
        &self.graph.board
    }

    /// The position before anyone has chosen a place.
    pub(crate) fn start(&self) -> Position {
        Position::start(self.graph.players, self.graph.direction)
    }

    /// Each seat's expected score. Starting places are valued by backward induction.
    pub(crate) fn values_at(&self, position: &Position) -> BySeat<f64> {
        let seats = 0..position.players;
        if let Some(winner) = position.winner() {
            return seats.map(|seat| f64::from(seat == winner)).collect();
        }
        if self.strategies.values.is_empty() {
            return seats.map(|_| self.graph.draw()).collect();
        }
        if position.is_placing() {
            let best = self.best_placings(position);
            let total = |seat: usize| best.iter().map(|(_, values)| values[seat]).sum::<f64>();
            return seats.map(|seat| total(seat) / best.len() as f64).collect();
        }
        let by_role = &self.strategies.values[self.graph.state_of(position)];
        seats.map(|seat| by_role[position.role(seat)]).collect()
    }

    pub(crate) fn best_places_at(&self, position: &Position) -> Vec<Place> {
        let best = self.best_placings(position);
        best.into_iter().map(|(place, _)| place).collect()
    }

    /// The mixed strategy of the owner or the rival, in a round of a game that is not over.
    pub(crate) fn strategy_at(&self, position: &Position, seat: usize) -> MixedStrategy {
        if self.strategies.profiles.is_empty() {
            return UNIFORM;
        }
        self.strategies.profiles[self.graph.state_of(position)][position.role(seat)]
    }

    /// What `seat` expects after each sum.
    pub(crate) fn payoffs_at(&self, position: &Position, seat: usize) -> [f64; SUMS] {
        std::array::from_fn(|sum| {
            self.values_at(&position.after_round(self.board(), sum as u8).0)[seat]
        })
    }

    /// The regret of a hand: how much less it expects than the best hand, against the other seat's
    /// equilibrium strategy.
    pub(crate) fn hand_cost(&self, position: &Position, seat: usize, balls: u8) -> f64 {
        let other = self.strategy_at(position, position.opponent_of(seat));
        let values = hand_values(&self.payoffs_at(position, seat), &other);
        cost(values[usize::from(balls)], max_of(values))
    }

    /// How much less the seat that is to choose expects from `place` than from the best place.
    pub(crate) fn place_cost(&self, position: &Position, place: Place) -> f64 {
        let (seat, after) = (position.owner, position.after_placing(place));
        cost(self.values_at(&after)[seat], self.values_at(position)[seat])
    }

    fn best_placings(&self, position: &Position) -> Vec<(Place, BySeat<f64>)> {
        let outcome = |place| (place, self.values_at(&position.after_placing(place)));
        let mut outcomes: Vec<_> = self.board().starts().map(outcome).collect();
        let best = max_of(outcomes.iter().map(|(_, values)| values[position.owner]));
        outcomes.retain(|(_, values)| values[position.owner] >= best - TIE);
        outcomes
    }
}

/// Leaves out the tables, which can hold millions of numbers.
impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("board", &self.board().name())
            .field("players", &self.graph.players)
            .field("direction", &self.graph.direction)
            .field("gap", &self.gap())
            .field("was_stopped", &self.was_stopped)
            .finish_non_exhaustive()
    }
}

/// The number of states in which a game that is small enough to solve goes on.
pub(super) fn live_states(game: &Game) -> usize {
    game.board().size().pow(game.players() as u32)
}

/// How far `value` is below `best`, without the digits that are only noise.
fn cost(value: f64, best: f64) -> f64 {
    let cost = best - value;
    if cost > NEGLIGIBLE_COST {
        (cost * 1e9).round() / 1e9
    } else {
        0.0
    }
}
