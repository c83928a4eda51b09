//! Two players: Shapley's value iteration, with a discount that shrinks towards 0.
//!
//! Without a discount, a winning side sees no difference between progress and waiting, and may
//! wait for ever. The discount only guides the search: the certificate is for the real game.

use super::bimatrix::{Bimatrix, Kernel, Profile, UNIFORM, without_below};
use super::graph::{Graph, Scores};
use super::linear::max_of;
use super::monitor::{Monitor, StopFlag, Stopped};
use super::strategies::{Strategies, StrategySearch, Unfinished};
use super::sweep::{COSTLY_UPDATES, Schedule};
use super::{anderson, bounds};
use crate::morra::rules::SUMS;

/// The discounts of each attempt. A discount is the share of an advantage that is lost each round.
/// The first attempt warms up on larger ones, and each of the others goes on from the one before.
/// The last is for boards whose best play is too slow to certify.
const ATTEMPTS: [&[f64]; 4] = [&[1e-4, 1e-6, 1e-8, 1e-10], &[1e-12], &[1e-14], &[1e-6]];
/// The limits on the work for one discount.
const MAX_UPDATES: usize = 100_000_000;
const MAX_SWEEPS: usize = 5_000;
/// The side that is behind plays no hand with a smaller probability than this.
const MIN_PROBABILITY: f64 = 1e-7;
/// The first margin that the certificate tries.
const MARGIN: f64 = 1e-8;

pub fn solve(graph: &Graph, monitor: &mut Monitor) -> Result<Strategies, Unfinished> {
    ValueIteration::new(graph, monitor.stop_flag())?.first_certified(
        graph.players,
        ATTEMPTS,
        monitor,
    )
}

struct ValueIteration<'a> {
    graph: &'a Graph,
    schedule: Schedule,
    /// By state, the owner's expected score minus a half.
    advantages: Vec<f64>,
    /// In the order of the schedule, and in that of the graph's transient states.
    recurrent: Vec<SolvedRound>,
    transient: Vec<SolvedRound>,
}

/// The latest equilibrium of one state's round.
#[derive(Clone, Copy)]
struct SolvedRound {
    profile: Profile,
    kernel: Kernel,
}

impl SolvedRound {
    /// Solves the round again, and returns the owner's advantage.
    #[inline]
    fn update(&mut self, successors: [&f64; SUMS], discount: f64) -> f64 {
        // The rival owns the next round. Extrapolation may have left the possible range.
        let rival = successors.map(|advantage| advantage.clamp(-0.5, 0.5));
        let game = Bimatrix::of_sums([rival.map(|advantage| -advantage), rival]);
        self.profile = game.solve(&mut self.kernel);
        (1.0 - discount) * game.value(0, &self.profile)
    }
}

impl<'a> ValueIteration<'a> {
    fn new(graph: &'a Graph, stop: StopFlag) -> Result<Self, Stopped> {
        let unsolved = SolvedRound {
            profile: [UNIFORM; 2],
            kernel: Kernel::default(),
        };
        let mut advantages = vec![0.0; graph.live_states()];
        advantages.extend(graph.wins().map(|scores| scores[0] - 0.5));
        Ok(Self {
            graph,
            schedule: Schedule::new(graph, &graph.recurrent, stop)?,
            advantages,
            recurrent: vec![unsolved; graph.recurrent.len()],
            transient: vec![unsolved; graph.transient.len()],
        })
    }

    fn converge(&mut self, discount: f64, monitor: &mut Monitor) -> Result<(), Stopped> {
        let (graph, schedule) = (self.graph, &self.schedule);
        let tolerance = (discount / 100.0).max(f64::EPSILON);
        let limit = graph.sweeps_within(MAX_UPDATES).min(MAX_SWEEPS);
        // The accelerated vector has the recurrent states in rising order, the reverse of a sweep's.
        let ascending = || graph.recurrent.iter().rev();
        let place = |index: usize| schedule.len() - 1 - schedule.rank(index);
        let mut point: Vec<f64> = ascending().map(|&state| self.advantages[state]).collect();
        let mut slots = schedule.load(&self.advantages);
        let outcome = anderson::converge(&mut point, tolerance, limit, |point| {
            for index in 0..schedule.len() {
                slots[index] = point[place(index)];
            }
            let rounds = &mut self.recurrent;
            schedule.sweep(
                &mut slots,
                rounds,
                COSTLY_UPDATES,
                monitor,
                |node, round| (round.update(node.successors(), discount), 0.0),
            )?;
            for index in 0..schedule.len() {
                point[place(index)] = slots[index];
            }
            Ok(())
        });
        for (&state, advantage) in ascending().zip(point) {
            self.advantages[state] = advantage;
        }
        outcome?;
        let stop = monitor.begin(graph.transient.len());
        for (&state, round) in graph.transient.iter().zip(&mut self.transient) {
            stop.check()?;
            let successors = graph.successors(&self.advantages, state);
            self.advantages[state] = round.update(successors, discount);
        }
        Ok(())
    }

    /// Under a discount, the side that is behind can afford a very rare risk, because the other
    /// side cannot wait for it. In the real game it can, so such hands are dropped.
    fn profiles(&self) -> Vec<Profile> {
        let mut profiles = vec![[UNIFORM; 2]; self.graph.live_states()];
        let states = self.schedule.states().iter().chain(&self.graph.transient);
        for (&state, round) in states.zip(self.recurrent.iter().chain(&self.transient)) {
            let behind = usize::from(self.advantages[state] > 0.0);
            profiles[state] = round.profile;
            profiles[state][behind] = without_below(round.profile[behind], MIN_PROBABILITY);
        }
        profiles
    }

    fn values(&self) -> Vec<Scores> {
        let scores = |lead: &f64| [0.5 + lead, 0.5 - lead, 0.0, 0.0].map(|x| x.clamp(0.0, 1.0));
        self.advantages.iter().map(scores).collect()
    }
}

impl StrategySearch for ValueIteration<'_> {
    type Settings = &'static [f64];

    fn attempt(&mut self, discounts: &[f64], monitor: &mut Monitor) -> Result<Strategies, Stopped> {
        for (done, &discount) in discounts.iter().enumerate() {
            monitor.report(0.9 * done as f64 / discounts.len() as f64);
            self.converge(discount, monitor)?;
        }
        monitor.report(0.9);
        let (profiles, values) = (self.profiles(), self.values());
        let upper = bounds::upper(self.graph, &profiles, values.clone(), MARGIN, monitor)?;
        // One side's upper bound is the other's lower bound, so the true value lies between them.
        let width = |(upper, value): (&Scores, &Scores)| {
            upper[0].max(value[0]) + upper[1].max(value[1]) - 1.0
        };
        let gap = max_of(upper.iter().zip(&values).map(width));
        Ok(Strategies {
            profiles,
            values,
            gap,
        })
    }

    fn so_far(&mut self) -> Strategies {
        Strategies::uncertified(self.graph, self.profiles(), self.values())
    }
}
