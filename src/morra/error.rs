//! Why a position, a move or a request was refused.

use crate::text::echo;

/// Why a position, a move or a request was refused. Each message is safe to print on one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of a position is malformed, or describes an impossible position.
    #[error("bad position at '{}': {cause}", echo(.token))]
    #[non_exhaustive]
    Position {
        /// The part of the text that is wrong.
        token: String,
        /// What is wrong with it.
        cause: PositionError,
    },
    /// A move is malformed or illegal.
    #[error("illegal move '{}': {cause}", echo(.token))]
    #[non_exhaustive]
    Move {
        /// The move as text.
        token: String,
        /// What is wrong with it.
        cause: MoveError,
    },
    /// This text names no place.
    #[error("'{}' is not a place such as a1 or centre", echo(.0))]
    Place(String),
    /// This text names no direction.
    #[error("'{}' is not a direction: use cw or ccw", echo(.0))]
    Direction(String),
    /// The game cannot be played by this many.
    #[error("Morra-board is for 2 to 4 players, not {0}")]
    Players(usize),
    /// A hand cannot hold this many balls.
    #[error("a hand is 0 to 3 balls, not {0}")]
    Hand(u8),
    /// A nonce is empty, too long or has other characters than `0-9a-z`.
    #[error("a nonce is 1 to 64 of 0-9a-z")]
    Nonce,
    /// The request needs a game that is still going on.
    #[error("the game is over")]
    GameOver,
    /// The request is about a round, and the players are still choosing their places.
    #[error("no round is on until every piece has its starting place")]
    StillPlacing,
    /// The request is about starting places, and they have all been chosen.
    #[error("every piece has its starting place")]
    AlreadyPlaced,
    /// This seat is neither the owner nor the rival of the current round.
    #[error("seat {} has no hand in this round", .0.saturating_add(1))]
    NoHand(usize),
    /// A solution was asked about a game with another board, number of players or direction.
    #[error("the solution is for another board, number of players or direction")]
    OtherGame,
    /// The board can be played on, but has too many places to solve.
    #[error(
        "a board of {places} places is too large to solve for {players} players: \
         at most {limit} places would work"
    )]
    #[non_exhaustive]
    TooLarge {
        /// How many places the board has.
        places: usize,
        /// How many play.
        players: usize,
        /// The most places that can be solved for that number of players.
        limit: usize,
    },
}

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text is no move of any kind.
    #[error("expected a place, two hands, one hand, seal:HASH or open:N:NONCE")]
    Syntax,
    /// A piece is already on the centre.
    #[error("the game is over")]
    GameOver,
    /// Only a [`Move::Start`](super::Move::Start) can come next.
    #[error("expected a place in the outer ring, such as a1")]
    ExpectedPlace,
    /// Only a valid [`Move::Round`](super::Move::Round) or a [`Move::Commit`](super::Move::Commit) can come next.
    #[error("expected two hands of 0 to 3, such as 2+1, or seal: and 64 hex digits")]
    ExpectedRound,
    /// Only a valid [`Move::Answer`](super::Move::Answer) can come next.
    #[error("expected a hand of 0 to 3 in answer to the seal")]
    ExpectedAnswer,
    /// Only a [`Move::Reveal`](super::Move::Reveal) can come next.
    #[error("expected open:N:NONCE, with a nonce of 1 to 64 of 0-9a-z")]
    ExpectedReveal,
    /// The starting place is not in this board's outer ring.
    #[error("there is no such place in the outer ring")]
    NotInOuterRing,
    /// The revealed secret does not hash to the commitment.
    #[error("it does not match the seal")]
    FalseCommitment,
}

/// What is wrong with the text of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The text ends before the pieces.
    #[error("the pieces are missing")]
    MissingPieces,
    /// The text ends before the seat.
    #[error("the seat and the direction are missing")]
    MissingSeat,
    /// The text ends before the direction.
    #[error("the direction is missing")]
    MissingDirection,
    /// The text goes on after its last field.
    #[error("nothing follows the count of rounds")]
    ExtraField,
    /// The list of pieces is malformed.
    #[error("expected places, 'centre' or '-', joined by commas")]
    Pieces,
    /// There are too few pieces or too many.
    #[error("a game has 2 to 4 pieces")]
    PieceCount,
    /// The seat is not one of the players'.
    #[error("there is no such seat")]
    Seat,
    /// The count of rounds is malformed or too large.
    #[error("not a count of rounds under 2^32")]
    Rounds,
    /// A piece is off the board.
    #[error("there is no such place on this board")]
    OffBoard,
    /// A seat has chosen its place, or is to choose it, before an earlier seat.
    #[error("players choose their places in seat order")]
    PlacingOrder,
    /// A round has been played before every piece is placed.
    #[error("no round is played until every piece is placed")]
    RoundWhilePlacing,
    /// A piece has moved before every piece is placed.
    #[error("no piece leaves the outer ring until every piece is placed")]
    MovedWhilePlacing,
    /// Several pieces are on the centre.
    #[error("only one piece can reach the centre")]
    SeveralWinners,
}
