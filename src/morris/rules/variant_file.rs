//! Variant files: TOML with a table for each variant. `spec/morris.md` gives the format.

use std::collections::BTreeMap;
use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, ValueDeserializer};

use super::board::{Board, BoardLine};
use super::keys::{Blocked, Color, FullBoard, MOST_MEN, PlacingMill, Protection, Rules};
use super::variant::{self, Labels, Variant, Variants, stem};
use crate::text::toml::SpannedError;
use crate::text::{self, echo, one_line};

/// Parsed TOML can be 500 times the size of its text.
const MAX_BYTES: usize = 128 << 10;
/// The handshake lists every variant's name, so their number is limited.
const MAX_VARIANTS: usize = 256;
const MAX_TITLE_CHARS: usize = 80;
const MAX_DESCRIPTION_CHARS: usize = 400;

/// Why a variant file was refused. The caller names the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VariantFileError {
    /// Reading it failed.
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    /// It is over the limit on size.
    #[error("a variant file may be at most {} KiB", MAX_BYTES >> 10)]
    TooLong,
    /// Its text has a mistake.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
}

impl Variants {
    /// Reads a variant file, in any encoding that people save.
    ///
    /// # Errors
    ///
    /// If the source fails, is over 128 KiB, or has a mistake.
    pub fn read(source: impl Read) -> Result<Self, VariantFileError> {
        let text = text::read(source, MAX_BYTES)?;
        text.ok_or(VariantFileError::TooLong)?.parse()
    }
}

/// Parses the text of a variant file.
impl FromStr for Variants {
    type Err = VariantFileError;

    fn from_str(text: &str) -> Result<Self, VariantFileError> {
        let own = parse(text, false)?.into();
        Ok(Self { own })
    }
}

pub(super) fn parse_built_in(text: &str) -> Result<Vec<Variant>, VariantFileError> {
    parse(text, true)
}

fn parse(text: &str, is_built_in: bool) -> Result<Vec<Variant>, VariantFileError> {
    if text.chars().count() > MAX_BYTES {
        return Err(VariantFileError::TooLong);
    }
    text::toml::parse_table(text, |file| {
        Resolver::resolve_all(file.get_ref(), is_built_in)
    })
    .map_err(|(line, cause)| VariantFileError::Invalid { line, cause })
}

/// Builds each variant of a file after its base, wherever in the file that stands.
struct Resolver<'a> {
    tables: BTreeMap<&'a str, (&'a Spanned<DeString<'a>>, &'a DeTable<'a>)>,
    is_built_in: bool,
    built: BTreeMap<&'a str, Variant>,
    /// The variants that are waiting for their bases.
    chain: Vec<&'a str>,
}

impl<'a> Resolver<'a> {
    fn resolve_all(file: &'a DeTable<'a>, is_built_in: bool) -> Result<Vec<Variant>, SpannedError> {
        let mut entries: Vec<_> = file.iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        if let Some((name, _)) = entries.get(MAX_VARIANTS) {
            return Err(SpannedError::new(
                name,
                format!("a file has at most {MAX_VARIANTS} variants"),
            ));
        }
        if entries.is_empty() {
            return Err(SpannedError::at(
                0,
                "the file has no variant: each starts with a header such as [club]",
            ));
        }
        let mut resolver = Self {
            tables: BTreeMap::new(),
            is_built_in,
            built: BTreeMap::new(),
            chain: Vec::new(),
        };
        for &(name, table) in &entries {
            let refuse =
                |cause| SpannedError::new(name, format!("'{}' {cause}", echo(name.get_ref())));
            let table = table.get_ref().as_table().ok_or_else(|| {
                refuse("is no variant: each starts with a header such as [club]".into())
            })?;
            if !is_built_in {
                variant::check_name(name.get_ref())
                    .map_err(|cause| refuse(format!("cannot name a variant: {cause}")))?;
            }
            resolver.tables.insert(name.get_ref(), (name, table));
        }
        entries
            .iter()
            .map(|(name, _)| resolver.resolve(name.get_ref()))
            .collect()
    }

    fn resolve(&mut self, name: &'a str) -> Result<Variant, SpannedError> {
        if let Some(built) = self.built.get(name) {
            return Ok(built.clone());
        }
        let (header, table) = self.tables[name];
        self.chain.push(name);
        let base = table.get("base").map(|base| self.base(base)).transpose()?;
        self.chain.pop();

        let mut labels = Labels {
            name: name.to_owned(),
            base: base.as_ref().map(Variant::to_string),
            is_built_in: self.is_built_in,
            ..Labels::default()
        };
        let mut rules = match (base, table.get("lines")) {
            (Some(base), _) => base.rules().clone(),
            (None, Some(lines)) => Rules::on(board(lines)?),
            (None, None) => Variant::default().rules().clone(),
        };
        let mut keys: Vec<_> = table.iter().collect();
        keys.sort_by_key(|(key, _)| key.span().start);
        for &(key, value) in &keys {
            set(&mut labels, &mut rules, key, value)?;
        }
        rules.validate().map_err(|error| {
            let last_at_fault = keys
                .iter()
                .rfind(|(key, _)| error.keys.contains(&key.get_ref().as_ref()));
            SpannedError::new(last_at_fault.map_or(header, |&(key, _)| key), error)
        })?;
        let variant = Variant::labelled(labels, rules);
        self.built.insert(name, variant.clone());
        Ok(variant)
    }

    fn base(&mut self, value: &Spanned<DeValue<'_>>) -> Result<Variant, SpannedError> {
        let name: String = typed("base", value, "a variant's name in quotes")?;
        let name = name.trim().to_ascii_lowercase();
        let found = match self.tables.get_key_value(stem(&name)) {
            Some((&own, _)) if self.chain.contains(&own) => {
                let circle: Vec<_> = self
                    .chain
                    .iter()
                    .copied()
                    .skip_while(|&link| link != own)
                    .take(8)
                    .collect();
                let cause = format!(
                    "the bases form a loop: {} and back to {own}",
                    circle.join(" to ")
                );
                return Err(SpannedError::new(value, cause));
            }
            Some((&own, _)) => self.resolve(own)?.with_suffixes_of(&name),
            None => name.parse(),
        };
        found.map_err(|error| SpannedError::new(value, error))
    }
}

fn set(
    labels: &mut Labels,
    rules: &mut Rules,
    key: &Spanned<DeString<'_>>,
    value: &Spanned<DeValue<'_>>,
) -> Result<(), SpannedError> {
    let name = &**key.get_ref();
    let switch = || typed(name, value, "true or false");
    let label = |most: usize| {
        let expected = format!("text of at most {most} characters, in quotes");
        let text: String = typed(name, value, &expected)?;
        let fits = text.chars().count() <= most;
        fits.then(|| Some(one_line(&text::printable(&text))))
            .ok_or_else(|| wrong_value(name, value, &expected))
    };
    match name {
        "base" => {}
        "title" => labels.title = label(MAX_TITLE_CHARS)?,
        "description" => labels.description = label(MAX_DESCRIPTION_CHARS)?,
        "lines" if labels.base.is_none() => {}
        "lines" => rules.board = board(value)?,
        "men" => rules.men = typed(name, value, &format!("a whole number from 3 to {MOST_MEN}"))?,
        "flying" => rules.flying = switch()?,
        "first-mill-wins" => rules.first_mill_wins = switch()?,
        "slide-while-placing" => rules.slide_while_placing = switch()?,
        "protection" => {
            rules.protection = typed(name, value, "\"unless-all\", \"none\" or \"always\"")?;
        }
        "double-mill-takes-two" => rules.double_mill_takes_two = switch()?,
        "placing-mill" => {
            let expected = "\"takes\", \"takes-from-hand\", \"blocks-point\" or \"counts-at-end\"";
            rules.placing_mill = typed(name, value, expected)?;
        }
        "first-to-slide" => rules.first_to_slide = typed(name, value, "\"white\" or \"black\"")?,
        "remill-ban" => rules.remill_ban = switch()?,
        "one-time-mills" => rules.one_time_mills = switch()?,
        "intervention" => rules.intervention = switch()?,
        "full-board" => {
            let expected = "\"draw\", \"white-loses\", \"white-takes\" or \"both-take\"";
            rules.full_board = typed(name, value, expected)?;
        }
        "blocked" => rules.blocked = typed(name, value, "\"loses\", \"draws\" or \"passes\"")?,
        "endgame-draw-plies" => {
            rules.endgame_draw_plies = typed(name, value, "a number of plies, or 0 for none")?;
        }
        _ => return Err(SpannedError::new(key, unknown_key(name, rules))),
    }
    Ok(())
}

fn unknown_key(name: &str, rules: &Rules) -> String {
    let name = echo(name);
    let known = keys(rules)
        .into_iter()
        .map(|(key, _)| key)
        .chain(["base", "title", "description"].map(String::from));
    let nearest = known
        .map(|key| (strsim::levenshtein(&name.to_lowercase(), &key), key))
        .min();
    match nearest.filter(|(distance, key)| *distance <= key.len() / 3) {
        Some((_, key)) => format!("unknown key '{name}'; did you mean '{key}'?"),
        None => format!("unknown key '{name}'"),
    }
}

fn typed<T: DeserializeOwned>(
    key: &str,
    value: &Spanned<DeValue<'_>>,
    expected: &str,
) -> Result<T, SpannedError> {
    let typed = T::deserialize(ValueDeserializer::from(value.clone()));
    typed.map_err(|_| wrong_value(key, value, expected))
}

fn wrong_value(key: &str, value: &Spanned<DeValue<'_>>, expected: &str) -> SpannedError {
    let found =
        <toml::Value as serde::Deserialize>::deserialize(ValueDeserializer::from(value.clone()));
    let found = found.map_or_else(|_| "that".to_owned(), |found| echo(&found.to_string()));
    SpannedError::new(value, format!("{key} takes {expected}, not {found}"))
}

fn board(value: &Spanned<DeValue<'_>>) -> Result<Arc<Board>, SpannedError> {
    let texts: Vec<Spanned<String>> =
        typed("lines", value, "a list such as [\"a1 b1 c1\", \"a1 a2\"]")?;
    let line = |text: &Spanned<String>| {
        text.get_ref()
            .parse()
            .map_err(|cause| SpannedError::new(text, cause))
    };
    let board = Board::new(texts.iter().map(line).collect::<Result<_, _>>()?);
    board
        .map(Arc::new)
        .map_err(|cause| SpannedError::new(value, cause))
}

/// The rules as a variant file spells them.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(clippy::struct_excessive_bools, reason = "it mirrors the rules")]
struct Keys {
    lines: Vec<String>,
    men: u8,
    flying: bool,
    first_mill_wins: bool,
    slide_while_placing: bool,
    protection: Protection,
    double_mill_takes_two: bool,
    placing_mill: PlacingMill,
    first_to_slide: Color,
    remill_ban: bool,
    one_time_mills: bool,
    intervention: bool,
    full_board: FullBoard,
    blocked: Blocked,
    endgame_draw_plies: u32,
}

/// Every key of the rules with its value, in the order of the manual.
pub fn keys(rules: &Rules) -> serde_json::Map<String, serde_json::Value> {
    let keys = Keys {
        lines: rules
            .board
            .lines()
            .iter()
            .map(BoardLine::to_string)
            .collect(),
        men: rules.men,
        flying: rules.flying,
        first_mill_wins: rules.first_mill_wins,
        slide_while_placing: rules.slide_while_placing,
        protection: rules.protection,
        double_mill_takes_two: rules.double_mill_takes_two,
        placing_mill: rules.placing_mill,
        first_to_slide: rules.first_to_slide,
        remill_ban: rules.remill_ban,
        one_time_mills: rules.one_time_mills,
        intervention: rules.intervention,
        full_board: rules.full_board,
        blocked: rules.blocked,
        endgame_draw_plies: rules.endgame_draw_plies,
    };
    match serde_json::json!(keys) {
        serde_json::Value::Object(keys) => keys,
        _ => unreachable!("a struct is an object"),
    }
}

/// The keys that make these rules from the nearest built-in variant, on one line.
pub(super) fn definition(rules: &Rules) -> String {
    let own = keys(rules);
    let changes_to = |base: &Variant| {
        let usual = keys(base.rules());
        let changed = own.iter().filter(|&(key, value)| usual[key] != *value);
        let changed =
            changed.map(|(key, value)| format!("{key} = {}", value.to_string().replace(',', ", ")));
        std::iter::once(format!("base = \"{base}\""))
            .chain(changed)
            .collect::<Vec<_>>()
    };
    let variants = Variants::default();
    let on_this_board = variants
        .iter()
        .filter(|base| base.rules().board == rules.board);
    let shortest = on_this_board.map(changes_to).min_by_key(Vec::len);
    let changes = shortest.unwrap_or_else(|| changes_to(&Variant::default()));
    // Single quotes need no escape in a PGN tag.
    changes.join(", ").replace('"', "'")
}

/// Reads a [`definition`] as the only table of a file.
pub(super) fn parse_definition(name: &str, definition: &str) -> Result<Variant, String> {
    let file = format!("{name} = {{ {} }}", text::printable(definition));
    match parse(&file, false) {
        Ok(mut variants) => Ok(variants.swap_remove(0)),
        Err(VariantFileError::Invalid { cause, .. }) => Err(cause),
        Err(other) => Err(other.to_string()),
    }
}
