//! SHIM: the old interface, until its callers have moved.
#![allow(dead_code)]

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use super::RoundAnalysis as Lesson;
use super::{Error, Game, Hands, Move, MoveError, PlayerError, Review, Secret, Solution};
use super::{SolutionCache, StateView, player};

impl Game {
    pub(crate) fn fen(&self) -> String {
        self.position().to_string()
    }
    pub(crate) fn start_fen(&self) -> String {
        self.start_position().to_string()
    }
    pub(crate) fn tokens(&self) -> Vec<String> {
        self.moves().map(Move::to_string).collect()
    }
    pub(crate) fn last_token(&self) -> Option<String> {
        self.moves().next_back().map(Move::to_string)
    }
    pub(crate) fn legal_tokens(&self) -> Vec<String> {
        let mut moves: Vec<String> = self.legal_moves().iter().map(Move::to_string).collect();
        moves.sort_unstable();
        moves
    }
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
}

impl Error {
    pub(crate) fn is_false_seal(&self) -> bool {
        matches!(
            self,
            Self::Move {
                cause: MoveError::FalseCommitment,
                ..
            }
        )
    }
}

#[derive(Clone, Debug)]
pub enum Note {
    Lesson(Box<Lesson>),
    Uncertified { gap: f64 },
}

pub struct Choice {
    pub token: String,
    pub centipoints: i32,
}

pub struct Player {
    pub reader: player::Player,
    cache: SolutionCache,
    notes: Vec<Note>,
}

#[allow(clippy::needless_pass_by_value)]
fn old(error: PlayerError) -> Error {
    Error::Player(error.to_string())
}

impl Player {
    pub fn new(tables: Option<PathBuf>) -> Self {
        Self {
            reader: player::Player::new(rand::random()),
            cache: SolutionCache::new(tables),
            notes: Vec::new(),
        }
    }
    pub fn set_tables(&mut self, tables: Option<PathBuf>) {
        self.cache.set_folder(tables);
    }
    pub fn set_seed(&mut self, seed: u64) {
        self.reader.set_seed(seed);
    }
    pub fn prepare(&mut self, game: &Game) -> Result<(), Error> {
        self.cache.get(game).map(drop)
    }
    pub fn choose(&mut self, game: &Game) -> Result<Choice, Error> {
        self.go(game, None)
    }
    pub fn choose_for(&mut self, game: &Game, seat: usize) -> Result<Choice, Error> {
        self.go(game, Some(seat))
    }
    fn go(&mut self, game: &Game, seat: Option<usize>) -> Result<Choice, Error> {
        player::Player::check_turn(game, seat).map_err(old)?;
        let choice = self
            .reader
            .choose(game, &self.cache.get(game)?, seat)
            .map_err(old)?;
        self.notes
            .extend(choice.round.map(|round| Note::Lesson(Box::new(round))));
        self.disclosed(game)?;
        Ok(Choice {
            token: choice.played.to_string(),
            centipoints: choice.centipoints,
        })
    }
    pub fn reveal(&self, seat: Option<usize>) -> Result<Secret, Error> {
        self.reader.reveal(seat).map_err(old)
    }
    pub fn reveal_and_play(
        &mut self,
        game: &mut Game,
        seat: Option<usize>,
        other: u8,
    ) -> Result<(Secret, Hands), Error> {
        self.reader.reveal_and_play(game, seat, other).map_err(old)
    }
    pub fn values(&mut self, game: &Game) -> Result<Vec<f64>, Error> {
        self.disclosed(game)?.values(game)
    }
    pub fn strategy(&mut self, game: &Game, seat: usize) -> Result<[f64; 4], Error> {
        game.check_has_hand(seat)?;
        self.disclosed(game)?.mixed_strategy(game, seat)
    }
    pub fn lesson(&mut self, game: &Game, seat: usize) -> Result<Lesson, Error> {
        game.check_has_hand(seat)?;
        Lesson::new(game, &*self.cache.get(game)?, seat)
    }
    pub fn review(&mut self, game: &Game) -> Result<Review, Error> {
        Ok(Review::new(game, &*self.cache.get(game)?))
    }
    pub fn state(&mut self, game: &Game) -> StateView {
        let solution = StateView::needs_solution(game).then(|| self.disclosed(game).ok());
        StateView::new(game, solution.flatten().as_deref())
    }
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }
    fn disclosed(&mut self, game: &Game) -> Result<Arc<Solution>, Error> {
        let solution = self.cache.get(game)?;
        if !solution.is_certified() {
            self.notes.push(Note::Uncertified {
                gap: solution.gap(),
            });
        }
        Ok(solution)
    }
}

impl std::ops::Deref for super::Action {
    type Target = str;
    fn deref(&self) -> &str {
        self.to_string().leak()
    }
}
