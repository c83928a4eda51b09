//! The certificate: lower bounds on what strategies score, and upper bounds on what a seat can
//! score by its best response to them. The difference bounds their exploitability.
//!
//! A table is an upper bound if no hand raises any entry in expectation, and every entry from which
//! the seat can force endless play is worth at least a draw. Small steps of an iteration prove
//! nothing. So the best response is solved approximately, raised by a margin, and then checked.

use super::bimatrix::{Profile, hand_values, sum_probabilities};
use super::graph::{Graph, Scores, expectation, next_role};
use super::linear::{ROUNDING, dot, max_of};
use super::monitor::{Monitor, Stopped};
use super::sweep::{CHEAP_UPDATES, Schedule};
use crate::morra::rules::{MAX_PLAYERS, SUMS};

/// How close the lower bounds get to the true scores, unless the limits on work stop them.
pub const PRECISION: f64 = 1e-8;
const MAX_LOWER_UPDATES: usize = 100_000_000;
const MAX_LOWER_SWEEPS: usize = 10_000;
/// The limits on the work for one margin of the upper bounds.
const MAX_UPPER_UPDATES: usize = 50_000_000;
const MAX_UPPER_SWEEPS: usize = 2_000;
const MIN_UPPER_SWEEPS: usize = 200;

/// Lower bounds on the scores in the recurrent states, by policy evaluation from 0. The true scores
/// of a state add up to 1, so 1 minus the sum of its bounds limits their error.
pub fn lower(
    graph: &Graph,
    profiles: &[Profile],
    monitor: &mut Monitor,
) -> Result<Vec<Scores>, Stopped> {
    let stop = monitor.stop_flag();
    let mut table = stop.collect(graph.table_entries(0.0))?;
    let can_end = graph.can_end(|state| profiles[state], stop)?;
    let (finite, endless): (Vec<usize>, Vec<usize>) =
        graph.recurrent.iter().partition(|&&state| can_end[state]);
    for state in endless {
        table[state] = graph.same_for_all(graph.draw());
    }
    let schedule = Schedule::new(graph, &finite, stop)?;
    let mut slots = schedule.load(&table);
    let mut played = stop.collect(schedule.states().iter().map(|&s| profiles[s]))?;
    for _ in 0..graph.sweeps_within(MAX_LOWER_UPDATES).min(MAX_LOWER_SWEEPS) {
        let error = schedule.sweep(
            &mut slots,
            &mut played,
            CHEAP_UPDATES,
            monitor,
            |node, profile| {
                let scores = expectation(graph.players, &node.successors(), profile);
                (scores, deficit(&scores))
            },
        )?;
        if error < PRECISION {
            break;
        }
    }
    schedule.store(&slots, &mut table);
    Ok(table)
}

/// The scores of `profiles` in every state: their lower bounds, [`normalised`].
pub fn evaluate(graph: &Graph, profiles: &[Profile]) -> Vec<Scores> {
    let mut table = Monitor::run_to_end(|monitor| lower(graph, profiles, monitor));
    for &state in &graph.transient {
        table[state] = graph.expectation(&table, state, &profiles[state]);
    }
    table.iter().map(|lower| normalised(graph, lower)).collect()
}

/// Scores that add up to 1, from lower bounds: what they lack is shared out evenly.
pub fn normalised(graph: &Graph, lower: &Scores) -> Scores {
    let mut scores = *lower;
    for score in &mut scores[..graph.players] {
        *score += deficit(lower) * graph.draw();
    }
    scores
}

/// How far the lower bounds fall short of adding up to 1. Rounding must not make it negative, or a
/// seat with no chance would score less than 0.
fn deficit(lower: &Scores) -> f64 {
    (1.0 - lower.iter().sum::<f64>()).max(0.0)
}

/// For each state and role, a score that no response to `profiles` exceeds. The search starts from
/// `table`, and raises `margin` until the proof holds.
pub fn upper(
    graph: &Graph,
    profiles: &[Profile],
    mut table: Vec<Scores>,
    mut margin: f64,
    monitor: &mut Monitor,
) -> Result<Vec<Scores>, Stopped> {
    let response = BestResponse::new(graph, profiles, monitor)?;
    let schedule = Schedule::new(graph, &graph.recurrent, monitor.stop_flag())?;
    let mut slots = schedule.load(&table);
    let mut limit = graph.sweeps_within(MAX_UPPER_UPDATES).min(MAX_UPPER_SWEEPS);
    while margin < 1.0 {
        response.converges(&schedule, &mut slots, margin / 100.0, limit, monitor)?;
        for scores in &mut slots[..schedule.len()] {
            for score in &mut scores[..graph.players] {
                *score = (*score + margin).min(1.0);
            }
        }
        if response.converges(&schedule, &mut slots, ROUNDING, limit, monitor)? {
            schedule.store(&slots, &mut table);
            let stop = monitor.begin(graph.transient.len());
            for &state in &graph.transient {
                stop.check()?;
                let successors = graph.successors(&table, state);
                table[state] = response
                    .update(state, table[state], &successors, |_| false)
                    .0;
            }
            return Ok(table);
        }
        // A wider margin is proved in fewer sweeps.
        (margin, limit) = (4.0 * margin, (limit / 2).max(MIN_UPPER_SWEEPS));
    }
    Ok(graph.table(1.0))
}

/// Whether `table` meets the conditions for an upper bound, to within `slack` in each entry.
pub fn is_nearly_upper(graph: &Graph, profiles: &[Profile], table: &[Scores], slack: f64) -> bool {
    let response = Monitor::run_to_end(|monitor| BestResponse::new(graph, profiles, monitor));
    let holds = |state: usize, role: usize| {
        let bound = table[state][role] + slack;
        let best = response.best(state, role, &graph.payoffs(table, state, role));
        best <= bound && (!response.can_stall[state][role] || graph.draw() <= bound)
    };
    (0..graph.live_states()).all(|state| (0..graph.players).all(|role| holds(state, role)))
}

/// Value iteration for each role's best response, when all other seats keep to `profiles`.
struct BestResponse<'a> {
    graph: &'a Graph,
    profiles: &'a [Profile],
    /// By state and role, whether that seat can force endless play.
    can_stall: Vec<[bool; MAX_PLAYERS]>,
}

impl<'a> BestResponse<'a> {
    fn new(
        graph: &'a Graph,
        profiles: &'a [Profile],
        monitor: &mut Monitor,
    ) -> Result<Self, Stopped> {
        let mut can_stall = vec![[true; MAX_PLAYERS]; graph.live_states()];
        can_stall.resize(graph.all_states(), [false; MAX_PLAYERS]);
        let mut response = Self {
            graph,
            profiles,
            can_stall,
        };
        while response.rule_out_stalls(monitor)? {}
        Ok(response)
    }

    /// Clears each entry at which every hand may lead to a cleared one, and says if there was any.
    fn rule_out_stalls(&mut self, monitor: &mut Monitor) -> Result<bool, Stopped> {
        let stop = monitor.begin(self.graph.live_states());
        let mut changed = false;
        for state in self.graph.states() {
            stop.check()?;
            for role in 0..self.graph.players {
                if self.can_stall[state][role] {
                    let later = next_role(self.graph.players, role);
                    let risk = |next: u32| -f64::from(!self.can_stall[next as usize][later]);
                    if self.best(state, role, &self.graph.next[state].map(risk)) < 0.0 {
                        self.can_stall[state][role] = false;
                        changed = true;
                    }
                }
            }
        }
        Ok(changed)
    }

    /// Sweeps until no entry rises by more than `tolerance`, and says whether that happened.
    fn converges(
        &self,
        schedule: &Schedule,
        slots: &mut [Scores],
        tolerance: f64,
        limit: usize,
        monitor: &mut Monitor,
    ) -> Result<bool, Stopped> {
        let no_data = &mut vec![(); schedule.len()];
        for _ in 0..limit {
            let rise = schedule.sweep(slots, no_data, CHEAP_UPDATES, monitor, |node, ()| {
                let state = schedule.states()[node.index];
                self.update(state, *node.old(), &node.successors(), |s| node.is_loop(s))
            })?;
            if rise <= tolerance {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces each role's entry by the value of its best hand, and returns the greatest rise too.
    /// A sum that leads back to this state sees the entries that are already replaced.
    #[inline]
    fn update(
        &self,
        state: usize,
        mut scores: Scores,
        successors: &[&Scores; SUMS],
        is_loop: impl Fn(usize) -> bool,
    ) -> (Scores, f64) {
        let has_loop = (0..SUMS).any(&is_loop);
        let mut rise = 0.0;
        for role in 0..self.graph.players {
            let later = next_role(self.graph.players, role);
            let mut payoffs = std::array::from_fn(|sum| successors[sum][later]);
            if has_loop {
                for sum in (0..SUMS).filter(|&sum| is_loop(sum)) {
                    payoffs[sum] = scores[later];
                }
            }
            let mut best = self.best(state, role, &payoffs);
            if self.can_stall[state][role] {
                // An entry falls only halfway, or values could chase each other round a cycle.
                best = max_of([best, best.midpoint(scores[role]), self.graph.draw()]);
            }
            rise = max_of([rise, best - scores[role]]);
            scores[role] = best;
        }
        (scores, rise)
    }

    /// The most that `role` can expect of this round.
    #[inline]
    fn best(&self, state: usize, role: usize, payoffs: &[f64; SUMS]) -> f64 {
        let profile = &self.profiles[state];
        match role {
            0 | 1 => max_of(hand_values(payoffs, &profile[1 - role])),
            _ => dot(payoffs, &sum_probabilities(profile)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::normalised;
    use crate::morra::Direction;
    use crate::morra::solver::tests::graph;
    use crate::morra::testing::board;

    #[test]
    fn rounding_never_makes_a_score_negative() {
        let graph = graph(&board("trap"), 3, Direction::Clockwise);
        let scores = normalised(&graph, &[0.5, 0.5 + f64::EPSILON, 0.0, 0.0]);
        assert!(scores.iter().all(|&score| score >= 0.0), "{scores:?}");
    }
}
