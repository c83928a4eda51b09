//! Probes: the value of a position, from its table or from a short search of the tables around it.

use super::ban::{BAN_PLIES, BanFreeResults};
use super::file::Part;
use super::table::OpenTable;
use super::{Dtz, Material, PlyLimit, ProbeError, ProbeState, TableRules, Tablebase};
use crate::morris::rules::{DrawRules, Game, Layout, PackedMove, Position, Rules, State, Wdl};

/// No win has a shorter distance.
const QUICKEST: u32 = 1;

impl Tablebase {
    /// Win, draw or loss for the side to move. The position's clock counts against the default
    /// limit of 100 plies.
    ///
    /// # Errors
    ///
    /// If the position has other rules, or a table that it needs is missing or corrupt.
    pub fn probe_wdl(&self, position: &Position) -> Result<Wdl, ProbeError> {
        // Any win that comes in time will do, so the quickest need not be found.
        let limit = DrawRules::USUAL
            .in_force(position.rules(), &position.state)
            .plies;
        let enough = limit.saturating_sub(position.clock()).max(1);
        self.probe(position, DrawRules::USUAL, enough).map(Dtz::wdl)
    }

    /// The result of [`probe_wdl`](Self::probe_wdl), with the distance to the next placement or
    /// capture.
    ///
    /// # Errors
    ///
    /// If the position has other rules, or a table that it needs is missing or corrupt.
    pub fn probe_dtz(&self, position: &Position) -> Result<Dtz, ProbeError> {
        self.probe(position, DrawRules::USUAL, QUICKEST)
    }

    /// The value of a game's current position under the game's own ply limit. It takes no account
    /// of repetitions of earlier positions.
    ///
    /// # Errors
    ///
    /// As for [`probe_dtz`](Self::probe_dtz), and if the tables cannot tell the value under that limit.
    pub fn probe_game(&self, game: &Game) -> Result<Dtz, ProbeError> {
        self.probe(game.position(), game.draw_rules(), QUICKEST)
    }

    // Probes of positions, which have a clock.

    /// The search for a win ends as soon as it finds one that takes no more than `enough` plies.
    fn probe(
        &self,
        position: &Position,
        draw_rules: DrawRules,
        enough: u32,
    ) -> Result<Dtz, ProbeError> {
        if !self.serves(position.variant()) {
            return Err(ProbeError::OtherRules);
        }
        let dtz = self.dtz_of_state(position.rules(), &position.state, enough)?;
        let dtz = dtz.adjusted(position, draw_rules);
        let is_certain = self.is_certain(position, draw_rules, dtz);
        is_certain.then_some(dtz).ok_or(ProbeError::Uncertain)
    }

    /// The tables hold no state in which a removal is owed, so those are tried one by one.
    fn dtz_of_state(&self, rules: &Rules, state: &State, enough: u32) -> Result<Dtz, ProbeError> {
        let table = Material::of(state.layout());
        if let Some(probed) = ProbeState::of(state) {
            // Only the general path knows who wins on a full board.
            return match table
                .fills(self.rules.fast.board)
                .then(|| rules.outcome(state))
            {
                Some(Some(outcome)) => Ok(Dtz::new(outcome.wdl_for(state.turn), 0)),
                _ => self.dtz_within(probed, enough),
            };
        }
        // Other rule sets can owe several removals, which come in too many orders to try.
        if state.owed[0] + state.owed[1] > 2 {
            return Err(ProbeError::Missing(table));
        }
        let (mut best, limit) = (Wdl::Loss, self.rules.limit_in(table));
        let mut removals = Vec::new();
        rules.for_each_action(state, |action| removals.push(action));
        for removal in removals {
            let next = rules.after(state, removal);
            let wdl = self.dtz_of_state(rules, &next, QUICKEST)?.wdl();
            best = best.max(if next.turn == state.turn { wdl } else { -wdl });
        }
        Ok(limit.zeroing(best))
    }

    /// Whether the [adjusted](Dtz::adjusted) value of a position, or of one of its moves, is true
    /// under a ply limit that may differ from the one that the tables were solved for.
    pub(crate) fn is_certain(&self, position: &Position, draw_rules: DrawRules, dtz: Dtz) -> bool {
        let (limit, solved_for) = (draw_rules.plies, self.rules.limit.plies());
        let (table, in_force) = (
            Material::of(position.layout()),
            self.rules.with_limit(PlyLimit::of(limit)),
        );
        match dtz {
            Dtz::Draw | Dtz::Win(0) | Dtz::Loss(0) => true,
            _ if limit == 0 => true,
            // A variant's own limit for endgames may be lower than both, and then they agree.
            _ if in_force.limit_in(table) == self.rules.limit_in(table) => true,
            // A stricter limit may be reached after the next capture.
            Dtz::Win(_) | Dtz::Loss(_) if limit < solved_for => self
                .max_dtz_after(table)
                .is_some_and(|max_dtz| max_dtz <= limit),
            Dtz::Win(_) | Dtz::Loss(_) => true,
            // A looser limit may allow a win that the tables call cursed.
            Dtz::CursedWin(_) | Dtz::BlessedLoss(_) => {
                limit <= solved_for || self.rules.limit == PlyLimit::NONE
            }
        }
    }

    /// The greatest DTZ that can follow a placement or a capture, from this table on.
    fn max_dtz_after(&self, from: Material) -> Option<u32> {
        let can_follow = |table: &Material| {
            let is_within = |table: Material| {
                let ([mover, other], [most, others_most]) = (table.totals(), from.totals());
                let has_no_more_in_hand =
                    table.mover_hand <= from.mover_hand && table.other_hand <= from.other_hand;
                mover <= most && other <= others_most && has_no_more_in_hand
            };
            let sides = [*table, table.after_slide()];
            table.has_slides(self.rules)
                && !sides.contains(&from)
                && sides.into_iter().any(is_within)
        };
        let has_slides_in_hand = from.is_placing() && from.has_slides(self.rules);
        let max_men = (!has_slides_in_hand).then_some(self.rules.fast.men);
        let mut tables = Material::all(self.rules, max_men)
            .into_iter()
            .filter(can_follow);
        let longest =
            tables.try_fold(0, |longest, table| Some(self.max_dtz(table)?.max(longest)))?;
        Some(longest + if self.rules.remill_ban { BAN_PLIES } else { 0 })
    }

    // Probes of layouts. These assume the tables' own ply limit and a clock of zero.

    /// A quick test of whether a probe can succeed: the layout's own table is there, or never has
    /// a file.
    #[inline]
    pub(crate) fn may_cover(&self, layout: Layout) -> bool {
        let (rules, table) = (self.rules, Material::of(layout));
        let is_ordinary =
            rules.covers_placing || !(table.is_placing() || table.fills(rules.fast.board));
        is_ordinary && (!table.is_stored(rules) || self.has(table))
    }

    /// A win, a draw or a loss, for a node of the search at which the clock is zero.
    #[inline]
    pub(crate) fn wdl_in_search(&self, state: ProbeState, draw_rules: DrawRules) -> Option<Wdl> {
        let (win, draw) = if draw_rules.plies == 0 {
            (Wdl::CursedWin, Wdl::Draw)
        } else {
            (Wdl::Win, Wdl::BlessedLoss)
        };
        // The tablebase keeps an error for its owner to report, and the search goes on without it.
        Some(if !self.is_at_least(state, draw).ok()? {
            Wdl::Loss
        } else if self.is_at_least(state, win).ok()? {
            Wdl::Win
        } else {
            Wdl::Draw
        })
    }

    pub(crate) fn dtz(&self, state: impl Into<ProbeState>) -> Result<Dtz, ProbeError> {
        self.dtz_within(state.into(), QUICKEST)
    }

    /// The result of a layout that has a file of its own, in as few look-ups as possible. The distance
    /// of a win is not exact.
    #[cfg(feature = "lab")]
    pub(crate) fn quick_dtz(&self, layout: Layout) -> Option<Dtz> {
        let (rules, table) = (self.rules, Material::of(layout));
        if !table.is_stored(rules) || table.fills(rules.fast.board) {
            return None;
        }
        let limit = rules.limit_in(table);
        // Under the ban a file has the wins too, so no move need be tried.
        if rules.remill_ban && self.is_at_least(layout, Wdl::Draw).ok()? {
            return Some(limit.zeroing(self.wdl(layout.into()).ok()?));
        }
        self.dtz_within(layout.into(), limit.plies()).ok()
    }

    fn dtz_within(&self, state: ProbeState, enough: u32) -> Result<Dtz, ProbeError> {
        let (layout, table) = (state.layout, Material::of(state.layout));
        if let Some(dtz) = self.terminal_dtz(layout) {
            return Ok(dtz);
        }
        self.check_covers(table)?;
        if state.has_ban() {
            let mut moves = self.rules.moves(state).into_iter();
            return moves.try_fold(Dtz::Loss(0), |best, played| {
                Ok(best.max(self.dtz_of_move(state, played)?))
            });
        }
        if !table.has_slides(self.rules) {
            return Ok(self.rules.limit.zeroing(self.wdl(state)?));
        }
        match self.open_table(table)?.loss(layout)? {
            Dtz::Draw => self.quickest_win(layout, enough),
            loss => Ok(loss),
        }
    }

    /// The value of a move for the side that plays it.
    pub(crate) fn dtz_of_move(
        &self,
        state: impl Into<ProbeState>,
        played: PackedMove,
    ) -> Result<Dtz, ProbeError> {
        let state = state.into();
        let (limit, next) = (
            self.rules.limit_in(Material::of(state.layout)),
            state.after(self.rules, played),
        );
        Ok(if played.is_zeroing() {
            limit.zeroing(-self.wdl(next)?)
        } else {
            limit.before(played, self.dtz(next)?)
        })
    }

    fn wdl(&self, state: ProbeState) -> Result<Wdl, ProbeError> {
        let is_at_least = |target| self.is_at_least(state, target);
        Ok(if !is_at_least(Wdl::Draw)? {
            if is_at_least(Wdl::BlessedLoss)? {
                Wdl::BlessedLoss
            } else {
                Wdl::Loss
            }
        } else if is_at_least(Wdl::Win)? {
            Wdl::Win
        } else if is_at_least(Wdl::CursedWin)? {
            Wdl::CursedWin
        } else {
            Wdl::Draw
        })
    }

    /// Whether the side to move can get `target` or better. This is cheaper than [`Self::dtz`].
    pub(crate) fn is_at_least(
        &self,
        state: impl Into<ProbeState>,
        target: Wdl,
    ) -> Result<bool, ProbeError> {
        let state: ProbeState = state.into();
        let (rules, layout, table) = (self.rules, state.layout, Material::of(state.layout));
        if let Some(dtz) = self.terminal_dtz(layout) {
            return Ok(dtz.wdl() >= target);
        }
        if target == Wdl::Loss {
            return Ok(true);
        }
        self.check_covers(table)?;
        if state.has_ban() {
            return self.reaches(state, 0, target);
        }
        if !table.is_stored(rules) {
            return self.has_placement_reaching(layout, target);
        }
        let (stored, has_slides) = (self.open_table(table)?, table.has_slides(rules));
        let is_in = |part| stored.contains(layout, part);
        Ok(match target {
            Wdl::Loss | Wdl::Draw => !is_in(Part::Losses)?,
            Wdl::BlessedLoss if has_slides => stored.loss(layout)?.wdl() >= target,
            Wdl::BlessedLoss => !is_in(Part::Losses)? || is_in(Part::BlessedLosses)?,
            _ if has_slides && !rules.remill_ban => {
                let enough = if target == Wdl::Win {
                    rules.limit_in(table).plies()
                } else {
                    u32::MAX
                };
                !is_in(Part::Losses)? && self.quickest_win(layout, enough)?.wdl() >= target
            }
            Wdl::CursedWin => is_in(Part::Wins)?,
            Wdl::Win => is_in(Part::Wins)? && !is_in(Part::CursedWins)?,
        })
    }

    /// Refuses a placing table if placing has rules of its own, since even its moves are then
    /// unknown.
    fn check_covers(&self, table: Material) -> Result<(), ProbeError> {
        if table.is_placing() && !self.rules.covers_placing {
            return Err(ProbeError::Missing(table));
        }
        Ok(())
    }

    fn terminal_dtz(&self, layout: Layout) -> Option<Dtz> {
        let (wdl, _) = self.rules.fast.terminal(layout)?;
        Some(Dtz::new(wdl, 0))
    }

    /// The value of a layout that has slides and is not lost, by a search of one ply. It settles for
    /// any win that takes no more than `enough` plies.
    fn quickest_win(&self, layout: Layout, enough: u32) -> Result<Dtz, ProbeError> {
        let (rules, state) = (self.rules, ProbeState::from(layout));
        let (limit, mut best) = (rules.limit_in(Material::of(layout)), Dtz::Draw);
        let mut last: Option<OpenTable<'_>> = None;
        let after_slide = self.open_table(Material::of(layout).after_slide()).ok();
        // No table holds the losses by a first mill, so a tile with no loss would then prove
        // nothing.
        let summarised = after_slide
            .filter(|_| !rules.fast.first_mill_wins)
            .and_then(|table| Some((table, table.summarised_shape()?)));
        for &played in &rules.moves(layout) {
            let next = state.after(rules, played);
            if let Some((table, shape)) = summarised
                && !(played.is_zeroing() || next.has_ban())
                && table.rules_out_loss(shape, next.layout)
            {
                continue;
            }
            let after = match self.terminal_dtz(next.layout) {
                Some(dtz) => dtz,
                None if next.has_ban() && self.is_at_least(next, Wdl::Draw)? => continue,
                None if next.has_ban() => limit.zeroing(self.wdl(next)?),
                None => {
                    let table = Material::of(next.layout);
                    let known = last.filter(|last| last.table.material == table);
                    let stored = known.map_or_else(|| self.open_table(table), Ok)?;
                    last.insert(stored).loss(next.layout)?
                }
            };
            best = best.max(limit.before(played, after));
            if best.plies().is_some_and(|plies| plies <= enough) {
                break;
            }
        }
        Ok(best)
    }

    /// Whether some placement achieves `target` or better. Captures are tried first, and then the
    /// placements that block a mill.
    fn has_placement_reaching(&self, layout: Layout, target: Wdl) -> Result<bool, ProbeError> {
        let threats = self.rules.fast.board.closing_points(layout.other);
        let mut moves = self.rules.moves(layout);
        moves.sort_by_key(|played| {
            let blocks = played.to().is_some_and(|to| threats.contains(to));
            (played.taken().is_none(), !blocks)
        });
        let refutation = (-target).next().unwrap_or(Wdl::Win);
        for played in moves {
            if !self.is_at_least(layout.after(played), refutation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl BanFreeResults for Tablebase {
    type Error = ProbeError;

    fn rules(&self) -> TableRules {
        self.rules
    }

    fn probe_unbanned(
        &self,
        layout: Layout,
        is_later: bool,
        target: Wdl,
    ) -> Result<bool, ProbeError> {
        let table = Material::of(layout);
        let is_reached = self.is_at_least(layout, target)?;
        Ok(match target {
            Wdl::Win if is_later && is_reached => {
                !self.open_table(table)?.contains(layout, Part::LateWins)?
            }
            Wdl::BlessedLoss if is_later && !is_reached => {
                let spare = self.rules.limit_in(table).plies().saturating_sub(BAN_PLIES);
                self.dtz(layout)?.plies() > Some(spare)
            }
            _ => is_reached,
        })
    }
}
