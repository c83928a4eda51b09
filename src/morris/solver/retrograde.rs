//! Retrograde analysis of the tables that slides lead back and forth between, one distance at a time.
//!
//! The positions decided at the last distance are the *frontier*. A large one is retracted a plane
//! at a time, and a small one a position at a time.

use std::io;

use super::lookahead::{Mover, ZeroingMoves};
use super::plane::{Entry, Plane, SparsePlane, positions};
use super::retraction::{Source, Twins, retract};
use super::ring_moves::Side;
use super::slides::QuietSlides;
use super::wdl_table::{Decided, Distances, SolvedTable, WdlTable, WdlTables};
use super::{Context, check_interrupt, swings};
use crate::morris::tablebase::Material;
use crate::morris::tablebase::ban::BAN_PLIES;
use crate::morris::tablebase::index::Shape;

/// A frontier is dense if it has more than one position for this many tiles. Wins count as dense
/// sooner. Retracting a single win takes longer, because each of its predecessors must then try all
/// of its own moves.
const DENSE_LOSSES: usize = 6;
const DENSE_WINS: usize = 8;

/// Solves `table` and the one that its slides lead to, which may be the same.
pub fn solve_pair(
    context: &Context,
    table: Material,
    tables: &WdlTables,
) -> io::Result<Vec<SolvedTable>> {
    let reply = table.after_slide();
    let (wins, reply_losses) = analyse(context, table, tables)?;
    if reply == table {
        return Ok(vec![solved(table, wins, reply_losses)]);
    }
    let (reply_wins, losses) = analyse(context, reply, tables)?;
    Ok(vec![
        solved(table, wins, losses),
        solved(reply, reply_wins, reply_losses),
    ])
}

fn solved(material: Material, wins: Found, losses: Found) -> SolvedTable {
    SolvedTable {
        wdl: WdlTable {
            material,
            wins: wins.decided,
            losses: losses.decided,
        },
        distances: losses.distances,
        max_dtz: wins.max_dtz.max(losses.max_dtz),
    }
}

/// The wins or the losses so far.
struct Found {
    decided: Decided,
    /// The frontier at each distance. For wins, only those near the ply limit or beyond it are
    /// kept.
    distances: Distances,
    max_dtz: u32,
}

/// Finds the wins of `table`, and the losses of the table that its slides lead to.
fn analyse(context: &Context, table: Material, tables: &WdlTables) -> io::Result<(Found, Found)> {
    let winner = Mover {
        context,
        table,
        side: Side::Winner,
    };
    let loser = Mover {
        table: table.after_slide(),
        side: Side::Loser,
        ..winner
    };
    let shape = winner.shape();
    // On a full board nobody can move, and every position stays a draw.
    if table.fills(context.rules.fast.board) {
        return Ok((Found::new(shape)?, Found::new(shape)?));
    }
    let zeroing_moves = |mover: Mover<'_>| {
        if context.rules.remill_ban {
            swings::zeroing_moves(mover, tables)
        } else {
            mover.zeroing_moves(tables)
        }
    };
    let ZeroingMoves { best, cursed } = zeroing_moves(winner)?;
    let mut immediate = best.select(&best, |wins, _| wins);
    let ZeroingMoves {
        best: mut safe,
        cursed: blessed,
    } = zeroing_moves(loser)?;
    safe.insert(&blessed);
    let mut analysis = Analysis {
        winner,
        loser,
        wins: Found::new(shape)?,
        losses: Found::new(shape)?,
        safe,
        twins: Twins::new(context, shape)?,
        reached: best,
    };

    let (blocked, mut forced) = analysis.positions_with_no_quiet_move()?;
    let (mut wins, mut losses) = (SparsePlane::default(), blocked);
    let limit = context.rules.limit_in(table).plies();
    let has_deferred = !(cursed.is_empty() && blessed.is_empty());
    for distance in 0.. {
        check_interrupt()?;
        analysis.wins.decided.all.insert(&wins);
        analysis.safe.insert(&losses);
        let mut next_wins = analysis
            .wins_before(&losses)?
            .merge(std::mem::take(&mut immediate));
        let mut next_losses = analysis
            .losses_before(&wins)?
            .merge(std::mem::take(&mut forced));
        // Placements and captures that lead to a cursed result count only beyond the limit.
        if distance == limit {
            next_wins = next_wins
                .merge(cursed.masked(&analysis.wins.decided.all, |won, known| won & !known));
            analysis.safe.remove(&blessed);
            next_losses = next_losses.merge(analysis.lost_among(&blessed));
        }
        analysis.wins.record(winner, distance, wins);
        analysis.losses.record(loser, distance, losses);
        (wins, losses) = (next_wins, next_losses);
        if wins.is_empty() && losses.is_empty() && (distance >= limit || !has_deferred) {
            break;
        }
    }
    for (_, frontier) in &analysis.losses.distances {
        analysis.losses.decided.all.insert(frontier);
    }
    Ok((analysis.wins.finish(winner), analysis.losses.finish(loser)))
}

impl Found {
    fn new(shape: &'static Shape) -> io::Result<Self> {
        Ok(Self {
            decided: Decided::empty(shape)?,
            distances: Vec::new(),
            max_dtz: 0,
        })
    }

    fn record(&mut self, mover: Mover<'_>, distance: u32, frontier: SparsePlane) {
        let limit = mover.context.rules.limit_in(mover.table).plies();
        if frontier.is_empty() {
            return;
        }
        if distance <= limit {
            self.max_dtz = distance;
        }
        if mover.side == Side::Loser || distance + BAN_PLIES > limit {
            self.distances.push((distance, frontier));
        }
    }

    fn finish(mut self, mover: Mover<'_>) -> Self {
        (self.decided.cursed, self.decided.late) = cursed_and_late(mover, &self.distances);
        self
    }
}

/// The positions whose distance is beyond the ply limit, and those that the two plies of a re-mill
/// ban would take beyond it.
fn cursed_and_late(mover: Mover<'_>, distances: &Distances) -> (SparsePlane, SparsePlane) {
    let rules = mover.context.rules;
    let limit = rules.limit_in(mover.table).plies();
    let spare = if rules.remill_ban {
        limit.saturating_sub(BAN_PLIES)
    } else {
        limit
    };
    let between = |after: u32, last: u32| {
        let frontiers = distances
            .iter()
            .filter(|(distance, _)| (after + 1..=last).contains(distance));
        SparsePlane::union(&frontiers.map(|(_, frontier)| frontier).collect::<Vec<_>>())
    };
    (between(limit, u32::MAX), between(spare, limit))
}

struct Analysis<'a> {
    winner: Mover<'a>,
    loser: Mover<'a>,
    wins: Found,
    losses: Found,
    /// The loser's positions that cannot become new losses, because a placement or a capture saves
    /// them or because they are already lost.
    safe: Plane,
    /// Working space.
    twins: Twins,
    reached: Plane,
}

impl Analysis<'_> {
    /// The positions that are lost before any slide is retracted. The first set has those with no
    /// move, and the second those whose only moves are losing placements and captures.
    fn positions_with_no_quiet_move(&mut self) -> io::Result<(SparsePlane, SparsePlane)> {
        let (loser, shape) = (self.loser, self.safe.shape);
        let lost = self.all_new_losses()?;
        let with_moves = |has_moves: bool| {
            lost.expand(|entries, found| {
                for men in positions(shape, entries) {
                    let layout = loser.table.layout([men[1], men[0]]);
                    if (loser.context.rules.fast.count_steps(layout) > 0) == has_moves {
                        Entry::push_copies(shape, shape.locate(men), found);
                    }
                }
            })
        };
        if loser.table.mover_hand > 0 {
            return Ok((SparsePlane::default(), lost));
        }
        Ok((with_moves(false), with_moves(true)))
    }

    /// Fills `reached` with the positions in which a side has a quiet slide to its goal.
    fn retract_slides(&mut self, mover: Mover<'_>) -> io::Result<()> {
        let is_complement = mover.side == Side::Loser;
        let plane = if is_complement {
            &self.wins.decided.all
        } else {
            &self.losses.decided.all
        };
        self.twins.fill(mover.context, plane, is_complement);
        let source = Source {
            plane,
            twins: &self.twins,
        };
        let terms: Vec<_> = mover.quiet_terms(mover.slide(), source).collect();
        retract(mover.context, mover.side, &terms, &mut self.reached)
    }

    fn is_dense(&self, frontier: &SparsePlane, one_in: usize) -> bool {
        let shape = self.safe.shape;
        // With no third ring, each position has eight copies and rows are short. Both make it
        // slower to retract a whole plane, so the threshold is higher.
        let most = shape.tiles * if shape.has_twins() { 1 } else { 32 } / one_in;
        let bits = frontier
            .entries()
            .iter()
            .map(|entry| entry.bits.count_ones() as usize);
        frontier.len() > most || bits.sum::<usize>() > most
    }

    fn all_new_losses(&mut self) -> io::Result<SparsePlane> {
        self.retract_slides(self.loser)?;
        Ok(self
            .reached
            .select(&self.safe, |escapes, safe| !(escapes | safe)))
    }

    /// The new wins, which have a quiet slide into the frontier's `losses`.
    fn wins_before(&mut self, losses: &SparsePlane) -> io::Result<SparsePlane> {
        if self.is_dense(losses, DENSE_LOSSES) {
            // The plane of losses is empty until the end, so it can hold the frontier meanwhile.
            self.losses.decided.all.insert(losses);
            self.retract_slides(self.winner)?;
            self.losses.decided.all.remove(losses);
            return Ok(self
                .reached
                .select(&self.wins.decided.all, |won, known| won & !known));
        }
        let (slides, known) = (QuietSlides::of(self.winner), &self.wins.decided.all);
        Ok(losses.expand(|entries, found| slides.new_wins(entries, known, found)))
    }

    /// The new losses, whose last saving move led to one of the frontier's `wins`.
    fn losses_before(&mut self, wins: &SparsePlane) -> io::Result<SparsePlane> {
        if self.is_dense(wins, DENSE_WINS) {
            return self.all_new_losses();
        }
        let (slides, all_wins) = (QuietSlides::of(self.loser), &self.wins.decided.all);
        Ok(wins.expand(|entries, found| slides.new_losses(entries, &self.safe, all_wins, found)))
    }

    /// Those of some positions whose quiet slides all lead to wins.
    fn lost_among(&self, candidates: &SparsePlane) -> SparsePlane {
        let (slides, all_wins) = (QuietSlides::of(self.loser), &self.wins.decided.all);
        candidates.expand(|entries, found| slides.losses_among(entries, all_wins, found))
    }
}
