//! Gradient descent on the squared regrets of all rounds, which are all 0 only at an equilibrium.
//!
//! A mix changes its own round's regret, and through its state's value that of earlier rounds.
//! That second part flows forwards along the game as *pressure* on each value: the adjoint.

use super::graph::Scores;
use super::linear::dot;
use super::matrix::{EVEN_MIX, Mix, blend, hand_values, sum_odds};
use super::play::Play;
use crate::morra::rules::{HANDS, SUMS};

/// How far a mix moves in the first step.
const FIRST_STRIDE: f64 = 0.02;
/// The stride shrinks steadily, by e to this power in all.
const STRIDE_DECAY: f64 = 4.5;
const MOMENTUM: f64 = 0.9;
/// The part of the pressure that is passed on each round. All of it would overshoot, since values
/// lag behind mixes.
const PASSED_ON: f64 = 0.9;
/// The steps over which a mix's gradients are averaged for scale, and between two counts of traffic and truces.
const WINDOW: usize = 100;

pub struct Descent<'a, 'g> {
    play: &'a mut Play<'g>,
    /// How often each state is met, which is how much its regret counts.
    traffic: Vec<f64>,
    /// The gradient by each value, and the one being gathered for the next step.
    pressure: Vec<Scores>,
    next_pressure: Vec<Scores>,
    /// In the order of the play's states.
    steppers: Vec<[Stepper; 2]>,
}

impl<'a, 'g> Descent<'a, 'g> {
    pub fn new(play: &'a mut Play<'g>) -> Self {
        Self {
            traffic: Vec::new(),
            pressure: vec![Scores::default(); play.values.len()],
            next_pressure: vec![Scores::default(); play.values.len()],
            steppers: vec![Default::default(); play.states.len()],
            play,
        }
    }

    /// Impatience shrinks with the stride. Truces are broken while strides are long enough to
    /// find something else, and accepted after that.
    pub fn run(mut self, steps: usize, first_impatience: f64) {
        let mut stride = FIRST_STRIDE;
        for step in 0..steps {
            if step % WINDOW == 0 {
                if first_impatience > 0.0 && step < steps / 2 {
                    self.play.break_truces();
                } else {
                    self.play.seal_truces();
                }
                self.traffic = traffic(self.play);
            }
            let novelty = 1.0 / WINDOW.min(step + 1) as f64;
            for index in 0..self.steppers.len() {
                let state = self.play.states[index];
                let gradients = self.gradients(state);
                let movers = self.steppers[index]
                    .iter_mut()
                    .zip(&mut self.play.mixes[state]);
                for ((stepper, mix), gradient) in movers.zip(gradients) {
                    stepper.step(mix, gradient, stride, novelty);
                }
                self.play
                    .revalue(state, first_impatience * stride / FIRST_STRIDE);
            }
            std::mem::swap(&mut self.pressure, &mut self.next_pressure);
            stride *= 1.0 - STRIDE_DECAY / steps as f64;
        }
    }

    /// The gradient by both mixes of a state. Uses up its pressure, and presses on its successors.
    fn gradients(&mut self, state: usize) -> [Mix; 2] {
        let Play { graph, values, .. } = &*self.play;
        let (mixes, successors) = (
            self.play.mixes[state],
            graph.next[state].map(|next| next as usize),
        );

        let own = std::mem::take(&mut self.pressure[state]);
        let mut pressure = Scores::default();
        for role in 0..graph.players {
            pressure[graph.next_role(role)] = PASSED_ON * own[role];
        }
        let by_sum = successors.map(|next| dot(&pressure, &values[next]));
        let mut gradients = [0, 1].map(|role| hand_values(&by_sum, &mixes[1 - role]));
        for (&next, odds) in successors.iter().zip(sum_odds(&mixes)) {
            add(&mut self.next_pressure[next], &pressure, odds);
        }

        for role in 0..2 {
            let payoffs = graph.by_sum(values, state, role);
            let slopes = Slopes::of_regret(&payoffs, &mixes[role], &mixes[1 - role]);
            let weight = self.traffic[state];
            add(&mut gradients[role], &slopes.own, weight);
            add(&mut gradients[1 - role], &slopes.other, weight);
            for (&next, slope) in successors.iter().zip(slopes.payoffs) {
                self.next_pressure[next][graph.next_role(role)] += weight * slope;
            }
        }
        gradients
    }
}

/// How half the sum of one seat's squared regrets, hand by hand, changes with each input.
struct Slopes {
    own: Mix,
    other: Mix,
    payoffs: [f64; SUMS],
}

impl Slopes {
    #[inline]
    fn of_regret(payoffs: &[f64; SUMS], own: &Mix, other: &Mix) -> Self {
        let worth = hand_values(payoffs, other);
        let value = dot(&worth, own);
        let regrets = worth.map(|hand| positive(hand - value));
        let total: f64 = regrets.iter().sum();
        let by_worth: Mix = std::array::from_fn(|hand| regrets[hand] - total * own[hand]);
        Self {
            own: worth.map(|hand| -total * hand),
            other: hand_values(payoffs, &by_worth),
            payoffs: sum_odds(&[by_worth, *other]),
        }
    }
}

/// Adam, with one scale for a whole mix so that the step keeps its direction.
#[derive(Clone, Copy, Default)]
struct Stepper {
    velocity: Mix,
    mean_square: f64,
}

impl Stepper {
    #[inline]
    fn step(&mut self, mix: &mut Mix, gradient: Mix, stride: f64, novelty: f64) {
        // The tiny term keeps the averages from dying away into slow, subnormal numbers.
        let mean = dot(&gradient, mix) + 1e-100;
        let gradient = gradient.map(|slope| slope - mean);
        let usable: Mix = std::array::from_fn(|hand| {
            if mix[hand] > 0.0 {
                gradient[hand]
            } else {
                positive(-gradient[hand])
            }
        });
        self.mean_square += novelty * (dot(&usable, &usable) + 1e-20 - self.mean_square);
        self.velocity = blend(&gradient, &self.velocity, MOMENTUM);
        add(mix, &self.velocity, -stride / self.mean_square.sqrt());
        *mix = nearest_mix(mix);
    }
}

/// The visits to each state when one game starts from every state, and seats stray now and then.
fn traffic(play: &Play) -> Vec<f64> {
    const ROUNDS: usize = 40;
    const STRAYING: f64 = 0.1;
    let mut visits = vec![1.0; play.values.len()];
    for _ in 0..ROUNDS {
        let mut more = vec![1.0; visits.len()];
        for &state in &play.states {
            let mixes = play.mixes[state].map(|mix| blend(&mix, &EVEN_MIX, STRAYING));
            for (next, odds) in play.graph.outcomes(state, &mixes) {
                more[next] += odds * visits[state];
            }
        }
        visits = more;
    }
    visits
}

/// Euclidean projection onto the mixes (Michelot): lower all by one amount, and stop at 0.
#[inline]
fn nearest_mix(point: &Mix) -> Mix {
    let mut amount = (point.iter().sum::<f64>() - 1.0) / HANDS as f64;
    for _ in 1..HANDS {
        let above = point.map(|x| f64::from(x > amount));
        amount = (dot(&above, point) - 1.0) / above.iter().sum::<f64>();
    }
    point.map(|x| positive(x - amount))
}

#[inline]
fn add(total: &mut [f64], more: &[f64], weight: f64) {
    for (total, more) in total.iter_mut().zip(more) {
        *total += weight * more;
    }
}

#[inline]
fn positive(x: f64) -> f64 {
    if x > 0.0 { x } else { 0.0 }
}
