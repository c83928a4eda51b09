//! Three and four players: each round is a general-sum game between its two seats.
//!
//! Such a round can have several equilibria. A switch between them makes the values of the waiting
//! seats jump, so value iteration cycles. Here it only finds a start for a gradient descent on regret.
//!
//! A *truce* is a set of states in which all seats keep the game going for ever, and share the draw.

use super::bimatrix::{Kernel, Profile, UNIFORM, blend, without_below};
use super::bounds;
use super::descent::Descent;
use super::graph::{Graph, Scores, expectation, round_game};
use super::linear::max_of;
use super::monitor::{Monitor, StopFlag, Stopped};
use super::strategies::{Strategies, StrategySearch, Unfinished};
use super::sweep::{COSTLY_UPDATES, Schedule};

/// The settings of one search from scratch.
#[derive(Clone, Copy)]
struct Attempt {
    /// The share of every score that is lost each round. It steers the search away from truces.
    discount: f64,
    descent_steps: usize,
}

/// These are tried in turn. The undiscounted one is for boards where endless play is best play.
const ATTEMPTS: [Attempt; 4] = [
    Attempt {
        discount: 2e-2,
        descent_steps: 1500,
    },
    Attempt {
        discount: 1e-2,
        descent_steps: 2000,
    },
    Attempt {
        discount: 0.0,
        descent_steps: 2000,
    },
    Attempt {
        discount: 3e-2,
        descent_steps: 4000,
    },
];
/// No further attempt is started after this much work.
const MAX_UPDATES: usize = 250_000_000;
/// The steps of descent between two checks for truces.
const STEPS_BETWEEN_CHECKS: usize = 100;
/// Play counts as a truce if only hands rarer than this can end it.
const TRUCE_PROBABILITY: f64 = 0.02;
/// A hand that is rarer than this is noise from the search, and is dropped.
const MIN_PROBABILITY: f64 = 1e-4;
/// The first margin that the certificate tries.
const MARGIN: f64 = 2e-5;

pub fn solve(graph: &Graph, monitor: &mut Monitor) -> Result<Strategies, Unfinished> {
    let mut work = 0;
    let affordable = ATTEMPTS.into_iter().take_while(|attempt| {
        let so_far = work;
        work += attempt.descent_steps * graph.recurrent.len();
        so_far < MAX_UPDATES
    });
    let mut search = EquilibriumSearch::new(graph, monitor.stop_flag())?;
    search.first_certified(graph.players, affordable, monitor)
}

struct EquilibriumSearch<'a> {
    graph: &'a Graph,
    /// The recurrent states, apart from those from which no play can end. Those stay draws.
    schedule: Schedule,
    /// By the schedule's index.
    profiles: Vec<Profile>,
    /// The schedule's slots. They lag one sweep behind the profiles.
    values: Vec<Scores>,
    /// The tables of the strategies so far, by state. They are made beforehand, since a stop would
    /// otherwise wait for their memory.
    spare_tables: (Vec<Profile>, Vec<Scores>),
}

impl<'a> EquilibriumSearch<'a> {
    fn new(graph: &'a Graph, stop: StopFlag) -> Result<Self, Stopped> {
        let can_end = graph.can_end(|_| [UNIFORM; 2], stop)?;
        let mut states = graph.recurrent.clone();
        states.retain(|&state| can_end[state]);
        Ok(Self {
            graph,
            schedule: Schedule::new(graph, &states, stop)?,
            profiles: Vec::new(),
            values: Vec::new(),
            spare_tables: (
                uniform_profiles(graph.live_states(), stop)?,
                stop.collect(graph.table_entries(graph.draw()))?,
            ),
        })
    }

    /// Damped value iteration: each profile moves only `damping` of the way to its round's equilibrium.
    fn iterate_values(
        &mut self,
        sweeps: usize,
        damping: f64,
        discount: f64,
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        let players = self.graph.players;
        let kernels = std::iter::repeat(Kernel::default());
        let mut rounds: Vec<_> = self.profiles.iter_mut().zip(kernels).collect();
        for _ in 0..sweeps {
            self.schedule.sweep(
                &mut self.values,
                &mut rounds,
                COSTLY_UPDATES,
                monitor,
                |node, (profile, kernel)| {
                    let successors = node.successors();
                    let target = round_game(players, &successors).solve(kernel);
                    **profile = [0, 1].map(|role| blend(&profile[role], &target[role], damping));
                    let expected = expectation(players, &successors, profile);
                    (expected.map(|score| (1.0 - discount) * score), 0.0)
                },
            )?;
        }
        Ok(())
    }

    /// Truces are broken while the steps are long enough to find something else, and then accepted.
    fn descend(
        &mut self,
        steps: usize,
        discount: f64,
        monitor: &mut Monitor,
    ) -> Result<(), Stopped> {
        let stop = monitor.stop_flag();
        let mut descent = Descent::new(self.graph, &self.schedule, steps, discount, stop)?;
        for step in 0..steps {
            if step % STEPS_BETWEEN_CHECKS == 0 {
                monitor.report(0.15 + 0.75 * step as f64 / steps as f64);
                if discount > 0.0 && step < steps / 2 {
                    self.break_truces(stop)?;
                } else {
                    self.accept_truces(stop)?;
                }
                descent.count_visits(&self.profiles, monitor)?;
            }
            descent.step(
                &self.schedule,
                &mut self.profiles,
                &mut self.values,
                monitor,
            )?;
        }
        self.accept_truces(stop)
    }

    /// Gives the states of a truce a fresh start, in the hope of another equilibrium.
    fn break_truces(&mut self, stop: StopFlag) -> Result<(), Stopped> {
        for index in self.truces(stop)? {
            self.profiles[index] = [UNIFORM; 2];
        }
        Ok(())
    }

    /// Makes truces exact draws. Play that ends very rarely could be neither valued nor certified.
    fn accept_truces(&mut self, stop: StopFlag) -> Result<(), Stopped> {
        for index in self.truces(stop)? {
            self.profiles[index] = without_rare_hands(&self.profiles[index]);
            self.values[index] = self.graph.same_for_all(self.graph.draw());
        }
        Ok(())
    }

    /// The indices of the states from which only rare hands can end the game.
    fn truces(&self, stop: StopFlag) -> Result<Vec<usize>, Stopped> {
        let states = self.schedule.states();
        let mut profile_of = vec![&[UNIFORM; 2]; self.graph.live_states()];
        for (&state, profile) in states.iter().zip(&self.profiles) {
            profile_of[state] = profile;
        }
        let can_end = (self.graph).can_end(|state| without_rare_hands(profile_of[state]), stop)?;
        Ok((0..states.len()).filter(|&i| !can_end[states[i]]).collect())
    }

    /// Extends the profiles to the transient states, values them without a discount, and proves their gap.
    fn certify(&self, monitor: &mut Monitor) -> Result<Strategies, Stopped> {
        let (graph, stop) = (self.graph, monitor.stop_flag());
        let mut profiles = uniform_profiles(graph.live_states(), stop)?;
        self.schedule.store(&self.profiles, &mut profiles);
        for &state in &graph.recurrent {
            stop.check()?;
            profiles[state] = profiles[state].map(|own| without_below(own, MIN_PROBABILITY));
        }
        let mut lower = bounds::lower(graph, &profiles, monitor)?;
        let (mut kernel, stop) = (Kernel::default(), monitor.begin(graph.transient.len()));
        for &state in &graph.transient {
            stop.check()?;
            profiles[state] = graph.round_game(&lower, state).solve(&mut kernel);
            lower[state] = graph.expectation(&lower, state, &profiles[state]);
        }
        let values = stop.collect(lower.iter().map(|x| bounds::normalised(graph, x)))?;
        let start = stop.collect(values.iter().copied())?;
        let upper = bounds::upper(graph, &profiles, start, MARGIN, monitor)?;
        let pairs = upper.as_flattened().iter().zip(lower.as_flattened());
        let gap = max_of(pairs.map(|(upper, lower)| upper - lower));
        Ok(Strategies {
            profiles,
            values,
            gap,
        })
    }
}

impl StrategySearch for EquilibriumSearch<'_> {
    type Settings = Attempt;

    fn attempt(&mut self, settings: Attempt, monitor: &mut Monitor) -> Result<Strategies, Stopped> {
        self.profiles = uniform_profiles(self.schedule.len(), monitor.stop_flag())?;
        self.values = self.schedule.load(&self.spare_tables.1);
        monitor.report(0.0);
        self.iterate_values(50, 0.3, settings.discount, monitor)?;
        monitor.report(0.05);
        self.iterate_values(100, 0.05, settings.discount / 2.0, monitor)?;
        self.descend(settings.descent_steps, settings.discount / 8.0, monitor)?;
        monitor.report(0.9);
        self.certify(monitor)
    }

    fn so_far(&mut self) -> Strategies {
        let (mut profiles, mut values) = std::mem::take(&mut self.spare_tables);
        self.schedule.store(&self.profiles, &mut profiles);
        for (&state, discounted) in self.schedule.states().iter().zip(&self.values) {
            values[state] = bounds::normalised(self.graph, discounted);
        }
        Strategies::uncertified(self.graph, profiles, values)
    }
}

fn uniform_profiles(count: usize, stop: StopFlag) -> Result<Vec<Profile>, Stopped> {
    stop.collect(std::iter::repeat_n([UNIFORM; 2], count))
}

fn without_rare_hands(profile: &Profile) -> Profile {
    profile.map(|strategy| without_below(strategy, TRUCE_PROBABILITY))
}
