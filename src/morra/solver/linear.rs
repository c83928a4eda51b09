//! Arithmetic on short vectors, and small dense linear systems.

/// A difference this small, between numbers of about 1, is rounding.
pub const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Solves the first `size` equations for the first `size` unknowns, or gives `None` if they are
/// singular. Partial pivoting keeps the residual small even when they nearly are.
#[inline]
pub fn solve<const N: usize>(
    mut rows: [[f64; N]; N],
    mut right: [f64; N],
    size: usize,
) -> Option<[f64; N]> {
    for column in 0..size {
        let magnitude = |row: usize| rows[row][column].abs();
        let largest =
            (column..size).reduce(|a, b| if magnitude(b) > magnitude(a) { b } else { a })?;
        rows.swap(column, largest);
        right.swap(column, largest);
        let pivot = rows[column];
        if pivot[column] == 0.0 {
            return None;
        }
        for row in column + 1..size {
            let factor = rows[row][column] / pivot[column];
            rows[row] = std::array::from_fn(|i| rows[row][i] - factor * pivot[i]);
            right[row] -= factor * right[column];
        }
    }
    let mut solution = [0.0; N];
    for row in (0..size).rev() {
        solution[row] = (right[row] - dot(&rows[row], &solution)) / rows[row][row];
    }
    solution.iter().all(|x| x.is_finite()).then_some(solution)
}

#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The greatest of some numbers, none of which is NaN.
#[inline]
pub fn max_of(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let larger = |a: f64, b: f64| if b > a { b } else { a };
    numbers.into_iter().fold(f64::NEG_INFINITY, larger)
}

/// The index of the first of the greatest numbers.
pub fn argmax(numbers: &[f64]) -> usize {
    let better = |best: usize, index: usize| {
        if numbers[index] > numbers[best] {
            index
        } else {
            best
        }
    };
    (1..numbers.len()).fold(0, better)
}
