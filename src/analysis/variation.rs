//! A line of Morris play, and its result for the side that starts it.

use crate::morris::{Color, DrawRules, Dtz, Info, Move, Position, Score, Wdl};

/// The most plies of a variation that are shown.
pub(super) const MAX_PLIES_SHOWN: usize = 12;
/// A score that counts as a win, in hundredths of a man.
const WINNING_SCORE: i32 = 150;
/// Search scores are noisy, so a smaller drop is no mistake even if it crosses [`WINNING_SCORE`].
const LEAST_DROP: i32 = 120;

/// A search's principal variation, with its score.
#[derive(Clone)]
pub struct Variation {
    /// Whole turns, and at least one.
    pub(super) moves: Vec<Move>,
    pub(super) score: Score,
    /// The tablebase's value, if that is proven for this game and its history.
    pub(super) value: Option<Dtz>,
}

impl Variation {
    pub fn new(info: &Info) -> Self {
        Self {
            moves: info.pv.iter().copied().take(MAX_PLIES_SHOWN).collect(),
            score: info.score,
            value: info.value,
        }
    }

    /// Whether its result is proven, by a tablebase or by a search to the end of the game.
    pub fn is_proven(&self) -> bool {
        self.value.is_some() || matches!(self.score, Score::Mate { .. })
    }

    /// A number that orders all results.
    pub fn centipawns(&self) -> i32 {
        self.value.map_or(self.score.centipawns(), Dtz::centipawns)
    }

    /// Win, draw or loss. A cursed win and a blessed loss count as draws.
    pub(super) fn result(&self) -> Wdl {
        match self.centipawns() {
            WINNING_SCORE.. => Wdl::Win,
            score if score <= -WINNING_SCORE => Wdl::Loss,
            _ => Wdl::Draw,
        }
    }

    pub(super) fn has_worse_result_than(&self, best: &Self) -> bool {
        self.result() < best.result() && best.centipawns() - self.centipawns() >= LEAST_DROP
    }

    /// Its result in words that follow a move: it "wins", or it "scores +0.4".
    pub fn describe(&self, draws: DrawRules) -> String {
        let is_decided = self.is_proven() || self.score.is_decisive();
        match (self.value.map(Dtz::wdl), self.result()) {
            (Some(Wdl::CursedWin | Wdl::BlessedLoss), _) => {
                format!("draws by the {}-ply rule", draws.plies)
            }
            (Some(Wdl::Draw), _) => "draws".into(),
            (_, Wdl::Win) if is_decided => "wins".into(),
            (_, Wdl::Loss) if is_decided => "loses".into(),
            _ => {
                let men = without_negative_zero(f64::from(self.centipawns()) / 100.0);
                format!("scores {men:+.1}")
            }
        }
    }
}

/// A number that is to be printed to one decimal, where a tiny negative one would show as `-0.0`.
pub(super) fn without_negative_zero(number: f64) -> f64 {
    if number.abs() < 0.05 { 0.0 } else { number }
}

/// Legal turns from `start`, with move numbers as in PGN. Black's turn has a number of its own
/// unless it follows White's.
pub(super) fn numbered(start: &Position, moves: &[Move]) -> String {
    let (mut position, mut last_mover) = (start.clone(), None);
    let mut words = Vec::new();
    for &played in moves {
        let (mover, number) = (position.turn(), position.move_number());
        match (last_mover, mover) {
            (_, Color::White) => words.push(format!("{number}.")),
            (Some(Color::White), Color::Black) => {}
            (_, Color::Black) => words.push(format!("{number}...")),
        }
        words.push(position.format_move(played));
        (position, last_mover) = (position.after(played), Some(mover));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::morris::{Game, Variants};

    fn scored(centipawns: i32) -> Variation {
        Variation {
            moves: vec![Move::PASS],
            score: Score::Centipawns(centipawns),
            value: None,
        }
    }

    fn proven(value: Dtz) -> Variation {
        Variation {
            value: Some(value),
            ..scored(value.centipawns())
        }
    }

    #[test]
    fn only_a_worse_result_is_a_mistake() {
        let is_mistake = |played, best| proven(played).has_worse_result_than(&proven(best));
        assert!(is_mistake(Dtz::CursedWin(101), Dtz::Win(99)));
        assert!(is_mistake(Dtz::Loss(100), Dtz::BlessedLoss(102)));
        assert!(!is_mistake(Dtz::Win(99), Dtz::Win(1)));
        assert!(!is_mistake(Dtz::BlessedLoss(102), Dtz::CursedWin(101)));
    }

    #[test]
    fn a_small_drop_across_the_winning_score_is_no_mistake() {
        let best = scored(WINNING_SCORE + 10);
        assert!(!scored(WINNING_SCORE - 10).has_worse_result_than(&best));
        assert!(scored(0).has_worse_result_than(&best));
    }

    #[test]
    fn a_level_score_has_no_minus_sign() {
        let words = |centipawns| scored(centipawns).describe(DrawRules::default());
        for centipawns in -4..=4 {
            assert_eq!(words(centipawns), "scores +0.0");
        }
        assert_eq!(words(-5), "scores -0.1");
        assert_eq!(crate::analysis::percent(-1e-17), "0.0%");
    }

    #[test]
    fn a_cursed_win_names_the_ply_limit_in_force() {
        let draws = DrawRules {
            plies: 20,
            ..DrawRules::default()
        };
        let words = proven(Dtz::CursedWin(21)).describe(draws);
        assert_eq!(words, "draws by the 20-ply rule");
    }

    #[test]
    fn each_of_two_turns_running_has_its_number() {
        let variants: Variants = "[quick]\nbase = 'nine'\nmen = 3\nfirst-to-slide = 'black'"
            .parse()
            .unwrap();
        let mut game = Game::new(variants.get("quick").unwrap());
        for text in "a1 a7 d2 b6 g4 c5 c5-d5 a1-d1".split(' ') {
            game.play(game.position().parse_move(text).unwrap())
                .unwrap();
        }
        assert_eq!(
            numbered(game.start_position(), &game.moves().collect::<Vec<_>>()),
            "1. a1 a7 2. d2 b6 3. g4 c5 4... c5-d5 5. a1-d1"
        );
    }
}
