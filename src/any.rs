//! A game and a move of either kind, as enums, for the clients that serve both games.
//!
//! The second `impl Game` takes and gives text, and is for the edges of the program.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::morris::tablebase::PlyLimit;
use crate::text::echo;
use crate::{morra, morris};

const MORRA: &str = "morra";

/// A player, counted from 0. In Morris, White is 0.
pub type Seat = usize;

/// Why a variant, a position or a move was refused. Each message names the token and the cause.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown variant '{}'", echo(.0))]
    UnknownVariant(String),
    #[error("that is a move of the other game")]
    OtherGame,
    #[error(transparent)]
    MorrisVariant(#[from] morris::VariantError),
    #[error(transparent)]
    MorrisPosition(#[from] morris::PositionError),
    #[error(transparent)]
    MorrisMove(#[from] morris::MoveError),
    #[error(transparent)]
    Morra(#[from] morra::Error),
}

/// A variant of Morris, or Morra-board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Variant {
    Morris(morris::Variant),
    Morra,
}

impl Variant {
    /// The variants to list: the built-in ones of Morris, Morra-board, and then a variant file's.
    pub fn listed(variants: &morris::Variants) -> impl Iterator<Item = Self> {
        let morris = |is_built_in| {
            let wanted = variants
                .iter()
                .filter(move |variant| variant.is_built_in() == is_built_in);
            wanted.cloned().map(Self::Morris)
        };
        morris(true).chain([Self::Morra]).chain(morris(false))
    }

    /// The variant with this name, which may be one of a variant file's.
    pub fn named(name: &str, variants: &morris::Variants) -> Result<Self, Error> {
        if name.eq_ignore_ascii_case(MORRA) {
            return Ok(Self::Morra);
        }
        match variants.get(name) {
            Err(error) if error.is_unknown() => Err(Error::UnknownVariant(name.into())),
            found => Ok(Self::Morris(found?)),
        }
    }

    /// The name for people.
    pub fn title(&self) -> &str {
        match self {
            Self::Morris(variant) => variant.title(),
            Self::Morra => "Morra-board",
        }
    }

    /// A sentence or two that tell it from the others.
    pub fn description(&self) -> String {
        match self {
            Self::Morris(variant) => variant.description(),
            Self::Morra => "Piet Hein's race to the centre for two to four players, in which two of them show their hands at once.".into(),
        }
    }
}

impl Default for Variant {
    fn default() -> Self {
        Self::Morris(morris::Variant::default())
    }
}

/// Parses the name of a built-in variant.
impl FromStr for Variant {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name, &morris::Variants::default())
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Morris(variant) => variant.fmt(f),
            Self::Morra => f.write_str(MORRA),
        }
    }
}

/// All that a game is set up from. Each game takes the fields that concern it.
#[derive(Clone, Debug)]
pub struct Rules {
    pub variant: Variant,
    /// The Morris variants that a position or a record may name.
    pub variants: morris::Variants,
    pub draws: morris::DrawRules,
    pub board: Arc<morra::Board>,
    pub players: usize,
    pub direction: morra::Direction,
    pub max_rounds: u32,
}

impl Rules {
    /// The greatest `draws.plies` that an option, a flag or a tag may set.
    pub const MAX_DRAW_PLIES: u32 = PlyLimit::GREATEST;
    /// The greatest `draws.repetitions` that they may set.
    pub const MAX_DRAW_REPETITIONS: u32 = 100;
    /// The greatest `max_rounds` that they may set.
    pub const MAX_ROUND_LIMIT: u32 = 1_000_000;

    /// The variant with this name: the current one, a built-in one or one of the variant file's.
    pub fn variant_named(&self, name: &str) -> Result<Variant, Error> {
        match &self.variant {
            Variant::Morris(current) if current.name().eq_ignore_ascii_case(name) => {
                Ok(self.variant.clone())
            }
            _ => Variant::named(name, &self.variants),
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            variant: Variant::default(),
            variants: morris::Variants::default(),
            draws: morris::DrawRules::default(),
            board: morra::Board::built_in(),
            players: 2,
            direction: morra::Direction::Clockwise,
            max_rounds: morra::Game::DEFAULT_MAX_ROUNDS,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The winner, or `None` in a draw.
    pub winner: Option<Seat>,
    pub reason: Reason,
}

/// The rule that ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Morris(morris::Reason),
    Morra(morra::Outcome),
}

impl Reason {
    /// Its word in `query state`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Morris(reason) => reason.name(),
            Self::Morra(outcome) => outcome.reason(),
        }
    }
}

impl From<morris::Outcome> for Outcome {
    fn from(morris::Outcome { winner, reason }: morris::Outcome) -> Self {
        Self {
            winner: winner.map(|color| color as Seat),
            reason: Reason::Morris(reason),
        }
    }
}

impl From<morra::Outcome> for Outcome {
    fn from(outcome: morra::Outcome) -> Self {
        let winner = match outcome {
            morra::Outcome::Win(seat) => Some(seat),
            morra::Outcome::Draw => None,
        };
        let reason = Reason::Morra(outcome);
        Self { winner, reason }
    }
}

/// A move of either game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Morris(morris::Move),
    Morra(morra::Move),
}

/// A start position and the moves played since, in either game.
#[derive(Clone, Debug)]
pub enum Game {
    Morris(morris::Game),
    Morra(morra::Game),
}

impl Game {
    /// A game at its usual start.
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        Ok(match &rules.variant {
            Variant::Morris(variant) => {
                Self::morris(morris::Position::start(variant.clone()), rules)
            }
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
            .and_then(|word| rules.variant_named(word).ok());
        Ok(match named.as_ref().unwrap_or(&rules.variant) {
            Variant::Morris(variant) => Self::morris(
                morris::Position::parse(fen, variant, &rules.variants)?,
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

    /// Copies the rules that draw a game by counting. They may change in mid-game.
    pub fn set_draw_rules(&mut self, rules: &Rules) {
        match self {
            Self::Morris(game) => game.set_draw_rules(rules.draws),
            Self::Morra(game) => game.set_max_rounds(rules.max_rounds),
        }
    }

    /// The rules that set up a game like this one.
    #[cfg(feature = "bindings")]
    pub fn rules(&self) -> Rules {
        let mut rules = Rules {
            variant: self.variant(),
            ..Rules::default()
        };
        match self {
            Self::Morris(game) => rules.draws = game.draw_rules(),
            Self::Morra(game) => {
                (rules.board, rules.max_rounds) = (game.board().clone(), game.max_rounds());
                (rules.players, rules.direction) = (game.players(), game.direction());
            }
        }
        rules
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

    /// What people call a seat.
    pub fn seat_name(&self, seat: Seat) -> String {
        match self {
            Self::Morris(_) => morris::Color::BOTH[seat].to_string(),
            Self::Morra(_) => format!("Seat {}", seat + 1),
        }
    }

    /// The seat that gives the next move.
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

    /// Whether the game began where [`Self::new`] begins one.
    pub fn has_usual_start(&self) -> bool {
        match self {
            Self::Morris(game) => {
                *game.start_position()
                    == morris::Position::start(game.start_position().variant().clone())
            }
            Self::Morra(game) => game.has_usual_start(),
        }
    }

    /// Whether the side to move in Morris must remove a man next.
    pub fn owes_capture(&self) -> bool {
        matches!(self, Self::Morris(game) if game.position().owes_capture())
    }

    /// Whether the last of [`Self::moves`] is a Morris turn that still lacks a removal.
    pub fn is_mid_turn(&self) -> bool {
        matches!(self, Self::Morris(game) if game.is_mid_turn())
    }

    /// Whether a Morra round in three steps has begun and not yet ended.
    pub fn is_in_a_round(&self) -> bool {
        matches!(self, Self::Morra(game) if game.is_in_a_round())
    }

    /// The moves played. A Morris turn is one move, however it was sent, and so is each step of a Morra round.
    pub fn moves(&self) -> Vec<Move> {
        match self {
            Self::Morris(game) => game.moves().map(Move::Morris).collect(),
            Self::Morra(game) => game.moves().cloned().map(Move::Morra).collect(),
        }
    }

    /// The last of [`Self::moves`].
    pub fn last_move(&self) -> Option<Move> {
        match self {
            Self::Morris(game) => game.moves().next_back().map(Move::Morris),
            Self::Morra(game) => game.moves().next_back().cloned().map(Move::Morra),
        }
    }

    /// The number of [`Self::moves`].
    pub fn length(&self) -> usize {
        match self {
            Self::Morris(game) => game.moves().len(),
            Self::Morra(game) => game.length(),
        }
    }

    /// The legal moves that can be listed, and none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        match self {
            Self::Morris(game) => game.listed_moves().into_iter().map(Move::Morris).collect(),
            Self::Morra(game) => game.legal_moves().into_iter().map(Move::Morra).collect(),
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

    /// Takes back the last of [`Self::moves`], if there is one.
    pub fn undo(&mut self) {
        match self {
            Self::Morris(game) => _ = game.undo(),
            Self::Morra(game) => _ = game.undo(),
        }
    }
}

/// The game as text.
impl Game {
    /// Reads a move in this game's notation.
    pub fn parse_move(&self, token: &str) -> Result<Move, Error> {
        Ok(match self {
            Self::Morris(game) => Move::Morris(game.position().parse_move(token)?),
            Self::Morra(game) => Move::Morra(game.parse_move(token)?),
        })
    }

    /// Writes one of this game's moves in its notation.
    pub fn format_move(&self, played: &Move) -> String {
        match (self, played) {
            (Self::Morris(game), Move::Morris(played)) => game.position().format_move(*played),
            (Self::Morra(_), Move::Morris(played)) => format!("{played:?}"),
            (_, Move::Morra(played)) => played.to_string(),
        }
    }

    /// Reads and plays a move. A refused one changes nothing, and the error quotes it as it was given.
    pub fn play_token(&mut self, token: &str) -> Result<(), Error> {
        match self {
            Self::Morris(game) => game.play_token(token)?,
            Self::Morra(game) => game.play_token(token)?,
        }
        Ok(())
    }

    /// Plays the words of `tokens`, all or none.
    pub fn play_all(&mut self, tokens: &str) -> Result<(), Error> {
        // A removal joins the turn that it belongs to, so that turn is undone too and played again.
        let unfinished_turn = self.last_move().filter(|_| self.is_mid_turn());
        let whole_moves = self.length() - usize::from(unfinished_turn.is_some());
        let played = tokens
            .split_whitespace()
            .try_for_each(|token| self.play_token(token));
        if played.is_err() {
            while self.length() > whole_moves {
                self.undo();
            }
            unfinished_turn
                .into_iter()
                .try_for_each(|turn| self.play(turn))?;
        }
        played
    }

    /// [`Self::moves`] as text.
    pub fn tokens(&self) -> Vec<String> {
        self.moves()
            .iter()
            .map(|played| self.format_move(played))
            .collect()
    }

    /// [`Self::last_move`] as text.
    pub fn last_token(&self) -> Option<String> {
        self.last_move().map(|played| self.format_move(&played))
    }

    /// [`Self::legal_moves`] as text, in byte order.
    pub fn legal_tokens(&self) -> Vec<String> {
        let mut tokens: Vec<_> = self
            .legal_moves()
            .iter()
            .map(|legal| self.format_move(legal))
            .collect();
        tokens.sort_unstable();
        tokens
    }

    /// The current position. During a Morra round in three steps, it is the one at the round's start.
    pub fn fen(&self) -> String {
        match self {
            Self::Morris(game) => game.position().to_string(),
            Self::Morra(game) => game.position().to_string(),
        }
    }

    /// The position before the first of [`Self::moves`].
    pub fn start_fen(&self) -> String {
        match self {
            Self::Morris(game) => game.start_position().to_string(),
            Self::Morra(game) => game.start_position().to_string(),
        }
    }

    /// The board alone, with the last move in square brackets.
    pub fn diagram(&self) -> Vec<String> {
        match self {
            Self::Morris(game) => game.position().diagram(game.moves().next_back()),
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
