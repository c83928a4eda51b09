//! Ranking the root moves by a tablebase, so that no result is given up and every win comes closer.
//!
//! A tablebase knows nothing of a game's history. A repetition can slow a win or turn it into a
//! draw, though it never makes a win of a draw. [`RepetitionSolver`] works out which.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::morris::rules::{Color, DrawRules, Game, Move, PackedMove, Position, Wdl};
use crate::morris::search::Score;
use crate::morris::tablebase::{Dtz, Material, PlyLimit, ProbeState, Tablebase};

/// The most plies of a principal variation.
const MAX_PV_PLIES: usize = 12;
/// How many positions the repetition solver may expand for one move, and for all of them.
const NODES_FOR_A_MOVE: u32 = 2000;
const NODES_IN_ALL: u32 = 8000;
/// It expands this many even if the time is up.
const NODES_AT_LEAST: u32 = 400;
/// It looks no further than this for a slower win, which bounds its recursion.
const MAX_WIN_PLIES: u32 = 400;
/// It examines at most this many drawing positions to show that none is within reach.
const MAX_OBSTACLES_CHECKED: usize = 256;
/// The distance of a win that cannot be forced.
const NEVER: u32 = u32::MAX;

/// A root move, and what it is worth to the side that plays it.
#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub played: Move,
    /// The value in this game, as far as it is known.
    pub value: Dtz,
    /// The value holds under the ply limit in force, which may not be the tablebase's.
    holds_at_ply_limit: bool,
    /// A repetition might spoil the winner's play, and the solver could not tell.
    is_in_doubt: bool,
    /// The opponent's value after it, which tells apart captures with the same result.
    after: Dtz,
}

impl RankedMove {
    /// Greater for a better move. Moves with equal merit are equally good.
    pub fn merit(&self) -> impl Ord + use<> {
        // A doubtful win is worse than a sure one, and a doubtful loss better.
        let wdl = self.value.wdl();
        let is_preferred = self.is_in_doubt == (wdl == Wdl::Loss);
        (wdl, is_preferred, self.value, Reverse(self.after))
    }

    pub fn proven_value(&self) -> Option<Dtz> {
        (self.holds_at_ply_limit && !self.is_in_doubt).then_some(self.value)
    }

    pub fn score(&self) -> Score {
        match (self.value, self.proven_value()) {
            (Dtz::Win(plies), None) => Score::likely_win(plies),
            (Dtz::Loss(plies), None) => Score::likely_loss(plies),
            (value, _) => Score::Centipawns(value.centipawns()),
        }
    }

    /// Whether it wins, or might under the ply limit in force.
    pub fn may_win(&self) -> bool {
        match self.value {
            Dtz::Win(_) => true,
            Dtz::CursedWin(_) => !self.holds_at_ply_limit,
            _ => false,
        }
    }
}

/// The moves at the front of a ranking that are as good as its first.
pub fn best_of(moves: &[RankedMove]) -> &[RankedMove] {
    let mut equals = moves.chunk_by(|one, other| one.merit() == other.merit());
    equals.next().unwrap_or_default()
}

/// A tablebase's view of the moves in a game's current position.
pub struct Ranking<'a> {
    pub tablebase: &'a Tablebase,
    /// The moves, best first. There is at least one.
    pub moves: Vec<RankedMove>,
    game: &'a Game,
    /// The positions that would draw the game if they came once more.
    drawing: HashSet<ColoredState>,
}

/// A state and the colour of its mover, which together are a position that can repeat.
type ColoredState = (ProbeState, Color);

/// The state after a move, if the other side is then free to make an ordinary one.
fn child_of(position: &Position, played: Move) -> Option<ColoredState> {
    let next = position.after(played);
    let state = ProbeState::of(&next.state).filter(|_| next.turn() != position.turn());
    Some((state?, next.turn()))
}

fn limit_in(tablebase: &Tablebase, position: &Position) -> PlyLimit {
    tablebase.rules.limit_in(Material::of(position.layout()))
}

impl<'a> Ranking<'a> {
    /// Ranks the `moves`, if the tablebase knows them all. Once `must_stop` says so, values that
    /// repetitions could change are left unproven.
    pub fn new(
        tablebase: &'a Tablebase,
        game: &'a Game,
        moves: &[Move],
        must_stop: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let position = game.position();
        // Where placing has rules of its own, the tables cannot rank any move until it is over.
        if !tablebase.rules.covers_placing && !position.state.is_placing_over() {
            return None;
        }
        let probe = |&played: &Move| {
            let child = child_of(position, played)?;
            Some((played, child, tablebase.dtz(child.0).ok()?))
        };
        let mut probed: Vec<_> = moves.iter().map(probe).collect::<Option<_>>()?;
        let drawing = game.drawing_repetitions().into_iter();
        let drawing = drawing
            .filter_map(|state| Some((ProbeState::of(&state)?, state.turn)))
            .collect();

        // The best moves go first, since the solver's nodes may not last for all.
        let limit = limit_in(tablebase, position);
        probed.sort_by_key(|&(played, _, after)| Reverse(limit.before(played.into(), after)));
        let mut solver = RepetitionSolver::new(tablebase, &drawing, must_stop);
        let rank = |(played, child, after)| {
            solver.rank_move(position, game.draw_rules(), played, child, after)
        };
        let mut moves: Vec<_> = probed.into_iter().map(rank).collect();
        moves.sort_by_key(|ranked| Reverse(ranked.merit()));
        (!moves.is_empty()).then_some(Self {
            tablebase,
            moves,
            game,
            drawing,
        })
    }

    /// Best play after a move: two plies of a draw, and a win up to its next placement or capture.
    pub fn principal_variation(&self, first: &RankedMove) -> Vec<Move> {
        let mut pv = vec![first.played];
        let (mut position, mut value) = (self.game.position().after(first.played), first.after);
        let is_decided = first.value != Dtz::Draw;
        let mut is_open = is_decided && !first.played.is_zeroing();
        while (pv.len() < 2 || (is_open && pv.len() < MAX_PV_PLIES))
            && !self.is_drawn(&position)
            && let Some((reply, after)) = self.best_reply(&position, value)
        {
            is_open = is_decided && !reply.is_zeroing();
            pv.push(reply);
            (position, value) = (position.after(reply), after);
        }
        pv
    }

    fn is_drawn(&self, position: &Position) -> bool {
        let draw_rules = self
            .game
            .draw_rules()
            .in_force(position.rules(), &position.state);
        let state = ProbeState::of(&position.state);
        draw_rules.clock_has_run_out(position.clock())
            || state.is_some_and(|state| self.drawing.contains(&(state, position.turn())))
    }

    /// The first move that keeps the position's `value`, or else the best one, with the
    /// opponent's value after it.
    fn best_reply(&self, position: &Position, value: Dtz) -> Option<(Move, Dtz)> {
        let mut best: Option<(Dtz, Move, Dtz)> = None;
        for reply in position.legal_moves() {
            let after = self.tablebase.dtz(child_of(position, reply)?.0).ok()?;
            let reply_value = limit_in(self.tablebase, position).before(reply.into(), after);
            if reply_value >= value {
                return Some((reply, after));
            }
            if best.is_none_or(|(best_value, ..)| reply_value > best_value) {
                best = Some((reply_value, reply, after));
            }
        }
        best.map(|(_, reply, after)| (reply, after))
    }
}

/// Finds the DTZ of a won position when some positions are draws by repetition.
///
/// It is IDA* on the AND/OR tree, with the tablebase's DTZ as the lower bound. The winner's
/// quickest play never comes to a position twice, so it makes no new draws of its own.
struct RepetitionSolver<'a> {
    tablebase: &'a Tablebase,
    drawing: &'a HashSet<ColoredState>,
    /// The drawing positions that the tablebase calls decided, by rising DTZ. Only they can be in
    /// the way of a win.
    obstacles: Vec<(u32, ColoredState)>,
    /// The lower and the upper bound that have been proven for each expanded position.
    bounds: HashMap<ColoredState, (u32, u32)>,
    nodes: u32,
    node_limit: u32,
    must_stop: &'a dyn Fn() -> bool,
}

impl<'a> RepetitionSolver<'a> {
    fn new(
        tablebase: &'a Tablebase,
        drawing: &'a HashSet<ColoredState>,
        must_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        // A position that cannot be probed may be in the way of any win.
        let plies = |state: ProbeState| tablebase.dtz(state).map_or(Some(0), Dtz::plies);
        let mut obstacles: Vec<_> = drawing
            .iter()
            .filter_map(|&position| Some((plies(position.0)?, position)))
            .collect();
        obstacles.sort_unstable_by_key(|&(plies, _)| plies);
        Self {
            tablebase,
            drawing,
            obstacles,
            bounds: HashMap::new(),
            nodes: 0,
            node_limit: 0,
            must_stop,
        }
    }

    /// Values a move in its game, given the tablebase's value `after` it.
    fn rank_move(
        &mut self,
        position: &Position,
        draw_rules: DrawRules,
        played: Move,
        child: ColoredState,
        after: Dtz,
    ) -> RankedMove {
        let (tablebase, packed): (_, PackedMove) = (self.tablebase, played.into());
        let ranked = |after| {
            let value = limit_in(tablebase, position).before(packed, after);
            let value = value.adjusted(position, draw_rules);
            RankedMove {
                played,
                value,
                holds_at_ply_limit: tablebase.is_certain(position, draw_rules, value),
                is_in_doubt: false,
                after,
            }
        };
        if self.drawing.contains(&child) {
            return ranked(Dtz::Draw);
        }
        let mut best_case = ranked(after);
        let (Dtz::Win(_) | Dtz::Loss(_), false, Some(dtz)) =
            (best_case.value, played.is_zeroing(), after.plies())
        else {
            return best_case;
        };

        let winner_moves = after.wdl() > Wdl::Draw;
        self.node_limit = NODES_IN_ALL.min(self.nodes + NODES_FOR_A_MOVE);
        let mut within = dtz;
        loop {
            within = match self.distance(child, winner_moves, dtz, within) {
                Some(NEVER) => return ranked(Dtz::Draw),
                Some(plies) if plies <= within => return best_case,
                Some(plies) if plies <= MAX_WIN_PLIES => plies,
                _ => {
                    best_case.is_in_doubt = true;
                    return best_case;
                }
            };
            best_case = ranked(if winner_moves {
                Dtz::Win(within)
            } else {
                Dtz::Loss(within)
            });
            if let Dtz::CursedWin(_) | Dtz::BlessedLoss(_) = best_case.value {
                // The way round the repetitions, if there is one, runs into the ply limit.
                return if best_case.holds_at_ply_limit {
                    ranked(Dtz::Draw)
                } else {
                    best_case
                };
            }
        }
    }

    /// The plies that the winner needs from a position whose tablebase distance is `dtz`. A result
    /// of at most `within` is an upper bound, and a greater result is a lower bound. It is `None`
    /// if the nodes run out or a probe fails.
    fn distance(
        &mut self,
        position: ColoredState,
        winner_moves: bool,
        dtz: u32,
        within: u32,
    ) -> Option<u32> {
        if dtz > within || !self.may_meet_obstacle(position, dtz) {
            return Some(dtz);
        }
        let (lower, upper) = self.bounds.get(&position).copied().unwrap_or((dtz, NEVER));
        if lower > within {
            return Some(lower);
        } else if upper <= within {
            return Some(upper);
        }
        let plies = self.expand(position, winner_moves, within)?;
        let bounds = if plies <= within {
            (lower, plies)
        } else {
            (plies, upper)
        };
        self.bounds.insert(position, bounds);
        Some(plies)
    }

    /// Finds [`Self::distance`] by trying each move. The winner needs one move that wins within the
    /// bound, and the loser needs one move that lasts beyond it.
    fn expand(&mut self, position: ColoredState, winner_moves: bool, within: u32) -> Option<u32> {
        self.nodes += 1;
        if self.nodes > self.node_limit || (self.nodes > NODES_AT_LEAST && (self.must_stop)()) {
            return None;
        }
        let ((state, turn), rules) = (position, self.tablebase.rules);
        let mut moves = Vec::new();
        for played in rules.moves(state) {
            let child = (state.after(rules, played), !turn);
            let value = self.tablebase.dtz_of_move(state, played).ok()?;
            let keeps_win =
                (value.wdl() > Wdl::Draw) == winner_moves && !self.drawing.contains(&child);
            let plies = value.plies().filter(|_| keeps_win).unwrap_or(NEVER);
            moves.push((plies, (!played.is_zeroing()).then_some(child)));
        }
        // Each side tries its best move first.
        moves.sort_by_key(|&(plies, _)| if winner_moves { plies } else { NEVER - plies });
        let mut result = if winner_moves { NEVER } else { 0 };
        for (mut plies, child) in moves {
            if let Some(child) = child.filter(|_| plies <= within) {
                let rest = self.distance(child, !winner_moves, plies - 1, within - 1)?;
                plies = rest.saturating_add(1);
            }
            if (plies <= within) == winner_moves {
                return Some(plies);
            }
            result = if winner_moves {
                result.min(plies)
            } else {
                result.max(plies)
            };
        }
        Some(result)
    }

    /// Whether the tablebase's quickest win might pass through a drawing position. Along it DTZ
    /// falls with every ply, and each ply moves one man.
    fn may_meet_obstacle(&self, (state, turn): ColoredState, dtz: u32) -> bool {
        let layout = state.layout;
        let nearer = &self.obstacles[..self.obstacles.partition_point(|&(plies, _)| plies < dtz)];
        nearer.len() > MAX_OBSTACLES_CHECKED
            || nearer.iter().any(|&(plies, (obstacle, its_turn))| {
                let obstacle = if its_turn == turn {
                    obstacle.layout
                } else {
                    obstacle.layout.swapped()
                };
                let men_to_move =
                    (layout.mover & !obstacle.mover).len() + (layout.other & !obstacle.other).len();
                men_to_move <= dtz - plies
            })
    }
}
