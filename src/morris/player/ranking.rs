//! Ranking moves by the tables, so that no result is given up and every win comes closer.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::morris::rules::{Color, Game, Layout, PackedMove, Position};
use crate::morris::search::Score;
use crate::morris::tables::{Entry, Judge, Value};

/// The most plies of a line that is shown.
const LONGEST_LINE: usize = 12;
/// How many positions are tried to find whether a repetition spoils a win.
const REPETITION_BUDGET: u32 = 400;

/// A move, and what it is worth to the side that plays it.
#[derive(Clone, Copy, Debug)]
pub struct Rated {
    pub played: PackedMove,
    pub entry: Entry,
    pub value: Value,
    /// The value is exact under the ply limit in force.
    is_sure: bool,
    /// The opponent's entry after it, which tells apart captures of equal worth.
    after: Entry,
}

impl Rated {
    /// Greater for a better move. Moves with equal merit are equally good.
    pub fn merit(&self) -> impl Ord + use<> {
        (self.value.outlook(), self.entry, Reverse(self.after))
    }

    pub fn sure_value(&self) -> Option<Value> {
        self.is_sure.then_some(self.value)
    }

    pub fn score(&self) -> Score {
        match self.value {
            Value::Win(distance) if !self.is_sure => Score::likely_win(distance),
            Value::Loss(distance) if !self.is_sure => Score::likely_loss(distance),
            value => Score::Centipawns(value.centipawns()),
        }
    }

    /// Whether it wins, or might under the ply limit in force.
    pub fn may_win(&self) -> bool {
        matches!(self.value, Value::Win(_)) || (self.value == Value::CursedWin && !self.is_sure)
    }
}

/// The moves at the front of a ranking that are as good as its first.
pub fn best_of(rated: &[Rated]) -> &[Rated] {
    rated
        .chunk_by(|one, other| one.merit() == other.merit())
        .next()
        .unwrap_or_default()
}

/// The tables' view of the moves in a game's current position.
pub struct Ranking<'a> {
    judge: Judge<'a>,
    position: Position,
    /// The positions that would end the game if they came again.
    last_chances: HashSet<(Layout, Color)>,
    /// The shortest distance among those.
    nearest_last_chance: u32,
}

impl<'a> Ranking<'a> {
    pub fn new(judge: Judge<'a>, game: &Game) -> Self {
        let last_chances = game
            .drawing_repetitions()
            .iter()
            .map(|state| (state.layout(), state.turn))
            .collect::<HashSet<_>>();
        let distances = last_chances
            .iter()
            .filter_map(|&(layout, _)| judge.tables.entry(layout)?.distance());
        Self {
            judge,
            position: game.position().clone(),
            nearest_last_chance: distances.min().unwrap_or(u32::MAX),
            last_chances,
        }
    }

    /// The moves, best first, if the tables know them all.
    pub fn rate(&self, moves: &[PackedMove]) -> Option<Vec<Rated>> {
        let mut rated = moves
            .iter()
            .map(|&played| self.rate_move(&self.position, played))
            .collect::<Option<Vec<_>>>()?;
        for rated in &mut rated {
            let mut budget = REPETITION_BUDGET;
            if self.is_drawn_by_repetition(&self.position, *rated, &mut budget) {
                (rated.entry, rated.after, rated.value) = (Entry::Draw, Entry::Draw, Value::Draw);
            }
            rated.is_sure = self
                .judge
                .exact_value(&self.position, rated.entry)
                .is_some();
        }
        rated.sort_by_key(|rated| Reverse(rated.merit()));
        Some(rated)
    }

    fn rate_move(&self, position: &Position, played: PackedMove) -> Option<Rated> {
        let tables = self.judge.tables;
        let after = tables.entry(position.layout().after(played))?;
        let entry = tables.limit.before(played, after);
        Some(Rated {
            played,
            entry,
            value: self.judge.value(position, entry),
            is_sure: false,
            after,
        })
    }

    /// Whether the loser can force one of the last chances. The winner's distance only falls, so
    /// none is met once it is below theirs; that is always so unless the winner has been dawdling.
    fn is_drawn_by_repetition(&self, position: &Position, rated: Rated, budget: &mut u32) -> bool {
        let next = position.after(rated.played.into());
        if self.last_chances.contains(&(next.layout(), next.turn())) {
            return true;
        }
        let is_near = rated
            .after
            .distance()
            .is_some_and(|distance| distance > self.nearest_last_chance);
        if !is_near || rated.played.is_zeroing() || *budget == 0 {
            return false;
        }
        *budget -= 1;
        let moves = next.packed_moves();
        let mut replies: Vec<_> = moves
            .iter()
            .filter_map(|&reply| self.rate_move(&next, reply))
            .collect();
        replies.sort_by_key(|reply| Reverse(reply.merit()));
        match rated.value {
            Value::Win(_) => replies
                .iter()
                .any(|&reply| self.is_drawn_by_repetition(&next, reply, budget)),
            Value::Loss(_) => {
                // A win that comes no closer is no way out.
                let progresses = |reply: &&Rated| {
                    matches!(reply.value, Value::Win(_)) && reply.entry >= rated.after
                };
                replies
                    .iter()
                    .filter(progresses)
                    .all(|&reply| self.is_drawn_by_repetition(&next, reply, budget))
            }
            _ => false,
        }
    }

    /// Best play after a move: two plies of a draw, and a win up to its next capture.
    pub fn line(&self, first: Rated) -> Vec<PackedMove> {
        let mut line = vec![first.played];
        let (mut position, mut last) = (self.position.after(first.played.into()), first);
        while line.len() < 2
            || (line.len() < LONGEST_LINE && last.entry != Entry::Draw && !last.played.is_zeroing())
        {
            let is_over = self
                .last_chances
                .contains(&(position.layout(), position.turn()))
                || self.judge.draw_rules.clock_has_run_out(position.clock);
            if is_over {
                break;
            }
            let Some(reply) = self.best_reply(&position, last.after) else {
                // Where a table is missing, any reply shows that the game goes on.
                if line.len() < 2 {
                    line.extend(position.packed_moves().first());
                }
                break;
            };
            line.push(reply.played);
            (position, last) = (position.after(reply.played.into()), reply);
        }
        line
    }

    /// A move that is as good as the position's own `entry`, or else the best one.
    fn best_reply(&self, position: &Position, entry: Entry) -> Option<Rated> {
        let mut best: Option<Rated> = None;
        for reply in position.packed_moves() {
            let reply = self.rate_move(position, reply)?;
            if reply.entry >= entry {
                return Some(reply);
            }
            best = best
                .filter(|best| best.entry >= reply.entry)
                .or(Some(reply));
        }
        best
    }
}
