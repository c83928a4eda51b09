//! Equilibria of two-player games with four actions a side.
//!
//! Every such game, degenerate or not, has an equilibrium in which each side makes the other
//! indifferent on a square, regular part of the matrix: a kernel (Shapley and Snow). There are 69.
//! Each candidate is judged by what a player could really gain against it, so nothing can cycle
//! and the answer is exact but for rounding.

use std::sync::LazyLock;

use super::linear::{self, ROUNDING, dot, greatest};
use crate::morra::rules::{HANDS, SUMS};

/// The probability of each hand.
pub type Mix = [f64; HANDS];
pub const EVEN_MIX: Mix = [1.0 / HANDS as f64; HANDS];
/// A player's payoffs, by their own action and then the other's.
pub type Payoffs = [[f64; HANDS]; HANDS];

/// One of the kernels, by its place in [`KERNELS`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Kernel(u8);

struct KernelEntry {
    /// The actions that each player uses, as bit sets of equal size.
    actions: [u8; 2],
    /// Every kernel, the most similar first: a slightly changed game has its equilibrium nearby.
    nearest: Vec<Kernel>,
}

static KERNELS: LazyLock<Vec<KernelEntry>> = LazyLock::new(|| {
    let sets = || 1..1u8 << HANDS;
    let mut all: Vec<[u8; 2]> = sets()
        .flat_map(|first| sets().map(move |second| [first, second]))
        .filter(|[first, second]| first.count_ones() == second.count_ones())
        .collect();
    all.sort_by_key(|[first, _]| first.count_ones());
    let entry = |&actions: &[u8; 2]| {
        let mut nearest: Vec<Kernel> = (0..all.len() as u8).map(Kernel).collect();
        nearest.sort_by_key(|other| {
            let [first, second] = all[usize::from(other.0)];
            (first ^ actions[0]).count_ones() + (second ^ actions[1]).count_ones()
        });
        KernelEntry { actions, nearest }
    };
    all.iter().map(entry).collect()
});

impl Kernel {
    fn entry(self) -> &'static KernelEntry {
        &KERNELS[usize::from(self.0)]
    }
}

/// Both players' payoffs.
#[derive(Clone, Copy, Debug)]
pub struct MatrixGame(pub [Payoffs; 2]);

impl MatrixGame {
    /// A round, in which each player's payoff depends on the sum alone.
    pub fn of_sums(by_sum: [[f64; SUMS]; 2]) -> Self {
        Self(by_sum.map(|payoff| {
            std::array::from_fn(|own| std::array::from_fn(|other| payoff[own + other]))
        }))
    }

    /// An equilibrium. `kernel` is tried first, and is left as the one that gave the answer.
    pub fn solve(&self, kernel: &mut Kernel) -> [Mix; 2] {
        let scale = greatest(self.0.as_flattened().as_flattened().iter().map(|x| x.abs()));
        let mut best = (f64::INFINITY, [[0.0; HANDS]; 2]);
        for &candidate in &kernel.entry().nearest {
            let Some(mixes) = self.on_kernel(candidate) else {
                continue;
            };
            let regret = self.regret(&mixes);
            if regret < best.0 {
                (best, *kernel) = ((regret, mixes), candidate);
            }
            if regret <= ROUNDING * scale {
                break;
            }
        }
        best.1
    }

    /// What `player` expects when both play `mixes`.
    pub fn value(&self, player: usize, mixes: &[Mix; 2]) -> f64 {
        dot(&self.replies(player, mixes), &mixes[player])
    }

    /// The most that either player gains by leaving `mixes`.
    pub fn regret(&self, mixes: &[Mix; 2]) -> f64 {
        greatest([0, 1].map(|player| {
            let replies = self.replies(player, mixes);
            greatest(replies) - dot(&replies, &mixes[player])
        }))
    }

    /// The regret of the best pair of unmixed actions: 0 unless the game needs a mix.
    pub fn pure_regret(&self) -> f64 {
        let regret = |player: usize, own: usize, other: usize| {
            greatest(self.0[player].map(|row| row[other])) - self.0[player][own][other]
        };
        let pairs = (0..HANDS).flat_map(|first| (0..HANDS).map(move |second| (first, second)));
        let regrets =
            pairs.map(|(first, second)| regret(0, first, second).max(regret(1, second, first)));
        regrets.fold(f64::INFINITY, f64::min)
    }

    fn replies(&self, player: usize, mixes: &[Mix; 2]) -> [f64; HANDS] {
        self.0[player].map(|row| dot(&row, &mixes[1 - player]))
    }

    fn on_kernel(&self, kernel: Kernel) -> Option<[Mix; 2]> {
        let [first, second] = kernel.entry().actions;
        Some([
            levelling_mix(&self.0[1], second, first)?,
            levelling_mix(&self.0[0], first, second)?,
        ])
    }
}

/// The mix over `columns` against which all of `rows` pay the same.
fn levelling_mix(payoffs: &Payoffs, rows: u8, columns: u8) -> Option<Mix> {
    let size = rows.count_ones() as usize;
    let (rows, columns) = (members(rows), members(columns));
    // The probabilities add up to 1, and each further row pays what the first does.
    let mut equations = [[1.0; HANDS]; HANDS];
    for (equation, &row) in equations[1..size].iter_mut().zip(&rows[1..]) {
        *equation = columns.map(|column| payoffs[row][column] - payoffs[rows[0]][column]);
    }
    let weights = linear::solve(equations, [1.0, 0.0, 0.0, 0.0], size)?;
    if weights.iter().any(|&weight| weight < -1e-9) {
        return None;
    }
    let mut mix = [0.0; HANDS];
    for (&column, weight) in columns[..size].iter().zip(weights) {
        mix[column] = weight;
    }
    Some(without_below(mix, ROUNDING))
}

/// The members of a bit set in order, and then padding.
fn members(mut set: u8) -> [usize; HANDS] {
    std::array::from_fn(|_| {
        let lowest = set.trailing_zeros() as usize % HANDS;
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The mix without its hands that are rarer than `threshold`.
pub fn without_below(mix: Mix, threshold: f64) -> Mix {
    let kept = mix.map(|p| if p < threshold { 0.0 } else { p });
    let total: f64 = kept.iter().sum();
    kept.map(|p| p / total)
}

/// The first of the hands that have the greatest number.
pub fn favourite(by_hand: &[f64]) -> usize {
    let better = |best: usize, hand: usize| {
        if by_hand[hand] > by_hand[best] {
            hand
        } else {
            best
        }
    };
    (1..by_hand.len()).fold(0, better)
}

/// The mix that is `share` of the way from one to another.
#[inline]
pub fn blend(from: &Mix, to: &Mix, share: f64) -> Mix {
    std::array::from_fn(|hand| from[hand] + share * (to[hand] - from[hand]))
}

/// What each hand is worth against `other`, given what each sum is worth.
#[inline]
pub fn hand_values(by_sum: &[f64; SUMS], other: &Mix) -> [f64; HANDS] {
    std::array::from_fn(|hand| dot(&by_sum[hand..hand + HANDS], other))
}

/// The probability of each sum.
#[inline]
pub fn sum_odds([owner, rival]: &[Mix; 2]) -> [f64; SUMS] {
    let mut odds = [0.0; SUMS];
    for (own, p) in owner.iter().enumerate() {
        for (other, q) in rival.iter().enumerate() {
            odds[own + other] += p * q;
        }
    }
    odds
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{HANDS, Kernel, MatrixGame, Mix};

    /// A smaller game is filled out by repeating its last row and column.
    fn zero_sum<const N: usize>(rows: [[i32; N]; N]) -> MatrixGame {
        let entry = |row: usize, column: usize| f64::from(rows[row.min(N - 1)][column.min(N - 1)]);
        MatrixGame([
            std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column))),
            std::array::from_fn(|column| std::array::from_fn(|row| -entry(row, column))),
        ])
    }

    fn solved(game: &MatrixGame) -> (f64, [Mix; 2]) {
        let mixes = game.solve(&mut Kernel::default());
        (game.value(0, &mixes), mixes)
    }

    #[track_caller]
    fn assert_close(found: f64, expected: f64) {
        assert!(
            (found - expected).abs() < 1e-12,
            "{found} is not {expected}"
        );
    }

    #[test]
    fn moriarty_against_holmes() {
        let (value, [rows, columns]) = solved(&zero_sum([[100, 0], [-50, 100]]));
        assert_close(value, 40.0);
        assert_close(rows[0], 0.6);
        assert_close(columns[0], 0.4);
    }

    #[test]
    fn odds_and_evens() {
        let (value, [rows, columns]) = solved(&zero_sum([[2, -3], [-3, 4]]));
        assert_close(value, -1.0 / 12.0);
        assert_close(rows[0], 7.0 / 12.0);
        assert_close(columns[0], 7.0 / 12.0);
    }

    #[test]
    fn two_finger_morra_with_guesses() {
        let game = zero_sum([[0, 2, -3, 0], [-2, 0, 0, 3], [3, 0, 0, -4], [0, -3, 4, 0]]);
        let (value, mixes) = solved(&game);
        assert_close(value, 0.0);
        for mix in mixes {
            assert_close(mix[1] + mix[2], 1.0);
            assert!((4.0 / 7.0 - 1e-12..=0.6 + 1e-12).contains(&mix[1]));
        }
    }

    #[test]
    fn games_full_of_ties_and_near_ties_are_solved() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for noise in [0.0, 1e-15, 1e-12, 1e-8, 1.0] {
            for _ in 0..2000 {
                let mut entry = || f64::from(rng.random_range(0..3)) + noise * rng.random::<f64>();
                let game = MatrixGame(
                    [[[(); HANDS]; HANDS]; 2].map(|m| m.map(|row| row.map(|()| entry()))),
                );
                let (_, mixes) = solved(&game);
                assert!(game.regret(&mixes) < 1e-13, "{game:?}");
                for mix in mixes {
                    assert_close(mix.iter().map(|p| p.abs()).sum(), 1.0);
                }
            }
        }
    }
}
