//! The generalised sequential probability ratio test on game pairs, by Michel Van den Bergh's method.

use std::array;
use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::elo::expected_score;
use crate::text::echo;
use crate::tournament::{key_and_value, number};

/// A figure for each of the five results of a pair.
type PerResult = [f64; 5];

const SCORES: PerResult = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Stands in for the count of a result that has not occurred, so that none is held impossible.
const UNSEEN: f64 = 1e-3;
/// A larger lead is so near a sure win that no distribution can be fitted to it.
const MAX_ELO: f64 = 500.0;
/// From about 231 Elo, the first step of the normalized model's fit has no solution.
const MAX_NORMALIZED_ELO: f64 = 200.0;

/// A test of "the first engine leads by `elo0`" (H0) against "it leads by `elo1`" (H1).
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    alpha: f64,
    beta: f64,
    model: EloModel,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum EloModel {
    Logistic,
    /// Elo in units of the results' own spread, so that a test's length does not depend on draws.
    Normalized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtStatus {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    /// Reads `elo0=E elo1=E [alpha=P] [beta=P] [model=M]`.
    pub fn from_words(words: &[String]) -> Result<Self, String> {
        let mut test = Self {
            elo0: f64::NAN,
            elo1: f64::NAN,
            alpha: 0.05,
            beta: 0.05,
            model: EloModel::Logistic,
        };
        for word in words {
            match key_and_value(word)? {
                (key @ "elo0", value) => test.elo0 = number(key, value, -MAX_ELO..=MAX_ELO)?,
                (key @ "elo1", value) => test.elo1 = number(key, value, -MAX_ELO..=MAX_ELO)?,
                (key @ "alpha", value) => test.alpha = number(key, value, 0.000_001..=0.49)?,
                (key @ "beta", value) => test.beta = number(key, value, 0.000_001..=0.49)?,
                ("model", "logistic") => test.model = EloModel::Logistic,
                ("model", "normalized") => test.model = EloModel::Normalized,
                _ => {
                    let known = "elo0, elo1, alpha, beta, model=logistic or model=normalized";
                    return Err(format!("'{}' is none of {known}", echo(word)));
                }
            }
        }
        let widest = test.elo0.abs().max(test.elo1.abs());
        if matches!(test.model, EloModel::Normalized) && widest > MAX_NORMALIZED_ELO {
            return Err(format!(
                "model=normalized takes bounds from -{MAX_NORMALIZED_ELO} to {MAX_NORMALIZED_ELO}"
            ));
        }
        (test.elo0 < test.elo1)
            .then_some(test)
            .ok_or("it needs elo0=E and a greater elo1=E".into())
    }

    pub fn status(self, pentanomial: [u64; 5]) -> SprtStatus {
        let llr = self.log_likelihood_ratio(pentanomial);
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        let accepted = (llr <= lower)
            .then_some(Hypothesis::H0)
            .or((llr >= upper).then_some(Hypothesis::H1));
        SprtStatus {
            test: self,
            llr,
            lower,
            upper,
            accepted,
        }
    }

    fn log_likelihood_ratio(self, pentanomial: [u64; 5]) -> f64 {
        let counts = pentanomial.map(|count| (count as f64).max(UNSEEN));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| self.model.maximum_likelihood(seen, elo));
        dot(
            pentanomial.map(|count| count as f64),
            array::from_fn(|i| (h1[i] / h0[i]).ln()),
        )
    }
}

impl EloModel {
    /// Of the distributions that are worth `elo`, the one that best explains what was `seen`.
    fn maximum_likelihood(self, seen: PerResult, elo: f64) -> PerResult {
        match self {
            Self::Logistic => {
                maximum_likelihood_with_zero_mean(seen, SCORES.map(|s| s - expected_score(elo)))
            }
            Self::Normalized => {
                // The lead in standard deviations is not linear in the distribution, so iterate.
                let lead = elo * SQRT_2 * LN_10 / 800.0;
                (0..10).fold([0.2; 5], |estimate, _| {
                    let mean = dot(estimate, SCORES);
                    let deviation = dot(estimate, SCORES.map(|s| (s - mean).powi(2))).sqrt();
                    let spread = |s: f64| deviation.midpoint((s - mean).powi(2) / deviation);
                    maximum_likelihood_with_zero_mean(
                        seen,
                        SCORES.map(|s| s - 0.5 - lead * spread(s)),
                    )
                })
            }
        }
    }
}

/// The most likely distribution under which `values` average zero, by bisecting a Lagrange multiplier.
fn maximum_likelihood_with_zero_mean(seen: PerResult, values: PerResult) -> PerResult {
    let tilted = |multiplier: f64| array::from_fn(|i| seen[i] / (1.0 + multiplier * values[i]));
    let mut low = -1.0 / values.into_iter().fold(f64::EPSILON, f64::max);
    let mut high = -1.0 / values.into_iter().fold(-f64::EPSILON, f64::min);
    for _ in 0..64 {
        let middle = low.midpoint(high);
        if dot(tilted(middle), values) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    tilted(low.midpoint(high))
}

fn dot(left: PerResult, right: PerResult) -> f64 {
    left.into_iter()
        .zip(right)
        .fold(0.0, |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;
    use crate::tournament::stats::elo::tests::random_pair;

    fn sprt(text: &str) -> Result<Sprt, String> {
        Sprt::from_words(&text.split(' ').map(String::from).collect::<Vec<_>>())
    }

    /// The figures are those that fastchess publishes in its tests, where they hold to 1%.
    #[test]
    fn agrees_with_published_ratios() {
        for (test, pairs, expected) in [
            ("elo0=0.5 elo1=2.5", [223, 9863, 21279, 10037, 246], -3.07),
            ("elo0=0 elo1=2", [871, 26175, 55983, 26678, 821], -4.98),
            (
                "elo0=0 elo1=2 model=normalized",
                [365, 16618, 36229, 16974, 390],
                2.25,
            ),
            (
                "elo0=-1.75 elo1=0.25 model=normalized",
                [127, 4883, 10712, 5150, 104],
                3.01,
            ),
            ("elo0=0 elo1=5 model=normalized", [0, 0, 0, 0, 5550], 111.82),
        ] {
            let llr = sprt(test).unwrap().status(pairs).llr;
            assert!((llr / expected - 1.0).abs() < 0.005, "{test}: {llr}");
        }
    }

    #[test]
    fn errs_as_often_as_it_promises() {
        let test = sprt("elo0=0 elo1=50").unwrap();
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for (true_elo, wrong) in [(0.0, Hypothesis::H1), (50.0, Hypothesis::H0)] {
            let run = |_| {
                let mut pairs = [0; 5];
                loop {
                    pairs[random_pair(expected_score(true_elo), &mut rng)] += 1;
                    if let Some(accepted) = test.status(pairs).accepted {
                        return accepted;
                    }
                }
            };
            let errors = (0..1000)
                .map(run)
                .filter(|&accepted| accepted == wrong)
                .count();
            assert!(
                (25..=65).contains(&errors),
                "{errors} of 1000 at {true_elo} Elo"
            );
        }
    }

    #[test]
    fn a_pair_or_two_decide_nothing() {
        for model in ["logistic", "normalized"] {
            let test = sprt(&format!("elo0=0 elo1=10 model={model}")).unwrap();
            for pairs in [[0; 5], [0, 0, 0, 0, 2], [2, 0, 0, 0, 0], [0, 0, 2, 0, 0]] {
                assert!(test.status(pairs).llr.abs() < 0.2, "{model} {pairs:?}");
            }
        }
    }

    #[test]
    fn the_widest_bounds_and_the_most_games_give_a_ratio_of_the_right_sign() {
        for (model, most) in [("logistic", MAX_ELO), ("normalized", MAX_NORMALIZED_ELO)] {
            let test = sprt(&format!("elo0=-{most} elo1={most} model={model}")).unwrap();
            for pairs in [1, 1000, u64::from(u32::MAX)] {
                let llr = |pentanomial| test.status(pentanomial).llr;
                let (lost, won) = (llr([pairs, 0, 0, 0, 0]), llr([0, 0, 0, 0, pairs]));
                assert!(lost < 0.0 && won > 0.0, "{model} {pairs}: {lost} {won}");
                assert!((won - lost + llr([0, 0, pairs, 0, 0])).is_finite());
            }
        }
    }

    #[test]
    fn refuses_bounds_that_make_no_test() {
        for text in [
            "elo0=5 elo1=5",
            "elo1=5",
            "elo0=0 elo1=nan",
            "elo0=0 elo1=5 alpha=1",
            "elo0=0 elo1=5 x=1",
            "elo0=-201 elo1=5 model=normalized",
        ] {
            assert!(sprt(text).is_err(), "{text}");
        }
    }
}
