//! The search for positions in which an engine with a mutant's rules must give a wrong answer.
//!
//! An engine that has only `go` shows one move of its list. So it is not enough that the mutant's
//! moves differ from the true ones: most of them must be illegal, or it must have none. Random
//! positions in which the two differ are therefore improved by hill climbing.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::mutant::{Mutant, listed_moves};
use crate::morris::{Bitboard, Color, Game, Move, Reason, Variant};
use crate::sample::PieceCounts;

/// The most plies that are played from a set-up position. Closing a mill for the second time needs four.
const MAX_PLIES: usize = 4;
/// The pool has about this many games of each length.
const GAMES_PER_LENGTH: usize = 1000;
/// This many more games are made in which the mover is blocked, since chance seldom gives one.
const BLOCKED_GAMES: usize = 16;
/// This many games in which a mutant differs are compared, and the best [`CLIMBS`] are improved.
const STARTS_COMPARED: usize = 60;
const CLIMBS: usize = 10;
const STEPS_PER_CLIMB: usize = 300;
/// How many games are kept for each side to move: the first number if they are sure to expose the
/// mutant, and the second if they are only likely to.
const GAMES_PER_KEY: [usize; 2] = [2, 6];
/// A board has many lines, so each gets fewer. No game is sure to show a missing mill, since one of
/// its own men can always slide to the point that would close it.
const GAMES_PER_LINE: [usize; 2] = [1, 3];
/// How many finished games are kept for each way to end and each winner.
const GAMES_PER_OUTCOME: usize = 2;

/// A game in which a mutant differs from the true rules.
pub struct DistinguishingGame {
    pub game: Game,
    /// Whether the mutant may give an illegal move in it, or none.
    pub shows_in_play: bool,
}

/// Short random games from random positions, the shortest first.
pub struct Pool(Vec<Candidate>);

#[derive(Clone)]
struct Candidate {
    counts: PieceCounts,
    game: Game,
    legal: Vec<Move>,
}

/// How a mutant's moves compare with the true ones, where the two differ.
#[derive(Clone, Copy)]
struct Difference {
    moves: usize,
    illegal: usize,
}

impl Difference {
    /// The chance that a mutant which plays at random is caught.
    fn chance(self) -> f64 {
        match self.moves {
            0 => 1.0,
            moves => self.illegal as f64 / moves as f64,
        }
    }

    fn is_sure(self) -> bool {
        self.illegal == self.moves
    }

    /// What hill climbing maximises. It rises with [`Self::chance`], and also as the mutant has
    /// fewer moves, even if all of them are legal.
    fn fitness(self) -> f64 {
        (self.illegal + 1) as f64 / (self.moves + 1) as f64
    }
}

impl Pool {
    pub fn new(start: &Game, rng: &mut ChaCha8Rng) -> Self {
        let variant = start.position().variant();
        let all = PieceCounts::all(variant.rules());
        let counts_where = |is_wanted: &dyn Fn(&PieceCounts) -> bool| -> Vec<_> {
            all.iter().copied().filter(is_wanted).collect()
        };
        let is_last = |counts: &PieceCounts| counts.hands[0] + counts.hands[1] == 1;
        let is_intact = |counts: &PieceCounts| {
            counts.on_board[0] + counts.on_board[1] + 1 == 2 * variant.rules().men
        };
        // Several rules act only where placing ends, and some of those only on a full board.
        let phases = [
            (counts_where(&|counts| !counts.is_placing()), 10),
            (counts_where(&|counts| counts.is_placing()), 6),
            (counts_where(&is_last), 2),
            (
                counts_where(&|counts| is_last(counts) && is_intact(counts)),
                2,
            ),
        ];
        let mut candidates = Vec::new();
        for plies in 0..=MAX_PLIES {
            candidates.extend((0..GAMES_PER_LENGTH).filter_map(|_| {
                let (phase, _) = phases.choose_weighted(rng, |&(_, weight)| weight).ok()?;
                Candidate::random(start, *phase.choose(rng)?, plies, rng)
            }));
        }
        let freedom = |candidate: &Candidate| {
            let steps = candidate
                .legal
                .iter()
                .filter(|&&played| played != Move::PASS);
            let is_decided =
                (candidate.game.outcome()).is_some_and(|end| end.reason != Reason::NoMoves);
            (!is_decided).then(|| 1.0 / (steps.count() + 1) as f64)
        };
        let sliding = candidates
            .iter()
            .filter(|candidate| !candidate.counts.is_placing());
        let blocked: Vec<_> = (sliding.take(BLOCKED_GAMES))
            .map(|candidate| candidate.climb(freedom, rng))
            .collect();
        candidates.extend(blocked);
        candidates.sort_by_key(|candidate| candidate.game.moves().len());
        Self(candidates)
    }

    /// The games of this many plies that go on.
    pub fn live_games(&self, plies: usize) -> impl Iterator<Item = &Game> {
        let live = self.live().map(|candidate| &candidate.game);
        live.filter(move |game| game.moves().len() == plies)
    }

    /// A few games for each way to end. Those that end by a move are preferred.
    pub fn finished_games(&self) -> Vec<&Game> {
        let mut kept: Vec<&Game> = Vec::new();
        for Candidate { game, .. } in self.0.iter().rev() {
            let alike = kept
                .iter()
                .filter(|other| other.outcome() == game.outcome());
            if game.outcome().is_some() && alike.count() < GAMES_PER_OUTCOME {
                kept.push(game);
            }
        }
        kept
    }

    /// The games that best tell the mutant at `index` from the true rules.
    pub fn distinguishing_games(
        &self,
        index: usize,
        mutants: &[Mutant],
        rng: &mut ChaCha8Rng,
    ) -> Vec<DistinguishingGame> {
        let mutant = &mutants[index];
        if !mutant.changes_a_key() {
            // The wrong answer must not be one that a mutant of a key could give too.
            let is_its_own = |candidate: &Candidate| {
                let keys = mutants.iter().filter(|other| other.changes_a_key());
                let moves = |mutant: &Mutant| mutant.moves(&candidate.game, &candidate.legal);
                let own = moves(mutant).unwrap_or_default();
                let mut theirs = keys.filter_map(moves).flatten();
                !theirs.any(|played| own.contains(&played) && !candidate.legal.contains(&played))
            };
            let first = Color::BOTH[index % 2];
            let mut best = Vec::new();
            for side in [first, !first] {
                if !best.iter().any(|&(_, found)| Difference::is_sure(found)) {
                    best.extend(self.best_for(mutant, side, GAMES_PER_LINE, is_its_own, rng));
                }
            }
            return best.into_iter().map(distinguishing_game).collect();
        }
        let mut games = Vec::new();
        for side in Color::BOTH {
            let best = self.best_for(mutant, side, GAMES_PER_KEY, |_| true, rng);
            let refused = (best.iter())
                .find_map(|(candidate, _)| candidate.after_a_move_missing_from(mutant));
            games.extend(best.into_iter().map(distinguishing_game).chain(refused));
        }
        games
    }

    fn live(&self) -> impl Iterator<Item = &Candidate> {
        self.0
            .iter()
            .filter(|candidate| !candidate.legal.is_empty())
    }

    /// Climbs until it has enough games with `side` to move that are sure to show the mutant. If it
    /// finds too few, it gives the likeliest.
    fn best_for(
        &self,
        mutant: &Mutant,
        side: Color,
        [sure, likely]: [usize; 2],
        is_usable: impl Fn(&Candidate) -> bool,
        rng: &mut ChaCha8Rng,
    ) -> Vec<(Candidate, Difference)> {
        let fitness = |candidate: &Candidate| {
            let difference = candidate.difference(mutant);
            difference
                .filter(|_| candidate.game.position().turn() == side)
                .map(Difference::fitness)
        };
        let own = self
            .live()
            .filter(|candidate| candidate.game.position().turn() == side);
        let differing = own.filter_map(|candidate| Some((candidate, fitness(candidate)?)));
        let mut starts: Vec<_> = differing.take(STARTS_COMPARED).collect();
        starts.sort_by(|(one, its), (other, theirs)| {
            let by_length = one.game.moves().len().cmp(&other.game.moves().len());
            by_length.then(theirs.total_cmp(its))
        });
        let mut found: Vec<(Candidate, Difference)> = Vec::new();
        for (start, _) in starts.into_iter().take(CLIMBS) {
            let peak = start.climb(fitness, rng);
            let difference = peak.difference(mutant).filter(|_| is_usable(&peak));
            found.extend(difference.map(|difference| (peak, difference)));
            if found
                .iter()
                .filter(|(_, difference)| difference.is_sure())
                .count()
                == sure
            {
                found.retain(|(_, difference)| difference.is_sure());
                break;
            }
        }
        found.sort_by(|(_, one), (_, other)| other.chance().total_cmp(&one.chance()));
        found.truncate(likely);
        found
    }
}

fn distinguishing_game((candidate, difference): (Candidate, Difference)) -> DistinguishingGame {
    DistinguishingGame {
        game: candidate.game,
        shows_in_play: difference.chance() > 0.0,
    }
}

impl Candidate {
    /// The game that `moves` make from these men, if they are whole legal turns and it is not drawn
    /// by counting. It has the variant and the draw rules of `model`.
    fn new(
        model: &Game,
        counts: PieceCounts,
        men: [Bitboard; 2],
        moves: impl Iterator<Item = Move>,
    ) -> Option<Self> {
        let start = counts.position(model.position().variant(), men)?;
        let mut game = Game::from_position(start, model.draw_rules());
        for played in moves {
            game.play(played).ok().filter(|()| !game.is_mid_turn())?;
        }
        Self::of_game(counts, game)
    }

    fn of_game(counts: PieceCounts, game: Game) -> Option<Self> {
        let legal = listed_moves(game.position())?;
        let is_drawn_by_counting = game.outcome().is_some() && !legal.is_empty();
        (!is_drawn_by_counting).then_some(Self {
            counts,
            game,
            legal,
        })
    }

    /// A game of up to this many plies, from a position in which it is not over.
    fn random(
        model: &Game,
        counts: PieceCounts,
        plies: usize,
        rng: &mut ChaCha8Rng,
    ) -> Option<Self> {
        let variant = model.position().variant();
        let start = counts.position(variant, random_men(variant, counts, rng)?)?;
        let mut game = Game::from_position(start, model.draw_rules());
        if game.outcome().is_some() {
            return None;
        }
        while game.moves().len() < plies
            && let Some(played) = random_move(&game, rng)
        {
            game.play_unchecked(played);
        }
        Self::of_game(counts, game)
    }

    fn difference(&self, mutant: &Mutant) -> Option<Difference> {
        let moves = mutant.moves(&self.game, &self.legal)?;
        let illegal = (moves != self.legal)
            .then(|| moves.iter().filter(|played| !self.legal.contains(played)))?;
        let (moves, illegal) = (moves.len(), illegal.count());
        let differs = illegal > 0 || moves < self.legal.len();
        (differs && !self.legal.is_empty()).then_some(Difference { moves, illegal })
    }

    /// Moves the men of the first position about, and keeps each change that does not lower
    /// `fitness`, which is at most 1.
    fn climb(&self, fitness: impl Fn(&Self) -> Option<f64>, rng: &mut ChaCha8Rng) -> Self {
        let (mut best, mut height) = (self.clone(), fitness(self).unwrap_or(0.0));
        for _ in 0..STEPS_PER_CLIMB {
            if height >= 1.0 {
                break;
            }
            if let Some(next) = best.with_two_points_swapped(rng)
                && let Some(reached) = fitness(&next).filter(|&reached| reached >= height)
            {
                (best, height) = (next, reached);
            }
        }
        best
    }

    fn with_two_points_swapped(&self, rng: &mut ChaCha8Rng) -> Option<Self> {
        let start = self.game.start_position();
        let mut men = Color::BOTH.map(|side| start.men(side));
        let side = usize::from(rng.random::<bool>());
        let from = men[side].into_iter().choose(rng)?;
        let to = (start.variant().board().points() & !men[side])
            .into_iter()
            .choose(rng)?;
        let both = Bitboard::from_iter([from, to]);
        men[side] ^= both;
        if men[1 - side].contains(to) {
            men[1 - side] ^= both;
        }
        Self::new(&self.game, self.counts, men, self.game.moves())
    }

    /// The game after a legal move that the mutant does not have. An engine that checks the moves
    /// that it is given will refuse it.
    fn after_a_move_missing_from(&self, mutant: &Mutant) -> Option<DistinguishingGame> {
        let moves = mutant.moves(&self.game, &self.legal)?;
        let mut lacking = self.legal.iter().filter(|played| !moves.contains(played));
        lacking.find_map(|&played| {
            let mut game = self.game.clone();
            game.play_unchecked(played);
            let Self { game, legal, .. } = Self::of_game(self.counts, game)?;
            (!legal.is_empty()).then_some(DistinguishingGame {
                game,
                shows_in_play: true,
            })
        })
    }
}

/// Men with these counts. They often stand in mills, as in real games and unlike in random ones.
fn random_men(
    variant: &Variant,
    counts: PieceCounts,
    rng: &mut ChaCha8Rng,
) -> Option<[Bitboard; 2]> {
    let (board, mut men) = (variant.board(), [Bitboard::EMPTY; 2]);
    let first = usize::from(rng.random::<bool>());
    for side in [first, 1 - first] {
        let count = u32::from(counts.on_board[side]);
        while !variant.rules().first_mill_wins
            && rng.random_ratio(3, 5)
            && let Some(&mill) = board.mills().choose(rng)
        {
            if !mill.intersects(men[1 - side]) && (men[side] | mill).len() <= count {
                men[side] |= mill;
            }
        }
        while men[side].len() < count {
            let free = board.points() & !(men[0] | men[1]);
            men[side] |= free.into_iter().choose(rng)?.into();
        }
    }
    Some(men)
}

/// A random legal move, and more often than not a capture if there is one.
pub fn random_move(game: &Game, rng: &mut ChaCha8Rng) -> Option<Move> {
    let moves = listed_moves(game.position()).filter(|_| game.outcome().is_none())?;
    let captures = moves.iter().filter(|played| played.is_capture());
    let capture = captures.choose(rng).filter(|_| rng.random_ratio(2, 3));
    capture.or_else(|| moves.choose(rng)).copied()
}
