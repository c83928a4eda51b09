//! The options that an engine declares in its handshake, and those that the referee sets.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::sanmill;
use crate::any::{Rules, Variant};
use crate::protocol::dialect::GBGP;
use crate::text::{echo, printable};

const MAX_CHOICES_SHOWN: usize = 40;
/// UCI has a manager turn these off when it neither ponders nor analyses.
const OFF_IN_A_MATCH: [&str; 2] = ["Ponder", "UCI_AnalyseMode"];
const VARIANT: &str = "Variant";
const UCI_VARIANT: &str = "UCI_Variant";
const VARIANT_PATH: &str = "VariantPath";

/// An option by which the referee tells an engine a rule.
pub struct RuleOption {
    pub name: &'static str,
    pub value: String,
    /// Whether an engine that is not told would play by this rule all the same.
    is_usual: bool,
    /// Whether it is sent even to an engine that declares this value as its default.
    is_always_sent: bool,
}

impl RuleOption {
    /// `usual` is the value that an engine without the option is taken to play by.
    pub fn new<T: Display + PartialEq + Copy>(name: &'static str, value: T, usual: T) -> Self {
        Self {
            name,
            value: value.to_string(),
            is_usual: value == usual,
            is_always_sent: true,
        }
    }

    fn file(name: &'static str, path: &Path) -> Self {
        Self::new(name, &*printable(&path.to_string_lossy()), "")
    }

    fn draw_rule(name: &'static str, value: u32, usual: u32) -> Self {
        Self {
            is_always_sent: false,
            ..Self::new(name, value, usual)
        }
    }
}

#[derive(Debug, Default)]
pub struct DeclaredOptions {
    /// By name in lower case, since UCI ignores the case of names.
    declared: HashMap<String, DeclaredOption>,
}

/// One `option` line.
#[derive(Debug, PartialEq, Eq)]
pub struct DeclaredOption {
    name: String,
    kind: OptionType,
    /// The first word of its default value.
    default: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
enum OptionType {
    Check,
    Spin {
        min: i128,
        max: i128,
    },
    /// The choices, one on each line. A single string takes no more memory than the engine printed.
    Combo(String),
    Button,
    Text,
}

impl DeclaredOption {
    /// Reads the words after `option name`.
    pub fn parse(words: &[&str]) -> Self {
        let name_length = words.iter().take_while(|&&word| word != "type").count();
        let (name, rest) = words.split_at(name_length);
        let field = |key| Some(rest.windows(2).find(|pair| pair[0] == key)?[1]);
        let bound = |key| field(key)?.parse().ok();
        let kind = match field("type") {
            Some("check") => OptionType::Check,
            Some("spin") => OptionType::Spin {
                min: bound("min").unwrap_or(i128::MIN),
                max: bound("max").unwrap_or(i128::MAX),
            },
            Some("combo") if rest.contains(&"var") => {
                let choices = rest.split(|&word| word == "var").skip(1);
                OptionType::Combo(choices.map(|choice| choice.join(" ") + "\n").collect())
            }
            Some("button") => OptionType::Button,
            _ => OptionType::Text,
        };
        Self {
            name: name.join(" "),
            kind,
            default: field("default").map(str::to_owned),
        }
    }
}

impl DeclaredOptions {
    pub fn add(&mut self, declared: DeclaredOption) {
        self.declared.insert(declared.name.to_lowercase(), declared);
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The commands that set the referee's options, where the engine has them, and then the user's.
    /// Warns of each rule that the engine cannot be told.
    pub fn commands_for(
        &self,
        entrant: &Entrant,
        conditions: &Conditions,
    ) -> Result<Vec<String>, String> {
        let mut wanted = Vec::new();
        let rules = if entrant.is_sanmill() {
            let strength = sanmill::STRENGTH.iter().filter(|(name, _)| self.has(name));
            wanted.extend(strength.copied());
            sanmill::rule_options(&conditions.rules)?
        } else {
            self.rule_options(entrant, conditions)
        };
        for rule in &rules {
            let (name, value) = (rule.name, rule.value.as_str());
            if !self.has(name) && !rule.is_usual {
                conditions.warn(&format!(
                    "{entrant} lists no option {name}, so it cannot be told that {name} is {value} \
                     and may play by other rules"
                ));
            } else if self.has(name) && (rule.is_always_sent || !self.starts_as(name, value)) {
                wanted.push((name, value));
            }
        }
        let wrongly_on = OFF_IN_A_MATCH
            .iter()
            .filter(|name| self.starts_as(name, "true"));
        wanted.extend(wrongly_on.map(|&name| (name, "false")));
        for (name, value) in &entrant.options {
            // Reading the variant file again might undo the choice of a variant from it.
            let is_repeat = name.eq_ignore_ascii_case(VARIANT_PATH)
                && wanted.iter().any(|&(sent, _)| sent == VARIANT_PATH);
            if !is_repeat {
                wanted.push((name, value));
            }
        }
        let command = |&(name, value): &(&str, &str)| match self.command(name, value) {
            Err(_) if self.may_know_variant(name, value, conditions) => {
                Ok(format!("setoption name {name} value {value}"))
            }
            checked => checked,
        };
        wanted.iter().map(command).collect()
    }

    /// The options that tell the rules to any engine but Sanmill, in the order in which they are sent.
    fn rule_options(&self, entrant: &Entrant, conditions: &Conditions) -> Vec<RuleOption> {
        let (rules, usual) = (&conditions.rules, Rules::default());
        let variant_file = conditions.variant_file.iter();
        let is_usual =
            !matches!(&rules.variant, Variant::Morris(variant) if !variant.is_built_in());
        let mut options: Vec<_> = variant_file
            .map(|path| RuleOption {
                is_usual,
                ..RuleOption::file(VARIANT_PATH, path)
            })
            .collect();
        let variant_option = [VARIANT, UCI_VARIANT]
            .into_iter()
            .find(|name| self.has(name));
        let switches_to_twelve = entrant.protocol.dialect == &GBGP
            && matches!(&rules.variant, Variant::Morris(variant) if variant.name() == "twelve")
            && self.has("TwelveMensMorris");
        if variant_option.is_some() || !switches_to_twelve {
            let name = variant_option.unwrap_or(VARIANT);
            options.push(RuleOption::new(name, &rules.variant, &usual.variant));
        }
        if switches_to_twelve {
            options.push(RuleOption::new("TwelveMensMorris", true, false));
        }
        if rules.variant == Variant::Morra {
            let board_file = conditions.board_file.iter();
            options.extend(board_file.map(|path| RuleOption::file("BoardFile", path)));
            options.extend([
                RuleOption::new("Players", rules.players, usual.players),
                RuleOption::new("Direction", rules.direction, usual.direction),
                RuleOption::draw_rule("MaxRounds", rules.max_rounds, usual.max_rounds),
            ]);
        } else {
            let (draws, usual) = (rules.draws, usual.draws);
            options.extend([
                RuleOption::draw_rule("DrawPlies", draws.plies, usual.plies),
                RuleOption::draw_rule("DrawRepetitions", draws.repetitions, usual.repetitions),
            ]);
        }
        options
    }

    /// An engine with `VariantPath` knows more variants than its handshake can list: those of the
    /// file, and its own with suffixes. If it does not know this one, it says so during set-up.
    fn may_know_variant(&self, option: &str, name: &str, conditions: &Conditions) -> bool {
        let names_a_variant = |known: &&str| known.eq_ignore_ascii_case(option) && self.has(known);
        let base = name.split('-').next().unwrap_or(name);
        [VARIANT, UCI_VARIANT].iter().any(names_a_variant)
            && self.has(VARIANT_PATH)
            && (conditions.variant_file.is_some() || self.command(option, base).is_ok())
    }

    fn starts_as(&self, name: &str, value: &str) -> bool {
        let default = self
            .get(name)
            .and_then(|declared| declared.default.as_deref());
        default == Some(value)
    }

    /// The command that sets an option, if the engine lists it and takes this value.
    pub fn command(&self, name: &str, value: &str) -> Result<String, String> {
        let Some(DeclaredOption { name, kind, .. }) = self.get(name) else {
            return Err(format!("it lists no option '{}'", echo(name)));
        };
        if *kind == OptionType::Button {
            return Ok(format!("setoption name {name}"));
        }
        match kind.spelling(value) {
            Ok(value) => Ok(format!("setoption name {name} value {value}")),
            Err(allowed) => Err(format!(
                "its option '{}' takes {allowed}, not '{}'",
                echo(name),
                echo(value)
            )),
        }
    }

    fn get(&self, name: &str) -> Option<&DeclaredOption> {
        self.declared.get(&name.to_lowercase())
    }
}

impl OptionType {
    /// The value as the engine spells it, or else the values that are allowed.
    fn spelling(&self, value: &str) -> Result<String, String> {
        let among = |choices: &str| {
            let mut choices = choices.lines();
            let choice = choices.find(|choice| choice.eq_ignore_ascii_case(value));
            choice.map(str::to_owned)
        };
        match self {
            Self::Text if value.trim().is_empty() => Ok("<empty>".to_owned()),
            Self::Text | Self::Button => Ok(value.to_owned()),
            Self::Check => among("true\nfalse").ok_or_else(|| "true or false".to_owned()),
            Self::Combo(choices) => among(choices).ok_or_else(|| listing(choices)),
            Self::Spin { min, max } => match value.parse::<i128>() {
                Ok(number) if (min..=max).contains(&&number) => Ok(number.to_string()),
                _ => Err(format!("{min} to {max}")),
            },
        }
    }
}

fn listing(choices: &str) -> String {
    let mut choices = choices.lines().map(echo);
    let mut shown: Vec<_> = choices.by_ref().take(MAX_CHOICES_SHOWN).collect();
    shown.extend(choices.next().map(|_| "...".to_owned()));
    shown.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(lines: &[&str]) -> DeclaredOptions {
        let mut options = DeclaredOptions::default();
        for line in lines {
            options.add(DeclaredOption::parse(&line.split(' ').collect::<Vec<_>>()));
        }
        options
    }

    #[test]
    fn a_value_must_fit_what_the_engine_lists() {
        let options = options(&[
            "Move Overhead type spin default 10 min 0 max 50",
            "Style type combo default a var a var b c",
            "Ponder type check default false",
            "Book type string default a.bin",
            "Clear Hash type button",
        ]);
        for (name, value, sent) in [
            ("move overhead", "50", "Move Overhead value 50"),
            ("Style", "B C", "Style value b c"),
            ("Ponder", "True", "Ponder value true"),
            ("Book", "", "Book value <empty>"),
            ("Clear Hash", "", "Clear Hash"),
        ] {
            let command = options.command(name, value).unwrap();
            assert_eq!(command, format!("setoption name {sent}"));
        }
        for (name, value, refusal) in [
            ("Move Overhead", "51", "takes 0 to 50, not '51'"),
            ("Style", "b", "its option 'Style' takes a, b c, not 'b'"),
            ("Hash", "1", "it lists no option 'Hash'"),
        ] {
            let error = options.command(name, value).unwrap_err();
            assert!(error.ends_with(refusal), "{error}");
        }
    }

    #[test]
    fn a_refusal_is_short_however_many_the_choices() {
        let options = options(&[&format!("A type combo{}", " var x".repeat(10_000))]);
        let shown = "x, ".repeat(MAX_CHOICES_SHOWN);
        let refusal = format!("its option 'A' takes {shown}..., not 'y'");
        assert_eq!(options.command("A", "y"), Err(refusal));
    }
}
