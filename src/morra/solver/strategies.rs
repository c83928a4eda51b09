//! What a solver finds: strategies for every state, what they score, and how exploitable they are.

use super::bimatrix::Profile;
use super::graph::{Graph, Scores};
use super::monitor::{Monitor, Stopped};

/// Scores that differ by less than this are equally good.
pub const TIE: f64 = 1e-9;
/// No score exceeds 1, so this bounds the exploitability of any strategies.
const TRIVIAL_GAP: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Strategies {
    /// By live state, the owner's mixed strategy and the rival's.
    pub profiles: Vec<Profile>,
    /// By state, each role's expected score.
    pub values: Vec<Scores>,
    /// An upper bound on exploitability: no seat gains more by its best response, from any state.
    pub gap: f64,
}

/// The best strategies that a search had when it was stopped.
pub struct Unfinished(pub Strategies);

/// A search that was stopped while it was being set up has no strategies.
impl From<Stopped> for Unfinished {
    fn from(_: Stopped) -> Self {
        Self(Strategies::unknown())
    }
}

impl Strategies {
    /// The strategies of a search that was stopped before it began. Their tables are empty.
    pub fn unknown() -> Self {
        Self {
            profiles: Vec::new(),
            values: Vec::new(),
            gap: TRIVIAL_GAP,
        }
    }

    /// Strategies with no certificate, from a search's estimates of the recurrent states' values.
    pub fn uncertified(graph: &Graph, profiles: Vec<Profile>, mut values: Vec<Scores>) -> Self {
        for &state in &graph.transient {
            values[state] = graph.expectation(&values, state, &profiles[state]);
        }
        Self {
            profiles,
            values,
            gap: TRIVIAL_GAP,
        }
    }

    /// The gap from any position. Choosing among starting places that are only tied adds to it.
    pub fn total_gap(&self) -> f64 {
        (self.gap + TIE).min(TRIVIAL_GAP)
    }

    pub fn is_certified(&self, players: usize) -> bool {
        self.total_gap() <= if players == 2 { 1e-6 } else { 0.01 }
    }
}

/// A search for strategies that can be tried with several settings.
pub trait StrategySearch {
    type Settings;

    fn attempt(
        &mut self,
        settings: Self::Settings,
        monitor: &mut Monitor,
    ) -> Result<Strategies, Stopped>;

    /// The strategies as they stand in the middle of an attempt. This must be quick, and ends the search.
    fn so_far(&mut self) -> Strategies;

    /// The result of the first attempt that is certified, or else the best of them all.
    fn first_certified(
        &mut self,
        players: usize,
        attempts: impl IntoIterator<Item = Self::Settings>,
        monitor: &mut Monitor,
    ) -> Result<Strategies, Unfinished> {
        let mut best: Option<Strategies> = None;
        for settings in attempts {
            let Ok(found) = self.attempt(settings, monitor) else {
                return Err(Unfinished(best.unwrap_or_else(|| self.so_far())));
            };
            log::debug!("found strategies with a gap of {:e}", found.gap);
            monitor.report(1.0);
            if found.is_certified(players) {
                return Ok(found);
            }
            best = best.filter(|best| best.gap < found.gap).or(Some(found));
            monitor.next_attempt();
        }
        Ok(best.expect("a solver makes at least one attempt"))
    }
}
