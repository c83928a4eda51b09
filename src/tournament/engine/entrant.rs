//! An engine as the command line describes it.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::char;
use nom::multi::{many0, many1};
use nom::sequence::{delimited, preceded, terminated};

use super::commands::Protocol;
use crate::text::words::{spaces, whole};
use crate::text::{echo, printable};
use crate::tournament::time_control::{MAX_SECONDS, TimeControl, TimeLimit, seconds};
use crate::tournament::{key_and_value, number};

const MAX_NAME_CHARS: usize = 100;
const USUAL_MOVE_TIME: Duration = Duration::from_millis(100);
const MAX_DEPTH: u32 = 1000;
const KEYS: &str = "cmd, arg, args, dir, name, proto, option.NAME, movetime, st, tc, depth, plies, nodes, timemargin and restart";

#[derive(Clone, Debug, Default)]
pub struct Entrant {
    /// Its place on the command line, from 1.
    number: usize,
    pub command: PathBuf,
    pub arguments: Vec<String>,
    pub folder: Option<PathBuf>,
    /// Without one, the engine goes by the name that it gives itself.
    pub name: Option<String>,
    pub protocol: Protocol,
    pub options: Vec<(String, String)>,
    pub time_control: TimeControl,
    /// Its own margin, in place of the match's.
    pub margin: Option<Duration>,
    /// Whether it is started afresh for each game.
    pub restarts: bool,
}

impl Entrant {
    /// Reads the words of `--each` and then those of one `--engine`, which overrule them.
    pub fn from_words(number: usize, shared: &[String], own: &[String]) -> Result<Self, String> {
        Self::read(number, shared.iter().chain(own), USUAL_MOVE_TIME)
    }

    /// Reads the words of the only `--engine`. If they set no limit, it gets `move_time` a move.
    pub fn alone(words: &[String], move_time: Duration) -> Result<Self, String> {
        Self::read(1, words.iter(), move_time)
    }

    fn read<'a>(
        number: usize,
        words: impl Iterator<Item = &'a String>,
        move_time: Duration,
    ) -> Result<Self, String> {
        let mut entrant = Self {
            number,
            ..Self::default()
        };
        for word in words {
            let (key, value) = key_and_value(word)?;
            entrant.set(key, value)?;
        }
        if entrant.command.as_os_str().is_empty() {
            return Err("cmd=PATH is missing".into());
        }
        if entrant.time_control.count() == 0 {
            entrant.time_control = TimeControl::per_move(move_time);
        }
        entrant.protocol.check(entrant.time_control)?;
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

    /// The program and its folder, as an error quotes them.
    pub fn program(&self) -> String {
        let command = self.command.display();
        match &self.folder {
            Some(folder) => format!("'{command}' in '{}'", folder.display()),
            None => format!("'{command}'"),
        }
    }

    pub fn is_sanmill(&self) -> bool {
        self.protocol == Protocol::SANMILL
    }

    /// The value that the user gives to an option.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.options.iter();
        let (_, value) = options.find(|(set, _)| set.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "cmd" => self.command = value.into(),
            "arg" => self.arguments.push(value.into()),
            "args" => self.arguments.extend(split_arguments(value)?),
            "dir" => self.folder = Some(value.into()),
            "name" => self.name = Some(name(value)?),
            "proto" => self.protocol = value.parse()?,
            "tc" if value == "inf" => self.time_control.time = None,
            "st" => {
                let time = seconds(value)
                    .filter(|time| !time.is_zero())
                    .ok_or_else(|| {
                        format!(
                            "st takes 0.001 to {MAX_SECONDS} seconds, not '{}'",
                            echo(value)
                        )
                    })?;
                self.time_control.time = Some(TimeLimit::PerMove(time));
            }
            "tc" => self.time_control.time = Some(TimeLimit::Clock(value.parse()?)),
            "movetime" => {
                let millis = number(key, value, 1..=u64::from(MAX_SECONDS) * 1000)?;
                self.time_control.time = Some(TimeLimit::PerMove(Duration::from_millis(millis)));
            }
            "depth" | "plies" => self.time_control.depth = Some(number(key, value, 1..=MAX_DEPTH)?),
            "nodes" => self.time_control.nodes = Some(number(key, value, 1..=u64::MAX)?),
            "timemargin" => {
                let millis = number(key, value, 0..=u32::MAX)?;
                self.margin = Some(Duration::from_millis(millis.into()));
            }
            "restart" => {
                self.restarts = match value {
                    "on" => true,
                    "off" | "auto" => false,
                    _ => return Err(format!("restart is on or off, not '{}'", echo(value))),
                };
            }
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

/// Splits `args` at spaces outside quotes. A backslash is an ordinary character, as Windows' paths need.
fn split_arguments(text: &str) -> Result<Vec<String>, String> {
    let quoted = |mark| delimited(char(mark), take_till(move |c| c == mark), char(mark));
    let plain = take_till1(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    let argument = many1(alt((quoted('"'), quoted('\''), plain))).map(|parts| parts.concat());
    whole(text, terminated(many0(preceded(spaces, argument)), spaces))
        .ok_or_else(|| format!("args has a quote that is not closed: '{}'", echo(text)))
}

fn name(text: &str) -> Result<String, String> {
    let name = printable(text);
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        return Err(format!(
            "name takes 1 to {MAX_NAME_CHARS} characters, not '{}'",
            echo(text)
        ));
    }
    Ok(name.into_owned())
}

/// What can be used of the name that an engine gives itself.
pub fn usable_name(text: &str) -> Option<String> {
    let name: String = printable(text)
        .trim()
        .chars()
        .take(MAX_NAME_CHARS)
        .collect();
    (!name.is_empty()).then_some(name)
}

/// How an error names it.
impl Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "engine {} ({})", self.number, self.label())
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
        Entrant::from_words(1, &words(shared), &words(own))
    }

    #[test]
    fn an_engines_own_words_overrule_shared_ones() {
        let entrant = entrant(
            "tc=1+0.1 option.Hash=8 depth=3",
            "cmd=a movetime=50 option.hash=a=b",
        )
        .unwrap();
        assert_eq!(
            entrant.time_control.move_time(),
            Some(Duration::from_millis(50))
        );
        assert_eq!(entrant.time_control.depth, Some(3));
        assert_eq!(entrant.options, [("hash".to_owned(), "a=b".to_owned())]);
    }

    #[test]
    fn each_limit_is_accepted_and_the_next_value_is_refused_by_name() {
        let name = "é".repeat(MAX_NAME_CHARS);
        for (most, past, limit) in [
            ("depth=1000", "depth=1001", "1000"),
            ("movetime=2592000000", "movetime=2592000001", "2592000000"),
            ("tc=43200:0+2592000", "tc=43200:1", "2592000"),
            ("tc=2592000", "tc=1+2592001", "2592000"),
            (&format!("name={name}"), &format!("name={name}a"), "100"),
        ] {
            assert!(entrant("cmd=a", most).is_ok(), "{most}");
            let refusal = entrant("cmd=a", past).unwrap_err();
            assert!(refusal.contains(&format!("to {limit}")), "{refusal}");
        }
    }

    #[test]
    fn args_are_split_outside_quotes() {
        let arguments = split_arguments(r#" -v  "C:\my bots"\a.py '' --say='"hi"' "#).unwrap();
        assert_eq!(arguments, ["-v", r"C:\my bots\a.py", "", r#"--say="hi""#]);
    }

    #[test]
    fn a_name_with_nothing_to_see_is_not_used() {
        assert_eq!(usable_name("\u{1b}\0"), None);
    }

    #[test]
    fn refuses_what_it_does_not_understand() {
        for own in [
            "name=a",
            "cmd=a b",
            "cmd=a st=0",
            "cmd=a ponder=true",
            "cmd=a restart=often",
            "cmd=a args='b",
            "cmd=a proto=xboard",
            "cmd=a depth=0",
            "cmd=a name=",
            "cmd=a proto=ugi depth=1 movetime=5",
            "cmd=a option.A=1\nquit",
        ] {
            assert!(entrant("", own).is_err(), "{own}");
        }
    }
}
