//! The public items at the crate's root: either game with its moves as text, and the protocol.

use crate::any::{self, Rules};

/// A game of Morris or Morra-board: a start position and the moves played since.
///
/// Moves and positions are text, as in the protocol, and seats count from 1: White is seat 1.
/// The draw rules are the engine's defaults, and Morra is played on the built-in board.
///
/// ```
/// use moriarty::{Game, Outcome};
///
/// let mut game = Game::new("three")?;
/// game.play("a1 a2 b1 b2")?;
/// assert_eq!(game.legal_moves(), ["a3", "b3", "c1", "c2", "c3"]);
/// game.play("c1")?;
/// assert_eq!(game.outcome(), Some(Outcome::Win(1)));
/// # Ok::<(), moriarty::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game(any::Game);

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The winner's seat, from 1.
    Win(usize),
    /// By repetition, by a count of moves, or by a full board.
    Draw,
}

/// A refused variant, position or move. Its message names the token and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(any::Error);

impl Game {
    /// The start of a variant, such as `nine`, `six-nofly`, or `morra` for two players.
    ///
    /// # Errors
    ///
    /// If there is no such variant.
    pub fn new(variant: &str) -> Result<Self, Error> {
        let rules = Rules {
            variant: variant.parse().map_err(Error)?,
            ..Rules::default()
        };
        any::Game::new(&rules).map(Self).map_err(Error)
    }

    /// A game from a position. One that names no variant is of nine men's Morris.
    ///
    /// ```
    /// let game = moriarty::Game::from_fen("morra a1,-,- 1 ccw 0")?;
    /// assert_eq!((game.players(), game.turn()), (3, 2));
    /// # Ok::<(), moriarty::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no position, or one that the rules refuse.
    pub fn from_fen(fen: &str) -> Result<Self, Error> {
        any::Game::from_fen(&Rules::default(), fen)
            .map(Self)
            .map_err(Error)
    }

    /// Plays one move, or several with spaces between them. Play may go on after a draw by
    /// repetition or by count.
    ///
    /// ```
    /// let mut game = moriarty::Game::new("nine")?;
    /// let refusal = game.play("d2 d2").unwrap_err();
    /// assert!(refusal.to_string().contains("d2"));
    /// assert!(game.moves().is_empty());
    /// # Ok::<(), moriarty::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If any of the moves is not legal. None of them is then played.
    pub fn play(&mut self, moves: &str) -> Result<(), Error> {
        self.0.play_all(moves).map_err(Error)
    }

    /// Takes back the last of [`moves`](Self::moves), if there is one, and returns it.
    ///
    /// ```
    /// let mut game = moriarty::Game::new("nine")?;
    /// game.play("D2")?;
    /// assert_eq!(game.undo().as_deref(), Some("d2"));
    /// assert_eq!(game.undo(), None);
    /// # Ok::<(), moriarty::Error>(())
    /// ```
    pub fn undo(&mut self) -> Option<String> {
        let last = self.0.last_token();
        self.0.undo();
        last
    }

    /// The legal moves in byte order, as `query moves` lists them.
    #[must_use]
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_tokens()
    }

    /// The moves played. A Morris turn is one move, and so is each step of a Morra round.
    #[must_use]
    pub fn moves(&self) -> Vec<String> {
        self.0.tokens()
    }

    /// The current position. During a Morra round in three steps, it is the one at the round's start.
    #[must_use]
    pub fn fen(&self) -> String {
        self.0.fen()
    }

    /// The number of seats.
    #[must_use]
    pub fn players(&self) -> usize {
        self.0.seats()
    }

    /// The seat that gives the next move.
    #[must_use]
    pub fn turn(&self) -> usize {
        self.0.turn() + 1
    }

    /// `None` while the game goes on.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        let winner = self.0.outcome()?.winner;
        Some(winner.map_or(Outcome::Draw, |seat| Outcome::Win(seat + 1)))
    }
}

/// Runs an engine that reads protocol commands from `input` and answers on `output`, until `quit`
/// or the end of input. Any number may run at once.
///
/// `input` is read on a thread of its own, so that `stop` is seen during a search. Nothing is read
/// after `quit`. If `output` fails, that thread ends when its last read returns.
///
/// ```
/// let script = "position startpos moves a1 a7 d1 d7\ngo depth 6\n";
/// let mut output = Vec::new();
/// moriarty::serve(script.as_bytes(), &mut output)?;
/// assert!(String::from_utf8_lossy(&output).contains("bestmove g1"));
/// # std::io::Result::Ok(())
/// ```
///
/// # Errors
///
/// If either stream fails, or the system has no thread or memory for an engine. A refused command
/// is no error: it is answered with `info string error: ...`, and the engine goes on.
#[cfg(feature = "protocol")]
pub fn serve(
    input: impl std::io::Read + Send + 'static,
    output: impl std::io::Write,
) -> std::io::Result<()> {
    use crate::protocol::{self, SessionOptions};

    protocol::run(input, output, SessionOptions::default()).map(drop)
}
