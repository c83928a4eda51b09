//! Alpha-beta search by iterative deepening.

mod claims;
mod limits;
mod look_up;
mod node;
mod ordering;
mod path;
mod root;
mod score;
mod shared;
mod timer;
mod transpositions;
mod tuning;
mod worker;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

pub use limits::{Clock, Info, Limits, Signals};
pub use root::Line;
pub use score::{GREATEST_GUESS, MATE, Score};
pub use timer::Timer;
pub use transpositions::Transpositions;

use self::claims::Claims;
use self::node::Node;
use self::path::Path;
use self::score::mate_distance;
use self::shared::Shared;
use self::worker::Worker;
use super::evaluation::Evaluation;
use super::hardware::cpu::{Cpu, with_best_cpu};
use super::rules::{Game, PackedMove};
use super::tables::Tables;

/// The stack of each thread: a search recurses deeply, with its moves on it.
pub const STACK_BYTES: usize = 4 << 20;
pub const MAX_THREADS: u16 = 256;
const MAX_DEPTH: u32 = 100;

/// One search of a game that is not over.
pub struct Search<'a> {
    pub game: &'a Game,
    /// The moves to choose among.
    pub moves: &'a [PackedMove],
    pub limits: &'a Limits,
    /// How many of the best lines to find.
    pub lines: usize,
    pub threads: usize,
    pub evaluation: Evaluation,
    pub timer: &'a Timer<'a>,
    /// Looked into wherever they cover a position.
    pub tables: &'a [&'a Tables],
}

impl Search<'_> {
    /// The best lines, best first.
    pub fn run(
        &self,
        transpositions: &mut Transpositions,
        report: &mut dyn FnMut(Info),
    ) -> Vec<Line> {
        let (variant, draw_rules) = (self.game.position().fast(), self.game.draw_rules());
        let shared = Shared {
            variant,
            draw_rules,
            transpositions: transpositions.open(variant, draw_rules),
            evaluation: self.evaluation,
            timer: self.timer,
            tables: self.tables,
            node_limit: self.limits.nodes.unwrap_or(u64::MAX),
            is_exhaustive: self.limits.mate_plies.is_some(),
            claims: (self.threads > 1).then(Claims::new),
            nodes: AtomicU64::new(0),
            is_finished: AtomicBool::new(false),
        };
        with_best_cpu!(|cpu| self.run_threads(cpu, &shared, report))
    }

    fn run_threads(
        &self,
        cpu: impl Cpu,
        shared: &Shared<'_>,
        report: &mut dyn FnMut(Info),
    ) -> Vec<Line> {
        let path = Path::new(self.game);
        let worker = || Worker::new(cpu, shared, path.clone());
        thread::scope(|scope| {
            for _ in 1..self.threads {
                // A helper only fills the table, so one that cannot start is no loss.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let _ = builder.spawn_scoped(scope, || self.help(worker()));
            }
            let lines = self.lead(worker(), report);
            shared.is_finished.store(true, Relaxed);
            lines
        })
    }

    fn lead(&self, mut worker: Worker<'_, impl Cpu>, report: &mut dyn FnMut(Info)) -> Vec<Line> {
        let (root, mut lines) = self.root();
        let wanted = self.lines.max(1).min(lines.len());
        for depth in 1..=self.last_depth() {
            let outcome = worker.iterate(root, &mut lines, wanted, depth);
            worker.may_stop = true;
            let nodes = worker.count_nodes();
            for (index, line) in lines[..wanted].iter_mut().enumerate() {
                self.tidy(line);
                report(Info {
                    depth: line.depth,
                    selective_depth: worker.deepest_ply as u32,
                    rank: index + 1,
                    score: Score::new(line.score),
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

    fn help(&self, mut worker: Worker<'_, impl Cpu>) {
        let (root, mut lines) = self.root();
        worker.may_stop = true;
        let _ = (1..=MAX_DEPTH).try_for_each(|depth| worker.iterate(root, &mut lines, 1, depth));
    }

    fn root(&self) -> (Node, Vec<Line>) {
        let position = self.game.position();
        let root = Node {
            layout: position.layout(),
            clock: position.clock,
            ply: 0,
        };
        (
            root,
            self.moves.iter().copied().map(Line::unsearched).collect(),
        )
    }

    fn last_depth(&self) -> u32 {
        let limits = self.limits.depth.into_iter().chain(self.limits.mate_plies);
        limits.fold(MAX_DEPTH, u32::min).max(1)
    }

    /// Whether a line ends the game so surely that more depth would not change it.
    fn is_settled(&self, line: &Line) -> bool {
        mate_distance(line.score)
            .map(|plies| plies as u32)
            .is_some_and(|plies| {
                let was_asked_for =
                    line.score > 0 && self.limits.mate_plies.is_some_and(|most| plies <= most);
                was_asked_for || (self.limits.depth.is_none() && line.depth >= 2 * plies + 4)
            })
    }

    /// Some managers take a level score with a one-move line for a drawn game, so a short line gets a reply.
    fn tidy(&self, line: &mut Line) {
        if let [first] = line.pv[..] {
            let mut game = self.game.clone();
            game.play_unchecked(first.into());
            if game.outcome().is_none() {
                line.pv.extend(game.position().packed_moves().first());
            }
        }
    }
}
