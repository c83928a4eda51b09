//! Nash equilibria of 4 by 4 bimatrix games, by support enumeration.
//!
//! Every such game, degenerate or not, has an equilibrium in which each player makes the other
//! indifferent on a square, nonsingular submatrix: a kernel (Shapley and Snow). There are 69.
//! Each candidate is judged by its regret, so nothing can cycle, and the answer is exact but for
//! rounding.

use std::sync::LazyLock;

use super::linear::{self, ROUNDING, dot, max_of};
use crate::morra::rules::{HANDS, SUMS};

/// The probability of each hand.
pub type MixedStrategy = [f64; HANDS];
/// A strategy profile: the first player's mixed strategy and the second's.
pub type Profile = [MixedStrategy; 2];
pub const UNIFORM: MixedStrategy = [1.0 / HANDS as f64; HANDS];
/// A player's payoffs, by their own action and then the other's.
pub type Payoffs = [[f64; HANDS]; HANDS];

/// One of the kernels, by its index in [`KERNELS`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Kernel(u8);

struct KernelEntry {
    /// Each player's support, as bit sets of equal size.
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
pub struct Bimatrix(pub [Payoffs; 2]);

impl Bimatrix {
    /// A round, in which each player's payoff depends on the sum alone.
    #[inline]
    pub fn of_sums(payoffs: [[f64; SUMS]; 2]) -> Self {
        let mut game = Self(Default::default());
        for (rows, by_sum) in game.0.iter_mut().zip(&payoffs) {
            for (own, row) in rows.iter_mut().enumerate() {
                row.copy_from_slice(&by_sum[own..own + HANDS]);
            }
        }
        game
    }

    /// An equilibrium. `kernel` is tried first, and is left as the one that gave the answer.
    pub fn solve(&self, kernel: &mut Kernel) -> Profile {
        let scale = max_of(self.0.as_flattened().as_flattened().iter().map(|x| x.abs()));
        let mut best = (f64::INFINITY, [[0.0; HANDS]; 2]);
        for &candidate in &kernel.entry().nearest {
            let Some(profile) = self.on_kernel(candidate) else {
                continue;
            };
            let regret = self.regret(&profile);
            if regret < best.0 {
                (best, *kernel) = ((regret, profile), candidate);
            }
            if regret <= ROUNDING * scale {
                break;
            }
        }
        best.1
    }

    /// What `player` expects when both play `profile`.
    pub fn value(&self, player: usize, profile: &Profile) -> f64 {
        dot(&self.action_values(player, profile), &profile[player])
    }

    /// The most that either player gains by deviating from `profile`.
    pub fn regret(&self, profile: &Profile) -> f64 {
        max_of([0, 1].map(|player| {
            let action_values = self.action_values(player, profile);
            max_of(action_values) - dot(&action_values, &profile[player])
        }))
    }

    /// The least regret of any pair of pure strategies. It is 0 if there is a pure equilibrium.
    pub fn pure_regret(&self) -> f64 {
        let regret = |player: usize, own: usize, other: usize| {
            max_of(self.0[player].map(|row| row[other])) - self.0[player][own][other]
        };
        let pairs = (0..HANDS).flat_map(|first| (0..HANDS).map(move |second| (first, second)));
        let regrets =
            pairs.map(|(first, second)| regret(0, first, second).max(regret(1, second, first)));
        regrets.fold(f64::INFINITY, f64::min)
    }

    fn action_values(&self, player: usize, profile: &Profile) -> [f64; HANDS] {
        std::array::from_fn(|action| dot(&self.0[player][action], &profile[1 - player]))
    }

    fn on_kernel(&self, kernel: Kernel) -> Option<Profile> {
        let [first, second] = kernel.entry().actions;
        // With a constant size, the compiler unrolls the elimination.
        let equalise = match first.count_ones() {
            1 => equalising_strategy::<1>,
            2 => equalising_strategy::<2>,
            3 => equalising_strategy::<3>,
            _ => equalising_strategy::<4>,
        };
        Some([
            equalise(&self.0[1], second, first)?,
            equalise(&self.0[0], first, second)?,
        ])
    }
}

/// The mixed strategy over `columns` against which all of `rows` pay the same. Each has `SIZE` members.
fn equalising_strategy<const SIZE: usize>(
    payoffs: &Payoffs,
    rows: u8,
    columns: u8,
) -> Option<MixedStrategy> {
    let (rows, columns) = (members::<SIZE>(rows), members::<SIZE>(columns));
    // The probabilities add up to 1, and each further row pays what the first does.
    let (mut equations, mut right) = ([[1.0; SIZE]; SIZE], [0.0; SIZE]);
    right[0] = 1.0;
    for (equation, &row) in equations.iter_mut().zip(&rows).skip(1) {
        for (entry, &column) in equation.iter_mut().zip(&columns) {
            *entry = payoffs[row][column] - payoffs[rows[0]][column];
        }
    }
    let weights = linear::solve(equations, right, SIZE)?;
    if weights.iter().any(|&weight| weight < -1e-9) {
        return None;
    }
    let mut strategy = [0.0; HANDS];
    for (&column, weight) in columns.iter().zip(weights) {
        strategy[column] = weight;
    }
    Some(without_below(strategy, ROUNDING))
}

/// The members of a bit set in order.
#[inline]
fn members<const SIZE: usize>(mut set: u8) -> [usize; SIZE] {
    std::array::from_fn(|_| {
        let lowest = set.trailing_zeros() as usize % HANDS;
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The strategy without the hands that are rarer than `threshold`.
#[inline]
pub fn without_below(strategy: MixedStrategy, threshold: f64) -> MixedStrategy {
    let kept = strategy.map(|p| if p < threshold { 0.0 } else { p });
    let total: f64 = kept.iter().sum();
    kept.map(|p| p / total)
}

/// The strategy that is `share` of the way from one to another.
#[inline]
pub fn blend(from: &MixedStrategy, to: &MixedStrategy, share: f64) -> MixedStrategy {
    std::array::from_fn(|hand| from[hand] + share * (to[hand] - from[hand]))
}

/// What each hand is worth against `other`, given what each sum is worth.
#[inline]
pub fn hand_values(payoffs: &[f64; SUMS], other: &MixedStrategy) -> [f64; HANDS] {
    std::array::from_fn(|hand| dot(&payoffs[hand..hand + HANDS], other))
}

/// The probability of each sum.
#[inline]
pub fn sum_probabilities([owner, rival]: &Profile) -> [f64; SUMS] {
    let mut probabilities = [0.0; SUMS];
    for (own, p) in owner.iter().enumerate() {
        for (other, q) in rival.iter().enumerate() {
            probabilities[own + other] += p * q;
        }
    }
    probabilities
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{Bimatrix, HANDS, Kernel, Profile};
    use crate::morra::MatrixGame;

    /// A smaller game is filled out by repeating its last row and column.
    fn zero_sum<const N: usize>(rows: [[i32; N]; N]) -> Bimatrix {
        let entry = |row: usize, column: usize| f64::from(rows[row.min(N - 1)][column.min(N - 1)]);
        Bimatrix([
            std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column))),
            std::array::from_fn(|column| std::array::from_fn(|row| -entry(row, column))),
        ])
    }

    fn solved(game: &Bimatrix) -> (f64, Profile) {
        let profile = game.solve(&mut Kernel::default());
        (game.value(0, &profile), profile)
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
        let (value, profile) = solved(&game);
        assert_close(value, 0.0);
        for strategy in profile {
            assert_close(strategy[1] + strategy[2], 1.0);
            assert!((4.0 / 7.0 - 1e-12..=0.6 + 1e-12).contains(&strategy[1]));
        }
    }

    #[test]
    fn zero_sum_values_agree_with_the_simplex_method() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for largest in [1, 2, 1000].into_iter().cycle().take(6000) {
            let rows = [[(); HANDS]; HANDS].map(|row| row.map(|()| rng.random_range(0..=largest)));
            let simplex = MatrixGame::new(rows.map(|row| row.map(f64::from))).unwrap();
            let difference = solved(&zero_sum(rows)).0 - simplex.solve().value;
            assert_close(difference / f64::from(largest), 0.0);
        }
    }

    #[test]
    fn games_full_of_ties_and_near_ties_are_solved() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for noise in [0.0, 1e-15, 1e-12, 1e-8, 1.0] {
            for _ in 0..2000 {
                let mut entry = || f64::from(rng.random_range(0..3)) + noise * rng.random::<f64>();
                let game =
                    Bimatrix([[[(); HANDS]; HANDS]; 2].map(|m| m.map(|row| row.map(|()| entry()))));
                let (_, profile) = solved(&game);
                assert!(game.regret(&profile) < 1e-13, "{game:?}");
                for strategy in profile {
                    assert_close(strategy.iter().map(|p| p.abs()).sum(), 1.0);
                }
            }
        }
    }
}
