//! A game of either kind.

use super::error::Error;
use super::outcome::{Outcome, Seat};
use super::variant::{Rules, Variant};
use crate::{morra, morris};

/// A start position and the tokens played since.
#[derive(Clone, Debug)]
pub enum Game {
    Morris(morris::Game),
    Morra(morra::Game),
}

/// A move of either game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Morris(morris::Move),
    Morra(morra::Move),
}

impl Game {
    /// Reads a move in this game's notation.
    pub fn parse_move(&self, token: &str) -> Result<Move, Error> {
        Ok(match self {
            Self::Morris(game) => Move::Morris(game.position().parse_move(token)?),
            Self::Morra(game) => Move::Morra(game.parse_move(token)?),
        })
    }

    /// Writes a move in this game's notation.
    pub fn format_move(&self, played: &Move) -> String {
        match (self, played) {
            (Self::Morris(game), Move::Morris(played)) => game.position().format_move(*played),
            (_, Move::Morra(played)) => played.to_string(),
            (Self::Morra(_), Move::Morris(played)) => format!("{played:?}"),
        }
    }

    /// Plays a move if it is legal. Play may go on after a draw by counting.
    pub fn play(&mut self, played: Move) -> Result<(), Error> {
        match (self, played) {
            (Self::Morris(game), Move::Morris(played)) => Ok(game.play(played)?),
            (Self::Morra(game), Move::Morra(played)) => Ok(game.play(played)?),
            _ => Err(Error::OtherGame),
        }
    }

    /// The legal moves that can be listed, and none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            _ if self.outcome().is_some() => Vec::new(),
            Self::Morris(game) => {
                let moves = game.position().legal_moves();
                moves.into_iter().map(Move::Morris).collect()
            }
            Self::Morra(game) => game.legal_moves().into_iter().map(Move::Morra).collect(),
        }
    }

    /// The moves played. A Morris turn is one move, however it was sent.
    pub fn moves(&self) -> Vec<Move> {
        match self {
            Self::Morris(game) => {
                let history = game.history().iter();
                history.map(|&(_, played)| Move::Morris(played)).collect()
            }
            Self::Morra(game) => game.moves().cloned().map(Move::Morra).collect(),
        }
    }

    /// The last of [`Self::moves`].
    pub fn last_move(&self) -> Option<Move> {
        match self {
            Self::Morris(game) => Some(Move::Morris(game.history().last()?.1)),
            Self::Morra(game) => game.moves().next_back().cloned().map(Move::Morra),
        }
    }

    /// A game at its usual start.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        Ok(match rules.variant.clone() {
            Variant::Morris(variant) => Self::morris(morris::Position::start(variant), rules),
            Variant::Morra => {
                let game = morra::Game::new(rules.board.clone(), rules.players, rules.direction)?;
                Self::morra(game, rules)
            }
        })
    }

    /// A game from a position. The variant that it names, if any, overrides that of `rules`.
    pub fn from_fen(rules: &Rules, fen: &str) -> Result<Self, Error> {
        let named = fen
            .split_whitespace()
            .next()
            .and_then(|word| word.parse().ok());
        Ok(match named.unwrap_or_else(|| rules.variant.clone()) {
            Variant::Morris(variant) => Self::morris(
                morris::Position::parse(fen, &variant, &morris::Variants::default())?,
                rules,
            ),
            Variant::Morra => Self::morra(morra::Game::from_fen(rules.board.clone(), fen)?, rules),
        })
    }

    /// A Morris game from a position that is already read.
    pub fn morris(start: morris::Position, rules: &Rules) -> Self {
        Self::Morris(morris::Game::from_position(start, rules.draws))
    }

    fn morra(mut game: morra::Game, rules: &Rules) -> Self {
        game.set_max_rounds(rules.max_rounds);
        Self::Morra(game)
    }

    /// Takes over the rules that draw a game by counting, which may change in mid-game.
    pub fn set_draw_rules(&mut self, rules: &Rules) {
        match self {
            Self::Morris(game) => game.set_draw_rules(rules.draws),
            Self::Morra(game) => game.set_max_rounds(rules.max_rounds),
        }
    }

    pub fn variant(&self) -> Variant {
        match self {
            Self::Morris(game) => Variant::Morris(game.position().variant().clone()),
            Self::Morra(_) => Variant::Morra,
        }
    }

    /// How many play.
    pub fn seats(&self) -> usize {
        match self {
            Self::Morris(_) => 2,
            Self::Morra(game) => game.players(),
        }
    }

    /// The seat that gives the next token.
    pub fn turn(&self) -> Seat {
        match self {
            Self::Morris(game) => game.position().turn() as Seat,
            Self::Morra(game) => game.turn(),
        }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Morris(game) => game.outcome().map(Outcome::from),
            Self::Morra(game) => game.outcome().map(Outcome::from),
        }
    }

    pub fn fen(&self) -> String {
        match self {
            Self::Morris(game) => game.position().to_string(),
            Self::Morra(game) => game.fen(),
        }
    }

    /// The position before the first of [`Self::tokens`].
    pub fn start_fen(&self) -> String {
        match self {
            Self::Morris(game) => game.start().to_string(),
            Self::Morra(game) => game.start_fen(),
        }
    }

    /// What was played, as the engine spells it. A mill and its capture are one move, however they
    /// were sent; each step of a sealed round is one.
    pub fn tokens(&self) -> Vec<String> {
        match self {
            Self::Morris(game) => game.tokens(),
            Self::Morra(game) => game.tokens(),
        }
    }

    /// The last of [`Self::tokens`].
    pub fn last_token(&self) -> Option<String> {
        match self {
            Self::Morris(game) => game
                .history()
                .last()
                .map(|&(_, played)| game.position().format_move(played)),
            Self::Morra(game) => game.last_token(),
        }
    }

    /// Whether the game began where [`Self::new`] begins one.
    pub fn has_usual_start(&self) -> bool {
        match self {
            Self::Morris(game) => {
                *game.start() == morris::Position::start(game.start().variant().clone())
            }
            Self::Morra(game) => game.has_usual_start(),
        }
    }

    /// Whether a mill was closed and its capture is still to come.
    pub fn owes_capture(&self) -> bool {
        matches!(self, Self::Morris(game) if game.position().owes_capture())
    }

    /// The number of [`Self::tokens`].
    pub fn length(&self) -> usize {
        match self {
            Self::Morris(game) => game.history().len(),
            Self::Morra(game) => game.length(),
        }
    }

    /// The legal tokens that can be listed, in byte order; none once the game is over.
    pub fn legal_tokens(&self) -> Vec<String> {
        match self {
            Self::Morris(game) => game.legal_tokens(),
            Self::Morra(game) => game.legal_tokens(),
        }
    }

    /// A refused token changes nothing. Play may go on after a draw by counting.
    pub fn play_token(&mut self, token: &str) -> Result<(), Error> {
        match self {
            Self::Morris(game) => game.play_token(token)?,
            Self::Morra(game) => game.play_token(token)?,
        }
        Ok(())
    }

    /// Plays the words of `tokens`, all or none.
    pub fn play_all(&mut self, tokens: &str) -> Result<(), Error> {
        let play = |game: &mut Self| {
            tokens
                .split_whitespace()
                .try_for_each(|t| game.play_token(t))
        };
        let length = self.length();
        // A capture is joined to the move before it, so undoing that takes back too much.
        let last_turn = match self {
            Self::Morris(game) => game.history().last().map(|&(_, played)| played),
            Self::Morra(_) => None,
        };
        play(self).inspect_err(|_| {
            while self.length() > length {
                self.undo();
            }
            if let (Self::Morris(game), Some(played)) = (&mut *self, last_turn) {
                game.undo();
                game.play_unchecked(played);
            }
        })
    }

    /// Takes back the last of [`Self::tokens`], if there is one.
    pub fn undo(&mut self) {
        match self {
            Self::Morris(game) => _ = game.undo(),
            Self::Morra(game) => game.undo(),
        }
    }

    /// What people call a seat.
    pub fn seat_name(&self, seat: Seat) -> String {
        match self {
            Self::Morris(_) => [morris::Color::White, morris::Color::Black][seat].to_string(),
            Self::Morra(_) => format!("Seat {}", seat + 1),
        }
    }

    /// The board alone, with the last move in square brackets.
    pub fn diagram(&self) -> Vec<String> {
        match self {
            Self::Morris(game) => {
                let last = game.history().last().map(|&(_, played)| played);
                game.position().diagram(last)
            }
            Self::Morra(game) => game.diagram(),
        }
    }

    /// The board and the position, for people.
    pub fn drawing(&self) -> Vec<String> {
        match self {
            Self::Morris(game) => game.position().drawing(),
            Self::Morra(game) => game.drawing(),
        }
    }
}
