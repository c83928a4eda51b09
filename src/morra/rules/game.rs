//! A game: a board, a starting position and the moves played since.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::board::{Board, Direction};
use super::moves::{Commitment, HANDS, Hands, Move, is_hand};
use super::notation;
use super::position::{BySeat, Journey, PLAYERS, Position};
use crate::morra::error::{Error, MoveError};

/// The rules in a few sentences, for any board, number of players and direction.
pub(crate) const RULES: &str = "\
    The board is a target of rings, and the first piece on the centre wins. \
    Each player starts one piece anywhere in the outer ring. \
    Then each piece in turn gets a round: its owner and the next player each show 0 to 3 balls \
    at once, and the piece goes that sum of places round its ring. \
    A sum of 0 counts as landing where it stands. \
    A piece that lands on a spot goes to the place that the spot points to. \
    A piece that lands on another pushes it one place on, and both follow their spots.";

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// This seat's piece reached the centre.
    Win(usize),
    /// The limit on rounds was reached.
    Draw,
}

impl Outcome {
    /// Its word in `query state`.
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Win(_) => "centre",
            Self::Draw => "max-rounds",
        }
    }
}

/// How far the current round has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RoundStage {
    NotStarted,
    /// The owner has committed to a hand.
    Committed(Commitment),
    /// The rival has answered with this hand.
    Answered(Commitment, u8),
}

/// A move, and the state that it was played in.
#[derive(Clone, Debug)]
struct HistoryEntry {
    played: Move,
    position: Position,
    stage: RoundStage,
    /// The game's checkpoint after the move.
    checkpoint: Checkpoint,
}

/// The length and hash of a game's history, so that an observer can skip what it has already seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    length: usize,
    hash: u64,
}

impl Checkpoint {
    fn after(self, position: &Position, played: &Move) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.hash, position, played).hash(&mut hasher);
        Self {
            length: self.length + 1,
            hash: hasher.finish(),
        }
    }
}

/// A game with its history. It knows only the rules, so it is cheap to clone and to replay.
///
/// ```
/// use moriarty::morra::{Board, Direction, Game, Hands, Move};
///
/// let mut game = Game::new(Board::built_in(), 2, Direction::Clockwise)?;
/// game.play("a1".parse()?)?;
/// game.play("a9".parse()?)?;
/// assert_eq!(game.legal_moves().len(), 16);
///
/// game.play(Move::Round(Hands { owner: 1, rival: 0 }))?;
/// assert_eq!(game.position().to_string(), "morra b2,a9 2 cw 1");
/// assert!(game.play(Move::Round(Hands { owner: 4, rival: 0 })).is_err());
/// # Ok::<(), moriarty::morra::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    board: Arc<Board>,
    position: Position,
    stage: RoundStage,
    history: Vec<HistoryEntry>,
    max_rounds: u32,
}

impl Game {
    pub(crate) const DEFAULT_MAX_ROUNDS: u32 = 1000;

    /// A game in which nobody has chosen a place yet.
    ///
    /// # Errors
    /// Unless there are 2 to 4 players.
    pub fn new(
        board: impl Into<Arc<Board>>,
        players: usize,
        direction: Direction,
    ) -> Result<Self, Error> {
        if !PLAYERS.contains(&players) {
            return Err(Error::Players(players));
        }
        let position = Position::start(players, direction);
        Ok(Self::starting_at(board.into(), position))
    }

    /// A game from a position such as `morra a1,b4 2 cw 11`: the pieces in seat order, the owner's
    /// seat counted from 1, the direction and the rounds played.
    ///
    /// # Errors
    /// If the text is malformed, or the position is impossible on this board.
    pub fn from_fen(board: impl Into<Arc<Board>>, fen: &str) -> Result<Self, Error> {
        let board = board.into();
        let position = notation::parse_position(&board, fen)?;
        Ok(Self::starting_at(board, position))
    }

    fn starting_at(board: Arc<Board>, position: Position) -> Self {
        Self {
            board,
            position,
            stage: RoundStage::NotStarted,
            history: Vec::new(),
            max_rounds: Self::DEFAULT_MAX_ROUNDS,
        }
    }

    /// Makes the game a draw after this many rounds, or never if it is 0. The default is 1000.
    pub fn set_max_rounds(&mut self, max_rounds: u32) {
        self.max_rounds = max_rounds;
    }

    /// The limit that [`Self::set_max_rounds`] sets.
    #[must_use]
    pub fn max_rounds(&self) -> u32 {
        self.max_rounds
    }

    /// The board that the game is played on.
    #[must_use]
    pub fn board(&self) -> &Arc<Board> {
        &self.board
    }

    /// The current position. During a round in three steps, it is the one before that round.
    #[must_use]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position before the first of [`Self::moves`].
    #[must_use]
    pub fn start_position(&self) -> &Position {
        let first = self.history.first();
        first.map_or(&self.position, |entry| &entry.position)
    }

    /// The moves played so far.
    #[must_use]
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = &Move> + ExactSizeIterator {
        self.history.iter().map(|entry| &entry.played)
    }

    /// The seat that makes the next move. A whole round counts as its owner's move.
    #[must_use]
    pub fn turn(&self) -> usize {
        match self.stage {
            RoundStage::Committed(_) => self.position.rival(),
            RoundStage::NotStarted | RoundStage::Answered(..) => self.position.owner,
        }
    }

    /// How the game ended, if it has.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        let out_of_rounds = (1..=self.position.rounds).contains(&self.max_rounds);
        let win = self.position.winner().map(Outcome::Win);
        win.or(out_of_rounds.then_some(Outcome::Draw))
    }

    /// The legal moves, apart from [`Move::Commit`] and [`Move::Reveal`], which cannot be listed.
    /// There are none once the game is over.
    #[must_use]
    pub fn legal_moves(&self) -> Vec<Move> {
        match self.stage {
            _ if self.outcome().is_some() => Vec::new(),
            _ if self.position.is_placing() => self.board.starts().map(Move::Start).collect(),
            RoundStage::NotStarted => Hands::all().map(Move::Round).collect(),
            RoundStage::Committed(_) => (0..HANDS as u8).map(Move::Answer).collect(),
            RoundStage::Answered(..) => Vec::new(),
        }
    }

    /// Plays a move. Play may go on past the limit on rounds, as another referee may allow more.
    ///
    /// # Errors
    /// If the move is illegal, in which case nothing changes.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        let (position, stage) = self.successor(&played).map_err(|cause| Error::Move {
            token: played.to_string(),
            cause,
        })?;
        self.history.push(HistoryEntry {
            checkpoint: self.checkpoint().after(&self.position, &played),
            played,
            position: std::mem::replace(&mut self.position, position),
            stage: std::mem::replace(&mut self.stage, stage),
        });
        Ok(())
    }

    /// Reads and plays a move. An error quotes the text as it was given.
    pub(crate) fn play_token(&mut self, token: &str) -> Result<(), Error> {
        self.play(self.parse_move(token)?)
            .map_err(|error| match error {
                Error::Move { cause, .. } => Error::Move {
                    token: token.to_owned(),
                    cause,
                },
                other => other,
            })
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let entry = self.history.pop()?;
        (self.position, self.stage) = (entry.position, entry.stage);
        Some(entry.played)
    }

    /// Reads a move, legal or not. Unlike `str::parse`, its error says what this game expects next.
    pub(crate) fn parse_move(&self, token: &str) -> Result<Move, Error> {
        notation::parse_move(token).ok_or_else(|| Error::Move {
            token: token.to_owned(),
            cause: self.unexpected_move(),
        })
    }

    pub(crate) fn players(&self) -> usize {
        self.position.players
    }

    pub(crate) fn direction(&self) -> Direction {
        self.position.direction
    }

    /// The number of [`Self::moves`].
    pub(crate) fn length(&self) -> usize {
        self.history.len()
    }

    /// Whether the game began with no piece placed.
    pub(crate) fn has_usual_start(&self) -> bool {
        self.start_position().pieces.is_empty()
    }

    pub(crate) fn rounds_played(&self) -> u32 {
        self.position.rounds
    }

    /// The rounds played, and one more during a round in three steps.
    pub(crate) fn rounds_begun(&self) -> u32 {
        (self.position.rounds).saturating_add(self.is_in_a_round().into())
    }

    /// Whether a piece still needs its starting place.
    pub(crate) fn is_placing(&self) -> bool {
        self.position.is_placing()
    }

    /// The owner and the rival of the current round.
    pub(crate) fn round_seats(&self) -> [usize; 2] {
        [self.position.owner, self.position.rival()]
    }

    pub(crate) fn stage(&self) -> RoundStage {
        self.stage
    }

    /// Whether a commitment has been made and not yet revealed.
    pub(crate) fn is_in_a_round(&self) -> bool {
        self.stage != RoundStage::NotStarted
    }

    /// Checks that a round is on, and that `seat` is its owner or its rival.
    pub(crate) fn check_has_hand(&self, seat: usize) -> Result<(), Error> {
        if self.outcome().is_some() {
            Err(Error::GameOver)
        } else if self.is_placing() {
            Err(Error::StillPlacing)
        } else if !self.round_seats().contains(&seat) {
            Err(Error::NoHand(seat))
        } else {
            Ok(())
        }
    }

    /// [`RULES`], and what this game adds to them.
    pub(crate) fn rules_text(&self) -> String {
        let way = match self.direction() {
            Direction::Clockwise => "clockwise",
            Direction::Anticlockwise => "anticlockwise",
        };
        let draw = match self.max_rounds {
            0 => String::new(),
            1 => " It is a draw after 1 round.".to_owned(),
            rounds => format!(" It is a draw after {rounds} rounds."),
        };
        let players = self.players();
        format!("{RULES} This game has {players} players, and goes {way}.{draw}")
    }

    /// For each of [`Self::moves`], the number of the round that it begins, if it begins one.
    pub(crate) fn round_numbers(&self) -> impl Iterator<Item = Option<u32>> {
        self.history.iter().map(|entry| {
            let begins = matches!(entry.played, Move::Round(_) | Move::Commit(_));
            begins.then(|| entry.position.rounds.saturating_add(1))
        })
    }

    /// How the pieces moved in the latest finished round, if there is one.
    pub(crate) fn last_journeys(&self) -> BySeat<Journey> {
        let last = self.rounds().next_back();
        last.map_or_else(BySeat::new, |(before, hands)| {
            before.after_round(&self.board, hands.sum()).1
        })
    }

    /// Each finished round, with the position that it was played in.
    pub(crate) fn rounds(&self) -> impl DoubleEndedIterator<Item = (&Position, Hands)> {
        self.rounds_since(Checkpoint::default())
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        let last = self.history.last();
        last.map(|entry| entry.checkpoint).unwrap_or_default()
    }

    /// The [`Self::rounds`] after `checkpoint`, or all of them if this game did not pass through it.
    pub(crate) fn rounds_since(
        &self,
        checkpoint: Checkpoint,
    ) -> impl DoubleEndedIterator<Item = (&Position, Hands)> {
        let entries = match self.history.split_at_checked(checkpoint.length) {
            Some(([.., last], later)) if last.checkpoint == checkpoint => later,
            _ => &self.history,
        };
        entries.iter().filter_map(|entry| {
            let hands = match (&entry.played, entry.stage) {
                (Move::Round(hands), _) => *hands,
                (Move::Reveal(secret), RoundStage::Answered(_, rival)) => Hands {
                    owner: secret.balls,
                    rival,
                },
                _ => return None,
            };
            Some((&entry.position, hands))
        })
    }

    fn successor(&self, played: &Move) -> Result<(Position, RoundStage), MoveError> {
        let position = &self.position;
        let after = |sum| {
            (
                position.after_round(&self.board, sum).0,
                RoundStage::NotStarted,
            )
        };
        match (self.stage, played) {
            (_, &Move::Start(place)) if position.is_placing() => {
                let allowed = place.ring == 0 && self.board.has(place);
                let next = allowed.then(|| (position.after_placing(place), RoundStage::NotStarted));
                next.ok_or(MoveError::NotInOuterRing)
            }
            _ if position.is_placing() || position.winner().is_some() => {
                Err(self.unexpected_move())
            }
            (RoundStage::NotStarted, Move::Round(hands))
                if is_hand(hands.owner) && is_hand(hands.rival) =>
            {
                Ok(after(hands.sum()))
            }
            (RoundStage::NotStarted, &Move::Commit(commitment)) => {
                Ok((position.clone(), RoundStage::Committed(commitment)))
            }
            (RoundStage::Committed(commitment), &Move::Answer(balls)) if is_hand(balls) => {
                Ok((position.clone(), RoundStage::Answered(commitment, balls)))
            }
            (RoundStage::Answered(commitment, rival), Move::Reveal(secret)) => {
                let next = (secret.commitment() == commitment).then(|| after(secret.balls + rival));
                next.ok_or(MoveError::FalseCommitment)
            }
            _ => Err(self.unexpected_move()),
        }
    }

    /// The error for a move that does not fit this point of the game.
    fn unexpected_move(&self) -> MoveError {
        match self.stage {
            _ if self.position.winner().is_some() => MoveError::GameOver,
            _ if self.position.is_placing() => MoveError::ExpectedPlace,
            RoundStage::NotStarted => MoveError::ExpectedRound,
            RoundStage::Committed(_) => MoveError::ExpectedAnswer,
            RoundStage::Answered(..) => MoveError::ExpectedReveal,
        }
    }
}
