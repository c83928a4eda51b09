//! The options that an engine lists in its handshake.

use std::collections::HashMap;

use crate::text::echo;

#[derive(Debug, Default)]
pub struct Options {
    /// By name in lower case, since UCI ignores the case of names.
    listed: HashMap<String, Listed>,
}

#[derive(Debug)]
struct Listed {
    name: String,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Check,
    Spin { min: i128, max: i128 },
    Combo(Vec<String>),
    Button,
    Text,
}

impl Options {
    /// Takes in the words after `option name`.
    pub fn list(&mut self, words: &[&str]) {
        let (name, rest) = words.split_at(
            words
                .iter()
                .position(|&word| word == "type")
                .unwrap_or(words.len()),
        );
        let bound = |key| rest.windows(2).find(|pair| pair[0] == key)?[1].parse().ok();
        let kind = match rest.get(1).copied() {
            Some("check") => Kind::Check,
            Some("spin") => Kind::Spin {
                min: bound("min").unwrap_or(i128::MIN),
                max: bound("max").unwrap_or(i128::MAX),
            },
            Some("combo") if rest.contains(&"var") => Kind::Combo(
                rest.split(|&word| word == "var")
                    .skip(1)
                    .map(|choice| choice.join(" "))
                    .collect(),
            ),
            Some("button") => Kind::Button,
            _ => Kind::Text,
        };
        let name = name.join(" ");
        self.listed
            .insert(name.to_lowercase(), Listed { name, kind });
    }

    pub fn has(&self, name: &str) -> bool {
        self.listed.contains_key(&name.to_lowercase())
    }

    /// The command that sets an option, if the engine lists it and takes this value.
    pub fn command(&self, name: &str, value: &str) -> Result<String, String> {
        let Some(Listed { name, kind }) = self.listed.get(&name.to_lowercase()) else {
            return Err(format!("it lists no option '{}'", echo(name)));
        };
        let among = |choice: &str| {
            choice
                .eq_ignore_ascii_case(value)
                .then(|| choice.to_owned())
        };
        let spelling = match kind {
            Kind::Button => return Ok(format!("setoption name {name}")),
            Kind::Text => Ok(value.to_owned()),
            Kind::Check => among("true")
                .or(among("false"))
                .ok_or("true or false".to_owned()),
            Kind::Combo(choices) => choices
                .iter()
                .find_map(|choice| among(choice))
                .ok_or(choices.join(", ")),
            Kind::Spin { min, max } => {
                let number = value
                    .parse::<i128>()
                    .ok()
                    .filter(|number| (min..=max).contains(&number));
                number
                    .map(|number| number.to_string())
                    .ok_or(format!("{min} to {max}"))
            }
        };
        match spelling {
            Ok(value) => Ok(format!("setoption name {name} value {value}")),
            Err(allowed) => Err(format!(
                "its option '{}' takes {allowed}, not '{}'",
                echo(name),
                echo(value)
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_must_fit_what_the_engine_lists() {
        let mut options = Options::default();
        for line in [
            "Move Overhead type spin default 10 min 0 max 50",
            "Style type combo default a var a var b c",
            "Ponder type check default false",
            "Clear Hash type button",
        ] {
            options.list(&line.split(' ').collect::<Vec<_>>());
        }
        let command = |name, value| {
            options
                .command(name, value)
                .unwrap_or_else(|refusal| refusal)
        };
        assert_eq!(
            command("move overhead", "50"),
            "setoption name Move Overhead value 50"
        );
        assert_eq!(
            command("Move Overhead", "51"),
            "its option 'Move Overhead' takes 0 to 50, not '51'"
        );
        assert_eq!(command("Style", "B C"), "setoption name Style value b c");
        assert_eq!(
            command("Style", "b"),
            "its option 'Style' takes a, b c, not 'b'"
        );
        assert_eq!(
            command("Ponder", "True"),
            "setoption name Ponder value true"
        );
        assert_eq!(command("Clear Hash", ""), "setoption name Clear Hash");
        assert_eq!(command("Hash", "1"), "it lists no option 'Hash'");
    }
}
