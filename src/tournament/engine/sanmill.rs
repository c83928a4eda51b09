//! What Sanmill needs that other UCI engines do not, and where its rules differ from ours.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::entrant::Entrant;
use super::message::{MoveEvaluation, ReportedScore};
use super::options::RuleOption;
use crate::any::{Game, Move, Rules, Variant};
use crate::morris::{self, SanmillError, SanmillSettings};
use crate::tournament::forfeit::{ForfeitCause, PlayError};
use crate::tournament::time_control::{GameClock, TimeControl};

/// The options for its strongest play without its database. `DrawOnHumanExperience` would cap
/// the depth of its first placements, some at a single ply.
pub const STRENGTH: [(&str, &str); 7] = [
    ("SkillLevel", "30"),
    ("Algorithm", "2"),
    ("DeveloperMode", "false"),
    ("DrawOnHumanExperience", "false"),
    ("MoveTimeMs", "0"),
    ("IDSEnabled", "true"),
    ("StrictFailurePolicy", "true"),
];
/// A clock with no periods is spread over this many searches.
const SEARCHES_TO_GO: u32 = 30;
/// Sanmill gives a forced move this mate score, from the mover's side, without searching it.
const FORCED_MOVE_MATE: i64 = -9;
/// A larger score comes from a search that was stopped before it had any result.
const LARGEST_TRUE_MATE: i64 = 100;
/// An estimate of about ten men prints as a mate this long, and a larger one as a shorter mate.
const ESTIMATE_AS_MATE: RangeInclusive<i64> = 12..=16;

/// The options that give it these rules, or why it cannot play by them.
pub fn rule_options(rules: &Rules) -> Result<Vec<RuleOption>, String> {
    let Variant::Morris(variant) = &rules.variant else {
        return Err(format!("Sanmill does not play {}", rules.variant));
    };
    let options_for = |variant: &morris::Variant, draws| {
        let options = variant.sanmill_options(draws);
        options.map_err(|error| error.to_string())
    };
    let usual = options_for(&morris::Variant::default(), morris::DrawRules::default())?;
    let options = options_for(variant, rules.draws)?.into_iter().zip(usual);
    Ok(options
        .map(|((name, value), (_, usual))| RuleOption::new(name, &value, &usual))
        .collect())
}

/// An option of `entrant` that is one of Sanmill's rules and contradicts `rules`, with its value.
pub fn contradiction<'a>(entrant: &'a Entrant, rules: &Rules) -> Option<(&'static str, &'a str)> {
    let Variant::Morris(variant) = &rules.variant else {
        return None;
    };
    let differs = |RuleOption { name, value, .. }| {
        let given = entrant.option(name)?;
        let is_the_same = match (given.parse::<u32>(), value.parse::<u32>()) {
            (Ok(given), Ok(needed)) => given == needed,
            _ => given.eq_ignore_ascii_case(&value),
        };
        (!is_the_same).then_some((name, given))
    };
    rule_options(rules)
        .ok()?
        .into_iter()
        .find_map(differs)
        .or_else(|| {
            // The referee sets no option for the rules that only Sanmill has, such as its leaps.
            let options = entrant.options.iter();
            let text: Vec<_> = options
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            match SanmillSettings::find_in(&text.join("\n")).variant(Some(variant)) {
                Err(SanmillError::Unsupported(name, _)) => Some((name, entrant.option(name)?)),
                _ => None,
            }
        })
}

/// The `position` command, with one action a token and no token for a pass.
///
/// Sanmill would refuse a game with a move that its rules lack, so it gets only what follows the last such move.
pub fn position(game: &morris::Game) -> String {
    let history = game.history();
    let last_flight = history.iter().rposition(is_flight_with_a_man_in_hand);
    let after_flight = &history[last_flight.map_or(0, |index| index + 1)..];
    let passes = after_flight
        .iter()
        .take_while(|&&(_, played)| played == morris::Move::PASS);
    let replayed = &after_flight[passes.count()..];
    let start = replayed
        .first()
        .map_or(game.position(), |(before, _)| before);
    let mut line = if *start == morris::Position::start(start.variant().clone()) {
        "position startpos".to_owned()
    } else {
        format!("position fen {}", start.to_sanmill())
    };
    let moves = replayed.iter().map(|&(_, played)| played);
    let actions = moves
        .filter(|&played| played != morris::Move::PASS)
        .flat_map(morris::Move::actions);
    for (index, action) in actions.enumerate() {
        line += if index == 0 { " moves " } else { " " };
        line += &start.format_move(action.into());
    }
    line
}

fn is_flight_with_a_man_in_hand((before, played): &(morris::Position, morris::Move)) -> bool {
    before.is_flight_with_a_man_in_hand(*played)
}

/// The pass, if the side to move must make one. Sanmill passes by itself, and cannot be asked to.
pub fn forced_pass(game: &Game) -> Option<Move> {
    let Game::Morris(game) = game else {
        return None;
    };
    let must_pass = game.position().legal_actions() == [morris::Move::PASS];
    must_pass.then_some(Move::Morris(morris::Move::PASS))
}

/// What has happened in a game that Sanmill's own rules would have handled differently.
pub fn rules_difference(game: &Game) -> Option<&'static str> {
    let Game::Morris(game) = game else {
        return None;
    };
    match game.outcome().map(|outcome| outcome.reason) {
        Some(morris::Reason::NoMoves) if is_at_the_ply_limit(game) => {
            Some("Sanmill's rules differ, and score a block on the last allowed ply as a draw")
        }
        Some(morris::Reason::Repetition) if first_occurrence_is_uncounted(game) => {
            Some("Sanmill's rules differ, and do not count the first occurrence of this position")
        }
        _ if game.history().iter().any(is_flight_with_a_man_in_hand) => {
            Some("Sanmill's rules differ, and allow no flight with a man in hand")
        }
        _ => None,
    }
}

fn is_at_the_ply_limit(game: &morris::Game) -> bool {
    let position = game.position();
    let has_three = |color| position.men(color).len() == 3;
    let limit = match position.variant().rules().endgame_draw_plies {
        plies @ 1.. if morris::Color::BOTH.into_iter().any(has_three) => {
            plies.min(game.draw_rules().plies)
        }
        _ => game.draw_rules().plies,
    };
    position.clock() >= limit
}

/// Sanmill begins to count occurrences only with the first slide after a placement or a removal.
fn first_occurrence_is_uncounted(game: &morris::Game) -> bool {
    let slides = game
        .history()
        .iter()
        .rev()
        .take_while(|(_, played)| !played.is_zeroing());
    let men = |position: &morris::Position| {
        (
            morris::Color::BOTH.map(|color| position.men(color)),
            position.turn(),
        )
    };
    slides
        .last()
        .is_some_and(|(first, _)| men(first) == men(game.position()))
}

/// When to send `stop`.
pub fn search_time(control: TimeControl, clock: Option<GameClock>) -> Option<Duration> {
    let share = |clock: GameClock| {
        let even = clock.left / clock.moves_to_go().unwrap_or(SEARCHES_TO_GO);
        (even + clock.increment()).min(clock.left / 2)
    };
    control.move_time().or(clock.map(share))
}

/// The reliable part of its report on a search in `game`, from the mover's side.
///
/// It scores from White's side and prints the depth that it aimed for. Its mate scores have the
/// wrong sign. Their size counts the depth that was left, from which no distance can be recovered.
pub fn corrected(said: MoveEvaluation, game: &Game, reached_its_depth: bool) -> MoveEvaluation {
    let for_mover = |value: i64| if game.turn() == 0 { value } else { -value };
    let score = said.score.and_then(|score| match score {
        ReportedScore::Centipawns(value) => Some(ReportedScore::Centipawns(for_mover(value))),
        ReportedScore::Mate(value) => match for_mover(value) {
            0 | FORCED_MOVE_MATE => None,
            value if value.abs() > LARGEST_TRUE_MATE => None,
            // A large estimate prints as a mate too, but with the right sign. So where the score
            // could be an estimate, nothing tells who is winning.
            value if value.signum() * lead_in_men(game) > 0 => None,
            value if ESTIMATE_AS_MATE.contains(&value.abs()) && lead_in_men(game) == 0 => None,
            value => Some(ReportedScore::Mate(-value)),
        },
    });
    MoveEvaluation {
        score,
        depth: said.depth.filter(|_| reached_its_depth),
    }
}

/// How many more men the side to move has than its opponent, on the board and in hand.
fn lead_in_men(game: &Game) -> i64 {
    let Game::Morris(game) = game else { return 0 };
    let position = game.position();
    let men = |color| i64::from(position.material(color));
    men(position.turn()) - men(!position.turn())
}

/// What it means when Sanmill gives the error `code` in place of a move.
pub fn refusal(code: &str) -> PlayError {
    match code {
        // The referee has checked these moves and this position, so it is the rules that differ.
        "position_history_illegal_action" | "invalid_fen" | "position_unavailable" => {
            PlayError::Dispute(format!(
                "it refuses the game so far, with the error '{code}'"
            ))
        }
        _ => ForfeitCause::IllegalMove.because(format!("it gives the error '{code}' for a move")),
    }
}

/// Sanmill answers `draw` when its own count of plies or repetitions has ended the game.
/// No count can do so straight after a placement or a removal.
pub fn check_for_dispute(game: &Game, token: &str) -> Result<(), PlayError> {
    let Game::Morris(game) = game else {
        return Ok(());
    };
    let last = game.history().last();
    if token == "draw" && last.is_none_or(|(_, played)| !played.is_zeroing()) {
        return Err(PlayError::Dispute("it holds the game to be drawn".into()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PASSING: &str = "[passing]\nbase = 'nine-nofly'\nblocked = 'passes'";

    fn game(fen: &str, moves: &str) -> Game {
        let rules = Rules {
            variants: PASSING.parse().unwrap(),
            ..Rules::default()
        };
        let mut game = Game::from_fen(&rules, fen).unwrap();
        game.play_all(moves).unwrap();
        game
    }

    fn position_of(game: &Game) -> String {
        let Game::Morris(game) = game else {
            unreachable!()
        };
        position(game)
    }

    #[test]
    fn a_mate_score_is_turned_round_unless_it_may_be_false() {
        let level = "WW./BB./.../....../.../.../... {} 7 7";
        let ahead = "WW./BB./.../....../.../.../... {} 7 1";
        let just_ahead = "WW./BB./.../....../.../.../... {} 7 6";
        for (fen, turn, said, shown) in [
            (level, "w", -3, "+M3"),
            (level, "w", 3, "-M3"),
            (level, "b", 3, "+M3"),
            (level, "b", -3, "-M3"),
            (level, "w", -9, ""),
            (level, "b", 9, ""),
            (level, "w", 0, ""),
            (level, "w", 1_073_741_783, ""),
            (ahead, "w", 12, ""),
            (just_ahead, "w", 5, ""),
            (just_ahead, "w", -14, "+M14"),
            (level, "w", 16, ""),
            (ahead, "w", -3, "+M3"),
        ] {
            let game = game(&format!("lasker {}", fen.replace("{}", turn)), "");
            let said = MoveEvaluation {
                score: Some(ReportedScore::Mate(said)),
                depth: Some(30),
            };
            assert_eq!(
                corrected(said, &game, false).to_string(),
                shown,
                "{turn} {said}"
            );
            assert_eq!(corrected(said, &game, true).depth, Some(30));
        }
    }

    #[test]
    fn it_is_given_the_game_from_after_a_flight_that_it_would_refuse() {
        let start = "lasker W../BBB/.../W...../.../.../..B w 1 0 0 20";
        let slid = game(start, "a7-d7 g1-d1");
        assert!(position_of(&slid).ends_with(" moves a7-d7 g1-d1"));
        assert_eq!(rules_difference(&slid), None);
        let flown = game(start, "a7-e3 g1-d1");
        let after = game(&game(start, "a7-e3").fen(), "g1-d1");
        assert_eq!(position_of(&flown), position_of(&after));
        assert!(rules_difference(&flown).unwrap().contains("no flight"));
    }

    #[test]
    fn a_pass_is_made_for_it_and_hidden_from_it() {
        let start = "passing BBB/.W./.../W....W/.../.../W.W b 0 0 0 30";
        let blocked = game(start, "");
        assert_eq!(
            forced_pass(&blocked),
            Some(Move::Morris(morris::Move::PASS))
        );
        let played = game(start, "pass a1-d1 pass d1-d2 pass");
        assert_eq!(forced_pass(&played), None);
        let position = position_of(&played);
        assert!(
            position.contains(" w m ") && position.ends_with(" moves a1-d1 d1-d2"),
            "{position}"
        );
    }

    #[test]
    fn a_block_on_the_last_allowed_ply_is_pointed_out() {
        for (plies, differs) in [(98, false), (99, true)] {
            let fen = format!("nine-nofly BBB/.W./.../W...../.../.../W.W w 0 0 {plies} 90");
            let game = game(&fen, "g1-g4");
            assert_eq!(game.outcome().unwrap().winner, Some(0));
            assert_eq!(rules_difference(&game).is_some(), differs);
        }
    }

    #[test]
    fn a_repetition_that_it_counts_later_is_pointed_out() {
        let (fen, to_and_fro) = (
            "nine W.W/B.B/.../....../.../W.W/B.B w 0 0 0 20",
            "a7-d7 a1-d1 d7-a7 d1-a1 ",
        );
        assert!(rules_difference(&game(fen, &to_and_fro.repeat(2))).is_some());
        let later = game(fen, &format!("g7-g4 b6-b4 {}", to_and_fro.repeat(2)));
        assert!(later.outcome().is_some());
        assert_eq!(rules_difference(&later), None);
    }
}
