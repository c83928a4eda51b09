//! From a line of text to a [`Command`].

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use nom::branch::alt;
use nom::combinator::{cut, eof, map_opt, opt, recognize, rest, success, value, verify};
use nom::error::{ContextError, ErrorKind, ParseError, context};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use percent_encoding::percent_decode_str;

use super::command::{Command, CommandKind, Go, Query, StartPosition};
use super::dialect::DIALECTS;
use super::error::LineError;
use super::options;
use crate::any::Seat;
use crate::morris::MAX_PERFT_DEPTH;
use crate::text::words::{keyword, spaces, word};

/// Reads one line. An empty line or a comment is no command.
pub fn parse(line: &str) -> Option<Command> {
    let first: Parsed<'_, _> = word(line);
    let (arguments, name) = first.ok().filter(|(_, name)| !name.starts_with('#'))?;
    let parsed = match name.to_ascii_lowercase().as_str() {
        "debug" => whole(debug, arguments),
        "register" => return Some(Command::Ignored),
        "isready" => bare(Command::IsReady, arguments),
        "setoption" => whole(set_option, arguments),
        "position" => whole(position, arguments),
        "move" => whole(moves, arguments),
        "undo" => whole(undo, arguments),
        "go" => whole(alt((perft, go)), arguments),
        "reveal" => whole(reveal, arguments),
        "stop" => bare(Command::Stop, arguments),
        "ponderhit" => bare(Command::PonderHit, arguments),
        "quit" => bare(Command::Quit, arguments),
        "query" => whole(alt((records, query.map(Command::Query))), arguments),
        "d" => bare(Command::Display, arguments),
        "help" => bare(Command::Help, arguments),
        other => match dialect_command(other) {
            Some(command) => bare(command, arguments),
            None => return Some(malformed(line, LineError::UnknownCommand(name.into()))),
        },
    };
    Some(match parsed {
        Ok((_, command)) => command,
        Err(nom::Err::Error(error) | nom::Err::Failure(error)) => {
            malformed(line, error.locate(line))
        }
        Err(nom::Err::Incomplete(_)) => unreachable!("no parser streams"),
    })
}

/// A line that is refused. Its first words tell which reply its sender waits for.
pub fn malformed(line: &str, cause: LineError) -> Command {
    let mut words = line.split_whitespace().map(str::to_ascii_lowercase);
    let kind = match words.next().as_deref() {
        Some("isready") => CommandKind::IsReady,
        Some("position") => CommandKind::Position,
        Some("go") if words.next().as_deref() != Some("perft") => CommandKind::Go,
        Some("query") => CommandKind::Query,
        Some("reveal") => CommandKind::Reveal,
        _ => CommandKind::Other,
    };
    Command::Malformed { kind, cause }
}

fn whole<'a>(parser: impl WordParser<'a, Command>, arguments: &'a str) -> Parsed<'a, Command> {
    terminated(parser, end).parse(arguments)
}

fn bare(command: Command, arguments: &str) -> Parsed<'_, Command> {
    end(arguments).map(|(rest, _)| (rest, command))
}

fn dialect_command(name: &str) -> Option<Command> {
    DIALECTS.into_iter().find_map(|dialect| {
        if name == dialect.handshake {
            Some(Command::Handshake(dialect))
        } else {
            (name == dialect.new_game).then_some(Command::NewGame)
        }
    })
}

fn debug(input: &str) -> Parsed<'_, Command> {
    context("on or off", alt((keyword("on"), keyword("off"))))
        .map(|_| Command::Ignored)
        .parse(input)
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let name = context(
        "an option",
        words_until(|word| word.eq_ignore_ascii_case("value")),
    );
    let value = preceded(opt(keyword("value")), remainder);
    preceded(context("'name'", keyword("name")), (name, value))
        .map(|(name, value)| match options::setting(name, value) {
            Ok(setting) => Command::SetOption(setting),
            Err(cause) => Command::Malformed {
                kind: CommandKind::Other,
                cause,
            },
        })
        .parse(input)
}

fn position(input: &str) -> Parsed<'_, Command> {
    let text = || {
        let words = words_until(|word| word.eq_ignore_ascii_case("moves"));
        context("a position", words).map(String::from)
    };
    let start = alt((
        value(StartPosition::Initial, keyword("startpos")),
        preceded(keyword("fen"), text()).map(StartPosition::Fen),
        preceded(keyword("pos"), text()).map(StartPosition::PieceLists),
        preceded(keyword("record"), file).map(StartPosition::Record),
        preceded(keyword("board"), file).map(StartPosition::Board),
    ));
    let moves = alt((preceded(keyword("moves"), remainder), end));
    (
        context("startpos, fen, pos, record or board", start),
        context("'moves'", moves),
    )
        .map(|(start, moves)| Command::Position {
            start,
            moves: moves.into(),
        })
        .parse(input)
}

/// The bytes of a file, percent-encoded to make one word.
fn file(input: &str) -> Parsed<'_, Vec<u8>> {
    context("percent-encoded text", word)
        .map(|encoded| percent_decode_str(encoded).collect())
        .parse(input)
}

fn moves(input: &str) -> Parsed<'_, Command> {
    context("a move", verify(remainder, |moves: &str| !moves.is_empty()))
        .map(|moves| Command::Move(moves.into()))
        .parse(input)
}

fn undo(input: &str) -> Parsed<'_, Command> {
    alt((value(1, end), number("a number of moves", 0..=usize::MAX)))
        .map(Command::Undo)
        .parse(input)
}

fn perft(input: &str) -> Parsed<'_, Command> {
    preceded(
        keyword("perft"),
        cut(number("a depth from 0 to 64", 0..=MAX_PERFT_DEPTH)),
    )
    .map(Command::Perft)
    .parse(input)
}

type GoField = for<'a> fn(&'a str, &mut Go) -> Parsed<'a, ()>;

/// The words that may follow `go`, each with the parser that reads its argument.
const GO_FIELDS: &[(&[&str], GoField)] = &[
    (&["depth"], |input, go| {
        store(count, input, &mut go.limits.depth)
    }),
    (&["mate"], |input, go| {
        store(count, input, &mut go.limits.mate)
    }),
    (&["movestogo"], |input, go| {
        store(count, input, &mut go.limits.moves_to_go)
    }),
    (&["nodes"], |input, go| {
        store(node_count, input, &mut go.limits.nodes)
    }),
    (&["movetime"], |input, go| {
        store(move_time, input, &mut go.limits.move_time)
    }),
    (&["wtime", "p1time"], |input, go| {
        store(clock, input, &mut go.limits.time[0])
    }),
    (&["btime", "p2time"], |input, go| {
        store(clock, input, &mut go.limits.time[1])
    }),
    (&["winc", "p1inc"], |input, go| {
        store(clock, input, &mut go.limits.increment[0])
    }),
    (&["binc", "p2inc"], |input, go| {
        store(clock, input, &mut go.limits.increment[1])
    }),
    (&["infinite"], |input, go| {
        store(success(true), input, &mut go.limits.infinite)
    }),
    (&["ponder"], |input, go| {
        store(success(true), input, &mut go.limits.ponder)
    }),
    (&["seat"], |input, go| store(seat, input, &mut go.seat)),
    (&["searchmoves"], |input, go| {
        store(search_moves, input, &mut go.search_moves)
    }),
];

fn go_field(word: &str) -> Option<GoField> {
    let is_named = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    GO_FIELDS
        .iter()
        .find(|(names, _)| is_named(names))
        .map(|&(_, field)| field)
}

fn go(mut input: &str) -> Parsed<'_, Command> {
    let mut go = Box::<Go>::default();
    let mut name = context("a limit such as depth or movetime", word.map_opt(go_field));
    while end(input).is_err() {
        let (argument, field) = name.parse(input)?;
        (input, ()) = field(argument, &mut go)?;
    }
    Ok((input, Command::Go(go)))
}

fn store<'a, T, F: From<T>>(
    parser: impl WordParser<'a, T>,
    input: &'a str,
    field: &mut F,
) -> Parsed<'a, ()> {
    parser.map(|parsed| *field = parsed.into()).parse(input)
}

fn search_moves(input: &str) -> Parsed<'_, &str> {
    context("a move", words_until(|word| go_field(word).is_some())).parse(input)
}

fn count(input: &str) -> Parsed<'_, u32> {
    number("a whole number under 2^32", 0..=u32::MAX).parse(input)
}

fn node_count(input: &str) -> Parsed<'_, u64> {
    number("a whole number under 2^64", 0..=u64::MAX).parse(input)
}

fn move_time(input: &str) -> Parsed<'_, Duration> {
    let count = verify(word.map_opt(integer), |&count| count >= 0);
    context("0 or more milliseconds", count.map(milliseconds)).parse(input)
}

/// Managers let a clock run below zero.
fn clock(input: &str) -> Parsed<'_, Duration> {
    context("milliseconds", word.map_opt(integer).map(milliseconds)).parse(input)
}

/// A whole number of any length; one that does not fit becomes the nearest that does.
fn integer(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let nearest = if word.starts_with('-') {
        i64::MIN
    } else {
        i64::MAX
    };
    is_number.then(|| word.parse().unwrap_or(nearest))
}

/// A time is capped at 49 days, so that sums of times cannot overflow.
fn milliseconds(count: i64) -> Duration {
    Duration::from_millis(count.clamp(0, u32::MAX.into()) as u64)
}

fn seat(input: &str) -> Parsed<'_, Seat> {
    number("a seat from 1 to 4", 1..=4)
        .map(|seat: Seat| seat - 1)
        .parse(input)
}

fn reveal(input: &str) -> Parsed<'_, Command> {
    let seat = opt(preceded(keyword("seat"), cut(seat)));
    let other_hand = alt((
        value(None, end),
        number("a hand from 0 to 3", 0..=3).map(Some),
    ));
    (seat, other_hand)
        .map(|(seat, other_hand)| Command::Reveal { seat, other_hand })
        .parse(input)
}

fn records(input: &str) -> Parsed<'_, Command> {
    preceded(keyword("records"), opt(file))
        .map(Command::Records)
        .parse(input)
}

fn query(input: &str) -> Parsed<'_, Query> {
    let subject = alt((
        value(Query::P1Turn, keyword("p1turn")),
        value(Query::Turn, keyword("turn")),
        value(Query::GameOver, keyword("gameover")),
        value(Query::Result, keyword("result")),
        value(Query::Fen, keyword("fen")),
        value(Query::Moves, keyword("moves")),
        value(Query::State, keyword("state")),
        value(Query::Board, keyword("board")),
        value(Query::Value, keyword("value")),
        value(Query::Values, keyword("values")),
        value(Query::Matrix, keyword("matrix")),
        value(Query::Variants, keyword("variants")),
        value(Query::Levels, keyword("levels")),
        value(Query::Rules, keyword("rules")),
        preceded(keyword("strategy"), seat).map(Query::Strategy),
    ));
    context("a subject such as fen, moves or result", subject).parse(input)
}

// The building blocks: parsers of whole words, and their errors.

type Parsed<'a, T> = IResult<&'a str, T, SyntaxError<'a>>;

/// A parser of whole words of a command.
trait WordParser<'a, T>: Parser<&'a str, Output = T, Error = SyntaxError<'a>> {}

impl<'a, T, P: Parser<&'a str, Output = T, Error = SyntaxError<'a>>> WordParser<'a, T> for P {}

/// Where a line stopped making sense, and what should have stood there.
#[derive(Debug)]
struct SyntaxError<'a> {
    rest: &'a str,
    expected: Option<&'static str>,
}

impl SyntaxError<'_> {
    /// Names the wrong word of `line`, and the one before it.
    fn locate(&self, line: &str) -> LineError {
        let before = &line[..line.len() - self.rest.len()];
        let previous = before.split_whitespace().next_back();
        let previous = previous.unwrap_or_default().into();
        let expected = self.expected.unwrap_or("something else");
        match self.rest.split_whitespace().next() {
            Some(found) => LineError::WrongWord {
                expected,
                previous,
                found: found.into(),
            },
            None => LineError::MissingWord { expected, previous },
        }
    }
}

impl<'a> ParseError<&'a str> for SyntaxError<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Self {
            rest,
            expected: None,
        }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }

    /// Of two alternatives, the one that read further gives the better error.
    fn or(self, other: Self) -> Self {
        if self.rest.len() < other.rest.len() {
            self
        } else {
            other
        }
    }
}

impl<'a> ContextError<&'a str> for SyntaxError<'a> {
    /// An outer parser says what it expected only if no inner one got past its first word.
    fn add_context(start: &'a str, expected: &'static str, inner: Self) -> Self {
        if inner.expected.is_some() && inner.rest.len() < start.trim_start().len() {
            inner
        } else {
            Self {
                rest: start,
                expected: Some(expected),
            }
        }
    }
}

/// One or more words, up to the end of the line or the first that `ends` them.
fn words_until<'a>(ends: impl Fn(&str) -> bool) -> impl WordParser<'a, &'a str> {
    let words = recognize(many0_count(verify(word, move |word: &str| !ends(word))));
    verify(words.map(str::trim), |words: &str| !words.is_empty())
}

fn remainder(input: &str) -> Parsed<'_, &str> {
    rest.map(str::trim).parse(input)
}

fn end(input: &str) -> Parsed<'_, &str> {
    context("the end of the line", preceded(spaces, eof)).parse(input)
}

fn number<'a, N: FromStr + PartialOrd>(
    expected: &'static str,
    range: RangeInclusive<N>,
) -> impl WordParser<'a, N> {
    let in_range = move |word: &str| word.parse().ok().filter(|number| range.contains(number));
    context(expected, map_opt(word, in_range))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WORDS: &str = "go|position|setoption|query|reveal|undo|move|name|value|fen|moves|seat|\
                         depth|wtime|searchmoves|perft|strategy|Hash|a1|-?[0-9]{1,25}|é";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn spacing_changes_no_command(words in prop::collection::vec(WORDS, 1..6)) {
            let outline = |line: &str| {
                let command = parse(line).unwrap();
                (std::mem::discriminant(&command), command.kind())
            };
            let spaced = format!("\t{} \r", words.join(" \u{a0}\t"));
            prop_assert_eq!(outline(&words.join(" ")), outline(&spaced));
        }
    }

    #[test]
    fn limits_come_in_any_order_and_in_any_dialect() {
        let mut expected = Go {
            search_moves: "d2 d6".into(),
            ..Go::default()
        };
        expected.limits.depth = Some(3);
        expected.limits.time = [Some(Duration::ZERO), Some(Duration::from_secs(2))];
        expected.limits.increment = [Duration::from_millis(5), Duration::from_millis(6)];
        expected.limits.ponder = true;
        for line in [
            "go searchmoves d2 d6 ponder wtime -1 btime 2000 winc 5 binc 6 depth 3",
            "GO P2INC 6 p1inc 5 Depth 3 p2time 2000 p1time 0 ponder searchmoves d2 d6",
        ] {
            assert_eq!(parse(line), Some(Command::Go(Box::new(expected.clone()))));
        }
    }
}
