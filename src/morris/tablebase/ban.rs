//! The re-mill ban, which tables leave to a short search.
//!
//! A *swing* takes a man out of one mill and closes another. It captures, and the way back is then
//! banned on that side's next turn. Two quiet plies end every ban, so a table need hold only the
//! positions that have none.

use super::{Material, TableRules};
use crate::morris::rules::{
    ActionKind, Color, FEWEST_MEN, Layout, MoveList, PackedMove, State, Wdl,
};

/// The longest that a ban lasts, in plies.
pub const BAN_PLIES: u32 = 2;

/// A layout with its bans: all that a position's value depends on, apart from the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProbeState {
    pub layout: Layout,
    /// The slides that would undo the mover's last swing and the other side's.
    ways_back: [Option<PackedMove>; 2],
}

impl From<Layout> for ProbeState {
    #[inline]
    fn from(layout: Layout) -> Self {
        let ways_back = [None; 2];
        Self { layout, ways_back }
    }
}

impl ProbeState {
    /// The same state, unless a removal is owed in it.
    #[inline]
    pub fn of(state: &State) -> Option<Self> {
        let way_back = |color: Color| match state.banned[color as usize]?.kind() {
            ActionKind::Slide(from, to) => Some(PackedMove::slide(from, to)),
            _ => None,
        };
        (state.owed == [0; 2]).then(|| Self {
            layout: state.layout(),
            ways_back: [way_back(state.turn), way_back(!state.turn)],
        })
    }

    #[inline]
    pub fn has_ban(self) -> bool {
        self.ways_back != [None; 2]
    }

    /// Whether a step that would close a mill is banned.
    #[inline]
    pub fn bans(self, rules: TableRules, step: PackedMove) -> bool {
        self.ways_back[0] == Some(step) && self.leaves_mill(rules, step)
    }

    #[inline]
    pub fn leaves_mill(self, rules: TableRules, played: PackedMove) -> bool {
        let in_mills = rules.fast.board.in_mills(self.layout.mover);
        played.from().is_some_and(|from| in_mills.contains(from))
    }

    /// The state after a legal move.
    #[inline]
    pub fn after(self, rules: TableRules, played: PackedMove) -> Self {
        let swings =
            rules.remill_ban && played.taken().is_some() && self.leaves_mill(rules, played);
        let way_back = played.to().zip(played.from()).filter(|_| swings);
        let mut after = Self {
            layout: self.layout.after(played),
            ways_back: [None, way_back.map(|(from, to)| PackedMove::slide(from, to))],
        };
        // A reply often blocks the way back or breaks a mill, and then the ban forbids nothing.
        after.ways_back[0] = self.ways_back[1].filter(|&step| after.is_swing(rules, step));
        after
    }

    #[inline]
    fn is_swing(self, rules: TableRules, step: PackedMove) -> bool {
        let Layout { mover, other, .. } = self.layout;
        let in_mills = rules.fast.board.in_mills(mover ^ step.changed_points());
        let closes = |to| !(mover | other).contains(to) && in_mills.contains(to);
        step.to().is_some_and(closes) && self.leaves_mill(rules, step)
    }
}

/// The tables' answer to whether the side to move achieves its target.
#[derive(Clone, Copy)]
pub enum ProbeAnswer {
    Exact(bool),
    /// The answer with no ban and a clock of 0, which only a search can confirm.
    Likely(bool),
}

/// The results of positions with no ban, and a search of positions with a ban that ends in those
/// results. The tablebase and the solver each supply their own.
pub trait BanFreeResults {
    type Error;

    fn rules(&self) -> TableRules;

    /// Whether the mover gets `target` or better from a layout with no ban, in which both sides
    /// have enough men. The clock is 0, or [`BAN_PLIES`] if `is_later`.
    fn probe_unbanned(
        &self,
        layout: Layout,
        is_later: bool,
        target: Wdl,
    ) -> Result<bool, Self::Error>;

    /// Whether the mover gets `target` or better, which is above a loss. The clock is at most
    /// [`BAN_PLIES`].
    fn reaches(&self, state: ProbeState, clock: u32, target: Wdl) -> Result<bool, Self::Error> {
        match self.probe_state(state, clock, target)? {
            ProbeAnswer::Exact(is_reached) => Ok(is_reached),
            ProbeAnswer::Likely(_) => self.search(state, clock, target),
        }
    }

    #[inline]
    fn probe_state(
        &self,
        state: ProbeState,
        clock: u32,
        target: Wdl,
    ) -> Result<ProbeAnswer, Self::Error> {
        let layout = state.layout;
        if layout.mover_men() < FEWEST_MEN {
            return Ok(ProbeAnswer::Exact(false));
        }
        // The tables know the result at a clock of 0 and of 2, and at 1 it lies between the two. A
        // ban can only harm the side that it applies to.
        let is_reached = self.probe_unbanned(layout, clock == BAN_PLIES, target)?;
        let is_harmed = state.ways_back[usize::from(!is_reached)].is_some();
        let is_exact =
            !is_harmed && (clock != 1 || self.probe_unbanned(layout, true, target)? == is_reached);
        Ok(if is_exact {
            ProbeAnswer::Exact(is_reached)
        } else {
            ProbeAnswer::Likely(is_reached)
        })
    }

    fn search(&self, state: ProbeState, clock: u32, target: Wdl) -> Result<bool, Self::Error> {
        let (rules, layout) = (self.rules(), state.layout);
        let moves = rules.moves(state);
        if clock >= rules.limit_in(Material::of(layout)).plies() {
            match target {
                Wdl::Win => return Ok(false),
                Wdl::BlessedLoss => return Ok(!moves.is_empty()),
                _ => {}
            }
        }
        self.any_reaches(state, clock, &moves, target)
    }

    /// Whether one of the `moves` gets the mover `target` or better.
    fn any_reaches(
        &self,
        state: ProbeState,
        clock: u32,
        moves: &[PackedMove],
        target: Wdl,
    ) -> Result<bool, Self::Error> {
        let Some(refutation) = (-target).next() else {
            return Ok(true);
        };
        let child = |played: PackedMove| {
            let clock = if played.is_zeroing() { 0 } else { clock + 1 };
            (state.after(self.rules(), played), clock)
        };
        // Every move is looked up before any is searched. Quiet moves come last in a list, and end
        // the search soonest.
        let (mut likely, mut unlikely) = (MoveList::new(), MoveList::new());
        for &played in moves.iter().rev() {
            let (next, clock) = child(played);
            match self.probe_state(next, clock, refutation)? {
                ProbeAnswer::Exact(false) => return Ok(true),
                ProbeAnswer::Exact(true) => {}
                ProbeAnswer::Likely(false) => likely.push(played),
                ProbeAnswer::Likely(true) => unlikely.push(played),
            }
        }
        for &played in likely.iter().chain(&unlikely) {
            let (next, clock) = child(played);
            if !self.search(next, clock, refutation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
