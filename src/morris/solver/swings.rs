//! Valuing captures under the re-mill ban.
//!
//! Ignoring the ban gives an upper bound on what a swing is worth. Banning every swing on the next
//! turn gives a lower bound. Both are found for whole planes, and only the positions in which they
//! differ are searched one by one.

use std::convert::Infallible;
use std::io;
use std::sync::OnceLock;

use super::lookahead::{Goal, Mover, ZeroingMoves};
use super::plane::{Entry, Plane, SparseIndex, SparsePlane};
use super::retraction::Filter;
use super::ring_moves::Side;
use super::wdl_table::{Decided, WdlTable, WdlTables};
use crate::morris::rules::{Layout, Wdl, set_bits};
use crate::morris::tablebase::ban::{BAN_PLIES, BanFreeResults};
use crate::morris::tablebase::index::COUNTS;
use crate::morris::tablebase::{Material, TableRules};

/// As [`Mover::zeroing_moves`], for a table of the moving phase. It needs every smaller table.
pub fn zeroing_moves(mover: Mover<'_>, tables: &WdlTables) -> io::Result<ZeroingMoves> {
    let Some(captured) = mover.table.after_slide().after_capture(mover.context.rules) else {
        return mover.zeroing_moves(tables);
    };
    let (results, [better, worse]) = (Results::new(mover.context.rules, tables), mover.targets());
    let mut best = lower_bound(mover, captured, tables)?;
    let doubtful = mover
        .reaching(tables, better, None)?
        .select(&best, |upper, lower| upper & !lower);
    best.insert(&results.search(mover, &doubtful, better));
    let doubtful = doubtful.masked(&best, |doubtful, best| doubtful & !best);
    let cursed = results.search(
        mover,
        &doubtful.merge(mover.only_cursed(tables, &best)?),
        worse,
    );
    Ok(ZeroingMoves { best, cursed })
}

/// The positions with a capture that gets the side's better target, even if a swing is followed by
/// no other.
fn lower_bound(mover: Mover<'_>, captured: Material, tables: &WdlTables) -> io::Result<Plane> {
    let (context, [target, _]) = (mover.context, mover.targets());
    let opponent = Mover {
        table: captured,
        side: !mover.side,
        ..mover
    };
    let failures = |table| Goal::outside(context, without_swing(Mover { table, ..mover }, tables)?);
    let refuted = {
        let (step, quiet) = (opponent.slide(), failures(captured.after_slide())?);
        let captures = opponent.captures(step, failures)?;
        opponent.positions_with(
            &[(step, Some(&quiet))],
            &[(step, Filter::Closing, captures.as_ref())],
        )?
    };
    let step = mover.slide();
    let any = mover.captures(step, |_| Goal::outside(context, refuted))?;
    let unbanned = mover.captures(step, |table| Goal::giving(context, &tables[&table], target))?;
    let capturing = [
        (step, Filter::Closing, any.as_ref()),
        (step, Filter::ClosingWithoutSwing, unbanned.as_ref()),
    ];
    mover.positions_with(&[], &capturing)
}

/// The positions in which a move that is no swing gets the side's better target, one ply after a
/// capture.
fn without_swing(mover: Mover<'_>, tables: &WdlTables) -> io::Result<Plane> {
    let (context, step, [target, _]) = (mover.context, mover.slide(), mover.targets());
    if context.rules.limit_in(mover.table).plies() < BAN_PLIES {
        return Plane::empty(mover.shape());
    }
    let captures = mover.captures(step, |table| Goal::giving(context, &tables[&table], target))?;
    let Decided { all, cursed, late } =
        tables[&mover.table.after_slide()].after_move_of(mover.side);
    let ignored = if mover.side == Side::Winner {
        vec![cursed, late]
    } else {
        Vec::new()
    };
    let quiet = Goal::of(context, mover.side, all, &ignored)?;
    mover.positions_with(
        &[(step, Some(&quiet))],
        &[(step, Filter::ClosingWithoutSwing, captures.as_ref())],
    )
}

/// The solved tables of the moving phase, by the mover's men and the other side's.
struct Results<'a> {
    rules: TableRules,
    tables: [[Option<&'a WdlTable>; COUNTS]; COUNTS],
    /// For the wins and the losses of each, the cursed and the late ones. Few tables are ever needed.
    indices: Vec<[OnceLock<[SparseIndex<'a>; 2]>; 2]>,
}

impl<'a> Results<'a> {
    fn new(rules: TableRules, tables: &'a WdlTables) -> Self {
        let table =
            |mover: usize, other: usize| tables.get(&Material::moving(mover as u8, other as u8));
        Self {
            rules,
            indices: (0..COUNTS * COUNTS).map(|_| Default::default()).collect(),
            tables: std::array::from_fn(|mover| std::array::from_fn(|other| table(mover, other))),
        }
    }

    /// Those of the `doubtful` positions that have a capture that gets `target` or better.
    fn search(&self, mover: Mover<'_>, doubtful: &SparsePlane, target: Wdl) -> SparsePlane {
        let shape = mover.shape();
        doubtful.expand(|entries, found| {
            for entry in entries {
                let tile = shape.tile(entry.tile as usize);
                for men in set_bits(entry.bits & tile.stored_bits()).map(|bit| tile.men(bit)) {
                    let layout = mover
                        .table
                        .layout([men[mover.side as usize], men[!mover.side as usize]]);
                    let captures = self
                        .rules
                        .moves(layout)
                        .into_iter()
                        .take_while(|played| played.is_zeroing());
                    if self.any_reaches(layout.into(), 0, captures, target) == Ok(true) {
                        Entry::push_copies(shape, shape.locate(men), found);
                    }
                }
            }
        })
    }
}

impl BanFreeResults for Results<'_> {
    type Error = Infallible;

    fn rules(&self) -> TableRules {
        self.rules
    }

    fn look_up(&self, layout: Layout, is_later: bool, target: Wdl) -> Result<bool, Infallible> {
        let (mover, other) = (layout.mover.len() as usize, layout.other.len() as usize);
        let table = self.tables[mover][other];
        let table = table.expect("the plan keeps every smaller table in memory");
        let (decided, men) = if target > Wdl::Draw {
            (&table.wins, [layout.mover, layout.other])
        } else {
            (&table.losses, [layout.other, layout.mover])
        };
        let address = decided.all.shape.locate(men);
        let is_cursed = || {
            let index = &self.indices[mover * COUNTS + other][usize::from(target > Wdl::Draw)];
            let [cursed, late] =
                index.get_or_init(|| [&decided.cursed, &decided.late].map(SparseIndex::new));
            cursed.contains(address) || (is_later && late.contains(address))
        };
        let ignores_cursed = matches!(target, Wdl::Win | Wdl::BlessedLoss);
        let is_decided = decided.all.contains(address) && !(ignores_cursed && is_cursed());
        Ok(is_decided == (target > Wdl::Draw))
    }
}
