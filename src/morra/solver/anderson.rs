//! Anderson acceleration of a fixed-point iteration.
//!
//! A plain iteration needs many times as many sweeps as a game has rounds. Combining the last few
//! iterates so that their steps cancel removes the slow part of the error.

use std::collections::VecDeque;

use super::linear::{self, dot, max_of};
use super::monitor::Stopped;
use super::parallel;

/// How many earlier iterates are combined.
const DEPTH: usize = 8;
/// After this many sweeps with no smaller step, the iteration restarts from its best point.
const MAX_STALLED_SWEEPS: usize = 40;
/// The entries in one parallel task.
const CHUNK_SIZE: usize = 4096;

/// Applies `sweep` until it changes no entry by more than `tolerance`, at most `limit` times.
pub fn converge(
    point: &mut Vec<f64>,
    tolerance: f64,
    limit: usize,
    mut sweep: impl FnMut(&mut [f64]) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let mut history = History::default();
    let mut best = (f64::INFINITY, point.clone());
    let mut since_best = 0;
    let mut plain_sweeps = 0;
    let mut restarts = 0;
    for _ in 0..limit {
        let before = point.clone();
        sweep(point)?;
        let step = difference(point, &before);
        let size = max_of(step.iter().map(|x| x.abs()));
        if size <= tolerance {
            return Ok(());
        }
        since_best += 1;
        if size < best.0 || plain_sweeps > 0 {
            (best, since_best) = ((size, point.clone()), 0);
        }
        if plain_sweeps > 0 {
            plain_sweeps -= 1;
        } else if since_best > MAX_STALLED_SWEEPS {
            restarts += 1;
            plain_sweeps = MAX_STALLED_SWEEPS * restarts;
            history = History::default();
            point.clone_from(&best.1);
        } else {
            history.extrapolate(point, step);
        }
    }
    *point = best.1;
    sweep(point)
}

/// A sweep's result and the step that led to it, or the change in both between two sweeps.
struct Iterate {
    point: Vec<f64>,
    step: Vec<f64>,
}

#[derive(Default)]
struct History {
    last: Option<Iterate>,
    /// Newest first.
    changes: VecDeque<Iterate>,
    /// The inner products of the changes in step.
    products: [[f64; DEPTH]; DEPTH],
}

impl History {
    /// Moves `point` to the combination of recent iterates whose step is smallest.
    fn extrapolate(&mut self, point: &mut [f64], step: Vec<f64>) {
        if let Some(last) = self.last.take() {
            self.remember(Iterate {
                point: difference(point, &last.point),
                step: difference(&step, &last.step),
            });
        }
        let weights = self.weights(&step).unwrap_or_default();
        self.last = Some(Iterate {
            point: point.to_vec(),
            step,
        });
        parallel::for_each_chunk(point, CHUNK_SIZE, |start, chunk| {
            for (change, weight) in self.changes.iter().zip(weights) {
                for (x, dx) in chunk.iter_mut().zip(&change.point[start..]) {
                    *x -= weight * dx;
                }
            }
        });
    }

    fn remember(&mut self, change: Iterate) {
        self.changes.truncate(DEPTH - 1);
        self.changes.push_front(change);
        self.products.rotate_right(1);
        self.products.iter_mut().for_each(|row| row.rotate_right(1));
        for (age, product) in (0..).zip(self.products_with(&self.changes[0].step)) {
            (self.products[0][age], self.products[age][0]) = (product, product);
        }
    }

    /// Least squares by the normal equations, with a little regularisation since they are nearly singular.
    fn weights(&self, step: &[f64]) -> Option<[f64; DEPTH]> {
        let mut products = self.products;
        for (age, row) in products.iter_mut().enumerate() {
            row[age] *= 1.0 + 1e-12;
        }
        let right = self.products_with(step);
        linear::solve(products, right, self.changes.len())
    }

    /// The inner product of each change in step with `vector`. Each is summed by one thread, since
    /// splitting a sum would change its rounding.
    fn products_with(&self, vector: &[f64]) -> [f64; DEPTH] {
        let mut products = [0.0; DEPTH];
        let per_task = if vector.len() < CHUNK_SIZE { DEPTH } else { 1 };
        let used = &mut products[..self.changes.len()];
        parallel::for_each_chunk(used, per_task, |first, products| {
            for (age, product) in (first..).zip(products) {
                *product = dot(&self.changes[age].step, vector);
            }
        });
        products
    }
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
