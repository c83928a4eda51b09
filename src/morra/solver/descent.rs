//! Gradient descent on the squared regrets of all rounds, which are all 0 only at an equilibrium.
//!
//! A mixed strategy changes the regret of its own round. Through its state's value, it also changes
//! the regrets of earlier rounds. That second part of the gradient is found by the adjoint method:
//! each state passes the gradient with respect to its value on to its successors.

use super::bimatrix::{MixedStrategy, Profile, UNIFORM, blend, hand_values, sum_probabilities};
use super::graph::{Graph, Scores, expectation, next_role, payoffs};
use super::linear::dot;
use super::monitor::{Monitor, Stopped};
use super::sweep::{COSTLY_UPDATES, Scatter, Schedule};
use crate::morra::rules::{HANDS, SUMS};

const FIRST_STEP_SIZE: f64 = 0.02;
/// Over the whole descent, the step size shrinks by e to this power.
const STEP_SIZE_DECAY: f64 = 4.5;
const MOMENTUM: f64 = 0.9;
/// The share of an adjoint that is passed on each round. All of it would overshoot, because the
/// values lag behind the strategies.
const ADJOINT_DECAY: f64 = 0.9;
/// The number of steps over which Adam averages the squared gradients.
const ADAM_WINDOW: usize = 100;
/// Visits are counted over so many rounds, with this share of all hands played at random.
const VISIT_ROUNDS: usize = 40;
const EXPLORATION: f64 = 0.1;

pub struct Descent {
    players: usize,
    scatter: Scatter,
    /// By the schedule's index.
    states: Vec<DescentState>,
    /// By rank, how often each state is visited. Its regrets are weighted by that.
    visits: Vec<f64>,
    /// By index, each state's rank.
    ranks: Vec<usize>,
    /// By rank, the gradient with respect to each state's values.
    adjoints: Vec<Scores>,
    steps: usize,
    steps_done: usize,
    step_size: f64,
    /// The discount of the first step. It shrinks with the step size.
    first_discount: f64,
}

/// What the descent keeps for one state.
#[derive(Clone, Copy, Default)]
struct DescentState {
    optimiser: Adam,
    /// The state's own adjoint, by the roles of the next round.
    passed_on: Scores,
    /// The probability of each sum, which is that successor's share of `passed_on`.
    probabilities: [f64; SUMS],
    /// The gradients of the owner's and the rival's regrets with respect to their payoffs.
    by_payoff: [[f64; SUMS]; 2],
}

impl Descent {
    pub fn new(graph: &Graph, schedule: &Schedule, steps: usize, first_discount: f64) -> Self {
        Self {
            players: graph.players,
            scatter: Scatter::new(graph, schedule),
            states: vec![DescentState::default(); schedule.len()],
            visits: vec![1.0; schedule.len()],
            ranks: (0..schedule.len()).map(|i| schedule.rank(i)).collect(),
            adjoints: vec![Scores::default(); schedule.len()],
            steps,
            steps_done: 0,
            step_size: FIRST_STEP_SIZE,
            first_discount,
        }
    }

    /// Counts the expected visits to each state, when one game starts from every state.
    pub fn count_visits(
        &mut self,
        profiles: &[Profile],
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        let exploring = |own: MixedStrategy| blend(&own, &UNIFORM, EXPLORATION);
        let by_sum = |profile: &Profile| sum_probabilities(&profile.map(exploring));
        let probabilities: Vec<_> = profiles.iter().map(by_sum).collect();
        self.visits.fill(1.0);
        let mut more = self.visits.clone();
        for _ in 0..VISIT_ROUNDS {
            (self.scatter).run(&mut more, 1.0, monitor, |index, totals, targets| {
                let visits = self.visits[self.ranks[index]];
                for (target, probability) in targets.into_iter().zip(&probabilities[index]) {
                    if let Some(total) = totals.get_mut(target) {
                        *total += probability * visits;
                    }
                }
            })?;
            std::mem::swap(&mut self.visits, &mut more);
        }
        Ok(())
    }

    /// Moves every profile one step, and updates the `values`, which are the schedule's slots.
    pub fn step(
        &mut self,
        schedule: &Schedule,
        profiles: &mut [Profile],
        values: &mut [Scores],
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        // With a constant number of players, the compiler can keep scores in registers.
        match self.players {
            3 => self.step_for::<3>(schedule, profiles, values, monitor)?,
            _ => self.step_for::<4>(schedule, profiles, values, monitor)?,
        }
        self.steps_done += 1;
        self.step_size *= 1.0 - STEP_SIZE_DECAY / self.steps as f64;
        Ok(())
    }

    fn step_for<const PLAYERS: usize>(
        &mut self,
        schedule: &Schedule,
        profiles: &mut [Profile],
        values: &mut [Scores],
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        let averaging = 1.0 / ADAM_WINDOW.min(self.steps_done + 1) as f64;
        let discount = self.first_discount * self.step_size / FIRST_STEP_SIZE;
        let mut states: Vec<_> = profiles.iter_mut().zip(&mut self.states).collect();
        schedule.sweep(
            values,
            &mut states,
            COSTLY_UPDATES,
            monitor,
            |node, (profile, state)| {
                let (successors, rank) = (node.successors(), schedule.rank(node.index));
                let (adjoint, visits) = (&self.adjoints[rank], self.visits[rank]);
                let gradients = state.gradients::<PLAYERS>(profile, &successors, adjoint, visits);
                (state.optimiser).step(profile, gradients, self.step_size, averaging);
                let expected = expectation(PLAYERS, &successors, profile);
                (expected.map(|score| (1.0 - discount) * score), 0.0)
            },
        )?;
        let zero = Scores::default();
        (self.scatter).run(&mut self.adjoints, zero, monitor, |index, all, targets| {
            self.states[index].add_to_adjoints::<PLAYERS>(all, targets);
        })
    }
}

impl DescentState {
    /// The gradients with respect to both mixed strategies. Also records what the state will add
    /// to its successors' adjoints.
    #[inline]
    fn gradients<const PLAYERS: usize>(
        &mut self,
        profile: &Profile,
        successors: &[&Scores; SUMS],
        adjoint: &Scores,
        visits: f64,
    ) -> [[f64; HANDS]; 2] {
        let mut passed_on = Scores::default();
        for role in 0..PLAYERS {
            passed_on[next_role(PLAYERS, role)] = ADJOINT_DECAY * adjoint[role];
        }
        let by_sum = std::array::from_fn(|sum| dot(&passed_on, successors[sum]));
        let mut gradients = [
            hand_values(&by_sum, &profile[1]),
            hand_values(&by_sum, &profile[0]),
        ];
        (self.passed_on, self.probabilities) = (passed_on, sum_probabilities(profile));
        for role in 0..2 {
            let payoffs = payoffs(PLAYERS, successors, role);
            let regret = RegretGradient::new(&payoffs, &profile[role], &profile[1 - role]);
            add_scaled(&mut gradients[role], &regret.own, visits);
            add_scaled(&mut gradients[1 - role], &regret.other, visits);
            self.by_payoff[role] = std::array::from_fn(|sum| visits * regret.payoffs[sum]);
        }
        gradients
    }

    #[inline]
    fn add_to_adjoints<const PLAYERS: usize>(&self, all: &mut [Scores], targets: [usize; SUMS]) {
        for (&target, &probability) in targets.iter().zip(&self.probabilities) {
            if let Some(adjoint) = all.get_mut(target) {
                add_scaled(adjoint, &self.passed_on, probability);
            }
        }
        for (sum, &target) in targets.iter().enumerate() {
            if let Some(adjoint) = all.get_mut(target) {
                adjoint[next_role(PLAYERS, 0)] += self.by_payoff[0][sum];
                adjoint[next_role(PLAYERS, 1)] += self.by_payoff[1][sum];
            }
        }
    }
}

/// The gradient of half the sum of one seat's squared regrets, with respect to each input.
struct RegretGradient {
    own: [f64; HANDS],
    other: [f64; HANDS],
    payoffs: [f64; SUMS],
}

impl RegretGradient {
    #[inline]
    fn new(payoffs: &[f64; SUMS], own: &MixedStrategy, other: &MixedStrategy) -> Self {
        let values = hand_values(payoffs, other);
        let expected = dot(&values, own);
        let regrets = values.map(|value| positive_part(value - expected));
        let total: f64 = regrets.iter().sum();
        let by_value = std::array::from_fn(|hand| regrets[hand] - total * own[hand]);
        Self {
            own: values.map(|value| -total * value),
            other: hand_values(payoffs, &by_value),
            payoffs: sum_probabilities(&[by_value, *other]),
        }
    }
}

/// The Adam optimiser for both seats of a round. Each mixed strategy has one scale for all of its
/// hands, so that a step keeps its direction.
#[derive(Clone, Copy, Default)]
struct Adam {
    velocity: [[f64; HANDS]; 2],
    mean_square: [f64; 2],
}

impl Adam {
    /// `averaging` is the weight of these gradients in the mean squares.
    #[inline]
    fn step(
        &mut self,
        profile: &mut Profile,
        gradients: [[f64; HANDS]; 2],
        step_size: f64,
        averaging: f64,
    ) {
        for (role, (strategy, gradient)) in profile.iter().zip(gradients).enumerate() {
            // The tiny terms keep the averages from decaying into subnormal numbers, which are slow.
            let mean = dot(&gradient, strategy) + 1e-100;
            let gradient = gradient.map(|slope| slope - mean);
            // A hand that is never played cannot become rarer.
            let feasible: [f64; HANDS] = std::array::from_fn(|hand| {
                if strategy[hand] > 0.0 {
                    gradient[hand]
                } else {
                    positive_part(-gradient[hand])
                }
            });
            let square = dot(&feasible, &feasible) + 1e-20;
            self.mean_square[role] += averaging * (square - self.mean_square[role]);
            self.velocity[role] = blend(&gradient, &self.velocity[role], MOMENTUM);
        }
        for (role, strategy) in profile.iter_mut().enumerate() {
            let scale = -step_size / self.mean_square[role].sqrt();
            add_scaled(strategy, &self.velocity[role], scale);
        }
        project_onto_simplex(profile);
    }
}

/// Moves two points to the nearest probability distributions, by Michelot's algorithm: subtract one
/// threshold from every entry, and stop at 0. They are interleaved so that their divisions overlap.
#[inline]
fn project_onto_simplex(points: &mut Profile) {
    let first_guess = |role: usize| (points[role].iter().sum::<f64>() - 1.0) / HANDS as f64;
    let mut thresholds = [first_guess(0), first_guess(1)];
    for _ in 1..HANDS {
        for (threshold, point) in thresholds.iter_mut().zip(&*points) {
            let above = point.map(|x| f64::from(x > *threshold));
            *threshold = (dot(&above, point) - 1.0) / above.iter().sum::<f64>();
        }
    }
    for (point, threshold) in points.iter_mut().zip(thresholds) {
        *point = point.map(|x| positive_part(x - threshold));
    }
}

#[inline]
fn add_scaled(total: &mut [f64], more: &[f64], weight: f64) {
    for (total, more) in total.iter_mut().zip(more) {
        *total += weight * more;
    }
}

#[inline]
fn positive_part(x: f64) -> f64 {
    if x > 0.0 { x } else { 0.0 }
}
