//! Records as the importer of Sanmill, another Morris program, reads them.

use super::contents::{Annotation, Record, SITE};
use super::read::variation_is_legal;
use super::rule_tags::{self, FEN, SET_UP, VARIANT};
use crate::any::Game;
use crate::morris::{self, DrawRules, FullBoard, Reason, Variant};

/// The rule sets that Sanmill knows by name. Its names for them are our titles.
const NAMED_RULE_SETS: [&str; 13] = [
    "nine",
    "twelve",
    "lasker",
    "morabaraba",
    "russian",
    "dooz",
    "nerenchi",
    "chamgonu",
    "zhiqi",
    "dasanqi",
    "chengsanqi",
    "mulmulan",
    "elfilja",
];
/// With this name, Sanmill plays a record by whatever rules its user has set.
const CUSTOM: &str = "Custom";
const PASS: &str = "p";

/// A game for Sanmill to import.
#[derive(Debug)]
pub struct SanmillRecord {
    pub pgn: String,
    /// What its user must know, since a record cannot tell Sanmill.
    pub warning: Option<String>,
}

impl Record {
    /// The record in Sanmill's terms, or why Sanmill cannot play the game.
    pub fn into_sanmill(mut self) -> Result<SanmillRecord, String> {
        let Game::Morris(game) = &self.game else {
            return Err("Sanmill does not play morra: it plays only Morris".into());
        };
        let variant = game.position().variant();
        let (name, draws, warning) = if let Some(named) = named_rule_set(variant) {
            (
                named.title().to_owned(),
                DrawRules::USUAL,
                warning_of_result(game),
            )
        } else {
            let warning = warning_of_options(variant, game.draw_rules())?;
            (CUSTOM.to_owned(), game.draw_rules(), Some(warning))
        };
        check_moves(game, draws)?;

        let mut rule_tags = vec![(VARIANT.into(), name)];
        rule_tags.extend(rule_tags::draw_tags(game.draw_rules()));
        // Sanmill refuses a record that has neither moves nor a position.
        if !self.game.has_usual_start() || game.history().is_empty() {
            rule_tags.extend([
                (SET_UP.into(), "1".into()),
                (FEN.into(), game.start_position().to_sanmill()),
            ]);
        }
        // It refuses a whole record for one illegal variation, too.
        for (moves, annotation) in &mut self.annotations {
            let replaced = moves
                .checked_sub(1)
                .and_then(|last| game.history().get(last));
            if let Annotation::Variation(text) = annotation
                && !replaced.is_some_and(|(before, _)| variation_is_legal(text, before))
            {
                *annotation = Annotation::Comment(std::mem::take(text));
            }
        }
        // With this site it would expect points to be numbers.
        for (name, value) in &mut self.tags {
            if name.eq_ignore_ascii_case(SITE) && value == "PlayOK" {
                *value = "playok.com".into();
            }
        }
        let pgn = self.to_pgn(&rule_tags, PASS);
        Ok(SanmillRecord { pgn, warning })
    }
}

fn named_rule_set(variant: &Variant) -> Option<Variant> {
    let mut named = NAMED_RULE_SETS
        .iter()
        .filter_map(|name| name.parse::<Variant>().ok());
    named.find(|named| named.rules() == variant.rules())
}

/// Sanmill's game of twelve men is ours but for the result of a full board.
fn warning_of_result(game: &morris::Game) -> Option<String> {
    let rules = game.position().rules();
    let is_twelve = rules.full_board == FullBoard::Draw && !rules.remill_ban;
    let is_full = game
        .outcome()
        .is_some_and(|outcome| outcome.reason == Reason::FullBoard);
    (is_twelve && is_full)
        .then(|| "the full board is a draw, but Sanmill will count it as a loss for White".into())
}

/// Names the options that differ from those of the standard game.
fn warning_of_options(variant: &Variant, draws: DrawRules) -> Result<String, String> {
    let options = |variant: &Variant, draws| {
        variant
            .sanmill_options(draws)
            .map_err(|error| error.to_string())
    };
    let usual = options(&Variant::default(), DrawRules::USUAL)?;
    let mut needed = options(variant, draws)?;
    // Sanmill does not start with our usual rule for a full board, which only twelve men can reach.
    let can_fill_board = variant.rules().can_fill_board();
    needed.retain(|option| {
        !usual.contains(option) || (can_fill_board && option.0 == "BoardFullAction")
    });
    let needed: Vec<_> = needed
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    Ok(format!(
        "Sanmill has no name for {variant}, so change these of its standard rules before you import it: {}",
        needed.join(", ")
    ))
}

/// Refuses a move that is legal here and not in Sanmill.
fn check_moves(game: &morris::Game, draws: DrawRules) -> Result<(), String> {
    let mut replay = morris::Game::from_position(game.start_position().clone(), draws);
    let mut follows_placement = false;
    for &(ref before, played) in game.history() {
        let refuse = |cause: &str| {
            let (text, number) = (before.format_move(played), before.move_number());
            Err(format!(
                "Sanmill cannot play '{text}' at move {number}: {cause}"
            ))
        };
        if before.is_flight_with_a_man_in_hand(played) {
            return refuse("it lets a side fly only once its hand is empty");
        }
        if replay.outcome().is_some() {
            return refuse("it has already drawn the game by repetition or by count");
        }
        replay.play(played).map_err(|error| error.to_string())?;
        // It does not count the position at the end of placing towards a repetition.
        if follows_placement {
            replay = morris::Game::from_position(replay.position().clone(), draws);
        }
        follows_placement = played.is_placement();
    }
    Ok(())
}
