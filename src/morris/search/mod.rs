//! Alpha-beta search, generic over the fast and the general path of the rules.
//!
//! | file | what it holds |
//! |---|---|
//! | `mod` | iterative deepening, and the threads |
//! | `root` | root moves, multi-PV and aspiration windows |
//! | `worker` | principal variation search, quiescence search, pruning and reductions |
//! | `tree`, `fast`, `general` | the game tree as the search sees it, and its two paths |
//! | `ordering` | staged move generation, killer moves and the history heuristic |
//! | `transposition` | the transposition table (TT) |
//! | `repetition` | draws by repetition |
//! | `abdada` | how threads share out the moves of a node |
//! | `limits`, `score`, `time` | what goes in and comes out, and time management |

mod abdada;
mod fast;
mod general;
mod limits;
mod ordering;
mod repetition;
mod root;
mod score;
mod time;
mod transposition;
mod tree;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

pub use limits::{Info, Limits, Signals};
pub use root::{RootLine, root_moves};
pub use score::Score;
pub use time::{InstantTime, TimeSource, Timer, default_time_source};
pub use transposition::TranspositionTable;

use self::abdada::BusyNodes;
use self::fast::FastTree;
use self::general::GeneralTree;
use self::repetition::DrawingPositions;
use self::score::mate_distance;
use self::transposition::TtContext;
use self::tree::GameTree;
use self::worker::{Shared, Worker};
use super::evaluation::{FastEvaluator, GeneralEvaluator};
use super::hardware::cpu::{Cpu, with_best_cpu};
use super::rules::{Game, Move};
use super::tablebase::Tablebase;

/// The stack of each search thread. The search recurses deeply, with its move lists on the stack.
pub const STACK_BYTES: usize = 4 << 20;
pub const MAX_THREADS: u16 = 256;
const MAX_DEPTH: u32 = 100;

/// One alpha-beta search of a game that is not over.
pub struct Search<'a> {
    pub game: &'a Game,
    /// The moves to choose among, from [`root_moves`].
    pub moves: &'a [Move],
    pub limits: &'a Limits,
    /// How many of the best lines to find.
    pub multi_pv: usize,
    pub threads: usize,
    /// Whether to evaluate by a network, where the rules have one.
    pub uses_network: bool,
    pub timer: &'a Timer<'a>,
    /// The tablebases to probe inside the tree. They were solved for the game's rules.
    pub tablebases: &'a [&'a Tablebase],
}

impl Search<'_> {
    /// Searches until a limit is met, and returns the best lines, best first.
    pub fn run(&self, tt: &mut TranspositionTable, report: &mut dyn FnMut(Info)) -> Vec<RootLine> {
        let (position, draw_rules) = (self.game.position(), self.game.draw_rules());
        if let Some(rules) = position.variant().fast_rules() {
            let tree = FastTree {
                rules,
                draw_rules,
                evaluator: FastEvaluator::new(position.rules(), self.uses_network),
                tablebases: self.tablebases,
            };
            self.run_on(tree, tt, report)
        } else {
            let tree = GeneralTree {
                rules: position.rules(),
                draw_rules,
                evaluator: GeneralEvaluator::new(position.rules(), self.uses_network),
                tablebases: self.tablebases,
            };
            self.run_on(tree, tt, report)
        }
    }

    fn run_on<T: GameTree>(
        &self,
        tree: T,
        tt: &mut TranspositionTable,
        report: &mut dyn FnMut(Info),
    ) -> Vec<RootLine> {
        let context = TtContext {
            rules: self.game.position().rules().clone(),
            draw_rules: self.game.draw_rules(),
            uses_network: self.uses_network,
        };
        let mate_plies = self.mate_plies();
        let shared = Shared {
            position: self.game.position(),
            drawing_positions: DrawingPositions::new::<T>(self.game),
            tree,
            tt: tt.begin_search(context, mate_plies.is_some()),
            timer: self.timer,
            node_limit: self.limits.nodes.unwrap_or(u64::MAX),
            is_exhaustive: mate_plies.is_some(),
            clock_horizon: worker::CLOCK_HORIZON.max(mate_plies.unwrap_or(0).min(MAX_DEPTH)),
            busy_nodes: (self.threads > 1).then(BusyNodes::new),
            nodes: AtomicU64::new(0),
            is_finished: AtomicBool::new(false),
        };
        with_best_cpu!(|cpu| self.with_helpers(cpu, &shared, || {
            let lines = self.deepen(Worker::new(cpu, &shared), report);
            shared.is_finished.store(true, Relaxed);
            lines
        }))
    }

    /// Runs `main` beside helper threads, which search the same tree and only fill the TT.
    #[cfg(feature = "parallel")]
    fn with_helpers<R>(
        &self,
        cpu: impl Cpu,
        shared: &Shared<'_, impl GameTree>,
        main: impl FnOnce() -> R,
    ) -> R {
        let help = || {
            let (mut worker, mut lines) = (Worker::new(cpu, shared), self.unsearched_lines());
            worker.may_stop = true;
            let _ = (1..=MAX_DEPTH).try_for_each(|depth| worker.iterate(&mut lines, 1, depth));
        };
        std::thread::scope(|scope| {
            for _ in 1..self.threads.min(MAX_THREADS.into()) {
                // The result is right without a helper, so one that cannot start is left out.
                let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
                let _ = builder.spawn_scoped(scope, help);
            }
            main()
        })
    }

    #[cfg(not(feature = "parallel"))]
    #[expect(clippy::unused_self, reason = "it stands in for a method that has one")]
    fn with_helpers<R>(
        &self,
        _: impl Cpu,
        _: &Shared<'_, impl GameTree>,
        main: impl FnOnce() -> R,
    ) -> R {
        main()
    }

    /// Iterative deepening. The first iteration cannot be stopped, so that there is always a move.
    fn deepen<T: GameTree>(
        &self,
        mut worker: Worker<'_, impl Cpu, T>,
        report: &mut dyn FnMut(Info),
    ) -> Vec<RootLine> {
        let mut lines = self.unsearched_lines();
        let wanted = self.multi_pv.max(1).min(lines.len());
        if T::HAS_ATOMIC_ACTIONS && self.limits.mate.is_some() {
            // Even one ply can take long if no removal is pruned, so quiescence search goes first.
            let _ = worker.iterate(&mut lines, wanted, 0);
            worker.may_stop = true;
        }
        for depth in 1..=self.last_depth() {
            let outcome = worker.iterate(&mut lines, wanted, depth);
            worker.may_stop = true;
            let nodes = worker.count_nodes();
            for (line, multi_pv) in lines[..wanted].iter().zip(1..) {
                report(Info {
                    depth: line.depth.max(1),
                    selective_depth: worker.selective_depth as u32,
                    multi_pv,
                    score: Score::new(line.score),
                    is_lower_bound: false,
                    value: None,
                    nodes,
                    time: self.timer.elapsed(),
                    pv: line.pv.clone(),
                });
            }
            let is_settled = lines[..wanted].iter().all(|line| self.is_settled(line));
            if outcome.is_err() || is_settled || !self.timer.may_deepen(lines.len()) {
                break;
            }
        }
        lines.truncate(wanted);
        lines
    }

    fn unsearched_lines(&self) -> Vec<RootLine> {
        let moves = self.moves.iter().copied();
        moves.map(RootLine::unsearched).collect()
    }

    fn mate_plies(&self) -> Option<u32> {
        self.limits.mate_plies(self.game.position())
    }

    fn last_depth(&self) -> u32 {
        let limits = [self.limits.depth, self.mate_plies()];
        limits
            .into_iter()
            .flatten()
            .fold(MAX_DEPTH, u32::min)
            .max(1)
    }

    /// Whether a line is the mate that was asked for, or one that more depth is unlikely to shorten.
    fn is_settled(&self, line: &RootLine) -> bool {
        mate_distance(line.score).is_some_and(|plies| {
            let plies = plies as u32;
            let was_asked_for =
                line.score > 0 && self.mate_plies().is_some_and(|most| plies <= most);
            was_asked_for || (self.limits.depth.is_none() && line.depth >= 2 * plies + 4)
        })
    }
}
