//! Values from the tables. What the files leave out is found by a search of a ply or two.
//!
//! Every answer is `None` if it needs a table that is missing or damaged.

use super::entry::Entry;
use super::file::Part;
use super::material::Material;
use super::set::Tables;
use super::stored::Stored;
use crate::morris::rules::{Layout, MoveList, PackedMove, Wdl};

impl Tables {
    /// Whether a layout's own table is there, or would have no file anyway.
    #[inline]
    pub fn may_cover(&self, layout: Layout) -> bool {
        let table = Material::of(layout);
        if table.is_placing() {
            !self.variant.slide_while_placing && (!table.is_stored() || self.has(table))
        } else {
            self.has(table)
        }
    }

    pub fn entry(&self, layout: Layout) -> Option<Entry> {
        if let Some(entry) = self.final_entry(layout) {
            return Some(entry);
        }
        if Material::of(layout).is_placing() {
            return Some(self.limit.at_once(self.placing_grade(layout)?));
        }
        match self.loss(layout)? {
            Entry::Draw => self.quickest_win(layout),
            loss => Some(loss),
        }
    }

    /// What a move is worth to the side that plays it.
    pub fn entry_of_move(&self, layout: Layout, played: PackedMove) -> Option<Entry> {
        let after = self.entry(layout.after(played))?;
        Some(self.limit.before(played, after))
    }

    fn final_entry(&self, layout: Layout) -> Option<Entry> {
        self.variant
            .terminal(layout)
            .map(|(verdict, _)| match verdict {
                Wdl::Loss => Entry::Loss(0),
                Wdl::Draw | Wdl::CursedWin | Wdl::BlessedLoss => Entry::Draw,
                Wdl::Win => Entry::Win(0),
            })
    }

    /// A moving layout's entry if it is lost, and otherwise a draw.
    fn loss(&self, layout: Layout) -> Option<Entry> {
        if let Some(entry) = self.final_entry(layout) {
            return Some(entry);
        }
        let stored = Stored::find(self, layout)?;
        Some(if stored.is(Part::Losses)? {
            Entry::Loss(stored.distance()?)
        } else {
            Entry::Draw
        })
    }

    /// The entry of a moving layout that is not lost.
    fn quickest_win(&self, layout: Layout) -> Option<Entry> {
        let mut best = Entry::Draw;
        for played in self.variant.moves(layout) {
            let after = self.loss(layout.after(played))?;
            best = best.max(self.limit.before(played, after));
            if best == Entry::Win(1) {
                break;
            }
        }
        Some(best)
    }

    fn placing_grade(&self, layout: Layout) -> Option<Wdl> {
        if !self.may_cover(layout) {
            return None;
        }
        if Material::of(layout).is_stored() {
            return Stored::find(self, layout)?.grade();
        }
        Some(if self.reaches(layout, Wdl::CursedWin)? {
            if self.reaches(layout, Wdl::Win)? {
                Wdl::Win
            } else {
                Wdl::CursedWin
            }
        } else if self.reaches(layout, Wdl::Draw)? {
            Wdl::Draw
        } else if self.reaches(layout, Wdl::BlessedLoss)? {
            Wdl::BlessedLoss
        } else {
            Wdl::Loss
        })
    }

    /// Whether the side to move has at least `target`. It costs less than the grade itself.
    pub fn reaches(&self, layout: Layout, target: Wdl) -> Option<bool> {
        let table = Material::of(layout);
        let grade = match self.final_entry(layout) {
            Some(entry) => self.limit.grade(entry),
            None if !self.may_cover(layout) => return None,
            None if table.is_placing() && table.is_stored() => {
                Stored::find(self, layout)?.grade()?
            }
            None if table.is_placing() => return self.has_move_reaching(layout, target),
            None if target == Wdl::Draw => {
                return Some(!Stored::find(self, layout)?.is(Part::Losses)?);
            }
            None if target < Wdl::Draw => self.limit.grade(self.loss(layout)?),
            None if Stored::find(self, layout)?.is(Part::Losses)? => return Some(false),
            None if target == Wdl::CursedWin => return self.has_move_reaching(layout, target),
            None => self.limit.grade(self.quickest_win(layout)?),
        };
        Some(grade >= target)
    }

    /// Only for moves after which the clock cannot change whether `target` is met.
    fn has_move_reaching(&self, layout: Layout, target: Wdl) -> Option<bool> {
        let Some(refutation) = (-target).next() else {
            return Some(true);
        };
        for played in self.likeliest_first(layout) {
            if !self.reaches(layout.after(played), refutation)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Mills come first, then the moves that stop one.
    fn likeliest_first(&self, layout: Layout) -> MoveList {
        let gaps = self.variant.board.closing_points(layout.other);
        let mut moves = self.variant.moves(layout);
        moves.sort_by_key(|played| {
            (
                played.taken().is_none(),
                !played.to().is_some_and(|to| gaps.contains(to)),
            )
        });
        moves
    }

    /// The longest distance that can follow a placement or a capture from this layout on.
    pub fn longest_after(&self, layout: Layout) -> Option<u32> {
        let men = [layout.mover_men(), layout.other_men()].map(|men| men as u8);
        let (most, fewest) = (men[0].max(men[1]), men[0].min(men[1]));
        let follows = |table: &Material| {
            let is_within =
                table.mover.max(table.other) <= most && table.mover.min(table.other) <= fewest;
            is_within
                && (Material::of(layout).is_placing() || table.mover + table.other < most + fewest)
        };
        let mut tables = Material::all(self.variant, Some(most))
            .into_iter()
            .filter(follows);
        tables.try_fold(0, |longest, table| Some(self.longest(table)?.max(longest)))
    }
}
