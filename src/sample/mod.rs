//! Samples of Morris positions with their exact values, and the files that hold them.
//!
//! `space` numbers the positions of a rule set, and `prober` reads their values from a tablebase,
//! through a `memo` in a small game. `puzzle` finds the forced line of a puzzle, and `file` writes a
//! sample and reads it as an exam.

mod file;
mod memo;
mod prober;
mod puzzle;
mod space;

use std::collections::HashSet;

use clap::ValueEnum;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

pub use file::{Question, read_questions};
pub use space::PieceCounts;

use self::prober::Prober;
use self::space::Shuffle;
use crate::morris::{Dtz, Game, Move, Position, Tablebase, Variant};

/// In a played game, one move in this many is picked with no regard to its value.
const MOVES_PER_RANDOM_MOVE: u32 = 8;
/// A sample ends once this many positions in a row have been of no use.
const MAX_MISSES: u32 = 500_000;
/// The tables are assumed to cover some counts of men if they know this many random positions with
/// those counts. More trials are needed if tables are missing, since a probe can decide some
/// positions by a short search with no table.
const TRIALS_OF_WHOLE_TABLES: usize = 2;
const TRIALS_OF_PARTIAL_TABLES: usize = 16;
/// A position in which the game is over does not count as a trial, so up to this many are picked
/// for each trial.
const PICKS_FOR_A_TRIAL: usize = 32;

/// Which positions a sample holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum SampleKind {
    /// Positions from games in which most moves keep the result
    Played,
    /// Every position is as likely as any other
    Uniform,
    /// At least half of the moves throw the result away
    Critical,
    /// One move wins, and forces a capture or the end of the game
    Puzzle,
}

/// A position in which the game goes on, with its exact values. It displays as a line of JSON.
pub struct SampledPosition {
    position: Position,
    /// The ply limit that the values hold under.
    draw_plies: u32,
    /// Each legal move, with its value for the mover.
    values: Vec<(Move, Dtz)>,
    /// The forced line of a puzzle.
    solution: Option<Vec<Move>>,
}

impl SampledPosition {
    fn value(&self) -> Dtz {
        let values = self.values.iter().map(|&(_, value)| value);
        values.max().unwrap_or(Dtz::Loss(0))
    }

    fn moves_that_keep_the_result(&self) -> impl Iterator<Item = Move> {
        let best = self.value().wdl().game_result();
        let keeping =
            (self.values.iter()).filter(move |&&(_, value)| value.wdl().game_result() == best);
        keeping.map(|&(played, _)| played)
    }

    fn is_critical(&self) -> bool {
        2 * self.moves_that_keep_the_result().count() <= self.values.len()
    }
}

/// An iterator over distinct positions. It ends when the tables give no more, or when one of them
/// is found to be corrupt.
pub struct Sampler<'a> {
    prober: Prober<'a>,
    kind: SampleKind,
    source: PositionSource,
    coverage: Coverage,
}

/// How many of a rule set's positions the tables know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    None,
    Partial,
    Whole,
}

enum PositionSource {
    Shuffle(Shuffle),
    SelfPlay(Box<SelfPlay>),
}

impl<'a> Sampler<'a> {
    /// The same tables, kind and seed give the same positions in the same order.
    pub fn new(tablebase: &'a Tablebase, variant: &Variant, kind: SampleKind, seed: u64) -> Self {
        let prober = Prober::new(tablebase, variant);
        let mut counts = PieceCounts::all(variant.rules());
        let is_covered = |counts: &PieceCounts, trials| {
            // What the tables cover must not depend on the seed.
            let mut rng = ChaCha8Rng::seed_from_u64(0);
            let picks =
                (0..trials * PICKS_FOR_A_TRIAL).filter_map(|_| counts.random(variant, &mut rng));
            let mut live = picks
                .filter(|position| position.outcome().is_none())
                .take(trials);
            live.all(|position| prober.value(&position).is_some())
        };
        let coverage = if tablebase.is_empty() {
            Coverage::None
        } else if (counts.iter()).all(|counts| is_covered(counts, TRIALS_OF_WHOLE_TABLES)) {
            Coverage::Whole
        } else {
            counts.retain(|counts| is_covered(counts, TRIALS_OF_PARTIAL_TABLES));
            Coverage::Partial
        };
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let source = match kind {
            SampleKind::Played => PositionSource::SelfPlay(Box::new(SelfPlay {
                game: prober.game(Position::start(variant.clone())),
                seen: HashSet::new(),
                rng,
            })),
            _ => PositionSource::Shuffle(Shuffle::new(variant, &counts, &mut rng)),
        };
        Self {
            prober,
            kind,
            source,
            coverage,
        }
    }

    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// The position with its values, if it is of the kind that is wanted.
    fn select(&self, position: Position) -> Option<SampledPosition> {
        match self.kind {
            SampleKind::Played | SampleKind::Uniform => self.prober.sample(position),
            SampleKind::Critical => {
                (self.prober.sample(position)).filter(SampledPosition::is_critical)
            }
            SampleKind::Puzzle => puzzle::find(&self.prober, position),
        }
    }
}

impl Iterator for Sampler<'_> {
    type Item = SampledPosition;

    fn next(&mut self) -> Option<SampledPosition> {
        for _ in 0..MAX_MISSES {
            let found = match &mut self.source {
                PositionSource::Shuffle(shuffle) => {
                    let position = shuffle.next()?;
                    self.select(position)
                }
                PositionSource::SelfPlay(games) => games.advance(&self.prober),
            };
            if self.prober.has_met_corruption() {
                break;
            }
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

/// One game after another, played by the tables where they reach.
struct SelfPlay {
    game: Game,
    /// The keys of the positions that have been given out.
    seen: HashSet<u64>,
    rng: ChaCha8Rng,
}

impl SelfPlay {
    /// Plays one move. It returns the position before the move, if that is new and the tables know
    /// its values.
    fn advance(&mut self, prober: &Prober) -> Option<SampledPosition> {
        if self.game.outcome().is_some() {
            self.game = prober.game(self.game.start_position().clone());
        }
        let position = self.game.position().clone().with_no_plies_used();
        let sampled = prober.sample(position);
        let rng = &mut self.rng;
        let sound = match &sampled {
            _ if rng.random_ratio(1, MOVES_PER_RANDOM_MOVE) => None,
            Some(sampled) => sampled.moves_that_keep_the_result().choose(rng),
            // Captures lead towards the endgames, whose tables are the first to be solved.
            None => (self.game.listed_moves().into_iter())
                .filter(|played| played.is_capture())
                .choose(rng),
        };
        let played = sound.or_else(|| self.game.listed_moves().choose(rng).copied())?;
        self.game.play_unchecked(played);
        sampled.filter(|sampled| self.seen.insert(sampled.position.key()))
    }
}
