//! A network's weights at full precision, and stochastic gradient descent on them.

use bytemuck::Zeroable;
use rand::{Rng, RngExt};

use super::self_play::Sample;
use crate::morris::evaluation::PATTERNS;
use crate::morris::evaluation::features::{Features, HEADS, may_have_blocked_points};
use crate::morris::evaluation::network::{
    HIDDEN, Head, Network, Row, WEIGHT_UNIT, WIDTH, add_scaled, relu, total,
};
use crate::morris::hardware::cpu::{Cpu, tuned};
use crate::morris::rules::FastRules;

/// The learning rates at the start. Both fall to zero by the end.
const ROW_RATE: f32 = 0.008;
const HEAD_RATE: f32 = 0.002;
/// The decay of a row's running mean of squared gradients.
const DECAY: f32 = 0.005;
const MAX_WEIGHT: f32 = i8::MAX as f32 * WEIGHT_UNIT;

pub struct Learner {
    rows: Vec<[f32; WIDTH]>,
    /// Each row has its own learning rate, as in `RMSProp`, because some rows are far rarer than others.
    mean_squares: Vec<f32>,
    heads: Vec<Head>,
    sees_blocked_points: bool,
}

impl Learner {
    pub fn new(sees_blocked_points: bool, rng: &mut impl Rng) -> Self {
        let mut head = Head::zeroed();
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut head))
            .fill_with(|| rng.random_range(-0.25..0.25_f32));
        // Every sum starts a little above zero, so that no ReLU starts dead.
        let rows = vec![[WEIGHT_UNIT; WIDTH]; PATTERNS.rows(sees_blocked_points)];
        Self {
            mean_squares: vec![1e-3; rows.len()],
            rows,
            heads: vec![head; HEADS],
            sees_blocked_points,
        }
    }

    /// The network as the engine uses it, with its rows quantised to the given number of `bits`.
    pub fn network(&self, bits: u32) -> Network {
        let step = f32::from(1_u8 << (i8::BITS - bits));
        let quantised = |weight: f32| ((weight / WEIGHT_UNIT / step).round() * step) as i8;
        let rounded = |row: &[f32; WIDTH]| Row(row.map(quantised));
        Network {
            patterns: &PATTERNS,
            rows: self.rows.iter().map(rounded).collect(),
            heads: self.heads.clone(),
            sees_blocked_points: self.sees_blocked_points,
        }
    }

    /// Takes one step for each sample, at `rate_scale` times the starting learning rates.
    pub fn learn(&mut self, cpu: impl Cpu, rules: FastRules, samples: &[Sample], rate_scale: f32) {
        let patterns = &*PATTERNS;
        tuned!(cpu, {
            for sample in samples {
                let (layout, target) = (sample.layout, sample.target);
                if self.sees_blocked_points && may_have_blocked_points(layout) {
                    let features = patterns.features_with_blocked(rules, layout, sample.blocked);
                    self.step(cpu, features, target, rate_scale);
                } else {
                    self.step(cpu, patterns.features(rules, layout), target, rate_scale);
                }
            }
        });
    }

    #[inline(always)]
    fn step<const ROWS: usize>(
        &mut self,
        cpu: impl Cpu,
        features: Features<ROWS>,
        target: f32,
        rate_scale: f32,
    ) {
        let mut inputs = [0.0; WIDTH];
        for row in features.rows {
            add_scaled(cpu, &mut inputs, &self.rows[usize::from(row)], 1.0);
        }
        for input in &mut inputs {
            *input = relu(*input);
        }
        let gradient = step_head(
            cpu,
            &mut self.heads[features.head],
            &inputs,
            target,
            rate_scale * HEAD_RATE,
        );
        let mut squares = gradient;
        for slope in &mut squares {
            *slope *= *slope;
        }
        let mean_square = total(squares) / WIDTH as f32;
        for row in features.rows.map(usize::from) {
            self.mean_squares[row] += DECAY * (mean_square - self.mean_squares[row]);
            let rate = rate_scale * ROW_RATE / (self.mean_squares[row] + 1e-6).sqrt();
            add_scaled(cpu, &mut self.rows[row], &gradient, -rate);
            self.rows[row]
                .iter_mut()
                .for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        }
    }
}

/// Backpropagates the squared error through a head, and returns the gradient at the head's inputs.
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
