//! A game: a start position, the moves since, and the draws that depend on that history.

use std::collections::{HashMap, HashSet};

use super::general::State;
use super::moves::{Move, MoveError};
use super::outcome::{DrawRules, Outcome, Reason};
use super::position::Position;
use super::variant::Variant;

/// Seven removals from twelve men can come in four million orders, and a variant file can ask for more.
const MAX_LISTED_MOVES: usize = 1_000_000;

/// A start position and the moves played since.
///
/// ```
/// use moriarty::morris::{Color, Game, Reason};
///
/// let mut game = Game::new("three".parse()?);
/// for text in ["a1", "a2", "b1", "b2", "c1"] {
///     game.play(game.position().parse_move(text)?)?;
/// }
/// let outcome = game.outcome().unwrap();
/// assert_eq!((outcome.winner, outcome.reason), (Some(Color::White), Reason::FirstMill));
///
/// game.undo();
/// assert_eq!(game.legal_moves().len(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    /// Each turn with the position that it was played in. A turn that came in parts is joined.
    history: Vec<(Position, Move)>,
    draw_rules: DrawRules,
}

impl Game {
    /// A game from the empty board, under the usual draw rules.
    #[must_use]
    pub fn new(variant: Variant) -> Self {
        Self::from_position(Position::start(variant), DrawRules::USUAL)
    }

    /// A game from any position.
    #[must_use]
    pub fn from_position(start: Position, draw_rules: DrawRules) -> Self {
        Self {
            position: start,
            history: Vec::new(),
            draw_rules,
        }
    }

    /// The position before the first move.
    #[must_use]
    pub fn start_position(&self) -> &Position {
        self.history
            .first()
            .map_or(&self.position, |(start, _)| start)
    }

    /// The current position.
    #[must_use]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The rules that draw this game by counting.
    #[must_use]
    pub fn draw_rules(&self) -> DrawRules {
        self.draw_rules
    }

    /// Changes those rules, which may be done in mid-game.
    pub fn set_draw_rules(&mut self, draw_rules: DrawRules) {
        self.draw_rules = draw_rules;
    }

    /// The moves played. A turn is one move, even if its removals were played one by one.
    #[must_use]
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator {
        self.history.iter().map(|&(_, played)| played)
    }

    /// The moves played, each with the position that it was played in.
    pub(crate) fn history(&self) -> &[(Position, Move)] {
        &self.history
    }

    /// The position's [legal moves](Position::legal_moves), or none once the game is over.
    #[must_use]
    pub fn legal_moves(&self) -> Vec<Move> {
        match self.outcome() {
            None => self.position.legal_moves(),
            Some(_) => Vec::new(),
        }
    }

    /// [`Self::legal_moves`], unless they are too many to list. Then it gives the single actions
    /// that they start with.
    pub(crate) fn listed_moves(&self) -> Vec<Move> {
        if self.draw_by_counting().is_some() {
            return Vec::new();
        }
        let moves = self.position.first_legal_moves(MAX_LISTED_MOVES + 1);
        if moves.len() > MAX_LISTED_MOVES {
            self.position.legal_actions()
        } else {
            moves
        }
    }

    /// Plays a turn, or a part of one. Play may go on after a draw by repetition or by count.
    ///
    /// # Errors
    ///
    /// If the move is not legal. The game is then unchanged.
    pub fn play(&mut self, played: Move) -> Result<(), MoveError> {
        let checked = self.position.check(played);
        let state = checked.map_err(|cause| self.position.move_error(played, cause))?;
        self.record(played, state);
        Ok(())
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn play_unchecked(&mut self, played: Move) {
        self.record(played, self.position.after(played).state);
    }

    #[inline]
    fn record(&mut self, played: Move, state: State) {
        let is_mid_turn = self.is_mid_turn();
        match self.history.last_mut() {
            Some((_, turn)) if is_mid_turn => *turn = played.actions().fold(*turn, Move::then),
            _ => self.history.push((self.position.clone(), played)),
        }
        self.position.advance(played, state);
    }

    /// Whether the last of [`Self::moves`] still lacks a removal.
    pub(crate) fn is_mid_turn(&self) -> bool {
        let last = self.history.last();
        last.is_some_and(|(before, _)| self.position.state.continues_turn_of(before.turn()))
    }

    /// Takes back the last turn, or as much of it as was played, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let (before, played) = self.history.pop()?;
        self.position = before;
        Some(played)
    }

    /// How the game has ended, judged on the current position only, or `None` while it goes on.
    #[must_use]
    pub fn outcome(&self) -> Option<Outcome> {
        let draw = |reason| Outcome {
            winner: None,
            reason,
        };
        self.position
            .outcome()
            .or_else(|| self.draw_by_counting().map(draw))
    }

    fn draw_by_counting(&self) -> Option<Reason> {
        let Position { state, clock, .. } = &self.position;
        let earlier_times = self.draw_rules.repetitions.checked_sub(1);
        if state.owes_removal() {
            None
        } else if earlier_times
            .is_some_and(|times| self.occurrences(state).nth(times as usize).is_some())
        {
            Some(Reason::Repetition)
        } else {
            let in_force = self.draw_rules.in_force(self.position.rules(), state);
            in_force
                .clock_has_run_out(*clock)
                .then_some(Reason::PlyLimit)
        }
    }

    /// The times that the game has had this state, from the present backwards.
    pub(in crate::morris) fn occurrences(&self, state: &State) -> impl Iterator<Item = &Position> {
        self.repeatable_positions()
            .filter(move |seen| seen.state == *state)
    }

    /// The states that would draw the game by repetition if they came once more.
    pub(in crate::morris) fn drawing_repetitions(&self) -> HashSet<State> {
        let mut times_seen = HashMap::new();
        for seen in self.repeatable_positions() {
            *times_seen.entry(seen.state).or_insert(0) += 1;
        }
        let limit = self.draw_rules.repetitions;
        times_seen.retain(|_, times| limit != 0 && *times + 1 >= limit);
        times_seen.into_keys().collect()
    }

    /// The positions since the last placement or removal, from the present backwards.
    pub(in crate::morris) fn repeatable_positions(&self) -> impl Iterator<Item = &Position> {
        let earlier = self
            .history
            .iter()
            .rev()
            .take_while(|(_, played)| !played.is_zeroing());
        std::iter::once(&self.position).chain(earlier.map(|(before, _)| before))
    }
}
