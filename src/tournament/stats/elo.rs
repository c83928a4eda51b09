//! Elo estimates from game pairs.

use std::collections::BTreeMap;

use crate::record::GamePoints;

/// Standard deviations on each side of a 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// One engine's results, a pair at a time.
///
/// The games of a pair share an opening, so they are not independent: the pair is the sample.
/// Only whole numbers are kept, so the order in which games finish changes no digit.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    counts: BTreeMap<GamePair, u64>,
}

/// What an engine scored from one opening: a game from each seat, or fewer if some are missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GamePair {
    games: u32,
    points: GamePoints,
}

/// A rating against the opponents met. `None` stands for a figure that the games do not bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub elo: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Pairs {
    /// Adds a game to a pair, which is either empty or counted here already.
    pub fn extend(&mut self, pair: &mut GamePair, points: GamePoints) {
        if let Some(count) = self.counts.get_mut(pair) {
            *count -= 1;
        }
        pair.games += 1;
        pair.points += points;
        *self.counts.entry(*pair).or_default() += 1;
    }

    /// How many two-game pairs scored 0, 1/2, 1, 3/2 and 2 points.
    pub fn pentanomial(&self) -> [u64; 5] {
        [0, 1, 2, 3, 4].map(|halves| {
            self.counts
                .get(&GamePair::of_halves(halves))
                .copied()
                .unwrap_or(0)
        })
    }

    /// The mean score of a game, from 0 to 1.
    pub fn score(&self) -> f64 {
        self.sum(|pair| pair.points.as_f64()) / self.games().max(1.0)
    }

    /// The rating that this score earns against `opponents` equal players a game.
    pub fn rating(&self, opponents: f64) -> Rating {
        let score = self.score();
        let spread =
            self.sum(|pair| (pair.points.as_f64() - score * f64::from(pair.games)).powi(2));
        let margin = Z_95 * spread.sqrt() / self.games();
        // Pairs that all scored alike say nothing about the variance.
        let bound = |score| elo(score, opponents).filter(|_| margin > 1e-9);
        Rating {
            elo: elo(score, opponents),
            low: bound(score - margin),
            high: bound(score + margin),
        }
    }

    fn games(&self) -> f64 {
        self.sum(|pair| f64::from(pair.games))
    }

    fn sum(&self, term: impl Fn(GamePair) -> f64) -> f64 {
        self.counts
            .iter()
            .fold(0.0, |sum, (&pair, &count)| sum + term(pair) * count as f64)
    }
}

impl GamePair {
    fn of_halves(halves: u32) -> Self {
        Self {
            games: 2,
            points: GamePoints::fraction(halves, 2),
        }
    }
}

/// The score that a lead of `elo` expects against one opponent.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn elo(score: f64, opponents: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (opponents * score / (1.0 - score)).log10())
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Half-points of a pair by an engine that scores `score`, from openings that favour one side.
    pub fn random_pair(score: f64, rng: &mut ChaCha8Rng) -> usize {
        let bias: f64 = rng.random_range(0.0..0.2);
        let mut game = |score: f64| match rng.random::<f64>() {
            roll if roll < 0.3 => 1,
            roll if roll < 0.3 + score - 0.15 => 2,
            _ => 0,
        };
        game(score + bias) + game(score - bias)
    }

    fn pairs_of(pentanomial: [u64; 5]) -> Pairs {
        Pairs {
            counts: (0..5).map(GamePair::of_halves).zip(pentanomial).collect(),
        }
    }

    fn assert_rating(pairs: &Pairs, elo: f64, margin: f64) {
        let rating = pairs.rating(1.0);
        assert!((rating.elo.unwrap() - elo).abs() < 0.02, "{rating:?}");
        assert!(
            ((rating.high.unwrap() - rating.low.unwrap()) / 2.0 - margin).abs() < 0.02,
            "{rating:?}"
        );
    }

    /// The figures are those that fastchess publishes in its tests.
    #[test]
    fn agrees_with_published_ratings() {
        assert_rating(&pairs_of([34, 54, 63, 64, 75]), 55.58, 27.65);
        assert_rating(&pairs_of([332, 433, 498, 333, 334]), -8.64, 10.33);
        assert_rating(&pairs_of([7895, 8757, 5685, 568, 9999]), -21.04, 2.95);
        let single = |halves| GamePair {
            games: 1,
            points: GamePoints::fraction(halves, 2),
        };
        let counts = BTreeMap::from([(single(2), 136), (single(0), 96), (single(1), 111)]);
        assert_rating(&Pairs { counts }, 40.70, 30.43);
    }

    #[test]
    fn the_interval_holds_the_true_rating_95_times_in_100() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let covers = |_: &u32| {
            let mut pentanomial = [0; 5];
            for _ in 0..200 {
                pentanomial[random_pair(expected_score(40.0), &mut rng)] += 1;
            }
            let rating = pairs_of(pentanomial).rating(1.0);
            (rating.low.unwrap()..rating.high.unwrap()).contains(&40.0)
        };
        let covered = (0..4000).filter(covers).count();
        assert!((3740..=3850).contains(&covered), "{covered} of 4000");
    }

    #[test]
    fn a_figure_that_the_games_do_not_bound_is_left_out() {
        let unknown = Rating {
            elo: None,
            low: None,
            high: None,
        };
        assert_eq!(Pairs::default().rating(1.0), unknown);
        assert_eq!(pairs_of([0, 0, 0, 0, 9]).rating(1.0), unknown);
        assert_eq!(
            pairs_of([0, 0, 9, 0, 0]).rating(1.0),
            Rating {
                elo: Some(0.0),
                ..unknown
            }
        );
    }

    #[test]
    fn a_fair_share_among_four_is_level() {
        assert!(elo(0.25, 3.0).unwrap().abs() < 1e-9);
    }
}
