//! Moves as text, alone and in a game.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};

use super::error::MoveError;
use super::parts::{find_point, square};
use crate::morris::rules::{Board, Game, Illegal, Move};
use crate::text::echo;
use crate::text::words::whole;

impl Move {
    /// Reads a move on `board`, legal or not.
    pub fn parse(token: &str, board: &Board) -> Result<Self, Illegal> {
        let slide = (terminated(square, opt(char('-'))), square).map(|(from, to)| (Some(from), to));
        let step = alt((slide, square.map(|to| (None, to))));
        let capture = preceded(one_of("xX"), square);
        let (step, victim) = whole(token, (opt(step), opt(capture))).ok_or(Illegal::Unreadable)?;
        let find = |square| find_point(board, square);
        let step = match step {
            Some((Some(from), to)) => Self::slide(find(from)?, find(to)?),
            Some((None, to)) => Self::place(find(to)?),
            None => return Ok(Self::capture(find(victim.ok_or(Illegal::Unreadable)?)?)),
        };
        victim.map_or(Ok(step), |victim| Ok(step.taking(find(victim)?)))
    }

    /// The move as it is written on `board`, such as `d2-d3xg7`.
    pub fn text(self, board: &Board) -> String {
        let mut text = String::with_capacity("d2-d3xg7".len());
        if let Some(from) = self.from() {
            text.extend(board.letters(from));
            text.push('-');
        }
        if let Some(to) = self.to() {
            text.extend(board.letters(to));
        }
        if let Some(taken) = self.taken() {
            text.push('x');
            text.extend(board.letters(taken));
        }
        text
    }
}

impl Game {
    /// A move as it is written in this game.
    pub fn text_of(&self, played: Move) -> String {
        played.text(self.position().variant.board)
    }

    /// The moves played, as text.
    pub fn tokens(&self) -> Vec<String> {
        self.history()
            .iter()
            .map(|&(_, played)| self.text_of(played))
            .collect()
    }

    /// The legal moves as text, in byte order; none once the game is over.
    pub fn legal_tokens(&self) -> Vec<String> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        let mut moves: Vec<_> = self
            .position()
            .legal_moves()
            .iter()
            .map(|&legal| self.text_of(legal))
            .collect();
        moves.sort_unstable();
        moves
    }

    /// Reads a legal move, or the first half of one whose capture is to follow.
    pub fn parse_move(&self, token: &str) -> Result<Move, MoveError> {
        Move::parse(token, self.position().variant.board)
            .and_then(|played| self.position().check(played).map(|()| played))
            .map_err(|cause| MoveError {
                token: echo(token),
                cause,
            })
    }

    /// Reads a legal move that finishes the turn.
    pub fn parse_turn(&self, token: &str) -> Result<Move, MoveError> {
        let played = self.parse_move(token)?;
        if self.position().after(played).owes_capture {
            return Err(MoveError {
                token: echo(token),
                cause: Illegal::HalfTurn,
            });
        }
        Ok(played)
    }

    /// Plays a move if it is legal.
    pub fn play(&mut self, played: Move) -> Result<(), MoveError> {
        self.position().check(played).map_err(|cause| MoveError {
            token: self.text_of(played),
            cause,
        })?;
        self.push(played);
        Ok(())
    }

    /// Plays a move or half of one. A draw by repetition or by count does not stop it.
    pub fn play_token(&mut self, token: &str) -> Result<(), MoveError> {
        self.parse_move(token).map(|played| self.push(played))
    }
}
