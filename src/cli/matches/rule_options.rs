//! Keeps the engines' options and the referee's rules in agreement.
//!
//! An engine that plays by other rules than the referee's forfeits games that it has not lost. So an
//! option that sets a rule is followed if all engines agree on it and no flag contradicts it, and
//! is refused otherwise.

use std::path::PathBuf;
use std::sync::Arc;

use crate::any::{Rules, Variant};
use crate::cli::games::{self, RulesArgs};
use crate::cli::problem::Problem;
use crate::morra::Direction;
use crate::text::echo;
use crate::tournament::{Entrant, sanmill};

/// One engine's option, with the value that it gives to a rule.
struct RuleRequest<'a, T> {
    entrant: &'a Entrant,
    option: &'static str,
    text: &'a str,
    value: T,
}

/// The rules of the match. Options that it follows are copied into `flags`.
pub fn agreed_rules(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<Rules, Problem> {
    let variant = settle_variant(flags, entrants)?;
    if variant == Variant::Morra {
        settle_morra(flags, entrants)?;
    } else {
        settle_morris(flags, entrants)?;
    }
    let rules = flags.rules()?;
    for entrant in entrants {
        check_twelve_switch(entrant, &rules)?;
        check_sanmill_options(entrant, &rules)?;
    }
    Ok(rules)
}

fn settle_variant(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<Variant, Problem> {
    let read = |_: &Entrant, name: &str| flags.variant_named(name);
    let mut asked = requests(entrants, "Variant", read)?;
    asked.extend(requests(entrants, "UCI_Variant", read)?);
    let mut twelve = requests(entrants, "TwelveMensMorris", |_, _| {
        flags.variant_named("twelve")
    })?;
    twelve.retain(|request| request.text.eq_ignore_ascii_case("true"));
    asked.extend(twelve);
    let flag = flags
        .variant
        .is_some()
        .then(|| flags.variant())
        .transpose()?;
    if let Some(followed) = settle(
        "--variant",
        flag.as_ref(),
        &Variant::default(),
        asked,
        entrants,
    )? {
        flags.variant = Some(followed.value.to_string());
    }
    flags.variant()
}

fn settle_morris(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<(), Problem> {
    let usual = Rules::default().draws;
    let read = |_: &Entrant, text: &str| games::draw_plies(text);
    let mut asked = requests(entrants, "DrawPlies", read)?;
    asked.extend(requests(entrants, "NMoveRule", read)?);
    follow(
        "--draw-plies",
        &mut flags.draw_plies,
        &usual.plies,
        asked,
        entrants,
    )?;

    let mut asked = requests(entrants, "DrawRepetitions", |_, text| {
        games::draw_repetitions(text)
    })?;
    asked.extend(requests(entrants, "ThreefoldRepetitionRule", |_, text| {
        let is_on = text.to_ascii_lowercase().parse();
        is_on
            .map(|is_on| if is_on { 3 } else { 0 })
            .or(Err("expected true or false"))
    })?);
    let flag = &mut flags.draw_repetitions;
    follow(
        "--draw-repetitions",
        flag,
        &usual.repetitions,
        asked,
        entrants,
    )
}

fn settle_morra(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<(), Problem> {
    let usual = Rules::default();
    let asked = requests(entrants, "Players", |_, text| games::players(text))?;
    follow(
        "--players",
        &mut flags.players,
        &usual.players,
        asked,
        entrants,
    )?;
    let asked = requests(entrants, "Direction", |_, text| text.parse::<Direction>())?;
    follow(
        "--direction",
        &mut flags.direction,
        &usual.direction,
        asked,
        entrants,
    )?;
    let asked = requests(entrants, "MaxRounds", |_, text| games::max_rounds(text))?;
    follow(
        "--max-rounds",
        &mut flags.max_rounds,
        &usual.max_rounds,
        asked,
        entrants,
    )?;

    let asked = requests(entrants, "BoardFile", |entrant, text| {
        let board = path_for(entrant, text).map(|path| games::read_board_file(&path));
        board.unwrap_or_else(|| Ok(Arc::clone(&usual.board)))
    })?;
    if asked.is_empty() {
        return Ok(());
    }
    let flag = flags.board.is_some().then(|| flags.rules()).transpose()?;
    let flag = flag.map(|rules| rules.board);
    if let Some(followed) = settle("--board", flag.as_ref(), &usual.board, asked, entrants)? {
        flags.board = path_for(followed.entrant, followed.text);
    }
    Ok(())
}

/// The file that an engine finds under this value of a path option, which may name none.
fn path_for(entrant: &Entrant, text: &str) -> Option<PathBuf> {
    let unquoted = text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'));
    let text = unquoted.unwrap_or(text).trim();
    let is_empty = text.is_empty() || text.eq_ignore_ascii_case("<empty>");
    (!is_empty).then(|| entrant.folder.clone().unwrap_or_default().join(text))
}

/// Reads `option` of each engine that sets it.
fn requests<'a, T, E: ToString>(
    entrants: &'a [Entrant],
    option: &'static str,
    read: impl Fn(&Entrant, &str) -> Result<T, E>,
) -> Result<Vec<RuleRequest<'a, T>>, Problem> {
    let request = |entrant: &'a Entrant| {
        let text = entrant.option(option)?;
        Some(match read(entrant, text.trim()) {
            Ok(value) => Ok(RuleRequest {
                entrant,
                option,
                text,
                value,
            }),
            Err(cause) => Err(Problem::Failed(format!(
                "{entrant}: the referee cannot follow option.{option}={}: {}",
                echo(text),
                cause.to_string()
            ))),
        })
    };
    entrants.iter().filter_map(request).collect()
}

/// Gives an absent flag the value that all engines ask for.
fn follow<T: PartialEq>(
    name: &str,
    flag: &mut Option<T>,
    usual: &T,
    asked: Vec<RuleRequest<T>>,
    entrants: &[Entrant],
) -> Result<(), Problem> {
    if let Some(followed) = settle(name, flag.as_ref(), usual, asked, entrants)? {
        *flag = Some(followed.value);
    }
    Ok(())
}

/// The request that the referee is to follow, or `None` if its rule already satisfies them all.
fn settle<'a, T: PartialEq>(
    name: &str,
    flag: Option<&T>,
    usual: &T,
    mut asked: Vec<RuleRequest<'a, T>>,
    entrants: &[Entrant],
) -> Result<Option<RuleRequest<'a, T>>, Problem> {
    let current = flag.unwrap_or(usual);
    let Some(index) = asked.iter().position(|request| request.value != *current) else {
        return Ok(None);
    };
    let RuleRequest {
        entrant,
        option,
        text,
        value,
    } = &asked[index];
    let asks = |entrant: &Entrant| {
        asked
            .iter()
            .any(|request| std::ptr::eq(request.entrant, entrant))
    };
    let all_agree = entrants.iter().all(asks) && asked.iter().all(|other| other.value == *value);
    let text = echo(text);
    match (flag.is_some(), all_agree) {
        (false, true) => Ok(Some(asked.swap_remove(index))),
        (true, _) => Err(Problem::Usage(format!(
            "{entrant}: option.{option}={text} contradicts {name}, which the referee sends to every \
             engine; leave the option out"
        ))),
        (false, false) => Err(Problem::Usage(format!(
            "{entrant}: option.{option}={text} changes the rules for this engine alone; use {name}, \
             which the referee follows and sends to every engine"
        ))),
    }
}

/// Turning GBGP's switch off takes an engine from `twelve` back to `nine`.
fn check_twelve_switch(entrant: &Entrant, rules: &Rules) -> Result<(), Problem> {
    let switch = entrant.option("TwelveMensMorris");
    let is_off = switch.is_some_and(|text| text.eq_ignore_ascii_case("false"));
    if is_off
        && "twelve"
            .parse::<Variant>()
            .is_ok_and(|twelve| twelve == rules.variant)
    {
        return Err(Problem::Usage(format!(
            "{entrant}: option.TwelveMensMorris=false contradicts --variant twelve; leave the option out"
        )));
    }
    Ok(())
}

/// Sanmill has an option for each rule, and together they must spell the referee's variant.
fn check_sanmill_options(entrant: &Entrant, rules: &Rules) -> Result<(), Problem> {
    match sanmill::contradiction(entrant, rules) {
        Some((option, text, needed)) => Err(Problem::Usage(format!(
            "{entrant}: option.{option}={} contradicts the referee, in whose {} it is {needed}; \
             choose the rules with --variant or --variant-file, and the referee sets such options",
            echo(text),
            rules.variant
        ))),
        None => Ok(()),
    }
}
