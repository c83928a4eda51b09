//! The options that an engine lists in its handshake.

use std::collections::HashMap;

use crate::text::echo;

const MAX_CHOICES_SHOWN: usize = 40;

#[derive(Debug, Default)]
pub struct Options {
    /// By name in lower case, since UCI ignores the case of names.
    listed: HashMap<String, Listed>,
}

/// One `option` line.
#[derive(Debug, PartialEq, Eq)]
pub struct Listed {
    name: String,
    kind: Kind,
}

#[derive(Debug, PartialEq, Eq)]
enum Kind {
    Check {
        is_on: bool,
    },
    Spin {
        min: i128,
        max: i128,
    },
    /// A choice on each line, which takes no more memory than the engine has printed.
    Combo(String),
    Button,
    Text,
}

impl Listed {
    /// Reads the words after `option name`.
    pub fn parse(words: &[&str]) -> Self {
        let name_length = words.iter().take_while(|&&word| word != "type").count();
        let (name, rest) = words.split_at(name_length);
        let field = |key| Some(rest.windows(2).find(|pair| pair[0] == key)?[1]);
        let bound = |key| field(key)?.parse().ok();
        let kind = match field("type") {
            Some("check") => Kind::Check {
                is_on: field("default") == Some("true"),
            },
            Some("spin") => Kind::Spin {
                min: bound("min").unwrap_or(i128::MIN),
                max: bound("max").unwrap_or(i128::MAX),
            },
            Some("combo") if rest.contains(&"var") => {
                let choices = rest.split(|&word| word == "var").skip(1);
                Kind::Combo(choices.map(|choice| choice.join(" ") + "\n").collect())
            }
            Some("button") => Kind::Button,
            _ => Kind::Text,
        };
        Self {
            name: name.join(" "),
            kind,
        }
    }
}

impl Options {
    pub fn add(&mut self, listed: Listed) {
        self.listed.insert(listed.name.to_lowercase(), listed);
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Whether this is a check box that starts as `true`.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|listed| listed.kind == Kind::Check { is_on: true })
    }

    /// The command that sets an option, if the engine lists it and takes this value.
    pub fn command(&self, name: &str, value: &str) -> Result<String, String> {
        let Some(Listed { name, kind }) = self.get(name) else {
            return Err(format!("it lists no option '{}'", echo(name)));
        };
        if *kind == Kind::Button {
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

    fn get(&self, name: &str) -> Option<&Listed> {
        self.listed.get(&name.to_lowercase())
    }
}

impl Kind {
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
            Self::Check { .. } => among("true\nfalse").ok_or_else(|| "true or false".to_owned()),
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

    fn options(lines: &[&str]) -> Options {
        let mut options = Options::default();
        for line in lines {
            options.add(Listed::parse(&line.split(' ').collect::<Vec<_>>()));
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
