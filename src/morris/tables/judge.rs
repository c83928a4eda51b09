//! Turning the tables' entries into values, given the plies used and the ply limit in force.

use super::entry::{Entry, Limit};
use super::set::Tables;
use super::value::Value;
use crate::morris::rules::{DrawRules, PackedMove, Position};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub tables: &'a Tables,
    pub draw_rules: DrawRules,
}

impl Tables {
    /// A position's value under the usual draw rules.
    pub fn value_of(&self, position: &Position) -> Option<Value> {
        Judge::new(self, DrawRules::USUAL).value_of(position)
    }
}

impl<'a> Judge<'a> {
    pub fn new(tables: &'a Tables, draw_rules: DrawRules) -> Self {
        Self { tables, draw_rules }
    }

    pub fn value_of(self, position: &Position) -> Option<Value> {
        position
            .variant()
            .fast_rules()
            .filter(|&rules| rules == self.tables.variant)?;
        self.exact_value(position, self.entry_of(position)?)
    }

    pub fn entry_of(self, position: &Position) -> Option<Entry> {
        if !position.owes_capture() {
            return self.tables.entry(position.layout());
        }
        let mut captures = position.packed_moves().into_iter();
        captures.try_fold(Entry::Loss(0), |best, capture| {
            Some(best.max(self.entry_of_move(position, capture)?))
        })
    }

    pub fn entry_of_move(self, position: &Position, played: PackedMove) -> Option<Entry> {
        self.tables.entry_of_move(position.layout(), played)
    }

    /// What an entry of `position`, or of one of its moves, comes to. It is the best guide there
    /// is, though under another limit than the tables' it may not be the truth.
    pub fn value(self, position: &Position, entry: Entry) -> Value {
        let is_in_time =
            |distance| self.is_within_tables(distance) && self.is_within_limit(position, distance);
        match entry {
            Entry::Draw => Value::Draw,
            Entry::Win(distance) if is_in_time(distance) => Value::Win(distance),
            Entry::Win(_) => Value::CursedWin,
            Entry::Loss(distance) if is_in_time(distance) => Value::Loss(distance),
            Entry::Loss(_) => Value::BlessedLoss,
        }
    }

    /// [`Self::value`], where it is sure.
    pub fn exact_value(self, position: &Position, entry: Entry) -> Option<Value> {
        let (value, plies) = (self.value(position, entry), self.draw_rules.plies);
        let Some(distance) = entry.distance() else {
            return Some(value);
        };
        let is_sure = match value {
            _ if plies == 0 || distance == 0 => true,
            // A stricter limit may bite after the next capture.
            Value::Win(_) | Value::Loss(_) if plies < self.tables.limit.plies() => self
                .tables
                .longest_after(position.layout())
                .is_some_and(|longest| longest <= plies),
            Value::Win(_) | Value::Loss(_) => true,
            // A laxer one may allow a win that the tables do not count.
            _ => plies <= self.tables.limit.plies() || self.tables.limit == Limit::AMPLE,
        };
        is_sure.then_some(value)
    }

    fn is_within_tables(self, distance: u32) -> bool {
        self.draw_rules.plies == 0 || distance <= self.tables.limit.plies()
    }

    fn is_within_limit(self, position: &Position, distance: u32) -> bool {
        let used = if position.owes_capture() {
            0
        } else {
            position.clock
        };
        // A win on the last ply stands, so only the clock before that ply counts.
        distance == 0
            || !self
                .draw_rules
                .clock_has_run_out(used.saturating_add(distance - 1))
    }
}
