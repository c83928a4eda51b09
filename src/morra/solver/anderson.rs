//! Anderson's acceleration of a fixed-point iteration.
//!
//! A plain iteration needs many times as many sweeps as a game has rounds. Combining the last few
//! iterates so that their steps cancel removes the slow part of the error.

use std::collections::VecDeque;

use super::linear::{self, dot, greatest};

/// How many earlier iterates are combined.
const MEMORY: usize = 8;
/// After this many sweeps with no smaller step, extrapolation has gone astray.
const PATIENCE: usize = 40;

/// Applies `sweep` until it changes no entry by more than `tolerance`, at most `limit` times.
pub fn settle(
    point: &mut Vec<f64>,
    tolerance: f64,
    limit: usize,
    mut sweep: impl FnMut(&mut [f64]),
) {
    let mut history = History::default();
    let mut best = (f64::INFINITY, point.clone());
    let mut since_best = 0;
    let mut plain_sweeps = 0;
    let mut setbacks = 0;
    for _ in 0..limit {
        let before = point.clone();
        sweep(point);
        let step = difference(point, &before);
        let size = greatest(step.iter().map(|x| x.abs()));
        if size <= tolerance {
            return;
        }
        since_best += 1;
        if size < best.0 || plain_sweeps > 0 {
            (best, since_best) = ((size, point.clone()), 0);
        }
        if plain_sweeps > 0 {
            plain_sweeps -= 1;
        } else if since_best > PATIENCE {
            setbacks += 1;
            plain_sweeps = PATIENCE * setbacks;
            history = History::default();
            point.clone_from(&best.1);
        } else {
            history.extrapolate(point, step);
        }
    }
    *point = best.1;
    sweep(point);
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
    products: [[f64; MEMORY]; MEMORY],
}

impl History {
    /// Moves `point` to the blend of recent iterates whose step is least.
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
        for (change, weight) in self.changes.iter().zip(weights) {
            for (x, dx) in point.iter_mut().zip(&change.point) {
                *x -= weight * dx;
            }
        }
    }

    fn remember(&mut self, change: Iterate) {
        self.changes.truncate(MEMORY - 1);
        self.changes.push_front(change);
        self.products.rotate_right(1);
        self.products.iter_mut().for_each(|row| row.rotate_right(1));
        for (age, change) in self.changes.iter().enumerate() {
            let product = dot(&change.step, &self.changes[0].step);
            (self.products[0][age], self.products[age][0]) = (product, product);
        }
    }

    /// Least squares by the normal equations, damped a little since they are nearly singular.
    fn weights(&self, step: &[f64]) -> Option<[f64; MEMORY]> {
        let mut products = self.products;
        let mut right = [0.0; MEMORY];
        for (age, change) in self.changes.iter().enumerate() {
            products[age][age] *= 1.0 + 1e-12;
            right[age] = dot(&change.step, step);
        }
        linear::solve(products, right, self.changes.len())
    }
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
