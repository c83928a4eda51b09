//! From a line of text to a [`Command`].

use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, opt, success, value, verify};
use nom::error::context;
use nom::sequence::{preceded, terminated};

use super::command::{Command, Kind, Query};
use super::dialect::DIALECTS;
use super::error::LineError;
use super::options;
use super::words::{Parsed, Rule, end, number, remainder, words_until};
use crate::any::Seat;
use crate::engine::{Go, Start};
use crate::morris::MAX_PERFT_DEPTH;
use crate::text::words::{keyword, word};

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
        "query" => whole(query.map(Command::Query), arguments),
        "d" => bare(Command::Draw, arguments),
        "help" => bare(Command::Help, arguments),
        other => match dialect_command(other) {
            Some(command) => bare(command, arguments),
            None => return Some(malformed(line, LineError::UnknownCommand(name.into()))),
        },
    };
    Some(match parsed {
        Ok((_, command)) => command,
        Err(nom::Err::Error(fault) | nom::Err::Failure(fault)) => {
            malformed(line, fault.locate(line))
        }
        Err(nom::Err::Incomplete(_)) => unreachable!("no rule streams"),
    })
}

/// Refuses a line, going by how it begins to tell what its sender is waiting for.
pub fn malformed(line: &str, cause: LineError) -> Command {
    let mut words = line.split_whitespace().map(str::to_ascii_lowercase);
    let kind = match words.next().as_deref() {
        Some("isready") => Kind::IsReady,
        Some("position") => Kind::Position,
        Some("go") if words.next().as_deref() != Some("perft") => Kind::Go,
        Some("query") => Kind::Query,
        Some("reveal") => Kind::Reveal,
        _ => Kind::Other,
    };
    Command::Malformed { kind, cause }
}

fn whole<'a>(rule: impl Rule<'a, Command>, arguments: &'a str) -> Parsed<'a, Command> {
    terminated(rule, end).parse(arguments)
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
                kind: Kind::Other,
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
        value(Start::Initial, keyword("startpos")),
        preceded(keyword("fen"), text()).map(Start::Fen),
        preceded(keyword("pos"), text()).map(Start::PieceLists),
    ));
    let moves = alt((preceded(keyword("moves"), remainder), end));
    (
        context("startpos, fen or pos", start),
        context("'moves'", moves),
    )
        .map(|(start, moves)| Command::Position {
            start,
            moves: moves.into(),
        })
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

/// The words that may follow `go`, each with the rule that reads its argument.
const GO_FIELDS: &[(&[&str], GoField)] = &[
    (&["depth"], |input, go| store(count, input, &mut go.depth)),
    (&["mate"], |input, go| store(count, input, &mut go.mate)),
    (&["movestogo"], |input, go| {
        store(count, input, &mut go.moves_left)
    }),
    (&["nodes"], |input, go| {
        store(node_count, input, &mut go.nodes)
    }),
    (&["movetime"], |input, go| {
        store(span, input, &mut go.move_time)
    }),
    (&["wtime", "p1time"], |input, go| {
        store(clock, input, &mut go.clocks[0])
    }),
    (&["btime", "p2time"], |input, go| {
        store(clock, input, &mut go.clocks[1])
    }),
    (&["winc", "p1inc"], |input, go| {
        store(clock, input, &mut go.increments[0])
    }),
    (&["binc", "p2inc"], |input, go| {
        store(clock, input, &mut go.increments[1])
    }),
    (&["infinite"], |input, go| {
        store(success(true), input, &mut go.infinite)
    }),
    (&["ponder"], |input, go| {
        store(success(true), input, &mut go.ponder)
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
    rule: impl Rule<'a, T>,
    input: &'a str,
    field: &mut F,
) -> Parsed<'a, ()> {
    rule.map(|parsed| *field = parsed.into()).parse(input)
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

fn span(input: &str) -> Parsed<'_, Duration> {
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

/// Anything over 49 days is as good as for ever, and sums of it cannot overflow.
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
        preceded(keyword("strategy"), seat).map(Query::Strategy),
    ));
    context("a subject such as fen, moves or result", subject).parse(input)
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
        let expected = Go {
            depth: Some(3),
            clocks: [Some(Duration::ZERO), Some(Duration::from_secs(2))],
            increments: [Duration::from_millis(5), Duration::from_millis(6)],
            search_moves: "d2 d6".into(),
            ponder: true,
            ..Go::default()
        };
        for line in [
            "go searchmoves d2 d6 ponder wtime -1 btime 2000 winc 5 binc 6 depth 3",
            "GO P2INC 6 p1inc 5 Depth 3 p2time 2000 p1time 0 ponder searchmoves d2 d6",
        ] {
            assert_eq!(parse(line), Some(Command::Go(Box::new(expected.clone()))));
        }
    }
}
