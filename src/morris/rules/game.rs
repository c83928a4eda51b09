//! A game: a start position, the moves since, and the draw rules that need that history.

use std::collections::{HashMap, HashSet};

use super::color::Color;
use super::generator::{Reason, Verdict};
use super::layout::Layout;
use super::moves::Move;
use super::position::Position;

/// The two rules that end a game as a draw by counting. 0 turns one off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRules {
    /// Plies with no placement and no capture.
    pub plies: u32,
    /// Occurrences of one position.
    pub repetitions: u32,
}

impl DrawRules {
    pub const USUAL: Self = Self {
        plies: 100,
        repetitions: 3,
    };

    #[inline]
    pub(in crate::morris) fn clock_has_run_out(self, clock: u32) -> bool {
        self.plies != 0 && clock >= self.plies
    }
}

impl Default for DrawRules {
    fn default() -> Self {
        Self::USUAL
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Nobody, in a draw.
    pub winner: Option<Color>,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    /// Each move with the position that it was played in. A split turn is joined once it is whole.
    history: Vec<(Position, Move)>,
    draw_rules: DrawRules,
}

impl Game {
    pub fn new(start: Position, draw_rules: DrawRules) -> Self {
        Self {
            position: start,
            history: Vec::new(),
            draw_rules,
        }
    }

    pub fn start(&self) -> &Position {
        self.history
            .first()
            .map_or(&self.position, |(start, _)| start)
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn draw_rules(&self) -> DrawRules {
        self.draw_rules
    }

    pub fn set_draw_rules(&mut self, draw_rules: DrawRules) {
        self.draw_rules = draw_rules;
    }

    /// The moves played, each with the position that it was played in.
    pub fn history(&self) -> &[(Position, Move)] {
        &self.history
    }

    /// Plays a move that is known to be legal.
    pub fn push(&mut self, played: Move) {
        match (self.history.last_mut(), played.to(), played.taken()) {
            (Some((_, first_half)), None, Some(victim)) => *first_half = first_half.taking(victim),
            _ => self.history.push((self.position, played)),
        }
        self.position = self.position.after(played);
    }

    /// Takes back the last turn, or as much of it as was played.
    pub fn undo(&mut self) -> Option<Move> {
        let (before, played) = self.history.pop()?;
        self.position = before;
        Some(played)
    }

    /// How the game has ended, judged on the current position only.
    pub fn outcome(&self) -> Option<Outcome> {
        let (verdict, reason) = self
            .position
            .ending()
            .or_else(|| Some((Verdict::Draw, self.draw_by_counting()?)))?;
        let winner = match verdict {
            Verdict::Win => Some(self.position.turn),
            Verdict::Draw => None,
            Verdict::Loss => Some(!self.position.turn),
        };
        Some(Outcome { winner, reason })
    }

    fn draw_by_counting(&self) -> Option<Reason> {
        let mut occurrences = self.occurrences(&self.position);
        let earlier_times = self.draw_rules.repetitions.checked_sub(1);
        if self.position.owes_capture {
            None
        } else if earlier_times.is_some_and(|times| occurrences.nth(times as usize).is_some()) {
            Some(Reason::Repetition)
        } else {
            self.draw_rules
                .clock_has_run_out(self.position.clock)
                .then_some(Reason::PlyLimit)
        }
    }

    /// The times that the game has had these men and this side to move, from the present backwards.
    pub(in crate::morris) fn occurrences(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = &Position> {
        self.repeatable_positions()
            .filter(|seen| (seen.layout, seen.turn) == (position.layout, position.turn))
    }

    /// The positions that would end the game by repetition if they came once more.
    pub(in crate::morris) fn last_chances(&self) -> HashSet<(Layout, Color)> {
        let mut times_seen = HashMap::new();
        for seen in self.repeatable_positions() {
            *times_seen.entry((seen.layout, seen.turn)).or_insert(0) += 1;
        }
        let limit = self.draw_rules.repetitions;
        times_seen.retain(|_, times| limit != 0 && *times + 1 >= limit);
        times_seen.into_keys().collect()
    }

    /// The positions since the last placement or capture, from the present backwards.
    pub(in crate::morris) fn repeatable_positions(&self) -> impl Iterator<Item = &Position> {
        let earlier = self
            .history
            .iter()
            .rev()
            .take_while(|(_, played)| !played.is_irreversible());
        std::iter::once(&self.position).chain(earlier.map(|(before, _)| before))
    }
}
