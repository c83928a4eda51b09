//! The engine's side of a game: it picks places and hands, and keeps the secrets of its commitments.

mod adaptive;
#[cfg(any(test, feature = "lab"))]
pub mod simulation;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

use self::adaptive::Opponents;
pub use self::adaptive::Style;
use super::error::Error;
use super::review::RoundAnalysis;
use super::rules::{
    Commitment, Game, HANDS, Hands, MAX_PLAYERS, Move, Position, RoundStage, Secret,
};
use super::solver::Solution;

/// How many of its latest commitments the player can still reveal.
const MAX_SECRETS: usize = 1024;

/// Why the player cannot move or reveal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayerError {
    #[error("this round is already being played in three steps")]
    RoundUnderWay,
    #[error("this round's seal is not among the latest {MAX_SECRETS} that this engine made")]
    ForeignCommitment,
    #[error("there is no seal to open")]
    NoCommitment,
    #[error("the seal was made for another round")]
    StaleCommitment,
    #[error(transparent)]
    Game(#[from] Error),
}

/// The answer to a `go`. Nothing in it gives a committed hand away.
#[derive(Clone, Debug)]
pub struct ChosenMove {
    pub played: Move,
    /// The acting seat's expected score minus an even share, in thousandths.
    pub centipoints: i32,
    /// The round as that seat sees it, if a hand was picked.
    pub round: Option<RoundAnalysis>,
}

/// A commitment that the player made, and the round that it was for.
#[derive(Debug)]
struct CommittedHand {
    commitment: Commitment,
    secret: Secret,
    seat: usize,
    position: Position,
}

/// Plays any seat of any game. It outlives games, as it remembers its secrets and its opponents.
#[derive(Debug)]
pub struct Player {
    opponents: Opponents,
    /// The source of the keys of `rngs`, whenever no seed is set.
    entropy: ChaCha20Rng,
    /// A cryptographic stream for each seat, so that one seat's draws say nothing about another's.
    rngs: [ChaCha20Rng; MAX_PLAYERS],
    /// Newest first.
    committed: VecDeque<CommittedHand>,
}

impl Player {
    /// Whoever knows `entropy` can predict the hands, so it should be the system's randomness.
    pub fn new(entropy: [u8; 32]) -> Self {
        let mut entropy = ChaCha20Rng::from_seed(entropy);
        Self {
            opponents: Opponents::default(),
            rngs: std::array::from_fn(|_| ChaCha20Rng::from_rng(&mut entropy)),
            entropy,
            committed: VecDeque::new(),
        }
    }

    /// Restarts the random streams from `seed`, or makes them unpredictable again if it is 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.rngs = std::array::from_fn(|seat| match seed {
            0 => ChaCha20Rng::from_rng(&mut self.entropy),
            _ => ChaCha20Rng::from_seed(Sha256::digest(format!("{seed}:{seat}")).into()),
        });
    }

    /// A change of style forgets every opponent.
    pub fn set_style(&mut self, style: Style) {
        self.opponents.set_style(style);
    }

    /// Sets how far the expected total score may fall below the games' values, in hundredths.
    pub fn set_risk(&mut self, risk: u32) {
        self.opponents.set_risk(risk);
    }

    /// Switches to the model of this opponent.
    pub fn set_opponent(&mut self, name: &str) {
        self.opponents.select(name);
    }

    /// Says that the next rounds belong to another game, even if they repeat this one's.
    pub fn new_game(&mut self) {
        self.opponents.new_game();
    }

    /// Takes note of the game's finished rounds. Call it whenever the game has changed.
    pub fn observe(&mut self, game: &Game) {
        self.opponents.observe(game);
    }

    /// Unlearns the rounds that were taken back from `game`. `rounds_begun` is how many rounds had
    /// begun before that.
    pub fn take_back(&mut self, game: &Game, rounds_begun: u32) {
        self.opponents.take_back(game, rounds_begun);
    }

    /// Checks that [`Self::choose`] has a move to make. It needs no solution, so it can come first.
    pub fn check_turn(game: &Game, seat: Option<usize>) -> Result<(), PlayerError> {
        match seat {
            Some(_) if game.is_in_a_round() => Err(PlayerError::RoundUnderWay),
            Some(seat) => Ok(game.check_has_hand(seat)?),
            None if game.outcome().is_some() => Err(Error::GameOver.into()),
            None => Ok(()),
        }
    }

    /// The next move of whoever is to act: a place, a commitment, an answer or a reveal. Given a
    /// `seat`, which is one of this round's two, it commits to a hand for that seat instead.
    pub fn choose(
        &mut self,
        game: &Game,
        solution: &Arc<Solution>,
        seat: Option<usize>,
    ) -> Result<ChosenMove, PlayerError> {
        Self::check_turn(game, seat)?;
        let seat = seat.unwrap_or(game.turn());
        let advantage = solution.values(game)?[seat] - 1.0 / game.players() as f64;
        self.opponents.take_seat(game, seat);
        let played = match game.stage() {
            _ if game.is_placing() => {
                let best = solution.best_places(game)?;
                Move::Start(best[self.sample(seat, &vec![1.0; best.len()])])
            }
            RoundStage::NotStarted => Move::Commit(self.commit(game.position(), solution, seat)),
            RoundStage::Committed(_) => {
                Move::Answer(self.pick_hand(game.position(), solution, seat))
            }
            RoundStage::Answered(commitment, rival) => {
                Move::Reveal(self.finish_round(game.position(), commitment, rival)?)
            }
        };
        let round = match played {
            Move::Commit(_) | Move::Answer(_) => Some(RoundAnalysis::new(game, solution, seat)?),
            _ => None,
        };
        Ok(ChosenMove {
            played,
            centipoints: (1000.0 * advantage).round() as i32,
            round,
        })
    }

    /// The secret of the latest commitment, of one seat or of any.
    pub fn reveal(&self, seat: Option<usize>) -> Result<Secret, PlayerError> {
        Ok(self.latest(seat)?.secret.clone())
    }

    /// As [`Self::reveal`], and plays the round against the hand `other`.
    pub fn reveal_and_play(
        &mut self,
        game: &mut Game,
        seat: Option<usize>,
        other: u8,
    ) -> Result<(Secret, Hands), PlayerError> {
        let hand = self.latest(seat)?;
        if usize::from(other) >= HANDS {
            return Err(Error::Hand(other).into());
        } else if hand.position != *game.position() {
            return Err(PlayerError::StaleCommitment);
        } else if game.is_in_a_round() {
            return Err(PlayerError::RoundUnderWay);
        }
        let secret = hand.secret.clone();
        let (owner, rival) = if hand.seat == hand.position.owner {
            (secret.balls, other)
        } else {
            (other, secret.balls)
        };
        let hands = Hands { owner, rival };
        game.play(Move::Round(hands))?;
        self.observe(game);
        Ok((secret, hands))
    }

    fn latest(&self, seat: Option<usize>) -> Result<&CommittedHand, PlayerError> {
        let is_wanted = |hand: &&CommittedHand| seat.is_none_or(|seat| hand.seat == seat);
        let latest = self.committed.iter().find(is_wanted);
        latest.ok_or(PlayerError::NoCommitment)
    }

    /// An index drawn in proportion to `weights`.
    fn sample(&mut self, seat: usize, weights: &[f64]) -> usize {
        let distribution = WeightedIndex::new(weights).expect("a strategy has a positive weight");
        self.rngs[seat].sample(distribution)
    }

    fn pick_hand(&mut self, position: &Position, solution: &Arc<Solution>, seat: usize) -> u8 {
        let strategy = self.opponents.strategy(solution, position, seat);
        self.sample(seat, &strategy) as u8
    }

    fn commit(&mut self, position: &Position, solution: &Arc<Solution>, seat: usize) -> Commitment {
        let secret = Secret {
            balls: self.pick_hand(position, solution, seat),
            nonce: format!("{:032x}", self.rngs[seat].random::<u128>()),
        };
        let commitment = secret.commitment();
        self.committed.truncate(MAX_SECRETS - 1);
        self.committed.push_front(CommittedHand {
            commitment,
            secret,
            seat,
            position: position.clone(),
        });
        commitment
    }

    fn finish_round(
        &mut self,
        position: &Position,
        commitment: Commitment,
        rival: u8,
    ) -> Result<Secret, PlayerError> {
        let ours = self.committed.iter().find(|h| h.commitment == commitment);
        let secret = ours.ok_or(PlayerError::ForeignCommitment)?.secret.clone();
        let owner = secret.balls;
        // The round is recorded now, because nobody will send it back if it ends the game.
        self.opponents
            .record_round(position, Hands { owner, rival });
        Ok(secret)
    }
}
