//! Two-player zero-sum games of any size, solved as a linear program by the simplex method.
//!
//! The rounds of Morra-board have a faster solver of their own, `solver::bimatrix`. The tests check
//! each against the other.

use std::sync::atomic::{AtomicBool, Ordering};

use super::solver::{dot, max_of};

/// The payoffs are scaled to lie between 1 and 2, so these tolerances can be absolute.
const COST_TOLERANCE: f64 = 1e-14;
const PIVOT_TOLERANCE: f64 = 1e-13;
/// The ratio test may let a variable go this far below 0, if that allows a larger pivot.
const FEASIBILITY_TOLERANCE: f64 = 1e-14;
/// The pivots allowed for each row and column. Real games need about two, so this only ends a cycle
/// that rounding has caused.
const MAX_PIVOTS_PER_LINE: usize = 200;

/// Why some rows of numbers are not a matrix game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MatrixError {
    /// There are no rows, or no columns.
    #[error("a matrix game needs at least one row and one column")]
    Empty,
    /// A row is not as long as the first.
    #[error("row {} has length {length}, but the first has length {expected}", .row + 1)]
    #[non_exhaustive]
    Ragged {
        /// The row, counted from 0.
        row: usize,
        /// Its length.
        length: usize,
        /// The length of the first row.
        expected: usize,
    },
    /// A payoff is infinite or NaN.
    #[error("the payoff in row {}, column {} is not a finite number", .row + 1, .column + 1)]
    #[non_exhaustive]
    NotFinite {
        /// The row, counted from 0.
        row: usize,
        /// The column, counted from 0.
        column: usize,
    },
}

/// A two-player zero-sum game. One player picks a row and the other a column, at the same time,
/// and the column player pays the row player that entry.
///
/// ```
/// use moriarty::morra::MatrixGame;
///
/// // Moriarty picks a station, and so does Holmes.
/// let solution = MatrixGame::new([[100.0, 0.0], [-50.0, 100.0]])?.solve();
/// assert!((solution.value - 40.0).abs() < 1e-9);
/// assert!((solution.row_strategy[0] - 0.6).abs() < 1e-9);
/// assert!((solution.column_strategy[0] - 0.4).abs() < 1e-9);
/// # Ok::<(), moriarty::morra::MatrixError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixGame {
    /// Row by row.
    payoffs: Vec<f64>,
    columns: usize,
}

/// Optimal mixed strategies for a [`MatrixGame`]. Where there are several, it holds one pair.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatrixSolution {
    /// The row player's expected payoff.
    pub value: f64,
    /// The probability of each row.
    pub row_strategy: Vec<f64>,
    /// The probability of each column.
    pub column_strategy: Vec<f64>,
    /// What the two players together could gain by their best responses. It is 0 but for rounding,
    /// and bounds the error of the value.
    pub gap: f64,
}

impl MatrixGame {
    /// A game from the row player's payoffs, row by row.
    ///
    /// # Errors
    /// If the matrix is empty or ragged, or holds a number that is not finite.
    pub fn new<Row: AsRef<[f64]>>(
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<Self, MatrixError> {
        let (mut payoffs, mut columns) = (Vec::new(), None);
        for (row, entries) in rows.into_iter().enumerate() {
            let entries = entries.as_ref();
            let (length, expected) = (entries.len(), *columns.get_or_insert(entries.len()));
            if length != expected {
                return Err(MatrixError::Ragged {
                    row,
                    length,
                    expected,
                });
            }
            if let Some(column) = entries.iter().position(|entry| !entry.is_finite()) {
                return Err(MatrixError::NotFinite { row, column });
            }
            payoffs.extend(entries);
        }
        match columns {
            None | Some(0) => Err(MatrixError::Empty),
            Some(columns) => Ok(Self { payoffs, columns }),
        }
    }

    /// Finds the value and an optimal mixed strategy for each player.
    ///
    /// Memory is linear in the size of the matrix. The simplex method passes over it once for each
    /// pivot, and usually needs a few pivots for each row and column.
    #[must_use]
    pub fn solve(&self) -> MatrixSolution {
        self.solve_until(&AtomicBool::new(false))
    }

    /// As [`Self::solve`], but once `stop` is set it returns the strategies so far, with their gap.
    pub(crate) fn solve_until(&self, stop: &AtomicBool) -> MatrixSolution {
        // Dividing by the largest magnitude first keeps every later sum and difference finite.
        let scale = max_of(self.payoffs.iter().map(|x| x.abs())).max(f64::MIN_POSITIVE);
        let scaled: Vec<f64> = self.payoffs.iter().map(|x| x / scale).collect();
        let mut tableau = Tableau::new(&scaled, self.columns);
        tableau.optimise(stop);
        let [row_strategy, column_strategy] = tableau.strategies();

        let rows = || scaled.chunks(self.columns);
        let row_values: Vec<f64> = rows().map(|row| dot(row, &column_strategy)).collect();
        let column_value = |column: usize| -> f64 {
            let weighted = rows().zip(&row_strategy);
            weighted.map(|(row, p)| p * row[column]).sum()
        };
        let guaranteed = -max_of((0..self.columns).map(|column| -column_value(column)));
        MatrixSolution {
            value: scale * dot(&row_values, &row_strategy).clamp(-1.0, 1.0) + 0.0,
            gap: scale * (max_of(row_values) - guaranteed).max(0.0),
            row_strategy,
            column_strategy,
        }
    }
}

/// The condensed tableau of "maximise the sum of y, where A y <= 1 and y >= 0", for positive payoffs
/// A. Scaled to add up to 1, y is the column player's strategy, and the dual solution the row player's.
struct Tableau {
    /// One row for each constraint, and then the reduced costs. Each ends in its right-hand side.
    cells: Vec<DoubleDouble>,
    /// The variable that each row and each column stands for. The game's columns are numbered
    /// first, and then the slack variables of its rows.
    basic: Vec<usize>,
    nonbasic: Vec<usize>,
}

impl Tableau {
    fn new(payoffs: &[f64], columns: usize) -> Self {
        let least = -max_of(payoffs.iter().map(|x| -x));
        let range = (max_of(payoffs.iter().copied()) - least).max(f64::MIN_POSITIVE);
        let mut cells = Vec::new();
        for row in payoffs.chunks(columns) {
            cells.extend(row.iter().map(|x| 1.0 + (x - least) / range).chain([1.0]));
        }
        cells.extend(std::iter::repeat_n(-1.0, columns).chain([0.0]));
        Self {
            cells: cells.into_iter().map(DoubleDouble::new).collect(),
            basic: (columns..columns + payoffs.len() / columns).collect(),
            nonbasic: (0..columns).collect(),
        }
    }

    fn cell(&self, row: usize, column: usize) -> f64 {
        self.cells[row * (self.nonbasic.len() + 1) + column].high
    }

    fn reduced_cost(&self, column: usize) -> f64 {
        self.cell(self.basic.len(), column)
    }

    fn right_side(&self, row: usize) -> f64 {
        self.cell(row, self.nonbasic.len()).max(0.0)
    }

    /// Dantzig's rule is quick, but can cycle in a degenerate game. So after a long run of pivots
    /// that gain nothing, Bland's rule takes over until one does.
    fn optimise(&mut self, stop: &AtomicBool) {
        let lines = self.basic.len() + self.nonbasic.len();
        let mut degenerate_pivots = 0;
        for _ in 0..MAX_PIVOTS_PER_LINE * lines {
            let Some((row, column)) = self.choose_pivot(degenerate_pivots > lines) else {
                return;
            };
            let is_degenerate = self.right_side(row) <= FEASIBILITY_TOLERANCE;
            degenerate_pivots = if is_degenerate {
                degenerate_pivots + 1
            } else {
                0
            };
            self.pivot(row, column);
            if stop.load(Ordering::Relaxed) {
                return;
            }
        }
    }

    /// The row and column of the next pivot, or `None` at the optimum.
    fn choose_pivot(&self, use_bland: bool) -> Option<(usize, usize)> {
        let columns = (0..self.nonbasic.len()).filter(|&c| self.reduced_cost(c) < -COST_TOLERANCE);
        let column = if use_bland {
            columns.min_by_key(|&column| self.nonbasic[column])
        } else {
            columns.min_by(|&a, &b| self.reduced_cost(a).total_cmp(&self.reduced_cost(b)))
        }?;
        // Harris's ratio test: of the rows that block the step at about the same point, the one
        // with the largest pivot is the most accurate.
        let entry = |row: usize| self.cell(row, column);
        let rows = (0..self.basic.len()).filter(|&row| entry(row) > PIVOT_TOLERANCE);
        let longest_step = (rows.clone())
            .map(|row| (self.right_side(row) + FEASIBILITY_TOLERANCE) / entry(row))
            .fold(f64::INFINITY, f64::min);
        let blocking = rows.filter(|&row| self.right_side(row) / entry(row) <= longest_step);
        let row = if use_bland {
            blocking.min_by_key(|&row| self.basic[row])
        } else {
            blocking.max_by(|&a, &b| entry(a).total_cmp(&entry(b)))
        }?;
        Some((row, column))
    }

    /// Exchanges the variables of a row and a column.
    fn pivot(&mut self, row: usize, column: usize) {
        let width = self.nonbasic.len() + 1;
        let mut pivot_row = self.cells[row * width..][..width].to_vec();
        let pivot = std::mem::replace(&mut pivot_row[column], DoubleDouble::new(1.0));
        if pivot_row[width - 1].high < 0.0 {
            pivot_row[width - 1] = DoubleDouble::default();
        }
        for entry in &mut pivot_row {
            *entry = entry.divided_by(pivot);
        }
        for other in self.cells.chunks_mut(width) {
            let factor = std::mem::take(&mut other[column]);
            for (entry, &step) in other.iter_mut().zip(&pivot_row) {
                *entry = entry.minus_product(factor, step);
            }
        }
        self.cells[row * width..][..width].copy_from_slice(&pivot_row);
        std::mem::swap(&mut self.basic[row], &mut self.nonbasic[column]);
    }

    /// The row player's strategy and the column player's.
    fn strategies(&self) -> [Vec<f64>; 2] {
        let columns = self.nonbasic.len();
        let (mut dual, mut primal) = (vec![0.0; self.basic.len()], vec![0.0; columns]);
        for (row, &variable) in self.basic.iter().enumerate() {
            if variable < columns {
                primal[variable] = self.right_side(row);
            }
        }
        for (column, &variable) in self.nonbasic.iter().enumerate() {
            if let Some(row) = variable.checked_sub(columns) {
                dual[row] = self.reduced_cost(column).max(0.0);
            }
        }
        [dual, primal].map(|weights| {
            let total: f64 = weights.iter().sum();
            weights.iter().map(|weight| weight / total).collect()
        })
    }
}

/// A number with about 32 digits, as the sum of two doubles. Nearly equal payoffs force tiny pivots,
/// after which a tableau of plain doubles has too few digits left.
#[derive(Clone, Copy, Default)]
struct DoubleDouble {
    high: f64,
    low: f64,
}

impl DoubleDouble {
    fn new(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    /// The exact sum of two doubles (Knuth's two-sum).
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let b_part = high - a;
        let low = (a - (high - b_part)) + (b - b_part);
        Self { high, low }
    }

    /// The exact product of two doubles (Dekker's two-product). A fused multiply-add would be
    /// shorter, but the one in MinGW's C library is not exact.
    fn product(a: f64, b: f64) -> Self {
        // Each half has at most 26 bits, so the product of two halves is exact.
        let split = |x: f64| {
            let scaled = x * f64::from((1 << 27) + 1);
            let high = scaled - (scaled - x);
            (high, x - high)
        };
        let ((a_high, a_low), (b_high, b_low)) = (split(a), split(b));
        let high = a * b;
        let low = a_high * b_high - high + a_high * b_low + a_low * b_high + a_low * b_low;
        Self { high, low }
    }

    fn minus_product(self, a: Self, b: Self) -> Self {
        let product = Self::product(a.high, b.high);
        let rest = product.low + (a.high * b.low + a.low * b.high);
        let difference = Self::sum(self.high, -product.high);
        Self::sum(difference.high, difference.low + (self.low - rest))
    }

    fn divided_by(self, divisor: Self) -> Self {
        let quotient = self.high / divisor.high;
        let remainder = self.minus_product(Self::new(quotient), divisor);
        Self::sum(quotient, remainder.high / divisor.high)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::{MatrixError, MatrixGame, MatrixSolution};

    fn solved<const N: usize>(rows: &[[i32; N]]) -> MatrixSolution {
        let rows = rows.iter().map(|row| row.map(f64::from));
        MatrixGame::new(rows).unwrap().solve()
    }

    #[track_caller]
    fn assert_close(found: &[f64], expected: &[f64]) {
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-12;
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(is_close),
            "{found:?} is not {expected:?}"
        );
    }

    #[test]
    fn moriarty_against_holmes() {
        let solution = solved(&[[100, 0], [-50, 100]]);
        assert_close(&[solution.value], &[40.0]);
        assert_close(&solution.row_strategy, &[0.6, 0.4]);
        assert_close(&solution.column_strategy, &[0.4, 0.6]);
    }

    #[test]
    fn odds_and_evens() {
        let solution = solved(&[[2, -3], [-3, 4]]);
        assert_close(&[solution.value], &[-1.0 / 12.0]);
        assert_close(&solution.row_strategy, &[7.0 / 12.0, 5.0 / 12.0]);
        assert_close(&solution.column_strategy, &[7.0 / 12.0, 5.0 / 12.0]);
    }

    #[test]
    fn two_finger_morra_with_guesses() {
        let solution = solved(&[[0, 2, -3, 0], [-2, 0, 0, 3], [3, 0, 0, -4], [0, -3, 4, 0]]);
        assert_close(&[solution.value], &[0.0]);
        for strategy in [solution.row_strategy, solution.column_strategy] {
            let p = strategy[1];
            assert_close(&strategy, &[0.0, p, 1.0 - p, 0.0]);
            assert!((4.0 / 7.0 - 1e-12..=0.6 + 1e-12).contains(&p));
        }
    }

    #[test]
    fn a_player_with_one_choice_and_a_game_with_one_payoff_are_solved() {
        assert_close(&solved(&[[3, -2, 5]]).column_strategy, &[0.0, 1.0, 0.0]);
        assert_close(&solved(&[[3], [-2], [5]]).row_strategy, &[0.0, 0.0, 1.0]);
        assert_close(&[solved(&[[7; 3]; 2]).value], &[7.0]);
        assert_close(&[solved(&[[0]]).value], &[0.0]);
    }

    #[test]
    fn the_scale_of_the_payoffs_does_not_matter() {
        for unit in [f64::MAX, 1e-300, 1e-320] {
            let game = MatrixGame::new([[unit, -unit], [-unit, unit]]).unwrap();
            let solution = game.solve();
            assert_close(&solution.row_strategy, &[0.5, 0.5]);
            assert_close(&[solution.value / unit], &[0.0]);
        }
    }

    #[test]
    fn no_response_gains_in_games_of_any_shape_with_ties_and_near_ties() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for noise in [0.0, 1e-15, 1e-12, 1e-10, 1e-8, 1e-5, 1.0] {
            for largest in std::iter::repeat_n(8, 500).chain([60; 10]) {
                let [rows, columns] = [(); 2].map(|()| rng.random_range(1..=largest));
                let mut entry = || f64::from(rng.random_range(0..3)) + noise * rng.random::<f64>();
                let mut row = |_| (0..columns).map(|_| entry()).collect();
                let payoffs: Vec<Vec<f64>> = (0..rows).map(&mut row).collect();
                let solution = MatrixGame::new(&payoffs).unwrap().solve();
                let (p, q) = (&solution.row_strategy, &solution.column_strategy);
                assert_close(&[p, q].map(|s| s.iter().map(|x| x.abs()).sum()), &[1.0; 2]);
                let slack = solution.gap + 1e-13;
                assert!(solution.gap < 1e-11, "{noise}: {}", solution.gap);
                for row in &payoffs {
                    let earned: f64 = row.iter().zip(q).map(|(x, q)| x * q).sum();
                    assert!(earned <= solution.value + slack, "{payoffs:?}");
                }
                for column in 0..columns {
                    let paid: f64 = payoffs.iter().zip(p).map(|(row, p)| row[column] * p).sum();
                    assert!(paid >= solution.value - slack, "{payoffs:?}");
                }
            }
        }
    }

    #[test]
    fn a_bad_matrix_is_refused_with_the_place() {
        let error = |rows: &[&[f64]]| MatrixGame::new(rows).unwrap_err();
        assert_eq!(error(&[]), MatrixError::Empty);
        assert_eq!(error(&[&[], &[]]), MatrixError::Empty);
        assert_eq!(
            error(&[&[1.0, 2.0], &[3.0]]).to_string(),
            "row 2 has length 1, but the first has length 2"
        );
        for bad in [f64::NAN, f64::NEG_INFINITY] {
            let expected = MatrixError::NotFinite { row: 1, column: 0 };
            assert_eq!(error(&[&[1.0, 2.0], &[bad, 3.0]]), expected);
        }
    }
}
