//! A network's weights at full precision, and gradient descent on them.

use bytemuck::Zeroable;
use rand::{Rng, RngExt};

use super::sample::Sample;
use crate::morris::evaluation::PATTERNS;
use crate::morris::evaluation::features::{Features, HEADS};
use crate::morris::evaluation::network::{
    HIDDEN, Head, Network, Row, WEIGHT_UNIT, WIDTH, add_scaled, rectify, total,
};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::FastRules;

/// The step sizes at the start. Both fall to zero by the end.
const ROW_RATE: f32 = 0.008;
const HEAD_RATE: f32 = 0.002;
/// How much of a row's mean squared gradient each new one replaces.
const FORGETTING: f32 = 0.005;
const GREATEST_WEIGHT: f32 = i8::MAX as f32 * WEIGHT_UNIT;

pub struct Learner {
    rows: Vec<[f32; WIDTH]>,
    /// Each row's steps are scaled by its own gradients, as some rows are far rarer than others.
    mean_squares: Vec<f32>,
    heads: Vec<Head>,
}

impl Learner {
    pub fn new(dice: &mut impl Rng) -> Self {
        let mut head = Head::zeroed();
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut head))
            .fill_with(|| dice.random_range(-0.25..0.25_f32));
        // Every sum starts a little above zero, where its gradient is alive.
        let rows = vec![[WEIGHT_UNIT; WIDTH]; PATTERNS.rows()];
        Self {
            mean_squares: vec![1e-3; rows.len()],
            rows,
            heads: vec![head; HEADS],
        }
    }

    /// The network as the engine uses it.
    pub fn network(&self) -> Network {
        let rounded =
            |row: &[f32; WIDTH]| Row(row.map(|weight| (weight / WEIGHT_UNIT).round() as i8));
        Network {
            patterns: &PATTERNS,
            rows: self.rows.iter().map(rounded).collect(),
            heads: self.heads.clone(),
        }
    }

    /// Takes one step for each sample, at `pace` times the starting rates.
    pub fn learn(&mut self, cpu: impl Cpu, variant: FastRules, samples: &[Sample], pace: f32) {
        let patterns = &*PATTERNS;
        tuned!(cpu, {
            for sample in samples {
                self.step(
                    cpu,
                    patterns.features(variant, sample.layout),
                    sample.target,
                    pace,
                );
            }
        });
    }

    #[inline(always)]
    fn step(&mut self, cpu: impl Cpu, features: Features, target: f32, pace: f32) {
        let mut inputs = [0.0; WIDTH];
        for row in features.rows {
            add_scaled(cpu, &mut inputs, &self.rows[usize::from(row)], 1.0);
        }
        for input in &mut inputs {
            *input = rectify(*input);
        }
        let gradient = step_head(
            cpu,
            &mut self.heads[features.head],
            &inputs,
            target,
            pace * HEAD_RATE,
        );
        let mut squares = gradient;
        for slope in &mut squares {
            *slope *= *slope;
        }
        let mean_square = total(squares) / WIDTH as f32;
        for row in features.rows.map(usize::from) {
            self.mean_squares[row] += FORGETTING * (mean_square - self.mean_squares[row]);
            let rate = pace * ROW_RATE / (self.mean_squares[row] + 1e-6).sqrt();
            add_scaled(cpu, &mut self.rows[row], &gradient, -rate);
            self.rows[row]
                .iter_mut()
                .for_each(|weight| *weight = weight.clamp(-GREATEST_WEIGHT, GREATEST_WEIGHT));
        }
    }
}

/// Lowers the squared error through a head, and returns the gradient at the sums before it.
#[inline(always)]
fn step_head(
    cpu: impl Cpu,
    head: &mut Head,
    inputs: &[f32; WIDTH],
    target: f32,
    rate: f32,
) -> [f32; WIDTH] {
    let (hidden, output) = head.forward(cpu, inputs);
    let error = (output - target).clamp(-1.0, 1.0);
    let mut at_hidden = [0.0; HIDDEN];
    for lane in 0..HIDDEN {
        at_hidden[lane] = if hidden[lane] > 0.0 {
            error * head.output_weights[lane]
        } else {
            0.0
        };
    }
    add_scaled(cpu, &mut head.output_weights, &hidden, -rate * error);
    head.output_bias -= rate * error;
    add_scaled(cpu, &mut head.biases, &at_hidden, -rate);
    let mut at_inputs = [0.0; WIDTH];
    for ((slope, weights), &input) in at_inputs.iter_mut().zip(&mut head.weights).zip(inputs) {
        let mut terms = at_hidden;
        terms
            .iter_mut()
            .zip(&*weights)
            .for_each(|(term, weight)| *term *= weight);
        *slope = if input > 0.0 { total(terms) } else { 0.0 };
        add_scaled(cpu, weights, &at_hidden, -rate * input);
    }
    at_inputs
}
