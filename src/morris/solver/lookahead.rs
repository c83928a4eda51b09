//! One ply of lookahead into tables that are already solved. It values every placement and capture,
//! which is all that it takes to solve a table in which men are only placed.
//!
//! A table's wins and its losses are found separately. In a win the winner is to move, and needs
//! one move into a loss. In a loss the loser is to move, and has no move that avoids a win. So in
//! both cases the work is to find the positions that have a move into some [`Goal`].

use std::borrow::Borrow;
use std::io;

use super::Context;
use super::plane::{Plane, SparsePlane};
use super::retraction::{Filter, Source, Step, Term, Twins, retract};
use super::ring_moves::Side;
use super::wdl_table::{Decided, WdlTable, WdlTables};
use crate::morris::rules::{FEWEST_MEN, Protection, Wdl};
use crate::morris::tablebase::Material;
use crate::morris::tablebase::index::{Men, Shape};

enum Tiles<'a> {
    Borrowed(&'a Plane),
    Owned(Plane),
}

/// The positions that a move should lead to.
pub struct Goal<'a> {
    tiles: Tiles<'a>,
    twins: Twins,
}

impl<'a> Goal<'a> {
    fn new(context: &Context, tiles: Tiles<'a>, is_complement: bool) -> io::Result<Self> {
        let plane = match &tiles {
            Tiles::Borrowed(plane) => *plane,
            Tiles::Owned(plane) => plane,
        };
        let mut twins = Twins::new(context, plane.shape)?;
        twins.fill(context, plane, is_complement);
        Ok(Self { tiles, twins })
    }

    pub fn within(context: &Context, plane: Plane) -> io::Result<Self> {
        Self::new(context, Tiles::Owned(plane), false)
    }

    pub fn outside(context: &Context, plane: Plane) -> io::Result<Self> {
        Self::new(context, Tiles::Owned(plane), true)
    }

    /// The winner's goal is to reach one of the `results`, and the loser's is to avoid them all.
    /// The `ignored` positions are first taken out of the `results`.
    pub fn of(
        context: &Context,
        side: Side,
        results: &'a Plane,
        ignored: &[&SparsePlane],
    ) -> io::Result<Self> {
        let tiles = if ignored.iter().all(|positions| positions.is_empty()) {
            Tiles::Borrowed(results)
        } else {
            let mut rest = context.pool.copy(results)?;
            for positions in ignored {
                rest.remove(positions);
            }
            Tiles::Owned(rest)
        };
        Self::new(context, tiles, side == Side::Loser)
    }

    /// The positions of a table that give the side that moves into it `result` or better.
    pub fn at_least(context: &Context, table: &'a WdlTable, result: Wdl) -> io::Result<Self> {
        let side = Side::aiming_for(result);
        let Decided { all, cursed, .. } = table.after_move_of(side);
        match result {
            Wdl::Win | Wdl::BlessedLoss => Self::of(context, side, all, &[cursed]),
            _ => Self::of(context, side, all, &[]),
        }
    }

    /// As [`Self::at_least`], except that the goal for a cursed win or a blessed loss leaves out
    /// better results. Such a goal is nearly empty, and so is quick to retract.
    pub fn giving(context: &Context, table: &'a WdlTable, result: Wdl) -> io::Result<Self> {
        if !matches!(result, Wdl::CursedWin | Wdl::BlessedLoss) {
            return Self::at_least(context, table, result);
        }
        let Decided { all, cursed, .. } = table.after_move_of(Side::aiming_for(result));
        let mut plane = context.pool.empty(all.shape)?;
        plane.insert(cursed);
        Self::within(context, plane)
    }

    #[inline(always)]
    pub fn contains(&self, men: Men) -> bool {
        let Source { plane, twins } = self.source();
        plane.contains(plane.shape.locate(men)) != twins.is_complement()
    }

    #[inline(always)]
    fn source(&self) -> Source<'_> {
        Source {
            plane: match &self.tiles {
                Tiles::Borrowed(plane) => plane,
                Tiles::Owned(plane) => plane,
            },
            twins: &self.twins,
        }
    }
}

/// The moves of one side in one table.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub context: &'a Context,
    pub table: Material,
    pub side: Side,
}

impl Mover<'_> {
    /// The shape of the table's wins or losses.
    pub fn shape(self) -> &'static Shape {
        self.shape_with(self.table.mover, self.table.other)
    }

    fn shape_with(self, own: u8, theirs: u8) -> &'static Shape {
        let men = self.side.reorder([own, theirs]);
        Shape::of(self.context.rules.fast.board, men)
    }

    /// How the side moves a man that is on the board.
    pub fn slide(self) -> Step {
        let has_fewest = u32::from(self.table.totals()[0]) == FEWEST_MEN;
        if self.context.rules.fast.flying && has_fewest && self.table.mover > 0 {
            Step::Fly
        } else {
            Step::Slide
        }
    }

    fn after(self, step: Step) -> Option<Material> {
        match step {
            Step::Place => self.table.after_placement(),
            _ => self
                .table
                .has_slides(self.context.rules)
                .then(|| self.table.after_slide()),
        }
    }

    /// The terms for the steps that take nothing and lead into `source`.
    pub fn quiet_terms(self, step: Step, source: Source<'_>) -> impl Iterator<Item = Term<'_>> {
        let rules = self.context.rules;
        let filters = match rules.protection {
            _ if !self
                .after(step)
                .is_some_and(|after| after.may_follow_mill(rules)) =>
            {
                vec![Filter::All]
            }
            Protection::Always => vec![Filter::Quiet, Filter::AllInMills(!self.side)],
            Protection::UnlessAll | Protection::None => vec![Filter::Quiet],
        };
        filters.into_iter().map(move |filter| Term {
            step,
            filter,
            source,
        })
    }

    /// The goal for a `step` that closes a mill: the positions, just before the removal, in which
    /// some removal ends the game or reaches the `goal` of the table that it leads to. It is `None`
    /// if no such step can capture.
    pub fn captures<'g, G: Borrow<Goal<'g>>>(
        self,
        step: Step,
        goal: impl FnOnce(Material) -> io::Result<G>,
    ) -> io::Result<Option<Goal<'static>>> {
        let (context, rules) = (self.context, self.context.rules);
        let Some(after) = self
            .after(step)
            .filter(|after| after.may_follow_mill(rules))
        else {
            return Ok(None);
        };
        let shape = self.shape_with(after.other, after.mover);
        if rules.fast.first_mill_wins {
            return Goal::outside(context, context.pool.empty(shape)?).map(Some);
        }
        let before = if let Some(table) = after.after_capture(rules) {
            self.before_removal(shape, goal(table)?.borrow())?
        } else {
            let none = self.shape_with(after.other, after.mover - 1);
            self.before_removal(shape, &Goal::outside(context, context.pool.empty(none)?)?)?
        };
        Goal::within(context, before).map(Some)
    }

    /// The positions in which the side may take a man so as to reach `goal`.
    fn before_removal(self, shape: &'static Shape, goal: &Goal<'_>) -> io::Result<Plane> {
        let filters: &[_] = match self.context.rules.protection {
            Protection::UnlessAll => &[Filter::Unprotected, Filter::AllInMills(!self.side)],
            Protection::None => &[Filter::All],
            Protection::Always => &[Filter::Unprotected],
        };
        let (step, source) = (Step::Remove, goal.source());
        let term = |&filter| Term {
            step,
            filter,
            source,
        };
        let terms: Vec<_> = filters.iter().map(term).collect();
        let mut before = self.context.pool.plane(shape)?;
        retract(self.context, !self.side, &terms, &mut before)?;
        Ok(before)
    }

    /// The positions that have one of the given moves. A `quiet` move takes nothing and leads to
    /// its goal. A `capturing` move passes its filter and leads to a goal that [`Self::captures`]
    /// made.
    pub fn positions_with(
        self,
        quiet: &[(Step, Option<&Goal<'_>>)],
        capturing: &[(Step, Filter, Option<&Goal<'_>>)],
    ) -> io::Result<Plane> {
        let mut terms = Vec::new();
        for &(step, goal) in quiet {
            terms.extend(
                goal.into_iter()
                    .flat_map(|goal| self.quiet_terms(step, goal.source())),
            );
        }
        for &(step, filter, goal) in capturing {
            terms.extend(goal.map(Goal::source).map(|source| Term {
                step,
                filter,
                source,
            }));
        }
        let mut positions = Plane::empty(self.shape())?;
        retract(self.context, self.side, &terms, &mut positions)?;
        Ok(positions)
    }

    /// The positions that have one of these moves: a capture that ends the game, a placement or a
    /// capture into [`Goal::giving`] for `target`, or a quiet slide into `after_slide`. It takes no
    /// account of the re-mill ban.
    pub fn reaching(
        self,
        tables: &WdlTables,
        target: Wdl,
        after_slide: Option<&Goal<'_>>,
    ) -> io::Result<Plane> {
        let goal = |table| Goal::giving(self.context, &tables[&table], target);
        let slid_captures = self.captures(self.slide(), goal)?;
        let placed_captures = self.captures(Step::Place, goal)?;
        let placed = self.table.after_placement().map(goal).transpose()?;
        self.positions_with(
            &[(Step::Place, placed.as_ref()), (self.slide(), after_slide)],
            &[
                (Step::Place, Filter::Closing, placed_captures.as_ref()),
                (self.slide(), Filter::Closing, slid_captures.as_ref()),
            ],
        )
    }

    /// The two results that the side aims for, the better one first.
    pub fn targets(self) -> [Wdl; 2] {
        match self.side {
            Side::Winner => [Wdl::Win, Wdl::CursedWin],
            Side::Loser => [Wdl::Draw, Wdl::BlessedLoss],
        }
    }

    /// Values the placements and the captures, taking no account of the re-mill ban.
    pub fn zeroing_moves(self, tables: &WdlTables) -> io::Result<ZeroingMoves> {
        let best = self.reaching(tables, self.targets()[0], None)?;
        let cursed = self.only_cursed(tables, &best)?;
        Ok(ZeroingMoves { best, cursed })
    }

    /// The positions outside `best` that have a placement or a capture into a cursed result.
    fn only_cursed(self, tables: &WdlTables, best: &Plane) -> io::Result<SparsePlane> {
        let mut next = self
            .table
            .successors(self.context.rules)
            .filter(|&next| next != self.table.after_slide());
        if next.all(|next| tables[&next].after_move_of(self.side).cursed.is_empty()) {
            return Ok(SparsePlane::default());
        }
        Ok(self
            .reaching(tables, self.targets()[1], None)?
            .select(best, |cursed, best| cursed & !best))
    }
}

/// The positions of a table, sorted by what their best placement or capture achieves.
pub struct ZeroingMoves {
    /// Those in which the winner wins, or the loser gets at least a draw.
    pub best: Plane,
    /// Those in which the winner gets only a cursed win, or the loser only a blessed loss.
    pub cursed: SparsePlane,
}

impl ZeroingMoves {
    /// The wins or the losses of a table that has no other moves.
    pub fn into_decided(self, side: Side) -> Decided {
        let Self { mut best, cursed } = self;
        match side {
            Side::Winner => best.insert(&cursed),
            Side::Loser => best.complement(),
        }
        Decided {
            all: best,
            cursed,
            late: SparsePlane::default(),
        }
    }
}

/// Solves a table in which men are only placed.
pub fn solve_placing(
    context: &Context,
    table: Material,
    tables: &WdlTables,
) -> io::Result<WdlTable> {
    let decided = |side| {
        io::Result::Ok(
            Mover {
                context,
                table,
                side,
            }
            .zeroing_moves(tables)?
            .into_decided(side),
        )
    };
    Ok(WdlTable {
        material: table,
        wins: decided(Side::Winner)?,
        losses: decided(Side::Loser)?,
    })
}
