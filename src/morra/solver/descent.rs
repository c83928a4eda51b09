//! Gradient descent on the squared regrets of all rounds, which are all 0 only at an equilibrium.
//!
//! A mixed strategy changes the regret of its own round. Through its state's value, it also changes
//! the regrets of earlier rounds. That second part of the gradient is found by the adjoint method:
//! each state passes the gradient with respect to its value on to its successors.

use std::array::from_fn;
use std::iter::repeat_n;
use std::ops::{Add, Div, Mul, Sub};

use super::bimatrix::{MixedStrategy, Profile, UNIFORM, blend, sum_probabilities};
use super::graph::{Graph, Scores, expectation, next_role};
use super::linear::dot;
use super::monitor::{Monitor, StopFlag, Stopped};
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
/// Visits are counted over this many rounds, with this share of all hands played at random.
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
    by_payoff: [Pair; SUMS],
}

impl Descent {
    pub fn new(
        graph: &Graph,
        schedule: &Schedule,
        steps: usize,
        first_discount: f64,
        stop: StopFlag,
    ) -> Result<Self, Stopped> {
        Ok(Self {
            players: graph.players,
            scatter: Scatter::new(graph, schedule, stop)?,
            states: stop.collect(repeat_n(DescentState::default(), schedule.len()))?,
            visits: vec![1.0; schedule.len()],
            ranks: (0..schedule.len()).map(|i| schedule.rank(i)).collect(),
            adjoints: vec![Scores::default(); schedule.len()],
            steps,
            steps_done: 0,
            step_size: FIRST_STEP_SIZE,
            first_discount,
        })
    }

    /// Counts the expected visits to each state, when one game starts from every state.
    pub fn count_visits(
        &mut self,
        profiles: &[Profile],
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        let exploring = |own: MixedStrategy| blend(&own, &UNIFORM, EXPLORATION);
        let by_sum = |profile: &Profile| sum_probabilities(&profile.map(exploring));
        let probabilities = monitor.stop_flag().collect(profiles.iter().map(by_sum))?;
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
    ) -> [Pair; HANDS] {
        let mut passed_on = Scores::default();
        for role in 0..PLAYERS {
            passed_on[next_role(PLAYERS, role)] = ADJOINT_DECAY * adjoint[role];
        }
        (self.passed_on, self.probabilities) = (passed_on, sum_probabilities(profile));
        let own: [Pair; HANDS] = from_fn(|hand| Pair([profile[0][hand], profile[1][hand]]));
        let other = own.map(Pair::swapped);
        let by_sum = from_fn(|sum| Pair::both(dot(&passed_on, successors[sum])));
        let through_value = hand_values(&by_sum, &other);

        // Each seat's loss is half the sum of its hands' squared regrets.
        let roles = [next_role(PLAYERS, 0), next_role(PLAYERS, 1)];
        let payoffs = from_fn(|sum| Pair([successors[sum][roles[0]], successors[sum][roles[1]]]));
        let values = hand_values(&payoffs, &other);
        let expected = total(|hand| values[hand] * own[hand]);
        let regrets: [Pair; HANDS] = from_fn(|hand| (values[hand] - expected).positive_part());
        let total_regret = total(|hand| regrets[hand]);
        // The gradients of that loss with respect to the hands' values, and to the other's strategy.
        let by_value = from_fn(|hand| regrets[hand] - total_regret * own[hand]);
        let by_other = hand_values(&payoffs, &by_value);

        let visits = Pair::both(visits);
        let mut by_payoff = [Pair::default(); SUMS];
        for (hand, &slope) in by_value.iter().enumerate() {
            for (faced, &probability) in other.iter().enumerate() {
                by_payoff[hand + faced] = by_payoff[hand + faced] + slope * probability;
            }
        }
        self.by_payoff = from_fn(|sum| visits * by_payoff[sum]);
        from_fn(|hand| {
            let of_own = visits * (Pair::both(-1.0) * total_regret * values[hand]);
            let of_other = visits * by_other[hand];
            // For both strategies, the owner's loss is added before the rival's.
            let of_owner = Pair([of_own.0[0], of_other.0[0]]);
            let of_rival = Pair([of_other.0[1], of_own.0[1]]);
            through_value[hand] + of_owner + of_rival
        })
    }

    #[inline]
    fn add_to_adjoints<const PLAYERS: usize>(&self, all: &mut [Scores], targets: [usize; SUMS]) {
        for (&target, &probability) in targets.iter().zip(&self.probabilities) {
            if let Some(adjoint) = all.get_mut(target) {
                *adjoint = from_fn(|role| adjoint[role] + probability * self.passed_on[role]);
            }
        }
        for (sum, &target) in targets.iter().enumerate() {
            if let Some(adjoint) = all.get_mut(target) {
                adjoint[next_role(PLAYERS, 0)] += self.by_payoff[sum].0[0];
                adjoint[next_role(PLAYERS, 1)] += self.by_payoff[sum].0[1];
            }
        }
    }
}

/// The Adam optimiser for both seats of a round. Each mixed strategy has one scale for all of its
/// hands, so that a step keeps its direction.
#[derive(Clone, Copy, Default)]
struct Adam {
    velocity: [Pair; HANDS],
    mean_square: Pair,
}

impl Adam {
    /// `averaging` is the weight of this gradient in the mean square.
    #[inline]
    #[expect(clippy::needless_bitwise_bool, reason = "a branch is unpredictable")]
    fn step(
        &mut self,
        profile: &mut Profile,
        gradient: [Pair; HANDS],
        step_size: f64,
        averaging: f64,
    ) {
        let own: [Pair; HANDS] = from_fn(|hand| Pair([profile[0][hand], profile[1][hand]]));
        // The tiny terms keep the averages from decaying into subnormal numbers, which are slow.
        let mean = total(|hand| gradient[hand] * own[hand]) + Pair::both(1e-100);
        let gradient: [Pair; HANDS] = from_fn(|hand| gradient[hand] - mean);
        let square = total(|hand| {
            // A hand that is never played cannot become rarer.
            let feasible = gradient[hand].zip(own[hand], |slope, probability| {
                if (probability > 0.0) | (slope < 0.0) {
                    slope
                } else {
                    0.0
                }
            });
            feasible * feasible
        });
        let change = square + Pair::both(1e-20) - self.mean_square;
        self.mean_square = self.mean_square + Pair::both(averaging) * change;
        self.velocity = from_fn(|hand| {
            gradient[hand] + Pair::both(MOMENTUM) * (self.velocity[hand] - gradient[hand])
        });
        let scale = Pair::both(-step_size) / Pair(self.mean_square.0.map(f64::sqrt));
        let moved = project_onto_simplex(from_fn(|hand| own[hand] + scale * self.velocity[hand]));
        *profile = from_fn(|role| from_fn(|hand| moved[hand].0[role]));
    }
}

/// The nearest probability distribution, by Michelot's algorithm: subtract one threshold from every
/// entry, and stop at 0.
#[inline]
fn project_onto_simplex(point: [Pair; HANDS]) -> [Pair; HANDS] {
    let one = Pair::both(1.0);
    let mut threshold = (total(|hand| point[hand]) - one) / Pair::both(HANDS as f64);
    for _ in 1..HANDS {
        let above: [Pair; HANDS] =
            from_fn(|hand| point[hand].zip(threshold, |x, t| f64::from(x > t)));
        threshold = (total(|hand| above[hand] * point[hand]) - one) / total(|hand| above[hand]);
    }
    from_fn(|hand| (point[hand] - threshold).positive_part())
}

/// What each hand is worth against `other`, given what each sum is worth.
#[inline]
fn hand_values(payoffs: &[Pair; SUMS], other: &[Pair; HANDS]) -> [Pair; HANDS] {
    from_fn(|hand| total(|faced| payoffs[hand + faced] * other[faced]))
}

/// The sum of a term for each hand.
#[inline]
fn total(term: impl Fn(usize) -> Pair) -> Pair {
    (1..HANDS).fold(term(0), |sum, hand| sum + term(hand))
}

/// One number for the owner and one for the rival. Both go through the same arithmetic, so the
/// compiler can use one SIMD instruction for the two.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Pair([f64; 2]);

impl Pair {
    #[inline]
    fn both(x: f64) -> Self {
        Self([x, x])
    }

    #[inline]
    fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self([
            combine(self.0[0], other.0[0]),
            combine(self.0[1], other.0[1]),
        ])
    }

    #[inline]
    fn positive_part(self) -> Self {
        self.zip(Self::default(), |x, zero| if x > zero { x } else { zero })
    }
}

macro_rules! pairwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Pair {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f64::$method)
            }
        }
    )*};
}

pairwise!(Add::add, Sub::sub, Mul::mul, Div::div);
