//! SHIM: the old names of `tablebase` and `solver`. Delete this file when nothing uses it.
#![allow(dead_code, unused_imports, clippy::pedantic)]
use std::fmt;

/// A value for the side to move. A distance counts the plies up to and including the next
/// placement or capture, or to the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u32),
    /// A win without the ply limit, and a draw with it.
    CursedWin,
    Draw,
    /// The other side of a cursed win.
    BlessedLoss,
    Loss(u32),
}

impl Value {
    /// The score of a win with no distance left.
    const WON: i32 = 20_000;

    /// The score that stands for it, for the side to move.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Win(distance) => Self::WON - distance as i32,
            Self::CursedWin => 1,
            Self::Draw => 0,
            Self::BlessedLoss => -1,
            Self::Loss(distance) => distance as i32 - Self::WON,
        }
    }

    /// The five kinds of value in order, from -2 for a loss to 2 for a win.
    pub fn outlook(self) -> i32 {
        self.centipawns().clamp(-2, 2)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Win(distance) => write!(out, "win {distance}"),
            Self::CursedWin => out.write_str("cursed-win"),
            Self::Draw => out.write_str("draw"),
            Self::BlessedLoss => out.write_str("blessed-loss"),
            Self::Loss(distance) => write!(out, "loss {distance}"),
        }
    }
}

use super::rules::{DrawRules, FastRules, Layout, PackedMove, Position, Wdl};
use super::solver::{SolveError, solve_in_memory};
use super::tablebase::{Dtz, PlyLimit, Tablebase};
pub use super::tablebase::{Material, TableError as Fault};

impl From<Dtz> for Value {
    fn from(dtz: Dtz) -> Self {
        match dtz {
            Dtz::Win(plies) => Self::Win(plies),
            Dtz::CursedWin(_) => Self::CursedWin,
            Dtz::Draw => Self::Draw,
            Dtz::BlessedLoss(_) => Self::BlessedLoss,
            Dtz::Loss(plies) => Self::Loss(plies),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Loss(u32),
    Draw,
    Win(u32),
}
impl Entry {
    pub fn distance(self) -> Option<u32> {
        Limit::USUAL.dtz(self).plies()
    }
}
impl From<Dtz> for Entry {
    fn from(dtz: Dtz) -> Self {
        match dtz {
            Dtz::Win(plies) | Dtz::CursedWin(plies) => Self::Win(plies),
            Dtz::Draw => Self::Draw,
            Dtz::Loss(plies) | Dtz::BlessedLoss(plies) => Self::Loss(plies),
        }
    }
}
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        Limit::USUAL.dtz(*self).cmp(&Limit::USUAL.dtz(*other))
    }
}
impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limit(pub u8);
impl Limit {
    pub const USUAL: Self = Self(100);
    pub const AMPLE: Self = Self(140);
    pub fn plies(self) -> u32 {
        self.0.into()
    }
    fn dtz(self, entry: Entry) -> Dtz {
        match entry {
            Entry::Loss(plies) => PlyLimit(self.0).loss(plies),
            Entry::Draw => Dtz::Draw,
            Entry::Win(plies) if plies <= self.plies() => Dtz::Win(plies),
            Entry::Win(plies) => Dtz::CursedWin(plies),
        }
    }
    pub fn grade(self, entry: Entry) -> Wdl {
        self.dtz(entry).wdl()
    }
    pub fn before(self, played: PackedMove, after: Entry) -> Entry {
        PlyLimit(self.0).before(played, self.dtz(after)).into()
    }
}
#[derive(Debug)]
pub struct Tables {
    pub variant: FastRules,
    pub limit: Limit,
    inner: Tablebase,
}
impl std::ops::Deref for Tables {
    type Target = Tablebase;
    fn deref(&self) -> &Tablebase {
        &self.inner
    }
}
impl From<Tablebase> for Tables {
    fn from(inner: Tablebase) -> Self {
        Self {
            variant: inner.rules,
            limit: Limit(inner.limit.0),
            inner,
        }
    }
}
impl Tables {
    pub fn empty(rules: FastRules, limit: Limit) -> Self {
        Tablebase::empty(rules, PlyLimit(limit.0)).into()
    }
    pub fn open(folder: &std::path::Path, rules: FastRules) -> Self {
        Tablebase::open_folder(folder, rules).into()
    }
    pub fn with_ample_cache(self) -> Self {
        self.inner.with_large_cache().into()
    }
    pub fn insert_bytes(
        &mut self,
        _: Material,
        bytes: std::borrow::Cow<'static, [u8]>,
    ) -> Result<(), Fault> {
        self.inner.add_table(bytes)
    }
    pub fn take_faults(&self) -> Vec<Fault> {
        self.take_unreported()
    }
    pub fn entry(&self, layout: Layout) -> Option<Entry> {
        self.dtz(layout).ok().map(Into::into)
    }
    pub fn reaches(&self, layout: Layout, target: Wdl) -> Option<bool> {
        self.is_at_least(layout, target).ok()
    }
    pub fn value_of(&self, position: &Position) -> Option<Value> {
        self.probe_dtz(position).ok().map(Into::into)
    }
}
pub fn build_in_memory(
    rules: FastRules,
    limit: Limit,
    max_men: Option<u8>,
) -> Result<Tables, SolveError> {
    solve_in_memory(rules, PlyLimit(limit.0), max_men).map(Into::into)
}
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub tables: &'a Tables,
    pub draw_rules: DrawRules,
}
impl<'a> Judge<'a> {
    pub fn new(tables: &'a Tables, draw_rules: DrawRules) -> Self {
        Self { tables, draw_rules }
    }
    pub fn value_of(self, position: &Position) -> Option<Value> {
        let game = super::rules::Game::from_position(position.clone(), self.draw_rules);
        self.tables.probe_game(&game).ok().map(Into::into)
    }
    pub fn value(self, position: &Position, entry: Entry) -> Value {
        self.tables
            .limit
            .dtz(entry)
            .adjusted(position, self.draw_rules)
            .into()
    }
    pub fn exact_value(self, position: &Position, entry: Entry) -> Option<Value> {
        let dtz = self
            .tables
            .limit
            .dtz(entry)
            .adjusted(position, self.draw_rules);
        self.tables
            .is_certain(position, self.draw_rules, dtz)
            .then(|| dtz.into())
    }
}
