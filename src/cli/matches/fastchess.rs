//! Reads fastchess's command line, which engine testers know by heart, by turning it into ours.

use std::ffi::OsString;

use crate::cli::error::{CliError, warn};
use crate::text::echo;

/// Flags that ask for what a match does anyway.
const REDUNDANT: [&str; 2] = ["recover", "force-concurrency"];
/// Flags that change nothing about the games or their result.
const IGNORED: [&str; 17] = [
    "affinity",
    "autosaveinterval",
    "crc32",
    "event",
    "output",
    "outcomeinterval",
    "ping-ms",
    "ratinginterval",
    "report",
    "scoreinterval",
    "show-latency",
    "site",
    "startup-ms",
    "testEnv",
    "ucinewgame-ms",
    "use-affinity",
    "wait",
];
/// Flags that end games early, to save time.
const ADJUDICATING: [&str; 7] = [
    "draw",
    "maxmoves",
    "resign",
    "tb",
    "tbadjudicate",
    "tbignore50",
    "tbpieces",
];
/// Flags that cannot be followed, each with what to do instead.
const REFUSED: [(&str, &str); 7] = [
    (
        "config",
        "use --pgn FILE with --resume to go on with a match",
    ),
    ("debug", "use --log FILE to see every line exchanged"),
    (
        "epdout",
        "use --pgn FILE, and then moriarty convert FILE --to fen",
    ),
    (
        "noswap",
        "each opening is always played from every seat; --games 1 plays a single game",
    ),
    (
        "quick",
        "give each engine with --engine cmd=PATH, and the book with --openings FILE",
    ),
    (
        "reverse",
        "each opening is always played from every seat; the first --engine starts as White",
    ),
    (
        "seeds",
        "--tournament gauntlet sets the first engine alone against the others",
    ),
];

/// A flag and the words up to the next one.
struct Flag {
    /// As it was typed, without any `=VALUE`.
    word: String,
    values: Vec<OsString>,
    /// Whether the first value was joined to the flag with `=`.
    is_joined: bool,
}

/// Rewrites the arguments of `moriarty match`, and leaves those of any other command as they are.
pub fn translate_fastchess(
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<Vec<OsString>, CliError> {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    if arguments.get(1).is_none_or(|command| command != "match") {
        return Ok(arguments);
    }
    let mut flags: Vec<Flag> = Vec::new();
    for word in arguments.split_off(2) {
        match (Flag::named(&word), flags.last_mut()) {
            (Some(flag), _) => flags.push(flag),
            (None, Some(flag)) => flag.values.push(word),
            (None, None) => arguments.push(word),
        }
    }
    // The keys of fastchess's `-each` overrule an engine's own, so they go after them.
    let each = flags.extract_if(.., |flag| flag.word == "-each");
    let each: Vec<_> = each.flat_map(|flag| flag.values).collect();
    let repeats = flags.iter().any(|flag| flag.name() == "repeat");
    for mut flag in flags {
        match flag.name() {
            "engine" => flag.values.extend_from_slice(&each),
            "games" if repeats && flag.values == ["1"] => continue,
            _ => {}
        }
        arguments.extend(flag.translated()?);
    }
    Ok(arguments)
}

impl Flag {
    /// `None` for a word that is a value, such as `-`, `-5` or `cmd=./new`.
    fn named(word: &OsString) -> Option<Self> {
        let word = word.to_str()?;
        let name = word.strip_prefix("--").or(word.strip_prefix('-'))?;
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return None;
        }
        let (word, value) = word
            .split_once('=')
            .map_or((word, None), |(word, value)| (word, Some(value)));
        Some(Self {
            word: word.to_owned(),
            values: value.into_iter().map(OsString::from).collect(),
            is_joined: value.is_some(),
        })
    }

    fn name(&self) -> &str {
        self.word.trim_start_matches('-')
    }

    /// The equivalent arguments of `moriarty match`, if it needs any.
    fn translated(mut self) -> Result<Vec<OsString>, CliError> {
        let word = self.word.clone();
        let (name, has_one_dash) = (word.trim_start_matches('-'), !word.starts_with("--"));
        let ours = match name {
            "h" => return Ok(vec![self.word.into()]),
            "srand" => "seed",
            "pgn" | "pgnout" | "log" => {
                self.keep_the_file_alone()?;
                name.strip_suffix("out").unwrap_or(name)
            }
            "sprt" if has_one_dash => {
                // Its bounds are in normalised Elo unless a later word says otherwise.
                self.values.insert(0, "model=normalized".into());
                name
            }
            "variant" if self.values == ["standard"] => return Ok(Vec::new()),
            "seeds" if self.values == ["1"] => return Ok(Vec::new()),
            _ if name == "repeat" || REDUNDANT.contains(&name) => return Ok(Vec::new()),
            _ if IGNORED.contains(&name) => {
                warn(format_args!("{word} has no effect here"));
                return Ok(Vec::new());
            }
            _ if ADJUDICATING.contains(&name) => {
                warn(format_args!(
                    "{word} has no effect here, since games are played to their end; \
                     --draw-plies and --max-rounds make draws come sooner"
                ));
                return Ok(Vec::new());
            }
            _ => match REFUSED.iter().find(|(refused, _)| *refused == name) {
                Some((_, advice)) => {
                    return Err(CliError::Usage(format!(
                        "{word} is not supported: {advice}"
                    )));
                }
                None => name,
            },
        };
        let mut flag = OsString::from(format!("--{ours}"));
        if self.is_joined && !self.values.is_empty() {
            flag.push("=");
            flag.push(self.values.remove(0));
        }
        Ok([flag].into_iter().chain(self.values).collect())
    }

    /// Reduces `file=NAME notation=san` and the like to the name of the file.
    fn keep_the_file_alone(&mut self) -> Result<(), CliError> {
        let after_key = |word: &OsString| Some(word.to_str()?.strip_prefix("file=")?.into());
        let keyed: Option<OsString> = self.values.iter().find_map(after_key);
        if keyed.is_none() && ["--pgn", "--log"].contains(&self.word.as_str()) {
            return Ok(());
        }
        let is_a_name = |word: &&OsString| !word.to_string_lossy().contains('=');
        let file = keyed.or_else(|| self.values.first().filter(is_a_name).cloned());
        let word = echo(&self.word);
        if self.values.iter().any(|value| value == "append=false") {
            warn(format_args!("{word} always appends to its file"));
        }
        self.values = vec![file.ok_or_else(|| CliError::Usage(format!("{word} needs file=FILE")))?];
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(line: &str) -> Result<String, CliError> {
        let words = translate_fastchess(format!("moriarty {line}").split(' ').map(OsString::from))?;
        Ok(words[1..].join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn each_flag_becomes_ours() {
        for (theirs, ours) in [
            (
                "-engine cmd=a st=1 -each st=2 -engine cmd=b",
                "--engine cmd=a st=1 st=2 --engine cmd=b st=2",
            ),
            (
                "-rounds 5 -games 2 -repeat -recover",
                "--rounds 5 --games 2",
            ),
            ("-rounds 5 -games 1 -repeat 2", "--rounds 5"),
            ("-pgnout notation=san file=a.pgn nodes=true", "--pgn a.pgn"),
            ("-pgnout a.pgn min", "--pgn a.pgn"),
            ("--pgn file=a.pgn --log=file=a=b", "--pgn a.pgn --log=a=b"),
            ("-log level=trace file=log", "--log log"),
            (
                "-srand 7 -concurrency 2 -variant six",
                "--seed 7 --concurrency 2 --variant six",
            ),
            ("-variant standard -json", "--json"),
            (
                "-sprt elo0=-5 elo1=0",
                "--sprt model=normalized elo0=-5 elo1=0",
            ),
        ] {
            assert_eq!(
                translated(&format!("match {theirs}")).unwrap(),
                format!("match {ours}")
            );
        }
    }

    #[test]
    fn our_own_words_are_left_alone() {
        for line in [
            "match --each depth=1 --engine cmd=a arg=-v --sprt elo0=0 elo1=5 --margin -1",
            "match --pgn a=b.pgn --log ./file=log --openings - --seed=3",
            "report -pgnout file=a",
        ] {
            assert_eq!(translated(line).unwrap(), line);
        }
    }
}
