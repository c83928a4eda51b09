//! Games of the adaptive style against scripted opponents, for tests and for `moriarty lab adaptive`.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::adaptive::{Opponents, Style};
use crate::morra::rules::{Game, HANDS, Hands, Move, Outcome, Position};
use crate::morra::solver::{MixedStrategy, Solution, argmax, hand_values, max_of};

/// How a scripted opponent picks its hands.
#[derive(Clone, Copy, Debug)]
pub enum Bot {
    /// These hands in turn, from the start of each game.
    Cycle(&'static [usize]),
    /// Random hands, with fixed probabilities.
    Random(MixedStrategy),
    /// Our last hand.
    Copy,
    /// The same hand after a round that did not lower its expected score, and otherwise the next.
    WinStayLoseShift,
    Equilibrium,
    /// It sees the very strategy that we draw from, and plays its best response.
    Nemesis,
}

/// What a bot remembers of the previous round.
#[derive(Default)]
struct LastRound {
    own: usize,
    faced: usize,
    lost: bool,
}

/// A series of two-player games, with seats alternating.
pub struct Simulation {
    pub(super) opponents: Opponents,
    pub(super) solution: Arc<Solution>,
    rng: ChaCha8Rng,
    games: usize,
    /// How far our expected total score is below the games' values. It is exact for each round's
    /// strategy, so it leaves out the luck of our own draws.
    pub loss: f64,
    /// The most that `loss` has been.
    pub deepest_loss: f64,
}

impl Simulation {
    /// The solution must be for two players.
    pub fn new(solution: &Arc<Solution>, risk: u32, seed: u64) -> Self {
        let mut opponents = Opponents::default();
        opponents.set_style(Style::Adaptive);
        opponents.set_risk(risk);
        Self {
            opponents,
            solution: Arc::clone(solution),
            rng: ChaCha8Rng::seed_from_u64(seed),
            games: 0,
            loss: 0.0,
            deepest_loss: 0.0,
        }
    }

    /// Plays more games, and returns our mean score in them.
    pub fn play(&mut self, bot: Bot, games: usize) -> f64 {
        (0..games).map(|_| self.play_game(bot)).sum::<f64>() / games as f64
    }

    fn play_game(&mut self, bot: Bot) -> f64 {
        let seat = self.games % 2;
        self.games += 1;
        self.opponents.new_game();
        let (mut game, mut last) = (after_best_places(&self.solution), LastRound::default());
        loop {
            match game.outcome() {
                None => last = self.play_round(&mut game, seat, bot, &last),
                Some(Outcome::Win(winner)) => return f64::from(winner == seat),
                Some(Outcome::Draw) => return 0.5,
            }
        }
    }

    /// As under a referee, we never hear how a game's last round ended if we were its rival.
    fn play_round(
        &mut self,
        game: &mut Game,
        seat: usize,
        bot: Bot,
        last: &LastRound,
    ) -> LastRound {
        let (before, solution) = (game.position().clone(), Arc::clone(&self.solution));
        self.opponents.take_seat(game, seat);
        let strategy = self.opponents.strategy(&solution, &before, seat);
        let value = solution.values_at(&before)[seat];
        let losses = hand_values(&solution.payoffs_at(&before, seat), &strategy).map(|x| value - x);
        let theirs = match bot {
            Bot::Cycle(hands) => hands[before.rounds as usize % hands.len()],
            Bot::Random(strategy) => self.sample(&strategy),
            Bot::Copy => last.faced,
            Bot::WinStayLoseShift => (last.own + usize::from(last.lost)) % HANDS,
            Bot::Equilibrium => self.sample(&solution.strategy_at(&before, 1 - seat)),
            Bot::Nemesis => argmax(&losses),
        };
        self.loss += losses[theirs];
        self.deepest_loss = self.deepest_loss.max(self.loss);

        let ours = self.sample(&strategy);
        let (owner, rival) = if seat == before.owner {
            (ours as u8, theirs as u8)
        } else {
            (theirs as u8, ours as u8)
        };
        let round = Move::Round(Hands { owner, rival });
        game.play(round).expect("any two hands are legal");
        if seat == before.owner {
            self.opponents.observe(game);
        }
        LastRound {
            own: theirs,
            faced: ours,
            lost: solution.values_at(game.position())[seat] > value,
        }
    }

    fn sample(&mut self, strategy: &MixedStrategy) -> usize {
        let distribution = WeightedIndex::new(strategy).expect("a strategy has a positive weight");
        self.rng.sample(distribution)
    }
}

fn after_best_places(solution: &Solution) -> Game {
    let board = Arc::clone(solution.board());
    let mut game = Game::new(board, 2, solution.start().direction).expect("two can play");
    while let Ok(places) = solution.best_places(&game) {
        game.play(Move::Start(places[0])).expect("it is a start");
    }
    game
}

/// The expected score of the best response to [`Bot::Random`], averaged over both seats.
pub fn best_response_value(solution: &Solution, strategy: &MixedStrategy) -> f64 {
    const SWEEPS: usize = 400;
    let opening = after_best_places(solution).position().clone();
    let key = |position: &Position| (position.pieces.clone(), position.owner);
    let solve = |seat: usize| {
        let mut table = BTreeMap::from([(key(&opening), 0.0)]);
        for _ in 0..SWEEPS {
            for (pieces, owner) in table.keys().cloned().collect::<Vec<_>>() {
                let position = Position {
                    pieces,
                    owner,
                    ..opening
                };
                let payoffs = std::array::from_fn(|sum| {
                    let (after, _) = position.after_round(solution.board(), sum as u8);
                    match after.winner() {
                        Some(winner) => f64::from(winner == seat),
                        None => *table.entry(key(&after)).or_default(),
                    }
                });
                table.insert(key(&position), max_of(hand_values(&payoffs, strategy)));
            }
        }
        table[&key(&opening)]
    };
    solve(0).midpoint(solve(1))
}
