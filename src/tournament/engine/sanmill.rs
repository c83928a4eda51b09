//! What Sanmill needs that other UCI engines do not, and where its rules differ from ours.

use std::time::Duration;

use super::entrant::Entrant;
use super::message::{MoveEvaluation, ReportedScore};
use super::options::RuleOption;
use crate::any::{Game, Rules, Variant};
use crate::morris;
use crate::tournament::forfeit::{ForfeitCause, PlayError};
use crate::tournament::time_control::{GameClock, TimeControl};

/// Its strongest play without its database. `DrawOnHumanExperience` would cap the depth of its
/// first placements, some at a single ply.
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
/// It gives a forced move this mate score without searching it.
const FORCED_MOVE_MATE: i64 = -9;
/// With a lead of this many men, its static evaluation alone can print as a mate score.
const LEAD_THAT_PRINTS_AS_MATE: i64 = 5;

/// The options that give it these rules, or why it cannot play by them.
pub fn rule_options(rules: &Rules) -> Result<Vec<RuleOption>, String> {
    let variant = &rules.variant;
    let morris = match variant {
        Variant::Morris(morris) if morris.men() >= 9 && !morris.first_mill_wins() => morris,
        _ => return Err(format!("Sanmill does not play {variant}")),
    };
    let morris::DrawRules { plies, repetitions } = rules.draws;
    Ok(vec![
        RuleOption::new("PiecesCount", morris.men(), 9),
        RuleOption::new("HasDiagonalLines", morris.board().has_diagonals(), false),
        RuleOption::new(
            "MayMoveInPlacingPhase",
            morris.slides_while_placing(),
            false,
        ),
        RuleOption::new("MayFly", morris.has_flying(), true),
        RuleOption::new("BoardFullAction", 4, 4),
        RuleOption::new("NMoveRule", plies, 100),
        RuleOption::new("EndgameNMoveRule", plies, 100),
        RuleOption::new("ThreefoldRepetitionRule", repetitions != 0, true),
    ])
}

/// An option of `entrant` that is one of Sanmill's rules and contradicts `rules`: its name, its
/// value, and the value that the rules need.
pub fn contradiction<'a>(
    entrant: &'a Entrant,
    rules: &Rules,
) -> Option<(&'static str, &'a str, String)> {
    let needed = rule_options(rules).ok()?;
    needed
        .into_iter()
        .find_map(|RuleOption { name, value, .. }| {
            let given = entrant.option(name)?;
            let is_the_same = match (given.parse::<u32>(), value.parse::<u32>()) {
                (Ok(given), Ok(needed)) => given == needed,
                _ => given.eq_ignore_ascii_case(&value),
            };
            (!is_the_same).then_some((name, given, value))
        })
}

/// The `position` command. Sanmill takes one action a token.
pub fn position(game: &morris::Game) -> String {
    let mut line = if *game.start() == morris::Position::start(game.start().variant()) {
        "position startpos".to_owned()
    } else {
        format!("position fen {}", game.start().to_sanmill())
    };
    if !game.history().is_empty() {
        line.extend([" moves ", &game.tokens().join(" ").replace('x', " x")]);
    }
    line
}

pub fn rules_difference(_game: &Game) -> Option<&'static str> {
    None
}
pub fn passes_silently(_game: &Game) -> Option<crate::any::Move> {
    None
}

/// When to send `stop`.
pub fn search_time(control: TimeControl, clock: Option<GameClock>) -> Option<Duration> {
    let share = |clock: GameClock| {
        let even = clock.left / clock.moves_to_go().unwrap_or(SEARCHES_TO_GO);
        (even + clock.increment()).min(clock.left / 2)
    };
    control.move_time().or(clock.map(share))
}

/// What is true of its account of a search in `game`, from the mover's side.
///
/// It scores from White's side and prints the depth that it aimed for. Its mate scores have the
/// wrong sign, and count the depth that was left in place of the moves to the end.
pub fn corrected(said: MoveEvaluation, game: &Game, reached_its_depth: bool) -> MoveEvaluation {
    let for_mover = |value: i64| if game.turn() == 0 { value } else { -value };
    let score = said.score.and_then(|score| match score {
        ReportedScore::Centipawns(value) => Some(ReportedScore::Centipawns(for_mover(value))),
        ReportedScore::Mate(value) => match for_mover(value) {
            0 | FORCED_MOVE_MATE => None,
            value if value.signum() * lead_in_men(game) >= LEAD_THAT_PRINTS_AS_MATE => None,
            value => Some(ReportedScore::Decided { is_won: value < 0 }),
        },
        ReportedScore::Decided { .. } => Some(score),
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
    let men = |color| position.men(color).count_ones() as i64 + i64::from(position.hand(color));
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
    if token == "draw" && last.is_none_or(|(_, played)| !played.is_irreversible()) {
        return Err(PlayError::Dispute("it holds the game to be drawn".into()));
    }
    Ok(())
}
