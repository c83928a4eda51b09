//! An engine as the command line describes it.

use std::path::PathBuf;
use std::time::Duration;

use super::dialect::Dialect;
use crate::record::printable;
use crate::text::echo;
use crate::tournament::key_value::{key_and_value, number};
use crate::tournament::limits::{Limits, MAX_SECONDS, Time};

const KEYS: &str = "cmd, arg, dir, name, proto, option.NAME, movetime, tc, depth and nodes";

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    pub command: PathBuf,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    /// Without one, the engine goes by the name that it gives itself.
    pub name: Option<String>,
    pub dialect: Dialect,
    pub options: Vec<(String, String)>,
    pub limits: Limits,
}

impl Entrant {
    /// Reads the words of `--each` and then those of one `--engine`, which overrule them.
    pub fn from_words(shared: &[String], own: &[String]) -> Result<Self, String> {
        let mut entrant = Self::default();
        for word in shared.iter().chain(own) {
            let (key, value) = key_and_value(word)?;
            entrant.set(key, value)?;
        }
        if entrant.command.as_os_str().is_empty() {
            return Err("cmd=PATH is missing".into());
        }
        entrant.limits = entrant.limits.or_usual();
        Ok(entrant)
    }

    /// What the engine is called until it has given its name.
    pub fn label(&self) -> String {
        let program = self
            .command
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        printable(self.name.as_deref().unwrap_or(&program)).into_owned()
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "cmd" => self.command = value.into(),
            "arg" => self.arguments.push(value.into()),
            "dir" => self.folder = Some(value.into()),
            "name" => self.name = Some(value.into()),
            "proto" => self.dialect = value.parse()?,
            "tc" => self.limits.time = Some(Time::Clock(value.parse()?)),
            "movetime" => {
                let millis = number(key, value, 1..=u64::from(MAX_SECONDS) * 1000)?;
                self.limits.time = Some(Time::PerMove(Duration::from_millis(millis)));
            }
            "depth" => self.limits.depth = Some(number(key, value, 1..=1000)?),
            "nodes" => self.limits.nodes = Some(number(key, value, 1..=u64::MAX)?),
            _ => match key.strip_prefix("option.") {
                Some(name) => self.set_option(name, value)?,
                None => return Err(format!("unknown key '{}'; the keys are {KEYS}", echo(key))),
            },
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        // A line break would end the `setoption` and begin another command.
        if name.chars().chain(value.chars()).any(char::is_control) {
            return Err(format!("option '{}' holds a control character", echo(name)));
        }
        self.options
            .retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value.into()));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entrant(shared: &str, own: &str) -> Result<Entrant, String> {
        let words = |text: &str| {
            text.split_terminator(' ')
                .map(String::from)
                .collect::<Vec<_>>()
        };
        Entrant::from_words(&words(shared), &words(own))
    }

    #[test]
    fn an_engines_own_words_overrule_shared_ones() {
        let entrant = entrant(
            "tc=1+0.1 option.Hash=8 depth=3",
            "cmd=a movetime=50 option.hash=a=b",
        )
        .unwrap();
        assert_eq!(entrant.limits.to_string(), "0.05/move, depth 3");
        assert_eq!(entrant.options, [("hash".to_owned(), "a=b".to_owned())]);
    }

    #[test]
    fn refuses_what_it_does_not_understand() {
        for own in [
            "name=a",
            "cmd=a b",
            "cmd=a st=1",
            "cmd=a proto=xboard",
            "cmd=a depth=0",
            "cmd=a option.A=1\nquit",
        ] {
            assert!(entrant("", own).is_err(), "{own}");
        }
    }
}
