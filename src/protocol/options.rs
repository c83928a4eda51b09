//! The options: their values, how each is listed in a handshake, and how `setoption` reads it.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::dialect::{self, Dialect};
use super::error::LineError;
use super::system::{self, default_tables_folder};
use crate::any::{Rules, Variant};
use crate::morra::{Direction, PLAYERS, Style};
use crate::morris::{FastRules, MAX_THREADS, SearchOptions, Skill, Variants};
use crate::text::one_line;

/// How UCI writes a string with nothing in it.
const EMPTY: &str = "<empty>";
/// This bounds memory, as the engine keeps some values, such as each opponent's name.
const MAX_TEXT_BYTES: usize = 4096;

/// An option with its new value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// The name is looked up when the command is executed, as an earlier one may yet define it.
    Variant {
        /// `Variant` or its alias.
        option: &'static str,
        name: String,
    },
    /// `None` is no variant file.
    VariantPath(Option<PathBuf>),
    /// Switches `twelve` on, or from `twelve` back to `nine`.
    TwelveMen(bool),
    /// `None` is the built-in board.
    BoardFile(Option<PathBuf>),
    Players(usize),
    Direction(Direction),
    /// In megabytes.
    Hash(usize),
    MultiPv(usize),
    Ponder(bool),
    MoveOverhead(Duration),
    /// 0 is the system's randomness.
    Seed(u64),
    DrawPlies(u32),
    DrawRepetitions(u32),
    MaxRounds(u32),
    SplitCaptures(bool),
    Style(Style),
    /// In hundredths of a point.
    Risk(u32),
    Opponent(String),
    /// `None` is no table files.
    TablePath(Option<PathBuf>),
    Threads(usize),
    Skill(Skill),
    OwnBook(bool),
    Traps(bool),
    ShowWdl(bool),
}

/// The options that say how the engine searches and answers, and not which rules it plays by.
#[derive(Clone, Debug)]
pub struct Settings {
    pub search: SearchOptions,
    pub hash_megabytes: usize,
    pub seed: u64,
    pub ponder: bool,
    pub split_captures: bool,
    pub show_wdl: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search: SearchOptions::default(),
            hash_megabytes: 16,
            seed: 0,
            ponder: false,
            split_captures: false,
            show_wdl: false,
        }
    }
}

/// Every option, in the order listed.
fn all(variants: &Variants) -> Vec<OptionSpec> {
    let (rules, settings) = (Rules::default(), Settings::default());
    let variant = |option| {
        let read = move |name: &str| {
            let name = name.into();
            Some(Setting::Variant { option, name })
        };
        combo(option, Variant::default(), Variant::listed(variants), read)
    };
    let direction = |name: &str| name.parse().ok().map(Setting::Direction);
    let style = |name: &str| Style::named(name).map(Setting::Style);
    let opponent = |name: Option<&str>| Setting::Opponent(name.unwrap_or_default().into());
    let overhead = |ms| Setting::MoveOverhead(Duration::from_millis(ms));
    let tables = default_tables_folder().map_or(EMPTY.to_owned(), |folder| {
        one_line(&folder.to_string_lossy())
    });
    vec![
        variant("Variant"),
        variant("UCI_Variant").listed_only_in(&dialect::UCI),
        check("TwelveMensMorris", false, Setting::TwelveMen).listed_only_in(&dialect::GBGP),
        string("VariantPath", EMPTY, |path| {
            Setting::VariantPath(path.map(PathBuf::from))
        })
        .listed_if(system::HAS_FILES),
        string("BoardFile", EMPTY, |path| {
            Setting::BoardFile(path.map(PathBuf::from))
        })
        .listed_if(system::HAS_FILES),
        spin("Players", rules.players, PLAYERS, Setting::Players),
        combo("Direction", rules.direction, Direction::BOTH, direction),
        spin(
            "Hash",
            settings.hash_megabytes,
            1..=system::MAX_HASH_MEGABYTES,
            Setting::Hash,
        ),
        spin(
            "Threads",
            settings.search.threads,
            1..=MAX_THREADS.into(),
            Setting::Threads,
        )
        .listed_if(system::HAS_THREADS),
        spin(
            "MultiPV",
            settings.search.multi_pv,
            1..=1024,
            Setting::MultiPv,
        ),
        check("Ponder", settings.ponder, Setting::Ponder),
        spin(
            "Move Overhead",
            settings.search.move_overhead.as_millis() as u64,
            0..=5000,
            overhead,
        ),
        spin("Skill Level", Skill::FULL.0, 0..=Skill::FULL.0, |level| {
            Setting::Skill(Skill(level))
        }),
        check("OwnBook", settings.search.own_book, Setting::OwnBook),
        check("Traps", settings.search.traps, Setting::Traps),
        spin("Seed", settings.seed, 0..=i32::MAX as u64, Setting::Seed),
        spin(
            "DrawPlies",
            rules.draws.plies,
            0..=Rules::MAX_DRAW_PLIES,
            Setting::DrawPlies,
        ),
        spin(
            "DrawRepetitions",
            rules.draws.repetitions,
            0..=Rules::MAX_DRAW_REPETITIONS,
            Setting::DrawRepetitions,
        ),
        spin(
            "MaxRounds",
            rules.max_rounds,
            0..=Rules::MAX_ROUND_LIMIT,
            Setting::MaxRounds,
        ),
        check(
            "SplitCaptures",
            settings.split_captures,
            Setting::SplitCaptures,
        ),
        string("TablePath", &tables, |path| {
            Setting::TablePath(path.map(PathBuf::from))
        })
        .listed_if(system::HAS_FILES),
        combo("Style", Style::default(), Style::ALL, style),
        spin("Risk", Style::DEFAULT_RISK, 0..=1_000_000, Setting::Risk),
        string("UCI_Opponent", EMPTY, opponent),
        check("UCI_ShowWDL", settings.show_wdl, Setting::ShowWdl),
    ]
}

/// The options that a dialect's handshake lists. The others are accepted all the same.
pub fn listed_in(dialect: &Dialect, variants: &Variants) -> impl Iterator<Item = OptionSpec> {
    all(variants)
        .into_iter()
        .filter(move |spec| spec.is_listed && spec.only_in.is_none_or(|only| only == dialect))
}

/// Reads the two halves of a `setoption`.
pub fn setting(name: &str, value: &str) -> Result<Setting, LineError> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_named = |spec: &OptionSpec| spec.name.eq_ignore_ascii_case(&name);
    let Some(spec) = all(&Variants::default()).into_iter().find(is_named) else {
        return Err(LineError::UnknownOption(name.as_str().into()));
    };
    (spec.read)(value).ok_or_else(|| LineError::WrongValue {
        option: spec.name,
        expected: spec.expected,
        found: value.into(),
    })
}

/// The error for a value of `Variant`, or of its alias, that names no variant.
pub fn unknown_variant(option: &'static str, name: &str) -> LineError {
    LineError::WrongValue {
        option,
        expected: listed_value(Variant::default()),
        found: name.into(),
    }
}

fn listed_value(example: impl fmt::Display) -> String {
    format!("a value that the handshake lists, such as {example}")
}

/// Applies `TwelveMensMorris`.
pub fn switch_twelve_men(rules: &mut Rules, on: bool) {
    let twelve = Variant::Morris(FastRules::TWELVE.variant());
    if on {
        rules.variant = twelve;
    } else if rules.variant == twelve {
        rules.variant = Variant::default();
    }
}

type ValueParser = Box<dyn Fn(&str) -> Option<Setting>>;

/// One option. It prints as its line of the handshake.
pub struct OptionSpec {
    name: &'static str,
    /// What follows `type` in the handshake.
    declaration: String,
    /// The values that it takes, for an error.
    expected: String,
    read: ValueParser,
    is_listed: bool,
    only_in: Option<&'static Dialect>,
}

impl OptionSpec {
    fn new(
        name: &'static str,
        declaration: String,
        expected: String,
        read: impl Fn(&str) -> Option<Setting> + 'static,
    ) -> Self {
        Self {
            name,
            declaration,
            expected,
            read: Box::new(read),
            is_listed: true,
            only_in: None,
        }
    }

    fn listed_if(self, is_listed: bool) -> Self {
        Self { is_listed, ..self }
    }

    fn listed_only_in(self, dialect: &'static Dialect) -> Self {
        Self {
            only_in: Some(dialect),
            ..self
        }
    }
}

impl fmt::Display for OptionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type {}", self.name, self.declaration)
    }
}

fn check(name: &'static str, default: bool, set: fn(bool) -> Setting) -> OptionSpec {
    let read = move |value: &str| value.to_ascii_lowercase().parse().ok().map(set);
    OptionSpec::new(
        name,
        format!("check default {default}"),
        "true or false".into(),
        read,
    )
}

fn spin<N>(
    name: &'static str,
    default: N,
    range: RangeInclusive<N>,
    set: fn(N) -> Setting,
) -> OptionSpec
where
    N: Copy + PartialOrd + FromStr + fmt::Display + 'static,
{
    let (min, max) = (*range.start(), *range.end());
    OptionSpec::new(
        name,
        format!("spin default {default} min {min} max {max}"),
        format!("a whole number from {min} to {max}"),
        move |value| value.parse().ok().filter(|n| range.contains(n)).map(set),
    )
}

fn combo<T: fmt::Display>(
    name: &'static str,
    default: T,
    choices: impl IntoIterator<Item = T>,
    read: impl Fn(&str) -> Option<Setting> + 'static,
) -> OptionSpec {
    let choices: Vec<String> = choices
        .into_iter()
        .map(|choice| choice.to_string())
        .collect();
    let declaration = format!("combo default {default} var {}", choices.join(" var "));
    let expected = match choices.as_slice() {
        [first, second] => format!("{first} or {second}"),
        _ => listed_value(default),
    };
    OptionSpec::new(name, declaration, expected, read)
}

fn string(name: &'static str, default: &str, set: fn(Option<&str>) -> Setting) -> OptionSpec {
    let read = move |value: &str| {
        // Windows puts quotes round a copied path.
        let unquoted = value
            .strip_prefix('"')
            .and_then(|value| value.strip_suffix('"'));
        let value = unquoted.unwrap_or(value);
        let is_empty = value.is_empty() || value.eq_ignore_ascii_case(EMPTY);
        (value.len() <= MAX_TEXT_BYTES).then(|| set((!is_empty).then_some(value)))
    };
    OptionSpec::new(
        name,
        format!("string default {default}"),
        format!("text of at most {MAX_TEXT_BYTES} bytes"),
        read,
    )
}
