//! Keeps the engines' options and the referee's rules in agreement.
//!
//! An engine that plays by other rules than the referee's forfeits games that it has not lost. So an
//! option that sets a rule is followed if all engines agree on it and no flag contradicts it, and
//! is refused otherwise.

use std::path::PathBuf;
use std::sync::Arc;

use crate::any::{Rules, Variant};
use crate::cli::error::CliError;
use crate::cli::games::{self, RulesArgs};
use crate::morra::Direction;
use crate::morris::Variants;
use crate::text::echo;
use crate::tournament::{Entrant, sanmill};

const VARIANT_OPTIONS: [&str; 2] = ["Variant", "UCI_Variant"];

/// One engine's option, with the value that it gives to a rule.
struct RuleRequest<'a, T> {
    entrant: &'a Entrant,
    option: &'static str,
    text: &'a str,
    value: T,
}

/// The rules of the match. Where they come from the engines' options, `flags` is updated to agree.
pub fn agreed_rules(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<Rules, CliError> {
    settle_variant_file(flags, entrants)?;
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

/// An engine's own `VariantPath` matters only if the variant is not a built-in one.
fn settle_variant_file(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<(), CliError> {
    let options = entrants
        .iter()
        .flat_map(|entrant| VARIANT_OPTIONS.map(|name| entrant.option(name)));
    let mut names = options.flatten().chain(flags.variant.as_deref());
    if names.all(|name| name.trim().parse::<Variant>().is_ok()) {
        return Ok(());
    }
    let asked = requests(entrants, "VariantPath", |entrant, text| {
        games::read_variant_file(path_for(entrant, text).as_deref())
    })?;
    let flag = flags
        .variant_file
        .is_some()
        .then(|| flags.variants())
        .transpose()?;
    let usual = Variants::default();
    if let Some(followed) = settle("--variant-file", flag.as_ref(), &usual, asked, entrants)? {
        flags.variant_file = path_for(followed.entrant, followed.text);
    }
    Ok(())
}

fn settle_variant(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<Variant, CliError> {
    let variants = flags.variants()?;
    let read = |_: &Entrant, name: &str| Variant::named(name, &variants);
    let mut asked = requests(entrants, "TwelveMensMorris", |entrant, _| {
        read(entrant, "twelve")
    })?;
    asked.retain(|request| request.text.eq_ignore_ascii_case("true"));
    for option in VARIANT_OPTIONS {
        asked.extend(requests(entrants, option, read)?);
    }
    let (variant, usual) = (flags.variant(&variants)?, Variant::default());
    let flag = flags.variant.is_some().then_some(&variant);
    let Some(followed) = settle("--variant", flag, &usual, asked, entrants)? else {
        return Ok(variant);
    };
    flags.variant = Some(followed.value.to_string());
    Ok(followed.value)
}

fn settle_morris(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<(), CliError> {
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

fn settle_morra(flags: &mut RulesArgs, entrants: &[Entrant]) -> Result<(), CliError> {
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
) -> Result<Vec<RuleRequest<'a, T>>, CliError> {
    let request = |entrant: &'a Entrant| {
        let text = entrant.option(option)?;
        Some(match read(entrant, text.trim()) {
            Ok(value) => Ok(RuleRequest {
                entrant,
                option,
                text,
                value,
            }),
            Err(cause) => Err(CliError::Failed(format!(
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
) -> Result<(), CliError> {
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
) -> Result<Option<RuleRequest<'a, T>>, CliError> {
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
        (true, _) => Err(CliError::Usage(format!(
            "{entrant}: option.{option}={text} contradicts {name}, which the referee sends to every \
             engine; leave the option out"
        ))),
        (false, false) => Err(CliError::Usage(format!(
            "{entrant}: option.{option}={text} changes the rules for this engine alone; use {name}, \
             which the referee follows and sends to every engine"
        ))),
    }
}

/// Turning GBGP's switch off takes an engine from `twelve` back to `nine`.
fn check_twelve_switch(entrant: &Entrant, rules: &Rules) -> Result<(), CliError> {
    let switch = entrant.option("TwelveMensMorris");
    let is_off = switch.is_some_and(|text| text.eq_ignore_ascii_case("false"));
    if is_off
        && "twelve"
            .parse::<Variant>()
            .is_ok_and(|twelve| twelve == rules.variant)
    {
        return Err(CliError::Usage(format!(
            "{entrant}: option.TwelveMensMorris=false contradicts --variant twelve; leave the option out"
        )));
    }
    Ok(())
}

/// Sanmill has an option for each rule, and together they must spell the referee's variant.
fn check_sanmill_options(entrant: &Entrant, rules: &Rules) -> Result<(), CliError> {
    match sanmill::contradiction(entrant, rules) {
        Some((option, text)) => Err(CliError::Usage(format!(
            "{entrant}: option.{option}={} contradicts the rules of {}, which the referee plays; \
             choose the rules with --variant or --variant-file, and the referee sets such options",
            echo(text),
            rules.variant
        ))),
        None => Ok(()),
    }
}
