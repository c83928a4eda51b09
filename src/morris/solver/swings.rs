//! Valuing captures under the re-mill ban.
//!
//! Ignoring the ban gives an upper bound on what a swing is worth. Banning every swing on the next
//! turn gives a lower bound. Both are found for whole planes, and only the positions in which they
//! differ are searched one by one.

use std::convert::Infallible;
use std::io;
use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::lookahead::{Goal, Mover, ZeroingMoves};
use super::plane::{Entry, Plane, SparseIndex, SparsePlane, positions};
use super::retraction::Filter;
use super::wdl_table::{Decided, WdlTable, WdlTables};
use crate::morris::rules::{Layout, MAX_MOVES, PackedMove, Wdl};
use crate::morris::tablebase::ban::{BAN_PLIES, BanFreeResults, ProbeState};
use crate::morris::tablebase::index::COUNTS;
use crate::morris::tablebase::{Material, TableRules};

/// As [`Mover::zeroing_moves`], for a table of the moving phase. It needs every smaller table.
pub fn zeroing_moves(mover: Mover<'_>, tables: &WdlTables) -> io::Result<ZeroingMoves> {
    let Some(captured) = mover.table.after_slide().after_capture(mover.context.rules) else {
        return mover.zeroing_moves(tables);
    };
    let (results, [better, worse]) = (Results::new(mover.context.rules, tables), mover.targets());
    let swings = |target| Swings::new(mover, captured, target, tables, &results);
    let any = swings(worse)?.reaching(None)?;
    let best = swings(better)?.reaching(Some(&any))?;
    let cursed = any.select(&best, |any, best| any & !best);
    Ok(ZeroingMoves { best, cursed })
}

/// Finds the positions of one table in which a capture achieves `target` or better.
struct Swings<'a> {
    mover: Mover<'a>,
    /// The table that a capture leads to.
    captured: Material,
    target: Wdl,
    tables: &'a WdlTables,
    results: &'a Results<'a>,
    /// The positions after a quiet reply in which only a swing could get the target.
    after_quiet: Goal<'a>,
    /// The same after a reply that captures, unless that ends the game.
    after_capture: Option<Goal<'a>>,
}

impl<'a> Swings<'a> {
    fn new(
        mover: Mover<'a>,
        captured: Material,
        target: Wdl,
        tables: &'a WdlTables,
        results: &'a Results<'a>,
    ) -> io::Result<Self> {
        let failures = |table, clock| {
            let reached = without_swing(Mover { table, ..mover }, tables, target, clock)?;
            Goal::outside(mover.context, reached)
        };
        let replied = captured.after_slide();
        let recaptured = replied.after_capture(mover.context.rules);
        Ok(Self {
            mover,
            captured,
            target,
            tables,
            results,
            after_quiet: failures(replied, 1)?,
            after_capture: recaptured.map(|table| failures(table, 0)).transpose()?,
        })
    }

    /// The positions that have a capture that achieves the target. If `among` is given, it is known
    /// to hold them all.
    fn reaching(&self, among: Option<&Plane>) -> io::Result<Plane> {
        let (mut reached, upper_bound) = self.bounds()?;
        let mut doubtful = upper_bound.select(&reached, |upper, lower| upper & !lower);
        drop(upper_bound);
        if let Some(among) = among {
            doubtful = doubtful.masked(among, |doubtful, among| doubtful & among);
        }
        reached.insert(&self.search(&doubtful));
        Ok(reached)
    }

    /// The lower bound and the upper bound: the positions that achieve the target even if no swing
    /// may follow another, and those that would achieve it if there were no ban.
    fn bounds(&self) -> io::Result<(Plane, Plane)> {
        let (mover, context, step) = (self.mover, self.mover.context, self.mover.slide());
        let opponent = Mover {
            table: self.captured,
            side: !mover.side,
            context,
        };
        let refuted = {
            let step = opponent.slide();
            let failures = |_| Ok(self.after_capture.as_ref().expect("the game goes on"));
            let captures = opponent.captures(step, failures)?;
            opponent.positions_with(
                &[(step, Some(&self.after_quiet))],
                &[(step, Filter::Closing, captures.as_ref())],
            )?
        };
        let any = mover.captures(step, |_| Goal::outside(context, refuted))?;
        let at_least = |table| Goal::at_least(context, &self.tables[&table], self.target);
        let unbanned = mover.captures(step, at_least)?;
        let lower_bound = [
            (step, Filter::Closing, any.as_ref()),
            (step, Filter::ClosingWithoutSwing, unbanned.as_ref()),
        ];
        Ok((
            mover.positions_with(&[], &lower_bound)?,
            mover.positions_with(&[], &[(step, Filter::Closing, unbanned.as_ref())])?,
        ))
    }

    /// Those of the `doubtful` positions that have a swing that gets the target.
    fn search(&self, doubtful: &SparsePlane) -> SparsePlane {
        let (mover, shape, rules) = (self.mover, self.mover.shape(), self.results.rules);
        doubtful.expand(|entries, found| {
            for men in positions(shape, entries) {
                let sides = mover.side.reorder(men);
                let state = ProbeState::from(mover.table.layout(sides));
                let swings = rules.swings(state);
                if (swings.iter()).any(|&swing| self.holds(state.after(rules, swing))) {
                    Entry::push_copies(shape, shape.locate(men), found);
                }
            }
        })
    }

    /// Whether the side that has just swung gets the target against every reply.
    fn holds(&self, state: ProbeState) -> bool {
        let (results, rules, target) = (self.results, self.results.rules, self.target);
        let refutes =
            |refutation| results.probe_unbanned(state.layout, false, refutation) == Ok(true);
        if (-target).next().is_some_and(refutes) {
            return false;
        }
        // All the replies are looked up before any is searched, so that their cache misses overlap.
        let replies = rules.moves(state);
        let needs_search = |&reply: &PackedMove| self.needs_swing(state.layout, reply);
        let are_open: ArrayVec<bool, MAX_MOVES> = replies.iter().map(needs_search).collect();
        let open = replies.iter().zip(are_open).filter(|(_, is_open)| *is_open);
        let has_time = rules.limit_in(self.captured).plies() >= BAN_PLIES;
        open.rev().all(|(&reply, _)| {
            let next = state.after(rules, reply);
            let reached = match reply.is_zeroing() {
                false if has_time => results.any_reaches(next, 1, &rules.swings(next), target),
                is_capture => results.reaches(next, u32::from(!is_capture), target),
            };
            reached == Ok(true)
        })
    }

    /// Whether the lower bound fails after a reply.
    #[inline(always)]
    fn needs_swing(&self, layout: Layout, reply: PackedMove) -> bool {
        let after = layout.after(reply);
        let men = self.mover.side.reorder([after.mover, after.other]);
        match &self.after_capture {
            _ if !reply.is_zeroing() => self.after_quiet.contains(men),
            failures => failures.as_ref().is_none_or(|goal| goal.contains(men)),
        }
    }
}

/// The positions in which a move that is no swing gets `target` or better. It is exact if the `clock`
/// is 1, and a lower bound if it is 0.
fn without_swing(
    mover: Mover<'_>,
    tables: &WdlTables,
    target: Wdl,
    clock: u32,
) -> io::Result<Plane> {
    let (context, step) = (mover.context, mover.slide());
    if context.rules.limit_in(mover.table).plies() < BAN_PLIES {
        return Plane::empty(mover.shape());
    }
    let captures = mover.captures(step, |table| {
        Goal::at_least(context, &tables[&table], target)
    })?;
    let Decided { all, cursed, late } =
        tables[&mover.table.after_slide()].after_move_of(mover.side);
    let ignored: &[_] = match (target, clock) {
        (Wdl::Win, _) | (Wdl::BlessedLoss, 1) => &[cursed, late],
        (Wdl::BlessedLoss, _) => &[cursed],
        _ => &[],
    };
    let quiet = Goal::of(context, mover.side, all, ignored)?;
    mover.positions_with(
        &[(step, Some(&quiet))],
        &[(step, Filter::ClosingWithoutSwing, captures.as_ref())],
    )
}

/// The solved tables of the moving phase, by the mover's men and the other side's.
struct Results<'a> {
    rules: TableRules,
    tables: [[Option<&'a WdlTable>; COUNTS]; COUNTS],
    /// For each table's losses and its wins, an index of the cursed positions and of the late ones.
    /// They are built on first use, since few are ever needed.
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
}

impl BanFreeResults for Results<'_> {
    type Error = Infallible;

    fn rules(&self) -> TableRules {
        self.rules
    }

    fn probe_unbanned(
        &self,
        layout: Layout,
        is_later: bool,
        target: Wdl,
    ) -> Result<bool, Infallible> {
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
