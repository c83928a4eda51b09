//! A game: a board, a start and the tokens played since.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::board::Board;
use super::hands::{HANDS, Hands};
use super::notation::{self, Move};
use super::place::Direction;
use super::position::Position;
use super::round::Journeys;
use super::seal::Seal;
use super::seats::PLAYERS;
use crate::morra::error::{Error, FALSE_SEAL};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This seat's piece reached the centre.
    Win(usize),
    /// The limit on rounds was reached.
    Draw,
}

impl Outcome {
    /// Its word in `query state`.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Win(_) => "centre",
            Self::Draw => "max-rounds",
        }
    }
}

/// How far the current round has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Fresh,
    /// The owner has sealed a hand.
    Sealed(Seal),
    /// The rival has shown this hand too.
    Answered(Seal, u8),
}

/// A token, and the state that it was played in.
#[derive(Clone, Debug)]
struct Step {
    played: Move,
    position: Position,
    stage: Stage,
    /// The game's mark once the token was played.
    mark: Mark,
}

/// Stands for a game's history so far, so that a follower can pick up where it left off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    length: usize,
    digest: u64,
}

impl Mark {
    fn then(self, position: &Position, played: &Move) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.digest, position, played).hash(&mut hasher);
        Self {
            length: self.length + 1,
            digest: hasher.finish(),
        }
    }
}

/// A game in progress. It knows the rules and nothing of strategy, so cloning and replaying are cheap.
#[derive(Clone, Debug)]
pub struct Game {
    board: Arc<Board>,
    position: Position,
    stage: Stage,
    history: Vec<Step>,
    max_rounds: u32,
}

impl Game {
    pub const DEFAULT_MAX_ROUNDS: u32 = 1000;

    /// A game in which nobody has chosen a place yet.
    pub fn new(board: Arc<Board>, players: usize, direction: Direction) -> Result<Self, Error> {
        if !PLAYERS.contains(&players) {
            return Err(Error::Players(players));
        }
        Ok(Self::starting_at(
            board,
            Position::start(players, direction),
        ))
    }

    /// A game from a position such as `morra a1,b4 2 cw 11`.
    pub fn from_fen(board: Arc<Board>, fen: &str) -> Result<Self, Error> {
        let position = notation::position(&board, fen)?;
        Ok(Self::starting_at(board, position))
    }

    fn starting_at(board: Arc<Board>, position: Position) -> Self {
        Self {
            board,
            position,
            stage: Stage::Fresh,
            history: Vec::new(),
            max_rounds: Self::DEFAULT_MAX_ROUNDS,
        }
    }

    /// Makes the game a draw after this many rounds, or never if it is 0.
    pub fn set_max_rounds(&mut self, max_rounds: u32) {
        self.max_rounds = max_rounds;
    }

    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    pub fn players(&self) -> usize {
        self.position.players
    }

    pub fn direction(&self) -> Direction {
        self.position.direction
    }

    /// The position as text; during a sealed round, the one at its start.
    pub fn fen(&self) -> String {
        self.position.to_string()
    }

    /// The position before the first of [`Self::tokens`].
    pub fn start_fen(&self) -> String {
        self.start().to_string()
    }

    /// The tokens played so far, as the engine spells them.
    pub fn tokens(&self) -> Vec<String> {
        self.history
            .iter()
            .map(|step| step.played.to_string())
            .collect()
    }

    /// The number of [`Self::tokens`].
    pub fn length(&self) -> usize {
        self.history.len()
    }

    /// The last of [`Self::tokens`].
    pub fn last_token(&self) -> Option<String> {
        self.history.last().map(|step| step.played.to_string())
    }

    /// Whether the game began with no piece placed.
    pub fn has_usual_start(&self) -> bool {
        self.start().pieces.is_empty()
    }

    pub fn rounds_played(&self) -> u32 {
        self.position.rounds
    }

    /// For each of [`Self::tokens`], the number of the round that it begins, if it begins one.
    pub fn round_numbers(&self) -> impl Iterator<Item = Option<u32>> {
        self.history.iter().map(|step| {
            let begins = matches!(step.played, Move::Round(_) | Move::Seal(_));
            begins.then(|| step.position.rounds.saturating_add(1))
        })
    }

    /// Whether a piece still needs its starting place.
    pub fn is_placing(&self) -> bool {
        self.position.is_placing()
    }

    /// The owner of the piece that moves next, and the other seat that shows a hand for it.
    pub fn round_seats(&self) -> [usize; 2] {
        [self.position.owner, self.position.rival()]
    }

    /// How the pieces moved in the latest finished round, if there is one.
    pub fn last_journeys(&self) -> Journeys {
        let last = self.rounds().next_back();
        last.map_or_else(Journeys::new, |(before, hands)| {
            before.after_round(&self.board, hands.sum()).1
        })
    }

    /// Whether a hand is sealed and not yet opened.
    pub fn is_in_a_round(&self) -> bool {
        self.stage != Stage::Fresh
    }

    /// The seat that gives the next token.
    pub fn turn(&self) -> usize {
        match self.stage {
            Stage::Sealed(_) => self.position.rival(),
            Stage::Fresh | Stage::Answered(..) => self.position.owner,
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let out_of_rounds = (1..=self.position.rounds).contains(&self.max_rounds);
        let win = self.position.winner().map(Outcome::Win);
        win.or(out_of_rounds.then_some(Outcome::Draw))
    }

    /// The legal tokens that can be listed, in byte order: seals and their openings cannot.
    pub fn legal_tokens(&self) -> Vec<String> {
        let mut moves: Vec<String> = self.options().iter().map(Move::to_string).collect();
        moves.sort_unstable();
        moves
    }

    /// Plays a place, a round or a step of a sealed round.
    /// A refused token changes nothing. Play may go on past the limit on rounds.
    pub fn play_token(&mut self, token: &str) -> Result<(), Error> {
        let refuse = |cause| Error::Move {
            token: token.to_owned(),
            cause,
        };
        let played = notation::token(token).ok_or_else(|| refuse(self.expectation()))?;
        self.apply(played).map_err(refuse)
    }

    /// Reads a move, legal or not.
    pub fn parse_move(&self, token: &str) -> Result<Move, Error> {
        notation::token(token).ok_or_else(|| Error::Move {
            token: token.to_owned(),
            cause: self.expectation(),
        })
    }

    /// Plays a move if it is legal.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        self.apply(played.clone()).map_err(|cause| Error::Move {
            token: played.to_string(),
            cause,
        })
    }

    /// The moves played so far.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &Move> {
        self.history.iter().map(|step| &step.played)
    }

    /// The legal moves that can be listed: commitments and their openings cannot.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.options()
    }

    /// Takes back the last token, if there is one.
    pub fn undo(&mut self) {
        if let Some(step) = self.history.pop() {
            (self.position, self.stage) = (step.position, step.stage);
        }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Each finished round, with the position that it was played in.
    pub fn rounds(&self) -> impl DoubleEndedIterator<Item = (&Position, Hands)> {
        self.rounds_since(Mark::default())
    }

    pub fn mark(&self) -> Mark {
        self.history
            .last()
            .map(|step| step.mark)
            .unwrap_or_default()
    }

    /// The [`Self::rounds`] that came after `mark`, or all if this game did not pass through it.
    pub fn rounds_since(&self, mark: Mark) -> impl DoubleEndedIterator<Item = (&Position, Hands)> {
        let steps = match self.history.split_at_checked(mark.length) {
            Some(([.., last], later)) if last.mark == mark => later,
            _ => &self.history,
        };
        steps.iter().filter_map(|step| {
            let hands = match (&step.played, step.stage) {
                (Move::Round(hands), _) => *hands,
                (Move::Open(secret), Stage::Answered(_, rival)) => Hands {
                    owner: secret.balls,
                    rival,
                },
                _ => return None,
            };
            Some((&step.position, hands))
        })
    }

    fn start(&self) -> &Position {
        let first = self.history.first();
        first.map_or(&self.position, |step| &step.position)
    }

    fn options(&self) -> Vec<Move> {
        match self.stage {
            _ if self.outcome().is_some() => Vec::new(),
            _ if self.position.is_placing() => self.board.starts().map(Move::Start).collect(),
            Stage::Fresh => Hands::all().map(Move::Round).collect(),
            Stage::Sealed(_) => (0..HANDS as u8).map(Move::Answer).collect(),
            Stage::Answered(..) => Vec::new(),
        }
    }

    fn apply(&mut self, played: Move) -> Result<(), &'static str> {
        let (position, stage) = self.successor(&played)?;
        self.history.push(Step {
            mark: self.mark().then(&self.position, &played),
            played,
            position: std::mem::replace(&mut self.position, position),
            stage: std::mem::replace(&mut self.stage, stage),
        });
        Ok(())
    }

    fn successor(&self, played: &Move) -> Result<(Position, Stage), &'static str> {
        let position = &self.position;
        let after = |sum| (position.after_round(&self.board, sum).0, Stage::Fresh);
        match (self.stage, played) {
            (_, &Move::Start(place)) if position.is_placing() => {
                let allowed = place.ring == 0 && self.board.has(place);
                let next = allowed.then(|| (position.after_placing(place), Stage::Fresh));
                next.ok_or("there is no such place in the outer ring")
            }
            _ if position.is_placing() || position.winner().is_some() => Err(self.expectation()),
            (Stage::Fresh, Move::Round(hands)) => Ok(after(hands.sum())),
            (Stage::Fresh, &Move::Seal(seal)) => Ok((position.clone(), Stage::Sealed(seal))),
            (Stage::Sealed(seal), &Move::Answer(balls)) => {
                Ok((position.clone(), Stage::Answered(seal, balls)))
            }
            (Stage::Answered(seal, rival), Move::Open(secret)) => {
                let opened = (secret.seal() == seal).then(|| after(secret.balls + rival));
                opened.ok_or(FALSE_SEAL)
            }
            _ => Err(self.expectation()),
        }
    }

    /// What to tell someone whose token does not fit this point of the game.
    fn expectation(&self) -> &'static str {
        match self.stage {
            _ if self.position.winner().is_some() => "the game is over",
            _ if self.position.is_placing() => "expected a place in the outer ring, such as a1",
            Stage::Fresh => "expected two hands of 0 to 3, such as 2+1, or seal: and 64 hex digits",
            Stage::Sealed(_) => "expected a hand of 0 to 3 in answer to the seal",
            Stage::Answered(..) => "expected open:N:NONCE, with a nonce of 1 to 64 of 0-9a-z",
        }
    }
}
