//! Variants: rule sets with names, the suffixes that change one rule, and the built-in list.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

use super::board::Board;
use super::fast::FastRules;
use super::keys::{Protection, Rules};
use super::variant_file;
use crate::text::echo;

const MAX_NAME_CHARS: usize = 32;
/// A protocol line that held one of these as a variant's name would be misread.
const RESERVED_NAMES: [&str; 3] = ["morra", "moves", "var"];

/// The tables of `variants.toml`.
static NAMED: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    variant_file::parse_built_in(include_str!("variants.toml"))
        .expect("the built-in variants are valid")
});

/// The names with suffixes that are listed beside [`NAMED`]. Other combinations are accepted too,
/// but are not listed.
const LISTED_WITH_SUFFIXES: [&str; 18] = [
    "three-plain",
    "six-nofly",
    "six-firstmill",
    "six-nofly-firstmill",
    "nine-nofly",
    "nine-firstmill",
    "nine-nofly-firstmill",
    "nine-safemills",
    "twelve-plain",
    "twelve-nofly",
    "twelve-plain-nofly",
    "twelve-firstmill",
    "twelve-plain-firstmill",
    "twelve-nofly-firstmill",
    "twelve-plain-nofly-firstmill",
    "lasker-nofly",
    "lasker-firstmill",
    "lasker-nofly-firstmill",
];

static LISTED: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    let mut listed = Vec::new();
    for named in NAMED.iter() {
        let names = LISTED_WITH_SUFFIXES
            .iter()
            .filter(|name| stem(name) == named.name());
        listed.push(named.clone());
        listed.extend(names.map(|name| {
            named
                .with_suffixes_of(name)
                .expect("a listed name is valid")
        }));
    }
    listed
});

/// A suffix of a variant's name that changes one rule.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Suffix {
    Plain,
    NoFly,
    FirstMill,
    SafeMills,
}

impl Suffix {
    /// In the order in which they print, each with its name and what it adds to a title.
    const ALL: [(Self, &str, &str); 4] = [
        (Self::Plain, "plain", "no diagonals"),
        (Self::NoFly, "nofly", "no flying"),
        (Self::FirstMill, "firstmill", "first mill wins"),
        (Self::SafeMills, "safemills", "mills always safe"),
    ];

    fn apply(self, rules: &mut Rules) -> Result<(), &'static str> {
        match self {
            Self::Plain if rules.board.has_diagonals() => {
                let board = rules.board.without_diagonals();
                rules.board = Arc::new(board.ok_or("a point lies only on diagonals")?);
            }
            Self::NoFly => rules.flying = false,
            Self::FirstMill => rules.first_mill_wins = true,
            Self::SafeMills if !rules.first_mill_wins => rules.protection = Protection::Always,
            Self::Plain | Self::SafeMills => {}
        }
        Ok(())
    }
}

/// A name without its suffixes.
pub(super) fn stem(name: &str) -> &str {
    name.split_once('-').map_or(name, |(stem, _)| stem)
}

/// Why a name or a rule set gives no [`Variant`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct VariantError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error(
        "unknown variant '{0}': expected a name such as nine, twelve or morabaraba, \
         then any of -plain, -nofly, -firstmill and -safemills"
    )]
    Unknown(String),
    #[error("bad variant '{0}': {1}")]
    Invalid(String, String),
}

impl VariantError {
    fn unknown(name: &str) -> Self {
        Self(Cause::Unknown(echo(name)))
    }

    fn invalid(name: &str, cause: impl fmt::Display) -> Self {
        Self(Cause::Invalid(echo(name), cause.to_string()))
    }

    /// Whether the name is unknown, and not that of a variant whose rules are invalid.
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.0, Cause::Unknown(_))
    }
}

/// A rule set with a name, such as `nine`, `twelve-plain-nofly` or `morabaraba`. It is cheap to clone.
///
/// Parsing a name gives a built-in variant, and [`Variants`] reads a user's own. The default is `nine`.
///
/// ```
/// use moriarty::morris::Variant;
///
/// let variant: Variant = "Morabaraba-NoFly".parse()?;
/// assert_eq!(variant.name(), "morabaraba-nofly");
/// assert!(variant.rules().remill_ban && !variant.rules().flying);
/// # Ok::<(), moriarty::morris::VariantError>(())
/// ```
#[derive(Clone)]
pub struct Variant(Arc<Definition>);

/// What a variant file says of a variant besides its rules.
#[derive(Clone, Default)]
pub(super) struct Labels {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub base: Option<String>,
    pub is_built_in: bool,
}

struct Definition {
    labels: Labels,
    rules: Rules,
    fast: Option<FastRules>,
    /// The text of [`Variant::definition`], which every record of a user's variant repeats.
    text: OnceLock<String>,
}

impl Variant {
    /// A variant of your own, usually from the changed [`rules`](Self::rules) of another.
    ///
    /// # Errors
    ///
    /// If a variant file would be refused for this name or these rules.
    pub fn new(name: &str, rules: Rules) -> Result<Self, VariantError> {
        check_name(name).map_err(|cause| VariantError::invalid(name, cause))?;
        rules
            .validate()
            .map_err(|cause| VariantError::invalid(name, cause))?;
        let name = name.to_owned();
        Ok(Self::labelled(
            Labels {
                name,
                ..Labels::default()
            },
            rules,
        ))
    }

    /// The rules must have been validated.
    pub(super) fn labelled(labels: Labels, rules: Rules) -> Self {
        let fast = FastRules::of(&rules);
        Self(Arc::new(Definition {
            labels,
            rules,
            fast,
            text: OnceLock::new(),
        }))
    }

    /// An equal variant with a reference count of its own, for a thread that makes many positions.
    #[cfg(feature = "bindings")]
    pub(crate) fn unshared(&self) -> Self {
        Self::labelled(self.0.labels.clone(), self.rules().clone())
    }

    /// The name in positions, records and the protocol.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.labels.name
    }

    /// The name for people, such as `Nine Men's Morris`.
    #[must_use]
    pub fn title(&self) -> &str {
        self.0.labels.title.as_deref().unwrap_or(self.name())
    }

    /// Its rules.
    #[inline]
    #[must_use]
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// Its board.
    #[inline]
    #[must_use]
    pub fn board(&self) -> &Board {
        &self.0.rules.board
    }

    /// A sentence or two that tell it from the others.
    pub(crate) fn description(&self) -> String {
        self.0.labels.description.clone().unwrap_or_else(|| {
            let (men, points) = (self.rules().men, self.board().points().len());
            let base = self.base().map(|base| format!(", based on {base}"));
            format!(
                "{men} men a side on {points} points{}.",
                base.unwrap_or_default()
            )
        })
    }

    /// The name of the variant whose rules it changes.
    pub(crate) fn base(&self) -> Option<&str> {
        self.0.labels.base.as_deref()
    }

    /// Whether it is built in, so that its name is enough to identify its rules.
    pub(crate) fn is_built_in(&self) -> bool {
        self.0.labels.is_built_in
    }

    /// Its rules as one line of TOML, such as `base = 'nine', protection = 'always'`, for a record
    /// to carry. It names no base but a built-in one.
    pub(crate) fn definition(&self) -> String {
        let text = self
            .0
            .text
            .get_or_init(|| variant_file::definition(self.rules()));
        text.clone()
    }

    /// Reads a [`Self::definition`]. The name may have the suffixes that led to it.
    pub(crate) fn from_definition(name: &str, definition: &str) -> Result<Self, String> {
        let name = name.to_ascii_lowercase();
        check_name(stem(&name)).map_err(|cause| VariantError::invalid(&name, cause).to_string())?;
        let defined = variant_file::parse_definition(stem(&name), definition)?;
        // This checks the suffixes. The definition already has their effect.
        let suffixed = defined
            .with_suffixes_of(&name)
            .map_err(|error| error.to_string())?;
        Ok(Self::labelled(
            Labels {
                name,
                ..Labels::default()
            },
            suffixed.rules().clone(),
        ))
    }

    /// The same rules in the form that the fast path takes, if they fit it.
    #[inline]
    pub(crate) fn fast_rules(&self) -> Option<FastRules> {
        self.0.fast
    }

    /// This variant as changed by the suffixes of `name`. A suffix that changes nothing is dropped.
    pub(super) fn with_suffixes_of(&self, name: &str) -> Result<Self, VariantError> {
        let mut wanted = Vec::new();
        for part in name.split('-').skip(1) {
            let suffix = Suffix::ALL
                .iter()
                .find(|(_, known, _)| known.eq_ignore_ascii_case(part));
            wanted.push(suffix.ok_or_else(|| VariantError::unknown(name))?.0);
        }
        let (mut labels, mut rules) = (self.0.labels.clone(), self.rules().clone());
        let mut changes = Vec::new();
        for (suffix, suffix_name, change) in Suffix::ALL
            .into_iter()
            .filter(|(suffix, ..)| wanted.contains(suffix))
        {
            let before = rules.clone();
            suffix
                .apply(&mut rules)
                .map_err(|cause| VariantError::invalid(name, cause))?;
            if rules != before {
                labels.name.extend(["-", suffix_name]);
                changes.push(change);
            }
        }
        if changes.is_empty() {
            return Ok(self.clone());
        }
        rules
            .validate()
            .map_err(|cause| VariantError::invalid(name, cause))?;
        let (title, changes) = (self.title(), changes.join(", "));
        labels.title = Some(format!("{title} ({changes})"));
        labels.description = Some(format!("{title}, with these changes: {changes}."));
        labels.base = Some(self.name().to_owned());
        Ok(Self::labelled(labels, rules))
    }
}

/// Checks the name of a user's variant.
pub(super) fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    if !(1..=MAX_NAME_CHARS).contains(&name.len()) || !name.chars().all(is_allowed) {
        Err(format!(
            "a name is 1 to {MAX_NAME_CHARS} lower-case letters and digits"
        ))
    } else if named(name).is_some() {
        Err("a built-in variant has that name".into())
    } else if RESERVED_NAMES.contains(&name) || name.contains("bestmove") {
        Err("that name is a word of the protocol".into())
    } else {
        Ok(())
    }
}

/// The built-in variant with this name, which has no suffix.
pub(super) fn named(name: &str) -> Option<&'static Variant> {
    NAMED
        .iter()
        .find(|variant| variant.name().eq_ignore_ascii_case(name))
}

impl Default for Variant {
    fn default() -> Self {
        named("nine").expect("nine is built in").clone()
    }
}

/// Variants are equal if they have the same name and the same rules.
impl PartialEq for Variant {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.name(), self.rules()) == (other.name(), other.rules())
    }
}

impl Eq for Variant {}

impl Hash for Variant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Variant").field(&self.name()).finish()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Variant {
    type Err = VariantError;

    fn from_str(name: &str) -> Result<Self, VariantError> {
        Variants::default().get(name)
    }
}

/// The built-in variants, and those of one variant file. The default has the built-in ones alone.
///
/// ```
/// use moriarty::morris::{Protection, Variants};
///
/// let variants: Variants = "[club]\nbase = 'nine'\nprotection = 'always'".parse()?;
/// assert_eq!(variants.get("club")?.rules().protection, Protection::Always);
/// assert_eq!(variants.iter().last().unwrap().name(), "club");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variants {
    /// The variants of the file, in its order.
    pub(super) own: Arc<[Variant]>,
}

impl Variants {
    /// The variant with this name, which may have suffixes and be in either case.
    ///
    /// # Errors
    ///
    /// If there is no such variant, or if a suffix contradicts its rules.
    pub fn get(&self, name: &str) -> Result<Variant, VariantError> {
        // Records and positions name a listed variant again and again, so those are not built anew.
        if let Some(listed) = self.iter().find(|listed| listed.name() == name) {
            return Ok(listed.clone());
        }
        let found = self
            .iter()
            .find(|listed| listed.name().eq_ignore_ascii_case(stem(name)));
        found
            .ok_or_else(|| VariantError::unknown(name))?
            .with_suffixes_of(name)
    }

    /// The built-in variants that the protocol lists, and then those of the file.
    pub fn iter(&self) -> impl Iterator<Item = &Variant> {
        LISTED.iter().chain(self.own.iter())
    }
}

impl FastRules {
    /// The built-in variant that has these rules.
    pub fn variant(self) -> Variant {
        let found = LISTED
            .iter()
            .find(|variant| variant.fast_rules() == Some(self));
        found
            .expect("the fast path takes only the rules of listed variants")
            .clone()
    }

    /// The rules of each variant that has the fast path.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        LISTED.iter().filter_map(Variant::fast_rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip() {
        let variants = Variants::default();
        assert_eq!(variants.iter().count(), 34);
        for variant in variants.iter() {
            assert_eq!(variant.name().to_uppercase().parse().as_ref(), Ok(variant));
        }
    }

    #[test]
    fn the_fast_path_has_22_rule_sets_and_each_knows_its_name() {
        let variants = Variants::default();
        let fast: Vec<_> = variants
            .iter()
            .filter_map(|variant| Some((variant, variant.fast_rules()?)))
            .collect();
        assert_eq!(fast.len(), 22);
        for (variant, rules) in fast {
            assert_eq!(rules.variant(), *variant);
        }
    }

    #[test]
    fn suffixes_are_ordered_and_idle_ones_dropped() {
        let tidy = |name: &str| name.parse::<Variant>().unwrap().to_string();
        assert_eq!(
            tidy("Twelve-firstmill-NOFLY-plain"),
            "twelve-plain-nofly-firstmill"
        );
        assert_eq!(tidy("twelve-safemills-nofly"), "twelve-nofly-safemills");
        assert_eq!(tidy("three-nofly-firstmill-safemills"), "three");
        assert_eq!(tidy("nine-plain"), "nine");
        assert_eq!(tidy("chamgonu-nofly"), "chamgonu");
        assert!("nine-".parse::<Variant>().is_err());
        assert!(
            !"dooz-firstmill"
                .parse::<Variant>()
                .unwrap_err()
                .is_unknown()
        );
    }
}
