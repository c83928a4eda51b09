//! Reading moves, and a game's moves as text.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use crate::morris::rules::{
    Board, Coordinates, Game, Move, MoveError, MoveErrorKind, Point, Position,
};
use crate::text::echo;
use crate::text::words::whole;

impl Move {
    /// Reads a move on `board`, legal or not.
    pub(crate) fn parse(token: &str, board: &Board) -> Result<Self, MoveErrorKind> {
        let point = Coordinates::parse;
        let slide = (terminated(point, opt(char('-'))), point).map(|(from, to)| (Some(from), to));
        let step = alt((slide, point.map(|to| (None, to))));
        let removals = many0(preceded(one_of("xX"), point));
        let pass = value((None, Vec::new()), tag_no_case("pass"));
        let parsed = whole(token, alt((pass, (opt(step), removals)))).filter(|_| !token.is_empty());
        let (step, removals) = parsed.ok_or(MoveErrorKind::Unreadable)?;

        let find = |at: Coordinates| {
            board
                .point_at(at)
                .ok_or_else(|| MoveErrorKind::NoSuchPoint(at.to_string()))
        };
        let step = match step {
            Some((Some(from), to)) => Self::slide(find(from)?, find(to)?),
            Some((None, to)) => Self::place(find(to)?),
            None => Self::PASS,
        };
        let take =
            |played: Self, man: Point| played.try_taking(man).ok_or(MoveErrorKind::TooManyRemovals);
        removals
            .into_iter()
            .try_fold(step, |played, man| take(played, find(man)?))
    }
}

impl Position {
    /// Reads a legal turn, or the start of one whose removals are to follow. Either case will do,
    /// and a slide needs no hyphen.
    ///
    /// # Errors
    ///
    /// If the text is no move, or not a legal one.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let played = Move::parse(text, self.variant.board());
        let legal = played.and_then(|played| self.check(played).map(|_| played));
        legal.map_err(|cause| refusal(text, cause))
    }

    /// Reads a list of moves to choose among. A placement or a slide starts a whole turn, whose
    /// removals may be words of their own. Removals alone stand for every turn that starts with them.
    pub(crate) fn parse_alternatives(&self, text: &str) -> Result<Vec<Move>, MoveError> {
        let is_removal = |word: &&str| word.starts_with(['x', 'X']);
        let mut words = text.split_whitespace().peekable();
        let mut moves = Vec::new();
        while let Some(first) = words.next() {
            moves.push(if is_removal(&first) {
                self.parse_move(first)?
            } else {
                let mut turn = first.to_owned();
                turn.extend(std::iter::from_fn(|| words.next_if(is_removal)));
                self.parse_turn(&turn)?
            });
        }
        Ok(moves)
    }

    /// Reads a legal move that finishes the turn.
    pub(crate) fn parse_turn(&self, text: &str) -> Result<Move, MoveError> {
        let played = self.parse_move(text)?;
        if !self.after(played).state.continues_turn_of(self.turn()) {
            return Ok(played);
        }
        let is_plain_mill = !played.is_capture() && !self.rules().intervention;
        let cause = if is_plain_mill {
            MoveErrorKind::MillWithoutRemoval
        } else {
            MoveErrorKind::TooFewRemovals
        };
        Err(refusal(text, cause))
    }
}

fn refusal(text: &str, cause: MoveErrorKind) -> MoveError {
    let token = echo(text);
    MoveError { token, cause }
}

impl Game {
    /// The moves played, as text.
    pub(crate) fn tokens(&self) -> Vec<String> {
        self.moves()
            .map(|played| self.position().format_move(played))
            .collect()
    }

    /// Reads and plays a turn or a part of one. An error quotes the text as it was given.
    pub(crate) fn play_token(&mut self, token: &str) -> Result<(), MoveError> {
        let played = Move::parse(token, self.position().variant.board())
            .map_err(|cause| refusal(token, cause))?;
        self.play(played)
            .map_err(|error| refusal(token, error.cause))
    }

    /// [`Self::listed_moves`] as text, in byte order.
    pub(crate) fn legal_tokens(&self) -> Vec<String> {
        let moves = self.listed_moves().into_iter();
        let mut tokens: Vec<_> = moves
            .map(|legal| self.position().format_move(legal))
            .collect();
        tokens.sort_unstable();
        tokens
    }
}
